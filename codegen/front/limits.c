/* Turns an option that is a formula of settings into a TbLimit, and holds this run's values and a sweep's to it. */
#include <string.h>

#include "search_space.h"
#include "tracer.h"

typedef struct {
    lua_State *lua;
    const TbGraph *graph;
    TbNodes nodes; /* of each expression */
    TB_LIST(TbLimitExpr) exprs;
    bool reads_setting;
} Formula;

static bool describe_load(Formula *formula, const TbVar *var, TbLimitExpr *expr) {
    expr->kind = var == formula->graph->iteration ? TB_LIMIT_ITERATION : TB_LIMIT_ITERATIONS;
    TB_EACH(hyper, formula->graph->hypers) {
        if (hyper->var != var) continue;
        *expr = (TbLimitExpr){.kind = TB_LIMIT_SETTING, .index = hyper_at};
        return formula->reads_setting = true;
    }
    return var == formula->graph->iteration || var == formula->graph->iterations;
}

/* The setting that a Var starts from, as a rate that the spec adapts may; or NULL. */
static TbNode *start_of(lua_State *lua, const TbVar *var) {
    lua_getfield(lua, LUA_REGISTRYINDEX, TB_KEY_INITS);
    lua_geti(lua, -1, var->id);
    const TbTensor *init = luaL_testudata(lua, -1, TB_TENSOR_TYPE);
    lua_pop(lua, 2);
    TbNode *node = init ? init->node : NULL;
    return var->role == TB_ROLE_NONE && node && node->var && node->var->role == TB_ROLE_SETTING ? node : NULL;
}

/* Gives the index of the node's expression, or -1 if only the run itself can tell its value. */
static int add_expr(Formula *formula, TbNode *node, int depth) {
    TB_EACH(known, formula->nodes)
        if (known == node) return known_at;
    if (node->domain || depth == TB_MOST_LIMIT_EXPRS) return -1;
    TbNode *start = node->op == TB_OP_LOAD ? start_of(formula->lua, node->var) : NULL;
    if (start) return add_expr(formula, start, depth + 1);
    if (node->op == TB_OP_VIEW) return add_expr(formula, tb_arg(node, 0), depth + 1);
    TbLimitExpr expr = {.kind = TB_LIMIT_NUMBER, .number = node->number};
    if (node->op == TB_OP_MAP && node->dtype == TB_F32) {
        expr = (TbLimitExpr){.kind = TB_LIMIT_MAP, .index = (int)node->map};
        TB_EACH(arg, node->args)
            if ((expr.arguments[arg_at] = add_expr(formula, arg, depth + 1)) < 0) return -1;
    } else if (node->op != TB_OP_CONST && !(node->op == TB_OP_LOAD && describe_load(formula, node->var, &expr))) {
        return -1;
    }
    if (formula->exprs.count == TB_MOST_LIMIT_EXPRS) return -1;
    TB_PUSH(formula->nodes, node);
    TB_PUSH(formula->exprs, expr);
    return formula->exprs.count - 1;
}

/* The values that the run will have; or without the command line, those that it had. */
static double *values_of_run(const TbTracer *tracer, bool with_overrides) {
    double *values = TB_NEW(double, tracer->graph->hypers.count + 1);
    TB_EACH(hyper, tracer->graph->hypers) {
        const json_t *had = json_object_get(tracer->options->resumed_settings, hyper->setting.name);
        bool is_new = !json_is_number(had) || (with_overrides && tb_override_of(tracer->options, hyper->setting.name));
        values[hyper_at] = is_new ? hyper->chosen : json_number_value(had);
    }
    return values;
}

/* NULL if the limit holds. */
static const char *breach(const TbGraph *graph, const TbLimit *limit, const double *values) {
    TbSetting *settings = TB_NEW(TbSetting, graph->hypers.count + 1);
    TB_EACH(hyper, graph->hypers) settings[hyper_at] = hyper->setting;
    TbError error;
    return tb_limit_check(limit, settings, values, &error) == TB_OK ? NULL : tb_format("%s", error.message);
}

static bool same_expr(const TbLimitExpr *a, const TbLimitExpr *b) {
    return a->kind == b->kind && a->number == b->number && a->index == b->index &&
           memcmp(a->arguments, b->arguments, sizeof a->arguments) == 0;
}

static bool is_known(const TbGraph *graph, const TbLimit *limit) {
    TB_EACH(known, graph->limits) {
        bool same = known.low == limit->low && known.high == limit->high && known.holds_low == limit->holds_low &&
                    known.holds_high == limit->holds_high && known.expr_count == limit->expr_count;
        for (int i = 0; same && i < limit->expr_count; i++) same = same_expr(&known.exprs[i], &limit->exprs[i]);
        if (same) return true;
    }
    return false;
}

/* Takes the value, the rule, the two ends and their brackets. */
int tb_lua_limit(lua_State *lua) {
    TbTracer *tracer = tb_tracer(lua);
    TbGraph *graph = tracer->graph;
    const TbTensor *tensor = luaL_testudata(lua, 1, TB_TENSOR_TYPE);
    Formula formula = {.lua = lua, .graph = graph};
    if (!tensor) TB_PUSH(formula.exprs, (TbLimitExpr){.kind = TB_LIMIT_NUMBER, .number = luaL_checknumber(lua, 1)});
    TbNode *node = !tensor ? NULL : tensor->var ? start_of(lua, tensor->var) : tensor->node;
    if (tensor && (!node || add_expr(&formula, node, 0) < 0)) return 0;
    const char *brackets = luaL_checkstring(lua, 5);
    TbLimit limit = {.rule = tb_format("%s", luaL_checkstring(lua, 2)),
                     .line = graph->location.line,
                     .module = tb_module_of(graph->location),
                     .low = luaL_checknumber(lua, 3),
                     .high = luaL_checknumber(lua, 4),
                     .holds_low = brackets[0] == '[',
                     .holds_high = brackets[1] == ']',
                     .exprs = formula.exprs.items,
                     .expr_count = formula.exprs.count};
    const char *was_broken =
        tracer->options->first_edition ? breach(graph, &limit, values_of_run(tracer, false)) : NULL;
    if (was_broken) {
        tb_slip(tracer, was_broken);
        return 0;
    }
    const char *broken = breach(graph, &limit, values_of_run(tracer, true));
    if (broken) tb_fail(graph->location, "%s", broken);
    if (formula.reads_setting && !is_known(graph, &limit)) TB_PUSH(graph->limits, limit);
    return 0;
}

/* NULL unless the expression is a setting that the sweep varies. */
static const TbDimension *dimension_of(const TbTracer *tracer, const TbLimitExpr *expr) {
    const TbSearchSpace *space = tracer->options->space;
    const char *name = expr->kind == TB_LIMIT_SETTING ? tracer->graph->hypers.items[expr->index]->setting.name : NULL;
    for (int i = 0; name && !tb_override_of(tracer->options, name) && i < space->count; i++)
        if (strcmp(space->items[i].name, name) == 0) return &space->items[i];
    return NULL;
}

/* Tries every combination of the ends and choices of the settings from expression `first` on. */
static void check_corners(const TbTracer *tracer, const TbLimit *limit, int first, double *values) {
    while (first < limit->expr_count && !dimension_of(tracer, &limit->exprs[first])) first++;
    if (first == limit->expr_count) {
        const char *broken = breach(tracer->graph, limit, values);
        TbLocation location = {limit->module ? limit->module : tracer->options->spec, limit->line};
        if (broken) tb_fail(location, "%s, which the sweep may choose", broken);
        return;
    }
    const TbDimension *dimension = dimension_of(tracer, &limit->exprs[first]);
    double *value = &values[limit->exprs[first].index];
    for (size_t i = 0; i < (dimension->choices ? json_array_size(dimension->choices) : 2); i++) {
        *value = i ? dimension->high : dimension->low;
        if (dimension->choices) *value = json_number_value(json_array_get(dimension->choices, i));
        check_corners(tracer, limit, first + 1, values);
    }
}

void tb_check_space(const TbTracer *tracer) {
    TB_EACH(limit, tracer->graph->limits) check_corners(tracer, &limit, 0, values_of_run(tracer, true));
}
