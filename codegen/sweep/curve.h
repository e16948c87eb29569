/* Follows one metric through a trial's logs, and holds the rule that stops a poor trial early. */
#ifndef TABULA_SWEEP_CURVE_H
#define TABULA_SWEEP_CURVE_H

#include <tabula/run_files.h>

#include "base/base.h"

static inline double tb_rung_share(int rung) { return (rung + 1) / 4.0; }

typedef struct {
    double value; /* NaN if the metric has none that is current */
    double seconds;
    int64_t steps;
} TbReading;

typedef struct {
    const char *folder, *metric;
    bool is_played;     /* its values are those of the evaluations in scores.jsonl, and not of the log */
    bool is_evaluated;  /* they are those that Evaluate logs, each of which stands until the next or the end */
    int64_t offset;     /* of the first line that has not been read */
    int64_t iterations; /* in the whole run; 0 until that is known */
    int64_t iteration, last_with_value; /* of the latest line, and of the latest in which the metric was not null */
    double last_value;
    TbReading latest, rungs[TB_RUNGS];
    int rungs_logged, rung_count; /* the second are those that have their values too */
} TbCurve;

TbCurve tb_curve_start(const char *folder, const char *metric, bool is_played, bool is_evaluated);

/* Reads the whole lines that have been added. The run need not have started. */
void tb_curve_advance(TbCurve *curve);

/* Of a run that has ended: the evaluation of its last iteration, or else the latest value in its log. That is NaN if
 * the last quarter of the lines have none. A null may mean only that a phase did not run, so a few do not spoil a
 * score. */
double tb_curve_score(const TbCurve *curve);

/* Whether `merit` is worse than most of what at least five other trials had at the same rung. */
bool tb_is_poor(double merit, const double *others, int count);

#endif
