/* What runs the tests: their time limits, and the choice of them by folder. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

static const char *own_path;

static void waits_for_ever(void **state) {
    (void)state;
    tb_test_run(TB_ON_CPU, "flock %s sleep infinity", getenv("HELD_FILE"));
}

/* The lock is free again only once the test's children have gone. */
static void a_hang_is_a_failure_with_a_name(void **state) {
    (void)state;
    const char *held = tb_test_path("held");
    TbTestRun run = tb_test_run(TB_ON_CPU, "HELD_FILE=%s build/bin/supervise 1 %s hang", held, own_path);
    tb_assert_status(run, 124);
    tb_assert_contains(run.output, "[  FAILED  ] waits_for_ever ran out of time");
    tb_assert_status(tb_test_run(TB_ON_CPU, "flock %s true", held), 0);
}

static void a_programs_ending_is_passed_on(void **state) {
    (void)state;
    TbTestRun run = tb_test_run(TB_ON_CPU, "build/bin/supervise 600 sh -c 'echo out; echo error >&2; exit 7'");
    tb_assert_status(run, 7);
    tb_assert_contains(run.output, "out\nerror\n");
    tb_assert_status(tb_test_run(TB_ON_CPU, "build/bin/supervise 600 sh -c 'kill -KILL $$'"), 137);
}

static TbTestRun list(const char *names) { return tb_test_run(TB_ON_CPU, "./build.lua test --list %s", names); }

/* The runner refuses an entry of choose.lua that names a program which is gone. */
static void every_source_folder_has_its_tests(void **state) {
    (void)state;
    glob_t folders;
    assert_int_equal(glob("{codegen,runtime,specs}/{,*/,*/*/,*/*/*/}", GLOB_BRACE, NULL, &folders), 0);
    TbText names = {0};
    for (size_t i = 0; i < folders.gl_pathc; i++)
        if (!strstr(folders.gl_pathv[i], "/runs/")) tb_print(&names, " %s", folders.gl_pathv[i]);
    globfree(&folders);
    tb_assert_status(list(names.data), 0);
    tb_assert_contains(list("runtime/formats/gif.c").output, "tests/runtime/checkpoint_test.c\n");
    assert_string_equal(list("tests/runner/").output, "tests/runner/runner_test.c\n");
    tb_assert_contains(list("tests/gpusim/ptx").output, "tests/gpusim/selftest/semantics_test.c\n");
    tb_assert_status(list("codegen/absent"), 2);
}

int main(int count, char **arguments) {
    own_path = arguments[0];
    const struct CMUnitTest hanging[] = {cmocka_unit_test(waits_for_ever)};
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hang_is_a_failure_with_a_name),
                                       cmocka_unit_test(a_programs_ending_is_passed_on),
                                       cmocka_unit_test(every_source_folder_has_its_tests)};
    return count > 1 ? cmocka_run_group_tests(hanging, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
