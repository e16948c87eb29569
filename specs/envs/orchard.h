/* A cooperative task in which no agent can judge the team's reward alone. Each picker walks a plot of its own, a square
 * grid with one fruit on it, and all are paid from one purse. At each step that gains 1 for each fruit that is picked,
 * and each plot's rent, which is drawn for the episode and may be a gain or a loss.
 *
 * An agent observes the x and y offsets of its fruit over the grid's size, and its own rent over ENV_RENT. The rents
 * average 0 but swamp the return, so `picked`, the fruit that an agent picks in an episode, is the measure of skill. */
#include <tabula/env.h>

#ifndef ENV_AGENTS
#define ENV_AGENTS 4
#endif
#ifndef ENV_SIZE
#define ENV_SIZE 4
#endif
#ifndef ENV_LIMIT
#define ENV_LIMIT 16
#endif
#ifndef ENV_RENT
#define ENV_RENT 4 /* the most, either way */
#endif
static_assert(ENV_SIZE >= 2 && ENV_SIZE <= 1000, "size must be from 2 to 1000");
static_assert(ENV_LIMIT >= 1, "limit must be at least 1");

/* clang-format off */
#define AGENTS ENV_AGENTS
#define OBS_SIZE 3
#define OBS_BF16
#define ACTIONS { 4 }
#define METRICS { "picked" }
/* clang-format on */

enum { LEFT, RIGHT, UP, DOWN };

typedef struct {
    int x, y, fruit_x, fruit_y;
    float rent; /* from -1 to 1 */
} Plot;

typedef struct {
    Plot plots[AGENTS];
    int tick, picked;
} Env;

/* On any cell but the picker's. */
static void grow_fruit(Plot *plot, Rng *rng) {
    int cell = (plot->y * ENV_SIZE + plot->x + 1 + rng_int(rng, ENV_SIZE * ENV_SIZE - 1)) % (ENV_SIZE * ENV_SIZE);
    plot->fruit_x = cell % ENV_SIZE;
    plot->fruit_y = cell / ENV_SIZE;
}

static void env_reset(Env *env, Rng *rng) {
    for (int i = 0; i < AGENTS; i++) {
        Plot *plot = &env->plots[i];
        plot->x = rng_int(rng, ENV_SIZE);
        plot->y = rng_int(rng, ENV_SIZE);
        plot->rent = (float)(rng_int(rng, 33) - 16) / 16;
        grow_fruit(plot, rng);
    }
    env->tick = env->picked = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    const Plot *plot = &env->plots[agent];
    obs[0] = (float)(plot->fruit_x - plot->x) / ENV_SIZE;
    obs[1] = (float)(plot->fruit_y - plot->y) / ENV_SIZE;
    obs[2] = plot->rent;
}

static int on_grid(int x) { return x < 0 ? 0 : x >= ENV_SIZE ? ENV_SIZE - 1 : x; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    float purse = 0;
    for (int i = 0; i < AGENTS; i++) {
        Plot *plot = &env->plots[i];
        int move = action[i].discrete[0];
        plot->x = on_grid(plot->x + (move == RIGHT) - (move == LEFT));
        plot->y = on_grid(plot->y + (move == DOWN) - (move == UP));
        bool picks = plot->x == plot->fruit_x && plot->y == plot->fruit_y;
        if (picks) grow_fruit(plot, rng);
        env->picked += picks;
        purse += (float)picks + (float)ENV_RENT * plot->rent;
    }
    for (int i = 0; i < AGENTS; i++) reward[i] = purse;
    return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}

static void env_metrics(const Env *env, float *values) { values[0] = (float)env->picked / AGENTS; }
