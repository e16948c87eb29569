/* The stand-in for NCCL. Each rank of a scene is a process of its own, with a device of its own. */
#include "harness.h"

#if __has_include(<nccl.h>) && __has_include(<cuda_runtime.h>)
#include <nccl.h>
#endif
#include "../nccl/nccl_api.h"

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST = 4 };

static int rank, ranks, variant;
static ncclUniqueId id;
static ncclComm_t comm;
static CUstream stream;

static void set_number(const char *name, int number) { setenv(name, (char[]){(char)('0' + number), 0}, 1); }

static ncclResult_t join(void) {
    open_device(NULL);
    SUCCEEDS(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return ncclCommInitRank(&comm, ranks, id, rank);
}

static void leave(void) {
    SUCCEEDS(ncclCommDestroy(comm));
    cuStreamDestroy(stream);
    close_device(NULL);
}

/* Gives what the ranks said. Each must exit with 0, or kill itself. */
static const char *play(void (*scene)(void), int count, int chosen) {
    pid_t children[MOST];
    ranks = count;
    variant = chosen;
    SUCCEEDS(ncclGetUniqueId(&id));
    start_listening(STDERR_FILENO);
    for (rank = 0; rank < ranks; rank++) {
        if ((children[rank] = fork()) != 0) continue;
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        set_number("OMPI_COMM_WORLD_RANK", rank);
        set_number("CUDA_VISIBLE_DEVICES", rank);
        scene();
        exit(0);
    }
    bool well = true;
    for (int index = 0, status = -1; index < ranks; index++)
        well &= waitpid(children[index], &status, 0) > 0 && (status == 0 || WTERMSIG(status) == SIGKILL);
    const char *said = stop_listening();
    if (!well) fail_msg("a rank failed in variant %d: %s", variant, said);
    return said;
}

static ncclResult_t reduce(CUdeviceptr buffer, size_t count, ncclDataType_t type, ncclRedOp_t op) {
    return ncclAllReduce((void *)buffer, (void *)buffer, count, type, op, comm, stream);
}

static ncclResult_t sum(CUdeviceptr buffer, size_t count) { return reduce(buffer, count, ncclFloat32, ncclSum); }

static ncclResult_t gather(CUdeviceptr buffer, size_t bytes) {
    return ncclAllGather((void *)(buffer + (size_t)rank * bytes), (void *)buffer, bytes, ncclUint8, comm, stream);
}

static CUdeviceptr zeros(void) { return upload((float[32]){0}, 128); }

static ncclResult_t async_error(void) {
    ncclResult_t error;
    SUCCEEDS(ncclCommGetAsyncError(comm, &error));
    return error;
}

static void begin_capture(void) { SUCCEEDS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)); }

static CUgraphExec end_capture(void) {
    CUgraph graph;
    CUgraphExec replay;
    SUCCEEDS(cuStreamEndCapture(stream, &graph));
    SUCCEEDS(cuGraphInstantiate(&replay, graph, 0));
    SUCCEEDS(cuGraphDestroy(graph));
    return replay;
}

static void the_library_opens_by_its_name(void **state) {
    (void)state;
    void *library = dlopen("libnccl.so.2", RTLD_NOW);
    assert_non_null(library);
    assert_ptr_equal(dlsym(library, "ncclAllReduce"), ncclAllReduce);
    int version = 0;
    SUCCEEDS(ncclGetVersion(&version));
    assert_in_range(version, 20900, 29999); /* capture came with 2.9 */
    assert_string_equal(ncclGetErrorString(ncclInvalidUsage), "invalid usage");
}

static void reduce_many(void) {
    enum { MANY = 300000 }; /* more than a socket holds */
    static float values[MANY];
    for (int index = 0; index < MANY; index++) values[index] = (float)(index * (rank + 1));
    SUCCEEDS(join());
    CUdeviceptr buffer = upload(values, sizeof values);
    SUCCEEDS(sum(buffer, MANY));
    SUCCEEDS(cuMemcpyDtoH(values, buffer, sizeof values));
    for (int index = 0; index < MANY; index++) assert_int_equal(values[index], index * ranks * (ranks + 1) / 2);

    CUdeviceptr own = upload((float[]){(float)rank, (float)-rank, rank ? NAN : 7}, 12), largest = allocate(12);
    CUdeviceptr wide = upload(&(uint64_t){UINT64_MAX - (uint64_t)rank}, 8);
    SUCCEEDS(ncclGroupStart());
    SUCCEEDS(ncclAllReduce((void *)own, (void *)largest, 3, ncclFloat32, ncclMax, comm, stream));
    SUCCEEDS(reduce(wide, 1, ncclUint64, ncclMin));
    SUCCEEDS(sum(0, 0));
    SUCCEEDS(cuMemcpyDtoH(values, largest, 4));
    assert_true(isnan(values[0])); /* a group starts at its end */
    SUCCEEDS(ncclGroupEnd());
    SUCCEEDS(cuMemcpyDtoH(values, largest, 12));
    assert_true(values[0] == (float)(ranks - 1) && values[1] == 0 && values[2] == 7);
    uint64_t least;
    SUCCEEDS(cuMemcpyDtoH(&least, wide, 8));
    assert_int_equal(least, UINT64_MAX - (uint64_t)ranks + 1);
    SUCCEEDS(async_error());
    leave();
}

static void reductions_reach_every_rank(void **state) {
    (void)state;
    for (int count = 1; count <= MOST; count++) assert_string_equal(play(reduce_many, count, 0), "");
}

static void gather_with_padding(void) {
    SUCCEEDS(join());
    CUdeviceptr buffer = allocate(21);
    for (int peer = 0; peer < ranks; peer++) SUCCEEDS(cuMemsetD8(buffer + 7 * (size_t)peer, 9, peer == rank ? 0 : 7));
    SUCCEEDS(cuMemsetD8(buffer + 7 * (size_t)rank, (unsigned char)rank, 5));
    SUCCEEDS(gather(buffer, 7));
    uint8_t bytes[21];
    SUCCEEDS(cuMemcpyDtoH(bytes, buffer, sizeof bytes));
    for (int index = 0; index < 21; index++) assert_int_equal(bytes[index], index % 7 < 5 ? index / 7 : 0xFF);
    leave();
}

static void a_gather_carries_the_unwritten_state(void **state) {
    (void)state;
    assert_string_equal(play(gather_with_padding, 3, 0), "");
}

static void replay_thrice(void) {
    SUCCEEDS(join());
    CUdeviceptr buffer = zeros();
    CUfunction add = kernel_named("add");
    SUCCEEDS(sum(buffer, 32));
    begin_capture();
    SUCCEEDS(cuLaunchKernel(add, 1, 1, 1, 32, 1, 1, 0, stream, (void *[]){&buffer, &buffer, &(int){rank + 1}}, NULL));
    SUCCEEDS(ncclGroupStart());
    SUCCEEDS(reduce(buffer, 32, ncclInt32, ncclSum));
    SUCCEEDS(gather(buffer, 64));
    SUCCEEDS(ncclGroupEnd());
    CUgraphExec replay = end_capture();
    for (int turn = 0, expected = 0; turn <= 3; turn++, expected = 2 * expected + 3) {
        int values[32];
        if (turn) SUCCEEDS(cuGraphLaunch(replay, stream));
        SUCCEEDS(cuMemcpyDtoH(values, buffer, sizeof values));
        assert_int_equal(values[31], expected);
    }
    assert_int_equal(ncclCommDestroy(comm), ncclInvalidUsage);
    assert_int_equal(ncclCommAbort(comm), ncclInvalidUsage);
    SUCCEEDS(cuGraphExecDestroy(replay));
    if (rank == 1) comm = NULL; /* and so leaks it */
    leave();
}

static void expect_report(const char *folder, const char *name, const char *leaks) {
    char path[64], text[1024] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    unlink(path);
    assert_mentions(text, "\"collectives\": 7,");
    assert_mentions(text, "\"collective_bytes\": 704,");
    assert_mentions(text, leaks);
}

static void a_captured_collective_runs_at_each_replay_and_each_rank_reports(void **state) {
    (void)state;
    static const char *const names[][3] = {{"a%rb", "a0b", "a1b"}, {"plain", "plain", "plain.1"}};
    char folder[] = "/tmp/gpusim-ranks-XXXXXX", pattern[64];
    assert_non_null(mkdtemp(folder));
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        snprintf(pattern, sizeof pattern, "%s/%s", folder, names[index][0]);
        setenv("GPUSIM_REPORT", pattern, 1);
        const char *said = play(replay_thrice, 2, 0);
        unsetenv("GPUSIM_REPORT");
        assert_mentions(said, "a graph that captured this communicator must be destroyed first");
        assert_mentions(said, "leaked handle: communicator");
        expect_report(folder, names[index][1], "\"leaked_handles\": 0");
        expect_report(folder, names[index][2], "\"leaked_handles\": 1");
    }
    assert_int_equal(rmdir(folder), 0);
}

/* ---- Mistakes. The last rank makes each, while the others sum four floats. ---- */

enum { KIND, COUNT, TYPE, OPERATOR, GROUPED, CAPTURED, LEAVES, UNWRITTEN, BOUNDS, HOST, OVERLAP, ABORTS, DIES };

static const char *const verdicts[] = {
    [KIND] = "rank 0 calls ncclAllReduce(4 x float32, sum), but rank 2 calls ncclAllGather(16 x uint8)\n",
    [COUNT] = "rank 2 calls ncclAllReduce(5 x float32, sum), but rank 0 calls ncclAllReduce(4 x float32, sum)\n",
    [TYPE] = "but rank 2 calls ncclAllReduce(4 x int32, sum)\n",
    [OPERATOR] = "but rank 2 calls ncclAllReduce(4 x float32, max)\n",
    [GROUPED] = "but rank 2 calls ncclAllReduce(4 x float32, sum) as call 1 of a group of 2\n",
    [CAPTURED] = "but rank 2 calls ncclAllReduce(4 x float32, sum) in a graph (captured call 1)\n",
    [LEAVES] = "but rank 2 calls ncclCommDestroy\n",
    [UNWRITTEN] = "reads element 3 of rank 2, which nothing has written",
    [BOUNDS] = "out of bounds: the 16 bytes to send",
    [HOST] = "out of bounds: the 16 bytes to receive",
    [OVERLAP] = "the buffers overlap",
    [ABORTS] = "waited in ncclAllReduce(4 x float32, sum), but rank 2 died, failed or aborted",
    [DIES] = "but rank 2 died, failed or aborted",
};

static ncclResult_t replay_once(CUgraphExec replay) {
    SUCCEEDS(cuGraphLaunch(replay, stream));
    assert_int_equal(cuStreamSynchronize(stream), CUDA_ERROR_LAUNCH_FAILED);
    cuGraphExecDestroy(replay);
    return async_error();
}

static ncclResult_t err(CUdeviceptr buffer) {
    switch (variant) {
    case KIND: return gather(buffer, 16);
    case COUNT: return sum(buffer, 5);
    case TYPE: return reduce(buffer, 4, ncclInt32, ncclSum);
    case OPERATOR: return reduce(buffer, 4, ncclFloat32, ncclMax);
    case GROUPED:
        SUCCEEDS(ncclGroupStart());
        for (int call = 0; call < 2; call++) SUCCEEDS(sum(buffer, 4));
        return ncclGroupEnd();
    case CAPTURED:
        begin_capture();
        SUCCEEDS(sum(buffer, 4));
        return replay_once(end_capture());
    case UNWRITTEN:
        buffer = allocate(16);
        SUCCEEDS(cuMemsetD8(buffer, 0, 15));
        return sum(buffer, 4);
    case BOUNDS: return sum(buffer + 116, 4);
    case HOST: return ncclAllReduce((void *)buffer, (float[4]){0}, 4, ncclFloat32, ncclSum, comm, stream);
    case OVERLAP: return ncclAllGather((void *)buffer, (void *)buffer, 16, ncclUint8, comm, stream);
    case DIES: raise(SIGKILL); return ncclSuccess;
    default: SUCCEEDS(variant == ABORTS ? ncclCommAbort(comm) : ncclCommDestroy(comm)); _exit(0);
    }
}

static void make_a_mistake(void) {
    SUCCEEDS(join());
    CUdeviceptr buffer = zeros();
    SUCCEEDS(sum(buffer, 4));
    bool errs = rank == ranks - 1;
    ncclResult_t result = errs ? err(buffer) : sum(buffer, 4);
    assert_int_equal(result, variant <= UNWRITTEN ? ncclInvalidUsage : errs ? ncclInvalidArgument : ncclRemoteError);
    assert_int_equal(async_error(), result);
    assert_int_equal(sum(buffer, 4), result);
    assert_true(*ncclGetLastError(comm));
    leave();
}

static void every_rank_fails_when_one_errs(void **state) {
    (void)state;
    for (int mistake = 0; mistake < (int)COUNT_OF(verdicts); mistake++)
        assert_mentions(play(make_a_mistake, 3, mistake), verdicts[mistake]);
}

static void swap_graphs(void) {
    SUCCEEDS(join());
    CUdeviceptr buffer = zeros();
    SUCCEEDS(sum(buffer, 4));
    CUgraphExec replays[2];
    for (int index = 0; index < 2; index++) {
        begin_capture();
        SUCCEEDS(sum(buffer, 4));
        replays[index] = end_capture();
    }
    SUCCEEDS(cuGraphExecDestroy(replays[!rank]));
    assert_int_equal(replay_once(replays[rank]), ncclInvalidUsage);
    leave();
}

static void capture_first(void) {
    SUCCEEDS(join());
    CUdeviceptr buffer = zeros();
    begin_capture();
    assert_int_equal(sum(buffer, 4), ncclInvalidUsage);
    SUCCEEDS(cuGraphExecDestroy(end_capture()));
    leave();
}

static void captures_must_follow_a_collective_and_replay_in_one_order(void **state) {
    (void)state;
    assert_mentions(play(swap_graphs, 2, 0), "(captured call 1), but rank 1 calls");
    assert_mentions(play(capture_first, 2, 0), "must run outside capture");
}

static void watch_a_peer(void) {
    SUCCEEDS(join());
    if (rank == 1) raise(SIGKILL);
    while (async_error() == ncclSuccess) usleep(1000);
    assert_int_equal(async_error(), ncclRemoteError);
    leave();
}

static void a_death_shows_without_a_collective(void **state) {
    (void)state;
    assert_mentions(play(watch_a_peer, 2, 0), "rank 1 died");
}

enum { SHARED, INJECTED, ABSENT, MISCOUNTED };

static void fail_to_join(void) {
    if (variant == SHARED && rank == 1) set_number("CUDA_VISIBLE_DEVICES", 0);
    if (variant == INJECTED) setenv("GPUSIM_FAIL", "ncclCommInitRank@1", 1);
    if (variant == ABSENT) setenv("GPUSIM_TIMEOUT", "0.05", 1);
    if (variant == ABSENT && rank == 1) return;
    if (variant == MISCOUNTED && rank == 1) ranks++;
    assert_int_not_equal(join(), ncclSuccess);
    assert_null(comm);
    leave();
}

static void joining_fails_on_every_rank(void **state) {
    (void)state;
    assert_mentions(play(fail_to_join, 3, SHARED), "duplicate GPU: ranks 0 and 1 both use device 0");
    assert_mentions(play(fail_to_join, 2, INJECTED), "rank 0 cannot join: rank 1 died, failed or aborted");
    assert_mentions(play(fail_to_join, 2, ABSENT), "rank 1 did not come within 0.05 s");
    assert_mentions(play(fail_to_join, 2, MISCOUNTED), "rank 1 of 3 cannot join rank 0 of 2");
}

static void fail_the_second(void) {
    setenv("GPUSIM_FAIL", "ncclAllReduce:2@1", 1);
    SUCCEEDS(join());
    CUdeviceptr buffer = zeros();
    SUCCEEDS(sum(buffer, 4));
    assert_int_equal(sum(buffer, 4), rank == 1 ? ncclSystemError : ncclRemoteError);
    leave();
}

static void the_fail_setting_fails_one_call_of_one_rank(void **state) {
    (void)state;
    assert_mentions(play(fail_the_second, 2, 0), "ncclAllReduce: failing as GPUSIM_FAIL asks");
}

int main(void) {
    choose_program("driver.cu", 90);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_opens_by_its_name),
        cmocka_unit_test(reductions_reach_every_rank),
        cmocka_unit_test(a_gather_carries_the_unwritten_state),
        cmocka_unit_test(a_captured_collective_runs_at_each_replay_and_each_rank_reports),
        cmocka_unit_test(every_rank_fails_when_one_errs),
        cmocka_unit_test(captures_must_follow_a_collective_and_replay_in_one_order),
        cmocka_unit_test(a_death_shows_without_a_collective),
        cmocka_unit_test(joining_fails_on_every_rank),
        cmocka_unit_test(the_fail_setting_fails_one_call_of_one_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
