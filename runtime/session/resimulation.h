/* Records an environment that is fused into the kernels. They keep the actions of an evaluation, and a copy of
 * environment 0 on the host takes the same ones, with the same random numbers. */
#ifndef TABULA_RUNTIME_SESSION_RESIMULATION_H
#define TABULA_RUNTIME_SESSION_RESIMULATION_H

#include "session.h"

#include "envs/vector_env.h"

typedef struct {
    TbSession *session;
    TbVectorEnv vector_env;
    uint64_t step;
    float *actions; /* [agents, horizon, an agent's] */
} TbResimulation;

/* Resets the copy as TB_ENTRY_EVALUATE_START does. Close it whatever the status. */
TbStatus tb_resimulation_open(TbResimulation *copy, TbSession *session, TbRecording *recording, TbError *error);
void tb_resimulation_close(TbResimulation *copy);

/* Takes the steps that TB_ENTRY_EVALUATE just took, and fails unless they give its rewards and ends, which are both
 * [agents, horizon]. */
TbStatus tb_resimulation_follow(TbResimulation *copy, const float *rewards, const float *dones, TbError *error);

#endif
