/* Minibatches take only what an Archive holds, may be single steps, and write back to where they came from. */
#include "oracle/oracle.h"
#include "support/harness.h"

enum { HORIZON = 6, ADDED = 3 };

/* The third iteration makes one pass over the archive, and counts its visits. */
static const char SPEC[] = "hp = Hyper{ slots = 5, size = 12, accumulate = 1, priority = false }\n"
                           "steps, env, kept, done = 72, Env('cartpole'), Archive(hp.slots), Var{}\n"
                           "function policy(obs) return Categorical(obs:slice(1, 2)), 0 end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 6 }\n"
                           "function train()\n"
                           "  local r = rollout()\n"
                           "  kept:add(r, { obs = r.obs, reward = r.reward, visits = 0 * r.reward })\n"
                           "  local options = { size = hp.size, count = 72 // hp.size, write_back = { 'visits' },\n"
                           "    accumulate = hp.accumulate }\n"
                           "  if hp.priority then function options.prepare(all) return 1 + all.visits end end\n"
                           "  for b in kept:batch():minibatches(options) do\n"
                           "    metric('held', sum(b.reward))\n"
                           "    metric('inverse', 1 / b.reward)\n"
                           "    metric('order', sin(1000 * b.obs) * mean(b.obs))\n"
                           "    b.visits = b.visits + eq(done, 2)\n"
                           "  end\n"
                           "  done:set(done + 1)\n"
                           "end\n";

static TbTestRun checked(TbTestDevice device, const char *settings, int size, const char *flags) {
    const char *spec = tb_test_spec(SPEC, NULL), *all = tb_format("%s size=%d", settings, size);
    TbTestRun run = tb_test_train(device, spec, "%s %s", all, flags);
    for (int iteration = 0; iteration < ADDED; iteration++) {
        tb_assert_near(tb_test_metric(run.folder, "held").items[iteration], size, 0);
        tb_assert_near(tb_test_metric(run.folder, "inverse").items[iteration], 1, 0);
    }
    TbOracle *oracle = tb_oracle_open(spec, all, 1);
    for (int i = 0; i < ADDED; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    assert_string_equal(tb_oracle_differences(oracle, run.folder, 1e-4, 1e-5), "");
    return run;
}

static void assert_each_step_came_once(TbTestRun run, int slots) {
    TbTestTensor visits = tb_test_tensor(run.folder, "kept.fields.visits");
    for (size_t i = 0; i < visits.count; i++) tb_assert_near(visits.values[i], i / HORIZON % slots < ADDED, 0);
}

static void empty_slots_fill_no_minibatch(void **state) {
    TbTestRun small = checked(tb_test_device(state), "slots=5", 12, "");
    TbTestRun large = checked(tb_test_device(state), "slots=64", 12, "--precision fp32");
    assert_each_step_came_once(small, 5);
    assert_each_step_came_once(large, 64);
    tb_assert_near(tb_test_metric(small.folder, "order").items[2], tb_test_metric(large.folder, "order").items[2],
                   1e-7);
}

static void a_minibatch_may_be_single_steps(void **state) {
    assert_each_step_came_once(checked(tb_test_device(state), "accumulate=2", 4, ""), 5);
}

static void priorities_pass_over_empty_slots(void **state) {
    checked(tb_test_device(state), "priority=true", tb_test_device(state) == TB_ON_CPU ? 8 : 12, "");
}

static void ranks_draw_the_same_steps(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    assert_each_step_came_once(checked(TB_ON_CPU, "", 8, "--ranks 2"), 5);
}

static const char LEARNER[] = "hp = Hyper{ memory = false }\n"
                              "steps, env = 8192, Env('cartpole')\n"
                              "body = Sequential{ Linear(16), hp.memory and MinGRU(16) or tanh }\n"
                              "actor, critic, optimizer = Actor(env), Linear(1), Adam{ lr = 0.01 }\n"
                              "function policy(obs) return actor(body(obs)), critic(body(obs)) end\n"
                              "rollout = Rollout{ env = env, policy = policy, envs = 1, horizon = 2048 }\n"
                              "train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 64, epochs = 2,\n"
                              "  reward_scale = 0.1 }\n";

static void a_policy_without_memory_learns_from_them(void **state) {
    TbTestRun run = tb_test_train(tb_test_device(state), LEARNER, "%s", "");
    TbTestSeries episodes = tb_test_metric(run.folder, "episodes");
    assert_true(episodes.items[3] < episodes.items[0] / 2);
}

static void one_with_memory_is_refused(void **state) {
    (void)state;
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "gen %s memory=true -o %s", tb_test_spec(LEARNER, NULL), tb_test_path("out"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "spec.lua:5: this needs whole segments");
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(empty_slots_fill_no_minibatch),
                                       TB_TEST_ON_BOTH(a_minibatch_may_be_single_steps),
                                       TB_TEST_ON_BOTH(priorities_pass_over_empty_slots),
                                       cmocka_unit_test(ranks_draw_the_same_steps),
                                       TB_TEST_ON_BOTH(a_policy_without_memory_learns_from_them),
                                       cmocka_unit_test(one_with_memory_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
