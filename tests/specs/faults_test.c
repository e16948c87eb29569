/* An environment that gives something unusable stops the run, and says where. Also evaluation with seats. */
#include <math.h>

#include "support/harness.h"

#define SPEC "tests/specs/inputs/faults.lua"

enum { ENVS = 23, MEMBERS = 4, SEED = 2 };
enum { NONE, NAN_SEEN, INFINITY_SEEN, NAN_PAID, INFINITY_PAID, NO_CHOICE, NAN_WHEN_TRUNCATED, NAN_WHEN_TERMINATED };

static int first_struck(const char *run) {
    const int *members = tb_test_tensor(run, "env.state").data;
    int env = 0;
    while (env < ENVS && members[(ptrdiff_t)env * MEMBERS] % 4) env++;
    assert_in_range(env, 1, ENVS - 1); /* so that an earlier environment fails later */
    return env;
}

static void the_earliest_fault_is_named_and_the_last_checkpoint_stays(void **state) {
    static const struct {
        int fault, saved;
        const char *words;
    } cases[] = {
        {NAN_SEEN, 2, "a NaN or infinite observation at step 9"},
        {INFINITY_SEEN, 2, "a NaN or infinite observation at step 9"},
        {NAN_PAID, 2, "a NaN or infinite reward at step 9"},
        {INFINITY_PAID, 2, "a NaN or infinite reward at step 9"},
        {NO_CHOICE, 2, "no legal action at step 9"},
        {NAN_WHEN_TRUNCATED, 1, "a NaN or infinite observation after step 5"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *folder = tb_test_path("run");
        TbTestRun run = tb_test_tabula(tb_test_device(state),
                                       "train " SPEC " fault=%d --seed %d --checkpoint-every 1 "
                                       "--stop-after 6 --out %s",
                                       cases[i].fault, SEED, folder);
        tb_assert_status(run, 2);
        tb_assert_contains(
            run.errors, tb_format("environment %d gave agent 1 %s of the run", first_struck(folder), cases[i].words));
        tb_assert_near(tb_test_tensor(folder, "run.iteration").values[0], cases[i].saved, 0);
        assert_int_equal(tb_test_metric(folder, "mean_return").count, cases[i].saved);
    }
}

static void a_state_that_no_agent_acts_on_needs_no_legal_action(void **state) {
    const int faults[] = {NONE, NAN_WHEN_TERMINATED};
    for (int i = 0; i < TB_COUNT(faults); i++) {
        TbTestRun run = tb_test_train(tb_test_device(state), SPEC, "fault=%d --stop-after 3", faults[i]);
        TbTestSeries values = tb_test_metric(run.folder, "next_value");
        assert_int_equal(values.count, 3);
        TB_EACH(value, values) tb_assert_near(value, 0, 0);
    }
}

static void warmup_leaves_no_fault_and_evaluation_tells_its_own(void **state) {
    TbTestRun run = tb_test_train(tb_test_device(state), SPEC, "fault=%d --warmup 3 --stop-after 2", NAN_PAID);
    run = tb_test_tabula(tb_test_device(state), "eval %s --episodes %d", run.folder, 2 * 3 * ENVS);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "agent 1 a NaN or infinite reward at step 9 of the evaluation");
}

/* Eighteen seats end within a tile on either device. */
static void evaluation_counts_the_episodes_of_seats(void **state) {
    TbTestRun trained = tb_test_train(tb_test_device(state), SPEC, "--stop-after 1");
    const int counts[] = {18, 3 * ENVS + 6};
    for (int i = 0; i < TB_COUNT(counts); i++) {
        TbTestRun run =
            tb_test_tabula(tb_test_device(state), "eval %s --episodes %d --greedy", trained.folder, counts[i]);
        tb_assert_status(run, 0);
        tb_assert_near(tb_test_number(run.json, "episodes"), counts[i], 0);
        tb_assert_near(tb_test_number(run.json, "mean_return"), 12, 1e-9);
        tb_assert_near(tb_test_number(run.json, "std_return"), sqrt(24), 1e-9);
        tb_assert_near(tb_test_number(run.json, "mean_length"), 6, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(the_earliest_fault_is_named_and_the_last_checkpoint_stays),
                                       TB_TEST_ON_BOTH(a_state_that_no_agent_acts_on_needs_no_legal_action),
                                       TB_TEST_ON_BOTH(warmup_leaves_no_fault_and_evaluation_tells_its_own),
                                       TB_TEST_ON_BOTH(evaluation_counts_the_episodes_of_seats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
