/* Makes buffers, and finds those that steps touch. */
#include <string.h>

#include "plan.h"

TbBuffer *tb_arena_buffer(const char *label, TbDtype dtype, int rank, const int64_t *shape) {
    TbBuffer *buffer = TB_MAKE(TbBuffer, .label = label, .space = TB_IN_ARENA, .dtype = dtype, .rank = rank);
    memcpy(buffer->shape, shape, sizeof(int64_t) * (size_t)rank);
    return buffer;
}

TbBuffer *tb_flat_buffer(const char *label, TbDtype dtype, size_t bytes) {
    return TB_MAKE(TbBuffer, .label = label, .space = TB_IN_SHARED, .dtype = dtype, .layout.kind = TB_LAYOUT_FLAT,
                   .bytes = bytes);
}

TbSection *tb_job_of(TbStep *step, int tasks) {
    TbSection *job = TB_MAKE(TbSection, .tasks = tasks);
    TB_PUSH(job->steps, step);
    return job;
}

/* Buffers, each once. Most steps have so few that searching them is quicker than hashing. */
typedef struct {
    TbBuffers list;
    TbDict later; /* those after the first SEARCHED */
} Found;

enum { SEARCHED = 16 };

static inline void add_once(Found *found, TbBuffer *buffer) {
    if (!buffer || tb_has_buffer((TbBuffers){found->list.items, tb_smaller(found->list.count, SEARCHED)}, buffer))
        return;
    if (found->list.count < SEARCHED || tb_set_add(&found->later, buffer)) TB_PUSH(found->list, buffer);
}

static void add_reads(Found *buffers, const TbStep *step) {
    add_once(buffers, step->guard);
    for (int i = 0; i < TB_COUNT(step->in); i++) add_once(buffers, step->in[i]);
    TB_EACH(expr, step->exprs) add_once(buffers, expr->buffer);
    TB_EACH(carry, step->carries) add_once(buffers, carry.slots);
    TB_EACH(output, step->outputs)
        if (output.combine != TB_MAP_COPY) add_once(buffers, output.buffer);
}

static void add_writes(Found *buffers, const TbStep *step) {
    TB_EACH(carry, step->carries) add_once(buffers, carry.slots);
    add_once(buffers, step->out);
    add_once(buffers, step->staging);
    if (step->kind == TB_STEP_STEP || step->kind == TB_STEP_RESET) add_once(buffers, step->in[0]);
    TB_EACH(output, step->outputs) add_once(buffers, output.buffer);
}

TbAccess tb_step_access(const TbStep *step) {
    Found reads = {0}, writes = {0};
    add_reads(&reads, step);
    add_writes(&writes, step);
    return (TbAccess){reads.list, writes.list};
}

TbBuffers tb_step_buffers(const TbStep *step) {
    Found buffers = {0};
    add_reads(&buffers, step);
    add_writes(&buffers, step);
    return buffers.list;
}

TbAccess tb_kernel_access(const TbKernelPlan *kernel) {
    Found reads = {0}, writes = {0};
    TB_EACH_STEP(step, kernel) {
        add_reads(&reads, step);
        add_writes(&writes, step);
    }
    return (TbAccess){reads.list, writes.list};
}

TbBuffers tb_kernel_buffers(const TbKernelPlan *kernel) {
    Found buffers = {0};
    TB_EACH_STEP(step, kernel) {
        add_reads(&buffers, step);
        add_writes(&buffers, step);
    }
    return buffers.list;
}

TbDict tb_buffer_set(TbBuffers buffers) {
    TbDict set = {0};
    TB_EACH(buffer, buffers) tb_set_add(&set, buffer);
    return set;
}

TbBuffers tb_section_buffers(const TbSection *section) {
    TbKernelPlan alone = {0};
    TB_PUSH(alone.sections, (TbSection *)section);
    return tb_kernel_buffers(&alone);
}
