/* `train --profile`. Times are only required to exist, and to belong to the right kernels. */
#include <string.h>

#include "support/toy.h"

static TbTestRun train(TbTestDevice device, const char *words) {
    TbTestRun run = tb_toy_run(device, "", "train --out %s %s", tb_test_path("run"), words);
    tb_assert_status(run, 0);
    return run;
}

static void a_profile_lists_the_kernels_and_changes_no_result(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun plain = train(device, ""), run = train(device, "--profile");
    assert_string_equal(tb_test_string(run.json, "state_hash"), tb_test_string(plain.json, "state_hash"));
    tb_assert_near(tb_test_number(run.json, "mean_return"), TB_TOY_ITERATIONS, 0);
    assert_null(json_object_get(plain.json, "profile"));

    const json_t *profile = json_object_get(run.json, "profile");
    TbText listed = {0};
    double shares = 0;
    for (size_t i = 0; i < json_array_size(profile); i++) {
        const json_t *kernel = json_array_get(profile, i);
        tb_print(&listed, "%s %g;", tb_test_string(kernel, "name"), tb_test_number(kernel, "launches"));
        tb_assert_contains(run.output, tb_format("\n%s ", tb_test_string(kernel, "name")));
        assert_true(tb_test_number(kernel, "seconds") > 0);
        shares += tb_test_number(kernel, "share");
    }
    assert_string_equal(tb_string(&listed), "toy_act 1;toy_update 6;toy_finish 1;");
    tb_assert_near(shares, 1, 1e-9);
    assert_int_equal(json_array_size(json_object_get(train(device, "--profile --stop-after 0").json, "profile")), 0);
}

/* More launches than CUDA has events for, with the first and last kernels in different batches. */
static void a_long_iteration_is_timed_to_its_end(void **state) {
    TbProgram program = tb_toy_program();
    TbPlan *plans = TB_NEW(TbPlan, program.plan_count);
    for (int i = 0; i < program.plan_count; i++) {
        plans[i] = program.plans[i];
        TbLaunchList *schedule = &plans[i].entries[TB_ENTRY_TRAIN];
        TbLaunch *launches = TB_NEW(TbLaunch, schedule->count);
        memcpy(launches, schedule->launches, schedule->count * sizeof *launches);
        launches[1].count = 200;
        schedule->launches = launches;
    }
    program.plans = plans;
    TbSessionOptions options = tb_toy_options(tb_test_device(state));
    options.profile = true;
    TbSession session = tb_toy_open(&program, options);
    TbError error;
    tb_assert_ok(tb_session_iterate(&session, 1, &error));
    TbText timed = {0};
    for (int i = 0; i < session.plan->kernel_count; i++)
        if (session.times[i].seconds > 0) tb_print(&timed, "%s;", session.plan->kernels[i].name);
    assert_string_equal(tb_string(&timed), "toy_act;toy_update;toy_finish;");
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_profile_lists_the_kernels_and_changes_no_result),
        TB_TEST_ON_BOTH(a_long_iteration_is_timed_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
