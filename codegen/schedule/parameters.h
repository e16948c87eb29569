/* Chooses how each stage of parameter math runs. docs/parameter-kernels.md describes the choices. */
#ifndef TABULA_SCHEDULE_TENSORS_H
#define TABULA_SCHEDULE_TENSORS_H

#include "lower/parameters.h"

/* One lowered stage: a row kernel, or parameter steps that have yet to become kernels. */
typedef struct {
    const TbBlock *block;
    TbKernelPlan *kernel;
    TbSteps steps;
} TbStage;
typedef TB_LIST(TbStage) TbStages;

/* parameter_kernels.c: adds the kernels of a stage's steps to the plan */
void tb_split_into_jobs(TbPlanner *planner, const TbBlock *block, TbSteps steps);
double tb_stage_seconds(const TbPlanner *planner, TbSteps steps); /* on a GPU, with its launches */

/* rotation.c: where it saves time on a GPU, moves the parameter math that begins a loop to the end of the trip before.
 * The stages are from last to first. */
void tb_rotate_loops(const TbPlanner *planner, TbStages stages);

/* waves.c: the first kernel, and all the others as waves of one launch */
TbKernelPlans tb_in_two_launches(TbKernelPlans kernels);

/* job_fitting.c, for a GPU. It remembers the warps that it chose for each kind of product. */
typedef struct {
    const TbTarget *target;
    bool fuse;
    TB_LIST(struct TbWarpChoice *) choices;
} TbFitter;

/* Gives the products their warps and tasks, and each job its shared memory, from `start` on. */
void tb_fit_kernels(TbFitter *fitter, TbKernelPlans kernels, size_t start);
double tb_lone_cycles(TbFitter *fitter, const TbStep *step); /* about what the whole step takes one task */

#endif
