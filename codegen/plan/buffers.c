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

static inline void add_once(TbBuffers *buffers, TbBuffer *buffer) {
    if (buffer && !tb_has_buffer(*buffers, buffer)) TB_PUSH(*buffers, buffer);
}

static void add_reads(TbBuffers *buffers, const TbStep *step) {
    add_once(buffers, step->guard);
    for (int i = 0; i < TB_COUNT(step->in); i++) add_once(buffers, step->in[i]);
    TB_EACH(expr, step->exprs) add_once(buffers, expr->buffer);
    TB_EACH(carry, step->carries) add_once(buffers, carry.slots);
    TB_EACH(output, step->outputs)
        if (output.combine != TB_MAP_COPY) add_once(buffers, output.buffer);
}

static void add_writes(TbBuffers *buffers, const TbStep *step) {
    TB_EACH(carry, step->carries) add_once(buffers, carry.slots);
    add_once(buffers, step->out);
    add_once(buffers, step->staging);
    if (step->kind == TB_STEP_STEP || step->kind == TB_STEP_RESET) add_once(buffers, step->in[0]);
    TB_EACH(output, step->outputs) add_once(buffers, output.buffer);
}

TbAccess tb_step_access(const TbStep *step) {
    TbAccess access = {0};
    add_reads(&access.reads, step);
    add_writes(&access.writes, step);
    return access;
}

TbBuffers tb_step_buffers(const TbStep *step) {
    TbBuffers buffers = {0};
    add_reads(&buffers, step);
    add_writes(&buffers, step);
    return buffers;
}

bool tb_conflict(TbAccess a, TbAccess b) {
    return TB_ANY(buffer, a.writes, tb_has_buffer(b.reads, buffer) || tb_has_buffer(b.writes, buffer)) ||
           TB_ANY(buffer, b.writes, tb_has_buffer(a.reads, buffer));
}

TbAccess tb_kernel_access(const TbKernelPlan *kernel) {
    TbAccess all = {0};
    TB_EACH_STEP(step, kernel) {
        add_reads(&all.reads, step);
        add_writes(&all.writes, step);
    }
    return all;
}

TbBuffers tb_kernel_buffers(const TbKernelPlan *kernel) {
    TbBuffers buffers = {0};
    TB_EACH_STEP(step, kernel) {
        add_reads(&buffers, step);
        add_writes(&buffers, step);
    }
    return buffers;
}

TbBuffers tb_section_buffers(const TbSection *section) {
    TbKernelPlan alone = {0};
    TB_PUSH(alone.sections, (TbSection *)section);
    return tb_kernel_buffers(&alone);
}
