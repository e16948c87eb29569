/* Breakout by MinAtar's rules, on a 10 x 10 grid: a ball moves diagonally, each brick pays 1, and a miss ends the game.
 * A cleared wall refills when the ball next reaches the paddle's row. x runs right and y runs down.
 *
 * The observation is four planes of 0 or 1: the paddle, the ball, the ball a step ago, and the bricks. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_STICKY
#define ENV_STICKY 0.1 /* the chance that a step repeats the last action instead of the chosen one */
#endif
#ifndef ENV_LIMIT
#define ENV_LIMIT 10000 /* MinAtar has none, and a good policy might never miss */
#endif
static_assert(ENV_LIMIT >= 1, "limit must be at least 1");

/* clang-format off */
#define OBS_SHAPE { 4, 10, 10 }
#define OBS_TYPE uint8_t
#define ACTIONS { 3 }
/* clang-format on */

enum { STAY, LEFT, RIGHT };
enum { PADDLE_PLANE, BALL_PLANE, TRAIL_PLANE, BRICK_PLANE };
enum { SIDE = 10, EDGE = SIDE - 1, WALL_ROWS = 3, FULL_WALL = (1 << WALL_ROWS * SIDE) - 1 };

typedef struct {
    int bricks; /* a bit for each one standing in rows 1 to 3, in reading order */
    int paddle, last_action;
    int x, y, move_x, move_y;
    int trail_x, trail_y;
    int in_wall; /* whether the last step met a brick; the ball then passes through the next */
    int tick;
} Env;

static void env_reset(Env *env, Rng *rng) {
    int from_right = rng_int(rng, 2);
    env->bricks = FULL_WALL;
    env->paddle = 4;
    env->last_action = STAY;
    env->x = env->trail_x = from_right ? EDGE : 0;
    env->y = env->trail_y = 3;
    env->move_x = from_right ? -1 : 1;
    env->move_y = 1;
    env->in_wall = env->tick = 0;
}

static int cell(int plane, int y, int x) { return (plane * SIDE + y) * SIDE + x; }

static void env_observe(const Env *env, int agent, uint8_t *obs) {
    (void)agent;
    obs[cell(PADDLE_PLANE, EDGE, env->paddle)] = 1;
    obs[cell(BALL_PLANE, env->y, env->x)] = 1;
    obs[cell(TRAIL_PLANE, env->trail_y, env->trail_x)] = 1;
    TB_UNROLLED
    for (int i = 0; i < WALL_ROWS * SIDE; i++) obs[cell(BRICK_PLANE, 1, i)] = env->bricks >> i & 1;
}

static int on_grid(int x) { return x < 0 ? 0 : x > EDGE ? EDGE : x; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    if (rng_uniform(rng) >= (float)ENV_STICKY) env->last_action = action[0].discrete[0];
    env->paddle = on_grid(env->paddle + (env->last_action == RIGHT) - (env->last_action == LEFT));

    int x = on_grid(env->x + env->move_x), y = env->y + env->move_y;
    if (x == env->x) env->move_x = -env->move_x;
    int brick = y >= 1 && y <= WALL_ROWS ? env->bricks & 1 << ((y - 1) * SIDE + x) : 0;
    bool bounces = y < 0;
    if (brick && !env->in_wall) {
        env->bricks ^= brick;
        reward[0] = 1;
        bounces = true;
    } else if (y == EDGE) {
        if (!env->bricks) env->bricks = FULL_WALL;
        /* A paddle under the ball lets it go on, and one in its path sends it back. */
        bounces = env->paddle == env->x || env->paddle == x;
        if (bounces && env->paddle != env->x) env->move_x = -env->move_x;
    }
    env->in_wall = brick != 0;
    env->trail_x = env->x;
    env->trail_y = env->y;
    env->x = x;
    if (bounces)
        env->move_y = -env->move_y;
    else
        env->y = y;

    if (env->y == EDGE) return TERMINATED;
    return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}

/* clang-format off */
#define PICTURE { 24 * SIDE, 24 * SIDE }
#define PICTURE_FPS 12
/* clang-format on */

static void draw_cell(Canvas *canvas, int x, int y, uint32_t colour) {
    canvas_rect(canvas, (float)(24 * x + 1), (float)(24 * y + 1), 22, 22, colour);
}

static void env_draw(const Env *env, Canvas *canvas) {
    const uint32_t colours[WALL_ROWS] = {0xe5534b, 0xf2b134, 0x4cc38a};
    canvas_clear(canvas, 0x14181f);
    for (int i = 0; i < WALL_ROWS * SIDE; i++)
        if (env->bricks >> i & 1) draw_cell(canvas, i % SIDE, 1 + i / SIDE, colours[i / SIDE]);
    draw_cell(canvas, env->trail_x, env->trail_y, 0x5c6773);
    draw_cell(canvas, env->paddle, EDGE, 0x4f9cf9);
    draw_cell(canvas, env->x, env->y, 0xe8ecf1);
}
