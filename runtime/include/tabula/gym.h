/* Gymnasium's environments, which Python workers step. The compiler has a task described, and then writes a backend
 * whose `open` gives tb_gym_open that task and description. */
#ifndef TABULA_GYM_H
#define TABULA_GYM_H

#include <tabula/backend.h>

typedef struct {
    const char *worker; /* the text of codegen/prelude/gym/worker.py */
    const char *task;   /* a JSON object: "id", "folder", "parameters" and "options" */
    const char *built;  /* what tb_gym_describe gave for it */
} TbGym;

/* The Python that runs the workers: $TABULA_PYTHON, or python3. */
const char *tb_gym_python(void);

/* Makes one environment, and gives a JSON object for the caller to free: "obs_shape", "byte_observations", "heads",
 * "continuous", and "spaces", which tells these spaces from any that would be read differently. */
TbStatus tb_gym_describe(const TbGym *gym, char **description, TbError *error);

/* The methods of a TbEnvBackend that waits. `open` refuses environments whose spaces are not those that were built. */
TbStatus tb_gym_open(const TbGym *gym, const TbEnvSetup *setup, void **self, TbError *error);
TbStatus tb_gym_reset(void *self, TbEnvKey key, TbError *error);
TbStatus tb_gym_step(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error);
void tb_gym_close(void *self);

#endif
