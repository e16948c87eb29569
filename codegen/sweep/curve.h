/* Follows one metric through a trial's metrics.jsonl, and holds the rule that stops a poor trial early. */
#ifndef TABULA_SWEEP_CURVE_H
#define TABULA_SWEEP_CURVE_H

#include "base.h"

/* Trials are compared a quarter and half of the way through their own runs. */
enum { TB_RUNGS = 2 };
static inline double tb_rung_share(int rung) { return (rung + 1) / 4.0; }

typedef struct {
    double value; /* the metric's latest, or NaN if it has had none */
    double seconds;
    int64_t steps;
} TbReading;

typedef struct {
    const char *folder, *metric;
    int64_t offset;                     /* of the first line that has not been read */
    int64_t iterations;                 /* in the whole run; 0 until that is known */
    int64_t iteration, last_with_value; /* of the latest line, and of the latest in which the metric was not null */
    TbReading latest, rungs[TB_RUNGS];
    int rung_count;
} TbCurve;

TbCurve tb_curve_start(const char *folder, const char *metric);

/* Reads the whole lines that have been added. The run need not have started. */
void tb_curve_advance(TbCurve *curve);

/* The latest value, or NaN if the last quarter of the lines have none. A null may mean only that no episode ended or
 * that a phase did not run, so a few do not spoil a score. */
double tb_curve_score(const TbCurve *curve);

/* Whether `merit` is worse than most of what at least five other trials had at the same rung. */
bool tb_is_poor(double merit, const double *others, int count);

#endif
