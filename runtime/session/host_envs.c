/* Keeps environments on the host and the state table in step. */
#include "host_envs.h"

#include <string.h>

#include "device/device.h"

/* A GPU runs one buffer's policy while the others step. */
enum { FEWEST_GPU_BUFFERS = 2, MOST_GPU_BUFFERS = 4 };

/* A CPU's threads take a task at a time, unless they would only wait for it. */
static int usual_buffers(const TbDevice *device, int threads) {
    if (device->plan->target == TB_CPU) return device->program->backend->waits ? device->threads : 0;
    return threads < FEWEST_GPU_BUFFERS ? FEWEST_GPU_BUFFERS : threads < MOST_GPU_BUFFERS ? threads : MOST_GPU_BUFFERS;
}

TbStatus tb_hosting_plan(TbSession *session, const TbSessionOptions *options, TbError *error) {
    TbDevice *device = session->device;
    if (!session->program->host_env) return TB_OK;
    int threads = options->threads ? options->threads : tb_own_cpus();
    int buffers = options->buffers ? options->buffers : usual_buffers(device, threads);
    TB_TRY(tb_world_plan(&device->training, session->program, device->plan, TB_ENTRY_TRAIN, buffers, threads, error));
    return tb_world_plan(&device->evaluating, session->program, device->plan, TB_ENTRY_EVALUATE, buffers, threads,
                         error);
}

TbStatus tb_hosting_begin(TbSession *session, TbError *error) {
    TbWorld *world = &session->device->training;
    if (!session->program->host_env) return TB_OK;
    return tb_ranks_agree(tb_world_begin(world, TB_ENTRY_INIT, (uint64_t)session->iteration, error), error);
}

/* Of this rank's environments, in the state. */
static TbSpan saved_span(const TbWorld *world) {
    size_t each = world->setup.shape->saved_bytes;
    size_t start = tb_row_with_role(world->program, TB_ROLE_SAVED_ENVS)->offset;
    return (TbSpan){start + each * (size_t)world->setup.first, each * (size_t)world->setup.count};
}

TbStatus tb_hosting_save(TbSession *session, char *state, TbError *error) {
    const TbWorld *world = &session->device->training;
    if (!world->is_open || !world->setup.shape->saved_bytes) return TB_OK;
    TbSpan span = saved_span(world);
    memset(state + span.offset, 0, span.bytes);
    tb_world_call(world, TB_CALL_SAVE);
    return tb_ranks_agree(tb_call_result(world->program->backend->save(world->self, state + span.offset, error)),
                          error);
}

TbStatus tb_hosting_restore(TbSession *session, const char *state, TbError *error) {
    TbDevice *device = session->device;
    TbWorld *world = &device->training;
    const TbProgram *program = session->program;
    if (!program->host_env || session->only_evaluates) return TB_OK;
    if (program->host_env->saved_bytes) {
        TbStatus status = world->is_open ? TB_OK : tb_world_open(world, error);
        tb_world_call(world, TB_CALL_LOAD);
        if (status == TB_OK) status = program->backend->load(world->self, state + saved_span(world).offset, error);
        return tb_ranks_agree(tb_call_result(status), error);
    }
    for (const TbRow *row = program->rows; row < program->rows + program->row_count; row++)
        if (row->role == TB_ROLE_EPISODE) TB_TRY(device->methods->fill(device, tb_padded_span(row), 0, error));
    return tb_hosting_begin(session, error);
}

bool tb_loses_episodes(const TbProgram *program, int64_t iteration) {
    return program->host_env && !program->host_env->saved_bytes && iteration > 0;
}

bool tb_session_loses_episodes(const TbSession *session) {
    return tb_loses_episodes(session->program, session->iteration);
}
