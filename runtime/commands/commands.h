/* The commands of a training binary. Each prints its own results. */
#ifndef TABULA_RUNTIME_COMMANDS_COMMANDS_H
#define TABULA_RUNTIME_COMMANDS_COMMANDS_H

#include <tabula/options.h>

/* `stopped_by` is set to the signal that ended the run early, if one did. */
TbStatus tb_command_train(const TbInvocation *invocation, int *stopped_by, TbError *error);
TbStatus tb_command_check(const TbInvocation *invocation, TbError *error);

/* What `check` does instead for a program that was built with probes. */
bool tb_has_probes(const TbProgram *program);
TbStatus tb_command_probe(const TbInvocation *invocation, TbError *error);

/* tb_session_open, which then says on stderr why `auto` took the CPU, if it did. */
TbStatus tb_command_open(TbSession *session, const TbProgram *program, const TbSessionOptions *options, TbError *error);

#endif
