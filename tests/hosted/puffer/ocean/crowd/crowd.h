/* PufferLib 5.0: my_vec_init fills each buffer with environments of 3 agents and then of 1. An episode is two steps,
 * and pays each agent the number of agents at each. Agent a may only choose a. */
typedef unsigned char obs_t;
#include "pufferenv.h"

#define OBS_SIZE 1
#define NUM_ATNS 1
#define ACT_SIZES \
    { 3 }
#define MY_VEC_INIT
#define MY_VEC_CLOSE

struct Log {
    float n, agents, illegal, index;
};

struct Env {
    Log log;
    Agent agents[3];
    int num_agents, tag, boundary_reached;
    unsigned int rng;
    int index, tick;
    char *shared;
};

Env *my_vec_init(int *count, int *starts, int *counts, Dict *sizes, Dict *kwargs) {
    int total = (int)dict_get(sizes, "total_agents"), buffers = (int)dict_get(sizes, "num_buffers");
    Env *envs = calloc((size_t)total, sizeof(Env));
    envs->shared = malloc(1);
    *count = 0;
    for (int buffer = 0; buffer < buffers; buffer++) {
        starts[buffer] = *count;
        for (int left = total / buffers; left > 0; left -= envs[(*count)++].num_agents) {
            envs[*count].num_agents = left >= 3 ? 3 : 1;
            envs[*count].index = *count;
        }
        counts[buffer] = *count - starts[buffer];
    }
    return envs;
}

void my_vec_close(Env *envs) {
    fprintf(stderr, "crowd closed\n");
    free(envs->shared);
}

void puf_reset(Env *env) {
    for (int agent = 0; agent < env->num_agents; agent++)
        for (int i = 0; i < 3; i++)
            if (i != agent) env->agents[agent].action_mask[i] = 0;
}

void puf_step(Env *env) {
    bool ends = ++env->tick % 2 == 0;
    for (int agent = 0; agent < env->num_agents; agent++) {
        env->agents[agent].rewards[0] = (float)env->num_agents;
        env->agents[agent].terminals[0] = ends;
        env->agents[agent].observations[0] = (obs_t)(rand_r(&env->rng) % 4);
        env->log.illegal += (int)env->agents[agent].actions[0] != agent;
    }
    if (!ends) return;
    env->log.agents += (float)env->num_agents;
    env->log.index += (float)env->index;
    env->log.n++;
}

void puf_log(Log *log, Dict *out) {
    dict_set(out, "agents", log->agents);
    dict_set(out, "illegal", log->illegal);
    dict_set(out, "index", log->index);
}

void puf_render(Env *env) {}
void puf_close(Env *env) {}
