/* A buffer's turn is one graph: a copy of its inbox to the GPU, the rollout kernel, and a copy of its outbox back. */
#include "buffers.h"

#include <stdlib.h>
#include <string.h>

enum { INBOX, LAST_BOX, OUTBOX, BOXES };

typedef struct Recording {
    struct Recording *next;
    int kernel;
    TbLoops loops;
    TbCuGraph graph;
    TbCuGraphExec replay;
} Recording;

typedef struct {
    TbCuStream stream;
    TbThreadPool *helpers;
    Recording *recordings;
} Buffer;

struct TbCudaBuffers {
    TbCudaParts parts;
    const TbBufferDesc *rows[BOXES];
    void *pinned[BOXES];
    TbThreadPool *pool;
    int count;
    Buffer each[];
};

typedef struct {
    TbCudaBuffers *buffers;
    TbVectorEnv *vector_env;
    int kernel;
    TbLoops loops;
    Buffer *buffer;
} Rollout;

#define CALL(name, ...) \
    tb_driver_check(buffers->parts.driver, "cu" #name, buffers->parts.driver->name(__VA_ARGS__), error)

TbStatus tb_cuda_buffers_open(TbCudaParts parts, TbCudaBuffers **opened, TbError *error) {
    const TbDevice *device = parts.device;
    const TbEnvSetup *training = &device->training.setup, *evaluating = &device->evaluating.setup;
    int count = training->buffers > evaluating->buffers ? training->buffers : evaluating->buffers;
    TbCudaBuffers *buffers = *opened = calloc(1, sizeof *buffers + sizeof(Buffer) * (size_t)count);
    if (!buffers) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    buffers->parts = parts;
    buffers->count = count;
    for (int box = 0; box < BOXES; box++) {
        buffers->rows[box] = tb_buffer_with_role(device->program, (TbRole)(TB_ROLE_STAGED_OBS + box));
        TB_TRY(CALL(MemHostAlloc, &buffers->pinned[box], buffers->rows[box]->bytes, 0));
        memset(buffers->pinned[box], 0, buffers->rows[box]->bytes);
    }
    int helpers = device->program->backend->waits ? 1 : training->threads / count;
    for (Buffer *buffer = buffers->each; buffer < buffers->each + count; buffer++) {
        TB_TRY(CALL(StreamCreate, &buffer->stream, TB_CU_STREAM_NON_BLOCKING));
        if (helpers > 1) TB_TRY(tb_thread_pool_open(helpers, true, &buffer->helpers, error));
    }
    return tb_thread_pool_open(count, false, &buffers->pool, error);
}

static TbStatus copy_box(const Rollout *rollout, int box, TbShare share, TbError *error) {
    TbCudaBuffers *buffers = rollout->buffers;
    const TbBufferDesc *row = buffers->rows[box];
    size_t each = row->bytes / (size_t)row->shape[0], first = each * (size_t)share.first_seat;
    size_t bytes = each * (size_t)share.seats;
    TbCuPointer there = buffers->parts.arena + row->offset + first;
    char *here = (char *)buffers->pinned[box] + first;
    if (box == OUTBOX) return CALL(MemcpyDtoHAsync, here, there, bytes, rollout->buffer->stream);
    return CALL(MemcpyHtoDAsync, there, here, bytes, rollout->buffer->stream);
}

static TbStatus queue_turn(const Rollout *rollout, TbShare share, TbError *error) {
    TbCudaBuffers *buffers = rollout->buffers;
    const TbKernel *kernel = &buffers->parts.device->plan->kernels[rollout->kernel];
    TbLoops loops = rollout->loops;
    loops.first_task = share.first_task;
    void *arguments[] = {&buffers->parts.arena, &loops};
    TB_TRY(copy_box(rollout, INBOX, share, error));
    TB_TRY(CALL(LaunchKernel, buffers->parts.functions[rollout->kernel], (unsigned)share.tasks, 1, 1,
                (unsigned)kernel->threads, 1, 1, (unsigned)kernel->shared_bytes, rollout->buffer->stream, arguments,
                NULL));
    return copy_box(rollout, OUTBOX, share, error);
}

static TbStatus record(const Rollout *rollout, TbShare share, TbError *error) {
    TbCudaBuffers *buffers = rollout->buffers;
    Buffer *buffer = rollout->buffer;
    Recording *recording = calloc(1, sizeof *recording);
    if (!recording) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    *recording = (Recording){.next = buffer->recordings, .kernel = rollout->kernel, .loops = rollout->loops};
    buffer->recordings = recording;
    TB_TRY(CALL(StreamBeginCapture, buffer->stream, TB_CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    TbStatus queued = queue_turn(rollout, share, error);
    return tb_driver_end_capture(buffers->parts.driver, buffer->stream, queued, &recording->graph, &recording->replay,
                                 error);
}

TbStatus tb_cuda_buffers_capture(TbCudaBuffers *buffers, TbVectorEnv *vector_env, int kernel, TbLoops loops,
                                 TbError *error) {
    for (int i = 0; i < vector_env->setup.buffers; i++)
        TB_TRY(record(&(Rollout){buffers, vector_env, kernel, loops, &buffers->each[i]},
                      tb_buffer_share(vector_env, &buffers->parts.device->plan->kernels[kernel], i), error));
    return TB_OK;
}

static TbStatus launch_turn(const TbPlay *play, bool with_last, TbError *error) {
    const Rollout *rollout = play->context;
    TbCudaBuffers *buffers = rollout->buffers;
    const Recording *recording = rollout->buffer->recordings;
    while (recording && (recording->kernel != rollout->kernel ||
                         memcmp(recording->loops.index, rollout->loops.index, sizeof rollout->loops.index) != 0))
        recording = recording->next;
    if (with_last) TB_TRY(copy_box(rollout, LAST_BOX, play->share, error));
    TB_TRY(recording ? CALL(GraphLaunch, recording->replay, rollout->buffer->stream)
                     : queue_turn(rollout, play->share, error));
    return CALL(StreamSynchronize, rollout->buffer->stream);
}

static TbStatus play_buffer(void *context, int index, int thread, TbError *error) {
    (void)thread;
    Rollout rollout = *(Rollout *)context;
    TbCudaBuffers *buffers = rollout.buffers;
    const TbKernel *kernel = &buffers->parts.device->plan->kernels[rollout.kernel];
    rollout.buffer = &buffers->each[index];
    TB_TRY(CALL(CtxSetCurrent, buffers->parts.context));
    return tb_vector_env_play(
        &(TbPlay){.vector_env = rollout.vector_env,
                  .kernel = kernel,
                  .share = tb_buffer_share(rollout.vector_env, kernel, index),
                  .mail = {buffers->pinned[INBOX], buffers->pinned[LAST_BOX], buffers->pinned[OUTBOX]},
                  .helpers = rollout.buffer->helpers,
                  .launch = launch_turn,
                  .context = &rollout},
        error);
}

TbStatus tb_cuda_buffers_play(TbCudaBuffers *buffers, TbVectorEnv *vector_env, int kernel, TbLoops loops, int64_t seats,
                              TbError *error) {
    return tb_each_buffer(buffers->pool, tb_buffers_for(vector_env, seats), play_buffer,
                          &(Rollout){buffers, vector_env, kernel, loops, NULL}, error);
}

void tb_cuda_buffers_close(TbCudaBuffers *buffers, TbReleases *releases) {
    if (!buffers) return;
    tb_thread_pool_close(buffers->pool);
    for (Buffer *buffer = buffers->each; buffer < buffers->each + buffers->count; buffer++) {
        tb_thread_pool_close(buffer->helpers);
        TB_RELEASE(*releases, buffer->stream, StreamSynchronize, buffer->stream);
        for (Recording *recording = buffer->recordings, *next = NULL; recording; recording = next) {
            next = recording->next;
            TB_RELEASE(*releases, recording->replay, GraphExecDestroy, recording->replay);
            TB_RELEASE(*releases, recording->graph, GraphDestroy, recording->graph);
            free(recording);
        }
        TB_RELEASE(*releases, buffer->stream, StreamDestroy, buffer->stream);
    }
    for (int box = 0; box < BOXES; box++)
        TB_RELEASE(*releases, buffers->pinned[box], MemFreeHost, buffers->pinned[box]);
    free(buffers);
}
