/* Evaluate: what it logs, the policy that it keeps, and that training is none the wiser. */
#include <math.h>

#include "sweep/sweeping.h"

#define PEAK "tests/command/peak.lua"
#define SCORE "eval/mean_return"

static TbTestRun succeed(TbTestDevice device, const char *words) {
    TbTestRun run = tb_test_tabula(device, "%s", words);
    tb_assert_status(run, 0);
    return run;
}

static const char *best_of(const char *folder) { return tb_format("%s/best.safetensors", folder); }
static double best_iteration(const char *folder) { return tb_test_tensor(best_of(folder), "run.iteration").values[0]; }

/* Each evaluation, as "iteration:score". */
static const char *scores_in(const char *folder) {
    TbText text = {0};
    TbTestSeries scores = tb_test_metric(folder, SCORE);
    TB_EACH(score, scores)
        if (!isnan(score)) tb_print(&text, "%d:%.9g ", score_at + 1, score);
    return tb_string(&text);
}

static void expect_same_state(TbTestRun run, TbTestRun other) {
    assert_string_equal(tb_test_string(run.json, "state_hash"), tb_test_string(other.json, "state_hash"));
}

static void the_best_evaluated_policy_is_kept_and_training_is_unchanged(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = tb_test_train(device, PEAK, "%s", "");
    expect_same_state(run, tb_test_train(device, PEAK, "evaluates=false"));
    TbTestSeries scores = tb_test_metric(run.folder, SCORE);
    TB_EACH(score, scores) assert_int_equal(!isnan(score), score_at % 3 == 2 || score_at == 13);
    tb_assert_near(tb_test_number(run.json, SCORE), scores.items[13], 0);
    tb_assert_near(best_iteration(run.folder), 6, 0); /* though no checkpoint was saved then */
    TbTestRun played = succeed(device, tb_format("eval %s --episodes 12", best_of(run.folder)));
    tb_assert_near(tb_test_number(played.json, "mean_return"), scores.items[5], 1e-7);
    tb_assert_near(tb_test_number(played.json, "mean_length"), tb_test_metric(run.folder, "eval/mean_length").items[5],
                   1e-5);
    assert_true(scores.items[5] > 5 && scores.items[13] < 2);
}

/* A kill may leave a best whose score was not recorded, and which must then be played again. */
static void a_resumed_run_has_the_same_figures_and_the_same_best(void **state) {
    (void)state;
    TbTestRun whole = tb_test_train(TB_ON_CPU, PEAK, "%s", "");
    const char *folder = tb_test_path("run"), *resume = tb_format("train " PEAK " --resume --out %s", folder);
    assert_true(isnan(tb_test_number(succeed(TB_ON_CPU, tb_format("%s --stop-after 2", resume)).json, SCORE)));
    succeed(TB_ON_CPU, tb_format("%s --stop-after 7", resume));
    TbTestRun idle = succeed(TB_ON_CPU, tb_format("%s --stop-after 8", resume));
    tb_assert_near(tb_test_number(idle.json, SCORE), tb_test_metric(whole.folder, SCORE).items[5], 0);
    assert_int_equal(unlink(tb_format("%s/scores.jsonl", folder)), 0);
    expect_same_state(succeed(TB_ON_CPU, resume), whole);
    assert_string_equal(scores_in(folder), scores_in(whole.folder));
    tb_assert_near(best_iteration(folder), 6, 0);
}

static void a_run_that_diverges_keeps_its_best(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train " PEAK " breaks=11 --out %s", folder), 4);
    tb_assert_near(best_iteration(folder), 6, 0);
}

static void ranks_and_environments_on_the_host_agree(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    TbTestRun run = tb_test_train(TB_ON_CPU, PEAK, "envs=64 host=true greedy=true --ranks 2");
    expect_same_state(run, tb_test_train(TB_ON_CPU, PEAK, "envs=64 host=true evaluates=false"));
    assert_string_equal(scores_in(run.folder), "3:1 6:10 9:1 12:1 14:1 ");
    tb_assert_near(best_iteration(run.folder), 6, 0);
}

static void it_scores_a_trial_at_its_rungs_and_its_end(void **state) {
    (void)state;
    const char *folder = tb_test_path("sweep");
    TbTestRun run = succeed(TB_ON_CPU, tb_format("sweep " PEAK " --trials 3 --out %s", folder));
    assert_string_equal(tb_test_string(run.json, "metric"), SCORE);
    tb_assert_near(tb_test_number(params_of(json_object_get(run.json, "best")), "peak"), 14, 0);
    EACH_RECORD(record, records_of(folder)) {
        TbTestSeries scores = tb_test_metric(tb_format("%s/%s", folder, tb_test_string(record, "run")), SCORE);
        tb_assert_near(tb_test_number(record, "score"), scores.items[13], 0);
        const json_t *rungs = json_object_get(record, "rungs"); /* at iterations 4 and 7 */
        tb_assert_near(json_number_value(json_array_get(rungs, 0)), scores.items[2], 0);
        tb_assert_near(json_number_value(json_array_get(rungs, 1)), scores.items[5], 0);
    }
}

static void misuse_is_refused_at_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"evaluation = Evaluate{ episodes = 5 }", "Evaluate needs the option 'every'"},
        {"evaluation = Evaluate{ every = 0.5 }", "'every' must be a whole number"},
        {"evaluator = Evaluate{ every = 5 }", "unless it is the global `evaluation`"},
        {"evaluation = Evaluate{ every = 5 } function train() r() metric('eval/mean_return', 1) end", "another name"},
        {"evaluation = Evaluate{ every = 5, greedy = true }", "has no `mode` method"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *spec = tb_test_spec(
            tb_format(
                "steps = 8\n"
                "local coin = { sample = function() return rand{ 1 }:gt(0.5) end, log_prob = function() return 0 end "
                "}\n"
                "r = Rollout{ env = Env('cartpole'), policy = function() return coin end, envs = 1, horizon = 1 }\n"
                "function train() r() end\n%s\n",
                cases[i][0]),
            NULL);
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", spec);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "spec.lua:5: ");
        tb_assert_contains(run.errors, cases[i][1]);
    }
    const char *spec = tb_test_spec("steps = 1\nevaluation = Evaluate{ every = 5 }\nfunction train() end\n", NULL);
    tb_assert_contains(tb_test_tabula(TB_ON_CPU, "explain %s", spec).errors, "spec.lua:2: Evaluate plays the policy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(the_best_evaluated_policy_is_kept_and_training_is_unchanged),
        cmocka_unit_test(a_resumed_run_has_the_same_figures_and_the_same_best),
        cmocka_unit_test(a_run_that_diverges_keeps_its_best),
        cmocka_unit_test(ranks_and_environments_on_the_host_agree),
        cmocka_unit_test(it_scores_a_trial_at_its_rungs_and_its_end),
        cmocka_unit_test(misuse_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
