/* Episodes of one step, which pays 1 for pulling the arm that the observation names: arm 0 or arm 1, of four. */
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 2 /* the paying arm as -1 or 1, and the mark */
#define ACTIONS { 4 }
#define METRICS { "arm0", "arm1", "arm2", "arm3" }
/* clang-format on */

typedef struct {
    int mark; /* from 1 to 512, and the same for the whole run */
    int paying, pulled;
} Env;

static void env_reset(Env *env, Rng *rng) {
    if (env->mark == 0) env->mark = 1 + rng_int(rng, 512);
    env->paying = rng_int(rng, 2);
}

static void env_observe(const Env *env, int agent, float *obs) {
    obs[0] = 2 * env->paying - 1;
    obs[1] = env->mark;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env->pulled = action[0].discrete[0];
    reward[0] = env->pulled == env->paying;
    return TERMINATED;
}

static void env_metrics(const Env *env, float *values) {
    for (int arm = 0; arm < 4; arm++) values[arm] = env->pulled == arm;
}
