/* Shows the step of a cycle of five, whose second and last steps end an episode. Action 1 pays a quarter
 * of the step. */
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 1
#define ACTIONS { 2 }
/* clang-format on */

typedef struct {
    int step;
} Env;

static void env_reset(Env *env, Rng *rng) {}

static void env_observe(const Env *env, int agent, float *obs) { obs[0] = (float)env->step; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = 0.25f * (float)(env->step * action[0].discrete[0]);
    env->step = (env->step + 1) % 5;
    return env->step == 0 || env->step == 2 ? TERMINATED : RUNNING;
}
