/* What the kernel for large weight gradients costs. */
#include <math.h>

#include "cost.h"
#include "gradients.h"

/* With every multiprocessor at work, each has only its part of the cache's bandwidth. */
static double bytes_a_cycle(const TbTarget *target) {
    return fmin(target->port_bytes, target->cache_bandwidth / target->clock / target->multiprocessors);
}

/* Copies run stages ahead, so the busier of the tensor cores and the way to them sets the pace, and hides most of the
 * other. Shared memory takes each byte in two passes, and then gives a row to four warps and a column to two. */
double tb_gradient_stage_cycles(int tall, int wide, const TbTarget *target) {
    double bytes = (double)tb_gradient_stage_bytes(tall, wide);
    double multiplying = tall / 16.0 * wide / 8 * TB_SLAB_SAMPLES / 16 * target->mma_cycles / target->schedulers;
    double wavefronts = (2 * bytes + 2.0 * TB_SLAB_SAMPLES * (4 * tall + 2 * wide)) / 128;
    double moving = fmax(wavefronts, bytes / bytes_a_cycle(target));
    return fmax(multiplying, moving) + 0.15 * fmin(multiplying, moving) + 2 * target->latency.barrier;
}

/* Nothing hides the wait for the first stage, nor the stores after the last. */
static double task_cycles(const TbStep *step, const TbTarget *target) {
    double stages = (double)tb_ceil_div(step->piece, TB_SLAB_SAMPLES);
    return 2 * target->latency.memory + stages * tb_gradient_stage_cycles(step->tall, step->wide, target) +
           (double)sizeof(float) * step->tall * step->wide / bytes_a_cycle(target);
}

/* Multiprocessors that fall idle at the same time. */
typedef struct {
    int count;
    double idle_at;
} Group;
typedef TB_LIST(Group) Groups;

/* Each task goes to the first that is idle. Gives the time when the last is done. */
static double assign(Groups *groups, int tasks, double cycles) {
    double end = 0;
    while (tasks > 0) {
        Group *first = groups->items;
        for (Group *group = first; group < groups->items + groups->count; group++)
            if (group->idle_at < first->idle_at) first = group;
        Group rest = {first->count - tasks, first->idle_at};
        *first = (Group){tb_smaller(first->count, tasks), first->idle_at + cycles};
        tasks -= first->count;
        end = first->idle_at;
        if (rest.count > 0) TB_PUSH(*groups, rest);
    }
    return end;
}

double tb_gradients_seconds(const TbKernelPlan *kernel, const TbTarget *target) {
    int ranks = tb_dividing_ranks(kernel, target);
    Groups groups = {0};
    TB_PUSH(groups, (Group){tb_usual_multiprocessors(target), 0});
    double cycles = 0;
    TB_EACH(job, kernel->sections)
        cycles = fmax(cycles,
                      assign(&groups, job->tasks / ranks * target->members, task_cycles(job->steps.items[0], target)));
    return target->launch_seconds + fmax(cycles / target->clock, tb_traffic_seconds(kernel->bytes / ranks, target));
}
