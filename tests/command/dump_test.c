/* `dump` and --debug-values. */
#include <string.h>

#include "support/harness.h"

/* Each row's `tag` is its observation's first number, so a minibatch's dumps can be held against the rollout's. */
static const char SPEC[] = "hp = Hyper{ dumps = true, rate = 1.0 }\n"
                           "steps, env = 72, Env('cartpole')\n"
                           "weight, kept, turns = Param({ 3 }, { 1, 2, 3 }), Var({}), Counter()\n"
                           "optimizer = SGD{ lr = hp.rate }\n"
                           "local dump = hp.dumps and dump or function() end\n"
                           "function policy(obs) dump('seen', obs) return Categorical(obs:slice(1, 2)), 0 end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 3 }\n"
                           "function train()\n"
                           "  local r = rollout()\n"
                           "  r.tag = r.obs:slice(1, 1):reshape{}\n"
                           "  kept:set(mean(r.tag))\n"
                           "  for b in r:minibatches{ size = 12, accumulate = 2 } do\n"
                           "    policy(b.obs)\n"
                           "    dump('tag', b.tag - mean(b.tag))\n"
                           "    dump('weight', weight)\n"
                           "    optimizer:step(sum(weight ^ 2) / 4 + 0 * mean(b.tag))\n"
                           "  end\n"
                           "  for b in r:minibatches{ size = 8 } do\n"
                           "    turns:set(turns + 1)\n"
                           "    when((turns % 3):gt(0), function() dump('turn', turns) end)\n"
                           "  end\n"
                           "  every(2, function() dump('even', 7) end)\n"
                           "  dump('kept', kept)\n"
                           "end\n";

static const char *spec(void) { return tb_test_spec(SPEC, NULL); }

static const char *shape_of(TbTestTensor tensor) {
    TbText text = {0};
    for (int axis = 0; axis < tensor.rank; axis++) tb_print(&text, "%lld ", (long long)tensor.shape[axis]);
    return tb_string(&text);
}

/* The two minibatches hold each of the rollout's segments once. */
static void expect_the_rollout_again(const char *file) {
    const size_t bytes = sizeof(float) * 3 * 4; /* of a segment */
    TbTestTensor seen = tb_test_tensor(file, "seen"), again = tb_test_tensor(file, "seen.2");
    TbTestTensor tag = tb_test_tensor(file, "tag");
    assert_string_equal(shape_of(seen), "8 3 4 ");
    assert_string_equal(shape_of(again), "2 4 3 4 ");
    assert_string_equal(shape_of(tag), "2 4 3 ");
    for (size_t row = 0; row < 8; row++) {
        int matches = 0;
        for (size_t drawn = 0; drawn < 8; drawn++)
            matches +=
                memcmp((const char *)seen.data + row * bytes, (const char *)again.data + drawn * bytes, bytes) == 0;
        assert_int_equal(matches, 1);
    }
    for (size_t i = 0; i < tag.count; i++) {
        double mean = 0;
        for (size_t other = i / 12 * 12; other < i / 12 * 12 + 12; other++) mean += again.values[4 * other] / 12;
        tb_assert_near(tag.values[i], again.values[4 * i] - mean, 1e-6);
    }
}

static void expect_dumps(TbTestDevice device, const char *words) {
    const char *folder = tb_test_path("values");
    TbTestRun run = tb_test_train(device, spec(), "--precision fp32 --debug-values %s %s", folder, words);
    const char *second = tb_format("%s/00000002.safetensors", folder),
               *last = tb_format("%s/00000003.safetensors", folder);
    expect_the_rollout_again(second);

    TbTestTensor weight = tb_test_tensor(second, "weight"), turn = tb_test_tensor(second, "turn");
    assert_string_equal(shape_of(weight), "2 3 ");
    tb_assert_near(weight.values[2], 3.0 / 4, 0);
    tb_assert_near(weight.values[4], 2.0 / 8, 0);
    assert_string_equal(shape_of(turn), "2 ");
    assert_true(turn.values[0] == 4 && turn.values[1] == 5);
    assert_int_equal(tb_test_tensor(second, "even").rank, 0);
    tb_assert_near(tb_test_tensor(second, "even").values[0], 7, 0);
    TbTestNames names = tb_test_tensor_names(last);
    assert_false(TB_ANY(name, names, strcmp(name, "even") == 0));
    tb_assert_near(tb_test_tensor(last, "kept").values[0], tb_test_tensor(run.folder, "kept").values[0], 0);
}

static void values_are_written_each_time_that_their_line_runs(void **state) { expect_dumps(tb_test_device(state), ""); }

static void ranks_write_all_the_rows(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    expect_dumps(TB_ON_CPU, "--ranks 2");
}

static void an_iteration_that_diverges_is_written(void **state) {
    (void)state;
    const char *folder = tb_test_path("values");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "train %s rate=1e30 --precision fp32 --debug-values %s -o %s", spec(),
                                   folder, tb_test_path("run"));
    tb_assert_contains(run.errors, "diverged in iteration 1");
    assert_true(tb_test_tensor(tb_format("%s/00000001.safetensors", folder), "weight").values[3] < -1e29);
    assert_false(tb_test_exists(tb_format("%s/00000002.safetensors", folder)));
}

static const char *plan_of(const char *path, const char *setting) {
    const char *folder = tb_test_folder();
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s %s -o %s", path, setting, folder), 0);
    return tb_test_read(tb_format("%s/plan.txt", folder));
}

static void otherwise_it_changes_no_plan(void **state) {
    (void)state;
    const char *path = spec();
    assert_string_equal(plan_of(path, "dumps=true"), plan_of(path, "dumps=false"));
}

static void misuse_is_refused(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"steps = 1 function train() dump(arange(2)) end", "spec.lua:1: a dump needs a name"},
        {"steps = 1 function train() dump('x', { 1 }) end", "spec.lua:1: dump takes a traced value"},
        {"dump('x', 1)", "spec.lua:1: a value can be dumped only inside `train`"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "gen %s -o %s", tb_test_spec(mistakes[i][0], NULL), tb_test_folder());
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, mistakes[i][1]);
    }
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train %s --seeds 1-2 --debug-values %s", spec(), tb_test_folder()), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(values_are_written_each_time_that_their_line_runs), cmocka_unit_test(ranks_write_all_the_rows),
        cmocka_unit_test(an_iteration_that_diverges_is_written), cmocka_unit_test(otherwise_it_changes_no_plan),
        cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
