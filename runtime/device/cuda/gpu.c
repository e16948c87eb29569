/* Finds a card, loads a plan's kernels on it, and launches them. */
#include "gpu.h"

#include <stdlib.h>
#include <string.h>

#include <tabula/env_call.h>
#include <tabula/number.h>
#include <tabula/nvrtc.h>

#include "device/large_envs.h"

enum { DEFAULT_STACK_BYTES = 1024 };

#define CALL(...) TB_DRIVER_CALL(&gpu->driver, __VA_ARGS__)

/* A launcher may show each rank only its own GPU. If that is the same for two, NCCL says so. */
static TbStatus choose_card(TbGpu *gpu, TbError *error) {
    TbRank rank = tb_rank();
    int cards = 1;
    if (rank.local_count > 1) TB_TRY(CALL(DeviceGetCount, &cards));
    if (cards > 1 && cards < rank.local_count)
        return TB_ERROR(error, TB_BAD_INPUT, "%d ranks are on a machine with %d GPUs, and each needs its own",
                        rank.local_count, cards);
    return CALL(DeviceGet, &gpu->card, cards > 1 ? rank.local_index : 0);
}

TbStatus tb_gpu_find(TbGpu *gpu, TbDevice *device, TbPrecision precision, TbError *error) {
    gpu->device = device;
    int shared_bytes = 0, version = 0;
    TB_TRY(tb_driver_open(&gpu->driver, error));
    TB_TRY(CALL(Init, 0));
    TB_TRY(choose_card(gpu, error));
    TB_TRY(tb_driver_identify(&gpu->driver, gpu->card, device->name, sizeof device->name, &gpu->arch, error));
    TB_TRY(
        CALL(DeviceGetAttribute, &shared_bytes, TB_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, gpu->card));
    snprintf(device->arch, sizeof device->arch, "sm_%d", gpu->arch);
    TB_TRY(tb_nvrtc_open(error));
    TB_TRY(CALL(DriverGetVersion, &version));
    TB_TRY(tb_nvrtc_check_driver(version, error));
    TbCapability capability = {TB_CUDA, gpu->arch, (size_t)shared_bytes};
    TB_TRY(tb_plan_choose(device->program, capability, precision, &device->plan, error));
    device->bytes = device->plan->arena_bytes;
    return TB_OK;
}

TbStatus tb_gpu_start(TbGpu *gpu, TbError *error) {
    TB_TRY(CALL(DevicePrimaryCtxRetain, &gpu->context, gpu->card));
    TB_TRY(CALL(CtxSetCurrent, gpu->context));
    return CALL(StreamCreate, &gpu->stream, TB_CU_STREAM_NON_BLOCKING);
}

TbStatus tb_gpu_allocate(TbGpu *gpu, TbCuPointer *memory, size_t bytes, TbError *error) {
    size_t free_bytes = 0, total_bytes = 0;
    TB_TRY(CALL(MemGetInfo, &free_bytes, &total_bytes));
    TbCuResult result = gpu->driver.MemAlloc(memory, bytes);
    TbStatus status = tb_driver_check(&gpu->driver, "cuMemAlloc", result, error);
    if (result != TB_CUDA_ERROR_OUT_OF_MEMORY) return status;
    return TB_ERROR(error, status,
                    "not enough GPU memory: this run needs %s (%zu bytes), and %s has %s free of %s; %s; %s",
                    tb_show_bytes((double)bytes).text, bytes, gpu->device->name, tb_show_bytes((double)free_bytes).text,
                    tb_show_bytes((double)total_bytes).text, tb_largest_buffer(gpu->device).text, error->message);
}

static TbStatus load_image(TbGpu *gpu, TbNvrtcOutput image, TbCuModule *handle, TbError *error) {
    TbCuResult result = TB_CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (image.cubin_size) result = gpu->driver.ModuleLoadData(handle, image.cubin);
    if (result == TB_CUDA_ERROR_NO_BINARY_FOR_GPU) result = gpu->driver.ModuleLoadData(handle, image.ptx);
    return tb_driver_check(&gpu->driver, "cuModuleLoadData", result, error);
}

/* An earlier build may have put kernels of two entries in one module. */
static TbStatus load_module(TbGpu *gpu, const TbModule *module, TbCuModule *handle, TbError *error) {
    for (const TbGpuModule *known = gpu->modules; known && known < gpu->modules + gpu->module_count; known++)
        if (memcmp(&known->key, &module->key, sizeof module->key) == 0) return *handle = known->handle, TB_OK;
    TbGpuModule *grown = realloc(gpu->modules, (size_t)(gpu->module_count + 1) * sizeof *grown);
    if (!grown) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    gpu->modules = grown;
    TB_TRY(load_image(gpu, tb_nvrtc_output_of(module), handle, error));
    gpu->modules[gpu->module_count++] = (TbGpuModule){module->key, *handle};
    return TB_OK;
}

/* A launch would grow the stacks by itself, but would not say why it then ran out of memory. */
static TbStatus reserve_stack(TbGpu *gpu, int index, TbError *error) {
    int bytes = 0;
    TB_TRY(CALL(FuncGetAttribute, &bytes, TB_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, gpu->functions[index]));
    if (bytes <= DEFAULT_STACK_BYTES || bytes <= gpu->stack_bytes) return TB_OK;
    if (CALL(CtxSetLimit, TB_CU_LIMIT_STACK_SIZE, (size_t)bytes) != TB_OK)
        return TB_ERROR(error, TB_NO_RESOURCE,
                        "the kernel %s needs a stack of %s for every thread that %s can hold: %s; move the "
                        "environment's large local arrays into Env",
                        gpu->device->plan->kernels[index].name, tb_show_bytes(bytes).text, gpu->device->name,
                        error->message);
    gpu->stack_bytes = bytes;
    return TB_OK;
}

/* Modules load lazily, which is not allowed during capture, so every function is resolved at once. */
static TbStatus resolve_function(TbGpu *gpu, int index, TbCuModule module, TbError *error) {
    const TbKernel *kernel = &gpu->device->plan->kernels[index];
    TbStatus status = CALL(ModuleGetFunction, &gpu->functions[index], module, tb_function_of(kernel));
    if (status == TB_OK && kernel->shared_bytes > 0)
        status = CALL(FuncSetAttribute, gpu->functions[index], TB_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                      (int)kernel->shared_bytes);
    if (status != TB_OK) return TB_ERROR(error, status, "%s for the kernel %s", error->message, kernel->name);
    return reserve_stack(gpu, index, error);
}

/* It leaves the address 0 if the module has no such variable. */
static TbStatus find_variable(TbGpu *gpu, TbCuModule module, const char *name, TbCuPointer *address, TbError *error) {
    TbCuResult result = gpu->driver.ModuleGetGlobal(address, NULL, module, name);
    if (result == TB_CUDA_ERROR_NOT_FOUND) return *address = 0, TB_OK;
    return tb_driver_check(&gpu->driver, "cuModuleGetGlobal", result, error);
}

static TbStatus load_modules(TbGpu *gpu, const TbModules *modules, TbError *error) {
    const TbPlan *plan = gpu->device->plan;
    if (!gpu->functions) gpu->functions = calloc((size_t)plan->kernel_count + 1, sizeof(TbCuFunction));
    if (!gpu->functions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    gpu->first_trips = 0;
    for (int module = 0; module < modules->count; module++) {
        TB_TRY(load_module(gpu, &modules->items[module], &gpu->module, error));
        for (int i = 0; i < plan->kernel_count; i++)
            if (modules->of_kernel[i] == module) TB_TRY(resolve_function(gpu, i, gpu->module, error));
        if (modules->of_trips == module)
            TB_TRY(find_variable(gpu, gpu->module, TB_FIRST_TRIPS, &gpu->first_trips, error));
    }
    return gpu->arena ? tb_gpu_locate_env_inputs(gpu, error) : TB_OK;
}

TbStatus tb_gpu_load_some(TbGpu *gpu, TbKernelSet wanted, TbError *error) {
    TbNvrtcOrder order = {gpu->arch, gpu->member_pitch, wanted & (~gpu->loaded | TB_FOR_RANKS), .silent = gpu->loaded};
    TbModules modules;
    TbStatus status = tb_nvrtc_make_modules(gpu->device->program, gpu->device->plan, order, &modules, error);
    if (status == TB_OK) status = load_modules(gpu, &modules, error);
    if (status == TB_OK) gpu->loaded |= order.wanted;
    tb_modules_free(&modules);
    return status == TB_OK ? TB_OK : TB_NO_RESOURCE;
}

TbStatus tb_gpu_load(TbGpu *gpu, size_t member_pitch, TbError *error) {
    gpu->member_pitch = member_pitch;
    return tb_gpu_load_some(gpu, TB_FOR_TRAINING | TB_FOR_EVALUATION, error);
}

/* See <tabula/env/inputs.h>. The variable may be gone from a module in which no kernel reads an input. */
TbStatus tb_gpu_locate_env_inputs(TbGpu *gpu, TbError *error) {
    for (; gpu->device->env_inputs && gpu->located < gpu->module_count; gpu->located++) {
        TbCuPointer variable = 0, inputs = gpu->arena + gpu->device->env_inputs->offset;
        TB_TRY(find_variable(gpu, gpu->modules[gpu->located].handle, "tb_env_inputs", &variable, error));
        if (!variable) continue;
        TB_TRY(CALL(MemcpyHtoDAsync, variable, &inputs, sizeof inputs, gpu->stream));
        TB_TRY(CALL(StreamSynchronize, gpu->stream));
    }
    return TB_OK;
}

static TbStatus launch_tasks(TbGpu *gpu, int index, TbLoops loops, int tasks, int members, TbError *error) {
    const TbKernel *kernel = &gpu->device->plan->kernels[index];
    void *arguments[] = {&gpu->arena, &loops, (void *)kernel->numbers};
    return CALL(LaunchKernel, gpu->functions[index], (unsigned)tasks, 1, (unsigned)members, (unsigned)kernel->threads,
                1, 1, (unsigned)kernel->shared_bytes, gpu->stream, arguments, NULL);
}

TbStatus tb_gpu_launch(TbGpu *gpu, int index, TbLoops loops, int64_t envs, int members, TbError *error) {
    const TbKernel *kernel = &gpu->device->plan->kernels[index];
    if (!kernel->large.steps) return launch_tasks(gpu, index, loops, tb_tasks_for(kernel, envs), members, error);
    TbEnvTasks own = tb_own_env_tasks(kernel, loops, envs);
    for (; loops.launch < tb_large_launches(kernel); loops.launch++) {
        int tasks = tb_aim_launch(&loops, own);
        TB_TRY(launch_tasks(gpu, index, loops, tasks, members, error));
    }
    return TB_OK;
}

/* These are the errors of a thread that went wrong, and the environment's is the only code that no compiler wrote. */
TbStatus tb_gpu_end_call(TbStatus status, TbError *error) {
    static const char *const faults[] = {"ILLEGAL_",      "MISALIGNED_ADDRESS",   "INVALID_ADDRESS_SPACE",
                                         "INVALID_PC",    "HARDWARE_STACK_ERROR", "_ASSERT",
                                         "LAUNCH_FAILED", "LAUNCH_TIMEOUT"};
    for (size_t i = 0; status != TB_OK && tb_env_call.kind == TB_CALL_GPU && i < sizeof faults / sizeof *faults; i++)
        if (strstr(error->message, faults[i]))
            return tb_call_result(TB_ERROR(error, status, "%s; %s, and --device cpu would say where", error->message,
                                           tb_call_words("may have crashed").text));
    return tb_call_result(status);
}

TbStatus tb_gpu_close(TbGpu *gpu, TbReleases releases, TbError *error) {
    for (int i = 0; i < gpu->module_count; i++) TB_RELEASE(releases, true, ModuleUnload, gpu->modules[i].handle);
    TB_RELEASE(releases, gpu->stream, StreamDestroy, gpu->stream);
    TB_RELEASE(releases, gpu->context, DevicePrimaryCtxRelease, gpu->card);
    free(gpu->modules);
    free(gpu->functions);
    return tb_driver_check(&gpu->driver, releases.failed_call, releases.failure, error);
}
