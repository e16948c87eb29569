/* Adds operations and cells to a kernel. */
#include "fragments.h"

TbBuilt *tb_built(TbFragments *fragments, const TbNode *node) {
    TbBuilt **built = &fragments->built[fragments->pass];
    if (!*built) *built = TB_NEW(TbBuilt, fragments->lowering->members.count);
    return &(*built)[tb_member_index(fragments, node)];
}

/* It is under its node's guard, but for what lies behind a GUARD, which is there for all. */
TbOperation *tb_add_operation(TbFragments *fragments, TbOperation operation, TbOperation *arg) {
    TbOperation *added = TB_COPY(operation);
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

TbCell *tb_add_cell(TbFragments *fragments, TbCellKind kind, const TbNode *node, size_t bytes) {
    TbCell *cell = TB_MAKE(TbCell, .kind = kind, .label = tb_node_label(node), .node = node, .bytes = bytes);
    TB_PUSH(fragments->kernel->cells, cell);
    return cell;
}

TbCell *tb_own_cell(TbFragments *fragments, const TbNode *node, const TbRegisterLayout *layout) {
    size_t bytes = sizeof(float) * (size_t)layout->slots * (size_t)layout->owners * (size_t)layout->rounds;
    TbCell *cell = tb_add_cell(fragments, TB_CELL_OWN, node, bytes);
    cell->layout = layout;
    cell->slots = layout->slots;
    return cell;
}

TbCell *tb_new_tile(TbFragments *fragments, const TbNode *node, int features) {
    const TbLowering *lowering = fragments->lowering;
    TbLayout tile = tb_tile_layout(&lowering->planner->plan->target, features, lowering->tiling.lanes);
    return tb_add_cell(fragments, TB_CELL_TILE, node, sizeof(float) * (size_t)tile.pitch * (size_t)tile.lane_pitch);
}

TbCell *tb_new_operand(TbFragments *fragments, const TbNode *node) {
    int width = tb_slicing(fragments, node)->slice_width;
    TbCell *cell = tb_add_cell(fragments, TB_CELL_OPERAND, node, 0);
    cell->slice_width = width ? width : tb_size(node);
    cell->slices = tb_size(node) / cell->slice_width;
    cell->bytes =
        (size_t)tb_operand_line_bytes(cell->slice_width, cell->slices) * (size_t)fragments->lowering->tiling.lanes;
    return cell;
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
