/* A game in which each seat says who it is, and what its memory holds. The higher name wins. The learner's name is the
 * iteration's number, so any other is a frozen copy's. Games last up to three rollouts. */
#include <tabula/env.h>

/* clang-format off */
#define AGENTS 2
#define OBS_SIZE 1
#define ACTIONS { 32, 29 } /* its name; the sum of the names that it has said in this game, modulo 29 */
#define METRICS { "swapped", "forgot", "frozen", "frozen_name" }
/* clang-format on */

enum { HORIZON = 4, LEARNER = -1 };

typedef struct {
    int clock, tick, length, swapped, forgot;
    int first[2], said[2];
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->tick = env->swapped = env->forgot = env->said[0] = env->said[1] = 0;
    env->length = 1 + rng_int(rng, 3 * HORIZON);
}

static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    int iteration = env->clock++ / HORIZON + 1;
    for (int seat = 0; seat < 2; seat++) {
        int name = action[seat].discrete[0], who = name == iteration ? LEARNER : name;
        if (env->tick == 0) env->first[seat] = who;
        env->said[seat] += name;
        env->swapped |= who != env->first[seat];
        env->forgot |= action[seat].discrete[1] != env->said[seat] % 29;
    }
    if (++env->tick < env->length) return RUNNING;
    for (int seat = 0; seat < 2; seat++) reward[seat] = action[seat].discrete[0] > action[1 - seat].discrete[0];
    return TERMINATED;
}

static void env_metrics(const Env *env, float *values) {
    int frozen = env->first[0] > env->first[1] ? env->first[0] : env->first[1];
    values[0] = env->swapped;
    values[1] = env->forgot;
    values[2] = frozen != LEARNER;
    values[3] = frozen == LEARNER ? 0 : frozen;
}
