/* Rollouts of environments on the host, for a GPU. Each buffer has a thread, a stream, its own part of some pinned
 * memory and a graph, so that one's environments step while another's policy runs. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_BUFFERS_H
#define TABULA_RUNTIME_DEVICE_CUDA_BUFFERS_H

#include "device/device.h"
#include "driver.h"

typedef struct TbCudaBuffers TbCudaBuffers;

/* What they borrow from the device. */
typedef struct {
    TbDevice *device;
    const TbDriver *driver;
    TbCuContext context;
    TbCuPointer arena;
    const TbCuFunction *functions;
} TbCudaParts;

/* Close them whatever the status. */
TbStatus tb_cuda_buffers_open(TbCudaParts parts, TbCudaBuffers **opened, TbError *error);

/* Records each buffer's turn at this launch of a rollout kernel, for tb_cuda_buffers_play to replay. */
TbStatus tb_cuda_buffers_capture(TbCudaBuffers *buffers, TbVectorEnv *vector_env, int kernel, TbLoops loops,
                                 TbError *error);

/* Plays the whole rollout of the buffers that hold the first `seats`. No other work may be under way. */
TbStatus tb_cuda_buffers_play(TbCudaBuffers *buffers, TbVectorEnv *vector_env, int kernel, TbLoops loops, int64_t seats,
                              TbError *error);

/* `buffers` may be NULL. */
void tb_cuda_buffers_close(TbCudaBuffers *buffers, TbReleases *releases);

#endif
