/* What a few seeds say about a way of training, as rliable computes it: an estimate, and its 95% interval by the
 * percentile bootstrap. Each resample draws a task's seeds from that task alone, and every task weighs the same.
 *
 * The figures depend on the scores alone: not on their order within a task, nor on any earlier call. */
#ifndef TABULA_SWEEP_STATISTICS_H
#define TABULA_SWEEP_STATISTICS_H

#include "base/base.h"

typedef TB_LIST(double) TbScores;       /* one for each seed, all finite */
typedef TB_LIST(TbScores) TbTaskScores; /* one for each task */

/* All are NaN if a task has no score. The ends are NaN if a task has only one, which says nothing of its spread. */
typedef struct {
    double value, low, high;
} TbEstimate;

enum { TB_RESAMPLES = 50000, TB_CURVE_RESAMPLES = 2000 };

/* The interquartile mean: of all the scores but the lowest and the highest quarter, each rounded down. */
TbEstimate tb_iqm(TbTaskScores tasks, int resamples);

/* The probability that a seed of `first` scores above one of `second` on the same task. A tie counts as half. */
TbEstimate tb_probability_above(TbTaskScores first, TbTaskScores second, int resamples);

/* "412.5 [380, 447.2]", without the interval if it has none. */
const char *tb_estimate_text(TbEstimate estimate);

#endif
