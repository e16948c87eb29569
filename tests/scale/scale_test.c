/* The compiler's work grows no faster than the program, and repeated layers share their code. */
#include <string.h>

#include "base/process.h"
#include "compiler.h"
#include "oracle/oracle.h"
#include "plan/plan.h"
#include "support/harness.h"

static const char GROWING[] = "tests/scale/growing.lua", DEEP[] = "tests/scale/deep.lua";

static TbCompiled compile(const char *spec, const char *settings) {
    TbWords overrides = {0};
    tb_split_words(&overrides, settings);
    return tb_compile(&(TbCompileOptions){
        .trace = {.spec = spec, .root = ".", .overrides = overrides.items, .override_count = overrides.count},
        .precision = TB_PRECISION_FP32});
}

/* Nearly every pass allocates as it goes, so bytes stand for work, and are the same on any machine. */
static double work_of(const char *what, int count) {
    size_t before = tb_allocated_bytes();
    compile(GROWING, tb_format("what=%s n=%d", what, count));
    return (double)(tb_allocated_bytes() - before);
}

/* From 2n units to 4n must add about twice what n to 2n does. Work that grows as the square adds four times. */
static void work_is_linear_in_each_direction(void **state) {
    (void)state;
    static const struct {
        const char *what;
        int count;
    } cases[] = {{"layers", 36}, {"blocks", 6},   {"cells", 18},    {"branches", 72},
                 {"chain", 200}, {"numbers", 70}, {"metrics", 200}, {"phases", 12}};
    int wrong = 0;
    for (int i = 0; i < TB_COUNT(cases); i++) {
        double work[3];
        for (int j = 0; j < 3; j++) work[j] = work_of(cases[i].what, cases[i].count << j);
        double growth = (work[2] - work[1]) / (work[1] - work[0]);
        if (growth > 2.4) print_error("%s: doubling again adds %.2f times the work\n", cases[i].what, growth);
        wrong += growth > 2.4;
    }
    assert_int_equal(wrong, 0);
}

static int count_loops(const char *source) {
    return tb_test_count(source, "TB_CELLS(") + tb_test_count(source, "TB_RUNS(") +
           tb_test_count(source, "TB_BATCHES(") + tb_test_count(source, "tb_matmul(");
}

/* Some more are needed where a layer's buffers are in another kind of memory, and where its sums begin. */
static void twice_the_layers_add_calls_and_few_loops(void **state) {
    (void)state;
    TbCompiled some = compile(GROWING, "what=windows n=8");
    TbCompiled twice = compile(GROWING, "what=windows n=16");
    assert_in_range(count_loops(twice.kernels_c), 100, count_loops(some.kernels_c) * 11 / 10);
    assert_in_range(count_loops(twice.kernels_cu), 100, count_loops(some.kernels_cu) * 11 / 10);
    assert_null(strstr(compile("specs/cartpole.lua", "").kernels_cu, "TB_ROUTINE"));
}

static TbTestRun train_and_compare(TbTestDevice device, const char *settings, bool bf16, const char *flags) {
    TbOracle *oracle = tb_oracle_open(DEEP, settings, 1);
    oracle->bf16 = bf16;
    oracle->tf32 = device == TB_ON_CUDA;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestRun run = tb_test_train(device, DEEP, "%s --precision %s --warmup 0 --stop-after 1 %s", settings,
                                  bf16 ? "bf16" : "fp32", flags);
    assert_string_equal(tb_oracle_differences(oracle, run.folder, bf16 ? 8e-3 : 1e-4, bf16 ? 2.4e-4 : 3e-6), "");
    return run;
}

/* Its norm of the gradients is also long enough to be computed only once. */
static void routines_agree_with_the_interpreter(void **state) {
    static const char SETTINGS[] = "layers=8 windows=true";
    TbCompiled compiled = compile(DEEP, SETTINGS);
    tb_assert_contains(tb_test_device(state) == TB_ON_CPU ? compiled.kernels_c : compiled.kernels_cu,
                       "TB_ROUTINE(train_");
    train_and_compare(tb_test_device(state), SETTINGS, false, "");
}

static void twins_agree_with_the_interpreter(void **state) {
    (void)state;
    static const char SETTINGS[] = "layers=12 width=48";
    const char *layers = tb_test_prefer("cuts=layers"), *folder = tb_test_path("source");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s %s %s -o %s", DEEP, SETTINGS, layers, folder), 0);
    assert_true(tb_test_count(tb_test_read(tb_format("%s/kernels.cu", folder)), "runs the code of") >= 32);
    train_and_compare(TB_ON_CUDA, SETTINGS, true, layers);
}

/* The same function, written in three ways. A product with one-hot vectors would take 67 MFLOP. */
static void a_lookup_without_rows_costs_what_it_reads(void **state) {
    (void)state;
    static const char SPEC[] = "steps, positions, optimizer = 1, Embedding(4096, 16), SGD{ lr = 1 }\n"
                               "function train() optimizer:step(sum(sin(%s))) end\n";
    static const char *const ways[] = {"positions.weight:slice(1, 512, 1)", "positions(arange(512))",
                                       "positions(511 - arange(512))"};
    double flops[TB_COUNT(ways)] = {0};
    for (int i = 0; i < TB_COUNT(ways); i++) {
        TbCompiled compiled = compile(tb_test_spec(tb_format(SPEC, ways[i]), NULL), "");
        TB_EACH(kernel, compiled.plans[0]->kernels)
            if (kernel->block->entry == TB_ENTRY_TRAIN) flops[i] += kernel->flops;
        tb_assert_near(flops[i] / flops[0], 1, 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_linear_in_each_direction),
        cmocka_unit_test(twice_the_layers_add_calls_and_few_loops),
        TB_TEST_ON_BOTH(routines_agree_with_the_interpreter),
        cmocka_unit_test(twins_agree_with_the_interpreter),
        cmocka_unit_test(a_lookup_without_rows_costs_what_it_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
