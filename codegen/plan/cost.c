/* Counts a kernel's arithmetic, and the bytes that it moves to and from main memory. */
#include "cost.h"

#include <math.h>

/* A map needs no row. Without one, it is a plain instruction, or else its cost is guessed from its FLOPs. */
TbMapCost tb_map_cost(TbMap map) {
    static const TbMapCost costs[TB_MAP_COUNT] = {
        [TB_MAP_DIV] = {3, 10, 1, 5, 10, true, true},     [TB_MAP_FMOD] = {200, 60, 0, 60, 60, true, false},
        [TB_MAP_POW] = {26, 70, 2, 80, 80, true, true},   [TB_MAP_MIN] = {0.4, 2, 0, 2, 2, false, false},
        [TB_MAP_MAX] = {0.4, 2, 0, 2, 2, false, false},   [TB_MAP_LT] = {0.6, 1, 0, 1, 1, false, false},
        [TB_MAP_LE] = {0.6, 1, 0, 1, 1, false, false},    [TB_MAP_EQ] = {0.6, 1, 0, 1, 1, false, false},
        [TB_MAP_WHERE] = {1, 1.5, 0, 1, 1, false, false}, [TB_MAP_SQRT] = {4, 10, 1, 8, 8, true, true},
        [TB_MAP_EXP] = {6, 8, 1, 2, 8, true, false},      [TB_MAP_LOG] = {12, 22, 0, 22, 22, true, false},
        [TB_MAP_SIN] = {16, 45, 0, 60, 60, true, true},   [TB_MAP_COS] = {16, 45, 0, 60, 60, true, true},
        [TB_MAP_TANH] = {8, 16, 2, 1, 14, true, false},   [TB_MAP_SIGMOID] = {7, 4, 2, 3, 4, true, false},
        [TB_MAP_ERF] = {9, 24, 1, 6, 24, true, false},
    };
    double flops = tb_maps[map].flops;
    if (costs[map].core_cycles > 0) return costs[map];
    if (flops > 2) return (TbMapCost){0.4 * flops, flops, 1, flops, flops, true, false};
    return (TbMapCost){flops > 0 ? 0.4 : 0, flops > 0, 0, 1, 1, false, false};
}

/* For one row and step if it has rows, and otherwise in all. */
double tb_step_flops(const TbStep *step) {
    const TbNode *node = step->node;
    if (tb_multiplies(step))
        return 2.0 * node->m * node->k * node->n * (node->windows ? tb_window_density(node->windows) : 1);
    if (step->kind == TB_STEP_COMBINE) return (double)step->size * (double)step->in[0]->shape[0];
    if (step->kind == TB_STEP_PARTIAL_SUM) return (double)step->size * (double)step->in[0]->shape[0] / step->ranges;
    double flops = step->kind == TB_STEP_REDUCE ? step->size : 0;
    TB_EACH(expr, step->exprs)
        if (!expr->buffer && expr->node->op == TB_OP_MAP)
            flops += tb_maps[expr->node->map].flops * (expr->varies ? step->size : 1);
    return flops;
}

static double samples_of(const TbDomain *domain) { return (double)domain->rows * domain->steps; }

/* The rows and steps that a step is done for in one launch. A guarded one is taken to run once a row. */
static double runs_of(const TbKernelPlan *kernel, const TbSection *section, const TbStep *step) {
    const TbDomain *domain = kernel->domain;
    if (!domain) return step->kind == TB_STEP_GRADIENT ? step->size : 1;
    if (step->kind == TB_STEP_READ && !step->node->timed) return domain->rows;
    if (section->direction && !step->guard && !step->at_end)
        return samples_of(domain) * fmin(1, (double)section->length / kernel->span);
    return tb_multiplies(step) && step->kind != TB_STEP_MATMUL ? samples_of(domain) : domain->rows;
}

/* Whether the step takes the buffer a row at a time, and not as a whole. */
static bool goes_by_rows(const TbStep *step, const TbBuffer *buffer) {
    return step->kind == TB_STEP_READ || step->kind == TB_STEP_WRITE || (step->rounded && buffer->domain);
}

double tb_arena_bytes(const TbBuffer *buffer) {
    double bytes = (double)tb_dtype_bytes(buffer->dtype);
    for (int axis = 0; axis < buffer->rank; axis++) bytes *= (double)buffer->shape[axis];
    return buffer->bytes ? (double)buffer->bytes : bytes;
}

double tb_environment_operations(const TbStep *call) {
    if (!call->in[0]) return 4.0 * call->size; /* it reads or writes a record for the host */
    if (call->kind == TB_STEP_STEP) return fmin(400, 80 + 4.0 * (double)tb_shape_size(call->node->var->shape));
    return call->kind == TB_STEP_OBSERVE ? 10 + 3.0 * call->size : 30;
}

/* Each buffer counts once for reading and once for writing, since caches serve the rest. */
typedef struct {
    const TbBuffer *buffer;
    double by_rows, whole;
} Traffic;

typedef struct {
    TB_LIST(Traffic *) list;
    TbDict by_buffer;
} Traffics;

/* Until its format is chosen, an array that only some want in bf16 counts as it will then. */
static double row_bytes(const TbStep *step, const TbBuffer *buffer, bool writes) {
    bool bf16 = buffer->read_rounded && buffer->layout.kind != TB_LAYOUT_BF16 &&
                (step->rounded || (writes && !buffer->read_exactly));
    return sizeof(float) * (double)buffer->layout.pitch / (bf16 ? 2 : 1);
}

static void note_traffic(Traffics *traffics, const TbStep *step, TbBuffers buffers, bool writes, double runs) {
    TB_EACH(buffer, buffers) {
        bool between_ranks = step->kind == TB_STEP_COMBINE && buffer == step->in[1];
        if (buffer->space != TB_IN_ARENA || between_ranks) continue;
        Traffic *traffic = TB_AT(traffics->by_buffer, Traffic, buffer);
        if (!traffic->buffer) TB_PUSH(traffics->list, traffic);
        traffic->buffer = buffer;
        if (goes_by_rows(step, buffer))
            traffic->by_rows = fmax(traffic->by_rows, runs * row_bytes(step, buffer, writes));
        else
            traffic->whole = tb_arena_bytes(buffer);
    }
}

/* What a step both reads and writes counts once. */
static double workspace_bytes(const TbStep *step) {
    double bytes = 0;
    TbBuffers buffers = tb_step_buffers(step);
    TB_EACH(buffer, buffers)
        bytes += buffer->space == TB_IN_WORKSPACE ? sizeof(float) * (double)buffer->layout.pitch : 0;
    return bytes;
}

static double fragments_workspace_bytes(const TbKernelPlan *kernel) {
    double tiles = samples_of(kernel->domain) / kernel->rows / kernel->span;
    return kernel->fragments->each_tile.workspace_bytes * tiles * (kernel->slice_width ? kernel->across : 1);
}

/* A GPU's workspace counts each time that a step touches it, and a CPU's not at all. */
void tb_count_cost(TbKernelPlan *kernel, const TbTarget *target) {
    TbMark mark = tb_mark();
    Traffics traffics[2] = {0};
    kernel->flops = kernel->bytes = kernel->sample_bytes = 0;
    TB_EACH_STEP(step, kernel) {
        double runs = runs_of(kernel, step_section, step);
        kernel->flops += runs * tb_step_flops(step);
        TbAccess access = tb_step_access(step);
        if (target->scratchpad && !kernel->fragments) kernel->bytes += runs * workspace_bytes(step);
        note_traffic(&traffics[0], step, access.reads, false, runs);
        note_traffic(&traffics[1], step, access.writes, true, runs);
    }
    if (kernel->fragments) kernel->bytes += fragments_workspace_bytes(kernel);
    if (kernel->domain) kernel->sample_bytes = kernel->bytes / samples_of(kernel->domain);
    for (int writes = 0; writes < 2; writes++)
        TB_EACH(traffic, traffics[writes].list) {
            kernel->bytes += fmax(traffic->by_rows, traffic->whole);
            if (traffic->by_rows > 0)
                kernel->sample_bytes +=
                    traffic->by_rows / samples_of(kernel->domain ? kernel->domain : traffic->buffer->domain);
        }
    tb_release(mark);
}

void tb_add_work(TbWork *total, TbWork more, double times) {
    total->instructions += times * more.instructions;
    total->products += times * more.products;
    total->special += times * more.special;
    total->wavefronts += times * more.wavefronts;
    total->cached_bytes += times * more.cached_bytes;
    total->workspace_bytes += times * more.workspace_bytes;
    total->barriers += times * more.barriers;
    total->cycles += times * more.cycles;
}

double tb_busiest_pipe(TbWork work, const TbTarget *target) {
    double units = fmax(work.products * target->mma_cycles, work.special * target->special_cycles);
    double scheduled = fmax(work.instructions * target->fp32_cycles, units) / target->schedulers;
    return fmax(scheduled, fmax(work.wavefronts, work.cached_bytes / target->port_bytes));
}

double tb_overlapped(double a, double b) { return fmax(a, b) + 0.35 * fmin(a, b); }

/* What one kernel leaves for the next is in the cache, as far as half of that holds it. */
double tb_traffic_seconds(double bytes, const TbTarget *target) {
    bytes *= target->members;
    double missed = fmax(0, bytes - (double)target->cache_bytes / 2);
    return fmax(bytes / target->cache_bandwidth, missed / target->memory_bandwidth);
}
