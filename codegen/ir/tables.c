/* Tables: variables whose entries rows read and write by index. Tasks run in any order, so a block that would do both
 * to one table, or write it twice, is cut in two. */
#include "ir.h"

TbVar *tb_table(TbGraph *graph, TbDtype dtype, int entries, TbShape shape) {
    if (entries < 1 || entries > TB_MAX_ENTRIES || (dtype == TB_I32 && shape.rank)) tb_bug("a table cannot be made so");
    TbVar *table = tb_var(graph, dtype, shape, TB_ROLE_TABLE);
    table->entries = entries;
    return table;
}

static void expect_index(const TbGraph *graph, const TbVar *table, const TbNode *index) {
    if (!table->entries || index->dtype != TB_I32 || !index->domain) tb_bug("a table needs an I32 index with rows");
    if (graph->block->entry != TB_ENTRY_TRAIN || graph->guard) tb_bug("a table is used outside `train`");
}

TbNode *tb_take_entries(TbGraph *graph, TbVar *table, TbNode *index, int run) {
    expect_index(graph, table, index);
    if (tb_store_of(graph->block, table)) tb_block_cut(graph);
    TbNode take = {.op = TB_OP_TAKE, .dtype = table->dtype == TB_I32 ? TB_I32 : TB_F32, .var = table};
    take.shape = run > 1 ? (TbShape){1, {run * (int)tb_shape_size(table->shape)}} : table->shape;
    return tb_node(graph, take, TB_ARGS(index));
}

void tb_put(TbGraph *graph, TbVar *table, TbNode *index, TbNode *value, TbMap combine) {
    expect_index(graph, table, index);
    if (tb_size(value) != tb_shape_size(table->shape))
        tb_fail(graph->location, "a field of shape %s cannot be set to a value of shape %s",
                tb_shape_text(table->shape), tb_shape_text(value->shape));
    if (tb_store_of(graph->block, table) || TB_ANY(node, graph->block->nodes, node->var == table)) tb_block_cut(graph);
    TbDomain *domain = index->domain;
    value = table->dtype == TB_I32 ? tb_to_i32(graph, value, domain) : tb_float(graph, value);
    value = tb_spread(graph, value, domain, true);
    TbNode scatter = {.op = TB_OP_SCATTER, .map = combine, .dtype = value->dtype, .shape = table->shape};
    scatter.m = table->id; /* so that each table has a node of its own */
    TbNode *stored = tb_node(graph, scatter, TB_ARGS(value, tb_spread(graph, index, domain, true)));
    tb_set_store(graph->block, table, stored);
}
