/* What a CPU plan costs in memory, and how many threads it can use. */
#include <string.h>

#include "compiler.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

static const TbPlan *yardstick_plan(const char *override) {
    TbCompileOptions options = {
        .trace = {.spec = "specs/yardstick.lua", .root = ".", .overrides = &override, .override_count = 1}};
    const TbPlan *plan = tb_compile(&options).program.plans;
    while (plan->processor != TB_CPU) plan++;
    return plan;
}

static int training_tasks(const TbPlan *plan) {
    const TbKernel *largest = NULL;
    for (const TbKernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++)
        if (strstr(kernel->name, "minibatch") && (!largest || kernel->flops > largest->flops)) largest = kernel;
    return largest ? largest->tasks : 0;
}

/* That leaves 5 MB of 40 for the binary, the C library and rounding to huge pages. */
static void width_256_on_two_threads_fits_in_35_mb(void **state) {
    (void)state;
    const TbPlan *plan = yardstick_plan("hidden=256");
    assert_in_range(plan->arena_bytes + 2 * plan->workspace_bytes, 1, 35000000);
}

static void tasks_grow_with_the_minibatch(void **state) {
    (void)state;
    assert_int_equal(training_tasks(yardstick_plan("minibatch=8192")), 32);
    assert_int_equal(training_tasks(yardstick_plan("minibatch=65536")), 128);
}

/* Eight tasks could each take some of its steps, but only as tiles of one row, which waste most of a core. */
static void a_minibatch_of_one_segment_runs_along_time(void **state) {
    (void)state;
    const TbGraph *graph = tb_test_graph("tests/bench/small_ppo.lua", "");
    const TbMachinePlan *plan = tb_plan(graph, tb_class_target(TB_FP32_CPUS), true);
    TB_EACH(kernel, plan->kernels)
        if (kernel->domain && kernel->domain->parent) assert_true(kernel->along_time);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(width_256_on_two_threads_fits_in_35_mb),
                                       cmocka_unit_test(tasks_grow_with_the_minibatch),
                                       cmocka_unit_test(a_minibatch_of_one_segment_runs_along_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
