/* Lists the ways to run each kernel, and takes one. */
#ifndef TABULA_SCHEDULE_SCHEDULE_H
#define TABULA_SCHEDULE_SCHEDULE_H

#include "lower/parameters.h"

/* cuts.c. The graph has been through tb_find_loops. Without `fuse`, each node or time loop gets a kernel of its own. */
TbMachinePlan *tb_plan(const TbGraph *graph, TbTarget target, bool fuse);

/* The same, but each choice is the cheapest that agrees with `wanted`, if any does. */
TbMachinePlan *tb_plan_as(const TbGraph *graph, TbTarget target, bool fuse, const TbSchedule *wanted);

/* plan.c: `cuts` is by block id */
TbMachinePlan *tb_plan_with_cuts(const TbGraph *graph, TbTarget target, bool fuse, const TbCuts *cuts,
                                 const TbSchedule *wanted);

/* tilings.c */
TbTilings tb_tilings(const TbLowering *survey);
const char *tb_tiling_words(TbTiling tiling);
const char *tb_unknown_word(const char *words);   /* what is wrong with the first that no choice can have, or NULL */
int tb_rows_together(const TbLowering *lowering); /* that must share a tile */
bool tb_pauses(const TbLowering *lowering);

/* tasks.c: lists the kernel's threads and tasks that agree with `wanted`, and gives it the first, which is the best */
TbCandidates tb_assign_tiles(const TbPlanner *planner, TbKernelPlan *kernel, const char *wanted);

/* What the planner charges for work that takes so long on all of a CPU's cores, and so long on one. */
double tb_weigh_one_core(double seconds, double on_one_core, const TbTarget *target);

/* tiles.c: NULL when the stage has nothing to do */
TbKernelPlan *tb_lower_rows(TbPlanner *planner, const TbBlock *block, int stage, const TbDomain *domain,
                            int slice_width);

/* gradient_parts.c: NULL when the stage has no large weight gradient */
TbKernelPlan *tb_choose_gradients(TbPlanner *planner, const TbBlock *block, int stage);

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
    TbDict choices;
} TbFitter;

/* Gives the products their warps and tasks, and each job its shared memory, from `start` on. */
void tb_fit_kernels(TbFitter *fitter, TbKernelPlans kernels, size_t start);
double tb_lone_cycles(TbFitter *fitter, const TbStep *step); /* about what the whole step takes one task */

/* ranks.c: adds what ranks exchange, once the plan has its kernels, and finds the scratch that they can divide */
void tb_add_exchanges(TbMachinePlan *plan);

/* reasons.c */
void tb_explain_cuts(const TbPlanner *planner);

#endif
