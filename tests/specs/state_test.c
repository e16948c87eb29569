/* The state of a real learner: what belongs to it, and all that must leave it alone. */
#include "compare.h"

#define ODD "tests/specs/inputs/odd.lua"

static TbTestRun run_odd(void **state, const char *words) {
    return tb_test_train(tb_test_device(state), ODD, "--precision fp32 %s", words);
}

static double scalar(TbTestRun run, const char *name) { return tb_test_tensor(run.folder, name).values[0]; }

static void expect_ratios_of_one(TbTestRun run, double tolerance) {
    tb_assert_near(scalar(run, "first_miss"), 0, tolerance);
    assert_true(scalar(run, "worst_miss") > 2 * tolerance);
}

static void every_ratio_is_one_before_the_first_update(void **state) {
    expect_ratios_of_one(run_odd(state, "--stop-after 6"), 1e-5);
}

static void every_ratio_is_near_one_in_bf16(void **state) {
    (void)state;
    TbTestRun run = tb_test_train(TB_ON_CUDA, ODD, "--stop-after 6");
    if (strcmp(tb_test_string(run.json, "precision"), "bf16") != 0 && tb_test_on_card()) skip();
    assert_string_equal(tb_test_string(run.json, "precision"), "bf16");
    expect_ratios_of_one(run, 1e-2);
}

/* The checks include those of threads, of ratios, and of gradients, which take a second build. */
static void bf16_on_the_cpu_passes_its_checks(void **state) {
    (void)state;
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "check " ODD " --precision bf16");
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "0.01 is allowed");
    tb_assert_contains(run.output, "the gradient of 'critic.weight' matches");
}

static const char *kind_of(TbTestRun explained, const char *name) {
    const json_t *buffers = json_object_get(explained.json, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++)
        if (strcmp(tb_test_string(json_array_get(buffers, i), "name"), name) == 0)
            return tb_test_string(json_array_get(buffers, i), "kind");
    return "absent";
}

static void a_users_var_is_in_the_table(void **state) {
    TbTestRun explained = tb_test_tabula(tb_test_device(state), "explain " ODD " --precision fp32");
    assert_string_equal(kind_of(explained, "visits"), "state");
    assert_string_equal(kind_of(explained, "unchanged"), "scratch");
}

/* The first claim fails unless the state that warmup left was that of training, and not the initial one. */
static void warmup_scratch_restarts_and_fusion_change_nothing(void **state) {
    TbTestRun run = tb_test_tabula(tb_test_device(state), "check " ODD " --precision fp32");
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "ok    warmups of 0, 1 and 10 give the same state, though warmup changes it");
    tb_assert_contains(run.output, "ok    NaN in all scratch");
    tb_assert_contains(run.output, "ok    evaluating between iterations");
    tb_assert_contains(run.output, "ok    N iterations, a restart");
    tb_assert_contains(run.output, "ok    the fused and unfused plans agree");
}

static void warmup_is_undone_in_every_buffer(void **state) {
    TbTestRun cold = run_odd(state, "--warmup 0 --stop-after 0"), trained = run_odd(state, "--warmup 0 --stop-after 1");
    /* An iteration, which is what warmup runs, dirties each of these. */
    static const char *const dirtied[] = {"visits", "body.4.state.1", "env.state", "optimizer.actor.weight.step"};
    for (int i = 0; i < TB_COUNT(dirtied); i++) {
        TbTestTensor before = tb_test_tensor(cold.folder, dirtied[i]);
        assert_memory_not_equal(before.data, tb_test_tensor(trained.folder, dirtied[i]).data, before.bytes);
    }
    for (int warmup = 1; warmup <= 10; warmup += 9) {
        TbTestRun warm = run_odd(state, tb_format("--warmup %d --stop-after 0", warmup));
        tb_assert_near(scalar(warm, "visits"), 7, 0);
        expect_close_state(warm.folder, cold.folder, 0);
        expect_close_state(run_odd(state, tb_format("--warmup %d --stop-after 1", warmup)).folder, trained.folder, 0);
    }
    tb_assert_near(scalar(trained, "visits"), 8, 0);
}

static void a_checkpoint_holds_odd_widths_whole(void **state) {
    static const struct {
        const char *name;
        size_t count;
    } parameters[] = {{"body.1.bias", 33},          {"body.3.weight", 17 * 33}, {"body.3.bias", 17},
                      {"body.4.gates.weight", 867}, {"body.5.bias", 3},         {"critic.bias", 1}};
    TbTestRun run = run_odd(state, "--stop-after 2");
    for (int i = 0; i < TB_COUNT(parameters); i++) {
        TbTestTensor moment = tb_test_tensor(run.folder, tb_format("optimizer.%s.v", parameters[i].name));
        assert_int_equal(tb_test_tensor(run.folder, parameters[i].name).count, parameters[i].count);
        assert_int_equal(moment.count, parameters[i].count);
        for (size_t at = 0; at < moment.count; at++) assert_true(moment.values[at] > 0);
    }
}

static void the_number_of_threads_changes_no_bit(void **state) {
    (void)state;
    static const char *const specs[] = {ODD, "specs/cartpole.lua"};
    for (int i = 0; i < TB_COUNT(specs); i++) {
        TbTestRun alone = tb_test_train(TB_ON_CPU, specs[i], TB_OPTIMISED_C "--stop-after 5 --threads 1");
        for (int threads = 2; threads <= 5; threads += 3) {
            TbTestRun run = tb_test_train(TB_ON_CPU, specs[i], TB_OPTIMISED_C "--stop-after 5 --threads %d", threads);
            assert_string_equal(tb_test_string(run.json, "state_hash"), tb_test_string(alone.json, "state_hash"));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(every_ratio_is_one_before_the_first_update),
                                       cmocka_unit_test(every_ratio_is_near_one_in_bf16),
                                       cmocka_unit_test(bf16_on_the_cpu_passes_its_checks),
                                       TB_TEST_ON_BOTH(a_users_var_is_in_the_table),
                                       TB_TEST_ON_BOTH(warmup_scratch_restarts_and_fusion_change_nothing),
                                       TB_TEST_ON_BOTH(warmup_is_undone_in_every_buffer),
                                       TB_TEST_ON_BOTH(a_checkpoint_holds_odd_widths_whole),
                                       cmocka_unit_test(the_number_of_threads_changes_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
