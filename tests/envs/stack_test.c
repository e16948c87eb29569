/* What an environment may ask of a GPU thread's stack. */
#include "support/harness.h"

#define SPEC_WITH(options)                                                     \
    "steps = 1e6\nenv = Env('env.h', {}, { " options " })\n"                   \
    "function policy(obs) return Categorical(concat{ obs, obs }), obs end\n"   \
    "rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 2 }\n" \
    "function train() metric('reward', rollout().reward) end\n"

/* `functions` begin on line 5, and `reward` is paid at each step. */
static const char *header_with(const char *functions, const char *reward) {
    return tb_format("#include <tabula/env.h>\n#define OBS_SIZE 1\n#define ACTIONS { 2 }\n"
                     "typedef struct { int tick, fill; } Env;\n%s\n"
                     "static void env_reset(Env *env, Rng *rng) { env->tick = 0; }\n"
                     "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }\n"
                     "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                     "    reward[0] = %s;\n    return ++env->tick < 5 ? RUNNING : TRUNCATED;\n}\n",
                     functions, reward);
}

static const char FIBONACCI[] = "static int fill(int n) {\n    return n < 2 ? n : fill(n - 1) + fill(n - 2);\n}";

static TbTestRun explain_for_a_card(const char *variables, const char *functions, const char *reward) {
    const char *spec = tb_test_spec(SPEC_WITH(""), header_with(functions, reward));
    return tb_test_run(TB_ON_CPU, "%s build/bin/tabula explain %s --arch sm_90", variables, spec);
}

static void a_card_refuses_recursion_at_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {FIBONACCI, "env.h:6: fill calls itself"},
        {"static int fill(int n);\nstatic int turn(int n) { return n ? 2 * fill(n - 1) : 0; }\n"
         "static int fill(int n) { return turn(n) + 1; }",
         "env.h:6: fill calls itself through turn"},
        {"static int apply(int (*f)(int), int n) { return f(n); }\n"
         "static int fill(int n) { return n ? apply(fill, n - 1) : 0; }",
         "env.h:6: fill calls itself"},
        {"static int fill(int n);\nstatic int (*const MOVES[])(int) = {fill};\n"
         "static int fill(int n) { return n ? 2 * MOVES[0](n - 1) : 0; }",
         "fill calls itself through MOVES"},
        {"static int fill(int n);\nstatic int (*const MOVE)(int) = &fill;\n"
         "static int fill(int n) { return n ? 2 * MOVE(n - 1) : 0; }",
         "fill calls itself through MOVE"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = explain_for_a_card(i % 2 ? "TABULA_NVRTC=./absent.so" : "", cases[i][0], "fill(env->tick)");
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i][1]);
        tb_assert_contains(run.errors, "host = true");
    }
}

static void what_only_looks_like_recursion_is_not(void **state) {
    (void)state;
    static const char functions[] =
        "static int fill(const Env *env) { return env->fill + (*env).fill; }\n"
        "static int span(int n) { int low = 1, span = n - low; return span; }\n"
        "static int twice(int total) { return 2 * total; }\n"
        "static int total(const Env *env) { return twice(span(fill(env))) + twice(1); }\n"
        "static int only_drawn(int n) { return n < 2 ? n : only_drawn(n - 1) + only_drawn(n - 2); }";
    tb_assert_status(explain_for_a_card("TABULA_NVRTC=./absent.so", functions, "total(env)"), 0);
}

static void recursion_runs_on_the_host(void **state) {
    const char *spec = tb_test_spec(SPEC_WITH("host = true"), header_with(FIBONACCI, "fill(10 + env->tick)"));
    TbTestRun run = tb_test_train(tb_test_device(state), spec, "--stop-after 1");
    tb_assert_near(tb_test_metric(run.folder, "reward").items[0], (55 + 89) / 2.0, 1e-4);
}

static const char *recursive_spec(void) {
    return tb_test_spec(SPEC_WITH(""), header_with(FIBONACCI, "fill(10 + env->tick % 4)"));
}

static void recursion_trains_resumes_and_evaluates_on_the_cpu(void **state) {
    (void)state;
    const char *spec = recursive_spec(), *folder = tb_test_train(TB_ON_CPU, spec, "--stop-after 1").folder;
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train %s --out %s --resume --stop-after 2", spec, folder), 0);
    const double *rewards = tb_test_metric(folder, "reward").items;
    assert_int_equal(tb_test_metric(folder, "reward").count, 2);
    tb_assert_near(rewards[0], (55 + 89) / 2.0, 1e-4);
    tb_assert_near(rewards[1], (144 + 233) / 2.0, 1e-4);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "eval %s --episodes 8", folder);
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 55 + 89 + 144 + 233 + 55, 1e-3);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "explain %s", spec), 0);
}

static void recursion_never_reaches_a_gpu(void **state) {
    (void)state;
    const char *spec = recursive_spec(), *binary = tb_test_path("binary"), *folder = tb_test_path("run");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s -o %s", spec, binary), 0);
    const char *const commands[] = {tb_format("build/bin/tabula train %s", spec), tb_format("%s train", binary)};
    for (int i = 0; i < TB_COUNT(commands); i++) {
        const char *command = tb_format("%s --stop-after 1 --json --out %s%d", commands[i], folder, i);
        TbTestRun run = tb_test_run(TB_ON_CUDA, "%s --device cuda", command);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "env.h:6: fill calls itself");
        run = tb_test_run(TB_ON_CUDA, "%s", command);
        tb_assert_status(run, 0);
        assert_string_equal(tb_test_string(run.json, "device"), "cpu");
        tb_assert_contains(run.errors, "env.h:6: fill calls itself");
    }
}

/* The default stacks are free, and any more for each of the card's 270,336 threads would not fit. */
#define SMALL_CARD "GPUSIM_MEMORY=30000000"

static void a_frame_that_the_card_cannot_hold_is_named(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = tb_test_spec(
        SPEC_WITH(""), header_with("static int fill(int n) { volatile int grid[4096]; grid[n] = 3; return grid[n]; }",
                                   "fill(env->tick)"));
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, SMALL_CARD " train %s --out %s", spec, tb_test_path("run"));
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, "rollout needs a stack of 16");
    run = tb_test_train(TB_ON_CUDA, spec, "--stop-after 1");
    tb_assert_near(tb_test_metric(run.folder, "reward").items[0], 3, 0);
}

static TbTestRun train_long(TbTestDevice device, const char *variables, const char *settings) {
    return tb_test_tabula(device, "%s train tests/envs/long.lua %s --stop-after 2 --out %s", variables, settings,
                          tb_test_path("run"));
}

/* Sizes that are no multiple of a word, a last tile that is short, and rows that do not fit in shared memory. */
static void long_observations_and_masks_need_no_stack_and_match_the_cpu(void **state) {
    (void)state;
    static const char *const shapes[] = {"size=1501 bytes=true choices=1300", "size=9001 choices=3"};
    for (int i = 0; i < TB_COUNT(shapes); i++) {
        TbTestRun cuda = train_long(TB_ON_CUDA, TB_OPTIMISED_PTX SMALL_CARD, shapes[i]),
                  cpu = train_long(TB_ON_CPU, "", shapes[i]);
        tb_assert_status(cuda, 0);
        tb_assert_status(cpu, 0);
        const char *const names[] = {"seen", "legal", "next_value"};
        for (int j = 0; j < TB_COUNT(names); j++) {
            TbTestSeries expected = tb_test_metric(tb_test_string(cpu.json, "run"), names[j]);
            TbTestSeries got = tb_test_metric(tb_test_string(cuda.json, "run"), names[j]);
            assert_int_equal(got.count, 2);
            TB_EACH(value, expected) {
                assert_true(value > 0);
                tb_assert_near(got.items[value_at], value, 1e-5 * value);
            }
        }
    }
}

static void faults_in_long_rows_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"fault=1", "environment 0 gave agent 1 a NaN or infinite observation"},
                                           {"fault=2", "environment 0 gave agent 1 no legal action"}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = train_long(TB_ON_CUDA, "", cases[i][0]);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, tb_format("%s at step 1", cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_refuses_recursion_at_its_line),
        cmocka_unit_test(what_only_looks_like_recursion_is_not),
        cmocka_unit_test(recursion_trains_resumes_and_evaluates_on_the_cpu),
        cmocka_unit_test(recursion_never_reaches_a_gpu),
        TB_TEST_ON_BOTH(recursion_runs_on_the_host),
        cmocka_unit_test(a_frame_that_the_card_cannot_hold_is_named),
        cmocka_unit_test(long_observations_and_masks_need_no_stack_and_match_the_cpu),
        cmocka_unit_test(faults_in_long_rows_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
