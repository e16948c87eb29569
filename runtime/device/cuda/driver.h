/* The CUDA driver API, opened with dlopen. Its few types are spelt out, so building needs no toolkit; a test holds them
 * to the toolkit's headers. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_DRIVER_H
#define TABULA_RUNTIME_DEVICE_CUDA_DRIVER_H

#include <stddef.h>

#include <tabula/status.h>

typedef unsigned TbCuResult;
typedef unsigned long long TbCuPointer;
typedef struct CUctx_st *TbCuContext;
typedef struct CUmod_st *TbCuModule;
typedef struct CUfunc_st *TbCuFunction;
typedef struct CUstream_st *TbCuStream;
typedef struct CUevent_st *TbCuEvent;
typedef struct CUgraph_st *TbCuGraph;
typedef struct CUgraphExec_st *TbCuGraphExec;

/* The toolkit's name for each constant, and its value. Here it gets the prefix TB_. */
#define TB_DRIVER_CONSTANTS(X)                                   \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                               \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                         \
    X(CUDA_ERROR_NOT_FOUND, 500)                                 \
    X(CUDA_ERROR_NOT_READY, 600)                                 \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)          \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)          \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)        \
    X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                     \
    X(CU_LIMIT_STACK_SIZE, 0)                                    \
    X(CU_MEM_ATTACH_GLOBAL, 1)                                   \
    X(CU_STREAM_NON_BLOCKING, 1)                                 \
    X(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, 1)                    \
    X(CU_EVENT_DISABLE_TIMING, 2)

/* Each function without its prefix, the version that fixes its signature, and its parameters. */
#define TB_DRIVER_FUNCTIONS(X)                                                                                  \
    X(GetErrorName, 6000, (TbCuResult, const char **))                                                          \
    X(Init, 2000, (unsigned))                                                                                   \
    X(DriverGetVersion, 2020, (int *))                                                                          \
    X(DeviceGet, 2000, (int *, int))                                                                            \
    X(DeviceGetCount, 2000, (int *))                                                                            \
    X(DeviceGetName, 2000, (char *, int, int))                                                                  \
    X(DeviceGetAttribute, 2000, (int *, unsigned, int))                                                         \
    X(DevicePrimaryCtxRetain, 7000, (TbCuContext *, int))                                                       \
    X(DevicePrimaryCtxRelease, 11000, (int))                                                                    \
    X(CtxSetCurrent, 4000, (TbCuContext))                                                                       \
    X(CtxSetLimit, 3010, (unsigned, size_t))                                                                    \
    X(MemGetInfo, 3020, (size_t *, size_t *))                                                                   \
    X(MemAlloc, 3020, (TbCuPointer *, size_t))                                                                  \
    X(MemAllocManaged, 6000, (TbCuPointer *, size_t, unsigned))                                                 \
    X(MemFree, 3020, (TbCuPointer))                                                                             \
    X(MemHostAlloc, 2020, (void **, size_t, unsigned))                                                          \
    X(MemFreeHost, 2000, (void *))                                                                              \
    X(MemcpyHtoDAsync, 3020, (TbCuPointer, const void *, size_t, TbCuStream))                                   \
    X(MemcpyDtoHAsync, 3020, (void *, TbCuPointer, size_t, TbCuStream))                                         \
    X(MemcpyDtoDAsync, 3020, (TbCuPointer, TbCuPointer, size_t, TbCuStream))                                    \
    X(MemsetD8Async, 3020, (TbCuPointer, unsigned char, size_t, TbCuStream))                                    \
    X(MemsetD32Async, 3020, (TbCuPointer, unsigned, size_t, TbCuStream))                                        \
    X(ModuleLoadData, 2000, (TbCuModule *, const void *))                                                       \
    X(ModuleUnload, 2000, (TbCuModule))                                                                         \
    X(ModuleGetFunction, 2000, (TbCuFunction *, TbCuModule, const char *))                                      \
    X(ModuleGetGlobal, 3020, (TbCuPointer *, size_t *, TbCuModule, const char *))                               \
    X(FuncGetAttribute, 2020, (int *, unsigned, TbCuFunction))                                                  \
    X(FuncSetAttribute, 9000, (TbCuFunction, unsigned, int))                                                    \
    X(LaunchKernel, 4000,                                                                                       \
      (TbCuFunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, TbCuStream, void **, \
       void **))                                                                                                \
    X(StreamCreate, 2000, (TbCuStream *, unsigned))                                                             \
    X(StreamDestroy, 4000, (TbCuStream))                                                                        \
    X(StreamQuery, 2000, (TbCuStream))                                                                          \
    X(StreamSynchronize, 2000, (TbCuStream))                                                                    \
    X(StreamBeginCapture, 10010, (TbCuStream, unsigned))                                                        \
    X(StreamEndCapture, 10000, (TbCuStream, TbCuGraph *))                                                       \
    X(GraphInstantiateWithFlags, 11040, (TbCuGraphExec *, TbCuGraph, unsigned long long))                       \
    X(GraphLaunch, 10000, (TbCuGraphExec, TbCuStream))                                                          \
    X(GraphDestroy, 10000, (TbCuGraph))                                                                         \
    X(GraphExecDestroy, 10000, (TbCuGraphExec))                                                                 \
    X(EventCreate, 2000, (TbCuEvent *, unsigned))                                                               \
    X(EventDestroy, 4000, (TbCuEvent))                                                                          \
    X(EventRecord, 2000, (TbCuEvent, TbCuStream))                                                               \
    X(EventElapsedTime, 2000, (float *, TbCuEvent, TbCuEvent))                                                  \
    X(EventQuery, 2000, (TbCuEvent))                                                                            \
    X(EventSynchronize, 2000, (TbCuEvent))

#define TB_DECLARE_CONSTANT(name, value) TB_##name = (value),
enum { TB_DRIVER_CONSTANTS(TB_DECLARE_CONSTANT) };

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TB_DECLARE_FUNCTION(name, version, parameters) TbCuResult(*name) parameters;
typedef struct {
    TB_DRIVER_FUNCTIONS(TB_DECLARE_FUNCTION)
} TbDriver;

/* Loads libcuda.so.1, which then stays loaded, and resolves every function. */
TbStatus tb_driver_open(TbDriver *driver, TbError *error);

/* TB_OK for a result of 0, and otherwise a failure that names `call` and the result. */
TbStatus tb_driver_check(const TbDriver *driver, const char *call, TbCuResult result, TbError *error);

/* Calls the driver and gives a status, where `error` is in scope. */
#define TB_DRIVER_CALL(driver, name, ...) tb_driver_check(driver, "cu" #name, (driver)->name(__VA_ARGS__), error)

/* `arch` is 90 for sm_90. */
TbStatus tb_driver_identify(const TbDriver *driver, int card, char *name, int name_size, int *arch, TbError *error);

/* Ends a stream's capture and instantiates its graph. `queued` is the status of the work that was captured: only ending
 * a capture frees the stream, so it is ended even after a failure. */
TbStatus tb_driver_end_capture(const TbDriver *driver, TbCuStream stream, TbStatus queued, TbCuGraph *graph,
                               TbCuGraphExec *replay, TbError *error);

/* Calls that release things go on after a failure, and keep the first. */
typedef struct {
    const TbDriver *driver;
    const char *failed_call;
    TbCuResult failure;
} TbReleases;

static inline void tb_note_release(TbReleases *releases, const char *call, TbCuResult result) {
    if (result && !releases->failure) *releases = (TbReleases){releases->driver, call, result};
}

#define TB_RELEASE(releases, taken, name, handle) \
    tb_note_release(&(releases), "cu" #name, (taken) ? (releases).driver->name(handle) : 0)

#endif
