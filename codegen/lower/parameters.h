/* Builds the kernels of math that has no rows. docs/parameter-kernels.md describes them. */
#ifndef TABULA_LOWER_PARAMETERS_H
#define TABULA_LOWER_PARAMETERS_H

#include "base/intervals.h"
#include "lower.h"
#include "plan/parameter_cost.h"

/* parameters.c: no steps when the stage has nothing to do */
TbSteps tb_lower_parameters(TbPlanner *planner, const TbBlock *block, int stage);

/* parameter_fusion.c, for a GPU */
TbSteps tb_copy_steps(TbSteps steps);            /* with buffers of their own for what no other stage reads */
TbSteps tb_fuse_steps(TbSteps steps, bool fuse); /* it changes them, so give it a copy */
TbSteps tb_read_lone_parts(TbSteps steps);       /* likewise: loops read a sum of one task where that left it */
TbStep *tb_copying_loop(const TbNode *node, TbBuffer *from, TbBuffer *to);
bool tb_is_aligned(const TbStep *first, const TbStep *second); /* whether each element waits only for its own */

/* order.c: what must wait for what, by the indices of a stage's steps */
typedef TB_LIST(int) TbIndices;

typedef struct {
    TbAccess access;
    TbIndices awaits;      /* the earlier steps that it must wait for. It follows what they follow, too */
    int waiters;           /* the steps that await it */
    TbIntervals followers; /* all the later steps that follow it */
} TbOrder;

const TbOrder *tb_order_steps(TbSteps steps);

/* Followers that lie in very many places come to include the steps between the last of those, so they serve only for
 * estimates. */
void tb_add_followers(TbIntervals *followers, TbIntervals more);

/* jobs.c: steps become jobs, in as few kernels as can be */
typedef struct {
    double work; /* on one task */
    int tasks;
    bool alone; /* its tasks share no job with a step that is whole */
} TbLoad;

typedef TB_LIST(TbKernelPlan *) TbKernelPlans;

TbKernelPlans tb_form_jobs(const TbTarget *target, TbSteps steps, const TbOrder *order, const TbLoad *loads,
                           double launch_work);

/* job_memory.c, for a GPU */
void tb_lay_out_matrices(TbSteps steps, const TbTarget *target);

/* Puts the `kept` buffers in shared memory from `start` on, and gives their end. */
size_t tb_place_job_buffers(TbSection *job, TbBuffers kept, size_t start);
void tb_move_buffer(TbBuffer *buffer, TbMemorySpace space);
size_t tb_shared_bytes_of(const TbBuffer *buffer);

#endif
