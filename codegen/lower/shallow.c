/* A product of a few terms, such as a first layer's or the gradient of a head, takes longer to store and load than to
 * compute. So the row-major loops that read it compute it in registers instead, term by term as the product would. */
#include "lower.h"

enum { MOST_MULTIPLIES = 8 }; /* for each element, in all the loops together */

/* Of a buffer. */
typedef struct {
    TbStep *product; /* the last step to write it, if that is a shallow product */
    const TbSection *section;
    int64_t multiplies;
    bool stays; /* in memory */
} Result;

static bool is_shallow(const TbStep *step) {
    return step->kind == TB_STEP_MATMUL && tb_is_row_major(step->out) && step->node->m == 1 &&
           step->node->k <= MOST_MULTIPLIES;
}

/* Where a term's weights are, for the elements that `read` has. NULL if no view says so. */
static const TbView *weights_view(const TbStep *product, int strip, const TbExpr *read, int term) {
    int k = product->node->k, n = product->node->n, first = read->view ? read->view->offset : 0;
    if (!read->varies || (read->view && !tb_view_is_slice(read->view)) || first % strip) return NULL;
    int strips = (read->view ? (int)tb_shape_size(read->view->shape) : n) / strip;
    if (product->unpacked) return TB_COPY(((TbView){{1, {strips * strip}}, term * n + first, {1}}));
    return TB_COPY(((TbView){{2, {strips, strip}}, first * k + term * strip, {k * strip, 1}}));
}

static void note_reads(TbDict *results, const TbSection *section, const TbStep *step, int strip) {
    TbBuffers buffers = tb_step_buffers(step);
    TB_EACH(buffer, buffers) {
        Result *result = TB_GET(*results, Result, buffer);
        if (result)
            result->stays |= !step->row_major || section != result->section || step->guard != result->product->guard;
    }
    TB_EACH(expr, step->exprs) {
        Result *result = expr->buffer ? TB_GET(*results, Result, expr->buffer) : NULL;
        if (!result) continue;
        result->stays |= !weights_view(result->product, strip, expr, 0);
        result->multiplies += (int64_t)result->product->node->k * step->size;
    }
}

static const TbStep *inlined(const TbDict *results, const TbBuffer *buffer) {
    const Result *result = buffer ? TB_GET(*results, Result, buffer) : NULL;
    return result && !result->stays && result->multiplies <= (int64_t)MOST_MULTIPLIES * buffer->features
               ? result->product
               : NULL;
}

static const TbNode *map_like(const TbNode *like, TbMap map, int arity) {
    TbNode *node = TB_MAKE(TbNode, .op = TB_OP_MAP, .map = map, .shape = like->shape, .location = like->location);
    while (node->args.count < arity) TB_PUSH(node->args, (TbNode *)like);
    return node;
}

/* Turns `read` into the last sum, and adds the others to the loop before it. */
static void compute(TbStep *loop, TbExpr *read, const TbStep *product, int strip) {
    const TbNode *node = product->node;
    TbExpr sum = {0};
    for (int term = 0; term < node->k; term++) {
        TbExpr *before = term ? tb_add_expr(loop, sum) : NULL;
        const TbView *feature = TB_COPY(((TbView){{1, {loop->size}}, term, {0}}));
        TbExpr *factor =
            tb_add_expr(loop, (TbExpr){.node = tb_arg(node, 0), .buffer = product->in[0], .view = feature});
        TbExpr *weights = tb_add_expr(loop, (TbExpr){.node = tb_arg(node, 1),
                                                     .buffer = product->in[1],
                                                     .view = weights_view(product, strip, read, term),
                                                     .varies = true});
        sum = (TbExpr){.node = term ? map_like(node, TB_MAP_FMA, 3) : map_like(node, TB_MAP_MUL, 2),
                       .args = {factor, weights, before},
                       .varies = true};
    }
    *read = sum;
}

void tb_inline_shallow_products(const TbLowering *lowering, const TbKernelPlan *kernel) {
    const TbTarget *target = &lowering->planner->plan->target;
    if (target->precision != TB_PRECISION_FP32) return;
    TbDict results = {0};
    TB_EACH_STEP(step, kernel) {
        if (results.count) note_reads(&results, step_section, step, target->lane_unit);
        if (is_shallow(step)) *TB_AT(results, Result, step->out) = (Result){.product = step, .section = step_section};
    }
    TB_EACH(section, kernel->sections) {
        if (!results.count) break;
        TbSteps steps = section->steps;
        section->steps = (TbSteps){0};
        TB_EACH(step, steps) {
            if (!inlined(&results, step->out)) TB_PUSH(section->steps, step);
            TbStep before = *step;
            step->exprs.count = 0, step->exprs.items = NULL;
            TB_EACH(expr, before.exprs) {
                const TbStep *product = inlined(&results, expr->buffer);
                if (product) compute(step, expr, product, target->lane_unit);
                TB_PUSH(step->exprs, expr);
            }
        }
    }
}
