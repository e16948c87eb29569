/* `tabula train`, `eval` and `check`, from a spec to a run folder and back. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/files.h>

#include "support/harness.h"

#define CARTPOLE "specs/cartpole.lua"
#define SMALL "envs=16 horizon=8 hidden=16 layers=1 minibatch=64"

/* Half of the episodes last 1 step and half last ENV_LONG. Each step pays its action. */
static const char COIN[] = "#include <tabula/env.h>\n"
                           "#ifndef ENV_LONG\n"
                           "#define ENV_LONG 99\n"
                           "#endif\n"
                           "#define OBS_SIZE 1\n"
                           "#define ACTIONS { 2 }\n"
                           "typedef struct { int left; } Env;\n"
                           "static void env_reset(Env *env, Rng *rng) { env->left = rng_int(rng, 2) ? 1 : ENV_LONG; }\n"
                           "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }\n"
                           "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                           "    reward[0] = action[0].discrete[0];\n"
                           "    return --env->left == 0 ? TERMINATED : RUNNING;\n"
                           "}\n";

/* The policy cannot learn: it takes action 1 with the probability sigmoid(lean). */
static const char COIN_SPEC[] =
    "hp = Hyper{ long = 9, lean = 0.0, name = 'plain', flag = false }\n"
    "steps = 1024\n"
    "env = Env('env.h', { long = hp.long })\n"
    "critic = Linear(1)\n"
    "function policy(obs) return Categorical(concat{ 0 * obs, hp.lean * obs }), critic(obs) end\n"
    "rollout = Rollout{ env = env, policy = policy, envs = 128, horizon = 8 }\n"
    "optimizer = SGD{ lr = 0.01 }\n"
    "train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 1024, epochs = 1 }\n";

static TbTestRun evaluate(TbTestDevice device, const char *run, const char *words) {
    TbTestRun result = tb_test_tabula(device, "eval %s %s", run, words);
    tb_assert_status(result, 0);
    return result;
}

static void a_run_folder_holds_the_run(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = tb_test_train(device, CARTPOLE, SMALL " lr=1e-3 --steps 1k");
    tb_assert_near(tb_test_number(run.json, "iterations"), 8, 0);
    tb_assert_near(tb_test_number(run.json, "steps"), 1024, 0);
    TbTestSeries returns = tb_test_metric(run.folder, "mean_return");
    assert_int_equal(returns.count, 8);
    assert_true(returns.items[7] >= 8 && returns.items[7] <= 64);
    tb_assert_near(tb_test_number(run.json, "mean_return"), returns.items[7], 1e-6);
    assert_string_equal(tb_test_read(tb_format("%s/spec.lua", run.folder)), tb_test_read(CARTPOLE));
    json_t *config = tb_test_json_file(tb_format("%s/config.json", run.folder));
    tb_assert_contains(tb_test_string(config, "command"), "tabula train " CARTPOLE);
    tb_assert_near(tb_test_number(json_object_get(config, "settings"), "lr"), 1e-3, 0);
    tb_assert_near(tb_test_number(json_object_get(config, "settings"), "hidden"), 16, 0);
    TbTestTensor environments = tb_test_tensor(run.folder, "env.state");
    assert_string_equal(environments.dtype, "U8");
    assert_int_equal(environments.shape[0], 16);

    const char *hash = tb_test_string(run.json, "state_hash");
    assert_string_equal(tb_test_string(tb_test_train(device, CARTPOLE, SMALL " lr=1e-3 --steps 1k").json, "state_hash"),
                        hash);
    run = tb_test_train(device, CARTPOLE, SMALL " lr=1e-3 --steps 1k --seed 2");
    assert_string_not_equal(tb_test_string(run.json, "state_hash"), hash);
}

static void the_commands_that_a_run_suggests_work(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    const char *script =
        tb_test_write(folder, "script",
                      tb_format("set -e; ln -s \"$PWD/build/bin/tabula\" %s/t; cd %s\n"
                                "./t train cartpole " SMALL
                                " --steps 1k --stop-after 2 --device cpu | sed -n 's/^  [a-z]* *//p' >next\n"
                                ". ./next",
                                folder, folder));
    TbTestRun run = tb_test_run(TB_ON_CPU, "sh %s", script);
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "done after 1024 steps");
    static const char *const made[] = {"policy.gif", "report.html", "policy.onnx"};
    for (int i = 0; i < TB_COUNT(made); i++) assert_true(tb_test_exists(tb_format("%s/%s", folder, made[i])));
}

static void a_checkpoint_from_either_device_plays_alike_on_both(void **state) {
    tb_test_need_cuda();
    const char *folder = tb_test_train(tb_test_device(state), CARTPOLE, SMALL " --stop-after 3").folder;
    TbTestRun cpu = evaluate(TB_ON_CPU, folder, "--episodes 40");
    TbTestRun cuda = evaluate(TB_ON_CUDA, folder, "--episodes 40 --precision fp32");
    assert_null(strstr(evaluate(TB_ON_CPU, folder, "--episodes 1").errors, "compiling"));
    assert_true(tb_test_number(cpu.json, "std_return") > 0);
    tb_assert_near(tb_test_number(cpu.json, "mean_length"), tb_test_number(cpu.json, "mean_return"), 1e-9);
    tb_assert_near(tb_test_number(cuda.json, "mean_return"), tb_test_number(cpu.json, "mean_return"), 1e-9);
    tb_assert_near(tb_test_number(evaluate(TB_ON_CUDA, folder, "--episodes 3").json, "episodes"), 3, 0);
}

/* The first 128 episodes to finish would nearly all last 1 step. A fair mean is 10, with a deviation of 0.8. */
static void eval_does_not_favour_short_episodes(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = tb_test_train(TB_ON_CPU, tb_test_spec(COIN_SPEC, COIN), "long=19").folder;
    double length = tb_test_number(evaluate(device, folder, "--episodes 128").json, "mean_length");
    tb_assert_near(length, 10, 3);
    tb_assert_near(tb_test_number(evaluate(device, folder, "--episodes 128").json, "mean_length"), length, 0);
    assert_true(tb_test_number(evaluate(device, folder, "--episodes 128 --seed 5").json, "mean_length") != length);

    TbTestRun run = tb_test_tabula(device, "eval %s --max-length 18", folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "did not end within 18 steps");
}

static double reward_per_step(const char *run, const char *words) {
    json_t *result = evaluate(TB_ON_CPU, run, tb_format("--episodes 500 %s", words)).json;
    return tb_test_number(result, "mean_return") / tb_test_number(result, "mean_length");
}

static void eval_needs_only_the_run_folder_and_uses_its_settings(void **state) {
    (void)state;
    const char *spec = tb_test_spec(COIN_SPEC, COIN);
    const char *folder =
        tb_test_train(TB_ON_CPU, spec, "long=19 lean=1 'name=a b=c' flag=true --checkpoint-every 1").folder;
    tb_folder_remove(tb_format("%.*s", (int)(strrchr(spec, '/') - spec), spec));
    tb_assert_near(reward_per_step(folder, ""), 1 / (1 + exp(-1)), 0.03);
    tb_assert_near(reward_per_step(folder, "--greedy"), 1, 1e-12);
    tb_assert_near(reward_per_step(tb_format("%s/checkpoints/00000001.safetensors", folder), "lean=-1 --greedy"), 0, 0);

    TbTestRun run = tb_test_tabula(TB_ON_CPU, "eval %s flag=false", folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "flag=false would change nothing: it was fixed");
    assert_int_equal(remove(tb_format("%s/spec.lua", folder)), 0);
    run = tb_test_tabula(TB_ON_CPU, "eval %s", folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "has no spec.lua");
}

static void device_failures_exit_3_and_leak_nothing(void **state) {
    (void)state;
    tb_test_need_simulator();
    static const char *const cases[][2] = {
        {"GPUSIM_FAIL=cuInit:1", "cuInit failed"},
        {"GPUSIM_MEMORY=4096", "not enough GPU memory: this run needs "},
        {"GPUSIM_FAIL=cuStreamEndCapture:1", "graph 'train': cuStreamEndCapture failed"},
        {"GPUSIM_FAIL=cuModuleGetFunction:2", "cuModuleGetFunction failed"},
        {"GPUSIM_FAIL=cuGraphInstantiateWithFlags:1", "graph 'train': cuGraphInstantiateWithFlags failed"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *report = tb_test_path("report.json"), *folder = tb_test_path("run");
        TbTestRun run =
            tb_test_tabula(TB_ON_CUDA, "GPUSIM_REPORT=%s %s train " CARTPOLE " " SMALL " --stop-after 1 --out %s",
                           report, cases[i][0], folder);
        tb_assert_status(run, 3);
        tb_assert_contains(run.errors, cases[i][1]);
        tb_assert_near(tb_test_number(tb_test_json_file(report), "leaked_handles"), 0, 0);
        assert_false(tb_test_exists(folder));
    }
}

static void divergence_exits_4(void **state) {
    const char *spec = tb_test_spec("steps = 3\nweight = Param({ 1 }, 0)\noptimizer = SGD{ lr = 1 }\n"
                                    "function train() optimizer:step(log(weight):sum()) end\n",
                                    NULL);
    TbTestRun run = tb_test_tabula(tb_test_device(state), "train %s --out %s", spec, tb_test_path("run"));
    tb_assert_status(run, 4);
    tb_assert_contains(run.errors, "'weight' holds");
    tb_assert_status(tb_test_tabula(tb_test_device(state), "check %s", spec), 1);
}

static void check_passes_cartpole(void **state) {
    TbTestRun run = tb_test_tabula(tb_test_device(state), "check " CARTPOLE " " SMALL);
    tb_assert_status(run, 0);
    assert_true(json_is_true(json_object_get(run.json, "passed")));
    assert_true(json_array_size(json_object_get(run.json, "checks")) >= 7);
    tb_assert_contains(run.output, "ok    NaN in all scratch");
    tb_assert_contains(run.output, "ok    the fused and unfused plans agree");
}

/* A compiler that gives each build its own value of a macro stands in for a fault in fusion. Only the header that
 * --env names has the macro. */
static void check_sees_plans_that_disagree(void **state) {
    (void)state;
    const char *folder = tb_test_folder(), *rest = strstr(COIN, "static Outcome");
    const char *script = "#!/bin/sh\nexec " TB_CC " -DSKEW=$$ \"$@\"\n";
    const char *compiler = tb_test_write(folder, "cc", script);
    assert_int_equal(chmod(compiler, 0700), 0);
    const char *skewed =
        tb_format("%.*s#ifndef SKEW\n#define SKEW 0\n#endif\n"
                  "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                  "    env->left = SKEW;\n"
                  "    return RUNNING;\n"
                  "}\n",
                  (int)(rest - COIN), COIN);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "CC=%s TABULA_CACHE=%s check %s --env %s", compiler, folder,
                                   tb_test_spec(COIN_SPEC, COIN), tb_test_write(folder, "skewed.h", skewed));
    tb_assert_status(run, 1);
    tb_assert_contains(run.output,
                       "FAIL  the fused and unfused plans agree after one fp32 iteration: 'env.state' differs");
    assert_true(json_is_false(json_object_get(run.json, "passed")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_run_folder_holds_the_run),
        cmocka_unit_test(the_commands_that_a_run_suggests_work),
        TB_TEST_ON_BOTH(a_checkpoint_from_either_device_plays_alike_on_both),
        TB_TEST_ON_BOTH(eval_does_not_favour_short_episodes),
        cmocka_unit_test(eval_needs_only_the_run_folder_and_uses_its_settings),
        cmocka_unit_test(device_failures_exit_3_and_leak_nothing),
        TB_TEST_ON_BOTH(divergence_exits_4),
        TB_TEST_ON_BOTH(check_passes_cartpole),
        cmocka_unit_test(check_sees_plans_that_disagree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
