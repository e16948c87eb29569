/* The Python that a worker is given: Tabula's own, and the user's modules that lie in the spec's folder. Those are an
 * environment's `kept_files`, in which pkg/walk.py is named "env-pkg%walk.py". */
#ifndef TABULA_GYM_MODULES_H
#define TABULA_GYM_MODULES_H

#include "../environment.h"

/* Begins the list with the copies in the request's `kept_in`. */
void tb_gym_read_kept_modules(TbEnvironment *environment, const TbEnvRequest *request);

/* A module that the environment uses is kept if it can be, and otherwise becomes one of its `other_files`. */
void tb_gym_add_module(TbEnvironment *environment, const TbEnvRequest *request, const char *path);

/* The text for TbGym's `worker`. */
const char *tb_gym_program(const TbEnvironment *environment, const TbEnvRequest *request);

#endif
