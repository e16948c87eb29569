/* Gives buffers their offsets. Those that are never in use together share memory. */
#include <string.h>

#include "planner.h"

/* What every supported card allows a block. Tile buffers beyond it go to the block's workspace. */
enum { GPU_FAST_BYTES = 64 * 1024 };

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

/* A buffer that outlives a step is in use for the whole of any sweep that touches it. */
static void find_tile_lifetimes(const TbKernelPlan *kernel) {
    int start = 1;
    TB_EACH(section, kernel->sections) {
        int end = start + section->steps.items[section->steps.count - 1]->level;
        TB_EACH(step, section->steps) {
            TbBuffers buffers = tb_step_buffers(step);
            TB_EACH(buffer, buffers) {
                if (buffer->space == TB_IN_ARENA) continue;
                bool lasting = section->direction && (!buffer->timed || buffer->per_step);
                touch(buffer, lasting ? start : start + step->level, lasting ? end : start + step->level);
            }
        }
        start = end + 1;
    }
}

void tb_place_tile_buffers(TbKernelPlan *kernel, TbTarget target) {
    find_tile_lifetimes(kernel);
    TbBuffers buffers = tb_kernel_buffers(kernel), fast = {0}, slow = {0};
    TB_EACH(buffer, buffers) {
        if (buffer->space == TB_IN_ARENA) continue;
        buffer->bytes = sizeof(float) * (size_t)buffer->features * (size_t)kernel->rows *
                        (size_t)(buffer->per_step ? kernel->span : 1);
        fit(buffer, fast, 0);
        if (buffer->per_step || (target == TB_TARGET_CUDA && end_of(buffer) > GPU_FAST_BYTES)) {
            buffer->space = TB_IN_SLOW;
            fit(buffer, slow, 0);
            settle(buffer, &slow, &kernel->slow_bytes);
        } else {
            settle(buffer, &fast, &kernel->fast_bytes);
        }
    }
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

static TbBuffers find_arena_lifetimes(const TbMachinePlan *plan) {
    TbBuffers scratch = {0};
    for (int number = 1; number <= plan->kernels.count; number++) {
        const TbKernelPlan *kernel = plan->kernels.items[number - 1];
        TbBuffers buffers = tb_kernel_buffers(kernel);
        if (kernel->workspace) TB_PUSH(buffers, kernel->workspace);
        TB_EACH(buffer, buffers) {
            if (buffer->space != TB_IN_ARENA || buffer->var) continue;
            if (!buffer->first) TB_PUSH(scratch, buffer);
            touch(buffer, number, number);
            buffer->last = tb_larger(buffer->last, needed_until(plan, buffer, number));
        }
    }
    return scratch;
}

static TbRow row_of(const TbMachinePlan *plan, TbBuffer *buffer) {
    const char *name = tb_format("%s.%s", plan->kernels.items[buffer->first - 1]->name, buffer->label);
    TbRow row = {.name = name, .kind = TB_SCRATCH, .dtype = buffer->dtype, .rank = buffer->rank};
    memcpy(row.shape, buffer->shape, sizeof row.shape);
    int twins = 0;
    TB_EACH(other, plan->rows) {
        size_t length = strcspn(other.name, "#");
        twins += length == strlen(name) && strncmp(other.name, name, length) == 0;
    }
    if (twins) row.name = tb_format("%s#%d", name, twins + 1);
    row.bytes = buffer->bytes = tb_row_bytes(&row);
    return row;
}

void tb_place_arena_buffers(TbMachinePlan *plan, size_t start) {
    TbBuffers scratch = find_arena_lifetimes(plan), placed = {0};
    plan->arena_bytes = start;
    TB_EACH(buffer, scratch) {
        TbRow row = row_of(plan, buffer);
        fit(buffer, placed, start);
        settle(buffer, &placed, &plan->arena_bytes);
        row.offset = buffer->offset;
        TB_PUSH(plan->rows, row);
    }
}
