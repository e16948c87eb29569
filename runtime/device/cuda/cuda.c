/* A GPU as a device: one allocation, one module, one stream, and graphs for the captured entries. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/env_call.h>
#include <tabula/number.h>
#include <tabula/nvrtc.h>

#include "device/bursts.h"
#include "device/device.h"
#include "device/large_envs.h"
#include "driver.h"
#include "env_groups.h"
#include "graphs.h"
#include "nccl.h"

/* The next iteration is queued before the host waits for this one's metrics, so the GPU never waits for the host. */
enum { DEPTH = TB_MOST_DEPTH };

/* The launches that are timed between two waits for the GPU. */
enum { MOST_TIMED = 256 };

enum { DEFAULT_STACK_BYTES = 1024 };

/* Steps of a fused environment, as the run or the evaluation counts them. */
typedef struct {
    uint64_t first, end;
} Steps;

typedef struct {
    TbDevice device;
    TbDriver driver;
    int card, arch;
    TbSpan readback;
    Steps queued;                  /* those that the GPU may not have finished */
    uint64_t readback_ends[DEPTH]; /* where they ended when each slot's copy was queued */
    uint64_t evaluated;            /* the steps of the latest evaluation */

    /* Each of these is zero until it is taken. */
    TbCuContext context;
    TbCuStream stream;
    TbCuPointer arena;
    TbCuModule module;
    TbCuPointer first_trips; /* in the module */
    TbNccl *nccl;
    TbCuFunction *functions;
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

#define CALL(...) TB_DRIVER_CALL(&cuda->driver, __VA_ARGS__)

static TbStatus allocate_arena(Cuda *cuda, TbError *error) {
    size_t needed = cuda->device.bytes, free_bytes = 0, total_bytes = 0;
    /* Managed memory takes room on the GPU only where it is touched. */
    if (cuda->device.ignores_bulk) return CALL(MemAllocManaged, &cuda->arena, needed, TB_CU_MEM_ATTACH_GLOBAL);
    TB_TRY(CALL(MemGetInfo, &free_bytes, &total_bytes));
    TbCuResult result = cuda->driver.MemAlloc(&cuda->arena, needed);
    TbStatus status = tb_driver_check(&cuda->driver, "cuMemAlloc", result, error);
    if (result != TB_CUDA_ERROR_OUT_OF_MEMORY) return status;
    return TB_ERROR(
        error, status, "not enough GPU memory: this run needs %s (%zu bytes), and %s has %s free of %s; %s; %s",
        tb_show_bytes((double)needed).text, needed, cuda->device.name, tb_show_bytes((double)free_bytes).text,
        tb_show_bytes((double)total_bytes).text, tb_largest_buffer(&cuda->device).text, error->message);
}

static TbStatus load_image(Cuda *cuda, const TbNvrtcOutput *image, TbError *error) {
    TbCuResult result = TB_CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (image->cubin_size) result = cuda->driver.ModuleLoadData(&cuda->module, image->cubin);
    if (result == TB_CUDA_ERROR_NO_BINARY_FOR_GPU) result = cuda->driver.ModuleLoadData(&cuda->module, image->ptx);
    return tb_driver_check(&cuda->driver, "cuModuleLoadData", result, error);
}

static TbStatus load_module(Cuda *cuda, TbError *error) {
    const TbProgram *program = cuda->device.program;
    TbNvrtcOutput image;
    TbStatus status = tb_nvrtc_compile_kernels(program->cuda_files, program->cuda_file_count, cuda->arch,
                                               cuda->device.plan->precision, (int)(cuda->device.plan - program->plans),
                                               &image, error);
    if (status == TB_OK) status = load_image(cuda, &image, error);
    tb_nvrtc_free(&image);
    return status == TB_OK ? TB_OK : TB_NO_RESOURCE;
}

/* Modules load lazily, which is not allowed during capture, so every function is resolved now. */
static TbStatus resolve_functions(Cuda *cuda, TbError *error) {
    const TbPlan *plan = cuda->device.plan;
    cuda->functions = calloc((size_t)plan->kernel_count + 1, sizeof(TbCuFunction));
    if (!cuda->functions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (int i = 0; i < plan->kernel_count; i++) {
        const TbKernel *kernel = &plan->kernels[i];
        TbStatus status = CALL(ModuleGetFunction, &cuda->functions[i], cuda->module, tb_function_of(kernel));
        if (status == TB_OK && kernel->shared_bytes > 0)
            status = CALL(FuncSetAttribute, cuda->functions[i], TB_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                          (int)kernel->shared_bytes);
        if (status != TB_OK) return TB_ERROR(error, status, "%s for the kernel %s", error->message, kernel->name);
    }
    return TB_OK;
}

/* A launch would grow the stacks by itself, but would not say why it then ran out of memory. */
static TbStatus reserve_stacks(Cuda *cuda, TbError *error) {
    const TbPlan *plan = cuda->device.plan;
    for (int i = 0, reserved = DEFAULT_STACK_BYTES, bytes = 0; i < plan->kernel_count; i++) {
        TB_TRY(CALL(FuncGetAttribute, &bytes, TB_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, cuda->functions[i]));
        if (bytes <= reserved) continue;
        reserved = bytes;
        if (CALL(CtxSetLimit, TB_CU_LIMIT_STACK_SIZE, (size_t)bytes) != TB_OK)
            return TB_ERROR(error, TB_NO_RESOURCE,
                            "the kernel %s needs a stack of %s for every thread that %s can hold: %s; move the "
                            "environment's large local arrays into Env",
                            plan->kernels[i].name, tb_show_bytes(bytes).text, cuda->device.name, error->message);
    }
    return TB_OK;
}

/* It leaves the address 0 if the module has no such variable. */
static TbStatus find_variable(Cuda *cuda, const char *name, TbCuPointer *address, TbError *error) {
    TbCuResult result = cuda->driver.ModuleGetGlobal(address, NULL, cuda->module, name);
    if (result == TB_CUDA_ERROR_NOT_FOUND) return *address = 0, TB_OK;
    return tb_driver_check(&cuda->driver, "cuModuleGetGlobal", result, error);
}

/* See <tabula/env/inputs.h>. The variable may be gone if no kernel reads an input. */
static TbStatus locate_env_inputs(Cuda *cuda, TbError *error) {
    TbCuPointer variable = 0, inputs = cuda->arena + cuda->device.env_inputs->offset;
    TB_TRY(find_variable(cuda, "tb_env_inputs", &variable, error));
    if (!variable) return TB_OK;
    TB_TRY(CALL(MemcpyHtoDAsync, variable, &inputs, sizeof inputs, cuda->stream));
    return CALL(StreamSynchronize, cuda->stream);
}

static TbStatus cuda_start(TbDevice *device, TbSpan readback, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    cuda->readback = readback;
    TB_TRY(CALL(DevicePrimaryCtxRetain, &cuda->context, cuda->card));
    TB_TRY(CALL(CtxSetCurrent, cuda->context));
    TB_TRY(allocate_arena(cuda, error));
    TB_TRY(CALL(StreamCreate, &cuda->stream, TB_CU_STREAM_NON_BLOCKING));
    size_t slot_bytes = tb_copy_pitch(readback) * (size_t)(device->burst ? device->burst : 1);
    for (int slot = 0; slot < DEPTH; slot++) {
        if (slot_bytes) TB_TRY(CALL(MemHostAlloc, &cuda->slots[slot], slot_bytes, 0));
        TB_TRY(CALL(EventCreate, &cuda->copied[slot], TB_CU_EVENT_DISABLE_TIMING));
    }
    TB_TRY(load_module(cuda, error));
    TB_TRY(resolve_functions(cuda, error));
    TB_TRY(reserve_stacks(cuda, error));
    TB_TRY(find_variable(cuda, TB_FIRST_TRIPS, &cuda->first_trips, error));
    if (device->env_inputs) TB_TRY(locate_env_inputs(cuda, error));
    TbCudaParts parts = {device, &cuda->driver, cuda->context, cuda->arena, cuda->functions};
    return device->program->host_env ? tb_cuda_groups_open(parts, &cuda->groups, error) : TB_OK;
}

static TbStatus cuda_connect(TbDevice *device, TbError *error) { return tb_nccl_open(&((Cuda *)device)->nccl, error); }

/* Waits for an event, or with none for the stream. The driver alone would wait for ever on a broken link. */
static TbStatus synchronise(Cuda *cuda, TbCuEvent event, TbError *error) {
    while (cuda->nccl) {
        TbCuResult result = event ? cuda->driver.EventQuery(event) : cuda->driver.StreamQuery(cuda->stream);
        TB_TRY(tb_nccl_check(cuda->nccl, error));
        if (result == 0) break;
        if (result != TB_CUDA_ERROR_NOT_READY)
            return tb_driver_check(&cuda->driver, event ? "cuEventQuery" : "cuStreamQuery", result, error);
        sched_yield();
    }
    return event ? CALL(EventSynchronize, event) : CALL(StreamSynchronize, cuda->stream);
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

/* These are the errors of a thread that went wrong, and the environment's is the only code that no compiler wrote. */
static TbStatus end_call(TbStatus status, TbError *error) {
    static const char *const faults[] = {"ILLEGAL_",      "MISALIGNED_ADDRESS",   "INVALID_ADDRESS_SPACE",
                                         "INVALID_PC",    "HARDWARE_STACK_ERROR", "_ASSERT",
                                         "LAUNCH_FAILED", "LAUNCH_TIMEOUT"};
    for (size_t i = 0; status != TB_OK && tb_env_call.kind == TB_CALL_GPU && i < sizeof faults / sizeof *faults; i++)
        if (strstr(error->message, faults[i]))
            return tb_call_result(TB_ERROR(error, status, "%s; %s, and --device cpu would say where", error->message,
                                           tb_call_words("may have crashed").text));
    return tb_call_result(status);
}

static TbStatus wait_for(Cuda *cuda, TbCuEvent event, uint64_t end, TbError *error) {
    begin_call(cuda, end);
    TbStatus status = end_call(synchronise(cuda, event, error), error);
    if (end > cuda->queued.first) cuda->queued.first = end;
    return status;
}

static TbStatus wait_for_all(Cuda *cuda, TbError *error) { return wait_for(cuda, NULL, cuda->queued.end, error); }

static TbStatus cuda_write(TbDevice *device, TbSpan span, const void *bytes, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    if (cuda->queued.first < cuda->queued.end) TB_TRY(wait_for_all(cuda, error));
    if (span.bytes) TB_TRY(CALL(MemcpyHtoDAsync, cuda->arena + span.offset, bytes, span.bytes, cuda->stream));
    return wait_for_all(cuda, error);
}

static TbStatus cuda_read(TbDevice *device, TbSpan span, void *bytes, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    /* A copy to memory that is not pinned would wait blindly. */
    if (cuda->nccl || cuda->queued.first < cuda->queued.end) TB_TRY(wait_for_all(cuda, error));
    if (span.bytes) TB_TRY(CALL(MemcpyDtoHAsync, bytes, cuda->arena + span.offset, span.bytes, cuda->stream));
    return wait_for_all(cuda, error);
}

static TbStatus cuda_fill(TbDevice *device, TbSpan span, unsigned char byte, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    if (!span.bytes) return TB_OK;
    begin_call(cuda, cuda->queued.end);
    return end_call(CALL(MemsetD8Async, cuda->arena + span.offset, byte, span.bytes, cuda->stream), error);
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

static TbStatus launch_tasks(Cuda *cuda, int index, int tasks, TbLoops loops, TbError *error) {
    const TbKernel *kernel = &cuda->device.plan->kernels[index];
    void *arguments[] = {&cuda->arena, &loops, (void *)kernel->numbers};
    return CALL(LaunchKernel, cuda->functions[index], (unsigned)tasks, 1, 1, (unsigned)kernel->threads, 1, 1,
                (unsigned)kernel->shared_bytes, cuda->stream, arguments, NULL);
}

static TbStatus play_large(const Launch *launch, int index, TbLoops loops) {
    const TbKernel *kernel = &launch->cuda->device.plan->kernels[index];
    TbEnvTasks own = tb_own_env_tasks(kernel, loops, launch->run.envs);
    for (; loops.launch < tb_large_launches(kernel); loops.launch++) {
        int tasks = tb_aim_launch(&loops, own);
        TB_TRY(launch_tasks(launch->cuda, index, tasks, loops, launch->error));
    }
    return TB_OK;
}

static TbStatus launch_kernel(void *context, int index, TbLoops loops) {
    const Launch *launch = context;
    Cuda *cuda = launch->cuda;
    TbError *error = launch->error;
    const TbKernel *kernel = &cuda->device.plan->kernels[index];
    TbStatus status = TB_OK;
    if (kernel->host.steps)
        TB_TRY(play_rollout(launch, index, loops));
    else if (kernel->large.steps)
        status = play_large(launch, index, loops);
    else
        status = launch_tasks(cuda, index, tb_tasks_for(kernel, launch->run.envs), loops, error);
    if (status == TB_OK) status = tb_nccl_exchange(cuda->nccl, kernel, cuda->arena, cuda->stream, error);
    return status == TB_OK ? TB_OK : TB_ERROR(error, status, "%s for the kernel %s", error->message, kernel->name);
}

static TbStatus cuda_launch(TbDevice *device, int kernel, TbLoops loops, TbError *error) {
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
    return (TbLauncher){&cuda->driver,     cuda->stream,  cuda->first_trips, cuda->device.plan,
                        launch->run.entry, launch_kernel, capture_rollout,   launch};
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
    return CALL(EventRecord, cuda->marks[index], cuda->stream);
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

static TbStatus cuda_run(TbDevice *device, TbRun run, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    queue_steps(cuda, run);
    begin_call(cuda, cuda->queued.end);
    return end_call(run.seconds ? time_run(cuda, run, error) : queue_run(cuda, run, error), error);
}

static TbStatus cuda_capture(TbDevice *device, TbEntry entry, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    Launch launch = {cuda, TB_WHOLE(entry), error};
    TbStatus status = tb_cuda_graphs_capture(launcher_of(&launch), &cuda->graphs[entry], error);
    if (status == TB_OK) return TB_OK;
    return TB_ERROR(error, status, "cannot capture the graph '%s': %s; --no-graphs runs without graphs",
                    tb_entry_name(entry), error->message);
}

static TbStatus fill_slot(Cuda *cuda, int slot, TbCuPointer from, size_t bytes, TbError *error) {
    cuda->readback_ends[slot] = cuda->queued.end;
    begin_call(cuda, cuda->queued.end);
    TbStatus status = bytes ? CALL(MemcpyDtoHAsync, cuda->slots[slot], from, bytes, cuda->stream) : TB_OK;
    return end_call(status == TB_OK ? CALL(EventRecord, cuda->copied[slot], cuda->stream) : status, error);
}

static TbStatus cuda_read_back(TbDevice *device, int slot, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    return fill_slot(cuda, slot, cuda->arena + cuda->readback.offset, cuda->readback.bytes, error);
}

static TbStatus queue_burst(Cuda *cuda, TbError *error) {
    TbSpan span = cuda->readback;
    Launch launch = {cuda, TB_WHOLE(TB_ENTRY_TRAIN), error};
    for (int i = 0; i < cuda->device.burst; i++) {
        TB_TRY(tb_plan_walk(cuda->device.plan, TB_ENTRY_TRAIN, i + 1, launch_kernel, &launch));
        TbCuPointer copy = cuda->burst_copies + (size_t)i * tb_copy_pitch(span);
        if (span.bytes) TB_TRY(CALL(MemcpyDtoDAsync, copy, cuda->arena + span.offset, span.bytes, cuda->stream));
    }
    return TB_OK;
}

/* The graph is large, so it is captured only once a run needs it. */
static TbStatus launch_burst(Cuda *cuda, size_t bytes, TbError *error) {
    if (!cuda->burst_replay) {
        if (bytes) TB_TRY(CALL(MemAlloc, &cuda->burst_copies, bytes));
        TB_TRY(CALL(StreamBeginCapture, cuda->stream, TB_CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
        TB_TRY(tb_driver_end_capture(&cuda->driver, cuda->stream, queue_burst(cuda, error), &cuda->burst_graph,
                                     &cuda->burst_replay, error));
    }
    return CALL(GraphLaunch, cuda->burst_replay, cuda->stream);
}

static TbStatus cuda_run_burst(TbDevice *device, int64_t done, int slot, TbError *error) {
    Cuda *cuda = (Cuda *)device;
    size_t bytes = tb_copy_pitch(cuda->readback) * (size_t)device->burst;
    queue_steps(cuda, (TbRun){.entry = TB_ENTRY_TRAIN, .iteration = done + 1});
    queue_steps(cuda, (TbRun){.entry = TB_ENTRY_TRAIN, .iteration = done + device->burst});
    begin_call(cuda, cuda->queued.end);
    TbStatus status = launch_burst(cuda, bytes, error);
    if (status != TB_OK)
        tb_error_set(error, "%s for the graph of %d iterations; --no-graphs runs without graphs", error->message,
                     device->burst);
    TB_TRY(end_call(status, error));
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
    TbReleases releases = {.driver = &cuda->driver};
#define RELEASE(taken, name, handle) TB_RELEASE(releases, taken, name, handle)
    bool abandons = cuda->nccl && device->failed;
    RELEASE(cuda->stream && !abandons, StreamSynchronize, cuda->stream);
    tb_cuda_groups_close(cuda->groups, &releases);
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++) tb_cuda_graphs_close(cuda->graphs[entry], &releases);
    RELEASE(cuda->burst_replay, GraphExecDestroy, cuda->burst_replay);
    RELEASE(cuda->burst_graph, GraphDestroy, cuda->burst_graph);
    TbStatus disconnected = tb_nccl_close(cuda->nccl, abandons, error);
    RELEASE(abandons, StreamSynchronize, cuda->stream);
    for (int slot = 0; slot < DEPTH; slot++) {
        RELEASE(cuda->copied[slot], EventDestroy, cuda->copied[slot]);
        RELEASE(cuda->slots[slot], MemFreeHost, cuda->slots[slot]);
    }
    for (int i = 0; i <= MOST_TIMED; i++) RELEASE(cuda->marks[i], EventDestroy, cuda->marks[i]);
    RELEASE(cuda->module, ModuleUnload, cuda->module);
    RELEASE(cuda->stream, StreamDestroy, cuda->stream);
    RELEASE(cuda->burst_copies, MemFree, cuda->burst_copies);
    RELEASE(cuda->arena, MemFree, cuda->arena);
    RELEASE(cuda->context, DevicePrimaryCtxRelease, cuda->card);
#undef RELEASE
    TbStatus status =
        releases.failure ? tb_driver_check(&cuda->driver, releases.failed_call, releases.failure, error) : disconnected;
    free(cuda->functions);
    free(cuda);
    return status;
}

/* A launcher may show each rank only its own GPU. If that is the same for two, NCCL says so. */
static TbStatus choose_card(Cuda *cuda, TbError *error) {
    TbRank rank = tb_rank();
    int cards = 1;
    if (rank.local_count > 1) TB_TRY(CALL(DeviceGetCount, &cards));
    if (cards > 1 && cards < rank.local_count)
        return TB_ERROR(error, TB_BAD_INPUT, "%d ranks are on a machine with %d GPUs, and each needs its own",
                        rank.local_count, cards);
    return CALL(DeviceGet, &cuda->card, cards > 1 ? rank.local_index : 0);
}

static TbStatus find_card(Cuda *cuda, TbPrecision precision, TbError *error) {
    TbDevice *device = &cuda->device;
    int shared_bytes = 0, version = 0;
    TB_TRY(tb_driver_open(&cuda->driver, error));
    TB_TRY(CALL(Init, 0));
    TB_TRY(choose_card(cuda, error));
    TB_TRY(tb_driver_identify(&cuda->driver, cuda->card, device->name, sizeof device->name, &cuda->arch, error));
    TB_TRY(
        CALL(DeviceGetAttribute, &shared_bytes, TB_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, cuda->card));
    snprintf(device->arch, sizeof device->arch, "sm_%d", cuda->arch);
    TB_TRY(tb_nvrtc_open(error));
    TB_TRY(CALL(DriverGetVersion, &version));
    TB_TRY(tb_nvrtc_check_driver(version, error));
    TbCapability capability = {TB_CUDA, cuda->arch, (size_t)shared_bytes};
    TB_TRY(tb_plan_choose(device->program, capability, precision, &device->plan, error));
    device->bytes = device->plan->arena_bytes;
    device->burst = tb_burst_length(device->program, device->plan);
    return TB_OK;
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
    TbStatus status = find_card(cuda, precision, error);
    if (status == TB_OK)
        *found = &cuda->device;
    else
        free(cuda);
    return status;
}
