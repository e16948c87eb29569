/* An environment's inputs reach every hook wherever it runs, and `eval` plays a policy in a changed environment. */
#include <string.h>

#include "support/movie.h"

#define DIAL "tests/command/dial.lua"

static const char *hash_of(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }

static void expect_series(const char *folder, const char *name, const double *expected) {
    TbTestSeries logged = tb_test_metric(folder, name);
    assert_int_equal(logged.count, 4);
    for (int i = 0; i < logged.count; i++) tb_assert_near(logged.items[i], expected[i], 0);
}

static TbTestRun evaluate(TbTestDevice device, const char *folder, const char *words) {
    return tb_test_tabula(device, "eval %s --episodes 4 %s", folder, words);
}

static double return_of(TbTestRun run) { return tb_assert_status(run, 0), tb_test_number(run.json, "mean_return"); }

static uint32_t shade_in(const char *gif) { return tb_test_movie(gif).frames.items[0].pixels[0]; }

/* An episode begins as the iteration before it ends, and so with that one's `start`. */
static void expect_inputs(TbTestDevice device, const char *words) {
    TbTestRun run = tb_test_train(device, DIAL, "%s", words);
    expect_series(run.folder, "sight", (double[]){0, 1, 2, 3});
    expect_series(run.folder, "start", (double[]){3, 3, 6, 12});
    expect_series(run.folder, "reward", (double[]){3.5, 3.5, 6.5, 12.5});

    const char *gif = tb_test_path("dial.gif");
    tb_assert_near(return_of(evaluate(device, run.folder, tb_format("pay=2.0 --gif %s", gif))), 2 * (48 + 2), 0);
    assert_int_equal(shade_in(gif), 255);

    const char *half = tb_test_train(device, DIAL, "%s --stop-after 2", words).folder;
    TbTestRun resumed = tb_test_tabula(device, "train " DIAL " %s --out %s --resume", words, half);
    tb_assert_status(resumed, 0);
    assert_string_equal(hash_of(resumed), hash_of(run));

    /* `level` is 12 in the third iteration, and 48 once the run has ended. */
    run = tb_test_tabula(device, "train " DIAL " %s limit=7 --out %s", words, tb_test_path("run"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "dial.lua:8: the environment's input 'start' is NaN in iteration 3");
    run = evaluate(device, half, "limit=7");
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "the environment's input 'start' is NaN in the evaluation");
}

static void a_fused_environment_reads_them(void **state) { expect_inputs(tb_test_device(state), ""); }

static void one_on_the_host_reads_them(void **state) { expect_inputs(tb_test_device(state), "host=true"); }

static void tiles_on_a_gpu_read_them(void **state) {
    (void)state;
    tb_test_need_full();
    const char *folder = tb_test_train(TB_ON_CUDA, DIAL, "--precision fp32").folder;
    expect_series(folder, "sight", (double[]){0, 1, 2, 3});
    expect_series(folder, "reward", (double[]){3.5, 3.5, 6.5, 12.5});
}

static const char *dial_run(void) {
    static const char *folder;
    return folder ? folder : (folder = tb_test_train(TB_ON_CPU, DIAL, "%s", "").folder);
}

static void ranks_agree_on_them(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    assert_string_equal(hash_of(tb_test_train(TB_ON_CPU, DIAL, "--ranks 2")),
                        hash_of(tb_test_train(TB_ON_CPU, DIAL, "%s", "")));
}

static void a_number_or_a_setting_is_in_no_kernel(void **state) {
    (void)state;
    const char *folders[] = {tb_test_path("first"), tb_test_path("second")};
    for (int i = 0; i < 2; i++)
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen " DIAL " shade=%d pay=%d.5 -o %s", 7 + i, i, folders[i]), 0);
    static const char *const files[] = {"kernels.c", "kernels.cu", "environment.h"};
    for (int i = 0; i < TB_COUNT(files); i++)
        assert_string_equal(tb_test_read(tb_format("%s/%s", folders[0], files[i])),
                            tb_test_read(tb_format("%s/%s", folders[1], files[i])));
    tb_assert_contains(tb_test_read(tb_format("%s/tables.c", folders[1])), ".number = 8");
}

#define HOOKS                                                                              \
    "#define OBS_SIZE 1\n#define ACTIONS { 2 }\ntypedef struct { int x; } Env;\n"          \
    "static void env_reset(Env *env, Rng *rng) {}\n"                                       \
    "static void env_observe(const Env *env, int agent, float *obs) {}\n"                  \
    "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n" \
    "    *reward = PAY;\n"                                                                 \
    "    return TERMINATED;\n"                                                             \
    "}\n"
#define TWO "#define INPUTS { \"gravity\", \"wind\" }\n"
#define WIND "#define PAY env_input(env, 1)\n"

static const char *spec_of(const char *options, const char *macros) {
    return tb_test_spec(tb_format("hp = Hyper{ gust = 1.0 }\n"
                                  "steps, env = 1, Env('env.h', {}, { %s })\n"
                                  "train = Rollout{ env = env, envs = 1, horizon = 1,\n"
                                  "  policy = function(obs) return Categorical(concat{ obs, obs }) end }\n",
                                  options),
                        tb_format("#include <tabula/env.h>\n%s" HOOKS, macros));
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const struct {
        const char *options, *macros, *message;
    } cases[] = {
        {"inputs = { wind = 1 }", TWO WIND, "spec.lua:2: the environment's input 'gravity' needs a value"},
        {"inputs = { gravity = 1, wnd = 1 }", TWO WIND, "no input 'wnd' (did you mean 'wind'?); it has gravity, wind"},
        {"inputs = { gravity = 1, wind = 0 / 0 }", TWO WIND, "input 'wind' must be finite"},
        {"inputs = { gravity = 1e39, wind = 0 }", TWO WIND, "input 'gravity' must fit a 32-bit float"},
        {"inputs = { gravity = 1, wind = 1 / (hp.gust - 1) }", TWO WIND, "input 'wind' must be finite"},
        {"inputs = { gravity = 1, wind = 'calm' }", TWO WIND, "input 'wind' must be a number, not \"calm\""},
        {"inputs = { gravity = 1, wind = Var(2) }", TWO WIND,
         "input 'wind' must be one number, and this has shape [2]"},
        {"inputs = { gravity = 1, wind = function() end }", TWO WIND, "input 'wind' must be a number, not nil"},
        {"inputs = { wind = 1 }", "#define PAY 1\n", "no input 'wind'; it has none"},
        {"", TWO "#define PAY env_input(env, 2)\n", "env.h:10: there is no input 2"},
        {"", WIND, "env.h:9: env_input needs INPUTS"},
        {"", TWO WIND "#define INPUT_DEFAULTS { 1 }\n", "env.h:4: INPUT_DEFAULTS needs a number for each of the 2"},
        {"", "#define INPUTS { \"wind\", \"wind\" }\n" WIND, "env.h:2: INPUTS has 'wind' twice"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run =
            tb_test_tabula(TB_ON_CPU, "gen %s -o %s", spec_of(cases[i].options, cases[i].macros), tb_test_path("out"));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i].message);
    }
}

static void defaults_and_evaluations_have_their_own_values(void **state) {
    (void)state;
    static const struct {
        const char *options, *macros;
        double trained, evaluated;
    } cases[] = {
        {"", TWO WIND "#define INPUT_DEFAULTS { 1, 0.25f }\n", 0.25, 0.25},
        {"eval_inputs = { wind = function() return 7 * hp.gust end }",
         "#define HOST_ONLY\n" TWO WIND "#define INPUT_DEFAULTS { 1, 0.25f }\n", 0.25, 7},
        {"", "#define INPUTS 5\n#define PAY INPUTS\n", 5, 5}, /* the name is the header's own */
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = tb_test_train(TB_ON_CPU, spec_of(cases[i].options, cases[i].macros), "%s", "");
        tb_assert_near(tb_test_number(run.json, "mean_return"), cases[i].trained, 0);
        tb_assert_near(return_of(evaluate(TB_ON_CPU, run.folder, "")), cases[i].evaluated, 0);
    }
}

static void a_fixed_setting_changes_the_environment(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    const char *gif = tb_test_path("dial.gif"), *words = tb_format("length=5 shade=9 pay=1.0 --gif %s", gif);
    tb_assert_near(return_of(evaluate(tb_test_device(state), dial_run(), words)), 5 * (48 + 1), 0);
    assert_int_equal(shade_in(gif), 9);
}

static void another_header_is_played_and_recorded(void **state) {
    (void)state;
    TbText text = {0};
    const char *dial = tb_test_read("tests/command/dial.h"), *sum = strstr(dial, "+ env->start;");
    tb_print(&text, "%.*s-%s", (int)(sum - dial), dial, sum + 1);
    const char *header = tb_test_write(tb_test_folder(), "other.h", text.data),
               *data = tb_test_path("data.safetensors");
    TbTestRun run = evaluate(TB_ON_CPU, dial_run(),
                             tb_format("--env %s agents=2 --versus %s --record %s", header, dial_run(), data));
    tb_assert_near(return_of(run), 2 * (0.5 - 48), 0);
    tb_assert_near(tb_test_number(run.json, "draw_rate"), 1, 0);
    tb_assert_near(tb_test_tensor(data, "reward").values[0], 0.5 - 48, 0);
}

static void a_change_to_the_policy_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *words, *message;
    } cases[] = {
        {"sights=3",
         "it has observations [4], action heads [2], 0 continuous and no mask, and would have observations [3]"},
        {"hidden=8", "body.weight is [16, 4], and would be [8, 4]"},
        {"length=3 squash=true", "length=3 squash=true would change how the policy computes its action"},
        {"epochs=2", "epochs=2 would change nothing"},
        {"--env specs/envs/cartpole.h", "has no parameter"},
        {"--env absent.h", "absent.h"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = evaluate(TB_ON_CPU, dial_run(), cases[i].words);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i].message);
    }
    tb_assert_near(return_of(evaluate(TB_ON_CPU, dial_run(), "hidden=16")), 2 * 48.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_fused_environment_reads_them),
        TB_TEST_ON_BOTH(one_on_the_host_reads_them),
        cmocka_unit_test(tiles_on_a_gpu_read_them),
        cmocka_unit_test(ranks_agree_on_them),
        cmocka_unit_test(a_number_or_a_setting_is_in_no_kernel),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(defaults_and_evaluations_have_their_own_values),
        TB_TEST_ON_BOTH(a_fixed_setting_changes_the_environment),
        cmocka_unit_test(another_header_is_played_and_recorded),
        cmocka_unit_test(a_change_to_the_policy_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
