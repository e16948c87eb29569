/* What kernels cost: their arithmetic and traffic by count, and their seconds by a quick model of the target. */
#ifndef TABULA_PLAN_COST_H
#define TABULA_PLAN_COST_H

#include <math.h>

#include "fragments.h"

/* The pieces of `part` that cover `size`. */
static inline double tb_pieces(double size, double part) { return ceil(size / part); }

typedef struct {
    double core_cycles;           /* for a CPU's vector */
    double instructions, special; /* for a cell of a GPU's tile: all of them, and those of the special function units */
    double quick, exact;          /* instructions for a slot in registers: of an activation, and of a narrow value */
    bool slot_is_special;
    bool branches; /* it has a slow path, so a thread cannot begin another cell meanwhile */
} TbMapCost;

/* cost.c */
TbMapCost tb_map_cost(TbMap map);
double tb_step_flops(const TbStep *step);
double tb_arena_bytes(const TbBuffer *buffer);        /* before or after it has its place */
double tb_environment_operations(const TbStep *call); /* a guess, for one environment */
void tb_count_cost(TbKernelPlan *kernel, const TbTarget *target);
void tb_add_work(TbWork *total, TbWork more, double times);
double tb_busiest_pipe(TbWork work, const TbTarget *target); /* its cycles, on one multiprocessor */
double tb_overlapped(double a, double b); /* two things side by side, which hide most of the shorter */
double tb_traffic_seconds(double bytes, const TbTarget *target); /* for so many of each member */

/* What one task of a row kernel does. Its tiles may not have been assigned to tasks yet. */
typedef struct {
    TbWork each_tile, once;
    int registers; /* of a thread */
} TbTaskWork;

/* The bytes of all the matrices that a tile goes through, which decide how far away each of them is. */
typedef struct {
    double multiplied, summed; /* by its matmuls and by its weight gradients, as floats */
    double in_arena;           /* those of its matmuls, as they lie there */
} TbWeightBytes;

/* warp_work.c and core_work.c: one run of the steps of a level, on a GPU's block and on a CPU's core */
TbWork tb_warp_work(const TbKernelPlan *kernel, TbSteps level, const TbTarget *target, TbWeightBytes weights);
TbWork tb_core_work(const TbKernelPlan *kernel, TbSteps level, const TbTarget *target, TbWeightBytes weights);
int tb_tile_registers(const TbKernelPlan *kernel, const TbTarget *target);
int tb_summing_registers(const TbKernelPlan *kernel); /* of a thread, that keep sums from tile to tile */
/* Large values are in a GPU's workspace, so a thread needs many loads under way. In a long loop over them it takes
 * four lanes of so many features at once, and in any other step this is 0. A long sum is unrolled further. */
int tb_quads_at_once(const TbKernelPlan *kernel, const TbStep *step, const TbTarget *target);
bool tb_sums_far_terms(const TbStep *step, const TbTarget *target);

/* seconds.c */
TbTaskWork tb_task_work(const TbKernelPlan *kernel, const TbTarget *target);

/* One launch on one rank. The first is for a row kernel whose work is known, and whose traffic is `bytes`. */
double tb_launch_seconds(const TbKernelPlan *kernel, TbTaskWork work, double bytes, const TbTarget *target);
double tb_kernel_seconds(const TbKernelPlan *kernel, const TbTarget *target);

/* How often a block runs in one run of its entry, on average. */
double tb_block_runs(const TbBlock *block);

/* An iteration, on average, or the part of it that `block` takes if that is not NULL. */
double tb_plan_seconds(const TbMachinePlan *plan, const TbBlock *block, const TbTarget *target);

#endif
