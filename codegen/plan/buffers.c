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

static void add_once(TbBuffers *buffers, TbBuffer *buffer) {
    if (buffer && !tb_has_buffer(*buffers, buffer)) TB_PUSH(*buffers, buffer);
}

TbAccess tb_step_access(const TbStep *step) {
    TbAccess access = {0};
    add_once(&access.reads, step->guard);
    for (int i = 0; i < TB_COUNT(step->in); i++) add_once(&access.reads, step->in[i]);
    TB_EACH(expr, step->exprs) add_once(&access.reads, expr->buffer);
    TB_EACH(carry, step->carries) {
        add_once(&access.reads, carry.slots);
        add_once(&access.writes, carry.slots);
    }
    add_once(&access.writes, step->out);
    add_once(&access.writes, step->staging);
    if (step->kind == TB_STEP_STEP || step->kind == TB_STEP_RESET) add_once(&access.writes, step->in[0]);
    TB_EACH(output, step->outputs) {
        if (output.combine != TB_MAP_COPY) add_once(&access.reads, output.buffer);
        add_once(&access.writes, output.buffer);
    }
    return access;
}

TbBuffers tb_step_buffers(const TbStep *step) {
    TbAccess access = tb_step_access(step);
    TB_EACH(buffer, access.writes) add_once(&access.reads, buffer);
    return access.reads;
}

bool tb_conflict(TbAccess a, TbAccess b) {
    return TB_ANY(buffer, a.writes, tb_has_buffer(b.reads, buffer) || tb_has_buffer(b.writes, buffer)) ||
           TB_ANY(buffer, b.writes, tb_has_buffer(a.reads, buffer));
}

TbAccess tb_kernel_access(const TbKernelPlan *kernel) {
    TbAccess all = {0};
    TB_EACH_STEP(step, kernel) {
        TbAccess access = tb_step_access(step);
        TB_EACH(buffer, access.reads) add_once(&all.reads, buffer);
        TB_EACH(buffer, access.writes) add_once(&all.writes, buffer);
    }
    return all;
}

TbBuffers tb_kernel_buffers(const TbKernelPlan *kernel) {
    TbBuffers buffers = {0};
    TB_EACH_STEP(step, kernel) {
        TbBuffers touched = tb_step_buffers(step);
        TB_EACH(buffer, touched) add_once(&buffers, buffer);
    }
    return buffers;
}

TbBuffers tb_section_buffers(const TbSection *section) {
    TbKernelPlan alone = {0};
    TB_PUSH(alone.sections, (TbSection *)section);
    return tb_kernel_buffers(&alone);
}
