/* Writes the bodies of a section's loops. A value gets a buffer only when a step other than its own reads it. */
#include "lower.h"

/* As tb_result, but a value that is in memory already is read where it is. */
TbBuffer *tb_operand(TbLowering *lowering, const TbNode *node) {
    TbBuffer *source = tb_facts(lowering, node)->source;
    return source && (source->space == TB_IN_ARENA || node->op == TB_OP_HISTORY) ? source : tb_result(lowering, node);
}

static bool moves(const TbView *view) {
    bool any = false;
    for (int axis = 0; axis < view->shape.rank; axis++) any |= view->stride[axis] != 0;
    return any;
}

static TbExpr *read_expr(TbStep *step, const TbNode *node, TbBuffer *buffer, const TbView *view) {
    bool varies = view ? moves(view) : tb_size(node) > 1;
    return tb_add_expr(step, (TbExpr){.node = node, .buffer = buffer, .view = view, .varies = varies});
}

static TbExpr *view_expr(TbLowering *lowering, TbStep *step, const TbNode *node) {
    const TbNode *arg = tb_arg(node, 0);
    if (arg->op == TB_OP_CONST || (tb_is_free(lowering, arg) && tb_size(arg) == 1)) return tb_expr(lowering, step, arg);
    if (arg->op == TB_OP_IOTA)
        return tb_add_expr(step, (TbExpr){.node = arg, .view = node->views, .varies = moves(node->views)});
    return read_expr(step, node->name || node->adjoint ? node : arg, tb_operand(lowering, arg), node->views);
}

static TbExpr *compute(TbLowering *lowering, TbStep *step, const TbNode *node) {
    TbBuffer *source = tb_facts(lowering, node)->source;
    if (source && node->op == TB_OP_FOLD) return read_expr(step, node, source, tb_tape_part(node, node->k - 1, 1));
    if (source) return read_expr(step, node, source, NULL);
    if (node->op == TB_OP_VIEW) return view_expr(lowering, step, node);
    if (tb_is_map(node, TB_MAP_COPY)) return tb_expr(lowering, step, tb_arg(node, 0));
    TbExpr expr = {.node = node, .varies = node->op == TB_OP_IOTA};
    for (int i = 0; i < node->args.count; i++) {
        expr.args[i] = tb_expr(lowering, step, tb_arg(node, i));
        expr.varies |= expr.args[i]->varies;
    }
    return tb_add_expr(step, expr);
}

/* Whether a CPU takes longer to compute it than to read it from its second-level cache. */
static bool is_slow(const TbNode *node) { return node->op == TB_OP_MAP && tb_map_cost(node->map).core_cycles >= 4; }

static bool is_sum(const TbNode *node) { return tb_is_map(node, TB_MAP_ADD) && node->timed; }

/* Such as the stream that residual layers add to. Computed again, it would read every layer before. */
static bool is_running_sum(const TbNode *node) { return is_sum(node) && TB_ANY(arg, node->args, is_sum(arg)); }

/* Whether an earlier loop of this section computed it on the way, and should hand it over. Along time the forward and
 * backward passes are one section, and shared memory cannot hold every activation from the one until the other. */
static bool passed_by(const TbLowering *lowering, const TbStep *step, const TbNode *node) {
    enum { NARROW = 8, NEAR = 2 };
    const TbFacts *facts = tb_facts(lowering, node);
    if (!facts->step || facts->computed_in != lowering->position || facts->step->level >= step->level) return false;
    if (facts->step->guard && facts->step->guard != step->guard) return false;
    if (!lowering->tiling.along_time || step->kind == TB_STEP_SCAN || node->adjoint || tb_size(node) <= NARROW)
        return true;
    if (is_running_sum(node) || (!lowering->planner->plan->target.scratchpad && is_slow(node))) return true;
    return !lowering->tiling.rematerialise && step->level - facts->step->level <= NEAR;
}

/* A scan has its own copy of its time loop's nodes. It writes only the shifts, from which other loops get the rest. */
static TbExpr *scan_expr(TbLowering *lowering, TbStep *step, const TbNode *node) {
    if (node->op != TB_OP_SHIFT) return compute(lowering, step, node);
    TbExpr *expr = tb_add_expr(step, (TbExpr){.node = node, .varies = true});
    TB_PUSH(step->outputs, (TbOutput){expr, tb_facts(lowering, node)->buffer, NULL, TB_MAP_COPY});
    return expr;
}

static TbExpr *remember(TbFacts *facts, const TbStep *step, TbExpr *expr) {
    facts->memo_step = step;
    return facts->memo = expr;
}

TbExpr *tb_expr(TbLowering *lowering, TbStep *step, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (facts->memo_step == step) return facts->memo;
    if (step->kind == TB_STEP_SCAN && node->group == step->node->group)
        return remember(facts, step, scan_expr(lowering, step, node));
    bool is_free = tb_is_free(lowering, node), own = facts->step == step;
    if (!is_free && !own && (facts->materialised || passed_by(lowering, step, node)))
        return remember(facts, step, read_expr(step, node, tb_result(lowering, node), NULL));

    TbExpr *expr = remember(facts, step, compute(lowering, step, node));
    bool worth_keeping = !is_free && !facts->materialised && expr->args[0] && expr->node == node;
    bool newest = !facts->step || facts->computed_in != lowering->position || facts->step->level < step->level;
    if (worth_keeping && newest && step->kind != TB_STEP_SCAN && !tb_folds(step)) {
        facts->step = step;
        facts->computed_in = lowering->position;
        facts->buffer = NULL;
        own = true;
    }
    if (own) facts->expr = expr;
    if (own && facts->buffer) TB_PUSH(step->outputs, (TbOutput){expr, facts->buffer, NULL, TB_MAP_COPY});
    return expr;
}

/* `connect` gives each step that is not a loop its buffers. */
void tb_build_exprs(TbLowering *lowering, void (*connect)(TbLowering *, TbStep *)) {
    typedef TB_LIST(TbItem) Items;
    TbDict items_of = {0};
    TB_EACH(item, lowering->items) {
        Items *items = TB_AT(items_of, Items, item.step);
        TB_PUSH(*items, item);
    }
    TB_SORT(step, lowering->steps, step->level);
    TB_EACH(step, lowering->steps) {
        if (step->kind == TB_STEP_REDUCE)
            step->scalars[0] = tb_expr(lowering, step, tb_arg(step->node, 0));
        else if (step->kind != TB_STEP_LOOP)
            connect(lowering, step);
        const Items *items = TB_GET(items_of, Items, step);
        if (!items) continue;
        TB_EACH(item, *items) {
            bool makes_guard = item.root->op == TB_OP_GUARD &&
                               item.output.buffer == tb_facts(lowering, item.root)->buffer &&
                               !tb_is_elementwise(lowering, item.root);
            item.output.expr = makes_guard ? compute(lowering, step, item.root) : tb_expr(lowering, step, item.root);
            if (item.output.buffer) TB_PUSH(step->outputs, item.output);
        }
    }
}

int tb_final_level(const TbLowering *lowering) {
    return lowering->steps.count ? lowering->steps.items[lowering->steps.count - 1]->level + 1 : 0;
}

/* Who reads a variable or a carry. */
typedef struct {
    int level;          /* the last at which any step does */
    const TbStep *only; /* the step of that level, if there is one and it reads in order */
    TbStep *loop;       /* the last without a guard to have it as `expr` */
    TbExpr *expr;
} Readers;

/* `expr` is NULL for an operand. Steps come by rising level. */
static void note_read(TbLowering *lowering, TbStep *step, const TbBuffer *buffer, TbExpr *expr) {
    if (!buffer || (!buffer->var && !buffer->carries)) return;
    bool is_first = !tb_set_has(&lowering->readers, buffer);
    Readers *readers = TB_AT(lowering->readers, Readers, buffer);
    bool alone = is_first || readers->level < step->level || readers->only == step;
    readers->level = step->level;
    readers->only = alone && !(expr && expr->view) ? step : NULL;
    if (!expr || step->guard) return;
    readers->loop = step;
    readers->expr = expr;
}

void tb_find_readers(TbLowering *lowering) {
    TB_EACH(step, lowering->steps) {
        for (int i = 0; i < TB_COUNT(step->in); i++) note_read(lowering, step, step->in[i], NULL);
        TB_EACH(expr, step->exprs) note_read(lowering, step, expr->buffer, expr);
    }
}

/* Whether `loop` can overwrite `target` as it goes: no other step still needs it, nor this one at another index. */
static bool can_overwrite(const TbLowering *lowering, const TbStep *loop, const TbBuffer *target) {
    const Readers *readers = TB_GET(lowering->readers, Readers, target);
    if (readers && readers->level >= loop->level && readers->only != loop) return false;
    return !loop->guard && loop->size == target->features;
}

/* Rows share one last loop for each size. Parameter math does not, so that its jobs stay apart. */
static TbStep *final_loop(TbLowering *lowering, const TbNode *node, int final_level) {
    TbStep **steps = lowering->steps.items;
    for (int at = lowering->steps.count - 1; lowering->domain && at >= 0 && steps[at]->level == final_level; at--)
        if (steps[at]->size == tb_size(node)) return steps[at];
    return tb_add_step(lowering, TB_STEP_LOOP, node, final_level);
}

/* A carry means nothing outside its time pass, so a shift that a later section uses is copied, by a loop that reads it
 * anyway if there is one. It is materialised from now on. */
void tb_keep_carry(TbLowering *lowering, const TbNode *shift, int final_level) {
    TbFacts *facts = tb_facts(lowering, shift);
    facts->materialised = true;
    TbBuffer *copy = tb_new_buffer(lowering, shift);
    const Readers *readers = TB_GET(lowering->readers, Readers, facts->source);
    if (!readers || !readers->loop) {
        TbStep *loop = final_loop(lowering, shift, final_level);
        note_read(lowering, loop, facts->source, read_expr(loop, shift, facts->source, NULL));
        readers = TB_GET(lowering->readers, Readers, facts->source);
    }
    TB_PUSH(readers->loop->outputs, (TbOutput){readers->expr, copy, NULL, TB_MAP_COPY});
}

/* Puts the materialised `value` in a variable or a carry, after all that read the old one. */
void tb_overwrite(TbLowering *lowering, TbBuffer *target, const TbNode *value, int final_level) {
    const TbFacts *facts = tb_facts(lowering, value);
    if (facts->expr && facts->computed_in == lowering->position && can_overwrite(lowering, facts->step, target)) {
        TB_PUSH(facts->step->outputs, (TbOutput){facts->expr, target, NULL, TB_MAP_COPY});
        return;
    }
    TbStep *step = final_loop(lowering, value, final_level);
    /* Another kernel's array is safe to read late, but a variable or a carry may be overwritten at this very level. */
    bool in_array = facts->source && facts->source->space == TB_IN_ARENA && !facts->source->var;
    TbExpr *expr = read_expr(step, value, in_array ? facts->source : tb_result(lowering, value), NULL);
    TB_PUSH(step->outputs, (TbOutput){expr, target, NULL, TB_MAP_COPY});
}
