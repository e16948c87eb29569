/* Large observations that never repeat, so that a replay fills quickly and no two of its pieces are alike. */
#include <tabula/env.h>

#define OBS_SIZE 2048
#define OBS_TYPE uint8_t
#define ACTIONS \
    { 2 }

typedef struct {
    int mark, tick;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->mark = rng_int(rng, 1 << 24);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, uint8_t *obs) {
    (void)agent;
    for (int i = 0; i < 3; i++) obs[i] = obs[OBS_SIZE - 1 - i] = (uint8_t)(env->mark >> 8 * i);
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = (float)(action[0].discrete[0] == (env->mark & 1));
    env->mark = rng_int(rng, 1 << 24);
    return ++env->tick == 11 ? TRUNCATED : RUNNING;
}
