/* Many agents, of which a third wait at each step. It aborts if an action is not the one that its mask allows. */
#define HOST_ONLY
#include <assert.h>
#include <tabula/env.h>

#define AGENTS ENV_AGENTS
#define OBS_SIZE 2
#define ACTIONS \
    { 3 }
#define METRICS \
    { "moves" }
#define HAS_MASK
#define HAS_TURNS
#define HAS_RESPAWN

typedef struct {
    int clock, moves;
} Env;

static void env_reset(Env *env, Rng *rng) { *env = (Env){0}; }

static void env_observe(const Env *env, int agent, float *obs) { obs[agent % 2] = (float)env->clock; }

static bool env_acts(const Env *env, int agent) { return (env->clock + agent) % 3 != 0; }

static void env_mask(const Env *env, int agent, bool *legal) { legal[(env->clock + agent / 3) % 3] = true; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    for (int agent = 0; agent < AGENTS; agent++) {
        assert(!env_acts(env, agent) || action[agent].discrete[0] == (env->clock + agent / 3) % 3);
        env->moves += env_acts(env, agent);
        reward[agent] = (float)agent;
    }
    return ++env->clock == 4 ? TERMINATED : RUNNING;
}

/* The last agent's episodes are half as long. */
static Outcome env_agent_outcome(const Env *env, int agent) {
    return agent == AGENTS - 1 && env->clock == 2 ? TRUNCATED : RUNNING;
}

static void env_metrics(const Env *env, float *values) { values[0] = (float)env->moves; }
