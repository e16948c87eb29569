/* Reads run folders, and sorts them into groups. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/run_files.h>
#include <tabula/sources.h>

#include "report.h"

/* A chart is a few hundred pixels wide. Many runs share a budget, so that the file stays small. */
enum { MOST_POINTS = 400, FEWEST_POINTS = 16, POINTS_OF_ALL_RUNS = 4000 };

TbReportRun *tb_runs_add(TbReportRuns *runs, const char *folder, TbTrialStatus status, bool alone) {
    struct stat facts;
    json_t *config = stat(folder, &facts) == 0 ? tb_run_config(folder) : NULL;
    if (!json_is_object(json_object_get(config, "settings"))) return json_decref(config), NULL;
    TB_EACH(run, *runs) {
        if (run->device != facts.st_dev || run->inode != facts.st_ino) continue;
        if (run->status == TB_TRIAL_WAITING) run->status = status;
        json_decref(config);
        return run;
    }
    TB_PUSH(*runs, TB_MAKE(TbReportRun, folder, facts.st_dev, facts.st_ino, config, status, .alone = alone));
    return runs->items[runs->count - 1];
}

const json_t *tb_metric_of(const json_t *record, const char *name) {
    const json_t *metric = NULL;
    for (size_t i = 0; (metric = json_array_get(json_object_get(record, "metrics"), i)); i++)
        if (strcmp(tb_json_text_at(metric, "name"), name) == 0) break;
    return metric;
}

json_t *tb_setting_text(const json_t *value) {
    const char *text = tb_override_text(value);
    if (text) return json_string(text);
    char *dumped = tb_json_dump(json_deep_copy(value), JSON_ENCODE_ANY);
    json_t *string = json_string(dumped ? dumped : "null");
    free(dumped);
    return string;
}

static void add_entry(json_t *settings, const char *name, const json_t *config, const char *key) {
    const json_t *value = json_object_get(config, key);
    if (value) tb_json_set(settings, name, tb_setting_text(value));
}

static void add_hash(json_t *settings, const char *folder, const char *name) {
    uint64_t hash = tb_source_hash_of(tb_path("%s/%s", folder, name).text);
    if (hash) tb_json_set(settings, name, json_sprintf("#%08x", (unsigned)hash));
}

/* All but the seed that decides what a run learns. No name that is added here can be a spec's own. */
static json_t *terms_of(const TbReportRun *run) {
    json_t *terms = json_object(), *value = NULL, *resume = NULL;
    const char *name = NULL;
    add_entry(terms, "spec name", run->config, "spec");
    json_object_foreach(json_object_get(run->config, "settings"), name, value) {
        tb_json_set(terms, name, tb_setting_text(value));
    }
    static const char *const options[] = {"--steps", "--init", "--device", "--precision", "--ranks"};
    for (int i = 0; i < TB_COUNT(options); i++) add_entry(terms, options[i], run->config, options[i] + 2);
    add_entry(terms, "--init-parts", run->config, "init_parts");
    add_hash(terms, run->folder, "spec.lua");
    add_hash(terms, run->folder, "env.h");
    add_hash(terms, run->folder, "modules.json");
    add_hash(terms, run->folder, "files.json");
    if (run->alone) return terms; /* a population's changes have charts of their own */
    size_t at = 0;
    json_array_foreach(json_object_get(run->config, "resumes"), at, resume) {
        json_int_t iteration = tb_json_integer_at(resume, "iteration");
        json_object_foreach(json_object_get(resume, "changes"), name, value) {
            tb_json_set(terms, tb_format("%s until iteration %" JSON_INTEGER_FORMAT, name, iteration),
                        tb_setting_text(json_array_get(value, 0)));
        }
    }
    return terms;
}

typedef struct {
    json_t *terms; /* or NULL, if no other run may join */
    json_t *settings;
    TbReportRuns runs;
} Group;

static json_int_t seed_of(const TbReportRun *run) { return tb_json_integer_at(run->config, "seed"); }

/* A seed that comes twice is not a second sample. Its runs are there to be compared, perhaps for their speed. */
static bool may_join(const Group *group, const TbReportRun *run, const json_t *terms) {
    if (run->alone || !json_equal(group->terms, terms)) return false;
    TB_EACH(member, group->runs)
        if (seed_of(member) == seed_of(run)) return false;
    return true;
}

static int by_seed(const void *a, const void *b) {
    json_int_t first = seed_of(*(const TbReportRun *const *)a), second = seed_of(*(const TbReportRun *const *)b);
    return (first > second) - (first < second);
}

/* For what changes only a run's speed, and so splits no group. */
static void add_if_shared(const Group *group, const char *name, const char *key) {
    const json_t *config = group->runs.items[0]->config, *first = json_object_get(config, key);
    add_entry(group->settings, name, config, key);
    TB_EACH(run, group->runs) {
        const json_t *own = json_object_get(run->config, key);
        if (own != first && !json_equal(own, first)) tb_json_set(group->settings, name, json_string("various"));
    }
}

/* So that a trial has the score by which it was ranked. */
static void take_evaluation(json_t *record, const char *folder) {
    json_t *scores = tb_scores_find(folder, "iteration", json_incref(json_object_get(record, "iteration"))),
           *metric = NULL;
    size_t at = 0;
    json_array_foreach(json_object_get(record, "metrics"), at, metric) {
        const char *name = tb_json_text_at(metric, "name");
        json_t *value = json_object_get(scores, name);
        if (value && strcmp(name, "episodes") != 0) json_object_set(metric, "last", value);
    }
    json_decref(scores);
}

static json_t *run_json(const TbReportRun *run, int most_points) {
    json_t *record = tb_series_read(tb_format("%s/metrics.jsonl", run->folder), most_points);
    if (run->status == TB_TRIAL_OK) take_evaluation(record, run->folder);
    json_int_t iterations = tb_json_integer_at(run->config, "iterations");
    bool complete = tb_json_integer_at(record, "iteration") >= iterations;
    TbTrialStatus status = run->status == TB_TRIAL_WAITING && complete ? TB_TRIAL_OK : run->status;
    tb_json_set(record, "folder", tb_json_text(run->folder));
    tb_json_set(record, "seed", json_sprintf("%" JSON_INTEGER_FORMAT, seed_of(run)));
    tb_json_set(record, "status", json_string(tb_trial_status_name(status)));
    tb_json_set(record, "iterations", json_integer(iterations));
    tb_json_set(record, "resumes", json_integer((json_int_t)json_array_size(json_object_get(run->config, "resumes"))));
    add_entry(record, "command", run->config, "command");
    return record;
}

/* It releases the group. */
static json_t *group_json(Group *group, int index, int most_points) {
    qsort(group->runs.items, (size_t)group->runs.count, sizeof *group->runs.items, by_seed);
    add_if_shared(group, "--threads", "threads");
    add_if_shared(group, "device name", "device_name");
    json_t *settings = json_array(), *runs = json_array(), *value = NULL;
    const char *name = NULL;
    json_object_foreach(group->settings, name, value) json_array_append_new(settings, json_pack("[sO]", name, value));
    TB_EACH(run, group->runs) {
        json_array_append_new(runs, run_json(run, most_points));
        run->group = index;
        run->record = json_array_get(runs, (size_t)run_at);
    }
    json_decref(group->terms);
    json_decref(group->settings);
    return json_pack("{so so}", "settings", settings, "runs", runs);
}

json_t *tb_groups_json(TbReportRuns runs) {
    TB_LIST(Group *) groups = {0};
    TB_EACH(run, runs) {
        json_t *terms = terms_of(run);
        Group *home = NULL;
        TB_EACH(group, groups)
            if (!home && may_join(group, run, terms)) home = group;
        if (!home) {
            home = TB_NEW(Group, 1);
            *home = (Group){.terms = run->alone ? NULL : json_incref(terms), .settings = json_copy(terms)};
            TB_PUSH(groups, home);
        }
        TB_PUSH(home->runs, run);
        json_decref(terms);
    }
    int share = POINTS_OF_ALL_RUNS / tb_larger(runs.count, 1) / 2 * 2;
    json_t *list = json_array();
    int most_points = tb_larger(FEWEST_POINTS, tb_smaller(share, MOST_POINTS));
    TB_EACH(group, groups) json_array_append_new(list, group_json(group, group_at, most_points));
    TB_EACH(run, runs) json_decref(run->config);
    return list;
}
