/* Runs the rounds of `tabula sweep --pbt`. All that it knows between them is in rounds.jsonl. */
#include "pbt.h"

#include <inttypes.h>

#include <tabula/settings.h>

#include "search.h"

typedef TB_LIST(int64_t) Iterations;

void tb_pbt_check(const TbGraph *graph, TbSearchSpace space) {
    TB_EACH(dimension, space)
        TB_EACH(hyper, graph->hypers) {
            const char *why = hyper == graph->steps_hyper ? "sets the length of the run"
                              : !hyper->var               ? "is fixed at build"
                                                          : NULL;
            if (why && strcmp(hyper->setting.name, dimension.name) == 0)
                tb_give_up(TB_BAD_INPUT,
                           "--pbt changes settings in mid-run, and '%s' %s: take it out of the sweep with %s=VALUE",
                           dimension.name, why, dimension.name);
        }
}

/* Of the study's own copy of the spec, which is what its members run. */
static TbProgram program_of(const TbStudy *study) {
    TbCompileOptions wanted = tb_compile_options(study->options);
    wanted.trace.spec = study->spec;
    wanted.trace.original_spec = study->options->operand;
    wanted.trace.kept_environments = tb_study_sources(study);
    wanted.trace.bake_floats = true;
    return tb_compile(&wanted).program;
}

/* The iteration that ends each round. A score from the spec's Evaluate must be of that very iteration, and a run that
 * is too short for as many rounds as were asked for has fewer. */
static Iterations plan_rounds(const TbStudy *study, const TbProgram *program) {
    double *settings = TB_NEW(double, program->setting_count + 1);
    for (int i = 0; i < program->setting_count; i++) settings[i] = program->settings[i].number;
    int64_t total = 0, count = tb_rounds_of(study->options), unit = study->is_evaluated ? program->evaluating.every : 1;
    TB_REQUIRE(tb_settings_iterations, program, settings, study->options->steps, &total);
    Iterations ends = {0};
    for (int64_t round = 1, last = 0; round <= count && last < total; round++) {
        int64_t end = tb_round_up(total / count * round + tb_ceil_div(total % count * round, count), unit);
        if (end > last) TB_PUSH(ends, last = end < total ? end : total);
    }
    return ends;
}

/* They start spread over the space, as a search's first trials do. Sweeps with other seeds share no member's seed. */
static void found_population(TbStudy *study) {
    int count = (int)study->options->pbt;
    uint64_t seed = (uint64_t)tb_seed_of(study->options);
    TbObservation *so_far = TB_NEW(TbObservation, count);
    study->trials.count = 0;
    study->trials.items = NULL;
    for (int i = 0; i < count; i++) {
        so_far[i].point = tb_search_next(study->space, seed, so_far, i);
        TB_PUSH(study->trials, TB_MAKE(TbTrial, .number = i + 1, .point = so_far[i].point,
                                       .seed = (int64_t)((seed * (uint64_t)count + (uint64_t)i) & INT64_MAX)));
    }
}

/* Gives the signal that stopped it, or 0. */
static int train_round(TbStudy *study, TbRounds before, int64_t iteration) {
    TB_EACH(trial, study->trials)
        *trial = (TbTrial){.number = trial->number,
                           .seed = trial->seed,
                           .point = before.count ? before.items[before.count - 1].members.items[trial_at].next
                                                 : trial->point};
    study->pause_at = iteration;
    int stopped_by = tb_study_run(study);
    tb_study_follow(study);
    return stopped_by;
}

/* If all have failed, the cause is likely to be the machine's, so the round stays open for --resume to try again. */
static TbRound conclude_round(const TbStudy *study, int64_t iteration, int64_t steps, int number) {
    TbRound round = {.iteration = iteration, .steps = steps};
    TB_EACH(trial, study->trials) {
        if (trial->status == TB_TRIAL_OK && trial->result.steps > steps)
            tb_give_up(
                TB_BAD_INPUT,
                "%s has been trained beyond round %d: move it away, and --resume trains a new member in its place",
                tb_trial_folder(study, trial), number);
        TB_PUSH(round.members, (TbStanding){*trial, trial_at, trial->point});
    }
    if (tb_round_leader(study, round) < 0)
        tb_give_up(TB_CHECK_FAILED, "every member failed in round %d; the first's reason: %s", number,
                   study->trials.items[0]->reason);
    return round;
}

/* A kill may have come when only some had their lines. */
static void record_members(TbStudy *study, const TbStudy *as_opened, TbRound last) {
    TB_EACH(member, last.members)
        if (!tb_trial_numbered(as_opened, member.trial.number)) tb_trial_record(study, &member.trial);
    tb_study_sync(study);
}

int tb_pbt_run(TbStudy *study) {
    const TbStudy as_opened = *study;
    TbProgram program = program_of(study);
    Iterations ends = plan_rounds(study, &program);
    TbRounds rounds = tb_rounds_read(study);
    found_population(study);
    if (rounds.count) tb_clones_install(study, rounds.items[rounds.count - 1], rounds.count);
    if (rounds.count < ends.count)
        printf("%s: %d members, with %d of %d round%s to run, into %s\n", study->options->operand, study->trials.count,
               ends.count - rounds.count, ends.count, ends.count == 1 ? "" : "s", study->folder);
    int stopped_by = 0;
    TB_EACH(iteration, ends) {
        int number = iteration_at + 1;
        if (number <= rounds.count) continue;
        if ((stopped_by = train_round(study, rounds, iteration))) break;
        TbRound round = conclude_round(study, iteration, iteration * program.steps_per_iteration, number);
        if (number < ends.count) tb_round_select(study, round, (uint64_t)tb_seed_of(study->options), number);
        tb_clones_prepare(study, round, number);
        tb_round_record(study, round, number);
        tb_clones_install(study, round, number);
        TB_PUSH(rounds, round);
        tb_report_round(study, round, number, ends.count);
    }
    if (stopped_by) tb_report_stop(study);
    if (!stopped_by && rounds.count) record_members(study, &as_opened, rounds.items[rounds.count - 1]);
    tb_report_pbt(study, rounds, !stopped_by);
    return stopped_by ? 128 + stopped_by : TB_OK;
}
