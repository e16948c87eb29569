/* The part of the `core` table that takes values from safetensors files, and gives those that `eval --record` writes.
 */
#include <stdlib.h>
#include <string.h>

#include "tracer.h"

/* Reading a large file is no sign of a spec that never ends. */
static void excuse_time_since(lua_State *lua, clock_t began) { tb_tracer(lua)->began += clock() - began; }

static int core_tensor_file(lua_State *lua) {
    static const char *const uses[] = {[TB_FILE_OF_WEIGHTS] = "weights", [TB_FILE_OF_DATA] = "data", NULL};
    TbTracer *tracer = tb_tracer(lua);
    clock_t began = clock();
    TbTensorsBeside file = tb_tensors_beside(&tracer->beside, tb_format("%s", luaL_checkstring(lua, 1)),
                                             (TbFileUse)luaL_checkoption(lua, 2, NULL, uses), tracer->graph->location);
    excuse_time_since(lua, began);
    if (!file.path) return 0;
    tb_push_json(lua, file.facts);
    lua_pushlightuserdata(lua, TB_COPY(file));
    lua_setfield(lua, -2, "handle");
    return 1;
}

static const TbTensorsBeside *to_file(lua_State *lua, int index) {
    lua_getfield(lua, index, "handle");
    const TbTensorsBeside *file = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return file;
}

static int core_first_outside(lua_State *lua) {
    const TbTensorsBeside *file = to_file(lua, 1);
    if (!file->arrays) return 0;
    int count = (int)luaL_len(lua, 3);
    TbBounds *bounds = TB_NEW(TbBounds, count);
    for (int i = 0; i < count; i++, lua_settop(lua, 3)) {
        lua_geti(lua, 3, i + 1);
        for (int item = 1; item <= 3; item++) lua_geti(lua, 4, item);
        bounds[i] = (TbBounds){lua_tonumber(lua, 5), lua_tonumber(lua, 6), lua_toboolean(lua, 7)};
    }
    clock_t began = clock();
    double value = 0;
    int64_t index = tb_first_outside(file->arrays, luaL_checkstring(lua, 2), bounds, count, &value);
    excuse_time_since(lua, began);
    if (index < 0) return 0;
    lua_pushinteger(lua, index);
    lua_pushnumber(lua, value);
    return 2;
}

/* Of the file and the name that are the first two arguments. */
static const TbFileTensor *to_source(lua_State *lua) {
    const TbTensorsBeside *file = to_file(lua, 1);
    const char *name = tb_format("%s", luaL_checkstring(lua, 2));
    const json_t *facts = json_object_get(json_object_get(file->facts, "tensors"), name);
    const char *dtype = tb_json_text_at(facts, "dtype"), *checksum = tb_json_text_at(facts, "checksum");
    if (!dtype || !checksum) tb_fail((TbLocation){tb_tracer(lua)->beside.kept_path, 0}, "it is damaged");
    return TB_MAKE(TbFileTensor, file->path, name, tb_format("%s", dtype), strtoull(checksum, NULL, 16));
}

static int core_start_from(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    TbVar *var = tb_to_var(lua, 3);
    if (!var->loaded) var->loaded = tb_var(graph, TB_F32, var->shape, TB_ROLE_LOADED);
    var->loaded->name = tb_format("loaded#%s", var->name);
    var->loaded->source = to_source(lua);
    var->copy_of = NULL;
    return 0;
}

static int core_fill_from(lua_State *lua) {
    TbVar *table = tb_to_var(lua, 3);
    table->role = TB_ROLE_DATASET;
    table->source = to_source(lua);
    table->name = tb_format("%s", luaL_checkstring(lua, 4));
    return 0;
}

static int core_recording(lua_State *lua) {
    lua_pushboolean(lua, tb_tracer(lua)->options->records);
    return 1;
}

static int core_record(lua_State *lua) {
    TbNode *value = tb_to_node(lua, 2);
    TbVar *var = tb_var(tb_graph_of(lua), TB_F32, value->shape, TB_ROLE_EVAL_RECORD);
    var->name = tb_format(TB_RECORD_PREFIX "%s", luaL_checkstring(lua, 1));
    var->rows = value->domain->rows;
    var->steps = value->domain->steps;
    tb_store(tb_graph_of(lua), var, value);
    return 0;
}

static int core_name_of(lua_State *lua) {
    lua_pushstring(lua, tb_to_var(lua, 1)->name);
    return 1;
}

static int core_meets_rows(lua_State *lua) {
    const TbGraph *graph = tb_graph_of(lua);
    const TbVar *var = tb_to_var(lua, 1);
    bool *depends = calloc((size_t)graph->nodes.count + 1, sizeof(bool)), meets = false;
    if (!depends) tb_give_up(TB_NO_RESOURCE, "out of memory");
    TB_EACH(node, graph->nodes) {
        depends[node->id] = node->var == var || TB_ANY(arg, node->args, depends[arg->id]);
        meets |= depends[node->id] && node->domain;
    }
    free(depends);
    lua_pushboolean(lua, meets);
    return 1;
}

const luaL_Reg tb_lua_file_values[] = {
    {"tensor_file", core_tensor_file}, {"first_outside", core_first_outside}, {"start_from", core_start_from},
    {"fill_from", core_fill_from},     {"recording", core_recording},         {"record", core_record},
    {"name_of", core_name_of},         {"meets_rows", core_meets_rows},       {NULL, NULL},
};
