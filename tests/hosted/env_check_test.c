/* What `tabula check` says of an environment, for each mistake that ledger.h can make. */
#include "interop/python.h"
#include "walker.h"

/* With no rollout, the checks that follow the environment's own are quick. */
static const char *spec_without_rollout(const char *name) {
    return tb_test_spec(tb_format("steps = 9\nenv = Env('%s')\ncount = Var({ 1 }, 0)\n"
                                  "function train() count:set(count + 1) end\n",
                                  name),
                        NULL);
}

static TbTestRun check(const char *fault) {
    TbPath header;
    assert_non_null(realpath("tests/hosted/ledger.h", header.text));
    return tb_test_tabula(TB_ON_CPU, "FAULT=%s check %s", fault, spec_without_rollout(header.text));
}

/* The first failure is `line`. */
static void expect_failure(TbTestRun run, const char *line) {
    tb_assert_status(run, 1);
    const char *expected = tb_format("FAIL  the environment %s", line);
    tb_assert_contains(run.output, expected);
    assert_ptr_equal(strstr(run.output, "FAIL"), strstr(run.output, expected));
    assert_true(json_is_false(json_object_get(run.json, "passed")));
}

static void a_sound_environment_passes_and_is_timed(void **state) {
    (void)state;
    TbTestRun run = check("none");
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "in 2048 random steps, which ended 292 episodes");
    tb_assert_contains(run.output, "1 of its 2 elements never varied, of which 1 stayed zero; the first is 1");
    tb_assert_contains(run.output, "agent steps a second on one thread");
    tb_assert_contains(run.output, "ok    the fused and unfused plans agree");
    assert_true(tb_test_number(run.json, "env_sps") > 0);
    assert_string_equal(tb_test_string(run.json, "device"), "cpu");
}

static void the_other_checks_pass_with_and_without_saving(void **state) {
    tb_test_need_full();
    for (int saves = 0; saves <= 1; saves++) {
        const char *spec = walker("ledger.h", saves ? "{ saves = true }" : "{}");
        TbTestRun run = tb_test_tabula(tb_test_device(state), "check %s envs=4", spec);
        tb_assert_status(run, 0);
        assert_int_equal(strstr(run.output, "a restart from the checkpoint") != NULL, saves);
    }
}

static void what_training_cannot_survive_ends_the_check(void **state) {
    (void)state;
#define BOUNDS "writes nothing out of bounds: it wrote "
#define FINITE "gives finite observations and rewards, and a legal action: "
    static const char *const faults[][2] = {
        {"past_observation", BOUNDS "past the end of the observation, at index 2 of 2, at step 8"},
        {"before_observation", BOUNDS "before the start of the observation"},
        {"past_mask", BOUNDS "past the end of the mask, at index 2 of 2"},
        {"past_rewards", BOUNDS "past the end of the rewards, at index 1 of 1, at step 9"},
        {"past_metrics", BOUNDS "past the end of the metrics, at index 1 of 1, at step 6"},
        {"past_env", BOUNDS "past the end of its Env"},
        {"observation", FINITE "element 1 of agent 0's observation is NaN"},
        {"reward", FINITE "agent 0's reward is an infinity, at step 9"},
        {"action", FINITE "agent 0 has no legal action in head 0"},
        {"crash", "runs without crashing: it crashed with signal 6 (Aborted) at step 9"},
        {"exit", "runs without crashing: it ended the process with status 0 at step 9"},
    };
    for (int i = 0; i < TB_COUNT(faults); i++) {
        TbTestRun run = check(faults[i][0]);
        expect_failure(run, faults[i][1]);
        assert_null(strstr(run.output, "warmups"));
        assert_true(json_is_null(json_object_get(run.json, "env_sps")));
    }
}

static void an_unwritten_observation_is_told_from_zeros(void **state) {
    (void)state;
    expect_failure(check("unwritten"), "writes its observation: no element of it was ever written");
    tb_assert_contains(check("zero").output, "ok    the environment writes its observation: 2 of its 2 elements never");
}

static void state_outside_the_seed_is_found(void **state) {
    (void)state;
    expect_failure(check("global"), "gives the same episodes from the same seed: the reward differs after 1 steps");
    if (strstr(TB_CC, "-fsanitize")) return; /* which has a heap and a stack of its own */
    expect_failure(check("heap"), "reads no uninitialised memory: the observation differs after 0 steps");
    expect_failure(check("stack"), "reads no uninitialised memory: the observation differs after 0 steps");
}

static void a_fused_header_is_checked_too(void **state) {
    (void)state;
    expect_failure(tb_test_tabula(TB_ON_CPU, "check %s", walker("swing.h", "{ seen = 3 }")),
                   BOUNDS "past the end of the observation, at index 2 of 2, at its first reset");
}

static void agents_whose_steps_would_race_are_found(void **state) {
    (void)state;
    static const char *const places[] = {"byte 44 of Env", "agent 0's reward"};
    TbPath header;
    assert_non_null(realpath("tests/envs/throng.h", header.text));
    for (int race = 1; race <= 2; race++) {
        const char *spec = tb_format("steps = 9\nenv = Env('%s', { agents = 5, race = %d })\ncount = Var({ 1 }, 0)\n"
                                     "function train() count:set(count + 1) end\n",
                                     header.text, race);
        expect_failure(
            tb_test_tabula(TB_ON_CPU, "check %s", tb_test_spec(spec, NULL)),
            tb_format("can step its agents at the same time: in pass 1 of env_agent_step, %s depends on what "
                      "another agent's call wrote, at step 0",
                      places[race - 1]));
    }
}

static void gymnasiums_are_checked_through_their_backend(void **state) {
    (void)state;
    tb_test_need_full();
    need_gymnasium();
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "check %s", spec_without_rollout("gym:CartPole-v1"));
    tb_assert_status(run, 0);
    assert_true(tb_test_number(run.json, "env_sps") > 0);
    run = tb_test_tabula(TB_ON_CPU, "PYTHONPATH=tests/interop check %s",
                         spec_without_rollout("gym:small_envs:Unseeded-v0"));
    expect_failure(run, "gives the same episodes from the same seed: the reward differs after 1 steps");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_environment_passes_and_is_timed),
        TB_TEST_ON_BOTH(the_other_checks_pass_with_and_without_saving),
        cmocka_unit_test(what_training_cannot_survive_ends_the_check),
        cmocka_unit_test(an_unwritten_observation_is_told_from_zeros),
        cmocka_unit_test(state_outside_the_seed_is_found),
        cmocka_unit_test(a_fused_header_is_checked_too),
        cmocka_unit_test(agents_whose_steps_would_race_are_found),
        cmocka_unit_test(gymnasiums_are_checked_through_their_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
