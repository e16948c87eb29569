/* Whether a CPU's threads pay for brief launches. Passing weights from core to core can cost more than sharing the
 * work saves, and how much differs from one machine to the next. No result depends on the threads, so the clock
 * decides. */
#ifndef TABULA_DEVICE_PACE_H
#define TABULA_DEVICE_PACE_H

#include <stdbool.h>

typedef struct {
    bool alone;  /* the caller's thread runs every task */
    bool trying; /* the other way, for one window */
    int iterations;
    long launches; /* in this window. The caller counts them */
    double began;  /* this window */
    double usual;  /* seconds an iteration, in the window before a trial */
    double next_trial;
} TbPace;

/* Call it as each iteration begins. It may change `alone`. */
void tb_pace(TbPace *pace, double now);

#endif
