/* Loads the library, runs the spec in its own environment, and traces each entry. */
#include <stdlib.h>
#include <string.h>

#include <lualib.h>

#include "tracer.h"

static int field(lua_State *lua, const char *registry_key, const char *name) {
    lua_getfield(lua, LUA_REGISTRYINDEX, registry_key);
    lua_pushstring(lua, name);
    int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    return type;
}

static int require_module(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    if (field(lua, TB_KEY_MODULES, name) != LUA_TNIL) return 1;
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_MODULES);
    const char *path = tb_format(TB_LIBRARY_FOLDER "%s.lua", luaL_gsub(lua, name, ".", "/"));
    lua_pop(lua, 1);
    const char *source = tb_read_lua(tb_format("%s/%s", tb_tracer(lua)->options->root, path));
    tb_push_chunk(lua, source, tb_format("=%s", path), TB_KEY_LIBRARY);
    lua_call(lua, 0, 1);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_pushboolean(lua, true);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, name);
    return 1;
}

static bool is_internal(const char *name) { return strcmp(name, "core") == 0; }

static void add_names(lua_State *lua, const char *registry_key, TbNames *names) {
    lua_getfield(lua, LUA_REGISTRYINDEX, registry_key);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING && !is_internal(lua_tostring(lua, -2)))
            TB_PUSH(*names, lua_tostring(lua, -2));
    lua_pop(lua, 1);
}

/* The library's `require` finds only the library's modules, and the spec's only the spec's. */
static int read_unset_global(lua_State *lua) {
    const char *name = luaL_tolstring(lua, 2, NULL);
    if (strcmp(name, "require") == 0) return lua_pushcfunction(lua, tb_lua_require), 1;
    if (!is_internal(name) && field(lua, TB_KEY_LIBRARY, name) != LUA_TNIL) return 1;
    TbNames names = {0};
    add_names(lua, TB_KEY_SPEC, &names);
    add_names(lua, TB_KEY_LIBRARY, &names);
    tb_fail(tb_tracer(lua)->graph->location, "unknown name '%s'%s", name, tb_suggest(name, names.items, names.count));
}

static int set_new_global(lua_State *lua) {
    if (lua_type(lua, 2) == LUA_TSTRING && strcmp(lua_tostring(lua, 2), "train") == 0)
        tb_tracer(lua)->train_location = tb_graph_of(lua)->location;
    lua_rawset(lua, 1);
    return 0;
}

/* A spec gets no `io`, clock or coroutines: the same text must always give the same program. It gets no pcall either,
 * since a mistake ends the process. */
static void open_library(lua_State *lua) {
    static const char *const tables[] = {TB_KEY_MODULES, TB_KEY_REQUIRED, TB_KEY_SPEC, TB_KEY_INITS};
    static const char *const withheld[] = {"dofile", "loadfile", "load", "pcall", "xpcall", "collectgarbage", "_G"};
    static const luaL_Reg standard[] = {{LUA_MATHLIBNAME, luaopen_math},
                                        {LUA_STRLIBNAME, luaopen_string},
                                        {LUA_TABLIBNAME, luaopen_table},
                                        {LUA_GNAME, luaopen_base}};
    for (int i = 0; i < TB_COUNT(tables); i++) {
        lua_newtable(lua);
        lua_setfield(lua, LUA_REGISTRYINDEX, tables[i]);
    }
    for (int i = 0; i < TB_COUNT(standard); i++) luaL_requiref(lua, standard[i].name, standard[i].func, true);
    lua_setfield(lua, LUA_REGISTRYINDEX, TB_KEY_LIBRARY);
    for (int i = 0; i < TB_COUNT(withheld); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, withheld[i]);
    }
    tb_open_core(lua);
    lua_setglobal(lua, "core");
    lua_register(lua, "require", require_module);
    lua_pushcfunction(lua, require_module);
    lua_pushstring(lua, "init");
    lua_call(lua, 1, 0);

    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_SPEC);
    lua_newtable(lua);
    lua_pushcfunction(lua, read_unset_global);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, set_new_global);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
    lua_settop(lua, 0);
}

/* Whether the library has left a function in core.entries for `entry`. It is then on top of the stack. */
static bool push_library_part(lua_State *lua, const char *entry) {
    field(lua, TB_KEY_LIBRARY, "core");
    lua_getfield(lua, -1, "entries");
    return lua_getfield(lua, -1, entry) != LUA_TNIL;
}

static void trace_library_part(lua_State *lua, const char *entry) {
    if (push_library_part(lua, entry)) lua_call(lua, 0, 0);
    lua_settop(lua, 0);
}

static void trace_train(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    TbGraph *graph = tracer->graph;
    field(lua, TB_KEY_SPEC, "steps");
    tb_read_steps(lua);
    tb_work_for(tracer, tracer->train_location);
    bool is_function = field(lua, TB_KEY_SPEC, "train") == LUA_TFUNCTION;
    if (lua_istable(lua, -1) && luaL_getmetafield(lua, -1, "__call") != LUA_TNIL) {
        is_function = true;
        lua_pop(lua, 1);
    }
    if (!is_function)
        tb_fail(graph->location, "the spec must set `train` to a function that does one iteration, or to an algorithm");
    tb_entry_begin(graph, TB_ENTRY_TRAIN);
    lua_call(lua, 0, 0);
    tb_work_for(tracer, (TbLocation){tracer->options->spec, 0});
    trace_library_part(lua, "train");
    tb_entry_end(graph);
}

static void find_evaluation(lua_State *lua) {
    field(lua, TB_KEY_LIBRARY, "core");
    lua_getfield(lua, -1, "evaluation");
    field(lua, TB_KEY_SPEC, "evaluation");
    lua_pushcfunction(lua, tb_lua_evaluate);
    lua_call(lua, 2, 0);
    lua_settop(lua, 0);
}

static void initialise(lua_State *lua, TbVar *var) {
    TbTracer *tracer = tb_tracer(lua);
    TbGraph *graph = tracer->graph;
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_INITS);
    if (var->loaded) tb_store(graph, var, tb_load(graph, var->loaded, NULL));
    if (var->loaded || lua_geti(lua, -1, var->id) == LUA_TNIL) return;
    tracer->initialising = var;
    graph->draw_scope = var->name;
    tb_work_for(tracer, var->location);
    if (lua_isfunction(lua, -1)) {
        tb_push_shape(lua, var->shape);
        lua_call(lua, 1, 1);
    }
    TbNode *value = tb_to_node(lua, -1);
    if (value->var && value->dtype == var->dtype && tb_shape_equal(value->shape, var->shape)) var->copy_of = value->var;
    if (!tb_is_const(value, 0)) tb_store(graph, var, value); /* the runtime zeroes all state */
}

static void trace_init(lua_State *lua) {
    TbGraph *graph = tb_tracer(lua)->graph;
    field(lua, TB_KEY_LIBRARY, "core");
    lua_getfield(lua, -1, "after_naming");
    lua_call(lua, 0, 0);
    tb_entry_begin(graph, TB_ENTRY_INIT);
    TB_EACH(var, graph->vars) {
        if (!var->name) tb_fail(var->location, "an initialiser cannot make a variable");
        initialise(lua, var);
        lua_settop(lua, 0);
    }
    tb_tracer(lua)->initialising = NULL;
    graph->draw_scope = tb_entry_name(TB_ENTRY_INIT);
    trace_library_part(lua, "init"); /* last, since the first episodes may have inputs that read the variables */
    tb_entry_end(graph);
}

static int trace_all(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    TbGraph *graph = tracer->graph;
    open_library(lua);
    tb_run_spec(lua);
    tb_check_overrides(lua);
    if (tracer->options->only_environment) return 0;
    if (tracer->options->space) tb_read_space(lua, tracer->options->space);
    trace_train(lua);
    bool has_rollout = push_library_part(lua, "evaluate"); /* which `train` need not have run */
    lua_settop(lua, 0);
    for (TbEntry entry = TB_ENTRY_EVALUATE_START; has_rollout && entry <= TB_ENTRY_EVALUATE; entry++) {
        tb_entry_begin(graph, entry);
        trace_library_part(lua, tb_entry_name(entry));
        if (entry == TB_ENTRY_EVALUATE && tracer->options->exports)
            trace_library_part(lua, tracer->options->samples ? "export_with_samples" : "export");
        if (entry == TB_ENTRY_EVALUATE && tracer->options->is_rival) trace_library_part(lua, "rival");
        tb_entry_end(graph);
    }
    find_evaluation(lua);
    tb_prune(graph);
    tb_name_variables(lua);
    trace_init(lua);
    if (tracer->options->space) tb_check_space(tracer);
    tb_flag_parameters(graph);
    return 0;
}

/* A spec that grows without end is stopped before the machine has to do it. */
static void *allocate(void *context, void *block, size_t old_bytes, size_t bytes) {
    enum { MOST_BYTES = 1 << 30 };
    TbTracer *tracer = context;
    tracer->lua_bytes += bytes - (block ? old_bytes : 0);
    if (tracer->lua_bytes > MOST_BYTES)
        tb_fail(tracer->graph->location, "the spec needs more than 1 GiB of Lua's memory");
    if (bytes) return realloc(block, bytes);
    free(block);
    return NULL;
}

static TbGraph *trace_once(const TbTraceOptions *options, TbNames *fixed) {
    TbTracer tracer = {.options = options, .graph = tb_graph_new(), .fixed = fixed};
    tracer.beside = tb_beside_open(options);
    tracer.train_location.file = options->spec;
    int known = fixed->count;
    lua_State *lua = lua_newstate(allocate, &tracer);
    if (!lua) tb_bug("Lua could not start");
    *(TbTracer **)lua_getextraspace(lua) = &tracer;
    tb_follow_places(lua);
    lua_pushcfunction(lua, tb_lua_error);
    lua_pushcfunction(lua, trace_all);
    /* Only a lack of memory gets past the message handler. */
    if (lua_pcall(lua, 0, 0, 1) != LUA_OK) tb_fail(tracer.graph->location, "%s", lua_tostring(lua, -1));
    if (tracer.doubt && fixed->count == known) tb_fail(tracer.doubt_place, "%s", tracer.doubt);
    lua_sethook(lua, NULL, 0, 0);
    lua_close(lua);
    tracer.graph->files = tb_beside_close(&tracer.beside);
    return tracer.graph;
}

/* A float that turns out to be a size was a traced value until then, so the spec runs again with it as a number. */
TbGraph *tb_trace(const TbTraceOptions *options) {
    for (TbNames fixed = {0};;) {
        int known = fixed.count;
        TbGraph *graph = trace_once(options, &fixed);
        if (fixed.count == known) return graph;
    }
}
