/* Two agents, whose episodes have random lengths. Its picture is three numbers: the step, agent 0's return so far,
 * which every action and a draw add to, and the episode's length. */
#if ENV_HOST_ONLY
#define HOST_ONLY
#endif
#include <tabula/canvas.h>

/* clang-format off */
#define AGENTS 2
#define OBS_SIZE 1
#define ACTIONS { 3, 5 }
#define PICTURE { 3, 1 }
#define PICTURE_FPS 20
/* clang-format on */

typedef struct {
    int tick, total, length;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->tick = env->total = 0;
    env->length = 5 + rng_int(rng, 20);
}

static void env_observe(const Env *env, int agent, float *obs) { obs[0] = (float)(env->tick + agent) / 8; }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    int gain = action[0].discrete[0] + 3 * action[0].discrete[1] + 15 * action[1].discrete[0] +
               45 * action[1].discrete[1] + 225 * rng_int(rng, 9);
    env->total += gain;
    reward[0] = (float)gain;
#if defined(__CUDACC_RTC__) && ENV_DIFFERS
    reward[0]++;
#endif
    return ++env->tick == env->length ? TRUNCATED : RUNNING;
}

static void env_draw(const Env *env, Canvas *canvas) {
    canvas_rect(canvas, 0, 0, 1, 1, (uint32_t)env->tick);
    canvas_rect(canvas, 1, 0, 1, 1, (uint32_t)env->total);
    canvas->pixels[2] = (uint32_t)env->length;
}
