/* The timing model, whose checks are in model_checks.py and published.py. Nothing here is timed. */
#include "../support/harness.h"

#include <stdlib.h>
#include <string.h>

static void passes(const char *script) {
    tb_test_need_simulator();
    TbTestRun run = tb_test_run(TB_ON_CPU, TB_OPTIMISED_CUDA "python3 -B tests/bench/%s", script);
    if (!getenv("CI") && strstr(run.errors, "nvdisasm was not found")) skip();
    tb_assert_status(run, 0);
}

static void check(void **state) { passes(tb_format("model_checks.py %s", (const char *)*state)); }

static void slow_check(void **state) {
    tb_test_need_full();
    check(state);
}

static void published_times_are_met_within_a_third(void **state) {
    (void)state;
    tb_test_need_full();
    passes("published.py");
}

#define CHECK(function, name) \
    { name, function, NULL, NULL, name }

int main(void) {
    const struct CMUnitTest tests[] = {CHECK(check, "line_info_changes_no_code"),
                                       CHECK(check, "unrolled_loops_keep_their_counts"),
                                       CHECK(check, "a_phase_lasts_as_long_as_its_slowest_warp"),
                                       CHECK(check, "blocks_come_in_waves"),
                                       CHECK(check, "blocks_that_wait_come_after"),
                                       CHECK(check, "a_prefetch_hides_the_latency_of_dram"),
                                       CHECK(slow_check, "a_spec_is_estimated"),
                                       CHECK(slow_check, "a_population_pays_for_every_member"),
                                       cmocka_unit_test(published_times_are_met_within_a_third)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
