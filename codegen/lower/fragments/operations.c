/* Adds operations and cells to a kernel. */
#include "fragments.h"

TbBuilt *tb_built(TbFragments *fragments, const TbNode *node) {
    TbBuilt **built = &fragments->built[fragments->pass];
    if (!*built) *built = TB_NEW(TbBuilt, fragments->lowering->members.count);
    return &(*built)[tb_member_index(fragments, node)];
}

/* It is under its node's guard, but for what lies behind a GUARD, which is there for all. */
TbOperation *tb_add_operation(TbFragments *fragments, TbOperation operation, TbOperation *arg) {
    TbOperation *added = TB_NEW(TbOperation, 1);
    *added = operation;
    added->pass = fragments->pass;
    if (added->node->op != TB_OP_GUARD && added->kind != TB_DO_CONST)
        added->guard = tb_slicing(fragments, added->node)->guard;
    if (arg) TB_PUSH(added->args, arg);
    added->scanned = added->kind == TB_DO_SCAN;
    TB_EACH(each, added->args) added->scanned |= each->scanned;
    if (added->to && !added->to->changes) TB_PUSH(added->to->writers, added);
    TB_PUSH(fragments->kernel->passes.items[fragments->pass]->operations, added);
    return added;
}

TbOperation *tb_constant(TbFragments *fragments, const TbNode *node, const TbRegisterLayout *layout, double number) {
    return tb_add_operation(fragments,
                            (TbOperation){.kind = TB_DO_CONST, .node = node, .layout = layout, .number = number}, NULL);
}

TbCell *tb_add_cell(TbFragments *fragments, TbCell cell) {
    TbCell *added = TB_NEW(TbCell, 1);
    *added = cell;
    if (!added->label) added->label = tb_node_label(added->node);
    TB_PUSH(fragments->kernel->cells, added);
    return added;
}

TbCell *tb_own_cell(TbFragments *fragments, const TbNode *node, const TbRegisterLayout *layout) {
    size_t bytes = sizeof(float) * (size_t)layout->slots * (size_t)layout->owners * (size_t)layout->rounds;
    return tb_add_cell(
        fragments,
        (TbCell){.kind = TB_CELL_OWN, .node = node, .layout = layout, .slots = layout->slots, .bytes = bytes});
}

static size_t lanes_of(const TbFragments *fragments) { return (size_t)fragments->lowering->tiling.lanes; }

/* tb_cell permutes features within pairs. */
TbCell *tb_new_tile(TbFragments *fragments, const TbNode *node, int features) {
    size_t bytes = sizeof(float) * (size_t)(features > 4 ? tb_round_up(features, 2) : features) * lanes_of(fragments);
    return tb_add_cell(fragments, (TbCell){.kind = TB_CELL_TILE, .node = node, .bytes = bytes});
}

TbCell *tb_new_operand(TbFragments *fragments, const TbNode *node) {
    int slice_width =
        tb_slicing(fragments, node)->slice_width ? tb_slicing(fragments, node)->slice_width : tb_size(node);
    int slices = tb_size(node) / slice_width;
    return tb_add_cell(fragments,
                       (TbCell){.kind = TB_CELL_OPERAND,
                                .node = node,
                                .slice_width = slice_width,
                                .slices = slices,
                                .bytes = (size_t)tb_operand_line_bytes(slice_width, slices) * lanes_of(fragments)});
}

TbOperation *tb_save(TbFragments *fragments, TbCell *cell, TbOperation *value) {
    return tb_add_operation(
        fragments, (TbOperation){.kind = TB_DO_SAVE, .node = cell->node, .layout = cell->layout, .to = cell}, value);
}

TbOperation *tb_restore(TbFragments *fragments, TbCell *cell) {
    TbOperation restore = {
        .kind = TB_DO_RESTORE, .node = cell->node, .layout = cell->layout, .from = {cell}, .anchor = cell->changes};
    return tb_add_operation(fragments, restore, NULL);
}
