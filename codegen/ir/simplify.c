/* Drops the nodes that no store needs, and those that mattered only to shapes or to differentiation, joins
 * products to sums, and lets windows be read through a view. */
#include "ir.h"

static bool only_renames(const TbNode *node) {
    if (node->op == TB_OP_VIEW) return tb_view_is_identity(node->views, tb_size(tb_arg(node, 0)));
    return tb_is_map(node, TB_MAP_DETACH);
}

/* The node that computes `node`. It inherits the name if it has none. */
static TbNode *origin(TbNode *node) {
    for (; only_renames(node); node = tb_arg(node, 0))
        if (!tb_arg(node, 0)->name) tb_arg(node, 0)->name = node->name;
    return node;
}

static void keep(TbNode **use, int *uses, TbNodes *live) {
    *use = origin(*use);
    if (!uses[(*use)->id]++) TB_PUSH(*live, *use);
}

/* The C compilers may not do this, for an environment's sake. Done here it is the same on every target and in every
 * loop that recomputes the node, which the gradient of a maximum relies on when it compares. */
static void absorb_product(TbNode *sum, int *uses) {
    if (sum->dtype != TB_F32 || (!tb_is_map(sum, TB_MAP_ADD) && !tb_is_map(sum, TB_MAP_SUB))) return;
    for (int side = 1; side >= (sum->map == TB_MAP_SUB); side--) {
        TbNode *product = tb_arg(sum, side), *addend = tb_arg(sum, !side);
        if (!tb_is_map(product, TB_MAP_MUL) || uses[product->id] > 1) continue;
        if (product->block != sum->block || product->domain != sum->domain || product->timed != sum->timed ||
            product->guard != sum->guard)
            continue;
        uses[product->id] = 0;
        sum->map = sum->map == TB_MAP_ADD ? TB_MAP_FMA : TB_MAP_FNMA;
        sum->args = product->args;
        TB_PUSH(sum->args, addend);
        return;
    }
}

static void simplify(TbGraph *graph) {
    int *uses = TB_NEW(int, graph->nodes.count);
    TbNodes live = {0};
    TB_EACH(block, graph->blocks)
        for (int i = 0; i < block->stores.count; i++) keep(&block->stores.items[i].value, uses, &live);
    TB_EACH(node, live) {
        for (int i = 0; i < node->args.count; i++) {
            node->args.items[i] = origin(tb_arg(node, i));
            if (node->windows && i == 0) tb_absorb_view(node);
            keep(&node->args.items[i], uses, &live);
        }
        if (node->guard) keep(&node->guard, uses, &live);
    }
    TB_EACH(node, live) absorb_product(node, uses);
    TB_EACH(block, graph->blocks) {
        TbNodes kept = {0};
        TB_EACH(node, block->nodes)
            if (uses[node->id]) TB_PUSH(kept, node);
        block->nodes = kept;
    }
}

void tb_simplify(TbGraph *graph) {
    tb_split_teams(graph);
    graph->for_bf16 = tb_split_observed(graph);
    if (graph->for_bf16) simplify(graph->for_bf16);
    simplify(graph);
}
