/* Capture records work without running it, and each forbidden call ruins it with the driver's own code. */
#include "harness.h"

#include <pthread.h>

static CUstream origin, side;
static CUevent forked, joined, outside;
static CUdeviceptr memory;
static CUfunction add;
static int *pinned;
static int pageable;

static int open_streams(void **state) {
    open_device(state);
    SUCCEEDS(cuStreamCreate(&origin, CU_STREAM_NON_BLOCKING));
    SUCCEEDS(cuStreamCreate(&side, CU_STREAM_DEFAULT));
    SUCCEEDS(cuEventCreate(&forked, 0));
    SUCCEEDS(cuEventCreate(&joined, 0));
    SUCCEEDS(cuEventCreate(&outside, 0));
    SUCCEEDS(cuEventRecord(outside, origin));
    SUCCEEDS(cuMemAllocHost((void **)&pinned, 2 * sizeof *pinned));
    memory = upload((int[]){10, 20}, 2 * sizeof(int));
    add = kernel_named("add");
    return 0;
}

static int close_streams(void **state) {
    SUCCEEDS(cuMemFreeHost(pinned));
    SUCCEEDS(cuEventDestroy(forked));
    SUCCEEDS(cuEventDestroy(joined));
    SUCCEEDS(cuEventDestroy(outside));
    SUCCEEDS(cuStreamDestroy(origin));
    SUCCEEDS(cuStreamDestroy(side));
    return close_device(state);
}

static CUresult add_to(CUdeviceptr value, int amount, CUstream stream) {
    return cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&value, &value, &amount}, NULL);
}

static CUstreamCaptureStatus status_of(CUstream stream) {
    CUstreamCaptureStatus status;
    SUCCEEDS(cuStreamIsCapturing(stream, &status));
    return status;
}

static void begin(CUstreamCaptureMode mode) {
    SUCCEEDS(cuStreamBeginCapture(origin, mode));
    SUCCEEDS(add_to(memory, 1, origin));
    SUCCEEDS(cuEventRecord(forked, origin));
}

static void fork_side(void) {
    SUCCEEDS(cuStreamWaitEvent(side, forked, 0));
    SUCCEEDS(add_to(memory + sizeof(int), 100, side));
}

static void a_graph_replays_a_fork_and_join(void **state) {
    (void)state;
    CUgraph graph;
    CUgraphExec executable;
    begin(CU_STREAM_CAPTURE_MODE_GLOBAL);
    fork_side();
    assert_int_equal(status_of(side), CU_STREAM_CAPTURE_STATUS_ACTIVE);
    SUCCEEDS(cuEventRecord(joined, side));
    SUCCEEDS(cuStreamWaitEvent(origin, joined, 0));
    SUCCEEDS(cuMemcpyDtoHAsync(pinned, memory, 2 * sizeof *pinned, origin));
    SUCCEEDS(cuStreamEndCapture(origin, &graph));
    assert_int_equal(status_of(side), CU_STREAM_CAPTURE_STATUS_NONE);
    size_t nodes = 0;
    SUCCEEDS(cuGraphGetNodes(graph, NULL, &nodes));
    assert_int_equal(nodes, 3);
    SUCCEEDS(cuGraphInstantiate(&executable, graph, 0));
    SUCCEEDS(cuGraphDestroy(graph));
    for (int replay = 0; replay < 3; replay++) SUCCEEDS(cuGraphLaunch(executable, origin));
    SUCCEEDS(cuStreamSynchronize(origin));
    assert_int_equal(pinned[0], 13);
    assert_int_equal(pinned[1], 320);
    SUCCEEDS(cuGraphExecDestroy(executable));
    assert_int_equal(cuGraphLaunch(executable, origin), CUDA_ERROR_INVALID_HANDLE);
}

static void assert_ends_with(CUresult code) {
    CUgraph graph = (CUgraph)&graph;
    assert_int_equal(cuStreamEndCapture(origin, &graph), code);
    assert_null(graph);
    assert_int_equal(status_of(origin), CU_STREAM_CAPTURE_STATUS_NONE);
    SUCCEEDS(cuStreamSynchronize(origin));
}

static void assert_ruined(CUresult status, CUresult code) {
    assert_int_equal(status, code);
    assert_int_equal(status_of(origin), CU_STREAM_CAPTURE_STATUS_INVALIDATED);
    assert_int_equal(add_to(memory, 1, origin), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    assert_ends_with(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}

#define RUINS(call, code) (begin(CU_STREAM_CAPTURE_MODE_GLOBAL), assert_ruined(call, CUDA_ERROR_##code))

static void each_forbidden_call_ruins_the_capture(void **state) {
    (void)state;
    RUINS(cuStreamSynchronize(origin), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuStreamQuery(origin), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuCtxSynchronize(), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuEventSynchronize(forked), CAPTURED_EVENT);
    RUINS(cuEventQuery(forked), CAPTURED_EVENT);
    RUINS(cuEventElapsedTime(&(float){0}, outside, forked), CAPTURED_EVENT);
    RUINS(cuMemAlloc(&(CUdeviceptr){0}, 4), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuMemAllocHost(&(void *){0}, 4), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuMemFree(memory), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuMemcpyDtoH(pinned, memory, 4), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuMemcpyHtoDAsync(memory, &pageable, 4, origin), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuModuleLoadData(&(CUmodule){0}, chosen_cubin()), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 0), STREAM_CAPTURE_UNSUPPORTED);
    RUINS(cuStreamWaitEvent(origin, outside, 0), STREAM_CAPTURE_ISOLATION);
    RUINS(cuStreamWaitEvent(NULL, forked, 0), STREAM_CAPTURE_IMPLICIT);
    RUINS((fork_side(), add_to(memory, 1, NULL)), STREAM_CAPTURE_IMPLICIT);
    RUINS((fork_side(), cuStreamEndCapture(side, &(CUgraph){0})), STREAM_CAPTURE_UNMATCHED);
    SUCCEEDS(cuMemcpyDtoH(pinned, memory, 2 * sizeof *pinned));
    assert_int_equal(pinned[0], 10);
}

static void captures_begin_and_end_by_the_rules(void **state) {
    (void)state;
    assert_int_equal(cuStreamBeginCapture(NULL, CU_STREAM_CAPTURE_MODE_GLOBAL), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_ends_with(CUDA_ERROR_ILLEGAL_STATE);

    begin(CU_STREAM_CAPTURE_MODE_GLOBAL);
    assert_int_equal(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL), CUDA_ERROR_ILLEGAL_STATE);
    fork_side();
    assert_ends_with(CUDA_ERROR_STREAM_CAPTURE_UNJOINED);

    SUCCEEDS(cuStreamBeginCapture(side, CU_STREAM_CAPTURE_MODE_RELAXED));
    RUINS(cuStreamWaitEvent(side, forked, 0), STREAM_CAPTURE_MERGE);
    assert_int_equal(cuStreamEndCapture(side, &(CUgraph){0}), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}

static CUresult elsewhere[3];

static void *interfere(void *context) {
    elsewhere[0] = cuMemsetD8(memory, 0, 4);
    cuCtxSetCurrent(context);
    elsewhere[1] = cuMemsetD8(memory, 0, 4);
    elsewhere[2] = cuStreamEndCapture(origin, &(CUgraph){0});
    return NULL;
}

static void a_capture_belongs_to_its_thread(void **state) {
    (void)state;
    CUcontext context;
    pthread_t thread;
    SUCCEEDS(cuCtxGetCurrent(&context));
    begin(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    assert_int_equal(pthread_create(&thread, NULL, interfere, context), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(elsewhere[0], CUDA_ERROR_INVALID_CONTEXT);
    SUCCEEDS(elsewhere[1]);
    assert_int_equal(elsewhere[2], CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
}

#define STREAM_TEST(test) cmocka_unit_test_setup_teardown(test, open_streams, close_streams)

int main(void) {
    choose_program("driver.cu", 90);
    const struct CMUnitTest tests[] = {
        STREAM_TEST(a_graph_replays_a_fork_and_join), STREAM_TEST(each_forbidden_call_ruins_the_capture),
        STREAM_TEST(captures_begin_and_end_by_the_rules), STREAM_TEST(a_capture_belongs_to_its_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
