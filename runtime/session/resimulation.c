/* Steps a copy of a fused environment on the host, after the kernels. */
#include "resimulation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "device/device.h"

static const TbBufferDesc *action_buffer(const TbProgram *program) {
    return tb_buffer_with_role(program, TB_ROLE_EVAL_ACTION);
}

/* Environment 0's part of that buffer. */
static TbSpan action_span(const TbProgram *program) {
    const TbBufferDesc *buffer = action_buffer(program);
    return (TbSpan){buffer->offset, buffer->bytes / (size_t)buffer->shape[0] * (size_t)program->agents};
}

TbStatus tb_resimulation_open(TbResimulation *copy, TbSession *session, TbRecording *recording, TbError *error) {
    static const int cuts[] = {0, 1};
    const TbProgram *program = session->program;
    TbEnvSetup setup = {
        .shape = program->resimulated_env, .count = 1, .threads = 1, .cuts = cuts, .groups = 1, .recording = recording};
    *copy = (TbResimulation){.session = session,
                             .vector_env = {.program = program, .setup = setup, .seed = (uint64_t)session->inputs.seed},
                             .actions = malloc(action_span(program).bytes)};
    if (!copy->actions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while evaluating");
    return tb_vector_env_begin(&copy->vector_env, TB_ENTRY_EVALUATE_START, 0, error);
}

void tb_resimulation_close(TbResimulation *copy) {
    tb_vector_env_close(&copy->vector_env);
    free(copy->actions);
}

TbStatus tb_resimulation_follow(TbResimulation *copy, const float *rewards, const float *dones, TbError *error) {
    const TbProgram *program = copy->session->program;
    TbDevice *device = copy->session->device;
    const TbVectorEnv *vector = &copy->vector_env;
    const TbEnvArrays *arrays = &vector->setup.arrays;
    TbHostCalls calls = program->resimulated_calls;
    size_t agents = (size_t)program->agents, horizon = (size_t)calls.steps;
    size_t each = (size_t)vector->setup.shape->head_count + (size_t)vector->setup.shape->continuous;
    TB_TRY(device->methods->read(device, action_span(program), copy->actions, error));
    for (size_t t = 0; t < horizon && !tb_recording_is_over(vector->setup.recording); t++, copy->step++) {
        for (size_t agent = 0; agent < agents; agent++)
            tb_set_action(&vector->setup, agent, copy->actions + (agent * horizon + t) * each);
        tb_call_begin(TB_CALL_STEP, 0, 1, copy->step);
        TB_TRY(tb_call_result(program->backend->step(vector->self, (TbEnvRange){0, 1},
                                                     (TbEnvKey){vector->seed, calls.step_stream, copy->step},
                                                     (TbEnvKey){vector->seed, calls.reset_stream, copy->step}, error)));
        for (size_t agent = 0; agent < agents; agent++)
            if (arrays->rewards[agent] != rewards[agent * horizon + t] ||
                (arrays->outcomes[agent] != TB_RUNNING) != (dones[agent * horizon + t] != 0))
                return TB_ERROR(error, TB_BAD_INPUT,
                                "step %" PRIu64 " of the environment went differently when the host repeated it for "
                                "--gif: see \"The same bits on every device\" in docs/environments.md",
                                copy->step);
    }
    return TB_OK;
}
