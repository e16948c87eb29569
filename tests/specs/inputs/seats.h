/* Several agents that follow seats_script.h. Each is also paid 8 times the choice of the next, if that one acts. */
#include "seats_script.h"

#define AGENTS ENV_AGENTS
#define OBS_SIZE 4
#define ACTIONS \
    { 3 }
#define METRICS \
    { "clock" }
#define HAS_MASK
#if ENV_TURNS
#define HAS_TURNS
#endif
#if ENV_RESPAWN
#define HAS_RESPAWN
#endif

typedef struct {
    int mark, clock, resets, draw;
} Env;

static void env_reset(Env *env, Rng *rng) {
    if (env->resets++ == 0) env->mark = rng_int(rng, 100000);
}

static void env_observe(const Env *env, int agent, float *obs) {
    obs[0] = (float)env->mark, obs[1] = (float)agent, obs[2] = (float)env->clock, obs[3] = (float)env->resets;
}

static bool env_acts(const Env *env, int agent) { return !ENV_TURNS || moves(env->mark, env->clock, agent); }

/* A seat that waits has no legal action. */
static void env_mask(const Env *env, int agent, bool *legal) {
    for (int i = 0; i < 3; i++) legal[i] = env_acts(env, agent) && i != forbidden(env->mark, env->clock, agent);
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    for (int agent = 0; agent < AGENTS; agent++) {
        int next = (agent + 1) % AGENTS;
        reward[agent] = (float)(pay(env->mark, env->clock, agent) + 8 * env_acts(env, next) * action[next].discrete[0]);
    }
    env->draw = rng_int(rng, 100000);
    return whole_ending(env->mark, env->clock++);
}

static Outcome env_agent_outcome(const Env *env, int agent) { return own_ending(env->mark, env->clock - 1, agent); }

static void env_metrics(const Env *env, float *values) { values[0] = (float)env->clock; }
