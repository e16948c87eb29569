/* The distributions with which off-policy algorithms explore, in training, evaluation and an export. */
#include <math.h>

#include "support/harness.h"

enum { SAMPLES = 50 * 16, WIDTH = 4 };

static const char *played(void **state) {
    static const char *runs[2];
    TbTestDevice device = tb_test_device(state);
    if (!runs[device]) runs[device] = tb_test_train(device, "tests/off_policy/exploring.lua", "--stop-after 1").folder;
    return runs[device];
}

static double logged(const char *run, const char *name) { return tb_test_metric(run, name).items[0]; }

static void expect_share(int count, double chance) {
    tb_assert_near((double)count / SAMPLES, chance, 4 * sqrt(chance * (1 - chance) / SAMPLES));
}

/* The illegal choice has the greatest value. */
static void epsilon_greedy_explores_only_legal_choices(void **state) {
    const char *run = played(state);
    const double *actions = tb_test_tensor(run, "kept.fields.action").values;
    int chosen[3] = {0}, both_best = 0;
    for (const double *action = actions; action < actions + (ptrdiff_t)WIDTH * SAMPLES; action += WIDTH) {
        chosen[(int)action[0]]++;
        both_best += action[0] == 2 && action[1] == 3;
        assert_true(action[1] > 0);
    }
    expect_share(chosen[0], 0.25);
    assert_int_equal(chosen[1], 0);
    expect_share(both_best, 0.75 * (0.5 + 0.5 / 3));
    tb_assert_near(logged(run, "mode"), 2, 0);
    tb_assert_near(logged(run, "own_mask"), 2, 0);
    tb_assert_near(logged(run, "entropy"), -0.25 * log(0.25) - 0.75 * log(0.75), 1e-6);
}

static void a_tanh_gaussian_is_finite_at_its_edges(void **state) {
    const char *run = played(state);
    const double *actions = tb_test_tensor(run, "kept.fields.action").values;
    const double *log_probs = tb_test_tensor(run, "kept.fields.log_prob").values;
    for (int i = 0; i < SAMPLES; i++) {
        tb_assert_near(actions[WIDTH * i + 3], -1 + 0x1p-24, 0);
        assert_true(isfinite(log_probs[i]));
    }
    tb_assert_near(logged(run, "at_0"), -0.918939, 1e-6);
    tb_assert_near(logged(run, "at_20"), -162.305, 1e-3);
    assert_true(isfinite(logged(run, "at_edge")));
}

/* Of N(0.5, 1 / e). The squashed one's entropy is from quadrature. */
static void rsample_carries_gradients_and_its_own_log_prob(void **state) {
    const char *run = played(state);
    double error = 4 / sqrt(SAMPLES);
    tb_assert_near(logged(run, "plain_miss"), 0, 1e-5);
    tb_assert_near(logged(run, "plain_slope"), 1, 1e-6);
    tb_assert_near(logged(run, "plain_surprise"), logged(run, "plain_entropy"), 0.71 * error);
    tb_assert_near(logged(run, "squashed_miss"), 0, 1e-4);
    tb_assert_near(logged(run, "squashed_slope"), 1 - logged(run, "squashed_square"), 1e-5);
    tb_assert_near(logged(run, "squashed_surprise"), 0.0750, 0.71 * error);
    tb_assert_near(logged(run, "squashed_entropy"), 0.0750, 0.71 * error);
}

static const char *played_uniformly(TbTestDevice device) {
    return tb_test_train(device, "tests/off_policy/exploring.lua", "uniform=1 --stop-after 1").folder;
}

static void uniform_actions_are_legal_and_have_their_own_log_prob(void **state) {
    const char *run = played_uniformly(tb_test_device(state));
    const double *actions = tb_test_tensor(run, "kept.fields.action").values;
    const double *log_probs = tb_test_tensor(run, "kept.fields.log_prob").values;
    int firsts = 0, lasts = 0, low = 0;
    for (int i = 0; i < SAMPLES; i++, actions += WIDTH) {
        assert_true(actions[0] != 1 && actions[1] != 0 && fabs(actions[3]) <= 1);
        firsts += actions[0] == 0, lasts += actions[1] == 3, low += actions[3] < -0.5;
        tb_assert_near(log_probs[i], -log(2 * 3 * 2 * 2), 1e-6);
    }
    expect_share(firsts, 0.5);
    expect_share(lasts, 1.0 / 3);
    expect_share(low, 0.25);
}

/* Even of a run that is acting uniformly. */
static void evaluation_and_an_export_take_the_modes(void **state) {
    (void)state;
    const char *run = played_uniformly(TB_ON_CPU), *folder = tb_test_folder();
    TbTestRun greedy = tb_test_tabula(TB_ON_CPU, "eval %s --greedy --episodes 100", run);
    tb_assert_status(greedy, 0);
    tb_assert_near(tb_test_number(greedy.json, "mean_return"), 2 - 1, 1e-6);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/policy.h", run, folder), 0);
    const char *player = tb_test_write(folder, "play.c",
                                       "#include <stdio.h>\n#include \"policy.h\"\nint main(void) {\n"
                                       "float obs[POLICY_OBS_SIZE] = {0}, legal[] = {1, 0, 1, 0, 1, 1, 0};\n"
                                       "policy_state state;\npolicy_output out;\npolicy_reset(&state);\n"
                                       "policy_step(&state, obs, legal, &out);\n"
                                       "printf(\"%g %g %.4f %g\", out.action[0], out.action[1], out.action[2], "
                                       "out.q[1]);\n}\n");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cc %s -o %s/play -lm", player, folder), 0);
    assert_string_equal(tb_test_run(TB_ON_CPU, "%s/play", folder).output, "2 2 0.4621 -inf");
}

static void mistakes_are_refused_at_their_line(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"EpsilonGreedy(x)", "as in EpsilonGreedy(q, 0.05)"},
        {"EpsilonGreedy(x, 1.5)", "epsilon must be from 0 to 1"},
        {"EpsilonGreedy(x, x)", "must be one number, not of shape [4]"},
        {"EpsilonGreedy(x, 0.1)", "chooses among [4] discrete actions"},
        {"TanhGaussian(x):rsample{ 3 }", "takes no count or shape"},
        {"TanhGaussian(x):kl(Gaussian(x))", "another TanhGaussian"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        const char *spec = tb_format("steps, env = 1, Env('cartpole')\ntrain = Rollout{ env = env, envs = 1, "
                                     "horizon = 1, policy = function(x) return %s, 0 end }",
                                     mistakes[i][0]);
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", tb_test_spec(spec, NULL));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "spec.lua:2:");
        tb_assert_contains(run.errors, mistakes[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(epsilon_greedy_explores_only_legal_choices),
                                       TB_TEST_ON_BOTH(a_tanh_gaussian_is_finite_at_its_edges),
                                       TB_TEST_ON_BOTH(rsample_carries_gradients_and_its_own_log_prob),
                                       TB_TEST_ON_BOTH(uniform_actions_are_legal_and_have_their_own_log_prob),
                                       cmocka_unit_test(evaluation_and_an_export_take_the_modes),
                                       cmocka_unit_test(mistakes_are_refused_at_their_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
