/* Reads a run's log while it is being written. */
#include "curve.h"

#include <math.h>

enum { FEWEST_TO_COMPARE = 5 };

TbCurve tb_curve_start(const char *folder, const char *metric, bool is_played, bool is_evaluated) {
    return (TbCurve){.folder = folder,
                     .metric = metric,
                     .is_played = is_played,
                     .is_evaluated = is_evaluated,
                     .last_value = NAN,
                     .latest.value = NAN};
}

static void take_line(TbCurve *curve, const json_t *line) {
    const json_t *value = json_object_get(line, curve->metric);
    curve->iteration = tb_json_integer_at(line, "iteration");
    curve->latest.steps = tb_json_integer_at(line, "steps");
    curve->latest.seconds = json_number_value(json_object_get(line, "seconds"));
    if (json_is_number(value)) {
        curve->last_value = json_number_value(value);
        curve->last_with_value = curve->iteration;
    }
    bool is_current = !curve->is_played && 4 * (curve->iteration - curve->last_with_value) <= curve->iteration;
    if (curve->is_evaluated) is_current = json_is_number(value) || curve->iteration < curve->iterations;
    curve->latest.value = is_current ? curve->last_value : NAN;
    while (curve->iteration < curve->iterations && curve->rungs_logged < TB_RUNGS &&
           curve->iteration >= tb_rung_iteration(curve->rungs_logged, curve->iterations))
        curve->rungs[curve->rungs_logged++] = curve->latest;
}

/* False if that iteration has not been evaluated. */
static bool read_played(const TbCurve *curve, int64_t iteration, double *value) {
    json_t *record = tb_scores_find(curve->folder, "iteration", json_integer(iteration));
    *value = tb_json_number_at(record, curve->metric);
    json_decref(record);
    return record != NULL;
}

static void complete_rungs(TbCurve *curve) {
    for (; curve->rung_count < curve->rungs_logged; curve->rung_count++) {
        int64_t iteration = tb_rung_iteration(curve->rung_count, curve->iterations);
        if (curve->is_played && !read_played(curve, iteration, &curve->rungs[curve->rung_count].value)) return;
    }
}

void tb_curve_advance(TbCurve *curve) {
    if (!curve->iterations) {
        json_t *config = tb_run_config(curve->folder);
        curve->iterations = tb_json_integer_at(config, "iterations");
        json_decref(config);
    }
    TbRecords log = {.stream = curve->iterations ? fopen(tb_path("%s/metrics.jsonl", curve->folder).text, "re") : NULL};
    if (!log.stream) return;
    for (fseeko(log.stream, curve->offset, SEEK_SET); tb_records_next(&log) && !log.is_last;) {
        curve->offset = ftello(log.stream);
        /* A resumed run writes its last lines again, so the offset can fall inside one. */
        json_t *line = json_loadb(log.text, log.size, 0, NULL);
        if (json_is_object(line)) take_line(curve, line);
        json_decref(line);
    }
    tb_records_close(&log);
    complete_rungs(curve);
}

double tb_curve_score(const TbCurve *curve) {
    double score = curve->latest.value;
    if (curve->is_played) read_played(curve, curve->iteration, &score);
    return score;
}

bool tb_is_poor(double merit, const double *others, int count) {
    int known = 0, better = 0;
    for (int i = 0; i < count; i++) {
        known += !isnan(others[i]);
        better += others[i] > merit;
    }
    return known >= FEWEST_TO_COMPARE && 2 * better > known;
}
