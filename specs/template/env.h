/* Catch: move a paddle under a ball that falls, and bounces off the walls. A catch pays 1 and a miss -1. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_WIDTH /* Env("env.h", { width = 20 }) defines it */
#define ENV_WIDTH 15
#endif
#define HEIGHT 20
#define CELL 12 /* pixels */
#define REACH 1 /* cells of paddle on each side of its middle */
static_assert(ENV_WIDTH > 2 * REACH, "width must be more than the paddle's");

/* clang-format off */
#define OBS_SIZE 4
#define ACTIONS { 3 } /* left, stay, right */
#define PICTURE { ENV_WIDTH * CELL, HEIGHT * CELL }
#define PICTURE_FPS 15
/* clang-format on */

typedef struct {
    int x, y, drift; /* the ball's cell, from the top left, and the cells that it moves right in a step */
    int paddle;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->x = rng_int(rng, ENV_WIDTH);
    env->y = 0;
    env->drift = rng_int(rng, 3) - 1;
    env->paddle = ENV_WIDTH / 2;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    obs[0] = 2.0f * (float)env->x / ENV_WIDTH - 1;
    obs[1] = 2.0f * (float)env->y / HEIGHT - 1;
    obs[2] = (float)env->drift;
    obs[3] = 4.0f * (float)(env->x - env->paddle) / ENV_WIDTH;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    int paddle = env->paddle + action[0].discrete[0] - 1;
    if (paddle >= REACH && paddle < ENV_WIDTH - REACH) env->paddle = paddle;
    if (env->x + env->drift < 0 || env->x + env->drift >= ENV_WIDTH) env->drift = -env->drift;
    env->x += env->drift;
    if (++env->y < HEIGHT - 1) return RUNNING;
    reward[0] = abs(env->x - env->paddle) <= REACH ? 1 : -1;
    return TERMINATED;
}

/* What `tabula eval --gif` shows. */
static void env_draw(const Env *env, Canvas *canvas) {
    float left = (float)(env->paddle - REACH) * CELL, x = (float)env->x + 0.5f, y = (float)env->y + 0.5f;
    canvas_clear(canvas, 0x1B2230);
    canvas_rect(canvas, left, (HEIGHT - 0.5f) * CELL, (2 * REACH + 1) * CELL, 0.5f * CELL, 0x5FB3F0);
    canvas_circle(canvas, x * CELL, y * CELL, 0.5f * CELL, 0xF5C542);
}
