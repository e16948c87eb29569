/* The manual's examples train as written. */
#include <string.h>

#include "support/harness.h"

static void expect_learning(const char *page, const char *heading, double score) {
    const char *folder = tb_test_folder();
    tb_test_write(folder, "walk.h", tb_test_example("docs/howto.md", "## A new environment", "c"));
    TbTestRun run = tb_test_train(TB_ON_CPU, tb_test_write(folder, "spec.lua", tb_test_example(page, heading, "lua")),
                                  TB_OPTIMISED_C);
    assert_null(strstr(run.errors, "warning"));
    double reached = tb_test_number(run.json, "mean_return");
    if (!(reached >= score)) fail_msg("%s reaches %g, not %g", heading, reached, score);
}

static void the_reference_example_learns(void **state) {
    (void)state;
    expect_learning("docs/specs.md", "# The spec language", 300);
}

static void the_off_policy_example_learns(void **state) {
    (void)state;
    tb_test_need_full();
    expect_learning("docs/history.md", "# History and attention over time", 0.9);
    expect_learning("docs/norms.md", "# Normalising layers and dropout", 300);
    expect_learning("docs/off-policy.md", "# Off-policy algorithms", 300);
}

static void each_how_to_learns(void **state) {
    (void)state;
    expect_learning("docs/howto.md", "## A new layer", 300);
    expect_learning("docs/howto.md", "## A new loss", 300);
    expect_learning("docs/howto.md", "## A new off-policy algorithm", 300);
    expect_learning("docs/howto.md", "## A new optimizer", 300);
    expect_learning("docs/howto.md", "## A new environment", 0.95);
}

/* Each global that the library defines is in the reference. */
static void the_reference_has_every_name(void **state) {
    (void)state;
    const char *manual = tb_test_read("docs/specs.md");
    const char *source =
        tb_test_run(TB_ON_CPU, "grep -rhoP '^function \\K\\w+(?=\\()|nary\\(.\\K\\w+(?=\")' specs/lib").output;
    int names = 0;
    for (const char *end; (end = strchr(source, '\n')); source = end + 1, names++) {
        const char *name = tb_format("%.*s", (int)(end - source), source);
        if (!strstr(manual, tb_format("`%s", name)) && !strstr(manual, tb_format(" %s", name)))
            fail_msg("docs/specs.md lacks %s", name);
    }
    assert_true(names > 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_example_learns), cmocka_unit_test(the_off_policy_example_learns),
        cmocka_unit_test(each_how_to_learns), cmocka_unit_test(the_reference_has_every_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
