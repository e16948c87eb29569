/* What the driver API's entry points share: devices, handles, streams and the rules that every call passes. */
#ifndef GPUSIM_DRIVER_H
#define GPUSIM_DRIVER_H

#include "machine/machine.h"
#include "nccl/nccl_api.h"
#include "order.h"

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <limits.h>
#include <pthread.h>

#define EXPORTED __attribute__((visibility("default")))

enum { NEWEST_DRIVER = 13000, MOST_DEVICES = 64 };

typedef struct {
    int number; /* 90 for sm_90 */
    int block_shared_kib;
    int processor_shared_kib;
    int processor_threads;
    int processor_blocks;
    int processors;
    int memory_gib;
} Architecture;

typedef struct {
    const Architecture *architecture;
    uint64_t memory;
    int device_count, cards[MOST_DEVICES]; /* the machine's card behind each visible device */
    char failing[64];
    uint64_t calls_to_failure; /* 0 once it has fired */
    double timeout;
    bool counts_traffic, overlap;
    uint64_t sample;   /* the most instructions of a launch that runs whole, or 0 for no limit */
    const char *skips; /* GPUSIM_SKIP, or null */
    char report[PATH_MAX], trace[PATH_MAX];
} Settings;

typedef enum {
    HANDLE_MEMORY,
    HANDLE_HOST_MEMORY,
    HANDLE_MODULE,
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_GRAPH,
    HANDLE_GRAPH_EXEC,
    HANDLE_COMMUNICATOR
} HandleKind;

typedef struct {
    HandleKind kind;
    void *object;
    size_t size; /* of memory */
    void (*destroy)(void *object);
    uint64_t serial; /* never reused, unlike an address */
} Handle;

/* A finished download that the program has not waited for yet. */
typedef struct {
    uint8_t *target;
    uint8_t *data;
    size_t size;
    uint32_t track, number; /* of the download */
} Delivery;

/* A device and its primary context, which is the only kind. */
typedef struct CUctx_st {
    const Architecture *architecture;
    int card;
    size_t memory, memory_used;
    size_t stack_growth; /* of each thread's, beyond the default */
    int references;
    CUresult fault; /* sticks until the context is gone */
    LIST(Handle) handles;
    LIST(Delivery) deliveries;
    Order order;
} Device;

typedef enum { WORK_KERNEL, WORK_UPLOAD, WORK_DOWNLOAD, WORK_COPY, WORK_FILL, WORK_COLLECTIVE } WorkKind;

typedef struct {
    ncclComm_t comm;
    CUdeviceptr source, target;
    size_t count; /* of the elements that this rank sends */
    ncclDataType_t type;
    ncclRedOp_t op;
    bool gathers;
    uint32_t group_index, group_size; /* the size is 0 outside a group */
    uint32_t capture_number;          /* among the communicator's captured calls, from 1; 0 outside a graph */
} Collective;

/* One operation on a stream, or one node of a graph. */
typedef struct CUgraphNode_st {
    WorkKind kind;
    Launch launch;
    uint64_t module_serial;
    CUdeviceptr target, source;
    uint8_t *host;
    size_t size;
    uint32_t pattern; /* of a fill, repeated to 32 bits */
    Collective collective;
} Work;

extern Counters sim_counters;

/* ---- settings.c ---- */

extern Settings sim_settings;
CUresult sim_read_settings(void);   /* changes nothing if it fails */
void sim_read_early_settings(void); /* what calls before cuInit need; only the first call reads */

/* ---- driver.c ---- */

typedef enum {
    NEEDS_NOTHING,
    NEEDS_INIT,
    NEEDS_CONTEXT,    /* a current one, even if a fault has ruined it */
    NEEDS_HEALTH,     /* and no fault */
    NEEDS_QUIET,      /* and no capture, unless a relaxed one or another thread's local one */
    NEEDS_NO_CAPTURE, /* and no capture at all */
} Needs;

/* Takes the driver's lock for the rest of the function, and returns from it if the call may not go on. */
#define ENTER(needs)                                                                   \
    __attribute__((cleanup(sim_leave))) CUresult entered = sim_enter(__func__, needs); \
    if (entered != CUDA_SUCCESS) return entered
CUresult sim_enter(const char *function, Needs needs);
void sim_leave(const CUresult *entered);

/* Counts a call, and says whether it is the one that GPUSIM_FAIL names. */
bool sim_must_fail(const char *function);

/* Says why the call in progress fails, and returns the code. */
CUresult sim_refuse(CUresult code, const char *format, ...) PRINTF_LIKE(2);

int sim_driver_version(void); /* 12080 for GPUSIM_DRIVER=12.8, and 0 if that is malformed */

Device *sim_device(void); /* the calling thread's current one */

/* The actor if its accesses are to be recorded, and else null. */
static inline const Actor *sim_watched(const Actor *actor) {
    return sim_is_watching(&sim_device()->order) ? actor : NULL;
}

void sim_add_handle(HandleKind kind, void *object, size_t size, void (*destroy)(void *object));
const Handle *sim_find_handle(HandleKind kind, const void *object); /* null if it is not live */
CUresult sim_require_handle(HandleKind kind, const void *object);
CUresult sim_destroy_handle(HandleKind kind, const void *object);

/* ---- driver_memory.c ---- */

CUresult sim_check_transfer(const Work *work, bool captured);
void sim_run_transfer(const Work *work, const Actor *actor);

/* What a synchronisation does, with a point that `track` reached or with everything. */
void sim_wait(Device *device, uint32_t track, const Frontier *point);
void sim_wait_for_all(Device *device);

/* ---- driver_module.c ---- */

CUresult sim_run_kernel(const Work *work, Actor actor); /* names the actor, if the kernel still lives */

/* ---- driver_stack.c ---- */

typedef struct {
    size_t bytes;
    const char *recursive; /* a function that calls itself, if any does; `bytes` then counts it once */
} Stack;

Stack sim_stack_of(const Function *kernel);
CUresult sim_prepare_stack(const Function *kernel); /* for a launch */

/* ---- driver_stream.c ---- */

/* Runs the work now, or records a copy of it if the stream is capturing. */
CUresult sim_submit(CUstream stream, const Work *work);

/* The host waits for a stream that is live and not capturing. */
void sim_wait_for_stream(CUstream stream);

/* Invalidates the captures that forbid the call in progress, and returns the error if there were any. */
CUresult sim_check_captures(Needs needs);

bool sim_is_capturing(CUstream stream);
bool sim_is_in_a_graph(ncclComm_t comm); /* or in an open capture */

/* ---- collectives.c ---- */

void sim_run_collective(const Collective *collective, const Actor *actor); /* a failure stays in its communicator */

/* ---- driver_entry.c ---- */

bool sim_is_entry_point(const char *name);

#endif
