/* An environment that crashes or hangs is named with its step, wherever it runs, and is blamed for nothing else. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/process.h"
#include "base/watch.h"
#include "support/harness.h"

/* The values of `how` in crash.h. */
enum { WILD_WRITE = 1, LOOP, RECURSION, ABORT, EXIT };

/* A sanitizer would otherwise take these signals for its own report. */
#define UNHANDLED "ASAN_OPTIONS=handle_segv=0:detect_leaks=0 TSAN_OPTIONS=handle_segv=0 UBSAN_OPTIONS=handle_segv=0 "

static const char *build(const char *settings) {
    const char *path = tb_test_path("crash");
    tb_assert_status(
        tb_test_tabula(TB_ON_CPU, "TABULA_CFLAGS=-O1 build tests/hosted/crash.lua %s -o %s", settings, path), 0);
    return path;
}

static const char *fused(void) {
    static const char *path;
    return path ? path : (path = build("deep=true"));
}

static const char *hosted(void) {
    static const char *path;
    return path ? path : (path = build("deep=true host=true"));
}

static const char *for_gpu(void) {
    static const char *path;
    return path ? path : (path = build(""));
}

static void expect_crash(TbTestRun run, const char *when, const char *how) {
    tb_assert_status(run, 3);
    assert_int_equal(tb_test_count(run.errors, tb_format("the environment crashed at step 6 of %s (", when)), 1);
    tb_assert_contains(run.errors, how);
}

static TbTestRun train(const char *binary, int how, int threads) {
    return tb_test_run(TB_ON_CPU, UNHANDLED "%s train how=%d --device cpu --threads %d --out %s", binary, how, threads,
                       tb_test_path("run"));
}

static void each_way_to_crash_is_named(void **state) {
    (void)state;
    for (int threads = 1; threads <= 2; threads++) {
        for (int on_host = 0; on_host <= 1; on_host++) {
            const char *binary = on_host ? hosted() : fused();
            expect_crash(train(binary, WILD_WRITE, threads), "the run", "): signal 11 (Segmentation fault)");
            expect_crash(train(binary, RECURSION, threads), "the run", "): it overflowed the stack, with signal 11");
        }
        expect_crash(train(hosted(), ABORT, threads), "the run", "): signal 6 (Aborted)");
    }
    expect_crash(train(hosted(), EXIT, 1), "the run", "(environment 0): it called exit(0)");
}

static void so_it_is_in_eval_and_check(void **state) {
    (void)state;
    const char *run = tb_test_path("run");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s train --device cpu --out %s", fused(), run), 0);
    expect_crash(tb_test_run(TB_ON_CPU, UNHANDLED "%s eval %s how=%d --device cpu", fused(), run, WILD_WRITE),
                 "the evaluation", "signal 11");
    expect_crash(tb_test_run(TB_ON_CPU, UNHANDLED "%s check how=%d --device cpu", hosted(), ABORT), "the run",
                 "signal 6");
}

/* The run is asked to stop once it has named the hang, and could not end otherwise. A busy machine may have a sound
 * step named first, so `when` is a pattern that fits only the endless one. */
static void expect_hang(TbTestDevice device, const char *binary, const char *when) {
    const char *said = tb_test_write(tb_test_folder(), "said", "");
    const char *script = tb_test_write(
        tb_test_folder(), "hang.sh",
        tb_format("TABULA_PATIENCE=0.25 %s train how=%d --device %s --warmup 0 --out %s 2>%s &\n"
                  "while kill -0 $! && ! grep -q 'seems to hang %s' %s; do sleep 0.05; done\n"
                  "kill $!; wait $!\n",
                  binary, LOOP, device == TB_ON_CPU ? "cpu" : "cuda", tb_test_path("run"), said, when, said));
    tb_assert_status(tb_test_run(device, "sh %s", script), 3);
    tb_assert_status(tb_test_run(TB_ON_CPU, "grep 'the environment hung %s' %s", when, said), 0);
}

static void a_hang_is_named_and_can_be_stopped(void **state) {
    (void)state;
    expect_hang(TB_ON_CPU, fused(), "at step 6 of the run");
    expect_hang(TB_ON_CPU, hosted(), "at step 6 of the run");
}

/* Only the simulator, since a card's endless kernel could take a display with it. */
static void a_gpu_names_the_steps_of_the_launch(void **state) {
    (void)state;
    tb_test_need_simulator();
    expect_hang(TB_ON_CUDA, for_gpu(), "in steps [0-6] to 7 of the run");
    TbTestRun run =
        tb_test_run(TB_ON_CUDA, "%s train how=%d --device cuda --out %s", for_gpu(), WILD_WRITE, tb_test_path("run"));
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, "the environment may have crashed in steps ");
    tb_assert_contains(run.errors, " of the run, and --device cpu would say where");
}

static void *abort_now(void *unused) { (void)unused, abort(); }

typedef struct {
    TbCallKind kind;
    bool in_new_thread;
} Abort;

static int abort_in(const void *argument) {
    const Abort *wanted = argument;
    pthread_t thread;
    TbWatched watched;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGABRT, SIG_DFL);
    tb_watch_crashes();
    tb_watch_join(&watched);
    tb_call_begin(TB_CALL_STEP, 0, 1, 0);
    tb_call_end();
    if (wanted->kind) tb_call_begin(wanted->kind, 0, 1, 0);
    if (wanted->in_new_thread && pthread_create(&thread, NULL, abort_now, NULL) == 0) return pthread_join(thread, NULL);
    abort();
}

static void another_crash_is_not_blamed_on_it(void **state) {
    (void)state;
    for (int in_new_thread = 0; in_new_thread <= 1; in_new_thread++) {
        assert_int_equal(tb_call_in_child(abort_in, &(Abort){TB_CALL_STEP, in_new_thread}), 3);
        assert_int_equal(tb_call_in_child(abort_in, &(Abort){TB_CALL_NONE, in_new_thread}), -1);
        assert_int_equal(tb_call_in_child(abort_in, &(Abort){TB_CALL_GPU, in_new_thread}), -1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_to_crash_is_named),         cmocka_unit_test(so_it_is_in_eval_and_check),
        cmocka_unit_test(a_hang_is_named_and_can_be_stopped), cmocka_unit_test(a_gpu_names_the_steps_of_the_launch),
        cmocka_unit_test(another_crash_is_not_blamed_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
