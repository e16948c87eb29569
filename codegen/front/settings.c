/* What a spec settles before any tracing: its Hyper values with their overrides, and `steps`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/number.h>

#include "tracer.h"

const char *tb_override_of(const TbTraceOptions *options, const char *name) {
    const char *text = NULL;
    size_t length = strlen(name);
    for (int i = 0; i < options->override_count; i++)
        if (strncmp(options->overrides[i], name, length) == 0 && options->overrides[i][length] == '=')
            text = options->overrides[i] + length + 1;
    return text;
}

static bool is_fixed(const TbTracer *tracer, const char *name) {
    TB_EACH(fixed, *tracer->fixed)
        if (strcmp(fixed, name) == 0) return true;
    return false;
}

static TbSetting read_default(lua_State *lua, const char *name, TbLocation location) {
    TbSetting setting = {.name = name, .buffer = -1};
    if (lua_type(lua, 2) == LUA_TNUMBER) {
        setting.type = lua_isinteger(lua, 2) ? TB_SETTING_INTEGER : TB_SETTING_FLOAT;
        setting.number = lua_tonumber(lua, 2);
    } else if (lua_isboolean(lua, 2)) {
        setting.type = TB_SETTING_BOOLEAN;
        setting.number = lua_toboolean(lua, 2);
    } else if (lua_type(lua, 2) == LUA_TSTRING) {
        setting.type = TB_SETTING_STRING;
        setting.text = tb_format("%s", lua_tostring(lua, 2));
    } else {
        tb_fail(location, "setting '%s' must be a number, a string or a boolean, not a %s", name,
                luaL_typename(lua, 2));
    }
    if (!isfinite(setting.number)) tb_fail(location, "setting '%s' must be finite", name);
    return setting;
}

static TbSetting overridden(TbSetting setting, const char *text, TbLocation location) {
    if (setting.type == TB_SETTING_STRING) {
        setting.text = text;
    } else if (setting.type == TB_SETTING_BOOLEAN) {
        setting.number = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
        if (setting.number == 0 && strcmp(text, "false") != 0 && strcmp(text, "0") != 0)
            tb_fail(location, "the override %s=%s must be true or false", setting.name, text);
    } else {
        if (!tb_parse_number(text, &setting.number))
            tb_fail(location, "the override %s=%s must be a number", setting.name, text);
        if (setting.number != floor(setting.number) || fabs(setting.number) > 0x1p53) setting.type = TB_SETTING_FLOAT;
    }
    return setting;
}

int tb_lua_hyper(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    TbGraph *graph = tracer->graph;
    const char *name = tb_format("%s", luaL_checkstring(lua, 1)), *text = tb_override_of(tracer->options, name);
    if (graph->block) tb_fail(graph->location, "declare settings at the top of the spec, not inside `train`");
    TB_EACH(known, graph->hypers)
        if (strcmp(known->setting.name, name) == 0) tb_fail(graph->location, "setting '%s' is declared twice", name);

    TbSetting declared = read_default(lua, name, graph->location);
    TbSetting chosen = text ? overridden(declared, text, graph->location) : declared;
    TbHyper *hyper = TB_NEW(TbHyper, 1);
    *hyper = (TbHyper){.setting = chosen, .chosen = chosen.number};
    TB_PUSH(graph->hypers, hyper);

    if (chosen.type == TB_SETTING_FLOAT && !is_fixed(tracer, name)) {
        if (!tracer->options->bake_floats) hyper->setting.number = declared.number;
        hyper->var = tb_var(graph, TB_F32, TB_SCALAR, TB_ROLE_SETTING);
        hyper->var->name = tb_format("setting.%s", name);
        tb_push_node(lua, tb_load(graph, hyper->var, NULL));
    } else if (chosen.type == TB_SETTING_FLOAT) {
        lua_pushnumber(lua, chosen.number);
    } else if (chosen.type == TB_SETTING_INTEGER) {
        lua_pushinteger(lua, (lua_Integer)chosen.number);
    } else if (chosen.type == TB_SETTING_BOOLEAN) {
        lua_pushboolean(lua, chosen.number != 0);
    } else {
        lua_pushstring(lua, chosen.text);
    }
    return 1;
}

void tb_check_overrides(lua_State *lua) {
    const TbTracer *tracer = tb_tracer(lua);
    TbNames names = {0};
    TbText listed = {0};
    TB_EACH(hyper, tracer->graph->hypers) {
        TB_PUSH(names, hyper->setting.name);
        tb_print(&listed, "%s%s", listed.size ? ", " : "the spec's Hyper declares ", hyper->setting.name);
    }
    for (int i = 0; i < tracer->options->override_count; i++) {
        const char *override = tracer->options->overrides[i];
        const char *key = tb_format("%.*s", (int)strcspn(override, "="), override);
        bool known = false;
        TB_EACH(name, names) known |= strcmp(name, key) == 0;
        if (known) continue;
        bool is_option = strcmp(key, "steps") == 0 || strcmp(key, "seed") == 0;
        tb_fail((TbLocation){tracer->options->spec, 0}, "unknown override '%s'%s; %s", key,
                is_option ? tb_format(" (did you mean '--%s'?)", key) : tb_suggest(key, names.items, names.count),
                listed.size ? tb_string(&listed) : "the spec has no Hyper");
    }
}

static TbHyper *hyper_of(const TbGraph *graph, const TbNode *node) {
    TB_EACH(hyper, graph->hypers)
        if (node->op == TB_OP_LOAD && hyper->var == node->var) return hyper;
    return NULL;
}

/* The value of a formula of settings, each of which is fixed from now on. False for anything else. */
static bool evaluate(TbTracer *tracer, const TbNode *root, double *value) {
    bool *needed = TB_NEW(bool, root->id + 1);
    double *values = TB_NEW(double, root->id + 1);
    needed[root->id] = true;
    for (int id = root->id; id >= 0; id--) {
        const TbNode *node = tracer->graph->nodes.items[id];
        if (!needed[id]) continue;
        bool is_leaf = node->op == TB_OP_CONST || hyper_of(tracer->graph, node);
        if (tb_size(node) != 1 || (!is_leaf && (node->op != TB_OP_MAP || node->var || node->domain))) return false;
        TB_EACH(arg, node->args) needed[arg->id] = true;
    }
    for (int id = 0; id <= root->id; id++) {
        const TbNode *node = tracer->graph->nodes.items[id];
        if (!needed[id]) continue;
        const TbHyper *hyper = hyper_of(tracer->graph, node);
        if (hyper && !is_fixed(tracer, hyper->setting.name)) TB_PUSH(*tracer->fixed, hyper->setting.name);
        double arguments[3] = {0};
        TB_EACH(arg, node->args) arguments[arg_at] = values[arg->id];
        values[id] = hyper ? hyper->chosen : node->op == TB_OP_MAP ? tb_map_fold(node->map, arguments) : node->number;
    }
    *value = values[root->id];
    return true;
}

static bool fix(lua_State *lua, int index, double *value) {
    const TbTensor *tensor = luaL_testudata(lua, index, TB_TENSOR_TYPE);
    *value = lua_tonumber(lua, index);
    return tensor ? tensor->node && evaluate(tb_tracer(lua), tensor->node, value) : lua_type(lua, index) == LUA_TNUMBER;
}

int tb_lua_fix(lua_State *lua) {
    double value;
    if (!fix(lua, 1, &value))
        lua_pushnil(lua);
    else if (lua_type(lua, 1) == LUA_TNUMBER)
        lua_pushvalue(lua, 1);
    else
        lua_pushnumber(lua, value);
    return 1;
}

/* `steps` is on the stack. Only the runtime needs it, so a setting that gives it directly stays open. */
void tb_read_steps(lua_State *lua) {
    TbGraph *graph = tb_tracer(lua)->graph;
    const TbTensor *tensor = luaL_testudata(lua, -1, TB_TENSOR_TYPE);
    graph->steps_hyper = tensor && tensor->node ? hyper_of(graph, tensor->node) : NULL;
    if (graph->steps_hyper)
        graph->steps = graph->steps_hyper->setting.number;
    else if (!fix(lua, -1, &graph->steps) || !(graph->steps >= 1 && graph->steps <= 0x1p62))
        tb_fail(graph->location,
                "the spec must set `steps` to the number of agent steps to train for, as in steps = 1e6");
}
