/* Episodes of one step that pay `reward`, unless the environment is told to crash or to hang. */
#include <tabula/env.h>

#ifndef ENV_REWARD
#define ENV_REWARD 1
#endif
#ifndef ENV_CRASH
#define ENV_CRASH 0
#endif
#ifndef ENV_HANG
#define ENV_HANG 0
#endif

#define OBS_SIZE 1
#define ACTIONS \
    { 2 }

typedef struct {
    float seen;
} Env;

static void env_reset(Env *env, Rng *rng) { env->seen = rng_uniform(rng); }
static void env_observe(const Env *env, int agent, float *obs) { obs[0] = env->seen; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
#if ENV_CRASH && !defined(__CUDACC__)
    __builtin_trap();
#endif
    for (volatile bool waiting = ENV_HANG; waiting;) {
    }
    reward[0] = ENV_REWARD;
    return TERMINATED;
}
