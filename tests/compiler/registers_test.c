/* Kernels whose values are in registers agree with the interpreter, whatever the layers, sizes and architecture.
 *
 * To try other programs, give a range, and any overrides and words of a schedule:
 * build/tests/compiler/registers_test 100 120 "width=64" "lanes=32". */
#include <stdlib.h>
#include <string.h>

#include "oracle/oracle.h"
#include "plan/cost.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

enum { SHOWN_BYTES = 900 };
static const char CELLS[] = "tests/compiler/random_cells.lua", BREAKOUT[] = "specs/breakout.lua";
static const char *const ARCHITECTURES[] = {"sm_90", "sm_89", "sm_80", "sm_86", "sm_100", "sm_120"};

/* As for any bf16 plan, relative to a buffer's largest value. */
static const double RELATIVE = 8e-3, ABSOLUTE = 2.4e-4;

typedef struct {
    int first, last;
    const char *overrides, *words;
} Programs;

static bool agrees(int program, const char *more, const char *words, int ranks) {
    const char *overrides = tb_format("program=%d %s", program, more);
    TbOracle *oracle = tb_oracle_open(CELLS, overrides, 1);
    oracle->bf16 = true;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(TB_ON_CUDA,
                                   "GPUSIM_ARCH=%s train %s %s --precision bf16 --seed 1 --warmup 0 "
                                   "--stop-after 1 --ranks %d --out %s %s",
                                   ARCHITECTURES[program % TB_COUNT(ARCHITECTURES)], CELLS, overrides, ranks, folder,
                                   tb_test_prefer(tb_format("values=registers %s", words)));
    const char *report = run.status ? run.errors : tb_oracle_differences(oracle, folder, RELATIVE, ABSOLUTE);
    if (*report) fprintf(stderr, "%s\n%.*s\n", run.command, SHOWN_BYTES, report);
    return !*report;
}

static void assert_agreement(Programs programs) {
    int wrong = 0;
    for (int program = programs.first; program <= programs.last; program++)
        wrong += !agrees(program, programs.overrides, programs.words, 1);
    assert_int_equal(wrong, 0);
}

typedef TB_LIST(const TbKernelPlan *) Kernels;

static const TbMachinePlan *plan_of(const char *spec, const char *settings, TbClass machines, const char *words) {
    const TbMachinePlan *plan =
        tb_plan_as(tb_test_graph(spec, settings), tb_class_target(machines), true, &(TbSchedule){.preferred = words});
    tb_check_plan(plan);
    return plan;
}

/* Those of training that have a product. */
static Kernels row_kernels(const TbMachinePlan *plan) {
    Kernels kernels = {0};
    TB_EACH(kernel, plan->kernels) {
        bool multiplies = false;
        TB_EACH(section, kernel->sections)
            TB_EACH(step, section->steps) multiplies |= step->kind == TB_STEP_MATMUL;
        if (multiplies && kernel->domain && kernel->block->entry == TB_ENTRY_TRAIN) TB_PUSH(kernels, kernel);
    }
    return kernels;
}

/* A program's number chooses its architecture too, so the first six take one each. */
static const Programs ORDINARY[] = {
    {6, 6, "layer=1 depth=2 width=64 horizon=64 segments=2", "cuts=whole lanes=64 recomputed=2"},
    {13, 13, "layer=3 depth=1 width=33 horizon=8 segments=19", "cuts=whole"},
    {2, 2, "layer=5 depth=1 width=270 horizon=40 segments=2", "cuts=whole lanes=32"},
    {3, 3, "layer=2 depth=1 width=48 horizon=5 segments=6", "cuts=gradients"},
    {4, 4, "layer=7 depth=2 width=20 horizon=21 segments=5", "groups=2"},
    {5, 5, "layer=6 depth=1 width=100 horizon=16 segments=4 accumulate=2", ""},
    {12, 12, "layer=3 depth=1 width=40 horizon=7 segments=5", "cuts=layers rows=1 ahead=1"},
};

static void gradients_agree_with_the_interpreter(void **state) {
    (void)state;
    tb_test_brief_on_cuda(true);
    for (int i = 0; i < TB_COUNT(ORDINARY); i++) assert_agreement(ORDINARY[i]);
    tb_test_brief_on_cuda(false);
}

typedef struct {
    int operations[TB_DO_VOTE + 1], recurrences[TB_GENERAL + 1], rounds, carries, recomputed, saved_steps, stationary,
        bf16, transposed, ahead, half_empty;
} Reach;

static void survey(Reach *reach, const TbFragmentKernel *kernel) {
    TB_EACH(layout, kernel->layouts) reach->rounds += layout->rounds > 1;
    TB_EACH(cell, kernel->cells) {
        reach->saved_steps += cell->steps > 0;
        reach->stationary += cell->kind == TB_CELL_STATIONARY && cell->home == TB_IN_REGISTERS;
        reach->bf16 += cell->bf16 && cell->home != TB_IN_REGISTERS;
    }
    TB_EACH(pass, kernel->passes) {
        TbInstructions instructions = tb_pass_instructions(pass);
        TB_EACH(instruction, instructions) {
            const TbOperation *operation = instruction->operation;
            reach->operations[operation->kind]++;
            reach->recurrences[operation->recurrence] += operation->kind == TB_DO_SCAN;
            reach->ahead += operation->ahead < 0;
            reach->half_empty += kernel->half_empty && operation->kind == TB_DO_MULTIPLY;
            reach->carries += operation->passes_on;
            reach->transposed += operation->transposed && operation->from[1]->home == TB_IN_SHARED;
            reach->recomputed += operation->kind == TB_DO_MULTIPLY && operation->latest != instruction;
        }
    }
}

/* A change to the generator or to the planner could otherwise leave the comparison with nothing hard. */
static void the_ordinary_programs_reach_the_hard_cases(void **state) {
    (void)state;
    Reach reach = {0};
    for (const Programs *programs = ORDINARY; programs < ORDINARY + TB_COUNT(ORDINARY); programs++) {
        bool large = programs->first % TB_COUNT(ARCHITECTURES) % 4 == 0;
        const TbMachinePlan *plan =
            plan_of(CELLS, tb_format("program=%d %s", programs->first, programs->overrides),
                    large ? TB_LARGE_CARDS : TB_SMALL_CARDS, tb_format("values=registers %s", programs->words));
        Kernels kernels = row_kernels(plan);
        TB_EACH(kernel, kernels) assert_non_null(kernel->fragments);
        TB_EACH(kernel, plan->kernels)
            if (kernel->fragments) survey(&reach, kernel->fragments);
    }
    static const TbOperationKind kinds[] = {TB_DO_OUTER, TB_DO_REDUCE, TB_DO_SUM,
                                            TB_DO_VOTE,  TB_DO_RETURN, TB_DO_RANDOM};
    for (int i = 0; i < TB_COUNT(kinds); i++) assert_true(reach.operations[kinds[i]]);
    assert_true(reach.recurrences[TB_AFFINE] && reach.recurrences[TB_GENERAL] && reach.carries);
    assert_true(reach.rounds && reach.recomputed && reach.saved_steps);
    assert_true(reach.stationary && reach.bf16 && reach.transposed);
    assert_true(reach.ahead && reach.half_empty);
}

static void any_recurrent_layer_gets_them_unasked(void **state) {
    (void)state;
    static const char *const specs[][2] = {{"specs/yardstick.lua", ""},
                                           {"specs/custom.lua", ""},
                                           {"tests/bench/lstm.lua", ""},
                                           {CELLS, "layer=2 depth=1 width=64 horizon=64 segments=512"}};
    for (int i = 0; i < TB_COUNT(specs); i++)
        for (TbClass machines = TB_LARGE_CARDS; machines <= TB_SMALL_CARDS; machines++) {
            Kernels kernels = row_kernels(plan_of(specs[i][0], specs[i][1], machines, NULL));
            assert_true(kernels.count >= 2);
            TB_EACH(kernel, kernels) assert_non_null(kernel->fragments);
        }
}

static void breakout_stays_on_chip_with_few_barriers(void **state) {
    (void)state;
    Kernels kernels = row_kernels(
        plan_of(BREAKOUT, "envs=4096 horizon=64 hidden=64 minibatch=65536 minibatches=5", TB_LARGE_CARDS, NULL));
    assert_int_equal(kernels.count, 2);
    TB_EACH(kernel, kernels) assert_int_equal(kernel->workspace_bytes, 0);
    assert_true(kernels.items[0]->fragments->each_tile.barriers <= 7 * 64);
    assert_true(kernels.items[1]->fragments->each_tile.barriers <= 16);
}

/* approx_kl is about half the mean square of the ratios' logarithms. A scan's sums are in another order than the
 * rollout's, so now and then an operand rounds the other way. */
static void ratios_are_1_before_the_first_update(void **state) {
    (void)state;
    TbTestRun run = tb_test_train(TB_ON_CUDA, BREAKOUT,
                                  "envs=16 horizon=64 hidden=64 minibatch=1024 minibatches=1 "
                                  "--precision bf16 --warmup 0 --stop-after 2 %s",
                                  tb_test_prefer("values=registers"));
    TbTestSeries divergence = tb_test_metric(run.folder, "approx_kl"),
                 clipped = tb_test_metric(run.folder, "clip_fraction");
    assert_int_equal(divergence.count, 2);
    TB_EACH(kl, divergence) tb_assert_near(kl, 0, 1e-8);
    TB_EACH(share, clipped) tb_assert_near(share, 0, 0);
}

static void many_programs_can_be_planned(void **state) {
    (void)state;
    for (int program = 1; program <= 40; program++) {
        TbClass machines = program % 2 ? TB_SMALL_CARDS : TB_LARGE_CARDS;
        Kernels kernels = row_kernels(plan_of(CELLS, tb_format("program=%d", program), machines, "values=registers"));
        TB_EACH(kernel, kernels)
            assert_true(kernel->fragments && kernel->shared_bytes <= tb_class_target(machines).shared_bytes);
    }
}

static void many_more(void **state) {
    (void)state;
    tb_test_need_full();
    assert_agreement((Programs){1, 60, "", ""});
    assert_agreement((Programs){30, 41, "width=70", "cuts=layers"});
    assert_agreement((Programs){30, 35, "layer=2 width=50", "cuts=products ahead=1"});
    tb_test_need_ranks(TB_ON_CUDA, 2);
    for (int program = 1; program <= 6; program++) assert_true(agrees(program, "segments=6", "", 2));
}

static void the_chosen_programs(void **state) { assert_agreement(*(Programs *)*state); }

int main(int count, char **arguments) {
    if (count > 2) {
        Programs chosen = {(int)strtol(arguments[1], NULL, 10), (int)strtol(arguments[2], NULL, 10),
                           count > 3 ? arguments[3] : "", count > 4 ? arguments[4] : ""};
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(the_chosen_programs, &chosen)};
        return cmocka_run_group_tests(tests, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ordinary_programs_reach_the_hard_cases),
        cmocka_unit_test(many_programs_can_be_planned),
        cmocka_unit_test(any_recurrent_layer_gets_them_unasked),
        cmocka_unit_test(breakout_stays_on_chip_with_few_barriers),
        cmocka_unit_test(gradients_agree_with_the_interpreter),
        cmocka_unit_test(ratios_are_1_before_the_first_update),
        cmocka_unit_test(many_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
