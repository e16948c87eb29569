/* Finds entry points by name and version, and names errors. */
#include "driver.h"

typedef void (*Entry)(void);

/* Before version 12000, this name took a node and a log in place of flags. */
EXPORTED CUresult cuGraphInstantiate_v2(CUgraphExec *executable, CUgraph graph, CUgraphNode *node, char *log,
                                        size_t log_size) {
    if (node) *node = NULL;
    if (log && log_size) *log = '\0';
    return cuGraphInstantiateWithFlags(executable, graph, 0);
}

/* `since` is the first version with the signature that is here. The name is quoted before cuda.h's macros add a
 * suffix to the function. Of two rows with one name, the newer comes first. */
#define ENTRY(name, since) \
    { #name, since, (Entry)(name) }
static const struct {
    const char *name;
    int since;
    Entry entry;
} entries[] = {
    ENTRY(cuInit, 2000),
    ENTRY(cuDriverGetVersion, 2020),
    ENTRY(cuGetProcAddress, 12000),
    ENTRY(cuGetErrorName, 6000),
    ENTRY(cuGetErrorString, 6000),
    ENTRY(cuDeviceGet, 2000),
    ENTRY(cuDeviceGetCount, 2000),
    ENTRY(cuDeviceGetName, 2000),
    ENTRY(cuDeviceGetUuid, 11040),
    ENTRY(cuDeviceGetPCIBusId, 4010),
    ENTRY(cuDeviceGetAttribute, 2000),
    ENTRY(cuDeviceTotalMem, 3020),
    ENTRY(cuDevicePrimaryCtxRetain, 7000),
    ENTRY(cuDevicePrimaryCtxRelease, 7000),
    ENTRY(cuCtxSetCurrent, 4000),
    ENTRY(cuCtxGetCurrent, 4000),
    ENTRY(cuCtxSetLimit, 3010),
    {"cuCtxSynchronize", 13000, (Entry)cuCtxSynchronize_v2},
    ENTRY(cuCtxSynchronize, 2000),
    ENTRY(cuModuleLoadData, 2000),
    ENTRY(cuModuleLoadDataEx, 2010),
    ENTRY(cuModuleUnload, 2000),
    ENTRY(cuModuleGetFunction, 2000),
    ENTRY(cuModuleGetGlobal, 3020),
    ENTRY(cuFuncSetAttribute, 9000),
    ENTRY(cuFuncGetAttribute, 2020),
    ENTRY(cuLaunchKernel, 4000),
    ENTRY(cuMemGetInfo, 3020),
    ENTRY(cuMemAlloc, 3020),
    ENTRY(cuMemAllocManaged, 6000),
    ENTRY(cuMemFree, 3020),
    ENTRY(cuMemAllocHost, 3020),
    ENTRY(cuMemHostAlloc, 2020),
    ENTRY(cuMemFreeHost, 2000),
    ENTRY(cuMemcpyHtoD, 3020),
    ENTRY(cuMemcpyDtoH, 3020),
    ENTRY(cuMemcpyDtoD, 3020),
    ENTRY(cuMemcpyHtoDAsync, 3020),
    ENTRY(cuMemcpyDtoHAsync, 3020),
    ENTRY(cuMemcpyDtoDAsync, 3020),
    ENTRY(cuMemsetD8, 3020),
    ENTRY(cuMemsetD32, 3020),
    ENTRY(cuMemsetD8Async, 3020),
    ENTRY(cuMemsetD32Async, 3020),
    ENTRY(cuStreamCreate, 2000),
    ENTRY(cuStreamDestroy, 4000),
    ENTRY(cuStreamSynchronize, 2000),
    ENTRY(cuStreamQuery, 2000),
    ENTRY(cuStreamWaitEvent, 3020),
    ENTRY(cuStreamBeginCapture, 10010),
    ENTRY(cuStreamEndCapture, 10000),
    ENTRY(cuStreamIsCapturing, 10000),
    ENTRY(cuEventCreate, 2000),
    ENTRY(cuEventDestroy, 4000),
    ENTRY(cuEventRecord, 2000),
    ENTRY(cuEventQuery, 2000),
    ENTRY(cuEventSynchronize, 2000),
    ENTRY(cuEventElapsedTime, 2000),
    ENTRY(cuGraphGetNodes, 10000),
    ENTRY(cuGraphNodeGetType, 10000),
    {"cuGraphInstantiate", 10000, (Entry)cuGraphInstantiate_v2},
    ENTRY(cuGraphInstantiateWithFlags, 11040),
    ENTRY(cuGraphUpload, 11010),
    ENTRY(cuGraphLaunch, 10000),
    ENTRY(cuGraphDestroy, 10000),
    ENTRY(cuGraphExecDestroy, 10000),
};

static const char *const nccl_entries[] = {
    "ncclGetVersion",        "ncclGetUniqueId", "ncclCommInitRank", "ncclCommDestroy", "ncclCommAbort",
    "ncclCommGetAsyncError", "ncclAllReduce",   "ncclAllGather",    "ncclGroupStart",  "ncclGroupEnd"};

bool sim_is_entry_point(const char *name) {
    for (size_t index = 0; index < COUNT_OF(nccl_entries); index++)
        if (strcmp(nccl_entries[index], name) == 0) return true;
    size_t length = strcspn(name, "_");
    for (size_t index = 0; index < COUNT_OF(entries); index++)
        if (strlen(entries[index].name) == length && strncmp(entries[index].name, name, length) == 0) return true;
    return false;
}

/* As with a real driver, a name that is not found is success and a null pointer. */
CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *symbolStatus) {
    ENTER(NEEDS_NOTHING);
    sim_read_early_settings();
    if (sim_must_fail(__func__)) return sim_refuse(CUDA_ERROR_UNKNOWN, "failing as GPUSIM_FAIL asks");
    if (!symbol || !pfn || cudaVersion > sim_driver_version() || flags > CU_GET_PROC_ADDRESS_LEGACY_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    CUdriverProcAddressQueryResult outcome = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    *pfn = NULL;
    for (size_t index = 0; index < COUNT_OF(entries) && !*pfn; index++) {
        if (strcmp(entries[index].name, symbol) != 0) continue;
        bool known = cudaVersion >= entries[index].since;
        outcome = known ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
        if (known) memcpy(pfn, &entries[index].entry, sizeof *pfn);
    }
    if (symbolStatus) *symbolStatus = outcome;
    return CUDA_SUCCESS;
}

/* NVRTC asks whichever libcuda it finds for a private table, to reach the driver's cache, and crashes if this
 * function is missing. */
CUresult cuGetExportTable(const void **ppExportTable, const CUuuid *pExportTableId) {
    (void)ppExportTable;
    (void)pExportTableId;
    return CUDA_ERROR_NOT_FOUND;
}

#define ERROR(name, text) \
    { CUDA_##name, "CUDA_" #name, text }
static const struct {
    CUresult code;
    const char *name;
    const char *text;
} errors[] = {
    ERROR(SUCCESS, "no error"),
    ERROR(ERROR_INVALID_VALUE, "invalid argument"),
    ERROR(ERROR_OUT_OF_MEMORY, "out of memory"),
    ERROR(ERROR_NOT_INITIALIZED, "the driver is not initialised"),
    ERROR(ERROR_NO_DEVICE, "no CUDA device"),
    ERROR(ERROR_INVALID_DEVICE, "invalid device ordinal"),
    ERROR(ERROR_INVALID_IMAGE, "invalid kernel image"),
    ERROR(ERROR_INVALID_CONTEXT, "invalid context"),
    ERROR(ERROR_NO_BINARY_FOR_GPU, "no binary for this GPU"),
    ERROR(ERROR_INVALID_PTX, "the PTX cannot be compiled"),
    ERROR(ERROR_UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver"),
    ERROR(ERROR_INVALID_HANDLE, "invalid handle"),
    ERROR(ERROR_ILLEGAL_STATE, "the operation is not allowed in this state"),
    ERROR(ERROR_NOT_FOUND, "symbol not found"),
    ERROR(ERROR_NOT_READY, "not ready"),
    ERROR(ERROR_ILLEGAL_ADDRESS, "a kernel made an illegal memory access"),
    ERROR(ERROR_LAUNCH_TIMEOUT, "a kernel timed out"),
    ERROR(ERROR_ASSERT, "an assertion failed in a kernel"),
    ERROR(ERROR_ILLEGAL_INSTRUCTION, "a kernel ran an illegal instruction"),
    ERROR(ERROR_MISALIGNED_ADDRESS, "a kernel used a misaligned address"),
    ERROR(ERROR_LAUNCH_FAILED, "a kernel failed"),
    ERROR(ERROR_STREAM_CAPTURE_UNSUPPORTED, "the operation is not allowed during a capture"),
    ERROR(ERROR_STREAM_CAPTURE_INVALIDATED, "an earlier error invalidated the capture"),
    ERROR(ERROR_STREAM_CAPTURE_MERGE, "the operation would merge two captures"),
    ERROR(ERROR_STREAM_CAPTURE_UNMATCHED, "the capture did not begin in this stream"),
    ERROR(ERROR_STREAM_CAPTURE_UNJOINED, "the capture has a fork that was not joined"),
    ERROR(ERROR_STREAM_CAPTURE_ISOLATION, "the capture would depend on work outside it"),
    ERROR(ERROR_STREAM_CAPTURE_IMPLICIT, "the legacy stream would depend on a capture"),
    ERROR(ERROR_CAPTURED_EVENT, "the event was last recorded in a capture"),
    ERROR(ERROR_STREAM_CAPTURE_WRONG_THREAD, "another thread began the capture"),
    ERROR(ERROR_UNKNOWN, "unknown error"),
};

static CUresult describe(CUresult code, const char **text, bool name) {
    if (!text) return CUDA_ERROR_INVALID_VALUE;
    *text = NULL;
    for (size_t index = 0; index < COUNT_OF(errors); index++)
        if (errors[index].code == code) *text = name ? errors[index].name : errors[index].text;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **pStr) { return describe(error, pStr, true); }
CUresult cuGetErrorString(CUresult error, const char **pStr) { return describe(error, pStr, false); }
