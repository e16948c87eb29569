/* Env("mujoco:FILE"): a model that is stepped by MuJoCo's own C library. */
#ifndef TABULA_ENV_MUJOCO_MUJOCO_H
#define TABULA_ENV_MUJOCO_MUJOCO_H

#include "env/environment.h"

const TbEnvironment *tb_mujoco_environment(const TbEnvRequest *request);

#endif
