/* Everything random: actions, the order of minibatches, and initial values. */
#include <math.h>

#include "support/harness.h"

#define BANDIT "tests/specs/inputs/bandit.lua"

typedef struct {
    int mark, paying, pulled;
} Bandit; /* the Env of bandit.h */

static const Bandit *bandits_of(TbTestRun run) { return tb_test_tensor(run.folder, "env.state").data; }

static void a_horizon_of_one_learns_a_bandit(void **state) {
    TbTestSeries returns = tb_test_metric(tb_test_train(tb_test_device(state), BANDIT, "%s", "").folder, "mean_return");
    tb_assert_near(returns.items[0], 0.15, 0.05);
    tb_assert_near(returns.items[returns.count - 1], 1, 0.03);
}

static void samples_follow_their_probabilities(void **state) {
    static const double chances[] = {0.1, 0.2, 0, 0.7};
    TbTestRun run = tb_test_train(tb_test_device(state), BANDIT, "lr=0");
    double entropy = 0;
    for (int arm = 0; arm < 4; arm++) {
        TbTestSeries shares = tb_test_metric(run.folder, tb_format("env/arm%d", arm));
        double total = 0, deviation = sqrt(chances[arm] * (1 - chances[arm]) / (1000.0 * shares.count));
        TB_EACH(share, shares) total += share;
        tb_assert_near(total / shares.count, chances[arm], 4 * deviation);
        if (chances[arm] > 0) entropy -= chances[arm] * log(chances[arm]);
    }
    tb_assert_near(tb_test_metric(run.folder, "entropy").items[0], entropy, 1e-5);
}

static double share_alike(const Bandit *first, const Bandit *second) {
    int alike = 0;
    for (int env = 0; env < 1000; env++) alike += first[env].pulled == second[env].pulled;
    return alike / 1000.0;
}

static void each_replay_of_a_graph_draws_anew(void **state) {
    TbTestDevice device = tb_test_device(state);
    const double by_chance = 0.1 * 0.1 + 0.2 * 0.2 + 0.7 * 0.7;
    const Bandit *second = bandits_of(tb_test_train(device, BANDIT, "lr=0 --stop-after 2"));
    const Bandit *third = bandits_of(tb_test_train(device, BANDIT, "lr=0 --stop-after 3"));
    const Bandit *graphless = bandits_of(tb_test_train(device, BANDIT, "lr=0 --stop-after 3 --no-graphs"));
    const Bandit *reseeded = bandits_of(tb_test_train(device, BANDIT, "lr=0 --stop-after 3 --seed 2"));
    tb_assert_near(share_alike(third, graphless), 1, 0);
    tb_assert_near(share_alike(third, second), by_chance, 0.07);
    tb_assert_near(share_alike(third, reseeded), by_chance, 0.07);
}

enum { ENVS = 36, SHARDS = 4, MARKS = 512, HORIZON = 2, EPOCHS = 2, TURNS = 3 }; /* of shuffle.lua */

static bool marks_differ(const Bandit *bandits) {
    for (int env = 0; env < ENVS; env++)
        for (int other = 0; other < env; other++)
            if (bandits[env].mark == bandits[other].mark) return false;
    return true;
}

/* Checks one epoch, and says which minibatch took each environment's segment. */
static void read_epoch(TbTestRun run, int epoch, int turn_of[ENVS]) {
    const double *taken = tb_test_tensor(run.folder, "taken").values + (size_t)epoch * TURNS * MARKS;
    const Bandit *bandits = bandits_of(run);
    int from_shard[TURNS][SHARDS] = {0};
    for (int env = 0; env < ENVS; env++) {
        int takers = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            double steps = taken[turn * MARKS + bandits[env].mark - 1];
            if (steps == 0) continue;
            tb_assert_near(steps, HORIZON, 0);
            takers++;
            turn_of[env] = turn;
            from_shard[turn][env / (ENVS / SHARDS)]++;
        }
        assert_int_equal(takers, 1);
    }
    for (int turn = 0; turn < TURNS; turn++)
        for (int shard = 0; shard < SHARDS; shard++) assert_int_equal(from_shard[turn][shard], ENVS / SHARDS / TURNS);
}

static void an_epoch_takes_each_segment_once_and_each_shard_evenly(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *spec = "tests/specs/inputs/shuffle.lua";
    int seed = 1, orders[2 * EPOCHS][ENVS];
    while (!marks_differ(bandits_of(tb_test_train(device, spec, "--seed %d --stop-after 0", seed))))
        assert_true(++seed < 50);
    for (int iteration = 0; iteration < 2; iteration++) {
        TbTestRun run = tb_test_train(device, spec, "--seed %d --stop-after %d", seed, iteration + 1);
        for (int epoch = 0; epoch < EPOCHS; epoch++) read_epoch(run, epoch, orders[iteration * EPOCHS + epoch]);
    }
    for (int epoch = 0; epoch < 2 * EPOCHS; epoch++) {
        assert_memory_not_equal(orders[epoch], orders[epoch] + ENVS / SHARDS, sizeof(int) * (ENVS / SHARDS));
        for (int other = 0; other < epoch; other++)
            assert_memory_not_equal(orders[epoch], orders[other], sizeof *orders);
    }
}

static const char *initial(void **state, const char *words) {
    return tb_test_train(tb_test_device(state), "tests/specs/inputs/initialisers.lua", "--stop-after 0 %s", words)
        .folder;
}

/* To within four standard errors. */
static void expect_moments(TbTestTensor tensor, double mean, double deviation) {
    double total = 0, squares = 0, count = (double)tensor.count;
    for (size_t i = 0; i < tensor.count; i++) {
        total += tensor.values[i];
        squares += (tensor.values[i] - mean) * (tensor.values[i] - mean);
    }
    tb_assert_near(total / count, mean, 4 * deviation / sqrt(count));
    tb_assert_near(sqrt(squares / count), deviation, 4 * deviation / sqrt(2 * count));
}

static void expect_uniform(TbTestTensor tensor, double centre, double reach) {
    for (size_t i = 0; i < tensor.count; i++) tb_assert_near(tensor.values[i], centre, reach * (1 + 1e-6));
    expect_moments(tensor, centre, reach / sqrt(3));
}

static void initialisers_have_their_ranges(void **state) {
    const char *run = initial(state, "");
    expect_uniform(tb_test_tensor(run, "layer.weight"), 0, 0.1);
    expect_uniform(tb_test_tensor(run, "layer.bias"), 0, 0.1);
    expect_uniform(tb_test_tensor(run, "scaled.weight"), 0, 0.01);
    expect_uniform(tb_test_tensor(run, "flat"), 3.5, 1.5);
    expect_moments(tb_test_tensor(run, "bell"), 3, 0.5);
    assert_memory_equal(tb_test_tensor(run, "filled").data, ((float[]){1.5f, 1.5f, 1.5f}), 3 * sizeof(float));
    assert_memory_equal(tb_test_tensor(run, "listed").data, ((float[]){1, 2, 3, 4}), 4 * sizeof(float));
}

static void initial_values_follow_name_and_seed_alone(void **state) {
    const char *plain = initial(state, ""), *grown = initial(state, "extra=true");
    TbTestNames names = tb_test_tensor_names(plain);
    assert_true(tb_test_tensor_names(grown).count > names.count);
    TB_EACH(name, names) {
        TbTestTensor tensor = tb_test_tensor(plain, name);
        assert_memory_equal(tensor.data, tb_test_tensor(grown, name).data, tensor.bytes);
    }
    TbTestTensor weight = tb_test_tensor(plain, "layer.weight");
    assert_memory_not_equal(weight.data, tb_test_tensor(plain, "twin.weight").data, weight.bytes);
    assert_memory_not_equal(weight.data, tb_test_tensor(initial(state, "--seed 2"), "layer.weight").data, weight.bytes);
}

static void an_initialiser_never_reads_a_variable_that_has_no_value_yet(void **state) {
    (void)state;
    const char *spec = tb_test_spec("early = Var({}, function() return later + 1 end)\n"
                                    "later = Var({}, 5)\n"
                                    "steps = 1 function train() end",
                                    NULL);
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "train %s --out %s", spec, folder);
    if (run.status == 2)
        tb_assert_contains(run.errors, "'later'");
    else
        tb_assert_near(tb_test_tensor(folder, "early").values[0], 6, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_horizon_of_one_learns_a_bandit),
                                       TB_TEST_ON_BOTH(samples_follow_their_probabilities),
                                       TB_TEST_ON_BOTH(each_replay_of_a_graph_draws_anew),
                                       TB_TEST_ON_BOTH(an_epoch_takes_each_segment_once_and_each_shard_evenly),
                                       TB_TEST_ON_BOTH(initialisers_have_their_ranges),
                                       TB_TEST_ON_BOTH(initial_values_follow_name_and_seed_alone),
                                       cmocka_unit_test(an_initialiser_never_reads_a_variable_that_has_no_value_yet)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
