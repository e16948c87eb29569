/* Chooses the next point to try: from a scrambled Halton sequence at first, then by a tree-structured Parzen estimator
 * (TPE) over all dimensions at once. It keeps no state, so a resumed sweep goes on as an unbroken one would. */
#ifndef TABULA_SWEEP_SEARCH_H
#define TABULA_SWEEP_SEARCH_H

#include "front/search_space.h"

/* The points that are chosen without looking at any result. */
enum { TB_OPENING_TRIALS = 10 };

/* How many trials may run at once, by default, when so many have been proposed. Each costs the next proposal a result,
 * which matters less as the results grow in number. */
static inline int tb_search_width(int count) { return tb_larger(4, count / 8); }

/* Observations rank by `stage`, and then by `merit`; more is better. */
typedef struct {
    const double *point;
    int stage; /* how far the trial got; 0 if it failed or is still running, which both push the search elsewhere */
    double merit;
} TbObservation;

/* A function of its arguments alone. It avoids points that were tried, and in a space of few points tries them all
 * before any is tried again. */
const double *tb_search_next(TbSearchSpace space, uint64_t seed, const TbObservation *history, int count);

int tb_times_tried(TbSearchSpace space, const double *point, const TbObservation *history, int count);

#endif
