/* NCCL's API: communicators, groups and errors. It shares the driver's lock, handles and streams, so it is linked into
 * libcuda.so.1, and libnccl.so.2 only depends on that. */
#include "communicator.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { VERSION = 22809 };

static const char id_mark[8] = "gpusim";

typedef struct {
    Collective collective;
    CUstream stream;
} Call;

/* The calls between ncclGroupStart and ncclGroupEnd, which starts them. */
static _Thread_local struct {
    int depth;
    ncclResult_t error;
    LIST(Call) calls;
} group;

static char last_error[768];

ncclResult_t sim_nccl_refuse(ncclResult_t code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    sim_refuse(CUDA_ERROR_UNKNOWN, "%s", last_error);
    return code;
}

ncclResult_t sim_nccl_break(ncclComm_t comm, ncclResult_t code) {
    if (!comm->error) comm->error = code;
    sim_mesh_close(&comm->mesh, false);
    return code;
}

/* Takes the driver's lock for the rest of the function, and declares `result`: a failure if GPUSIM_FAIL asks. */
#define ENTER_NCCL()                                                                           \
    __attribute__((cleanup(sim_leave))) CUresult entered = sim_enter(__func__, NEEDS_NOTHING); \
    ncclResult_t result =                                                                      \
        sim_must_fail(__func__) ? sim_nccl_refuse(ncclSystemError, "failing as GPUSIM_FAIL asks") : ncclSuccess

static ncclResult_t require_pointer(const void *pointer) {
    return pointer ? ncclSuccess : sim_nccl_refuse(ncclInvalidArgument, "a pointer for the result is null");
}

static bool is_live(ncclComm_t comm) { return sim_device() && sim_find_handle(HANDLE_COMMUNICATOR, comm); }

static ncclResult_t require_live(ncclComm_t comm) {
    if (is_live(comm)) return ncclSuccess;
    return sim_nccl_refuse(ncclInvalidArgument, "that is not a live communicator of this thread's current context");
}

ncclResult_t ncclGetVersion(int *version) {
    ENTER_NCCL();
    if (result == ncclSuccess) result = require_pointer(version);
    if (result == ncclSuccess) *version = VERSION;
    return result;
}

const char *ncclGetErrorString(ncclResult_t result) {
    switch (result) {
    case ncclSuccess: return "no error";
    case ncclUnhandledCudaError: return "unhandled cuda error";
    case ncclSystemError: return "unhandled system error";
    case ncclInternalError: return "internal error";
    case ncclInvalidArgument: return "invalid argument";
    case ncclInvalidUsage: return "invalid usage";
    case ncclRemoteError: return "remote process exited or there was a network error";
    }
    return "unknown result code";
}

const char *ncclGetLastError(ncclComm_t comm) {
    (void)comm;
    return last_error;
}

/* ---- Communicators ---- */

ncclResult_t ncclGetUniqueId(ncclUniqueId *uniqueId) {
    ENTER_NCCL();
    if (result == ncclSuccess) result = require_pointer(uniqueId);
    if (result != ncclSuccess) return result;
    MeetingPlace place = {.host = getpid()};
    if (getentropy(&place.secret, sizeof place.secret) != 0) return sim_nccl_refuse(ncclSystemError, "no entropy");
    *uniqueId = (ncclUniqueId){{0}};
    memcpy(uniqueId->internal, id_mark, sizeof id_mark);
    memcpy(uniqueId->internal + sizeof id_mark, &place, sizeof place);
    return ncclSuccess;
}

static void destroy_communicator(void *object) {
    sim_mesh_close(&((ncclComm_t)object)->mesh, false);
    free(object);
}

static ncclResult_t check_joining(int nranks, const ncclUniqueId *id, int rank) {
    if (nranks < 1 || nranks > MOST_RANKS || rank < 0 || rank >= nranks)
        return sim_nccl_refuse(ncclInvalidArgument, "there is no rank %d of %d", rank, nranks);
    if (memcmp(id->internal, id_mark, sizeof id_mark) != 0)
        return sim_nccl_refuse(ncclInvalidArgument, "the id is not from ncclGetUniqueId");
    return ncclSuccess;
}

static ncclResult_t check_context(void) {
    const Device *device = sim_device();
    if (!device || !device->references) return sim_nccl_refuse(ncclInvalidUsage, "this thread has no current context");
    if (group.depth) return sim_nccl_refuse(ncclInvalidUsage, "joining inside a group is not simulated");
    if (device->fault || sim_check_captures(NEEDS_NO_CAPTURE) != CUDA_SUCCESS)
        return sim_nccl_refuse(ncclUnhandledCudaError, "the context has a fault, or is capturing");
    return ncclSuccess;
}

static ncclResult_t refuse_meeting(const Mesh *mesh) {
    return sim_nccl_refuse(ncclRemoteError, "rank %d cannot join: %s", mesh->rank, mesh->trouble);
}

static ncclResult_t compare_devices(Mesh *mesh) {
    Message cards[MOST_RANKS] = {{0}};
    cards[mesh->rank] = (Message){1, sim_allocate(1)};
    *cards[mesh->rank].bytes = (uint8_t)sim_device()->card;
    ncclResult_t result = sim_mesh_exchange(mesh, cards) ? ncclSuccess : refuse_meeting(mesh);
    for (int second = 1; second < mesh->count; second++)
        for (int first = 0; first < second && result == ncclSuccess; first++)
            if (*cards[first].bytes == *cards[second].bytes)
                result = sim_nccl_refuse(ncclInvalidUsage, "duplicate GPU: ranks %d and %d both use device %d", first,
                                         second, *cards[first].bytes);
    for (int peer = 0; peer < mesh->count; peer++) free(cards[peer].bytes);
    return result;
}

/* A rank that is about to fail still meets the others, so that they fail at once too. */
ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank) {
    ENTER_NCCL();
    if (comm) *comm = NULL;
    ncclResult_t arguments = comm ? check_joining(nranks, &commId, rank) : require_pointer(comm);
    if (!comm || arguments != ncclSuccess) return arguments;
    if (result == ncclSuccess) result = check_context();
    MeetingPlace place;
    memcpy(&place, commId.internal + sizeof id_mark, sizeof place);
    ncclComm_t made = sim_allocate(sizeof *made);
    made->mesh = (Mesh){.rank = rank, .count = nranks, .patience = sim_settings.timeout};
    if (!sim_mesh_join(&made->mesh, place) && result == ncclSuccess) result = refuse_meeting(&made->mesh);
    if (result == ncclSuccess) result = compare_devices(&made->mesh);
    if (result != ncclSuccess) {
        destroy_communicator(made);
        return result;
    }
    sim_add_handle(HANDLE_COMMUNICATOR, made, 0, destroy_communicator);
    *comm = made;
    return ncclSuccess;
}

static ncclResult_t release(ncclComm_t comm, bool goodbye) {
    if (!comm) return ncclSuccess;
    ncclResult_t result = require_live(comm);
    if (result != ncclSuccess) return result;
    if (group.depth) return sim_nccl_refuse(ncclInvalidUsage, "a group is still open");
    if (sim_is_in_a_graph(comm))
        return sim_nccl_break(
            comm, sim_nccl_refuse(ncclInvalidUsage, "a graph that captured this communicator must be destroyed first"));
    sim_mesh_close(&comm->mesh, goodbye);
    sim_destroy_handle(HANDLE_COMMUNICATOR, comm);
    return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    ENTER_NCCL();
    return result == ncclSuccess ? release(comm, true) : result;
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
    ENTER_NCCL();
    return result == ncclSuccess ? release(comm, false) : result;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *asyncError) {
    ENTER_NCCL();
    if (result == ncclSuccess) result = require_live(comm);
    if (result == ncclSuccess) result = require_pointer(asyncError);
    if (result != ncclSuccess) return result;
    if (!sim_mesh_is_whole(&comm->mesh))
        sim_nccl_break(comm, sim_nccl_refuse(ncclRemoteError, "%s", comm->mesh.trouble));
    *asyncError = comm->error;
    return ncclSuccess;
}

/* ---- Collectives and groups ---- */

static ncclResult_t start(Collective collective, CUstream stream) {
    ncclComm_t comm = collective.comm;
    if (comm->error) return comm->error;
    if (sim_is_capturing(stream)) {
        if (!comm->has_run)
            return sim_nccl_refuse(ncclInvalidUsage, "a collective must run outside capture before one is captured");
        collective.capture_number = ++comm->captured;
    }
    CUresult status = sim_device()->fault;
    if (status == CUDA_SUCCESS) status = sim_submit(stream, &(Work){.kind = WORK_COLLECTIVE, .collective = collective});
    if (status != CUDA_SUCCESS) return sim_nccl_refuse(ncclUnhandledCudaError, "CUDA error %d", (int)status);
    return comm->error;
}

/* A rank whose call fails will never meet the others there, so any failure breaks the communicator. */
static ncclResult_t enqueue(ncclResult_t result, Collective collective, CUstream stream) {
    if (result == ncclSuccess) result = require_live(collective.comm);
    if (result == ncclSuccess) result = sim_check_collective(&collective);
    if (result == ncclSuccess && !group.depth) result = start(collective, stream);
    if (result == ncclSuccess && group.depth) *PUSH(group.calls) = (Call){collective, stream};
    if (result == ncclSuccess) return result;
    if (group.depth && !group.error) group.error = result;
    return is_live(collective.comm) ? sim_nccl_break(collective.comm, result) : result;
}

ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t datatype, ncclRedOp_t op,
                           ncclComm_t comm, CUstream stream) {
    ENTER_NCCL();
    Collective collective = {comm, (uintptr_t)sendbuff, (uintptr_t)recvbuff, count, datatype, .op = op};
    return enqueue(result, collective, stream);
}

ncclResult_t ncclAllGather(const void *sendbuff, void *recvbuff, size_t sendcount, ncclDataType_t datatype,
                           ncclComm_t comm, CUstream stream) {
    ENTER_NCCL();
    Collective collective = {comm, (uintptr_t)sendbuff, (uintptr_t)recvbuff, sendcount, datatype, .gathers = true};
    return enqueue(result, collective, stream);
}

ncclResult_t ncclGroupStart(void) {
    ENTER_NCCL();
    if (result == ncclSuccess) group.depth++;
    return result;
}

/* The group ends even if this fails. */
ncclResult_t ncclGroupEnd(void) {
    ENTER_NCCL();
    if (!group.depth) return sim_nccl_refuse(ncclInvalidUsage, "no group is open");
    if (!group.error) group.error = result;
    if (--group.depth) return result;
    result = group.error;
    for (uint32_t index = 0; index < group.calls.count; index++) {
        Call call = group.calls.items[index];
        call.collective.group_index = index;
        call.collective.group_size = group.calls.count;
        if (result == ncclSuccess) result = require_live(call.collective.comm);
        if (result == ncclSuccess) result = start(call.collective, call.stream);
        if (result != ncclSuccess && is_live(call.collective.comm)) sim_nccl_break(call.collective.comm, result);
    }
    free(group.calls.items);
    memset(&group, 0, sizeof group);
    return result;
}
