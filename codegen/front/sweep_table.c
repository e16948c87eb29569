/* Reads a spec's `sweep` table, and holds each range to the setting that it varies. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search_space.h"
#include "tracer.h"

static const char EXAMPLE[] = "sweep = { lr = LogUniform(1e-4, 1e-2), hidden = Choice{ 32, 64 } }";

/* Pushes a field of the table on top, past any metatable. */
static int push_field(lua_State *lua, const char *name) {
    lua_pushstring(lua, name);
    return lua_rawget(lua, -2);
}

static double number_field(lua_State *lua, const char *name) {
    push_field(lua, name);
    double number = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}

static TbDistribution distribution_of(lua_State *lua, const char *name, TbLocation location) {
    const char *written = lua_istable(lua, -1) && push_field(lua, "distribution") ? lua_tostring(lua, -1) : NULL;
    for (TbDistribution known = 0; written && known < TB_DISTRIBUTION_COUNT; known++) {
        if (strcmp(written, tb_distribution_name(known)) != 0) continue;
        lua_pop(lua, 1);
        return known;
    }
    tb_fail(location, "sweep.%s must be a Uniform, LogUniform, LogitUniform or Choice, as in %s", name, EXAMPLE);
}

static const TbSetting *setting_named(const TbGraph *graph, const char *name, TbLocation location) {
    TbNames names = {0};
    TB_EACH(hyper, graph->hypers) {
        if (strcmp(hyper->setting.name, name) == 0) return &hyper->setting;
        TB_PUSH(names, hyper->setting.name);
    }
    tb_fail(location, "the sweep varies '%s', which Hyper does not declare%s", name,
            tb_suggest(name, names.items, names.count));
}

static int lua_type_of(const TbSetting *setting) {
    if (setting->type == TB_SETTING_STRING) return LUA_TSTRING;
    return setting->type == TB_SETTING_BOOLEAN ? LUA_TBOOLEAN : LUA_TNUMBER;
}

static json_t *choice_json(lua_State *lua) {
    if (lua_isinteger(lua, -1)) return json_integer(lua_tointeger(lua, -1));
    if (lua_type(lua, -1) == LUA_TNUMBER) return json_real(lua_tonumber(lua, -1));
    return lua_isboolean(lua, -1) ? json_boolean(lua_toboolean(lua, -1)) : json_string(lua_tostring(lua, -1));
}

static void read_choices(lua_State *lua, TbDimension *dimension, const TbSetting *setting, TbLocation location) {
    dimension->choices = json_array();
    bool listed = push_field(lua, "values") == LUA_TTABLE;
    for (int i = 1; listed && lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
        if (lua_type(lua, -1) != lua_type_of(setting))
            tb_fail(location, "setting '%s' is a %s, and its Choice lists a %s", setting->name,
                    lua_typename(lua, lua_type_of(setting)), luaL_typename(lua, -1));
        if (json_array_append_new(dimension->choices, choice_json(lua)) != 0)
            tb_fail(location, "the Choice for '%s' lists a string that is not UTF-8", setting->name);
    }
    if (json_array_size(dimension->choices) == 0) tb_fail(location, "the Choice for '%s' is empty", setting->name);
    dimension->high = (double)json_array_size(dimension->choices) - 1;
    dimension->whole = true;
}

static void read_ends(lua_State *lua, TbDimension *dimension, const TbSetting *setting, TbLocation location) {
    if (lua_type_of(setting) != LUA_TNUMBER)
        tb_fail(location, "setting '%s' is a %s, so it takes a Choice, not a %s", setting->name,
                lua_typename(lua, lua_type_of(setting)), tb_distribution_name(dimension->distribution));
    double low = number_field(lua, "low"), high = number_field(lua, "high");
    dimension->whole = setting->type == TB_SETTING_INTEGER;
    dimension->low = dimension->whole ? ceil(low) : low;
    dimension->high = dimension->whole ? floor(high) : high;
    if (dimension->whole && (dimension->low >= dimension->high || fmax(-low, high) > 0x1p52))
        tb_fail(location,
                "setting '%s' is an integer, and needs a range with two whole numbers or more, under 2^52, not %g to "
                "%g; to make it a float, declare it as %.1f",
                setting->name, low, high, setting->number);
}

static TbDimension read_dimension(lua_State *lua, const char *name) {
    const TbGraph *graph = tb_graph_of(lua);
    TbLocation location = {graph->location.file, 0};
    TbDimension dimension = {.name = name, .distribution = distribution_of(lua, name, location)};
    location = tb_location_of(tb_tracer(lua), (lua_Integer)number_field(lua, "line"));
    const TbSetting *setting = setting_named(graph, name, location);
    (dimension.distribution == TB_CHOICE ? read_choices : read_ends)(lua, &dimension, setting, location);
    return dimension;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const TbDimension *)a)->name, ((const TbDimension *)b)->name);
}

void tb_read_space(lua_State *lua, TbSearchSpace *space) {
    TbLocation file = {tb_graph_of(lua)->location.file, 0};
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_SPEC);
    *space = (TbSearchSpace){0};
    bool is_table = push_field(lua, "sweep") == LUA_TTABLE;
    int table = lua_gettop(lua);
    for (lua_pushnil(lua); is_table && lua_next(lua, table); lua_settop(lua, table + 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) tb_fail(file, "each range in `sweep` needs a name, as in %s", EXAMPLE);
        TB_PUSH(*space, read_dimension(lua, tb_format("%s", lua_tostring(lua, -2))));
    }
    if (space->count == 0) tb_fail(file, "the spec must say what to vary, as in %s", EXAMPLE);
    qsort(space->items, (size_t)space->count, sizeof *space->items, by_name);
    lua_settop(lua, table - 2);
}
