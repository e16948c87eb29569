/* Races between streams, each beside a twin that is ordered or touches other bytes. */
#include "harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../nccl/nccl_api.h"

enum { SIZE = 256 };

/* The streams are numbered from 1 in this order. Only the last two block. */
static CUstream first, left, right, blocking, other_blocking;
static CUstream *const streams[] = {&first, &left, &right, &blocking, &other_blocking};
static CUevent event;
static CUdeviceptr memory, spare;
static unsigned char *pinned, pageable[SIZE];
static CUgraphExec graphs[2];
static size_t graph_count;
static ncclComm_t comm;

static void set_scene(void) {
    open_device(NULL);
    for (size_t index = 0; index < COUNT_OF(streams); index++)
        SUCCEEDS(cuStreamCreate(streams[index], index < 3 ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT));
    SUCCEEDS(cuEventCreate(&event, 0));
    SUCCEEDS(cuMemAllocHost((void **)&pinned, SIZE));
    memset(pageable, 0, SIZE);
    memory = upload(pageable, SIZE);
    spare = upload(pageable, SIZE);
    start_listening(STDERR_FILENO);
}

/* `cause` is part of the message, or null if there must be no race. */
static void judge(const char *scene, const char *cause) {
    CUresult status = cuCtxSynchronize();
    while (graph_count) cuGraphExecDestroy(graphs[--graph_count]);
    ncclCommDestroy(comm);
    comm = NULL;
    for (size_t index = 0; index < COUNT_OF(streams); index++) cuStreamDestroy(*streams[index]);
    cuEventDestroy(event);
    cuMemFreeHost(pinned);
    close_device(NULL);
    const char *said = stop_listening();
    bool raced = status == CUDA_ERROR_LAUNCH_FAILED && strstr(said, "race between streams: ");
    if (cause ? !raced || !strstr(said, cause) : status != CUDA_SUCCESS || *said)
        fail_msg("%s: expected %s, but got %d: %s", scene, cause ? cause : "no race", status, said);
}

#define RACES(cause, ...) (set_scene(), __VA_ARGS__, judge(#__VA_ARGS__, cause))
#define PASSES(...) RACES(NULL, __VA_ARGS__)

/* Calls go unchecked from here on: one that fails says so, which `judge` hears. */
static void run(const char *name, CUstream stream, size_t offset, unsigned threads) {
    cuLaunchKernel(kernel_named(name), 1, 1, 1, threads, 1, 1, 0, stream, (void *[]){&(CUdeviceptr){memory + offset}},
                   NULL);
}

static void load(CUstream stream) { run("load", stream, 0, 1); }
static void store(CUstream stream) { run("store", stream, 0, 1); }
static void fill(CUstream stream, size_t offset, size_t size) { cuMemsetD8Async(memory + offset, 1, size, stream); }
static void follow(CUstream later, CUstream earlier) {
    cuEventRecord(event, earlier);
    cuStreamWaitEvent(later, event, 0);
}

static void a_race_needs_a_write_that_is_not_atomic_on_both_sides(void **state) {
    (void)state;
    RACES("read of global memory at offset 0 in stream 3, which store wrote in stream 2\n", store(left), load(right));
    RACES("write of global memory at offset 0 in stream 3, which load read in stream 2\n", load(left), store(right));
    RACES("which store wrote", store(left), store(right));
    PASSES(load(left), load(right));
    PASSES(store(left), load(left), store(left));
    PASSES(run("count", left, 0, 1), run("count", right, 0, 1), run("poll", first, 0, 1));
    RACES("which count updated", run("count", left, 0, 1), load(right));
    RACES("atomic update of", load(left), run("count", right, 0, 1));
    RACES("which poll read", run("poll", left, 0, 1), store(right));
}

static void single_bytes_are_told_apart(void **state) {
    (void)state;
    PASSES(run("store_byte", left, 0, 63), run("store_byte", right, 63, 3), fill(first, 66, 100));
    RACES("thread (0,0,0): race between streams: write of global memory at offset 62", run("store_byte", left, 0, 63),
          run("store_byte", right, 62, 3));
    RACES("thread (37,0,0): race between streams: read of global memory at offset 150", fill(left, 150, 1),
          run("load", right, 0, 64));
    RACES("offset 192 in stream 3", fill(left, 3, 190), fill(right, 192, 1));
    PASSES(fill(left, 3, 190), fill(right, 193, 1), fill(right, 0, 3));
    RACES("which fetch read", run("fetch", left, 0, 1), fill(right, 5, 1));
    PASSES(run("fetch", left, 0, 1), fill(right, 6, 10));
}

static void a_later_access_hides_no_earlier_one(void **state) {
    (void)state;
    RACES("which load read in stream 2", load(left), load(right), store(right));
    RACES("which store wrote", store(left), load(left), load(right));
    RACES("offset 0", fill(left, 0, 8), fill(left, 4, 4), load(right));
    PASSES(store(left), follow(right, left), fill(left, 4, 4), load(right));
}

static void open_communicator(void) {
    ncclUniqueId id;
    SUCCEEDS(ncclGetUniqueId(&id));
    SUCCEEDS(ncclCommInitRank(&comm, 1, id, 0));
}

static void reduce(CUdeviceptr source, CUdeviceptr target, CUstream stream) {
    open_communicator();
    ncclAllReduce((void *)source, (void *)target, 1, ncclFloat32, ncclSum, comm, stream);
}

static void copies_fills_and_collectives_take_part(void **state) {
    (void)state;
    RACES("which an upload wrote", cuMemcpyHtoDAsync(memory, pinned, 4, left), load(right));
    RACES("a download: race", store(left), cuMemcpyDtoHAsync(pinned, memory, 4, right));
    PASSES(load(left), cuMemcpyDtoHAsync(pinned, memory, 4, right));
    RACES("which a copy read", cuMemcpyDtoDAsync(spare, memory, 4, left), store(right));
    RACES("which a copy wrote", cuMemcpyDtoDAsync(memory, spare, 4, left), load(right));
    PASSES(cuMemcpyDtoDAsync(spare, memory, 4, left), load(right));
    RACES("a fill: race", load(left), fill(right, 0, 4));
    RACES("which a collective read", reduce(memory, spare, left), store(right));
    RACES("a collective: race", load(left), reduce(spare, memory, right));
    PASSES(load(left), reduce(memory, spare, right));
}

static void an_event_orders_what_came_before_its_record(void **state) {
    (void)state;
    PASSES(store(left), follow(right, left), load(right));
    PASSES(store(left), follow(first, left), follow(right, first), load(right));
    RACES("store wrote", follow(right, left), store(left), load(right));
    RACES("store wrote", store(left), follow(left, right), load(right));
    RACES("store wrote", store(left), cuStreamWaitEvent(right, event, 0), cuEventRecord(event, left), load(right));
    RACES("store wrote", store(left), cuEventRecord(event, left), follow(right, first), load(right));
}

static void the_host_orders_what_it_has_waited_for(void **state) {
    (void)state;
    PASSES(store(left), cuStreamSynchronize(left), load(right));
    PASSES(store(left), cuStreamQuery(left), load(right));
    PASSES(store(left), cuCtxSynchronize(), load(right));
    PASSES(store(left), cuEventRecord(event, left), cuEventSynchronize(event), load(right));
    PASSES(store(left), follow(first, left), cuStreamSynchronize(first), load(right));
    RACES("store wrote", store(left), cuStreamSynchronize(first), cuStreamSynchronize(right), load(right));
    RACES("store wrote", cuEventRecord(event, left), store(left), cuEventSynchronize(event), load(right));
}

static void the_legacy_stream_orders_only_blocking_ones(void **state) {
    (void)state;
    PASSES(store(blocking), store(NULL), store(other_blocking));
    PASSES(store(blocking), cuEventRecord(event, NULL), store(other_blocking));
    RACES("in stream 5, which store wrote in stream 4", store(blocking), store(other_blocking));
    RACES("in stream 0, which store wrote in stream 2", store(left), cuMemcpyDtoH(pageable, memory, 4));
    RACES("in stream 2, which store wrote in stream 0", store(NULL), load(left));
}

static void a_copy_without_async_may_still_return_early(void **state) {
    (void)state;
    PASSES(cuMemcpyDtoH(pageable, memory, 4), store(left));
    PASSES(cuMemcpyHtoD(memory, pinned, 4), load(left));
    PASSES(store(blocking), cuMemcpyHtoD(spare, pageable, 4), load(left));
    RACES("an upload wrote", cuMemcpyHtoD(memory, pageable, 4), load(left));
    RACES("a copy wrote", cuMemcpyDtoD(memory, spare, 4), load(left));
    RACES("a fill wrote", cuMemsetD8(memory, 0, 4), load(left));
}

static void begin(void) { cuStreamBeginCapture(first, CU_STREAM_CAPTURE_MODE_RELAXED); }

static void end(void) {
    CUgraph graph;
    cuStreamEndCapture(first, &graph);
    cuGraphInstantiate(&graphs[graph_count++], graph, 0);
    cuGraphDestroy(graph);
}

static void replay(size_t index, CUstream stream) { cuGraphLaunch(graphs[index], stream); }
static void record_a_store(void) { begin(), store(first), end(); }
static void record_a_forked_store(void) { begin(), follow(left, first), store(left), follow(first, left), end(); }

static void a_graph_is_ordered_where_it_is_launched(void **state) {
    (void)state;
    PASSES(record_a_store(), load(right));
    PASSES(record_a_store(), store(left), replay(0, left), load(left));
    RACES("which store wrote in stream 2", record_a_store(), replay(0, left), load(first));
    RACES("which load read in stream 1", record_a_store(), load(first), replay(0, left));
    PASSES(record_a_store(), replay(0, left), replay(0, right));
    RACES("store wrote", record_a_store(), record_a_store(), replay(0, left), replay(1, right));
    PASSES(record_a_forked_store(), store(right), replay(0, right), replay(0, right), store(right));
    RACES("store wrote", record_a_forked_store(), replay(0, right), cuStreamSynchronize(right), replay(0, right),
          load(left));
}

static void the_branches_of_a_graph_run_together(void **state) {
    (void)state;
    PASSES(begin(), store(first), follow(left, first), load(left), load(first), follow(first, left), store(first),
           end(), replay(0, right), replay(0, right));
    RACES("in stream 6, which store wrote in stream 3", begin(), follow(left, first), store(first), load(left),
          follow(first, left), end(), replay(0, right));
    RACES("which load read in stream 6", begin(), follow(left, first), load(left), store(first), follow(first, left),
          end(), replay(0, right));
}

static void a_download_arrives_only_with_a_wait_that_covers_it(void **state) {
    (void)state;
    unsigned char seen[3];
    PASSES(cuMemcpyDtoHAsync(pinned, memory, 1, left), cuEventRecord(event, left),
           cuMemcpyDtoHAsync(pinned + 1, memory, 1, left), cuStreamSynchronize(right), seen[0] = pinned[0],
           cuEventSynchronize(event), seen[1] = pinned[0], seen[2] = pinned[1]);
    assert_memory_equal(seen, ((unsigned char[]){0xFF, 0, 0xFF}), 3);
}

/* ---- Host threads ---- */

typedef struct {
    CUcontext context;
    CUstream stream;
    size_t offset;
} Turn;

static void *take_turn(void *argument) {
    const Turn *turn = argument;
    cuCtxSetCurrent(turn->context);
    for (int step = 0; step < 3; step++) {
        fill(turn->stream, turn->offset, 6);
        cuStreamSynchronize(turn->stream);
    }
    return NULL;
}

typedef enum { ON_THIS_THREAD, ONE_AFTER_THE_OTHER, AT_ONCE, SCHEDULES } Schedule;

/* Two tasks of a pool. One fills bytes 0 to 5, and the other six from `offset`. */
static void take_turns(Schedule schedule, size_t offset) {
    Turn turns[] = {{NULL, left, 0}, {NULL, right, offset}};
    pthread_t threads[2];
    for (int index = 0; index < 2; index++) {
        cuCtxGetCurrent(&turns[index].context);
        if (schedule == ON_THIS_THREAD)
            take_turn(&turns[index]);
        else
            assert_int_equal(pthread_create(&threads[index], NULL, take_turn, &turns[index]), 0);
        if (schedule == ONE_AFTER_THE_OTHER) pthread_join(threads[index], NULL);
    }
    for (int index = 0; index < 2 && schedule == AT_ONCE; index++) pthread_join(threads[index], NULL);
}

static void a_wait_on_one_thread_orders_the_work_of_another(void **state) {
    (void)state;
    PASSES(take_turns(ONE_AFTER_THE_OTHER, 0), load(first));
}

static int overlap(void **state) { return (void)state, setenv("GPUSIM_OVERLAP", "1", 1); }
static int do_not_overlap(void **state) { return (void)state, unsetenv("GPUSIM_OVERLAP"); }

static void overlapping_streams_get_one_verdict_under_any_schedule(void **state) {
    (void)state;
    for (Schedule schedule = ON_THIS_THREAD; schedule < SCHEDULES; schedule++) {
        PASSES(store(first), cuStreamSynchronize(first), take_turns(schedule, 6), fill(first, 0, SIZE));
        RACES("offset 5", take_turns(schedule, 5));
        RACES("which store wrote in stream 1", store(first), take_turns(schedule, 6));
    }
}

static void overlapping_streams_meet_at_events_and_at_a_wait_for_the_main_one(void **state) {
    (void)state;
    PASSES(store(left), follow(right, left), load(right));
    PASSES(store(left), cuStreamSynchronize(left), cuStreamSynchronize(first), load(right));
    PASSES(store(left), cuCtxSynchronize(), load(right));
    RACES("store wrote", store(left), cuStreamSynchronize(left), load(first), load(right));
    RACES("store wrote", store(left), cuEventRecord(event, left), cuEventSynchronize(event), load(right));
    RACES("store wrote", store(left), cuStreamSynchronize(first), load(right));
}

static void a_malformed_setting_is_refused(void **state) {
    (void)state;
    setenv("GPUSIM_OVERLAP", "yes", 1);
    start_listening(STDERR_FILENO);
    CUresult status = cuInit(0);
    assert_mentions(stop_listening(), "GPUSIM_OVERLAP=yes is neither 0 nor 1");
    assert_int_equal(status, CUDA_ERROR_INVALID_VALUE);
}

#define OVERLAP_TEST(test) cmocka_unit_test_setup_teardown(test, overlap, do_not_overlap)

int main(void) {
    do_not_overlap(NULL);
    choose_program("streams.cu", 90);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_race_needs_a_write_that_is_not_atomic_on_both_sides),
        cmocka_unit_test(single_bytes_are_told_apart),
        cmocka_unit_test(a_later_access_hides_no_earlier_one),
        cmocka_unit_test(copies_fills_and_collectives_take_part),
        cmocka_unit_test(an_event_orders_what_came_before_its_record),
        cmocka_unit_test(the_host_orders_what_it_has_waited_for),
        cmocka_unit_test(the_legacy_stream_orders_only_blocking_ones),
        cmocka_unit_test(a_copy_without_async_may_still_return_early),
        cmocka_unit_test(a_graph_is_ordered_where_it_is_launched),
        cmocka_unit_test(the_branches_of_a_graph_run_together),
        cmocka_unit_test(a_download_arrives_only_with_a_wait_that_covers_it),
        cmocka_unit_test(a_wait_on_one_thread_orders_the_work_of_another),
        OVERLAP_TEST(overlapping_streams_get_one_verdict_under_any_schedule),
        OVERLAP_TEST(overlapping_streams_meet_at_events_and_at_a_wait_for_the_main_one),
        OVERLAP_TEST(a_malformed_setting_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
