/* all_agents and teams, as a spec meets them. tests/compiler/program_test.c compares their kernels with the oracle. */
#include <string.h>

#include "support/harness.h"

static void expect_whole_environments(TbTestDevice device, const char *words) {
    static const char *const errors[] = {"acting", "last", "segments", "archive", "single", "replay"};
    const char *run = tb_test_train(device, "tests/specs/inputs/agents.lua", "%s --stop-after 4", words).folder;
    for (int i = 0; i < TB_COUNT(errors); i++) {
        TbTestSeries series = tb_test_metric(run, errors[i]);
        TB_EACH(error, series)
            if (error != 0) fail_msg("%s: '%s' is off by %g", words, errors[i], error);
    }
    assert_true(tb_test_metric(run, "ended").items[0] > 0);
}

static void every_batch_keeps_environments_whole(void **state) {
    (void)state;
    expect_whole_environments(TB_ON_CPU, "host=true");
}

static void environments_may_span_tiles(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    expect_whole_environments(tb_test_device(state), "agents=72");
}

static void other_sizes_and_ranks(void **state) {
    tb_test_need_full();
    expect_whole_environments(tb_test_device(state), "agents=36");
    expect_whole_environments(tb_test_device(state), "agents=36 host=true");
    expect_whole_environments(tb_test_device(state), "agents=72 host=true");
    tb_test_need_ranks(tb_test_device(state), 2);
    expect_whole_environments(tb_test_device(state), "envs=32 each_part=2 --ranks 2");
}

static const char *spec_with(const char *env, const char *policy, const char *options) {
    const char *spec = tb_format("steps, env = 1e5, Env(%s) actor, critic = Actor(env), Linear(1)\n"
                                 "local function Net() return Sequential{ Linear(32), tanh, MinGRU(32) } end\n"
                                 "red, blue = Net(), Net()\n"
                                 "function policy(obs, step) local h = %s return actor(h), critic(h) end\n"
                                 "rollout = Rollout{ env = env, policy = policy, envs = 16, horizon = 4 }\n"
                                 "train = PPO{ rollout = rollout, optimizer = SGD{ lr = 1e-3 }, %s }\n",
                                 env, policy, options);
    return tb_test_spec(spec, NULL);
}

static TbTestRun explain(const char *env, const char *policy, const char *options) {
    return tb_test_tabula(TB_ON_CPU, "explain %s", spec_with(env, policy, options));
}

static double training_flops(const char *policy) {
    TbTestRun run = explain("'plates'", policy, "");
    tb_assert_status(run, 0);
    double flops = 0;
    json_t *kernel;
    size_t at;
    json_array_foreach(json_object_get(run.json, "kernels"), at, kernel) {
        const char *name = tb_test_string(kernel, "name");
        if (strstr(name, "minibatch") || strstr(name, "team")) flops += tb_test_number(kernel, "flops");
    }
    return flops;
}

static void a_seat_trains_only_its_own_network(void **state) {
    (void)state;
    double one = training_flops("red(obs)");
    assert_true(one > 0);
    tb_assert_near(training_flops("where(step.seat:lt(1), red(obs), blue(obs))") / one, 1, 0.05);
}

/* A product with a mask is the same function, and is always computed. Minibatches draw every sixth seat together. */
static void tiles_skip_the_other_team_and_change_nothing(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    const char *env = "'orchard', { agents = 72, limit = 5 }", *options = "minibatch = 4 * 48, minibatches = 2";
    const char *chosen = spec_with(env, "where(step.seat:lt(42), red(obs), blue(obs))", options);
    const char *masked = spec_with(env, "step.seat:lt(42) * red(obs) + step.seat:ge(42) * blue(obs)", options);
    const char *plan = tb_test_tabula(TB_ON_CPU, "gen %s -o %s --dump plan", chosen, tb_test_path("out")).output;
    tb_assert_contains(plan, "guarded matmul 1x3x32: red_1 <- team");
    tb_assert_contains(plan, "_team\n");
    const char *runs[] = {tb_test_train(tb_test_device(state), chosen, "%s", "--stop-after 2 --precision fp32").folder,
                          tb_test_train(TB_ON_CPU, masked, "%s", "--stop-after 2").folder};
    static const char *const weights[] = {"red.1.weight", "blue.1.weight", "critic.weight"};
    for (int i = 0; i < TB_COUNT(weights); i++) {
        TbTestTensor got = tb_test_tensor(runs[0], weights[i]), wanted = tb_test_tensor(runs[1], weights[i]);
        for (size_t at = 0; at < got.count; at++) tb_assert_near(got.values[at], wanted.values[at], 1e-5);
    }
}

static void misuse_is_refused(void **state) {
    (void)state;
    const char *talks = "mean(all_agents(red(obs)), 1)";
    tb_assert_contains(explain("'plates'", talks, "minibatch = 4").errors, "a multiple of 8: 2 agents");
    tb_assert_contains(explain("'kuhn'", talks, "").errors, "this game has turns");
    tb_assert_contains(explain("'plates'", "all_agents(1)", "").errors, "needs a value of each seat");
    tb_assert_contains(explain("'orchard', { agents = 65 }", talks, "").errors,
                       "beyond 64 it cannot lead to an action");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_batch_keeps_environments_whole),
        TB_TEST_ON_BOTH(environments_may_span_tiles),
        TB_TEST_ON_BOTH(other_sizes_and_ranks),
        cmocka_unit_test(a_seat_trains_only_its_own_network),
        TB_TEST_ON_BOTH(tiles_skip_the_other_team_and_change_nothing),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
