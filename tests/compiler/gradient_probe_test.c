/* The gradients and the replay in `tabula check`: they pass a sound spec, and fail on planted faults. */
#include <string.h>

#include "support/harness.h"

/* A `detach` on the way to the loss, two losses, corners with ties, and a parameter whose gradient is 0. */
static const char SOUND[] = "hp = Hyper{ noise = 0.0 }\n"
                            "steps = 1000\n"
                            "env = Env('env.h')\n"
                            "memory, actor, critic = MinGRU(5), Actor(env), Linear(1)\n"
                            "tied, idle = Param({ 3 }, 0), Param({ 2 }, 1)\n"
                            "function policy(obs)\n"
                            "  local h = memory(obs + hp.noise * rand(obs))\n"
                            "  return actor(h), critic(h)\n"
                            "end\n"
                            "rollout = Rollout{ env = env, policy = policy, envs = 6, horizon = 4 }\n"
                            "optimizer = SGD{ lr = 0.1 }\n"
                            "function train()\n"
                            "  for b in rollout():minibatches{ size = 12 } do\n"
                            "    local pi, value = policy(b.obs)\n"
                            "    local gain = min(pi:log_prob(b.action) * detach(value), b.reward)\n"
                            "    optimizer:step(mean(abs(value:next(0) - b.reward) - gain) + amax(value))\n"
                            "  end\n"
                            "  gradients(amax(tied) + sum(idle - idle))\n"
                            "end\n";

static const char WAVES[] = "steps = 10\n"
                            "curved, straight = Param({ 40 }, uniform(-1, 1)), Param({ 3 }, 0.5)\n"
                            "optimizer = SGD{ lr = 0.01 }\n"
                            "function train() optimizer:step(mean(sin(curved)) + sum(straight ^ 2)) end\n";

static const char *sound_spec(void) { return tb_test_spec(SOUND, tb_test_read("tests/oracle/drift.h")); }

static void a_sound_spec_passes(void **state) {
    static const char *const names[] = {"memory.gates.weight", "actor.weight", "actor.bias", "critic.weight",
                                        "critic.bias",         "tied",         "idle"};
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    TbTestRun run = tb_test_tabula(tb_test_device(state), "check %s", sound_spec());
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "ok    replaying the policy");
    for (int i = 0; i < TB_COUNT(names); i++)
        tb_assert_contains(run.output, tb_format("ok    the gradient of '%s' matches", names[i]));
    const char *excused = strstr(run.output, "as near as fp32 can tell");
    assert_true(excused && excused > strstr(run.output, "'idle'"));
}

static void a_policy_that_cannot_be_replayed_fails(void **state) {
    (void)state;
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "check %s noise=0.01", sound_spec());
    tb_assert_status(run, 1);
    tb_assert_contains(run.output, "FAIL  replaying the policy");
    tb_assert_contains(run.output, "ok    the gradient of 'actor.weight'");
}

/* Only the gradient of the sine needs a cosine. */
static void a_gradient_that_is_a_little_wrong_fails(void **state) {
    (void)state;
    const char *fault = tb_test_write(tb_test_folder(), "fault.h",
                                      "#include <tabula/cpu/cpu.h>\n#define tb_cos(x) (tb_cos(x) * 1.03f)\n");
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "'TABULA_CFLAGS=-O0 -include %s' check %s", fault, tb_test_spec(WAVES, NULL));
    tb_assert_status(run, 1);
    tb_assert_contains(run.output, "FAIL  the gradient of 'curved'");
    tb_assert_contains(run.output, "ok    the gradient of 'straight'");
    assert_true(json_is_false(json_object_get(run.json, "passed")));
}

static void a_gradient_that_is_missing_fails(void **state) {
    (void)state;
    const char *fault =
        tb_test_write(tb_test_folder(), "fault.h", "#include <tabula/cpu/cpu.h>\n#define tb_cos(x) ((x) * 0.0f)\n");
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "'TABULA_CFLAGS=-O0 -include %s' check %s", fault, tb_test_spec(WAVES, NULL));
    tb_assert_status(run, 1);
    tb_assert_contains(run.output, "FAIL  the gradient of 'curved'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_sound_spec_passes),
        cmocka_unit_test(a_policy_that_cannot_be_replayed_fails),
        cmocka_unit_test(a_gradient_that_is_a_little_wrong_fails),
        cmocka_unit_test(a_gradient_that_is_missing_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
