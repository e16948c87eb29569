/* Puts an environment's fault, or an alarm, into words. */
#include "fault.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <tabula/backend.h>

static int bits(uint64_t word, int first, int end) { return (int)(word % (UINT64_C(1) << end) >> first); }

TbStatus tb_fault_explain(const TbProgram *program, TbFault fault, const char *activity, TbError *error) {
    static const struct {
        const char *what, *advice;
    } causes[] = {
        [TB_FAULT_NO_ACTION] = {"no legal action", "env_mask must allow a choice in each head of an agent that acts"},
        [TB_FAULT_OBSERVATION] = {"a NaN or infinite observation", "env_observe must write finite numbers"},
        [TB_FAULT_REWARD] = {"a NaN or infinite reward", "env_step must write finite numbers"},
        [TB_FAULT_LAST_OBSERVATION] = {"a NaN or infinite observation", "env_observe must write finite numbers"},
    };
    char agent[32] = "";
    if (program->agents > 1) snprintf(agent, sizeof agent, " agent %d", fault.agent);
    bool has_hooks = !program->host_env || program->backend->has_hooks;
    return TB_ERROR(error, TB_BAD_INPUT, "environment %d gave%s %s %s step %" PRIu64 " of %s%s%s", fault.env, agent,
                    causes[fault.cause].what, fault.cause == TB_FAULT_LAST_OBSERVATION ? "after" : "at", fault.step,
                    activity, has_hooks ? ": " : "", has_hooks ? causes[fault.cause].advice : "");
}

TbStatus tb_fault_check(const TbProgram *program, uint64_t fault, const char *activity, TbError *error) {
    if (!fault) return TB_OK;
    uint64_t place = ~fault;
    TbFault found = {(TbFaultCause)bits(place, 0, TB_FAULT_AGENT_BIT), bits(place, TB_FAULT_ENV_BIT, TB_FAULT_STEP_BIT),
                     bits(place, TB_FAULT_AGENT_BIT, TB_FAULT_ENV_BIT), place >> TB_FAULT_STEP_BIT};
    return tb_fault_explain(program, found, activity, error);
}

TbStatus tb_index_check(const TbProgram *program, const TbRow *row, const float *values, size_t count,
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

const char *tb_unmeant(const TbRow *row, const float *values) {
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
    for (const TbRow *row = program->rows; row < program->rows + program->row_count; row++) {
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

bool tb_alarm_check(const TbProgram *program, const char *posted, size_t first, TbError *which) {
    const TbRow *loss = NULL, *parameter = NULL;
    int parameters = 0;
    for (const TbRow *row = program->rows; row < program->rows + program->row_count; row++) {
        if (row->role != TB_ROLE_ALARM || !tb_non_finite((const float *)(posted + (row->offset - first)), 1)) continue;
        if (tb_is_loss_alarm(row))
            loss = loss ? loss : row;
        else if (parameters++ == 0)
            parameter = row;
    }
    if (!loss && !parameter) return false;
    *which->message = '\0';
    if (loss) tb_error_set(which, "the loss of spec line %d is not finite%s", loss->line, parameter ? ", and " : "");
    if (parameter)
        tb_error_set(which, "%s'%s' holds NaN or an infinity (spec line %d)", which->message,
                     parameter->name + strlen(TB_ALARM_PREFIX), parameter->line);
    if (parameters > 1)
        tb_error_set(which, "%s, like %d more parameter%s", which->message, parameters - 1, parameters > 2 ? "s" : "");
    return true;
}

bool tb_is_loss_alarm(const TbRow *row) {
    if (row->role != TB_ROLE_ALARM) return false;
    const char *subject = row->name + strlen(TB_ALARM_PREFIX);
    return !subject[strspn(subject, "0123456789")];
}
