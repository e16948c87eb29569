/* Three agents, who are paid 1, 2 and 3 for each of an episode's six steps. The continuous action, times 8, chooses a
 * fault. It strikes agent 1 where the mark is a multiple of 4, and a step later in every environment. */
#include <tabula/env.h>

#define AGENTS 3
#define OBS_SIZE 9
#define ACTIONS \
    { 2, 3 }
#define CONTINUOUS 1
#define HAS_MASK

enum { NONE, NAN_SEEN, INFINITY_SEEN, NAN_PAID, INFINITY_PAID, NO_CHOICE, NAN_WHEN_TRUNCATED, NAN_WHEN_TERMINATED };

typedef struct {
    int mark, clock, tick, fault;
} Env;

static bool strikes(const Env *env, int agent, int fault, int clock) {
    return agent == 1 && env->fault == fault && env->clock == clock + (env->mark % 4 != 0);
}

static void env_reset(Env *env, Rng *rng) {
    if (env->clock == 0) env->mark = rng_int(rng, 1000);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    obs[0] = FLT_MAX;
    if (strikes(env, agent, NAN_SEEN, 9)) obs[8] = NAN;
    if (strikes(env, agent, INFINITY_SEEN, 9)) obs[3] = -INFINITY;
    if (env->tick == 6 && strikes(env, agent, NAN_WHEN_TRUNCATED, 6)) obs[1] = NAN;
    if (env->tick == 6 && env->fault == NAN_WHEN_TERMINATED) obs[1] = NAN;
}

/* Once the episode is over, nothing is legal. */
static void env_mask(const Env *env, int agent, bool *legal) {
    legal[0] = env->tick < 6;
    legal[4] = env->tick < 6 && !strikes(env, agent, NO_CHOICE, 9);
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env->fault = (int)roundf(8 * action[0].continuous[0]);
    for (int agent = 0; agent < AGENTS; agent++) reward[agent] = (float)(agent + 1);
    if (strikes(env, 1, NAN_PAID, 9)) reward[1] = NAN;
    if (strikes(env, 1, INFINITY_PAID, 9)) reward[1] = INFINITY;
    env->clock++;
    return ++env->tick < 6 ? RUNNING : env->fault == NAN_WHEN_TERMINATED ? TERMINATED : TRUNCATED;
}
