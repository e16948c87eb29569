/* A burst is several iterations in one launch, for a device on which launching and waiting would take a good part of
 * an iteration. It is recorded as a run's first iterations, and can be replayed wherever the same phases fall due. */
#ifndef TABULA_RUNTIME_DEVICE_BURSTS_H
#define TABULA_RUNTIME_DEVICE_BURSTS_H

#include <tabula/program.h>

enum { TB_LONGEST_BURST = 16 };

/* The iterations in a burst of a GPU's plan, or 0 if they are too long to gain from it. No clock decides that. */
int tb_burst_length(const TbProgram *program, const TbPlan *plan);

/* Whether a burst of that length can follow `done` iterations. */
bool tb_burst_fits(const TbPlan *plan, int length, int64_t done);

#endif
