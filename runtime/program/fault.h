/* What kernels record when an environment gives something unusable, or training diverges. */
#ifndef TABULA_FAULT_H
#define TABULA_FAULT_H

#include <tabula/program.h>
#include <tabula/status.h>

typedef struct {
    TbFaultCause cause;
    int env, agent;
    uint64_t step;
} TbFault;

/* Always fails, with TB_BAD_INPUT. */
TbStatus tb_fault_explain(const TbProgram *program, TbFault fault, const char *activity, TbError *error);

/* Fails with TB_BAD_INPUT unless `fault`, the value of the TB_ROLE_FAULT row, is 0. `activity` is what its steps count
 * from the start of, as in "the run". */
TbStatus tb_fault_check(const TbProgram *program, uint64_t fault, const char *activity, TbError *error);

/* Fails if any of these values of an index row is an index. `iteration` is 0 in an evaluation. */
TbStatus tb_index_check(const TbProgram *program, const TbRow *row, const float *values, size_t count,
                        int64_t iteration, TbError *error);

/* Whether an alarm is set off in `posted`, a copy of the arena from the offset `first`. If so it says which. */
bool tb_alarm_check(const TbProgram *program, const char *posted, size_t first, TbError *which);

/* Whether a state row holds a NaN or an infinity that the spec does not mean it to. If so it says which. */
bool tb_state_check(const TbProgram *program, const char *state, TbError *which);

/* Like tb_non_finite, for the values of a row, passing over those that are meant. */
const char *tb_unmeant(const TbRow *row, const float *values);

bool tb_is_loss_alarm(const TbRow *row);

/* "NaN" or "an infinity" for the first of `count` values that is not finite, or NULL if they all are. */
const char *tb_non_finite(const float *values, size_t count);

#endif
