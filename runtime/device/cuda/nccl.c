/* NCCL's few types are spelt out, so building needs no header of it. */
#include "nccl.h"

#include <stdlib.h>

#include <tabula/plan.h>
#include <tabula/ranks.h>

#include "base/library.h"

typedef struct ncclComm *Comm;
typedef struct {
    char bytes[128];
} UniqueId;

enum { BYTE = 1, FLOAT = 7, SUM = 0, LARGEST = 2, IN_PROGRESS = 7, OLDEST_VERSION = 21300 };

#define FUNCTIONS(X)                                                             \
    X(GetVersion, (int *))                                                       \
    X(GetUniqueId, (UniqueId *))                                                 \
    X(CommInitRank, (Comm *, int, UniqueId, int))                                \
    X(CommGetAsyncError, (Comm, int *))                                          \
    X(CommDestroy, (Comm))                                                       \
    X(CommAbort, (Comm))                                                         \
    X(GroupStart, (void))                                                        \
    X(GroupEnd, (void))                                                          \
    X(AllReduce, (TbCuPointer, TbCuPointer, size_t, int, int, Comm, TbCuStream)) \
    X(AllGather, (TbCuPointer, TbCuPointer, size_t, int, Comm, TbCuStream))

struct TbNccl {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define DECLARE(name, parameters) int(*name) parameters;
    FUNCTIONS(DECLARE)
    const char *(*GetErrorString)(int);
    const char *(*GetLastError)(Comm);
    Comm comm;
};

static TbStatus check(const TbNccl *nccl, const char *call, int result, TbError *error) {
    if (result == 0) return TB_OK;
    const char *detail = nccl->GetLastError(nccl->comm);
    return TB_ERROR(error, TB_NO_RESOURCE, "%s failed with %s%s%s", call, nccl->GetErrorString(result),
                    detail && *detail ? ": " : "", detail ? detail : "");
}

#define CALL(name, ...) check(nccl, "nccl" #name, nccl->name(__VA_ARGS__), error)

static TbStatus load(TbNccl *nccl, TbError *error) {
    if (!nccl) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    void *library = dlopen("libnccl.so.2", RTLD_NOW);
    if (!library) return TB_ERROR(error, TB_NO_RESOURCE, "ranks on GPUs need NCCL (%s)", dlerror());
#define WANT(name, parameters) {"nccl" #name, (void **)&nccl->name},
    const TbSymbol wanted[] = {FUNCTIONS(WANT) WANT(GetErrorString, ) WANT(GetLastError, ){0}};
    TB_TRY(tb_library_resolve(library, "libnccl.so.2", wanted, error));
    int version = 0;
    TB_TRY(CALL(GetVersion, &version));
    return version >= OLDEST_VERSION ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "NCCL 2.13 or later is needed");
}

TbStatus tb_nccl_version(int *version, TbError *error) {
    TbNccl *nccl = &(TbNccl){0};
    TB_TRY(load(nccl, error));
    return CALL(GetVersion, version);
}

TbStatus tb_nccl_open(TbNccl **opened, TbError *error) {
    TbNccl *nccl = *opened = calloc(1, sizeof *nccl);
    UniqueId id = {0};
    TbStatus status = load(nccl, error);
    if (status == TB_OK && tb_is_lead()) status = CALL(GetUniqueId, &id);
    TbStatus agreed = tb_ranks_agree(status, error);
    if (status != TB_OK || agreed != TB_OK) return agreed;
    tb_ranks_broadcast(&id, sizeof id);
    return CALL(CommInitRank, &nccl->comm, tb_rank().count, id, tb_rank().index);
}

static TbStatus queue(TbNccl *nccl, TbExchange exchange, TbCuPointer arena, TbCuStream stream, TbError *error) {
    TbCuPointer at = arena + exchange.offset;
    size_t each = exchange.bytes / (size_t)tb_rank().count;
    if (exchange.kind == TB_EXCHANGE_GATHER)
        return CALL(AllGather, at + each * (size_t)tb_rank().index, at, each, BYTE, nccl->comm, stream);
    return CALL(AllReduce, at, at, exchange.bytes / sizeof(float), FLOAT,
                exchange.kind == TB_EXCHANGE_SUM ? SUM : LARGEST, nccl->comm, stream);
}

TbStatus tb_nccl_exchange(TbNccl *nccl, const TbKernel *kernel, TbCuPointer arena, TbCuStream stream, TbError *error) {
    if (kernel->exchange_count == 0 || !tb_is_divided(kernel)) return TB_OK;
    TB_TRY(check(nccl, "ncclGroupStart", nccl->GroupStart(), error));
    TbStatus status = TB_OK;
    for (int i = 0; i < kernel->exchange_count && status == TB_OK; i++)
        if (tb_rank().count >= kernel->exchanges[i].fewest_ranks)
            status = queue(nccl, kernel->exchanges[i], arena, stream, error);
    int ended = nccl->GroupEnd();
    return status == TB_OK ? check(nccl, "ncclGroupEnd", ended, error) : status;
}

TbStatus tb_nccl_check(TbNccl *nccl, TbError *error) {
    int result = 0;
    TB_TRY(CALL(CommGetAsyncError, nccl->comm, &result));
    return check(nccl, "an exchange between GPUs", result == IN_PROGRESS ? 0 : result, error);
}

TbStatus tb_nccl_close(TbNccl *nccl, bool abandon, TbError *error) {
    TbStatus status = TB_OK;
    if (nccl && nccl->comm) {
        Comm comm = nccl->comm;
        nccl->comm = NULL; /* a message must not ask it for its last error */
        status = abandon ? CALL(CommAbort, comm) : CALL(CommDestroy, comm);
    }
    free(nccl);
    return status;
}
