/* A GPU with one plan's kernels on it: a context, a stream, a module and the allocation that they work on. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_GPU_H
#define TABULA_RUNTIME_DEVICE_CUDA_GPU_H

#include "device/device.h"
#include "driver.h"

typedef struct {
    const TbDevice *device; /* its program, plan and name */
    TbDriver driver;
    int card, arch;
    TbCuPointer arena; /* the owner's to allocate and free. In a grid, the first member's */

    /* Each of these is zero until it is taken. */
    TbCuContext context;
    TbCuStream stream;
    TbCuModule module;
    TbCuPointer first_trips; /* in the module */
    TbCuFunction *functions;
} TbGpu;

/* Chooses the card and a plan for `device->program`, and describes both in `device`. It takes nothing. */
TbStatus tb_gpu_find(TbGpu *gpu, TbDevice *device, TbPrecision precision, TbError *error);

/* Takes the context and the stream. */
TbStatus tb_gpu_start(TbGpu *gpu, TbError *error);

/* Compiles and loads the kernels. `member_pitch` is as for tb_nvrtc_compile_kernels. */
TbStatus tb_gpu_load(TbGpu *gpu, size_t member_pitch, TbError *error);

/* Allocates, or says what is short. */
TbStatus tb_gpu_allocate(TbGpu *gpu, TbCuPointer *memory, size_t bytes, TbError *error);

/* Once there are both a module and an arena. */
TbStatus tb_gpu_locate_env_inputs(TbGpu *gpu, TbError *error);

/* Queues a kernel's tasks for the first `envs` environments, for each of so many members. Its environments must not be
 * on the host. */
TbStatus tb_gpu_launch(TbGpu *gpu, int kernel, TbLoops loops, int64_t envs, int members, TbError *error);

/* Ends any TB_CALL_GPU that gave `status`, and blames the environment if a thread of a kernel went wrong. */
TbStatus tb_gpu_end_call(TbStatus status, TbError *error);

/* Releases all that it took, once the owner has released what needs the context. Gives the first failure of them all.
 */
TbStatus tb_gpu_close(TbGpu *gpu, TbReleases releases, TbError *error);

#endif
