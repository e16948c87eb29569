/* A loop's body often begins with parameter math, such as packing the weights, and ends with more, such as updating
 * them. The first can instead run once before the loop, and then at the end of each trip, where it shares a launch. It
 * reads the same variables there as the next trip would have, and writes only scratch, so no result changes. */
#include "schedule.h"

static bool can_move(TbSteps steps) {
    return !TB_ANY(step, steps,
                   tb_combines_rows(step) || TB_ANY(expr, step->exprs, expr->node->op == TB_OP_INDEX) ||
                       TB_ANY(output, step->outputs, output.buffer->var));
}

static void add_writes(TbDict *buffers, const TbStep *step) {
    TbAccess access = tb_step_access(step);
    TB_EACH(buffer, access.writes) tb_set_add(buffers, buffer);
}

/* A pack that was made before the loop has its padding, so a loop over the weights can bring it up to date. */
static TbStep *repeated(TbStep *step) {
    return step->kind == TB_STEP_PACK ? tb_copying_loop(tb_arg(step->node, 1), step->in[0], step->out) : step;
}

/* Adds the steps that the loop outdates. If there are any, they may need those whose results do not last. */
static void add_outdated(TbSteps *last, TbSteps first, TbDict changed) {
    bool *outdated = TB_NEW(bool, first.count), any = false;
    for (bool more = true; more;) {
        more = false;
        TB_EACH(step, first) {
            TbAccess access = tb_step_access(step);
            bool needed = TB_ANY(buffer, access.reads, tb_set_has(&changed, buffer));
            TB_EACH(buffer, access.writes) needed |= tb_set_has(&changed, buffer) || (any && !buffer->lasting);
            if (outdated[step_at] || !needed) continue;
            any = more = outdated[step_at] = true;
            add_writes(&changed, step);
        }
    }
    TB_EACH(step, first)
        if (outdated[step_at]) TB_PUSH(*last, repeated(step));
}

static TbSteps joined(TbSteps first, TbSteps second) {
    TbSteps both = {0};
    TB_EACH(step, first) TB_PUSH(both, step);
    TB_EACH(step, second) TB_PUSH(both, step);
    return both;
}

/* `first` begins the loop. The stages after it in the list run before it. */
static void rotate(const TbPlanner *planner, TbStages stages, TbStage *first) {
    const TbLoop *loop = first->block->loop;
    TbStage *before = first + 1, *last = first;
    TbDict changed = {0};
    while (last > stages.items && tb_is_within(last[-1].block->loop, loop)) {
        last--;
        TB_EACH(step, last->steps) add_writes(&changed, step);
    }
    if (last == first || last->block->loop != loop || !can_move(first->steps)) return;
    TbSteps earlier = joined(before->steps, first->steps), later = joined(last->steps, (TbSteps){0});
    add_outdated(&later, first->steps, changed);
    /* It runs once more than it did, and saves about a launch on each trip. Most often that settles it. */
    double once = tb_stage_seconds(planner, first->steps), saved = planner->plan->target.launch_seconds;
    if (loop->count * saved <= once)
        saved = once + tb_stage_seconds(planner, last->steps) - tb_stage_seconds(planner, later);
    if (loop->count * saved <= once) return;
    before->steps = earlier;
    first->steps = (TbSteps){0};
    last->steps = later;
}

/* An inner loop goes before the one around it, which may then move the same steps again. */
void tb_rotate_loops(const TbPlanner *planner, TbStages stages) {
    if (!planner->fuse || !planner->plan->target.scratchpad) return;
    for (TbStage *stage = stages.items; stage + 1 < stages.items + stages.count; stage++) {
        const TbBlock *block = stage->block, *before = stage[1].block;
        bool begins_loop = block->loop && before->entry == block->entry && before->loop == block->loop->parent;
        if (begins_loop && block->loop->count > 1 && stage->steps.count) rotate(planner, stages, stage);
    }
}
