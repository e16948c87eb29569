/* PufferLib 5.0: it pays its first continuous action, plus `noise` at random, until a time limit that sets no flag. */
typedef float obs_t;
#include "pufferenv.h"
#include "raymath.h"

#define OBS_SIZE 3
#define NUM_ATNS 2
#define ACT_SIZES \
    { 1, 1 }

struct Log {
    float label_length, distance, n;
};

struct Env {
    Log log;
    Agent agents[1];
    int num_agents, tag, boundary_reached;
    unsigned int rng;
    int length, label_length, tick;
    float noise;
};

void puf_init(Env *env, Dict *kwargs) {
    DictItem *noise = dict_find(kwargs, "noise");
    env->num_agents = 1;
    env->agents[0].action_mask = NULL;
    env->length = (int)dict_get(kwargs, "length");
    env->label_length = (int)strlen(dict_get_str(kwargs, "label"));
    env->noise = noise ? (float)noise->value * (float)rand_r(&env->rng) / (float)RAND_MAX : 0;
}

void puf_reset(Env *env) { env->tick = 0; }

void puf_step(Env *env) {
    env->agents[0].rewards[0] = env->agents[0].actions[0] + env->noise;
    if (++env->tick < env->length) return;
    env->log.label_length += (float)env->label_length;
    env->log.distance +=
        Vector3Distance((Vector3){1, 1, 1}, Vector3Lerp((Vector3){1, 1, 1}, (Vector3){5, 7, 13}, 0.5f));
    env->log.n++;
    puf_reset(env);
}

void puf_log(Log *log, Dict *out) {
    dict_set(out, "label_length", log->label_length);
    dict_set(out, "distance", log->distance);
}

void puf_render(Env *env) {}
void puf_close(Env *env) {}
