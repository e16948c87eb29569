/* The part of the `core` table that makes and sets variables, and opens loops and phases. */
#include <string.h>

#include "tracer.h"

/* The registry keeps it, so that a variable is always the same key of a table. */
static void push_variable(lua_State *lua, TbVar *var) {
    tb_push_tensor(lua, (TbTensor){.var = var});
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, var);
}

static int core_variable(lua_State *lua) {
    static const char *const kinds[] = {"parameter", "float",       "counter",  "episode", "eval_reward",
                                        "eval_done", "eval_action", "eval_log", NULL};
    static const struct {
        TbDtype dtype;
        TbRole role;
    } facts[] = {{TB_F32, TB_ROLE_PARAMETER},   {TB_F32, TB_ROLE_NONE},        {TB_I64, TB_ROLE_NONE},
                 {TB_F32, TB_ROLE_EPISODE},     {TB_F32, TB_ROLE_EVAL_REWARD}, {TB_F32, TB_ROLE_EVAL_DONE},
                 {TB_F32, TB_ROLE_EVAL_ACTION}, {TB_F32, TB_ROLE_EVAL_LOG}};
    int kind = luaL_checkoption(lua, 1, NULL, kinds);
    TbVar *var = tb_var(tb_graph_of(lua), facts[kind].dtype, tb_to_shape(lua, 2), facts[kind].role);
    var->rows = (int)luaL_optinteger(lua, 4, 0);
    var->steps = (int)luaL_optinteger(lua, 5, 0);
    var->optional = lua_toboolean(lua, 6);
    if (var->steps && var->role != TB_ROLE_NONE) var->name = tb_format("evaluate.%s", strchr(kinds[kind], '_') + 1);
    lua_settop(lua, 3);
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_INITS);
    lua_pushvalue(lua, 3);
    lua_seti(lua, -2, var->id);
    push_variable(lua, var);
    return 1;
}

static int core_twin(lua_State *lua) {
    const TbVar *original = tb_to_var(lua, 1);
    TbVar *var = tb_var(tb_graph_of(lua), TB_F32, original->shape, TB_ROLE_NONE);
    var->copy_of = original;
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_INITS);
    lua_pushvalue(lua, 1);
    lua_seti(lua, -2, var->id);
    push_variable(lua, var);
    return 1;
}

static int core_unmade(lua_State *lua) {
    tb_push_tensor(lua, (TbTensor){0});
    return 1;
}

static int core_become(lua_State *lua) {
    TbTensor *unmade = luaL_checkudata(lua, 1, TB_TENSOR_TYPE);
    unmade->var = tb_to_var(lua, 2);
    lua_settop(lua, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, unmade->var);
    return 0;
}

static int core_replaced(lua_State *lua) {
    TB_PUSH(tb_tracer(lua)->replaced, tb_to_var(lua, 1));
    return 0;
}

static int core_environments(lua_State *lua) {
    TbVar *var = tb_make_environments(tb_graph_of(lua), tb_to_int(lua, 1));
    push_variable(lua, var);
    return 1;
}

static int core_temporary(lua_State *lua) {
    TbVar *var = tb_temporary(tb_graph_of(lua), tb_to_shape(lua, 1));
    var->rows = tb_to_int(lua, 2);
    var->steps = tb_to_int(lua, 3);
    tb_push_tensor(lua, (TbTensor){.var = var});
    return 1;
}

static TbPort to_port(lua_State *lua) {
    return lua_isstring(lua, 1) ? (TbPort){.name = tb_format("%s", lua_tostring(lua, 1))}
                                : (TbPort){.state = tb_to_var(lua, 1)};
}

static int core_input(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    TbPort port = to_port(lua);
    TbVar *var = tb_temporary(graph, port.shape = tb_to_shape(lua, 2));
    var->rows = var->steps = 1;
    port.optional = lua_toboolean(lua, 4);
    port.node = tb_load(graph, var, lua_touserdata(lua, 3));
    TB_PUSH(graph->inputs, port);
    return tb_give(lua, port.node);
}

static int core_output(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    TbPort port = to_port(lua);
    port.node = tb_float(graph, tb_to_node(lua, 2));
    port.shape = port.node->shape;
    TB_PUSH(graph->outputs, port);
    return 0;
}

static int core_rival(lua_State *lua) {
    const TbVar *original = lua_isnoneornil(lua, 1) ? NULL : tb_to_var(lua, 1);
    TbVar *var = tb_var(tb_graph_of(lua), TB_F32, original ? original->shape : TB_SCALAR,
                        original ? TB_ROLE_RIVAL : TB_ROLE_VERSUS);
    var->name = original ? "" : "evaluate.versus";
    var->rival_of = original;
    tb_push_tensor(lua, (TbTensor){.var = var});
    return 1;
}

static int core_freeze(lua_State *lua) {
    TbVar *var = tb_to_var(lua, 1);
    var->frozen = var->role == TB_ROLE_PARAMETER;
    lua_pushboolean(lua, var->frozen);
    return 1;
}

static int core_place_raw(lua_State *lua) {
    tb_to_var(lua, 1)->raw_place = luaL_checkinteger(lua, 2) + 1;
    return 0;
}

/* Asks the Lua function that core_stand_in left in the registry. */
static TbVar *ask_for_stand_in(void *context, TbVar *var) {
    lua_State *lua = context;
    TbGraph *graph = tb_graph_of(lua);
    graph->stand_in = NULL;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &graph->stand_in);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, var) == LUA_TNIL) {
        lua_pop(lua, 1);
        push_variable(lua, var);
    }
    lua_pushboolean(lua, var->role == TB_ROLE_SETTING);
    lua_call(lua, 2, 1);
    var = tb_to_var(lua, -1);
    lua_pop(lua, 1);
    graph->stand_in = ask_for_stand_in;
    return var;
}

static int core_stand_in(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    lua_settop(lua, 1);
    graph->stand_in = lua_isnil(lua, 1) ? NULL : ask_for_stand_in;
    graph->stand_in_context = lua;
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &graph->stand_in);
    return 0;
}

static int core_variable_id(lua_State *lua) {
    const TbTensor *tensor = luaL_testudata(lua, 1, TB_TENSOR_TYPE);
    if (tensor && tensor->var)
        lua_pushinteger(lua, tensor->var->id);
    else
        lua_pushnil(lua);
    return 1;
}

static int core_load(lua_State *lua) {
    return tb_give(lua, tb_load(tb_graph_of(lua), tb_to_var(lua, 1), lua_touserdata(lua, 2)));
}

static int core_store(lua_State *lua) {
    TbVar *var = tb_to_var(lua, 1);
    if (var->rows && !lua_toboolean(lua, 3))
        tb_fail(tb_graph_of(lua)->location,
                "this variable has a row for each environment, and only its rollout can set it");
    tb_store(tb_graph_of(lua), var, tb_to_node(lua, 2));
    return 0;
}

static int core_scatter(lua_State *lua) {
    TbNode *value = tb_to_node(lua, 2);
    tb_scatter(tb_graph_of(lua), tb_to_var(lua, 1), value, tb_to_node(lua, 3));
    return 0;
}

static int core_cut(lua_State *lua) {
    lua_pushlightuserdata(lua, tb_graph_of(lua)->block);
    tb_block_cut(tb_graph_of(lua));
    return 1;
}

static int core_amend(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    TbBlock *current = graph->block;
    graph->block = lua_touserdata(lua, 1);
    lua_settop(lua, 2);
    lua_call(lua, 0, 0);
    graph->block = current;
    return 0;
}

static int core_metric(lua_State *lua) {
    TbNode *counts = lua_isnoneornil(lua, 4) ? NULL : tb_to_node(lua, 4);
    TbMetricSum *sum =
        tb_metric(tb_graph_of(lua), tb_format("%s", luaL_checkstring(lua, 1)), tb_to_node(lua, 2), counts);
    sum->tag = tb_format("%s", luaL_optstring(lua, 3, sum->tag));
    return 0;
}

static int core_loop(lua_State *lua) { return tb_give(lua, tb_loop_begin(tb_graph_of(lua), tb_to_int(lua, 1))); }

static int core_phase(lua_State *lua) { return tb_give(lua, tb_phase_begin(tb_graph_of(lua), tb_to_int(lua, 1))); }

static int core_conditional(lua_State *lua) {
    return tb_give(lua, tb_conditional_begin(tb_graph_of(lua), tb_to_node(lua, 1)));
}

static int core_end_loop(lua_State *lua) {
    tb_loop_end(tb_graph_of(lua), tb_to_node(lua, 1)->loop);
    return 0;
}

static int core_probing(lua_State *lua) {
    lua_pushboolean(lua, tb_tracer(lua)->options->probe);
    return 1;
}

static int core_claim(lua_State *lua) {
    tb_probe_claim(tb_graph_of(lua), luaL_checkstring(lua, 1), tb_to_node(lua, 2));
    return 0;
}

static int core_gradients(lua_State *lua) {
    TbNode *loss = tb_to_node(lua, 1);
    TbGradients gradients = tb_gradients(tb_graph_of(lua), loss);
    tb_flag_loss(tb_graph_of(lua), loss);
    if (tb_tracer(lua)->options->probe) tb_probe_gradients(tb_graph_of(lua), loss, gradients);
    lua_newtable(lua);
    TB_EACH(gradient, gradients) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, gradient.var);
        tb_push_node(lua, gradient.value);
        lua_rawset(lua, -3);
    }
    return 1;
}

static int core_entry(lua_State *lua) {
    const TbBlock *block = tb_graph_of(lua)->block;
    lua_pushstring(lua, block ? tb_entry_name(block->entry) : NULL);
    return 1;
}

const luaL_Reg tb_lua_effects[] = {
    {"variable", core_variable},
    {"twin", core_twin},
    {"unmade", core_unmade},
    {"become", core_become},
    {"replaced", core_replaced},
    {"environments", core_environments},
    {"temporary", core_temporary},
    {"input", core_input},
    {"output", core_output},
    {"rival", core_rival},
    {"freeze", core_freeze},
    {"place_raw", core_place_raw},
    {"stand_in", core_stand_in},
    {"contents", tb_lua_contents},
    {"parameters_in", tb_lua_parameters_in},
    {"variable_id", core_variable_id},
    {"load", core_load},
    {"store", core_store},
    {"scatter", core_scatter},
    {"cut", core_cut},
    {"amend", core_amend},
    {"metric", core_metric},
    {"phase", core_phase},
    {"conditional", core_conditional},
    {"loop", core_loop},
    {"end_loop", core_end_loop},
    {"probing", core_probing},
    {"claim", core_claim},
    {"gradients", core_gradients},
    {"entry", core_entry},
    {NULL, NULL},
};
