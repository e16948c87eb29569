/* The sections of a kernel whose lanes are rows. A time pass takes one step at a time, so it suits any time loop, and
 * it keeps for every step what later sections need. */
#include "lower.h"

static void pass_carries(TbLowering *lowering) {
    int final_level = tb_final_level(lowering);
    TbNodes shifts = {0};
    TB_EACH(node, lowering->members)
        if (tb_is_own(lowering, node, TB_OP_SHIFT) && tb_facts(lowering, node)->position == lowering->position)
            TB_PUSH(shifts, node);
    if (shifts.count) tb_find_readers(lowering);
    TB_EACH(shift, shifts)
        if (tb_facts(lowering, shift)->needed_until > lowering->position && !tb_facts(lowering, shift)->materialised)
            tb_keep_carry(lowering, shift, final_level);
    TB_EACH(shift, shifts) tb_overwrite(lowering, tb_facts(lowering, shift)->source, tb_arg(shift, 1), final_level);
}

/* A few numbers of each row would each take a CPU a cache line at every step, so they are kept and written together. */
static bool is_written_last(const TbLowering *lowering, TbExport export) {
    const TbTarget *target = &lowering->planner->plan->target;
    if (!export.node->timed) return true;
    return !target->scratchpad && lowering->planner->fuse && export.node->op != TB_OP_SCATTER &&
           tb_stays_plain(lowering->planner, export.array) && tb_size(export.node) < target->lane_unit / 2;
}

static void build_section(TbLowering *lowering) {
    int position = lowering->position;
    TB_EACH(node, lowering->members) {
        if (tb_facts(lowering, node)->position != position) continue;
        tb_schedule_tape(lowering, node);
        if (tb_facts(lowering, node)->materialised) tb_schedule_rows(lowering, node);
    }
    TB_EACH(node, lowering->members) {
        const TbFacts *facts = tb_facts(lowering, node);
        if (tb_is_own(lowering, node, TB_OP_SHIFT) && facts->position == position + 1)
            tb_add_item(lowering, tb_arg(node, 0), (TbOutput){NULL, facts->source, NULL, TB_MAP_COPY}, NULL, 0);
        if (tb_is_tape(facts->source) && facts->position == position + 1) tb_start_tape(lowering, node);
    }
    TB_EACH(export, lowering->exports)
        if (!is_written_last(lowering, export) && tb_facts(lowering, export.node)->position == position)
            tb_schedule_write(lowering, export);
    tb_build_exprs(lowering, tb_connect_rows);
    pass_carries(lowering);
}

static void build_last_section(TbLowering *lowering) {
    TB_EACH(export, lowering->exports)
        if (is_written_last(lowering, export)) tb_schedule_write(lowering, export)->all_steps = export.node->timed;
    TB_EACH(node, lowering->members) {
        if (!tb_crosses_rows(node) || tb_facts(lowering, node)->outside) continue;
        TbStep *step = tb_add_step(lowering, tb_step_kind(node), node, 0);
        step->out = tb_partials_of(lowering->planner, node);
    }
    tb_build_exprs(lowering, tb_connect_rows);
}

void tb_lower_time_passes(TbLowering *lowering, TbKernelPlan *kernel, int last) {
    tb_start_sums(lowering);
    tb_end_section(lowering, kernel, TB_FOR_EACH_TILE);
    for (int position = 0; position <= last; position++) {
        tb_begin_section(lowering, position);
        build_section(lowering);
        tb_end_section(lowering, kernel, TB_FOR_EACH_TILE);
    }
    tb_begin_section(lowering, last + 2);
    build_last_section(lowering);
    tb_end_section(lowering, kernel, TB_FOR_EACH_TILE);
}

/* Whether a tile may be some of a segment's steps: nothing passes between steps, and nothing is written once a row. */
bool tb_steps_are_independent(const TbLowering *lowering) {
    if (TB_ANY(export, lowering->exports, !export.node->timed)) return false;
    TB_EACH(node, lowering->members) {
        if (tb_facts(lowering, node)->outside || !node->group) continue;
        if (node->group->direction || (tb_crosses_rows(node) && !tb_arg(node, 0)->timed)) return false;
    }
    return true;
}
