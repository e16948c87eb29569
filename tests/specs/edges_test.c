/* Arithmetic at the edges: zeros, infinities, NaN, huge and tiny values, counters, and branches that are not taken. */
#include <math.h>
#include <string.h>

#include "oracle/oracle.h"
#include "support/harness.h"

static const double CODED_NAN = 12345, CODED_INFINITY = 0x1p100;

static double decoded(double x) { return x == CODED_NAN ? NAN : fabs(x) == CODED_INFINITY ? x * INFINITY : x; }

static const double *result(const char *run, const char *name) {
    return tb_test_tensor(run, tb_format("results.%s", name)).values;
}

/* A slope that is a difference, such as 1 - tanh^2, is only as exact as 1 is. So is an overflow that ends in 0. */
static int differences(const char *run, const TbOracle *oracle, const char *name) {
    const TbOracleVar *expected = tb_oracle_var(oracle, name);
    const double *got = tb_test_tensor(run, name).values, *a = result(run, "a"), *b = result(run, "b");
    int wrong = 0;
    for (size_t i = 0; i < expected->count; i++) {
        double want = expected->values[i];
        if (fabs(got[i] - want) <= 1e-4 * fabs(want) + 3e-6) continue;
        if (wrong++ < 3)
            print_error("%s(%g, %g) is %.9g, not %.9g\n", name, decoded(a[i]), decoded(b[i]), decoded(got[i]),
                        decoded(want));
    }
    return wrong;
}

/* What holds whatever the library's formulas are. */
static void check_laws(const char *run) {
    TbTestTensor firsts = tb_test_tensor(run, "results.a");
    const double *seconds = result(run, "b"), *mod = result(run, "mod"), *idiv = result(run, "idiv");
    const double *to = result(run, "lerp_to"), *from = result(run, "lerp_from");
    const double *extremes[] = {result(run, "min"), result(run, "max"), result(run, "amax")};
    for (size_t i = 0; i < firsts.count; i++) {
        double a = decoded(firsts.values[i]), b = decoded(seconds[i]);
        for (int j = 0; j < TB_COUNT(extremes); j++)
            assert_int_equal(extremes[j][i] == CODED_NAN, isnan(a) || isnan(b));
        if (!isfinite(a) || !isfinite(b)) continue;
        assert_true(to[i] == b && from[i] == a);
        if (b == 0) continue;
        double rest = fmod(a, b);
        if (rest != 0 && (rest < 0) != (b < 0)) rest += b;
        assert_true(mod[i] * b >= 0 && fabs(mod[i]) < fabs(b));
        tb_assert_near(mod[i], rest, 2e-7 * fabs(rest));
        double quotient = round((a - rest) / b);
        tb_assert_near(idiv[i], quotient, fabs(quotient) < 1e6 ? 0 : 3e-7 * fabs(quotient));
    }
}

static void check_idle_gradients(const char *run, const char *name) {
    const char *by = strstr(name, "_by_");
    TbTestTensor slopes = tb_test_tensor(run, name);
    const double *values = tb_test_tensor(run, tb_format("%.*s", (int)(by - name), name)).values;
    for (size_t i = 0; i < slopes.count; i++)
        if (!isfinite(decoded(values[i]))) tb_assert_near(slopes.values[i], 0, 0);
}

static void check_draw(TbTestDevice device, int draw) {
    const char *spec = "tests/specs/inputs/edges.lua", *setting = tb_format("draw=%d", draw);
    const char *run = tb_test_train(device, spec, "%s --precision fp32 --warmup 0", setting).folder;
    TbOracle *oracle = tb_oracle_open(spec, setting, 1);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestNames names = tb_test_tensor_names(run);
    int wrong = 0;
    TB_EACH(name, names) {
        if (strncmp(name, "results.", strlen("results.")) == 0) wrong += differences(run, oracle, name);
        if (strstr(name, "_by_")) check_idle_gradients(run, name);
    }
    assert_int_equal(wrong, 0);
    check_laws(run);
}

static void each_function_and_its_gradient_agree_with_the_interpreter(void **state) {
    check_draw(tb_test_device(state), 1 + (int)tb_test_device(state));
}

static void many_more(void **state) {
    tb_test_need_full();
    for (int draw = 3; draw < 9; draw++) check_draw(tb_test_device(state), draw);
}

static double logged(TbTestRun run, const char *name) { return tb_test_metric(run.folder, name).items[0]; }

static void counters_and_equal_values_are_exact(void **state) {
    static const char SPEC[] = "hp = Hyper{ level = 1000.1 }\n"
                               "steps, n, norm = 1, Counter(16777217), freeze(LayerNorm())\n"
                               "thirds = Counter()\n"
                               "function train()\n"
                               "  metric('compared', n:eq(16777216) + 2 * n:gt(16777216) + 4 * n:lt(16777217.5))\n"
                               "  metric('remainders', n % 2 + 10 * (-n % 5))\n"
                               "  thirds:set(-n * 64 // 3)\n"
                               "  metric('layer_norm', abs(norm(hp.level + 0 * arange(48))))\n"
                               "  metric('normalized', abs(normalize(hp.level + 0 * arange(60))))\n"
                               "end\n";
    TbTestRun run = tb_test_train(tb_test_device(state), SPEC, "%s", "");
    tb_assert_near(logged(run, "compared"), 6, 0);
    tb_assert_near(logged(run, "remainders"), 31, 0);
    tb_assert_near(tb_test_tensor(run.folder, "thirds").values[0], -357913963, 0);
    tb_assert_near(logged(run, "layer_norm"), 0, 0);
    tb_assert_near(logged(run, "normalized"), 0, 0);
}

static void a_huge_gradient_takes_its_step_or_stops_the_run(void **state) {
    static const char SPEC[] = "hp, steps = Hyper{ slope = 1.0 }, 1\n"
                               "rules = { SGD{ lr = 1, max_grad_norm = 1 }, Adam{ lr = 1 }, Muon{ lr = 1 } }\n"
                               "w = { Param({ 2 }, { 0, 4 }), Param({ 2 }, { 0, 4 }), Param({ 2 }, { 0, 4 }) }\n"
                               "function train()\n"
                               "  for i = 1, 3 do rules[i]:step(sum(hp.slope * (3 + arange(2)) * w[i])) end\n"
                               "end\n";
    TbTestDevice device = tb_test_device(state);
    const char *spec = tb_test_spec(SPEC, NULL);
    TbTestRun usual = tb_test_train(device, spec, "%s", "");
    TbTestRun huge = tb_test_train(device, spec, "slope=1e20");
    tb_assert_near(tb_test_tensor(huge.folder, "w.1").values[1], 3.2, 1e-6);
    for (int rule = 1; rule <= 3; rule++)
        for (int i = 0; i < 2; i++)
            tb_assert_near(tb_test_tensor(huge.folder, tb_format("w.%d", rule)).values[i],
                           tb_test_tensor(usual.folder, tb_format("w.%d", rule)).values[i], 1e-4);
    TbTestRun beyond = tb_test_tabula(device, "train %s slope=1e30 --out %s", spec, tb_test_path("run"));
    tb_assert_status(beyond, 4);
    tb_assert_contains(beyond.errors, "'w.1' holds NaN");
}

/* The second seat always waits, and sees zeros, which the policy makes into NaN. */
static const char WAITING[] = "#include <tabula/env.h>\n"
                              "#define OBS_SIZE 2\n"
                              "#define ACTIONS { 2 }\n"
                              "#define AGENTS 2\n"
                              "#define HAS_TURNS\n"
                              "typedef struct { int larger; } Env;\n"
                              "static void env_reset(Env *env, Rng *rng) { env->larger = rng_int(rng, 2); }\n"
                              "static bool env_acts(const Env *env, int agent) { return agent == 0; }\n"
                              "static void env_observe(const Env *env, int agent, float *obs) {\n"
                              "    if (agent == 0) obs[0] = obs[1] = ENV_OFFSET, obs[env->larger] += 1;\n"
                              "}\n"
                              "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                              "    reward[0] = 2 * (action[0].discrete[0] == env->larger);\n"
                              "    return TERMINATED;\n"
                              "}\n";

static void a_seat_that_waits_gives_no_gradient_not_even_nan(void **state) {
    static const char SPEC[] =
        "steps, env = 8192, Env('env.h', { offset = 1 })\n"
        "body, actor, critic = Sequential{ Linear(16), LayerNorm(), tanh }, Actor(env), Linear(1)\n"
        "function policy(obs)\n"
        "  local h = body(log(obs / sum(obs, -1, true)))\n"
        "  return actor(h), critic(h)\n"
        "end\n"
        "rollout = Rollout{ env = env, policy = policy, envs = 32, horizon = 4 }\n"
        "optimizer = Adam{ lr = 0.02 }\n"
        "train = PPO{ rollout = rollout, optimizer = optimizer, epochs = 1 }\n";
    TbTestRun run = tb_test_train(tb_test_device(state), tb_test_spec(SPEC, WAITING), "%s", "");
    assert_true(tb_test_number(run.json, "mean_return") > 0.9);
}

/* The weights play perfectly, and the gradient's rows differ by the share of observations whose first is larger. */
static void bf16_keeps_a_large_observation(void **state) {
    static const char SPEC[] =
        "steps, env = 512, Env('env.h', { offset = 1000 })\n"
        "weight, seen, kept = Param({ 2, 2 }, { { 16, -16 }, { -16, 16 } }), Var{ 2, 2 }, Archive(1)\n"
        "function policy(obs) return Categorical(matmul(obs - 2, weight)), 0 end\n"
        "rollout = Rollout{ env = env, policy = policy, envs = 32, horizon = 8 }\n"
        "function train()\n"
        "  local r = rollout()\n"
        "  kept:add(r, { obs = r.obs })\n"
        "  for b in kept:batch():minibatches{ size = 512, accumulate = 2 } do\n"
        "    seen:set(gradients(sum(matmul(b.obs, weight)))[weight])\n"
        "    metric('first', sum(b.obs:slice(1, 1) - 1000))\n"
        "  end\n"
        "end\n";
    TbTestRun run = tb_test_train(tb_test_device(state), tb_test_spec(SPEC, WAITING), "--precision bf16");
    tb_assert_near(tb_test_number(run.json, "mean_return"), 1, 0);
    tb_assert_near(tb_test_tensor(run.folder, "seen").values[0], 256 * 1000 + logged(run, "first"), 0);
}

/* After one step, the sample is e^128 times as likely as it was. */
static void a_ratio_that_overflows_is_clipped(void **state) {
    static const char HEADS[] = "#include <tabula/env.h>\n"
                                "#define EIGHT 64, 64, 64, 64, 64, 64, 64, 64\n"
                                "#define OBS_SIZE 1\n"
                                "#define ACTIONS { EIGHT, EIGHT, EIGHT, EIGHT }\n"
                                "typedef struct { int unused; } Env;\n"
                                "static void env_reset(Env *env, Rng *rng) {}\n"
                                "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }\n"
                                "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                                "    return reward[0] = 1, TERMINATED;\n"
                                "}\n";
    static const char SPEC[] = "steps, env, logits = 1, Env('env.h'), Param({ 32 * 64 }, 0)\n"
                               "function policy(obs) return MultiCategorical(obs * logits, env.heads), 0 end\n"
                               "rollout = Rollout{ env = env, policy = policy, envs = 1, horizon = 1 }\n"
                               "train = PPO{ rollout = rollout, optimizer = SGD{ lr = 4 }, epochs = 2,\n"
                               "  normalize_advantages = false, entropy_coef = 0 }\n";
    TbTestRun run = tb_test_train(tb_test_device(state), tb_test_spec(SPEC, HEADS), "%s", "");
    TbTestTensor logits = tb_test_tensor(run.folder, "logits");
    for (size_t i = 0; i < logits.count; i++)
        tb_assert_near(logits.values[i], logits.values[i] > 0 ? 4 - 1.0 / 16 : -1.0 / 16, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(each_function_and_its_gradient_agree_with_the_interpreter),
        TB_TEST_ON_BOTH(counters_and_equal_values_are_exact),
        TB_TEST_ON_BOTH(a_huge_gradient_takes_its_step_or_stops_the_run),
        TB_TEST_ON_BOTH(a_seat_that_waits_gives_no_gradient_not_even_nan),
        TB_TEST_ON_BOTH(bf16_keeps_a_large_observation),
        TB_TEST_ON_BOTH(a_ratio_that_overflows_is_clipped),
        TB_TEST_ON_BOTH(many_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
