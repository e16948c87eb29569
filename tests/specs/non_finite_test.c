/* State that goes wrong where no loss and no parameter shows it, and state that is infinite by design. */
#include <math.h>

#include "support/harness.h"

/* `grown` is multiplied by hp.growth in each iteration. `highest` and its copy are minus infinity unless hp.lifted. */
static const char SPEC[] =
    "hp = Hyper{ growth = 1.0, lifted = 0.0, poison = 0.0 }\n"
    "steps = 8 * 4\n"
    "env, actor = Env('env.h'), Linear(2)\n"
    "grown, highest, copied = Var({}, 1), Var({}, -math.huge), Var({})\n"
    "local function logits(obs) return where(arange(2), actor(obs), -math.huge) end\n"
    "local function policy(obs) return Categorical(logits(obs)), 0 end\n"
    "rollout, archive = Rollout{ env = env, envs = 2, horizon = 2, policy = policy }, Archive(2)\n"
    "function train()\n"
    "  local r = rollout()\n"
    "  archive:add(r, { logits = logits(r.obs) + sqrt(-hp.poison) })\n"
    "  metric('kept', mean(exp(archive:batch().logits)))\n"
    "  grown:set(grown * hp.growth)\n"
    "  copied:set(min(highest, 0))\n"
    "  highest:set(max(highest, where(hp.lifted, grown * grown, -math.huge)))\n"
    "end\n";

static TbTestRun train(void **state, const char *words, int status) {
    static const char *spec;
    if (!spec) spec = tb_test_spec(SPEC, tb_test_read("tests/specs/inputs/clockwork.h"));
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(tb_test_device(state), "train %s --out %s %s", spec, folder, words);
    tb_assert_status(run, status);
    run.folder = folder;
    return run;
}

static void infinities_that_the_spec_writes_are_saved(void **state) {
    const char *folder = train(state, "", 0).folder;
    assert_true(tb_test_tensor(folder, "highest").values[0] == -INFINITY);
    assert_true(tb_test_tensor(folder, "copied").values[0] == -INFINITY);
}

static void a_variable_that_overflows_stops_the_run_and_is_not_saved(void **state) {
    TbTestRun run = train(state, "growth=1e8 --checkpoint-every 3", 4);
    tb_assert_contains(run.errors, "diverged: 'grown' holds an infinity (spec line 4) after iteration 6");
    tb_assert_contains(run.errors, "it began in iteration 5");
    tb_assert_near(tb_test_tensor(run.folder, "grown").values[0], 1e24, 1e18);
    assert_false(tb_test_exists(tb_format("%s/checkpoints/00000006.safetensors", run.folder)));
}

static void a_buffer_may_hold_only_what_is_meant(void **state) {
    tb_assert_contains(train(state, "growth=1e3 lifted=1", 4).errors, "'highest' holds an infinity");
    tb_assert_contains(train(state, "poison=1", 4).errors, "logits' holds NaN");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(infinities_that_the_spec_writes_are_saved),
        TB_TEST_ON_BOTH(a_variable_that_overflows_stops_the_run_and_is_not_saved),
        TB_TEST_ON_BOTH(a_buffer_may_hold_only_what_is_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
