/* Turns the work of tasks into seconds. A launch overlaps its waves of tasks with its traffic. */
#include <math.h>

#include "cost.h"
#include "gradients.h"
#include "parameter_cost.h"

static TbWeightBytes weight_bytes(const TbKernelPlan *kernel) {
    TbWeightBytes bytes = {0};
    TB_EACH_STEP(step, kernel) {
        const TbNode *node = step->node;
        if (step->guard) continue;
        if (step->kind == TB_STEP_WEIGHT_GRAD) bytes.summed += sizeof(float) * (double)node->n * node->m;
        if (step->kind != TB_STEP_MATMUL) continue;
        bytes.multiplied += sizeof(float) * (double)node->n * node->k;
        bytes.in_arena += tb_arena_bytes(step->in[1]);
    }
    return bytes;
}

static bool runs_alike(const TbStep *a, const TbStep *b) { return !a->guard == !b->guard && a->at_end == b->at_end; }

/* A guard after the environment's step is on how an episode ended, and is taken to hold once in a time pass. One before
 * it is on who plays, and is taken to hold half the time. */
static TbWork section_work(const TbKernelPlan *kernel, const TbSection *section, const TbTarget *target,
                           TbWeightBytes weights) {
    double trips = !section->direction ? 1 : section->length / (kernel->along_time ? (double)kernel->lanes : 1);
    TbWork total = {0};
    double guarded_trips = trips / 2;
    TbStep **steps = section->steps.items;
    for (int start = 0, end; start < section->steps.count; start = end) {
        for (end = start; end < section->steps.count && steps[end]->level == steps[start]->level;) end++;
        for (int first = start, last; first < end; first = last) {
            for (last = first; last < end && runs_alike(steps[last], steps[first]);) last++;
            TbSteps level = {steps + first, last - first};
            TbWork work = (target->scratchpad ? tb_warp_work : tb_core_work)(kernel, level, target, weights);
            tb_add_work(&total, work, steps[first]->at_end ? 1 : steps[first]->guard ? guarded_trips : trips);
            TB_EACH(step, level)
                if (step->kind == TB_STEP_STEP) guarded_trips = 1;
        }
    }
    return total;
}

TbTaskWork tb_task_work(const TbKernelPlan *kernel, const TbTarget *target) {
    const TbFragmentKernel *fragments = kernel->fragments;
    if (fragments) return (TbTaskWork){fragments->each_tile, fragments->once, fragments->registers};
    TbTaskWork work = {.registers = tb_tile_registers(kernel, target)};
    TbWeightBytes weights = weight_bytes(kernel);
    TB_EACH(section, kernel->sections)
        tb_add_work(section->scope == TB_FOR_EACH_TILE ? &work.each_tile : &work.once,
                    section_work(kernel, section, target, weights), 1);
    return work;
}

/* Tasks that share a multiprocessor fill each other's waits, but for a part that this allows for. */
static double wave_cycles(TbWork task, int64_t together, const TbTarget *target) {
    const double overlap = 0.65;
    double pipes = (double)together * tb_busiest_pipe(task, target);
    return together == 0 ? 0 : together == 1 ? fmax(task.cycles, pipes) : fmax(task.cycles, pipes / overlap);
}

static double tasks_seconds(const TbKernelPlan *kernel, TbWork task, int registers, double bytes,
                            const TbTarget *target) {
    int ranks = tb_dividing_ranks(kernel, target);
    int64_t tasks = (int64_t)kernel->tasks / ranks * target->members;
    int resident = tb_larger(tb_resident_tasks(target, kernel->threads, registers, kernel->shared_bytes), 1);
    int64_t each = tb_ceil_div(tasks, tb_usual_multiprocessors(target)), waves = each / resident;
    double cycles = (double)waves * wave_cycles(task, resident, target) + wave_cycles(task, each % resident, target);
    double traffic =
        fmax(tb_traffic_seconds(bytes / ranks, target), (double)tasks * task.cached_bytes / target->cache_bandwidth);
    int launches = 1 + (kernel->pause ? kernel->span : 0) + (kernel->large_envs ? kernel->span : 0);
    return target->launch_seconds * launches + tb_overlapped(cycles / target->clock, traffic);
}

double tb_launch_seconds(const TbKernelPlan *kernel, TbTaskWork work, double bytes, const TbTarget *target) {
    TbWork task = work.once;
    tb_add_work(&task, work.each_tile, tb_smaller(kernel->tiles_per_task, kernel->tiles));
    return tasks_seconds(kernel, task, work.registers, bytes, target);
}

double tb_kernel_seconds(const TbKernelPlan *kernel, const TbTarget *target) {
    if (kernel->domain) return tb_launch_seconds(kernel, tb_task_work(kernel, target), kernel->bytes, target);
    if (tb_sums_gradients(kernel)) return tb_gradients_seconds(kernel, target);
    return target->launch_seconds + tb_parameter_seconds(kernel, target);
}

double tb_block_runs(const TbBlock *block) {
    const TbLoop *phase = tb_phase_of(block->loop);
    return (double)tb_trip_count(block->loop) / (phase ? phase->every : 1);
}

double tb_plan_seconds(const TbMachinePlan *plan, const TbBlock *block, const TbTarget *target) {
    double seconds = 0;
    TB_EACH(kernel, plan->kernels) {
        bool counts = block ? kernel->block == block : kernel->block->entry == TB_ENTRY_TRAIN;
        if (counts && (!kernel->partial_sums || (target->ranks > 1 && target->ranks <= kernel->ranges)))
            seconds += tb_block_runs(kernel->block) * tb_kernel_seconds(kernel, target);
    }
    return seconds;
}
