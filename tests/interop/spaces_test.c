/* Over random Gymnasium spaces, an exported policy gives for the environment's own observation the very action that
 * `tabula eval --greedy` plays. */
#include "python.h"

enum { USUAL_SEEDS = 3, FULL_SEEDS = 40 };

/* Gives how many different actions there were. */
static int export_and_play(int seed) {
    need_gymnasium();
    const char *python = tb_test_python("gymnasium onnxruntime"), *folder = tb_test_folder();
    const char *run = tb_test_train(TB_ON_CPU, "tests/interop/random_spaces.lua", "spaces=%d --threads 1", seed).folder;
    tb_assert_status(
        tb_test_tabula(TB_ON_CPU, "NOTES=%s/notes eval %s --greedy --episodes 64 --threads 1", folder, run), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/policy.onnx", run, folder), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/policy.h", run, folder), 0);
    TbTestRun played = tb_test_run(TB_ON_CPU, "%s tests/interop/random_spaces.py %s/notes %s", python, folder, folder);
    if (played.status != 0) fail_msg("with spaces=%d:\n%s", seed, played.errors);
    assert_true(tb_test_number(played.json, "compared") >= 64);
    return (int)tb_test_number(played.json, "distinct");
}

static void expect_agreement(int first, int last) {
    int distinct = 0;
    for (int seed = first; seed <= last; seed++) distinct += export_and_play(seed);
    assert_true(distinct > 8 * (last - first + 1));
}

static void exports_play_in_the_environments_own_spaces(void **state) { (void)state, expect_agreement(1, USUAL_SEEDS); }

static void so_they_do_in_many_more(void **state) {
    (void)state;
    tb_test_need_full();
    expect_agreement(USUAL_SEEDS + 1, FULL_SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(exports_play_in_the_environments_own_spaces),
                                       cmocka_unit_test(so_they_do_in_many_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
