/* What the steps of a tile cost a GPU's block. Each is so many jobs, which its warps take in turn, as the primitives in
 * <tabula/cuda/cuda.h> assign them. A level overlaps its busiest pipe with one warp's way through its jobs. */
#include <math.h>

#include "cost.h"
#include "nests.h"

enum {
    WAVEFRONT_BYTES = 128,
    NEAR_BYTES = 28 * 1024,  /* of first-level cache, beside the most shared memory */
    STEP_INSTRUCTIONS = 8,   /* with which every warp finds its place in a step */
    RANDOM_INSTRUCTIONS = 70 /* ten rounds of Philox */
};

/* The cycles from one instruction of a warp to its next, since most depend on one just before. */
static const double STALL = 2.2;

/* `each.cycles` is what one job waits for beside its own instructions, and `wait` is what a warp waits for once. */
typedef struct {
    double count;
    TbWork each;
    double wait;
} Jobs;

typedef struct {
    const TbKernelPlan *kernel;
    const TbTarget *target;
    const TbStep *step;
    int lanes, warps;
    TbWeightBytes weights;
} Site;

/* Adds `count` accesses of `wavefronts` each, and gives their latency. */
static double touch(Site site, TbWork *work, const TbBuffer *buffer, double count, double wavefronts) {
    bool far = buffer && buffer->space == TB_IN_WORKSPACE;
    work->instructions += count * (far ? 4 : 2.2);
    work->wavefronts += count * wavefronts;
    if (far) work->cached_bytes += count * wavefronts * WAVEFRONT_BYTES;
    return far ? site.target->latency.cache : site.target->latency.shared;
}

static TbWork map_work(const TbNode *node) {
    if (node->op == TB_OP_RANDOM) return (TbWork){.instructions = RANDOM_INSTRUCTIONS};
    if (node->op != TB_OP_MAP) return (TbWork){0};
    return (TbWork){tb_map_cost(node->map).instructions, .special = tb_map_cost(node->map).special};
}

/* One cell of a loop's body, or with `width` 4, one of four that are read and written together. */
static TbWork cell_work(Site site, double width) {
    TbWork work = {0};
    TB_EACH(expr, site.step->exprs) {
        if (expr->buffer)
            work.cycles = fmax(work.cycles, touch(site, &work, expr->buffer, 1 / width, width) / width);
        else
            tb_add_work(&work, map_work(expr->node), 1);
    }
    TB_EACH(output, site.step->outputs)
        touch(site, &work, output.buffer, (output.combine == TB_MAP_COPY ? 1 : 2) / width, width);
    return work;
}

/* A thread takes `cells` in a row, and has the loads of `unrolled` of them under way at once. */
static Jobs cells_jobs(Site site, double threads, double cells, double width, double unrolled) {
    Jobs jobs = {tb_pieces(threads, TB_WARP), .each.instructions = 3};
    TbWork cell = cell_work(site, width);
    jobs.wait = cell.cycles * (1 - 1 / unrolled);
    cell.cycles /= unrolled;
    tb_add_work(&jobs.each, cell, cells);
    return jobs;
}

/* The fraction of the weights that are read in place that comes from the second-level cache. */
static double missed_fraction(Site site) {
    double room = NEAR_BYTES + fmax(0, (double)site.target->multiprocessor_bytes - (double)site.kernel->shared_bytes);
    return site.weights.in_arena > room;
}

/* As in <tabula/cuda/windows.h>, where each load is of four lanes. `weights` is their latency. */
static Jobs window_matmul_jobs(Site site, double weights) {
    const TbStep *step = site.step;
    const TbNode *node = step->node;
    const TbWindows *windows = node->windows;
    double quads = node->m * site.lanes / 4.0, terms = node->k * tb_window_density(windows);
    if (!tb_has_tensor_cores(site.target)) {
        Jobs jobs = {tb_pieces(quads * tb_pieces(node->n, 4), TB_WARP),
                     .each = {30 + 15.0 * tb_taps(windows) + 24 * terms, .wavefronts = 2 * terms}};
        jobs.each.cycles = tb_pieces(terms, 4) * fmax(weights, touch(site, &jobs.each, step->in[0], terms, 1));
        touch(site, &jobs.each, step->out, 4, 4);
        return jobs;
    }
    bool whole = windows->channels % 16 == 0 && windows->channel_pitch == 1;
    double phases = whole && windows->transposed ? windows->down.stride * windows->across.stride : 1;
    double depth = tb_pieces(node->k / phases, 16), panels = tb_pieces(node->n, 16), groups = tb_pieces(quads, 8);
    double tall = fmin(fmin(4, panels), tb_pieces(groups * panels, site.warps));
    Jobs jobs = {groups * tb_pieces(panels, tall), .each = {60 + 12 * tall + depth * ((whole ? 16 : 100) + 9 * tall),
                                                            4 * depth * tall, .wavefronts = 4 * depth * tall}};
    double operands = fmax(weights, touch(site, &jobs.each, step->in[0], 4 * depth, 4));
    jobs.each.cycles = tb_pieces(depth, whole ? 3 : 2) * operands + site.target->latency.product;
    touch(site, &jobs.each, step->out, 4 * tall, 4);
    return jobs;
}

/* A thread takes four lanes of one result, and nine taps at a time. */
static Jobs window_reduce_jobs(Site site) {
    const TbStep *step = site.step;
    const TbNode *node = step->node;
    double taps = node->k * tb_window_density(node->windows);
    Jobs jobs = {tb_pieces(step->size * site.lanes / 4.0, TB_WARP), .each.instructions = 40 + 30 * taps};
    jobs.each.cycles = tb_pieces(taps, 9) * touch(site, &jobs.each, step->in[0], node->args.count * taps, 4);
    touch(site, &jobs.each, step->out, 1, 4);
    return jobs;
}

static Jobs matmul_jobs(Site site) {
    const TbStep *step = site.step;
    const TbLatencies *latency = &site.target->latency;
    int m = step->node->m, k = step->node->k, n = step->size / m;
    double missed = step->in[1]->space == TB_IN_ARENA ? missed_fraction(site) : 0;
    double weights = missed > 0 ? latency->cache : latency->shared, addressing = k % 16 ? 3.5 : 1.5;
    if (step->node->windows) return window_matmul_jobs(site, weights);
    if (!tb_has_tensor_cores(site.target)) {
        Jobs jobs = {tb_pieces(m * tb_pieces(n, 4) * site.lanes, TB_WARP),
                     .each = {10 + k * (5 + addressing), .wavefronts = k}};
        jobs.each.cycles = tb_pieces(k, 8) * fmax(weights, touch(site, &jobs.each, step->in[0], k, 1));
        jobs.each.cached_bytes += missed * 16 * k * TB_WARP / tb_smaller(site.lanes, TB_WARP);
        touch(site, &jobs.each, step->out, 4, 1);
        return jobs;
    }
    double depth = tb_pieces(k, 16), panels = tb_pieces(n, 16), groups = site.lanes / 8.0;
    double each = tb_pieces(m * panels * groups, site.warps), wide = each >= 4 && groups > 1 ? 2 : 1;
    double tall = fmin(fmin(3, panels), floor(each / wide)), loads = step->in[1]->space == TB_IN_ARENA ? 14 : 2;
    Jobs jobs = {m * tb_pieces(panels, tall) * groups / wide,
                 .each = {30 + 8 * tall * wide + depth * (wide * (2 + 4 * addressing) + tall * (loads + wide)),
                          depth * tall * wide, .wavefronts = depth * tall * 4,
                          .cached_bytes = missed * depth * tall * 512}};
    double operands = fmax(weights, touch(site, &jobs.each, step->in[0], depth * wide * 4, 1));
    jobs.each.cycles = tb_pieces(depth, 4) * operands + depth * latency->product / (tall * wide) + latency->product;
    touch(site, &jobs.each, step->out, 2 * tall * wide, 2);
    return jobs;
}

static Jobs reduce_jobs(Site site) {
    const TbStep *step = site.step;
    TbBand band;
    if (!tb_find_band(site.kernel, site.target, step, &band))
        return cells_jobs(site, (double)tb_size(step->node) * site.lanes, step->node->k, 1,
                          tb_sums_far_terms(step, site.target) ? 16 : 4);
    double window = tb_axis_size(&band.nest, band.window), features = tb_axis_size(&band.nest, band.features);
    bool mixes = tb_is_reduced(&band.nest, step->node, band.window);
    double columns = mixes ? features : window + 15, depth = tb_pieces(mixes ? window + 15 : features, 8);
    double across = tb_pieces(columns, 48), wide = tb_pieces(columns / across, 8);
    Jobs jobs = {step->size / (window * features) * site.lanes / 16 * across,
                 .each = {30 + 16 * wide + depth * (24 + 13 * wide), 3 * depth * wide}};
    double waits = fmax(touch(site, &jobs.each, band.a->buffer, 4 * depth, 1),
                        touch(site, &jobs.each, band.b->buffer, 2 * depth * wide, 2));
    jobs.each.cycles = depth * (waits + 3 * site.target->latency.product);
    touch(site, &jobs.each, step->out, 4 * wide, 2);
    return jobs;
}

typedef struct {
    double tall, wide; /* blocks of 16 by 8 */
} Patch;

/* As tb_grid divides a result that stays in registers. */
static Patch kept_patch(const TbNode *node, int warps) {
    Patch best = {0};
    for (int down = 1; down <= warps; down *= 2) {
        Patch patch = {tb_pieces(tb_pieces(node->m, 16), down), tb_pieces(tb_pieces(node->n, 8), (double)warps / down)};
        double cost = (64 * patch.wide + 2) * patch.tall + patch.wide;
        if (down == 1 || cost < (64 * best.wide + 2) * best.tall + best.wide) best = patch;
    }
    return best;
}

static void store_patch(Site site, TbWork *work, Patch patch, bool adds) {
    double pairs = 2 * patch.tall * patch.wide;
    tb_add_work(work, (TbWork){adds ? 10 : 4, .wavefronts = 8, .cached_bytes = adds ? 512 : 256}, pairs);
    if (adds) work->cycles += site.target->latency.cache * pairs / 2;
}

static Jobs weight_grad_jobs(Site site) {
    const TbNode *node = site.step->node;
    bool kept = site.kernel->along_time, cores = tb_has_tensor_cores(site.target);
    Patch patch = kept ? kept_patch(node, site.warps) : (Patch){node->m > 16 ? 2 : 1, fmin(4, tb_pieces(node->n, 8))};
    bool shared = node->windows && !kept; /* between warps, if there are few patches */
    if (shared && cores && (int)tb_pieces(node->m, 16) % 3 == 0) patch.tall = 3;
    Jobs jobs = {kept ? site.warps : tb_pieces(node->m, 16 * patch.tall) * tb_pieces(node->n, 8 * patch.wide),
                 .each.instructions = 12};
    double terms = (double)node->k * site.lanes * (kept || !tb_arg(node, 0)->timed ? 1 : site.kernel->span);
    double sharing = shared ? fmax(1, floor(site.warps / jobs.count)) : 1;
    jobs.count *= sharing;
    double rounds = tb_pieces(terms / sharing, cores ? 16 : 4), blocks = patch.tall * patch.wide;
    double loads[] = {2 * patch.tall * tb_pieces(patch.wide, 4), patch.wide * (cores ? 1 : 2)};
    TbWork round = {4 + blocks * (cores ? 1 : 16), .products = cores ? blocks : 0};
    for (int i = 0; i < 2; i++) {
        round.instructions += loads[i] * ((cores ? 6 : 2) + (node->windows && i == 0 ? 12 : 0));
        round.cycles = fmax(round.cycles, touch(site, &round, site.step->in[i], loads[i], cores ? 4 : 2));
    }
    if (shared) round.cycles /= 2;
    tb_add_work(&jobs.each, round, rounds);
    if (!kept) store_patch(site, &jobs.each, patch, false);
    return jobs;
}

/* Between a tile and an array. A thread has four loads under way, and waits for no store. */
static Jobs copy_jobs(Site site, const TbBuffer *array, const TbBuffer *tile, bool reads) {
    int size = site.step->size;
    double width = !array || !(array->layout.kind == TB_LAYOUT_BF16 || array->read_rounded) ? 1 : size % 16 ? 2 : 8;
    Jobs jobs = {tb_pieces(tb_pieces(size, width) * site.lanes, TB_WARP), .each = {12 + 4 * width, .wavefronts = 4}};
    jobs.each.cached_bytes =
        size < 8 && !site.kernel->along_time
            ? 32.0 * site.lanes / jobs.count
            : WAVEFRONT_BYTES * fmax(1, width / 2) *
                  (array && array->read_rounded && array->read_exactly && !site.step->rounded ? 2 : 1);
    double near = touch(site, &jobs.each, tile, width, 1), latency = reads ? site.target->latency.memory : near;
    jobs.each.cycles = latency / 4;
    jobs.wait = latency * 3 / 4;
    return jobs;
}

/* A thread takes a line's picks in turn, after all have cleared the result. */
static Jobs unpick_jobs(Site site) {
    const TbNode *node = site.step->node;
    double picks = tb_picks(node), shared = site.target->latency.shared;
    return (Jobs){
        tb_pieces(node->m * node->n * site.lanes, TB_WARP),
        .each = {20 * picks + 2.0 * node->k, .wavefronts = 5 * picks + node->k, .cycles = 2 * picks * shared}};
}

/* One lane runs each environment, whose code is unknown. It is taken to grow with what it gives. */
static Jobs environment_jobs(Site site) {
    const TbStep *step = site.step;
    Jobs jobs = {1, .each.instructions = tb_environment_operations(step) / (step->staging ? 3 : 1)};
    double latency =
        step->in[0] && step->in[0]->space == TB_IN_SHARED ? site.target->latency.shared : site.target->latency.cache;
    jobs.each.cycles = 2 * latency + (step->kind == TB_STEP_STEP ? jobs.each.instructions * STALL : 0);
    touch(site, &jobs.each, step->out,
          step->staging ? step->size / (double)site.kernel->threads * site.lanes : step->size, 1);
    return jobs;
}

static bool is_far(const TbBuffer *buffer) { return buffer && buffer->space == TB_IN_WORKSPACE; }

static bool is_plain_tile(const TbBuffer *buffer) {
    return buffer->space != TB_IN_ARENA && !tb_is_flat(buffer->layout) && !tb_is_tape(buffer);
}

int tb_quads_at_once(const TbKernelPlan *kernel, const TbStep *step, const TbTarget *target) {
    enum { FEWEST_FEATURES = 1024, MOST_QUADS = 16 };
    if (!target->scratchpad || !kernel->domain || step->kind != TB_STEP_LOOP || step->size < FEWEST_FEATURES) return 0;
    int tiles = 0;
    bool far = false;
    TB_EACH(expr, step->exprs) {
        if (!expr->buffer || expr->buffer->space == TB_IN_ARENA) continue;
        if (!is_plain_tile(expr->buffer)) return 0;
        far |= is_far(expr->buffer);
        tiles++;
    }
    if (!far || !step->outputs.count || step->exprs.count > 4 * MOST_QUADS ||
        tiles + step->outputs.count > MOST_QUADS ||
        TB_ANY(output, step->outputs, output.combine != TB_MAP_COPY || !is_plain_tile(output.buffer)))
        return 0;
    return tiles <= 3 ? 4 : tiles <= 6 ? 2 : 1;
}

bool tb_sums_far_terms(const TbStep *step, const TbTarget *target) {
    enum { FEWEST_TERMS = 256, LONGEST_BODY = 4 };
    return target->scratchpad && step->node->k >= FEWEST_TERMS && step->exprs.count <= LONGEST_BODY &&
           TB_ANY(expr, step->exprs, is_far(expr->buffer));
}

static Jobs loop_jobs(Site site) {
    double cells = (double)site.step->size * site.lanes;
    int quads = tb_quads_at_once(site.kernel, site.step, site.target);
    return quads ? cells_jobs(site, cells / 4, 4, 4, quads) : cells_jobs(site, cells, 1, 1, 2);
}

static Jobs jobs_of(Site site) {
    const TbStep *step = site.step;
    const TbKernelPlan *kernel = site.kernel;
    const TbLatencies *latency = &site.target->latency;
    const TbNode *node = step->node;
    double lanes = site.lanes, size = step->size;
    Jobs jobs = {.count = site.warps};
    switch (step->kind) {
    case TB_STEP_LOOP: return loop_jobs(site);
    case TB_STEP_REDUCE: return reduce_jobs(site);
    case TB_STEP_SCAN: return cells_jobs(site, size, lanes, 4, 2);
    case TB_STEP_MATMUL: return matmul_jobs(site);
    case TB_STEP_WEIGHT_GRAD: return weight_grad_jobs(site);
    case TB_STEP_READ: return copy_jobs(site, step->in[0], step->out, true);
    case TB_STEP_WINDOW_REDUCE: return window_reduce_jobs(site);
    case TB_STEP_PREFIX_SUM:
        return (Jobs){tb_pieces(size / node->k * lanes, TB_WARP),
                      .each = {6.0 * node->k, .wavefronts = 2.0 * node->k, .cycles = node->k * latency->shared}};
    case TB_STEP_AGENT_REDUCE: {
        double terms = (double)node->k / node->n, wait = tb_spans_tiles(node) ? latency->cache : latency->shared;
        return (Jobs){tb_pieces(size * tb_pieces(lanes, node->k), TB_WARP),
                      .each = {8 * terms, .wavefronts = 4 * terms, .cycles = terms * wait / 4}};
    }
    case TB_STEP_PICK:
        return (Jobs){tb_pieces(size * lanes, TB_WARP), .each = {20, .wavefronts = 4, .cycles = 2 * latency->shared}};
    case TB_STEP_UNPICK: return unpick_jobs(site);
    case TB_STEP_LOOKUP: return copy_jobs(site, NULL, step->out, true);
    case TB_STEP_WRITE: return copy_jobs(site, step->out, step->in[0], false);
    case TB_STEP_FLUSH: store_patch(site, &jobs.each, kept_patch(node, site.warps), false); return jobs;
    case TB_STEP_FETCH:
    case TB_STEP_RETURN: return (Jobs){tb_pieces(size, 512), {8, .wavefronts = 4, .cached_bytes = 512}, latency->cache};
    case TB_STEP_EDGE:
        return (Jobs){tb_pieces(size, TB_WARP), .each = {12, .wavefronts = 5, .cycles = latency->shared}};
    case TB_STEP_BATCH_REDUCE:
        return (Jobs){tb_pieces(size, TB_WARP),
                      .each = {5 * lanes, .wavefronts = lanes, .cycles = lanes * latency->shared}};
    case TB_STEP_SHUFFLE: return (Jobs){tb_pieces(lanes, TB_WARP), .each.instructions = 10 * RANDOM_INSTRUCTIONS};
    case TB_STEP_SCATTER_ADD:
        tb_add_work(&jobs.each, (TbWork){25, .wavefronts = 2, .cycles = latency->shared + latency->cache / site.warps},
                    tb_pieces(node->n, kernel->threads) * node->k * lanes * (kernel->along_time ? 1 : kernel->span));
        return jobs;
    default: return environment_jobs(site);
    }
}

TbWork tb_warp_work(const TbKernelPlan *kernel, TbSteps level, const TbTarget *target, TbWeightBytes weights) {
    Site site = {kernel, target, NULL, kernel->lanes, kernel->threads / TB_WARP, weights};
    TbWork work = {.barriers = 1};
    double way = 0;
    TB_EACH(step, level) {
        site.step = step;
        Jobs jobs = jobs_of(site);
        tb_add_work(&work, jobs.each, jobs.count);
        work.instructions += STEP_INSTRUCTIONS * site.warps;
        double own =
            fmax(STALL * (jobs.each.instructions - jobs.each.products), jobs.each.products * target->mma_cycles);
        way += STALL * STEP_INSTRUCTIONS + jobs.wait + tb_pieces(jobs.count, site.warps) * (own + jobs.each.cycles);
    }
    work.cycles = tb_overlapped(way, tb_busiest_pipe(work, target)) + target->latency.barrier + 2 * site.warps;
    return work;
}

int tb_summing_registers(const TbKernelPlan *kernel) {
    double registers = 0;
    TB_EACH_STEP(step, kernel) {
        if (step->kind != TB_STEP_FLUSH) continue;
        Patch patch = kept_patch(step->node, kernel->threads / TB_WARP);
        registers += 4 * patch.tall * patch.wide;
    }
    return (int)fmin(registers, INT16_MAX);
}

/* Beside its sums, a thread needs most for the operands of matmuls, and more where an environment is among them. */
int tb_tile_registers(const TbKernelPlan *kernel, const TbTarget *target) {
    bool multiplies = false, plays = false;
    TB_EACH_STEP(step, kernel) {
        multiplies |= step->kind == TB_STEP_MATMUL;
        plays |= step->kind == TB_STEP_STEP;
    }
    int registers = 64 + (multiplies ? 44 : 0) + (plays ? 36 : 0) + tb_summing_registers(kernel);
    return target->scratchpad ? tb_smaller(registers, target->thread_registers) : 0;
}
