/* Shipped specs by name, and `tabula new`. */
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>

#include "support/harness.h"

static TbTestRun run_in(const char *folder, const char *line) {
    TbPath tabula;
    assert_non_null(realpath("build/bin/tabula", tabula.text));
    return tb_test_run(TB_ON_CPU, "env -C %s '%s' %s", folder, tabula.text, line);
}

static void a_local_file_wins_but_no_folder_or_binary_does(void **state) {
    (void)state;
    const char *folder = tb_test_folder(), *line = "explain cartpole --device cpu";
    tb_assert_contains(run_in(folder, line).output, "actor.weight");
    tb_assert_status(tb_test_run(TB_ON_CPU, "mkdir %s/cartpole", folder), 0);
    tb_assert_contains(run_in(folder, line).output, "actor.weight");
    tb_assert_status(tb_test_run(TB_ON_CPU, "sh -c 'rmdir $0 && cp /bin/sh $0' %s/cartpole", folder), 0);
    tb_assert_contains(run_in(folder, line).output, "actor.weight");
    tb_test_write(folder, "cartpole.lua", "error('with its extension')");
    tb_assert_contains(run_in(folder, line).errors, "with its extension");
    tb_test_write(folder, "cartpole", "error('as it was typed')");
    tb_assert_contains(run_in(folder, line).errors, "as it was typed");
}

static void every_command_finds_a_name_and_explains_a_miss(void **state) {
    (void)state;
    static const char *const commands[] = {"train",   "build -o bin", "gen -o source",
                                           "explain", "check",        "sweep --trials 1 --out search"};
    const char *folder = tb_test_folder();
    for (int i = 0; i < TB_COUNT(commands); i++) {
        tb_assert_contains(run_in(folder, tb_format("%s pendulum hiden=1", commands[i])).errors, "'hidden'");
        TbTestRun run = run_in(folder, tb_format("%s brekout", commands[i]));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "(did you mean 'breakout'?); those are acrobot, breakout, ");
    }
    tb_assert_contains(run_in(folder, "train specs/breakout.lua").errors, "give only its name: breakout");
}

static void new_overwrites_nothing(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    TbTestRun run = run_in(folder, "new 'a b/c' --json");
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "cd 'a b/c'\n");
    assert_string_equal(tb_test_string(run.json, "out"), "a b/c");
    assert_string_equal(tb_test_read(tb_format("%s/a b/c/env.h", folder)), tb_test_read("specs/template/env.h"));

    const char *mine = tb_test_write(folder, "spec.lua", "mine");
    run = run_in(folder, "new .");
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "spec.lua exists");
    assert_false(tb_test_exists(tb_format("%s/env.h", folder)));
    tb_assert_status(run_in(folder, "new spec.lua"), 2);
    assert_string_equal(tb_test_read(mine), "mine");

    tb_assert_status(run_in(folder, "new game"), 0);
    tb_assert_contains(run_in(folder, "train game").errors, "did you mean 'game/spec.lua'?");
}

static void the_template_passes_its_checks(void **state) {
    tb_test_need_full();
    tb_assert_status(tb_test_tabula(tb_test_device(state), "check specs/template/spec.lua envs=32"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_local_file_wins_but_no_folder_or_binary_does),
        cmocka_unit_test(every_command_finds_a_name_and_explains_a_miss),
        cmocka_unit_test(new_overwrites_nothing),
        TB_TEST_ON_BOTH(the_template_passes_its_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
