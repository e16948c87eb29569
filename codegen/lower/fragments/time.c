/* What passes from step to step, and from pass to pass.
 *
 * With rows in the lanes a shift is a cell that each step reads and then overwrites, and a pass saves for later ones
 * what they cannot compute elementwise. Along time a shift is a scan, and a pass computes again all that it needs. */
#include "fragments.h"

static int home_pass(const TbFragments *fragments, const TbNode *node) {
    return tb_pass_at(tb_facts(fragments->lowering, node)->position);
}

static TbCell **carry_of(TbFragments *fragments, const TbNode *shift, int slice) {
    TbSlicing *slicing = tb_slicing(fragments, shift);
    if (!slicing->carries) slicing->carries = TB_NEW(TbCell *, tb_slice_count(fragments, shift));
    return &slicing->carries[slice];
}

/* ---- Along time ---- */

static bool in_loop(const TbNode *node, int index) { return tb_arg(node, index)->group == node->group; }

static bool is_affine(const TbNode *node) {
    for (int i = 0; i < node->args.count; i++)
        if (in_loop(node, i) && !tb_is_linear_in(node->map, i)) return false;
    return !tb_is_map_of_kind(node, TB_PRODUCT_MAP) || !in_loop(node, 0) || !in_loop(node, 1);
}

/* A scan has one state. */
bool tb_can_scan(const TbLowering *lowering) {
    TB_EACH(node, lowering->members)
        if (tb_is_own(lowering, node, TB_OP_SHIFT) &&
            TB_ANY(other, node->group->nodes, other->op == TB_OP_SHIFT && other != node))
            return false;
    return tb_can_run_along_time(lowering, true);
}

static TbOperation *scanned(TbFragments *fragments, const TbNode *shift, int slice) {
    const TbRegisterLayout *layout = tb_layout_of(fragments, shift);
    TbOperation scan = {.kind = TB_DO_SCAN, .node = shift, .layout = layout, .slice = slice, .anchor = true};
    scan.recurrence = in_loop(shift, 1) ? TB_AFFINE : TB_FORGETS;
    TB_EACH(node, shift->group->nodes) {
        if (node != shift && !is_affine(node)) scan.recurrence = TB_GENERAL;
        for (int index = node == shift; index < node->args.count; index++)
            if (!in_loop(node, index) && !TB_ANY(known, scan.inputs, known == tb_arg(node, index)))
                TB_PUSH(scan.inputs, tb_arg(node, index));
    }
    TB_PUSH(scan.args, tb_value(fragments, tb_arg(shift, 0), slice, layout));
    TB_EACH(input, scan.inputs) TB_PUSH(scan.args, tb_value(fragments, input, slice, layout));

    TbBlockShape block = fragments->kernel->block;
    size_t chunks = (size_t)tb_ceil_div(shift->domain->steps, block.chunk);
    TbCell **carries = carry_of(fragments, shift, slice);
    if (chunks > 1 && !*carries) {
        size_t features = (size_t)tb_own_features(layout);
        *carries = tb_add_cell(fragments, TB_CELL_CARRIES, shift, sizeof(float) * chunks * block.groups * features);
        (*carries)->label = tb_format("%s_carries", tb_node_label(tb_arg(shift, 1)));
        (*carries)->changes = true;
    }
    scan.to = *carries;
    scan.passes_on = scan.to && home_pass(fragments, shift) == fragments->pass;
    return tb_add_operation(fragments, scan, NULL);
}

/* ---- With rows in the lanes ---- */

TbOperation *tb_shifted(TbFragments *fragments, const TbNode *shift, int slice) {
    if (fragments->kernel->block.along_time) return scanned(fragments, shift, slice);
    const TbRegisterLayout *layout = tb_layout_of(fragments, shift);
    TbCell *carry = *carry_of(fragments, shift, slice) = tb_own_cell(fragments, shift, layout);
    carry->label = tb_format("%s_carry", tb_node_label(tb_arg(shift, 1)));
    carry->changes = true;
    fragments->pass--;
    tb_save(fragments, carry, tb_value(fragments, tb_arg(shift, 0), slice, layout));
    fragments->pass++;
    return tb_restore(fragments, carry);
}

void tb_advance_shift(TbFragments *fragments, const TbNode *shift) {
    const TbRegisterLayout *layout = tb_layout_of(fragments, shift);
    for (int slice = 0; slice < tb_slice_count(fragments, shift); slice++) {
        TbOperation *before = tb_value(fragments, shift, slice, layout);
        if (before->kind == TB_DO_SCAN) {
            if (before->passes_on)
                tb_add_operation(fragments, (TbOperation){.kind = TB_DO_DEMAND, .node = shift, .layout = layout},
                                 before);
            continue;
        }
        TbOperation *save = tb_save(fragments, before->from[0], tb_value(fragments, tb_arg(shift, 1), slice, layout));
        TB_PUSH(save->after, before);
    }
}

/* An array's values are a carry too, if each step fills it for the next. Then no step waits for memory. */
TbOperation *tb_read_ahead(TbFragments *fragments, TbOperation read) {
    const TbPass *pass = fragments->kernel->passes.items[fragments->pass];
    if (!fragments->lowering->tiling.fragments.ahead || !read.node->timed || pass->steps == 1 ||
        read.layout->rounds > 1 || tb_slicing(fragments, read.node)->guard)
        return NULL;
    TbCell *next = tb_own_cell(fragments, read.node, read.layout);
    next->label = tb_format("next_%s", next->label);
    next->changes = true;
    read.ahead = pass->direction;
    fragments->pass--;
    tb_save(fragments, next, tb_add_operation(fragments, read, NULL));
    fragments->pass++;
    TbOperation *now = tb_restore(fragments, next);
    TbOperation *refill = tb_save(fragments, next, tb_add_operation(fragments, read, NULL));
    TB_PUSH(refill->after, now);
    refill->ahead = read.ahead;
    return now;
}

/* After its pass, a carry has its source's last value. */
TbOperation *tb_last_value(TbFragments *fragments, const TbNode *last, int slice) {
    const TbRegisterLayout *layout = tb_layout_of(fragments, last);
    TbOperation *known = tb_built(fragments, last)->slices[slice];
    if (known) return known;
    int pass = fragments->pass;
    fragments->pass = home_pass(fragments, last);
    TbCell **cell = carry_of(fragments, last, slice);
    TB_EACH(node, fragments->lowering->members)
        if (!*cell && tb_is_own(fragments->lowering, node, TB_OP_SHIFT) && node->direction > 0 &&
            tb_arg(node, 1) == tb_arg(last, 0) && home_pass(fragments, node) == fragments->pass)
            *cell = tb_value(fragments, node, slice, layout)->from[0];
    if (!*cell) {
        *cell = tb_own_cell(fragments, last, layout);
        tb_save(fragments, *cell, tb_value(fragments, tb_arg(last, 0), slice, layout));
    }
    fragments->pass = pass;
    return tb_restore(fragments, *cell);
}

/* Whether it is a product, or a sum of products and biases that nothing else uses. */
static bool sums_products(const TbFragments *fragments, const TbNode *node) {
    if (!tb_is_map(node, TB_MAP_ADD)) return node->op == TB_OP_MATMUL;
    TB_EACH(arg, node->args)
        if (tb_facts(fragments->lowering, node)->outside ||
            (arg->domain && (tb_slicing(fragments, arg)->uses > 1 || !sums_products(fragments, arg))))
            return false;
    return true;
}

static bool is_saved(const TbFragments *fragments, const TbNode *node) {
    const TbFacts *facts = tb_facts(fragments->lowering, node);
    if (node->op == TB_OP_ROW || node->op == TB_OP_TIME || node->op == TB_OP_SHUFFLE || node->op == TB_OP_LAST)
        return false;
    if (!node->timed) return true;
    if (facts->outside || node->op == TB_OP_LOAD || node->op == TB_OP_GATHER) return false;
    if (node->op == TB_OP_MAP) return facts->materialised || sums_products(fragments, node);
    return node->op != TB_OP_VIEW && node->op != TB_OP_JOIN;
}

TbOperation *tb_from_earlier_pass(TbFragments *fragments, const TbNode *node, int slice) {
    int pass = fragments->pass, home = home_pass(fragments, node);
    if (fragments->kernel->block.along_time || home >= pass || !is_saved(fragments, node)) return NULL;
    const TbRegisterLayout *layout = tb_layout_of(fragments, node);
    fragments->pass = home;
    TbOperation *value = tb_value(fragments, node, slice, layout);
    if (!value->saved && value->kind != TB_DO_CONST) {
        value->saved = tb_own_cell(fragments, node, layout);
        value->saved->steps = node->timed ? node->domain->steps : 0;
        value->saved->bytes *= (size_t)tb_larger(value->saved->steps, 1);
        tb_save(fragments, value->saved, value)->guard = NULL;
    }
    fragments->pass = pass;
    return value->saved ? tb_restore(fragments, value->saved) : tb_constant(fragments, node, layout, value->number);
}
