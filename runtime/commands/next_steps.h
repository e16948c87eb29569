/* What a run ends by suggesting. */
#ifndef TABULA_RUNTIME_COMMANDS_NEXT_STEPS_H
#define TABULA_RUNTIME_COMMANDS_NEXT_STEPS_H

#include "commands.h"

/* Prints where the run is, and commands that work for whoever started it, with `tabula` or with a built binary. */
void tb_print_next_steps(const TbInvocation *invocation, const TbSession *session, const char *folder);

#endif
