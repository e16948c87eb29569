/* A MuJoCo model that is paid for moving along its first joint. It comes after MODEL, the file's path, and the sizes
 * that measure.c prints. The defaults are those of Gymnasium's HalfCheetah-v5. */
#define HOST_ONLY
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>
#include <tabula/env.h>

#ifndef ENV_FRAME_SKIP
#define ENV_FRAME_SKIP 5
#endif
#ifndef ENV_LIMIT
#define ENV_LIMIT 1000
#endif
#ifndef ENV_FORWARD_REWARD_WEIGHT
#define ENV_FORWARD_REWARD_WEIGHT 1
#endif
#ifndef ENV_CTRL_COST_WEIGHT
#define ENV_CTRL_COST_WEIGHT 0.1
#endif
#ifndef ENV_HEALTHY_REWARD
#define ENV_HEALTHY_REWARD 0
#endif
#ifndef ENV_RESET_NOISE_SCALE
#define ENV_RESET_NOISE_SCALE 0.1
#endif
#ifndef ENV_NORMAL_VELOCITIES
#define ENV_NORMAL_VELOCITIES 1
#endif
#ifndef ENV_VELOCITY_CLIP
#define ENV_VELOCITY_CLIP INFINITY
#endif
#ifndef ENV_HIDDEN_POSITIONS
#define ENV_HIDDEN_POSITIONS 1
#endif
#ifndef ENV_HEIGHT_INDEX
#define ENV_HEIGHT_INDEX 1
#endif
#ifndef ENV_MIN_HEIGHT
#define ENV_MIN_HEIGHT (-INFINITY)
#endif
#ifndef ENV_MAX_HEIGHT
#define ENV_MAX_HEIGHT INFINITY
#endif
#ifndef ENV_MAX_ANGLE
#define ENV_MAX_ANGLE INFINITY
#endif
#ifndef ENV_MAX_STATE
#define ENV_MAX_STATE INFINITY
#endif
static_assert(ENV_FRAME_SKIP >= 1 && ENV_LIMIT >= 1, "frame_skip and limit must be at least 1");
static_assert(ENV_HIDDEN_POSITIONS >= 0 && ENV_HIDDEN_POSITIONS <= POSITIONS, "hidden_positions must be 0 to nq");
static_assert(ENV_HEIGHT_INDEX >= 0, "height_index must be at least 0");

#define OBS_SIZE (POSITIONS - ENV_HIDDEN_POSITIONS + VELOCITIES)
#define CONTINUOUS ACTUATORS

typedef struct {
    mjData *data;
    int tick;
} Env;

/* The environments share it, and only read it. */
static mjModel *model;
static int users;

/* Otherwise MuJoCo leaves a log in the current folder. */
static void show_warning(const char *text) { fprintf(stderr, "MuJoCo: %s\n", text); }

static void env_create(Env *env) {
    if (!mju_user_warning) mju_user_warning = show_warning;
    char error[1024] = "its sizes are not those that this was built for";
    if (!users++) model = mj_loadXML(MODEL, NULL, NULL, 0);
    if (!model) mj_loadXML(MODEL, NULL, error, sizeof error);
    if (!model || model->nq != POSITIONS || model->nv != VELOCITIES || model->nu != ACTUATORS) {
        fprintf(stderr, "%s: %s\n", MODEL, error);
        exit(1);
    }
    env->data = mj_makeData(model);
}

static void env_close(Env *env) {
    mj_deleteData(env->data);
    if (!--users) mj_deleteModel(model);
}

static void env_reset(Env *env, Rng *rng) {
    mjData *data = env->data;
    mj_resetData(model, data);
    for (int i = 0; i < POSITIONS; i++) data->qpos[i] += ENV_RESET_NOISE_SCALE * (2 * rng_uniform(rng) - 1);
    for (int i = 0; i < VELOCITIES; i++)
        data->qvel[i] += ENV_RESET_NOISE_SCALE * (ENV_NORMAL_VELOCITIES ? rng_normal(rng) : 2 * rng_uniform(rng) - 1);
    mj_forward(model, data);
    env->tick = 0;
}

static double within(double value, double low, double high) { return value < low ? low : value > high ? high : value; }

static void env_observe(const Env *env, int agent, float *obs) {
    (void)agent;
    for (int i = ENV_HIDDEN_POSITIONS; i < POSITIONS; i++) *obs++ = (float)env->data->qpos[i];
    for (int i = 0; i < VELOCITIES; i++)
        *obs++ = (float)within(env->data->qvel[i], -ENV_VELOCITY_CLIP, ENV_VELOCITY_CLIP);
}

/* The angle is the position after the height. A model that has neither is always healthy in them. */
static bool is_healthy(const mjData *data) {
    bool healthy = true;
    for (int i = ENV_HEIGHT_INDEX; i < POSITIONS; i++) {
        double value = data->qpos[i];
        if (i == ENV_HEIGHT_INDEX) healthy &= value > ENV_MIN_HEIGHT && value < ENV_MAX_HEIGHT;
        if (i == ENV_HEIGHT_INDEX + 1) healthy &= __builtin_fabs(value) < ENV_MAX_ANGLE;
        if (i > ENV_HEIGHT_INDEX) healthy &= __builtin_fabs(value) < ENV_MAX_STATE;
    }
    for (int i = 0; i < VELOCITIES; i++) healthy &= __builtin_fabs(data->qvel[i]) < ENV_MAX_STATE;
    return healthy;
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    (void)rng;
    mjData *data = env->data;
    double effort = 0, start = data->qpos[0];
    for (int i = 0; i < ACTUATORS; i++) {
        const mjtNum *range = model->actuator_ctrlrange + 2 * i;
        double control = action[0].continuous[i];
        if (model->actuator_ctrllimited[i]) control = (range[0] + range[1]) / 2 + control * (range[1] - range[0]) / 2;
        data->ctrl[i] = control;
        effort += control * control;
    }
    for (int i = 0; i < ENV_FRAME_SKIP; i++) mj_step(model, data);
    bool healthy = is_healthy(data);
    double speed = (data->qpos[0] - start) / (model->opt.timestep * ENV_FRAME_SKIP);
    reward[0] =
        (float)(ENV_FORWARD_REWARD_WEIGHT * speed + ENV_HEALTHY_REWARD * healthy - ENV_CTRL_COST_WEIGHT * effort);
    return !healthy ? TERMINATED : ++env->tick >= ENV_LIMIT ? TRUNCATED : RUNNING;
}
