/* A GPU's task takes its steps in turn, and each lasts as long as its waits for memory and its busiest pipe. A kernel
 * lasts as long as its longest task, its busiest multiprocessor, or its traffic. */
#include "parameter_cost.h"

#include <math.h>

#include "cost.h"

enum {
    WARPS = TB_JOB_THREADS / TB_WARP,
    BATCH_REGISTERS = 96,     /* for the cells that a thread has read, or has yet to write */
    TILE_REGISTERS = 160,     /* for those and a product's sums */
    BATCH_INSTRUCTIONS = 512, /* a longer batch would only add code */
    OTHER_REGISTERS = 48,
    SHUFFLES = 5, /* to reduce across a warp */
};

bool tb_rounds_to_tf32(const TbNode *product, const TbTarget *target) {
    bool initialises = product->block && product->block->entry == TB_ENTRY_INIT;
    return tb_has_tensor_cores(target) && !initialises &&
           (int64_t)product->m * product->k * product->n > (int64_t)16 * 16 * 16;
}

/* ---- What a step has to do ---- */

static int instructions_of(const TbExpr *expr) {
    enum { DIVISION = 12, PHILOX = 80, INDEXING = 6 };
    const TbNode *node = expr->node;
    if (expr->buffer)
        return !tb_in_order(expr->view, expr->buffer) && expr->varies ? INDEXING : 2 * expr->buffer->layout.nudged;
    if (node->op == TB_OP_RANDOM) return PHILOX;
    if (node->op != TB_OP_MAP) return 0;
    if (node->map == TB_MAP_DIV || node->map == TB_MAP_SQRT) return DIVISION;
    return tb_maps[node->map].flops <= 2 ? 1 : tb_maps[node->map].flops;
}

static int columns_of(const TbBuffer *buffer) {
    if (buffer->packs) return buffer->packs->transposed[1] ? buffer->packs->k : buffer->packs->n;
    return buffer->layout.columns;
}

TbLoopWork tb_loop_work(const TbStep *step, const TbTarget *target) {
    enum { PACKING = 10, NUDGING = 3 };
    const TbLatencies *latency = &target->latency;
    TbLoopWork work = {.instructions = tb_is_total(step)};
    work.run = step->kind == TB_STEP_MATMUL ? tb_halvings(step->node->n, 2) : tb_halvings(step->size, 4);
    double scalar_read = 0;
    TB_EACH(expr, step->exprs) {
        const TbBuffer *buffer = expr->buffer;
        int instructions = instructions_of(expr), chain = instructions * (int)latency->arithmetic;
        if (!expr->varies) {
            work.scalars += chain;
            if (buffer)
                scalar_read = fmax(scalar_read, buffer->space == TB_IN_ARENA ? latency->memory : latency->shared);
            continue;
        }
        work.instructions += instructions;
        if (!buffer &&
            (expr->node->op == TB_OP_RANDOM || (expr->node->op == TB_OP_MAP && tb_map_cost(expr->node->map).branches)))
            work.waits += chain;
        if (!buffer) continue;
        ++*(buffer->space == TB_IN_ARENA ? &work.reads : &work.shared_reads);
        work.run = tb_halvings(buffer->layout.columns, work.run);
    }
    work.scalars += (int)scalar_read;
    TB_EACH(output, step->outputs) {
        ++*(output.buffer->space == TB_IN_ARENA ? &work.writes : &work.shared_writes);
        work.instructions += output.buffer->packs ? PACKING : NUDGING * output.buffer->layout.nudged;
        work.run = tb_halvings(columns_of(output.buffer), work.run);
    }
    return work;
}

TbProductWork tb_product_work(const TbStep *step, const TbTarget *target) {
    const TbNode *node = step->node;
    TbProductWork work = {.m = node->m, .k = node->k, .n = node->n, .finish = tb_loop_work(step, target)};
    work.tf32 = tb_rounds_to_tf32(node, target);
    for (int i = 0; i < 2; i++) {
        work.along[i] = node->transposed[i] == i;
        work.staged[i] = step->in[i]->space == TB_IN_ARENA;
        work.nudged[i] = step->in[i]->layout.nudged;
    }
    return work;
}

static int arrays_of(TbLoopWork work) {
    return tb_larger(tb_larger(work.reads + work.shared_reads, work.writes + work.shared_writes), 1);
}

/* As few equal batches as the registers and the code allow. */
static TbBatch batch_of(TbLoopWork work, int run, int runs, int registers) {
    int most = tb_smaller(registers / arrays_of(work), BATCH_INSTRUCTIONS / tb_larger(work.instructions, 1));
    return (TbBatch){run, (int)tb_ceil_div(runs, tb_ceil_div(runs, tb_larger(most / run, 1)))};
}

TbBatch tb_loop_batch(TbLoopWork work, int piece) {
    int run = work.run;
    while (run > 1 && (piece <= TB_JOB_THREADS * run / 2 || run * arrays_of(work) > BATCH_REGISTERS)) run /= 2;
    return batch_of(work, run, (int)tb_ceil_div(piece, (int64_t)TB_JOB_THREADS * run), BATCH_REGISTERS);
}

static int sums_of(TbWarps warps) { return 4 * warps.tall * warps.wide; }

TbBatch tb_product_batch(TbLoopWork finish, TbWarps warps) {
    int registers = tb_smaller(BATCH_REGISTERS, TILE_REGISTERS - sums_of(warps));
    return batch_of(finish, finish.run, sums_of(warps) / finish.run, registers);
}

int tb_combined_at_once(const TbStep *combine) {
    int groups = 1;
    while (groups < WARPS && combine->in[0]->shape[0] > (int64_t)groups * TB_PARTS_IN_FLIGHT) groups *= 2;
    return 4 * TB_JOB_THREADS / groups;
}

static int tile_rows(TbWarps warps) { return warps.down * warps.tall * 16; }
static int tile_columns(TbWarps warps) { return warps.across * warps.wide * 8; }

int tb_product_tiles(const TbProductWork *work, TbWarps warps) {
    return (int)(tb_ceil_div(work->m, tile_rows(warps)) * tb_ceil_div(work->n, tile_columns(warps)));
}

size_t tb_staging_bytes(const TbProductWork *work, TbWarps warps) {
    int floats = 0;
    for (int i = 0; i < 2; i++) {
        int span = i ? tile_columns(warps) : tile_rows(warps);
        int gap = !work->along[i] && work->along[1] ? 8 : 4;
        floats += work->staged[i] * (span * warps.chunk + gap * (work->along[i] ? span : warps.chunk));
    }
    return sizeof(float) * (size_t)floats * (size_t)warps.stages;
}

/* ---- The cycles of a GPU's task ---- */

static void add_cost(TbTaskCost *total, TbTaskCost cost, double times) {
    *total = (TbTaskCost){total->alone + times * cost.alone, total->busy + times * cost.busy,
                          total->bytes + times * cost.bytes};
}

static double warps_a_scheduler(int warps, const TbTarget *target) {
    return (double)tb_ceil_div(warps, target->schedulers);
}

/* Each of `warps` has `cells` for a thread, of which `elements` exist in all. */
static TbTaskCost cells_cost(TbLoopWork work, TbBatch batch, int cells, int warps, double elements,
                             const TbTarget *target) {
    double batches = (double)tb_ceil_div(cells, (int64_t)batch.run * batch.runs);
    double accesses = work.reads + work.writes + work.shared_reads + work.shared_writes;
    double issue = cells * (work.instructions + 2 * accesses / batch.run) * warps_a_scheduler(warps, target);
    double bytes = sizeof(float) * elements * (work.reads + work.writes);
    double moving = fmax(bytes / target->port_bytes, elements * accesses / TB_WARP);
    double wait = work.reads ? target->latency.memory : target->latency.shared;
    return (TbTaskCost){batches * wait + fmax(issue, (double)cells * work.waits) + moving, fmax(issue, moving), bytes};
}

static double warp_reduction(const TbTarget *target) { return SHUFFLES * target->latency.shared; }

static TbTaskCost loop_cost(const TbStep *step, const TbTarget *target) {
    TbLoopWork work = tb_loop_work(step, target);
    int piece = tb_smaller(step->piece, step->size);
    if (step->size == 1) return (TbTaskCost){.alone = work.scalars};
    TbBatch batch = tb_loop_batch(work, piece);
    int warps = tb_smaller(WARPS, (int)tb_ceil_div(piece, (int64_t)TB_WARP * batch.run));
    int cells = (int)tb_ceil_div(piece, (int64_t)TB_JOB_THREADS * batch.run) * batch.run;
    TbTaskCost cost = cells_cost(work, batch, cells, warps, piece, target);
    cost.alone += work.scalars;
    if (tb_is_total(step))
        cost.alone += warp_reduction(target) + 2 * (target->latency.barrier + target->latency.shared);
    return cost;
}

/* A thread takes each result, or each part of one, four terms at a time. */
static TbTaskCost results_cost(const TbStep *step, const TbTarget *target) {
    TbLoopWork work = tb_loop_work(step, target);
    int results = step->part_terms ? step->piece : tb_size(step->node),
        terms = step->part_terms ? step->part_terms : step->node->k;
    int cells = (int)tb_ceil_div(results, TB_JOB_THREADS) * terms;
    return cells_cost(work, (TbBatch){1, 4}, cells, WARPS, (double)results * terms, target);
}

static TbTaskCost combine_cost(const TbStep *step, const TbTarget *target) {
    const TbLatencies *latency = &target->latency;
    int64_t parts = step->in[0]->shape[0] / (step->kind == TB_STEP_PARTIAL_SUM ? step->ranges : 1);
    int piece = tb_smaller(step->piece, step->size), width = step->size == 1 ? 1 : tb_combined_at_once(step);
    int side_by_side = step->size == 1 ? TB_WARP : 4 * TB_JOB_THREADS / width;
    double reads = (double)tb_ceil_div(parts, (int64_t)side_by_side * TB_PARTS_IN_FLIGHT) * latency->memory;
    if (step->size == 1) return (TbTaskCost){.alone = reads + warp_reduction(target)};
    double bytes = sizeof(float) * (double)piece * (double)(parts + 1), moving = bytes / target->port_bytes;
    double meeting =
        2 * (latency->barrier + latency->shared) + TB_PARTS_IN_FLIGHT * 4 * warps_a_scheduler(WARPS, target);
    return (TbTaskCost){(double)tb_ceil_div(piece, width) * (reads + meeting) + moving, moving, bytes};
}

static TbTaskCost pack_cost(const TbStep *step, const TbTarget *target) {
    enum { INDEXING = 30 };
    int terms = target->precision == TB_PRECISION_BF16 ? 2 : 1; /* in a word */
    TbLoopWork work = {.instructions = INDEXING, .reads = terms, .writes = 1};
    double words = (double)tb_round_up(tb_smaller(step->piece, step->size), 16) * step->node->k / terms;
    return cells_cost(work, (TbBatch){1, terms * terms}, (int)ceil(words / TB_JOB_THREADS), WARPS, words, target);
}

/* Each read waits for its index. To put picks back, a thread takes those of a line in turn. */
static TbTaskCost picks_cost(const TbStep *step, const TbTarget *target) {
    enum { INDEXING = 20 };
    const TbNode *node = step->node;
    int elements = step->kind == TB_STEP_PICK ? tb_smaller(step->piece, step->size) : tb_size(tb_arg(node, 0));
    int64_t turns = step->kind == TB_STEP_PICK
                        ? tb_ceil_div(elements, TB_JOB_THREADS)
                        : tb_ceil_div((int64_t)node->m * node->n, TB_JOB_THREADS) * tb_picks(node);
    TbLoopWork work = {.instructions = INDEXING, .waits = (int)target->latency.memory, .reads = 2, .writes = 1};
    return cells_cost(work, (TbBatch){1, 1}, (int)turns, WARPS, elements, target);
}

/* The pipes' cycles for a tile's eight terms. A lane reads a word for each of its rows, columns and terms. */
static TbTaskCost eight_terms(const TbProductWork *work, TbWarps warps, const TbTarget *target) {
    enum { ROUNDING = 2, READ_CYCLES = 4 };
    int count = warps.down * warps.across, blocks = warps.tall * warps.wide, terms = work->tf32 ? 2 : 8;
    int words[] = {2 * warps.tall * terms, (work->tf32 ? 1 : 2) * warps.wide * terms};
    double sharing = warps_a_scheduler(count, target), reads = words[0] + words[1];
    double pairs = work->tf32 && !(work->along[0] && work->along[1]) ? 2 * warps.tall : 0;
    double products = work->tf32 ? blocks : 32.0 * blocks, issue = products + reads;
    for (int i = 0; i < 2 && work->tf32; i++) issue += !work->nudged[i] * ROUNDING * words[i];
    double pipe = products * (work->tf32 ? target->mma_cycles : target->fp32_cycles);
    double busy = fmax(sharing * fmax(pipe, issue), count * reads);
    /* A warp has one read under way at a time, and on its own overlaps only some with its products. */
    double chain = work->tf32 ? target->latency.product : 8 * target->latency.arithmetic;
    double own = fmax(fmax(pipe + (issue - products) / 2, READ_CYCLES * (reads - pairs + 2) + products), chain);
    return (TbTaskCost){fmax(busy, own), busy, 0};
}

TbTaskCost tb_tile_cost(const TbProductWork *work, TbWarps warps, const TbTarget *target) {
    enum {
        COPYING = 4,
        ADDRESSES = 120,
        BETWEEN_CHUNKS = 100 /* from a chunk's last product to the next one's first */
    };
    const TbLatencies *latency = &target->latency;
    int rows = tb_smaller(tile_rows(warps), work->m), columns = tb_smaller(tile_columns(warps), work->n);
    double chunks = (double)tb_ceil_div(work->k, warps.chunk);
    TbTaskCost cost = {ADDRESSES + latency->product + chunks * BETWEEN_CHUNKS, 0, 0};
    add_cost(&cost, eight_terms(work, warps, target), (double)tb_ceil_div(work->k, 8));
    if (work->staged[0] || work->staged[1]) {
        double span = work->staged[0] * tile_rows(warps) + work->staged[1] * tile_columns(warps);
        double copies = ceil(span * warps.chunk / (4 * TB_JOB_THREADS)) * COPYING * warps_a_scheduler(WARPS, target);
        double copying = chunks * fmax(copies, 2 * span * warps.chunk / TB_WARP); /* a line in, and a line out */
        cost.bytes = sizeof(float) * (double)work->k * (work->staged[0] * rows + work->staged[1] * columns);
        double arriving = fmax(cost.bytes / target->port_bytes, (chunks - 1) / (warps.stages - 1) * latency->memory);
        cost.alone = latency->memory + fmax(cost.alone + copying + chunks * latency->barrier, arriving);
        cost.busy = fmax(cost.busy + copying, cost.bytes / target->port_bytes);
    }
    add_cost(&cost,
             cells_cost(work->finish, tb_product_batch(work->finish, warps), sums_of(warps), warps.down * warps.across,
                        (double)rows * columns, target),
             1);
    return cost;
}

TbTaskCost tb_step_cost(const TbStep *step, const TbTarget *target) {
    enum { TRIPS = 6 }; /* to the cache: for the last stores and their fence, for the count, and to see it */
    if (step->kind == TB_STEP_AWAIT) return (TbTaskCost){.alone = (step->size ? TRIPS : 1) * target->latency.cache};
    if (step->kind == TB_STEP_COMBINE || step->kind == TB_STEP_PARTIAL_SUM) return combine_cost(step, target);
    if (step->kind == TB_STEP_PACK) return pack_cost(step, target);
    if (step->kind == TB_STEP_PICK || step->kind == TB_STEP_UNPICK) return picks_cost(step, target);
    if (step->kind == TB_STEP_LOOP || tb_is_total(step)) return loop_cost(step, target);
    if (step->kind == TB_STEP_REDUCE) return results_cost(step, target);
    TbProductWork work = tb_product_work(step, target);
    TbTaskCost cost = {.alone = work.finish.scalars};
    add_cost(&cost, tb_tile_cost(&work, step->warps, target), step->piece);
    return cost;
}

/* The steps of one level that make single numbers take a warp each. */
static TbTaskCost job_cost(const TbSection *job, const TbTarget *target) {
    TbTaskCost cost = {0};
    double numbers = 0, longest = 0;
    TB_EACH(step, job->steps) {
        TbTaskCost own = tb_step_cost(step, target);
        if (tb_takes_one_warp(step)) {
            numbers += own.alone;
            longest = fmax(longest, own.alone);
        } else {
            add_cost(&cost, own, 1);
        }
        bool more = step_at + 1 < job->steps.count;
        if (more && job->steps.items[step_at + 1]->level == step->level) continue;
        cost.alone += fmax(longest, numbers / WARPS) + more * target->latency.barrier;
        numbers = longest = 0;
    }
    return cost;
}

static int registers_of(const TbKernelPlan *kernel, const TbTarget *target) {
    int most = 0;
    TB_EACH_STEP(step, kernel) {
        if (step->kind == TB_STEP_AWAIT) continue;
        TbLoopWork work = tb_loop_work(step, target);
        TbBatch batch = tb_loop_batch(work, tb_smaller(step->piece, step->size));
        int registers = step->kind == TB_STEP_MATMUL ? 3 * sums_of(step->warps) / 2
                        : step->exprs.count          ? batch.run * batch.runs * arrays_of(work)
                                                     : 2 * TB_PARTS_IN_FLIGHT;
        most = tb_larger(most, registers);
    }
    return tb_smaller(most + OTHER_REGISTERS, target->thread_registers);
}

/* What the kernel touches in the arena, each byte once. */
static double distinct_bytes(const TbKernelPlan *kernel) {
    double bytes = 0;
    TbBuffers buffers = tb_kernel_buffers(kernel);
    TB_EACH(buffer, buffers) bytes += buffer->space == TB_IN_ARENA ? tb_arena_bytes(buffer) : 0;
    return bytes;
}

/* `wave` has the jobs that run side by side, after any that all their tasks run first. */
static double wave_seconds(const TbKernelPlan *wave, int resident, const TbTarget *target) {
    TbTaskCost all = {0};
    double first = 0, longest = 0, squares = 0;
    TB_EACH(job, wave->sections) {
        TbTaskCost cost = job_cost(job, target);
        if (!job->tasks) first = cost.alone + target->latency.barrier;
        longest = fmax(longest, job->tasks ? cost.alone : 0);
        double tasks = (double)job->tasks * target->members;
        squares += tasks * cost.busy * cost.busy;
        add_cost(&all, cost, tasks);
        all.alone += (tasks - job->tasks) * first; /* the other members' tasks come in later rounds */
    }
    /* Tasks count by their weight, and the busiest multiprocessor has a whole number of them. */
    double weight = all.busy > 0 ? squares / all.busy : 1, count = target->multiprocessors;
    double crowded = all.busy > 0 ? target->latency.memory + ceil(all.busy / weight / count) * weight : 0;
    double cycles = fmax(fmax(longest, crowded), all.alone / count / resident);
    double traffic =
        fmax(all.bytes / target->cache_bandwidth, target->members * distinct_bytes(wave) / target->memory_bandwidth);
    return first / target->clock + fmax(cycles / target->clock, traffic + target->latency.memory / target->clock);
}

/* Waves cannot reuse each other's scratch, as launches do, so what the cache has no room for goes to main memory. */
static double gpu_seconds(const TbKernelPlan *kernel, const TbTarget *target) {
    int resident = tb_resident_tasks(target, kernel->threads, registers_of(kernel, target), kernel->shared_bytes);
    double seconds = 0;
    for (int start = 0, end; start < kernel->sections.count; start = end) {
        end = tb_end_of_wave(kernel, start);
        TbKernelPlan wave = {.sections = {kernel->sections.items + start, end - start}};
        seconds += wave_seconds(&wave, tb_larger(resident, 1), target);
    }
    double spilled =
        tb_has_waves(kernel) ? target->members * distinct_bytes(kernel) - (double)target->cache_bytes / 2 : 0;
    return seconds + fmax(spilled, 0) / target->memory_bandwidth;
}

int tb_end_of_wave(const TbKernelPlan *kernel, int start) {
    do start++;
    while (start < kernel->sections.count && kernel->sections.items[start]->tasks);
    return start;
}

/* ---- A CPU ---- */

/* These were measured on one core: the bytes that a step moves in a cycle, and those of the parts that row kernels
 * left; the cycles to put an element in a pack, and in the panel that each piece of a product makes of its right
 * operand. */
static const double CPU_BYTES = 9, CPU_PART_BYTES = 4, CPU_PACKING = 1.3, CPU_PANEL = 2;

/* A panel takes longer the less of its operand the core's own cache holds, up to a point. */
static double panel_cycles(const TbBuffer *operand, const TbTarget *target) {
    double excess = tb_arena_bytes(operand) / (double)target->multiprocessor_bytes;
    return CPU_PANEL * fmin(sqrt(fmax(excess, 1)), 4) * operand->features;
}

static double cpu_cycles(const TbStep *step, int tasks, const TbTarget *target) {
    double cycles = tb_step_flops(step) / 2 / target->lanes * target->fp32_cycles;
    if (step->kind == TB_STEP_COMBINE || step->kind == TB_STEP_PARTIAL_SUM)
        return sizeof(float) * tb_step_flops(step) / CPU_PART_BYTES;
    if (step->kind == TB_STEP_PACK) cycles += CPU_PACKING * step->node->k * step->node->n;
    if (step->kind == TB_STEP_MATMUL) cycles += tasks * panel_cycles(step->in[1], target);
    TbBuffers buffers = tb_step_buffers(step);
    TB_EACH(buffer, buffers) cycles += tb_arena_bytes(buffer) / CPU_BYTES;
    return cycles;
}

static double cpu_seconds(const TbKernelPlan *kernel, const TbTarget *target) {
    double all = 0, longest = 0;
    TB_EACH(job, kernel->sections) {
        double cycles = 0;
        TB_EACH(step, job->steps) cycles += cpu_cycles(step, job->tasks, target);
        all += cycles;
        longest = fmax(longest, cycles / job->tasks);
    }
    return fmax(longest, all / target->multiprocessors) / target->clock;
}

double tb_parameter_seconds(const TbKernelPlan *kernel, const TbTarget *target) {
    return target->scratchpad ? gpu_seconds(kernel, target) : cpu_seconds(kernel, target);
}
