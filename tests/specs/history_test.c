/* What `history` gives, however a kernel reads it. */
#include "schedule/schedule.h"
#include "schemes.h"
#include "support/graph.h"

#define WINDOWS "tests/specs/inputs/windows.lua"

static void expect_right_windows(TbTestDevice device, const char *words) {
    const char *run = tb_test_train(device, WINDOWS, "%s --precision fp32", words).folder;
    TbTestNames names = tb_test_tensor_names(run);
    int checked = 0;
    TB_EACH(name, names) {
        if (strncmp(name, "wrong.", 6) != 0) continue;
        double miss = tb_test_tensor(run, name).values[0];
        if (miss != 0) fail_msg("with '%s', %s is %g", words, name, miss);
        checked++;
    }
    assert_true(checked >= 7);
}

static void windows_cross_segments_and_never_episodes(void **state) {
    expect_right_windows(tb_test_device(state), tb_format("limit=11 %s", tb_test_prefer("axis=time")));
}

static void a_window_may_be_longer_than_a_segment(void **state) {
    (void)state;
    expect_right_windows(TB_ON_CPU, tb_format("window=6 horizon=2 %s", tb_test_prefer("axis=rows")));
}

static void the_host_may_step_between(void **state) {
    (void)state;
    expect_right_windows(TB_ON_CPU, tb_format("host=true %s", tb_test_prefer("axis=rows")));
}

static void a_replay_keeps_windows(void **state) {
    (void)state;
    expect_right_windows(TB_ON_CPU, "replay=true");
    expect_right_windows(TB_ON_CPU, "replay=true burn_in=1");
}

static void tensor_cores_take_attention_as_exactly_as_fp32(void **state) {
    (void)state;
    static const char spec[] = "tests/specs/inputs/attention.lua";
    const char *path = tb_test_path("report.json");
    TbOracle *oracle = tb_oracle_open(spec, "", 1);
    for (int i = 0; i < 2; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestRun run =
        tb_test_train(TB_ON_CUDA, spec, "GPUSIM_REPORT=%s --precision bf16 %s", path, tb_test_prefer("axis=time"));
    assert_string_equal(tb_oracle_differences(oracle, run.folder, 1e-4, 1e-4), "");
    if (!tb_test_on_card()) assert_true(tb_test_number(tb_test_json_file(path), "mma_instructions") > 0);
}

/* Cut into a kernel for each layer, a window or its scores could pass through memory. */
static void no_window_leaves_its_kernel(void **state) {
    (void)state;
    const TbGraph *graph = tb_test_graph("tests/bench/transformer.lua", "hidden=64 heads=8 window=17 blocks=1");
    const TbMachinePlan *plan = tb_plan_as(tb_graph_for(graph, TB_PRECISION_BF16), tb_class_target(TB_LARGE_CARDS),
                                           true, &(TbSchedule){.preferred = "cuts=layers"});
    int readers = 0;
    TB_EACH(kernel, plan->kernels) {
        TbBuffers buffers = tb_kernel_buffers(kernel);
        readers += kernel->along_time && TB_ANY(buffer, buffers, tb_is_tape(buffer));
        TB_EACH_STEP(step, kernel)
            assert_false(step->kind == TB_STEP_WRITE && step->node->timed && step->size % (8 * 17) == 0);
    }
    assert_int_equal(readers, 2);
}

static void misuse_is_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"history(obs, 0)", "", "a history's length must be"},
        {"history(arange(2), 3)", "", "needs a value with time steps"},
        {"layer(obs)", "", "TimeAttention(8) takes 8 inputs"},
        {"", "history(r.reward, 3)", "the policy has not made this call"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *spec = tb_format("steps = 1e3 env = Env('cartpole') layer = TimeAttention(8, { window = 4 })\n"
                                     "function policy(obs) %s return Categorical(obs:slice(1, 2)) end "
                                     "function train() local r = rollout() %s end\n"
                                     "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 4 }",
                                     cases[i][0], cases[i][1]);
        expect_refusal(tb_test_spec(spec, NULL), 2, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(windows_cross_segments_and_never_episodes),
        cmocka_unit_test(a_window_may_be_longer_than_a_segment),
        cmocka_unit_test(the_host_may_step_between),
        cmocka_unit_test(a_replay_keeps_windows),
        cmocka_unit_test(tensor_cores_take_attention_as_exactly_as_fp32),
        cmocka_unit_test(no_window_leaves_its_kernel),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
