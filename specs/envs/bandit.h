/* A bandit for learning to learn. Each episode draws a good arm, which pays 1 three times in four, and every other arm
 * pays 1 once in four. There is nothing to observe, so only the rewards so far tell which arm is the good one. */
#include <tabula/env.h>

#ifndef ENV_ARMS
#define ENV_ARMS 2
#endif
#ifndef ENV_PULLS
#define ENV_PULLS 20
#endif
static_assert(ENV_ARMS >= 2, "arms must be at least 2");
static_assert(ENV_PULLS >= 1, "pulls must be at least 1");

/* clang-format off */
#define OBS_SIZE 1
#define OBS_BF16
#define ACTIONS { ENV_ARMS }
/* clang-format on */

typedef struct {
    int good, pulls;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->good = rng_int(rng, ENV_ARMS);
    env->pulls = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)env, (void)agent;
    obs[0] = 0;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = rng_int(rng, 4) < (action->discrete[0] == env->good ? 3 : 1);
    return ++env->pulls == ENV_PULLS ? TERMINATED : RUNNING;
}
