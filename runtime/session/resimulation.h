/* Films an environment that is fused into the kernels. They keep the actions of an evaluation, and a copy of
 * environment 0 on the host takes the same ones, with the same random numbers. */
#ifndef TABULA_REPLAY_H
#define TABULA_REPLAY_H

#include <tabula/session.h>

#include "envs/vector_env.h"

typedef struct {
    TbSession *session;
    TbWorld world;
    uint64_t step;
    float *actions; /* [agents, horizon, an agent's] */
} TbReplay;

/* Resets the copy as TB_ENTRY_EVALUATE_START does. Close it whatever the status. */
TbStatus tb_replay_open(TbReplay *replay, TbSession *session, TbFilm *film, TbError *error);
void tb_replay_close(TbReplay *replay);

/* Takes the steps that TB_ENTRY_EVALUATE just took, and fails unless they give its rewards and ends, which are both
 * [agents, horizon]. */
TbStatus tb_replay_follow(TbReplay *replay, const float *rewards, const float *dones, TbError *error);

#endif
