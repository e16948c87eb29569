/* The CUDA driver as the runtime uses it: its ABI, its graphs, and each of its calls failing. */
#include <string.h>

#include "failed_calls.h"
#include "support/toy.h"

#ifdef TB_HAVE_CUDA
#include <cudaTypedefs.h>
#define SAME_SIGNATURE(name, version, parameters) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(((TbDriver *)0)->name), PFN_cu##name##_v##version), #name);
#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
TB_DRIVER_FUNCTIONS(SAME_SIGNATURE)
TB_DRIVER_CONSTANTS(SAME_VALUE)
#endif

typedef struct {
    TbTestRun run;
    json_t *report;
} Simulated;

static Simulated simulate(const char *variables, const char *words) {
    tb_test_need_simulator();
    const char *report = tb_test_path("report.json"), *folder = tb_test_path("run");
    TbTestRun run =
        tb_toy_run(TB_ON_CUDA, tb_format("GPUSIM_REPORT=%s %s", report, variables), "train --out %s %s", folder, words);
    run.folder = folder;
    return (Simulated){run, tb_test_json_file(report)};
}

static void expect_failure(Simulated result, const char *cause) {
    tb_assert_status(result.run, 3);
    tb_assert_contains(result.run.errors, cause);
    if (tb_test_number(result.report, "leaked_handles") != 0) fail_msg("%s leaked", result.run.command);
}

static void an_iteration_is_one_graph_launch(void **state) {
    (void)state;
    Simulated with = simulate("", ""), without = simulate("", "--no-graphs");
    tb_assert_status(with.run, 0);
    tb_assert_near(tb_test_number(with.report, "graph_launches"), TB_TOY_ITERATIONS, 0);
    tb_assert_near(tb_test_number(with.report, "leaked_handles"), 0, 0);
    tb_assert_near(tb_test_number(without.report, "graph_launches"), 0, 0);
    tb_assert_near(tb_test_number(without.report, "kernel_launches"), 1 + 8 * TB_TOY_ITERATIONS, 0);
    assert_string_equal(tb_test_string(with.run.json, "state_hash"), tb_test_string(without.run.json, "state_hash"));
}

static void a_failed_capture_names_the_call_and_the_graph(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"cuStreamBeginCapture:1", "graph 'train': cuStreamBeginCapture failed"},
        {"cuLaunchKernel:12", "graph 'train': cuLaunchKernel failed"}, /* after init's one and warmup's eight */
        {"cuStreamEndCapture:1", "graph 'train': cuStreamEndCapture failed"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        Simulated result = simulate(tb_format("GPUSIM_FAIL=%s", cases[i][0]), "");
        expect_failure(result, cases[i][1]);
        assert_false(tb_test_exists(result.run.folder));
    }
}

/* Training captures these only when it first evaluates, and then loses only a score. */
static void a_failed_capture_of_evaluation_is_named_too(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"cuStreamEndCapture:2", "graph 'evaluate_start': cuStreamEndCapture failed"},
        {"cuGraphInstantiateWithFlags:3", "graph 'evaluate': cuGraphInstantiateWithFlags failed"},
    };
    const char *hash = tb_test_string(simulate("", "").run.json, "state_hash");
    for (int i = 0; i < TB_COUNT(cases); i++) {
        Simulated result = simulate(tb_format("GPUSIM_FAIL=%s", cases[i][0]), "--checkpoint-every 2");
        tb_assert_status(result.run, 0);
        tb_assert_contains(result.run.errors, cases[i][1]);
        assert_string_equal(tb_test_string(result.run.json, "state_hash"), hash);
        tb_assert_near(tb_test_number(result.report, "leaked_handles"), 0, 0);
    }
}

static bool fails_cleanly(const char *call, int use, const char *words) {
    const char *report = tb_test_path("report.json");
    const char *out = strncmp(words, "train", 5) == 0 ? tb_format("--out %s", tb_test_path("run")) : "";
    TbTestRun run =
        tb_toy_run(TB_ON_CUDA, tb_format("GPUSIM_REPORT=%s GPUSIM_FAIL=%s:%d", report, call, use), "%s %s", words, out);
    bool reached = expect_named_if_reached(run, call), started = !reached || strcmp(call, "cuGetProcAddress") != 0;
    if (started && tb_test_number(tb_test_json_file(report), "leaked_handles") != (reached && releases(call)))
        fail_msg("%s leaked:\n%s", run.command, run.errors);
    return reached;
}

/* Fails a call's first use, its second, and so on, and gives the number of uses. */
static int fail_in_turn(const char *call, const char *words) {
    int uses = 0;
    while (fails_cleanly(call, uses + 1, words)) uses++;
    return uses;
}

static bool is_rare(const char *call) {
    return strstr(call, "ErrorName") || strstr(call, "SetLimit") || strstr(call, "Managed");
}

/* Under `--sanitize address`, this also shows that no path leaks the host's memory. */
static void every_failed_call_exits_3_and_leaks_nothing(void **state) {
    (void)state;
    const char *train = "train --stop-after 2";
    const char *evaluate = tb_format("eval %s --episodes 2", simulate("", "").run.folder);
    assert_int_equal(fail_in_turn("cuGetProcAddress", train), TB_COUNT(CALLS));
    for (int i = 0; i < TB_COUNT(CALLS); i++) {
        int uses = fail_in_turn(CALLS[i], train) + fail_in_turn(CALLS[i], evaluate);
        if (strstr(CALLS[i], "Event")) uses += fail_in_turn(CALLS[i], "train --stop-after 1 --profile");
        if (strstr(CALLS[i], "DtoD") || strstr(CALLS[i], "Graph") || strstr(CALLS[i], "cuMemAlloc"))
            uses += fail_in_turn(CALLS[i], "train --steps 432"); /* two iterations, and then a burst */
        if (strstr(CALLS[i], "MemsetD32") || strstr(CALLS[i], "GetGlobal"))
            continue; /* which long_loops_test.c fails */
        if (!uses && !is_rare(CALLS[i]) && !is_for_ranks(CALLS[i])) fail_msg("no run called %s", CALLS[i]);
    }
}

static void too_little_memory_says_how_much_is_needed(void **state) {
    (void)state;
    expect_failure(simulate("GPUSIM_MEMORY=1048576 TOY_SPARE_BYTES=3145728", ""), "needs 3 MiB");
}

static void auto_prefers_cuda_and_says_why_it_takes_the_cpu(void **state) {
    (void)state;
    simulate("", ""); /* so that nothing is left to compile */
    TbTestRun run = simulate("", "--device auto").run;
    assert_string_equal(tb_test_string(run.json, "device"), "cuda");
    assert_string_equal(run.errors, "");
    static const char *const obstacles[][2] = {{"GPUSIM_FAIL=cuInit:1", "cuInit failed"},
                                               {"TABULA_NVRTC=./absent.so", "NVRTC was not found"}};
    for (int i = 0; i < TB_COUNT(obstacles); i++) {
        run = simulate(obstacles[i][0], "--device auto").run;
        assert_string_equal(tb_test_string(run.json, "device"), "cpu");
        tb_assert_contains(run.errors, tb_format("using the CPU: %s", obstacles[i][1]));
        expect_failure(simulate(obstacles[i][0], "--device cuda"), obstacles[i][1]);
    }
    expect_failure(simulate("GPUSIM_FAIL=cuStreamEndCapture:1", "--device auto"), "cuStreamEndCapture");
}

static void precision_follows_the_card(void **state) {
    (void)state;
    assert_string_equal(tb_test_string(simulate("GPUSIM_ARCH=sm_90", "").run.json, "precision"), "bf16");
    assert_string_equal(tb_test_string(simulate("GPUSIM_ARCH=sm_75", "").run.json, "precision"), "fp32");
    expect_failure(simulate("GPUSIM_ARCH=sm_75", "--precision bf16"), "needs sm_80 or later");
}

/* The loader stops at the first file of that name, so an empty one hides any real driver. */
static void cuda_without_a_driver_exits_3(void **state) {
    (void)state;
    const char *folder = tb_test_folder(), *variables = tb_format("LD_LIBRARY_PATH=%s", folder);
    tb_test_write(folder, "libcuda.so.1", "");
    TbTestRun run = tb_toy_run(TB_ON_CPU, variables, "train --device cuda --out %s/run", folder);
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, "no CUDA driver");
    run = tb_toy_run(TB_ON_CPU, variables, "train --device auto --out %s/run", folder);
    tb_assert_status(run, 0);
    tb_assert_contains(run.errors, "using the CPU: no CUDA driver");
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_iteration_is_one_graph_launch),
        cmocka_unit_test(a_failed_capture_names_the_call_and_the_graph),
        cmocka_unit_test(a_failed_capture_of_evaluation_is_named_too),
        cmocka_unit_test(every_failed_call_exits_3_and_leaks_nothing),
        cmocka_unit_test(too_little_memory_says_how_much_is_needed),
        cmocka_unit_test(auto_prefers_cuda_and_says_why_it_takes_the_cpu),
        cmocka_unit_test(precision_follows_the_card),
        cmocka_unit_test(cuda_without_a_driver_exits_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
