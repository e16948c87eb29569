/* Steps a copy of a fused environment on the host, after the kernels. */
#include "resimulation.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "device/device.h"

static const TbRow *action_row(const TbProgram *program) { return tb_row_with_role(program, TB_ROLE_EVAL_ACTION); }

/* Environment 0's part of that row. */
static TbSpan action_span(const TbProgram *program) {
    const TbRow *row = action_row(program);
    return (TbSpan){row->offset, row->bytes / (size_t)row->shape[0] * (size_t)program->agents};
}

TbStatus tb_replay_open(TbReplay *replay, TbSession *session, TbFilm *film, TbError *error) {
    static const int cuts[] = {0, 1};
    const TbProgram *program = session->program;
    TbEnvSetup setup = {
        .shape = program->replayed_env, .count = 1, .threads = 1, .cuts = cuts, .buffers = 1, .film = film};
    *replay = (TbReplay){.session = session,
                         .world = {.program = program, .setup = setup, .seed = (uint64_t)session->inputs.seed},
                         .actions = malloc(action_span(program).bytes)};
    if (!replay->actions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while evaluating");
    return tb_world_begin(&replay->world, TB_ENTRY_EVALUATE_START, 0, error);
}

void tb_replay_close(TbReplay *replay) {
    tb_world_close(&replay->world);
    free(replay->actions);
}

TbStatus tb_replay_follow(TbReplay *replay, const float *rewards, const float *dones, TbError *error) {
    const TbProgram *program = replay->session->program;
    TbDevice *device = replay->session->device;
    const TbWorld *world = &replay->world;
    const TbEnvArrays *arrays = &world->setup.arrays;
    TbHostCalls calls = program->replayed_calls;
    size_t agents = (size_t)program->agents, horizon = (size_t)calls.steps;
    size_t each = (size_t)world->setup.shape->head_count + (size_t)world->setup.shape->continuous;
    TB_TRY(device->methods->read(device, action_span(program), replay->actions, error));
    for (size_t t = 0; t < horizon && !tb_film_is_over(world->setup.film); t++, replay->step++) {
        for (size_t agent = 0; agent < agents; agent++)
            memcpy(arrays->actions + agent * each, replay->actions + (agent * horizon + t) * each,
                   each * sizeof(float));
        tb_call_begin(TB_CALL_STEP, 0, 1, replay->step);
        TB_TRY(tb_call_result(program->backend->step(
            world->self, (TbEnvRange){0, 1}, (TbEnvKey){world->seed, calls.step_stream, replay->step},
            (TbEnvKey){world->seed, calls.reset_stream, replay->step}, error)));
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
