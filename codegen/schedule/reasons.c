/* Says why each kernel is not part of the one before it. */
#include "schedule.h"

/* The last step that reads what `before` wrote, and that buffer. Packed weights count only if there is nothing else. */
static const TbStep *find_wait(const TbKernelPlan *kernel, const TbKernelPlan *before, const TbBuffer **awaited) {
    TbDict written = tb_buffer_set(tb_kernel_access(before).writes);
    const TbStep *waiting = NULL;
    TB_EACH_STEP(step, kernel) {
        TbAccess access = tb_step_access(step);
        TB_EACH(buffer, access.reads) {
            if (!tb_set_has(&written, buffer) || (waiting && step->kind == TB_STEP_MATMUL)) continue;
            waiting = step;
            *awaited = buffer;
        }
    }
    return waiting;
}

static const char *reason_for(const TbPlanner *planner, const TbKernelPlan *kernel, const TbKernelPlan *before) {
    if (!before || before->block->entry != kernel->block->entry) return "it begins the entry";
    const TbLoop *loop = kernel->block->loop, *earlier = before->block->loop;
    if (loop != earlier && loop && (!earlier || loop->depth >= earlier->depth))
        return tb_format("it begins the %s of %s", tb_loop_noun(loop), tb_line_text(loop->location));
    if (loop != earlier && earlier)
        return tb_format("it follows the %s of %s", tb_loop_noun(earlier), tb_line_text(earlier->location));
    if (!planner->fuse) return "fusion is off";
    if (planner->cuts[kernel->block->id] == TB_CUTS_ACTING && kernel->domain && kernel->domain == before->domain)
        return "acting does not need it, so it takes all the rollout's steps at once";

    const TbBuffer *awaited = NULL;
    const TbStep *step = find_wait(kernel, before, &awaited);
    if (tb_sums_gradients(kernel))
        return "its tasks split large weight gradients, which costs less than summing them in the row kernel";
    TB_EACH_STEP(product, kernel)
        if (product->kind == TB_STEP_MATMUL && product->rounded)
            return tb_format("its tasks split the columns of %s, and each needs whole rows of its input",
                             tb_node_label(product->node));
    if (!step && !kernel->domain == !before->domain) return "it must wait until the kernel before has read its inputs";
    if (!step)
        return kernel->domain ? "it has rows, and the kernel before has none"
                              : "it has no rows, and the kernel before has";
    if (tb_combines_rows(step)) return "it combines results over all the rows of the kernel before";
    if (step->kind == TB_STEP_MATMUL && kernel->domain)
        return "every tile reads the weights that the kernel before packs";
    if (kernel->domain) return tb_format("every tile reads %s, which the kernel before computes", awaited->label);
    return tb_format("it needs %s, from other tasks of the kernel before", awaited->label);
}

void tb_explain_cuts(const TbPlanner *planner) {
    const TbKernelPlan *before = NULL;
    TB_EACH(kernel, planner->plan->kernels) {
        if (kernel->partial_sums) continue;
        kernel->reason = reason_for(planner, kernel, before);
        before = kernel;
    }
}
