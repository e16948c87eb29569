/* Reads Env("gym:ID"): asks the user's Python for the environment's spaces, and writes the C of its backend. */
#ifndef TABULA_ENV_GYM_GYM_H
#define TABULA_ENV_GYM_GYM_H

#include "env/environment.h"

/* The request's name is what follows "gym:". Exits through tb_fail if the environment cannot be made or used. */
const TbEnvironment *tb_gym_environment(const TbEnvRequest *request);

#endif
