/* What a session does only because its environments are on the host. With any other program these do nothing. */
#ifndef TABULA_RUNTIME_SESSION_HOST_ENVS_H
#define TABULA_RUNTIME_SESSION_HOST_ENVS_H

#include "session.h"

/* Divides the environments into groups, before the device starts. */
TbStatus tb_host_envs_plan(TbSession *session, const TbSessionOptions *options, TbError *error);

/* Collective: creates the environments that train, and resets them. */
TbStatus tb_host_envs_begin(TbSession *session, TbError *error);

/* Collective: has this rank's environments save themselves into a copy of the state, if they can. */
TbStatus tb_host_envs_save(TbSession *session, char *state, TbError *error);

/* Collective: brings the environments into line with `state`, which the device has just been given. */
TbStatus tb_host_envs_restore(TbSession *session, const char *state, TbError *error);

#endif
