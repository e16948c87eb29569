/* Frozen opponents in the rollout, their ratings, and playing two checkpoints against each other. */
#include "schemes.h"

#define NAMES "tests/specs/inputs/names.lua"
enum { ITERATIONS = 20 };

static double largest(const char *run, const char *metric) {
    TbTestSeries series = tb_test_metric(run, metric);
    double most = -INFINITY;
    TB_EACH(value, series) most = fmax(most, value);
    return most;
}

static void a_game_has_one_opponent_with_its_own_memory(void **state) {
    const char *run = train_briefly(state, NAMES, "", ITERATIONS).folder;
    tb_assert_near(largest(run, "env/swapped"), 0, 0);
    tb_assert_near(largest(run, "env/forgot"), 0, 0);
    tb_assert_near(largest(run, "oldest"), 0, 0); /* no frozen step reached a reduction */
    tb_assert_near(tb_test_metric(run, "env/frozen").items[0], 0.75, 0.2);
    /* The pool has the snapshots of iterations 16, 18 and 20, and each bank was refilled within a few. */
    for (int i = 1; i <= 3; i++) {
        double snapshot = tb_test_tensor(run, tb_format("pool.snapshots.%d.name", i)).values[0];
        tb_assert_near(snapshot, ((double[]){18, 20, 16})[i - 1], 0);
        assert_true(tb_test_tensor(run, tb_format("pool.banks.%d.name", i)).values[0] >= 12);
    }
}

static void a_bank_that_is_never_due_stays_and_a_beaten_one_goes(void **state) {
    tb_assert_near(largest(train_briefly(state, NAMES, "swap_every=1e9", ITERATIONS).folder, "env/frozen_name"), 0, 0);
    assert_true(
        largest(train_briefly(state, NAMES, "swap_every=1e9 swap_at=0.9", ITERATIONS).folder, "env/frozen_name") > 1);
}

/* The learner wins each game against a bank, where an even one was expected at first. */
static void wins_raise_the_rating(void **state) {
    const char *run = train_briefly(state, NAMES, "swap_every=1e9", 3).folder;
    double games = tb_test_metric(run, "env/frozen").items[0] * tb_test_metric(run, "episodes").items[0] / 2;
    TbTestSeries elo = tb_test_metric(run, "pool/elo");
    tb_assert_near(elo.items[0], 16 * 0.5 * games, 1e-3);
    assert_true(elo.items[2] > elo.items[1] && elo.items[1] > elo.items[0]);
    tb_assert_near(tb_test_metric(run, "pool/win_rate").items[2], 1, 0);
    tb_assert_near(tb_test_metric(run, "pool/win_rate_3").items[2], 1, 0);
}

static void warmup_leaves_the_banks_and_the_pool_as_they_began(void **state) {
    const char *warmed = train_briefly(state, NAMES, "--warmup 10", 0).folder;
    expect_close_state(warmed, train_briefly(state, NAMES, "--warmup 0", 0).folder, 0);
    static const char *const buffers[] = {"pool.banks.2.name", "pool.snapshots.2.name", "memory.state.1",
                                          "pool.contested"};
    const char *played = train_briefly(state, NAMES, "--warmup 0", 10).folder;
    for (int i = 0; i < TB_COUNT(buffers); i++) {
        TbTestTensor before = tb_test_tensor(warmed, buffers[i]), after = tb_test_tensor(played, buffers[i]);
        for (size_t k = 0; k < before.count; k++) assert_true(before.values[k] == 0);
        assert_memory_not_equal(before.data, after.data, before.bytes);
    }
}

static TbTestRun versus(void **state, const char *run, const char *other) {
    return tb_test_tabula(tb_test_device(state), "eval %s --versus %s --episodes 401 --precision fp32", run, other);
}

static void expect_result(TbTestRun match, double wins, double draws, double tolerance) {
    tb_assert_status(match, 0);
    tb_assert_near(tb_test_number(match.json, "episodes"), 401, 0);
    tb_assert_near(tb_test_number(match.json, "win_rate"), wins, tolerance);
    tb_assert_near(tb_test_number(match.json, "draw_rate"), draws, tolerance);
}

static void two_checkpoints_play_each_other(void **state) {
    const char *run = train_briefly(state, NAMES, "--checkpoint-every 4", 8).folder;
    const char *early = tb_format("%s/checkpoints/00000004.safetensors", run);
    expect_result(versus(state, run, early), 1, 0, 0);
    expect_result(versus(state, early, run), 0, 0, 0);
    expect_result(versus(state, run, run), 0, 1, 0);
    expect_result(versus(state, run, "random"), 8.0 / 32, 1.0 / 32, 0.06);
    if (tb_test_device(state) == TB_ON_CUDA) return;
    expect_result(versus(state, run, train_briefly(state, NAMES, "envs=8 extra=2 parts=2", 1).folder), 1, 0, 0);
    expect_result(versus(state, run, train_briefly(state, NAMES, "boast=9", 0).folder), 0, 0, 0);
}

static void one_agent_has_no_opponent(void **state) {
    (void)state;
    expect_refusal(
        tb_test_spec("env, pool = Env('cartpole'), Pool{}\n"
                     "rollout = Rollout{ env = env, policy = print, envs = 8, horizon = 1, opponents = pool }\n",
                     NULL),
        2, "several agents");
    const char *run = tb_test_train(TB_ON_CPU, "specs/cartpole.lua", "--stop-after 0").folder;
    TbTestRun refused = tb_test_tabula(TB_ON_CPU, "eval %s --versus random", run);
    tb_assert_status(refused, 2);
    tb_assert_contains(refused.errors, "--versus needs an environment with several agents");
}

/* Chances of a bet, by card and then history: nothing, a pass, a bet, a pass and a bet. */
typedef double Strategy[3][4];

static double opener_wins(Strategy opener, Strategy second) {
    double total = 0;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            double high = a > b ? 1 : -1;
            double bet = second[b][2] * 2 * high + (1 - second[b][2]);
            double pass = (1 - second[b][1]) * high + second[b][1] * (opener[a][3] * 2 * high - (1 - opener[a][3]));
            if (a != b) total += (opener[a][0] * bet + (1 - opener[a][0]) * pass) / 6;
        }
    return total;
}

/* By trying every pure strategy. */
static double exploitability(Strategy policy) {
    double opening = -INFINITY, answering = -INFINITY;
    for (int bits = 0; bits < 1 << 12; bits++) {
        Strategy pure;
        for (int i = 0; i < 12; i++) pure[i / 4][i % 4] = bits >> i & 1;
        opening = fmax(opening, opener_wins(pure, policy));
        answering = fmax(answering, -opener_wins(policy, pure));
    }
    return (opening + answering) / 2;
}

static void kuhn_poker_nears_an_equilibrium(void **state) {
    (void)state;
    Strategy policy = {{0.5, 0.5, 0.5, 0.5}, {0.5, 0.5, 0.5, 0.5}, {0.5, 0.5, 0.5, 0.5}};
    tb_assert_near(exploitability(policy), 0.4583, 1e-4);
    const char *run = tb_test_train(TB_ON_CPU, "specs/kuhn.lua", TB_OPTIMISED_C).folder;
    TbTestTensor biases = tb_test_tensor(run, "body.1.bias");
    const double *first = tb_test_tensor(run, "body.1.weight").values,
                 *head = tb_test_tensor(run, "actor.weight").values;
    const double *head_bias = tb_test_tensor(run, "actor.bias").values;
    for (int i = 0; i < 12; i++) {
        double gap = head_bias[1] - head_bias[0];
        for (size_t unit = 0; unit < biases.count; unit++)
            gap += (head[biases.count + unit] - head[unit]) *
                   fmax(0, first[7 * unit + i / 4] + first[7 * unit + 3 + i % 4] + biases.values[unit]);
        policy[i / 4][i % 4] = 1 / (1 + exp(-gap));
    }
    TbTestSeries logged = tb_test_metric(run, "exploitability");
    tb_assert_near(logged.items[logged.count - 1], exploitability(policy), 1e-5);
    assert_true(exploitability(policy) < 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_game_has_one_opponent_with_its_own_memory),
                                       TB_TEST_ON_BOTH(a_bank_that_is_never_due_stays_and_a_beaten_one_goes),
                                       TB_TEST_ON_BOTH(wins_raise_the_rating),
                                       TB_TEST_ON_BOTH(warmup_leaves_the_banks_and_the_pool_as_they_began),
                                       TB_TEST_ON_BOTH(two_checkpoints_play_each_other),
                                       cmocka_unit_test(one_agent_has_no_opponent),
                                       cmocka_unit_test(kuhn_poker_nears_an_equilibrium)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
