/* Counts a kernel's arithmetic, and the bytes that it moves to and from main memory. */
#include "planner.h"

/* For one row and step in a row kernel, and in all in a tensor kernel. */
double tb_step_flops(const TbStep *step) {
    const TbNode *node = step->node;
    if (step->kind == TB_STEP_MATMUL || step->kind == TB_STEP_CONTRACT) return 2.0 * node->m * node->k * node->n;
    if (step->kind == TB_STEP_COMBINE) return (double)step->size * (double)step->in[0]->shape[0];
    double flops = step->kind == TB_STEP_REDUCE ? step->size : 0;
    TB_EACH(term, step->terms)
        if (!term->buffer && term->node->op == TB_OP_MAP)
            flops += tb_maps[term->node->map].flops * (term->varies ? step->size : 1);
    return flops;
}

/* Tensors and weights count once, since caches serve the rest. So does a CPU's workspace: not at all. */
static double traffic(const TbKernelPlan *kernel, const TbStep *step, double runs, TbTarget target) {
    double bytes = 0;
    TbBuffers buffers = tb_step_buffers(step);
    TB_EACH(buffer, buffers) {
        bool by_rows = buffer->space == TB_IN_ARENA && (step->kind == TB_STEP_READ || step->kind == TB_STEP_WRITE);
        if (by_rows || (buffer->space == TB_IN_SLOW && target == TB_TARGET_CUDA))
            bytes += runs * sizeof(float) * buffer->pitch;
        else if (buffer->space == TB_IN_ARENA && !kernel->domain)
            bytes += (double)buffer->bytes;
    }
    return bytes;
}

/* The rows and steps that a step is done for in one launch. A guarded one is taken to run once a row. */
static double runs_of(const TbKernelPlan *kernel, const TbSection *section, const TbStep *step) {
    const TbDomain *domain = kernel->domain;
    if (!domain) return 1;
    if (section->direction && !step->guard)
        return (double)domain->rows * domain->steps * section->length / kernel->span;
    return (double)domain->rows * (step->kind == TB_STEP_CONTRACT ? domain->steps : 1);
}

void tb_count_cost(TbKernelPlan *kernel, TbTarget target) {
    TbBuffers counted = {0};
    TB_EACH(section, kernel->sections)
        TB_EACH(step, section->steps) {
            double runs = runs_of(kernel, section, step);
            kernel->flops += runs * tb_step_flops(step);
            kernel->bytes += traffic(kernel, step, runs, target);
            if (!kernel->domain || step->kind == TB_STEP_READ || step->kind == TB_STEP_WRITE) continue;
            TbBuffers buffers = tb_step_buffers(step);
            TB_EACH(buffer, buffers) {
                if (buffer->space != TB_IN_ARENA || tb_has_buffer(counted, buffer)) continue;
                TB_PUSH(counted, buffer);
                kernel->bytes += (double)buffer->bytes;
            }
        }
}
