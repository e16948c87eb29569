/* Steps a copy of a fused environment on the host, after the kernels. */
#include "resimulation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "device/device.h"

static const TbBufferDesc *action_row(const TbProgram *program) {
    return tb_buffer_with_role(program, TB_ROLE_EVAL_ACTION);
}

/* Environment 0's part of that row. */
static TbSpan action_span(const TbProgram *program) {
    const TbBufferDesc *row = action_row(program);
    return (TbSpan){row->offset, row->bytes / (size_t)row->shape[0] * (size_t)program->agents};
}

TbStatus tb_resimulation_open(TbResimulation *replay, TbSession *session, TbRecording *recording, TbError *error) {
    static const int cuts[] = {0, 1};
    const TbProgram *program = session->program;
    TbEnvSetup setup = {.shape = program->resimulated_env,
                        .count = 1,
                        .threads = 1,
                        .cuts = cuts,
                        .buffers = 1,
                        .recording = recording};
    *replay =
        (TbResimulation){.session = session,
                         .vector_env = {.program = program, .setup = setup, .seed = (uint64_t)session->inputs.seed},
                         .actions = malloc(action_span(program).bytes)};
    if (!replay->actions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while evaluating");
    return tb_vector_env_begin(&replay->vector_env, TB_ENTRY_EVALUATE_START, 0, error);
}

void tb_resimulation_close(TbResimulation *replay) {
    tb_vector_env_close(&replay->vector_env);
    free(replay->actions);
}

TbStatus tb_resimulation_follow(TbResimulation *replay, const float *rewards, const float *dones, TbError *error) {
    const TbProgram *program = replay->session->program;
    TbDevice *device = replay->session->device;
    const TbVectorEnv *vector_env = &replay->vector_env;
    const TbEnvArrays *arrays = &vector_env->setup.arrays;
    TbHostCalls calls = program->resimulated_calls;
    size_t agents = (size_t)program->agents, horizon = (size_t)calls.steps;
    size_t each = (size_t)vector_env->setup.shape->head_count + (size_t)vector_env->setup.shape->continuous;
    TB_TRY(device->methods->read(device, action_span(program), replay->actions, error));
    for (size_t t = 0; t < horizon && !tb_recording_is_over(vector_env->setup.recording); t++, replay->step++) {
        for (size_t agent = 0; agent < agents; agent++)
            memcpy(arrays->actions + agent * each, replay->actions + (agent * horizon + t) * each,
                   each * sizeof(float));
        tb_call_begin(TB_CALL_STEP, 0, 1, replay->step);
        TB_TRY(tb_call_result(program->backend->step(
            vector_env->self, (TbEnvRange){0, 1}, (TbEnvKey){vector_env->seed, calls.step_stream, replay->step},
            (TbEnvKey){vector_env->seed, calls.reset_stream, replay->step}, error)));
        for (size_t agent = 0; agent < agents; agent++)
            if (arrays->rewards[agent] != rewards[agent * horizon + t] ||
                (arrays->outcomes[agent] != TB_RUNNING) != (dones[agent * horizon + t] != 0))
                return TB_ERROR(error, TB_BAD_INPUT,
                                "step %" PRIu64 " of the environment went differently when the host repeated it for "
                                "--gif: see \"The same bits on every device\" in docs/environments.md",
                                replay->step);
    }
    return TB_OK;
}
