/* Wide networks run a layer at a time on tensor cores, agree with the interpreter, and move the bytes that are planned.
 *
 * To try other programs, give a range and any overrides and words of a schedule:
 * build/tests/compiler/wide_test 100 120 "width=50" "cuts=products". */
#include <stdlib.h>
#include <string.h>

#include "oracle/oracle.h"
#include "plan/fragments.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

enum { SHOWN_BYTES = 900, SMALL_SHARED_BYTES = 99 * 1024 };
static const char SPEC[] = "tests/compiler/random_wide.lua";

/* As for any bf16 plan, relative to a buffer's largest value. */
static const double RELATIVE = 8e-3, ABSOLUTE = 2.4e-4;

typedef struct {
    int first, last;
} Programs;

static const Programs ORDINARY = {7, 8};
static const char *chosen_overrides = "";

/* At these small sizes other schedules are cheaper. */
static const char LAYERS[] = "cuts=layers lanes=64 groups=4 parts=2";
static const char *chosen_words = LAYERS;

static void assert_agreement(Programs programs, const char *more, const char *words, int ranks) {
    int wrong = 0;
    for (int program = programs.first; program <= programs.last; program++) {
        const char *overrides = tb_format("program=%d %s", program, more);
        TbOracle *oracle = tb_oracle_open(SPEC, overrides, 1);
        oracle->bf16 = oracle->tf32 = true;
        tb_oracle_run(oracle, TB_ENTRY_TRAIN);
        tb_oracle_close(oracle);
        TbTestRun run = tb_test_train(TB_ON_CUDA, SPEC,
                                      "GPUSIM_ARCH=%s %s --precision bf16 --warmup 0 --stop-after 1 "
                                      "--ranks %d %s",
                                      program % 2 ? "sm_89" : "sm_90", overrides, ranks, tb_test_prefer(words));
        const char *report = tb_oracle_differences(oracle, run.folder, RELATIVE, ABSOLUTE);
        if (*report) fprintf(stderr, "%s\n%.*s\n", run.command, SHOWN_BYTES, report);
        wrong += *report != '\0';
    }
    assert_int_equal(wrong, 0);
}

static void gradients_agree_with_the_interpreter(void **state) {
    assert_agreement(*(Programs *)*state, chosen_overrides, chosen_words, 1);
}

static void with_a_kernel_only_for_gradients_and_with_padded_sizes(void **state) {
    (void)state;
    assert_agreement((Programs){5, 5}, "segments=3 horizon=21", "cuts=gradients values=tiles", 1);
    assert_agreement((Programs){5, 5}, "segments=3 horizon=41 width=69", "cuts=layers", 1);
}

static const char RESIDENT[] = "cuts=products weights=resident width=2";

static void with_resident_weights_and_gradient_products_apart(void **state) {
    (void)state;
    assert_agreement((Programs){7, 7}, "", RESIDENT, 1);
    assert_agreement((Programs){4, 4}, "width=136", "cuts=products weights=streamed width=4 groups=4", 1);
}

static void in_parts_on_two_ranks(void **state) {
    (void)state;
    tb_test_need_full();
    tb_test_need_ranks(TB_ON_CUDA, 2);
    assert_agreement((Programs){8, 8}, "segments=8 accumulate=2", LAYERS, 2);
}

/* A task has room for four segments and takes two. The next ones are the other rank's. */
static void a_task_reads_only_its_own_samples(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CUDA, 2);
    assert_agreement((Programs){5, 5}, "segments=4 horizon=48", LAYERS, 2);
}

static void many_more(void **state) {
    (void)state;
    tb_test_need_full();
    assert_agreement((Programs){1, 16}, "", LAYERS, 1);
    assert_agreement((Programs){1, 8}, "width=37 horizon=20", LAYERS, 1);
    assert_agreement((Programs){1, 8}, "width=100", LAYERS, 1);
    assert_agreement((Programs){1, 8}, "width=90", "cuts=products weights=resident", 1);
    tb_test_need_ranks(TB_ON_CUDA, 2);
    assert_agreement((Programs){1, 6}, "segments=8", LAYERS, 2);
}

static const TbMachinePlan *plan_of(int program, const char *words) {
    const TbGraph *graph = tb_test_graph(SPEC, tb_format("program=%d", program));
    const TbMachinePlan *plan =
        tb_plan_as(graph, tb_class_target(TB_SMALL_CARDS), true, &(TbSchedule){.preferred = words});
    tb_check_plan(plan);
    return plan;
}

static void many_programs_can_be_planned(void **state) {
    (void)state;
    for (int program = 1; program <= 60; program++)
        assert_true(tb_most_shared_bytes(plan_of(program, program % 4 ? LAYERS : NULL)) <= SMALL_SHARED_BYTES);
}

/* A change to the generator or to the planner could otherwise leave the comparison with nothing hard. */
static void the_ordinary_programs_reach_the_hard_cases(void **state) {
    (void)state;
    int shared = 0, ragged = 0, scans = 0, shallow = 0, sums = 0, splits = 0, gradients = 0, slices = 0;
    for (int program = ORDINARY.first; program <= ORDINARY.last; program++) {
        const TbMachinePlan *plan = plan_of(program, LAYERS);
        TB_EACH(kernel, plan->kernels) {
            const TbStep *first = kernel->sections.items[0]->steps.items[0];
            gradients += first->kind == TB_STEP_GRADIENT && first->piece < first->size;
            if (!kernel->slice_width) continue;
            shared += kernel->across > 1;
            ragged += kernel->domain->rows % kernel->rows != 0;
            TB_EACH(pass, kernel->fragments->passes)
                TB_EACH(operation, pass->operations) {
                    slices += operation->kind == TB_DO_STREAM && operation->results.count > 1;
                    scans += operation->kind == TB_DO_SCAN && operation->passes_on;
                    shallow += operation->kind == TB_DO_MULTIPLY;
                    sums += operation->kind == TB_DO_SUM;
                    splits += operation->kind == TB_DO_READ && operation->buffer->layout.kind == TB_LAYOUT_SPLIT;
                }
        }
    }
    assert_true(shared && ragged && scans && shallow);
    assert_true(sums && splits && gradients && slices);

    int resident = 0;
    const TbMachinePlan *apart = plan_of(7, RESIDENT);
    TB_EACH(kernel, apart->kernels)
        if (kernel->slice_width)
            TB_EACH(cell, kernel->fragments->cells) resident += cell->kind == TB_CELL_COLUMNS && cell->first;
    assert_true(resident && apart->kernels.count > plan_of(7, LAYERS)->kernels.count);
}

/* Breakout at 512 x 4, with an optimizer that the simulator can afford. Its traffic does not depend on the batch. */
static const char *wide_breakout(void) {
    const char *text = tb_test_read("specs/breakout.lua"), *muon = strstr(text, "Muon{");
    return tb_format("%s hidden=512 layers=4 horizon=64 minibatches=1",
                     tb_test_spec(tb_format("%.*sSGD%s", (int)(muon - text), text, muon + strlen("Muon")), NULL));
}

/* What the kernels between the rollout and the optimizer move for each sample, by the plan's count. */
static double planned_bytes(const char *spec, const char *more) {
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, TB_OPTIMISED_CUDA "explain %s %s", spec, more);
    tb_assert_status(run, 0);
    double bytes = 0;
    size_t index;
    json_t *kernel;
    json_array_foreach(json_object_get(run.json, "kernels"), index, kernel) {
        assert_true(tb_test_number(kernel, "spill_bytes") == 0);
        if (!strstr(tb_test_string(kernel, "name"), "rollout")) bytes += tb_test_number(kernel, "sample_bytes");
    }
    return bytes;
}

/* With the cuts that a large minibatch gets. */
static double simulated_bytes(const char *spec, int minibatch) {
    const char *report = tb_test_path("report.json");
    TbTestRun run = tb_test_tabula(TB_ON_CUDA,
                                   "GPUSIM_REPORT=%s train %s envs=4 minibatch=%d --warmup 0 "
                                   "--stop-after 1 --out %s %s",
                                   report, spec, minibatch, tb_test_path("run"), tb_test_prefer("cuts=products"));
    tb_assert_status(run, 0);
    return tb_test_number(tb_test_json_file(report), "distinct_global_bytes");
}

static void the_plan_counts_the_traffic_that_the_simulator_sees(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = wide_breakout();
    double planned = planned_bytes(spec, "envs=4096 minibatch=65536 --arch sm_90");
    double simulated = (simulated_bytes(spec, 256) - simulated_bytes(spec, 128)) / 128;
    print_message("%.0f bytes a sample planned, and %.0f simulated\n", planned, simulated);
    assert_true(planned < 80e3);
    tb_assert_near(simulated, planned, 0.02 * planned);
}

static void no_architecture_spills_or_moves_more(void **state) {
    (void)state;
    tb_test_need_cuda();
    tb_test_need_full();
    static const int architectures[] = {80, 86, 89, 100, 120};
    for (int i = 0; i < TB_COUNT(architectures); i++)
        assert_true(planned_bytes("specs/breakout.lua hidden=512 layers=4 horizon=64 envs=4096 minibatch=65536",
                                  tb_format("--arch sm_%d", architectures[i])) < 80e3);
}

int main(int count, char **arguments) {
    Programs programs = ORDINARY;
    if (count > 2) programs = (Programs){(int)strtol(arguments[1], NULL, 10), (int)strtol(arguments[2], NULL, 10)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ordinary_programs_reach_the_hard_cases),
        cmocka_unit_test(many_programs_can_be_planned),
        cmocka_unit_test_prestate(gradients_agree_with_the_interpreter, &programs),
        cmocka_unit_test(with_a_kernel_only_for_gradients_and_with_padded_sizes),
        cmocka_unit_test(with_resident_weights_and_gradient_products_apart),
        cmocka_unit_test(in_parts_on_two_ranks),
        cmocka_unit_test(a_task_reads_only_its_own_samples),
        cmocka_unit_test(the_plan_counts_the_traffic_that_the_simulator_sees),
        cmocka_unit_test(no_architecture_spills_or_moves_more),
        cmocka_unit_test(many_more),
    };
    if (count > 3) chosen_overrides = arguments[3];
    if (count > 4) chosen_words = arguments[4];
    if (count > 2) cmocka_set_test_filter("gradients_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
