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

/* A wide network's small sums need no launch between its kernels, if only later stages use them. */
static void delay_sums(TbPlanner *planner, const TbBlock *block, const bool *leaves, int last) {
    TB_EACH(node, block->nodes)
        if (tb_crosses_rows(node) && !leaves[node->id]) planner->delay[node->id] = last - planner->stage[node->id] - 1;
    TB_EACH(node, block->nodes)
        TB_EACH(arg, node->args) {
            if (arg->block != block || !tb_crosses_rows(arg)) continue;
            int most = planner->stage[node->id] / 2 * 2 - planner->stage[arg->id] - 1;
            planner->delay[arg->id] = tb_smaller(planner->delay[arg->id], most);
        }
}

static int assign_fused(TbPlanner *planner, const TbBlock *block, const bool *leaves) {
    TbUnits units = {0};
    TB_EACH(group, block->groups) {
        TbUnit unit = {group->nodes, tb_stages_for(runs_on_rows(group->nodes.items[0])), false, 0};
        TB_EACH(node, group->nodes)
            unit.eager |= node->domain && (leaves[node->id] || node->op == TB_OP_LOAD || node->op == TB_OP_LAST);
        TB_PUSH(units, unit);
    }
    bool is_wide = planner->cuts[block->id] != TB_CUTS_WHOLE;
    if (is_wide) tb_find_wide_kernels(planner, block, units, stage_gap);
    int last = tb_place(planner, units, stage_gap, planner->stage);
    if (is_wide) delay_sums(planner, block, leaves, last);
    return last;
}

static int assign_unfused(TbPlanner *planner, const TbBlock *block) {
    int stage = 0;
    TB_EACH(group, block->groups) {
        TB_EACH(node, group->nodes) planner->stage[node->id] = stage + (runs_on_rows(node) ? UNFUSED_ROWS : 0);
        stage += UNFUSED_STRIDE;
    }
    return stage;
}

/* By variable, the last stage that may read what it held when the block began. Any kernel may compute a view or a
 * scalar formula again, from what that reads. */
static const int *find_last_reads(const TbPlanner *planner, const TbBlock *block) {
    int *until = TB_NEW(int, planner->graph->nodes.count), *last_reads = TB_NEW(int, planner->graph->vars.count);
    TB_EACH(store, block->stores) until[store.value->id] = planner->last_stage[block->id];
    for (int at = block->nodes.count - 1; at >= 0; at--) {
        const TbNode *node = block->nodes.items[at];
        bool repeats = node->op == TB_OP_LOAD || node->op == TB_OP_VIEW || node->domain || tb_size(node) == 1;
        int stage = tb_larger(planner->stage[node->id], repeats ? until[node->id] : 0);
        TB_EACH(arg, node->args) until[arg->id] = tb_larger(until[arg->id], stage);
        if (node->op == TB_OP_LOAD) last_reads[node->var->id] = stage;
    }
    return last_reads;
}

/* A tensor that is ready before the block's end is stored by the loop that makes it, if nothing reads the old one
 * later. */
static int *place_stores(const TbPlanner *planner, const TbBlock *block) {
    const int *last_reads = find_last_reads(planner, block);
    int *stages = TB_NEW(int, block->stores.count);
    TB_EACH(store, block->stores) {
        const TbNode *value = store.value;
        bool is_made = value->block == block && value->op == TB_OP_MAP && tb_size(value) > 1 && !value->domain;
        bool is_early = planner->fuse && is_made && last_reads[store.var->id] <= planner->stage[value->id];
        stages[store_at] = is_early ? planner->stage[value->id] : planner->last_stage[block->id];
    }
    return stages;
}

void tb_assign_stages(TbPlanner *planner) {
    const bool *leaves = find_leaving(planner->graph);
    TB_EACH(block, planner->graph->blocks) {
        planner->last_stage[block->id] =
            planner->fuse ? assign_fused(planner, block, leaves) : assign_unfused(planner, block);
        planner->store_stages[block->id] = place_stores(planner, block);
    }
}
