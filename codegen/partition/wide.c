/* Cuts a block whose weights are too many for one GPU block into a kernel for each layer.
 *
 * A large matmul begins a column kernel, and whatever follows it feature by feature joins it. When its result is cut
 * into equal slices, as gates are, a task takes the same columns of each, and the slices' length is the kernel's
 * slice width. Large weight gradients share one kernel at the end, and the rest goes to ordinary row kernels. */
#include "partition.h"

enum { MOST_SLICES = 4 }; /* that begin in one kernel */

static bool is_aligned(const TbView *view, int slice_width) {
    return tb_view_is_slice(view) && view->offset % slice_width == 0 && tb_shape_size(view->shape) % slice_width == 0;
}

bool tb_keeps_columns(const TbNode *view, int slice_width) {
    int whole = tb_size(tb_arg(view, 0));
    return whole == 1 ? tb_size(view) % slice_width == 0
                      : whole % slice_width == 0 && is_aligned(view->views, slice_width);
}

/* By node id: the greatest length that divides every slice taken of it, or of what is mapped from it. 0 for none. */
static int *find_cuts(const TbGraph *graph, const TbBlock *block) {
    int *cuts = TB_NEW(int, graph->nodes.count);
    for (int at = block->nodes.count - 1; at >= 0; at--) {
        const TbNode *node = block->nodes.items[at];
        int cut = node->op == TB_OP_MAP ? cuts[node->id] : 0;
        if (node->op == TB_OP_VIEW && tb_view_is_slice(node->views))
            cut = tb_common_divisor(tb_size(node), node->views->offset);
        TB_EACH(arg, node->args) cuts[arg->id] = tb_common_divisor(cuts[arg->id], cut);
    }
    return cuts;
}

/* The slice width of the kernel that `node` may begin, or 0. A shallow matmul's operand must not pass for slices. */
static int own_width(const TbNode *node, const int *cuts) {
    if (node->op != TB_OP_MATMUL || !node->timed || node->m > 1 || node->guard || node->group->direction) return 0;
    if (node->domain->steps == 1 || node->windows) return 0;
    int slice_width = tb_common_divisor(node->n, cuts[node->id]);
    if (slice_width > TB_SHALLOW && node->n / slice_width <= MOST_SLICES) return slice_width;
    return node->n > TB_SHALLOW ? node->n : 0;
}

static bool is_plain_gradient(const TbNode *node) {
    return node->op == TB_OP_WEIGHT_GRAD && node->k == 1 && !node->windows && tb_arg(node, 0)->timed &&
           tb_arg(node, 1)->timed;
}

static bool is_large_gradient(const TbNode *node) {
    return is_plain_gradient(node) && node->m > TB_SHALLOW && node->n > TB_SHALLOW;
}

/* A thin one would need a kernel for itself alone, if it follows a recurrence that runs backwards. */
static bool joins_large_gradients(const TbPlanner *planner, const TbNode *node) {
    return is_large_gradient(node) ||
           (is_plain_gradient(node) && TB_ANY(arg, node->args, planner->apart[arg->id] && arg->group->direction < 0));
}

/* The values with rows that the block stores in variables. */
static TbDict find_stored(const TbBlock *block) {
    TbDict stored = {0};
    TB_EACH(store, block->stores)
        if (store.value->domain) tb_set_add(&stored, store.value);
    return stored;
}

static bool can_follow(const TbNode *node, int slice_width) {
    if (tb_size(node) % slice_width || node->guard) return false;
    if (node->op == TB_OP_BATCH_REDUCE) return tb_arg(node, 0)->timed;
    if (!node->timed) return false;
    if (node->op == TB_OP_MAP || node->op == TB_OP_SHIFT) return true;
    if (node->group->direction) return false;
    bool aligned = node->op == TB_OP_JOIN;
    for (int i = 0; aligned && i < node->args.count; i++) aligned = is_aligned(&node->views[i], slice_width);
    return aligned || (node->op == TB_OP_VIEW && tb_keeps_columns(node, slice_width));
}

/* The slice width of the one kernel that has the group's latest arguments, if the group can join it. */
static int followed_width(const TbPlanner *planner, const TbGroup *group, TbDict stored) {
    int latest = -1, slice_width = 0;
    TB_EACH(node, group->nodes)
        TB_EACH(arg, node->args) {
            if (arg->block != node->block || arg->group == group) continue;
            int stage = tb_ready_stage(planner, arg);
            int own = arg->domain ? planner->slice_width[arg->id] : 0;
            if (stage > latest || (stage == latest && own != slice_width)) slice_width = stage > latest ? own : 0;
            latest = tb_larger(latest, stage);
        }
    TB_EACH(node, group->nodes)
        if (slice_width && (!can_follow(node, slice_width) || tb_set_has(&stored, node))) slice_width = 0;
    return slice_width;
}

bool tb_is_streamed(const TbPlanner *planner, const TbNode *node) {
    return planner->large_gradient[node->id] ||
           (planner->slice_width[node->id] && node->op == TB_OP_MATMUL && node->k > TB_SHALLOW);
}

/* Gives the first stage from `stage` on whose kernel has room for a streamed matmul, and counts it there. */
static int claim_slices(TbDict *taken, const TbNode *matmul, int slice_width, int stage) {
    for (;; stage += 2) {
        int kernel[] = {stage, matmul->domain->id, slice_width};
        int *slices = tb_dict_at(taken, kernel, sizeof kernel, sizeof(int));
        if (*slices + matmul->n / slice_width > MOST_SLICES) continue;
        *slices += matmul->n / slice_width;
        return stage;
    }
}

static bool in_same_kernel(const TbPlanner *planner, const TbNode *a, const TbNode *b) {
    return a->block == b->block && planner->stage[a->id] == planner->stage[b->id] &&
           planner->slice_width[a->id] == planner->slice_width[b->id];
}

/* A gradient's kernel computes a layer's gates again from its input, which costs less than writing and reading them.
 * It does not do so for what is in memory anyway, for a matmul that is no wider than its input, or for a gradient. */
static void choose_what_to_keep(TbPlanner *planner, const TbBlock *block) {
    bool *kept = planner->kept, *from_gradient = TB_NEW(bool, planner->graph->nodes.count);
    TB_EACH(node, block->nodes)
        TB_EACH(arg, node->args)
            kept[arg->id] |= tb_ops[node->op].multiplies || (!node->adjoint && !in_same_kernel(planner, node, arg));
    TB_EACH(group, block->groups) {
        bool gradient = false, any = false;
        TB_EACH(node, group->nodes) {
            gradient |= node->op == TB_OP_MATMUL && node->adjoint;
            TB_EACH(arg, node->args) gradient |= from_gradient[arg->id];
            any |= kept[node->id] || (node->op == TB_OP_MATMUL && node->n <= node->k);
        }
        TB_EACH(node, group->nodes) {
            from_gradient[node->id] = gradient;
            kept[node->id] = gradient || any;
        }
    }
}

static bool sums_gradient_products(const TbPlanner *planner, const TbNode *node) {
    if (!tb_is_map(node, TB_MAP_ADD)) return node->op == TB_OP_MATMUL && node->adjoint;
    return !node->group->direction && (planner->apart[tb_arg(node, 0)->id] || planner->apart[tb_arg(node, 1)->id]);
}

bool tb_recurs_through_matmul(const TbGroup *group) {
    return group->direction && TB_ANY(node, group->nodes, node->op == TB_OP_MATMUL) &&
           !TB_ANY(node, group->nodes, tb_calls_environment(node));
}

bool tb_has_large_gradient(const TbBlock *block) { return TB_ANY(node, block->nodes, is_large_gradient(node)); }

/* Gives each unit its kind of kernel, and its earliest stage. Units that may not move later become eager. */
void tb_find_wide_kernels(TbPlanner *planner, const TbBlock *block, TbUnits units, TbGap *gap) {
    const int *cuts = find_cuts(planner->graph, block);
    TbDict stored = find_stored(block), slices = {0};
    bool by_layers = planner->cuts[block->id] >= TB_CUTS_LAYERS;
    for (TbUnit *unit = units.items; unit < units.items + units.count; unit++) {
        const TbNode *first = unit->nodes.items[0];
        int slice_width = !by_layers || tb_set_has(&stored, first) ? 0 : own_width(first, cuts);
        bool large = planner->large_gradient[first->id] = joins_large_gradients(planner, first);
        if (!slice_width && !large && by_layers) slice_width = followed_width(planner, first->group, stored);
        TB_EACH(node, unit->nodes) planner->slice_width[node->id] = slice_width;
        bool apart = slice_width
                         ? planner->cuts[block->id] == TB_CUTS_PRODUCTS && sums_gradient_products(planner, first)
                         : by_layers && tb_recurs_through_matmul(first->group);
        TB_EACH(node, unit->nodes) planner->apart[node->id] = apart;
        unit->least = tb_earliest_place(planner, *unit, gap, planner->stage);
        if (slice_width && tb_is_streamed(planner, first))
            unit->least = claim_slices(&slices, first, slice_width, unit->least);
        TB_EACH(node, unit->nodes) planner->stage[node->id] = unit->least;
        unit->eager |= slice_width || (!large && tb_crosses_rows(first));
    }
    if (by_layers) choose_what_to_keep(planner, block);
}
