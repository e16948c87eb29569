/* Acrobot-v1, with Gymnasium's dynamics and time limit, in float: swing the tip of two hanging links one link's length
 * above the pivot, by a torque on the joint between them. Every step short of that costs 1.
 *
 * Each link has mass 1, length 1, its centre of mass halfway along and moment of inertia 1. */
#include <tabula/canvas.h>
#include <tabula/env.h>

#ifndef ENV_LIMIT
#define ENV_LIMIT 500
#endif
static_assert(ENV_LIMIT >= 1, "limit must be at least 1");

/* clang-format off */
#define OBS_SIZE 6
#define OBS_BF16
#define ACTIONS { 3 } /* a torque of -1, 0 or 1 */
/* clang-format on */

#define GRAVITY 9.8f
#define SECONDS_A_STEP 0.2f
#define HALF_TURN ((float)M_PI)

typedef struct {
    float upper, lower; /* radians: the upper link from hanging, and the lower one from the upper */
    float upper_spin, lower_spin;
} Pose;

typedef struct {
    Pose pose;
    int tick;
} Env;

static float near_zero(Rng *rng) { return 0.2f * rng_uniform(rng) - 0.1f; }

static void env_reset(Env *env, Rng *rng) {
    env->pose.upper = near_zero(rng);
    env->pose.lower = near_zero(rng);
    env->pose.upper_spin = near_zero(rng);
    env->pose.lower_spin = near_zero(rng);
    env->tick = 0;
}

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    obs[0] = cosf(env->pose.upper);
    obs[1] = sinf(env->pose.upper);
    obs[2] = cosf(env->pose.lower);
    obs[3] = sinf(env->pose.lower);
    obs[4] = env->pose.upper_spin;
    obs[5] = env->pose.lower_spin;
}

/* The derivative of a pose in time, by the equations in Sutton and Barto's book. */
static Pose rate_of(Pose pose, float torque) {
    float sine = sinf(pose.lower), cosine = cosf(pose.lower);
    float inertia = 3.5f + cosine, coupling = 1.25f + 0.5f * cosine;
    float lower_load = 0.5f * GRAVITY * sinf(pose.upper + pose.lower);
    float upper_load = lower_load + 1.5f * GRAVITY * sinf(pose.upper) -
                       (0.5f * pose.lower_spin + pose.upper_spin) * pose.lower_spin * sine;
    float drive = torque + coupling / inertia * upper_load - 0.5f * pose.upper_spin * pose.upper_spin * sine;
    float lower_rate = (drive - lower_load) / (1.25f - coupling * coupling / inertia);
    Pose rate = {pose.upper_spin, pose.lower_spin, -(coupling * lower_rate + upper_load) / inertia, lower_rate};
    return rate;
}

static Pose moved(Pose pose, Pose rate, float seconds) {
    pose.upper = fmaf(seconds, rate.upper, pose.upper);
    pose.lower = fmaf(seconds, rate.lower, pose.lower);
    pose.upper_spin = fmaf(seconds, rate.upper_spin, pose.upper_spin);
    pose.lower_spin = fmaf(seconds, rate.lower_spin, pose.lower_spin);
    return pose;
}

static float wrapped(float angle) { return angle - 2 * HALF_TURN * rintf(angle * (0.5f / HALF_TURN)); }

static float within(float x, float bound) { return fmaxf(-bound, fminf(x, bound)); }

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    float torque = (float)(action[0].discrete[0] - 1);

    /* One step of classical Runge-Kutta, whose four rates weigh 1, 2, 2 and 1 sixths. */
    Pose pose = env->pose, trial = pose;
    for (int stage = 0; stage < 4; stage++) {
        Pose rate = rate_of(trial, torque);
        pose = moved(pose, rate, stage % 3 ? SECONDS_A_STEP / 3 : SECONDS_A_STEP / 6);
        trial = moved(env->pose, rate, stage < 2 ? SECONDS_A_STEP / 2 : SECONDS_A_STEP);
    }
    env->pose.upper = wrapped(pose.upper);
    env->pose.lower = wrapped(pose.lower);
    env->pose.upper_spin = within(pose.upper_spin, 4 * HALF_TURN);
    env->pose.lower_spin = within(pose.lower_spin, 9 * HALF_TURN);

    if (-cosf(pose.upper) - cosf(pose.upper + pose.lower) > 1) return TERMINATED;
    reward[0] = -1;
    return ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}

/* clang-format off */
#define PICTURE { 280, 280 }
#define PICTURE_FPS 15
/* clang-format on */

static void env_draw(const Env *env, Canvas *canvas) {
    const float pivot = 140, link = 62;
    float upper = env->pose.upper, lower = upper + env->pose.lower;
    float x = pivot + link * sinf(upper), y = pivot + link * cosf(upper);
    canvas_clear(canvas, 0x14181f);
    canvas_line(canvas, 10, pivot - link, 270, pivot - link, 2, 0x4cc38a); /* the goal */
    canvas_line(canvas, pivot, pivot, x, y, 12, 0x4f9cf9);
    canvas_line(canvas, x, y, x + link * sinf(lower), y + link * cosf(lower), 12, 0xf2b134);
    canvas_circle(canvas, pivot, pivot, 3, 0x14181f);
    canvas_circle(canvas, x, y, 3, 0x14181f);
    canvas_number(canvas, 10, 10, 15, env->tick, 0, 0xe8ecf1);
}
