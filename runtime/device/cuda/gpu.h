/* A GPU with one plan's kernels on it: a context, a stream, modules and the allocation that they work on. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_GPU_H
#define TABULA_RUNTIME_DEVICE_CUDA_GPU_H

#include <tabula/kernels/modules.h>

#include "device/device.h"
#include "driver.h"

typedef struct {
    TbKey key;
    TbCuModule handle;
} TbGpuModule;

typedef struct {
    const TbDevice *device; /* its program, plan and name */
    TbDriver driver;
    int card, arch;
    TbCuPointer arena; /* the owner's to allocate and free. In a grid, the first member's */
    size_t member_pitch;

    /* Each of these is zero until it is taken. */
    TbCuContext context;
    TbCuStream stream;
    TbKernelSet loaded;
    TbGpuModule *modules;
    int module_count, located; /* so many of them know where the environment's inputs are */
    TbCuModule module;         /* the latest, which like any other has the prelude's own kernels */
    TbCuPointer first_trips;   /* of the kernels that the latest load brought, if they have long loops */
    TbCuFunction *functions;   /* for each kernel; the array itself stays from the first load on */
    int stack_bytes;
} TbGpu;

/* Chooses the card and a plan for `device->program`, and describes both in `device`. It takes nothing. */
TbStatus tb_gpu_find(TbGpu *gpu, TbDevice *device, TbPrecision precision, TbError *error);

/* Takes the context and the stream. */
TbStatus tb_gpu_start(TbGpu *gpu, TbError *error);

/* Compiles and loads those of the wanted kernels that it lacks. Only the first load tells the user. */
TbStatus tb_gpu_load_some(TbGpu *gpu, TbKernelSet wanted, TbError *error);

/* Loads them all, for a population, whose members then take what memory is left. See TbNvrtcOrder for the pitch. */
TbStatus tb_gpu_load(TbGpu *gpu, size_t member_pitch, TbError *error);

/* Allocates, or says what is short. */
TbStatus tb_gpu_allocate(TbGpu *gpu, TbCuPointer *memory, size_t bytes, TbError *error);

/* For modules that were loaded before there was an arena. */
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
