/* Rewrites a stage's parameter steps for a GPU, so that values stay in registers from one step to the next, and no step
 * waits for more than it must. */
#include "parameters.h"

/* ---- Copies ---- */

/* `copies` has the copy of each buffer that has one. */
static TbBuffer *renamed(const TbDict *copies, TbBuffer *buffer) {
    TbBuffer **copy = buffer && !buffer->var ? TB_GET(*copies, TbBuffer *, buffer) : NULL;
    return copy ? *copy : buffer;
}

static TbBuffer *written(TbDict *copies, TbBuffer *buffer) {
    if (!buffer || buffer->var || buffer->lasting) return buffer;
    TbBuffer **copy = TB_AT(*copies, TbBuffer *, buffer);
    if (!*copy) *copy = TB_COPY(*buffer);
    (*copy)->transient = true;
    return *copy;
}

static void use_twins(TbExpr *expr) {
    for (int i = 0; i < TB_COUNT(expr->args) && expr->args[i]; i++) expr->args[i] = expr->args[i]->twin;
}

static TbStep *copy_step(TbDict *copies, const TbStep *step) {
    TbStep *copy = TB_COPY(*step);
    copy->exprs = (__typeof__(copy->exprs)){0};
    copy->outputs = (__typeof__(copy->outputs)){0};
    TB_EACH(expr, step->exprs) {
        expr->twin = tb_add_expr(copy, *expr);
        expr->twin->buffer = renamed(copies, expr->buffer);
        use_twins(expr->twin);
    }
    for (int i = 0; i < TB_COUNT(step->in); i++) copy->in[i] = renamed(copies, step->in[i]);
    if (step->scalars[0]) copy->scalars[0] = step->scalars[0]->twin;
    copy->out = written(copies, step->out);
    TB_EACH(output, step->outputs) {
        output.expr = output.expr->twin;
        output.buffer = written(copies, output.buffer);
        TB_PUSH(copy->outputs, output);
    }
    return copy;
}

TbSteps tb_copy_steps(TbSteps steps) {
    TbDict renaming = {0};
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

/* ---- Sums of one part ---- */

TbSteps tb_read_lone_parts(TbSteps steps) {
    TbDict operands = {0}, parts = {0}; /* the latter by the sum that each stands for */
    TB_EACH(step, steps)
        for (int i = 0; i < TB_COUNT(step->in); i++) tb_set_add(&operands, step->in[i]);
    TbSteps kept = {0};
    TB_EACH(step, steps) {
        TB_EACH(expr, step->exprs) expr->buffer = renamed(&parts, expr->buffer);
        bool copies = step->kind == TB_STEP_COMBINE && tb_combines_rows(step) && step->in[0]->shape[0] == 1;
        if (!copies || !step->out->transient || tb_set_has(&operands, step->out)) {
            TB_PUSH(kept, step);
            continue;
        }
        step->in[0]->features = step->out->features; /* which was the distance to a second part */
        *TB_AT(parts, TbBuffer *, step->out) = step->in[0];
    }
    return kept;
}

/* ---- Scalars ---- */

static bool writes(const TbStep *step, const TbBuffer *buffer) {
    return step->out == buffer || TB_ANY(output, step->outputs, output.buffer == buffer);
}

/* A scalar variable, such as a counter, could not be stored until every piece of its readers had run, which would take
 * another launch. So the loops over tensors read a copy. */
static TbSteps copy_overwritten_scalars(TbSteps steps) {
    typedef TB_LIST(TbExpr *) Reads;
    TbDict reads = {0}; /* by variable, since it was last written */
    TbSteps copies = {0};
    TB_EACH(step, steps) {
        TB_EACH(output, step->outputs) {
            Reads *earlier = TB_GET(reads, Reads, output.buffer);
            if (!earlier || !earlier->count) continue;
            TbBuffer *copy = new_scalar(output.buffer);
            TB_PUSH(copies, tb_copying_loop(output.expr->node, output.buffer, copy));
            TB_EACH(read, *earlier) read->buffer = copy;
            earlier->count = 0;
        }
        TB_EACH(expr, step->exprs) {
            if (step->size == 1 || !expr->buffer || !expr->buffer->var || expr->buffer->features != 1) continue;
            Reads *known = TB_AT(reads, Reads, expr->buffer);
            TB_PUSH(*known, expr);
        }
    }
    TB_EACH(step, steps) TB_PUSH(copies, step);
    return copies;
}

/* A product's result becomes an expression. A total that is cut into pieces is finished by each task that reads it, so
 * only loops of this stage may, and any other reader gets a copy. */
static TbSteps open_results(TbSteps steps) {
    TbDict operands = {0};
    TB_EACH(step, steps)
        for (int i = 0; i < TB_COUNT(step->in); i++) tb_set_add(&operands, step->in[i]);
    TbSteps opened = {0};
    TB_EACH(step, steps) {
        TbBuffer *out = step->out;
        TB_PUSH(opened, step);
        if (step->kind == TB_STEP_MATMUL) {
            step->size = tb_size(step->node);
            step->out = NULL;
            TbExpr *product = tb_add_expr(step, (TbExpr){.node = step->node, .varies = true});
            TB_PUSH(step->outputs, (TbOutput){product, out, NULL, TB_MAP_COPY});
        } else if (tb_is_total(step) && (!out->transient || tb_set_has(&operands, out))) {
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
    bool one_kind = first->kind == TB_STEP_LOOP || (first->kind != TB_STEP_COMBINE && second->kind == TB_STEP_LOOP);
    return one_kind && tb_is_aligned(first, second) &&
           TB_ANY(expr, second->exprs, expr->buffer && writes(first, expr->buffer));
}

/* What the loop has already of a value that `read` takes from memory, or NULL. */
static TbExpr *at_hand(const TbStep *step, const TbExpr *read) {
    TbExpr *known = NULL;
    TB_EACH(output, step->outputs)
        if (output.buffer == read->buffer) known = output.expr;
    TB_EACH(other, step->exprs)
        if (!known && other->node == read->node && other->buffer == read->buffer && other->view == read->view)
            known = other;
    return known;
}

static void merge(TbStep *first, const TbStep *second) {
    TB_EACH(expr, second->exprs) {
        TbExpr *known = expr->buffer ? at_hand(first, expr) : NULL;
        use_twins(expr);
        expr->twin = known ? known : expr;
        if (!known) TB_PUSH(first->exprs, expr);
    }
    TB_EACH(output, second->outputs) {
        output.expr = output.expr->twin;
        TB_PUSH(first->outputs, output);
    }
    if (second->kind != TB_STEP_REDUCE) return;
    first->kind = second->kind;
    first->node = second->node;
    first->out = second->out;
    first->scalars[0] = second->scalars[0]->twin;
}

/* The last steps to write a buffer, and to touch it at all, counted from 1. */
typedef struct {
    int writer, user;
} Latest;

static int last_awaited(TbDict *latest, TbAccess access) {
    int last = 0;
    TB_EACH(buffer, access.reads) last = tb_larger(last, TB_AT(*latest, Latest, buffer)->writer);
    TB_EACH(buffer, access.writes) last = tb_larger(last, TB_AT(*latest, Latest, buffer)->user);
    return last;
}

static void note_access(TbDict *latest, TbAccess access, int number) {
    TB_EACH(buffer, access.reads) {
        Latest *own = TB_AT(*latest, Latest, buffer);
        own->user = tb_larger(own->user, number);
    }
    TB_EACH(buffer, access.writes) *TB_AT(*latest, Latest, buffer) = (Latest){number, number};
}

/* A loop joins the last step that it waits for, if it waits only element for element. */
static TbSteps merge_aligned(TbSteps steps) {
    TbSteps merged = {0};
    TbDict latest = {0};
    TB_EACH(step, steps) {
        TbAccess access = tb_step_access(step);
        int last = last_awaited(&latest, access);
        bool merges = merged.count && last && can_merge(merged.items[last - 1], step);
        if (merges)
            merge(merged.items[last - 1], step);
        else
            TB_PUSH(merged, step);
        note_access(&latest, access, merges ? last : merged.count);
    }
    return merged;
}

static void drop_unused_exprs(TbStep *step) {
    TB_EACH(expr, step->exprs) expr->uses = expr == step->scalars[0];
    TB_EACH(output, step->outputs) output.expr->uses++;
    for (int at = step->exprs.count - 1; at >= 0; at--) {
        const TbExpr *expr = step->exprs.items[at];
        for (int i = 0; expr->uses && i < TB_COUNT(expr->args) && expr->args[i]; i++) expr->args[i]->uses++;
    }
    int kept = 0;
    TB_EACH(expr, step->exprs)
        if (expr->uses) step->exprs.items[kept++] = expr;
    step->exprs.count = kept;
}

static TbSteps drop_unread(TbSteps steps) {
    TbDict read = {0};
    TbSteps kept = {0};
    for (int i = steps.count - 1; i >= 0; i--) {
        TbStep *step = steps.items[i];
        int count = 0;
        TB_EACH(output, step->outputs)
            if (!output.buffer->transient || tb_set_has(&read, output.buffer)) step->outputs.items[count++] = output;
        step->outputs.count = count;
        if (!count && (!step->out || (step->out->transient && !tb_set_has(&read, step->out) && !tb_is_total(step)))) {
            steps.items[i] = NULL;
            continue;
        }
        drop_unused_exprs(step);
        TbAccess access = tb_step_access(step);
        TB_EACH(buffer, access.reads)
            if (buffer->transient) tb_set_add(&read, buffer);
    }
    TB_EACH(step, steps)
        if (step) TB_PUSH(kept, step);
    return kept;
}

TbSteps tb_fuse_steps(TbSteps steps, bool fuse) {
    steps = open_results(steps);
    return fuse ? drop_unread(merge_aligned(copy_overwritten_scalars(steps))) : steps;
}
