/* The host's copy of an environment's inputs. */
#include "inputs.h"

float tb_env_inputs[TB_MOST_ENV_INPUTS];
