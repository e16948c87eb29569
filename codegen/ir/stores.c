/* Stores into variables, and the sums that metrics keep in them. */
#include <math.h>

#include "ir.h"

enum { MANY_TERMS = 1024 };

void tb_store(TbGraph *graph, TbVar *var, TbNode *value) {
    if (!graph->block)
        tb_fail(graph->location, "a variable can be set only while `train` runs; give it an initial value");
    if (var->entries) tb_fail(graph->location, "this variable is a table, which only its owner can set");
    if (value->domain && !var->rows)
        tb_fail(graph->location,
                "a variable holds one value, and this has one for each row of a %s; reduce it first, as "
                "with mean(x)",
                value->domain->name);
    bool is_whole = value->op == TB_OP_CONST && value->number == floor(value->number) && fabs(value->number) < 0x1p63;
    if (var->dtype == TB_I64 && is_whole) value = tb_integer(graph, (int64_t)value->number);
    if (var->dtype == TB_I64 && value->dtype != TB_I64)
        tb_fail(graph->location, "a counter can be set only to sums and products of counters and whole numbers");
    if (var->dtype == TB_F32) value = tb_float(graph, value);
    TbShape both;
    if (tb_size(value) == 1) value = tb_reshape(graph, value, TB_SCALAR);
    if (!tb_shape_broadcast(value->shape, var->shape, &both) || !tb_shape_equal(both, var->shape))
        tb_fail(graph->location, "a variable of shape %s cannot be set to a value of shape %s",
                tb_shape_text(var->shape), tb_shape_text(value->shape));
    tb_set_store(graph->block, var, tb_broadcast(graph, value, var->shape));
}

void tb_scatter(TbGraph *graph, TbVar *var, TbNode *value, TbNode *row) {
    if (tb_store_of(graph->block, var))
        tb_fail(graph->location, "this field can be written back only once in a minibatch");
    if (tb_size(value) != tb_shape_size(var->shape))
        tb_fail(graph->location, "a field of shape %s cannot be set to a value of shape %s", tb_shape_text(var->shape),
                tb_shape_text(value->shape));
    value = tb_spread(graph, value, row->domain, var->steps > 0);
    TbNode *scatter = tb_node(graph, (TbNode){.op = TB_OP_SCATTER, .shape = var->shape}, TB_ARGS(value, row));
    tb_set_store(graph->block, var, scatter);
}

/* Its start is stored before any loop around this call. */
TbVar *tb_readback_var(TbGraph *graph, const char *name, TbRole role, double start) {
    TbVar *var = tb_var(graph, TB_F32, TB_SCALAR, role);
    var->name = name;
    int outside = graph->block->id;
    while (graph->blocks.items[outside]->loop) outside--;
    tb_set_store(graph->blocks.items[outside], var, tb_const(graph, start, TB_SCALAR));
    return var;
}

static void add_to(TbGraph *graph, TbVar *var, TbNode *value) {
    tb_store(graph, var, TB_MAP(graph, ADD, tb_load(graph, var, NULL), value));
}

/* A sum of many terms also keeps what rounding took from it, and gives that back with the next. */
static void add_exactly(TbGraph *graph, TbVar *var, TbNode *value) {
    TbVar *low = tb_readback_var(graph, tb_format("rounding#%d", graph->vars.count), TB_ROLE_METRIC, 0);
    TbNode *before = tb_load(graph, var, NULL), *owed = TB_MAP(graph, ADD, tb_load(graph, low, NULL), value);
    TbNode *after = TB_MAP(graph, ADD, before, owed);
    tb_store(graph, low, TB_MAP(graph, SUB, owed, TB_MAP(graph, SUB, after, before)));
    tb_store(graph, var, after);
}

/* A metric is a sum over its calls. */
TbMetricSum *tb_metric(TbGraph *graph, const char *name, TbNode *value, TbNode *counts) {
    TbMetricSum **known = TB_AT_TEXT(graph->metrics_by_name, TbMetricSum *, name), *sum = *known;
    if (!sum) {
        TbVar *var = tb_readback_var(graph, tb_format("metric.%s", name), TB_ROLE_METRIC, 0);
        TB_PUSH(graph->metrics, *known = sum = TB_MAKE(TbMetricSum, .var = var, .name = name, .tag = name));
    }
    if (counts) value = TB_MAP(graph, WHERE, counts, value, tb_const(graph, 0, TB_SCALAR));
    (tb_trip_count(graph->block->loop) > MANY_TERMS ? add_exactly : add_to)(graph, sum->var, value);
    if (!counts && !tb_skippable(graph->block->loop)) {
        sum->count += tb_trip_count(graph->block->loop);
        return sum;
    }
    if (!sum->counts) sum->counts = tb_readback_var(graph, tb_format("count.%s", name), TB_ROLE_METRIC, 0);
    add_to(graph, sum->counts, counts ? counts : tb_const(graph, 1, TB_SCALAR));
    return sum;
}
