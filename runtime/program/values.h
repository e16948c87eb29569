/* Tests the values that kernels leave in the arena. */
#ifndef TABULA_RUNTIME_PROGRAM_VALUES_H
#define TABULA_RUNTIME_PROGRAM_VALUES_H

#include <tabula/files.h>
#include <tabula/program.h>

/* The file that a line is in: a module, or else the spec. */
static inline TbPath tb_file_of_line(const TbProgram *program, const char *module) {
    return module ? tb_path("%s", module) : tb_path("%s.lua", program->name);
}

/* Where a buffer was made, as "spec line 3" or "nets.lua line 3". */
static inline TbPath tb_line_of(const TbBufferDesc *buffer) {
    return tb_path("%s line %d", buffer->module ? buffer->module : "spec", buffer->line);
}

static inline TbPath tb_line_of_condition(const TbProgram *program, int index) {
    return tb_line_of(&program->buffers[program->conditions[index].runs_buffer]);
}

/* Fails if any of these values of an index buffer is an index. `iteration` is 0 in an evaluation. */
TbStatus tb_index_check(const TbProgram *program, const TbBufferDesc *buffer, const float *values, size_t count,
                        int64_t iteration, TbError *error);

/* Fails if any of these values of TB_ROLE_GIVEN_INPUTS is not finite. `when` is such as "iteration 3". */
TbStatus tb_inputs_check(const TbProgram *program, const float *values, const char *when, TbError *error);

/* "NaN" or "an infinity" for the first of `count` values that is not finite, or NULL if they all are. */
const char *tb_non_finite(const float *values, size_t count);

/* Like tb_non_finite, for the values of a buffer, passing over those that are meant. */
const char *tb_unmeant(const TbBufferDesc *buffer, const float *values);

/* Whether a state buffer holds a NaN or an infinity that the spec does not mean it to. If so it says which. */
bool tb_state_check(const TbProgram *program, const char *state, TbError *which);

/* Whether a non-finite flag is raised in `readback`, a copy of the arena from offset `first`, and if so which. */
bool tb_flag_check(const TbProgram *program, const char *readback, size_t first, TbError *which);

bool tb_is_loss_flag(const TbBufferDesc *buffer);

#endif
