/* The report's counters. It is written at exit, so each scene plays in a process of its own. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char report[1024];

static void play(void (*scene)(int number), int number) {
    char path[] = "/tmp/gpusim-report-XXXXXX";
    int file = mkstemp(path);
    assert_true(file >= 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("GPUSIM_REPORT", path, 1);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        open_device(NULL);
        scene(number);
        exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ssize_t length = read(file, report, sizeof report - 1);
    report[length > 0 ? length : 0] = '\0';
    close(file);
    unlink(path);
    assert_int_equal(status, 0);
}

static long counter(const char *name) {
    char key[64];
    snprintf(key, sizeof key, "\"%s\":", name);
    const char *found = strstr(report, key);
    return found ? strtol(found + strlen(key), NULL, 10) : -1;
}

static void run_strided(int stride) {
    static const unsigned zeros[32 * 33];
    SUCCEEDS(launch("strided", (Shape){1, 32, 0}, allocate(128), upload(zeros, sizeof zeros), stride));
    close_device(NULL);
}

static void sectors_and_bank_conflicts_follow_the_stride(void **state) {
    (void)state;
    static const struct {
        int stride, sectors, wavefronts;
    } cases[] = {{0, 1, 1}, {1, 4, 1}, {2, 8, 2}, {32, 32, 32}, {33, 32, 1}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        play(run_strided, cases[index].stride);
        assert_int_equal(counter("global_bytes"), 32 * cases[index].sectors + 128);
        assert_int_equal(counter("shared_wavefronts"), cases[index].wavefronts);
        assert_int_equal(counter("shared_wavefronts_ideal"), 1);
        assert_int_equal(counter("mma_instructions"), 1);
        assert_int_equal(counter("leaked_handles"), 0);
    }
}

static void revisit(int launches) {
    static const unsigned zeros[22 * 8];
    CUdeviceptr words = upload(zeros, sizeof zeros);
    for (int turn = 0; turn < launches; turn++) SUCCEEDS(launch("revisit", (Shape){3, 64, 0}, words, 0, 0));
    close_device(NULL);
}

static void a_sector_is_distinct_once_a_launch_in_each_direction(void **state) {
    (void)state;
    for (int launches = 1; launches <= 2; launches++) {
        play(revisit, launches);
        assert_int_equal(counter("global_bytes"), launches * 32 * (6 * 21 + 1));
        assert_int_equal(counter("distinct_global_bytes"), launches * 32 * (21 + 2));
    }
}

/* A warp runs 2 instructions, 3 for each turn of its slowest lane (which takes 3), and 1. */
static const char counted[] = ".version 9.0\n.target sm_75\n.address_size 64\n"
                              ".entry counted() { .reg .b32 turns; .reg .pred again;\n"
                              "mov.u32 turns, %tid.x; and.b32 turns, turns, 3;\n"
                              "loop: sub.s32 turns, turns, 1; setp.gt.s32 again, turns, 0; @again bra loop; ret; }";

static void replay_and_leak(int leak) {
    CUmodule module;
    CUfunction kernel;
    CUstream stream;
    CUgraph graph;
    CUgraphExec executable;
    SUCCEEDS(cuModuleLoadData(&module, counted));
    SUCCEEDS(cuModuleGetFunction(&kernel, module, "counted"));
    SUCCEEDS(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    SUCCEEDS(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int node = 0; node < 2; node++) SUCCEEDS(cuLaunchKernel(kernel, 5, 1, 1, 64, 1, 1, 0, stream, NULL, NULL));
    SUCCEEDS(cuStreamEndCapture(stream, &graph));
    SUCCEEDS(cuGraphInstantiate(&executable, graph, 0));
    for (int replay = 0; replay < 3; replay++) SUCCEEDS(cuGraphLaunch(executable, stream));
    if (!leak) {
        SUCCEEDS(cuGraphExecDestroy(executable));
        SUCCEEDS(cuGraphDestroy(graph));
        SUCCEEDS(cuStreamDestroy(stream));
        SUCCEEDS(cuModuleUnload(module));
    }
    if (leak < 2) close_device(NULL);
}

static void launches_and_instructions_are_counted(void **state) {
    (void)state;
    play(replay_and_leak, 0);
    assert_int_equal(counter("graph_launches"), 3);
    assert_int_equal(counter("kernel_launches"), 6);
    assert_int_equal(counter("warp_instructions"), 6 * 5 * 2 * (2 + 3 * 3 + 1));
    assert_int_equal(counter("leaked_handles"), 0);
}

static void leaks_are_counted_with_or_without_a_release(void **state) {
    (void)state;
    play(replay_and_leak, 1);
    assert_int_equal(counter("leaked_handles"), 4);
    play(replay_and_leak, 2);
    assert_int_equal(counter("leaked_handles"), 6); /* the harness's module and the context too */
}

int main(void) {
    choose_program("driver.cu", 90);
    const struct CMUnitTest tests[] = {cmocka_unit_test(sectors_and_bank_conflicts_follow_the_stride),
                                       cmocka_unit_test(a_sector_is_distinct_once_a_launch_in_each_direction),
                                       cmocka_unit_test(launches_and_instructions_are_counted),
                                       cmocka_unit_test(leaks_are_counted_with_or_without_a_release)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
