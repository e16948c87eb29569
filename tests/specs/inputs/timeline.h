/* An observation says all about its step, so a spec can tell from it what a Replay should give. `now` counts the steps
 * of all episodes. A step pays 2 ^ (now % 3), terminates if now % 7 is 5, and else is truncated if now % limit is 0. */
#include <tabula/env.h>

#ifndef ENV_LIMIT
#define ENV_LIMIT 4
#endif
#ifndef ENV_PADDING
#define ENV_PADDING 0
#endif

/* clang-format off */
#define OBS_SIZE (3 + ENV_PADDING) /* now, whether the episode is over, and the environment's own number */
#define OBS_TYPE uint8_t
#define ACTIONS { 3 }
#define HAS_MASK /* choice (now + over) % 3 is forbidden */
/* clang-format on */

typedef struct {
    int now, over, number;
} Env;

static void env_reset(Env *env, Rng *rng) {
    if (!env->number) env->number = 1 + rng_int(rng, 255);
    env->over = 0;
}

static void env_observe(const Env *env, int agent, uint8_t *obs) {
    (void)agent;
    for (int i = 0; i < OBS_SIZE; i++) obs[i] = (uint8_t)(i == 0 ? env->now : i == 1 ? env->over : env->number);
}

static void env_mask(const Env *env, int agent, bool *legal) {
    (void)agent;
    for (int i = 0; i < 3; i++) legal[i] = i != (env->now + env->over) % 3;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)action, (void)rng;
    int now = env->now++;
    reward[0] = (float)(1 << now % 3);
    env->over = now % 7 == 5 || now % ENV_LIMIT == 0;
    return !env->over ? RUNNING : now % 7 == 5 ? TERMINATED : TRUNCATED;
}
