/* The specs in specs/: they learn, the two targets agree on them, and their kernels fit each card. */
#include <glob.h>
#include <stdlib.h>

#include "compare.h"
#include "files/arrays.h"

#define CARTPOLE "specs/cartpole.lua"
#define BREAKOUT "specs/breakout.lua"
#define SMALL_CARTPOLE "envs=64 horizon=16 hidden=16 minibatch=256 epochs=1"
#define SMALL_BREAKOUT "envs=32 horizon=16 hidden=16 layers=1 minibatch=256 minibatches=2"
#define REFERENCE_SHAPE "envs=4096 horizon=64 hidden=64 layers=2 minibatch=65536 minibatches=5"

static void expect_return_above(TbTestRun run, double least) {
    double score = tb_test_number(run.json, "mean_return");
    if (!(score > least)) fail_msg("%s ended at %g, not above %g", run.command, score, least);
}

static void cartpole_ends_above_475(void **state) {
    (void)state;
    expect_return_above(tb_test_train(TB_ON_CPU, CARTPOLE, TB_OPTIMISED_C), 475);
    expect_return_above(tb_test_train(TB_ON_CPU, CARTPOLE, TB_OPTIMISED_C "--precision bf16"), 475);
}

static void yardstick_and_custom_end_above_450(void **state) {
    (void)state;
    tb_test_need_full();
    expect_return_above(tb_test_train(TB_ON_CPU, "specs/yardstick.lua", TB_OPTIMISED_C), 450);
    expect_return_above(tb_test_train(TB_ON_CPU, "specs/custom.lua", TB_OPTIMISED_C), 450);
}

/* Random play scores about 22. On the CPU, seeds 1 to 12 of this run all end at 500. */
static void cartpole_learns_through_graphs_on_tensor_cores(void **state) {
    (void)state;
    const char *path = tb_test_path("report.json");
    TbTestRun run = tb_test_train(TB_ON_CUDA, CARTPOLE,
                                  TB_OPTIMISED_CUDA "GPUSIM_REPORT=%s " SMALL_CARTPOLE " lr=0.02 --steps 250k", path);
    expect_return_above(run, 200);
    if (tb_test_on_card()) return;
    const json_t *report = tb_test_json_file(path);
    assert_string_equal(tb_test_string(run.json, "precision"), "bf16");
    assert_true(tb_test_number(report, "graph_launches") >= tb_test_number(run.json, "iterations") / 16);
    assert_true(tb_test_number(report, "mma_instructions") > 0);
}

static const char *expect_targets_agree(const char *spec, const char *words) {
    const char *on_cuda = tb_test_train(TB_ON_CUDA, spec, "%s --precision fp32", words).folder;
    expect_close_state(on_cuda, tb_test_train(TB_ON_CPU, spec, "%s", words).folder, 1e-4);
    return on_cuda;
}

static void fp32_weights_agree_with_the_cpus(void **state) {
    (void)state;
    expect_targets_agree(CARTPOLE, SMALL_CARTPOLE " --stop-after 1");
    expect_targets_agree(BREAKOUT, SMALL_BREAKOUT " --stop-after 1");
}

/* Without learning, both targets draw the same actions from the same policy. */
static void environments_agree_bit_for_bit_over_whole_episodes(void **state) {
    (void)state;
    const char *runs[] = {expect_targets_agree(CARTPOLE, SMALL_CARTPOLE " lr=0 --stop-after 8"),
                          expect_targets_agree(BREAKOUT, SMALL_BREAKOUT " lr=0 --stop-after 16")};
    for (int i = 0; i < TB_COUNT(runs); i++) {
        TbTestSeries returns = tb_test_metric(runs[i], "mean_return");
        assert_true(returns.items[returns.count - 1] > 0);
    }
}

static void expect_simulated_card_runs(const char *arch, const char *precision) {
    tb_test_need_simulator();
    const char *path = tb_test_path("report.json");
    TbTestRun run = tb_test_train(TB_ON_CUDA, CARTPOLE,
                                  TB_OPTIMISED_CUDA "GPUSIM_ARCH=%s GPUSIM_REPORT=%s " SMALL_CARTPOLE " --stop-after 1",
                                  arch, path);
    TbTestRun on_cpu = tb_test_train(TB_ON_CPU, CARTPOLE, SMALL_CARTPOLE " --stop-after 1");
    bool in_bf16 = strcmp(precision, "bf16") == 0;
    assert_string_equal(tb_test_string(run.json, "precision"), precision);
    assert_int_equal(tb_test_number(tb_test_json_file(path), "mma_instructions") > 0, in_bf16);
    double loss = tb_test_metric(on_cpu.folder, "value_loss").items[0];
    tb_assert_near(tb_test_metric(run.folder, "value_loss").items[0], loss, loss * (in_bf16 ? 2e-2 : 1e-4));
}

static void the_simulator_runs_sm_89_90_and_120(void **state) {
    (void)state;
    expect_simulated_card_runs("sm_89", "bf16");
    expect_simulated_card_runs("sm_90", "bf16");
    expect_simulated_card_runs("sm_120", "bf16");
}

static void sm_75_takes_fp32(void **state) {
    (void)state;
    expect_simulated_card_runs("sm_75", "fp32");
}

static void expect_kernels_fit(const char *spec, const char *words, int arch, int shared_kib) {
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, TB_OPTIMISED_CUDA "explain %s %s --arch sm_%d", spec, words, arch);
    tb_assert_status(run, 0);
    const json_t *kernels = json_object_get(run.json, "kernels");
    assert_true(json_array_size(kernels) > 0);
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        double registers = tb_test_number(kernel, "registers"), threads = tb_test_number(kernel, "threads");
        double shared = tb_test_number(kernel, "shared_bytes");
        /* Registers are granted in eights, from a file of 65,536. */
        if (!(registers <= 255 && threads <= 1024 && ceil(registers / 8) * 8 * threads <= 65536 &&
              shared <= shared_kib * 1024))
            fail_msg("%s: %s has %g threads of %g registers, and %g shared bytes", run.command,
                     tb_test_string(kernel, "name"), threads, registers, shared);
    }
}

static void every_spec_fits_every_card(void **state) {
    (void)state;
    tb_test_need_full();
    static const struct {
        int arch, shared_kib;
    } cards[] = {{75, 64}, {80, 163}, {86, 99}, {89, 99}, {90, 227}, {100, 227}, {120, 99}};
    tb_test_need_cuda();
    setenv("TABULA_PYTHON", tb_test_python("gymnasium"), 1); /* for gym.lua */
    glob_t specs;
    assert_int_equal(glob("specs/{,agents/}*.lua", GLOB_BRACE, NULL, &specs), 0);
    for (int card = 0; card < TB_COUNT(cards); card++) {
        for (size_t i = 0; i < specs.gl_pathc; i++)
            expect_kernels_fit(specs.gl_pathv[i], dataset_for(specs.gl_pathv[i]), cards[card].arch,
                               cards[card].shared_kib);
        expect_kernels_fit(BREAKOUT, REFERENCE_SHAPE, cards[card].arch, cards[card].shared_kib);
    }
    globfree(&specs);
}

static void the_reference_shape_has_one_rollout_kernel_and_at_most_64_nodes(void **state) {
    (void)state;
    /* The plan needs no NVRTC, which would take most of the time. */
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "TABULA_NVRTC=%s explain " BREAKOUT " " REFERENCE_SHAPE " --device cuda",
                                   tb_test_path("absent.so"));
    tb_assert_status(run, 0);
    assert_string_equal(tb_test_string(run.json, "arch"), "sm_90");
    assert_in_range((int)tb_test_number(run.json, "graph_nodes"), 1, 64);
    const json_t *kernels = json_object_get(run.json, "kernels");
    double rollouts = 0;
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        if (strstr(tb_test_string(kernel, "name"), "rollout")) rollouts += tb_test_number(kernel, "launches");
    }
    tb_assert_near(rollouts, 1, 0);
}

static double launches_in(int iterations) {
    const char *path = tb_test_path("report.json");
    tb_test_train(TB_ON_CUDA, BREAKOUT, "GPUSIM_REPORT=%s " SMALL_BREAKOUT " --precision fp32 --stop-after %d", path,
                  iterations);
    return tb_test_number(tb_test_json_file(path), "kernel_launches");
}

static void the_simulator_counts_the_nodes_that_explain_does(void **state) {
    (void)state;
    tb_test_need_simulator();
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, "explain " BREAKOUT " " SMALL_BREAKOUT " --precision fp32");
    tb_assert_near(launches_in(2) - launches_in(1), tb_test_number(run.json, "graph_nodes"), 0);
}

/* A name counts inside an identifier too, between underscores or at either end. Lines of comments may give examples. */
static void the_compiler_and_runtime_name_no_layer_loss_or_optimizer(void **state) {
    (void)state;
    const char *search = "grep -rniP '^(?!\\s*/?\\*\\s).*(?<![a-z])(tb)?(min_?gru|gru|lstm|ppo|ppg|gae|adamw?|muon|sgd|"
                         "categorical|sequential|advantages?|entropy|momentum|schulz|softmax|[rg]elu)(?![a-z])'";
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s specs/lib", search), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s codegen runtime", search), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cartpole_ends_above_475),
        cmocka_unit_test(yardstick_and_custom_end_above_450),
        cmocka_unit_test(cartpole_learns_through_graphs_on_tensor_cores),
        cmocka_unit_test(fp32_weights_agree_with_the_cpus),
        cmocka_unit_test(environments_agree_bit_for_bit_over_whole_episodes),
        cmocka_unit_test(the_simulator_runs_sm_89_90_and_120),
        cmocka_unit_test(sm_75_takes_fp32),
        cmocka_unit_test(every_spec_fits_every_card),
        cmocka_unit_test(the_reference_shape_has_one_rollout_kernel_and_at_most_64_nodes),
        cmocka_unit_test(the_simulator_counts_the_nodes_that_explain_does),
        cmocka_unit_test(the_compiler_and_runtime_name_no_layer_loss_or_optimizer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
