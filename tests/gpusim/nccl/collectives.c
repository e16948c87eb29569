/* Runs a collective. Each rank sends every other a description of its call and its data, so all see any difference and
 * all compute the same bits. */
#include "communicator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A message is this, then the data, and for a gather a byte for each of those that says whether it was written. */
typedef struct {
    char call[184];
    uint64_t unwritten; /* the first such byte of a reduction's data, or its size */
} Heading;

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

/* Integers wrap. As in NCCL, the larger or smaller of a number and a NaN is the number. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define COMBINER(name, Type, Sum, larger, smaller)                                    \
    static void name(void *totals, const void *terms, size_t count, ncclRedOp_t op) { \
        Type *a = totals;                                                             \
        const Type *b = terms;                                                        \
        for (size_t i = 0; i < count; i++)                                            \
            a[i] = (Type)(op == ncclSum   ? (Type)((Sum)a[i] + (Sum)b[i])             \
                          : op == ncclMax ? larger(a[i], b[i])                        \
                                          : smaller(a[i], b[i]));                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
COMBINER(combine_int8, int8_t, uint8_t, LARGER, SMALLER)
COMBINER(combine_uint8, uint8_t, uint8_t, LARGER, SMALLER)
COMBINER(combine_int32, int32_t, uint32_t, LARGER, SMALLER)
COMBINER(combine_uint32, uint32_t, uint32_t, LARGER, SMALLER)
COMBINER(combine_int64, int64_t, uint64_t, LARGER, SMALLER)
COMBINER(combine_uint64, uint64_t, uint64_t, LARGER, SMALLER)
COMBINER(combine_float32, float, float, fmaxf, fminf)
COMBINER(combine_float64, double, double, fmax, fmin)

static const struct {
    const char *name;
    size_t size;
    void (*combine)(void *totals, const void *terms, size_t count, ncclRedOp_t op);
} types[] = {
    [ncclInt8] = {"int8", 1, combine_int8},          [ncclUint8] = {"uint8", 1, combine_uint8},
    [ncclInt32] = {"int32", 4, combine_int32},       [ncclUint32] = {"uint32", 4, combine_uint32},
    [ncclInt64] = {"int64", 8, combine_int64},       [ncclUint64] = {"uint64", 8, combine_uint64},
    [ncclFloat32] = {"float32", 4, combine_float32}, [ncclFloat64] = {"float64", 8, combine_float64},
};

static const char *const operator_names[] = {[ncclSum] = "sum", [ncclMax] = "max", [ncclMin] = "min"};

static size_t sent_bytes(const Collective *collective) { return collective->count * types[collective->type].size; }

static size_t received_bytes(const Collective *collective) {
    return sent_bytes(collective) * (collective->gathers ? (size_t)collective->comm->mesh.count : 1);
}

static ncclResult_t check_buffer(const char *role, CUdeviceptr address, size_t size, size_t alignment) {
    const Region *region = sim_region_holding(address, size);
    if (!region || !sim_find_handle(HANDLE_MEMORY, region))
        return sim_nccl_refuse(ncclInvalidArgument,
                               "out of bounds: the %zu bytes to %s at 0x%llx are in no one allocation of this device",
                               size, role, address);
    if (address % alignment) return sim_nccl_refuse(ncclInvalidArgument, "the buffer to %s is misaligned", role);
    return ncclSuccess;
}

ncclResult_t sim_check_collective(const Collective *collective) {
    if ((size_t)collective->type >= COUNT_OF(types) || !types[collective->type].size)
        return sim_nccl_refuse(ncclInvalidArgument, "type %d is not simulated", (int)collective->type);
    if ((size_t)collective->op >= COUNT_OF(operator_names) || !operator_names[collective->op])
        return sim_nccl_refuse(ncclInvalidArgument, "operator %d is not simulated", (int)collective->op);
    if (collective->count > SIZE_MAX / 8 / MOST_RANKS)
        return sim_nccl_refuse(ncclInvalidArgument, "out of bounds: a count of %zu", collective->count);
    if (!collective->count) return ncclSuccess;

    const Mesh *mesh = &collective->comm->mesh;
    CUdeviceptr source = collective->source, target = collective->target;
    size_t sent = sent_bytes(collective), received = received_bytes(collective);
    ncclResult_t result = check_buffer("send", source, sent, types[collective->type].size);
    if (result == ncclSuccess) result = check_buffer("receive", target, received, types[collective->type].size);
    if (result != ncclSuccess) return result;
    bool in_place = source == target + (collective->gathers ? sent * (size_t)mesh->rank : 0);
    if (!in_place && source < target + received && target < source + sent)
        return sim_nccl_refuse(ncclInvalidArgument, "the buffers overlap, but not as a call in place has them");
    return ncclSuccess;
}

/* Two ranks agree if these texts do. */
static void describe(const Collective *collective, char *text, size_t room) {
    char group[48] = "", graph[48] = "";
    if (collective->group_size)
        (void)snprintf(group, sizeof group, " as call %u of a group of %u", collective->group_index + 1,
                       collective->group_size);
    if (collective->capture_number)
        (void)snprintf(graph, sizeof graph, " in a graph (captured call %u)", collective->capture_number);
    (void)snprintf(text, room, "%s(%zu x %s%s%s)%s%s", collective->gathers ? "ncclAllGather" : "ncclAllReduce",
                   collective->count, types[collective->type].name, collective->gathers ? "" : ", ",
                   collective->gathers ? "" : operator_names[collective->op], group, graph);
}

static Message compose(const Collective *collective) {
    size_t size = sent_bytes(collective);
    Message message = {sizeof(Heading) + (collective->gathers ? 2 * size : size),
                       sim_allocate(sizeof(Heading) + 2 * size)};
    Heading *heading = (Heading *)message.bytes;
    describe(collective, heading->call, sizeof heading->call);
    if (!size) return message;
    const Region *source = sim_region_near(collective->source);
    uint8_t *data = message.bytes + sizeof(Heading), *written = data + size;
    sim_region_export(data, written, source, collective->source - source->address, size);
    const uint8_t *gap = collective->gathers ? NULL : memchr(written, 0, size);
    heading->unwritten = gap ? (size_t)(gap - written) : size;
    return message;
}

static ncclResult_t judge(const Collective *collective, const Message *messages) {
    const Mesh *mesh = &collective->comm->mesh;
    const char *own = ((const Heading *)messages[mesh->rank].bytes)->call;
    for (int peer = 0; peer < mesh->count; peer++) {
        const char *call = messages[peer].size ? ((const Heading *)messages[peer].bytes)->call : "ncclCommDestroy";
        if (strcmp(call, own) != 0)
            return sim_nccl_refuse(ncclInvalidUsage, "the ranks differ: rank %d calls %s, but rank %d calls %s",
                                   mesh->rank, own, peer, call);
    }
    for (int peer = 0; peer < mesh->count; peer++) {
        size_t unwritten = ((const Heading *)messages[peer].bytes)->unwritten;
        if (unwritten < sent_bytes(collective))
            return sim_nccl_refuse(ncclInvalidUsage, "%s reads element %zu of rank %d, which nothing has written", own,
                                   unwritten / types[collective->type].size, peer);
    }
    return ncclSuccess;
}

static void store(const Collective *collective, const Message *messages) {
    const Region *target = sim_region_near(collective->target);
    size_t size = sent_bytes(collective), offset = collective->target - target->address;
    for (int peer = 0; peer < collective->comm->mesh.count; peer++) {
        const uint8_t *data = messages[peer].bytes + sizeof(Heading);
        if (collective->gathers)
            sim_region_import(target, offset + (size_t)peer * size, data, data + size, size);
        else if (peer == 0)
            memcpy(target->data + offset, data, size);
        else
            types[collective->type].combine(target->data + offset, data, collective->count, collective->op);
    }
    if (!collective->gathers) sim_region_mark(target, offset, size, STAMP_ANCIENT);
}

static ncclResult_t meet(const Collective *collective) {
    Mesh *mesh = &collective->comm->mesh;
    Message messages[MOST_RANKS] = {{0}};
    Message own = messages[mesh->rank] = compose(collective);
    ncclResult_t result = sim_mesh_exchange(mesh, messages)
                              ? judge(collective, messages)
                              : sim_nccl_refuse(ncclRemoteError, "rank %d waited in %s, but %s", mesh->rank,
                                                ((const Heading *)own.bytes)->call, mesh->trouble);
    if (result == ncclSuccess && collective->count) store(collective, messages);
    for (int peer = 0; peer < mesh->count; peer++) free(messages[peer].bytes);
    return result;
}

/* A race ruins the context, but the collective still runs: the other ranks are waiting in it. */
static void watch(const Collective *collective, const Actor *actor) {
    if (!sim_watch_range(actor, collective->source, sent_bytes(collective), ACCESS_READ) ||
        !sim_watch_range(actor, collective->target, received_bytes(collective), ACCESS_WRITE))
        sim_device()->fault = CUDA_ERROR_LAUNCH_FAILED;
}

/* A failure in a graph has no call of NCCL's to return from, so it ruins the context as a kernel's fault does. */
void sim_run_collective(const Collective *collective, const Actor *actor) {
    ncclComm_t comm = collective->comm;
    ncclResult_t result = comm->error ? comm->error : sim_check_collective(collective);
    if (result == ncclSuccess) watch(collective, sim_watched(actor));
    if (result == ncclSuccess) result = meet(collective);
    if (result != ncclSuccess) {
        sim_nccl_break(comm, result);
        if (collective->capture_number) sim_device()->fault = CUDA_ERROR_LAUNCH_FAILED;
        return;
    }
    comm->has_run = true;
    sim_counters.collectives++;
    sim_counters.collective_bytes += sent_bytes(collective);
}
