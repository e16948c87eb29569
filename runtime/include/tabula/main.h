/* The entry points of the programs that `tabula` links: a training binary, and the tester of an environment. */
#ifndef TABULA_MAIN_H
#define TABULA_MAIN_H

#include <tabula/backend.h>

/* Runs the command that the arguments name, and returns the exit status. */
int tb_main(const TbProgram *program, int count, char **arguments);

/* The same for the program that tables.c defines, with the files and CPU features of `linked`. The caller is compiled
 * for the kernels' CPU, which this one may not be, so it must not do so much as copy a struct. */
int tb_main_linked(const TbProgram *tables, const TbProgram *linked, int count, char **arguments);

/* How `tabula check` tests an environment by itself, through its backend. The arguments are a seed, and how many
 * environments to time. The last line of stdout is a JSON object:
 *
 *     checks    a list of `claim`, `passed` and `detail`
 *     env_sps   agent steps a second on one thread, or null
 *     usable    false if it cannot be trained with at all
 *
 * The exit status is 0 whatever those say. If the backend fails for a reason of its own, that is printed instead. */
int tb_env_check_main(const TbEnvShape *shape, const TbEnvBackend *backend, int count, char **arguments);

#endif
