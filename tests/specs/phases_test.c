/* Phases and conditions, the archives that they read, and PPG. */
#include "schemes.h"

static void expect_series(const char *run, const char *name, const double *expected, int count) {
    TbTestSeries series = tb_test_metric(run, name);
    assert_int_equal(series.count, count);
    for (int i = 0; i < count; i++)
        if (isnan(expected[i]))
            assert_true(isnan(series.items[i]));
        else
            tb_assert_near(series.items[i], expected[i], 1e-5);
}

/* `seen` is set only in a phase and read only after it, so it must be state. */
static void phases_run_in_their_iterations(void **state) {
    static const char spec[] = "steps, clock, seen = 6, Var{}, Var{}\n"
                               "function train()\n"
                               "  clock:set(clock + 1)\n"
                               "  every(2, function() seen:set(clock) metric('two', clock) metric('mixed', 10) end)\n"
                               "  every(3, function() metric('three', seen) metric('mixed', 100) end)\n"
                               "  metric('seen', seen) metric('mixed', 1)\n"
                               "end\n";
    static const char *const ways[] = {"--warmup 2", "--no-graphs --profile"};
    for (int i = 0; i < TB_COUNT(ways); i++) {
        const char *run = train_briefly(state, spec, ways[i], 6).folder;
        expect_series(run, "two", (double[]){NAN, 2, NAN, 4, NAN, 6}, 6);
        expect_series(run, "three", (double[]){NAN, NAN, 2, NAN, NAN, 6}, 6);
        expect_series(run, "seen", (double[]){0, 2, 2, 4, 4, 6}, 6);
        expect_series(run, "mixed", (double[]){1, 5.5, 50.5, 5.5, 1, 37}, 6);
        tb_assert_near(tb_test_tensor(run, "seen").values[0], 6, 0);
    }
}

/* The clock goes from 1 to 6. `seen` is set only under a condition and read only after it, so it must be state. */
static void a_false_condition_changes_nothing(void **state) {
    static const char spec[] = "steps, clock, seen, weight, optimizer = 6, Var{}, Var{}, Param{}, Adam{ lr = 1 }\n"
                               "function train()\n"
                               "  clock:set(clock + 1)\n"
                               "  when(clock:gt(2), function()\n"
                               "    metric('outer', clock)\n"
                               "    every(2, function() optimizer:step(weight * 1) seen:set(clock) end)\n"
                               "    when(clock % 5, function() metric('inner', 1 / (clock % 5)) end)\n"
                               "  end)\n"
                               "  metric('seen', seen) metric('weight', weight)\n"
                               "  metric('sums', sum(cumsum(arange(5) * clock, 1)))\n"
                               "end\n";
    TbTestRun run = train_briefly(state, spec, "--warmup 3", 6);
    expect_series(run.folder, "outer", (double[]){NAN, NAN, 3, 4, 5, 6}, 6);
    expect_series(run.folder, "inner", (double[]){NAN, NAN, 1.0 / 3, 0.25, NAN, 1}, 6);
    expect_series(run.folder, "seen", (double[]){0, 0, 0, 4, 4, 6}, 6);
    expect_series(run.folder, "weight", (double[]){0, 0, 0, -1, -1, -2}, 6);
    expect_series(run.folder, "sums", (double[]){20, 40, 60, 80, 100, 120}, 6);
    tb_assert_near(tb_test_tensor(run.folder, "optimizer.weight.step").values[0], 2, 0);
}

static void misused_conditions_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"when(rollout().reward, function() end)", "has one for each row"},
        {"when(arange(2), function() end)", "must be one number"},
        {"when(true, function() end)", "a boolean cannot be an operand"},
        {"when(progress, function() rollout() end)", "a rollout cannot run inside `when`"},
        {"local x when(progress, function() x = rand() end) metric('x', x)", "escapes the `when`"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s",
                                       after_a_rollout(2, 2, tb_format("function train() %s end", cases[i][0])));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i][1]);
    }
}

/* Rollouts have the values 2 and 3, then 4 and 5, and so on. */
static void an_archive_has_the_latest_batches_and_no_empty_slot(void **state) {
    const char *spec =
        after_a_rollout(19, 2,
                        "kept = Archive(3)\n"
                        "function train()\n"
                        "  local r = rollout()\n"
                        "  kept:add(r, { worth = r.value })\n"
                        "  local all = kept:batch()\n"
                        "  metric('least', amin(all.worth))\n"
                        "  for b in all:minibatches{ size = 38, count = 6 } do metric('worth', b.worth) end\n"
                        "end\n");
    const char *run = train_briefly(state, spec, "", 5).folder;
    expect_series(run, "least", (double[]){2, 2, 2, 4, 6}, 5);
    expect_series(run, "worth", (double[]){2.5, 3.5, 4.5, 6.5, 8.5}, 5);
}

static void ppg_agrees_with_the_oracle(void **state) { expect_the_oracle(state, "phasic=true", "", 4); }

static bool same_tensor(const char *a, const char *b, const char *name) {
    TbTestTensor first = tb_test_tensor(a, name);
    return memcmp(first.data, tb_test_tensor(b, name).data, first.bytes) == 0;
}

static void each_phase_moves_only_what_it_reaches(void **state) {
    const char *after[4];
    for (int i = 0; i < TB_COUNT(after); i++) after[i] = train_briefly(state, SCHEMES, "phasic=true", i).folder;
    assert_true(same_tensor(after[0], after[1], "aux.weight") && !same_tensor(after[0], after[1], "actor.weight"));
    assert_false(same_tensor(after[1], after[2], "aux.weight"));
    assert_true(same_tensor(after[2], after[3], "aux.weight"));
    assert_true(same_tensor(after[2], after[3], "aux_optimizer.actor.weight.m"));
}

static void warmup_leaves_the_kept_data_as_it_began(void **state) {
    const char *warmed = train_briefly(state, SCHEMES, "phasic=true --warmup 3", 0).folder;
    expect_close_state(warmed, train_briefly(state, SCHEMES, "phasic=true --warmup 0", 0).folder, 0);
    TbTestTensor kept = tb_test_tensor(warmed, "train.kept.fields.obs");
    assert_int_equal(kept.count, 2 * 40 * 4 * 5);
    for (size_t i = 0; i < kept.count; i++) assert_true(kept.values[i] == 0);
}

/* With one auxiliary minibatch, the logged KL is that of the first. The kept memory must be the right one too. */
static void the_first_auxiliary_minibatch_has_no_kl(void **state) {
    const char *spec = tb_test_spec(
        "steps, env = 1e6, Env('env.h')\n"
        "body, actor, critic, aux = Sequential{ Linear(8), MinGRU(8) }, Actor(env, { gain = 3 }), Linear(1), "
        "Linear(1)\n"
        "function policy(obs) local h = body(obs) return actor(h), critic(h), aux(h) end\n"
        "rollout, first, second = Rollout{ env = env, policy = policy, envs = 12, horizon = 3 }, Adam{}, Adam{ lr = "
        "0.1 }\n"
        "ppg = PPG{ rollout = rollout, optimizer = first, aux_optimizer = second, cycle = 2, aux_epochs = 1,\n"
        "           aux_minibatch = 72 }\n"
        "kept = Archive(1)\n"
        "function train()\n"
        "  local r = rollout()\n"
        "  kept:add(r, { obs = r.obs, action = r.action, log_prob = r.log_prob })\n"
        "  local all = kept:batch()\n"
        "  metric('miss', amax(abs(policy(all.obs):log_prob(all.action) - all.log_prob)))\n"
        "  ppg()\n"
        "  metric('known', Categorical(log(0.5 + 0 * arange(2))):kl(Categorical(log(0.9 - 0.8 * arange(2)))))\n"
        "end\n",
        tb_test_read("tests/oracle/drift.h"));
    const char *run = train_briefly(state, spec, "", 4).folder;
    expect_series(run, "aux/kl", (double[]){NAN, 0, NAN, 0}, 4);
    expect_series(run, "miss", (double[]){0, 0, 0, 0}, 4);
    tb_assert_near(tb_test_metric(run, "known").items[0], 0.5108, 1e-4);
}

/* The KL's slope in log sigma, once that has grown by 0.5, is 1 - exp(-1). */
static void a_kept_distribution_stands_still(void **state) {
    const char *spec = after_a_rollout(2, 2,
                                       "spread = Param(1)\n"
                                       "function train()\n"
                                       "  local r = rollout()\n"
                                       "  r.pi, r.old = Gaussian(r.value:reshape(1), spread), spread\n"
                                       "  spread:set(spread + 0.5)\n"
                                       "  for b in r:minibatches{ size = 4 } do\n"
                                       "    local kl = b.pi:kl(Gaussian(b.value:reshape(1), spread))\n"
                                       "    metric('slope', gradients(mean(kl))[spread]) metric('old', b.old)\n"
                                       "  end\n"
                                       "end\n");
    const char *run = train_briefly(state, spec, "", 1).folder;
    expect_series(run, "slope", (double[]){1 - exp(-1)}, 1);
    expect_series(run, "old", (double[]){0}, 1);
}

static void explain_lists_what_each_phase_updates(void **state) {
    (void)state;
    const char *spec = tb_test_spec("steps, sgd = 9, SGD{}\n"
                                    "often, seldom = Param{}, Param{}\n"
                                    "never = Param{}\n"
                                    "function train()\n"
                                    "  sgd:step(often ^ 2 + detach(never))\n"
                                    "  every(4, function() sgd:step(often * seldom) end)\n"
                                    "end\n",
                                    NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", spec);
    tb_assert_contains(run.output, "Every iteration updates often\n");
    tb_assert_contains(run.output, "The phase of line 6, every 4 iterations, updates often, seldom\n");
    tb_assert_contains(run.errors, "spec.lua:3: warning: no phase updates the parameter 'never'");
    assert_null(strstr(run.errors, "seldom"));
    assert_int_equal(json_array_size(json_object_get(run.json, "phases")), 2);
    assert_true(tb_test_number(run.json, "graph_nodes") <
                (double)json_array_size(json_object_get(run.json, "kernels")));
}

static void mistakes_are_refused(void **state) {
    (void)state;
    expect_refusal(after_a_rollout(2, 1, "function train() every(2, function() rollout() end) end"), 2,
                   "a rollout cannot run inside `every`");
    expect_refusal(after_a_rollout(2, 1,
                                   "function train() for b in rollout():minibatches{ size = 1 } do\n"
                                   "  every(2, function() end) end end"),
                   5, "a phase cannot begin inside the loop or phase of line 4");
    expect_refusal(after_a_rollout(2, 1,
                                   "function train() local x\n"
                                   "  every(2, function() x = rand() end)\n"
                                   "  metric('x', x) end"),
                   6, "escapes the loop of line 5");
    expect_refusal(after_a_rollout(2, 1, "function train() every(0, print) end"), 4, "the period of every");
    expect_refusal(after_a_rollout(2, 1, "kept = Archive(2) function train() kept:batch() end"), 4, "is empty");
    expect_refusal(after_a_rollout(2, 1,
                                   "kept = Archive(2) function train() kept:add(rollout(), { x = 1 })\n"
                                   "  kept:add(kept:batch(), { x = 1 }) end"),
                   5, "batches of 2 segments of 1 steps, not 4 of 1");
    expect_refusal(after_a_rollout(2, 1, "kept = Archive(2) function train() kept:add(rollout(), { pi = {} }) end"), 4,
                   "the field 'pi' is a table");
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(phases_run_in_their_iterations),
                                       TB_TEST_ON_BOTH(a_false_condition_changes_nothing),
                                       cmocka_unit_test(misused_conditions_are_refused),
                                       TB_TEST_ON_BOTH(an_archive_has_the_latest_batches_and_no_empty_slot),
                                       TB_TEST_ON_BOTH(ppg_agrees_with_the_oracle),
                                       TB_TEST_ON_BOTH(each_phase_moves_only_what_it_reaches),
                                       TB_TEST_ON_BOTH(warmup_leaves_the_kept_data_as_it_began),
                                       TB_TEST_ON_BOTH(the_first_auxiliary_minibatch_has_no_kl),
                                       TB_TEST_ON_BOTH(a_kept_distribution_stands_still),
                                       cmocka_unit_test(explain_lists_what_each_phase_updates),
                                       cmocka_unit_test(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
