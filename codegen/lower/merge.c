/* A row-major loop takes a chunk's steps one by one, as a scan does. So a scan, the loop that computes its inputs and
 * the loop that uses its results can all be one, and what passes between them stays in registers. */
#include "lower.h"

/* Of a buffer, among the steps of a section so far. */
typedef struct {
    TbStep *writer;       /* the latest, or NULL if there were two at that level */
    int written, touched; /* 1 + the latest level at which it was, or 0 */
} History;

static int direction_of(const TbStep *step) { return step->kind == TB_STEP_SCAN ? step->node->group->direction : 0; }

static bool is_same_view(const TbView *a, const TbView *b, const TbBuffer *buffer) {
    return a == b || (tb_in_order(a, buffer) && tb_in_order(b, buffer));
}

/* What `writer` leaves where the expression reads, or NULL. */
static TbExpr *written_for(const TbStep *writer, const TbExpr *read) {
    TB_EACH(output, writer->outputs)
        if (output.buffer == read->buffer && output.combine == TB_MAP_COPY && read->varies &&
            is_same_view(output.view, read->view, read->buffer))
            return output.expr;
    return NULL;
}

/* The loop whose results are all that `step` waits for, if it can join it. */
static TbStep *loop_before(TbDict *histories, const TbStep *step) {
    TbAccess access = tb_step_access(step);
    History latest = {0};
    TB_EACH(buffer, access.reads) {
        History own = *TB_AT(*histories, History, buffer);
        if (own.written == latest.written && own.writer != latest.writer) latest.writer = NULL;
        if (own.written > latest.written) latest = own;
    }
    TbStep *loop = latest.writer;
    if (!loop || !loop->row_major || loop->size != step->size || loop->guard != step->guard) return NULL;
    if (direction_of(loop) * direction_of(step) < 0 || (!direction_of(loop) && !direction_of(step))) return NULL;
    TB_EACH(buffer, access.writes)
        if (TB_AT(*histories, History, buffer)->touched >= latest.written) return NULL;
    TB_EACH(expr, step->exprs)
        if (expr->buffer && TB_AT(*histories, History, expr->buffer)->writer == loop && !written_for(loop, expr))
            return NULL;
    return loop;
}

static TbExpr **equal_of(TbDict *known, const TbExpr *expr) {
    const void *key[] = {expr->node, expr->buffer, expr->view};
    return (TbExpr **)tb_dict_at(known, (const void *)key, sizeof key, sizeof(TbExpr *));
}

static void merge_into(TbStep *loop, const TbStep *step) {
    TbDict known = {0};
    TB_EACH(expr, loop->exprs) *equal_of(&known, expr) = expr;
    TB_EACH(expr, step->exprs) {
        expr->twin = expr->buffer ? written_for(loop, expr) : NULL;
        if (!expr->twin) expr->twin = *equal_of(&known, expr);
        if (expr->twin) continue;
        for (int i = 0; i < TB_COUNT(expr->args) && expr->args[i]; i++) {
            expr->args[i] = expr->args[i]->twin;
            expr->varies |= expr->args[i]->varies; /* as a twin does that reads a broadcast value from a buffer */
        }
        TB_PUSH(loop->exprs, expr->twin = expr);
    }
    TB_EACH(output, step->outputs)
        TB_PUSH(loop->outputs, (TbOutput){output.expr->twin, output.buffer, output.view, output.combine});
    TB_EACH(carry, step->carries) TB_PUSH(loop->carries, (TbCarry){carry.shift->twin, carry.source->twin, carry.slots});
    if (step->kind != TB_STEP_SCAN) return;
    loop->kind = TB_STEP_SCAN;
    loop->node = step->node;
}

/* `place` does what `step` did. */
static void record(TbDict *histories, TbAccess access, TbStep *place) {
    int level = place->level + 1;
    TB_EACH(buffer, access.reads) {
        History *history = TB_AT(*histories, History, buffer);
        history->touched = tb_larger(history->touched, level);
    }
    TB_EACH(buffer, access.writes) {
        History *history = TB_AT(*histories, History, buffer);
        *history = (History){history->written == level && history->writer != place ? NULL : place, level, level};
    }
}

static bool merge_section(TbSection *section) {
    TbDict histories = {0};
    TbSteps kept = {0};
    TB_EACH(step, section->steps) {
        TbStep *loop = step->row_major ? loop_before(&histories, step) : NULL;
        record(&histories, tb_step_access(step), loop ? loop : step);
        if (loop)
            merge_into(loop, step);
        else
            TB_PUSH(kept, step);
    }
    bool merged = kept.count < section->steps.count;
    section->steps = kept;
    return merged;
}

void tb_merge_scans(const TbKernelPlan *kernel) {
    bool merged = false;
    TB_EACH(section, kernel->sections)
        if (TB_ANY(step, section->steps, step->row_major && step->kind == TB_STEP_SCAN))
            merged |= merge_section(section);
    if (!merged) return;
    TbDict read = tb_buffer_set(tb_kernel_access(kernel).reads);
    TB_EACH_STEP(step, kernel) {
        if (!step->row_major || step->kind != TB_STEP_SCAN) continue;
        int kept = 0;
        TB_EACH(output, step->outputs)
            if (tb_set_has(&read, output.buffer)) step->outputs.items[kept++] = output;
        step->outputs.count = kept;
    }
}
