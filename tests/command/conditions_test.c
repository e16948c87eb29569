/* What `check`, `explain`, `--profile` and `tune` make of work that runs only once a condition holds. */
#include <string.h>

#include "support/harness.h"

/* `late` learns from iteration 21, by a loss that would divide by 0 in iteration 20, and `rare` in every other one from
 * 22. Only the gradient of `late` needs a cosine. */
static const char LATE[] =
    "hp = Hyper{ last = 1e9 }\n"
    "steps = 60\n"
    "early, late, rare, never = Param({}, 1), Param(8, uniform(-1, 1)), Param({}, 1), Param({}, 1)\n"
    "count, a, b, c, d = Var({}), SGD{ lr = 0.01 }, Adam{ lr = 0.01 }, SGD{ lr = 0.01 }, SGD{ lr = 0.01 }\n"
    "function train()\n"
    "  count:set(count + 1); a:step(early ^ 2)\n"
    "  when(count:gt(20), function()\n"
    "    b:step(sum(sin(late)) / (count - 20))\n"
    "    when((count % 2):eq(0), function() c:step(rare ^ 2) end)\n"
    "  end)\n"
    "  when(count:gt(hp.last), function() d:step(never ^ 2) end)\n"
    "end\n";

static TbTestRun run_on_late(TbTestDevice device, const char *before, const char *after, int status) {
    TbTestRun run = tb_test_tabula(device, "%s %s %s", before, tb_test_spec(LATE, NULL), after);
    tb_assert_status(run, status);
    return run;
}

static void a_check_reaches_what_it_can_and_names_the_rest(void **state) {
    TbTestRun run = run_on_late(tb_test_device(state), "check", "", 0);
    static const char *const lines[] = {
        "the condition of spec line 7 first holds in iteration 21",
        "the condition of spec line 9 first holds in iteration 22",
        "NOT CHECKED: all that runs under the condition of spec line 11: it never held in the first 60 iterations",
        "ok    a warmup that is long enough",
        "ok    the gradient of 'early'",
        "ok    the gradient of 'late'",
        "ok    the gradient of 'rare'",
        "NOT CHECKED: the gradient of 'never'",
        "ok    the fused and unfused plans agree where the condition of spec line 7",
        "ok    the fused and unfused plans agree where the condition of spec line 9",
        "some work was NOT CHECKED\n"};
    for (int i = 0; i < TB_COUNT(lines); i++) tb_assert_contains(run.output, lines[i]);
    assert_null(strstr(run.output, "ok    the gradient of 'never'"));
    assert_null(strstr(run.output, "all checks passed"));
    assert_int_equal(json_array_size(json_object_get(run.json, "unchecked")), 3);
}

/* The planted cosine is a little wrong, and more so at each call in a process, which no trial can then repeat. */
static void faults_in_conditional_work_fail_the_check(void **state) {
    (void)state;
    const char *fault = tb_test_write(tb_test_folder(), "fault.h",
                                      "#include <tabula/cpu/cpu.h>\nstatic float drift = 1.03f;\n"
                                      "#define tb_cos(x) (tb_cos(x) * (drift += 1e-3f))\n");
    TbTestRun run = run_on_late(TB_ON_CPU, tb_format("'TABULA_CFLAGS=-O0 -include %s' check", fault), "last=30", 1);
    tb_assert_contains(run.output, "FAIL  the gradient of 'late'");
    tb_assert_contains(run.output, "FAIL  NaN in all scratch");
    tb_assert_contains(run.output, "ok    the gradient of 'never'");
    assert_null(strstr(run.output, "NOT CHECKED"));
}

static void explain_gives_each_kernel_its_conditions(void **state) {
    (void)state;
    TbTestRun run = run_on_late(TB_ON_CPU, "explain", "", 0);
    tb_assert_contains(run.output, "if the condition of line 7 holds; if the condition of line 9 holds; cut:");
    tb_assert_contains(run.output, "Every iteration updates early\n");
    tb_assert_contains(run.output, "The work under the condition of line 9 updates rare\n");
    tb_assert_contains(run.output, "\"conditions\": [7, 9]");
}

static void a_profile_times_only_the_launches_that_ran(void **state) {
    TbTestRun run =
        run_on_late(tb_test_device(state), "train", tb_format("--profile --out %s", tb_test_path("run")), 0);
    tb_assert_contains(run.output, "spec line 7 held 100% of the time from iteration 21");
    tb_assert_contains(run.output, "spec line 9 held 51.3% of the time from iteration 22"); /* 20 of 39 */
    tb_assert_contains(run.output, "spec line 11 never held");
}

static void tuning_says_what_it_could_not_time(void **state) {
    (void)state;
    TbTestRun run = run_on_late(TB_ON_CPU, "tune", tb_format("--candidates 1 -o %s", tb_test_path("plan.json")), 0);
    tb_assert_contains(run.errors, "spec line 11 never held in 60 iterations, so its kernels are not timed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_check_reaches_what_it_can_and_names_the_rest),
        cmocka_unit_test(faults_in_conditional_work_fail_the_check),
        cmocka_unit_test(explain_gives_each_kernel_its_conditions),
        TB_TEST_ON_BOTH(a_profile_times_only_the_launches_that_ran),
        cmocka_unit_test(tuning_says_what_it_could_not_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
