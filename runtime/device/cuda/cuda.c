/* A GPU as a device: one arena, and graphs for the captured entries. */
#include <sched.h>
#include <stdlib.h>

#include <tabula/env_call.h>

#include "device/bursts.h"
#include "env_groups.h"
#include "gpu.h"
#include "graphs.h"
#include "nccl.h"

/* The next iteration is queued before the host waits for this one's metrics, so the GPU never waits for the host. */
enum { DEPTH = TB_MOST_DEPTH };

/* The launches that are timed between two waits for the GPU. */
enum { MOST_TIMED = 256 };

/* Steps of a fused environment, as the run or the evaluation counts them. */
typedef struct {
    uint64_t first, end;
} Steps;

typedef struct {
    TbDevice device;
    TbGpu gpu;
    TbSpan readback;
    Steps queued;                  /* those that the GPU may not have finished */
    uint64_t readback_ends[DEPTH]; /* where they ended when each slot's copy was queued */
    TbCuPointer first_trips[TB_ENTRY_COUNT];
    bool awaits_capture[TB_ENTRY_COUNT]; /* until it is first replayed, since its kernels were not loaded */
    uint64_t evaluated;                  /* the steps of the latest evaluation */

    /* Each of these is zero until it is taken. */
    TbNccl *nccl;
    TbCudaGroups *groups;
    TbCudaGraphs *graphs[TB_ENTRY_COUNT];
    TbCuGraph burst_graph;
    TbCuGraphExec burst_replay;
    TbCuPointer burst_copies; /* which its iterations leave on the GPU, so that none waits for the bus */
    void *slots[DEPTH];       /* pinned */
    TbCuEvent copied[DEPTH];
    TbCuEvent marks[MOST_TIMED + 1]; /* timed launch i lies between marks i and i + 1 */
} Cuda;

typedef struct {
    Cuda *cuda;
    TbRun run;
    TbError *error;
} Launch;

#define CALL(...) TB_DRIVER_CALL(&cuda->gpu.driver, __VA_ARGS__)

static bool is_loaded(const Cuda *cuda, TbEntry entry) { return cuda->gpu.loaded >> entry & 1; }

static TbStatus load(Cuda *cuda, TbEntry entry, TbError *error) {
    if (is_loaded(cuda, entry)) return TB_OK;
    TbKernelSet before = cuda->gpu.loaded;
    TB_TRY(tb_gpu_load_some(&cuda->gpu, tb_kernels_for(entry, tb_rank().count), error));
    for (TbEntry added = 0; added < TB_ENTRY_COUNT; added++)
        if (!(before >> added & 1)) cuda->first_trips[added] = cuda->gpu.first_trips;
    return TB_OK;
}

static TbStatus cuda_start(TbDevice *device, TbSpan readback, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    TbGpu *gpu = &cuda->gpu;
    cuda->readback = readback;
    TB_TRY(tb_gpu_start(gpu, error));
    /* Managed memory takes room on the GPU only where it is touched. */
    TB_TRY(device->ignores_bulk ? CALL(MemAllocManaged, &gpu->arena, device->bytes, TB_CU_MEM_ATTACH_GLOBAL)
                                : tb_gpu_allocate(gpu, &gpu->arena, device->bytes, error));
    size_t slot_bytes = tb_copy_pitch(readback) * (size_t)(device->burst ? device->burst : 1);
    for (int slot = 0; slot < DEPTH; slot++) {
        if (slot_bytes) TB_TRY(CALL(MemHostAlloc, &cuda->slots[slot], slot_bytes, 0));
        TB_TRY(CALL(EventCreate, &cuda->copied[slot], TB_CU_EVENT_DISABLE_TIMING));
    }
    TB_TRY(load(cuda, device->first_entry, error));
    if (device->will_evaluate) TB_TRY(load(cuda, TB_ENTRY_EVALUATE, error));
    TbCudaParts parts = {device, &gpu->driver, gpu->context, gpu->arena, gpu->functions};
    return device->program->host_env ? tb_cuda_groups_open(parts, &cuda->groups, error) : TB_OK;
}

static TbStatus cuda_connect(TbDevice *device, TbError *error) { return tb_nccl_open(&((Cuda *)device)->nccl, error); }

/* Waits for an event, or with none for the stream. The driver alone would wait for ever on a broken link. */
static TbStatus synchronise(Cuda *cuda, TbCuEvent event, TbError *error) {
    while (cuda->nccl) {
        TbCuResult result = event ? cuda->gpu.driver.EventQuery(event) : cuda->gpu.driver.StreamQuery(cuda->gpu.stream);
        TB_TRY(tb_nccl_check(cuda->nccl, error));
        if (result == 0) break;
        if (result != TB_CUDA_ERROR_NOT_READY)
            return tb_driver_check(&cuda->gpu.driver, event ? "cuEventQuery" : "cuStreamQuery", result, error);
        sched_yield();
    }
    return event ? CALL(EventSynchronize, event) : CALL(StreamSynchronize, cuda->gpu.stream);
}

static void queue_steps(Cuda *cuda, TbRun run) {
    const TbProgram *program = cuda->device.program;
    const TbBufferDesc *rewards = tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD);
    if (!rewards || program->host_env) return;
    Steps steps = {0, 1};
    if (run.entry == TB_ENTRY_EVALUATE_START) cuda->evaluated = 0;
    if (run.entry == TB_ENTRY_EVALUATE) {
        steps.first = cuda->evaluated;
        steps.end = cuda->evaluated += (uint64_t)rewards->shape[1];
    } else if (run.entry == TB_ENTRY_TRAIN) {
        uint64_t each = (uint64_t)(program->steps_per_iteration / rewards->shape[0]);
        steps.end = run.iteration > 0 ? (uint64_t)run.iteration * each : cuda->queued.end + each;
        steps.first = steps.end - each;
    }
    if (cuda->queued.first == cuda->queued.end || steps.first < cuda->queued.first) cuda->queued.first = steps.first;
    cuda->queued.end = steps.end;
}

/* Any call of the driver may wait for the queued steps before `end`, or report their failure. */
static void begin_call(const Cuda *cuda, uint64_t end) {
    if (end > cuda->queued.first) tb_call_begin(TB_CALL_GPU, 0, (int)(end - cuda->queued.first), cuda->queued.first);
}

static TbStatus wait_for(Cuda *cuda, TbCuEvent event, uint64_t end, TbError *error) {
    begin_call(cuda, end);
    TbStatus status = tb_gpu_end_call(synchronise(cuda, event, error), error);
    if (end > cuda->queued.first) cuda->queued.first = end;
    return status;
}

static TbStatus wait_for_all(Cuda *cuda, TbError *error) { return wait_for(cuda, NULL, cuda->queued.end, error); }

static TbStatus cuda_write(TbDevice *device, TbSpan span, const void *bytes, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    if (cuda->queued.first < cuda->queued.end) TB_TRY(wait_for_all(cuda, error));
    if (span.bytes) TB_TRY(CALL(MemcpyHtoDAsync, cuda->gpu.arena + span.offset, bytes, span.bytes, cuda->gpu.stream));
    return wait_for_all(cuda, error);
}

static TbStatus cuda_read(TbDevice *device, TbSpan span, void *bytes, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    /* A copy to memory that is not pinned would wait blindly. */
    if (cuda->nccl || cuda->queued.first < cuda->queued.end) TB_TRY(wait_for_all(cuda, error));
    if (span.bytes) TB_TRY(CALL(MemcpyDtoHAsync, bytes, cuda->gpu.arena + span.offset, span.bytes, cuda->gpu.stream));
    return wait_for_all(cuda, error);
}

static TbStatus cuda_fill(TbDevice *device, TbSpan span, unsigned char byte, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    if (!span.bytes) return TB_OK;
    begin_call(cuda, cuda->queued.end);
    return tb_gpu_end_call(CALL(MemsetD8Async, cuda->gpu.arena + span.offset, byte, span.bytes, cuda->gpu.stream),
                           error);
}

static TbStatus cuda_clear(TbDevice *device, TbSpan span, TbError *error) { return cuda_fill(device, span, 0, error); }

/* The groups have their own streams, so the work before must be done first, and theirs is when this returns. */
static TbStatus play_rollout(const Launch *launch, int kernel, TbLoops loops) {
    Cuda *cuda = launch->cuda;
    TB_TRY(wait_for_all(cuda, launch->error));
    TB_TRY(tb_fetch_env_inputs(&cuda->device, launch->error));
    return tb_cuda_groups_play(cuda->groups, tb_vector_env_of(&cuda->device, launch->run.entry), kernel, loops,
                               launch->run.envs, launch->error);
}

static TbStatus launch_kernel(void *context, int index, TbLoops loops) {
    const Launch *launch = context;
    Cuda *cuda = launch->cuda;
    TbError *error = launch->error;
    const TbKernel *kernel = &cuda->device.plan->kernels[index];
    TbStatus status = TB_OK;
    if (kernel->host.steps)
        TB_TRY(play_rollout(launch, index, loops));
    else
        status = tb_gpu_launch(&cuda->gpu, index, loops, launch->run.envs, 1, error);
    if (status == TB_OK) status = tb_nccl_exchange(cuda->nccl, kernel, cuda->gpu.arena, cuda->gpu.stream, error);
    return status == TB_OK ? TB_OK : TB_ERROR(error, status, "%s for the kernel %s", error->message, kernel->name);
}

static TbStatus cuda_launch(TbDevice *device, int kernel, TbLoops loops, TbError *error) {
    TB_TRY(load((Cuda *)device, TB_ENTRY_TRAIN, error));
    return launch_kernel(&(Launch){(Cuda *)device, TB_WHOLE(TB_ENTRY_TRAIN), error}, kernel, loops);
}

static TbStatus capture_rollout(void *context, int index, TbLoops loops) {
    const Launch *launch = context;
    Cuda *cuda = launch->cuda;
    return tb_cuda_groups_capture(cuda->groups, tb_vector_env_of(&cuda->device, launch->run.entry), index, loops,
                                  launch->error);
}

static TbLauncher launcher_of(Launch *launch) {
    const Cuda *cuda = launch->cuda;
    return (TbLauncher){&cuda->gpu.driver,
                        cuda->gpu.stream,
                        cuda->first_trips[launch->run.entry],
                        cuda->device.plan,
                        launch->run.entry,
                        launch_kernel,
                        capture_rollout,
                        NULL,
                        launch};
}

static TbStatus queue_run(Cuda *cuda, TbRun run, TbError *error) {
    Launch launch = {cuda, run, error};
    if (!cuda->graphs[run.entry] || run.envs != TB_ALL_ENVS)
        return tb_plan_walk(cuda->device.plan, run.entry, run.iteration, launch_kernel, &launch);
    return tb_cuda_graphs_replay(cuda->graphs[run.entry], launcher_of(&launch), run.iteration, error);
}

typedef struct {
    Launch launch;
    int kernels[MOST_TIMED], count; /* the launches whose marks have not been read */
} Timer;

static TbStatus mark(Cuda *cuda, int index, TbError *error) {
    if (!cuda->marks[index]) TB_TRY(CALL(EventCreate, &cuda->marks[index], 0));
    return CALL(EventRecord, cuda->marks[index], cuda->gpu.stream);
}

static TbStatus read_marks(Timer *timer) {
    Cuda *cuda = timer->launch.cuda;
    TbError *error = timer->launch.error;
    if (timer->count) TB_TRY(CALL(EventSynchronize, cuda->marks[timer->count]));
    for (int i = 0; i < timer->count; i++) {
        float milliseconds = 0;
        TB_TRY(CALL(EventElapsedTime, &milliseconds, cuda->marks[i], cuda->marks[i + 1]));
        timer->launch.run.seconds[timer->kernels[i]] += milliseconds * 1e-3;
    }
    timer->count = 0;
    return TB_OK;
}

static TbStatus time_kernel(void *context, int index, TbLoops loops) {
    Timer *timer = context;
    if (timer->count == 0) TB_TRY(mark(timer->launch.cuda, 0, timer->launch.error));
    TB_TRY(launch_kernel(&timer->launch, index, loops));
    timer->kernels[timer->count++] = index;
    TB_TRY(mark(timer->launch.cuda, timer->count, timer->launch.error));
    return timer->count == MOST_TIMED ? read_marks(timer) : TB_OK;
}

static TbStatus time_run(Cuda *cuda, TbRun run, TbError *error) {
    const TbPlan *plan = cuda->device.plan;
    Timer timer = {.launch = {cuda, run, error}};
    TB_TRY(tb_plan_walk(plan, run.entry, run.iteration, time_kernel, &timer));
    return read_marks(&timer);
}

static TbStatus cuda_capture(TbDevice *device, TbEntry entry, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    cuda->awaits_capture[entry] = !is_loaded(cuda, entry);
    if (cuda->awaits_capture[entry]) return TB_OK;
    Launch launch = {cuda, TB_WHOLE(entry), error};
    TbStatus status = tb_cuda_graphs_capture(launcher_of(&launch), &cuda->graphs[entry], error);
    if (status == TB_OK) return TB_OK;
    tb_cuda_graphs_close(cuda->graphs[entry], &(TbReleases){.driver = &cuda->gpu.driver});
    cuda->graphs[entry] = NULL; /* a run outlasts an evaluation that fails */
    return TB_ERROR(error, status, "cannot capture the graph '%s': %s; --no-graphs runs without graphs",
                    tb_entry_name(entry), error->message);
}

static TbStatus cuda_run(TbDevice *device, TbRun run, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    TB_TRY(load(cuda, run.entry, error));
    if (cuda->awaits_capture[run.entry] && run.envs == TB_ALL_ENVS) TB_TRY(cuda_capture(device, run.entry, error));
    queue_steps(cuda, run);
    begin_call(cuda, cuda->queued.end);
    return tb_gpu_end_call(run.seconds ? time_run(cuda, run, error) : queue_run(cuda, run, error), error);
}

static TbStatus fill_slot(Cuda *cuda, int slot, TbCuPointer from, size_t bytes, TbError *error) {
    cuda->readback_ends[slot] = cuda->queued.end;
    begin_call(cuda, cuda->queued.end);
    TbStatus status = bytes ? CALL(MemcpyDtoHAsync, cuda->slots[slot], from, bytes, cuda->gpu.stream) : TB_OK;
    return tb_gpu_end_call(status == TB_OK ? CALL(EventRecord, cuda->copied[slot], cuda->gpu.stream) : status, error);
}

static TbStatus cuda_read_back(TbDevice *device, int slot, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    return fill_slot(cuda, slot, cuda->gpu.arena + cuda->readback.offset, cuda->readback.bytes, error);
}

static TbStatus queue_burst(Cuda *cuda, TbError *error) {
    TbSpan span = cuda->readback;
    Launch launch = {cuda, TB_WHOLE(TB_ENTRY_TRAIN), error};
    for (int i = 0; i < cuda->device.burst; i++) {
        TB_TRY(tb_plan_walk(cuda->device.plan, TB_ENTRY_TRAIN, i + 1, launch_kernel, &launch));
        TbCuPointer copy = cuda->burst_copies + (size_t)i * tb_copy_pitch(span);
        if (span.bytes)
            TB_TRY(CALL(MemcpyDtoDAsync, copy, cuda->gpu.arena + span.offset, span.bytes, cuda->gpu.stream));
    }
    return TB_OK;
}

/* The graph is large, so it is captured only once a run needs it. */
static TbStatus launch_burst(Cuda *cuda, size_t bytes, TbError *error) {
    if (!cuda->burst_replay) {
        if (bytes) TB_TRY(CALL(MemAlloc, &cuda->burst_copies, bytes));
        TB_TRY(CALL(StreamBeginCapture, cuda->gpu.stream, TB_CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
        TB_TRY(tb_driver_end_capture(&cuda->gpu.driver, cuda->gpu.stream, queue_burst(cuda, error), &cuda->burst_graph,
                                     &cuda->burst_replay, error));
    }
    return CALL(GraphLaunch, cuda->burst_replay, cuda->gpu.stream);
}

static TbStatus cuda_run_burst(TbDevice *device, int64_t done, int length, int slot, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    size_t bytes = tb_copy_pitch(cuda->readback) * (size_t)length;
    TB_TRY(load(cuda, TB_ENTRY_TRAIN, error));
    queue_steps(cuda, (TbRun){.entry = TB_ENTRY_TRAIN, .iteration = done + 1});
    queue_steps(cuda, (TbRun){.entry = TB_ENTRY_TRAIN, .iteration = done + length});
    begin_call(cuda, cuda->queued.end);
    TbStatus status = launch_burst(cuda, bytes, error);
    if (status != TB_OK)
        tb_error_set(error, "%s for the graph of %d iterations; --no-graphs runs without graphs", error->message,
                     length);
    TB_TRY(tb_gpu_end_call(status, error));
    return fill_slot(cuda, slot, cuda->burst_copies, bytes, error);
}

static TbStatus cuda_collect(TbDevice *device, int slot, const char **bytes, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    *bytes = cuda->slots[slot];
    return wait_for(cuda, cuda->copied[slot], cuda->readback_ends[slot], error);
}

/* Goes on after a failure, and reports the first. */
static TbStatus cuda_close(TbDevice *device, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    TbReleases releases = {.driver = &cuda->gpu.driver};
#define RELEASE(taken, name, handle) TB_RELEASE(releases, taken, name, handle)
    bool abandons = cuda->nccl && device->failed;
    RELEASE(cuda->gpu.stream && !abandons, StreamSynchronize, cuda->gpu.stream);
    tb_cuda_groups_close(cuda->groups, &releases);
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++) tb_cuda_graphs_close(cuda->graphs[entry], &releases);
    RELEASE(cuda->burst_replay, GraphExecDestroy, cuda->burst_replay);
    RELEASE(cuda->burst_graph, GraphDestroy, cuda->burst_graph);
    TbStatus disconnected = tb_nccl_close(cuda->nccl, abandons, error);
    RELEASE(abandons, StreamSynchronize, cuda->gpu.stream);
    for (int slot = 0; slot < DEPTH; slot++) {
        RELEASE(cuda->copied[slot], EventDestroy, cuda->copied[slot]);
        RELEASE(cuda->slots[slot], MemFreeHost, cuda->slots[slot]);
    }
    for (int i = 0; i <= MOST_TIMED; i++) RELEASE(cuda->marks[i], EventDestroy, cuda->marks[i]);
    RELEASE(cuda->burst_copies, MemFree, cuda->burst_copies);
    RELEASE(cuda->gpu.arena, MemFree, cuda->gpu.arena);
#undef RELEASE
    TbStatus status = tb_gpu_close(&cuda->gpu, releases, error);
    free(cuda);
    return status == TB_OK ? disconnected : status;
}

TbStatus tb_cuda_find(const TbProgram *program, TbPrecision precision, TbDevice **found, TbError *error) {
    static const TbDeviceMethods methods = {.start = cuda_start,
                                            .connect = cuda_connect,
                                            .write = cuda_write,
                                            .read = cuda_read,
                                            .fill = cuda_fill,
                                            .clear = cuda_clear,
                                            .run = cuda_run,
                                            .launch = cuda_launch,
                                            .capture = cuda_capture,
                                            .read_back = cuda_read_back,
                                            .collect = cuda_collect,
                                            .run_burst = cuda_run_burst,
                                            .close = cuda_close};
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    cuda->device = (TbDevice){.methods = &methods, .program = program, .depth = program->host_env ? 1 : DEPTH};
    TbStatus status = tb_gpu_find(&cuda->gpu, &cuda->device, precision, error);
    if (status != TB_OK) return free(cuda), status;
    cuda->device.burst = tb_burst_length(program, cuda->device.plan);
    *found = &cuda->device;
    return TB_OK;
}
