/* Reads a run's log while it is being written. */
#include "curve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_TO_COMPARE = 5 };

TbCurve tb_curve_start(const char *folder, const char *metric, bool is_played, bool is_evaluated) {
    return (TbCurve){.folder = folder,
                     .metric = metric,
                     .is_played = is_played,
                     .is_evaluated = is_evaluated,
                     .last_value = NAN,
                     .latest.value = NAN};
}

/* NaN unless the line has a number under `key`, which is in quotes. Parsing every line of thousands of logs would take
 * as long as a GPU trains. */
static double number_under(const char *line, const char *key) {
    for (const char *at = line; (at = strstr(at + 1, key));) {
        const char *colon = at + strlen(key) + strspn(at + strlen(key), " \t");
        char *end = NULL;
        if (at[-1] == '\\' || *colon != ':') continue;
        double number = strtod(colon + 1, &end);
        return end > colon + 1 ? number : NAN;
    }
    return NAN;
}

static int64_t count_under(const char *line, const char *key) {
    double count = number_under(line, key);
    return count > 0 && count < 0x1p63 ? (int64_t)count : 0;
}

static void take_line(TbCurve *curve, const char *line, const char *key) {
    double value = curve->is_played ? NAN : number_under(line, key);
    curve->iteration = count_under(line, "\"iteration\"");
    curve->latest.steps = count_under(line, "\"steps\"");
    curve->latest.seconds = fmax(0, number_under(line, "\"seconds\""));
    if (!isnan(value)) {
        curve->last_value = value;
        curve->last_with_value = curve->iteration;
    }
    bool is_current = !curve->is_played && 4 * (curve->iteration - curve->last_with_value) <= curve->iteration;
    if (curve->is_evaluated) is_current = !isnan(value) || curve->iteration < curve->iterations;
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
    char *key = tb_json_dump(tb_json_text(curve->metric), JSON_ENCODE_ANY);
    for (fseeko(log.stream, curve->offset, SEEK_SET); key && tb_records_next(&log) && !log.is_last;) {
        curve->offset = ftello(log.stream);
        /* A resumed run writes its last lines again, so the offset can fall inside one. */
        if (log.text[0] == '{' && log.text[log.size - 2] == '}') take_line(curve, log.text, key);
    }
    free(key);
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
