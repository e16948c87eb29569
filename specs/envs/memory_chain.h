/* bsuite's memory chain: see some random bits, wait, and name the one that is asked for. A right answer pays 1 and a
 * wrong one -1, so a policy without memory scores 0.
 *
 * An episode has length + 1 steps, and only the last action counts. As in bsuite, the first observation comes twice.
 *
 *   obs[0]      the time left, from 1 down to 1 / length
 *   obs[1]      at the last step, the index of the bit to name
 *   obs[2...]   at the start, the bits as -1 or 1 */
#include <tabula/env.h>

#ifndef ENV_LENGTH
#define ENV_LENGTH 10
#endif
#ifndef ENV_BITS
#define ENV_BITS 1
#endif
static_assert(ENV_LENGTH >= 1, "length must be at least 1");
static_assert(ENV_BITS >= 1 && ENV_BITS <= 30, "bits must be from 1 to 30");

/* clang-format off */
#define OBS_SIZE (2 + ENV_BITS)
#define OBS_BF16
#define ACTIONS { 2 } /* the bit's value */
/* clang-format on */

typedef struct {
    int bits, query, tick;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->bits = rng_int(rng, 1 << ENV_BITS);
    env->query = rng_int(rng, ENV_BITS);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    int time = env->tick > 0 ? env->tick - 1 : 0;
    obs[0] = 1 - (float)time / ENV_LENGTH;
    obs[1] = time == ENV_LENGTH - 1 ? (float)env->query : 0;
    for (int i = 0; i < ENV_BITS; i++) obs[2 + i] = time > 0 ? 0 : env->bits >> i & 1 ? 1 : -1;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    if (env->tick++ < ENV_LENGTH) return RUNNING;
    reward[0] = action[0].discrete[0] == (env->bits >> env->query & 1) ? 1 : -1;
    return TERMINATED;
}
