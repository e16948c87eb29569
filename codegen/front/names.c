/* Names each variable by the shortest path to it from a global of the spec, and among those by the alphabetical first.
 *
 * A path goes through table fields and through the upvalues of functions. A function in a named field adds no word of
 * its own, so a layer's cell gives `memory.gates.weight`. A field whose key is a variable adds that variable's name, as
 * in `optimizer.actor.weight.m`. Names that begin with an underscore are private, and no path goes through them.
 * A module that no global holds counts as a global of its own name. */
#include <stdlib.h>
#include <string.h>

#include "tracer.h"

typedef struct {
    const char *path;
    int slot;         /* of its value in the `values` table */
    const TbVar *key; /* for a field keyed by a variable, whose name `path` still lacks */
} Visit;

typedef TB_LIST(Visit) Visits;

typedef struct {
    lua_State *lua;
    int values, seen; /* stack indices of two tables */
    int closed;       /* and, unless 0, of a set of tables that the walk does not enter */
    int slots;
    Visits next, keyed;
    bool names, follows_globals;
    Visits visited;
    TB_LIST(const TbVar *) found;
    TbWords globals; /* that the spec's functions on the way may read */
} Walk;

/* Pops the value on top of the stack into `list`. */
static void plan_visit(Walk *walk, Visits *list, const char *path, const TbVar *key) {
    lua_rawseti(walk->lua, walk->values, ++walk->slots);
    TB_PUSH(*list, (Visit){path, walk->slots, key});
}

/* Whether the value on top of the stack is new to the walk. From now on it is not. */
static bool first_sight(Walk *walk) {
    lua_State *lua = walk->lua;
    int type = lua_type(lua, -1);
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TUSERDATA) return false;
    lua_pushvalue(lua, -1);
    bool seen = lua_rawget(lua, walk->seen) != LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushvalue(lua, -1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, walk->seen);
    return !seen;
}

static const char *extend(const char *path, const char *word) {
    return tb_format("%s%s%s", path, *path ? "." : "", word);
}

static int append_dump(lua_State *lua, const void *bytes, size_t size, void *text) {
    (void)lua;
    tb_append(text, bytes, size);
    return 0;
}

/* A name on the function's lines that is no field is a local or a global, and stripped bytecode spells only globals. */
static void note_globals(Walk *walk) {
    lua_Debug debug;
    lua_pushvalue(walk->lua, -1);
    lua_getinfo(walk->lua, ">S", &debug);
    const TbScript *script = tb_script_at(tb_tracer(walk->lua), debug.source + 1);
    if (!script) return;
    TbText code = {0};
    lua_dump(walk->lua, append_dump, &code, true);
    TbTokens tokens = script->tokens;
    TB_EACH(token, tokens) {
        if (token.kind != TB_TOKEN_WORD || token.line < debug.linedefined || token.line > debug.lastlinedefined)
            continue;
        const char *before = token_at ? tokens.items[token_at - 1].text : "";
        const char *spelt = tb_format("%c%s", (int)(0x80 | (strlen(token.text) + 1)), token.text);
        if (strcmp(before, ".") != 0 && strcmp(before, ":") != 0 && memmem(code.data, code.size, spelt, strlen(spelt)))
            TB_PUSH(walk->globals, token.text);
    }
}

static void open_function(Walk *walk, const char *path) {
    int known = walk->globals.count;
    if (!walk->names) note_globals(walk);
    for (int i = known; walk->follows_globals && i < walk->globals.count; i++) {
        const char *global = walk->globals.items[i];
        if (global[0] == '_') continue;
        lua_getfield(walk->lua, LUA_REGISTRYINDEX, TB_KEY_SPEC);
        lua_pushstring(walk->lua, global);
        lua_rawget(walk->lua, -2);
        plan_visit(walk, &walk->next, extend(path, global), NULL);
        lua_pop(walk->lua, 1);
    }
    const char *name;
    for (int i = 1; (name = lua_getupvalue(walk->lua, -1, i)); i++) {
        if (name[0] && name[0] != '_')
            plan_visit(walk, &walk->next, extend(path, name), NULL);
        else
            lua_pop(walk->lua, 1);
    }
}

static void open_table(Walk *walk, const char *path) {
    lua_State *lua = walk->lua;
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        const TbTensor *key = luaL_testudata(lua, -2, TB_TENSOR_TYPE);
        bool named = lua_type(lua, -2) == LUA_TSTRING && lua_tostring(lua, -2)[0] != '_';
        if (named && *path && lua_isfunction(lua, -1)) {
            open_function(walk, path);
            lua_pop(lua, 1);
        } else if (named) {
            plan_visit(walk, &walk->next, extend(path, lua_tostring(lua, -2)), NULL);
        } else if (lua_isinteger(lua, -2)) {
            plan_visit(walk, &walk->next, extend(path, tb_format("%lld", lua_tointeger(lua, -2))), NULL);
        } else if (key && key->var) {
            plan_visit(walk, &walk->keyed, path, key->var);
        } else {
            lua_pop(lua, 1);
        }
    }
    if (luaL_getmetafield(lua, -1, "__call") != LUA_TNIL) {
        open_function(walk, path);
        lua_pop(lua, 1);
    }
    if (walk->follows_globals && luaL_getmetafield(lua, -1, "__index") != LUA_TNIL) {
        if (lua_istable(lua, -1)) /* its methods */
            plan_visit(walk, &walk->next, path, NULL);
        else
            lua_pop(lua, 1);
    }
}

/* Of the value on top of the stack. */
static bool is_closed(const Walk *walk) {
    if (!walk->closed) return false;
    lua_pushvalue(walk->lua, -1);
    bool closed = lua_rawget(walk->lua, walk->closed) != LUA_TNIL;
    lua_pop(walk->lua, 1);
    return closed;
}

static int by_path(const void *a, const void *b) { return strcmp(((const Visit *)a)->path, ((const Visit *)b)->path); }

static void visit_level(Walk *walk) {
    lua_State *lua = walk->lua;
    Visits level = walk->next;
    walk->next = (Visits){0};
    qsort(level.items, (size_t)level.count, sizeof(Visit), by_path);
    TB_EACH(visit, level) {
        lua_rawgeti(lua, walk->values, visit.slot);
        if (first_sight(walk)) {
            TbTensor *tensor = luaL_testudata(lua, -1, TB_TENSOR_TYPE);
            if (tensor && tensor->var && walk->names && !tensor->var->name) tensor->var->name = visit.path;
            if (tensor && tensor->var) TB_PUSH(walk->found, tensor->var);
            TB_PUSH(walk->visited, visit);
            if (lua_istable(lua, -1) && !is_closed(walk)) open_table(walk, visit.path);
            if (lua_isfunction(lua, -1)) open_function(walk, visit.path);
        }
        lua_pop(lua, 1);
    }
}

static void release_keyed(Walk *walk) {
    Visits waiting = {0};
    TB_EACH(visit, walk->keyed) {
        if (visit.key->name)
            TB_PUSH(walk->next, (Visit){extend(visit.path, visit.key->name), visit.slot, NULL});
        else
            TB_PUSH(waiting, visit);
    }
    walk->keyed = waiting;
}

/* The library's own tables know every variable, and no name should go through them. */
static void hide_values_of(Walk *walk, const char *registry_key) {
    lua_getfield(walk->lua, LUA_REGISTRYINDEX, registry_key);
    for (lua_pushnil(walk->lua); lua_next(walk->lua, -2); lua_pop(walk->lua, 1)) first_sight(walk);
    lua_pop(walk->lua, 1);
}

/* Pushes the walk's two tables. */
static Walk begin_walk(lua_State *lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    Walk walk = {.lua = lua, .values = lua_gettop(lua) - 1, .seen = lua_gettop(lua)};
    hide_values_of(&walk, TB_KEY_LIBRARY);
    hide_values_of(&walk, TB_KEY_MODULES);
    return walk;
}

int tb_lua_parameters_in(lua_State *lua) {
    bool and_vars = lua_toboolean(lua, 2);
    lua_settop(lua, 1);
    Walk walk = begin_walk(lua);
    lua_pushvalue(lua, 1);
    plan_visit(&walk, &walk.next, "", NULL);
    while (walk.next.count) visit_level(&walk);
    lua_newtable(lua);
    TB_EACH(var, walk.found) {
        if (var->role != TB_ROLE_PARAMETER && !(and_vars && var->role == TB_ROLE_NONE && !var->temporary)) continue;
        lua_rawgetp(lua, LUA_REGISTRYINDEX, var);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
    }
    lua_newtable(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_SPEC);
    TB_EACH(name, walk.globals) {
        lua_pushstring(lua, name);
        lua_rawget(lua, -2);
        lua_setfield(lua, -3, name);
    }
    lua_pop(lua, 1);
    return 2;
}

static bool is_of_a_layer(const TbVar *var) {
    return var->role == TB_ROLE_PARAMETER ||
           (var->role == TB_ROLE_NONE && var->dtype == TB_F32 && !var->rows && !var->temporary);
}

/* Pops a value into the list that is below it. */
static void add_content(lua_State *lua, const char *path, const char *kind) {
    lua_createtable(lua, 0, 3);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "value");
    lua_pushstring(lua, path);
    lua_setfield(lua, -2, "path");
    lua_pushstring(lua, kind);
    lua_setfield(lua, -2, "kind");
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static void add_variable(lua_State *lua, const char *path, const TbVar *var) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, var);
    add_content(lua, path, var->role == TB_ROLE_PARAMETER ? "Param" : "Var");
}

/* A formula that was written outside any entry reads its variables afresh at each use, so it holds them. */
static void add_formula(lua_State *lua, const char *path, TbNode *formula) {
    bool *seen = TB_NEW(bool, formula->id + 1);
    int count = 0;
    TbNodes reached = {0};
    TB_PUSH(reached, formula);
    TB_EACH(node, reached) {
        if (node->var && is_of_a_layer(node->var)) add_variable(lua, extend(path, tb_format("%d", ++count)), node->var);
        TB_EACH(arg, node->args) {
            if (!seen[arg->id]) TB_PUSH(reached, arg);
            seen[arg->id] = true;
        }
    }
}

int tb_lua_contents(lua_State *lua) {
    lua_settop(lua, 2);
    Walk walk = begin_walk(lua);
    walk.closed = 2;
    walk.follows_globals = true;
    lua_pushvalue(lua, 1);
    plan_visit(&walk, &walk.next, "", NULL);
    while (walk.next.count) visit_level(&walk);
    lua_newtable(lua);
    TB_EACH(visit, walk.visited) {
        if (lua_rawgeti(lua, walk.values, visit.slot) == LUA_TTABLE) {
            add_content(lua, visit.path, "table");
            continue;
        }
        const TbTensor *tensor = luaL_testudata(lua, -1, TB_TENSOR_TYPE);
        if (tensor && !tensor->var && !tensor->node) {
            add_content(lua, visit.path, "unmade");
            continue;
        }
        lua_pop(lua, 1);
        if (tensor && tensor->var && is_of_a_layer(tensor->var)) add_variable(lua, visit.path, tensor->var);
        if (tensor && tensor->node && !tensor->node->block) add_formula(lua, visit.path, tensor->node);
    }
    return 1;
}

static bool is_read(lua_State *lua, const TbVar *var) {
    TB_EACH(node, tb_graph_of(lua)->nodes)
        if (node->var == var) return true;
    return false;
}

/* A layer that makes its Params at once leaves one over when it is given another's. That becomes scratch. */
static void drop_replaced(lua_State *lua) {
    TB_EACH(var, tb_tracer(lua)->replaced) {
        if (var->name || is_read(lua, var)) continue;
        var->name = tb_format("replaced#%d", var->id);
        var->role = TB_ROLE_NONE;
        var->temporary = true;
        var->shape = TB_SCALAR;
        lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_INITS);
        lua_pushnil(lua);
        lua_seti(lua, -2, var->id);
        lua_pop(lua, 1);
    }
}

/* Visits what the table under `registry_key` holds, as names of one word. What those hold joins the next level. */
static void visit_roots(Walk *walk, const char *registry_key) {
    Visits waiting = walk->next;
    walk->next = (Visits){0};
    lua_getfield(walk->lua, LUA_REGISTRYINDEX, registry_key);
    plan_visit(walk, &walk->next, "", NULL);
    visit_level(walk);
    if (walk->next.count) visit_level(walk);
    TB_EACH(visit, waiting) TB_PUSH(walk->next, visit);
}

void tb_name_variables(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_LIBRARY);
    lua_getfield(lua, -1, "core");
    lua_getfield(lua, -1, "before_naming");
    lua_call(lua, 0, 1);
    int closed = lua_gettop(lua);
    Walk walk = begin_walk(lua);
    walk.names = true;
    walk.closed = closed;
    visit_roots(&walk, TB_KEY_SPEC);
    visit_roots(&walk, TB_KEY_REQUIRED);
    for (;;) {
        if (!walk.next.count) release_keyed(&walk);
        if (!walk.next.count) break;
        visit_level(&walk);
    }
    lua_pop(lua, 5);
    drop_replaced(lua);
    TB_EACH(var, tb_tracer(lua)->graph->vars) {
        if (var->rival_of) var->name = tb_format(TB_RIVAL_PREFIX "%s", var->rival_of->name);
        if (var->name) continue;
        tb_fail(var->location,
                "a variable made here cannot be reached from any global, so it has no name for the "
                "checkpoint; keep it, or the layer that owns it, in a global, and change it with v:set(x), "
                "not by assigning to its name");
    }
}
