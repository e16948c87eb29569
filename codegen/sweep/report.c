/* What a study prints: a line a trial, and at the end the best settings and the front, or the spread of the seeds. */
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/number.h>
#include <tabula/plan.h>

#include "front/trace.h"
#include "statistics.h"
#include "sweep.h"

int tb_count_trials(const TbStudy *study, TbTrialStatus status) {
    int count = 0;
    TB_EACH(trial, study->trials) count += trial->status == status;
    return count;
}

void tb_report_trial(const TbStudy *study, const TbTrial *trial) {
    printf("%s %" PRId64, study->noun, trial->number);
    if (study->space.count) printf(" (%s)", tb_shell_line(tb_trial_settings(study, trial)));
    if (trial->status == TB_TRIAL_FAILED) {
        printf(": failed: %s", trial->reason);
    } else {
        const char *score =
            isnan(trial->result.value) ? "done" : tb_format("%s %.6g", study->metric, trial->result.value);
        printf(": %s%s after %s", trial->status == TB_TRIAL_PRUNED ? "pruned with " : "", score,
               tb_show_seconds(trial->result.seconds).text);
    }
    if (trial->device) printf(" on %s", trial->device);
    printf("\n");
    fflush(stdout);
}

void tb_report_stop(const TbStudy *study) {
    printf("stopped: the same command with --out %s --resume goes on\n", study->folder);
}

static TbTrials scored_trials(const TbStudy *study) {
    TbTrials scored = {0};
    TB_EACH(trial, study->trials)
        if (trial->status == TB_TRIAL_OK && !isnan(trial->result.value)) TB_PUSH(scored, trial);
    return scored;
}

static int by_time(const void *a, const void *b) {
    double first = (*(const TbTrial *const *)a)->result.seconds, second = (*(const TbTrial *const *)b)->result.seconds;
    return (first > second) - (first < second);
}

TbTrials tb_front_of(const TbStudy *study) {
    TbTrials scored = scored_trials(study), front = {0};
    if (scored.count) qsort(scored.items, (size_t)scored.count, sizeof *scored.items, by_time);
    double best = -INFINITY;
    TB_EACH(trial, scored) {
        if (tb_merit(study, trial->result.value) <= best) continue;
        best = tb_merit(study, trial->result.value);
        TB_PUSH(front, trial);
    }
    return front;
}

typedef struct {
    TbCompileOptions options;
    const char *run;
} Comparison;

static bool run_holds(const char *run, const char *name, const char *text) {
    const char *held = tb_read_file(tb_format("%s/%s", run, name), NULL);
    return held && text && strcmp(held, text) == 0;
}

/* For a child, since the user's files may be in any state by now. */
static int sources_are_as_they_were(const void *argument) {
    const Comparison *comparison = argument;
    if (!run_holds(comparison->run, "spec.lua", tb_read_file(comparison->options.trace.spec, NULL))) return false;
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const TbGraph *graph = tb_trace(&comparison->options.trace);
    const TbEnvironment *environment = graph->environment;
    if (graph->files && !run_holds(comparison->run, "files.json", graph->files)) return false;
    if (environment && environment->modules) return run_holds(comparison->run, "modules.json", environment->modules);
    return !environment || !environment->source || run_holds(comparison->run, "env.h", environment->source);
}

static void add_option(TbWords *words, const char *name, const char *value) {
    if (value) TB_ADD_WORDS(*words, name, value);
}

const char *tb_command_for(const TbStudy *study, const TbTrial *trial, TbWords overrides) {
    const TbOptions *options = study->options;
    TbWords words = {0};
    Comparison comparison = {tb_compile_options(options), tb_trial_folder(study, trial)};
    comparison.options.trace.overrides = overrides.items;
    comparison.options.trace.override_count = overrides.count;
    bool may_be_gone = options->environment && tb_has_extension(options->environment, ".py"); /* as tabula_rl's is */
    bool unchanged = !may_be_gone && tb_call_in_child(sources_are_as_they_were, &comparison) == true;
    const char *environment = tb_format("%s/env.h", comparison.run);

    TB_ADD_WORDS(words, "train", unchanged ? options->operand : tb_format("%s/spec.lua", comparison.run));
    TB_EACH(override, overrides) TB_PUSH(words, override);
    add_option(&words, "--env", unchanged ? options->environment : access(environment, F_OK) == 0 ? environment : NULL);
    add_option(&words, "--seed", tb_format("%" PRId64, trial->seed));
    add_option(&words, "--steps", options->steps ? tb_format("%" PRId64, options->steps) : NULL);
    add_option(&words, "--ranks", options->ranks ? tb_format("%" PRId64, options->ranks) : NULL);
    add_option(&words, "--init", options->init);
    add_option(&words, "--init-parts", options->init_parts);
    add_option(&words, "--device", trial->device);
    if (options->precision != TB_PRECISION_AUTO)
        add_option(&words, "--precision", tb_precision_name((TbPrecision)options->precision));
    if (tb_folder_holds(comparison.run, TB_PLAN_FILE))
        add_option(&words, "--plan", tb_format("%s/" TB_PLAN_FILE, comparison.run));
    if (options->no_fuse) TB_PUSH(words, "--no-fuse");
    return tb_shell_line(words);
}

json_t *tb_study_summary(const TbStudy *study) {
    int failed = tb_count_trials(study, TB_TRIAL_FAILED);
    int ended = failed + tb_count_trials(study, TB_TRIAL_OK) + tb_count_trials(study, TB_TRIAL_PRUNED);
    return json_pack("{si si so so so}", "trials", ended, "failed", failed, "metric", tb_json_text(study->metric),
                     "out", tb_json_text(study->folder), "sps",
                     tb_json_number((double)study->trained_steps / study->training_seconds));
}

void tb_report_sweep(const TbStudy *study) {
    TbTrials front = tb_front_of(study);
    const TbTrial *best = front.count ? front.items[front.count - 1] : NULL;
    const char *command = best ? tb_command_for(study, best, tb_trial_overrides(study, best)) : NULL;
    int pruned = tb_count_trials(study, TB_TRIAL_PRUNED);
    printf("\n%d ok, %d pruned and %d failed, in %s/trials.jsonl\n", tb_count_trials(study, TB_TRIAL_OK), pruned,
           tb_count_trials(study, TB_TRIAL_FAILED), study->folder);
    if (best) {
        int width = tb_larger(12, (int)strlen(study->metric));
        printf("\nThe front of score against time:\n  trial  %8s  %*s  settings\n", "seconds", width, study->metric);
        TB_EACH(trial, front)
            printf("  %5" PRId64 "  %8.3f  %*.6g  %s\n", trial->number, trial->result.seconds, width,
                   trial->result.value, tb_shell_line(tb_trial_settings(study, trial)));
        const char *program = tb_variable(TB_CALLED_AS_VARIABLE, "tabula");
        printf("\nThe best is trial %" PRId64 ", with %s %.6g:\n  %s %s\n", best->number, study->metric,
               best->result.value, tb_shell_line((TbWords){&program, 1}), command);
    }
    if (!study->options->json) return;
    json_t *summary = tb_study_summary(study), *record = best ? tb_trial_json(study, best) : json_null(),
           *list = json_array();
    if (best) tb_json_set(record, "command", tb_json_text(tb_format("tabula %s", command)));
    TB_EACH(trial, front) json_array_append_new(list, tb_trial_json(study, trial));
    tb_json_set(summary, "pruned", json_integer(pruned));
    tb_json_set(summary, "best", record);
    tb_json_set(summary, "front", list);
    tb_json_print(summary);
}

typedef struct {
    double mean, deviation, median, least, most; /* NaN where there are too few scores */
} Spread;

static int by_score(const void *a, const void *b) {
    double first = (*(const TbTrial *const *)a)->result.value, second = (*(const TbTrial *const *)b)->result.value;
    return (first > second) - (first < second);
}

static Spread spread_of(TbTrials scored) {
    int count = scored.count;
    if (count == 0) return (Spread){NAN, NAN, NAN, NAN, NAN};
    qsort(scored.items, (size_t)count, sizeof *scored.items, by_score);
    double sum = 0, squares = 0;
    TB_EACH(trial, scored) sum += trial->result.value;
    TB_EACH(trial, scored) squares += pow(trial->result.value - sum / count, 2);
    return (Spread){.mean = sum / count,
                    .deviation = count > 1 ? sqrt(squares / (count - 1)) : NAN,
                    .median = (scored.items[(count - 1) / 2]->result.value + scored.items[count / 2]->result.value) / 2,
                    .least = scored.items[0]->result.value,
                    .most = scored.items[count - 1]->result.value};
}

void tb_report_seeds(const TbStudy *study) {
    TbTrials scored = scored_trials(study);
    Spread spread = spread_of(scored);
    TbScores scores = {0};
    TB_EACH(trial, scored) TB_PUSH(scores, trial->result.value);
    TbEstimate iqm = tb_iqm((TbTaskScores){&scores, 1}, TB_RESAMPLES);
    printf("\n%d done and %d failed, in %s\n", tb_count_trials(study, TB_TRIAL_OK),
           tb_count_trials(study, TB_TRIAL_FAILED), study->folder);
    if (scored.count == 1) printf("%s of one seed: %.6g\n", study->metric, spread.mean);
    if (scored.count > 1)
        printf("%s over %d seeds: mean %.6g, deviation %.4g, median %.6g, from %.6g to %.6g\n"
               "interquartile mean, with its 95%% interval: %s\n",
               study->metric, scored.count, spread.mean, spread.deviation, spread.median, spread.least, spread.most,
               tb_estimate_text(iqm));
    if (!study->options->json) return;
    json_t *summary = tb_study_summary(study), *list = json_array();
    TB_EACH(trial, study->trials)
        if (tb_trial_ended(trial)) json_array_append_new(list, tb_trial_json(study, trial));
    tb_json_set(summary, "mean", tb_json_number(spread.mean));
    tb_json_set(summary, "std", tb_json_number(spread.deviation));
    tb_json_set(summary, "median", tb_json_number(spread.median));
    tb_json_set(summary, "min", tb_json_number(spread.least));
    tb_json_set(summary, "max", tb_json_number(spread.most));
    tb_json_set(summary, "iqm", tb_json_number(iqm.value));
    tb_json_set(summary, "iqm_low", tb_json_number(iqm.low));
    tb_json_set(summary, "iqm_high", tb_json_number(iqm.high));
    tb_json_set(summary, "seeds", list);
    tb_json_print(summary);
}
