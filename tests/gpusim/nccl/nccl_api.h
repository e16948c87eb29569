/* The part of NCCL's API that the stand-in has, spelt out so that building needs no nccl.h. After the real header, this
 * one only checks itself against it. */
#ifndef GPUSIM_NCCL_API_H
#define GPUSIM_NCCL_API_H

#include <stddef.h>

#define NCCL_RESULTS(X)          \
    X(ncclSuccess, 0)            \
    X(ncclUnhandledCudaError, 1) \
    X(ncclSystemError, 2)        \
    X(ncclInternalError, 3)      \
    X(ncclInvalidArgument, 4)    \
    X(ncclInvalidUsage, 5)       \
    X(ncclRemoteError, 6)
#define NCCL_OPERATORS(X) \
    X(ncclSum, 0)         \
    X(ncclMax, 2)         \
    X(ncclMin, 3)
#define NCCL_TYPES(X) \
    X(ncclInt8, 0)    \
    X(ncclUint8, 1)   \
    X(ncclInt32, 2)   \
    X(ncclUint32, 3)  \
    X(ncclInt64, 4)   \
    X(ncclUint64, 5)  \
    X(ncclFloat32, 7) \
    X(ncclFloat64, 8)

#ifdef NCCL_H_
#define X(name, value) _Static_assert((name) == (value), #name);
NCCL_RESULTS(X)
NCCL_OPERATORS(X)
NCCL_TYPES(X)
#else
#define X(name, value) name = (value),
typedef enum { NCCL_RESULTS(X) } ncclResult_t;
typedef enum { NCCL_OPERATORS(X) } ncclRedOp_t;
typedef enum { NCCL_TYPES(X) } ncclDataType_t;
typedef struct ncclComm *ncclComm_t;
typedef struct {
    char internal[128];
} ncclUniqueId;
#endif
#undef X
_Static_assert(sizeof(ncclUniqueId) == 128, "ncclUniqueId");

struct CUstream_st;

#pragma GCC visibility push(default)
ncclResult_t ncclGetVersion(int *version);
ncclResult_t ncclGetUniqueId(ncclUniqueId *uniqueId);
ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank);
ncclResult_t ncclCommDestroy(ncclComm_t comm);
ncclResult_t ncclCommAbort(ncclComm_t comm);
ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *asyncError);
ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t datatype, ncclRedOp_t op,
                           ncclComm_t comm, struct CUstream_st *stream);
ncclResult_t ncclAllGather(const void *sendbuff, void *recvbuff, size_t sendcount, ncclDataType_t datatype,
                           ncclComm_t comm, struct CUstream_st *stream);
ncclResult_t ncclGroupStart(void);
ncclResult_t ncclGroupEnd(void);
const char *ncclGetErrorString(ncclResult_t result);
const char *ncclGetLastError(ncclComm_t comm);
#pragma GCC visibility pop

#endif
