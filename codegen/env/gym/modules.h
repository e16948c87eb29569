/* The Python that a worker is given: Tabula's own, and the user's modules that lie in the spec's folder. A run keeps
 * those as modules.json, which has the lines of each by its path from that folder:
 *
 *     {"games/walk.py": ["import gymnasium\n", ...], ...} */
#ifndef TABULA_ENV_GYM_MODULES_H
#define TABULA_ENV_GYM_MODULES_H

#include "env/environment.h"

/* A module of this name, whose `env` is a name or a function, takes the place of whatever the spec's Env names. */
#define TB_GIVEN_MODULE "tabula_env.py"

/* Its text for --env, which is a Python file or a name with a prefix; and in a modules.json, or NULL. */
const char *tb_gym_given_by(const char *option);
const char *tb_gym_given_in(const char *modules);

/* A new object, with the content of the request's file and the module that it was given. */
json_t *tb_gym_copies(const TbEnvRequest *request);
const char *tb_gym_modules_text(const json_t *modules);

/* Sorts the list of `paths` that the environment imports into its `modules` and its `other_files`. `copies` is from
 * tb_gym_copies. */
void tb_gym_keep_modules(TbEnvironment *environment, const TbEnvRequest *request, json_t *paths, json_t *copies);

/* The text for TbGym's `worker`. `modules` is that of a modules.json, or NULL. */
const char *tb_gym_program(const TbEnvRequest *request, const char *modules);

#endif
