/* The program with which `tabula check` tests an environment by itself, through its backend. */
#ifndef TABULA_ENV_CHECK_H
#define TABULA_ENV_CHECK_H

#include <tabula/backend.h>

/* The arguments are a seed, and how many environments to time. The last line of stdout is a JSON object:
 *
 *     checks    a list of `claim`, `passed` and `detail`
 *     env_sps   agent steps a second on one thread, or null
 *     usable    false if it cannot be trained with at all
 *
 * The exit status is 0 whatever those say. If the backend fails for a reason of its own, that is printed instead. */
int tb_env_check_main(const TbEnvShape *shape, const TbEnvBackend *backend, int count, char **arguments);

#endif
