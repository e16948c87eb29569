/* Lays out the matrices that a GPU's parameter steps pass to each other, and places those in shared memory. */
#include "parameters.h"

/* ---- Layouts ---- */

static int operand_columns(const TbStep *product, int index) {
    const TbNode *node = product->node;
    return node->transposed[index] == index ? node->k : index ? node->n : node->m;
}

/* Whether the step takes all of the buffer in batches, or as a product's operand with these columns. */
static bool suits_layout(const TbStep *step, const TbBuffer *buffer, int columns) {
    bool batched = step->kind == TB_STEP_LOOP || step->kind == TB_STEP_MATMUL || tb_is_total(step);
    bool suits = step->out != buffer;
    for (int i = 0; i < 2; i++)
        suits &= step->in[i] != buffer || (step->kind == TB_STEP_MATMUL && operand_columns(step, i) == columns);
    TB_EACH(expr, step->exprs) suits &= expr->buffer != buffer || (batched && tb_in_order(expr->view, buffer));
    TB_EACH(output, step->outputs) suits &= output.buffer != buffer || (batched && tb_in_order(output.view, buffer));
    return suits;
}

/* In shared memory, rows lie an odd number of quads apart, which spreads them over the banks. */
static int shared_pitch(int columns) { return (int)(tb_ceil_div(columns, 4) | 1) * 4; }

/* In the arena, a long row begins a cache line, and a short one a sector. */
void tb_move_buffer(TbBuffer *buffer, TbMemorySpace space) {
    enum { LINE = 32, SECTOR = 8 };
    int columns = buffer->layout.columns;
    buffer->space = space;
    buffer->bytes = space == TB_IN_SHARED ? tb_shared_bytes_of(buffer) : 0;
    if (!columns) return;
    buffer->layout.pitch =
        space == TB_IN_SHARED ? shared_pitch(columns) : (int)tb_round_up(columns, columns > 2 * LINE ? LINE : SECTOR);
    buffer->rank = 2;
    buffer->shape[0] = buffer->features / columns;
    buffer->shape[1] = buffer->layout.pitch;
}

/* `users` has the steps that touch each buffer. */
static void lay_out(TbDict users, TbBuffer *buffer, int columns, const TbTarget *target) {
    if (!buffer || !buffer->transient || buffer->layout.columns || buffer->features == 1 || columns < 4) return;
    bool rounded = false, exact = false;
    TbSteps steps = *TB_GET(users, TbSteps, buffer);
    TB_EACH(step, steps) {
        if (!suits_layout(step, buffer, columns)) return;
        if (step->in[0] == buffer || step->in[1] == buffer)
            *(tb_rounds_to_tf32(step->node, target) ? &rounded : &exact) = true;
    }
    buffer->layout.columns = columns;
    buffer->layout.nudged = rounded && !exact;
    tb_move_buffer(buffer, TB_IN_ARENA);
}

/* What a loop makes an operand from gets the same layout, so that the loop can work in place. */
void tb_lay_out_matrices(TbSteps steps, const TbTarget *target) {
    if (!TB_ANY(step, steps, step->kind == TB_STEP_MATMUL)) return;
    TbDict users = {0};
    TB_EACH(step, steps) {
        TbBuffers buffers = tb_step_buffers(step);
        TB_EACH(buffer, buffers) {
            TbSteps *own = TB_AT(users, TbSteps, buffer);
            TB_PUSH(*own, step);
        }
    }
    TB_EACH(step, steps)
        for (int i = 0; i < 2 && step->kind == TB_STEP_MATMUL; i++)
            lay_out(users, step->in[i], operand_columns(step, i), target);
    for (int i = steps.count - 1; i >= 0; i--)
        TB_EACH(output, steps.items[i]->outputs) {
            if (!output.buffer->layout.columns) continue;
            TB_EACH(expr, steps.items[i]->exprs)
                if (expr->buffer && expr->buffer->features == output.buffer->features)
                    lay_out(users, expr->buffer, output.buffer->layout.columns, target);
        }
}

size_t tb_shared_bytes_of(const TbBuffer *buffer) {
    int columns = buffer->layout.columns;
    int64_t floats = columns ? (int64_t)buffer->features / columns * shared_pitch(columns) : buffer->features;
    return sizeof(float) * (size_t)tb_round_up(floats, 4);
}

/* ---- Places ---- */

/* The levels in which a buffer is in use, and whether one step alone has it at each end. */
typedef struct Life {
    TbBuffer *buffer;
    int index; /* among the kept */
    int first, last;
    const TbStep *maker, *ender;
    struct Life *host; /* whose memory it takes over */
} Life;

typedef TB_LIST(Life *) Lives;

static void touch(Life *life, const TbStep *step) {
    if (!life) return;
    if (life->first < 0) *life = (Life){life->buffer, life->index, step->level, step->level, step, step, NULL};
    if (life->first == step->level && life->maker != step) life->maker = NULL;
    life->ender = life->last < step->level || life->ender == step ? step : NULL;
    life->last = step->level;
}

/* By buffer. */
static TbDict find_lives(const TbSection *job, TbBuffers kept) {
    TbDict lives = {0};
    TB_EACH(buffer, kept) *TB_AT(lives, Life, buffer) = (Life){.buffer = buffer, .index = buffer_at, .first = -1};
    TB_EACH(step, job->steps) {
        TbBuffers buffers = tb_step_buffers(step);
        TB_EACH(buffer, buffers) touch(TB_GET(lives, Life, buffer), step);
    }
    return lives;
}

/* A thread reads a cell before it writes it, so a step's output can replace what it is the last to read in order. */
static bool can_replace(const TbStep *step, const Life *old, TbOutput output) {
    const TbBuffer *buffer = old->buffer;
    bool can = old->ender == step && old->first < step->level && buffer->features == output.buffer->features &&
               buffer->layout.columns == output.buffer->layout.columns && tb_in_order(output.view, output.buffer) &&
               (step->kind != TB_STEP_REDUCE || tb_is_total(step));
    if (!can) return false;
    TB_EACH(expr, step->exprs) can &= expr->buffer != buffer || tb_in_order(expr->view, buffer);
    TB_EACH(other, step->outputs) can &= other.buffer != buffer;
    return can && step->in[0] != buffer && step->in[1] != buffer;
}

static void hand_over(const TbStep *step, TbDict lives) {
    TB_EACH(output, step->outputs) {
        Life *new = TB_GET(lives, Life, output.buffer), *old = NULL;
        if (!new || new->maker != step || new->host || output.buffer->features == 1) continue;
        TB_EACH(expr, step->exprs) {
            Life *read = TB_GET(lives, Life, expr->buffer);
            if (read && (!old || read->index < old->index) && can_replace(step, read, output)) old = read;
        }
        if (!old) continue;
        new->host = old->host ? old->host : old;
        new->host->last = new->last;
        old->ender = NULL;
    }
}

/* Placing the largest first leaves the fewest gaps. */
size_t tb_place_job_buffers(TbSection *job, TbBuffers kept, size_t start) {
    if (!kept.count) return start;
    TB_EACH(buffer, kept) tb_move_buffer(buffer, TB_IN_SHARED);
    TbMark mark = tb_mark();
    TbDict by_buffer = find_lives(job, kept);
    TB_EACH(step, job->steps) hand_over(step, by_buffer);
    Lives lives = {0};
    TB_EACH(buffer, kept) TB_PUSH(lives, TB_GET(by_buffer, Life, buffer));
    TB_SORT(life, lives, -(double)life->buffer->bytes);
    TbHeap shared = tb_heap(start, job->steps.items[job->steps.count - 1]->level);
    TB_EACH(life, lives) {
        TbExtent extent = {.bytes = life->buffer->bytes, .first = life->first, .last = life->last};
        if (!life->host) life->buffer->offset = tb_take(&shared, tb_first_fit(&shared, extent));
    }
    TB_EACH(life, lives)
        if (life->host) life->buffer->offset = life->host->buffer->offset;
    tb_release(mark);
    return shared.end;
}
