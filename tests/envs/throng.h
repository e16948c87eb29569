/* Any number of agents, with every hook. Each state depends on all the draws and actions before it, so two runs that
 * end in the same state agreed all along. The seeds below make one agent of environment 3 go wrong at step 9. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_SEEN
#define ENV_SEEN 3
#endif
#ifndef ENV_RACE
#define ENV_RACE 0
#endif

/* clang-format off */
#define AGENTS ENV_AGENTS
#define OBS_SIZE ENV_SEEN
#define ACTIONS { 3, 2 }
#define METRICS { "heat" }
#define PICTURE { 8, 8 }
#define HAS_MASK
#define HAS_TURNS
#define HAS_RESPAWN
#define HAS_AGENT_STEP
#define AGENT_PASSES 2
/* clang-format on */

enum { BAD_OBSERVATION = 101, BAD_MASK, BAD_REWARD, CULPRIT = AGENTS - 2 };

typedef struct {
    uint32_t mood[AGENTS], heard[AGENTS], weather;
    int clock, fault;
    Action latest;
} Env;

static bool goes_wrong(const Env *env, int agent, int fault) {
    return env->fault == fault && env->clock == 9 && agent == CULPRIT;
}

static void env_reset(Env *env, Rng *rng) {
    env->fault = rng->env == 3 ? (int)rng->seed : 0;
    env->weather = 31 * env->weather + (uint32_t)rng_int(rng, 1000);
    for (int agent = 0; agent < AGENTS; agent++) env->mood[agent] = (uint32_t)rng_int(rng, 1000);
}

static void env_observe(const Env *env, int agent, float *obs) {
    for (int i = 0; i < OBS_SIZE; i++) obs[i] = (float)(env->mood[(agent + 17 * i) % AGENTS] % 16) / 16;
    if (goes_wrong(env, agent, BAD_OBSERVATION)) obs[OBS_SIZE - 1] = NAN;
}

static bool env_acts(const Env *env, int agent) { return agent == CULPRIT || env->mood[agent] % 5; }

static void env_mask(const Env *env, int agent, bool *legal) {
    for (int i = 0; i < 5; i++) legal[i] = i != (int)(env->mood[agent] % 3) && !goes_wrong(env, agent, BAD_MASK);
}

static void env_agent_step(Env *env, int agent, int pass, const Action *action, float *reward, Rng *rng) {
    int other = (agent + AGENTS / 2) % AGENTS;
    uint32_t draw = (uint32_t)rng_int(rng, 1000);
    if (pass == 0) {
        int said = env_acts(env, other) ? action[other].discrete[0] + 3 * action[other].discrete[1] : 0;
        env->heard[agent] = env->mood[other] + (uint32_t)said + draw;
        reward[agent] += (float)said / 10;
    } else {
        env->mood[agent] = 7 * env->heard[other] + env->heard[agent] + env->weather + draw;
        if (ENV_RACE == 1) env->clock++;
        if (ENV_RACE == 2 && agent == 0) reward[0] = (float)env->mood[1];
    }
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    for (int agent = 0; agent < AGENTS; agent++) {
        env->weather = 3 * env->weather + env->mood[agent];
        reward[agent] += goes_wrong(env, agent, BAD_REWARD) ? INFINITY : (float)(env->mood[agent] % 3);
    }
    env->latest = action[CULPRIT];
    env->clock++;
    int ending = rng_int(rng, 8);
    return ending == 0 ? TERMINATED : ending == 1 ? TRUNCATED : RUNNING;
}

static Outcome env_agent_outcome(const Env *env, int agent) {
    return env->mood[agent] % 23 == 0 ? TERMINATED : env->mood[agent] % 23 == 1 ? TRUNCATED : RUNNING;
}

static void env_metrics(const Env *env, float *values) { values[0] = (float)(env->weather % 100); }

static void env_draw(const Env *env, Canvas *canvas) { canvas_clear(canvas, env->weather % 0x1000000); }
