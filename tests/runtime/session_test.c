/* Sessions, on the toy program: iterations, warmup, buffers by name and evaluation. */
#include <math.h>

#include <tabula/plan.h>

#include "support/toy.h"

static TbError error;
static TbProgram toy;

static TbSession open_with(void **state, const char *override) {
    TbSessionOptions options = tb_toy_options(tb_test_device(state));
    options.overrides = &override;
    options.override_count = override != NULL;
    return tb_toy_open(&toy, options);
}

static uint64_t hash_of(TbSession *session) {
    uint64_t hash = 0;
    tb_assert_ok(tb_session_hash(session, &hash, &error));
    return hash;
}

static void iterations_follow_the_schedule(void **state) {
    TbSession session = open_with(state, "rate=0.25");
    tb_assert_ok(tb_session_iterate(&session, 4, &error));
    float weight[3];
    tb_assert_ok(tb_session_read(&session, "weight", weight, sizeof weight, &error));
    for (int i = 0; i < 3; i++) tb_assert_near(weight[i], 1 + 3 * (1 + 2 + 3 + 4) * 0.25 * (i + 1), 0);
    assert_int_equal(session.iteration, 4);
    assert_int_equal(tb_plan_launches(session.plan, TB_ENTRY_TRAIN, -1), 8);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void each_iteration_gets_its_own_metrics(void **state) {
    TbSession session = open_with(state, NULL);
    for (int iteration = 1; iteration <= 5; iteration++) {
        while (tb_session_has_room(&session)) tb_assert_ok(tb_session_launch(&session, 1, &error));
        assert_int_equal(session.pending, tb_test_device(state) == TB_ON_CUDA ? 2 : 1);
        tb_assert_ok(tb_session_collect(&session, &error));
        assert_true(iteration == 1 ? isnan(session.metrics[0]) : session.metrics[0] == iteration);
        tb_assert_near(session.metrics[1], (double)iteration / TB_TOY_ITERATIONS, 1e-7);
    }
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void warmup_dirties_the_state_and_restores_it(void **state) {
    TbSessionOptions options = tb_toy_options(tb_test_device(state));
    options.warmup = 0;
    TbSession cold = tb_toy_open(&toy, options);
    options.warmup = 10;
    TbSession warm = tb_toy_open(&toy, options);
    assert_int_not_equal(warm.warmed_hash, hash_of(&cold));
    assert_int_equal(hash_of(&warm), hash_of(&cold));
    assert_int_equal(warm.iteration, 0);
    tb_assert_ok(tb_session_iterate(&cold, 10, &error));
    assert_int_equal(warm.warmed_hash, hash_of(&cold));
    tb_assert_ok(tb_session_close(&cold, TB_OK, &error));
    tb_assert_ok(tb_session_close(&warm, TB_OK, &error));
}

static void the_hash_covers_state_buffers_and_nothing_else(void **state) {
    (void)state;
    char *bytes = tb_alloc(toy.state_bytes);
    uint64_t of_zeros = tb_state_hash(&toy, bytes);
    for (size_t offset = 0; offset < toy.state_bytes; offset++) {
        bool in_buffer = false;
        for (int i = 0; i < toy.buffer_count; i++) in_buffer |= offset - toy.buffers[i].offset < toy.buffers[i].bytes;
        bytes[offset] = 1;
        assert_int_equal(tb_state_hash(&toy, bytes) != of_zeros, in_buffer);
        bytes[offset] = 0;
    }
}

static void buffers_are_reached_by_name(void **state) {
    TbSession session = open_with(state, NULL);
    int64_t iteration = INT64_C(1) << 32;
    tb_assert_ok(tb_session_write(&session, "iteration", &iteration, sizeof iteration, &error));
    tb_assert_ok(tb_session_iterate(&session, 1, &error));
    assert_int_equal(session.iteration, iteration + 1);

    float partial[6], loss = 0;
    tb_assert_ok(tb_session_poison(&session, &error));
    tb_assert_ok(tb_session_read(&session, "partial", partial, sizeof partial, &error));
    tb_assert_ok(tb_session_read(&session, "loss", &loss, sizeof loss, &error));
    assert_true(isnan(partial[0]) && isnan(partial[5]) && isnan(loss));

    assert_int_equal(tb_session_read(&session, "weight", partial, sizeof partial, &error), TB_BAD_INPUT);
    assert_int_equal(tb_session_read(&session, "absent", partial, sizeof partial, &error), TB_BAD_INPUT);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static TbEvaluation evaluate(TbSession *session, int64_t episodes, bool greedy) {
    TbEvaluation result;
    tb_assert_ok(tb_session_evaluate(
        session, (TbEvaluationOptions){.episodes = episodes, .greedy = greedy, .max_length = 1000}, &result, &error));
    assert_int_equal(result.episodes, episodes);
    return result;
}

/* The first twelve episodes to finish would have a mean length of 6. */
static void evaluation_does_not_favour_short_episodes(void **state) {
    TbSession session = open_with(state, NULL);
    tb_assert_ok(tb_session_iterate(&session, 2, &error));
    uint64_t before = hash_of(&session);
    TbEvaluation result = evaluate(&session, 12, false);
    tb_assert_near(result.mean_length, 10.5, 1e-12);
    tb_assert_near(result.mean_return, 5.25, 1e-12);
    tb_assert_near(result.std_return, 1.5 * sqrt(35.0 / 12), 1e-12);
    tb_assert_near(evaluate(&session, 8, false).mean_length, (63 + 3 + 6) / 8.0, 1e-12);
    tb_assert_near(evaluate(&session, 3, true).mean_return, 6 * 100.5, 1e-12);
    assert_int_equal(hash_of(&session), before);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void evaluation_launches_only_the_tasks_it_needs(void **state) {
    TbSession session = open_with(state, NULL);
    tb_assert_ok(tb_session_poison(&session, &error));
    evaluate(&session, 3, false);
    float reward[6][4];
    tb_assert_ok(tb_session_read(&session, "reward", reward, sizeof reward, &error));
    for (int env = 0; env < 6; env++) assert_int_equal(isnan(reward[env][0]) != 0, env >= 4);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void an_endless_episode_is_an_error(void **state) {
    TbSession session = open_with(state, "fault=3");
    uint64_t before = hash_of(&session);
    TbEvaluation result;
    assert_int_equal(
        tb_session_evaluate(&session, (TbEvaluationOptions){.episodes = 1, .max_length = 50}, &result, &error),
        TB_BAD_INPUT);
    tb_assert_contains(error.message, "did not end within 50 steps");
    assert_int_equal(hash_of(&session), before);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void a_card_gets_the_best_plan_it_can_run(void **state) {
    (void)state;
    const TbPlan *plan = NULL;
    tb_assert_ok(tb_plan_choose(&toy, (TbCapability){TB_CUDA, 90, 227 << 10}, TB_PRECISION_AUTO, &plan, &error));
    assert_int_equal(plan->precision, TB_PRECISION_BF16);
    TbCapability old = {TB_CUDA, 75, 64 << 10}, small = {TB_CUDA, 90, 48 << 10};
    tb_assert_ok(tb_plan_choose(&toy, old, TB_PRECISION_AUTO, &plan, &error));
    assert_int_equal(plan->precision, TB_PRECISION_FP32);
    assert_int_equal(tb_plan_choose(&toy, old, TB_PRECISION_BF16, &plan, &error), TB_NO_RESOURCE);
    tb_assert_contains(error.message, "needs sm_80");
    assert_int_equal(tb_plan_choose(&toy, small, TB_PRECISION_AUTO, &plan, &error), TB_NO_RESOURCE);
    tb_assert_contains(error.message, "shared memory");
}

int main(void) {
    toy = tb_toy_program();
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(iterations_follow_the_schedule),
        TB_TEST_ON_BOTH(each_iteration_gets_its_own_metrics),
        TB_TEST_ON_BOTH(warmup_dirties_the_state_and_restores_it),
        cmocka_unit_test(the_hash_covers_state_buffers_and_nothing_else),
        TB_TEST_ON_BOTH(buffers_are_reached_by_name),
        TB_TEST_ON_BOTH(evaluation_does_not_favour_short_episodes),
        TB_TEST_ON_BOTH(evaluation_launches_only_the_tasks_it_needs),
        TB_TEST_ON_BOTH(an_endless_episode_is_an_error),
        cmocka_unit_test(a_card_gets_the_best_plan_it_can_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
