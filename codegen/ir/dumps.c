/* Keeps values for the runtime to write to files. Each goes into a table of its own, with room for every time that its
 * line runs in an iteration.
 *
 * A value may be dumped in the middle of a rollout or a recurrence, where a block cannot end. So the tables are written
 * only as the loop or the entry around it ends, by kernels that do nothing else. */
#include <string.h>

#include "ir.h"

#define MAP(NAME, ...) TB_MAP(graph, NAME, __VA_ARGS__)

static const char *unused_name(const TbGraph *graph, const char *wanted) {
    const char *name = tb_format("%s%s", TB_DUMP_PREFIX, wanted);
    for (int nth = 2; TB_ANY(var, graph->vars, var->dump && strcmp(var->name, name) == 0); nth++)
        name = tb_format("%s%s.%d", TB_DUMP_PREFIX, wanted, nth);
    return name;
}

static bool repeats(const TbLoop *loop) {
    return loop && ((!loop->every && !loop->condition) || repeats(loop->parent));
}

/* An axis too many joins the one before it. */
static void add_axis(TbDump *dump, int64_t size) {
    if (dump->rank == TB_BUFFER_RANK)
        dump->shape[dump->rank - 1] *= size;
    else
        dump->shape[dump->rank++] = size;
}

void tb_dump(TbGraph *graph, const char *name, TbNode *x) {
    TbLoop *loop = graph->block->loop;
    TbDump *dump = TB_MAKE(TbDump, .value = tb_float(graph, x), .loop = loop, .repeats = repeats(loop));
    if (dump->repeats) add_axis(dump, tb_trip_count(loop));
    if (x->domain) add_axis(dump, x->domain->rows), add_axis(dump, x->domain->steps);
    for (int axis = 0; axis < x->shape.rank; axis++) add_axis(dump, x->shape.size[axis]);
    double entries =
        (double)tb_trip_count(loop) * (x->domain ? (double)x->domain->rows * x->domain->steps : tb_size(x));
    if (entries > TB_MAX_ENTRIES)
        tb_fail(graph->location, "this would dump %.3g values an iteration, and the limit is %d", entries,
                TB_MAX_ENTRIES);
    name = unused_name(graph, name);
    TbVar *table = tb_table(graph, TB_F32, (int)entries, x->domain ? x->shape : TB_SCALAR);
    table->name = name, table->role = TB_ROLE_DUMP, table->dump = dump;
}

TbNode *tb_peek(TbGraph *graph, TbVar *var) {
    const TbStore *store = tb_store_of(graph->block, var);
    TbNode load = {.op = TB_OP_LOAD, .dtype = var->dtype, .shape = var->shape, .var = var, .k = TB_PEEK};
    return store ? store->value : tb_node(graph, load, NULL, 0);
}

/* How many times the body of `loop` has run before in this iteration. */
static TbNode *trip_of(TbGraph *graph, TbLoop *loop) {
    if (!loop) return tb_integer(graph, 0);
    return MAP(ADD, MAP(MUL, trip_of(graph, loop->parent), tb_integer(graph, loop->count)), tb_loop_index(graph, loop));
}

/* Only rows can write a table, so a value that has none gets a row for each element. */
static TbNode *as_rows(TbGraph *graph, TbNode *x) {
    if (x->domain) return x;
    TbDomain *domain = tb_domain(graph, "dump", tb_size(x), 1);
    domain->splits = TB_MAX_SHARDS; /* since every rank has them all, their number rules none out */
    return tb_pick(graph, tb_position(graph, TB_OP_ROW, domain), x, 1, tb_size(x));
}

static void write_dump(TbGraph *graph, TbVar *table) {
    TbNode *value = as_rows(graph, table->dump->value);
    TbDomain *domain = value->domain;
    TbNode *first = MAP(MUL, trip_of(graph, table->dump->loop), tb_integer(graph, domain->rows));
    TbNode *row = MAP(ADD, tb_to_i32(graph, tb_position(graph, TB_OP_ROW, domain), domain), first);
    TbNode *step = tb_to_i32(graph, tb_position(graph, TB_OP_TIME, domain), domain);
    tb_put(graph, table, MAP(ADD, MAP(MUL, row, tb_integer(graph, domain->steps)), step), value, TB_MAP_COPY);
    table->dump->value = NULL;
}

void tb_settle_dumps(TbGraph *graph, bool may_cut) {
    TbLocation location = graph->location;
    TB_EACH(table, graph->vars) {
        if (!table->dump || !table->dump->value || table->dump->loop != graph->block->loop) continue;
        if (may_cut) tb_block_cut(graph);
        may_cut = false;
        graph->location = table->location;
        write_dump(graph, table);
    }
    graph->location = location;
}
