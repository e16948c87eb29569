/* Puts an environment's fault into words. */
#include "fault.h"

#include <inttypes.h>
#include <stdio.h>

#include <tabula/backend.h>

static int bits(uint64_t word, int first, int end) { return (int)(word % (UINT64_C(1) << end) >> first); }

TbStatus tb_fault_explain(const TbProgram *program, TbFault fault, const char *activity, TbError *error) {
    static const struct {
        const char *what, *advice;
    } causes[] = {
        [TB_FAULT_NO_ACTION] = {"no legal action", "env_mask must allow a choice in each head of an agent that acts"},
        [TB_FAULT_OBSERVATION] = {"a NaN or infinite observation", "env_observe must write finite numbers"},
        [TB_FAULT_REWARD] = {"a NaN or infinite reward", "env_step must write finite numbers"},
        [TB_FAULT_FINAL_OBSERVATION] = {"a NaN or infinite observation", "env_observe must write finite numbers"},
    };
    char agent[32] = "";
    if (program->agents > 1) snprintf(agent, sizeof agent, " agent %d", fault.agent);
    bool has_hooks = !program->host_env || program->backend->has_hooks;
    return TB_ERROR(error, TB_BAD_INPUT, "environment %d gave%s %s %s step %" PRIu64 " of %s%s%s", fault.env, agent,
                    causes[fault.cause].what, fault.cause == TB_FAULT_FINAL_OBSERVATION ? "after" : "at", fault.step,
                    activity, has_hooks ? ": " : "", has_hooks ? causes[fault.cause].advice : "");
}

TbStatus tb_fault_check(const TbProgram *program, uint64_t fault, const char *activity, TbError *error) {
    if (!fault) return TB_OK;
    uint64_t place = ~fault;
    int seat = bits(place, TB_FAULT_SEAT_BIT, TB_FAULT_STEP_BIT);
    TbFault found = {(TbFaultCause)bits(place, 0, TB_FAULT_SEAT_BIT), seat / program->agents, seat % program->agents,
                     place >> TB_FAULT_STEP_BIT};
    return tb_fault_explain(program, found, activity, error);
}
