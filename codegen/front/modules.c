/* Runs the Lua that a user wrote: the spec, and each module that it requires. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tracer.h"

const char *tb_read_lua(const char *path) {
    size_t size;
    const char *text = tb_read_file(path, &size);
    if (!text) tb_fail((TbLocation){path, 0}, "cannot read it: %s", strerror(errno));
    if (memchr(text, 0, size))
        tb_fail((TbLocation){path, 0}, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    return text + tb_mark_bytes(text);
}

void tb_push_chunk(lua_State *lua, const char *source, const char *name, const char *globals_key) {
    if (luaL_loadbufferx(lua, source, strlen(source), name, "t") != LUA_OK) lua_error(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, globals_key);
    lua_setupvalue(lua, -2, 1);
}

const TbScript *tb_script_at(const TbTracer *tracer, const char *text) {
    if (strncmp(text, TB_SCRIPT_CHUNK, strlen(TB_SCRIPT_CHUNK)) != 0) return NULL;
    unsigned long number = strtoul(text + strlen(TB_SCRIPT_CHUNK), NULL, 10);
    return number < (unsigned long)tracer->scripts.count ? tracer->scripts.items[number] : NULL;
}

/* Pushes its result. Lua first compiles the text as it was written, to find any mistake in its syntax. */
static void run_script(lua_State *lua, TbScript *script, const char *source) {
    TbTracer *tracer = tb_tracer(lua);
    const char *chunk = tb_format("=" TB_SCRIPT_CHUNK "%d", tracer->scripts.count);
    TB_PUSH(tracer->scripts, script);
    if (*source == '#') source += strcspn(source, "\r\n");
    tb_push_chunk(lua, source, chunk, TB_KEY_SPEC);
    lua_pop(lua, 1);
    script->tokens = tb_lua_tokens(source);
    tb_push_chunk(lua, tb_rewrite_spec(source, script->tokens, &tracer->sites), chunk, TB_KEY_SPEC);
    lua_pushstring(lua, script->name);
    lua_pushcfunction(lua, tb_lua_site);
    script->is_running = true;
    lua_call(lua, 2, 1);
    script->is_running = false;
}

void tb_run_spec(lua_State *lua) {
    const char *path = tb_tracer(lua)->options->spec;
    run_script(lua, TB_MAKE(TbScript, .path = path), tb_read_lua(path));
    lua_pop(lua, 1);
}

/* With dots between its parts, however it was written. */
static const char *module_name(lua_State *lua) {
    TbLocation location = tb_graph_of(lua)->location;
    if (lua_gettop(lua) != 1 || lua_type(lua, 1) != LUA_TSTRING)
        tb_fail(location, "require takes one name, as in require(\"nets\") for nets.lua");
    const char *given = lua_tostring(lua, 1), *rest = given + (strncmp(given, "./", 2) == 0 ? 2 : 0);
    char *name = tb_format("%s", rest);
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    if (strstr(tb_format(".%s.", name), "..") || strchr(name, '\\'))
        tb_fail(location, "require takes a module in the spec's folder or below it, such as \"lib.nets\", not \"%s\"",
                given);
    if (tb_has_extension(name, ".lua"))
        tb_fail(location, "require takes a name without its extension, as in require(\"%.*s\")",
                (int)(strlen(given) - strlen(".lua")), given);
    return name;
}

static void refuse_cycle(const TbTracer *tracer, const char *name, const char *file) {
    const TbTraceOptions *options = tracer->options;
    bool is_spec = !options->files && strcmp(file, basename(options->spec)) == 0;
    TbText cycle = {0};
    TB_EACH(script, tracer->scripts) {
        bool is_first = script->name ? strcmp(script->name, name) == 0 : is_spec;
        if (script->is_running && (cycle.size || is_first))
            tb_print(&cycle, "%s requires ", script->name ? script->name : "the spec");
    }
    if (cycle.size) tb_fail(tracer->graph->location, "modules cannot require each other: %s%s", cycle.data, name);
}

int tb_lua_require(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    TbScript *script = TB_MAKE(TbScript, .name = module_name(lua));
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_REQUIRED);
    if (lua_getfield(lua, 2, script->name) != LUA_TNIL) return 1;
    const char *file = tb_format("%s.lua", luaL_gsub(lua, script->name, ".", "/"));
    refuse_cycle(tracer, script->name, file);
    const char *source = tb_module_text(&tracer->beside, file, tracer->graph->location, &script->path);
    tb_name_module(script->path, file);
    run_script(lua, script, source);
    if (lua_isnil(lua, -1)) lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, 2, script->name);
    return 1;
}
