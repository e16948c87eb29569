/* Says which value is not finite, or is an index that is out of range. */
#include "values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <tabula/plan.h>

TbStatus tb_index_check(const TbProgram *program, const TbBufferDesc *buffer, const float *values, size_t count,
                        int64_t iteration, TbError *error) {
    float worst = -INFINITY;
    for (size_t i = 0; i < count; i++) worst = fmaxf(worst, values[i]);
    if (worst == -INFINITY) return TB_OK;
    char index[48] = "an index that is not finite", when[48] = "the evaluation";
    if (isfinite(worst)) snprintf(index, sizeof index, "the index %.8g", worst);
    if (iteration) snprintf(when, sizeof when, "iteration %" PRId64, iteration);
    return TB_ERROR(error, TB_BAD_INPUT, "%s:%d: %s is out of range in %s%s",
                    tb_file_of_line(program, buffer->module).text, buffer->line, index, when,
                    strchr(buffer->name, ':'));
}

TbStatus tb_inputs_check(const TbProgram *program, const float *values, const char *when, TbError *error) {
    for (int i = 0; i < program->env_input_count; i++) {
        if (isfinite(values[i])) continue;
        const TbBufferDesc *buffer = tb_buffer_with_role(program, TB_ROLE_GIVEN_INPUTS);
        return TB_ERROR(error, TB_BAD_INPUT, "%s:%d: the environment's input '%s' is %s in %s, and must be finite",
                        tb_file_of_line(program, buffer->module).text, buffer->line, program->env_inputs[i],
                        tb_non_finite(values + i, 1), when);
    }
    return TB_OK;
}

const char *tb_non_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) return isnan(values[i]) ? "NaN" : "an infinity";
    return NULL;
}

const char *tb_unmeant(const TbBufferDesc *buffer, const float *values) {
    for (size_t i = 0; buffer->dtype == TB_F32 && i < buffer->bytes / sizeof(float); i++) {
        if (isfinite(values[i])) continue;
        unsigned kind = isnan(values[i]) ? TB_NAN : values[i] < 0 ? TB_MINUS_INFINITY : TB_PLUS_INFINITY;
        if (!(buffer->meant & kind)) return tb_non_finite(values + i, 1);
    }
    return NULL;
}

bool tb_state_check(const TbProgram *program, const char *state, TbError *which) {
    enum { MOST_NAMED = 4 };
    int spoilt = 0;
    TB_EACH_BUFFER(buffer, program) {
        const char *bad = buffer->kind == TB_STATE ? tb_unmeant(buffer, (const float *)(state + buffer->offset)) : NULL;
        if (!bad) continue;
        if (spoilt < MOST_NAMED)
            tb_error_set(which, "%s%s'%s' holds %s", spoilt ? which->message : "", spoilt ? ", and " : "", buffer->name,
                         bad);
        if (spoilt++ < MOST_NAMED && buffer->line)
            tb_error_set(which, "%s (%s)", which->message, tb_line_of(buffer).text);
    }
    if (spoilt > MOST_NAMED) tb_error_set(which, "%s, like %d more", which->message, spoilt - MOST_NAMED);
    return spoilt > 0;
}

bool tb_flag_check(const TbProgram *program, const char *readback, size_t first, TbError *which) {
    const TbBufferDesc *loss = NULL, *parameter = NULL;
    int parameters = 0;
    TB_EACH_BUFFER(buffer, program) {
        if (buffer->role != TB_ROLE_NON_FINITE ||
            !tb_non_finite((const float *)(readback + (buffer->offset - first)), 1))
            continue;
        if (tb_is_loss_flag(buffer))
            loss = loss ? loss : buffer;
        else if (parameters++ == 0)
            parameter = buffer;
    }
    if (!loss && !parameter) return false;
    *which->message = '\0';
    if (loss) tb_error_set(which, "the loss of %s is not finite%s", tb_line_of(loss).text, parameter ? ", and " : "");
    if (parameter)
        tb_error_set(which, "%s'%s' holds NaN or an infinity (%s)", which->message,
                     parameter->name + strlen(TB_FLAG_PREFIX), tb_line_of(parameter).text);
    if (parameters > 1)
        tb_error_set(which, "%s, like %d more parameter%s", which->message, parameters - 1, parameters > 2 ? "s" : "");
    return true;
}

bool tb_is_loss_flag(const TbBufferDesc *buffer) {
    if (buffer->role != TB_ROLE_NON_FINITE) return false;
    const char *subject = buffer->name + strlen(TB_FLAG_PREFIX);
    return !subject[strspn(subject, "0123456789")];
}
