/* One header for both ways, whose every observation goes through functions that libraries round differently. */
#include <math.h>
#include <tabula/env.h>

#if ENV_HOST
#define HOST_ONLY
#include <stdio.h>
#endif

#ifndef ENV_SEEN /* more than OBS_SIZE is a mistake */
#define ENV_SEEN 2
#endif

#define OBS_SIZE 2
#define ACTIONS \
    { 2 }

typedef struct {
    float angle;
    int log; /* a member, and below a function, with a name from the C library */
} Env;

static float random(Rng *rng) { return rng_uniform(rng) * sinf(0.7f); }

static void env_reset(Env *env, Rng *rng) { env->angle = random(rng), env->log = 0; }

static void env_observe(const Env *env, int agent, float *obs) {
    for (int i = 0; i < ENV_SEEN; i++)
        obs[i] = i ? (float)(atan2(env->angle, 2) * exp(cosf(env->angle))) : tanf(sinf(3 * env->angle));
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env->angle += action[0].discrete[0] ? tanhf(random(rng)) : -powf(0.3f, 1 + random(rng));
    reward[0] = logf(1 + fabsf(env->angle));
    return ++env->log == 6 ? TRUNCATED : env->angle > 1.5f ? TERMINATED : RUNNING;
}
