/* Says which value is not finite, or is an index that is out of range. */
#include "values.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

TbStatus tb_index_check(const TbProgram *program, const TbBufferDesc *row, const float *values, size_t count,
                        int64_t iteration, TbError *error) {
    float worst = -INFINITY;
    for (size_t i = 0; i < count; i++) worst = fmaxf(worst, values[i]);
    if (worst == -INFINITY) return TB_OK;
    char index[48] = "an index that is not finite", when[48] = "the evaluation";
    if (isfinite(worst)) snprintf(index, sizeof index, "the index %.8g", worst);
    if (iteration) snprintf(when, sizeof when, "iteration %" PRId64, iteration);
    return TB_ERROR(error, TB_BAD_INPUT, "%s.lua:%d: %s is out of range in %s%s", program->name, row->line, index, when,
                    strchr(row->name, ':'));
}

const char *tb_non_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) return isnan(values[i]) ? "NaN" : "an infinity";
    return NULL;
}

const char *tb_unmeant(const TbBufferDesc *row, const float *values) {
    for (size_t i = 0; row->dtype == TB_F32 && i < row->bytes / sizeof(float); i++) {
        if (isfinite(values[i])) continue;
        unsigned kind = isnan(values[i]) ? TB_NAN : values[i] < 0 ? TB_MINUS_INFINITY : TB_PLUS_INFINITY;
        if (!(row->meant & kind)) return tb_non_finite(values + i, 1);
    }
    return NULL;
}

bool tb_state_check(const TbProgram *program, const char *state, TbError *which) {
    enum { MOST_NAMED = 4 };
    int spoilt = 0;
    for (const TbBufferDesc *row = program->buffers; row < program->buffers + program->buffer_count; row++) {
        const char *bad = row->kind == TB_STATE ? tb_unmeant(row, (const float *)(state + row->offset)) : NULL;
        if (!bad) continue;
        if (spoilt < MOST_NAMED)
            tb_error_set(which, "%s%s'%s' holds %s", spoilt ? which->message : "", spoilt ? ", and " : "", row->name,
                         bad);
        if (spoilt++ < MOST_NAMED && row->line) tb_error_set(which, "%s (spec line %d)", which->message, row->line);
    }
    if (spoilt > MOST_NAMED) tb_error_set(which, "%s, like %d more", which->message, spoilt - MOST_NAMED);
    return spoilt > 0;
}

bool tb_flag_check(const TbProgram *program, const char *posted, size_t first, TbError *which) {
    const TbBufferDesc *loss = NULL, *parameter = NULL;
    int parameters = 0;
    for (const TbBufferDesc *row = program->buffers; row < program->buffers + program->buffer_count; row++) {
        if (row->role != TB_ROLE_NON_FINITE || !tb_non_finite((const float *)(posted + (row->offset - first)), 1))
            continue;
        if (tb_is_loss_flag(row))
            loss = loss ? loss : row;
        else if (parameters++ == 0)
            parameter = row;
    }
    if (!loss && !parameter) return false;
    *which->message = '\0';
    if (loss) tb_error_set(which, "the loss of spec line %d is not finite%s", loss->line, parameter ? ", and " : "");
    if (parameter)
        tb_error_set(which, "%s'%s' holds NaN or an infinity (spec line %d)", which->message,
                     parameter->name + strlen(TB_FLAG_PREFIX), parameter->line);
    if (parameters > 1)
        tb_error_set(which, "%s, like %d more parameter%s", which->message, parameters - 1, parameters > 2 ? "s" : "");
    return true;
}

bool tb_is_loss_flag(const TbBufferDesc *row) {
    if (row->role != TB_ROLE_NON_FINITE) return false;
    const char *subject = row->name + strlen(TB_FLAG_PREFIX);
    return !subject[strspn(subject, "0123456789")];
}
