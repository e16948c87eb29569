/* The command line of `tabula`: help, and mistakes that need no spec to be compiled. */
#include <stdlib.h>
#include <string.h>

#include "command/command.h"
#include <tabula/files.h>

#include "base/process.h"
#include "support/harness.h"

/* What follows "tabula " on each indented line. */
static TbWords lines_of(const char *help) {
    static const char start[] = "\n  tabula ";
    TbWords lines = {0};
    for (const char *line = help; (line = strstr(line, start));) {
        line += strlen(start);
        TB_PUSH(lines, tb_format("%.*s", (int)strcspn(line, "\n"), line));
    }
    return lines;
}

static TbWords commands(void) {
    TbTestRun run = tb_test_run(TB_ON_CPU, "build/bin/tabula --help");
    tb_assert_status(run, 0);
    TbWords lines = lines_of(run.output), names = {0};
    TB_EACH(line, lines) TB_PUSH(names, tb_format("%.*s", (int)strcspn(line, " "), line));
    assert_true(names.count >= 10);
    return names;
}

static const char *help_of(const char *command) {
    TbTestRun run = tb_test_run(TB_ON_CPU, "build/bin/tabula %s --help", command);
    tb_assert_status(run, 0);
    return run.output;
}

static void expect_to_parse(const char *example) {
    TbWords words = {0};
    tb_split_words(&words, tb_format("tabula %s", example));
    TbOptions options;
    TbError error;
    TbStatus status = tb_options_parse(&options, TB_FOR_TABULA, tb_commands, words.count, (char **)words.items, &error);
    tb_options_free(&options);
    if (status != TB_OK) fail_msg("%s: %s", example, error.message);
}

static void help_lists_commands_and_their_options(void **state) {
    (void)state;
    const char *manual = tb_test_read("docs/commands.md");
    TbWords names = commands();
    TB_EACH(name, names) {
        const char *help = help_of(name);
        tb_assert_contains(manual, tb_format("| `tabula %s", name));
        tb_assert_contains(help, tb_format("Examples:\n  tabula %s", name));
        TbWords examples = lines_of(help);
        TB_EACH(example, examples) expect_to_parse(example);
        assert_int_equal(strstr(help, "--episodes") != NULL, strcmp(name, "eval") == 0);
        for (const char *line = help; (line = strstr(line, "\n  --")); line++)
            tb_assert_contains(manual, tb_format("`%.*s", (int)strcspn(line + 3, " "), line + 3));
    }
    assert_string_equal(tb_test_run(TB_ON_CPU, "build/bin/tabula --version").output, "tabula " TB_VERSION "\n");
}

/* Help shows only what the table of options has, so this finds a misspelt one. */
static void the_options_that_a_command_lists_exist(void **state) {
    (void)state;
    for (const TbCommand *const *command = tb_commands; *command; command++) {
        const char *help = help_of((*command)->name);
        for (const char *const *option = (*command)->options; *option; option++)
            tb_assert_contains(help, tb_format("\n  %s ", *option));
    }
}

static void every_example_works(void **state) {
    (void)state;
    tb_test_need_full();
    TbPath tabula;
    assert_non_null(realpath("build/bin/tabula", tabula.text));
    const char *folder = tb_test_folder();
    TbWords names = commands();
    TB_EACH(name, names) {
        TbWords examples = lines_of(help_of(name));
        TB_EACH(example, examples)
            tb_assert_status(tb_test_run(TB_ON_CPU, "env -C %s '%s' %s", folder, tabula.text, example), 0);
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
                                       cmocka_unit_test(the_options_that_a_command_lists_exist),
                                       cmocka_unit_test(every_example_works),
                                       cmocka_unit_test(mistakes_exit_2_with_their_cause),
                                       cmocka_unit_test(it_finds_its_files_through_a_link_but_not_from_a_copy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
