/* Fused environments whose seats span tiles. The host steps the same header with none of that machinery. */
#include <string.h>

#include "support/harness.h"

#define THRONG "tests/envs/throng.lua"

/* The same game with no network, which compiles quickly and takes the same actions on any device. */
#define BLIND "tests/envs/throng_blind.lua"
#define BRIEFLY "--precision fp32 --warmup 0 --stop-after 3"

static const char *hash(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }

static TbTestRun train(const char *words) { return tb_test_train(TB_ON_CPU, THRONG, "--stop-after 4 %s", words); }

static void expect_same_tensor(const char *run, const char *other, const char *name) {
    TbTestTensor a = tb_test_tensor(run, name), b = tb_test_tensor(other, name);
    assert_int_equal(a.bytes, b.bytes);
    assert_memory_equal(a.data, b.data, a.bytes);
}

/* Two threads take whole groups of environments, and three share each launch. */
static void training_is_that_of_the_host_on_any_threads_or_ranks(void **state) {
    (void)state;
    const char *expected = hash(train("host=true --threads 1"));
    for (int threads = 1; threads <= 3; threads++)
        assert_string_equal(hash(train(tb_format("--threads %d", threads))), expected);
    const char *folder = train("--threads 3 --stop-after 1").folder;
    TbTestRun resumed = tb_test_tabula(TB_ON_CPU, "train " THRONG " --out %s --resume --stop-after 4", folder);
    assert_string_equal(hash(resumed), expected);
    tb_test_need_ranks(TB_ON_CPU, 2);
    assert_string_equal(hash(train("--ranks 2 --threads 1")), expected);
}

static json_t *evaluation(const char *run, const char *words) {
    TbTestRun played = tb_test_tabula(TB_ON_CPU, "eval %s %s", run, words);
    tb_assert_status(played, 0);
    assert_true(tb_test_number(played.json, "mean_return") > 0);
    return played.json;
}

/* A GIF is drawn only if the host's copy goes as the kernels did. */
static void evaluation_is_that_of_the_host(void **state) {
    (void)state;
    const char *fused = train("").folder, *hosted = train("host=true").folder;
    static const char *const ways[] = {"--episodes 5", "--episodes 700", "--episodes 20 --versus random"};
    for (int i = 0; i < TB_COUNT(ways); i++)
        assert_true(json_equal(evaluation(fused, ways[i]), evaluation(hosted, ways[i])));
    const char *gif = tb_test_path("play.gif");
    assert_true(json_equal(evaluation(fused, tb_format("--versus %s --gif %s", fused, gif)),
                           evaluation(hosted, tb_format("--versus %s", hosted))));
    assert_true(tb_test_exists(gif));
}

static void a_gpu_takes_the_same_steps(void **state) {
    (void)state;
    TbTestRun cpu = tb_test_train(TB_ON_CPU, BLIND, BRIEFLY);
    TbTestRun cuda = tb_test_train(TB_ON_CUDA, BLIND, BRIEFLY);
    static const char *const names[] = {"env.state", "seen"};
    for (int i = 0; i < TB_COUNT(names); i++) expect_same_tensor(cuda.folder, cpu.folder, names[i]);
}

static void a_fault_names_its_agent(void **state) {
    static const char *const faults[] = {"a NaN or infinite observation", "no legal action",
                                         "a NaN or infinite reward"};
    for (int i = 0; i < TB_COUNT(faults); i++) {
        TbTestRun run = tb_test_tabula(tb_test_device(state), "train " BLIND " " BRIEFLY " --seed %d --out %s", 101 + i,
                                       tb_test_path("run"));
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, tb_format("environment 3 gave agent 68 %s at step 9 of the run", faults[i]));
    }
}

static void other_counts_and_long_observations_agree(void **state) {
    tb_test_need_full();
    static const char *const shapes[] = {"agents=17 envs=50", "agents=1023 envs=3", "agents=1024 envs=1",
                                         "agents=40 seen=300"};
    for (int i = 0; i < TB_COUNT(shapes); i++) {
        const char *words = tb_format("%s " BRIEFLY, shapes[i]);
        TbTestRun fused = tb_test_train(tb_test_device(state), BLIND, "%s", words);
        assert_string_equal(hash(fused), hash(tb_test_train(TB_ON_CPU, BLIND, "%s host=true", words)));
    }
}

/* Seat a is paid a, so four that are evenly spaced among 40 average 15. */
static void a_few_episodes_come_from_all_over_an_environment(void **state) {
    (void)state;
    const char *spec = tb_test_spec(
        "steps = 40\nenv = Env('env.h')\n"
        "rollout = Rollout{ env = env, policy = function(obs) return Categorical(obs) end, envs = 1, horizon = 1 }\n"
        "function train() rollout() end\n",
        "#include <tabula/env.h>\n#define AGENTS 40\n#define OBS_SIZE 2\n#define ACTIONS { 2 }\n"
        "typedef struct { int unused; } Env;\nstatic void env_reset(Env *env, Rng *rng) {}\n"
        "static void env_observe(const Env *env, int agent, float *obs) {}\n"
        "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
        "    for (int agent = 0; agent < AGENTS; agent++) reward[agent] = agent;\n    return TERMINATED;\n}\n");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "eval %s --episodes 4", tb_test_train(TB_ON_CPU, spec, "%s", "").folder);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 15, 0);
}

static void the_manuals_example_has_no_race(void **state) {
    (void)state;
    tb_test_need_full();
    const char *header = tb_test_example("docs/large.md", "## Stepping agents in parallel", "c");
    const char *spec = "steps = 1\nenv = Env('env.h')\ncount = Var({})\nfunction train() count:set(count + 1) end\n";
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "check %s", tb_test_spec(spec, header));
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "ok    the environment can step its agents at the same time");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(training_is_that_of_the_host_on_any_threads_or_ranks),
        cmocka_unit_test(evaluation_is_that_of_the_host),
        cmocka_unit_test(a_gpu_takes_the_same_steps),
        TB_TEST_ON_BOTH(a_fault_names_its_agent),
        TB_TEST_ON_BOTH(other_counts_and_long_observations_agree),
        cmocka_unit_test(a_few_episodes_come_from_all_over_an_environment),
        cmocka_unit_test(the_manuals_example_has_no_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
