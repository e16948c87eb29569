/* An entry as CUDA graphs. It is cut where the host has something to decide or do: at a phase, at a rollout of
 * environments on the host, and at a long loop, whose graph it replays. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_GRAPHS_H
#define TABULA_RUNTIME_DEVICE_CUDA_GRAPHS_H

#include <tabula/plan.h>

#include "driver.h"

typedef struct TbCudaGraphs TbCudaGraphs;

/* How an entry's work gets onto a stream. */
typedef struct {
    const TbDriver *driver;
    TbCuStream stream;
    TbCuPointer first_trips; /* TB_FIRST_TRIPS, or 0 if the kernels have none, and so every loop is unrolled */
    const TbPlan *plan;
    TbEntry entry;
    TbVisitLaunch *launch;          /* queues a kernel, or plays a rollout on the host */
    TbVisitLaunch *capture_rollout; /* such a rollout has graphs of its own */

    /* If not NULL, it says whether the work of a phase, or with 0 that of none, is due, and readies the GPU for it. */
    TbStatus (*admit)(void *context, int every, bool *is_due);
    void *context;
} TbLauncher;

/* Even after a failure, `*graphs` is to be closed. */
TbStatus tb_cuda_graphs_capture(TbLauncher launcher, TbCudaGraphs **graphs, TbError *error);

/* Queues all that is due in `iteration`, or that the launcher admits. */
TbStatus tb_cuda_graphs_replay(const TbCudaGraphs *graphs, TbLauncher launcher, int64_t iteration, TbError *error);

void tb_cuda_graphs_close(TbCudaGraphs *graphs, TbReleases *releases);

#endif
