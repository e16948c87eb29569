/* Cuts each block into stages: parameter math, row kernels, parameter math, and so on. Rows move to a later stage only
 * to read a result that crosses rows, to gather from other rows, or where the block's choice of cuts says so. */
#include "partition.h"

/* Unfused, a group has a stage of its own, with room before it for packing and after it for combining. */
enum { UNFUSED_STRIDE = 6, UNFUSED_ROWS = 3 };

static bool runs_on_rows(const TbNode *node) { return node->domain || tb_crosses_rows(node); }

static int stage_gap(const TbPlanner *planner, const TbNode *node, int index) {
    const TbNode *arg = tb_arg(node, index);
    if (arg->block != node->block) return -1;
    bool changes_kernel = planner->slice_width[arg->id] != planner->slice_width[node->id] ||
                          tb_is_streamed(planner, node) || tb_spans_tiles(node) ||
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

typedef struct {
    int uses;        /* through views too, of which two stand for any number */
    int size, depth; /* the operations that only it needs; and those on the longest path to it */
} Formula;

/* A norm of all the gradients has a term for each parameter, and each parameter's update needs it. Computing it again
 * for each would take the square of their number. */
static void find_long_formulas(TbPlanner *planner, const TbBlock *block, Formula *formulas) {
    enum { LONGEST = 128 };
    for (int at = block->nodes.count - 1; at >= 0; at--) {
        const TbNode *node = block->nodes.items[at];
        TB_EACH(arg, node->args)
            formulas[arg->id].uses += node->op == TB_OP_VIEW ? tb_smaller(formulas[node->id].uses, 2) : 1;
    }
    TB_EACH(node, block->nodes) {
        if (node->op != TB_OP_MAP || node->domain || tb_size(node) > 1) continue;
        Formula own = {formulas[node->id].uses, 1, 1};
        TB_EACH(arg, node->args) {
            Formula used = arg->block == block ? formulas[arg->id] : (Formula){0};
            own.size += used.uses == 1 ? tb_larger(used.size, 1) : 1;
            own.depth = tb_larger(own.depth, used.depth + 1);
        }
        bool is_long = tb_larger(own.size, own.depth) > LONGEST && own.uses > 1 && node->dtype == TB_F32;
        planner->long_formula[node->id] = is_long;
        if (!is_long) formulas[node->id] = own;
    }
}

/* Sums need no launch between the kernels that a block chose to be cut into, if only later stages use them. */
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
    TbCuts cuts = planner->cuts[block->id];
    if (cuts == TB_CUTS_ACTING) tb_put_off_spare_products(planner, block, units, stage_gap);
    if (cuts >= TB_CUTS_GRADIENTS) tb_find_wide_kernels(planner, block, units, stage_gap);
    int last = tb_place(planner, units, stage_gap, planner->stage);
    if (cuts != TB_CUTS_WHOLE) delay_sums(planner, block, leaves, last);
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

/* For the block at hand. */
typedef struct {
    int *until;                 /* by node id: the last stage that may compute it */
    int *last_read, *last_load; /* by variable: the last stage that may read what it held when the block began, and
                                  the last to which such a read belongs */
} Reads;

/* Any kernel may compute a view or a scalar formula again, from what that reads. */
static void find_last_reads(const TbPlanner *planner, const TbBlock *block, Reads reads) {
    TB_EACH(store, block->stores) {
        reads.until[store.value->id] = planner->last_stage[block->id];
        reads.last_read[store.var->id] = reads.last_load[store.var->id] = 0;
    }
    for (int at = block->nodes.count - 1; at >= 0; at--) {
        const TbNode *node = block->nodes.items[at];
        bool repeats = node->op == TB_OP_LOAD || node->op == TB_OP_VIEW || node->domain || tb_size(node) == 1;
        int stage = tb_larger(planner->stage[node->id], repeats ? reads.until[node->id] : 0);
        TB_EACH(arg, node->args) reads.until[arg->id] = tb_larger(reads.until[arg->id], stage);
        if (node->op != TB_OP_LOAD) continue;
        reads.last_read[node->var->id] = stage;
        reads.last_load[node->var->id] = tb_larger(reads.last_load[node->var->id], planner->stage[node->id]);
    }
}

/* A variable's rows are stored once its old ones have been read. A tensor that is ready before the block's end is
 * stored by the loop that makes it, if nothing reads the old one later. */
static int store_stage(const TbPlanner *planner, const TbBlock *block, TbStore store, Reads reads) {
    const TbNode *value = store.value;
    int made = planner->stage[value->id];
    if (value->domain) return tb_larger(made, reads.last_load[store.var->id]);
    bool is_made = value->block == block && value->op == TB_OP_MAP && tb_size(value) > 1;
    return planner->fuse && is_made && reads.last_read[store.var->id] <= made ? made : planner->last_stage[block->id];
}

static void list_contents(TbPlanner *planner, const TbBlock *block, Reads reads) {
    int last = planner->last_stage[block->id];
    TbStageContents *contents = planner->contents[block->id] = TB_NEW(TbStageContents, last + 1);
    TB_EACH(node, block->nodes) {
        int stage = planner->stage[node->id], ready = tb_ready_stage(planner, node);
        TB_PUSH(contents[stage].nodes, node);
        if (ready != stage) TB_PUSH(contents[ready].nodes, node);
    }
    find_last_reads(planner, block, reads);
    TB_EACH(store, block->stores) {
        int stage = store_stage(planner, block, store, reads);
        if (stage <= last) TB_PUSH(contents[stage].stores, store);
    }
    TB_EACH(group, block->groups)
        TB_EACH(node, group->nodes) planner->group_order[node->id] = group_at;
}

/* What is larger than all that it is made from costs less to make again than to write and read: a window, a view that
 * repeats, and maps of those. So does what a kernel makes of a window, such as attention's scores. */
static void find_remade(TbPlanner *planner, const TbBlock *block, bool *expanded, bool *windowed) {
    TB_EACH(node, block->nodes) {
        if (node->guard || node->group->nodes.count > 1 || !node->args.count) continue;
        const TbNode *last = tb_arg(node, node->args.count - 1);
        bool is_view = node->op == TB_OP_VIEW, is_map = node->op == TB_OP_MAP, slides = node->op == TB_OP_HISTORY;
        expanded[node->id] = (is_view && (tb_size(last) < tb_size(node) || tb_size(last) == 1)) ||
                             (is_map && !TB_ANY(arg, node->args, !expanded[arg->id] && arg->op != TB_OP_CONST));
        windowed[node->id] =
            slides ||
            ((is_view || is_map || node->op == TB_OP_REDUCE) && !node->adjoint &&
             TB_ANY(arg, node->args, windowed[arg->id] && planner->stage[arg->id] == planner->stage[node->id]));
        planner->remade[node->id] = expanded[node->id] || windowed[node->id];
        if (slides && last->op == TB_OP_VIEW && last->group->nodes.count == 1) planner->remade[last->id] = true;
    }
}

void tb_assign_stages(TbPlanner *planner) {
    const TbGraph *graph = planner->graph;
    const bool *leaves = find_leaving(graph);
    Reads reads = {TB_NEW(int, graph->nodes.count), TB_NEW(int, graph->vars.count), TB_NEW(int, graph->vars.count)};
    Formula *formulas = TB_NEW(Formula, graph->nodes.count);
    bool *expanded = TB_NEW(bool, graph->nodes.count), *windowed = TB_NEW(bool, graph->nodes.count);
    TB_EACH(block, graph->blocks) {
        find_long_formulas(planner, block, formulas);
        TbMark mark = tb_mark();
        planner->last_stage[block->id] =
            planner->fuse ? assign_fused(planner, block, leaves) : assign_unfused(planner, block);
        tb_release(mark);
        if (planner->fuse) find_remade(planner, block, expanded, windowed);
        list_contents(planner, block, reads);
    }
}
