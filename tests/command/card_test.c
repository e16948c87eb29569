/* The copy for a machine with a card, and first contact from it. The simulator stands in for the card. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/files.h>

#include "support/harness.h"

static const char *copy(void) {
    static const char *folder;
    const char *prebuilt = getenv("TABULA_PREBUILT");
    tb_test_need_simulator();
    if ((prebuilt && *prebuilt) || strstr(TB_CC, "-fsanitize")) skip();
    if (folder) return folder;
    tb_assert_status(tb_test_run(TB_ON_CPU, "./build.lua test --gpu --build-only"), 0);
    const char *moved = tb_test_path("a copy");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -a build/tabula-card '%s'", moved), 0);
    return folder = moved;
}

static void the_copy_is_under_50_mb_and_needs_no_headers(void **state) {
    (void)state;
    assert_in_range(strtol(tb_test_run(TB_ON_CPU, "du -sb '%s'", copy()).output, NULL, 10), 1, 50000000);
    TbTestRun run = tb_test_run(TB_ON_CPU, "CUDA_HOME=/absent '%s/build.lua' test --gpu runtime/number", copy());
    tb_assert_status(run, 0);
    assert_false(tb_test_exists(tb_format("%s/build/objects", copy())));
}

/* A word that puts first on the PATH a program that runs `script`. */
static const char *with_program(const char *name, const char *script) {
    const char *folder = tb_test_folder();
    assert_int_equal(chmod(tb_test_write(folder, name, tb_format("#!/bin/sh\n%s\n", script)), 0700), 0);
    return tb_format("'PATH=%s:%s'", folder, getenv("PATH"));
}

/* The script finds the sanitizer's own options gone from "$@". */
static const char *sanitizer_that(const char *script) {
    return with_program("compute-sanitizer",
                        tb_format("tool=$2\nwhile [ \"${1#--}\" != \"$1\" ]; do shift 2; done\n%s", script));
}

/* nvidia-smi never answers, so this would hang if a step had no deadline. */
static void with_a_dead_card_every_step_is_tried_in_time_and_recorded(void **state) {
    (void)state;
    const char *out = tb_test_path("the results");
    TbTestRun run = tb_test_run(TB_ON_CUDA, "%s GPUSIM_FAIL=cuInit:1 '%s/build.lua' card --seconds 4 -o '%s'",
                                with_program("nvidia-smi", "exec sleep infinity"), copy(), out);
    tb_assert_status(run, 1);
    const char *summary = tb_test_read(tb_format("%s/summary.md", out)), *at = summary;
    static const char *const steps[] = {
        "| doctor | FAILED", "| cartpole train | FAILED", "| test specs/ppo | ", "| planned profile | FAILED",
        "| tune | FAILED",   "| population train | ",     "| bench | "};
    for (int i = 0; i < TB_COUNT(steps); i++) {
        tb_assert_contains(at, steps[i]);
        at = strstr(at, steps[i]);
    }
    tb_assert_contains(summary, "| nvidia-smi | FAILED");
    run = tb_test_run(TB_ON_CUDA, "'%s/build.lua' card -o '%s'", copy(), out);
    tb_assert_status(run, 2);
    assert_string_equal(tb_test_read(tb_format("%s/summary.md", out)), summary);
}

/* The tests, the population and the benchmark would take the simulator hours, and only be cut short. So the copy loses
 * them, and CartPole may run out of time. */
static void each_kernel_has_its_time_beside_its_estimate(void **state) {
    (void)state;
    tb_test_need_full();
    const char *out = tb_test_path("results");
    tb_folder_remove(tb_format("%s/build/tests", copy()));
    tb_assert_status(
        tb_test_run(TB_ON_CPU, "rm '%s/tests/bench/small_ppo.lua' '%s/tests/bench/bench.py'", copy(), copy()), 0);
    TbTestRun run =
        tb_test_run(TB_ON_CUDA,
                    "%s '%s/build.lua' card --seconds 1500 -o %s envs=16 horizon=16 hidden=16 layers=1 minibatch=256 "
                    "minibatches=1",
                    sanitizer_that("[ $tool != racecheck ] && [ -x \"$1\" ] || exit 9"), copy(), out);
    tb_assert_status(run, 1);
    const char *summary = tb_test_read(tb_format("%s/summary.md", out));
    static const char *const parts[] = {"| doctor | ok", "| memcheck wide | ok",     "| racecheck images | FAILED",
                                        "| tune | ok",   "as planned, on simulated", "as tuned, on simulated"};
    for (int i = 0; i < TB_COUNT(parts); i++) tb_assert_contains(summary, parts[i]);
    tb_assert_contains(summary, "_rollout | 1 | ");
    tb_assert_contains(tb_test_read(tb_format("%s/doctor.log", out)), "build/bin/tabula doctor");
    assert_null(strstr(summary, "| - |"));
    assert_null(strstr(summary, "Measured"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_copy_is_under_50_mb_and_needs_no_headers),
        cmocka_unit_test(with_a_dead_card_every_step_is_tried_in_time_and_recorded),
        cmocka_unit_test(each_kernel_has_its_time_beside_its_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
