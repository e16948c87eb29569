/* An example of PufferLib's 5.0 interface. The agent starts in the middle of a corridor, and only there and then sees
 * which end pays. */
#include <stdlib.h>

typedef float obs_t;
#include "pufferenv.h"

#define OBS_SIZE 2
#define NUM_ATNS 1
#define ACT_SIZES \
    { 2 }

struct Log {
    float score, episode_length, n;
};

struct Env {
    Log log;
    Agent agents[1];
    int num_agents, tag, boundary_reached;
    unsigned int rng;
    int length, limit;
    int place, goal, tick;
};

void puf_init(Env *env, Dict *kwargs) {
    env->num_agents = 1;
    env->length = (int)dict_get(kwargs, "length");
    env->limit = (int)dict_get(kwargs, "limit");
}

static void observe(Env *env) {
    env->agents[0].observations[0] = (float)env->place / (float)env->length;
    env->agents[0].observations[1] = env->tick == 0 ? (float)env->goal : 0;
}

void puf_reset(Env *env) {
    env->place = env->tick = 0;
    env->goal = rand_r(&env->rng) % 2 ? 1 : -1;
    observe(env);
}

void puf_step(Env *env) {
    Agent *agent = &env->agents[0];
    env->place += agent->actions[0] > 0 ? 1 : -1;
    env->tick++;
    observe(env);
    if (abs(env->place) < env->length && env->tick < env->limit) return;
    agent->rewards[0] = env->place == env->goal * env->length;
    agent->terminals[0] = 1;
    env->log.score += agent->rewards[0];
    env->log.episode_length += (float)env->tick;
    env->log.n++;
    puf_reset(env);
}

void puf_log(Log *log, Dict *out) {
    dict_set(out, "score", log->score);
    dict_set(out, "episode_length", log->episode_length);
}

void puf_render(Env *env) {}
void puf_close(Env *env) {}
