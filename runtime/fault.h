/* What an environment's kernels record when it gives something unusable. */
#ifndef TABULA_FAULT_H
#define TABULA_FAULT_H

#include <tabula/program.h>
#include <tabula/status.h>

/* Fails with TB_BAD_INPUT unless `fault`, the value of the TB_ROLE_FAULT row, is 0. `activity` is what its steps count
 * from the start of, as in "the run". */
TbStatus tb_fault_check(const TbProgram *program, uint64_t fault, const char *activity, TbError *error);

#endif
