/* Pays 1 a step, and ends after 10. It shows 1, 2, 3... */
#include <tabula/env.h>

#define OBS_SIZE 1
#define ACTIONS \
    { 2 }

typedef struct {
    int tick;
} Env;

static void env_reset(Env *env, Rng *rng) { env->tick = 0; }

static void env_observe(const Env *env, int agent, float *obs) { obs[0] = (float)env->tick + 1; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = 1;
    return ++env->tick == 10 ? TERMINATED : RUNNING;
}
