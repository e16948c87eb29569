/* A group's step is one graph: a copy of its observations to the GPU, the rollout kernel, and a copy of its actions
 * back. */
#include "env_groups.h"

#include <stdlib.h>
#include <string.h>

enum { OBS, FINAL_OBS, ACTIONS, STAGED };

typedef struct Capture {
    struct Capture *next;
    int kernel;
    TbLoops loops;
    TbCuGraph graph;
    TbCuGraphExec replay;
} Capture;

typedef struct {
    TbCuStream stream;
    TbThreadPool *helpers;
    Capture *captures;
} Group;

struct TbCudaGroups {
    TbCudaParts parts;
    const TbBufferDesc *staged[STAGED];
    void *pinned[STAGED];
    TbThreadPool *thread_pool;
    int count;
    Group each[];
};

typedef struct {
    TbCudaGroups *groups;
    TbVectorEnv *vector_env;
    int kernel;
    TbLoops loops;
    Group *group;
} Rollout;

#define CALL(...) TB_DRIVER_CALL(groups->parts.driver, __VA_ARGS__)

TbStatus tb_cuda_groups_open(TbCudaParts parts, TbCudaGroups **opened, TbError *error) {
    const TbDevice *device = parts.device;
    const TbEnvSetup *training = &device->training.setup, *evaluating = &device->evaluating.setup;
    int count = training->groups > evaluating->groups ? training->groups : evaluating->groups;
    TbCudaGroups *groups = *opened = calloc(1, sizeof *groups + sizeof(Group) * (size_t)count);
    if (!groups) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    groups->parts = parts;
    groups->count = count;
    for (int which = 0; which < STAGED; which++) {
        groups->staged[which] = tb_buffer_with_role(device->program, (TbRole)(TB_ROLE_STAGED_OBS + which));
        TB_TRY(CALL(MemHostAlloc, &groups->pinned[which], groups->staged[which]->bytes, 0));
        memset(groups->pinned[which], 0, groups->staged[which]->bytes);
    }
    int helpers = device->program->backend->waits ? 1 : training->threads / count;
    for (Group *group = groups->each; group < groups->each + count; group++) {
        TB_TRY(CALL(StreamCreate, &group->stream, TB_CU_STREAM_NON_BLOCKING));
        if (helpers > 1) TB_TRY(tb_thread_pool_open(helpers, true, &group->helpers, error));
    }
    return tb_thread_pool_open(count, false, &groups->thread_pool, error);
}

static TbStatus copy_staged(const Rollout *rollout, int which, TbGroupRange range, TbError *error) {
    TbCudaGroups *groups = rollout->groups;
    const TbBufferDesc *buffer = groups->staged[which];
    size_t each = buffer->bytes / (size_t)buffer->shape[0], first = each * (size_t)range.first_seat;
    size_t bytes = each * (size_t)range.seats;
    TbCuPointer there = groups->parts.arena + buffer->offset + first;
    char *here = (char *)groups->pinned[which] + first;
    if (which == ACTIONS) return CALL(MemcpyDtoHAsync, here, there, bytes, rollout->group->stream);
    return CALL(MemcpyHtoDAsync, there, here, bytes, rollout->group->stream);
}

static TbStatus queue_step(const Rollout *rollout, TbGroupRange range, TbError *error) {
    TbCudaGroups *groups = rollout->groups;
    const TbKernel *kernel = &groups->parts.device->plan->kernels[rollout->kernel];
    TbLoops loops = rollout->loops;
    loops.first_task = range.first_task;
    void *arguments[] = {&groups->parts.arena, &loops};
    TB_TRY(copy_staged(rollout, OBS, range, error));
    TB_TRY(CALL(LaunchKernel, groups->parts.functions[rollout->kernel], (unsigned)range.tasks, 1, 1,
                (unsigned)kernel->threads, 1, 1, (unsigned)kernel->shared_bytes, rollout->group->stream, arguments,
                NULL));
    return copy_staged(rollout, ACTIONS, range, error);
}

static TbStatus record(const Rollout *rollout, TbGroupRange range, TbError *error) {
    TbCudaGroups *groups = rollout->groups;
    Group *group = rollout->group;
    Capture *captured = calloc(1, sizeof *captured);
    if (!captured) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    *captured = (Capture){.next = group->captures, .kernel = rollout->kernel, .loops = rollout->loops};
    group->captures = captured;
    TB_TRY(CALL(StreamBeginCapture, group->stream, TB_CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    TbStatus queued = queue_step(rollout, range, error);
    return tb_driver_end_capture(groups->parts.driver, group->stream, queued, &captured->graph, &captured->replay,
                                 error);
}

TbStatus tb_cuda_groups_capture(TbCudaGroups *groups, TbVectorEnv *vector_env, int kernel, TbLoops loops,
                                TbError *error) {
    for (int i = 0; i < vector_env->setup.groups; i++)
        TB_TRY(record(&(Rollout){groups, vector_env, kernel, loops, &groups->each[i]},
                      tb_group_range(vector_env, &groups->parts.device->plan->kernels[kernel], i), error));
    return TB_OK;
}

static TbStatus launch_step(const TbPlay *play, bool with_final, TbError *error) {
    const Rollout *rollout = play->context;
    TbCudaGroups *groups = rollout->groups;
    const Capture *captured = rollout->group->captures;
    while (captured && (captured->kernel != rollout->kernel ||
                        memcmp(captured->loops.index, rollout->loops.index, sizeof rollout->loops.index) != 0))
        captured = captured->next;
    if (with_final) TB_TRY(copy_staged(rollout, FINAL_OBS, play->range, error));
    TB_TRY(captured ? CALL(GraphLaunch, captured->replay, rollout->group->stream)
                    : queue_step(rollout, play->range, error));
    return CALL(StreamSynchronize, rollout->group->stream);
}

static TbStatus play_group(void *context, int index, int thread, TbError *error) {
    (void)thread;
    Rollout rollout = *(Rollout *)context;
    TbCudaGroups *groups = rollout.groups;
    const TbKernel *kernel = &groups->parts.device->plan->kernels[rollout.kernel];
    rollout.group = &groups->each[index];
    TB_TRY(CALL(CtxSetCurrent, groups->parts.context));
    return tb_vector_env_play(
        &(TbPlay){.vector_env = rollout.vector_env,
                  .kernel = kernel,
                  .range = tb_group_range(rollout.vector_env, kernel, index),
                  .staging = {groups->pinned[OBS], groups->pinned[FINAL_OBS], groups->pinned[ACTIONS]},
                  .helpers = rollout.group->helpers,
                  .launch = launch_step,
                  .context = &rollout},
        error);
}

TbStatus tb_cuda_groups_play(TbCudaGroups *groups, TbVectorEnv *vector_env, int kernel, TbLoops loops, int64_t seats,
                             TbError *error) {
    return tb_each_group(groups->thread_pool, tb_groups_for(vector_env, seats), play_group,
                         &(Rollout){groups, vector_env, kernel, loops, NULL}, error);
}

void tb_cuda_groups_close(TbCudaGroups *groups, TbReleases *releases) {
    if (!groups) return;
    tb_thread_pool_close(groups->thread_pool);
    for (Group *group = groups->each; group < groups->each + groups->count; group++) {
        tb_thread_pool_close(group->helpers);
        TB_RELEASE(*releases, group->stream, StreamSynchronize, group->stream);
        for (Capture *captured = group->captures, *next = NULL; captured; captured = next) {
            next = captured->next;
            TB_RELEASE(*releases, captured->replay, GraphExecDestroy, captured->replay);
            TB_RELEASE(*releases, captured->graph, GraphDestroy, captured->graph);
            free(captured);
        }
        TB_RELEASE(*releases, group->stream, StreamDestroy, group->stream);
    }
    for (int which = 0; which < STAGED; which++)
        TB_RELEASE(*releases, groups->pinned[which], MemFreeHost, groups->pinned[which]);
    free(groups);
}
