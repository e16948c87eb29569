/* The part of the `core` table that copies a step of another spec's policy into this graph: see specs/lib/rl/rival.lua.
 */
#include "tracer.h"

/* Its inputs before those that it carries from step to step. */
enum { OBSERVED = 4 };

static const TbGraph *rival_of(lua_State *lua) { return tb_tracer(lua)->options->rival; }

static int core_has_rival(lua_State *lua) {
    lua_pushboolean(lua, rival_of(lua) != NULL);
    return 1;
}

static int core_rival_memory(lua_State *lua) {
    const TbGraph *rival = rival_of(lua);
    int rows = tb_to_int(lua, 1);
    lua_newtable(lua);
    for (int i = OBSERVED; i < rival->inputs.count; i++) {
        TbVar *var = tb_var(tb_graph_of(lua), TB_F32, rival->inputs.items[i].shape, TB_ROLE_EPISODE);
        var->name = tb_format(TB_RIVAL_PREFIX "memory#%d", i - OBSERVED);
        var->rows = rows;
        tb_push_tensor(lua, (TbTensor){.var = var});
        lua_seti(lua, -2, i - OBSERVED + 1);
    }
    return 1;
}

typedef struct {
    TbGraph *graph;
    TbDomain *domain;
    TbNode **nodes; /* by the rival's ids, like `vars` */
    TbVar **vars;
} Copy;

static TbVar *copy_variable(Copy *copy, const TbVar *var) {
    if (var->role == TB_ROLE_GREEDY) return copy->graph->greedy;
    if (!copy->vars[var->id]) {
        copy->vars[var->id] = tb_var(copy->graph, var->dtype, var->shape, TB_ROLE_RIVAL);
        copy->vars[var->id]->name = tb_format(TB_RIVAL_PREFIX "%s", var->name);
    }
    return copy->vars[var->id];
}

static TbNode *copy_node(Copy *copy, const TbNode *node) {
    TbGraph *graph = copy->graph;
    TbDomain *domain = node->domain ? copy->domain : NULL;
    if (node->op == TB_OP_LOAD) return tb_load(graph, copy_variable(copy, node->var), NULL);
    if (node->op == TB_OP_RANDOM) return tb_random(graph, "rival", node->shape, domain);
    if (node->op == TB_OP_SHIFT || node->op == TB_OP_LAST || tb_crosses_rows(node))
        tb_fail((TbLocation){0},
                "the other side's policy cannot play here: its `%s` of %s needs more than one step of one seat",
                tb_ops[node->op].name, tb_line_text(node->location));
    TbNodes args = {0};
    TB_EACH(arg, node->args) TB_PUSH(args, copy->nodes[arg->id]);
    TbNode twin = *node;
    twin.domain = domain;
    twin.var = NULL;
    return tb_node(graph, twin, args.items, args.count);
}

bool *tb_nodes_of_ports(const TbGraph *graph) {
    bool *needed = TB_NEW(bool, graph->nodes.count);
    TB_EACH(output, graph->outputs) needed[output.node->id] = true;
    for (int id = graph->nodes.count - 1; id >= 0; id--)
        TB_EACH(arg, graph->nodes.items[id]->args)
            needed[arg->id] |= needed[id] && graph->nodes.items[id]->op != TB_OP_RANDOM;
    return needed;
}

static int core_rival_step(lua_State *lua) {
    const TbGraph *rival = rival_of(lua);
    Copy copy = {tb_graph_of(lua), NULL, TB_NEW(TbNode *, rival->nodes.count), TB_NEW(TbVar *, rival->vars.count)};
    TB_EACH(input, rival->inputs) {
        lua_geti(lua, 1, input_at + 1);
        TbNode *given = tb_to_node(lua, -1);
        lua_pop(lua, 1);
        if (!copy.domain) copy.domain = given->domain;
        copy.nodes[input.node->id] = tb_reshape(copy.graph, given, input.shape);
    }
    const bool *needed = tb_nodes_of_ports(rival);
    TB_EACH(node, rival->nodes)
        if (needed[node->id] && !copy.nodes[node->id]) copy.nodes[node->id] = copy_node(&copy, node);
    lua_newtable(lua);
    TB_EACH(output, rival->outputs) {
        tb_push_node(lua, tb_spread(copy.graph, copy.nodes[output.node->id], copy.domain, true));
        lua_seti(lua, -2, output_at + 1);
    }
    return 1;
}

const luaL_Reg tb_lua_rival[] = {
    {"has_rival", core_has_rival},
    {"rival_memory", core_rival_memory},
    {"rival_step", core_rival_step},
    {NULL, NULL},
};
