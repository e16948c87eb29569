/* The first action chooses. 0 ends the episode at once, for 1. 1 pays 10 after 200 steps, or with `endless` pays 1 a
 * step for ever. */
#include <tabula/env.h>

#ifndef ENV_ENDLESS
#define ENV_ENDLESS 0
#endif

#define OBS_SIZE 1
#define ACTIONS \
    { 2 }

typedef struct {
    int tick, waits;
} Env;

static void env_reset(Env *env, Rng *rng) { env->tick = 0; }
static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    if (env->tick++ == 0) env->waits = action[0].discrete[0];
    bool ends = !env->waits || (!ENV_ENDLESS && env->tick == 200);
    reward[0] = ENV_ENDLESS || !env->waits ? 1 : ends ? 10 : 0;
    return ends ? TERMINATED : RUNNING;
}
