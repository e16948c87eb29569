/* The kernel for large weight gradients agrees with the interpreter, whatever its tiles and parts. */
#include "oracle/oracle.h"
#include "plan/plan.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

static const char SPEC[] = "tests/compiler/gradient_tiles.lua";
static const char LARGEST[] = "cuts=gradients side=256 parts=1 tail=4";

/* Both sides round the operands to bf16, so little is left but the order of the sums. */
static const double RELATIVE = 5e-4, ABSOLUTE = 1e-6;

static void assert_agreement(const char *arch, const char *overrides, const char *words) {
    TbOracle *oracle = tb_oracle_open(SPEC, overrides, 1);
    oracle->bf16 = true;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestRun run = tb_test_train(TB_ON_CUDA, SPEC, "GPUSIM_ARCH=%s %s --precision bf16 --warmup 0 --stop-after 1 %s",
                                  arch, overrides, tb_test_prefer(words));
    assert_string_equal(tb_oracle_differences(oracle, run.folder, RELATIVE, ABSOLUTE), "");
}

static void the_largest_tiles_agree(void **state) {
    (void)state;
    assert_agreement("sm_90", "", LARGEST);
}

static void a_small_card_adds_to_the_sums_of_earlier_launches(void **state) {
    (void)state;
    tb_test_need_full();
    assert_agreement("sm_89", "segments=12 accumulate=2", LARGEST);
    assert_agreement("sm_90", "segments=12 accumulate=2", "cuts=gradients side=64 parts=2");
}

static const TbKernelPlan *kernel_for(TbClass cards) {
    const TbGraph *graph = tb_test_graph(SPEC, "");
    const TbMachinePlan *plan = tb_plan_as(graph, tb_class_target(cards), true, &(TbSchedule){.preferred = LARGEST});
    TB_EACH(kernel, plan->kernels)
        if (!kernel->domain && tb_sums_gradients(kernel)) return kernel;
    fail_msg("no kernel sums large gradients");
    return NULL;
}

static void the_spec_reaches_the_hard_cases(void **state) {
    (void)state;
    int tallest = 0, widest = 0, several = 0, tails = 0;
    const TbKernelPlan *kernel = kernel_for(TB_LARGE_CARDS);
    TB_EACH(job, kernel->sections) {
        const TbStep *step = job->steps.items[0];
        tallest += step->tall == 256 && step->wide == 192;
        widest += step->tall == 192 && step->wide == 256;
        several += step->node->m > step->tall || step->node->n > step->wide;
        tails += step->piece < step->size;
    }
    assert_true(tallest && widest && several && tails);
    assert_true(kernel_for(TB_SMALL_CARDS)->shared_bytes <= (size_t)99 * 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spec_reaches_the_hard_cases),
        cmocka_unit_test(the_largest_tiles_agree),
        cmocka_unit_test(a_small_card_adds_to_the_sums_of_earlier_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
