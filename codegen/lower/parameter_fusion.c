/* Rewrites a stage's parameter steps for a GPU, so that values stay in registers from one step to the next, and no step
 * waits for more than it must. */
#include "parameters.h"

/* ---- Copies ---- */

typedef struct {
    TbBuffers originals, copies;
} Renaming;

static TbBuffer *renamed(const Renaming *renaming, TbBuffer *buffer) {
    for (int i = renaming->originals.count - 1; i >= 0 && buffer && !buffer->var; i--)
        if (renaming->originals.items[i] == buffer) return renaming->copies.items[i];
    return buffer;
}

static TbBuffer *written(Renaming *renaming, TbBuffer *buffer) {
    if (buffer && !buffer->var && !buffer->lasting && renamed(renaming, buffer) == buffer) {
        TB_PUSH(renaming->originals, buffer);
        TB_PUSH(renaming->copies, TB_COPY(*buffer));
        renamed(renaming, buffer)->transient = true;
    }
    return renamed(renaming, buffer);
}

/* Makes all that uses expression `old` use `new`. */
static void replace_expr(TbStep *step, const TbExpr *old, TbExpr *new) {
    TB_EACH(expr, step->exprs)
        for (int i = 0; i < TB_COUNT(expr->args); i++)
            if (expr->args[i] == old) expr->args[i] = new;
    TB_EACH(output, step->outputs)
        if (output.expr == old) step->outputs.items[output_at].expr = new;
    if (step->scalars[0] == old) step->scalars[0] = new;
}

static TbStep *copy_step(Renaming *renaming, const TbStep *step) {
    TbStep *copy = TB_COPY(*step);
    copy->exprs = (__typeof__(copy->exprs)){0};
    copy->outputs = (__typeof__(copy->outputs)){0};
    TB_EACH(expr, step->exprs) tb_add_expr(copy, *expr)->buffer = renamed(renaming, expr->buffer);
    for (int i = 0; i < 2; i++) copy->in[i] = renamed(renaming, step->in[i]);
    copy->out = written(renaming, step->out);
    TB_EACH(output, step->outputs) {
        output.buffer = written(renaming, output.buffer);
        TB_PUSH(copy->outputs, output);
    }
    TB_EACH(expr, step->exprs) replace_expr(copy, expr, copy->exprs.items[expr_at]);
    return copy;
}

TbSteps tb_copy_steps(TbSteps steps) {
    Renaming renaming = {0};
    TbSteps copies = {0};
    TB_EACH(step, steps) TB_PUSH(copies, copy_step(&renaming, step));
    return copies;
}

TbStep *tb_copying_loop(const TbNode *node, TbBuffer *from, TbBuffer *to) {
    TbStep *step = TB_MAKE(TbStep, .kind = TB_STEP_LOOP, .node = node, .size = tb_size(node));
    TbExpr *expr = tb_add_expr(step, (TbExpr){.node = node, .buffer = from, .varies = step->size > 1});
    TB_PUSH(step->outputs, (TbOutput){expr, to, NULL, TB_MAP_COPY});
    return step;
}

static TbBuffer *new_scalar(const TbBuffer *like) {
    TbBuffer *scalar = tb_arena_buffer(like->label, like->dtype, 0, like->shape);
    scalar->features = 1;
    scalar->transient = true;
    return scalar;
}

/* ---- Scalars ---- */

static bool writes(const TbStep *step, const TbBuffer *buffer) {
    return step->out == buffer || TB_ANY(output, step->outputs, output.buffer == buffer);
}

/* A scalar variable, such as a counter, could not be stored until every piece of its readers had run, which would take
 * another launch. So the loops over tensors read a copy. */
static TbSteps copy_overwritten_scalars(TbSteps steps) {
    TbSteps copies = {0};
    TB_EACH(writer, steps)
        TB_EACH(output, writer->outputs) {
            TbBuffer *copy = NULL;
            for (int i = writer_at - 1; i >= 0 && output.buffer->var && output.buffer->features == 1; i--)
                TB_EACH(expr, steps.items[i]->exprs) {
                    if (expr->buffer != output.buffer || steps.items[i]->size == 1) continue;
                    if (!copy)
                        TB_PUSH(copies,
                                tb_copying_loop(output.expr->node, output.buffer, copy = new_scalar(output.buffer)));
                    expr->buffer = copy;
                }
        }
    TB_EACH(step, steps) TB_PUSH(copies, step);
    return copies;
}

/* A total that is cut into pieces is finished by each task that reads it, so only loops of this stage may. */
static bool leaves_loops(TbSteps steps, const TbBuffer *total) {
    return !total->transient || TB_ANY(step, steps, step->in[0] == total || step->in[1] == total);
}

/* A product's result becomes an expression, and a total that leaves the loops gets one that copies it. */
static TbSteps open_results(TbSteps steps) {
    TbSteps opened = {0};
    TB_EACH(step, steps) {
        TbBuffer *out = step->out;
        TB_PUSH(opened, step);
        if (step->kind == TB_STEP_MATMUL) {
            step->size = tb_size(step->node);
            step->out = NULL;
            TbExpr *product = tb_add_expr(step, (TbExpr){.node = step->node, .varies = true});
            TB_PUSH(step->outputs, (TbOutput){product, out, NULL, TB_MAP_COPY});
        } else if (tb_is_total(step) && leaves_loops(steps, out)) {
            step->out = new_scalar(out);
            TB_PUSH(opened, tb_copying_loop(step->node, step->out, out));
        }
    }
    return opened;
}

/* ---- Merging ---- */

static bool is_loop(const TbStep *step) { return step->kind == TB_STEP_LOOP || tb_is_total(step); }

/* Whether whatever `writer` writes and `other` touches, both take in order. */
static bool meets_in_order(const TbStep *writer, const TbStep *other) {
    TB_EACH(expr, other->exprs)
        if (expr->buffer && expr->buffer == writer->out &&
            (writer->kind != TB_STEP_COMBINE || !tb_in_order(expr->view, expr->buffer)))
            return false;
    TB_EACH(output, writer->outputs) {
        if (output.buffer == other->in[0] || output.buffer == other->in[1] || writes(other, output.buffer))
            return false;
        TB_EACH(expr, other->exprs)
            if (expr->buffer == output.buffer &&
                !(expr->varies && tb_in_order(expr->view, expr->buffer) && tb_in_order(output.view, output.buffer)))
                return false;
    }
    return true;
}

bool tb_is_aligned(const TbStep *first, const TbStep *second) {
    bool by_element = is_loop(first) || first->kind == TB_STEP_COMBINE || first->kind == TB_STEP_MATMUL;
    return by_element && is_loop(second) && first->size == second->size && first->size > 1 &&
           meets_in_order(first, second) && meets_in_order(second, first);
}

static bool can_merge(const TbStep *first, const TbStep *second) {
    bool feeds = TB_ANY(expr, second->exprs, expr->buffer && writes(first, expr->buffer));
    bool one_kind = first->kind == TB_STEP_LOOP || (first->kind != TB_STEP_COMBINE && second->kind == TB_STEP_LOOP);
    return feeds && one_kind && tb_is_aligned(first, second);
}

static void merge(TbStep *first, TbStep *second) {
    TB_EACH(expr, second->exprs) {
        TbExpr *known = NULL;
        TB_EACH(output, first->outputs)
            if (output.buffer == expr->buffer) known = output.expr;
        TB_EACH(other, first->exprs)
            if (!known && other->node == expr->node && other->buffer && other->buffer == expr->buffer &&
                other->view == expr->view)
                known = other;
        if (known)
            replace_expr(second, expr, known);
        else
            TB_PUSH(first->exprs, expr);
    }
    TB_EACH(output, second->outputs) TB_PUSH(first->outputs, output);
    if (second->kind != TB_STEP_REDUCE) return;
    first->kind = second->kind;
    first->node = second->node;
    first->out = second->out;
    first->scalars[0] = second->scalars[0];
}

/* A loop joins the last step that it waits for, if it waits only element for element. */
static TbSteps merge_aligned(TbSteps steps) {
    TbSteps merged = {0};
    TB_LIST(TbAccess) accesses = {0};
    TB_EACH(step, steps) {
        TbAccess access = tb_step_access(step);
        int last = merged.count - 1;
        while (last >= 0 && !tb_conflict(accesses.items[last], access)) last--;
        if (last >= 0 && can_merge(merged.items[last], step)) {
            merge(merged.items[last], step);
            accesses.items[last] = tb_step_access(merged.items[last]);
        } else {
            TB_PUSH(merged, step);
            TB_PUSH(accesses, access);
        }
    }
    return merged;
}

static bool uses_expr(const TbStep *step, const TbExpr *expr) {
    bool used = step->scalars[0] == expr;
    TB_EACH(output, step->outputs) used |= output.expr == expr;
    TB_EACH(user, step->exprs)
        for (int i = 0; user && i < TB_COUNT(user->args); i++) used |= user->args[i] == expr;
    return used;
}

static void drop_unused_exprs(TbStep *step) {
    for (int i = step->exprs.count - 1; i >= 0; i--)
        if (!uses_expr(step, step->exprs.items[i])) step->exprs.items[i] = NULL;
    int kept = 0;
    TB_EACH(expr, step->exprs)
        if (expr) step->exprs.items[kept++] = expr;
    step->exprs.count = kept;
}

static TbSteps drop_unread(TbSteps steps) {
    TbBuffers read = {0};
    TbSteps kept = {0};
    for (int i = steps.count - 1; i >= 0; i--) {
        TbStep *step = steps.items[i];
        int count = 0;
        TB_EACH(output, step->outputs)
            if (!output.buffer->transient || tb_has_buffer(read, output.buffer)) step->outputs.items[count++] = output;
        step->outputs.count = count;
        if (!count && (!step->out || (step->out->transient && !tb_has_buffer(read, step->out) && !tb_is_total(step)))) {
            steps.items[i] = NULL;
            continue;
        }
        drop_unused_exprs(step);
        TbAccess access = tb_step_access(step);
        TB_EACH(buffer, access.reads)
            if (buffer->transient) TB_PUSH(read, buffer);
    }
    TB_EACH(step, steps)
        if (step) TB_PUSH(kept, step);
    return kept;
}

TbSteps tb_fuse_steps(TbSteps steps, bool fuse) {
    steps = open_results(steps);
    return fuse ? drop_unread(merge_aligned(copy_overwritten_scalars(steps))) : steps;
}
