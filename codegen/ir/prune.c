/* Drops what the library offered in case it was wanted. This comes before the state is decided, so that a table which
 * nothing reads takes no memory. */
#include "ir.h"

TbNode *tb_after(TbGraph *graph, TbNode *x, TbNode *wanted) {
    TbNode *first = tb_view(graph, wanted, (TbView){.shape = x->shape});
    TbNode *sum = tb_node(graph, (TbNode){.op = TB_OP_MAP, .map = TB_MAP_ADD, .shape = x->shape}, TB_ARGS(x, first));
    TB_PUSH(graph->orderings, (TbOrdering){sum, wanted});
    return sum;
}

typedef struct {
    bool *nodes, *vars, *orders; /* by id */
    TbNodes reached;
} Needs;

static void need(Needs *needs, TbNode *node) {
    if (!needs->nodes[node->id]) TB_PUSH(needs->reached, node);
    needs->nodes[node->id] = true;
}

static Needs find_needs(const TbGraph *graph) {
    int count = graph->nodes.count;
    Needs needs = {TB_NEW(bool, count), TB_NEW(bool, graph->vars.count), TB_NEW(bool, count), {0}};
    TB_EACH(ordering, graph->orderings) needs.orders[ordering.sum->id] = true;
    do {
        needs.reached.count = 0;
        TB_EACH(block, graph->blocks)
            TB_EACH(store, block->stores)
                if (!store.var->optional || needs.vars[store.var->id]) need(&needs, store.value);
        TB_EACH(node, needs.reached) {
            if (node->var) needs.vars[node->var->id] = true;
            for (int i = 0; i < (needs.orders[node->id] ? 1 : node->args.count); i++) need(&needs, tb_arg(node, i));
        }
    } while (needs.reached.count);
    return needs;
}

void tb_prune(TbGraph *graph) {
    Needs needs = find_needs(graph);
    TB_EACH(ordering, graph->orderings) {
        graph->sees_endings |= needs.nodes[ordering.wanted->id];
        if (needs.nodes[ordering.wanted->id]) continue;
        ordering.sum->map = TB_MAP_DETACH;
        ordering.sum->args.count = 1;
    }
    TB_EACH(block, graph->blocks) {
        TbStores stores = tb_take_stores(block);
        TB_EACH(store, stores)
            if (!store.var->optional || needs.vars[store.var->id]) tb_set_store(block, store.var, store.value);
    }
    TB_EACH(var, graph->vars) {
        if (!var->optional || needs.vars[var->id]) continue;
        *var = (TbVar){.id = var->id, .name = tb_format("unread#%d", var->id), .temporary = true};
    }
}
