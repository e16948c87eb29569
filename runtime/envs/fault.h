/* What kernels record when an environment gives something unusable. */
#ifndef TABULA_RUNTIME_ENVS_FAULT_H
#define TABULA_RUNTIME_ENVS_FAULT_H

#include <tabula/program.h>
#include <tabula/status.h>

typedef struct {
    TbFaultCause cause;
    int env, agent;
    uint64_t step;
} TbFault;

/* Always fails, with TB_BAD_INPUT. */
TbStatus tb_fault_explain(const TbProgram *program, TbFault fault, const char *activity, TbError *error);

/* Fails with TB_BAD_INPUT unless `fault`, the value of the TB_ROLE_FAULT buffer, is 0. `activity` is what its steps
 * count from the start of, as in "the run". */
TbStatus tb_fault_check(const TbProgram *program, uint64_t fault, const char *activity, TbError *error);

#endif
