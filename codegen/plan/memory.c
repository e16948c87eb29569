/* Gives buffers their offsets. Those that are never in use together share memory. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cost.h"

static void touch(TbBuffer *buffer, int from, int until) {
    buffer->first = buffer->first ? tb_smaller(buffer->first, from) : from;
    buffer->last = tb_larger(buffer->last, until);
}

static size_t end_of(const TbBuffer *buffer) {
    return buffer->offset + (size_t)tb_round_up((int64_t)buffer->bytes, TB_ALIGN);
}

/* Moves `buffer` to the lowest offset from `start` at which it meets none of `placed`, which is sorted by offset. */
static void fit(TbBuffer *buffer, TbBuffers placed, size_t start) {
    buffer->offset = start;
    TB_EACH(other, placed) {
        if (other->last < buffer->first || buffer->last < other->first) continue;
        if (end_of(buffer) <= other->offset) break;
        if (end_of(other) > buffer->offset) buffer->offset = end_of(other);
    }
}

static void settle(TbBuffer *buffer, TbBuffers *placed, size_t *extent) {
    TB_PUSH(*placed, buffer);
    for (int i = placed->count - 1; i > 0 && placed->items[i - 1]->offset > buffer->offset; i--) {
        placed->items[i] = placed->items[i - 1];
        placed->items[i - 1] = buffer;
    }
    if (end_of(buffer) > *extent) *extent = end_of(buffer);
}

/* A buffer that outlives a step is in use for the whole of any time pass that touches it, and one that is filled before
 * the tiles is in use for all of them. Gives the first moment after the kernel's pause, or 0. */
static int find_task_lifetimes(const TbKernelPlan *kernel) {
    int start = 1, pause = 0;
    TB_EACH(section, kernel->sections) {
        int end =
            section->scope == TB_BEFORE_TILES ? INT_MAX : start + section->steps.items[section->steps.count - 1]->level;
        TB_EACH(step, section->steps) {
            if (step == kernel->pause) pause = start + step->level;
            TbBuffers buffers = tb_step_buffers(step);
            TB_EACH(buffer, buffers) {
                if (buffer->space == TB_IN_ARENA) continue;
                bool lasting = end == INT_MAX || (section->direction && (!buffer->timed || buffer->per_step));
                touch(buffer, lasting ? start : start + step->level, lasting ? end : start + step->level);
            }
        }
        if (end != INT_MAX) start = end + 1;
    }
    return pause;
}

static int largest_first(const void *left, const void *right) {
    const TbBuffer *a = *(TbBuffer *const *)left, *b = *(TbBuffer *const *)right;
    if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
    return a->offset < b->offset ? -1 : 1;
}

/* The task's own buffers. Placing the largest first leaves the fewest gaps. */
static TbBuffers own_buffers(const TbKernelPlan *kernel) {
    TbBuffers all = tb_kernel_buffers(kernel), own = {0};
    TB_EACH(buffer, all) {
        if (buffer->space == TB_IN_ARENA) continue;
        buffer->offset = (size_t)own.count; /* breaks ties */
        TB_PUSH(own, buffer);
    }
    if (own.count) qsort(own.items, (size_t)own.count, sizeof(TbBuffer *), largest_first);
    return own;
}

static void size_tile_buffers(const TbKernelPlan *kernel, const TbTarget *target) {
    TbBuffers buffers = tb_kernel_buffers(kernel);
    TB_EACH(buffer, buffers) {
        if (buffer->space == TB_IN_ARENA || tb_is_flat(buffer->layout)) continue;
        TbLayout layout = buffer->layout = tb_tile_layout(target, buffer->features, kernel->lanes);
        size_t steps = buffer->per_step ? (size_t)kernel->span : 1;
        buffer->bytes = sizeof(float) * (size_t)layout.pitch * (size_t)layout.lane_pitch * steps;
    }
}

bool tb_place_tile_buffers(TbKernelPlan *kernel, const TbTarget *target) {
    int pause = find_task_lifetimes(kernel);
    size_tile_buffers(kernel, target);
    TbBuffers buffers = own_buffers(kernel), shared = {0}, workspace = {0};
    bool all_fit = true;
    TB_EACH(buffer, buffers) {
        fit(buffer, shared, 0);
        bool lasts = buffer->per_step || (buffer->first < pause && buffer->last >= pause);
        if (!lasts && end_of(buffer) <= target->shared_bytes) {
            settle(buffer, &shared, &kernel->shared_bytes);
            continue;
        }
        all_fit &= lasts;
        buffer->space = TB_IN_WORKSPACE;
        fit(buffer, workspace, 0);
        settle(buffer, &workspace, &kernel->workspace_bytes);
    }
    return all_fit;
}

static bool is_within(const TbLoop *inner, const TbLoop *outer) {
    while (inner && inner != outer) inner = inner->parent;
    return inner == outer;
}

/* What a loop reads from before it must last until the loop's last kernel. Kernels count from 1. */
static int needed_until(const TbMachinePlan *plan, const TbBuffer *buffer, int reader) {
    const TbLoop *outermost = NULL, *made_in = plan->kernels.items[buffer->first - 1]->block->loop;
    for (const TbLoop *loop = plan->kernels.items[reader - 1]->block->loop; loop; loop = loop->parent)
        if (!is_within(made_in, loop)) outermost = loop;
    while (outermost && reader < plan->kernels.count && is_within(plan->kernels.items[reader]->block->loop, outermost))
        reader++;
    return reader;
}

/* Sums that gather over the trips of a loop must last from the loop's first kernel. */
static int needed_from(const TbMachinePlan *plan, int writer, int reader) {
    const TbLoop *made_in = plan->kernels.items[writer - 1]->block->loop;
    if (is_within(plan->kernels.items[reader - 1]->block->loop, made_in)) return writer;
    while (writer > 1 && is_within(plan->kernels.items[writer - 2]->block->loop, made_in)) writer--;
    return writer;
}

static TbBuffers find_arena_lifetimes(const TbMachinePlan *plan) {
    TbBuffers scratch = {0};
    for (int number = 1; number <= plan->kernels.count; number++) {
        const TbKernelPlan *kernel = plan->kernels.items[number - 1];
        TbBuffers buffers = tb_kernel_buffers(kernel);
        if (kernel->workspace) TB_PUSH(buffers, kernel->workspace);
        TB_EACH(buffer, buffers) {
            if (buffer->space != TB_IN_ARENA || buffer->var) continue;
            if (!buffer->first) TB_PUSH(scratch, buffer);
            touch(buffer, buffer->first ? needed_from(plan, buffer->first, number) : number, number);
            buffer->last = tb_larger(buffer->last, needed_until(plan, buffer, number));
        }
    }
    return scratch;
}

static TbBufferDesc describe(const TbMachinePlan *plan, TbBuffer *buffer) {
    const char *name = tb_format("%s.%s", plan->kernels.items[buffer->first - 1]->name, buffer->label);
    TbBufferDesc desc = {.name = name, .kind = TB_SCRATCH, .dtype = buffer->dtype, .rank = buffer->rank};
    memcpy(desc.shape, buffer->shape, sizeof desc.shape);
    if (buffer->divided) desc.shape[0] /= plan->target.ranks;
    desc.line = buffer->node ? buffer->node->location.line : 0;
    int twins = 0;
    TB_EACH(other, plan->buffers) {
        size_t length = strcspn(other.name, "#");
        twins += length == strlen(name) && strncmp(other.name, name, length) == 0;
    }
    if (twins) desc.name = tb_format("%s#%d", name, twins + 1);
    desc.bytes = buffer->bytes = tb_buffer_bytes(&desc);
    return desc;
}

void tb_place_arena_buffers(TbMachinePlan *plan, size_t start) {
    TbBuffers scratch = find_arena_lifetimes(plan), placed = {0};
    plan->arena_bytes = start;
    TB_EACH(buffer, scratch) {
        TbBufferDesc desc = describe(plan, buffer);
        fit(buffer, placed, start);
        settle(buffer, &placed, &plan->arena_bytes);
        desc.offset = buffer->offset;
        buffer->index = plan->buffers.count;
        TB_PUSH(plan->buffers, desc);
    }
}

size_t tb_most_shared_bytes(const TbMachinePlan *plan) {
    size_t most = 0;
    TB_EACH(kernel, plan->kernels)
        if (kernel->shared_bytes > most) most = kernel->shared_bytes;
    return most;
}
