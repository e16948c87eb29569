/* Pendulum-v1, with Gymnasium's dynamics and time limit, in float: swing a rod upright and hold it there, with a torque
 * too weak to lift it directly. The rod has mass 1 and length 1. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_LIMIT
#define ENV_LIMIT 200
#endif
static_assert(ENV_LIMIT >= 1, "limit must be at least 1");

#define OBS_SIZE 3
#define OBS_BF16
#define CONTINUOUS 1 /* the torque, over max_torque */

/* clang-format off */
#define INPUTS { "gravity", "max_torque" }
#define INPUT_DEFAULTS { 10, 2 }
/* clang-format on */
enum { GRAVITY, MAX_TORQUE };

#define MAX_SPIN 8.0f
#define SECONDS_A_STEP 0.05f
#define HALF_TURN ((float)M_PI)

typedef struct {
    float angle, spin; /* radians from upright, within half a turn, and radians a second */
    int tick;
} Env;

static void env_reset(Env *env, Rng *rng) {
    env->angle = HALF_TURN * (2 * rng_uniform(rng) - 1);
    env->spin = 2 * rng_uniform(rng) - 1;
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    obs[0] = cosf(env->angle);
    obs[1] = sinf(env->angle);
    obs[2] = env->spin;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    float torque = env_input(env, MAX_TORQUE) * action[0].continuous[0];
    reward[0] = -(env->angle * env->angle + 0.1f * env->spin * env->spin + 0.001f * torque * torque);

    /* Semi-implicit Euler: the angle moves by the new spin. */
    float spin = env->spin + SECONDS_A_STEP * (1.5f * env_input(env, GRAVITY) * sinf(env->angle) + 3 * torque);
    env->spin = fmaxf(-MAX_SPIN, fminf(spin, MAX_SPIN));
    env->angle += SECONDS_A_STEP * env->spin;
    if (fabsf(env->angle) > HALF_TURN) env->angle -= copysignf(2 * HALF_TURN, env->angle);
    return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}

/* clang-format off */
#define PICTURE { 240, 240 }
#define PICTURE_FPS 20
/* clang-format on */

static void env_draw(const Env *env, Canvas *canvas) {
    const float pivot = 120, rod = 90;
    canvas_clear(canvas, 0x14181f);
    canvas_line(canvas, pivot, 8, pivot, 16, 2, 0x4cc38a); /* upright */
    canvas_line(canvas, pivot, pivot, pivot - rod * sinf(env->angle), pivot - rod * cosf(env->angle), 16, 0xf2b134);
    canvas_circle(canvas, pivot, pivot, 4, 0x14181f);
    canvas_number(canvas, 10, 10, 15, env->tick, 0, 0xe8ecf1);
}
