/* Gymnasium's environments, which Python workers step. The compiler has a task described, and then writes a backend
 * whose `open` gives tb_gym_open that task and description. */
#ifndef TABULA_GYM_H
#define TABULA_GYM_H

#include <tabula/backend.h>

typedef struct {
    const char *worker; /* the program that a worker runs, from codegen/env/gym/ */
    const char *task;   /* a JSON object: "id", "folder", "parameters", "options" and "first_edition" */
    const char *built;  /* the member "built" of what tb_gym_describe gave for it */
} TbGym;

/* The Python that runs the workers: $TABULA_PYTHON, or python3. */
const char *tb_gym_python(void);

/* Makes one environment, and gives a JSON object for the caller to free. Its member "built" has the sizes, and tells
 * these spaces and wrappers from any that would be read differently. runtime/python/tabula_rl/gym/task.py has the rest.
 */
TbStatus tb_gym_describe(const TbGym *gym, char **description, TbError *error);

/* The methods of a TbEnvBackend that waits. `reset` makes the environments, and refuses any unlike those that were
 * built for. */
TbStatus tb_gym_open(const TbGym *gym, const TbEnvSetup *setup, void **self, TbError *error);
TbStatus tb_gym_reset(void *self, TbEnvKey key, TbError *error);
TbStatus tb_gym_step(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error);
void tb_gym_close(void *self);

#endif
