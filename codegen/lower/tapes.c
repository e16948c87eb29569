/* A HISTORY's steps lie one after another on a *tape*, over which loops slide a window, so no window is ever copied.
 *
 * With rows in the lanes, a tape is [step][feature][lane]. If only its own time pass reads it, it may be a *ring* of
 * two windows, to which each step is written twice so that a window never wraps. A FOLD has a tape of sums, and adds
 * each step's window to it.
 *
 * With lanes along time, a tape is [feature][step], and an older step is the same feature some lanes before. A FOLD
 * then has none: it is a reduction whose terms are some lanes later. Both need the whole segment in one chunk. */
#include "lower.h"

void tb_add_tape(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    facts->materialised |= node->op == TB_OP_FOLD;
    if (node->op == TB_OP_FOLD && lowering->tiling.along_time) return;
    facts->source = tb_flat_buffer(tb_format("%s_tape", tb_node_label(tb_arg(node, node->args.count - 1))), TB_F32, 0);
    facts->source->window = node->k;
    facts->source->features = facts->source->layout.pitch = node->k * node->n;
}

bool tb_views_tape(const TbLowering *lowering, const TbNode *node) {
    if (node->op == TB_OP_VIEW && !tb_facts(lowering, node)->outside) node = tb_arg(node, 0);
    return tb_is_own(lowering, node, TB_OP_HISTORY);
}

bool tb_has_tapes(const TbLowering *lowering) {
    return TB_ANY(node, lowering->members, tb_slides(node) && !tb_facts(lowering, node)->outside);
}

/* Along time, an edge in a tile would be repeated in every lane. */
bool tb_has_past_in_arena(const TbNode *history) {
    const TbNode *edge = tb_arg(history, 0);
    return edge->op == TB_OP_GATHER || (edge->domain && edge->block != history->block);
}

const TbView *tb_tape_part(const TbNode *node, int first, int count) {
    return TB_MAKE(TbView, .shape = {1, {count * node->n}}, .offset = first * node->n, .stride = {1});
}

static TbOutput part_output(TbBuffer *tape, const TbNode *node, int first, int count) {
    return (TbOutput){NULL, tape, tb_tape_part(node, first, count), TB_MAP_COPY};
}

static void start_along_time(TbLowering *lowering, const TbNode *history, TbBuffer *tape) {
    const TbNode *edge = tb_arg(history, 0);
    tape->layout.lane_pitch =
        (int)tb_round_up(lowering->tiling.lanes + history->k - 1, TB_FEWEST_STEPS) | TB_FEWEST_STEPS;
    tape->bytes = sizeof(float) * (size_t)history->n * (size_t)tape->layout.lane_pitch;
    int level = edge->op == TB_OP_GATHER ? tb_level_after(lowering, tb_arg(edge, 1)) : 0;
    tb_add_step(lowering, TB_STEP_PAST, history, level)->out = tape;
}

void tb_connect_past(TbLowering *lowering, TbStep *step) {
    const TbNode *edge = tb_arg(step->node, 0);
    step->in[0] = tb_exact_array_of(lowering->planner, edge->op == TB_OP_GATHER ? tb_arg(edge, 0) : edge);
    if (edge->op == TB_OP_GATHER) step->in[1] = tb_result(lowering, tb_arg(edge, 1));
}

void tb_start_tape(TbLowering *lowering, const TbNode *node) {
    const TbFacts *facts = tb_facts(lowering, node);
    TbBuffer *tape = facts->source;
    if (lowering->tiling.along_time) {
        if (tape) start_along_time(lowering, node, tape);
        return;
    }
    int64_t steps = (int64_t)lowering->domain->steps + node->k - 1;
    tape->ring = node->op == TB_OP_HISTORY && facts->needed_until <= facts->position && steps > 2 * (int64_t)node->k;
    if (tape->ring) steps = 2 * (int64_t)node->k;
    if (steps * node->n * lowering->tiling.lanes > INT32_MAX)
        tb_fail(node->location, "a history of %d numbers is too large for %d steps", node->n, lowering->domain->steps);
    tape->bytes = sizeof(float) * (size_t)(steps * node->n * lowering->tiling.lanes);
    if (node->op == TB_OP_HISTORY) {
        tb_add_item(lowering, tb_arg(node, 0), part_output(tape, node, tape->ring, node->k - 1), NULL, 0);
        return;
    }
    TbNode *whole =
        TB_MAKE(TbNode, .op = TB_OP_CONST, .shape = {1, {(int)steps * node->n}}, .location = node->location);
    tb_add_fill(lowering, whole, tape, 0, NULL);
}

void tb_schedule_tape(TbLowering *lowering, const TbNode *node) {
    TbBuffer *tape = tb_facts(lowering, node)->source;
    if (!tb_is_tape(tape)) return;
    const TbNode *x = tb_arg(node, node->args.count - 1);
    if (tape->ring) tb_add_item(lowering, x, part_output(tape, node, -1, 1), NULL, 0);
    TbOutput adds = {NULL, tape, NULL, TB_MAP_ADD};
    tb_add_item(lowering, x, node->op == TB_OP_FOLD ? adds : part_output(tape, node, node->k - 1, 1), NULL, 0);
    tb_set_ready(lowering, node, lowering->items.items[lowering->items.count - 1].step->level + 1);
}
