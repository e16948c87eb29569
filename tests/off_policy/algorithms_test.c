/* DQN, SAC and TD3 against mistakes that other trainers have shipped. tests/vectors has their whole updates. */
#include <math.h>
#include <string.h>

#include "support/harness.h"

#define TARGETS "tests/off_policy/targets.lua"

/* Learning starts at the end of the second iteration. */
static const char *after(TbTestDevice device, int iterations) {
    static const char *runs[2][4];
    if (!runs[device][iterations])
        runs[device][iterations] = tb_test_train(device, TARGETS, "--stop-after %d", iterations).folder;
    return runs[device][iterations];
}

static void expect_values(const char *run, const char *name, const double *expected, size_t count, double tolerance) {
    TbTestTensor got = tb_test_tensor(run, name);
    assert_int_equal(got.count, count);
    for (size_t i = 0; i < count; i++) tb_assert_near(got.values[i], expected[i], tolerance);
}

/* Each pair is for a next step with no mask, and for one at which action 0 is illegal. */
static void the_next_action_is_the_best_legal_one_by_the_right_network(void **state) {
    const char *run = after(tb_test_device(state), 3);
    expect_values(run, "seen.plain", (double[]){5, 3}, 2, 1e-5);
    expect_values(run, "seen.double", (double[]){3, 3}, 2, 1e-5);
}

static void a_projection_loses_no_mass(void **state) {
    const double expected[] = {0, 0, 1, 0, 0.75, 0.25, 1.0 / 6, 1.0 / 3, 0.5, 1, 0, 0};
    expect_values(after(tb_test_device(state), 3), "seen.projected", expected, TB_COUNT(expected), 1e-6);
}

/* From 0.9, half a deviation upwards reaches the bound of 1, and two and a half downwards reach the clip. */
static void td3_clips_its_noise_and_then_the_action(void **state) {
    const double *seen = tb_test_tensor(after(tb_test_device(state), 3), "seen.smoothing").values;
    tb_assert_near(seen[0], 0.5, 1e-6);
    tb_assert_near(seen[1], 0.3085, 4 * sqrt(0.3085 * 0.6915 / 2048));
    tb_assert_near(seen[2], 0.0062, 4 * sqrt(0.0062 / 2048));
}

static void actions_are_uniform_and_nothing_is_updated_until_learning_starts(void **state) {
    (void)state;
    for (int iterations = 1; iterations <= 3; iterations++) {
        const char *run = after(TB_ON_CPU, iterations);
        bool is_uniform = iterations < 3;
        expect_values(run, "seen.played", (double[]){is_uniform ? 0.5 : 1}, 1, is_uniform ? 0.25 : 0);
        expect_values(run, "optimizer.q.step", (double[]){iterations - 1}, 1, 0);
    }
}

/* One optimizer serves the actor and the critics, and has no `params` to keep them apart. */
static void sacs_actor_step_leaves_the_critics_and_their_moments(void **state) {
    (void)state;
    const char *run =
        tb_test_train(TB_ON_CPU, "specs/pendulum_sac.lua", "hidden=8 batch_size=16 learning_starts=4 --stop-after 6")
            .folder;
    expect_values(run, "optimizer.actor.1.weight.step", (double[]){3}, 1, 0);
    expect_values(run, "optimizer.critics.1.1.weight.step", (double[]){3}, 1, 0);
    expect_values(run, "optimizer.critics.2.5.bias.step", (double[]){3}, 1, 0);
}

static void critics_may_share_the_policys_recurrent_layer(void **state) {
    (void)state;
    const char *spec = tb_test_spec(
        "steps, env, body, head, q = 1, Env('pendulum'), GRU(4), Linear(2), Linear(1)\n"
        "function policy(obs) return TanhGaussian(head(body(obs)):chunk(2)) end\n"
        "train = SAC{ rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 1 }, optimizer = SGD(),\n"
        "  replay = Replay{ capacity = 64 }, length = 4, burn_in = 1,\n"
        "  critics = { function(obs, action) return q(concat{ body(obs), action }) end } }",
        NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", spec);
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "train.targets.1.body.weight_hh");
}

static void mistakes_are_refused_at_their_line(void **state) {
    (void)state;
    static const char *const greedy = "EpsilonGreedy(head(x), 0)", *const squashed = "TanhGaussian(head(x))";
    static const char *const mistakes[][4] = {
        {"pendulum", squashed, "train = DQN(with{})", "DQN needs one discrete head, but the environment has 1 cont"},
        {"cartpole", "Categorical(head(x))", "train = DQN(with{})", "a policy that returns an EpsilonGreedy"},
        {"cartpole", greedy, "train = DQN(with{ tau = 2 })", "'tau' must be from 0 to 1"},
        {"cartpole", greedy, "train = DQN(with{ batch_size = 0.5 })", "'batch_size' must be a whole number"},
        {"cartpole", greedy, "train = DQN(with{ replay = {} })", "'replay' must be a Replay"},
        {"cartpole", greedy, "train = DQN(with{ burn_in = 4 })", "does nothing without 'length'"},
        {"cartpole", greedy, "train = DQN(with{ gamma = 0.9 })", "'gamma' is an option of the Replay"},
        {"cartpole", greedy, "train = DQN(with{ dueling = true })", "'dueling' is an option of the QHead"},
        {"cartpole", greedy, "function train() rollout() DQN(with{}) end", "outside `train`"},
        {"cartpole", greedy, "train = SAC(with{ critics = { Linear(1) } })", "SAC needs continuous actions alone"},
        {"pendulum", squashed, "train = SAC(with{ critics = Linear(1) })", "must be a list"},
        {"pendulum", squashed, "train = SAC(with{ critics = { Linear(2) } })", "critic 1 must give one value"},
        {"pendulum", squashed, "train = SAC(with{ critics = { Linear(1) }, alpha = 0 })", "must be above 0"},
        {"pendulum", squashed,
         "train = TD3(with{ critics = { Linear(1), QHead(env, { atoms = Atoms{ low = 0, high = 1 } }) } })",
         "critics 1 and 2 must have the same atoms"},
        {"pendulum", squashed, "atoms = Atoms{ low = 1, high = 1 }", "less its 'low' must be above 0"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        const char *spec = tb_format(
            "steps, env = 1, Env('%s')\nhead = Linear(env.choices + env.continuous)\n"
            "rollout = Rollout{ env = env, envs = 1, horizon = 1, policy = function(x) return %s end }\n"
            "function with(o) o.rollout, o.replay, o.optimizer = rollout, o.replay or Replay{ capacity = 8 }, SGD() "
            "return o end\n%s",
            mistakes[i][0], mistakes[i][1], mistakes[i][2]);
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", tb_test_spec(spec, NULL));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "spec.lua:5:");
        tb_assert_contains(run.errors, mistakes[i][3]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(the_next_action_is_the_best_legal_one_by_the_right_network),
        TB_TEST_ON_BOTH(a_projection_loses_no_mass),
        TB_TEST_ON_BOTH(td3_clips_its_noise_and_then_the_action),
        cmocka_unit_test(actions_are_uniform_and_nothing_is_updated_until_learning_starts),
        cmocka_unit_test(sacs_actor_step_leaves_the_critics_and_their_moments),
        cmocka_unit_test(critics_may_share_the_policys_recurrent_layer),
        cmocka_unit_test(mistakes_are_refused_at_their_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
