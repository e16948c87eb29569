/* What a session needs of a device: one arena, and entries that run on it in the order they were asked for. */
#ifndef TABULA_RUNTIME_DEVICE_DEVICE_H
#define TABULA_RUNTIME_DEVICE_DEVICE_H

#include <tabula/plan.h>
#include <tabula/ranks.h>

#include "envs/vector_env.h"

typedef struct TbDevice TbDevice;

/* For `envs`: launch every task. */
enum { TB_ALL_ENVS = -1 };

enum { TB_MOST_DEPTH = 2 };

/* A range of the arena. */
typedef struct {
    size_t offset, bytes;
} TbSpan;

static inline TbSpan tb_buffer_span(const TbBufferDesc *buffer) { return (TbSpan){buffer->offset, buffer->bytes}; }

static inline TbSpan tb_padded_span(const TbBufferDesc *buffer) {
    return (TbSpan){buffer->offset, (buffer->bytes + TB_ALIGN - 1) / TB_ALIGN * TB_ALIGN};
}

/* The distance between the copies of a span that a burst reads back. */
static inline size_t tb_copy_pitch(TbSpan span) { return (span.bytes + TB_ALIGN - 1) / TB_ALIGN * TB_ALIGN; }

/* Up to `most` of a buffer's bytes, from `start`. */
static inline TbSpan tb_span_within(const TbBufferDesc *buffer, size_t start, size_t most) {
    return (TbSpan){buffer->offset + start, buffer->bytes - start < most ? buffer->bytes - start : most};
}

/* One run of an entry: the kernels that are due in `iteration`, and their tasks that touch the first `envs`
 * environments. */
typedef struct {
    TbEntry entry;
    int64_t envs, iteration;
    double *seconds; /* if not NULL, the run goes to its end, and adds each launch's time to its kernel's element */
} TbRun;

#define TB_WHOLE(entry) ((TbRun){(entry), TB_ALL_ENVS, TB_ALL_PHASES, NULL})

typedef struct {
    /* Takes what the plan needs: memory, threads, modules. `readback` is the span that `read_back` copies. */
    TbStatus (*start)(TbDevice *device, TbSpan readback, TbError *error);

    /* Collective, once every rank has started: links their devices. NULL where MPI is the link. */
    TbStatus (*connect)(TbDevice *device, TbError *error);

    /* These two wait for earlier work, and are done when they return. */
    TbStatus (*write)(TbDevice *device, TbSpan span, const void *bytes, TbError *error);
    TbStatus (*read)(TbDevice *device, TbSpan span, void *bytes, TbError *error);

    /* These may return before the work is done. */
    TbStatus (*fill)(TbDevice *device, TbSpan span, unsigned char byte, TbError *error);
    TbStatus (*clear)(TbDevice *device, TbSpan span, TbError *error); /* to zeros, which may then take no memory */
    TbStatus (*run)(TbDevice *device, TbRun run, TbError *error);

    /* Like `run`, for one launch of `train`. It is for a process that is the only rank. */
    TbStatus (*launch)(TbDevice *device, int kernel, TbLoops loops, TbError *error);

    /* Records an entry, without running it, for `run` to replay. NULL where there is nothing to gain. */
    TbStatus (*capture)(TbDevice *device, TbEntry entry, TbError *error);

    /* `read_back` asks for a copy of that span as it will be after the work so far, into one of `depth` slots.
     * `collect` waits for that copy alone. Its bytes last until the slot is next asked for. */
    TbStatus (*read_back)(TbDevice *device, int slot, TbError *error);
    TbStatus (*collect)(TbDevice *device, int slot, const char **bytes, TbError *error);

    /* Runs `length` iterations that follow `done`, and reads each back into the one slot. That is `burst` of them on a
     * device that captures, as bursts.h says, and on any other from 1 to `burst`. */
    TbStatus (*run_burst)(TbDevice *device, int64_t done, int length, int slot, TbError *error);

    /* Releases everything, however far `start` got, and frees the device. */
    TbStatus (*close)(TbDevice *device, TbError *error);
} TbDeviceMethods;

/* The first member of each implementation's own struct. */
struct TbDevice {
    const TbDeviceMethods *methods;
    const TbProgram *program;
    const TbPlan *plan;
    const char *memory; /* the arena, once started, if the host can read it in place and no work is ever under way */
    const TbBufferDesc *env_inputs; /* the program's buffer of them, or NULL */
    size_t bytes;                   /* the arena, workspaces included */
    int depth;                      /* launches of `train` that can usefully be under way at once */
    int burst;                      /* 0 where there are none */
    int threads;                    /* 0 on a GPU */
    TbEntry first_entry; /* set before `start`, which loads its kernels. Others are loaded when they first run */
    bool will_evaluate;  /* likewise, for `start` to load evaluation's too */
    bool ignores_bulk; /* set before `start` if nothing will touch bulk state or a dataset, which then need no memory */
    bool failed;       /* the run has, so `close` must not wait for other ranks */
    char name[128], arch[16];         /* the latter is "cpu", or such as "sm_90" */
    TbVectorEnv training, evaluating; /* of environments on the host; planned before `start` */
};

static inline TbVectorEnv *tb_vector_env_of(TbDevice *device, TbEntry entry) {
    return entry == TB_ENTRY_TRAIN ? &device->training : &device->evaluating;
}

/* The part of the arena that the host gets after each iteration. */
TbSpan tb_readback_span(const TbProgram *program);

/* Before the host calls an environment: gives it the inputs as the work so far leaves them. */
TbStatus tb_fetch_env_inputs(TbDevice *device, TbError *error);

/* For a message about memory: "the largest buffer is 'replay.obs' (spec line 9), with 381 MiB". */
TbPath tb_largest_buffer(const TbDevice *device);

/* This rank's part of the machine's CPUs. */
int tb_own_cpus(void);

/* Each finds its device and chooses a plan, but takes nothing yet. `threads` is 0 for as many as pay. */
TbStatus tb_cpu_find(const TbProgram *program, TbPrecision precision, int threads, TbDevice **found, TbError *error);
TbStatus tb_cuda_find(const TbProgram *program, TbPrecision precision, TbDevice **found, TbError *error);

/* How many tasks this rank runs. */
static inline int tb_tasks_for(const TbKernel *kernel, int64_t envs) {
    if (tb_is_divided(kernel) && !kernel->partial_sums) return kernel->tasks / tb_rank().count;
    if (envs == TB_ALL_ENVS || kernel->rows_per_task == 0) return kernel->tasks;
    int64_t needed = (envs + kernel->rows_per_task - 1) / kernel->rows_per_task;
    return needed < kernel->tasks ? (int)needed : kernel->tasks;
}

#endif
