/* bf16 keeps 8 bits of a number, so it cannot tell an observation of 1000 from one of 1001. In the graph that bf16
 * plans are made from, a product takes such an operand in two parts, which keep 16 bits between them. */
#include "ir.h"

/* Whether it comes from a variable without rows, such as a running mean. */
static bool is_centre(const TbNode *node) {
    while (node->op == TB_OP_VIEW) node = tb_arg(node, 0);
    return node->op == TB_OP_LOAD && !node->domain && node->var->role == TB_ROLE_NONE;
}

static bool is_observed(const TbNode *node, const bool *nodes, const bool *vars) {
    bool any = false, all = true;
    TB_EACH(arg, node->args) {
        if (tb_is_map(node, TB_MAP_WHERE) && !arg_at) continue;
        any |= nodes[arg->id];
        all &= nodes[arg->id] || !arg->domain;
    }
    if (node->op == TB_OP_OBSERVE) return !tb_sees_rules(node);
    if (node->op == TB_OP_LOAD || node->op == TB_OP_TAKE) return node->domain && vars[node->var->id];
    if (node->op == TB_OP_PICK) return nodes[tb_arg(node, 1)->id];
    if (node->op == TB_OP_AGENT_REDUCE) return any;
    if (node->op != TB_OP_MAP) return tb_ops[node->op].moves && any;
    switch (node->map) {
    case TB_MAP_WHERE: return any;
    case TB_MAP_SUB: return any && all && !is_centre(tb_arg(node, 1));
    case TB_MAP_COPY:
    case TB_MAP_DETACH:
    case TB_MAP_NEG:
    case TB_MAP_ABS:
    case TB_MAP_ADD:
    case TB_MAP_MUL:
    case TB_MAP_DIV:
    case TB_MAP_MIN:
    case TB_MAP_MAX: return any && all && !node->adjoint;
    default: return false;
    }
}

const bool *tb_find_observed(const TbGraph *graph) {
    bool *nodes = TB_NEW(bool, graph->nodes.count), *vars = TB_NEW(bool, graph->vars.count);
    const TbEnvironment *environment = graph->environment;
    for (bool again = environment && !environment->byte_observations && !environment->says_bf16; again;) {
        again = false;
        TB_EACH(node, graph->nodes) {
            if (nodes[node->id] || !is_observed(node, nodes, vars)) continue;
            nodes[node->id] = again = true;
        }
        TB_EACH(block, graph->blocks)
            TB_EACH(store, block->stores) vars[store.var->id] |= nodes[store.value->id];
    }
    return nodes;
}

int tb_observed_operand(const TbNode *node, const bool *observed) {
    if (!tb_ops[node->op].multiplies) return -1;
    return observed[tb_arg(node, 0)->id] ? 0 : observed[tb_arg(node, 1)->id] ? 1 : -1;
}

/* By Veltkamp's method, the high part is exact in bf16. A view stays next to its product, to be read in place. */
static TbNode *part_of(TbGraph *graph, TbNode *x, bool low) {
    if (x->op == TB_OP_VIEW) return tb_view(graph, part_of(graph, tb_arg(x, 0), low), *x->views);
    TbNode *spread = TB_MAP(graph, MUL, x, tb_const(graph, 0x1p16 + 1, TB_SCALAR));
    TbNode *high = TB_MAP(graph, SUB, spread, TB_MAP(graph, SUB, spread, x));
    return low ? TB_MAP(graph, SUB, x, high) : high;
}

static TbNode *in_two_parts(TbGraph *graph, TbNode product, TbNodes args, int operand) {
    TbNode *x = args.items[operand], *parts[2];
    for (int low = 0; low < 2; low++) {
        const TbNode *adjoint = graph->adjoint;
        graph->adjoint = NULL;
        args.items[operand] = part_of(graph, x, low);
        graph->adjoint = adjoint;
        parts[low] = tb_node(graph, product, args.items, args.count);
    }
    return TB_MAP(graph, ADD, parts[0], parts[1]);
}

static TbNode *copy_node(TbGraph *copy, const TbNode *node, TbNode *const *copies, const bool *observed) {
    copy->block = node->block ? copy->blocks.items[node->block->id] : NULL;
    copy->guard = node->guard ? copies[node->guard->id] : NULL;
    copy->adjoint = node->adjoint ? copies[node->adjoint->id] : NULL;
    copy->location = node->location;
    TbNodes args = {TB_NEW(TbNode *, node->args.count), node->op == TB_OP_SHIFT ? 1 : node->args.count};
    for (int i = 0; i < args.count; i++) args.items[i] = copies[tb_arg(node, i)->id];
    int operand = tb_observed_operand(node, observed);
    const TbNode *sum = node->op == TB_OP_TOTAL ? tb_arg(node, 0) : NULL;
    if (sum && tb_observed_operand(sum, observed) >= 0) {
        TbNodes halves = copies[sum->id]->args;
        return TB_MAP(copy, ADD, tb_node(copy, *node, halves.items, 1), tb_node(copy, *node, halves.items + 1, 1));
    }
    return operand < 0 ? tb_node(copy, *node, args.items, args.count) : in_two_parts(copy, *node, args, operand);
}

TbGraph *tb_split_observed(const TbGraph *graph) {
    const bool *observed = tb_find_observed(graph);
    if (!TB_ANY(node, graph->nodes, tb_observed_operand(node, observed) >= 0)) return NULL;
    TbGraph *copy = tb_graph_without_nodes(graph);
    TbNode **copies = TB_NEW(TbNode *, graph->nodes.count);
    TB_EACH(node, graph->nodes) copies[node->id] = copy_node(copy, node, copies, observed);
    TB_EACH(node, graph->nodes)
        if (node->op == TB_OP_SHIFT && node->args.count > 1)
            TB_PUSH(copies[node->id]->args, copies[tb_arg(node, 1)->id]);
    TB_EACH(block, graph->blocks)
        TB_EACH(store, block->stores) tb_set_store(copy->blocks.items[block->id], store.var, copies[store.value->id]);
    return copy;
}
