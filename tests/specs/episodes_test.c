/* Where episodes end: advantages, the value of a last observation, and memory in the rollout and in its replay. */
#include "support/harness.h"

enum { GO_ON, TRUNCATE, TERMINATE }; /* what script.h does at its second step */

static const char *play(void **state, int horizon, int ending, int memory_worth) {
    return tb_test_train(tb_test_device(state), "tests/specs/inputs/episodes.lua",
                         "horizon=%d ending=%d memory_worth=%d --stop-after 2", horizon, ending, memory_worth)
        .folder;
}

/* Steps count from the run's first, across rollouts. */
static void expect_steps(const char *run, int horizon, const char *name, const double *expected, int count) {
    for (int step = 0; step < count; step++) {
        TbTestSeries series = tb_test_metric(run, tb_format("%s%d", name, step % horizon + 1));
        tb_assert_near(series.items[step / horizon], expected[step], 1e-5);
    }
}

static void expect_recall(const char *run, int horizon, const double expected[4]) {
    expect_steps(run, horizon, "acted", expected, 4);
    expect_steps(run, horizon, "replayed", expected, 4);
    expect_steps(run, horizon, "marked", expected, 4);
}

static void a_time_limit_is_not_death(void **state) {
    expect_steps(play(state, 3, TRUNCATE, 0), 3, "advantage", (double[]){4.85, 7, 1.5}, 3);
    expect_steps(play(state, 3, TERMINATE, 0), 3, "advantage", (double[]){0.8, -2, 1.5}, 3);
}

/* With a horizon of 3 the new episode begins inside a segment, and with 2 between two. */
static void acting_and_training_reset_memory_at_the_same_step(void **state) {
    for (int horizon = 2; horizon <= 3; horizon++)
        for (int ending = TRUNCATE; ending <= TERMINATE; ending++)
            expect_recall(play(state, horizon, ending, 1), horizon, (double[]){0.5, 0.75, 0.5, 0.75});
}

static void no_gradient_crosses_into_an_earlier_episode(void **state) {
    static const double expected[][3] = {[GO_ON] = {0.25, 0.5, 1}, [TRUNCATE] = {0, 0, 1}, [TERMINATE] = {0, 0, 1}};
    for (int ending = GO_ON; ending <= TERMINATE; ending++) {
        TbTestRun run =
            tb_test_train(tb_test_device(state), "tests/specs/inputs/episodes.lua", "ending=%d --stop-after 1", ending);
        for (int step = 0; step < 3; step++)
            tb_assert_near(tb_test_tensor(run.folder, "influence").values[step], expected[ending][step], 1e-6);
    }
}

static void a_last_observation_is_valued_with_the_memory_before_the_reset(void **state) {
    for (int horizon = 2; horizon <= 3; horizon++) {
        expect_steps(play(state, horizon, TRUNCATE, 1), horizon, "next_value", (double[]){3.75, 10.875, 5.75}, 3);
        expect_steps(play(state, horizon, TERMINATE, 1), horizon, "next_value", (double[]){3.75, 0, 5.75}, 3);
    }
}

static void a_shuffled_segment_replays_from_the_state_it_began_with(void **state) {
    expect_recall(play(state, 2, GO_ON, 1), 2, (double[]){0.5, 0.75, 0.875, 0.9375});
}

static void equal_values_of_a_batch_normalise_to_zero(void **state) {
    tb_assert_near(tb_test_metric(play(state, 3, GO_ON, 0), "normalized").items[0], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_time_limit_is_not_death),
                                       TB_TEST_ON_BOTH(acting_and_training_reset_memory_at_the_same_step),
                                       TB_TEST_ON_BOTH(no_gradient_crosses_into_an_earlier_episode),
                                       TB_TEST_ON_BOTH(a_last_observation_is_valued_with_the_memory_before_the_reset),
                                       TB_TEST_ON_BOTH(a_shuffled_segment_replays_from_the_state_it_began_with),
                                       TB_TEST_ON_BOTH(equal_values_of_a_batch_normalise_to_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
