/* `tabula tune`: times the schedules that the planner thought nearly as good as its own, and writes the fastest. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/run_files.h>

#include "command.h"
#include "plan/cost.h"
#include "schedule/plan_file.h"
#include "schedule/schedule.h"

enum { USUAL_CANDIDATES = 8, ROUNDS = 3, FEWEST_ITERATIONS = 2, MOST_ITERATIONS = 1000, MOST_ALIKE = 2 };
static const double ROUND_SECONDS = 0.3;
static const double DOUBT = 0.6;  /* a candidate may take only this share of its estimate */
static const double NOISE = 0.98; /* a candidate must take less than this share of the planner's own time to count */

typedef struct {
    const char *change; /* from the planner's own schedule */
    TbChoice changed;   /* with no name unless it is one choice */
    TbCompiled compiled;
    const TbMachinePlan *plan;
    TbWords words;   /* that train it */
    double measured; /* the least seconds of an iteration's kernels in any round */
} Trial;

typedef struct {
    const TbOptions *options;
    TbPlanFile file; /* with the device, and no choices */
    int64_t iterations;
    TB_LIST(Trial *) trials; /* the planner's own first */
} Tuner;

/* The summary of a short run. */
static json_t *train(TbWords words, int64_t iterations) {
    const char *folder = tb_format("%s/run", tb_scratch());
    TbWords all = {0};
    TB_EACH(word, words) TB_PUSH(all, word);
    tb_split_words(&all, tb_format("--profile --json --warmup=1 --stop-after=%" PRId64, iterations));
    TB_PUSH(all, tb_format("--out=%s", folder));
    TbProcess run = tb_process_of(all);
    bool succeeded = tb_process_run(&run, 1);
    tb_folder_remove(folder);
    json_t *summary = succeeded ? tb_last_json(tb_string(&run.output), NULL) : NULL;
    if (summary) return summary;
    fputs(tb_string(&run.errors), stderr);
    tb_give_up(run.status && run.status < TB_NOT_STARTED ? (TbStatus)run.status : TB_NO_RESOURCE,
               "a run to time the spec ended with status %d, so no plan was written", run.status);
}

/* It releases the summary. */
static double iteration_seconds(json_t *summary) {
    double seconds = 0;
    size_t index = 0;
    const json_t *timing = NULL;
    json_array_foreach(json_object_get(summary, "profile"), index, timing) {
        seconds += tb_json_number_at(timing, "seconds") * tb_json_number_at(timing, "launches") *
                   tb_json_number_at(timing, "frequency");
    }
    json_decref(summary);
    return seconds;
}

static const TbMachinePlan *plan_for(const TbCompiled *compiled, const TbPlanFile *file) {
    TbTarget target = tb_plan_file_target(file);
    int at = 0;
    while (compiled->plans[at]->target.processor != target.processor) at++;
    return compiled->plans[at];
}

/* Choices that are not listed are made by cost. */
static Trial *add_trial(Tuner *tuner, const char *change, TbSchedule schedule) {
    TbPlanFile *file = TB_NEW(TbPlanFile, 1);
    *file = tuner->file;
    file->schedule = schedule;
    TbCompileOptions wanted = tb_compile_options(tuner->options);
    wanted.plan = file;
    Trial *trial = TB_NEW(Trial, 1);
    *trial = (Trial){.change = change, .compiled = tb_compile_to_run(&wanted), .measured = INFINITY};
    trial->plan = plan_for(&trial->compiled, file);
    trial->words = tb_binary_words(&trial->compiled, "train", tuner->options);
    TB_PUSH(tuner->trials, trial);
    return trial;
}

/* The iterations before the last of the conditions first holds. */
static int64_t find_lead_in(const TbCompiled *compiled, const TbOptions *options) {
    json_t *found = tb_find_conditions(compiled, options, ""), *condition = NULL;
    int64_t lead_in = 0;
    size_t index = 0;
    json_array_foreach(json_object_get(found, "conditions"), index, condition) {
        int64_t first = tb_json_integer_at(condition, "iteration");
        if (first > lead_in) lead_in = first - 1;
        if (!first)
            fprintf(stderr,
                    "tabula: the condition of %s never held in %" PRId64 " iterations, so its kernels are not timed\n",
                    tb_json_text_at(condition, "place"), (int64_t)tb_json_integer_at(found, "searched"));
    }
    json_decref(found);
    return lead_in;
}

/* A first run tells which device `auto` means, and how many iterations make a round. Each phase must run in one, and
 * all conditional work. */
static void find_device(Tuner *tuner) {
    TbCompileOptions wanted = tb_compile_options(tuner->options);
    TbCompiled compiled = tb_compile_to_run(&wanted);
    int64_t lead_in = find_lead_in(&compiled, tuner->options);
    json_t *summary = train(tb_binary_words(&compiled, "train", tuner->options), lead_in + FEWEST_ITERATIONS);
    bool bf16 = strcmp(tb_json_text_at(summary, "precision"), "bf16") == 0;
    tuner->file = (TbPlanFile){.device = tb_format("%s", tb_json_text_at(summary, "arch")),
                               .precision = bf16 ? TB_PRECISION_BF16 : TB_PRECISION_FP32};
    tuner->file.ranks = strcmp(tuner->file.device, "cpu") == 0 ? 1 : tb_larger(wanted.ranks, 1);
    printf("Timing %s on the %s, in %s\n", compiled.program.name, tb_json_text_at(summary, "device_name"),
           tb_precision_name(tuner->file.precision));
    fflush(stdout);
    double each = iteration_seconds(summary);
    tuner->iterations = lead_in + (int64_t)fmax(FEWEST_ITERATIONS, fmin(MOST_ITERATIONS, ROUND_SECONDS / each));
    TB_EACH(phase, compiled.phases)
        if (phase.every > tuner->iterations) tuner->iterations = phase.every;
}

typedef struct {
    TbChoice choice;
    double hope; /* the seconds that it might save */
} Change;
typedef TB_LIST(Change) Changes;

static int most_hopeful_first(const void *left, const void *right) {
    const Change *a = left, *b = right;
    if (a->hope != b->hope) return a->hope > b->hope ? -1 : 1;
    int by_name = strcmp(a->choice.name, b->choice.name);
    return by_name ? by_name : strcmp(a->choice.words, b->choice.words);
}

/* Whether they differ only from their threads on. */
static bool have_one_tiling(const char *a, const char *b) {
    const char *threads = strstr(a, " threads=");
    return threads && strncmp(a, b, (size_t)(threads - a) + 1) == 0;
}

static Changes find_changes(const TbSchedule *own) {
    Changes changes = {0};
    TB_EACH(choice, own->choices) {
        TbCandidates others = tb_is_training_choice(choice) ? tb_cheapest_first(choice.others) : (TbCandidates){0};
        int alike = 0;
        TB_EACH(other, others)
            if (!have_one_tiling(choice.words, other.words) || alike++ < MOST_ALIKE)
                TB_PUSH(changes,
                        (Change){{.name = choice.name, .words = other.words}, choice.seconds - DOUBT * other.seconds});
    }
    if (changes.count) qsort(changes.items, (size_t)changes.count, sizeof(Change), most_hopeful_first);
    return changes;
}

/* The planner's own CPU plan is for any number of cores, and the ones in hand may do better with another. */
static void add_plan_for_these_cores(Tuner *tuner, const Trial *own) {
    TbTarget target = tb_target_in_hand(own->plan->target, tuner->options);
    if (target.multiprocessors == own->plan->target.multiprocessors) return;
    TbSchedule schedule = tb_plan(own->compiled.graph, target, true)->schedule;
    bool differs = false;
    TB_EACH(choice, schedule.choices)
        differs |= tb_is_training_choice(choice) &&
                   !tb_words_agree(choice.words, tb_wanted_words(&own->plan->schedule, choice.name));
    if (differs) add_trial(tuner, tb_format("as planned for --threads %d", target.multiprocessors), schedule);
}

static void add_candidates(Tuner *tuner) {
    const Trial *own = add_trial(tuner, "the planner's own", (TbSchedule){0});
    Changes changes = find_changes(&own->plan->schedule);
    int64_t most = tuner->options->candidates ? tuner->options->candidates : USUAL_CANDIDATES;
    if (most > 1) add_plan_for_these_cores(tuner, own);
    TB_EACH(change, changes) {
        if (tuner->trials.count == most) break;
        TbSchedule schedule = {0};
        TB_PUSH(schedule.choices, change.choice);
        add_trial(tuner, tb_format("%s: %s", change.choice.name, change.choice.words), schedule)->changed =
            change.choice;
    }
}

/* Rounds take the trials in turn, so that a busy moment does not count against one of them. */
static void measure(const Tuner *tuner, int first) {
    for (int round = 0; round < ROUNDS; round++)
        for (Trial **trial = tuner->trials.items + first; trial < tuner->trials.items + tuner->trials.count; trial++)
            (*trial)->measured = fmin((*trial)->measured, iteration_seconds(train((*trial)->words, tuner->iterations)));
}

/* The best change to each kernel that has a good one, if there are several. Other cuts would make other kernels. */
static void try_changes_together(Tuner *tuner) {
    TbSchedule together = {0};
    TB_EACH(trial, tuner->trials) {
        bool best = trial->changed.name && trial->measured < NOISE * tuner->trials.items[0]->measured;
        TB_EACH(other, tuner->trials)
            if (best && other->changed.name && strcmp(other->changed.name, trial->changed.name) == 0)
                best =
                    other->measured > trial->measured || (other->measured == trial->measured && other_at >= trial_at);
        if (best) TB_PUSH(together.choices, trial->changed);
    }
    if (together.choices.count < 2) return;
    add_trial(tuner, "the good changes together", together);
    measure(tuner, tuner->trials.count - 1);
}

static const Trial *fastest(const Tuner *tuner) {
    const Trial *own = tuner->trials.items[0], *best = own;
    TB_EACH(trial, tuner->trials)
        if (trial->measured < fmin(best->measured, NOISE * own->measured)) best = trial;
    return best;
}

static json_t *report(const Tuner *tuner, const Trial *best) {
    TbTarget target = tb_target_in_hand(tb_plan_file_target(&tuner->file), tuner->options);
    json_t *candidates = json_array();
    printf("  %14s %14s\n", "measured (us)", "estimated (us)");
    TB_EACH(trial, tuner->trials) {
        double estimated = tb_plan_seconds(trial->plan, NULL, &target);
        printf("%c %14.1f %14.1f  %s\n", trial == best ? '*' : ' ', 1e6 * trial->measured, 1e6 * estimated,
               trial->change);
        json_array_append_new(candidates, json_pack("{ss so so sb}", "change", trial->change, "seconds",
                                                    tb_json_number(trial->measured), "estimated_seconds",
                                                    tb_json_number(estimated), "chosen", trial == best));
    }
    return candidates;
}

static int tune(const TbOptions *options) {
    tb_check_output(options);
    Tuner tuner = {.options = options};
    find_device(&tuner);
    add_candidates(&tuner);
    measure(&tuner, 0);
    try_changes_together(&tuner);

    const Trial *best = fastest(&tuner);
    json_t *candidates = report(&tuner, best);
    const char *text =
        tb_plan_file_text(best->compiled.graph, best->compiled.program.name, tuner.file.device, best->plan);
    TB_REQUIRE(tb_output_write, options->out, text, strlen(text), TB_WRITE_PLAIN);
    double speedup = tuner.trials.items[0]->measured / best->measured;
    printf("wrote %s, whose kernels ran %.2f times as fast as the planner's own; train with --plan %s\n", options->out,
           speedup, options->out);
    json_t *summary = json_pack("{so ss ss so so}", "out", tb_json_text(options->out), "arch", tuner.file.device,
                                "precision", tb_precision_name(tuner.file.precision), "speedup",
                                tb_json_number(speedup), "candidates", candidates);
    if (options->json) tb_json_print(json_incref(summary));
    json_decref(summary);
    return TB_OK;
}

const TbCommand tb_tune_command = {.name = "tune",
                                   .usage = "SPEC [key=value...] -o FILE",
                                   .summary = "time a few schedules here, and write the fastest for --plan",
                                   .options = {"--device", "--precision", "--threads", "--buffers", "--out", "--env",
                                               "--candidates", "--json", "--ranks"},
                                   .examples = {"cartpole --candidates 3 -o cartpole.plan"},
                                   .run = tune};
