/* Cuts each block into stages: parameter math, row kernels, parameter math, and so on. Rows move to a later stage only
 * to read a result that crosses rows, to gather from other rows, or between the layers of a wide network. */
#include "partition.h"

/* Unfused, a group has a stage of its own, with room before it for packing and after it for combining. */
enum { UNFUSED_STRIDE = 6, UNFUSED_ROWS = 3 };

static bool runs_on_rows(const TbNode *node) { return node->domain || tb_crosses_rows(node); }

static int stage_gap(const TbPlanner *planner, const TbNode *node, int index) {
    const TbNode *arg = tb_arg(node, index);
    if (arg->block != node->block) return -1;
    bool changes_kernel = planner->slice_width[arg->id] != planner->slice_width[node->id] ||
                          tb_is_streamed(planner, node) ||
                          (planner->apart[arg->id] && !planner->apart[node->id] && node->op != TB_OP_BATCH_REDUCE &&
                           node->op != TB_OP_LAST);
    return tb_crosses_rows(arg) || (arg->domain && changes_kernel) ||
           (arg->domain && node->domain && arg->domain != node->domain);
}

/* What leaves a block is best written by the kernel that already has its arguments. */
static bool *find_leaving(const TbGraph *graph) {
    bool *leaves = TB_NEW(bool, graph->nodes.count);
    TB_EACH(block, graph->blocks) {
        TB_EACH(node, block->nodes)
            TB_EACH(arg, node->args) leaves[arg->id] |= arg->block != block;
        TB_EACH(store, block->stores) leaves[store.value->id] = true;
    }
    return leaves;
}

static int assign_fused(TbPlanner *planner, const TbBlock *block, const bool *leaves) {
    TbUnits units = {0};
    TB_EACH(group, block->groups) {
        TbUnit unit = {group->nodes, tb_stages_for(runs_on_rows(group->nodes.items[0])), false, 0};
        TB_EACH(node, group->nodes)
            unit.eager |= node->domain && (leaves[node->id] || node->op == TB_OP_LOAD || node->op == TB_OP_LAST);
        TB_PUSH(units, unit);
    }
    if (planner->cuts[block->id] != TB_CUTS_WHOLE) tb_find_wide_kernels(planner, block, units, stage_gap);
    return tb_place(planner, units, stage_gap, planner->stage);
}

static int assign_unfused(TbPlanner *planner, const TbBlock *block) {
    int stage = 0;
    TB_EACH(group, block->groups) {
        TB_EACH(node, group->nodes) planner->stage[node->id] = stage + (runs_on_rows(node) ? UNFUSED_ROWS : 0);
        stage += UNFUSED_STRIDE;
    }
    return stage;
}

void tb_assign_stages(TbPlanner *planner) {
    const bool *leaves = find_leaving(planner->graph);
    TB_EACH(block, planner->graph->blocks)
        planner->last_stage[block->id] =
            planner->fuse ? assign_fused(planner, block, leaves) : assign_unfused(planner, block);
}
