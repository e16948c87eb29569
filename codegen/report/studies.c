/* Describes a sweep, or a folder of seeds, from its records. */
#include <inttypes.h>
#include <stdlib.h>

#include "report.h"
#include "sweep/pbt.h"

/* Only these trials' logs are read, so a sweep's size costs a row of a table for each. */
enum { TRIALS_WITH_CURVES = 5 };

static int by_number(const void *a, const void *b) {
    int64_t first = (*(TbTrial *const *)a)->number, second = (*(TbTrial *const *)b)->number;
    return (first > second) - (first < second);
}

/* Finished trials first, then those that may yet finish; among equals, as the front ranks them. */
static int by_interest(const void *a, const void *b, void *study) {
    static const int place[] = {[TB_TRIAL_WAITING] = 1, [TB_TRIAL_PRUNED] = 2, [TB_TRIAL_FAILED] = 3};
    const TbTrial *first = *(TbTrial *const *)a, *second = *(TbTrial *const *)b;
    if (first->status != second->status) return place[first->status] - place[second->status];
    double lead = tb_merit(study, first->result.value) - tb_merit(study, second->result.value);
    if (lead == 0) lead = second->result.seconds - first->result.seconds;
    return lead > 0 ? -1 : lead < 0 ? 1 : by_number(a, b);
}

static json_t *trial_json(const TbStudy *study, const TbTrial *trial) {
    json_t *settings = tb_point_json(study->space, trial->point), *values = json_array();
    TB_EACH(dimension, study->space)
        json_array_append_new(values, tb_setting_text(json_object_get(settings, dimension.name)));
    json_decref(settings);
    return json_pack("{so ss so sI so ss* so}", "trial", json_sprintf("%" PRId64, trial->number), "status",
                     tb_trial_status_name(trial->status), "score", tb_json_number(trial->result.value), "steps",
                     (json_int_t)trial->result.steps, "seconds", tb_json_number(trial->result.seconds), "reason",
                     trial->reason, "values", values);
}

static json_t *dimension_json(const TbDimension *dimension) {
    json_t *values = json_array();
    for (size_t i = 0; i < json_array_size(dimension->choices); i++)
        json_array_append_new(values, tb_setting_text(json_array_get(dimension->choices, i)));
    return json_pack("{ss ss so}", "name", dimension->name, "distribution",
                     tb_distribution_name(dimension->distribution), "values", values);
}

static void add_best(json_t *record, const TbStudy *study, const TbTrial *best) {
    tb_json_set(record, "best",
                json_pack("{so so}", "folder", tb_json_text(tb_trial_folder(study, best)), "settings",
                          tb_json_text(tb_shell_line(tb_trial_settings(study, best)))));
}

static void add_front(json_t *record, const TbStudy *study) {
    TbTrials front = tb_front_of(study);
    json_t *numbers = json_array();
    TB_EACH(trial, front) json_array_append_new(numbers, json_sprintf("%" PRId64, trial->number));
    tb_json_set(record, "front", numbers);
    if (front.count) add_best(record, study, front.items[front.count - 1]);
}

static void add_rounds(json_t *record, const TbStudy *study) {
    TbRounds rounds = tb_rounds_read(study);
    const int *places = tb_leaders_lineage(study, rounds);
    json_t *list = json_array(), *lineage = json_array();
    TB_EACH(round, rounds) {
        json_t *members = json_array();
        TB_EACH(member, round.members) {
            json_array_append_new(members, trial_json(study, &member.trial));
            tb_json_set(json_array_get(members, (size_t)member_at), "source", json_integer(member.source));
        }
        json_array_append_new(list, json_pack("{sI so}", "steps", (json_int_t)round.steps, "members", members));
        json_array_append_new(lineage, json_integer(places[round_at]));
        if (round_at == rounds.count - 1) add_best(record, study, &round.members.items[places[round_at]].trial);
    }
    tb_json_set(record, "rounds", list);
    tb_json_set(record, "lineage", lineage);
}

json_t *tb_study_json(const char *folder, TbReportRuns *runs, TbReportRuns *own) {
    json_t *terms = tb_json_load(tb_format("%s/sweep.json", folder)), *space = json_array(), *trials = json_array();
    TbStudy study = tb_study_look(folder, terms);
    size_t count = (size_t)study.trials.count;
    if (count) qsort(study.trials.items, count, sizeof *study.trials.items, by_number);
    TB_EACH(dimension, study.space) json_array_append_new(space, dimension_json(&dimension));
    TB_EACH(trial, study.trials) json_array_append_new(trials, trial_json(&study, trial));
    json_t *record =
        json_pack("{so ss* ss sb so so}", "folder", tb_json_text(folder), "command", tb_json_text_at(terms, "command"),
                  "metric", study.metric, "minimize", study.options->minimize, "space", space, "trials", trials);
    bool is_sweep = study.space.count > 0;
    if (is_sweep) (study.options->pbt ? add_rounds : add_front)(record, &study);
    if (is_sweep && count) qsort_r(study.trials.items, count, sizeof *study.trials.items, by_interest, &study);
    *own = (TbReportRuns){0};
    TB_EACH(trial, study.trials) {
        if (is_sweep && own->count == TRIALS_WITH_CURVES) break;
        TbReportRun *run = tb_runs_add(runs, tb_trial_folder(&study, trial), trial->status, is_sweep);
        if (run) TB_PUSH(*own, run);
    }
    json_decref(terms);
    return record;
}
