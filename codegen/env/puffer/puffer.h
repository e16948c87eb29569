/* Reads an environment that is written for PufferLib 4.0 or 5.0. Its C is in codegen/prelude/puffer/. */
#ifndef TABULA_ENV_PUFFER_PUFFER_H
#define TABULA_ENV_PUFFER_PUFFER_H

#include "env/environment.h"

/* The request's name is the environment's folder. Mistakes exit through tb_fail. */
const TbEnvironment *tb_puffer_environment(const TbEnvRequest *request);

#endif
