/* Decides which parameter steps are cut into pieces for many tasks. A CPU cuts each one that is large. A GPU weighs
 * chains of steps: one that is whole stays on one multiprocessor, and one that is spread waits for the whole card after
 * each step. */
#include <math.h>

#include "schedule.h"

enum { PACK_UNIT = 16 };

/* A reduction to several results was cut when it was lowered. */
static TbLoad load_in_parts(const TbStep *step, double work) {
    int64_t cells = tb_ceil_div(step->node->k, step->part_terms) * tb_size(step->node);
    return (TbLoad){work, (int)tb_ceil_div(cells, step->piece), true};
}

static TbLoad load_of(const TbStep *step, double work) {
    if (step->part_terms) return load_in_parts(step, work);
    return (TbLoad){work, (int)tb_ceil_div(step->size, step->piece), step->piece < step->size};
}

/* ---- A CPU ---- */

/* A step is split only when it makes more than two pieces. */
static int cpu_piece(const TbStep *step) {
    enum { ELEMENTS = 8192, PARTS = 32768, PRODUCTS = 1 << 21, PANELS = 3 * PACK_UNIT /* on any host */ };
    const TbNode *node = step->node;
    int64_t piece = step->size;
    if (step->kind == TB_STEP_LOOP || step->kind == TB_STEP_PICK) piece = ELEMENTS;
    if (step->kind == TB_STEP_COMBINE) piece = tb_round_up(tb_ceil_div(PARTS, step->in[0]->shape[0]), 256);
    if (step->kind == TB_STEP_PACK) piece = tb_round_up(tb_ceil_div(ELEMENTS, node->k), PANELS);
    if (step->kind == TB_STEP_MATMUL) piece = tb_round_up(tb_ceil_div(PRODUCTS, (int64_t)node->k * node->n), 16);
    return step->size > 2 * piece ? (int)piece : step->size;
}

static TbKernelPlans cpu_kernels(const TbTarget *target, TbSteps steps) {
    enum { LAUNCH_FLOPS = 60000 };
    TbLoad *loads = TB_NEW(TbLoad, steps.count);
    TB_EACH(step, steps) {
        if (!step->part_terms) step->piece = cpu_piece(step);
        loads[step_at] = load_of(step, tb_step_flops(step));
    }
    return tb_form_jobs(target, steps, tb_order_steps(steps), loads, LAUNCH_FLOPS);
}

/* ---- A GPU's kernels, once it is known which steps are spread ---- */

/* All that is the same for every candidate. The arrays go by the index of a step. */
typedef struct {
    TbFitter fitter;
    TbSteps steps;
    const TbOrder *order;
    double *cycles;
    double *chain_cycles; /* of the whole chain that it is in, or 0 if it cannot be spread */
} Stage;

typedef struct {
    TbKernelPlans kernels;
    double seconds;
} Candidate;

/* A piece is what a block has in flight at once, or as many of those as give each multiprocessor one piece. A
 * product has tiles instead. */
static int gpu_piece(const TbStep *step, const TbTarget *target) {
    enum { QUADS = 4 * TB_JOB_THREADS };
    if (step->kind == TB_STEP_MATMUL) return 1;
    if (step->kind == TB_STEP_UNPICK || (step->kind == TB_STEP_REDUCE && !tb_is_total(step))) return step->size;
    int64_t unit = step->kind == TB_STEP_COMBINE ? tb_combined_at_once(step)
                   : step->kind == TB_STEP_PACK ? tb_round_up(tb_ceil_div(2 * (int64_t)QUADS, step->node->k), PACK_UNIT)
                                                : QUADS;
    return tb_smaller(step->size, (int)tb_round_up(tb_ceil_div(step->size, tb_own_multiprocessors(target)), unit));
}

/* Each piece of the total leaves a part. Gives the step that combines them, at the start of shared memory. */
static TbStep *leave_parts(TbStep *total, int tasks, size_t offset) {
    TbBuffer *result = total->out;
    total->out = tb_arena_buffer(tb_format("%s_parts", result->label), TB_F32, 1, (int64_t[]){tasks});
    total->out->features = 1;
    total->part_terms = total->piece;
    *result = *tb_flat_buffer(result->label, TB_F32, sizeof(float));
    result->features = 1;
    result->offset = offset;
    return TB_MAKE(TbStep, .kind = TB_STEP_COMBINE, .node = total->node, .size = 1, .piece = 1, .in = {total->out},
                   .out = result);
}

/* Every task of a kernel begins by finishing the totals that the kernel reads, in a job of no tasks. */
static void finish_totals(TbKernelPlan *kernel, TbDict combines) {
    TbBuffers buffers = tb_kernel_buffers(kernel);
    TbSection *first = TB_NEW(TbSection, 1);
    TB_EACH(buffer, buffers)
        if (tb_set_has(&combines, buffer)) TB_PUSH(first->steps, *TB_GET(combines, TbStep *, buffer));
    TB_SORT(combine, first->steps, combine->out->offset);
    if (!first->steps.count) return;
    TB_PUSH(kernel->sections, first);
    TB_SORT(job, kernel->sections, job != first);
}

/* Gives the shared memory that the totals take. */
static size_t cut_totals(TbKernelPlans kernels) {
    TbDict combines = {0}; /* by result */
    TB_EACH(kernel, kernels) {
        if (combines.count) finish_totals(kernel, combines);
        TB_EACH_STEP(step, kernel) {
            if (step_section->tasks <= 1 || !tb_is_total(step)) continue;
            TbStep *combine = leave_parts(step, step_section->tasks, sizeof(float) * (size_t)combines.count);
            *TB_AT(combines, TbStep *, combine->out) = combine;
        }
    }
    return sizeof(float) * (size_t)tb_round_up(combines.count, 4);
}

static Candidate timed(TbKernelPlans kernels, const TbTarget *target) {
    Candidate candidate = {kernels, 0};
    TB_EACH(kernel, kernels) candidate.seconds += target->launch_seconds + tb_parameter_seconds(kernel, target);
    return candidate;
}

static Candidate build(Stage *stage, const bool *spread) {
    const TbTarget *target = stage->fitter.target;
    TbSteps steps = tb_copy_steps(stage->steps);
    TbLoad *loads = TB_NEW(TbLoad, steps.count);
    TB_EACH(step, steps) {
        if (!step->part_terms) step->piece = spread[step_at] ? gpu_piece(step, target) : step->size;
        loads[step_at] = load_of(step, stage->cycles[step_at]);
    }
    TbKernelPlans kernels = tb_form_jobs(target, steps, stage->order, loads, target->launch_seconds * target->clock);
    tb_fit_kernels(&stage->fitter, kernels, cut_totals(kernels));
    Candidate apart = timed(kernels, target);
    if (kernels.count <= 2 || !stage->fitter.fuse) return apart;
    Candidate together = timed(tb_in_two_launches(kernels), target);
    return together.seconds < apart.seconds ? together : apart;
}

/* ---- Which steps a GPU spreads ---- */

/* A chain is the steps that pass tensors to each other. A total ends it, and a sum over rows is a chain of its own. */
static int *find_chains(const Stage *stage) {
    int *chains = TB_NEW(int, stage->steps.count), *totals = TB_NEW(int, stage->steps.count);
    TbDict writers = {0};
    TB_EACH(step, stage->steps) {
        TbOrder order = stage->order[step_at];
        chains[step_at] = step_at;
        TB_EACH(earlier, order.awaits)
            totals[step_at] = tb_larger(totals[step_at], totals[earlier] + tb_is_total(stage->steps.items[earlier]));
        TB_EACH(buffer, order.access.reads) {
            TbIndices earlier = *TB_AT(writers, TbIndices, buffer);
            TB_EACH(writer, earlier)
                if (totals[writer] == totals[step_at]) chains[tb_set_of(chains, writer)] = step_at;
        }
        TB_EACH(buffer, order.access.writes) {
            TbIndices *earlier = TB_AT(writers, TbIndices, buffer);
            if (buffer->features > 1 && step->kind != TB_STEP_COMBINE) TB_PUSH(*earlier, step_at);
        }
    }
    for (int at = 0; at < stage->steps.count; at++) chains[at] = tb_set_of(chains, at);
    return chains;
}

/* Chains of tiny products are spread only to keep step with others, so they count as one, and come last. */
static Stage prepare(const TbPlanner *planner, TbSteps steps) {
    enum { FEW_FLOPS = 2 * TB_JOB_THREADS * TB_WARP };
    const TbTarget *target = &planner->plan->target;
    steps = tb_copy_steps(steps);
    if (planner->fuse && target->members > 1) steps = tb_read_lone_parts(steps);
    steps = tb_fuse_steps(steps, planner->fuse);
    tb_lay_out_matrices(steps, target);
    Stage stage = {{target, planner->fuse, {0}},
                   steps,
                   tb_order_steps(steps),
                   TB_NEW(double, steps.count),
                   TB_NEW(double, steps.count)};
    const int *chains = find_chains(&stage);
    double *sums = TB_NEW(double, steps.count);
    bool *large = TB_NEW(bool, steps.count);
    TB_EACH(step, steps) {
        sums[chains[step_at]] += stage.cycles[step_at] = tb_lone_cycles(&stage.fitter, step);
        large[chains[step_at]] |=
            step->kind != TB_STEP_MATMUL ? gpu_piece(step, target) < step->size : tb_step_flops(step) > FEW_FLOPS;
    }
    TB_EACH(step, steps)
        if (!step->part_terms && gpu_piece(step, target) < step->size)
            stage.chain_cycles[step_at] = large[chains[step_at]] ? sums[chains[step_at]] : 1;
    return stage;
}

/* The cycles of the longest chain that takes fewer than `cycles`, or 0. */
static double next_chain(const Stage *stage, double cycles) {
    double next = 0;
    for (int i = 0; i < stage->steps.count; i++)
        if (stage->chain_cycles[i] < cycles) next = fmax(next, stage->chain_cycles[i]);
    return next;
}

static void flip(const Stage *stage, bool *spread, double cycles) {
    for (int i = 0; i < stage->steps.count; i++) spread[i] ^= stage->chain_cycles[i] == cycles;
}

/* Each length of chain is a candidate, so where there are very many, those within a factor of two count as one. */
static void limit_lengths(Stage *stage) {
    enum { MOST_LENGTHS = 32 };
    int lengths = 0;
    for (double cycles = INFINITY; lengths <= MOST_LENGTHS && (cycles = next_chain(stage, cycles)) > 0;) lengths++;
    for (int i = 0; i < stage->steps.count && lengths > MOST_LENGTHS; i++)
        if (stage->chain_cycles[i] > 0) stage->chain_cycles[i] = exp2(ceil(log2(stage->chain_cycles[i])));
}

/* Its memory is released, unless the fitter has come to remember something there. */
static bool try_spreading(Stage *stage, const bool *spread, double *least_seconds) {
    TbMark mark = tb_mark();
    int remembered = stage->fitter.choices.count;
    double seconds = build(stage, spread).seconds;
    if (stage->fitter.choices.count == remembered) tb_release(mark);
    bool wins = seconds < *least_seconds;
    if (wins) *least_seconds = seconds;
    return wins;
}

/* Spreads the chains of at least so many cycles, and the sums over rows, which wait for nothing. */
static bool spread_from(const Stage *stage, bool *spread, double cycles) {
    bool changed = false;
    TB_EACH(step, stage->steps) {
        bool spreads = stage->chain_cycles[step_at] >= (step->kind == TB_STEP_COMBINE ? 1 : cycles);
        changed |= spread[step_at] != spreads;
        spread[step_at] = spreads;
    }
    return changed;
}

/* A kernel lasts as long as its longest chain, so it tries spreading them from the longest down. Then it tries the
 * other choice for each. Chains of equal length go together. */
static Candidate cheapest(const TbPlanner *planner, TbSteps steps) {
    Stage stage = prepare(planner, steps);
    limit_lengths(&stage);
    bool *spread = TB_NEW(bool, stage.steps.count);
    double shortest = INFINITY, best = INFINITY;
    spread_from(&stage, spread, shortest);
    if (next_chain(&stage, INFINITY) > 0) try_spreading(&stage, spread, &best);
    for (double cycles = INFINITY; (cycles = next_chain(&stage, cycles)) > 0;)
        if (spread_from(&stage, spread, cycles) && try_spreading(&stage, spread, &best)) shortest = cycles;
    spread_from(&stage, spread, shortest);
    for (double cycles = INFINITY; (cycles = next_chain(&stage, cycles)) > 0;) {
        flip(&stage, spread, cycles);
        if (!try_spreading(&stage, spread, &best)) flip(&stage, spread, cycles);
    }
    return build(&stage, spread);
}

double tb_stage_seconds(const TbPlanner *planner, TbSteps steps) {
    TbMark mark = tb_mark();
    double seconds = cheapest(planner, steps).seconds;
    tb_release(mark);
    return seconds;
}

void tb_split_into_jobs(TbPlanner *planner, const TbBlock *block, TbSteps steps) {
    const TbTarget *target = &planner->plan->target;
    TbKernelPlans kernels = target->scratchpad ? cheapest(planner, steps).kernels : cpu_kernels(target, steps);
    TB_EACH(kernel, kernels) {
        kernel->block = block;
        TB_PUSH(planner->plan->kernels, kernel);
    }
}
