/* The part of the `core` table that keeps arithmetic exact, and that reads by index and keeps indices in range. */
#include "tracer.h"

static int core_is_sigmoid(lua_State *lua) {
    const TbNode *node = tb_to_node(lua, 1);
    while (node->op == TB_OP_VIEW) node = tb_arg(node, 0);
    lua_pushboolean(lua, node->op == TB_OP_MAP && node->map == TB_MAP_SIGMOID);
    return 1;
}

static int core_quotient(lua_State *lua) {
    TbNode *a = tb_to_node(lua, 1), *b = tb_to_node(lua, 2);
    return tb_are_integers(a, b) ? tb_give(lua, tb_integer_quotient(tb_graph_of(lua), a, b)) : 0;
}

static int core_is_action(lua_State *lua) {
    lua_pushboolean(lua, tb_is_action(tb_graph_of(lua), tb_to_node(lua, 1)));
    return 1;
}

static int core_check_index(lua_State *lua) {
    TbIndexCheck check = {.user = tb_format("%s", luaL_checkstring(lua, 1)), .count = tb_to_int(lua, 3)};
    check.index = tb_to_node(lua, 2);
    check.result = tb_to_node(lua, 4);
    check.valid = lua_isnoneornil(lua, 5) ? NULL : tb_to_node(lua, 5);
    tb_check_index(tb_graph_of(lua), check);
    return 0;
}

static int core_pick(lua_State *lua) {
    TbNode *index = tb_to_node(lua, 1), *x = tb_to_node(lua, 2);
    return tb_give(lua, tb_pick(tb_graph_of(lua), index, x, tb_to_int(lua, 3), tb_to_int(lua, 4)));
}

const luaL_Reg tb_lua_numbers[] = {
    {"is_sigmoid", core_is_sigmoid},   {"quotient", core_quotient}, {"is_action", core_is_action},
    {"check_index", core_check_index}, {"pick", core_pick},         {NULL, NULL},
};
