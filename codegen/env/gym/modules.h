/* The Python that a worker is given: Tabula's own, and the user's modules that lie in the spec's folder. A run keeps
 * those as modules.json, which has the lines of each by its path from that folder:
 *
 *     {"games/walk.py": ["import gymnasium\n", ...], ...} */
#ifndef TABULA_ENV_GYM_MODULES_H
#define TABULA_ENV_GYM_MODULES_H

#include "env/environment.h"

/* Sorts the list of `paths` that the environment imports into its `modules` and its `other_files`. `copies` is the
 * content of the request's file. */
void tb_gym_keep_modules(TbEnvironment *environment, const TbEnvRequest *request, json_t *paths, json_t *copies);

/* The text for TbGym's `worker`. `modules` is that of a modules.json, or NULL. */
const char *tb_gym_program(const TbEnvRequest *request, const char *modules);

#endif
