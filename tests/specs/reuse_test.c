/* Learning from a rollout more than once: V-trace, priorities, write-back, and the scales of returns and rates. */
#include "schemes.h"

static double first_metric(const char *run, const char *name) { return tb_test_metric(run, name).items[0]; }

/* Surprises of 1.7, 1.6 and 1.5, with ratios of 0.5, 1 and 2. */
static void vtrace_clips_each_ratio_twice(void **state) {
    const char *spec =
        after_a_rollout(1, 3,
                        "function train()\n"
                        "  local r = rollout()\n"
                        "  local advantage = vtrace(r, 0.9, 0.5, 2 ^ (r.value - 3), 1.5, 0.8)\n"
                        "  for step = 1, 3 do metric('a' .. step, sum(advantage * r.value:eq(step + 1))) end\n"
                        "end\n");
    const char *run = train_briefly(state, spec, "", 1).folder;
    tb_assert_near(first_metric(run, "a3"), 1.5 * 1.5, 1e-5);
    tb_assert_near(first_metric(run, "a2"), 1.6 + 0.45 * 0.8 * 2.25, 1e-5);
    tb_assert_near(first_metric(run, "a1"), 0.5 * 1.7 + 0.45 * 0.5 * 2.41, 1e-5);
}

/* Marks lie between 1 and 2. Dividing by the odds must give back the mean of a fair draw. */
static void segments_are_drawn_by_priority(void **state) {
    const char *spec = after_a_rollout(64, 2,
                                       "function train()\n"
                                       "  local r = rollout()\n"
                                       "  r.high = r.obs:slice(3, 1):gt(1.5)\n"
                                       "  metric('fair', r.high)\n"
                                       "  for b in r:minibatches{ size = 64, count = 300, prepare = function() return "
                                       "segment_sum(1 + 3 * r.high) end } do\n"
                                       "    metric('drawn', b.high) metric('weighed', b.high / b.odds)\n"
                                       "  end\n"
                                       "end\n");
    const char *run = train_briefly(state, spec, "", 1).folder;
    double fair = first_metric(run, "fair");
    tb_assert_near(first_metric(run, "drawn"), 4 * fair / (1 + 3 * fair), 0.03);
    tb_assert_near(first_metric(run, "weighed"), fair, 0.02);
}

/* Every draw falls on the one segment that has a priority, and it must gain 1 a minibatch, not 1 a draw. */
static void a_minibatch_writes_back_for_the_next(void **state) {
    const char *spec = after_a_rollout(
        25, 2,
        "function train()\n"
        "  local r = rollout()\n"
        "  local mark = r.obs:slice(3, 1)\n"
        "  r.uses, r.chosen = 0, mark:eq(amax(mark))\n"
        "  local function prepare() return segment_sum(r.chosen) end\n"
        "  for b in r:minibatches{ size = 38, count = 4, write_back = { 'uses' }, prepare = prepare } do\n"
        "    b.uses = b.uses + 1 metric('before', b.uses)\n"
        "  end\n"
        "  metric('chosen', sum(r.uses * r.chosen) / 2) metric('all', sum(r.uses) / 2)\n"
        "  for b in r:minibatches{ size = 10, epochs = 2, write_back = { 'uses' } } do b.uses = b.uses + 1 end\n"
        "  metric('least', amin(r.uses))\n"
        "end\n");
    const char *run = train_briefly(state, spec, "", 1).folder;
    tb_assert_near(first_metric(run, "before"), 1.5, 0);
    tb_assert_near(first_metric(run, "chosen"), 4, 0);
    tb_assert_near(first_metric(run, "all"), 4, 0);
    tb_assert_near(first_metric(run, "least"), 2, 0);
}

/* Discounted returns of 1 and 1.5, and then 1.75 and 1.875. */
static void rewards_are_scaled_by_the_deviation_of_all_returns_so_far(void **state) {
    const char *spec =
        after_a_rollout(3, 2, "norm = ReturnNorm(0.5) function train() metric('scaled', norm(rollout())) end");
    const char *run = train_briefly(state, spec, "", 2).folder;
    tb_assert_near(tb_test_metric(run, "scaled").items[0], 1 / 0.25, 1e-4);
    tb_assert_near(tb_test_metric(run, "scaled").items[1], 1 / sqrt(0.1123046875), 1e-4);
    tb_assert_near(tb_test_tensor(run, "norm.count").values[0], 12, 0);
}

static void a_rate_follows_the_kl(void **state) {
    static const char spec[] = "steps, rate, clock = 9, AdaptiveRate{ lr = 1e-3, factor = 10, low = 1e-4 }, Var{}\n"
                               "kls = Var({ 6 }, { 0.001, 0.001, 0.015, 0, 0.03, 0.03 })\n"
                               "function train() rate(gather(kls, clock)) clock:set(clock + 1)\n"
                               "  metric('rate', rate.value) end\n";
    static const double expected[] = {1e-2, 1e-2, 1e-2, 1e-2, 1e-3, 1e-4};
    TbTestSeries rates = tb_test_metric(train_briefly(state, spec, "", 6).folder, "rate");
    for (int i = 0; i < TB_COUNT(expected); i++) tb_assert_near(rates.items[i], expected[i], 1e-8);
}

static void ppo_with_all_of_them_agrees_with_the_oracle(void **state) {
    expect_the_oracle(state, "prioritised=true vtrace=true returns=true adapts=true horizon=16", "", 2);
    if (tb_test_device(state) == TB_ON_CPU) expect_the_oracle(state, "vtrace=true fresh=true", "", 2);
}

static void no_priority_means_a_fair_draw(void **state) {
    const char *spec = after_a_rollout(
        16, 8,
        "function train()\n"
        "  local r = rollout()\n"
        "  metric('fair', r.obs:slice(3, 1)) metric('steps_each', segment_sum(r.reward))\n"
        "  for b in r:minibatches{ size = 128, count = 200, prepare = function() return -r.reward end } do\n"
        "    metric('drawn', b.obs:slice(3, 1)) metric('odds', b.odds)\n"
        "  end\n"
        "end\n");
    const char *run = train_briefly(state, spec, "", 1).folder;
    tb_assert_near(first_metric(run, "drawn"), first_metric(run, "fair"), 0.02);
    tb_assert_near(first_metric(run, "odds"), 1, 1e-5);
    tb_assert_near(first_metric(run, "steps_each"), 8, 0);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    expect_refusal(
        after_a_rollout(2, 2, "norm = ReturnNorm(1) function train() local r = rollout() norm(r) norm(r) end"), 4,
        "each batch of a rollout once");
    expect_refusal(after_a_rollout(2, 2,
                                   "function train() local r = rollout() for a in r:minibatches{ size = 2 } do\n"
                                   "  for b in r:minibatches{ size = 2, write_back = { 'value' } } do end end end"),
                   5, "write_back cannot be used in a loop");
    expect_refusal(
        after_a_rollout(2, 2,
                        "function train() local r = rollout()\n"
                        "  for b in r:minibatches{ size = 2, prepare = function() return r.obs end } do end end"),
        5, "one number for each step");
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(vtrace_clips_each_ratio_twice),
                                       TB_TEST_ON_BOTH(segments_are_drawn_by_priority),
                                       TB_TEST_ON_BOTH(a_minibatch_writes_back_for_the_next),
                                       TB_TEST_ON_BOTH(rewards_are_scaled_by_the_deviation_of_all_returns_so_far),
                                       TB_TEST_ON_BOTH(a_rate_follows_the_kl),
                                       TB_TEST_ON_BOTH(ppo_with_all_of_them_agrees_with_the_oracle),
                                       TB_TEST_ON_BOTH(no_priority_means_a_fair_draw),
                                       cmocka_unit_test(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
