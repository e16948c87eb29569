/* Two masked heads and two continuous actions, over an image of bytes. It pays the second continuous action, and keeps
 * count of the choices that it got. */
#include <tabula/env.h>

#define OBS_SHAPE \
    { 2, 2, 3 }
#define OBS_TYPE uint8_t
#define ACTIONS \
    { 3, 300 }
#define CONTINUOUS 2
#define HAS_MASK

typedef struct {
    int first[3], second_was_257;
} Env;

static void env_reset(Env *env, Rng *rng) {}

static void env_observe(const Env *env, int agent, uint8_t *obs) {
    for (int i = 0; i < 12; i++) obs[i] = (uint8_t)(35 + 20 * i);
}

static void env_mask(const Env *env, int agent, bool *legal) { legal[0] = legal[2] = legal[3 + 257] = true; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env->first[action[0].discrete[0]]++;
    env->second_was_257 += action[0].discrete[1] == 257;
    reward[0] = action[0].continuous[1];
    return RUNNING;
}
