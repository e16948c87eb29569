/* Random observations, rewards and endings. It keeps its last few steps, so a test can read a rollout from its state.
 */
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 3
#define ACTIONS { 3 }
/* clang-format on */

enum { KEPT_STEPS = 5 };

typedef struct {
    float obs[OBS_SIZE], next_obs[OBS_SIZE]; /* the latter from before any reset */
    float reward;
    int action, outcome;
} Step;

typedef struct {
    Step steps[KEPT_STEPS];
    float now[OBS_SIZE];
    int clock;
} Env;

static void env_reset(Env *env, Rng *rng) {
    for (int i = 0; i < OBS_SIZE; i++) env->now[i] = 4 * rng_uniform(rng) - 2;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    for (int i = 0; i < OBS_SIZE; i++) obs[i] = env->now[i];
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    Step *step = &env->steps[env->clock++ % KEPT_STEPS];
    step->action = action[0].discrete[0];
    step->reward = reward[0] = env->now[step->action];
    env_observe(env, 0, step->obs);
    env_reset(env, rng);
    env_observe(env, 0, step->next_obs);
    int luck = rng_int(rng, 8);
    step->outcome = RUNNING;
    if (luck < 2) step->outcome = luck ? TERMINATED : TRUNCATED;
    return (Outcome)step->outcome;
}
