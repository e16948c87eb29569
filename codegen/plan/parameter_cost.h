/* What parameter kernels cost. All of it is an estimate, from the target's record. */
#ifndef TABULA_PLAN_PARAMETER_COST_H
#define TABULA_PLAN_PARAMETER_COST_H

#include "plan.h"

/* One launch of a kernel that has no rows, without the launch's own cost. */
double tb_parameter_seconds(const TbKernelPlan *kernel, const TbTarget *target);

/* The rest is for GPUs. The sizes are those of <tabula/cuda/batches.h> and <tabula/cuda/sums.h>. */
enum { TB_JOB_THREADS = 256, TB_PARTS_IN_FLIGHT = 18 };

/* A loop's body. */
typedef struct {
    int instructions, waits; /* for a cell; and the cycles of those that nothing can overlap */
    int reads, writes;       /* of arrays in global memory */
    int shared_reads, shared_writes;
    int run;     /* the longest that all its arrays are aligned for */
    int scalars; /* cycles for what does not vary */
} TbLoopWork;

typedef struct {
    int m, k, n;
    int tf32, along[2], staged[2], nudged[2];
    TbLoopWork finish;
} TbProductWork;

/* A thread's part of a loop, at a time. */
typedef struct {
    int run, runs;
} TbBatch;

typedef struct {
    double alone; /* its cycles on a multiprocessor of its own */
    double busy;  /* those in which it leaves no room for another task */
    double bytes; /* that it takes from the cache or gives to it */
} TbTaskCost;

/* In a bf16 plan, a product larger than 16 x 16 x 16 rounds its operands to tf32, unless it makes first weights.
 * That never depends on a schedule. */
bool tb_rounds_to_tf32(const TbNode *product, const TbTarget *target);

TbLoopWork tb_loop_work(const TbStep *step, const TbTarget *target);
TbProductWork tb_product_work(const TbStep *step, const TbTarget *target);
TbBatch tb_loop_batch(TbLoopWork work, int piece);
TbBatch tb_product_batch(TbLoopWork finish, TbWarps warps);
int tb_combined_at_once(const TbStep *combine); /* the elements that a block has in flight */

static inline bool tb_takes_one_warp(const TbStep *step) {
    bool loops = step->kind == TB_STEP_LOOP && !step->outputs.items[0].buffer->packs;
    return step->size == 1 && (loops || step->kind == TB_STEP_COMBINE);
}

/* A job of no tasks is run first by every task of the jobs after it. Those are a wave, and end at the next such job. */
int tb_end_of_wave(const TbKernelPlan *kernel, int start);

static inline bool tb_has_waves(const TbKernelPlan *kernel) {
    return kernel->sections.items[0]->steps.items[0]->kind == TB_STEP_AWAIT;
}

int tb_product_tiles(const TbProductWork *work, TbWarps warps);
size_t tb_staging_bytes(const TbProductWork *work, TbWarps warps);
TbTaskCost tb_tile_cost(const TbProductWork *work, TbWarps warps, const TbTarget *target);
TbTaskCost tb_step_cost(const TbStep *step, const TbTarget *target); /* of one task's piece */

#endif
