/* Lets a GPU's parameter kernels share a launch, as waves of its tasks. Each wave begins with a job that all its tasks
 * run, and that waits until every earlier task has ended. */
#include "schedule.h"

static TbKernelPlan *with_counters_cleared(const TbKernelPlan *kernel, TbBuffer *counters) {
    TbNode *zeros = TB_MAKE(TbNode, .op = TB_OP_CONST, .shape = {1, {counters->features}});
    TbStep *step = tb_copying_loop(zeros, NULL, counters);
    step->exprs.items[0]->varies = false;
    step->piece = step->size;
    TbKernelPlan *copy = TB_MAKE(TbKernelPlan, .tasks = kernel->tasks + 1, .threads = kernel->threads,
                                 .shared_bytes = kernel->shared_bytes);
    TB_EACH(job, kernel->sections) TB_PUSH(copy->sections, job);
    TB_PUSH(copy->sections, tb_job_of(step, 1));
    return copy;
}

/* The totals that a kernel finishes first come after the wait. */
static void add_wave(TbKernelPlan *all, const TbKernelPlan *kernel, TbBuffer *counters) {
    const TbNode *node = kernel->sections.items[0]->steps.items[0]->node;
    TbStep *await =
        TB_MAKE(TbStep, .kind = TB_STEP_AWAIT, .node = node, .size = all->tasks, .level = -1, .in = {counters});
    TbSection *first = tb_job_of(await, 0);
    TB_PUSH(all->sections, first);
    TB_EACH(job, kernel->sections) {
        if (job->tasks)
            TB_PUSH(all->sections, job);
        else
            TB_EACH(step, job->steps) TB_PUSH(first->steps, step);
    }
    all->tasks += kernel->tasks;
    if (kernel->shared_bytes > all->shared_bytes) all->shared_bytes = kernel->shared_bytes;
}

TbKernelPlans tb_in_two_launches(TbKernelPlans kernels) {
    TbBuffer *counters = tb_arena_buffer("task_counts", TB_F32, 1, (int64_t[]){2});
    counters->features = 2;
    TbKernelPlan *rest = TB_MAKE(TbKernelPlan, .threads = TB_JOB_THREADS);
    for (int i = 1; i < kernels.count; i++) add_wave(rest, kernels.items[i], counters);
    TbKernelPlans two = {0};
    TB_PUSH(two, with_counters_cleared(kernels.items[0], counters));
    TB_PUSH(two, rest);
    return two;
}
