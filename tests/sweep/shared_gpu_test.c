/* The plan for a population on a GPU: what it chooses, and its results against the oracle and against a lone run. */
#include <string.h>

#include "compiler.h"
#include "oracle/oracle.h"
#include "plan/cost.h"
#include "schedule/plan_file.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

static const char SMALL[] = "tests/bench/small_ppo.lua", CELLS[] = "tests/compiler/random_cells.lua",
                  RANDOM[] = "tests/compiler/random_program.lua", TENSORS[] = "tests/compiler/large_tensors.lua";

static const TbMachinePlan *plan_for(const char *spec, const char *setting, int trials) {
    TbTraceOptions trace = {.spec = spec, .root = ".", .overrides = &setting, .override_count = setting != NULL};
    return tb_compile(&(TbCompileOptions){.trace = trace,
                                          .precision = TB_PRECISION_BF16,
                                          .needs_gpu = true,
                                          .plan = tb_population_plan(trials)})
        .plans[0];
}

static void a_study_is_planned_for_a_power_of_two(void **state) {
    (void)state;
    assert_null(tb_population_plan(15));
    static const int sizes[][2] = {{16, 16}, {100, 64}, {2048, 2048}, {10000, 4096}};
    for (int i = 0; i < TB_COUNT(sizes); i++) {
        const TbPlanFile *made = tb_population_plan(sizes[i][0]);
        assert_int_equal(made->members, sizes[i][1]);
        assert_int_equal(tb_read_plan_file(tb_test_write(tb_test_folder(), "plan.json", made->text))->members,
                         sizes[i][1]);
    }
}

static void many_members_have_a_task_each_and_are_quicker_for_it(void **state) {
    (void)state;
    const TbMachinePlan *together = plan_for(SMALL, NULL, 2048), *alone = plan_for(SMALL, NULL, 1);
    assert_int_equal(together->target.members, 2048);
    TB_EACH(kernel, together->kernels) {
        if (kernel->domain) assert_int_equal(kernel->tasks, 1);
        TB_EACH_STEP(step, kernel) {
            assert_false(step->kind == TB_STEP_COMBINE && step->size > 1);
            assert_false(step->kind == TB_STEP_PACK && kernel->block->loop);
        }
    }
    assert_true(1.2 * tb_plan_seconds(together, NULL, &together->target) <
                tb_plan_seconds(alone, NULL, &together->target));
}

/* Each of these replays takes 2.7 GB, of a card's 80. */
static void members_that_cannot_fit_are_not_planned_for(void **state) {
    (void)state;
    const TbMachinePlan *plan = plan_for("specs/sac.lua", "capacity=100000000", 2048);
    assert_true(plan->arena_bytes > 2.5e9 && plan->arena_bytes < 3e9);
    assert_int_equal(plan->target.members, 16);
}

/* The tolerances are those of tests/compiler/program_test.c. Gives false if an action was a close call. */
static bool expect_agreement(const char *spec, const char *settings, const char *words, bool bf16) {
    TbOracle *oracle = tb_oracle_open(spec, settings, 1);
    oracle->bf16 = oracle->tf32 = bf16;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    if (spec == RANDOM && oracle->graph->environment && *tb_oracle_var(oracle, "metric.close_calls")->values > 0)
        return false;
    const char *plan =
        tb_test_write(tb_test_folder(), "plan.json", tb_format("{\"members\": 2048, \"prefer\": \"%s\"}", words));
    TbTestRun run = tb_test_train(TB_ON_CUDA, spec, "%s --plan %s --precision %s --seed 1 --warmup 0 --stop-after 1",
                                  settings, plan, bf16 ? "bf16" : "fp32");
    double room = bf16 ? 80 : 1;
    const char *wrong = tb_oracle_differences(oracle, run.folder, room * 1e-4, room * 3e-6);
    if (*wrong) fail_msg("%s\n%s", run.command, wrong);
    return true;
}

static void its_kernels_agree_with_the_interpreter(void **state) {
    (void)state;
    tb_test_brief_on_cuda(true);
    expect_agreement(CELLS, "program=6 layer=1 depth=1 width=64 horizon=8 segments=3", "cuts=whole warps=2", true);
    tb_test_brief_on_cuda(false);
}

static void so_do_many_more(void **state) {
    (void)state;
    tb_test_need_full();
    int compared = 0;
    for (int program = 1; program <= 12; program++) {
        const char *settings = tb_format("program=%d", program);
        expect_agreement(CELLS, settings, tb_format("values=registers warps=%d", 1 + program % 2), true);
        compared += expect_agreement(RANDOM, settings, "", program % 2);
    }
    assert_true(compared > 6);
    expect_agreement(TENSORS, "m=132 k=100 n=84", "", true);
    expect_agreement(SMALL, "horizon=8 minibatch=16 epochs=2", "", true);
}

int main(int count, char **arguments) {
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_study_is_planned_for_a_power_of_two),
        cmocka_unit_test(many_members_have_a_task_each_and_are_quicker_for_it),
        cmocka_unit_test(members_that_cannot_fit_are_not_planned_for),
        cmocka_unit_test(its_kernels_agree_with_the_interpreter),
        cmocka_unit_test(so_do_many_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
