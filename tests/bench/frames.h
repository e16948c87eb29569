/* Images of noise, which cost next to nothing, so that a benchmark times the learner alone. */
#include <tabula/env.h>

#ifndef ENV_CHANNELS
#define ENV_CHANNELS 4
#endif
#ifndef ENV_SIDE
#define ENV_SIDE 84
#endif

/* clang-format off */
#define OBS_SHAPE { ENV_CHANNELS, ENV_SIDE, ENV_SIDE }
#define OBS_TYPE uint8_t
#define ACTIONS { 2 }
/* clang-format on */

enum { EPISODE_STEPS = 500 };

typedef struct {
    int key, tick;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->key = rng_int(rng, 1 << 16);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, uint8_t *obs) {
    const uint32_t key = (uint32_t)env->key * 2654435761U | 1;
    (void)agent;
    for (uint32_t i = 0; i < ENV_CHANNELS * ENV_SIDE * ENV_SIDE; i++) obs[i] = (uint8_t)(i * key >> 24);
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = (float)(action[0].discrete[0] == env->key % 2);
    env->key = rng_int(rng, 1 << 16);
    return ++env->tick == EPISODE_STEPS ? TERMINATED : RUNNING;
}
