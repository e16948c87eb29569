/* Refuses what Lua would let pass at each of a spec's sites: a traced value that is compared, tested or made a key,
 * and an argument that the library would drop. */
#include <stdio.h>
#include <string.h>

#include "tracer.h"

enum { DEEPEST_CONDITION = 8 };

static void warn(TbLocation location, const char *message) {
    static TbNames said; /* a line may be traced many times, and the spec more than once */
    const char *warning = tb_format("%s:%d: warning: %s", location.file, location.line, message);
    TB_EACH(earlier, said)
        if (strcmp(earlier, warning) == 0) return;
    TB_PUSH(said, warning);
    fprintf(stderr, "%s\n", warning);
}

int tb_lua_warn(lua_State *lua) {
    warn(tb_graph_of(lua)->location, luaL_checkstring(lua, 1));
    return 0;
}

void tb_slip(const TbTracer *tracer, const char *message) {
    TbLocation location = tracer->graph->location;
    if (!tracer->options->first_edition) tb_fail(location, "%s", message);
    warn(location,
         tb_format("%s\n  This run began with an earlier Tabula, so its spec keeps the meaning that it had.", message));
}

/* A float that turns out to be a size is a plain number when the spec is traced again, and then there is no slip. */
static void slip_unless_fixed(TbTracer *tracer, bool of_settings, const char *message) {
    if (!of_settings || tracer->options->first_edition) {
        tb_slip(tracer, message);
    } else if (!tracer->doubt) {
        tracer->doubt = message;
        tracer->doubt_place = tracer->graph->location;
    }
}

int tb_lua_slip(lua_State *lua) {
    tb_slip(tb_tracer(lua), luaL_checkstring(lua, 1));
    return 0;
}

int tb_lua_mentions(lua_State *lua) {
    const TbTracer *tracer = tb_tracer(lua);
    const char *word = luaL_checkstring(lua, 1), *before = "";
    int anywhere = 0, reads = 0;
    TB_EACH(script, tracer->scripts)
        TB_EACH(token, script->tokens) {
            bool same = strcmp(token.text, word) == 0;
            anywhere += same;
            reads += same && strcmp(before, ".") == 0;
            before = token.text;
        }
    TB_EACH(site, tracer->sites) reads -= site->field && strcmp(site->field, word) == 0;
    lua_pushboolean(lua, anywhere > 0);
    lua_pushboolean(lua, reads > 0);
    bool asks = false;
    TB_EACH(site, tracer->sites)
        asks |= (site->kind == TB_SITE_TEST || site->kind == TB_SITE_EQUAL || site->kind == TB_SITE_UNEQUAL) &&
                strstr(site->text, tb_format(".%s", word));
    lua_pushboolean(lua, asks);
    return 3;
}

/* Truth */

static bool is_ending(const TbNode *node) {
    return node->name && (strcmp(node->name, "terminated") == 0 || strcmp(node->name, "truncated") == 0);
}

/* Whether it is a comparison or the end of an episode, or is made of those and the numbers 0 and 1 alone. */
static bool is_condition(const TbNode *node, int depth) {
    bool is_map = node->op == TB_OP_MAP;
    if (is_ending(node) || (is_map && tb_maps[node->map].kind == TB_COMPARISON_MAP)) return true;
    if (depth == DEEPEST_CONDITION || node->var) return false;
    if (node->op == TB_OP_GATHER) return is_condition(tb_arg(node, 0), depth + 1);
    bool any = false;
    TB_EACH(arg, node->args) {
        if (tb_is_const(arg, 0) || tb_is_const(arg, 1)) continue;
        if (!is_condition(arg, depth + 1)) return false;
        any = true;
    }
    return any;
}

static bool holds_condition(const TbTensor *tensor) { return tensor && tensor->node && is_condition(tensor->node, 0); }

int tb_lua_is_condition(lua_State *lua) {
    lua_pushboolean(lua, holds_condition(luaL_testudata(lua, 1, TB_TENSOR_TYPE)));
    return 1;
}

static bool is_setting(lua_State *lua, int index) {
    const TbTensor *tensor = luaL_testudata(lua, index, TB_TENSOR_TYPE);
    return tensor && tensor->node && tensor->node->var && tensor->node->var->role == TB_ROLE_SETTING;
}

/* Whether the site reads a float setting or a batch's field by its name, as in `hp.scale`. Neither is ever nil. */
static bool is_own_field(const TbSite *site, const TbNode *node, bool setting) {
    const char *field = strrchr(site->text, '.'), *name = setting ? strchr(node->var->name, '.') + 1 : NULL;
    if (node->timed && node->op == TB_OP_MAP && node->map == TB_MAP_DETACH) name = tb_arg(node, 0)->name;
    return field && name && strcmp(field + 1, name) == 0;
}

static void check_test(lua_State *lua, const TbSite *site) {
    TbTracer *tracer = tb_tracer(lua);
    const TbTensor *tensor = luaL_testudata(lua, 2, TB_TENSOR_TYPE);
    if (!tensor || !tensor->node) return;
    bool setting = is_setting(lua, 2);
    bool never_nil = site->form == TB_FORM_OPERATION || (site->form == TB_FORM_CALL && tracer->left_library);
    if (never_nil || (!site->optional && (holds_condition(tensor) || is_own_field(site, tensor->node, setting))))
        slip_unless_fixed(
            tracer, setting,
            tb_format("`%s` is a traced value, known only at run time, so to Lua's if, while, and, or and "
                      "not it is always true; choose with where(condition, a, b), combine with a * b, "
                      "max(a, b) and 1 - a, or ask whether it is there with ~= nil",
                      site->text));
}

/* A Param may be looked for among variables, and any value may turn out to be nil, a string or a table. */
static bool misleads(lua_State *lua, int index, int other_index) {
    const TbTensor *tensor = luaL_testudata(lua, index, TB_TENSOR_TYPE);
    const TbTensor *other = luaL_testudata(lua, other_index, TB_TENSOR_TYPE);
    if (!tensor) return false;
    if (other) {
        bool both_variables = !tensor->node && !other->node;
        return !both_variables || (tensor->var && other->var && tensor->var->role != TB_ROLE_PARAMETER &&
                                   other->var->role != TB_ROLE_PARAMETER);
    }
    if (lua_isboolean(lua, other_index)) return lua_toboolean(lua, other_index) || holds_condition(tensor);
    return lua_type(lua, other_index) == LUA_TNUMBER;
}

static void compare(lua_State *lua, const TbSite *site) {
    bool wants_equal = site->kind == TB_SITE_EQUAL;
    lua_settop(lua, 3);
    if (misleads(lua, 2, 3) || misleads(lua, 3, 2))
        slip_unless_fixed(
            tb_tracer(lua), is_setting(lua, 2) || is_setting(lua, 3),
            tb_format("`%s` needs an answer while tracing, but a traced value, a float setting included, is known "
                      "only at run time, and a boolean cannot be an operand; write %sx:eq(y), and choose with "
                      "where(condition, a, b)",
                      site->text, wants_equal ? "" : "1 - "));
    lua_pushboolean(lua, lua_compare(lua, 2, 3, LUA_OPEQ) == wants_equal);
}

static void check_key(lua_State *lua, const TbSite *site) {
    const TbTensor *tensor = luaL_testudata(lua, 2, TB_TENSOR_TYPE);
    if (tensor && (tensor->node || (tensor->var && tensor->var->dtype == TB_I64)))
        tb_slip(tb_tracer(lua), tb_format("`%s` is a traced value, known only at run time, so it cannot be the key of "
                                          "a table; pick with gather(x, index) or where(condition, a, b)",
                                          site->text));
}

/* The library says what takes the assignment in the table's place. */
static void redirect(lua_State *lua, const TbSite *site) {
    if (!lua_istable(lua, 2) && !lua_isuserdata(lua, 2))
        tb_fail(tb_graph_of(lua)->location, "'%s' is %s%s, so it has no fields to assign",
                strrchr(site->text, '.') ? strrchr(site->text, '.') + 1 : site->text, lua_isnil(lua, 2) ? "" : "a ",
                luaL_typename(lua, 2));
    lua_getglobal(lua, "core");
    lua_getfield(lua, -1, "assignee");
    lua_pushvalue(lua, 2);
    lua_pushstring(lua, site->text);
    lua_call(lua, 2, 1);
}

/* Arguments */

/* The call itself is the next that Lua makes. A nil at the end is no argument. */
static int expect_call(lua_State *lua, const TbSite *site) {
    int last = lua_gettop(lua), last_written = 1 + site->written - site->method;
    while (last > 1 && lua_isnil(lua, last)) last--;
    bool spills = last > last_written;
    tb_tracer(lua)->call = (TbCall){site, last - 1 + site->method, spills && lua_istable(lua, last_written)};
    return lua_gettop(lua) - 1;
}

/* Whether the function that is being entered is the __call of its first argument. */
static bool calls_object(lua_State *lua, lua_Debug *debug) {
    int top = lua_gettop(lua);
    lua_getinfo(lua, "f", debug);
    bool is_own = debug->nparams && lua_getlocal(lua, debug, 1) && luaL_getmetafield(lua, -1, "__call") != LUA_TNIL &&
                  lua_rawequal(lua, -1, top + 1);
    lua_settop(lua, top);
    return is_own;
}

/* A function that takes `...` answers for its own arguments. What a call gives after a table, as a policy gives a value
 * after its distribution, was never meant as one. */
void tb_check_arguments(lua_State *lua, lua_Debug *debug, TbCall call) {
    if (debug->isvararg) return;
    bool is_object = calls_object(lua, debug);
    int taken = debug->nparams - is_object;
    if ((call.after_table ? call.site->written : call.given) <= taken) return;
    int shown = tb_larger(taken - call.site->method, 0), given = call.given - call.site->method;
    const char *noun = is_object ? "value" : "argument";
    const char *takes =
        shown > 1 ? tb_format("at most %d %ss", shown, noun) : tb_format("%s %s", shown ? "one" : "no", noun);
    const char *hint =
        is_object && shown == 1 ? "; a layer keeps its own state, and concat({ a, b }) joins values" : "";
    if (call.site->written <= taken) hint = "; a call gives all its results, unless it is in parentheses";
    tb_slip(tb_tracer(lua),
            tb_format("%s takes %s, not %d, and would drop the rest%s", call.site->text, takes, given, hint));
}

int tb_lua_site(lua_State *lua) {
    const TbSites *sites = &tb_tracer(lua)->sites;
    lua_Integer number = luaL_checkinteger(lua, 1);
    luaL_argcheck(lua, number >= 0 && number < sites->count, 1, "no such site");
    const TbSite *site = sites->items[number];
    if (site->kind == TB_SITE_CALL) return expect_call(lua, site);
    if (site->kind == TB_SITE_EQUAL || site->kind == TB_SITE_UNEQUAL) {
        compare(lua, site);
        return 1;
    }
    lua_settop(lua, 2);
    (site->kind == TB_SITE_TEST ? check_test : site->kind == TB_SITE_KEY ? check_key : redirect)(lua, site);
    return 1;
}
