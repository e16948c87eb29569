/* What the steps of a tile cost a CPU's core, as the primitives in <tabula/cpu/cpu.h> do them. */
#include <math.h>

#include "cost.h"

enum {
    NEAR_BYTES = 32 * 1024, /* of the first-level cache */
    STRIP = 16,             /* lanes, or columns of a weight gradient, that a product takes at once */
    DEEPEST = 128,          /* terms that a weight gradient sums before it adds to its part */
    RANDOM_CYCLES = 22,
    SAMPLER_CYCLES = 950, /* for one row of a minibatch, or a strip of rows that are permuted */
    CALL_CYCLES = 20,
    STEP_CYCLES = 25,    /* that any step waits for the results of the one before */
    BLOCKS_CYCLES = 100, /* with which a product in register blocks begins and ends */
    TAP_CYCLES = 4,      /* with which a product over windows begins a tap */
};

typedef struct {
    const TbKernelPlan *kernel;
    const TbTarget *target;
    const TbStep *step;
    double vectors; /* in a tile's lanes */
    TbWeightBytes weights;
} Site;

/* The fraction of so many bytes in use that a cache of that size loses between two uses. */
static double missed(double bytes, double cache) {
    return bytes > cache / 2 ? fmin(1, 1.2 * (1 - cache / 2 / bytes)) : 0;
}

/* The cycles to bring a vector to the core, when each core has so many bytes in use around it. */
static double fetch_cycles(Site site, double bytes) {
    const TbTarget *target = site.target;
    double vector = sizeof(float) * (double)target->lanes, cycles = target->clock * target->multiprocessors;
    return vector *
           (missed(bytes, NEAR_BYTES) / target->port_bytes +
            missed(bytes, (double)target->multiprocessor_bytes) * cycles / target->cache_bandwidth +
            missed(bytes * target->multiprocessors, (double)target->cache_bytes) * cycles / target->memory_bandwidth);
}

static double tile_fetch_cycles(Site site, const TbBuffer *buffer) {
    if (!buffer || buffer->space == TB_IN_ARENA) return 0;
    return fetch_cycles(site, (double)site.kernel->shared_bytes +
                                  (buffer->space == TB_IN_WORKSPACE ? (double)site.kernel->workspace_bytes : 0));
}

/* For one vector. */
static double map_cycles(Site site, const TbNode *node) {
    if (node->op == TB_OP_RANDOM) return RANDOM_CYCLES * site.target->lanes;
    return node->op == TB_OP_MAP ? tb_map_cost(node->map).core_cycles : 0;
}

/* One vector of a loop's body, each of whose accesses takes `access` cycles in the first-level cache. */
static double body_cycles(Site site, double access) {
    double arithmetic = 0.5, memory = 0;
    TB_EACH(expr, site.step->exprs) {
        if (!expr->buffer) arithmetic += map_cycles(site, expr->node);
        if (expr->buffer) arithmetic += access;
        if (expr->buffer && expr->varies) memory += tile_fetch_cycles(site, expr->buffer);
    }
    TB_EACH(output, site.step->outputs) {
        arithmetic += 2 * access;
        memory += 2 * tile_fetch_cycles(site, output.buffer);
    }
    return tb_overlapped(arithmetic, memory);
}

static double multiply_cycles(Site site) {
    return site.target->fp32_cycles * 1.08 / (site.target->precision == TB_PRECISION_BF16 ? 2 : 1);
}

/* The lanes that are not padding. A row-major step takes only those. */
static double valid_lanes(Site site) {
    const TbKernelPlan *kernel = site.kernel;
    if (kernel->along_time) return (double)kernel->lanes * kernel->span / tb_padded_span(kernel);
    return fmin(kernel->rows, kernel->domain->rows);
}

/* Too few outputs leave each sum waiting for its last term. */
static double outputs_cycles(Site site, double outputs) {
    double vectors = (double)STRIP / site.target->lanes;
    return fmax(outputs * vectors * multiply_cycles(site), site.target->latency.product);
}

/* The cycles to bring all of a tile's buffer to the core. */
static double whole_fetch_cycles(Site site, const TbBuffer *buffer) {
    return buffer ? site.vectors * buffer->features * tile_fetch_cycles(site, buffer) : 0;
}

/* Of one step. `other` has a row for each window. Padding costs nothing, and both tiles are fetched ahead. */
static double window_product_cycles(Site site, const TbBuffer *other) {
    const TbNode *node = site.step->node;
    double count = tb_window_count(node->windows), taps = tb_taps(node->windows) * tb_window_density(node->windows);
    double outputs = site.step->kind == TB_STEP_MATMUL ? node->n : (double)tb_round_up(node->n, STRIP);
    double each = taps * (node->windows->channels * outputs_cycles(site, outputs) + TAP_CYCLES) + 2.5 * outputs;
    return tb_overlapped(count * each * site.kernel->lanes / STRIP,
                         whole_fetch_cycles(site, site.step->in[0]) + whole_fetch_cycles(site, other));
}

static double window_reduce_cycles(Site site) {
    const TbStep *step = site.step;
    double memory = whole_fetch_cycles(site, step->in[0]) + whole_fetch_cycles(site, step->in[1]) +
                    2 * whole_fetch_cycles(site, step->out);
    return tb_overlapped(step->size * site.vectors * step->node->k * (0.5 + tb_window_density(step->node->windows)),
                         memory);
}

static const double UNPACKED_SLOWDOWN = 1.1;

/* For each term, of so many rows of a block by so many strips. */
static double block_cycles(Site site, double rows, double strips) {
    return tb_pieces(strips, 4) * outputs_cycles(site, rows * strips / tb_pieces(strips, 4));
}

static double matmul_products(Site site) {
    const TbStep *step = site.step;
    const TbNode *node = step->node;
    double rows = valid_lanes(site), vectors = (double)node->k / site.target->lanes;
    if (tb_is_row_major(step->out))
        return node->k * block_cycles(site, rows, (double)node->n / STRIP) + rows * node->n * 2.5 / STRIP +
               BLOCKS_CYCLES;
    if (tb_is_row_major(step->in[0]) && step->unpacked && node->transposed[1] && node->n <= TB_FEW_OUTPUTS)
        return (double)tb_round_up((int64_t)rows, 4) * node->n * (0.7 * vectors + 2) + CALL_CYCLES;
    double strip = node->k * outputs_cycles(site, node->n) + 2.5 * node->n + CALL_CYCLES;
    if (step->unpacked) strip *= UNPACKED_SLOWDOWN;
    if (!tb_is_row_major(step->in[0])) return strip * site.kernel->lanes / STRIP;
    return tb_pieces(rows, STRIP) * (strip + 2.0 * STRIP * vectors);
}

static double matmul_cycles(Site site) {
    const TbNode *node = site.step->node;
    if (node->windows) return window_product_cycles(site, site.step->out);
    double operands =
        site.vectors * node->m *
        (node->k * tile_fetch_cycles(site, site.step->in[0]) + node->n * tile_fetch_cycles(site, site.step->out));
    double weights = (double)node->k * node->n / site.target->lanes * fetch_cycles(site, site.weights.multiplied);
    if (site.step->unpacked && !tb_is_row_major(site.step->out)) /* for each strip, and nothing asks for them early */
        weights *= 2 * (double)site.kernel->lanes / STRIP;
    return node->m * matmul_products(site) + 0.5 * operands + 0.3 * weights;
}

/* One operand is transposed unless it is row-major, and the part is read and written once for every DEEPEST terms. */
static double weight_grad_cycles(Site site) {
    const TbKernelPlan *kernel = site.kernel;
    const TbNode *node = site.step->node;
    double lanes = site.target->lanes, steps = kernel->along_time || !tb_arg(node, 0)->timed ? 1 : kernel->span;
    if (node->windows) return steps * window_product_cycles(site, site.step->in[1]);
    double slabs = node->k * steps, terms = slabs * valid_lanes(site);
    double operands =
        terms / lanes *
        (node->m * tile_fetch_cycles(site, site.step->in[0]) + node->n * tile_fetch_cycles(site, site.step->in[1]));
    bool swapped = node->n < STRIP && node->n < node->m;
    double outputs = swapped ? node->n : node->m, strips = tb_pieces(swapped ? node->m : node->n, STRIP);
    double passes =
        tb_pieces(slabs, fmax(1, floor((double)DEEPEST / kernel->lanes))) * tb_pieces(kernel->lanes, DEEPEST);
    double cells = outputs * strips * STRIP / lanes;
    double adding = (swapped ? 2 * lanes : 2) + fetch_cycles(site, site.weights.summed);
    double transposing =
        tb_is_row_major(site.step->in[!swapped]) ? 0 : slabs * kernel->lanes * strips * 2 * STRIP / lanes;
    return terms * block_cycles(site, outputs, strips) + transposing + operands +
           passes * (cells * adding + BLOCKS_CYCLES);
}

/* Rows of an array are transposed into lanes four features at a time, and the rest one float at a time. */
static double copy_cycles(Site site, const TbBuffer *array) {
    const TbKernelPlan *kernel = site.kernel;
    int size = site.step->size * (site.step->all_steps ? kernel->span : 1);
    bool runs = kernel->along_time && site.step->kind == TB_STEP_READ && (size == 1 || !site.step->node->timed);
    double transposing = runs ? size * site.vectors : kernel->lanes * (3 + (size - size % 4) * 0.35 + size % 4 * 1.5);
    const TbBuffer *tile = site.step->kind == TB_STEP_READ ? site.step->out : site.step->in[0];
    if (tb_is_row_major(tile))
        transposing = fmin(valid_lanes(site), tile->layout.lane_pitch) * (3 + (double)size / site.target->lanes);
    double lines = kernel->along_time ? tb_pieces(size * kernel->lanes, 16) : kernel->lanes * fmax(size / 16.0, 0.25);
    double far = fetch_cycles(site, fmax(tb_arena_bytes(array) / site.target->multiprocessors,
                                         2.0 * (double)site.target->multiprocessor_bytes));
    return CALL_CYCLES + transposing + 2 * lines * far;
}

/* Neighbouring segments share a strip, if one thread takes them. */
static double samplings(Site site) {
    const TbKernelPlan *kernel = site.kernel;
    if (!tb_permutes(site.step)) return kernel->rows;
    return kernel->along_time ? 1 / fmin(STRIP, kernel->domain->rows) : (double)kernel->lanes / STRIP;
}

static double step_cycles(Site site) {
    const TbStep *step = site.step;
    const TbKernelPlan *kernel = site.kernel;
    double lanes = kernel->lanes, size = step->size;
    if (step->row_major) {
        return (tb_takes_one_lane(step) ? 1 : valid_lanes(site)) * size / site.target->lanes * body_cycles(site, 0.3);
    }
    switch (step->kind) {
    case TB_STEP_LOOP:
    case TB_STEP_REDUCE: return size * site.vectors * body_cycles(site, 0.3);
    case TB_STEP_SCAN: return tb_pieces(size, site.target->lanes) * lanes * fmax(body_cycles(site, 1.6), 8);
    case TB_STEP_MATMUL: return matmul_cycles(site);
    case TB_STEP_WEIGHT_GRAD: return weight_grad_cycles(site);
    case TB_STEP_READ: return copy_cycles(site, step->in[0]);
    case TB_STEP_WRITE: return copy_cycles(site, step->out);
    case TB_STEP_WINDOW_REDUCE: return window_reduce_cycles(site);
    case TB_STEP_PREFIX_SUM: return 4 * size * site.vectors;
    case TB_STEP_AGENT_REDUCE:
        return size * (3 * lanes + (tb_spans_tiles(step->node) ? 4.0 * step->node->k / step->node->n : 0));
    case TB_STEP_PICK: return 3 * size * lanes;
    case TB_STEP_UNPICK: return size * site.vectors + 4.0 * tb_size(tb_arg(step->node, 0)) * lanes;
    case TB_STEP_LOOKUP: return 1.5 * size * lanes;
    case TB_STEP_SCATTER_ADD:
        return 2.0 * step->node->k * (step->node->n + 2) * lanes * (kernel->along_time ? 1 : kernel->span);
    case TB_STEP_BATCH_REDUCE: return 3 * size * lanes / (tb_is_row_major(step->in[0]) ? site.target->lanes : 1);
    case TB_STEP_EDGE: return size;
    case TB_STEP_SHUFFLE: return SAMPLER_CYCLES * samplings(site);
    default:
        return tb_calls_environment(step->node) ? kernel->rows * (0.7 * tb_environment_operations(step) + size) : 0;
    }
}

TbWork tb_core_work(const TbKernelPlan *kernel, TbSteps level, const TbTarget *target, TbWeightBytes weights) {
    TbWork work = {0};
    TB_EACH(step, level)
        work.cycles +=
            STEP_CYCLES + step_cycles((Site){kernel, target, step, (double)kernel->lanes / target->lanes, weights});
    return work;
}
