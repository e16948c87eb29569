/* The part of the `core` table for tables and their indices. */
#include "tracer.h"

static int core_table(lua_State *lua) {
    static const char *const names[] = {"f32", "u8", "i32", NULL};
    static const TbDtype dtypes[] = {TB_F32, TB_U8, TB_I32};
    TbVar *table = tb_table(tb_graph_of(lua), dtypes[luaL_checkoption(lua, 1, NULL, names)], tb_to_int(lua, 2),
                            tb_to_shape(lua, 3));
    table->optional = lua_toboolean(lua, 4);
    tb_push_tensor(lua, (TbTensor){.var = table});
    return 1;
}

static int core_take(lua_State *lua) {
    int run = (int)luaL_optinteger(lua, 3, 1);
    return tb_give(lua, tb_take_entries(tb_graph_of(lua), tb_to_var(lua, 1), tb_to_node(lua, 2), run));
}

static int core_put(lua_State *lua) {
    TbNode *index = tb_to_node(lua, 2), *value = tb_to_node(lua, 3);
    tb_put(tb_graph_of(lua), tb_to_var(lua, 1), index, value, lua_toboolean(lua, 4) ? TB_MAP_MAX : TB_MAP_COPY);
    return 0;
}

static int core_integer(lua_State *lua) {
    TbNode *x = tb_to_node(lua, 1);
    return tb_give(lua, tb_to_i32(tb_graph_of(lua), x, x->domain ? x->domain : lua_touserdata(lua, 2)));
}

static int core_random_index(lua_State *lua) {
    TbNode *count = lua_isnoneornil(lua, 3) ? NULL : tb_to_node(lua, 3);
    return tb_give(lua, tb_random_by_row(tb_graph_of(lua), luaL_checkstring(lua, 1), lua_touserdata(lua, 2), count));
}

static int core_dump(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    const TbTensor *tensor = tb_made(lua, luaL_testudata(lua, 2, TB_TENSOR_TYPE));
    TbVar *var = tensor && tensor->var && !tensor->var->rows && !tensor->var->entries ? tensor->var : NULL;
    if (tb_tracer(lua)->options->dumps)
        tb_dump(graph, luaL_checkstring(lua, 1), var ? tb_peek(graph, var) : tb_to_node(lua, 2));
    return 0;
}

const luaL_Reg tb_lua_tables[] = {
    {"table", core_table},
    {"take", core_take},
    {"put", core_put},
    {"integer", core_integer},
    {"random_index", core_random_index},
    {"dump", core_dump},
    {NULL, NULL},
};
