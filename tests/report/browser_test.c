/* What a browser makes of a report. It is part of --full, and needs Debian's chromium. */
#include "folders.h"

static const char *seen_in(const char *operands) {
    tb_test_need_full();
    if (tb_test_run(TB_ON_CPU, "chromium --version").status != 0) {
        print_message("viewing a report needs chromium\n");
        skip();
    }
    const char *folder = tb_test_folder(), *probe = tb_test_read("tests/report/probe.js");
    const char *page = tb_test_write(folder, "page.html",
                                     tb_format("%s<script>%s</script>", tb_test_read(report_on(operands)), probe));
    TbTestRun run = tb_test_run(TB_ON_CPU,
                                "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                                "--user-data-dir=%s/profile --dump-dom %s",
                                folder, page);
    tb_assert_status(run, 0);
    const char *seen = strstr(run.output, "<xmp>title: ");
    assert_non_null(seen);
    if (strstr(seen, "\nerror: ")) fail_msg("%s", seen);
    return seen;
}

static const char *returns(int a, int b, int c, int d) {
    const int values[] = {a, b, c, d};
    TbText log = {0};
    for (int i = 0; i < TB_COUNT(values) && values[i]; i++)
        tb_print(&log, "%s", line_of(i + 1, tb_format("\"zero\": 0, \"mean_return\": %d", values[i])));
    return log.data;
}

static void seeds_give_a_mean_a_band_and_a_score(void **state) {
    (void)state;
    const char *parent = tb_test_folder();
    const char *seen = seen_in(tb_format("%s %s %s %s", run_in(parent, "s1", 1, "", returns(1, 2, 3, 10)),
                                         run_in(parent, "s2", 2, "", returns(1, 4, 5, 20)),
                                         run_in(parent, "s3", 3, "", returns(1, 9, 0, 0)),
                                         run_in(parent, "new", 1, "\"settings\": {\"lr\": 0.5}", "")));
    tb_assert_contains(seen, "tip of mean_return: 20 steps | 5 s* 2 to 9\n");
    tb_assert_contains(seen, "tip of mean_return: 20 steps | 5 s* 1.394 to 8.606\n");
    tb_assert_contains(seen, "tip of mean_return: 20 steps | 9 s*, seed 3 | 4 s*, seed 2 | 2 s*, seed 1\n");
    tb_assert_contains(seen, "tip of mean_return: 2.5 s | 5 s* 2 to 9\n");
    tb_assert_contains(seen, "row: s* | 15 | 7.071 | 10 | 20 | 40 | 4.5 s | 8.89 | 2 finished, 1 unfinished\n");
    tb_assert_contains(seen, "row: s* | 15 | 10 to 20 | 2 | 1\n");
    tb_assert_contains(seen, "tip of IQM of mean_return: 15 s* 10 to 20\n");
    tb_assert_contains(seen, "tip of IQM of mean_return in training: 20 steps | 3 s* 2 to 4\n");
    tb_assert_contains(seen, "row: Run | lr\nrow: s* | 0.1\nrow: new | 0.5\n");
}

static void a_population_gives_its_best_members_ancestors(void **state) {
    (void)state;
    const char *seen = seen_in(population_in(tb_test_folder()));
    tb_assert_contains(seen, "row: 1 | 20 | 1 | 0.5 | 7\nrow: 2 | 40 | 2 | 0.25 | 3\n");
    tb_assert_contains(seen, "row: 2 | 40 | 1 | 0.5 | it broke\n");
    tb_assert_contains(seen, "tip of Lineage, by member: 7 member 1, round 1 | rate=0.5\n");
    tb_assert_contains(seen, "tip of rate over time: 8 member 2, round 1 | rate=0.9\n");
}

static void hostile_names_do_nothing(void **state) {
    (void)state;
    const char *seen = seen_in(hostile_operands());
    tb_assert_contains(seen, "<xmp>title: </script><img");
    tb_assert_contains(seen, "\nimages: 0\n");
    tb_assert_contains(seen, "row: 2 | " HOSTILE " | " HOSTILE "\n");
    tb_assert_contains(seen, "tip of " HOSTILE ": 10 steps");
    tb_assert_contains(seen, "tip of __proto__: 10 steps | 2 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_give_a_mean_a_band_and_a_score),
        cmocka_unit_test(a_population_gives_its_best_members_ancestors),
        cmocka_unit_test(hostile_names_do_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
