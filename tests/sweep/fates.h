/* Episodes of one step that pay at random. Action 1 crashes it and action 2 hangs it. */
#include <tabula/env.h>

#define OBS_SIZE 2
#define ACTIONS \
    { 3 }

typedef struct {
    float seen;
} Env;

static void env_reset(Env *env, Rng *rng) { env->seen = rng_uniform(rng); }

static void env_observe(const Env *env, int agent, float *obs) {
    obs[0] = 1;
    obs[1] = env->seen;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    int fate = action->discrete[0];
#ifdef __CUDACC__
    if (fate == 1) __trap();
#else
    if (fate == 1) __builtin_trap();
#endif
    for (volatile bool waiting = fate == 2; waiting;) {
    }
    reward[0] = env->seen + rng_uniform(rng);
    return TERMINATED;
}
