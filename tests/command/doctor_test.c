/* `tabula doctor`, and the choice of a C compiler. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/toolchain.h"
#include "support/harness.h"

#define NO_PYTHON "TABULA_PYTHON=absent-python "

static const char *expect_part(TbTestRun run, const char *name, bool found) {
    const json_t *part = json_object_get(json_object_get(run.json, "parts"), name);
    if (json_is_true(json_object_get(part, "found")) != found) fail_msg("%s is wrong in:\n%s", name, run.output);
    if (!found) tb_assert_contains(run.output, tb_test_string(part, "advice"));
    return tb_test_string(part, "detail");
}

static void only_what_the_cpu_needs_decides_the_status(void **state) {
    (void)state;
    const char *python = tb_test_write(tb_test_folder(), "python",
                                       "#!/bin/sh\n[ $1 = --version ] && exec echo Python 3.99\n"
                                       "printf 'Traceback\\nNo module\\n' >&2; exit 1\n");
    assert_int_equal(chmod(python, 0700), 0);
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "TABULA_PYTHON=%s TABULA_NVRTC=./absent.so OBJCOPY=absent-objcopy doctor", python);
    tb_assert_status(run, 0);
    assert_true(json_is_true(json_object_get(run.json, "cpu")) && json_is_false(json_object_get(run.json, "cuda")));
    tb_assert_contains(expect_part(run, "compiler", true), tb_find_program(tb_host_compiler().items[0]));
    tb_assert_contains(expect_part(run, "nvrtc", false), "absent.so");
    tb_assert_contains(expect_part(run, "objcopy", false), "absent-objcopy");
    tb_assert_contains(expect_part(run, "python", true), "Python 3.99");
    assert_string_equal(expect_part(run, "gymnasium", false), "No module");
    expect_part(run, "mpi", tb_find_program("mpirun") && tb_find_program("ompi_info"));
}

static void what_stops_training_exits_3(void **state) {
    (void)state;
    const char *cache = tb_test_folder();
    TbTestRun run = tb_test_tabula(TB_ON_CPU, NO_PYTHON "CC=absent-cc TABULA_CACHE=%s doctor", cache);
    tb_assert_status(run, 3);
    tb_assert_contains(expect_part(run, "compiler", false), "absent-cc");
    tb_assert_contains(expect_part(run, "cache", true), strstr(cache, "tabula-"));
    tb_assert_contains(expect_part(run, "python", false), "absent-python");

    run = tb_test_tabula(TB_ON_CPU, NO_PYTHON "TABULA_CFLAGS=-fno-such-flag doctor");
    tb_assert_status(run, 3);
    expect_part(run, "compiler", true);
    tb_assert_contains(expect_part(run, "training", false), "no-such-flag");
}

static void it_names_the_card(void **state) {
    (void)state;
    tb_test_need_simulator();
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, NO_PYTHON "GPUSIM_ARCH=sm_89 doctor");
    assert_true(json_is_true(json_object_get(run.json, "cuda")));
    tb_assert_contains(expect_part(run, "gpus", true), "(sm_89)");
    tb_assert_contains(expect_part(run, "nvrtc", true), "libnvrtc.so");
    tb_assert_contains(expect_part(run, "driver", true), "CUDA 1");
    tb_assert_contains(expect_part(run, "nccl", true), "2.");

    run = tb_test_tabula(TB_ON_CUDA, NO_PYTHON "GPUSIM_FAIL=cuInit:1 doctor");
    tb_assert_status(run, 0);
    tb_assert_contains(expect_part(run, "gpus", false), "cuInit");
}

static void a_driver_older_than_nvrtc_is_named_as_a_run_names_it(void **state) {
    (void)state;
    tb_test_need_simulator();
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, NO_PYTHON "GPUSIM_DRIVER=12.8 doctor");
    if (strncmp(expect_part(run, "nvrtc", true), "13.", 3) != 0) skip();
    assert_true(json_is_false(json_object_get(run.json, "cuda")));
    const char *said = expect_part(run, "driver", false);
    tb_assert_contains(said, "CUDA 12.8");
    tb_assert_contains(said, "driver 580");
    const char *spec = tb_test_spec("steps, count = 1, Var({}, 0)\nfunction train() count:set(count + 1) end\n", NULL);
    run = tb_test_tabula(TB_ON_CUDA, "GPUSIM_DRIVER=12.8 train %s --out %s", spec, tb_test_path("run"));
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, said);
}

static void another_compiler_stands_in_for_the_one_that_built_tabula(void **state) {
    (void)state;
    if (strchr(TB_CC, '/')) skip();
    const char *folder = tb_test_folder();
    assert_int_equal(chmod(tb_test_write(folder, "clang", "#!/bin/sh\necho stand-in\n"), 0700), 0);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, NO_PYTHON "CC= PATH=%s doctor", folder);
    tb_assert_contains(expect_part(run, "compiler", true), "stand-in");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_the_cpu_needs_decides_the_status),
        cmocka_unit_test(what_stops_training_exits_3),
        cmocka_unit_test(it_names_the_card),
        cmocka_unit_test(a_driver_older_than_nvrtc_is_named_as_a_run_names_it),
        cmocka_unit_test(another_compiler_stands_in_for_the_one_that_built_tabula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
