/* Gives buffers their offsets. Those that are never in use together share memory. */
#include <limits.h>
#include <string.h>

#include "plan.h"

static void touch(TbBuffer *buffer, int from, int until) {
    buffer->first = buffer->first ? tb_smaller(buffer->first, from) : from;
    buffer->last = tb_larger(buffer->last, until);
}

static TbExtent fit(const TbHeap *heap, const TbBuffer *buffer) {
    size_t bytes = (size_t)tb_round_up((int64_t)buffer->bytes, TB_ALIGN);
    return tb_first_fit(heap, (TbExtent){.bytes = bytes, .first = buffer->first, .last = buffer->last});
}

typedef struct {
    int pause; /* the first after the kernel's pause, or 0 */
    int last;
} Moments;

/* A buffer that outlives a step is in use for the whole of any time pass that touches it, and one that is filled before
 * the tiles is in use for all of them. */
static Moments find_task_lifetimes(const TbKernelPlan *kernel) {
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
    return (Moments){pause, start};
}

/* A row-major loop is at the same place in all its buffers, which would otherwise often share a set of the cache. */
enum { STAGGER_BYTES = 5 * TB_ALIGN };

/* The task's own buffers, with their sizes. Placing the largest first leaves the fewest gaps, and a tape counts
 * for as many times as it is read. */
static TbBuffers own_buffers(const TbKernelPlan *kernel, const TbTarget *target) {
    TbBuffers all = tb_kernel_buffers(kernel), own = {0};
    TB_EACH(buffer, all) {
        if (buffer->space == TB_IN_ARENA) continue;
        TB_PUSH(own, buffer);
        if (tb_is_flat(buffer->layout)) continue;
        if (!tb_is_row_major(buffer))
            buffer->layout = tb_tile_layout(target, buffer->features, buffer->lanes ? buffer->lanes : kernel->lanes);
        TbLayout layout = buffer->layout;
        size_t steps = buffer->per_step ? (size_t)kernel->span : 1;
        buffer->bytes = sizeof(float) * (size_t)layout.pitch * (size_t)layout.lane_pitch * steps;
        if (tb_is_row_major(buffer)) buffer->bytes += STAGGER_BYTES;
    }
    TB_SORT(buffer, own, -(double)buffer->bytes * tb_larger(buffer->window, 1));
    return own;
}

bool tb_place_tile_buffers(TbKernelPlan *kernel, const TbTarget *target) {
    Moments moments = find_task_lifetimes(kernel);
    TbBuffers buffers = own_buffers(kernel, target);
    TbHeap shared = tb_heap(0, moments.last), workspace = tb_heap(0, moments.last);
    bool all_fit = true;
    TB_EACH(buffer, buffers) {
        bool lasts = buffer->per_step || (buffer->first < moments.pause && buffer->last >= moments.pause);
        TbExtent near = lasts ? (TbExtent){0} : fit(&shared, buffer);
        bool fits = !lasts && near.offset + near.bytes <= target->shared_bytes;
        all_fit &= fits || lasts;
        if (!fits) buffer->space = TB_IN_WORKSPACE;
        buffer->offset = fits ? tb_take(&shared, near) : tb_take(&workspace, fit(&workspace, buffer));
    }
    kernel->shared_bytes = shared.end;
    kernel->workspace_bytes = workspace.end;
    return all_fit;
}

/* The first and last kernels of a loop, counted from 1. */
typedef struct {
    int first, last;
} Body;

static TbDict find_bodies(const TbMachinePlan *plan) {
    TbDict bodies = {0};
    TB_EACH(kernel, plan->kernels)
        for (const TbLoop *loop = kernel->block->loop; loop; loop = loop->parent) {
            Body *body = TB_AT(bodies, Body, loop);
            *body = (Body){body->first ? body->first : kernel_at + 1, kernel_at + 1};
        }
    return bodies;
}

/* What a loop reads from before it must last until the loop's last kernel. */
static int needed_until(const TbMachinePlan *plan, TbDict bodies, const TbBuffer *buffer, int reader) {
    const TbLoop *outermost = NULL, *made_in = plan->kernels.items[buffer->first - 1]->block->loop;
    for (const TbLoop *loop = plan->kernels.items[reader - 1]->block->loop; loop; loop = loop->parent)
        if (!tb_is_within(made_in, loop)) outermost = loop;
    return outermost ? TB_GET(bodies, Body, outermost)->last : reader;
}

/* Sums that gather over the trips of a loop must last from the loop's first kernel. */
static int needed_from(const TbMachinePlan *plan, TbDict bodies, int writer, int reader) {
    const TbLoop *made_in = plan->kernels.items[writer - 1]->block->loop;
    bool stays_within = tb_is_within(plan->kernels.items[reader - 1]->block->loop, made_in);
    return stays_within ? writer : TB_GET(bodies, Body, made_in)->first;
}

static TbBuffers find_arena_lifetimes(const TbMachinePlan *plan) {
    TbBuffers scratch = {0};
    TbDict bodies = find_bodies(plan);
    for (int number = 1; number <= plan->kernels.count; number++) {
        const TbKernelPlan *kernel = plan->kernels.items[number - 1];
        TbBuffers buffers = tb_kernel_buffers(kernel);
        if (kernel->workspace) TB_PUSH(buffers, kernel->workspace);
        TB_EACH(buffer, buffers) {
            if (buffer->space != TB_IN_ARENA || buffer->var) continue;
            if (!buffer->first) TB_PUSH(scratch, buffer);
            touch(buffer, buffer->first ? needed_from(plan, bodies, buffer->first, number) : number, number);
            buffer->last = tb_larger(buffer->last, needed_until(plan, bodies, buffer, number));
        }
    }
    return scratch;
}

/* `names` counts the buffers that have wanted each name. */
static TbBufferDesc describe(const TbMachinePlan *plan, TbBuffer *buffer, TbDict *names) {
    const char *name = tb_format("%s.%s", plan->kernels.items[buffer->first - 1]->name, buffer->label);
    TbBufferDesc desc = {.name = name, .kind = TB_SCRATCH, .dtype = buffer->dtype, .rank = buffer->rank};
    memcpy(desc.shape, buffer->shape, sizeof desc.shape);
    if (buffer->divided) desc.shape[0] /= plan->target.ranks;
    desc.line = buffer->node ? buffer->node->location.line : 0;
    desc.module = buffer->node ? tb_module_of(buffer->node->location) : NULL;
    int twins = (*TB_AT_TEXT(*names, int, name))++;
    if (twins) desc.name = tb_format("%s#%d", name, twins + 1);
    desc.bytes = buffer->bytes = tb_buffer_bytes(&desc);
    return desc;
}

void tb_place_arena_buffers(TbMachinePlan *plan, size_t start) {
    TbBuffers scratch = find_arena_lifetimes(plan);
    TbHeap arena = tb_heap(start, plan->kernels.count);
    TbDict names = {0};
    TB_EACH(buffer, scratch) {
        TbBufferDesc desc = describe(plan, buffer, &names);
        desc.offset = buffer->offset = tb_take(&arena, fit(&arena, buffer));
        buffer->index = plan->buffers.count;
        TB_PUSH(plan->buffers, desc);
    }
    plan->arena_bytes = arena.end;
}

size_t tb_most_shared_bytes(const TbMachinePlan *plan) {
    size_t most = 0;
    TB_EACH(kernel, plan->kernels)
        if (kernel->shared_bytes > most) most = kernel->shared_bytes;
    return most;
}
