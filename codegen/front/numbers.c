/* The part of the `core` table that keeps arithmetic exact, and that reads by index or by windows and keeps indices in
 * range. */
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

static int slide_field(lua_State *lua, int slide, const char *name) {
    lua_getfield(lua, slide, name);
    int value = tb_to_int(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static TbSlide to_slide(lua_State *lua, int index) {
    return (TbSlide){.windows = slide_field(lua, index, "windows"),
                     .taps = slide_field(lua, index, "taps"),
                     .stride = slide_field(lua, index, "stride"),
                     .dilation = slide_field(lua, index, "dilation"),
                     .padding = slide_field(lua, index, "padding")};
}

static int core_over_windows(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    TbNode *x = tb_to_node(lua, 1);
    const TbWindows *windows = tb_windows_of(graph, x, to_slide(lua, 2), to_slide(lua, 3));
    if (lua_type(lua, 4) != LUA_TSTRING) return tb_give(lua, tb_window_matmul(graph, x, windows, tb_to_node(lua, 4)));
    TbMap map = luaL_checkoption(lua, 4, NULL, (const char *[]){"add", "max", NULL}) ? TB_MAP_MAX : TB_MAP_ADD;
    return tb_give(lua, tb_window_reduce(graph, map, x, windows, NULL));
}

const luaL_Reg tb_lua_numbers[] = {
    {"is_sigmoid", core_is_sigmoid},
    {"quotient", core_quotient},
    {"is_action", core_is_action},
    {"check_index", core_check_index},
    {"pick", core_pick},
    {"over_windows", core_over_windows},
    {NULL, NULL},
};
