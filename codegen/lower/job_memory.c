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

static void lay_out(TbSteps steps, TbBuffer *buffer, int columns, const TbTarget *target) {
    if (!buffer || !buffer->transient || buffer->layout.columns || buffer->features == 1 || columns < 4) return;
    bool rounded = false, exact = false;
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
    TB_EACH(step, steps)
        for (int i = 0; i < 2 && step->kind == TB_STEP_MATMUL; i++)
            lay_out(steps, step->in[i], operand_columns(step, i), target);
    for (int i = steps.count - 1; i >= 0; i--)
        TB_EACH(output, steps.items[i]->outputs)
            TB_EACH(expr, steps.items[i]->exprs)
                if (expr->buffer && expr->buffer->features == output.buffer->features)
                    lay_out(steps, expr->buffer, output.buffer->layout.columns, target);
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
    int first, last;
    const TbStep *maker, *ender;
    struct Life *host; /* whose memory it takes over */
} Life;

typedef TB_LIST(Life *) Lives;

static Life *life_of(Lives lives, const TbBuffer *buffer) {
    TB_EACH(life, lives)
        if (life->buffer == buffer) return life;
    return NULL;
}

static void touch(Life *life, const TbStep *step) {
    if (!life) return;
    if (life->first < 0) *life = (Life){life->buffer, step->level, step->level, step, step, NULL};
    if (life->first == step->level && life->maker != step) life->maker = NULL;
    life->ender = life->last < step->level || life->ender == step ? step : NULL;
    life->last = step->level;
}

static Lives find_lives(const TbSection *job, TbBuffers kept) {
    Lives lives = {0};
    TB_EACH(buffer, kept) TB_PUSH(lives, TB_MAKE(Life, .buffer = buffer, .first = -1));
    TB_EACH(step, job->steps) {
        TbBuffer *named[] = {step->in[0], step->in[1], step->out};
        for (int i = 0; i < TB_COUNT(named); i++) touch(life_of(lives, named[i]), step);
        TB_EACH(expr, step->exprs) touch(life_of(lives, expr->buffer), step);
        TB_EACH(output, step->outputs) touch(life_of(lives, output.buffer), step);
    }
    return lives;
}

/* A thread reads a cell before it writes it, so a step's output can replace what it is the last to read in order. */
static bool can_replace(const TbStep *step, const Life *old, TbOutput output) {
    const TbBuffer *buffer = old->buffer;
    bool can = old->ender == step && old->first < step->level && buffer->features == output.buffer->features &&
               buffer->features > 1 && buffer->layout.columns == output.buffer->layout.columns &&
               tb_in_order(output.view, output.buffer) && (step->kind != TB_STEP_REDUCE || tb_is_total(step));
    TB_EACH(expr, step->exprs) can &= expr->buffer != buffer || tb_in_order(expr->view, buffer);
    TB_EACH(other, step->outputs) can &= other.buffer != buffer;
    return can && step->in[0] != buffer && step->in[1] != buffer;
}

static void hand_over(const TbStep *step, Lives lives) {
    TB_EACH(output, step->outputs) {
        Life *new = life_of(lives, output.buffer);
        TB_EACH(old, lives) {
            if (!new || new->maker != step || new->host || !can_replace(step, old, output)) continue;
            new->host = old->host ? old->host : old;
            new->host->last = new->last;
            old->ender = NULL;
        }
    }
}

/* Placing the largest first leaves the fewest gaps. */
size_t tb_place_job_buffers(TbSection *job, TbBuffers kept, size_t start) {
    TB_EACH(buffer, kept) tb_move_buffer(buffer, TB_IN_SHARED);
    Lives lives = find_lives(job, kept);
    TB_EACH(step, job->steps) hand_over(step, lives);
    TB_SORT(life, lives, -(double)life->buffer->bytes);
    TbHeap shared = {.start = start, .end = start};
    TB_EACH(life, lives) {
        TbExtent extent = {.bytes = life->buffer->bytes, .first = life->first, .last = life->last};
        if (!life->host) life->buffer->offset = tb_take(&shared, tb_first_fit(&shared, extent));
    }
    TB_EACH(life, lives)
        if (life->host) life->buffer->offset = life->host->buffer->offset;
    return shared.end;
}
