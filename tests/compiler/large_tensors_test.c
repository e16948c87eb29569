/* Products and reductions without rows, on one task and on many: their results against the oracle, and their cost. */
#include "base/process.h"
#include "oracle/oracle.h"
#include "plan/cost.h"
#include "plan/parameter_cost.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

static const char SPEC[] = "tests/compiler/large_tensors.lua";

/* Of a buffer's largest. Rounding to tf32 moves a product by about 3e-4 of that, so the oracle must round as it does.
 */
static const double ONE_STEP = 1e-5;

/* Muon has the bars of the random programs. In a chain of products an operand now and then rounds the other way, by an
 * eighth as much in tf32 as in bf16, so it has an eighth of their room. */
static const double RELATIVE = 1e-4, ABSOLUTE = 3e-6, BF16_ROOM = 80, TF32_ROOM = 10;

typedef struct {
    TbTestDevice device;
    const char *variables, *flags;
    bool bf16;
} Way;

static const Way CPU = {TB_ON_CPU, TB_OPTIMISED_C, "", false};
static const Way FP32 = {TB_ON_CUDA, "", "--precision fp32", false};
static const Way BF16 = {TB_ON_CUDA, "", "--precision bf16", true};

static const char *train(const char *settings, Way way, int iterations) {
    return tb_test_train(way.device, SPEC, "%s %s %s --seed 1 --warmup 0 --stop-after %d", way.variables, settings,
                         way.flags, iterations)
        .folder;
}

static void expect_agreement(const char *settings, Way way, double relative, double absolute) {
    const char *run = train(settings, way, 1);
    TbOracle *oracle = tb_oracle_open(SPEC, settings, 1);
    oracle->bf16 = oracle->tf32 = way.bf16;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    const char *wrong = tb_oracle_differences(oracle, run, relative, absolute);
    if (*wrong) fail_msg("%s %s %s\n%s", way.variables, settings, way.flags, wrong);
}

static void expect_same_bits(const char *run, const char *other) {
    TbTestNames names = tb_test_tensor_names(run);
    TB_EACH(name, names) {
        TbTestTensor expected = tb_test_tensor(run, name);
        assert_memory_equal(tb_test_tensor(other, name).data, expected.data, expected.bytes);
    }
}

static const TbMachinePlan *plan_for(const char *settings, TbTarget machine) {
    const TbGraph *graph = tb_test_graph(SPEC, settings);
    return tb_plan(graph, machine, true);
}

static int finishing_loops(const TbMachinePlan *plan) {
    int count = 0;
    TB_EACH(kernel, plan->kernels)
        TB_EACH(job, kernel->sections)
            TB_EACH(step, job->steps) count += step->kind == TB_STEP_MATMUL && step->exprs.count > 1;
    return count;
}

/* Whole tiles; ragged ones whose lines allow copies of 16, 8 and 4 bytes; fewer terms than a stage; and one tile. */
static const char *const PRODUCTS[] = {"m=256 k=64 n=128", "m=132 k=100 n=84", "m=130 k=118 n=70",
                                       "m=129 k=131 n=67", "m=390 k=7 n=388",  "case=chain m=33 k=1001 n=32"};

static void expect_products(Way way) {
    for (int i = 0; i < TB_COUNT(PRODUCTS); i++) expect_agreement(PRODUCTS[i], way, ONE_STEP, 0);
}

static void a_nan_is_not_rounded_away(void **state) {
    (void)state;
    TbTestRun run = tb_test_train(TB_ON_CUDA, SPEC, "case=nan m=128 k=129 n=64 --precision bf16 --stop-after 1");
    tb_assert_near(tb_test_tensor(run.folder, "results.numbers").values[0], 127 * 64, 0);
}

static void products_in_fp32(void **state) {
    (void)state;
    expect_products(FP32);
}

static void products_in_tf32(void **state) {
    (void)state;
    expect_products(BF16);
}

/* sm_75 has no asynchronous copies, and sm_120 has another compiler. */
static void products_on_other_cards(void **state) {
    (void)state;
    tb_test_need_simulator();
    Way oldest = {TB_ON_CUDA, "GPUSIM_ARCH=sm_75", "", false};
    Way newest = {TB_ON_CUDA, "GPUSIM_ARCH=sm_120", "", true};
    expect_agreement("m=132 k=118 n=69", oldest, ONE_STEP, 0);
    expect_agreement("m=132 k=118 n=69", newest, ONE_STEP, 0);
}

static void only_products_above_the_limit_are_rounded(void **state) {
    (void)state;
    Way unrounded = BF16;
    unrounded.bf16 = false;
    expect_agreement("case=product m=16 k=16 n=16", unrounded, ONE_STEP, 0);
    expect_agreement("case=product m=16 k=17 n=16", BF16, ONE_STEP, 0);
}

static void a_loop_finishes_tiles_only_where_that_is_safe(void **state) {
    (void)state;
    TbTarget machine = tb_class_target(TB_FP32_CARDS);
    assert_int_equal(finishing_loops(plan_for("case=finishes m=130", machine)), 3);
    expect_agreement("case=finishes m=130", FP32, ONE_STEP, 0);
    expect_agreement("case=finishes m=130", (Way){TB_ON_CUDA, FP32.variables, "--precision fp32 --no-fuse", false},
                     ONE_STEP, 0);
    expect_agreement("case=product m=100 k=170 n=63", BF16, ONE_STEP, 0);
    expect_agreement("case=rows m=33 k=1001 n=32", FP32, RELATIVE, ABSOLUTE);
}

static void reductions_along_every_axis(void **state) {
    Way way = tb_test_device(state) == TB_ON_CPU ? CPU : FP32;
    expect_agreement("case=reductions m=3 k=131 n=67", way, ONE_STEP, 0);
    expect_agreement("case=reductions m=2 k=4099 n=2", way, ONE_STEP, 0);
    expect_agreement("case=reductions m=2 k=8200 n=1", way, ONE_STEP, 0); /* one task has all the slices of axis 2 */
}

static void muon_on_large_and_small_matrices(void **state) {
    static const char settings[] = "case=muon m=200 k=118 n=150";
    if (tb_test_device(state) == TB_ON_CPU) {
        expect_agreement(settings, CPU, RELATIVE, ABSOLUTE);
    } else {
        expect_agreement(settings, FP32, RELATIVE, ABSOLUTE);
        expect_agreement(settings, BF16, TF32_ROOM * RELATIVE, TF32_ROOM * ABSOLUTE);
    }
}

/* The second launch, which has all of Newton-Schulz. */
static const TbKernelPlan *update_of(const TbMachinePlan *plan) {
    const TbKernelPlan *update = NULL;
    int launches = 0;
    TB_EACH(kernel, plan->kernels)
        if (kernel->block->entry == TB_ENTRY_TRAIN && launches++ == 1) update = kernel;
    assert_non_null(update);
    return update;
}

static void small_matrices_stay_on_chip_and_large_ones_go_in_waves(void **state) {
    (void)state;
    static const char small[] = "case=muon m=70 k=33 n=50";
    const TbTarget card = tb_class_target(TB_LARGE_CARDS);
    const TbKernelPlan *whole = update_of(plan_for(small, card));
    assert_int_equal(whole->tasks, 4); /* one for each matrix, and one to count the iteration */
    assert_false(tb_has_waves(whole));
    assert_true(tb_has_waves(update_of(plan_for("case=muon m=200 k=118 n=150", card))));
    expect_agreement(small, FP32, RELATIVE, ABSOLUTE);
}

/* Unfused, each product reads plain arrays and rounds them itself, in tiles of another shape. */
static void where_a_chain_of_products_runs_changes_no_bit(void **state) {
    (void)state;
    static const char *const sizes[] = {"case=iterations m=70 n=33", "case=iterations m=230 n=131"};
    const Way unfused = {TB_ON_CUDA, BF16.variables, "--precision bf16 --no-fuse", true};
    for (int i = 0; i < TB_COUNT(sizes); i++) {
        const TbMachinePlan *plan = plan_for(sizes[i], tb_class_target(TB_LARGE_CARDS));
        bool waves = false;
        TB_EACH(kernel, plan->kernels) waves |= tb_has_waves(kernel);
        assert_int_equal(waves, i);
        expect_same_bits(train(sizes[i], BF16, 1), train(sizes[i], unfused, 1));
    }
}

static double muon_seconds(int width, TbTarget target) {
    return tb_plan_seconds(plan_for(tb_format("case=muon m=%d k=%d n=118", 3 * width, width), target), NULL, &target);
}

static void no_width_costs_much_more_than_the_next_round_one(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int turn = 0; turn < 24; turn++) {
        seed = seed * 1664525 + 1013904223;
        int width = 16 + (int)(seed >> 8) % 585;
        TbTarget target = tb_class_target(turn % 2 ? TB_LARGE_CARDS : TB_SMALL_CARDS);
        double ratio = muon_seconds(width, target) / muon_seconds((int)tb_round_up(width, 32), target);
        if (ratio > 1.3) fail_msg("width %d costs %.2f times as much on the %s", width, ratio, target.name);
    }
}

static int count_steps(const TbMachinePlan *plan, TbStepKind kind, bool in_loop) {
    int count = 0;
    TB_EACH(kernel, plan->kernels)
        TB_EACH(job, kernel->sections)
            TB_EACH(step, job->steps) count += step->kind == kind && (kernel->block->loop != NULL) == in_loop;
    return count;
}

/* The steps are large, so a minibatch that saw the weights of the one before would be far off. */
static void an_update_leaves_the_weights_packed_for_the_next_minibatch(void **state) {
    (void)state;
    static const char settings[] = "case=minibatches m=37 k=50";
    for (TbClass machines = TB_LARGE_CARDS; machines <= TB_FP32_CARDS; machines++) {
        const TbMachinePlan *plan = plan_for(settings, tb_class_target(machines));
        assert_true(count_steps(plan, TB_STEP_PACK, false) > 0);
        assert_int_equal(count_steps(plan, TB_STEP_PACK, true), 0);
    }
    expect_agreement(settings, FP32, RELATIVE, ABSOLUTE);
    expect_agreement(settings, BF16, BF16_ROOM * RELATIVE, BF16_ROOM * ABSOLUTE);
}

static void the_number_of_threads_changes_no_bit_of_a_sum(void **state) {
    (void)state;
    static const char settings[] = "case=reductions m=3 k=131 n=67";
    const char *one = train(settings, (Way){TB_ON_CPU, TB_OPTIMISED_C, "--threads 1", false}, 1);
    const char *three = train(settings, (Way){TB_ON_CPU, TB_OPTIMISED_C, "--threads 3", false}, 1);
    expect_same_bits(one, three);
}

static json_t *simulated_counts(const char *settings, Way way, int iterations) {
    const char *path = tb_test_path("report.json");
    way.variables = tb_format(TB_OPTIMISED_PTX "GPUSIM_REPORT=%s %s", path, way.variables);
    train(settings, way, iterations);
    return tb_test_json_file(path);
}

static double added(json_t *const counts[2], const char *key) {
    return tb_test_number(counts[1], key) - tb_test_number(counts[0], key);
}

/* Each tile reads its rows of one operand, and its columns of the other. */
static int floats_read_by_tiles(const TbMachinePlan *plan) {
    int floats = 0;
    TB_EACH(kernel, plan->kernels)
        TB_EACH(job, kernel->sections)
            TB_EACH(step, job->steps) {
                if (step->kind != TB_STEP_MATMUL) continue;
                int rows = 16 * step->warps.down * step->warps.tall,
                    columns = 8 * step->warps.across * step->warps.wide;
                const TbNode *node = step->node;
                floats +=
                    node->k * (int)(node->m * tb_ceil_div(node->n, columns) + node->n * tb_ceil_div(node->m, rows));
            }
    return floats;
}

static void a_product_wastes_no_traffic(void **state) {
    (void)state;
    tb_test_need_simulator();
    enum { M = 256, K = 64, N = 128, COUNTER = 64 }; /* the iteration's counter is read and written */
    for (int bf16 = 0; bf16 < 2; bf16++) {
        json_t *counts[2];
        for (int i = 0; i < 2; i++) counts[i] = simulated_counts(PRODUCTS[0], bf16 ? BF16 : FP32, i);
        assert_int_equal(added(counts, "mma_instructions"), bf16 * 4 * M * K * N / (16 * 8 * 8));
        assert_int_equal(added(counts, "shared_wavefronts"), added(counts, "shared_wavefronts_ideal"));
        /* Two results go straight to their variables. Two are written, and then read a sector for each element. */
        int by_tile =
            floats_read_by_tiles(plan_for(PRODUCTS[0], tb_class_target(bf16 ? TB_LARGE_CARDS : TB_FP32_CARDS)));
        assert_int_equal(added(counts, "global_bytes"), sizeof(float) * (by_tile + (2 + 2 * 10) * M * N) + COUNTER);
        assert_int_equal(added(counts, "distinct_global_bytes"),
                         sizeof(float) * (2 * (M * K + K * N) + (2 + 2 * 3) * M * N) + COUNTER);
    }
}

static void no_task_of_a_wide_optimizer_has_much_to_do(void **state) {
    (void)state;
    const TbTarget machines[] = {tb_class_target(TB_SMALL_CARDS), tb_class_target(TB_FP32_CARDS),
                                 tb_class_target(TB_FP32_CPUS)};
    for (int i = 0; i < TB_COUNT(machines); i++) {
        const TbMachinePlan *plan = plan_for("case=muon m=1536 k=512 n=1536", machines[i]);
        int reductions = 0, tiled = 0, longest_job = 0;
        TB_EACH(kernel, plan->kernels)
            TB_EACH(job, kernel->sections) {
                int products = 0;
                TB_EACH(step, job->steps) {
                    reductions += step->kind == TB_STEP_REDUCE && job->tasks >= 128;
                    tiled += step->kind == TB_STEP_MATMUL && step->warps.down && job->tasks >= 32;
                    products += step->kind == TB_STEP_MATMUL;
                }
                longest_job = tb_larger(longest_job, products);
            }
        /* Each large matrix has its term of the loss, two norms and a non-finite flag. */
        assert_int_equal(reductions, 8);
        assert_int_equal(tiled, machines[i].processor == TB_CUDA ? 30 : 0);
        assert_int_equal(finishing_loops(plan), tiled); /* two of every three, and ten of the small matrix's */
        assert_int_equal(longest_job, 15);              /* all the small matrix's */
        assert_true(tb_most_shared_bytes(plan) <= machines[i].shared_bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_in_fp32),
        cmocka_unit_test(products_in_tf32),
        cmocka_unit_test(a_nan_is_not_rounded_away),
        cmocka_unit_test(products_on_other_cards),
        cmocka_unit_test(only_products_above_the_limit_are_rounded),
        cmocka_unit_test(a_loop_finishes_tiles_only_where_that_is_safe),
        TB_TEST_ON_BOTH(reductions_along_every_axis),
        TB_TEST_ON_BOTH(muon_on_large_and_small_matrices),
        cmocka_unit_test(small_matrices_stay_on_chip_and_large_ones_go_in_waves),
        cmocka_unit_test(where_a_chain_of_products_runs_changes_no_bit),
        cmocka_unit_test(no_width_costs_much_more_than_the_next_round_one),
        cmocka_unit_test(an_update_leaves_the_weights_packed_for_the_next_minibatch),
        cmocka_unit_test(the_number_of_threads_changes_no_bit_of_a_sum),
        cmocka_unit_test(a_product_wastes_no_traffic),
        cmocka_unit_test(no_task_of_a_wide_optimizer_has_much_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
