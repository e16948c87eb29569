/* Sorts runs into tables of contenders that can be compared, and estimates how good each is. Only runs that finished
 * with a score count. */
#include <math.h>
#include <string.h>

#include <tabula/sources.h>

#include "report.h"
#include "sweep/statistics.h"

/* The pairs grow as the square of the contenders. */
enum { MOST_COMPARED = 10, MOST_CURVE_POINTS = 50 };

/* The scores of a task that become 0 and 1. */
typedef struct {
    double worst, best;
} Scale;

typedef struct {
    const char *name;
    int group;                   /* -1 for a method */
    TB_LIST(TbReportRuns) tasks; /* the runs of each that count */
    int left_out;
} Contender;

typedef struct {
    TbGoal goal;
    TbWords tasks; /* their names; none in a table of groups */
    Scale *scales; /* NULL if the scores stand as they are */
    TB_LIST(Contender) contenders;
} Table;

/* Of the goal's metric; NaN if the run has none. */
typedef double Reading(const TbReportRun *run, const char *metric, double share);

static double final_score(const TbReportRun *run, const char *metric, double share) {
    (void)share;
    return tb_json_number_at(tb_metric_of(run->record, metric), "last");
}

static double last_step(const TbReportRun *run) {
    const json_t *steps = json_object_get(run->record, "steps");
    return tb_json_value(json_array_get(steps, json_array_size(steps) - 1));
}

/* That share of the way through the run, on the line between the points of its curve that have values. */
static double value_at(const TbReportRun *run, const char *metric, double share) {
    const json_t *steps = json_object_get(run->record, "steps");
    const json_t *values = json_object_get(tb_metric_of(run->record, metric), "mean");
    double wanted = round(share * last_step(run)), x_before = NAN, y_before = NAN;
    for (size_t i = 0; i < json_array_size(values); i++) {
        double x = tb_json_value(json_array_get(steps, i)), y = tb_json_value(json_array_get(values, i));
        if (isnan(y)) continue;
        if (x >= wanted) return x == wanted ? y : y_before + (y - y_before) * (wanted - x_before) / (x - x_before);
        x_before = x;
        y_before = y;
    }
    return NAN;
}

static void add_task(Contender *contender, TbReportRuns runs, const char *metric) {
    TbReportRuns counted = {0};
    TB_EACH(run, runs)
        if (strcmp(tb_json_text_at(run->record, "status"), tb_trial_status_name(TB_TRIAL_OK)) == 0 &&
            !isnan(final_score(run, metric, 1)))
            TB_PUSH(counted, run);
    contender->left_out += runs.count - counted.count;
    TB_PUSH(contender->tasks, counted);
}

/* A task has no scores if any of its runs has no value, so that a curve is of the same seeds all along. */
static TbTaskScores scores_of(const Table *table, const Contender *contender, Reading *read, double share) {
    TbTaskScores tasks = {0};
    TB_EACH(runs, contender->tasks) {
        Scale scale = table->scales ? table->scales[runs_at] : (Scale){0, 1};
        TbScores scores = {0};
        TB_EACH(run, runs)
            TB_PUSH(scores, (read(run, table->goal.metric, share) - scale.worst) / (scale.best - scale.worst));
        TB_PUSH(tasks, TB_ANY(score, scores, !isfinite(score)) ? (TbScores){0} : scores);
    }
    return tasks;
}

static json_t *estimate_json(const char *key, TbEstimate estimate) {
    return json_pack("{so so so}", key, tb_json_number(estimate.value), "low", tb_json_number(estimate.low), "high",
                     tb_json_number(estimate.high));
}

/* Runs of different lengths have no steps in common, so they meet at shares of their own. */
static json_t *curve_json(const Table *table, const Contender *contender) {
    int count = MOST_CURVE_POINTS;
    double length = 0;
    TB_EACH(runs, contender->tasks)
        TB_EACH(run, runs) {
            count = tb_smaller(count, (int)json_array_size(json_object_get(run->record, "steps")));
            length = length == 0 || length == last_step(run) ? last_step(run) : NAN;
        }
    json_t *points = json_array();
    for (int i = 1; i <= count; i++) {
        double share = (double)i / count;
        TbEstimate estimate = tb_iqm(scores_of(table, contender, value_at, share), TB_CURVE_RESAMPLES);
        if (isnan(estimate.value)) continue;
        json_t *point = estimate_json("iqm", estimate);
        tb_json_set(point, "share", json_real(share));
        tb_json_set(point, "steps", isnan(length) ? json_null() : json_integer(llround(share * length)));
        json_array_append_new(points, point);
    }
    return points;
}

static json_t *contender_json(const Table *table, const Contender *contender) {
    int seeds = 0;
    TB_EACH(runs, contender->tasks) seeds += runs.count;
    json_t *record =
        json_pack("{so si si}", "name", tb_json_text(contender->name), "runs", seeds, "left_out", contender->left_out);
    json_object_update_new(record,
                           estimate_json("iqm", tb_iqm(scores_of(table, contender, final_score, 1), TB_RESAMPLES)));
    if (contender->group >= 0) tb_json_set(record, "group", json_integer(contender->group));
    tb_json_set(record, "curve", curve_json(table, contender));
    return record;
}

/* Only the order of scores matters here, so it is of those that were not normalised. */
static json_t *comparison_json(Table table, int first, int second) {
    table.scales = NULL;
    TbTaskScores one = scores_of(&table, &table.contenders.items[first], final_score, 1);
    TbTaskScores other = scores_of(&table, &table.contenders.items[second], final_score, 1);
    TbEstimate estimate = table.goal.minimize ? tb_probability_above(other, one, TB_RESAMPLES)
                                              : tb_probability_above(one, other, TB_RESAMPLES);
    json_t *record = json_pack("{si si}", "first", first, "second", second);
    json_object_update_new(record, estimate_json("probability", estimate));
    return record;
}

static json_t *table_json(const Table *table) {
    json_t *tasks = json_array(), *contenders = json_array(), *comparisons = json_array();
    TB_EACH(name, table->tasks) {
        json_t *task = json_pack("{so}", "name", tb_json_text(name));
        if (table->scales) tb_json_set(task, "worst", tb_json_number(table->scales[name_at].worst));
        if (table->scales) tb_json_set(task, "best", tb_json_number(table->scales[name_at].best));
        json_array_append_new(tasks, task);
    }
    TB_EACH(contender, table->contenders) json_array_append_new(contenders, contender_json(table, &contender));
    int compared = tb_smaller(table->contenders.count, MOST_COMPARED);
    for (int first = 0; first < compared; first++)
        for (int second = first + 1; second < compared; second++)
            json_array_append_new(comparisons, comparison_json(*table, first, second));
    return json_pack("{so sb so so}", "tasks", tasks, "normalized", table->scales != NULL, "contenders", contenders,
                     "comparisons", comparisons);
}

static Table table_of_methods(TbMethods methods, TbGoal goal, int first_task, int task_count) {
    Table table = {.goal = goal};
    tb_add_words(&table.tasks, methods.items[0].tasks.items + first_task, task_count);
    TB_EACH(method, methods) {
        Contender contender = {.name = method.folder, .group = -1};
        for (int i = 0; i < task_count; i++) add_task(&contender, method.runs.items[first_task + i], goal.metric);
        TB_PUSH(table.contenders, contender);
    }
    return table;
}

/* The worst is sought all through training, where it is about an untrained policy's. Among final scores alone, a task
 * that all runs solve would have its noise blown up to the whole scale. If all tie, any scale would do. */
static Scale scale_of_runs(const Table *table, int task) {
    double sign = table->goal.minimize ? -1 : 1, least = INFINITY, most = -INFINITY;
    TB_EACH(contender, table->contenders)
        TB_EACH(run, contender.tasks.items[task]) {
            const json_t *values = json_object_get(tb_metric_of(run->record, table->goal.metric), "mean");
            for (size_t i = 0; i < json_array_size(values); i++)
                least = fmin(least, sign * tb_json_value(json_array_get(values, i)));
            least = fmin(least, sign * final_score(run, table->goal.metric, 1));
            most = fmax(most, sign * final_score(run, table->goal.metric, 1));
        }
    return (Scale){sign * (least < most ? least : most - fmax(1, fabs(most))), sign * most};
}

static Scale scale_in_file(const char *path, const char *task, bool minimize) {
    json_t *all = tb_json_load(path);
    if (!json_is_object(all)) tb_give_up(TB_BAD_INPUT, "cannot read %s as a JSON object, for --normalize", path);
    Scale scale;
    bool is_pair = json_unpack(json_object_get(all, task), "[FF!]", &scale.worst, &scale.best) == 0;
    json_decref(all);
    if (!is_pair || !(minimize ? scale.best < scale.worst : scale.best > scale.worst))
        tb_give_up(TB_BAD_INPUT,
                   "%s needs \"%s\": [A, B], where A is the score that counts as 0, and B is a %s one "
                   "that counts as 1",
                   path, task, minimize ? "lower" : "higher");
    return scale;
}

static void require_tasks_of(const TbMethod *method, const TbMethod *other) {
    TB_EACH(task, other->tasks)
        if (!TB_ANY(own, method->tasks, strcmp(own, task) == 0))
            tb_give_up(TB_BAD_INPUT, "%s has the task %s, and %s does not: methods are compared on the same tasks",
                       other->folder, task, method->folder);
}

static void add_tables_of_methods(json_t *tables, TbMethods methods, TbGoal goal, const char *scales) {
    int task_count = methods.items[0].tasks.count;
    if (task_count > 1 || scales) {
        Table all = table_of_methods(methods, goal, 0, task_count);
        all.scales = TB_NEW(Scale, task_count);
        TB_EACH(task, all.tasks)
            all.scales[task_at] = scales ? scale_in_file(scales, task, goal.minimize) : scale_of_runs(&all, task_at);
        json_array_append_new(tables, table_json(&all));
    }
    for (int i = 0; i < task_count; i++) {
        Table one = table_of_methods(methods, goal, i, 1);
        json_array_append_new(tables, table_json(&one));
    }
}

/* What `train --seeds` was given as --out, or else the first run. */
static const char *name_of_group(TbReportRuns runs) {
    const char *first = runs.items[0]->folder, *seed = strrchr(first, '/');
    size_t parent = seed && strncmp(seed, "/seed-", strlen("/seed-")) == 0 ? (size_t)(seed - first) : 0;
    if (runs.count == 1) return first;
    if (parent && !TB_ANY(run, runs, strncmp(run->folder, first, parent + strlen("/seed-")) != 0))
        return tb_format("%.*s", (int)parent, first);
    return tb_format("%s and %d more", first, runs.count - 1);
}

static uint64_t environment_of(const TbReportRun *run) {
    return tb_source_hash_of(tb_format("%s/%s", run->folder, tb_source_name(TB_SOURCE_ENV))) ^
           tb_source_hash_of(tb_format("%s/%s", run->folder, tb_source_name(TB_SOURCE_MODULES)));
}

static bool is_of_method(TbMethods methods, const TbReportRun *run) {
    return TB_ANY(method, methods, TB_ANY(runs, method.runs, TB_ANY(own, runs, own == run)));
}

/* A table in which no group has a second seed would only repeat the final scores. */
static void add_tables_of_groups(json_t *tables, TbReportRuns runs, TbMethods methods, TbGoal goal) {
    typedef struct {
        uint64_t environment;
        bool has_seeds;
        Table table;
    } Place;
    TbReportRuns *groups = TB_NEW(TbReportRuns, runs.count);
    TB_EACH(run, runs)
        if (!run->alone && !is_of_method(methods, run)) TB_PUSH(groups[run->group], run);
    TB_LIST(Place) places = {0};
    for (int i = 0; i < runs.count; i++) {
        if (!groups[i].count) continue;
        uint64_t environment = environment_of(groups[i].items[0]);
        int at = 0;
        while (at < places.count && places.items[at].environment != environment) at++;
        if (at == places.count) TB_PUSH(places, (Place){.environment = environment, .table.goal = goal});
        Contender contender = {.name = name_of_group(groups[i]), .group = i};
        add_task(&contender, groups[i], goal.metric);
        TB_PUSH(places.items[at].table.contenders, contender);
        places.items[at].has_seeds |= groups[i].count > 1;
    }
    TB_EACH(place, places)
        if (place.has_seeds) json_array_append_new(tables, table_json(&place.table));
}

json_t *tb_estimates_json(TbReportRuns runs, TbMethods methods, TbGoal goal, const char *scales) {
    if (scales && !methods.count)
        tb_give_up(TB_BAD_INPUT, "--normalize needs a method: a folder that has a folder of seeds for each task");
    TB_EACH(method, methods) {
        require_tasks_of(&method, &methods.items[0]);
        require_tasks_of(&methods.items[0], &method);
    }
    json_t *tables = json_array();
    if (goal.metric && methods.count) add_tables_of_methods(tables, methods, goal, scales);
    if (goal.metric) add_tables_of_groups(tables, runs, methods, goal);
    return tables;
}
