/* Shows random images, with a random mask over two heads, and also takes two continuous actions. */
#include <tabula/env.h>

#define OBS_SHAPE \
    { 2, 5, 5 }
#define ACTIONS \
    { 3, 2 }
#define CONTINUOUS 2
#define HAS_MASK

typedef struct {
    float pixels[50];
    int tick, forbidden;
} Env;

static void paint(Env *env, Rng *rng) {
    for (int i = 0; i < 50; i++) env->pixels[i] = 3 * rng_uniform(rng) - 1;
    env->forbidden = rng_int(rng, 6);
}

static void env_reset(Env *env, Rng *rng) {
    env->tick = 0;
    paint(env, rng);
}

static void env_observe(const Env *env, int agent, float *obs) { memcpy(obs, env->pixels, sizeof env->pixels); }

static void env_mask(const Env *env, int agent, bool *legal) {
    for (int i = 0; i < 5; i++) legal[i] = i != env->forbidden;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = 0.1f * env->pixels[action[0].discrete[0]] * action[0].continuous[0];
    paint(env, rng);
    return rng_int(rng, 60) == 0 ? TERMINATED : ++env->tick == 70 ? TRUNCATED : RUNNING;
}
