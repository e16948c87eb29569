/* Slips as a command meets them: a setting out of its range by any road, a distribution that lacks a method, and a run
 * that began before its spec's slips were refused. */
#include <string.h>

#include "support/harness.h"

/* Its distribution has only what the manual asks for. */
#define OWN(sweep)                                                                                             \
    "hp = Hyper{ lr = 0.01, gamma = 0.9, entropy_coef = 0.01 }\n"                                              \
    "steps, env = 3 * 8, Env('cartpole')\n"                                                                    \
    "actor, critic = Actor(env), Linear(1)\n"                                                                  \
    "function policy(obs) local pi = actor(obs)\n"                                                             \
    "  return { sample = function() return pi:sample() end,\n"                                                 \
    "           log_prob = function(_, action) return pi:log_prob(action) end }, critic(obs) end\n"            \
    "optimizer = SGD{ lr = cosine_decay(hp.lr) }\n"                                                            \
    "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 4 }\n"                                 \
    "train = PPO{ rollout = rollout, optimizer = optimizer, gamma = hp.gamma, entropy_coef = hp.entropy_coef " \
    "}\n" sweep

static const char BAD_RATE[] = "spec.lua:7: SGD's option 'lr' must be at least 0 and finite, not -1, with lr=-1";

static void expect_refusal(TbTestRun run, const char *cause) {
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, cause);
}

static void a_run_holds_its_floats_to_their_ranges(void **state) {
    (void)state;
    const char *spec = tb_test_spec(OWN(""), NULL), *out = tb_test_path("run");
    const char *train = tb_format("train %s --out %s", spec, out);
    expect_refusal(tb_test_tabula(TB_ON_CPU, "%s", train), "no `entropy` method, so entropy_coef must be 0, not 0.01");
    expect_refusal(tb_test_tabula(TB_ON_CPU, "%s entropy_coef=0 lr=-1", train), BAD_RATE);
    assert_false(tb_test_exists(out));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s entropy_coef=0 --stop-after 1", train), 0);

    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s --resume lr=-1", train);
    expect_refusal(run, BAD_RATE);
    assert_null(strstr(run.errors, "compiling"));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s --resume", train), 0); /* with the run's own entropy_coef */
    assert_int_equal(tb_test_metric(out, "policy_loss").count, 3);

    tb_assert_status(tb_test_tabula(TB_ON_CPU, "eval %s --episodes 2", out), 0);
    expect_refusal(tb_test_tabula(TB_ON_CPU, "eval %s --greedy", out), "no `mode` method");
}

static void so_does_a_built_binary(void **state) {
    (void)state;
    const char *binary = tb_test_path("binary"), *out = tb_test_path("run");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s entropy_coef=0 -o %s", tb_test_spec(OWN(""), NULL), binary),
                     0);
    expect_refusal(tb_test_run(TB_ON_CPU, "%s train lr=-1 --device cpu --out %s", binary, out), BAD_RATE);
    expect_refusal(tb_test_run(TB_ON_CPU, "%s train gamma=1.01 --device cpu --out %s", binary, out), "from 0 to 1");
    assert_false(tb_test_exists(out));
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s train lr=0 gamma=1 --device cpu --out %s", binary, out), 0);
    expect_refusal(tb_test_run(TB_ON_CPU, "%s train lr=-1 --device cpu --out %s --resume", binary, out), BAD_RATE);
}

static void a_sweep_that_could_leave_a_range_never_starts(void **state) {
    (void)state;
    static const char *const specs[][2] = {
        {OWN("sweep = { lr = Uniform(-1, 1), gamma = Uniform(0, 1) }"), BAD_RATE},
        {OWN("sweep = { gamma = Choice{ 0.9, 99, 0.99 } }"), "with gamma=99, which the sweep may choose"},
        {OWN("sweep = { gamma = LogUniform(0.9, 1.5) }"), "with gamma=1.5"}};
    const char *out = tb_test_path("sweep");
    for (int i = 0; i < TB_COUNT(specs); i++) {
        const char *spec = tb_test_spec(specs[i][0], NULL);
        expect_refusal(tb_test_tabula(TB_ON_CPU, "sweep %s entropy_coef=0 --trials 1 --out %s", spec, out),
                       specs[i][1]);
        assert_false(tb_test_exists(out));
    }
    /* The command line pins the setting, so its range is not used. */
    const char *spec = tb_test_spec(specs[0][0], NULL);
    tb_assert_status(
        tb_test_tabula(TB_ON_CPU, "sweep %s entropy_coef=0 lr=0 --metric value_loss --trials 1 --out %s", spec, out),
        0);
}

static void a_run_of_the_first_edition_keeps_its_meaning(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r tests/fixtures/slips %s", folder), 0);
    expect_refusal(tb_test_tabula(TB_ON_CPU, "train %s/spec.lua --out %s", folder, tb_test_path("new")), "env.limit");

    TbTestRun run = tb_test_tabula(TB_ON_CPU, "eval %s --episodes 16 --precision fp32", folder);
    tb_assert_status(run, 0);
    tb_assert_contains(run.errors, "spec.lua:5: warning: `env.limit`");
    tb_assert_near(tb_test_number(run.json, "mean_return"), 11.25, 1e-9); /* as 0.1.0 printed */
    tb_assert_near(tb_test_number(run.json, "std_return"), 1.3919410907075054, 1e-9);

    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train %s/spec.lua --out %s --resume --precision fp32", folder, folder),
                     0);
    assert_int_equal(tb_test_metric(folder, "policy_loss").count, 4);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s", folder, tb_test_path("policy.onnx")), 0);

    /* A setting that was within its range must stay there. */
    const char *sound = tb_test_path("sound");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r tests/fixtures/format1 %s", sound), 0);
    expect_refusal(tb_test_tabula(TB_ON_CPU, "train %s/spec.lua --out %s --resume lr=-1", sound, sound), "with lr=-1");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_holds_its_floats_to_their_ranges),
                                       cmocka_unit_test(so_does_a_built_binary),
                                       cmocka_unit_test(a_sweep_that_could_leave_a_range_never_starts),
                                       cmocka_unit_test(a_run_of_the_first_edition_keeps_its_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
