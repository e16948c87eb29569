/* Connect Four: two seats take turns to drop a piece into a column, and the first to make a line wins 1 from the other.
 * A full board is a draw. The seat that opens is drawn at random, so the seats are alike.
 *
 * A seat observes two planes of 0 or 1, its own pieces and then the other's, with the bottom row first. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_ROWS
#define ENV_ROWS 6
#endif
#ifndef ENV_COLUMNS
#define ENV_COLUMNS 7
#endif
#ifndef ENV_LINE
#define ENV_LINE 4 /* pieces in a winning line */
#endif
static_assert(ENV_ROWS >= 2 && ENV_COLUMNS >= 2 && ENV_LINE >= 2, "rows, columns and line must each be at least 2");
static_assert((ENV_ROWS + 1) * ENV_COLUMNS <= 64, "(rows + 1) * columns must be at most 64");

/* clang-format off */
#define AGENTS 2
#define HAS_TURNS
#define HAS_MASK
#define OBS_SHAPE { 2, ENV_ROWS, ENV_COLUMNS }
#define OBS_BF16
#define ACTIONS { ENV_COLUMNS }
/* clang-format on */

/* A board has a bit for each cell, up one column after another. An empty bit above each column ends every line. */
enum { COLUMN_BITS = ENV_ROWS + 1 };

typedef struct {
    uint64_t pieces[2]; /* of each seat */
    int mover, moves;
} Env;

static uint64_t cell(int row, int column) { return (uint64_t)1 << (column * COLUMN_BITS + row); }

static void env_reset(Env *env, Rng *rng) {
    env->pieces[0] = env->pieces[1] = 0;
    env->mover = rng_int(rng, 2);
    env->moves = 0;
}

static bool env_acts(const Env *env, int agent) { return agent == env->mover; }

static void env_mask(const Env *env, int agent, bool *legal) {
    (void)agent;
    uint64_t taken = env->pieces[0] | env->pieces[1];
    for (int column = 0; column < ENV_COLUMNS; column++) legal[column] = !(taken & cell(ENV_ROWS - 1, column));
}

static void env_observe(const Env *env, int agent, float *obs) {
    uint64_t own = env->pieces[agent], other = env->pieces[1 - agent];
    for (int row = 0; row < ENV_ROWS; row++) {
        for (int column = 0; column < ENV_COLUMNS; column++) {
            obs[row * ENV_COLUMNS + column] = (own & cell(row, column)) != 0;
            obs[(ENV_ROWS + row) * ENV_COLUMNS + column] = (other & cell(row, column)) != 0;
        }
    }
}

/* Whether there is a line whose cells are `stride` bits apart. */
static bool has_line(uint64_t pieces, int stride) {
    for (int length = 1; length < ENV_LINE; length++) pieces &= pieces >> stride;
    return pieces != 0;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    int mover = env->mover, column = action[mover].discrete[0];
    uint64_t taken = env->pieces[0] | env->pieces[1];
    env->mover = 1 - mover;

    /* A policy that ignores the mask, and plays in a full column, loses. */
    bool forfeits = (taken & cell(ENV_ROWS - 1, column)) != 0;
    if (!forfeits) env->pieces[mover] |= (taken + cell(0, column)) & ~taken; /* the carry stops at the first gap */
    uint64_t own = env->pieces[mover];
    if (forfeits || has_line(own, 1) || has_line(own, COLUMN_BITS - 1) || has_line(own, COLUMN_BITS) ||
        has_line(own, COLUMN_BITS + 1)) {
        reward[mover] = forfeits ? -1 : 1;
        reward[1 - mover] = -reward[mover];
        return TERMINATED;
    }
    return ++env->moves == ENV_ROWS * ENV_COLUMNS ? TERMINATED : RUNNING;
}

/* clang-format off */
#define PICTURE { 40 * ENV_COLUMNS + 8, 40 * ENV_ROWS + 8 }
#define PICTURE_FPS 3
/* clang-format on */

/* Seat 0 is yellow. */
static void env_draw(const Env *env, Canvas *canvas) {
    canvas_clear(canvas, 0x24508f);
    for (int row = 0; row < ENV_ROWS; row++) {
        for (int column = 0; column < ENV_COLUMNS; column++) {
            uint64_t bit = cell(row, column);
            uint32_t colour = env->pieces[0] & bit ? 0xf2b134 : env->pieces[1] & bit ? 0xe5534b : 0x14181f;
            canvas_circle(canvas, (float)(24 + 40 * column), (float)(40 * (ENV_ROWS - row) - 16), 16, colour);
        }
    }
}
