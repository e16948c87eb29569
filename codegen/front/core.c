/* The `core` table: the IR's builders, as the library calls them. specs/lib/core.d.lua describes each function. */
#include <string.h>

#include "ir/probe.h"
#include "tracer.h"

static TbGraph *graph_of(lua_State *lua) { return tb_tracer(lua)->graph; }

static void push_tensor(lua_State *lua, TbTensor tensor) {
    *(TbTensor *)lua_newuserdatauv(lua, sizeof tensor, 0) = tensor;
    luaL_setmetatable(lua, TB_TENSOR_TYPE);
}

void tb_push_node(lua_State *lua, TbNode *node) { push_tensor(lua, (TbTensor){.node = node}); }

static int give(lua_State *lua, TbNode *node) {
    tb_push_node(lua, node);
    return 1;
}

TbNode *tb_to_node(lua_State *lua, int index) {
    TbGraph *graph = graph_of(lua);
    if (lua_type(lua, index) == LUA_TNUMBER) return tb_const(graph, lua_tonumber(lua, index), TB_SCALAR);
    const TbTensor *tensor = luaL_testudata(lua, index, TB_TENSOR_TYPE);
    const TbVar *initialising = tb_tracer(lua)->initialising;
    if (tensor && tensor->var && !tensor->var->temporary && initialising && tensor->var->id >= initialising->id)
        tb_fail(graph->place, "this initialiser reads '%s', which has no value yet; make that variable first",
                tensor->var->name);
    if (tensor) return tensor->var ? tb_load(graph, tensor->var, NULL) : tb_usable(graph, tensor->node);
    if (lua_isboolean(lua, index))
        tb_fail(graph->place, "a boolean cannot be an operand; Lua's `x == y` and `x ~= y` give one without looking at "
                              "traced values, so write x:eq(y)");
    tb_fail(graph->place, "%sexpected a number or a traced value, but got %s", tb_called_function(lua),
            lua_isnoneornil(lua, index) ? "nil" : tb_format("a %s", luaL_typename(lua, index)));
}

static TbVar *to_var(lua_State *lua, int index) {
    const TbTensor *tensor = luaL_testudata(lua, index, TB_TENSOR_TYPE);
    if (!tensor || !tensor->var) tb_fail(graph_of(lua)->place, "only a Var or a Param can be set");
    return tensor->var;
}

static int to_int(lua_State *lua, int index) { return (int)luaL_checkinteger(lua, index); }

static int item(lua_State *lua, int list, int position) {
    lua_geti(lua, list, position);
    int value = to_int(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static TbShape to_shape(lua_State *lua, int index) {
    TbShape shape = {.rank = (int)luaL_len(lua, index)};
    if (shape.rank > TB_RANK) tb_fail(graph_of(lua)->place, "a value can have at most %d feature axes", TB_RANK);
    for (int axis = 0; axis < shape.rank; axis++) shape.size[axis] = item(lua, index, axis + 1);
    return shape;
}

void tb_push_shape(lua_State *lua, TbShape shape) {
    lua_createtable(lua, shape.rank, 0);
    for (int axis = 0; axis < shape.rank; axis++) {
        lua_pushinteger(lua, shape.size[axis]);
        lua_seti(lua, -2, axis + 1);
    }
}

static TbView to_view(lua_State *lua, TbShape shape, int offset, int strides) {
    TbView view = {.shape = shape, .offset = offset};
    for (int axis = 0; axis < shape.rank && axis < luaL_len(lua, strides); axis++)
        view.stride[axis] = item(lua, strides, axis + 1);
    return view;
}

static TbMap to_map(lua_State *lua, int index) {
    const char *name = luaL_checkstring(lua, index);
    for (int map = 0; map < TB_MAP_COUNT; map++)
        if (strcmp(tb_maps[map].name, name) == 0) return (TbMap)map;
    tb_bug("the library asked for an unknown map, %s", name);
}

static int push_domain(lua_State *lua, TbDomain *domain) {
    if (domain)
        lua_pushlightuserdata(lua, domain);
    else
        lua_pushnil(lua);
    return 1;
}

/* Values */

static int core_tensor(lua_State *lua) { return give(lua, tb_float(graph_of(lua), tb_to_node(lua, 1))); }

static int core_name(lua_State *lua) {
    const TbTensor *tensor = luaL_testudata(lua, 1, TB_TENSOR_TYPE);
    if (tensor && tensor->node) tensor->node->name = tb_format("%s", luaL_tolstring(lua, 2, NULL));
    lua_settop(lua, 1);
    return 1;
}

static int core_shape(lua_State *lua) {
    const TbTensor *tensor = luaL_checkudata(lua, 1, TB_TENSOR_TYPE);
    tb_push_shape(lua, tensor->var ? tensor->var->shape : tensor->node->shape);
    return 1;
}

static int core_map(lua_State *lua) {
    TbMap map = to_map(lua, 1);
    TbNode *args[3];
    for (int i = 0; i < tb_maps[map].arity; i++) args[i] = tb_to_node(lua, i + 2);
    return give(lua, tb_map(graph_of(lua), map, args, tb_maps[map].arity));
}

static int core_iota(lua_State *lua) { return give(lua, tb_iota(graph_of(lua), to_shape(lua, 1))); }

static int core_reshape(lua_State *lua) {
    return give(lua, tb_reshape(graph_of(lua), tb_to_node(lua, 1), to_shape(lua, 2)));
}

static int core_view(lua_State *lua) {
    return give(lua, tb_view(graph_of(lua), tb_to_node(lua, 1), to_view(lua, to_shape(lua, 2), to_int(lua, 3), 4)));
}

static int core_join(lua_State *lua) {
    int count = (int)luaL_len(lua, 2);
    TbNode **parts = TB_NEW(TbNode *, count);
    TbView *views = TB_NEW(TbView, count);
    for (int i = 0; i < count; i++) {
        lua_geti(lua, 2, i + 1);
        parts[i] = tb_to_node(lua, -1);
        lua_pop(lua, 1);
        views[i] = to_view(lua, parts[i]->shape, item(lua, 3, i + 1), 4);
    }
    return give(lua, tb_join(graph_of(lua), to_shape(lua, 1), parts, views, count));
}

static int core_reduce(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 2);
    return give(lua, tb_reduce(graph_of(lua), to_map(lua, 1), x, to_int(lua, 3), to_int(lua, 4), to_shape(lua, 5)));
}

static int core_matmul(lua_State *lua) {
    TbNode *a = tb_to_node(lua, 1), *b = tb_to_node(lua, 2);
    return give(lua, tb_chained_matmul(graph_of(lua), a, b, lua_toboolean(lua, 3)));
}

static int core_lookup(lua_State *lua) {
    TbNode *index = tb_to_node(lua, 1);
    return give(lua, tb_lookup(graph_of(lua), index, tb_to_node(lua, 2)));
}

static int core_random(lua_State *lua) {
    return give(lua, tb_random(graph_of(lua), luaL_checkstring(lua, 1), to_shape(lua, 2), lua_touserdata(lua, 3)));
}

/* Rows and time */

static int core_domain_of(lua_State *lua) { return push_domain(lua, tb_to_node(lua, 1)->domain); }

static int core_domain(lua_State *lua) {
    TbGraph *graph = graph_of(lua);
    const char *name = tb_format("%s", luaL_optstring(lua, 3, "rollout"));
    if (!graph->block) tb_fail(graph->place, "%s %s exists only inside `train`", name[0] == 'a' ? "an" : "a", name);
    tb_block_cut(graph);
    return push_domain(lua, tb_domain(graph, name, to_int(lua, 1), to_int(lua, 2)));
}

static int core_minibatch(lua_State *lua) {
    TbNode *turn = tb_to_node(lua, 3), *priority = lua_isnoneornil(lua, 4) ? NULL : tb_to_node(lua, 4);
    return push_domain(lua, tb_minibatch(graph_of(lua), lua_touserdata(lua, 1), to_int(lua, 2), turn, priority));
}

static int core_picks(lua_State *lua) {
    static const char *const facts[] = {
        [TB_PICKED_ROW] = "row", [TB_PICK_ODDS] = "odds", [TB_PICKED_FIRST] = "first", NULL};
    return give(lua, tb_about_picks(graph_of(lua), lua_touserdata(lua, 1), luaL_checkoption(lua, 2, NULL, facts)));
}

static int core_accumulate(lua_State *lua) {
    tb_accumulate(graph_of(lua), lua_touserdata(lua, 1), to_int(lua, 2));
    return 0;
}

static int core_gather(lua_State *lua) {
    return give(lua, tb_gather(graph_of(lua), tb_to_node(lua, 1), lua_touserdata(lua, 2)));
}

static int core_row(lua_State *lua) { return give(lua, tb_position(graph_of(lua), TB_OP_ROW, lua_touserdata(lua, 1))); }

static int core_time(lua_State *lua) {
    return give(lua, tb_position(graph_of(lua), TB_OP_TIME, lua_touserdata(lua, 1)));
}

static int core_spread(lua_State *lua) {
    return give(lua, tb_spread(graph_of(lua), tb_to_node(lua, 1), lua_touserdata(lua, 2), true));
}

static int core_across(lua_State *lua) {
    return give(lua, tb_across(graph_of(lua), to_map(lua, 1), tb_to_node(lua, 2)));
}

static int core_shift(lua_State *lua) {
    return give(lua, tb_shift_open(graph_of(lua), tb_to_node(lua, 1), lua_touserdata(lua, 2), to_int(lua, 3)));
}

static int core_close(lua_State *lua) {
    tb_shift_close(graph_of(lua), tb_to_node(lua, 1), tb_to_node(lua, 2));
    return 0;
}

static int core_last(lua_State *lua) { return give(lua, tb_last(graph_of(lua), tb_to_node(lua, 1))); }

static int core_guard(lua_State *lua) {
    TbGraph *graph = graph_of(lua);
    graph->guard = tb_to_node(lua, 1);
    lua_pushvalue(lua, 2);
    lua_call(lua, 0, 1);
    give(lua, tb_guard(graph, graph->guard, tb_to_node(lua, -1)));
    graph->guard = NULL;
    return 1;
}

static int core_observe(lua_State *lua) {
    static const char *const sights[] = {[TB_SEE_OBSERVATION] = "observation", [TB_SEE_RULES] = "rules", NULL};
    TbNode *after = tb_to_node(lua, 3), *used = lua_isnoneornil(lua, 4) ? NULL : tb_to_node(lua, 4);
    return give(lua, tb_observe(graph_of(lua), to_var(lua, 1), luaL_checkoption(lua, 2, NULL, sights), after, used));
}

static int core_step(lua_State *lua) {
    TbNode *action = tb_to_node(lua, 2);
    return give(lua, tb_step(graph_of(lua), to_var(lua, 1), action, tb_to_node(lua, 3)));
}

static int core_reset(lua_State *lua) {
    TbNode *where = tb_to_node(lua, 2);
    return give(lua, tb_reset(graph_of(lua), to_var(lua, 1), where, tb_to_node(lua, 3)));
}

/* Variables and effects */

static int core_variable(lua_State *lua) {
    static const char *const kinds[] = {"parameter", "float", "counter", "bytes", "eval_reward", "eval_done", NULL};
    static const struct {
        TbDtype dtype;
        TbRole role;
    } facts[] = {{TB_F32, TB_ROLE_PARAMETER}, {TB_F32, TB_ROLE_NONE},        {TB_I64, TB_ROLE_NONE},
                 {TB_U8, TB_ROLE_NONE},       {TB_F32, TB_ROLE_EVAL_REWARD}, {TB_F32, TB_ROLE_EVAL_DONE}};
    int kind = luaL_checkoption(lua, 1, NULL, kinds);
    TbVar *var = tb_var(graph_of(lua), facts[kind].dtype, to_shape(lua, 2), facts[kind].role);
    var->rows = (int)luaL_optinteger(lua, 4, 0);
    var->steps = (int)luaL_optinteger(lua, 5, 0);
    if (var->steps && var->role != TB_ROLE_NONE) var->name = tb_format("evaluate.%s", strchr(kinds[kind], '_') + 1);
    lua_settop(lua, 3);
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_INITS);
    lua_pushvalue(lua, 3);
    lua_seti(lua, -2, var->id);
    push_tensor(lua, (TbTensor){.var = var});
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, var);
    return 1;
}

static int core_temporary(lua_State *lua) {
    TbVar *var = tb_temporary(graph_of(lua), to_shape(lua, 1));
    var->rows = to_int(lua, 2);
    var->steps = to_int(lua, 3);
    push_tensor(lua, (TbTensor){.var = var});
    return 1;
}

static int core_rival(lua_State *lua) {
    const TbVar *original = lua_isnoneornil(lua, 1) ? NULL : to_var(lua, 1);
    TbVar *var = tb_var(graph_of(lua), TB_F32, original ? original->shape : TB_SCALAR,
                        original ? TB_ROLE_RIVAL : TB_ROLE_VERSUS);
    var->name = original ? "" : "evaluate.versus";
    var->rival_of = original;
    push_tensor(lua, (TbTensor){.var = var});
    return 1;
}

static int core_freeze(lua_State *lua) {
    TbVar *var = to_var(lua, 1);
    var->frozen = var->role == TB_ROLE_PARAMETER;
    lua_pushboolean(lua, var->frozen);
    return 1;
}

/* Asks the Lua function that core_with_stand_ins left in the registry. */
static TbVar *ask_for_stand_in(void *context, TbVar *var) {
    lua_State *lua = context;
    TbGraph *graph = graph_of(lua);
    graph->stand_in = NULL;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &graph->stand_in);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, var);
    lua_call(lua, 1, 1);
    var = to_var(lua, -1);
    lua_pop(lua, 1);
    graph->stand_in = ask_for_stand_in;
    return var;
}

static int core_with_stand_ins(lua_State *lua) {
    TbGraph *graph = graph_of(lua);
    lua_pushvalue(lua, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &graph->stand_in);
    graph->stand_in = ask_for_stand_in;
    graph->stand_in_context = lua;
    lua_settop(lua, 2);
    lua_call(lua, 0, 1);
    graph->stand_in = NULL;
    return 1;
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
    return give(lua, tb_load(graph_of(lua), to_var(lua, 1), lua_touserdata(lua, 2)));
}

static int core_store(lua_State *lua) {
    TbVar *var = to_var(lua, 1);
    if (var->rows && !lua_toboolean(lua, 3))
        tb_fail(graph_of(lua)->place, "this variable has a row for each environment, and only its rollout can set it");
    tb_store(graph_of(lua), var, tb_to_node(lua, 2));
    return 0;
}

static int core_scatter(lua_State *lua) {
    TbNode *value = tb_to_node(lua, 2);
    tb_scatter(graph_of(lua), to_var(lua, 1), value, tb_to_node(lua, 3));
    return 0;
}

static int core_cut(lua_State *lua) {
    tb_block_cut(graph_of(lua));
    return 0;
}

static int core_metric(lua_State *lua) {
    tb_metric(graph_of(lua), tb_format("%s", luaL_checkstring(lua, 1)), tb_to_node(lua, 2));
    return 0;
}

static int core_loop(lua_State *lua) { return give(lua, tb_loop_begin(graph_of(lua), to_int(lua, 1))); }

static int core_phase(lua_State *lua) { return give(lua, tb_phase_begin(graph_of(lua), to_int(lua, 1))); }

static int core_end_loop(lua_State *lua) {
    tb_loop_end(graph_of(lua), tb_to_node(lua, 1)->loop);
    return 0;
}

static int core_probing(lua_State *lua) {
    lua_pushboolean(lua, tb_tracer(lua)->options->probe);
    return 1;
}

static int core_claim(lua_State *lua) {
    tb_probe_claim(graph_of(lua), luaL_checkstring(lua, 1), tb_to_node(lua, 2));
    return 0;
}

static int core_gradients(lua_State *lua) {
    TbNode *loss = tb_to_node(lua, 1);
    TbGradients gradients = tb_gradients(graph_of(lua), loss);
    if (tb_tracer(lua)->options->probe) tb_probe_gradients(graph_of(lua), loss, gradients);
    lua_newtable(lua);
    TB_EACH(gradient, gradients) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, gradient.var);
        tb_push_node(lua, gradient.value);
        lua_rawset(lua, -3);
    }
    return 1;
}

static int core_entry(lua_State *lua) {
    const TbBlock *block = graph_of(lua)->block;
    lua_pushstring(lua, block ? tb_entry_name(block->entry) : NULL);
    return 1;
}

/* Errors */

static int core_fail(lua_State *lua) { tb_fail(graph_of(lua)->place, "%s", luaL_checkstring(lua, 1)); }

static int core_suggest(lua_State *lua) {
    TbNames names = {0};
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING) TB_PUSH(names, lua_tostring(lua, -2));
    lua_pushstring(lua, tb_suggest(luaL_tolstring(lua, 1, NULL), names.items, names.count));
    return 1;
}

static const luaL_Reg functions[] = {
    {"tensor", core_tensor},
    {"name", core_name},
    {"shape", core_shape},
    {"map", core_map},
    {"iota", core_iota},
    {"reshape", core_reshape},
    {"view", core_view},
    {"join", core_join},
    {"reduce", core_reduce},
    {"matmul", core_matmul},
    {"lookup", core_lookup},
    {"random", core_random},
    {"domain_of", core_domain_of},
    {"domain", core_domain},
    {"minibatch", core_minibatch},
    {"picks", core_picks},
    {"accumulate", core_accumulate},
    {"gather", core_gather},
    {"row", core_row},
    {"time", core_time},
    {"spread", core_spread},
    {"across", core_across},
    {"shift", core_shift},
    {"close", core_close},
    {"last", core_last},
    {"guard", core_guard},
    {"observe", core_observe},
    {"step", core_step},
    {"reset", core_reset},
    {"variable", core_variable},
    {"temporary", core_temporary},
    {"rival", core_rival},
    {"freeze", core_freeze},
    {"with_stand_ins", core_with_stand_ins},
    {"parameters_in", tb_lua_parameters_in},
    {"variable_id", core_variable_id},
    {"load", core_load},
    {"store", core_store},
    {"scatter", core_scatter},
    {"cut", core_cut},
    {"metric", core_metric},
    {"phase", core_phase},
    {"loop", core_loop},
    {"end_loop", core_end_loop},
    {"probing", core_probing},
    {"claim", core_claim},
    {"gradients", core_gradients},
    {"entry", core_entry},
    {"fail", core_fail},
    {"suggest", core_suggest},
    {"place", tb_lua_place},
    {"at", tb_lua_at},
    {"hyper", tb_lua_hyper},
    {"fix", tb_lua_fix},
    {"environment", tb_lua_environment},
    {NULL, NULL},
};

static void set_formula(lua_State *lua, const char *name, TbVar *var) {
    tb_push_node(lua, tb_load(graph_of(lua), var, NULL));
    lua_setfield(lua, -2, name);
}

void tb_open_core(lua_State *lua) {
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    luaL_newmetatable(lua, TB_TENSOR_TYPE);
    lua_setfield(lua, -2, "tensor_metatable");
    lua_newtable(lua);
    lua_setfield(lua, -2, "entries");
    set_formula(lua, "iteration", graph_of(lua)->iteration);
    set_formula(lua, "iterations", graph_of(lua)->iterations);
    set_formula(lua, "greedy", graph_of(lua)->greedy);
}
