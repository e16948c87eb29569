/* What env_input reads on the host, as <tabula/env/inputs.h> says. All environments of a process share it, so whoever
 * is about to call any sets it first. */
#ifndef TABULA_RUNTIME_ENVS_INPUTS_H
#define TABULA_RUNTIME_ENVS_INPUTS_H

#include <tabula/program.h>

extern float tb_env_inputs[TB_MOST_ENV_INPUTS];

#endif
