/* A spec's call of Env: finds the environment, has it read, gives the spec its sizes, and feeds it its inputs. */
#include <glob.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/sources.h>

#include "env/gym/gym.h"
#include "env/gym/modules.h"
#include "env/mujoco/mujoco.h"
#include "env/puffer/puffer.h"
#include "tracer.h"

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *find_header(lua_State *lua, const char *name) {
    const TbTraceOptions *options = tb_tracer(lua)->options;
    if (options->environment) return options->environment;
    const char *spec = options->original_spec ? options->original_spec : options->spec;
    const char *slash = strrchr(spec, '/'), *shipped = tb_format("%s/specs/envs", options->root);
    const char *beside = name[0] == '/' || !slash ? name : tb_format("%.*s/%s", (int)(slash - spec), spec, name);
    TbLocation location = tb_tracer(lua)->graph->location;
    if (strpbrk(name, "./")) {
        if (!is_file(beside)) tb_fail(location, "cannot find the environment '%s': there is no file %s", name, beside);
        return beside;
    }
    const char *path = tb_format("%s/%s.h", shipped, name);
    if (is_file(path)) return path;

    TbNames names = {0};
    glob_t found;
    if (glob(tb_format("%s/*.h", shipped), 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *file = strrchr(found.gl_pathv[i], '/') + 1;
            TB_PUSH(names, tb_format("%.*s", (int)strlen(file) - 2, file));
        }
        globfree(&found);
    }
    tb_fail(location, "unknown environment '%s'%s; for one of your own, give the header's path, as in Env(\"%s.h\")",
            name, tb_suggest(name, names.items, names.count), name);
}

static const TbEnvironment *read_header(lua_State *lua, TbEnvRequest request) {
    const TbTraceOptions *options = tb_tracer(lua)->options;
    char *flat = tb_format("%s", request.name);
    for (char *slash = flat; (slash = strchr(slash, '/'));) *slash = '%';
    const char *kept = options->kept_environments ? tb_format("%s/env-%s", options->kept_environments, flat) : NULL;
    bool is_kept = kept && is_file(kept);
    request.name = is_kept ? kept : find_header(lua, request.name);
    const TbEnvironment *environment = tb_header_environment(&request);
    TbError ignored; /* the trial can go on without the copy, and its run folder gets one anyway */
    if (kept && !is_kept)
        tb_file_write(kept, environment->source, strlen(environment->source), TB_WRITE_DURABLE, &ignored);
    return environment;
}

/* A run's or a sweep's copy of the Python modules, or NULL. `folder` is the one that the spec came from. */
static const char *kept_modules(const TbTraceOptions *options, const char *folder) {
    const char *name = tb_source_name(TB_SOURCE_MODULES);
    if (options->modules) return options->modules;
    if (options->kept_environments) return tb_format("%s/%s", options->kept_environments, name);
    TbPath own;
    const char *spec = options->original_spec ? options->original_spec : options->spec;
    if (!realpath(dirname(tb_format("%s", spec)), own.text) || strcmp(own.text, folder) == 0) return NULL;
    return tb_format("%s/%s", own.text, name);
}

typedef struct {
    const char *prefix;
    const TbEnvironment *(*read)(const TbEnvRequest *request);
} Kind;

/* NULL for a header. */
static const Kind *kind_of(const char *name) {
    static const Kind kinds[] = {{"gym", tb_gym_environment},
                                 {"gymvec", tb_gym_environment},
                                 {"pettingzoo", tb_gym_environment},
                                 {"puffer", tb_puffer_environment},
                                 {"mujoco", tb_mujoco_environment}};
    for (int i = 0; i < TB_COUNT(kinds); i++)
        if (strncmp(name, tb_format("%s:", kinds[i].prefix), strlen(kinds[i].prefix) + 1) == 0) return &kinds[i];
    return NULL;
}

/* The Python that --env gives, or that it gave the run which is now played or resumed. */
static const char *given_python(const TbTraceOptions *options, const char *modules) {
    const char *option = options->environment;
    if (option && kind_of(option) && kind_of(option)->read != tb_gym_environment)
        tb_fail((TbLocation){0}, "--env takes a header or an environment in Python; name '%s' in the spec", option);
    if (option) return kind_of(option) || tb_has_extension(option, ".py") ? tb_gym_given_by(option) : NULL;
    if (options->resumed_run) modules = tb_format("%s/%s", options->resumed_run, tb_source_name(TB_SOURCE_MODULES));
    return tb_gym_given_in(modules);
}

static const TbEnvironment *read_environment(lua_State *lua, TbEnvRequest request) {
    const TbTraceOptions *options = tb_tracer(lua)->options;
    const Kind *kind = kind_of(request.name);
    if (request.given) return tb_gym_environment(&request);
    if (!kind || options->environment) return read_header(lua, request);
    request.kind = kind->prefix;
    request.name += strlen(kind->prefix) + 1;
    return kind->read(&request);
}

/* The library has left only booleans, finite numbers, strings, lists, and tables with strings for keys. */
static json_t *to_json(lua_State *lua, int index) {
    if (lua_isboolean(lua, index)) return json_boolean(lua_toboolean(lua, index));
    if (lua_isinteger(lua, index)) return json_integer(lua_tointeger(lua, index));
    if (lua_type(lua, index) == LUA_TNUMBER) return json_real(lua_tonumber(lua, index));
    if (!lua_istable(lua, index)) return json_string_nocheck(lua_tostring(lua, index));
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, 2, NULL);
    lua_Integer length = luaL_len(lua, index);
    json_t *table = length ? json_array() : json_object();
    for (lua_Integer i = 1; i <= length; lua_pop(lua, 1)) {
        lua_geti(lua, index, i++);
        json_array_append_new(table, to_json(lua, -1));
    }
    if (!length)
        for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
            json_object_set_new_nocheck(table, lua_tostring(lua, -2), to_json(lua, -1));
    return table;
}

/* Lua's order of keys changes from run to run. */
static json_t *to_sorted_json(lua_State *lua, int index) {
    json_t *unsorted = to_json(lua, index);
    char *text = json_dumps(unsorted, JSON_SORT_KEYS);
    json_t *sorted = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    json_decref(unsorted);
    if (!sorted) tb_fail(tb_graph_of(lua)->location, "the strings given to Env must be UTF-8");
    return sorted;
}

static void set_integer(lua_State *lua, const char *name, lua_Integer value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, name);
}

static void set_flag(lua_State *lua, const char *name, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, name);
}

/* Into the table on top of the stack. */
static void set_fields(lua_State *lua, json_t *object) {
    const char *key = NULL;
    json_t *item = NULL;
    json_object_foreach(object, key, item) {
        tb_push_json(lua, item);
        lua_setfield(lua, -2, key);
    }
}

void tb_push_json(lua_State *lua, json_t *value) {
    luaL_checkstack(lua, 2, NULL);
    if (json_is_boolean(value)) {
        lua_pushboolean(lua, json_is_true(value));
    } else if (json_is_integer(value)) {
        lua_pushinteger(lua, json_integer_value(value));
    } else if (json_is_string(value)) {
        lua_pushstring(lua, json_string_value(value));
    } else if (json_is_real(value)) {
        lua_pushnumber(lua, json_real_value(value));
    } else {
        lua_newtable(lua);
        set_fields(lua, value);
        for (size_t i = 0; i < json_array_size(value); i++) {
            tb_push_json(lua, json_array_get(value, i));
            lua_seti(lua, -2, (lua_Integer)i + 1);
        }
    }
}

/* The fields of an Environment, in specs/lib/rl/environment.lua. */
static void push_facts(lua_State *lua, const TbEnvironment *environment) {
    lua_newtable(lua);
    set_integer(lua, "state_bytes", (lua_Integer)environment->state_bytes);
    set_integer(lua, "continuous", environment->continuous);
    set_integer(lua, "agents", environment->agents);
    set_flag(lua, "on_host", environment->host);
    set_flag(lua, "has_picture", environment->picture.width);
    set_flag(lua, "byte_observations", environment->byte_observations);
    set_flag(lua, "masks", environment->masks);
    set_flag(lua, "turns", environment->turns);
    set_flag(lua, "respawns", environment->respawns);
    set_flag(lua, "scores", environment->scores);
    set_flag(lua, "waits_for_resets", environment->waits_for_resets);
    set_fields(lua, environment->more_facts);
    TbShape observation = {.rank = environment->obs_rank};
    memcpy(observation.size, environment->obs_shape, sizeof observation.size);
    tb_push_shape(lua, observation);
    lua_setfield(lua, -2, "obs_shape");
    lua_newtable(lua);
    TB_EACH(size, environment->heads) {
        lua_pushinteger(lua, size);
        lua_seti(lua, -2, size_at + 1);
    }
    lua_setfield(lua, -2, "heads");
    lua_newtable(lua);
    TB_EACH(name, environment->metrics) {
        lua_pushstring(lua, name);
        lua_seti(lua, -2, name_at + 1);
    }
    lua_setfield(lua, -2, "metrics");
    lua_newtable(lua);
    TB_EACH(name, environment->inputs) {
        lua_pushstring(lua, name);
        lua_seti(lua, -2, name_at + 1);
    }
    lua_setfield(lua, -2, "input_names");
    lua_newtable(lua);
    TB_EACH(value, environment->input_defaults) {
        lua_pushnumber(lua, value);
        lua_seti(lua, -2, value_at + 1);
    }
    lua_setfield(lua, -2, "input_defaults");
    set_flag(lua, "is_fed", environment->is_fed);
}

static void make_inputs(TbGraph *graph) {
    TbShape shape = {1, {graph->environment->inputs.count}};
    tb_var(graph, TB_F32, shape, TB_ROLE_ENV_INPUTS)->name = "run.env_inputs";
    tb_var(graph, TB_F32, shape, TB_ROLE_GIVEN_INPUTS)->name = "run.given_inputs";
}

/* Takes a name, a list of {name, C literal}, and the tables of parameters and options. */
int tb_lua_environment(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    TbGraph *graph = tracer->graph;
    if (graph->environment) tb_fail(graph->location, "a spec can have only one Env");
    TbEnvRequest request = {.name = tb_format("%s", luaL_checkstring(lua, 1)),
                            .folder = tb_spec_folder(tracer->options),
                            .root = tracer->options->root,
                            .adds_modules = tracer->options->kept_environments,
                            .first_edition = tracer->options->first_edition,
                            .location = graph->location};
    request.modules = kept_modules(tracer->options, request.folder);
    request.given = given_python(tracer->options, request.modules);
    for (lua_Integer i = 1; i <= luaL_len(lua, 2); i++) {
        lua_geti(lua, 2, i);
        lua_geti(lua, -1, 1);
        lua_geti(lua, -2, 2);
        TB_PUSH(request.defines,
                (TbEnvParameter){tb_format("%s", lua_tostring(lua, -2)), tb_format("%s", lua_tostring(lua, -1))});
        lua_pop(lua, 3);
    }
    request.parameters = to_sorted_json(lua, 3);
    request.options = to_sorted_json(lua, 4);
    const TbEnvironment *found = read_environment(lua, request);
    TbEnvironment *environment = TB_COPY(*found);
    char *parameters = json_dumps(request.parameters, 0), *options = json_dumps(request.options, 0);
    environment->call =
        request.given ? tb_format("%s", options) : tb_format("%s %s %s", request.name, parameters, options);
    free(parameters);
    free(options);
    tb_set_environment(graph, environment);
    if (environment->is_fed) make_inputs(graph);
    graph->origin = tb_origin(tracer->options, graph->environment, request.folder);
    json_decref(request.parameters);
    json_decref(request.options);
    push_facts(lua, graph->environment);
    return 1;
}

/* Takes a name and a number, and gives a variable that holds it. */
int tb_lua_number(lua_State *lua) {
    TbVar *var = tb_var(tb_graph_of(lua), TB_F32, TB_SCALAR, TB_ROLE_NUMBER);
    var->name = tb_format("number.%s", luaL_checkstring(lua, 1));
    var->number = luaL_checknumber(lua, 2);
    tb_push_tensor(lua, (TbTensor){.var = var});
    return 1;
}

static TbVar *var_with_role(const TbGraph *graph, TbRole role) {
    TB_EACH(var, graph->vars)
        if (var->role == role) return var;
    tb_bug("the environment has no inputs");
}

static TbNode *where_finite(TbGraph *graph, TbNode *x, TbNode *then, TbNode *otherwise) {
    TbNode *finite = TB_MAP(graph, LT, TB_MAP(graph, ABS, x), tb_const(graph, INFINITY, TB_SCALAR));
    return TB_MAP(graph, WHERE, finite, then, otherwise);
}

/* Takes all the inputs, in a block that calls no environment and is not its entry's first. */
int tb_lua_feed(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    TbVar *inputs = var_with_role(graph, TB_ROLE_ENV_INPUTS), *given = var_with_role(graph, TB_ROLE_GIVEN_INPUTS);
    TbNode *values = tb_to_node(lua, 1);
    TbBlock *block = graph->block;
    while (graph->block->id > 0 && graph->blocks.items[graph->block->id - 1]->entry == block->entry)
        graph->block = graph->blocks.items[graph->block->id - 1];
    tb_store(graph, given, tb_const(graph, 0, TB_SCALAR));
    graph->block = block;
    TbNode *earlier = tb_load(graph, given, NULL);
    tb_store(graph, given, where_finite(graph, earlier, values, earlier));
    tb_store(graph, inputs, where_finite(graph, values, values, tb_load(graph, inputs, NULL)));
    return 0;
}
