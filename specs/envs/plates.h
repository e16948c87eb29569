/* A cooperative task: a grid has as many pressure plates as agents, and all win 1 when every plate is stood on at once.
 * No plate is anyone's own, so each agent must tell from where the others stand which one to take.
 *
 * An agent observes x and y offsets from itself, over the grid's size: to each plate, then to each other agent, from
 * the next seat on. Agents may share a cell, and a move off the grid does nothing. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_AGENTS
#define ENV_AGENTS 2
#endif
#ifndef ENV_SIZE
#define ENV_SIZE 5
#endif
#ifndef ENV_LIMIT
#define ENV_LIMIT (2 * ENV_SIZE) /* time to cross the grid, and two steps to spare */
#endif
static_assert(ENV_SIZE >= 2 && ENV_SIZE <= 1000, "size must be from 2 to 1000");
static_assert(ENV_AGENTS >= 1 && ENV_AGENTS <= ENV_SIZE, "agents must be from 1 to size");
static_assert(ENV_LIMIT >= 1, "limit must be at least 1");

/* clang-format off */
#define AGENTS ENV_AGENTS
#define OBS_SIZE (4 * ENV_AGENTS - 2)
#define OBS_BF16
#define ACTIONS { 5 }
/* clang-format on */

enum { STAY, LEFT, RIGHT, UP, DOWN };

typedef struct {
    int x, y;
} Cell;

typedef struct {
    Cell agents[AGENTS], plates[AGENTS];
    int tick;
} Env;

static bool is_among(Cell cell, const Cell *cells, int count) {
    for (int i = 0; i < count; i++)
        if (cells[i].x == cell.x && cells[i].y == cell.y) return true;
    return false;
}

/* Draws a different cell for each. */
static void scatter(Cell *cells, Rng *rng) {
    for (int i = 0; i < AGENTS; i++) {
        do {
            cells[i].x = rng_int(rng, ENV_SIZE);
            cells[i].y = rng_int(rng, ENV_SIZE);
        } while (is_among(cells[i], cells, i));
    }
}

static void env_reset(Env *env, Rng *rng) {
    scatter(env->agents, rng);
    scatter(env->plates, rng);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    for (int i = 0; i < 2 * AGENTS - 1; i++) {
        Cell seen = i < AGENTS ? env->plates[i] : env->agents[(agent + 1 + i) % AGENTS];
        *obs++ = (float)(seen.x - env->agents[agent].x) / ENV_SIZE;
        *obs++ = (float)(seen.y - env->agents[agent].y) / ENV_SIZE;
    }
}

static int on_grid(int x) { return x < 0 ? 0 : x >= ENV_SIZE ? ENV_SIZE - 1 : x; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    for (int i = 0; i < AGENTS; i++) {
        int move = action[i].discrete[0];
        env->agents[i].x = on_grid(env->agents[i].x + (move == RIGHT) - (move == LEFT));
        env->agents[i].y = on_grid(env->agents[i].y + (move == DOWN) - (move == UP));
    }
    int pressed = 0;
    for (int i = 0; i < AGENTS; i++) pressed += is_among(env->plates[i], env->agents, AGENTS);
    if (pressed < AGENTS) return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
    for (int i = 0; i < AGENTS; i++) reward[i] = 1;
    return TERMINATED;
}

/* clang-format off */
#define PICTURE { 240, 240 }
#define PICTURE_FPS 3
/* clang-format on */

/* A plate is green while it is stood on. Later agents are smaller, so that all show in a shared cell. */
static void env_draw(const Env *env, Canvas *canvas) {
    const uint32_t colours[] = {0xf2b134, 0x4f9cf9, 0xe5534b, 0xe8ecf1};
    const float side = 240.0f / ENV_SIZE, gap = side / 24;
    canvas_clear(canvas, 0x14181f);
    for (int y = 0; y < ENV_SIZE; y++) {
        for (int x = 0; x < ENV_SIZE; x++) {
            Cell cell = {x, y};
            uint32_t plate = is_among(cell, env->agents, AGENTS) ? 0x4cc38a : 0x5c6773;
            canvas_rect(canvas, side * (float)x + gap, side * (float)y + gap, side - 2 * gap, side - 2 * gap,
                        is_among(cell, env->plates, AGENTS) ? plate : 0x222934);
        }
    }
    for (int i = 0; i < AGENTS; i++)
        canvas_circle(canvas, side * ((float)env->agents[i].x + 0.5f), side * ((float)env->agents[i].y + 0.5f),
                      side * (0.36f - 0.2f * (float)i / AGENTS), colours[i % 4]);
}
