/* Dataset: what its minibatches hold, what a run needs of its file, and which files are refused. */
#include "arrays.h"

static const Array SOUND[] = {
    {"id", "I32", "6", "0,1,2,3,4,5"},
    {"obs", "U8", "6,3", "0,0,255,1,0,255,2,0,255,3,0,255,4,0,255,5,0,255"},
    {"next_obs", "F32", "6,3", "1"},
    {"action", "I64", "6,1", "1"},
    {"reward", "F64", "6,1", "0,0.25,0.5,0.75,1,1.25"},
    {"terminated", "BOOL", "6", "0,0,1,0,0,0"},
    {"truncated", "F32", "6", "0,0,0,0,1,0"},
    {"mask", "BOOL", "6,3", "0,1,1"},
    {"next_mask", "U8", "6,3", "1,1,0"},
    {"half", "F16", "6", "0,-1,-2,-3,-4,-5"},
    {"brain", "BF16", "6", "0,2,4,6,8,10"},
    {"nanoseconds", "I64", "6", "1e18"},
};

/* `change` replaces the array of its name. With no type, it leaves that out. */
static const char *write_data(const char *folder, Array change) {
    Array arrays[TB_COUNT(SOUND) + 1] = {0}, *next = arrays;
    for (int i = 0; i < TB_COUNT(SOUND); i++) {
        *next = change.name && strcmp(change.name, SOUND[i].name) == 0 ? change : SOUND[i];
        next += next->dtype != NULL;
    }
    *next = (Array){0};
    return write_arrays(folder, "data.safetensors", arrays);
}

static const char *project(void) {
    const char *folder = tb_test_folder();
    tb_test_write(folder, "offline.lua", tb_test_read("tests/files/dataset.lua"));
    tb_test_write(folder, "env.h", tb_test_read("tests/specs/inputs/timeline.h"));
    write_data(folder, (Array){0});
    return folder;
}

static TbTestRun expect(int status, const char *words) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s", words);
    tb_assert_status(run, status);
    return run;
}

static double mean_of(const char *run, const char *metric) {
    TbTestSeries series = tb_test_metric(run, metric);
    double total = 0;
    TB_EACH(value, series) total += value;
    return total / series.count;
}

static void each_field_is_as_the_file_has_it(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *run = tb_test_train(device, tb_format("%s/offline.lua", project()), "gamma=0.25 --steps 10").folder;
    assert_int_equal(tb_test_metric(run, "wrong").count, 10);
    tb_assert_near(mean_of(run, "wrong"), 0, 0);
    tb_assert_near(mean_of(run, "first"), 1 / 6.0, 0.05);
    tb_assert_near(mean_of(run, "last"), 1 / 6.0, 0.05);
    tb_assert_near(tb_test_tensor(run, "norm.mean").values[0], 2.5, 0.25);
    const double *bias = tb_test_tensor(run, "actor.bias").values;
    assert_true(bias[1] > bias[2]);
    TbTestNames names = tb_test_tensor_names(run);
    assert_false(TB_ANY(name, names, strstr(name, "dataset")));
}

static void only_training_needs_the_file_and_it_must_not_change(void **state) {
    (void)state;
    const char *folder = project(), *spec = tb_format("%s/offline.lua", folder);
    const char *hash = tb_test_string(tb_test_train(TB_ON_CPU, spec, "%s", "").json, "state_hash");
    const char *run = tb_test_train(TB_ON_CPU, spec, "--stop-after 2 --checkpoint-every 1").folder;
    const char *resume = tb_format("train %s/spec.lua --out %s --resume", run, run);
    tb_assert_contains(tb_test_read(tb_format("%s/scores.jsonl", run)), "\"mean_return\"");

    const char *file = write_data(folder, (Array){"half", "F16", "6", "1"});
    tb_assert_contains(expect(2, resume).errors, "data.safetensors has changed since the run began: its 'half'");
    unlink(file);
    tb_assert_contains(expect(2, resume).errors, "data.safetensors, which is gone");
    tb_assert_near(tb_test_number(expect(0, tb_format("eval %s --episodes 2", run)).json, "mean_return"), 1, 0);
    expect(0, tb_format("export %s -o %s", run, tb_test_path("policy.onnx")));

    const char *moved = project();
    TbTestRun resumed = expect(0, tb_format("train %s/offline.lua --out %s --resume --threads 2", moved, run));
    assert_string_equal(tb_test_string(resumed.json, "state_hash"), hash);
    assert_null(strstr(resumed.errors, "changed"));
}

static void a_binary_and_a_sweep_notice_another_file(void **state) {
    (void)state;
    const char *folder = project(), *binary = tb_test_path("offline");
    const char *sweep = tb_format("sweep %s/offline.lua --jobs 1 --out %s --resume", folder, tb_test_path("sweep"));
    tb_assert_contains(expect(0, tb_format("%s --trials 1", sweep)).output, "mean_return");
    expect(0, tb_format("build %s/offline.lua -o %s", folder, binary));
    write_data(folder, (Array){"id", "I32", "6", "1"});
    tb_assert_contains(expect(2, tb_format("%s --trials 2", sweep)).errors, "has changed since the sweep began");
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s train --device cpu --out %s", binary, tb_test_path("run"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "data.safetensors has changed since this binary was built");
}

static const char *refusal(const char *folder) {
    return expect(2, tb_format("gen %s/offline.lua -o %s", folder, tb_test_path("out"))).errors;
}

static void a_bad_array_is_refused_by_name_and_row(void **state) {
    (void)state;
    static const struct {
        Array change;
        const char *message;
    } cases[] = {
        {{.name = "reward"}, "data.safetensors has no 'reward'; it has action, brain, half, id, mask"},
        {{.name = "terminated"}, "data.safetensors has no 'terminated'"},
        {{.name = "next_mask"}, "data.safetensors has no 'next_mask'"},
        {{"action", "I64", "5", "1"}, "offline.lua:5: 'action' in data.safetensors has 5 rows, but 'brain' has 6"},
        {{"half", "F8_E4M3", "6", "1"}, "'half' in data.safetensors is of type F8_E4M3"},
        {{"half", "F32", "", "1"}, "'half' in data.safetensors has shape []"},
        {{"next_obs", "F32", "6,3", "0,0,0,0,0,0,0,nan"}, "'next_obs' in data.safetensors holds NaN in row 2"},
        {{"nanoseconds", "F32", "6", "0,-inf"}, "'nanoseconds' in data.safetensors holds an infinity in row 1"},
        {{"reward", "F64", "6", "0,0,0,1e39"}, "'reward' in data.safetensors holds 1e+39 in row 3"},
        {{"id", "I32", "6", "0,16777217"}, "'id' in data.safetensors holds 16777217 in row 1"},
        {{"action", "I64", "6", "0,1,2,3"},
         "offline.lua:5: 'action' in data.safetensors holds 3 in row 3, and the "
         "environment takes a whole number from 0 to 2"},
        {{"action", "I32", "6", "-1"}, "holds -1 in row 0"},
        {{"action", "F32", "6", "1,1.5"}, "holds 1.5 in row 1"},
        {{"action", "F32", "6,3", "0,1,0"}, "each row of 'action' in data.safetensors has shape [3]"},
        {{"obs", "U8", "6,4", "1"}, "has shape [4], but the environment's observation has shape [3]"},
        {{"obs", "F32", "6,3", "0.5"}, "holds 0.5 in row 0, and the environment observes bytes"},
        {{"truncated", "U8", "6", "0,2"}, "'truncated' in data.safetensors holds 2 in row 1, and it must be 0 or 1"},
    };
    const char *folder = project();
    for (int i = 0; i < TB_COUNT(cases); i++) {
        write_data(folder, cases[i].change);
        tb_assert_contains(refusal(folder), cases[i].message);
    }
    write_arrays(folder, "data.safetensors", ARRAYS({"obs", "U8", "0,3", "0"}));
    tb_assert_contains(refusal(folder), "data.safetensors is empty: its arrays have no rows");
    write_arrays(folder, "data.safetensors", &(Array){0});
    tb_assert_contains(refusal(folder), "data.safetensors is empty: it has no arrays");
    size_t size = 0;
    const char *file = write_data(folder, (Array){0}), *bytes = tb_read_file(file, &size);
    tb_test_overwrite(file, bytes, size - 1);
    tb_assert_contains(refusal(folder), "is cut short: it ends before 'nanoseconds' does");
    unlink(file);
    tb_assert_contains(refusal(folder), "tabula eval RUN --record data.safetensors");
}

static void a_policy_clones_a_dataset_with_no_environment_or_with_one_on_the_host(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    write_arrays(folder, "data.safetensors", ARRAYS({"obs", "F32", "2,4", "0"}, {"action", "U8", "2", "1"}));
    const char *learner = "steps, actor, optimizer = 20, Linear(2), SGD{ lr = 2 }\n"
                          "dataset = Dataset('data.safetensors')\n"
                          "function policy(obs) return Categorical(actor(obs)) end\n"
                          "function train()\n"
                          "  for b in dataset:samples{ size = 4 } do\n"
                          "    optimizer:step(-mean(policy(b.obs):log_prob(b.action)))\n"
                          "  end\n"
                          "end\n";
    const char *alone = tb_test_train(TB_ON_CPU, tb_test_write(folder, "alone.lua", learner), "%s", "").folder;
    const char *spec = tb_test_write(folder, "hosted.lua",
                                     tb_format("%senv = Env('cartpole', {}, { host = true })\n"
                                               "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 4 }",
                                               learner));
    const char *run = tb_test_train(TB_ON_CPU, spec, "--stop-after 5").folder;
    expect(0, tb_format("train %s --out %s --resume", spec, run));
    assert_memory_equal(tb_test_tensor(run, "actor.bias").data, tb_test_tensor(alone, "actor.bias").data, 8);
    /* A pole that is always pushed one way falls in 8 to 11 steps, and at random in about 22. */
    tb_assert_near(tb_test_number(expect(0, tb_format("eval %s --greedy", run)).json, "mean_return"), 9.5, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(each_field_is_as_the_file_has_it),
        cmocka_unit_test(only_training_needs_the_file_and_it_must_not_change),
        cmocka_unit_test(a_binary_and_a_sweep_notice_another_file),
        cmocka_unit_test(a_bad_array_is_refused_by_name_and_row),
        cmocka_unit_test(a_policy_clones_a_dataset_with_no_environment_or_with_one_on_the_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
