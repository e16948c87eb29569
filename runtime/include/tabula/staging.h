/* The staging buffers, through which kernels and environments on the host talk. Each has a record of 4-byte words for
 * each seat:
 *
 *     observations        | t | result of the step before | rules | observation |
 *     final observations  |   |                           | rules | observation |  where that step led, before a reset
 *     actions             | the step's count, 2 words | action |
 *
 * A rollout of n steps is launched n + 1 times. Launch t finishes step t - 1 and chooses the actions of step t. Results
 * and rules are floats, as in codegen/env/environment.h, and an observation is floats or packed bytes. */
#ifndef TABULA_STAGING_H
#define TABULA_STAGING_H

#include <tabula/program.h>

/* Where each part begins, and the words in a record. */
typedef struct {
    int result, rules, obs, pitch;
    int action, out_pitch;
} TbStagingLayout;

static inline bool tb_shape_has_seats(const TbEnvShape *shape) { return shape->agents > 1 || shape->respawns; }

static inline int tb_shape_choices(const TbEnvShape *shape) {
    int choices = 0;
    for (int head = 0; head < shape->head_count; head++) choices += shape->heads[head];
    return choices;
}

static inline size_t tb_shape_obs_bytes(const TbEnvShape *shape) {
    return (size_t)shape->obs_size * (shape->byte_observations ? 1 : sizeof(float));
}

static inline TbStagingLayout tb_staging_layout(const TbEnvShape *shape) {
    TbStagingLayout layout = {.result = 1, .action = 2};
    layout.rules =
        layout.result + 3 + shape->metric_count + (shape->scores ? 2 : 0) + (tb_shape_has_seats(shape) ? 2 : 0) + 1;
    layout.obs = layout.rules + 1 + (shape->masks ? tb_shape_choices(shape) : 0);
    layout.pitch = layout.obs + (int)((tb_shape_obs_bytes(shape) + 3) / 4);
    layout.out_pitch = layout.action + shape->head_count + shape->continuous;
    return layout;
}

#endif
