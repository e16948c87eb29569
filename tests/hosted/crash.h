/* At its seventh step it does what its action says, in tenths. Only on the CPU, with `deep`, can it overflow the stack.
 */
#if ENV_HOST
#define HOST_ONLY
#include <stdlib.h>
#endif
#include <tabula/env.h>

#define OBS_SIZE 1
#define CONTINUOUS 1

typedef struct {
    int tick;
} Env;

#if ENV_DEEP
static int descend(int depth, volatile int *above) {
    volatile int here[64];
    here[0] = *above + 1;
    return depth < 0 ? 0 : descend(depth + 1, here) + here[0];
}
#endif

static void env_reset(Env *env, Rng *rng) { env->tick = 0; }
static void env_observe(const Env *env, int agent, float *obs) { obs[0] = (float)env->tick; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    int how = ++env->tick == 7 ? (int)(10 * action[0].continuous[0] + 0.5f) : 0;
    volatile int *tick = &env->tick;
    if (how == 1) tick[*tick * 0x40001000000LL] = 1;
    while (how == 2 && *tick) continue;
#if ENV_DEEP
    if (how == 3) reward[0] = (float)descend(0, tick);
#endif
#if ENV_HOST
    if (how == 4) abort();
    if (how == 5) exit(0);
#endif
    return env->tick == 8 ? TERMINATED : RUNNING;
}
