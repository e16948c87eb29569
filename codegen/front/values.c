/* Moves traced values, variables and shapes between Lua's stack and C. */
#include "tracer.h"

void tb_push_tensor(lua_State *lua, TbTensor tensor) {
    tensor.rehearsed = tensor.node && tb_tracer(lua)->rehearsing;
    *(TbTensor *)lua_newuserdatauv(lua, sizeof tensor, 0) = tensor;
    luaL_setmetatable(lua, TB_TENSOR_TYPE);
}

void tb_push_node(lua_State *lua, TbNode *node) { tb_push_tensor(lua, (TbTensor){.node = node}); }

int tb_give(lua_State *lua, TbNode *node) {
    tb_push_node(lua, node);
    return 1;
}

const TbTensor *tb_made(lua_State *lua, const TbTensor *tensor) {
    if (tensor && !tensor->var && !tensor->node)
        tb_fail(tb_graph_of(lua)->location,
                "this Param has no shape yet, since its layer makes it at its first call; until "
                "then it can be given to another layer, to freeze or to an optimizer's group");
    return tensor;
}

/* A rollout runs its policy again for what follows an episode's last step, under a guard, and that run is the latest to
 * assign to an upvalue. */
static TbNode *usable_here(TbGraph *graph, TbNode *node) {
    if (node->guard && node->guard != graph->guard && node->op != TB_OP_GUARD)
        tb_fail(graph->location,
                "a value made at %s leaves the policy, which is traced several times; return it from the policy, "
                "and get it with policy(r.obs)",
                tb_line_text(node->location));
    return tb_usable(graph, node);
}

TbNode *tb_to_node(lua_State *lua, int index) {
    TbGraph *graph = tb_graph_of(lua);
    if (lua_type(lua, index) == LUA_TNUMBER) return tb_const(graph, lua_tonumber(lua, index), TB_SCALAR);
    const TbTensor *tensor = tb_made(lua, luaL_testudata(lua, index, TB_TENSOR_TYPE));
    const TbVar *initialising = tb_tracer(lua)->initialising;
    TB_EACH(var, tb_tracer(lua)->replaced)
        if (tensor && tensor->var == var && var->temporary)
            tb_fail(graph->location, "this initialiser reads a Param that its layer has given up for another");
    if (initialising && tensor && tensor->var && !tensor->var->name)
        tb_fail(graph->location, "an initialiser cannot make a variable");
    if (tensor && tensor->var && !tensor->var->temporary && initialising && tensor->var->id >= initialising->id)
        tb_fail(graph->location,
                "this initialiser reads '%s', which has no value yet; make that variable first (a layer makes its own "
                "at its first call)",
                tensor->var->name);
    if (tensor && tensor->rehearsed && !tb_tracer(lua)->rehearsing)
        tb_slip(tb_tracer(lua),
                tb_format("a value made at %s leaves the function of `backwards`, which is traced twice; return it",
                          tb_line_text(tensor->node->location)));
    if (tensor) return tensor->var ? tb_load(graph, tensor->var, NULL) : usable_here(graph, tensor->node);
    if (lua_isboolean(lua, index))
        tb_fail(graph->location,
                "a boolean cannot be an operand; Lua's `x == y` and `x ~= y` give one without looking at "
                "traced values, so write x:eq(y)");
    tb_fail(graph->location, "%sexpected a number or a traced value, but got %s", tb_called_function(lua),
            lua_isnoneornil(lua, index) ? "nil" : tb_format("a %s", luaL_typename(lua, index)));
}

TbVar *tb_to_var(lua_State *lua, int index) {
    const TbTensor *tensor = tb_made(lua, luaL_testudata(lua, index, TB_TENSOR_TYPE));
    if (!tensor || !tensor->var) tb_fail(tb_graph_of(lua)->location, "only a Var or a Param can be set");
    return tensor->var;
}

int tb_to_int(lua_State *lua, int index) { return (int)luaL_checkinteger(lua, index); }

int tb_list_item(lua_State *lua, int list, int position) {
    lua_geti(lua, list, position);
    int value = tb_to_int(lua, -1);
    lua_pop(lua, 1);
    return value;
}

TbShape tb_to_shape(lua_State *lua, int index) {
    TbShape shape = {.rank = (int)luaL_len(lua, index)};
    if (shape.rank > TB_RANK) tb_fail(tb_graph_of(lua)->location, "a value can have at most %d feature axes", TB_RANK);
    for (int axis = 0; axis < shape.rank; axis++) shape.size[axis] = tb_list_item(lua, index, axis + 1);
    return shape;
}

void tb_push_shape(lua_State *lua, TbShape shape) {
    lua_createtable(lua, shape.rank, 0);
    for (int axis = 0; axis < shape.rank; axis++) {
        lua_pushinteger(lua, shape.size[axis]);
        lua_seti(lua, -2, axis + 1);
    }
}
