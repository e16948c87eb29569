/* `tabula eval --record`: datasets of whole episodes. */
#include <math.h>

#include "support/forge.h"

/* In timeline.h an observation says all about its step. The horizon cuts its episodes in all sorts of places. */
static const char TIMELINE[] = "steps, env = 1, Env('env.h', {}, { host = %s })\n"
                               "actor = freeze(Actor(env))\n"
                               "function policy(obs) return actor(obs / 255) end\n"
                               "rollout = Rollout{ env = env, policy = policy, envs = 3, horizon = 3 }\n"
                               "function train() end\n";

static const char SHIPPED[] = "steps, env = 1, Env('%s')\n"
                              "actor = freeze(Actor(env))\n"
                              "function policy(obs) return actor(obs) end\n"
                              "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 3 }\n"
                              "function train() end\n";

static const char *timeline_run(const char *on_host) {
    const char *spec = tb_test_spec(tb_format(TIMELINE, on_host), tb_test_read("tests/specs/inputs/timeline.h"));
    return tb_test_train(TB_ON_CPU, spec, "%s", "").folder;
}

/* Records, and holds the file to the scores, which must be those of an evaluation that does not. */
static const char *record(TbTestDevice device, const char *run, const char *words) {
    const char *file = tb_format("%s/new/data.safetensors", tb_test_folder());
    TbTestRun recorded = tb_test_tabula(device, "eval %s %s --record %s", run, words, file);
    tb_assert_status(recorded, 0);
    assert_string_equal(recorded.output, tb_test_tabula(device, "eval %s %s", run, words).output);

    TbTestTensor obs = tb_test_tensor(file, "obs"), next_obs = tb_test_tensor(file, "next_obs");
    TbTestTensor reward = tb_test_tensor(file, "reward"), terminated = tb_test_tensor(file, "terminated");
    const double *truncated = tb_test_tensor(file, "truncated").values;
    size_t rows = reward.count, size = obs.count / rows;
    double total = 0, episodes = 0;
    assert_string_equal(terminated.dtype, "BOOL");
    for (size_t row = 0; row < rows; row++) {
        bool ends = terminated.values[row] || truncated[row];
        assert_true(ends || row + 1 < rows);
        if (!ends) assert_memory_equal(next_obs.values + row * size, obs.values + (row + 1) * size, size * 8);
        total += reward.values[row];
        episodes += ends;
    }
    tb_assert_near(episodes, tb_test_number(recorded.json, "episodes"), 0);
    tb_assert_near(total / episodes, tb_test_number(recorded.json, "mean_return"), 1e-3);
    return file;
}

static void expect_timeline(const char *file) {
    TbTestTensor obs = tb_test_tensor(file, "obs"), action = tb_test_tensor(file, "action");
    const double *next_obs = tb_test_tensor(file, "next_obs").values, *reward = tb_test_tensor(file, "reward").values;
    const double *mask = tb_test_tensor(file, "mask").values, *next_mask = tb_test_tensor(file, "next_mask").values;
    const double *terminated = tb_test_tensor(file, "terminated").values;
    assert_string_equal(obs.dtype, "U8");
    assert_string_equal(action.dtype, "I64");
    assert_int_equal(action.rank, 1);
    assert_int_equal(action.count, 9 + 6 + 6); /* episodes end at steps 0, 4, 5 and 8 */
    for (size_t row = 0; row < action.count; row++) {
        int now = (int)obs.values[3 * row], over = now == 5 || now % 4 == 0;
        tb_assert_near(reward[row], 1 << now % 3, 0);
        tb_assert_near(terminated[row], now == 5, 0);
        tb_assert_near(next_obs[3 * row], now + 1, 0);
        tb_assert_near(next_obs[3 * row + 1], over, 0);
        assert_int_not_equal(action.values[row], now % 3);
        for (int choice = 0; choice < 3; choice++) {
            tb_assert_near(mask[3 * row + (size_t)choice], choice != now % 3, 0);
            tb_assert_near(next_mask[3 * row + (size_t)choice], choice != (now + 1 + over) % 3, 0);
        }
    }
}

static void each_step_is_as_the_environment_gave_it(void **state) {
    expect_timeline(record(tb_test_device(state), timeline_run("false"), "--episodes 10"));
}

static void so_it_is_on_the_host(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    expect_timeline(record(tb_test_device(state), timeline_run("true"), "--episodes 10"));
}

static void a_row_of_a_game_with_turns_is_a_move(void **state) {
    (void)state;
    const char *run = tb_test_train(TB_ON_CPU, tb_format(SHIPPED, "kuhn"), "%s", "").folder;
    const char *file = record(TB_ON_CPU, run, "--episodes 40 --versus random");
    assert_in_range(tb_test_tensor(file, "reward").count, 41, 60); /* the first player may move twice */
    assert_true(tb_test_tensor(record(TB_ON_CPU, run, "--episodes 40"), "reward").count > 40);
}

static void continuous_actions_are_as_the_environment_took_them(void **state) {
    (void)state;
    const char *run = tb_test_train(TB_ON_CPU, tb_format(SHIPPED, "pendulum"), "%s", "").folder;
    TbTestTensor action = tb_test_tensor(record(TB_ON_CPU, run, "--episodes 1"), "action");
    double largest = 0;
    for (size_t i = 0; i < action.count; i++) largest = fmax(largest, fabs(action.values[i]));
    assert_true(action.rank == 2 && action.shape[0] == 200 && largest == 1);
}

static void a_failure_leaves_the_file_that_was_there(void **state) {
    (void)state;
    const char *run = timeline_run("false"), *file = tb_test_write(tb_test_folder(), "data.safetensors", "precious");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "eval %s --max-length 2 --record %s", run, file), 2);
    assert_string_equal(tb_test_read(file), "precious");
    TbTestRun refused = tb_test_tabula(TB_ON_CPU, "eval %s --record %s/latest.safetensors", run, run);
    tb_assert_status(refused, 2);
    tb_assert_contains(refused.errors, "would replace part of a run");
    TbTestRun plan = tb_test_tabula(TB_ON_CPU, "explain %s/spec.lua", run);
    tb_assert_contains(plan.output, "evaluate.reward");
    assert_null(strstr(plan.output, TB_RECORD_PREFIX));
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(each_step_is_as_the_environment_gave_it),
                                       TB_TEST_ON_BOTH(so_it_is_on_the_host),
                                       cmocka_unit_test(a_row_of_a_game_with_turns_is_a_move),
                                       cmocka_unit_test(continuous_actions_are_as_the_environment_took_them),
                                       cmocka_unit_test(a_failure_leaves_the_file_that_was_there)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
