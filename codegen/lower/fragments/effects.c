/* Builds a kernel's passes from its effects: calls to the environment, arrays, sums and weight gradients. */
#include <math.h>

#include "fragments.h"

enum { MOST_FETCHED_ENVIRONMENT_BYTES = 16 * 1024 }; /* of a tile's; more stay in global memory */

static int closing_pass(const TbFragments *fragments) { return fragments->kernel->passes.count - 1; }

static TbOperation *add_in_pass(TbFragments *fragments, int pass, TbOperation operation, TbOperation *arg) {
    int current = fragments->pass;
    fragments->pass = pass;
    TbOperation *added = tb_add_operation(fragments, operation, arg);
    added->guard = NULL;
    fragments->pass = current;
    return added;
}

/* ---- The environment ---- */

static TbCell *environments_of(TbFragments *fragments, const TbNode *node) {
    TbPlanner *planner = fragments->lowering->planner;
    TbBuffer *all = tb_variable_buffer(planner, node->var);
    TB_EACH(cell, fragments->kernel->cells)
        if (cell->kind == TB_CELL_ENVIRONMENTS && cell->buffer == all) return cell;
    size_t bytes =
        (size_t)all->features * (size_t)(fragments->lowering->tiling.lanes / planner->graph->environment->agents);
    TbCell *cell = tb_add_cell(fragments, TB_CELL_ENVIRONMENTS, node, bytes);
    cell->label = "environments";
    cell->changes = true;
    cell->buffer = all;
    if (bytes > MOST_FETCHED_ENVIRONMENT_BYTES) {
        cell->home = TB_IN_ARENA;
        return cell;
    }
    TbOperation fetch = {.kind = TB_DO_FETCH, .node = node, .layout = fragments->whole, .buffer = all, .to = cell};
    TbOperation back = {.kind = TB_DO_RETURN, .node = node, .layout = fragments->whole, .buffer = all, .from = {cell}};
    add_in_pass(fragments, tb_pass_at(0), fetch, NULL);
    add_in_pass(fragments, closing_pass(fragments) - 1, back, NULL);
    return cell;
}

/* Whether this pass's products are all that need an observation, apart from its array. */
static bool observes_into_operand(const TbFragments *fragments, const TbNode *node) {
    const TbLowering *lowering = fragments->lowering;
    return node->op == TB_OP_OBSERVE && !tb_sees_rules(node) && !lowering->planner->needs_fp32[node->id] &&
           tb_size(node) > TB_MMA_COLUMNS &&
           tb_facts(lowering, node)->needed_until <= tb_facts(lowering, node)->position;
}

/* A long one is shared out among the warps that have no lanes of their own, unless it is seldom needed. */
static int observing_parts(const TbFragments *fragments, const TbNode *node) {
    enum { FEWEST_FEATURES = 32 };
    int others = fragments->kernel->block.warps / tb_working_warps(fragments->kernel->block, fragments->lanes) - 1;
    return tb_slicing(fragments, node)->guard
               ? 1
               : tb_larger(tb_smaller(others, (int)tb_ceil_div(tb_size(node), FEWEST_FEATURES)), 1);
}

static void add_call(TbFragments *fragments, const TbNode *node) {
    const TbLowering *lowering = fragments->lowering;
    int pitch =
        node->op == TB_OP_OBSERVE ? tb_env_staged_pitch(lowering->planner->graph->environment, tb_sees_rules(node)) : 0;
    TbOperation call = {.kind = TB_DO_CALL, .node = node, .layout = pitch ? fragments->whole : fragments->lanes};
    if (pitch) {
        call.from[2] = tb_add_cell(fragments, TB_CELL_STAGING, node, (size_t)pitch * (size_t)lowering->tiling.lanes);
        call.from[2]->label = "staging";
    }
    if (node->args.count > 2) call.from[0] = tb_tile_of(fragments, tb_arg(node, 2));
    call.from[1] = environments_of(fragments, node);
    TbBuilt *built = tb_built(fragments, node);
    if (!pitch && observes_into_operand(fragments, node)) {
        call.to = built->operand = tb_new_operand(fragments, node);
        call.stages = observing_parts(fragments, node);
        if (call.stages > 1) call.layout = fragments->whole;
    } else {
        call.to = built->tile = tb_new_tile(fragments, node, tb_size(node));
    }
    if (fragments->last_call && fragments->last_call->pass == fragments->pass)
        TB_PUSH(call.after, fragments->last_call);
    fragments->last_call = tb_add_operation(fragments, call, NULL);
}

static void add_vote(TbFragments *fragments, const TbNode *guard) {
    const TbPass *pass = fragments->kernel->passes.items[fragments->pass];
    if (TB_ANY(known, pass->operations, known->kind == TB_DO_VOTE && known->node == guard)) return;
    TbOperation vote = {.kind = TB_DO_VOTE, .node = guard, .layout = fragments->lanes};
    tb_add_operation(fragments, vote, tb_value(fragments, guard, 0, fragments->lanes));
}

/* ---- Results ---- */

/* An array that will be in bf16 is copied from an operand, in whole sectors. Its readers are all known by now. */
static void add_export(TbFragments *fragments, TbExport export) {
    const TbNode *node = export.node;
    const TbBuffer *array = export.array;
    int slice_width = tb_slicing(fragments, node)->slice_width, slices = tb_slice_count(fragments, node);
    bool bf16 = array->layout.kind == TB_LAYOUT_BF16 || (array->read_rounded && !array->read_exactly);
    if (bf16 && !fragments->lowering->slice_width &&
        (!slice_width || slices == 1 || slice_width % TB_MMA_COLUMNS == 0)) {
        TbOperation copy = {.kind = TB_DO_RETURN, .node = node, .layout = fragments->whole, .buffer = export.array};
        copy.from[0] = tb_operand_of(fragments, node);
        tb_add_operation(fragments, copy, NULL);
        return;
    }
    TbOperation write = {
        .kind = TB_DO_WRITE, .node = node, .layout = tb_layout_of(fragments, node), .buffer = export.array};
    for (; write.slice < slices; write.slice++)
        tb_add_operation(fragments, write, tb_value(fragments, node, write.slice, write.layout));
}

static void add_flush(TbFragments *fragments, const TbNode *node, TbCell *cell, TbOperation *outer) {
    TbOperation flush = {.kind = TB_DO_FLUSH,
                         .node = node,
                         .layout = outer ? outer->layout : fragments->whole,
                         .from = {cell},
                         .buffer = tb_partials_of(fragments->lowering->planner, node)};
    flush.slice = fragments->kernel->passes.items[closing_pass(fragments)]->operations.count;
    if (outer) TB_PUSH(flush.after, outer);
    add_in_pass(fragments, closing_pass(fragments), flush, NULL);
}

static void add_sum(TbFragments *fragments, const TbNode *node) {
    const TbNode *arg = tb_arg(node, 0);
    const TbRegisterLayout *layout = tb_layout_of(fragments, arg);
    TbBlockShape block = fragments->kernel->block;
    int copies =
        layout->kind == TB_BY_LANE ? layout->owners : block.groups * (block.along_time ? 1 : 8); /* tb_copies */
    int slices = tb_slice_count(fragments, arg);
    size_t floats = (size_t)slices * (size_t)tb_own_features(layout) * (size_t)copies;
    TbCell *sums = tb_add_cell(fragments, TB_CELL_SUMS, node, sizeof(float) * floats);
    sums->layout = layout;
    sums->slices = slices;
    sums->changes = true;
    TbOperation fill = {.kind = TB_DO_FILL, .node = node, .layout = fragments->whole, .to = sums};
    fill.number = node->map == TB_MAP_ADD ? 0 : -INFINITY;
    add_in_pass(fragments, TB_OPENING_PASS, fill, NULL);
    TbOperation sum = {.kind = TB_DO_SUM, .node = node, .layout = layout, .to = sums};
    for (; sum.slice < slices; sum.slice++)
        tb_add_operation(fragments, sum, tb_value(fragments, arg, sum.slice, layout));
    add_flush(fragments, node, sums, NULL);
}

static void add_weight_gradient(TbFragments *fragments, const TbNode *node) {
    TbCell *a = tb_operand_of(fragments, tb_arg(node, 0)), *b = tb_operand_of(fragments, tb_arg(node, 1));
    a->summed = b->summed = true;
    int tiles = b->slices > 1 ? 2 * tb_operand_steps(b->slice_width, b->slices)
                              : (int)tb_ceil_div(b->slice_width, TB_MMA_COLUMNS);
    const TbRegisterLayout *layout = tb_add_layout(
        fragments, tb_patch_layout(fragments->kernel->block, tb_operand_steps(a->slice_width, a->slices), tiles));
    TbCell *sums = tb_own_cell(fragments, node, layout);
    sums->changes = true;
    TbOperation *outer = tb_add_operation(
        fragments, (TbOperation){.kind = TB_DO_OUTER, .node = node, .layout = layout, .from = {a, b}, .to = sums},
        NULL);
    int pass = fragments->pass;
    fragments->pass = TB_OPENING_PASS;
    tb_save(fragments, sums, tb_constant(fragments, node, layout, 0));
    fragments->pass = pass;
    add_flush(fragments, node, sums, outer);
}

/* ---- Passes ---- */

static void new_pass(TbFragments *fragments, TbScope scope, int direction, int steps) {
    TB_PUSH(fragments->kernel->passes, TB_MAKE(TbPass, .scope = scope, .direction = direction, .steps = steps));
}

/* A variable is stored last of all, when its old rows have been read. So is what only a pass's end can give. */
static int export_pass(const TbFragments *fragments, TbExport export) {
    int home = tb_pass_at(tb_facts(fragments->lowering, export.node)->position);
    if (fragments->kernel->block.along_time && !export.node->timed) return tb_pass_at(1);
    bool late = !export.node->timed && (export.array->var || export.node->op == TB_OP_LAST);
    return late ? closing_pass(fragments) - 1 : home;
}

/* Gives whether the pass has any result but carries. With `all`, it does the work of every position. */
static bool build_pass(TbFragments *fragments, bool all) {
    const TbLowering *lowering = fragments->lowering;
    bool has_results = false;
    TbNodes due = {0};
    TB_EACH(node, lowering->members)
        if (!tb_facts(lowering, node)->outside &&
            (all || tb_pass_at(tb_facts(lowering, node)->position) == fragments->pass))
            TB_PUSH(due, node);
    TB_EACH(node, due) {
        if (tb_slicing(fragments, node)->guard) add_vote(fragments, tb_slicing(fragments, node)->guard);
        if (tb_calls_environment(node)) add_call(fragments, node);
        if (node->op == TB_OP_MATMUL && !tb_is_streamed(lowering->planner, node))
            tb_operand_of(fragments, tb_arg(node, 0));
        if (node->op == TB_OP_BATCH_REDUCE) add_sum(fragments, node);
        if (node->op == TB_OP_WEIGHT_GRAD) add_weight_gradient(fragments, node);
        has_results |= tb_crosses_rows(node);
    }
    TB_EACH(node, due)
        if (node->op == TB_OP_SHIFT) tb_advance_shift(fragments, node);
    TB_EACH(export, lowering->exports) {
        if (!all && export_pass(fragments, export) != fragments->pass) continue;
        add_export(fragments, export);
        has_results = true;
    }
    return has_results;
}

/* Along time, one chunk needs one pass. Of several, a pass that only prepares carries can leave out its last. */
void tb_build_passes(TbFragments *fragments, int last) {
    TbFragmentKernel *kernel = fragments->kernel;
    bool along_time = kernel->block.along_time;
    int steps = (int)tb_ceil_div(fragments->lowering->domain->steps, along_time ? kernel->block.chunk : 1);
    if (along_time) last = tb_larger(last, 2);
    new_pass(fragments, TB_BEFORE_TILES, 0, 1);
    for (int position = 0; position <= last; position++)
        new_pass(fragments, TB_FOR_EACH_TILE, tb_direction_at(position), tb_direction_at(position) ? steps : 1);
    new_pass(fragments, TB_FOR_EACH_TILE, 0, 1);
    new_pass(fragments, TB_AFTER_TILES, 0, 1);
    fragments->built = TB_NEW(TbBuilt *, kernel->passes.count);

    fragments->pass = tb_pass_at(1);
    if (along_time && steps == 1) build_pass(fragments, true);
    for (int pass = tb_pass_at(0); pass < closing_pass(fragments) && !(along_time && steps == 1); pass++) {
        fragments->pass = pass;
        if (along_time && !kernel->passes.items[pass]->direction) continue;
        if (!build_pass(fragments, false) && along_time) kernel->passes.items[pass]->steps--;
    }
}
