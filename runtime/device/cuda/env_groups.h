/* Rollouts of environments on the host, for a GPU. Each group has a thread, a stream, its own part of some pinned
 * memory and a graph, so that one's environments step while another's policy runs. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_ENV_GROUPS_H
#define TABULA_RUNTIME_DEVICE_CUDA_ENV_GROUPS_H

#include "device/device.h"
#include "driver.h"

typedef struct TbCudaGroups TbCudaGroups;

/* What they borrow from the device. */
typedef struct {
    TbDevice *device;
    const TbDriver *driver;
    TbCuContext context;
    TbCuPointer arena;
    const TbCuFunction *functions;
} TbCudaParts;

/* Close them whatever the status. */
TbStatus tb_cuda_groups_open(TbCudaParts parts, TbCudaGroups **opened, TbError *error);

/* Records each group's step at this launch of a rollout kernel, for tb_cuda_groups_play to replay. */
TbStatus tb_cuda_groups_capture(TbCudaGroups *groups, TbVectorEnv *vector_env, int kernel, TbLoops loops,
                                TbError *error);

/* Plays the whole rollout of the groups that hold the first `seats`. No other work may be under way. */
TbStatus tb_cuda_groups_play(TbCudaGroups *groups, TbVectorEnv *vector_env, int kernel, TbLoops loops, int64_t seats,
                             TbError *error);

/* `groups` may be NULL. */
void tb_cuda_groups_close(TbCudaGroups *groups, TbReleases *releases);

#endif
