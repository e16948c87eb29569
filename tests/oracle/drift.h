/* An environment for comparing implementations: every row differs, and episodes of a few steps end in both ways. */
#include <tabula/env.h>

#ifdef ENV_AGENTS
#define AGENTS ENV_AGENTS
#else
#define ENV_AGENTS 1
#endif
#ifdef ENV_BYTES
#define OBS_SIZE ENV_BYTES
#define OBS_TYPE uint8_t
#else
#define OBS_SIZE 5
#endif
#define ACTIONS \
    { 3 }
#define METRICS \
    { "place" }

typedef struct {
    float place, noise;
    int tick, limit;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->place = rng_uniform(rng) - 0.5f;
    env->noise = rng_uniform(rng);
    env->tick = 0;
    env->limit = 1 + rng_int(rng, 6);
}

#ifdef ENV_BYTES
static void env_observe(const Env *env, int agent, uint8_t *obs) {
    for (int i = 0; i < OBS_SIZE; i++) obs[i] = (uint8_t)((int)(env->noise * (float)(50 + 7 * i + agent)) % 3);
}
#else
static void env_observe(const Env *env, int agent, float *obs) {
    obs[0] = env->noise + 0.6f * sinf((float)agent * (1 + env->noise));
    obs[1] = env->place;
    obs[2] = (float)env->tick * 0.21f - 0.4f;
    obs[3] = env->place * env->noise - 0.3f;
    obs[4] = 0.7f - (float)env->limit * 0.17f;
}
#endif

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env->noise = rng_uniform(rng);
    env->place += 0.3f * (float)(action[env->tick % ENV_AGENTS].discrete[0] - 1) + 0.1f * env->noise;
    for (int i = 0; i < ENV_AGENTS; i++) reward[i] = env->place + 0.25f / (float)(1 + i);
    if (env->place > 0.7f || env->place < -0.7f) return TERMINATED;
    return ++env->tick == env->limit ? TRUNCATED : RUNNING;
}

static void env_metrics(const Env *env, float *values) { values[0] = env->place; }
