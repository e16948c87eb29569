/* `tabula sweep` and `tabula train --seeds`: checks all that it can before a trial starts, and then runs them. */
#include "sweep.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include <tabula/number.h>

#include "front/trace.h"
#include "pbt.h"

static void check_metric(const TbGraph *graph, const char *metric) {
    TbWords names = {0};
    TB_EACH(sum, graph->metrics) TB_PUSH(names, sum->name);
    TB_ADD_WORDS(names, "sps", "seconds");
    TbText listed = {0};
    TB_EACH(name, names) {
        if (strcmp(name, metric) == 0) return;
        tb_print(&listed, "%s%s", listed.size ? ", " : "", name);
    }
    tb_give_up(TB_BAD_INPUT, "the spec logs no '%s'%s; --metric takes one of %s", metric,
               tb_suggest(metric, names.items, names.count), listed.data);
}

/* The log has these from episodes that earlier weights played, and from the short ones first. */
static bool is_given_by_eval(const TbGraph *graph, const char *metric) {
    if (!TB_ANY(var, graph->vars, var->role == TB_ROLE_EVAL_REWARD)) return false;
    TB_EACH(name, graph->environment->metrics)
        if (strcmp(metric, tb_format("env/%s", name)) == 0) return true;
    return strcmp(metric, TB_MEAN_RETURN) == 0 || strcmp(metric, "mean_length") == 0;
}

static const TbOptions *passing_on(const TbOptions *options, const char *word) {
    TbWords words = {0};
    tb_add_words(&words, options->passed_on, options->passed_on_count);
    TB_PUSH(words, word);
    TbOptions *copy = TB_NEW(TbOptions, 1);
    *copy = *options;
    copy->passed_on = words.items;
    copy->passed_on_count = words.count;
    return copy;
}

static TbSearchSpace without_pinned(TbSearchSpace space, const TbOptions *options) {
    TbSearchSpace varied = {0};
    TB_EACH(dimension, space) {
        const char *key = tb_format("%s=", dimension.name);
        bool pinned = false;
        for (int i = 0; i < options->override_count; i++)
            pinned |= strncmp(options->overrides[i], key, strlen(key)) == 0;
        if (!pinned) TB_PUSH(varied, dimension);
    }
    if (varied.count == 0)
        tb_give_up(TB_BAD_INPUT, "the command line pins every setting of the sweep, which leaves nothing to vary");
    return varied;
}

/* Traces the spec, so that a mistake in it is one error and not a failure of every trial. Gives its text. */
static const char *check_spec(TbStudy *study, TbSearchSpace *space) {
    const TbOptions *options = study->options;
    const char *text = tb_read_file(options->operand, NULL);
    if (!text) tb_fail((TbLocation){options->operand, 0}, "cannot read it: %s", strerror(errno));
    TbCompileOptions wanted = tb_compile_options(options);
    wanted.trace.space = space;
    if (options->resume && tb_folder_holds(study->folder, "sweep.json"))
        wanted.trace.kept_environments = tb_study_sources(study);
    const TbGraph *graph = tb_trace(&wanted.trace);
    if (!options->metric && graph->evaluating.every) study->metric = TB_EVAL_PREFIX TB_MEAN_RETURN;
    study->is_played = is_given_by_eval(graph, study->metric);
    study->is_on_host = graph->environment && graph->environment->host;
    study->is_in_python = graph->environment && graph->environment->is_in_python;
    if ((space || options->metric) && !study->is_played) check_metric(graph, study->metric);
    for (int i = graph->evaluating.first_metric; graph->evaluating.every && i < graph->metrics.count; i++)
        study->is_evaluated |= strcmp(graph->metrics.items[i]->name, study->metric) == 0;
    const char *when = !study->is_played ? "log" : space && !options->pbt ? "rungs" : "end";
    if (!study->is_evaluated) study->options = passing_on(options, tb_format("--score=%s", when));
    if (space) *space = without_pinned(*space, options);
    if (options->pbt) tb_pbt_check(graph, study->space);
    return text;
}

static TbStudy study_of(const TbOptions *options, const char *noun) {
    return (TbStudy){.options = options,
                     .folder = options->out,
                     .noun = noun,
                     .metric = options->metric ? options->metric : "mean_return"};
}

/* A reader that leaves must not end the trials. */
static void ignore_failed_writes(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static int run(TbStudy *study, void (*report)(const TbStudy *)) {
    ignore_failed_writes();
    int stopped_by = tb_study_run(study), failed = tb_count_trials(study, TB_TRIAL_FAILED);
    if (stopped_by) tb_report_stop(study);
    report(study);
    if (stopped_by) return 128 + stopped_by;
    if (failed == study->trials.count) tb_give_up(TB_CHECK_FAILED, "every %s failed", study->noun);
    return TB_OK;
}

/* Its members have seeds of their own, and would be ranked in part by their luck if each played other episodes. */
static int train_population(const TbOptions *options) {
    TbStudy study =
        study_of(passing_on(options, tb_format("--score-seed=%lld", (long long)tb_seed_of(options))), "member");
    const char *text = check_spec(&study, &study.space);
    tb_study_open(&study, text);
    ignore_failed_writes();
    return tb_pbt_run(&study);
}

int tb_search_settings(const TbOptions *options) {
    if (options->trials && options->pbt) tb_give_up(TB_BAD_INPUT, "give --trials or --pbt, not both");
    if (options->rounds && !options->pbt) tb_give_up(TB_BAD_INPUT, "--rounds needs --pbt");
    if ((!options->trials && !options->pbt) || !options->out)
        tb_give_up(TB_BAD_INPUT, "sweep needs --trials N and --out DIR, or --pbt N in place of the first");
    if (options->pbt) return train_population(options);
    TbStudy study = study_of(options, "trial");
    const char *text = check_spec(&study, &study.space);
    study.wanted = (int)options->trials;
    tb_study_open(&study, text);
    for (int number = 1; number <= study.wanted; number++) tb_study_read_trial(&study, number);
    double size = tb_space_size(study.space);
    if (size < study.wanted)
        fprintf(stderr, "tabula: the sweep has only %.0f points, so later trials repeat them with other seeds\n", size);
    return run(&study, tb_report_sweep);
}

typedef TB_LIST(int64_t) Seeds;

static Seeds parse_seeds(const char *text) {
    Seeds seeds = {0};
    char *rest = tb_format("%s", text);
    for (char *part = NULL; (part = strsep(&rest, ","));) {
        const char *start = strsep(&part, "-");
        int64_t first = 0, last = 0;
        if (!tb_parse_count(start, &first) || !tb_parse_count(part ? part : start, &last) || last < first)
            tb_give_up(TB_BAD_INPUT, "--seeds takes seeds and rising ranges, as in 1-5 or 1,3,7, not '%s'", text);
        if (last - first >= TB_MOST_TRIALS - seeds.count)
            tb_give_up(TB_BAD_INPUT, "--seeds takes at most %d", TB_MOST_TRIALS);
        TB_EACH(seed, seeds)
            if (seed >= first && seed <= last) tb_give_up(TB_BAD_INPUT, "--seeds lists %lld twice", (long long)seed);
        for (int64_t step = 0; step <= last - first; step++) TB_PUSH(seeds, first + step);
    }
    return seeds;
}

static const char *new_folder(const char *spec) {
    const char *name = basename(spec);
    TbPath folder;
    TB_REQUIRE(tb_folder_dated, tb_format("%.*s", (int)strcspn(name, "."), name), &folder);
    return tb_format("%s", folder.text);
}

int tb_train_seeds(const TbOptions *options) {
    if (options->seed != TB_UNSET) tb_give_up(TB_BAD_INPUT, "give --seed or --seeds, not both");
    Seeds seeds = parse_seeds(options->seeds);
    TbStudy study = study_of(options, "seed");
    const char *text = check_spec(&study, NULL);
    if (!study.folder) study.folder = new_folder(options->operand);
    study.wanted = seeds.count;
    tb_study_open(&study, text);

    /* The folder may hold other seeds too, which stay out of this report. */
    TbStudy recorded = study;
    study.trials.items = NULL;
    study.trials.count = 0;
    TB_EACH(seed, seeds) {
        TbTrial *trial = tb_trial_numbered(&recorded, seed);
        if (!trial) *(trial = TB_NEW(TbTrial, 1)) = (TbTrial){.number = seed, .seed = seed};
        TB_PUSH(study.trials, trial);
    }
    return run(&study, tb_report_seeds);
}
