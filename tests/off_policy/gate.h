/* Alternates between the states 0 and 1, which it shows, for ten steps. In state 1 only action 1 is legal. It pays
 * nothing. */
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 1
#define ACTIONS { 2 }
#define HAS_MASK
/* clang-format on */

typedef struct {
    int tick;
} Env;

static void env_reset(Env *env, Rng *rng) { env->tick = 0; }

static void env_observe(const Env *env, int agent, float *obs) { obs[0] = (float)(env->tick % 2); }

static void env_mask(const Env *env, int agent, bool *legal) { legal[0] = env->tick % 2 == 0, legal[1] = true; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    return ++env->tick == 10 ? TRUNCATED : RUNNING;
}
