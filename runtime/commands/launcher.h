/* `--ranks N`: starts this command again under mpirun, and stands between that and the user. */
#ifndef TABULA_RUNTIME_COMMANDS_LAUNCHER_H
#define TABULA_RUNTIME_COMMANDS_LAUNCHER_H

#include <tabula/status.h>

/* Sets `exit_status` to the ranks', which have printed their own results or errors. It fails if they could not start or
 * one died. */
TbStatus tb_launch_ranks(int ranks, int count, char **arguments, int *exit_status, TbError *error);

#endif
