/* A fixed run of observations worth 2, 3, 4, 5 and so on, with a reward of 1 a step. The second step's action says
 * whether the episode ends there; if it does, its last observation is worth 10. */
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 3    /* worth, steps since the run began, a number that tells environments apart */
#define ACTIONS { 3 } /* go on, truncate, terminate */
/* clang-format on */

typedef struct {
    int clock, ended;
    float mark;
} Env;

static void env_reset(Env *env, Rng *rng) {
    if (env->clock == 0) env->mark = 1 + rng_uniform(rng);
    env->ended = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    obs[0] = env->ended ? 10 : 2 + env->clock;
    obs[1] = env->clock;
    obs[2] = env->mark;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = 1;
    env->ended = ++env->clock == 2 && action[0].discrete[0] != 0;
    if (!env->ended) return RUNNING;
    return action[0].discrete[0] == 1 ? TRUNCATED : TERMINATED;
}
