/* Follows the infinities and NaNs that a spec writes on purpose, such as a masked logit or the start of a running
 * maximum, to the values and variables that they reach. */
#include <math.h>

#include "ir.h"

static unsigned set_of(double number) {
    return isfinite(number) ? 0 : isnan(number) ? TB_NAN : number < 0 ? TB_MINUS_INFINITY : TB_PLUS_INFINITY;
}

static unsigned negated(unsigned set) {
    return (set & TB_NAN) | (set & TB_MINUS_INFINITY ? TB_PLUS_INFINITY : 0) |
           (set & TB_PLUS_INFINITY ? TB_MINUS_INFINITY : 0);
}

static unsigned either_sign(unsigned set) { return set | negated(set); }

static unsigned of_arg(TbMeant meant, const TbNode *node, int index) {
    return index < node->args.count ? meant.nodes[tb_arg(node, index)->id] : 0;
}

static unsigned of_map(TbMeant meant, const TbNode *node) {
    unsigned a = of_arg(meant, node, 0), b = of_arg(meant, node, 1), c = of_arg(meant, node, 2);
    switch (node->map) {
    case TB_MAP_COPY:
    case TB_MAP_DETACH: return a;
    case TB_MAP_NEG: return negated(a);
    case TB_MAP_ABS: return either_sign(a) & ~(unsigned)TB_MINUS_INFINITY;
    case TB_MAP_ADD: return a | b;
    case TB_MAP_SUB: return a | negated(b);
    case TB_MAP_MUL:
    case TB_MAP_FMA:
    case TB_MAP_FNMA: return either_sign(a | b) | c;
    case TB_MAP_DIV: return either_sign(a);
    case TB_MAP_MIN: return (a & b) | ((a | b) & ~(unsigned)TB_PLUS_INFINITY);
    case TB_MAP_MAX: return (a & b) | ((a | b) & ~(unsigned)TB_MINUS_INFINITY);
    case TB_MAP_WHERE: return b | c;
    default: return 0;
    }
}

/* A sum ends the trail: an infinity that gets into one, on its way to a loss or a gradient, is a mistake. */
static unsigned of_node(TbMeant meant, const TbNode *node) {
    unsigned all = 0;
    TB_EACH(arg, node->args) all |= meant.nodes[arg->id];
    switch (node->op) {
    case TB_OP_CONST: return set_of(node->number);
    case TB_OP_LOAD:
    case TB_OP_TAKE: return meant.vars[node->var->id];
    case TB_OP_MAP: return of_map(meant, node);
    case TB_OP_REDUCE:
    case TB_OP_WINDOW_REDUCE:
    case TB_OP_BATCH_REDUCE:
    case TB_OP_TOTAL: return node->map == TB_MAP_MAX ? all : 0;
    case TB_OP_AGENT_REDUCE: /* which may only gather */
    case TB_OP_LOOKUP:
    case TB_OP_PICK:
    case TB_OP_GUARD: return all;
    default: return tb_ops[node->op].moves ? all : 0;
    }
}

static bool add(unsigned *set, unsigned more) {
    bool grows = more & ~*set;
    *set |= more;
    return grows;
}

TbMeant tb_find_meant(const TbGraph *graph) {
    TbMeant meant = {TB_NEW(unsigned, graph->nodes.count), TB_NEW(unsigned, graph->vars.count)};
    for (bool grew = true; grew;) {
        grew = false;
        TB_EACH(node, graph->nodes) grew |= add(&meant.nodes[node->id], of_node(meant, node));
        TB_EACH(block, graph->blocks)
            TB_EACH(store, block->stores) grew |= add(&meant.vars[store.var->id], meant.nodes[store.value->id]);
    }
    return meant;
}
