/* Multiplies a chain of matrices in the cheaper order. Where a narrow input is widened and then multiplied again, as
 * (x A + c) B, the rows need only x (A B) + c B, and the products in brackets are made once for all of them. This is
 * done as the graph is built, so the gradients are as cheap. */
#include "ir.h"

/* To pay for the steps without rows, the rows' part of the second product must shrink so many times, or by half if
 * that saves each row so many multiplications. The number of rows has no say, since acting and training must agree.
 * A wide layer costs as much as one of the next round width, and so is treated as that. */
enum { LEAST_SAVING = 8, LARGE_SAVING = 1 << 16, PADDING = 32 };

static bool widens(const TbGraph *graph, const TbNode *node, int outputs) {
    if (node->op != TB_OP_MATMUL || !node->domain || node->windows || node->block != graph->block) return false;
    int64_t padded = tb_round_up(node->n, PADDING);
    bool saves_much = node->n > node->k && padded / 2 >= node->k && (padded - node->k) * outputs >= LARGE_SAVING;
    return node->guard == (node->timed ? graph->guard : NULL) && (saves_much || node->n / LEAST_SAVING >= node->k);
}

/* NULL unless `a` is a widening product, with or without an addend that has no rows. */
static TbNode *reordered(TbGraph *graph, TbNode *a, TbNode *b, bool b_transposed, int outputs) {
    if (widens(graph, a, outputs)) {
        TbNode *both = tb_matmul(graph, tb_arg(a, 1), b, a->transposed[1], b_transposed);
        return tb_chained_matmul(graph, tb_arg(a, 0), both, false);
    }
    if (!tb_is_map(a, TB_MAP_ADD) || a->block != graph->block) return NULL;
    TbNode *product = tb_arg(a, !tb_arg(a, 0)->domain), *addend = tb_arg(a, !!tb_arg(a, 0)->domain);
    if (addend->domain || !widens(graph, product, outputs)) return NULL;
    TbNode *rows = reordered(graph, product, b, b_transposed, outputs);
    return TB_MAP(graph, ADD, rows, tb_matmul(graph, addend, b, false, b_transposed));
}

TbNode *tb_chained_matmul(TbGraph *graph, TbNode *a, TbNode *b, bool b_transposed) {
    TbNode *plain = tb_matmul(graph, a, b, false, b_transposed); /* which reports a mistake in the user's own shapes */
    TbNode *cheaper = plain->n >= LEAST_SAVING ? reordered(graph, a, b, b_transposed, plain->n) : NULL;
    return cheaper ? cheaper : plain;
}
