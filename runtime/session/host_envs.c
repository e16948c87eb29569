/* Keeps environments on the host and the state table in step. */
#include "host_envs.h"

#include <string.h>

#include "device/device.h"

/* A GPU runs one group's policy while the others step. */
enum { FEWEST_GPU_GROUPS = 2, MOST_GPU_GROUPS = 4 };

/* A CPU's threads take a task at a time, unless they would only wait for it. */
static int usual_groups(const TbDevice *device, int threads) {
    if (device->plan->processor == TB_CPU) return device->program->backend->waits ? device->threads : 0;
    return threads < FEWEST_GPU_GROUPS ? FEWEST_GPU_GROUPS : threads < MOST_GPU_GROUPS ? threads : MOST_GPU_GROUPS;
}

TbStatus tb_host_envs_plan(TbSession *session, const TbSessionOptions *options, TbError *error) {
    TbDevice *device = session->device;
    if (!session->program->host_env) return TB_OK;
    int threads = options->threads ? options->threads : tb_own_cpus();
    int groups = options->env_groups ? options->env_groups : usual_groups(device, threads);
    TB_TRY(
        tb_vector_env_plan(&device->training, session->program, device->plan, TB_ENTRY_TRAIN, groups, threads, error));
    return tb_vector_env_plan(&device->evaluating, session->program, device->plan, TB_ENTRY_EVALUATE, groups, threads,
                              error);
}

/* A spec may have a rollout only for its evaluations. */
static bool trains_on_host(const TbProgram *program) {
    const TbPlan *plan = program->plans;
    TbLaunchList list = plan->entries[TB_ENTRY_TRAIN];
    for (int i = 0; program->host_env && i < list.count; i++)
        if (list.launches[i].kernel >= 0 && plan->kernels[list.launches[i].kernel].host.steps) return true;
    return false;
}

TbStatus tb_host_envs_begin(TbSession *session, TbError *error) {
    TbVectorEnv *vector = &session->device->training;
    if (!trains_on_host(session->program)) return TB_OK;
    TB_TRY(tb_fetch_env_inputs(session->device, error));
    return tb_ranks_agree(tb_vector_env_begin(vector, TB_ENTRY_INIT, (uint64_t)session->iteration, error), error);
}

/* Of this rank's environments, in the state. */
static TbSpan saved_span(const TbVectorEnv *vector) {
    size_t each = vector->setup.shape->saved_bytes;
    size_t start = tb_buffer_with_role(vector->program, TB_ROLE_SAVED_ENVS)->offset;
    return (TbSpan){start + each * (size_t)vector->setup.first, each * (size_t)vector->setup.count};
}

TbStatus tb_host_envs_save(TbSession *session, char *state, TbError *error) {
    const TbVectorEnv *vector = &session->device->training;
    if (!vector->is_open || !vector->setup.shape->saved_bytes) return TB_OK;
    TbSpan span = saved_span(vector);
    memset(state + span.offset, 0, span.bytes);
    tb_vector_env_call(vector, TB_CALL_SAVE);
    return tb_ranks_agree(tb_call_result(vector->program->backend->save(vector->self, state + span.offset, error)),
                          error);
}

TbStatus tb_host_envs_restore(TbSession *session, const char *state, TbError *error) {
    TbDevice *device = session->device;
    TbVectorEnv *vector = &device->training;
    const TbProgram *program = session->program;
    if (!trains_on_host(program) || session->only_evaluates) return TB_OK;
    if (program->host_env->saved_bytes) {
        TB_TRY(tb_fetch_env_inputs(device, error));
        TbStatus status = vector->is_open ? TB_OK : tb_vector_env_open(vector, error);
        tb_vector_env_call(vector, TB_CALL_LOAD);
        if (status == TB_OK) status = program->backend->load(vector->self, state + saved_span(vector).offset, error);
        return tb_ranks_agree(tb_call_result(status), error);
    }
    TB_EACH_BUFFER(buffer, program)
        if (buffer->role == TB_ROLE_EPISODE) TB_TRY(device->methods->fill(device, tb_padded_span(buffer), 0, error));
    return tb_host_envs_begin(session, error);
}

bool tb_loses_episodes(const TbProgram *program, int64_t iteration) {
    return trains_on_host(program) && !program->host_env->saved_bytes && iteration > 0;
}
