/* Lowers one stage of the math that has no rows: gradient sums, optimizers, metrics and packed weights. */
#include "parameters.h"

#include <math.h>

static bool at_stage(const TbLowering *lowering, const TbNode *node) {
    return node->block == lowering->block && tb_ready_stage(lowering->planner, node) == lowering->stage;
}

static bool is_combined(const TbNode *node) { return tb_crosses_rows(node) || node->op == TB_OP_TOTAL; }

/* Whether its step is a primitive, which takes both its arguments from memory. */
static bool has_operands(const TbNode *node) {
    return node->op == TB_OP_MATMUL || node->op == TB_OP_PICK || node->op == TB_OP_UNPICK;
}

static bool computes_here(const TbLowering *lowering, const TbNode *node) {
    if (node->op == TB_OP_LOAD) return false;
    if (!node->args.count || at_stage(lowering, node)) return true;
    return node->block == lowering->block && (tb_is_short_formula(lowering->planner, node) || node->op == TB_OP_VIEW);
}

static void materialise(TbLowering *lowering, TbNode *node) {
    tb_add_member(lowering, node);
    tb_facts(lowering, node)->materialised = true;
}

/* A step that is not a loop reads it, so it must be in memory. */
static void need_in_memory(TbLowering *lowering, TbNode *node) {
    tb_add_member(lowering, node);
    tb_facts(lowering, node)->materialised |= computes_here(lowering, node);
}

static bool makes_pack(const TbLowering *lowering, TbPack pack) {
    return pack.matmul->block == lowering->block && pack.stage == lowering->stage;
}

/* Gives the nodes that other kernels asked for. */
static TbNodes find_members(TbLowering *lowering) {
    TbPlanner *planner = lowering->planner;
    TbNodes wanted = {0};
    TB_EACH(node, tb_stage_of(lowering)->nodes)
        if (!node->domain && at_stage(lowering, node) && planner->arrays[node->id]) TB_PUSH(wanted, node);
    TB_EACH(node, wanted) materialise(lowering, node);
    TB_EACH(store, tb_stage_of(lowering)->stores)
        if (!store.value->domain) materialise(lowering, store.value);
    TB_EACH(pack, planner->packs)
        if (makes_pack(lowering, pack)) need_in_memory(lowering, tb_arg(pack.matmul, 1));

    TB_EACH(node, lowering->members) {
        if (!computes_here(lowering, node))
            tb_facts(lowering, node)->source = tb_parameter_source(planner, node, lowering->block);
        else if (has_operands(node))
            TB_EACH(arg, node->args) need_in_memory(lowering, arg);
        else if (!is_combined(node))
            TB_EACH(arg, node->args) tb_add_member(lowering, arg);
    }
    return wanted;
}

static int level_in_memory(TbLowering *lowering, const TbNode *node) {
    return tb_facts(lowering, node)->source ? 0 : tb_level_after(lowering, node);
}

/* A whole task works on one part of a single result, though a GPU's are cut later, with the steps that they follow.
 * Otherwise a part is one thread's, and about as long as the combination of the parts will be. */
static int terms_in_part(const TbNode *reduce, const TbTarget *target) {
    enum { WHOLE_ELEMENTS = 16384, PART_ELEMENTS = 4096, MOST_PARTS = 256, PART_UNIT = 256, FEWEST_TERMS = 32 };
    if (tb_size(tb_arg(reduce, 0)) <= WHOLE_ELEMENTS || (tb_size(reduce) == 1 && target->scratchpad)) return 0;
    if (tb_size(reduce) == 1)
        return tb_larger(PART_ELEMENTS, (int)tb_round_up(tb_ceil_div(reduce->k, MOST_PARTS), PART_UNIT));
    int terms = tb_larger(FEWEST_TERMS, (int)sqrt(reduce->k));
    return reduce->k > 2 * terms ? terms : reduce->k;
}

/* Tasks reduce stretches of a long axis to parts, which a second step combines in order. */
static void split_reduction(TbLowering *lowering, TbStep *step) {
    const TbNode *node = step->node;
    step->part_terms = terms_in_part(node, &lowering->planner->plan->target);
    step->piece = tb_size(node) == 1 ? 1 : TB_JOB_THREADS;
    if (!step->part_terms || step->part_terms == node->k) return;
    tb_add_step(lowering, TB_STEP_COMBINE, node, step->level + 1)->out = step->out;
    tb_set_ready(lowering, node, step->level + 2);
    step->out = tb_partials_of(lowering->planner, node);
    step->out->shape[0] = tb_ceil_div(node->k, step->part_terms);
}

static void schedule(TbLowering *lowering, const TbNode *node) {
    if (tb_schedule_features(lowering, node)) {
        if (node->op == TB_OP_REDUCE && !tb_facts(lowering, node)->source)
            split_reduction(lowering, lowering->steps.items[lowering->steps.count - 1]);
        return;
    }
    if (is_combined(node)) {
        tb_add_primitive(lowering, TB_STEP_COMBINE, node, 0);
    } else {
        int level = tb_larger(level_in_memory(lowering, tb_arg(node, 0)), level_in_memory(lowering, tb_arg(node, 1)));
        TbStep *step = tb_add_primitive(lowering, tb_step_kind(node), node, level);
        if (node->op == TB_OP_MATMUL) step->size = node->m;
    }
}

static void connect(TbLowering *lowering, TbStep *step) {
    const TbNode *sum = step->node->op == TB_OP_TOTAL ? tb_arg(step->node, 0) : step->node;
    if (step->kind == TB_STEP_COMBINE) step->in[0] = tb_partials_of(lowering->planner, sum);
    if (step->kind == TB_STEP_PACK) step->in[0] = tb_operand(lowering, tb_arg(step->node, 1));
    for (int i = 0; i < 2 && step->kind != TB_STEP_PACK && has_operands(step->node); i++)
        step->in[i] = tb_operand(lowering, tb_arg(step->node, i));
}

TbSteps tb_lower_parameters(TbPlanner *planner, const TbBlock *block, int stage) {
    TbLowering lowering = {.planner = planner, .block = block, .stage = stage};
    TbNodes wanted = find_members(&lowering);
    if (!lowering.members.count) return lowering.steps;
    tb_sort_by_id(lowering.members);
    tb_choose_materialised(&lowering);

    TB_EACH(node, lowering.members)
        if (tb_facts(&lowering, node)->materialised) schedule(&lowering, node);
    TB_EACH(pack, planner->packs) {
        if (!makes_pack(&lowering, pack)) continue;
        TbStep *step =
            tb_add_step(&lowering, TB_STEP_PACK, pack.matmul, level_in_memory(&lowering, tb_arg(pack.matmul, 1)));
        int outputs = pack.matmul->n, slice_width = pack.buffer->n_slice;
        step->size = slice_width == outputs ? outputs : tb_padded_slices(outputs, slice_width);
        step->out = pack.buffer;
    }
    tb_build_exprs(&lowering, connect);
    TB_EACH(node, wanted) tb_result(&lowering, node)->lasting = true;
    int final_level = tb_final_level(&lowering);
    tb_find_readers(&lowering);
    TB_EACH(store, tb_stage_of(&lowering)->stores)
        if (!store.value->domain)
            tb_overwrite(&lowering, tb_variable_buffer(planner, store.var), store.value, final_level);
    tb_end_lowering(&lowering);

    /* A loop that computed a value for a store may have transposed out to be unneeded. */
    TbSteps steps = {0};
    TB_EACH(step, lowering.steps)
        if (step->out || step->outputs.count) TB_PUSH(steps, step);
    return steps;
}
