/* Follows the running spec through Lua's debug hooks, so that every node and every error knows its line. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "tracer.h"

/* Events are cheap to count, but one may take long, so the processor's time is watched too. */
enum { EVENTS_A_SECOND = 7500000, EVENTS_BETWEEN_LOOKS = 1024 };

static bool is_late(const TbTracer *tracer) {
    const char *given = tb_variable("TABULA_TRACE_SECONDS", "8");
    double most = 0;
    if (!tb_parse_number(given, &most) || !(most > 0))
        tb_give_up(TB_BAD_INPUT, "TABULA_TRACE_SECONDS must be a number above 0, not '%s'", given);
    return (double)tracer->events > most * EVENTS_A_SECOND || (double)(clock() - tracer->began) > most * CLOCKS_PER_SEC;
}

static TbFrame *frame(TbTracer *tracer, int up) { return &tracer->frames.items[tracer->frames.count - 1 - up]; }

static void name_nodes(lua_State *lua, lua_Debug *debug, const TbFrame *running) {
    const char *name;
    for (int i = running->script ? 1 : running->parameters + 1; (name = lua_getlocal(lua, debug, i)); i++) {
        TbTensor *tensor = name[0] == '(' ? NULL : luaL_testudata(lua, -1, TB_TENSOR_TYPE);
        if (tensor && tensor->node && !tensor->node->name) tensor->node->name = tb_format("%s", name);
        lua_pop(lua, 1);
        if (name[0] == '(' && strcmp(name, "(temporary)") == 0) return; /* those follow all the variables */
    }
}

static void enter(lua_State *lua, lua_Debug *debug, TbTracer *tracer) {
    TbFrame *entered = frame(tracer, 0);
    entered->called_by_spec = entered->script;
    lua_getinfo(lua, entered->called_by_spec ? "Sun" : "Su", debug);
    if (entered->called_by_spec) entered->called = strcmp(debug->namewhat, "metamethod") != 0 ? debug->name : NULL;
    entered->script = tb_script_at(tracer, debug->source + 1);
    entered->parameters = debug->nparams;
    bool in_library = !entered->script && strcmp(debug->what, "C") != 0;
    if (debug->event == LUA_HOOKCALL) entered->began_in_library = in_library;

    TbCall call = tracer->call;
    tracer->call.site = NULL;
    if (call.site && in_library) tb_check_arguments(lua, debug, call);
}

static void hook(lua_State *lua, lua_Debug *debug) {
    TbTracer *tracer = tb_tracer(lua);
    if (debug->event == LUA_HOOKCALL) TB_PUSH(tracer->frames, *frame(tracer, 0));
    if (debug->event == LUA_HOOKCALL || debug->event == LUA_HOOKTAILCALL) enter(lua, debug, tracer);
    if (debug->event == LUA_HOOKRET)
        tracer->left_library = tracer->frames.items[--tracer->frames.count].began_in_library;
    if (debug->event == LUA_HOOKLINE) {
        const TbScript *script = frame(tracer, 0)->script;
        if (script) frame(tracer, 0)->location = (TbLocation){script->path, debug->currentline};
        if (tracer->graph->nodes.count) name_nodes(lua, debug, frame(tracer, 0));
    }
    tracer->graph->location = frame(tracer, 0)->location;
    if (tracer->events++ % EVENTS_BETWEEN_LOOKS == 0 && is_late(tracer))
        tb_fail(tracer->graph->location, "the spec does not seem to end: it is still here");
}

void tb_follow_places(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    tracer->graph->location.file = tracer->options->spec;
    tracer->began = clock();
    TB_PUSH(tracer->frames, (TbFrame){.location = tracer->graph->location});
    lua_sethook(lua, hook, LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE, 0);
}

const char *tb_called_function(lua_State *lua) {
    const char *name = frame(tb_tracer(lua), 0)->called;
    return name ? tb_format("%s: ", name) : "";
}

void tb_work_for(TbTracer *tracer, TbLocation location) {
    tracer->graph->location = frame(tracer, 0)->location = location;
}

/* The library holds a location as one integer, which has the number of its script above its line. */
enum { SCRIPT_BIT = 32 };

TbLocation tb_location_of(const TbTracer *tracer, lua_Integer line) {
    lua_Integer script = line >> SCRIPT_BIT;
    bool is_known = script >= 0 && script < tracer->scripts.count;
    return (TbLocation){is_known ? tracer->scripts.items[script]->path : tracer->options->spec, (int)line};
}

int tb_lua_line(lua_State *lua) {
    const TbTracer *tracer = tb_tracer(lua);
    lua_Integer line = tracer->graph->location.line;
    TB_EACH(script, tracer->scripts)
        if (script->path == tracer->graph->location.file) line |= (lua_Integer)script_at << SCRIPT_BIT;
    lua_pushinteger(lua, line);
    return 1;
}

int tb_lua_line_text(lua_State *lua) {
    lua_pushstring(lua, tb_line_text(tb_location_of(tb_tracer(lua), luaL_checkinteger(lua, 1))));
    return 1;
}

int tb_lua_at(lua_State *lua) {
    frame(tb_tracer(lua), 1)->location = tb_location_of(tb_tracer(lua), luaL_checkinteger(lua, 1));
    return 0;
}

int tb_lua_called_by_spec(lua_State *lua) {
    lua_pushboolean(lua, frame(tb_tracer(lua), 1)->called_by_spec);
    return 1;
}

int tb_lua_arity(lua_State *lua) {
    lua_Debug debug;
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_settop(lua, 1);
    const char *second = lua_getlocal(lua, NULL, 2), *third = lua_getlocal(lua, NULL, 3);
    lua_pushvalue(lua, 1);
    lua_getinfo(lua, ">Su", &debug);
    lua_pushinteger(lua, debug.isvararg ? LUA_MAXINTEGER : debug.nparams);
    lua_pushboolean(lua, tb_script_at(tb_tracer(lua), debug.source + 1) != NULL);
    lua_pushstring(lua, second);
    lua_pushstring(lua, third);
    return 4;
}

/* For an error in the running function, which indexed nil: whether that was its second parameter, as a policy's step
 * is, or one that is called so. */
static bool lacks_step(lua_State *lua, const char *message) {
    lua_Debug debug;
    if (!lua_getstack(lua, 1, &debug) || !lua_getinfo(lua, "f", &debug)) return false;
    const char *first = lua_getlocal(lua, NULL, 1), *second = lua_getlocal(lua, NULL, 2);
    lua_pop(lua, 1);
    if (!strstr(message, "attempt to index a nil value")) return false;
    return strstr(message, "(local 'step')") || strstr(message, "(upvalue 'step')") ||
           (second && strcmp(first, "obs") == 0 && strstr(message, tb_format("(local '%s')", second)));
}

/* Lua begins a message with "CHUNK:LINE: " when the spec itself, or a module, went wrong. */
int tb_lua_error(lua_State *lua) {
    TbLocation location = tb_tracer(lua)->graph->location;
    const char *message = luaL_tolstring(lua, 1, NULL);
    const TbScript *script = tb_script_at(tb_tracer(lua), message);
    if (script && strchr(message, ':')) {
        char *rest;
        long line = strtol(strchr(message, ':') + 1, &rest, 10);
        const char *hint = strstr(rest, "near '<\\")
                               ? "; a no-break space, a curly quote or any other character that is not ASCII can stand "
                                 "only in a comment or a string"
                               : "";
        if (lacks_step(lua, rest))
            hint = "; a policy that reads its step must be given one, as in policy(b.obs, b.step) or "
                   "policy(b.next_obs, b.next_step)";
        if (strncmp(rest, ": ", 2) == 0) tb_fail((TbLocation){script->path, (int)line}, "%s%s", rest + 2, hint);
    }
    const char *cause =
        strncmp(message, TB_LIBRARY_FOLDER, strlen(TB_LIBRARY_FOLDER)) == 0 ? strstr(message, ": ") : NULL;
    if (cause)
        tb_fail(location, "%sthe library was given something that it cannot use: %s", tb_called_function(lua),
                cause + 2);
    tb_fail(location, "%s", message);
}
