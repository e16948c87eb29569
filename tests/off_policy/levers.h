/* Two heads, whose choices 1 and 0 are illegal, and two continuous actions. Its one step pays the first choice and the
 * last continuous action. */
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 1
#define ACTIONS { 3, 4 }
#define CONTINUOUS 2
#define HAS_MASK
/* clang-format on */

typedef struct {
    int unused;
} Env;

static void env_reset(Env *env, Rng *rng) {}

static void env_observe(const Env *env, int agent, float *obs) {}

static void env_mask(const Env *env, int agent, bool *legal) {
    for (int i = 0; i < 7; i++) legal[i] = i != 1 && i != 3;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    reward[0] = (float)action[0].discrete[0] + action[0].continuous[1];
    return TERMINATED;
}
