/* The files in generated/ are what the compiler gives today, from whatever folder it is run. */
#include "support/harness.h"

static const char *const NAMES[] = {"cartpole", "breakout"};

static void expect_checked_in(const char *name, const char *fresh) {
    TbTestRun difference = tb_test_run(TB_ON_CPU, "diff -rq generated/%s %s", name, fresh);
    if (difference.status != 0)
        fail_msg("generated/%s is stale; run ./build.lua generate\n%s%s", name, difference.output, difference.errors);
}

static void generated_files_are_fresh(void **state) {
    (void)state;
    for (int i = 0; i < TB_COUNT(NAMES); i++) {
        const char *fresh = tb_test_path("fresh");
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen specs/%s.lua -o %s", NAMES[i], fresh), 0);
        expect_checked_in(NAMES[i], fresh);
    }
}

static void another_folder_gives_the_same_files(void **state) {
    (void)state;
    TbTestRun here = tb_test_run(TB_ON_CPU, "sh -c 'printf %%s \"$PWD\"'");
    for (int i = 0; i < TB_COUNT(NAMES); i++) {
        const char *folder = tb_test_folder(), *file = tb_format("%s.lua", NAMES[i]);
        tb_test_write(folder, file, tb_test_read(tb_format("specs/%s", file)));
        tb_assert_status(
            tb_test_run(TB_ON_CPU, "env -C '%s' '%s/build/bin/tabula' gen %s -o fresh", folder, here.output, file), 0);
        expect_checked_in(NAMES[i], tb_format("%s/fresh", folder));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_files_are_fresh),
                                       cmocka_unit_test(another_folder_gives_the_same_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
