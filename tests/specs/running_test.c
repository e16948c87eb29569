/* Running sums hold through long runs, and a logged return is never stale or only of the episodes that end soonest. */
#include <math.h>

#include "support/harness.h"

/* It pays 0.1 a step. Its first episode lasts FIRST steps, or by chance LONGER more, and the others LATER. It shows a
 * constant, and a number that goes from 1000 to 1001 after half of FIRST. */
static const char CLOCK[] = "#include <tabula/env.h>\n"
                            "#define OBS_SIZE 2\n"
                            "#define ACTIONS { 2 }\n"
                            "typedef struct { int tick, left; } Env;\n"
                            "static void env_reset(Env *env, Rng *rng) {\n"
                            "    env->left = env->tick ? ENV_LATER : ENV_FIRST + rng_int(rng, 2) * ENV_LONGER;\n"
                            "}\n"
                            "static void env_observe(const Env *env, int agent, float *obs) {\n"
                            "    obs[0] = 1000.1f, obs[1] = 1000 + (env->tick >= ENV_FIRST / 2);\n"
                            "}\n"
                            "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                            "    env->tick++, reward[0] = 0.1f;\n"
                            "    return --env->left ? RUNNING : TERMINATED;\n"
                            "}\n";

static const char SPEC[] = "hp = Hyper{ first = 1, longer = 0, later = 1, envs = 16, horizon = 4 }\n"
                           "steps, norm = 1e9, RunningNorm()\n"
                           "env = Env('env.h', { first = hp.first, longer = hp.longer, later = hp.later })\n"
                           "function policy(obs) return Categorical(0 * obs), norm(obs):slice(1, 1) end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = hp.horizon }\n"
                           "function train()\n"
                           "  local r = rollout()\n"
                           "  metric('constant', abs(r.value))\n"
                           "  metric('normalized', abs(normalize(r.reward)))\n"
                           "end\n";

static TbTestRun run_with(TbTestDevice device, const char *words) {
    return tb_test_train(device, tb_test_spec(SPEC, CLOCK), "--threads 1 %s", words);
}

static double last(TbTestRun run, const char *name) {
    TbTestSeries series = tb_test_metric(run.folder, name);
    return series.items[series.count - 1];
}

/* Plain sums give a return that is 0.01% too large, and statistics that are stuck. */
static void small_terms_still_count(void **state) {
    bool simulated = tb_test_device(state) == TB_ON_CUDA;
    int iterations = simulated ? 200 : 40000, horizon = simulated ? 50 : 3, steps = iterations * horizon;
    TbTestRun run = run_with(tb_test_device(state),
                             tb_format("envs=1 horizon=%d first=%d --stop-after %d", horizon, steps, iterations));
    tb_assert_near(last(run, "mean_return"), (double)0.1F * steps, 1e-7 * steps);
    tb_assert_near(tb_test_tensor(run.folder, "norm.mean").values[1], 1000.5, 1e-4);
    tb_assert_near(tb_test_tensor(run.folder, "norm.variance").values[1], 0.25, 1e-6);
    tb_assert_near(last(run, "constant"), 0, 0);
    tb_assert_near(last(run, "normalized"), 0, 0);
}

/* First episodes end at step 2 or 14. The next ones end at steps 62 and 74, and pass twice 14 steps at step 31. */
static void a_mean_waits_for_every_seat_and_lapses_when_stale(void **state) {
    TbTestRun run = run_with(tb_test_device(state), "first=2 longer=12 later=60 --stop-after 19");
    TbTestSeries lengths = tb_test_metric(run.folder, "mean_length"),
                 returns = tb_test_metric(run.folder, "mean_return");
    TB_EACH(length, lengths) {
        int step = 4 * (length_at + 1);
        assert_int_equal(isnan(length) != 0, step < 14 || (step >= 31 && step < 62));
        assert_int_equal(isnan(length) != 0, isnan(returns.items[length_at]) != 0);
    }
    assert_true(lengths.items[3] > 2 && lengths.items[3] < 14);
    tb_assert_near(last(run, "mean_length"), 60, 0);
}

static void a_metric_of_many_calls_keeps_its_digits(void **state) {
    (void)state;
    static const char MANY[] =
        "steps, env = 1, Env('cartpole')\n"
        "function policy(obs) return Categorical(obs:slice(1, 2)), 0 end\n"
        "rollout = Rollout{ env = env, policy = policy, envs = 1, horizon = 1 }\n"
        "function train()\n"
        "  for b in rollout():minibatches{ size = 1, count = 100000 } do metric('x', 0.1 * b.reward) end\n"
        "end\n";
    tb_assert_near(last(tb_test_train(TB_ON_CPU, MANY, "--threads 1 --warmup 0"), "x"), 0.1, 2e-8);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(small_terms_still_count),
                                       TB_TEST_ON_BOTH(a_mean_waits_for_every_seat_and_lapses_when_stale),
                                       cmocka_unit_test(a_metric_of_many_calls_keeps_its_digits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
