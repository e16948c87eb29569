/* Modules, their kernels' attributes, and launches. */
#include "driver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void destroy_module(void *object) {
    Module *module = object;
    const char *profile = getenv("GPUSIM_PROFILE");
    for (uint32_t index = 0; profile && *profile && index < module->functions.count; index++) {
        const Function *kernel = &module->functions.items[index];
        const Counters *cost = &kernel->counters;
        if (!cost->kernel_launches) continue;
        sim_say("%s: %" PRIu64 " launches, %" PRIu64 " warp instructions, %" PRIu64 " mma, %" PRIu64
                " global bytes (distinct %" PRIu64 "), %" PRIu64 " shared wavefronts (ideal %" PRIu64 ")",
                kernel->name, cost->kernel_launches, cost->warp_instructions, cost->mma_instructions,
                cost->global_bytes, cost->distinct_global_bytes, cost->shared_wavefronts,
                cost->shared_wavefronts_ideal);
    }
    sim_module_destroy(module);
}

/* CUDA 12 has PTX 8, and 13 has PTX 9. Minor versions are not compared. */
static bool is_newer_than_driver(const char *ptx) {
    const char *version = strstr(ptx, ".version ");
    return version && strtol(version + strlen(".version "), NULL, 10) + 4 > sim_driver_version() / 1000;
}

static CUresult load_module(CUmodule *handle, const char *image, LoadError *error) {
    if (!handle || !image) return CUDA_ERROR_INVALID_VALUE;
    /* A cubin or a fat binary. This is the expected way to be offered PTX, so it passes in silence. */
    if (strncmp(image, "\177ELF", 4) == 0 || strncmp(image, "\x50\xED\x55\xBA", 4) == 0)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (is_newer_than_driver(image))
        return sim_refuse(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver");
    Module *module = sim_module_parse(image, sim_device()->architecture->number, error);
    if (!module) return sim_refuse((CUresult)error->code, "%s", error->message);
    sim_add_handle(HANDLE_MODULE, module, 0, destroy_module);
    *handle = (CUmodule)module;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    ENTER(NEEDS_QUIET);
    return load_module(module, image, &(LoadError){0});
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned int numOptions, CUjit_option *options,
                            void **optionValues) {
    ENTER(NEEDS_QUIET);
    LoadError error = {0};
    CUresult status = load_module(module, image, &error);
    for (unsigned log = 0; log < numOptions; log++) {
        bool errors = options[log] == CU_JIT_ERROR_LOG_BUFFER;
        if (!errors && options[log] != CU_JIT_INFO_LOG_BUFFER) continue;
        CUjit_option size_option = errors ? CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES : CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
        for (unsigned size = 0; size < numOptions; size++)
            if (options[size] == size_option)
                (void)snprintf(optionValues[log], (uint32_t)(uintptr_t)optionValues[size], "%s",
                               errors ? error.message : "");
    }
    return status;
}

CUresult cuModuleUnload(CUmodule hmod) {
    ENTER(NEEDS_CONTEXT);
    CUresult status = sim_check_captures(NEEDS_QUIET);
    if (status != CUDA_SUCCESS) return status;
    sim_wait_for_all(sim_device()); /* so no later race is with a kernel whose name is gone */
    return sim_destroy_handle(HANDLE_MODULE, hmod);
}

/* Hardware loads a kernel lazily at this point, which a capture does not allow. */
CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    ENTER(NEEDS_QUIET);
    CUresult status = hfunc && name ? sim_require_handle(HANDLE_MODULE, hmod) : CUDA_ERROR_INVALID_VALUE;
    if (status != CUDA_SUCCESS) return status;
    const Module *module = (const Module *)hmod;
    for (uint32_t index = 0; index < module->functions.count; index++) {
        Function *function = &module->functions.items[index];
        if (!function->is_kernel || strcmp(function->name, name) != 0) continue;
        *hfunc = (CUfunction)function;
        return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetGlobal(CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name) {
    ENTER(NEEDS_QUIET);
    CUresult status = name ? sim_require_handle(HANDLE_MODULE, hmod) : CUDA_ERROR_INVALID_VALUE;
    if (status != CUDA_SUCCESS) return status;
    const Module *module = (const Module *)hmod;
    for (uint32_t index = 0; index < module->globals.count; index++) {
        const GlobalVariable *variable = &module->globals.items[index];
        if (strcmp(variable->name, name) != 0) continue;
        if (dptr) *dptr = variable->region->address;
        if (bytes) *bytes = variable->region->size;
        return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
}

/* The serial number of the live module that holds a kernel, or 0. */
static uint64_t module_serial(const void *kernel) {
    const Device *device = sim_device();
    for (uint32_t index = 0; index < device->handles.count; index++) {
        const Handle *handle = &device->handles.items[index];
        if (handle->kind != HANDLE_MODULE) continue;
        const Module *module = handle->object;
        if ((uintptr_t)kernel - (uintptr_t)module->functions.items < module->functions.count * sizeof(Function))
            return handle->serial;
    }
    return 0;
}

static CUresult refuse_kernel(void) { return sim_refuse(CUDA_ERROR_INVALID_HANDLE, "the kernel is in no live module"); }

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
    ENTER(NEEDS_QUIET);
    if (!module_serial(hfunc)) return refuse_kernel();
    Function *kernel = (Function *)hfunc;
    if (attrib == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT && value >= -1 && value <= 100)
        return CUDA_SUCCESS;
    if (attrib != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0) return CUDA_ERROR_INVALID_VALUE;
    const Architecture *architecture = sim_device()->architecture;
    if ((uint32_t)value + kernel->static_shared > (uint32_t)architecture->block_shared_kib * 1024)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE,
                          "too much shared memory: kernel %s asks for %d bytes beside %u static; sm_%d has %d KiB",
                          kernel->name, value, kernel->static_shared, architecture->number,
                          architecture->block_shared_kib);
    kernel->max_dynamic_shared = (uint32_t)value;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
    ENTER(NEEDS_HEALTH);
    if (!module_serial(hfunc)) return refuse_kernel();
    if (!pi) return CUDA_ERROR_INVALID_VALUE;
    const Function *kernel = (const Function *)hfunc;
    switch (attrib) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *pi = (int)kernel->max_threads; break;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *pi = (int)kernel->static_shared; break;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: *pi = (int)kernel->max_dynamic_shared; break;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *pi = (int)sim_stack_of(kernel).bytes; break;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: *pi = kernel->module->target; break;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: *pi = sim_device()->architecture->number; break;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: *pi = 0; break; /* only ptxas knows */
    default: return sim_refuse(CUDA_ERROR_INVALID_VALUE, "attribute %d is not simulated", (int)attrib);
    }
    return CUDA_SUCCESS;
}

static CUresult check_shape(const Launch *launch) {
    static const uint32_t max_grid[] = {INT32_MAX, 65535, 65535};
    static const uint32_t max_block[] = {1024, 1024, 64};
    const Function *kernel = launch->kernel;
    const uint32_t *grid = launch->grid;
    const uint32_t *block = launch->block;
    bool valid = (uint64_t)block[0] * block[1] * block[2] <= kernel->max_threads;
    for (int axis = 0; axis < 3; axis++)
        valid &= grid[axis] - 1 < max_grid[axis] && block[axis] - 1 < max_block[axis] &&
                 (!kernel->required_block[axis] || kernel->required_block[axis] == block[axis]);
    if (!valid)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "kernel %s cannot run %ux%ux%u blocks of %ux%ux%u threads",
                          kernel->name, grid[0], grid[1], grid[2], block[0], block[1], block[2]);
    if (launch->dynamic_shared > kernel->max_dynamic_shared)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE,
                          "too much shared memory: kernel %s asks for %u bytes, but its attribute allows %u",
                          kernel->name, launch->dynamic_shared, kernel->max_dynamic_shared);
    return CUDA_SUCCESS;
}

static CUresult copy_arguments(const Launch *launch, void **arguments, void **extra) {
    const Function *kernel = launch->kernel;
    if (arguments && !extra) {
        for (uint32_t index = 0; index < kernel->parameters.count; index++) {
            const Parameter *parameter = &kernel->parameters.items[index];
            memcpy(launch->parameters + parameter->offset, arguments[index], parameter->size);
        }
        return CUDA_SUCCESS;
    }
    const void *buffer = NULL;
    size_t size = 0;
    for (; extra && extra[0]; extra += 2) {
        if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) buffer = extra[1];
        if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) size = *(const size_t *)extra[1];
    }
    if (arguments || (buffer ? size : 0) < kernel->parameter_size)
        return sim_refuse(CUDA_ERROR_INVALID_VALUE, "kernel %s needs its arguments, given one way", kernel->name);
    if (buffer) memcpy(launch->parameters, buffer, kernel->parameter_size);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY, unsigned int gridDimZ,
                        unsigned int blockDimX, unsigned int blockDimY, unsigned int blockDimZ,
                        unsigned int sharedMemBytes, CUstream hStream, void **kernelParams, void **extra) {
    ENTER(NEEDS_HEALTH);
    Work work = {.kind = WORK_KERNEL,
                 .launch = {(Function *)f,
                            {gridDimX, gridDimY, gridDimZ},
                            {blockDimX, blockDimY, blockDimZ},
                            sharedMemBytes,
                            NULL},
                 .module_serial = module_serial(f)};
    if (!work.module_serial) return refuse_kernel();
    CUresult status = check_shape(&work.launch);
    if (status == CUDA_SUCCESS) status = sim_prepare_stack(work.launch.kernel);
    if (status != CUDA_SUCCESS) return status;
    work.size = work.launch.kernel->parameter_size + sizeof(uint32_t); /* a narrow load reads a whole word */
    work.launch.parameters = sim_allocate(work.size);
    status = copy_arguments(&work.launch, kernelParams, extra);
    if (status == CUDA_SUCCESS) status = sim_submit(hStream, &work);
    free(work.launch.parameters);
    return status;
}

/* As on hardware, the launch itself succeeds and a later call reports the fault. */
CUresult sim_run_kernel(const Work *work, Actor actor) {
    if (module_serial(work->launch.kernel) != work->module_serial) return refuse_kernel();
    Counters cost = {0};
    actor.name = work->launch.kernel->name;
    sim_device()->fault = (CUresult)sim_run(&work->launch, sim_watched(&actor), &cost, sim_settings.counts_traffic);
#define X(name)                     \
    sim_counters.name += cost.name; \
    work->launch.kernel->counters.name += cost.name;
    COUNTERS(X)
#undef X
    return CUDA_SUCCESS;
}
