/* A run under Gymnasium's usual wrappers: their statistics go with the weights, the score is the game's, and the run
 * folder keeps the modules. */
#include <math.h>
#include <stdio.h>

#include "python.h"

enum { PERFECT = 300 };

/* The environment is in a package with no __init__.py, and imports a module only as it resets. */
static const char *project(void) {
    static const char *folder;
    need_gymnasium();
    if (folder) return folder;
    folder = tb_test_folder();
    tb_assert_status(tb_test_run(TB_ON_CPU, "mkdir %s/games", folder), 0);
    tb_test_write(folder, "spec.lua", tb_test_read("tests/interop/wrapped.lua"));
    tb_test_write(folder, "late.py", "# \xc3\xa9 ' \\\r\n");
    tb_test_write(folder, "games/gauge.py",
                  tb_format("%s\ndef late(self, **options):\n    import late\n    return reset(self, **options)\n"
                            "reset, Gauge.reset = Gauge.reset, late\n",
                            tb_test_read("tests/interop/wrapped_envs.py")));
    return folder;
}

static TbTestRun train(TbTestDevice device, const char *words) {
    return tb_test_train(device, tb_format("%s/spec.lua", project()), "--precision fp32 %s", words);
}

static TbTestRun trained(void) {
    static TbTestRun run;
    if (!run.folder) run = train(TB_ON_CPU, "--threads 1 --stop-after 29");
    return run;
}

static double last(const char *run, const char *metric) {
    TbTestSeries series = tb_test_metric(run, metric);
    return series.items[series.count - 1];
}

static void expect_skill(const char *run) {
    TbTestRun played = tb_test_tabula(TB_ON_CPU, "eval %s --greedy --episodes 64 --threads 1", run);
    tb_assert_status(played, 0);
    assert_true(tb_test_number(played.json, "mean_return") >= 0.95 * PERFECT);
    tb_assert_near(tb_test_number(played.json, "env/episode"), tb_test_number(played.json, "mean_return"), 1e-3);
    tb_assert_near(tb_test_number(played.json, "mean_length"), 3, 0);
}

/* Chance pays 100 or 0, whose deviation is 50, and each episode is one step. */
static void the_learner_gets_what_the_wrappers_would_give(void **state) {
    const char *run = train(tb_test_device(state), "--threads 1 --stop-after 2").folder;
    tb_assert_near(tb_test_tensor(run, "env.observation_norm.count").values[0], 2 * 32 * 24, 0);
    tb_assert_near(tb_test_tensor(run, "env.observation_norm.mean").values[0], 1000, 1);
    tb_assert_near(sqrt(tb_test_tensor(run, "env.observation_norm.variance").values[0]), 10, 1);
    tb_assert_near(last(run, "largest_observation"), 1.5, 0);
    tb_assert_near(last(run, "largest_reward"), 2, 0.1);
    tb_assert_near(last(run, "mean_return"), PERFECT / 2.0, 60);
    tb_assert_near(last(run, "mean_length"), 3, 0);
}

static void workers_change_nothing(void **state) {
    (void)state;
    assert_string_equal(tb_test_string(train(TB_ON_CPU, "--threads 2 --stop-after 29").json, "state_hash"),
                        tb_test_string(trained().json, "state_hash"));
}

static void statistics_go_through_init_and_resume(void **state) {
    (void)state;
    const char *run = trained().folder;
    TbTestRun next = train(TB_ON_CPU, tb_format("--threads 1 --init %s --stop-after 0", run));
    expect_skill(next.folder);
    tb_assert_near(tb_test_tensor(next.folder, "env.reward_norm.variance").values[0],
                   tb_test_tensor(run, "env.reward_norm.variance").values[0], 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train %s/spec.lua --threads 1 --resume --out %s", project(), run), 0);
    assert_true(last(run, "mean_return") >= 0.9 * PERFECT);
}

/* The run is resumed once more, with a module that pays half as much. */
static void a_checkpoint_is_played_with_the_modules_that_made_it(void **state) {
    (void)state;
    const char *run = tb_test_path("copy"), *module = tb_format("%s/games/gauge.py", project());
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r %s %s", trained().folder, run), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "sed -i 's/= 100.0 /= 50.0 /' %s", module), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train %s/spec.lua --threads 1 --steps %d --resume --out %s", project(),
                                    32 * 24 * 31, run),
                     0);
    assert_true(last(run, "mean_return") <= PERFECT / 2.0);
    expect_skill(tb_format("%s/checkpoints/00000030.safetensors", run));
}

static void a_run_evaluates_and_exports_after_its_project_has_gone(void **state) {
    (void)state;
    const char *run = trained().folder, *folder = tb_test_folder();
    assert_int_equal(rename(project(), tb_test_path("moved")), 0);
    expect_skill(run);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/policy.onnx", run, folder), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/policy.h", run, folder), 0);
    TbTestRun played =
        tb_test_run(TB_ON_CPU, "%s tests/interop/wrapped_envs.py %s", tb_test_python("gymnasium onnxruntime"), folder);
    tb_assert_status(played, 0);
    assert_true(tb_test_number(played.json, "by_onnx") >= 0.95 && tb_test_number(played.json, "by_c") >= 0.95);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(the_learner_gets_what_the_wrappers_would_give),
        cmocka_unit_test(workers_change_nothing),
        cmocka_unit_test(statistics_go_through_init_and_resume),
        cmocka_unit_test(a_checkpoint_is_played_with_the_modules_that_made_it),
        cmocka_unit_test(a_run_evaluates_and_exports_after_its_project_has_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
