/* Start-up, devices and contexts, handles, injected failures and the report. */
#include "driver.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const handle_names[] = {
    "device allocation", "pinned allocation", "module", "stream", "event", "graph", "executable graph", "communicator"};

Counters sim_counters;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Device devices[MOST_DEVICES];
static pid_t owner; /* the process that called cuInit */
static bool used;   /* beyond cuInit, which NVRTC calls too unless it is given --no-cache */
static const char *call_in_progress;
static _Thread_local Device *current;

Device *sim_device(void) { return current; }

int sim_driver_version(void) {
    const char *text = getenv("GPUSIM_DRIVER");
    if (!text || !*text) return NEWEST_DRIVER;
    char *end;
    long major = strtol(text, &end, 10), minor = *end == '.' ? strtol(end + 1, &end, 10) : 0;
    if (!*end && major >= 12 && major < 100 && minor >= 0 && minor < 100) return (int)(1000 * major + 10 * minor);
    sim_say("GPUSIM_DRIVER=%s is not a version of CUDA from 12.0 on", text);
    return 0;
}

CUresult sim_refuse(CUresult code, const char *format, ...) {
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sim_say("%s: %s", call_in_progress, cause);
    return code;
}

/* ---- Entering a call ---- */

/* The length of a name without the suffix that cuda.h adds by macro. */
static size_t stem_length(const char *function) {
    const char *flags = strstr(function, "WithFlags");
    return flags ? (size_t)(flags - function) : strcspn(function, "_");
}

bool sim_must_fail(const char *function) {
    size_t length = stem_length(function);
    return sim_settings.calls_to_failure && length == stem_length(sim_settings.failing) &&
           strncmp(function, sim_settings.failing, length) == 0 && --sim_settings.calls_to_failure == 0;
}

static CUresult injected_failure(const char *function) {
    if (!sim_must_fail(function)) return CUDA_SUCCESS;
    CUresult code = strstr(function, "Alloc") ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN;
    if (strcmp(function, "cuInit") == 0) code = CUDA_ERROR_NO_DEVICE;
    if (strcmp(function, "cuStreamEndCapture") == 0) code = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    return sim_refuse(code, "failing as GPUSIM_FAIL asks");
}

static CUresult check_process(void) {
    if (!owner || owner == getpid()) return CUDA_SUCCESS;
    return sim_refuse(CUDA_ERROR_NOT_INITIALIZED, "this process was forked after its parent called cuInit");
}

CUresult sim_enter(const char *function, Needs needs) {
    pthread_mutex_lock(&lock);
    call_in_progress = function;
    used |= strcmp(function, "cuInit") != 0;
    if (needs == NEEDS_NOTHING) return CUDA_SUCCESS;
    if (!owner || check_process() != CUDA_SUCCESS) return CUDA_ERROR_NOT_INITIALIZED;
    if (needs >= NEEDS_CONTEXT && (!current || !current->references))
        return sim_refuse(CUDA_ERROR_INVALID_CONTEXT, "this thread has no current context");
    if (needs >= NEEDS_HEALTH && current->fault) return current->fault;
    CUresult status = injected_failure(function);
    return status == CUDA_SUCCESS && needs >= NEEDS_QUIET ? sim_check_captures(needs) : status;
}

void sim_leave(const CUresult *entered) {
    (void)entered;
    pthread_mutex_unlock(&lock);
}

/* ---- Handles ---- */

void sim_add_handle(HandleKind kind, void *object, size_t size, void (*destroy)(void *object)) {
    static uint64_t serial;
    *PUSH(current->handles) = (Handle){kind, object, size, destroy, ++serial};
    if (kind == HANDLE_MEMORY) current->memory_used += size;
}

const Handle *sim_find_handle(HandleKind kind, const void *object) {
    for (uint32_t index = 0; index < current->handles.count; index++) {
        const Handle *handle = &current->handles.items[index];
        if (handle->kind == kind && handle->object == object) return handle;
    }
    return NULL;
}

CUresult sim_require_handle(HandleKind kind, const void *object) {
    if (sim_find_handle(kind, object)) return CUDA_SUCCESS;
    return sim_refuse(kind <= HANDLE_HOST_MEMORY ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_HANDLE,
                      "that is not a live %s", handle_names[kind]);
}

CUresult sim_destroy_handle(HandleKind kind, const void *object) {
    const Handle *found = sim_find_handle(kind, object);
    if (!found) return sim_require_handle(kind, object);
    Handle handle = *found;
    current->handles.items[found - current->handles.items] = current->handles.items[--current->handles.count];
    if (kind == HANDLE_MEMORY) current->memory_used -= handle.size;
    handle.destroy(handle.object);
    return current->fault;
}

static void count_leaks(const Device *device) {
    for (uint32_t index = 0; index < device->handles.count; index++)
        sim_say("leaked handle: %s", handle_names[device->handles.items[index].kind]);
    sim_counters.leaked_handles += device->handles.count;
}

/* ---- Start and end ---- */

static CUresult find_devices(void) {
    CUresult status = sim_read_settings();
    for (int index = 0; status == CUDA_SUCCESS && index < sim_settings.device_count; index++)
        devices[index] = (Device){sim_settings.architecture, sim_settings.cards[index], .memory = sim_settings.memory};
    return status;
}

static bool any_context(void) {
    for (int index = 0; index < sim_settings.device_count; index++)
        if (devices[index].references) return true;
    return false;
}

/* The settings are read again whenever no context is alive, so that one process can try several devices. */
CUresult cuInit(unsigned int Flags) {
    ENTER(NEEDS_NOTHING);
    if (check_process() != CUDA_SUCCESS) return CUDA_ERROR_NOT_INITIALIZED;
    CUresult status = Flags ? CUDA_ERROR_INVALID_VALUE : any_context() ? CUDA_SUCCESS : find_devices();
    if (status != CUDA_SUCCESS) return status;
    owner = getpid();
    return injected_failure(__func__);
}

static void write_report(void) {
    FILE *file = fopen(sim_settings.report, "w");
    const char *separator = "{";
#define X(name)                                                                                   \
    if (file) (void)fprintf(file, "%s\n  \"" #name "\": %" PRIu64, separator, sim_counters.name); \
    separator = ",";
    COUNTERS(X)
#undef X
    (void)separator;
    if (file) (void)fputs("\n}\n", file);
    if (!file || fclose(file) != 0) sim_say("cannot write the report to %s", sim_settings.report);
}

__attribute__((destructor)) static void finish(void) {
    if (owner != getpid()) return;
    for (int index = 0; index < sim_settings.device_count; index++) {
        count_leaks(&devices[index]);
        if (!devices[index].references) continue;
        sim_say("leaked handle: primary context");
        sim_counters.leaked_handles++;
    }
    if (*sim_settings.report && used) write_report();
}

/* ---- Devices ---- */

#define ENTER_DEVICE(ordinal, pointer)                                                             \
    ENTER(NEEDS_INIT);                                                                             \
    if ((ordinal) < 0 || (ordinal) >= sim_settings.device_count) return CUDA_ERROR_INVALID_DEVICE; \
    if (!(pointer)) return CUDA_ERROR_INVALID_VALUE

CUresult cuDriverGetVersion(int *driverVersion) {
    ENTER(owner ? NEEDS_INIT : NEEDS_NOTHING);
    if (!driverVersion) return CUDA_ERROR_INVALID_VALUE;
    *driverVersion = sim_driver_version();
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER_DEVICE(0, count);
    *count = sim_settings.device_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER_DEVICE(ordinal, device);
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    ENTER_DEVICE(dev, name && len > 0);
    (void)snprintf(name, (size_t)len, "simulated sm_%d GPU", devices[dev].architecture->number);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev) {
    ENTER_DEVICE(dev, uuid);
    *uuid = (CUuuid){"simulated GPU"};
    uuid->bytes[15] = (char)devices[dev].card;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *pciBusId, int len, CUdevice dev) {
    ENTER_DEVICE(dev, pciBusId && len > 0);
    (void)snprintf(pciBusId, (size_t)len, "0000:%02X:00.0", devices[dev].card + 1);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
    ENTER_DEVICE(dev, bytes);
    *bytes = devices[dev].memory;
    return CUDA_SUCCESS;
}

/* Negative for what the simulator does not know, such as a clock rate. */
static int attribute_value(const Architecture *architecture, CUdevice_attribute attribute) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return architecture->number / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return architecture->number % 10;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return architecture->processors;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return architecture->processor_threads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR: return architecture->processor_blocks;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return 48 * 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return architecture->block_shared_kib * 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return architecture->processor_shared_kib * 1024;
    case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK:
        return (architecture->processor_shared_kib - architecture->block_shared_kib) * 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return INT32_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return 65535;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR:
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: return 65536;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return LANES;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING: return 1;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED:
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH: return 0;
    default: return -1;
    }
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    ENTER_DEVICE(dev, pi);
    int value = attribute_value(devices[dev].architecture, attrib);
    if (value < 0) return sim_refuse(CUDA_ERROR_INVALID_VALUE, "attribute %d is not simulated", (int)attrib);
    *pi = value;
    return CUDA_SUCCESS;
}

/* ---- Contexts ---- */

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    ENTER_DEVICE(dev, pctx);
    if (!devices[dev].references++) sim_order_open(&devices[dev].order, sim_settings.overlap);
    *pctx = &devices[dev];
    return CUDA_SUCCESS;
}

/* The context would free what is left in it, but a program that relies on that would leak inside a larger one. */
CUresult cuDevicePrimaryCtxRelease(CUdevice dev) {
    ENTER_DEVICE(dev, true);
    Device *device = &devices[dev];
    if (!device->references) return sim_refuse(CUDA_ERROR_INVALID_CONTEXT, "the context is not retained");
    if (--device->references) return CUDA_SUCCESS;
    count_leaks(device);
    sim_wait_for_all(device);
    for (uint32_t index = 0; index < device->handles.count; index++)
        device->handles.items[index].destroy(device->handles.items[index].object);
    free(device->handles.items);
    free(device->deliveries.items);
    sim_order_close(&device->order);
    *device = (Device){device->architecture, device->card, .memory = device->memory};
    if (!any_context()) sim_release_machine();
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext ctx) {
    ENTER(NEEDS_INIT);
    bool known = !ctx;
    for (int index = 0; index < sim_settings.device_count; index++) known |= ctx == &devices[index];
    if (!known) return sim_refuse(CUDA_ERROR_INVALID_CONTEXT, "that is not a context");
    current = ctx;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
    ENTER_DEVICE(0, pctx);
    *pctx = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    ENTER(NEEDS_NO_CAPTURE);
    sim_wait_for_all(current);
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize_v2(CUcontext ctx) {
    Device *before = current;
    CUresult status = ctx ? cuCtxSetCurrent(ctx) : CUDA_SUCCESS;
    if (status == CUDA_SUCCESS) status = cuCtxSynchronize();
    current = before;
    return status;
}
