/* An environment's header, wrapped for the kernels by tabula. */
#ifndef __CUDACC_RTC__
#pragma GCC system_header
#endif
#define TB_ENV_ALONE
#include <tabula/env.h>

/* Its names are kept apart from the kernels'. */
#define Env tb_user_Env
#define near_zero tb_user_near_zero
#define env_reset tb_user_env_reset
#define env_observe tb_user_env_observe
#define env_step tb_user_env_step
#define env_draw tb_user_env_draw

#include <tabula/canvas.h>
/* CartPole-v1, with Gymnasium's dynamics and time limit, in float: push a cart left or right to balance a pole. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_LIMIT
#define ENV_LIMIT 500
#endif

/* clang-format off */
#define OBS_SIZE 4
#define OBS_BF16
#define ACTIONS { 2 } /* push left, push right */
/* clang-format on */

#define GRAVITY 9.8f
#define POLE_MASS 0.1f
#define TOTAL_MASS 1.1f
#define HALF_LENGTH 0.5f
#define FORCE 10.0f
#define SECONDS_A_STEP 0.02f
#define TRACK_END 2.4f
#define FALLEN_ANGLE ((float)(12 * M_PI / 180))

typedef struct {
    float position, velocity;
    float angle, spin; /* radians from upright, and radians a second */
    int tick;
} Env;

static float near_zero(Rng *rng) { return 0.1f * rng_uniform(rng) - 0.05f; }

static void env_reset(Env *env, Rng *rng) {
    env->position = near_zero(rng);
    env->velocity = near_zero(rng);
    env->angle = near_zero(rng);
    env->spin = near_zero(rng);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    obs[0] = env->position;
    obs[1] = env->velocity;
    obs[2] = env->angle;
    obs[3] = env->spin;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    float force = FORCE * (float)(2 * action[0].discrete[0] - 1);
    float sine = sinf(env->angle), cosine = cosf(env->angle);
    float push = (force + POLE_MASS * HALF_LENGTH * env->spin * env->spin * sine) * (1 / TOTAL_MASS);
    float inertia = HALF_LENGTH * (4.0f / 3 - POLE_MASS / TOTAL_MASS * cosine * cosine);
    float spin_rate = (GRAVITY * sine - cosine * push) / inertia;
    float acceleration = push - POLE_MASS * HALF_LENGTH / TOTAL_MASS * spin_rate * cosine;

    /* Explicit Euler: positions move by the velocities from before the step. */
    env->position += SECONDS_A_STEP * env->velocity;
    env->velocity += SECONDS_A_STEP * acceleration;
    env->angle += SECONDS_A_STEP * env->spin;
    env->spin += SECONDS_A_STEP * spin_rate;

    reward[0] = 1;
    if (fabsf(env->position) > TRACK_END || fabsf(env->angle) > FALLEN_ANGLE) return TERMINATED;
    return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}

/* clang-format off */
#define PICTURE { 480, 200 }
#define PICTURE_FPS 50
/* clang-format on */

static void env_draw(const Env *env, Canvas *canvas) {
    const float metre = 90, track = 160, hinge = track - 22, pole = 2 * HALF_LENGTH * metre;
    float x = 240 + metre * env->position;
    canvas_clear(canvas, 0x14181f);
    canvas_line(canvas, 240 - metre * TRACK_END, track, 240 + metre * TRACK_END, track, 2, 0x5c6773);
    canvas_rect(canvas, x - 24, hinge, 48, 16, 0x4f9cf9);
    for (int side = -1; side <= 1; side += 2) canvas_circle(canvas, x + 14.0f * (float)side, track - 6, 5, 0xe8ecf1);
    canvas_line(canvas, x, hinge, x + pole * sinf(env->angle), hinge - pole * cosf(env->angle), 7, 0xf2b134);
    canvas_circle(canvas, x, hinge, 2, 0x14181f);
    canvas_number(canvas, 10, 10, 15, env->tick, 0, 0xe8ecf1);
}

#undef Env
#undef near_zero
#undef env_reset
#undef env_observe
#undef env_step
#undef env_draw
#undef ENV_LIMIT
#undef OBS_SIZE
#undef OBS_BF16
#undef ACTIONS
#undef GRAVITY
#undef POLE_MASS
#undef TOTAL_MASS
#undef HALF_LENGTH
#undef FORCE
#undef SECONDS_A_STEP
#undef TRACK_END
#undef FALLEN_ANGLE
#undef PICTURE
#undef PICTURE_FPS

#define TB_ENV_BYTES 20
#define TB_ENV_OBS_SIZE 4
#define TB_ENV_OBS_TYPE float
#define TB_ENV_HEAD_COUNT 1
#define TB_ENV_HEAD_SIZES {2}
#define TB_ENV_CONTINUOUS 0
#define TB_ENV_AGENTS 1
#define TB_ENV_PASSES 0
#define TB_ENV_LARGE 0
#define TB_ENV_RECORD_BYTES 128
#define TB_ENV_MASKS 0
#define TB_ENV_TURNS 0
#define TB_ENV_RESPAWNS 0
#define TB_ENV_RULE_COUNT 1
#define TB_ENV_RESULT_COUNT 3
#define TB_ENV_OBS_PITCH 0
#define TB_ENV_RULE_PITCH 0
#define TB_ENV_PICTURE {480, 200, 50}
#define TB_ENV_METRIC_COUNT 0
#include <tabula/env/calls.h>
