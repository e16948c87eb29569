/* What a Replay keeps, and what its draws give. */
#include "schemes.h"

#define TIMELINE "tests/specs/inputs/timeline.lua"

/* `spec` follows a rollout of timeline.h, and `now(obs)` gives the step's number. */
static const char *on_a_timeline(int envs, int horizon, const char *spec) {
    return tb_test_spec(tb_format("steps = 1e9 env = Env('env.h', { limit = 200 })\n"
                                  "function now(obs) return obs:slice(1, 1):sum(1) end\n"
                                  "function policy(obs) return Categorical(masked(0 * obs)) end\n"
                                  "rollout = Rollout{ env = env, envs = %d, horizon = %d,\n"
                                  "  policy = function(obs) return policy(obs) end }\n%s",
                                  envs, horizon, spec),
                        tb_test_read("tests/specs/inputs/timeline.h"));
}

static double last_metric(const char *run, const char *name) {
    TbTestSeries series = tb_test_metric(run, name);
    return series.items[series.count - 1];
}

/* The last iteration must draw each step from `oldest` to `newest`, and no other. */
static TbTestRun expect_right_draws(TbTestDevice device, const char *words, int oldest, int newest) {
    TbTestRun run = tb_test_train(device, TIMELINE, "%s --precision fp32", words);
    TbTestNames names = tb_test_tensor_names(run.folder);
    int checked = 0;
    TB_EACH(name, names) {
        if (strncmp(name, "wrong.", 6) != 0) continue;
        double miss = tb_test_tensor(run.folder, name).values[0];
        if (!(miss < 1e-5)) fail_msg("with '%s', %s is %g", words, name, miss);
        checked++;
    }
    assert_true(checked >= 14);
    const double *drawn = tb_test_tensor(run.folder, "drawn").values;
    for (int now = 0; now < 256; now++)
        if ((drawn[now] > 0) != (now >= oldest && now <= newest))
            fail_msg("with '%s', step %d is drawn %g times", words, now, drawn[now]);
    return run;
}

/* Ten steps of four environments are the latest two of each, and one more of two. */
static void n_steps_stop_at_an_end_and_at_the_newest(void **state) {
    const char *run = expect_right_draws(tb_test_device(state), "capacity=10 n_step=3", 33, 35).folder;
    assert_true(last_metric(run, "size") == 10);
}

static void runs_start_from_their_stored_states(void **state) {
    static const char words[] = "length=4 burn_in=1 size=256 prioritised=true host=true";
    expect_right_draws(tb_test_device(state), words, 29, 35);
}

static void skipped_rollouts_are_not_joined(void **state) {
    (void)state;
    const char *run = expect_right_draws(TB_ON_CPU, "period=2 n_step=2 capacity=12", 33, 35).folder;
    assert_true(tb_test_metric(run, "size").items[0] == 0);
}

static void a_batch_may_be_larger_and_have_its_own_observations(void **state) {
    (void)state;
    expect_right_draws(TB_ON_CPU, "own_obs=true horizon=9 capacity=16", 104, 107);
}

/* Every episode has one step, and 2 MB holds 61 last observations of each seat. Steps 61 and 68 and so on terminate,
 * and take no room. */
static void steps_whose_last_observations_are_gone_are_not_drawn(void **state) {
    (void)state;
    expect_right_draws(TB_ON_CPU, "limit=1 padding=509 envs=64 horizon=10 capacity=6400 size=1024", 49, 119);
}

static void the_oracle_agrees(void **state) {
    (void)state;
    static const char words[] = "length=4 burn_in=1 size=256 prioritised=true";
    TbOracle *oracle = tb_oracle_open(TIMELINE, words, 1);
    for (int i = 0; i < 4; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    const char *run = tb_test_train(TB_ON_CPU, TIMELINE, "%s --precision fp32 --no-fuse --stop-after 4", words).folder;
    assert_string_equal(tb_oracle_differences(oracle, run, 1e-5, 1e-6), "");
}

static void threads_and_ranks_change_no_bit(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    static const char words[] = "envs=32 capacity=2000 prioritised=true n_step=2";
    static const char *const ways[] = {"--threads 3", "--ranks 2"};
    const char *hash = tb_test_string(tb_test_train(TB_ON_CPU, TIMELINE, "%s --threads 1", words).json, "state_hash");
    for (int i = 0; i < TB_COUNT(ways); i++)
        assert_string_equal(
            tb_test_string(tb_test_train(TB_ON_CPU, TIMELINE, "%s %s", words, ways[i]).json, "state_hash"), hash);
}

/* Each step is given many priorities in one minibatch, of which the largest are 1 and 3. */
static void steps_are_drawn_by_priority(void **state) {
    const char *spec =
        on_a_timeline(1, 2,
                      "replay = Replay{ capacity = 2, priority_alpha = 1, priority_beta = 1 }\n"
                      "function train()\n"
                      "  replay:add(rollout())\n"
                      "  for b in replay:samples{ size = 64 } do\n"
                      "    metric('first_weight', b.weight)\n"
                      "    b.priority = (1 + 2 * now(b.obs)) * where(rand(b.reward):lt(0.5), -1, rand(b.reward))\n"
                      "  end\n"
                      "  for b in replay:samples{ size = 1024, count = 4 } do\n"
                      "    metric('second', now(b.obs))\n"
                      "    metric('miss', amax(abs(b.weight - 1 / (1 + 2 * now(b.obs)))))\n"
                      "  end\n"
                      "end\n");
    const char *run = train_briefly(state, spec, "--warmup 2", 1).folder;
    tb_assert_near(last_metric(run, "first_weight"), 1, 0);
    tb_assert_near(last_metric(run, "second"), 0.75, 0.025);
    tb_assert_near(last_metric(run, "miss"), 0, 1e-5);
    tb_assert_near(tb_test_tensor(run, "replay.greatest").values[0], 3, 1e-5);
}

/* The state is the sum of the weight so far, so only the last two of five steps count: (1 + 2) / 2. */
static void burn_in_gives_no_gradient(void **state) {
    (void)state;
    const char *spec = on_a_timeline(1, 6,
                                     "weight, replay = Param({}), Replay{ capacity = 5 }\n"
                                     "memory = recurrent(1, function(x, h) return h + weight, h + weight end)\n"
                                     "function policy(obs) return Categorical(masked(0 * obs + memory(obs))) end\n"
                                     "function train()\n"
                                     "  replay:add(rollout())\n"
                                     "  for b in replay:samples{ size = 5, length = 5, burn_in = 3 } do\n"
                                     "    metric('slope', gradients(mean(memory(b.obs)))[weight])\n"
                                     "  end\n"
                                     "end\n");
    tb_assert_near(last_metric(tb_test_train(TB_ON_CPU, spec, "--stop-after 1").folder, "slope"), 1.5, 1e-6);
}

/* The last eight steps are marked with their environments' ranks. Each should be drawn about three times. */
static void indices_are_exact_past_the_reach_of_a_float(void **state) {
    (void)state;
    const char *spec = on_a_timeline(8, 5419,
                                     "steps = 2 ^ 24 + 8 replay = Replay{ capacity = steps }\n"
                                     "function train()\n"
                                     "  local r = rollout()\n"
                                     "  local number, rank, least = r.obs:slice(3, 1):sum(1), 1, 0\n"
                                     "  for _ = 1, 7 do\n"
                                     "    least = amin(where(number:gt(least), number, 256))\n"
                                     "    rank = rank + number:gt(least)\n"
                                     "  end\n"
                                     "  r.mark = rank * (0 * number):next(1) * replay.size:eq(steps - 8 * 5419)\n"
                                     "  replay:add(r)\n"
                                     "  when(replay.size:eq(steps), function()\n"
                                     "    for b in replay:samples{ size = 2 ^ 16, count = 768 } do\n"
                                     "      for i = 1, 8 do metric('hits' .. i, 768 * sum(b.mark:eq(i))) end\n"
                                     "    end\n"
                                     "  end)\n"
                                     "end\n");
    const char *run = tb_test_train(TB_ON_CPU, spec, TB_OPTIMISED_C "%s", "").folder;
    for (int i = 1; i <= 8; i++) assert_in_range(lround(last_metric(run, tb_format("hits%d", i))), 1, 10);
}

/* A move of Connect Four leads to a board with one piece more if it ends the game, and otherwise to one with two. */
static void a_game_with_turns_gives_whole_moves(void **state) {
    (void)state;
    static const char spec[] =
        "steps = 1e6 env = Env('connect_four') actor, replay = Actor(env), Replay{ capacity = 2000 }\n"
        "rollout = Rollout{ env = env, envs = 8, horizon = 5, policy = function(obs) return actor(flatten(obs)) end }\n"
        "function train()\n"
        "  replay:add(rollout())\n"
        "  for b in replay:samples{ size = 512 } do\n"
        "    local more = flatten(b.next_obs - b.obs):sum(1)\n"
        "    metric('miss', amax(abs(more - 2 + b.reward:gt(0)))) metric('wins', b.reward:gt(0))\n"
        "  end\n"
        "end\n";
    const char *run = tb_test_train(TB_ON_CPU, spec, "--stop-after 8").folder;
    assert_true(last_metric(run, "miss") == 0 && last_metric(run, "wins") > 0);
}

static void a_field_that_no_draw_reads_takes_no_memory(void **state) {
    (void)state;
    const char *spec = on_a_timeline(4, 2,
                                     "replay = Replay{ capacity = 1e6 }\n"
                                     "function train()\n"
                                     "  replay:add(rollout())\n"
                                     "  for b in replay:samples{ size = 4 } do metric('reward', b.reward) end\n"
                                     "end\n");
    const char *folder = tb_test_path("out");
    tb_assert_status(tb_test_run(TB_ON_CPU, "build/bin/tabula gen %s -o %s", spec, folder), 0);
    const char *plan = tb_test_read(tb_format("%s/plan.txt", folder));
    tb_assert_contains(plan, "U8[1000000, 3]");
    tb_assert_contains(plan, "replay.fields.reward");
    assert_null(strstr(plan, "replay.fields.log_prob"));
    assert_null(strstr(plan, "replay.ring.last.obs"));
}

static void misuse_is_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"capacity = 0", "", "capacity must be a whole number"},
        {"capacity = 3", "", "cannot hold one step of each of the rollout's 4 seats"},
        {"capacity = 1e12", "", "would need over 3e+12 bytes"},
        {"capacity = 99, gamma = 2", "", "must be from 0 to 1"},
        {"capacity = 99, priority_beta = 1", "", "does nothing without 'priority_alpha'"},
        {"capacity = 99", "replay:add({})", "takes a rollout's batch"},
        {"capacity = 99", "replay:samples{ size = 10, length = 4 }", "cannot hold whole runs"},
        {"capacity = 99", "replay:samples{ size = 8, length = 4, burn_in = 4 }", "leaves nothing"},
        {"capacity = 99", "replay:samples{ size = 32, length = 32 }", "cannot hold a run of 32"},
        {"capacity = 99", "for b in replay:samples{ size = 8 } do b.priority = b.obs end", "one number for each step"},
        {"capacity = 99", "for b in replay:samples{ size = 8 } do masked(b.obs + b.next_obs) end", "cannot tell"},
        {"capacity = 99", "for b in replay:samples{ size = 8 } do mean(b.value) end", "has no 'value'"},
        {"capacity = 99", "keep('x', 1)", "inside a rollout's policy"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *spec =
            tb_format("replay = Replay{ %s } function train() replay:add(rollout()) %s end", cases[i][0], cases[i][1]);
        expect_refusal(on_a_timeline(4, 2, spec), 6, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(n_steps_stop_at_an_end_and_at_the_newest),
        TB_TEST_ON_BOTH(runs_start_from_their_stored_states),
        cmocka_unit_test(skipped_rollouts_are_not_joined),
        cmocka_unit_test(a_batch_may_be_larger_and_have_its_own_observations),
        cmocka_unit_test(steps_whose_last_observations_are_gone_are_not_drawn),
        cmocka_unit_test(the_oracle_agrees),
        cmocka_unit_test(threads_and_ranks_change_no_bit),
        TB_TEST_ON_BOTH(steps_are_drawn_by_priority),
        cmocka_unit_test(burn_in_gives_no_gradient),
        cmocka_unit_test(indices_are_exact_past_the_reach_of_a_float),
        cmocka_unit_test(a_game_with_turns_gives_whole_moves),
        cmocka_unit_test(a_field_that_no_draw_reads_takes_no_memory),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
