/* The `core` table: the IR's builders, as the library calls them. specs/lib/core.d.lua describes each function. */
#include <string.h>

#include "tracer.h"

static TbView to_view(lua_State *lua, TbShape shape, int offset, int strides) {
    TbView view = {.shape = shape, .offset = offset};
    for (int axis = 0; axis < shape.rank && axis < luaL_len(lua, strides); axis++)
        view.stride[axis] = tb_list_item(lua, strides, axis + 1);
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

static int core_tensor(lua_State *lua) { return tb_give(lua, tb_float(tb_graph_of(lua), tb_to_node(lua, 1))); }

static int core_name(lua_State *lua) {
    const TbTensor *tensor = luaL_testudata(lua, 1, TB_TENSOR_TYPE);
    if (tensor && tensor->node) tensor->node->name = tb_format("%s", luaL_tolstring(lua, 2, NULL));
    lua_settop(lua, 1);
    return 1;
}

static int core_shape(lua_State *lua) {
    const TbTensor *tensor = tb_made(lua, luaL_checkudata(lua, 1, TB_TENSOR_TYPE));
    tb_push_shape(lua, tensor->var ? tensor->var->shape : tensor->node->shape);
    return 1;
}

static int core_map(lua_State *lua) {
    TbMap map = to_map(lua, 1);
    TbNode *args[3];
    for (int i = 0; i < tb_maps[map].arity; i++) args[i] = tb_to_node(lua, i + 2);
    return tb_give(lua, tb_map(tb_graph_of(lua), map, args, tb_maps[map].arity));
}

static int core_iota(lua_State *lua) { return tb_give(lua, tb_iota(tb_graph_of(lua), tb_to_shape(lua, 1))); }

static int core_reshape(lua_State *lua) {
    return tb_give(lua, tb_reshape(tb_graph_of(lua), tb_to_node(lua, 1), tb_to_shape(lua, 2)));
}

static int core_view(lua_State *lua) {
    return tb_give(
        lua, tb_view(tb_graph_of(lua), tb_to_node(lua, 1), to_view(lua, tb_to_shape(lua, 2), tb_to_int(lua, 3), 4)));
}

static int core_join(lua_State *lua) {
    int count = (int)luaL_len(lua, 2);
    TbNode **parts = TB_NEW(TbNode *, count);
    TbView *views = TB_NEW(TbView, count);
    for (int i = 0; i < count; i++) {
        lua_geti(lua, 2, i + 1);
        parts[i] = tb_to_node(lua, -1);
        lua_pop(lua, 1);
        views[i] = to_view(lua, parts[i]->shape, tb_list_item(lua, 3, i + 1), 4);
    }
    return tb_give(lua, tb_join(tb_graph_of(lua), tb_to_shape(lua, 1), parts, views, count));
}

static int core_reduce(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 2);
    return tb_give(
        lua, tb_reduce(tb_graph_of(lua), to_map(lua, 1), x, tb_to_int(lua, 3), tb_to_int(lua, 4), tb_to_shape(lua, 5)));
}

static int core_prefix_sum(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 1);
    return tb_give(lua, tb_prefix_sum(tb_graph_of(lua), x, tb_to_int(lua, 2), tb_to_int(lua, 3), false));
}

static int core_matmul(lua_State *lua) {
    TbNode *a = tb_to_node(lua, 1), *b = tb_to_node(lua, 2);
    return tb_give(lua, tb_chained_matmul(tb_graph_of(lua), a, b, lua_toboolean(lua, 3)));
}

static int core_lookup(lua_State *lua) {
    TbNode *index = tb_to_node(lua, 1);
    return tb_give(lua, tb_lookup(tb_graph_of(lua), index, tb_to_node(lua, 2)));
}

static int core_random(lua_State *lua) {
    return tb_give(lua,
                   tb_random(tb_graph_of(lua), luaL_checkstring(lua, 1), tb_to_shape(lua, 2), lua_touserdata(lua, 3)));
}

/* Rows and time */

static int core_domain_of(lua_State *lua) { return push_domain(lua, tb_to_node(lua, 1)->domain); }

static int core_domain(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    const char *name = tb_format("%s", luaL_optstring(lua, 3, "rollout"));
    if (!graph->block) tb_fail(graph->location, "%s %s exists only inside `train`", name[0] == 'a' ? "an" : "a", name);
    if (!lua_toboolean(lua, 5)) tb_block_cut(graph);
    TbDomain *domain = tb_domain(graph, name, tb_to_int(lua, 1), tb_to_int(lua, 2));
    domain->slots = (int)luaL_optinteger(lua, 4, 0);
    return push_domain(lua, domain);
}

static int core_minibatch(lua_State *lua) {
    TbDraw draw = {lua_touserdata(lua, 1), tb_to_int(lua, 2), lua_toboolean(lua, 3), .index = tb_to_node(lua, 4)};
    draw.priority = lua_isnoneornil(lua, 5) ? NULL : tb_to_node(lua, 5);
    draw.filled = lua_isnoneornil(lua, 6) ? NULL : tb_to_node(lua, 6);
    draw.agents = (int)luaL_optinteger(lua, 7, 1);
    return push_domain(lua, tb_minibatch(tb_graph_of(lua), draw));
}

static int core_keep_together(lua_State *lua) {
    tb_keep_together(lua_touserdata(lua, 1), tb_to_int(lua, 2));
    return 0;
}

static int core_sampled(lua_State *lua) {
    static const char *const facts[] = {
        [TB_SAMPLE_INDEX] = "row", [TB_SAMPLE_ODDS] = "odds", [TB_SAMPLE_IS_FIRST] = "first", NULL};
    return tb_give(lua,
                   tb_sample_fact(tb_graph_of(lua), lua_touserdata(lua, 1), luaL_checkoption(lua, 2, NULL, facts)));
}

static int core_accumulate(lua_State *lua) {
    tb_accumulate(tb_graph_of(lua), lua_touserdata(lua, 1), tb_to_int(lua, 2));
    return 0;
}

static int core_gather(lua_State *lua) {
    return tb_give(lua, tb_gather(tb_graph_of(lua), tb_to_node(lua, 1), lua_touserdata(lua, 2)));
}

static int core_row(lua_State *lua) {
    return tb_give(lua, tb_position(tb_graph_of(lua), TB_OP_ROW, lua_touserdata(lua, 1)));
}

static int core_time(lua_State *lua) {
    return tb_give(lua, tb_position(tb_graph_of(lua), TB_OP_TIME, lua_touserdata(lua, 1)));
}

static int core_spread(lua_State *lua) {
    return tb_give(lua, tb_spread(tb_graph_of(lua), tb_to_node(lua, 1), lua_touserdata(lua, 2), true));
}

static int core_batch_reduce(lua_State *lua) {
    return tb_give(lua, tb_batch_reduce(tb_graph_of(lua), to_map(lua, 1), tb_to_node(lua, 2)));
}

static int core_agent_reduce(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 2);
    x = tb_agent_reduce(tb_graph_of(lua), to_map(lua, 1), x, tb_to_int(lua, 3), tb_to_int(lua, 4));
    tb_push_node(lua, x);
    lua_pushboolean(lua, tb_spans_tiles(x));
    return 2;
}

static int core_shift(lua_State *lua) {
    return tb_give(lua, tb_shift_open(tb_graph_of(lua), tb_to_node(lua, 1), lua_touserdata(lua, 2), tb_to_int(lua, 3)));
}

static int core_close(lua_State *lua) {
    tb_shift_close(tb_graph_of(lua), tb_to_node(lua, 1), tb_to_node(lua, 2));
    return 0;
}

static int core_history(lua_State *lua) {
    TbNode *edge = tb_to_node(lua, 1);
    return tb_give(lua, tb_history(tb_graph_of(lua), edge, tb_to_node(lua, 2)));
}

static int core_last(lua_State *lua) { return tb_give(lua, tb_last(tb_graph_of(lua), tb_to_node(lua, 1))); }

static int core_guard(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    graph->guard = tb_to_node(lua, 1);
    lua_pushvalue(lua, 2);
    lua_call(lua, 0, 1);
    tb_give(lua, tb_guard(graph, graph->guard, tb_to_node(lua, -1)));
    graph->guard = NULL;
    return 1;
}

static int core_rehearse(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    bool outer = tracer->rehearsing;
    tracer->rehearsing = true;
    lua_call(lua, lua_gettop(lua) - 1, 1);
    TbNode *result = tb_to_node(lua, -1);
    tracer->rehearsing = outer;
    return tb_give(lua, result);
}

static int core_after(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 1);
    return tb_give(lua, tb_after(tb_graph_of(lua), x, tb_to_node(lua, 2)));
}

/* Only by way of one row's own values at one step: not through a sum over rows, or the source of a shift. */
static int core_depends(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 1);
    const TbNode *source = ((const TbTensor *)luaL_checkudata(lua, 2, TB_TENSOR_TYPE))->node;
    bool *seen = TB_NEW(bool, tb_graph_of(lua)->nodes.count);
    for (int i = 1; lua_istable(lua, 3) && lua_rawgeti(lua, 3, i) != LUA_TNIL; i++, lua_pop(lua, 1))
        seen[tb_to_node(lua, -1)->id] |= tb_to_node(lua, -1) != source;
    TbNodes reached = {0};
    TB_PUSH(reached, x);
    TB_EACH(node, reached) {
        if (seen[node->id] || node->id < source->id) continue;
        seen[node->id] = true;
        TB_EACH(arg, node->args)
            if (arg->domain && arg->id < node->id) TB_PUSH(reached, arg);
    }
    lua_pushboolean(lua, seen[source->id]);
    return 1;
}

static int core_observe(lua_State *lua) {
    static const char *const sights[] = {[TB_SEE_OBSERVATION] = "observation", [TB_SEE_RULES] = "rules", NULL};
    TbNode *after = tb_to_node(lua, 3), *used = lua_isnoneornil(lua, 4) ? NULL : tb_to_node(lua, 4);
    return tb_give(
        lua, tb_observe(tb_graph_of(lua), tb_to_var(lua, 1), luaL_checkoption(lua, 2, NULL, sights), after, used));
}

static int core_step(lua_State *lua) {
    TbNode *action = tb_to_node(lua, 2);
    return tb_give(lua, tb_step(tb_graph_of(lua), tb_to_var(lua, 1), action, tb_to_node(lua, 3)));
}

static int core_reset(lua_State *lua) {
    TbNode *where = tb_to_node(lua, 2);
    return tb_give(lua, tb_reset(tb_graph_of(lua), tb_to_var(lua, 1), where, tb_to_node(lua, 3)));
}

/* Errors */

static int core_fail(lua_State *lua) { tb_fail(tb_graph_of(lua)->location, "%s", luaL_checkstring(lua, 1)); }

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
    {"prefix_sum", core_prefix_sum},
    {"matmul", core_matmul},
    {"lookup", core_lookup},
    {"random", core_random},
    {"domain_of", core_domain_of},
    {"domain", core_domain},
    {"minibatch", core_minibatch},
    {"sampled", core_sampled},
    {"accumulate", core_accumulate},
    {"gather", core_gather},
    {"row", core_row},
    {"time", core_time},
    {"spread", core_spread},
    {"batch_reduce", core_batch_reduce},
    {"agent_reduce", core_agent_reduce},
    {"keep_together", core_keep_together},
    {"shift", core_shift},
    {"close", core_close},
    {"history", core_history},
    {"last", core_last},
    {"guard", core_guard},
    {"rehearse", core_rehearse},
    {"after", core_after},
    {"depends", core_depends},
    {"observe", core_observe},
    {"step", core_step},
    {"reset", core_reset},
    {"fail", core_fail},
    {"suggest", core_suggest},
    {"line", tb_lua_line},
    {"line_text", tb_lua_line_text},
    {"at", tb_lua_at},
    {"slip", tb_lua_slip},
    {"warn", tb_lua_warn},
    {"mentions", tb_lua_mentions},
    {"is_condition", tb_lua_is_condition},
    {"called_by_spec", tb_lua_called_by_spec},
    {"fingerprint", tb_lua_fingerprint},
    {"arity", tb_lua_arity},
    {"limit", tb_lua_limit},
    {"hyper", tb_lua_hyper},
    {"fix", tb_lua_fix},
    {"environment", tb_lua_environment},
    {"number", tb_lua_number},
    {"feed", tb_lua_feed},
    {NULL, NULL},
};

static void set_formula(lua_State *lua, const char *name, TbVar *var) {
    tb_push_node(lua, tb_load(tb_graph_of(lua), var, NULL));
    lua_setfield(lua, -2, name);
}

void tb_open_core(lua_State *lua) {
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, tb_lua_effects, 0);
    luaL_setfuncs(lua, tb_lua_file_values, 0);
    luaL_setfuncs(lua, tb_lua_rival, 0);
    luaL_setfuncs(lua, tb_lua_numbers, 0);
    luaL_setfuncs(lua, tb_lua_tables, 0);
    luaL_newmetatable(lua, TB_TENSOR_TYPE);
    lua_setfield(lua, -2, "tensor_metatable");
    lua_newtable(lua);
    lua_setfield(lua, -2, "entries");
    lua_pushboolean(lua, tb_tracer(lua)->options->first_edition);
    lua_setfield(lua, -2, "first_edition");
    set_formula(lua, "iteration", tb_graph_of(lua)->iteration);
    set_formula(lua, "iterations", tb_graph_of(lua)->iterations);
    set_formula(lua, "greedy", tb_graph_of(lua)->greedy);
}
