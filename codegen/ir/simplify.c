/* Drops the nodes that no store needs, and those that mattered only to shapes or to differentiation. */
#include "ir.h"

static bool only_renames(const TbNode *node) {
    if (node->op == TB_OP_VIEW) return tb_view_is_identity(node->views, tb_size(tb_arg(node, 0)));
    return node->op == TB_OP_MAP && node->map == TB_MAP_DETACH;
}

/* The node that computes `node`. It inherits the name if it has none. */
static TbNode *origin(TbNode *node) {
    for (; only_renames(node); node = tb_arg(node, 0))
        if (!tb_arg(node, 0)->name) tb_arg(node, 0)->name = node->name;
    return node;
}

static void keep(TbNode **use, bool *is_live, TbNodes *live) {
    *use = origin(*use);
    if (!is_live[(*use)->id]) TB_PUSH(*live, *use);
    is_live[(*use)->id] = true;
}

void tb_simplify(TbGraph *graph) {
    bool *is_live = TB_NEW(bool, graph->nodes.count);
    TbNodes live = {0};
    TB_EACH(block, graph->blocks)
        for (int i = 0; i < block->stores.count; i++) keep(&block->stores.items[i].value, is_live, &live);
    TB_EACH(node, live) {
        for (int i = 0; i < node->args.count; i++) keep(&node->args.items[i], is_live, &live);
        if (node->guard) keep(&node->guard, is_live, &live);
    }
    TB_EACH(block, graph->blocks) {
        TbNodes kept = {0};
        TB_EACH(node, block->nodes)
            if (is_live[node->id]) TB_PUSH(kept, node);
        block->nodes = kept;
    }
}
