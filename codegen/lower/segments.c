/* The sections of a kernel whose lanes are a chunk of one segment's steps. All but the time loops themselves is batched
 * over the chunk, and each time loop is a scan along the lanes, which can run either way within any time pass.
 *
 * So a time pass computes all that its results need, the work of earlier ones included, from the carries that those
 * left between chunks. Nothing else goes from one to the next, and if a segment is one chunk, one does it all. */
#include "lower.h"

static bool is_scanned(const TbLowering *lowering, const TbNode *node) {
    if (!node->group || (tb_slides(node) && node->group->nodes.count == 1)) return false;
    return node->group->direction && !tb_facts(lowering, node)->outside;
}

/* A value without steps is repeated in every lane, so it must not be summed or written. In registers, the first lane
 * alone can write a minibatch's draw. */
bool tb_can_run_along_time(const TbLowering *lowering, bool in_registers) {
    TB_EACH(export, lowering->exports)
        if (!export.node->timed && !(in_registers && export.node->op == TB_OP_SHUFFLE && !export.array->var))
            return false;
    TB_EACH(node, lowering->members) {
        if (is_scanned(lowering, node) && node->op != TB_OP_MAP && node->op != TB_OP_SHIFT) return false;
        if (tb_is_own(lowering, node, TB_OP_HISTORY) && !tb_has_past_in_arena(node)) return false;
        if (tb_crosses_rows(node) && !tb_facts(lowering, node)->outside && !tb_arg(node, 0)->timed) return false;
    }
    return true;
}

static bool is_result(const TbLowering *lowering, const TbNode *node) {
    return tb_facts(lowering, node)->exported || (tb_crosses_rows(node) && !tb_facts(lowering, node)->outside);
}

static bool in_time_passes(const TbLowering *lowering, const TbNode *node) {
    return node->timed || is_result(lowering, node);
}

/* Moves `node`, and all with steps that it needs, into the current time pass. */
static void bring(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (!in_time_passes(lowering, node) || facts->position == lowering->position) return;
    facts->position = lowering->position;
    facts->step = NULL;
    facts->expr = NULL;
    if (node->timed) facts->buffer = NULL;
    for (int i = 0; i < node->args.count && !facts->outside; i++)
        if (!tb_reads_arena(lowering->planner, node, i)) bring(lowering, tb_arg(node, i));
}

/* Its inputs are computed for the whole chunk first, and no sooner than they must be. */
static void schedule_scan(TbLowering *lowering, TbNodes group) {
    TbNodes inputs = {0};
    int level = 0;
    TB_EACH(node, group)
        for (int i = node->op == TB_OP_SHIFT; i < node->args.count; i++) {
            TbNode *arg = tb_arg(node, i);
            if (arg->group == node->group) continue;
            bool computed = arg->op == TB_OP_MAP && arg->timed && !tb_facts(lowering, arg)->materialised;
            if (computed) TB_PUSH(inputs, arg);
            level = tb_larger(level, computed ? tb_level_within(lowering, arg) + 1 : tb_level_after(lowering, arg));
        }
    TB_EACH(input, inputs) tb_add_item(lowering, input, (TbOutput){0}, NULL, level - 1);

    TbStep *scan = tb_add_step(lowering, TB_STEP_SCAN, group.items[0], level);
    TB_EACH(node, group) {
        if (node->op != TB_OP_SHIFT) continue;
        tb_new_buffer(lowering, node);
        tb_set_ready(lowering, node, level + 1);
        TB_PUSH(scan->carries, (TbCarry){.slots = tb_facts(lowering, node)->slots});
    }
}

static void connect(TbLowering *lowering, TbStep *step) {
    if (step->kind == TB_STEP_EDGE)
        step->in[0] = tb_result(lowering, tb_arg(step->node, 0));
    else if (step->kind != TB_STEP_SCAN)
        tb_connect_rows(lowering, step);
    if (step->kind != TB_STEP_SCAN) return;
    TbCarry *carry = step->carries.items;
    TB_EACH(node, step->node->group->nodes) {
        if (node->op != TB_OP_SHIFT) continue;
        carry->shift = tb_expr(lowering, step, node);
        carry++->source = tb_expr(lowering, step, tb_arg(node, 1));
    }
}

static void schedule_materialised(TbLowering *lowering) {
    TB_EACH(unit, lowering->units) {
        if (tb_facts(lowering, unit.nodes.items[0])->position != lowering->position) continue;
        if (is_scanned(lowering, unit.nodes.items[0])) schedule_scan(lowering, unit.nodes);
        tb_schedule_tape(lowering, unit.nodes.items[0]);
        TB_EACH(node, unit.nodes)
            if (tb_facts(lowering, node)->materialised && !tb_is_own(lowering, node, TB_OP_SHIFT))
                tb_schedule_rows(lowering, node);
    }
}

/* All that has no steps, and then the edges of the scans. */
static void build_start(TbLowering *lowering, int chunks) {
    tb_begin_section(lowering, 0);
    TB_EACH(node, lowering->members) {
        tb_facts(lowering, node)->home = tb_facts(lowering, node)->position;
        tb_facts(lowering, node)->position = in_time_passes(lowering, node) ? -1 : 0;
    }
    schedule_materialised(lowering);
    TB_EACH(node, lowering->members) {
        if (tb_is_tape(tb_facts(lowering, node)->source)) tb_start_tape(lowering, node);
        if (!tb_is_own(lowering, node, TB_OP_SHIFT)) continue;
        TbBuffer *slots = tb_flat_buffer(tb_format("%s_carries", tb_node_label(tb_arg(node, 1))), TB_F32,
                                         sizeof(float) * (size_t)tb_size(node) * (size_t)(chunks + 1));
        tb_facts(lowering, node)->slots = slots;
        tb_add_step(lowering, TB_STEP_EDGE, node, tb_level_after(lowering, tb_arg(node, 0)))->out = slots;
    }
    tb_build_exprs(lowering, connect);
}

/* A time pass without results only prepares carries. The next one goes the other way, so it does this one's last chunk
 * first, and that chunk need not be done twice. Gives the steps that the time pass must cover. */
static int build_time_pass(TbLowering *lowering, int position, int span) {
    bool whole = span == lowering->tiling.lanes, has_results = false;
    tb_begin_section(lowering, position);
    TB_EACH(node, lowering->members) {
        bool due = whole || tb_facts(lowering, node)->home == position;
        has_results |= due && is_result(lowering, node);
        if (due && (is_result(lowering, node) || is_scanned(lowering, node))) bring(lowering, node);
    }
    schedule_materialised(lowering);
    TB_EACH(export, lowering->exports)
        if (whole || tb_facts(lowering, export.node)->home == position) tb_schedule_write(lowering, export);
    tb_build_exprs(lowering, connect);
    return has_results ? span : span - lowering->tiling.lanes;
}

void tb_lower_segments(TbLowering *lowering, TbKernelPlan *kernel, int last) {
    int span = tb_padded_span(kernel), chunks = span / kernel->lanes;
    tb_start_sums(lowering);
    tb_end_section(lowering, kernel, TB_BEFORE_TILES);
    build_start(lowering, chunks);
    tb_end_section(lowering, kernel, TB_FOR_EACH_TILE);
    for (int position = 1; position < (chunks > 1 ? last : 2); position += 2) {
        int length = build_time_pass(lowering, position, span);
        tb_end_section(lowering, kernel, TB_FOR_EACH_TILE)->length = length;
    }

    tb_begin_section(lowering, last + 2);
    TB_EACH(node, lowering->members) {
        if (!tb_crosses_rows(node) || node->op == TB_OP_SCATTER_ADD || tb_facts(lowering, node)->outside) continue;
        TbStep *step =
            tb_add_step(lowering, node->op == TB_OP_BATCH_REDUCE ? TB_STEP_BATCH_REDUCE : TB_STEP_FLUSH, node, 0);
        step->in[0] = tb_facts(lowering, node)->buffer;
        step->out = tb_partials_of(lowering->planner, node);
    }
    tb_end_section(lowering, kernel, TB_AFTER_TILES);
}
