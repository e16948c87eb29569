/* Masks, continuous and mixed actions, and observations of bytes, between the policy, the environment and the batch. */
#include <math.h>

#include "support/harness.h"

enum { ENVS = 50, SAMPLES = ENVS * 16, WIDTH = 4 };

/* Each device's fastest precision, so that a GPU has bf16 wherever it would in a real run. */
static const char *played(void **state) {
    static const char *runs[2];
    TbTestDevice device = tb_test_device(state);
    if (!runs[device]) runs[device] = tb_test_train(device, "tests/specs/inputs/actions.lua", "--stop-after 1").folder;
    return runs[device];
}

static double logged(const char *run, const char *name) { return tb_test_metric(run, name).items[0]; }

static void expect_values(const char *run, const char *name, const double *expected, size_t count, double tolerance) {
    TbTestTensor got = tb_test_tensor(run, name);
    assert_int_equal(got.count, count);
    for (size_t i = 0; i < count; i++) tb_assert_near(got.values[i], expected[i], tolerance);
}

/* One member of Env, summed over the environments. */
static int received(const char *run, int member) {
    const int *members = tb_test_tensor(run, "env.state").data;
    int total = 0;
    for (int env = 0; env < ENVS; env++) total += members[4 * env + member];
    return total;
}

static void a_masked_action_never_slips_through(void **state) {
    const char *run = played(state);
    expect_values(run, "seen.probabilities", (double[]){0.119203, 0, 0.880797}, 3, 1e-5);
    tb_assert_near(tb_test_tensor(run, "seen.probabilities").values[1], 0, 0);
    expect_values(run, "seen.entropy", (double[]){0.365334}, 1, 1e-5);
    expect_values(run, "seen.extremes", (double[]){0, 2}, 2, 0);
    assert_int_equal(received(run, 1), 0);
    tb_assert_near(received(run, 0), 0.1192 * SAMPLES, 4 * sqrt(0.1192 * 0.8808 * SAMPLES));
    assert_true(isfinite(logged(run, "slope")) && logged(run, "slope") > 0);
    tb_assert_near(logged(run, "rowless_entropy"), log(3), 1e-6);
}

static void the_environment_gets_a_clipped_action_and_the_batch_keeps_the_sample(void **state) {
    const char *run = played(state);
    const double *actions = tb_test_tensor(run, "kept.fields.action").values;
    const double *rewards = tb_test_tensor(run, "kept.fields.reward").values;
    const double *log_probs = tb_test_tensor(run, "kept.fields.log_prob").values;
    double narrow = 0, wide = 0, together = 0;
    int beyond = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const double *action = actions + (ptrdiff_t)WIDTH * i;
        double first = (action[2] - 1) / 0.01, second = action[3];
        double density = -0.5 * (first * first + second * second) - log(0.01) - log(2 * M_PI);
        tb_assert_near(rewards[i], fmax(-1, fmin(second, 1)), 0);
        tb_assert_near(log_probs[i], log(action[0] == 0 ? 0.1192029 : 0.8807971) + density, 1e-5);
        beyond += fabs(second) > 1;
        narrow += first * first / SAMPLES, wide += second * second / SAMPLES, together += first * second / SAMPLES;
    }
    assert_true(beyond > SAMPLES / 5);
    tb_assert_near(narrow, 1, 4 * sqrt(2.0 / SAMPLES));
    tb_assert_near(wide, 1, 4 * sqrt(2.0 / SAMPLES));
    tb_assert_near(together, 0, 4 * sqrt(1.0 / SAMPLES));
    tb_assert_near(logged(run, "log_prob_of_1.5"), -2.0439385, 1e-6);
}

/* In bf16, 257 would be 256, and 1.003 would be 1. */
static void actions_are_never_rounded(void **state) {
    const char *run = played(state);
    const double *actions = tb_test_tensor(run, "kept.fields.action").values;
    for (int i = 0; i < SAMPLES; i++) tb_assert_near(actions[WIDTH * i + 1], 257, 0);
    assert_int_equal(received(run, 3), SAMPLES);
    tb_assert_near(logged(run, "ratio_error"), 0, 1e-5);
    tb_assert_near(logged(run, "kl"), 0, 1e-6);
}

static void heads_of_one_size_act_as_they_do_apart(void **state) {
    const char *run = played(state);
    assert_true(logged(run, "heads_kl") > 0.5);
    tb_assert_near(logged(run, "heads_error"), 0, 1e-5);
    tb_assert_near(logged(run, "heads_mixed_error"), 0, 1e-5);
    tb_assert_near(logged(run, "heads_slope_error"), 0, 1e-6);
    expect_values(run, "seen.drawn", (double[]){1, 1, 1, 0.5, 1.5, 1.5}, 6, 4 * sqrt(1.25 / SAMPLES));
    tb_assert_near(logged(run, "heads_alike"), 1.0 / 3, 4 * sqrt(2.0 / 9 / SAMPLES));
}

static int lines_for_heads(int count) {
    TbText sizes = {0};
    for (int i = 0; i < count; i++) tb_print(&sizes, "3,");
    const char *folder = tb_test_path("out"),
               *spec = tb_test_spec(
                   "steps, env = 1, Env('env.h')\n"
                   "actor, critic, optimizer = Actor(env), Linear(1), SGD{ lr = 0.1 }\n"
                   "rollout = Rollout{ env = env, envs = 16, horizon = 4, policy = function(x) return actor(x), "
                   "critic(x) end }\n"
                   "train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 64 }",
                   tb_format(
                       "#include <tabula/env.h>\n#define OBS_SIZE 1\n#define ACTIONS { %s }\n"
                       "typedef struct { int unused; } Env;\n"
                       "static void env_reset(Env *env, Rng *rng) {}\n"
                       "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }\n"
                       "static Outcome env_step(Env *e, const Action *a, float *r, Rng *rng) { return TERMINATED; }\n",
                       sizes.data));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s -o %s", spec, folder), 0);
    return tb_test_count(tb_test_read(tb_format("%s/kernels.c", folder)), "\n");
}

static void more_heads_of_one_size_make_no_more_code(void **state) {
    (void)state;
    assert_true(lines_for_heads(32) < 1.1 * lines_for_heads(4));
}

static void an_image_of_bytes_arrives_unscaled_and_splits(void **state) {
    expect_values(played(state), "seen.top", (double[]){35, 55, 75, 155, 175, 195}, 6, 1e-4);
    expect_values(played(state), "seen.right", (double[]){75, 135, 195, 255}, 4, 1e-4);
}

static void each_seat_draws_for_itself_from_a_distribution_without_rows(void **state) {
    TbTestRun run = tb_test_train(tb_test_device(state),
                                  "steps, env = 400, Env('pendulum')\n"
                                  "rollout = Rollout{ env = env, envs = 400, horizon = 1,\n"
                                  "  policy = function() return Gaussian(0), 0 end }\n"
                                  "function train() metric('positive', rollout().action:gt(0)) end",
                                  "%s", "");
    tb_assert_near(logged(run.folder, "positive"), 0.5, 0.1);
}

static void a_distribution_that_does_not_fit_is_refused(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"Gaussian(x:slice(1, 4))", "4 continuous actions, but the environment has [3, 300] discrete and 2 continuous"},
        {"Joint{ Categorical(x:slice(1, 3)), Categorical(x:slice(4, 300)) }", "among [3, 300] discrete actions, but"},
        {"Joint{ Categorical(x:slice(1, 3)), Categorical(x:slice(4, 300)), Gaussian(x:slice(1, 2)) }", "has a mask"},
        {"Joint{ Gaussian(x:slice(1, 2)), Categorical(x:slice(1, 3)) }", "discrete parts must come before"},
        {"Joint{ x }", "a list of distributions"},
        {"MultiCategorical(x)", "the sizes of its heads"},
        {"MultiCategorical(x, { 3, 3, 290 })", "add up to 296"},
        {"Categorical(masked(x:slice(1, 3)))", "mask has 303 choices"},
        {"Gaussian(x):kl(Categorical(x))", "another Gaussian of 303 continuous"},
        {"x:split{ 3, 4 }", "add up to 7"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        const char *spec = tb_format("steps, env, head = 1, Env('env.h'), Linear(303)\n"
                                     "train = Rollout{ env = env, envs = 1, horizon = 1, policy = function(obs) "
                                     "local x = head(obs:reshape(-1)) return %s, 0 end }",
                                     mistakes[i][0]);
        TbTestRun run =
            tb_test_run(TB_ON_CPU, "build/bin/tabula gen %s -o %s",
                        tb_test_spec(spec, tb_test_read("tests/specs/inputs/actions.h")), tb_test_path("out"));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "spec.lua:2:");
        tb_assert_contains(run.errors, mistakes[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_masked_action_never_slips_through),
        TB_TEST_ON_BOTH(the_environment_gets_a_clipped_action_and_the_batch_keeps_the_sample),
        TB_TEST_ON_BOTH(actions_are_never_rounded),
        TB_TEST_ON_BOTH(heads_of_one_size_act_as_they_do_apart),
        cmocka_unit_test(more_heads_of_one_size_make_no_more_code),
        TB_TEST_ON_BOTH(an_image_of_bytes_arrives_unscaled_and_splits),
        TB_TEST_ON_BOTH(each_seat_draws_for_itself_from_a_distribution_without_rows),
        cmocka_unit_test(a_distribution_that_does_not_fit_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
