/* Indexing. An index that is out of range stops the run, unless no result depends on it. */
#include "oracle/oracle.h"
#include "support/harness.h"

/* `which` chooses the one use that is given `bad`, from the second iteration on. A masked use is always given it. */
static const char SPEC[] = "hp = Hyper{ which = 0.0, bad = 4.0 }\n"
                           "steps, env, done = 96, Env('cartpole'), Var{}\n"
                           "words, row = freeze(Embedding(4, 3)), Var({ 4 }, 7)\n"
                           "function index(case, like) return where(eq(hp.which, case) * done, hp.bad, 0 * like) end\n"
                           "function policy(obs)\n"
                           "  local first = obs:slice(1, 1):reshape{}\n"
                           "  return Categorical(obs:slice(1, 2)), words(index(1, first)):sum(-1)\n"
                           "end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 8 }\n"
                           "function train()\n"
                           "  local r = rollout()\n"
                           "  metric('value', r.value)\n"
                           "  for b in r:minibatches{ size = 16, accumulate = 2 } do\n"
                           "    metric('gather', gather(row, index(2, b.reward)))\n"
                           "    metric('one_hot', one_hot(index(3, b.reward), 4))\n"
                           "    metric('log_prob', Categorical(b.obs):log_prob(index(4, b.reward)))\n"
                           "    local ids = concat{ b.action, index(5, b.reward), hp.bad + 0 * b.reward }\n"
                           "    local present = (arange(3):lt(2) * b.reward):reshape(3, 1)\n"
                           "    metric('padded', words(ids) * present)\n"
                           "    metric('chosen', where(ids:eq(hp.bad), 0, gather(row, ids)))\n"
                           "  end\n"
                           "  metric('no_rows', gather(row, index(6, 1)))\n"
                           "  done:set(1)\n"
                           "end\n";

static void a_bad_index_is_named_with_its_line(void **state) {
    static const struct {
        const char *settings, *message;
    } cases[] = {
        {"which=1",
         "spec.lua:7: the index 4 is out of range in iteration 2: an Embedding takes whole numbers from 0 to 3"},
        {"which=2 bad=-1", "spec.lua:14: the index -1 is out of range"},
        {"which=3 bad=0.5", "spec.lua:15: the index 0.5 is out of range"},
        {"which=4", "spec.lua:16: the index 4 is out of range"},
        {"which=5", "spec.lua:19: the index 4 is out of range"},
        {"which=6 bad=1e9", "spec.lua:22: the index 1e+09 is out of range"},
    };
    TbTestDevice device = tb_test_device(state);
    const char *spec = tb_test_spec(SPEC, NULL);
    tb_test_train(device, spec, "%s", "");
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = tb_test_tabula(device, "train %s %s --out %s", spec, cases[i].settings, tb_test_path("run"));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i].message);
    }
}

/* The policy's index goes out of range only after more steps than training took. */
static void evaluation_stops_too_but_a_waiting_seat_does_not_count(void **state) {
    static const char COUNTING[] =
        "#include <tabula/env.h>\n"
        "#define OBS_SIZE 1\n"
        "#define ACTIONS { 2 }\n"
        "#define AGENTS 2\n"
        "#define HAS_TURNS\n"
        "typedef struct { int tick; } Env;\n"
        "static void env_reset(Env *env, Rng *rng) { env->tick = 0; }\n"
        "static bool env_acts(const Env *env, int agent) { return agent == env->tick % 2; }\n"
        "static void env_observe(const Env *env, int agent, float *obs) {\n"
        "    obs[0] = env_acts(env, agent) ? env->tick : -1;\n"
        "}\n"
        "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
        "    return ++env->tick < 10 ? RUNNING : TERMINATED;\n"
        "}\n";
    static const char PLAYER[] = "steps, env, words = 16, Env('env.h'), Embedding(9, 2)\n"
                                 "function policy(obs) return Categorical(flatten(words(obs))), 0 end\n"
                                 "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 4 }\n"
                                 "train = PPO{ rollout = rollout, optimizer = SGD{} }\n";
    TbTestRun trained = tb_test_train(tb_test_device(state), tb_test_spec(PLAYER, COUNTING), "%s", "");
    TbTestRun run = tb_test_tabula(tb_test_device(state), "eval %s", trained.folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "spec.lua:2: the index 9 is out of range in the evaluation");
}

static void a_constant_one_is_refused_at_once(void **state) {
    (void)state;
    const char *spec = tb_test_spec("steps = 1\nfunction train() metric('x', gather(arange(4), 4)) end\n", NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "gen %s -o %s", spec, tb_test_path("out"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "spec.lua:2: the index 4 is out of range");
}

static void a_long_axis_is_read_by_index(void **state) {
    static const char PICKS[] = "tests/specs/inputs/picks.lua";
    TbTestRun run = tb_test_train(tb_test_device(state), PICKS, "--precision fp32 --stop-after 2");
    tb_assert_near(tb_test_tensor(run.folder, "wrong").values[0], 0, 0);
    TbOracle *oracle = tb_oracle_open(PICKS, "", 1);
    for (int i = 0; i < 2; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    assert_string_equal(tb_oracle_differences(oracle, run.folder, 1e-4, 1e-5), "");
    assert_true(tb_oracle_var(oracle, "results.3")->values[0] > 1);
}

/* As a masked sum this would be 2^34 comparisons, and too large to build. */
static void a_gather_does_not_cost_its_axis(void **state) {
    static const char REVERSAL[] = "steps, n = 1, 1 << 17\n"
                                   "x = Var(n, arange(n))\n"
                                   "function train() x:set(gather(x, n - 1 - arange(n))) end\n";
    TbTestTensor x = tb_test_tensor(tb_test_train(tb_test_device(state), REVERSAL, "%s", "").folder, "x");
    for (size_t i = 0; i < x.count; i++) tb_assert_near(x.values[i], (double)(x.count - 1 - i), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_bad_index_is_named_with_its_line),
                                       TB_TEST_ON_BOTH(evaluation_stops_too_but_a_waiting_seat_does_not_count),
                                       TB_TEST_ON_BOTH(a_long_axis_is_read_by_index),
                                       TB_TEST_ON_BOTH(a_gather_does_not_cost_its_axis),
                                       cmocka_unit_test(a_constant_one_is_refused_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
