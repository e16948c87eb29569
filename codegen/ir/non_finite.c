/* Non-finite flags tell the host that a loss or a parameter is no longer finite, at no cost but a few bytes beside
 * the metrics. It then searches the candidate sources of a NaN for the cause. */
#include "ir.h"

/* No sum of finite floats overflows once they are this much smaller, and a NaN or an infinity stays what it was. */
static const double SHRINK = 0x1p-40;

static TbNode *shrunk(TbGraph *graph, TbNode *x) { return TB_MAP(graph, MUL, x, tb_const(graph, SHRINK, TB_SCALAR)); }

void tb_flag_loss(TbGraph *graph, TbNode *loss) {
    int losses = 0;
    TB_EACH(var, graph->vars) losses += var->role == TB_ROLE_NON_FINITE;
    TbVar *flag_var = tb_readback_var(graph, tb_format("%s%d", TB_FLAG_PREFIX, losses + 1), TB_ROLE_NON_FINITE, 0);
    tb_store(graph, flag_var, TB_MAP(graph, ADD, tb_load(graph, flag_var, NULL), shrunk(graph, loss)));
}

/* They join the kernel that ends the iteration. An update never makes a parameter finite again, so once is enough. */
void tb_flag_parameters(TbGraph *graph) {
    bool *changes = TB_NEW(bool, graph->vars.count);
    TbLocation location = graph->location;
    TB_EACH(block, graph->blocks) {
        if (block->entry != TB_ENTRY_TRAIN) continue;
        graph->block = block;
        TB_EACH(store, block->stores) changes[store.var->id] = true;
    }
    for (int id = 0, count = graph->vars.count; id < count; id++) {
        TbVar *parameter = graph->vars.items[id];
        if (parameter->role != TB_ROLE_PARAMETER || !changes[id]) continue;
        graph->location = parameter->location;
        TbVar *flag_var = tb_var(graph, TB_F32, TB_SCALAR, TB_ROLE_NON_FINITE);
        flag_var->name = tb_format("%s%s", TB_FLAG_PREFIX, parameter->name);
        TbNode *terms = shrunk(graph, tb_load(graph, parameter, NULL));
        tb_store(graph, flag_var, tb_reduce(graph, TB_MAP_ADD, terms, 1, tb_size(terms), TB_SCALAR));
    }
    graph->block = NULL;
    graph->location = location;
}

static bool mark(bool *flag, bool wanted) {
    bool changed = wanted && !*flag;
    *flag |= wanted;
    return changed;
}

/* One pass backwards, from the flags. */
static bool spread_causes(const TbBlock *block, TbNanSources causes) {
    bool changed = false;
    TB_EACH(store, block->stores) {
        changed |= mark(&causes.vars[store.var->id], store.var->role == TB_ROLE_NON_FINITE);
        changed |= mark(&causes.nodes[store.value->id], causes.vars[store.var->id]);
    }
    for (int i = block->nodes.count - 1; i >= 0; i--) {
        const TbNode *node = block->nodes.items[i];
        if (!causes.nodes[node->id]) continue;
        if (node->op == TB_OP_LOAD || node->op == TB_OP_TAKE) changed |= mark(&causes.vars[node->var->id], true);
        TB_EACH(arg, node->args) changed |= mark(&causes.nodes[arg->id], true);
    }
    return changed;
}

TbNanSources tb_find_nan_sources(const TbGraph *graph) {
    TbNanSources causes = {TB_NEW(bool, graph->nodes.count), TB_NEW(bool, graph->vars.count)};
    TbMeant meant = tb_find_meant(graph);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = graph->blocks.count - 1; i >= 0; i--)
            if (graph->blocks.items[i]->entry == TB_ENTRY_TRAIN)
                changed |= spread_causes(graph->blocks.items[i], causes);
    }
    /* What an environment gives has its own test, and a guarded value may be anything where it is not wanted. */
    TB_EACH(node, graph->nodes)
        causes.nodes[node->id] &=
            !meant.nodes[node->id] && !node->guard && !tb_calls_environment(node) && node->op != TB_OP_SHUFFLE;
    TB_EACH(var, graph->vars) causes.vars[var->id] &= !meant.vars[var->id] || var->role == TB_ROLE_NON_FINITE;
    return causes;
}
