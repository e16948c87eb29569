/* The command line of `tabula`: help, and mistakes that need no spec to be compiled. */
#include <string.h>

#include "support/harness.h"

static void help_lists_commands_and_their_options(void **state) {
    (void)state;
    TbTestRun run = tb_test_run(TB_ON_CPU, "build/bin/tabula --help");
    tb_assert_status(run, 0);
    static const char *const commands[] = {"train", "eval", "build", "gen", "explain", "check", "sweep"};
    const char *manual = tb_test_read("docs/commands.md");
    for (int i = 0; i < TB_COUNT(commands); i++) {
        tb_assert_contains(run.output, tb_format("tabula %s ", commands[i]));
        TbTestRun help = tb_test_run(TB_ON_CPU, "build/bin/tabula %s --help", commands[i]);
        tb_assert_status(help, 0);
        tb_assert_contains(help.output, tb_format("Example: tabula %s ", commands[i]));
        assert_int_equal(strstr(help.output, "--episodes") != NULL, strcmp(commands[i], "eval") == 0);
        for (const char *line = help.output; (line = strstr(line, "\n  --")); line++)
            tb_assert_contains(manual, tb_format("`%.*s", (int)strcspn(line + 3, " "), line + 3));
    }
}

static void mistakes_exit_2_with_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "a command is needed"},
        {"trian specs/cartpole.lua", "unknown command 'trian' (did you mean 'train'?)"},
        {"train", "usage: tabula train SPEC"},
        {"train absent.lua", "absent.lua"},
        {"train specs/cartpole.lua --devcie cpu", "unknown option '--devcie' (did you mean '--device'?)"},
        {"train specs/cartpole.lua hiden=8", "did you mean 'hidden'?"},
        {"train specs/cartpole.lua --resume", "--resume needs --out"},
        {"train specs/cartpole.lua other.lua", "unexpected 'other.lua'"},
        {"build specs/cartpole.lua", "-o BIN"},
        {"gen specs/cartpole.lua", "-o DIR"},
        {"explain specs/cartpole.lua --arch sm_61", "one of sm_75"},
        {"explain specs/cartpole.lua --arch sm_90 --device cpu", "--arch does not apply"},
        {"eval absent", "cannot read absent"},
        {"eval specs/cartpole.lua", "specs/cartpole.lua is not a safetensors file"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = tb_test_run(TB_ON_CPU, "build/bin/tabula %s", cases[i][0]);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i][1]);
    }
}

static void it_finds_its_files_through_a_link_but_not_from_a_copy(void **state) {
    (void)state;
    const char *link = tb_test_path("tabula"), *copy = tb_test_path("tabula");
    tb_assert_status(tb_test_run(TB_ON_CPU, "ln -sr build/bin/tabula %s", link), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s gen specs/cartpole.lua -o %s", link, tb_test_folder()), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp build/bin/tabula %s", copy), 0);
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s gen specs/cartpole.lua -o %s", copy, tb_test_folder());
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, "specs/lib");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(help_lists_commands_and_their_options),
                                       cmocka_unit_test(mistakes_exit_2_with_their_cause),
                                       cmocka_unit_test(it_finds_its_files_through_a_link_but_not_from_a_copy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
