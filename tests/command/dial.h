/* Shows its inputs: each hook reads one. An episode has ENV_LENGTH steps, which are paid `pay` and its `start`. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_LENGTH
#define ENV_LENGTH 2
#endif
#ifndef ENV_SIGHTS
#define ENV_SIGHTS 4
#endif
#ifndef ENV_AGENTS
#define ENV_AGENTS 1
#endif

/* clang-format off */
#define OBS_SIZE ENV_SIGHTS
#define ACTIONS { 2 }
#define AGENTS ENV_AGENTS
#define INPUTS { "start", "sight", "pay", "shade" }
#define PICTURE { 2, 2 }
/* clang-format on */
enum { START, SIGHT, PAY, SHADE };

typedef struct {
    float start;
    int tick, spare[ENV_LENGTH];
} Env;

static void env_reset(Env *env, Rng *rng) {
    (void)rng;
    env->start = env_input(env, START);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    obs[0] = env_input(env, SIGHT);
    obs[1] = env->start;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)action, (void)rng;
    Env copy = *env;
    for (int agent = 0; agent < AGENTS; agent++) reward[agent] = env_input(&copy, PAY) + env->start;
    return ++env->tick == ENV_LENGTH ? TRUNCATED : RUNNING;
}

static void env_draw(const Env *env, Canvas *canvas) { canvas_clear(canvas, (uint32_t)env_input(env, SHADE)); }
