/* Ranks give the result of one process: bit for bit on a CPU, and to rounding on GPUs. */
#include <stdlib.h>
#include <string.h>

#include "support/events.h"

static const char LSTM[] = "tests/specs/inputs/resume_lstm.lua", PPG[] = "tests/specs/inputs/resume_ppg.lua",
                  POOL[] = "tests/specs/inputs/resume_pool.lua";

static TbTestRun train(TbTestDevice device, const char *spec, const char *words, int ranks) {
    tb_test_need_ranks(device, ranks);
    return tb_test_train(device, spec, "%s --ranks %d", words, ranks);
}

static TbTestRun resume(TbTestDevice device, const char *spec, const char *words, TbTestRun from, int ranks, int stop) {
    TbTestRun run = tb_test_tabula(device, "train %s %s --out %s --resume --ranks %d --stop-after %d", spec, words,
                                   from.folder, ranks, stop);
    tb_assert_status(run, 0);
    run.folder = from.folder;
    return run;
}

static const char *hash(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }

static void assert_same_run(TbTestRun run, TbTestRun alone) {
    assert_string_equal(hash(run), hash(alone));
    static const char *const names[] = {"iteration", "mean_return", "policy_loss"};
    for (int i = 0; i < TB_COUNT(names); i++) {
        TbTestSeries logged = tb_test_metric(run.folder, names[i]), expected = tb_test_metric(alone.folder, names[i]);
        assert_int_equal(logged.count, expected.count);
        assert_memory_equal(logged.items, expected.items, sizeof(double) * (size_t)logged.count);
    }
    TbTestSeries steps = tb_test_metric(alone.folder, "steps");
    tb_assert_whole_events(run.folder, steps.count, (int)steps.items[0]);
}

typedef struct {
    const char *spec, *words;
    bool repeats; /* its work on 4 ranks is too small to divide */
} Case;

static void any_count_gives_one_hash(void **state) {
    const Case *tried = *state;
    TbTestRun alone = train(TB_ON_CPU, tried->spec, tried->words, 1);
    assert_same_run(train(TB_ON_CPU, tried->spec, tb_format("%s --threads 3", tried->words), 2), alone);
    TbTestRun four = train(TB_ON_CPU, tried->spec, tried->words, 4);
    assert_same_run(four, alone);
    assert_int_equal(strstr(four.errors, "too few tiles for 4 ranks") != NULL, tried->repeats);
}

static const char DIVIDED[] = "envs=256 minibatch=1024 accumulate=2";

static void a_run_moves_from_2_ranks_to_1_to_4(void **state) {
    (void)state;
    TbTestRun run = train(TB_ON_CPU, LSTM, tb_format("%s --stop-after 3", DIVIDED), 2);
    resume(TB_ON_CPU, LSTM, DIVIDED, run, 1, 7);
    assert_same_run(resume(TB_ON_CPU, LSTM, DIVIDED, run, 4, 12), train(TB_ON_CPU, LSTM, DIVIDED, 1));
}

static void assert_near_everywhere(const char *run, const char *other) {
    TbTestNames names = tb_test_tensor_names(run);
    TB_EACH(name, names) {
        TbTestTensor a = tb_test_tensor(run, name), b = tb_test_tensor(other, name);
        for (size_t i = 0; i < a.count; i++) tb_assert_near(a.values[i], b.values[i], 1e-4);
    }
}

static TbTestRun copy_of(TbTestRun run) {
    const char *copy = tb_test_path("copy");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r %s %s", run.folder, copy), 0);
    run.folder = copy;
    return run;
}

static void gpus_restore_exactly_and_go_on_alike(void **state) {
    (void)state;
    const char *words = "envs=32 minibatch=128 accumulate=2 --precision fp32";
    TbTestRun two = train(TB_ON_CUDA, LSTM, tb_format("%s --stop-after 2", words), 2), one = copy_of(two);
    assert_string_equal(hash(resume(TB_ON_CUDA, LSTM, words, one, 1, 2)), hash(two));
    TbTestRun unbroken = train(TB_ON_CUDA, LSTM, tb_format("%s --stop-after 3 --no-graphs", words), 2);
    assert_string_equal(hash(resume(TB_ON_CUDA, LSTM, words, two, 2, 3)), hash(unbroken));
    resume(TB_ON_CUDA, LSTM, words, one, 1, 3);
    assert_near_everywhere(two.folder, one.folder);
}

/* A binary that is planned for one GPU divides what it can, and gathers for the rest. With rows in the lanes, a
 * minibatch here is one tile. */
static void one_binary_finishes_two_cycles_on_any_gpus(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CUDA, 2);
    const char *binary = tb_test_path("ppg"), *folders[] = {tb_test_path("one"), tb_test_path("two")};
    tb_assert_status(tb_test_tabula(TB_ON_CUDA, "build %s --precision fp32 %s -o %s", PPG,
                                    tb_test_prefer("axis=rows span=8"), binary),
                     0);
    for (int i = 0; i < 2; i++)
        tb_assert_status(tb_test_run(TB_ON_CUDA, "%s train --device cuda --stop-after 6 --ranks %d --out %s", binary,
                                     i + 1, folders[i]),
                         0);
    assert_near_everywhere(folders[0], folders[1]);
}

/* Each keeps two draws, and shows 0 or 2 by the first. */
static const char COINS[] =
    "#include <tabula/env.h>\n#define OBS_SIZE 1\n#define ACTIONS { 2 }\n"
    "typedef struct { uint32_t draws[2]; } Env;\n"
    "static void env_reset(Env *env, Rng *rng) { env->draws[0] = rng_int(rng, 1 << 30); }\n"
    "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = env->draws[0] & 2; }\n"
    "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
    "    env->draws[1] = rng_int(rng, 1 << 30);\n"
    "    return RUNNING;\n"
    "}\n";
static const char STATISTICS[] = "steps = 64\nenv, norm = Env('env.h'), RunningNorm()\n"
                                 "rollout = Rollout{ env = env, envs = 64, horizon = 1, policy = function(obs)\n"
                                 "  return Categorical(concat{ obs, obs }), norm(obs):sum(-1) end }\n"
                                 "function train() rollout() end\n";

static int by_bytes(const void *a, const void *b) { return memcmp(a, b, sizeof(uint32_t)); }

static void statistics_are_global_and_streams_are_not_shared(void **state) {
    const char *spec = tb_test_spec(STATISTICS, COINS);
    uint32_t draws[2][128];
    for (int seed = 0; seed < 2; seed++) {
        TbTestRun run = train(tb_test_device(state), spec, tb_format("--seed %d", seed), 2);
        memcpy(draws[seed], tb_test_tensor(run.folder, "env.state").data, sizeof *draws);
        double halves[2] = {0};
        for (size_t env = 0; env < 64; env++) halves[env / 32] += (draws[seed][2 * env] & 2) / 32.0;
        assert_true(halves[0] != halves[1]);
        double mean = (halves[0] + halves[1]) / 2;
        tb_assert_near(tb_test_tensor(run.folder, "norm.mean").values[0], mean, 1e-6);
        tb_assert_near(tb_test_tensor(run.folder, "norm.variance").values[0], mean * (2 - mean), 1e-6);
        tb_assert_near(tb_test_tensor(run.folder, "norm.count").values[0], 64, 0);
    }
    uint32_t *all = memcpy(TB_NEW(uint32_t, 256), draws, sizeof draws);
    qsort(all, 256, sizeof *all, by_bytes);
    for (int i = 1; i < 256; i++) assert_true(all[i - 1] != all[i]);
}

static const char TWO_PHASES[] =
    "hp = Hyper{ accumulate = 1 }\nsteps = 4 * 32\nenv = Env('cartpole')\n"
    "often, seldom = Linear(16, { bias = false }), Linear(64, { bias = false })\noptimizer = SGD{ lr = 0.01 }\n"
    "rollout = Rollout{ env = env, envs = 32, horizon = 1, policy = function(obs)\n"
    "  return Categorical(obs:slice(1, 2)), obs:sum(-1) end }\n"
    "local function learn(r, layer)\n"
    "  for b in r:minibatches{ size = 16, count = 3, accumulate = hp.accumulate } do\n"
    "    optimizer:step(sum(layer(b.obs) ^ 2)) end\n"
    "end\n"
    "function train() local r = rollout(); learn(r, often); every(4, function() learn(r, seldom) end) end\n";

static json_t *traffic(const char *spec, const char *words, int iterations) {
    const char *report = tb_test_path("report.json");
    tb_test_train(TB_ON_CUDA, spec, "GPUSIM_REPORT=%s %s --ranks 2 --stop-after %d", report, words, iterations);
    return tb_test_json_file(report);
}

static void a_phase_reduces_its_own_parameters_once_an_update(void **state) {
    (void)state;
    tb_test_need_simulator();
    tb_test_need_ranks(TB_ON_CUDA, 2);
    const char *spec = tb_test_spec(TWO_PHASES, NULL), *words = "accumulate=4";
    json_t *reports[] = {traffic(spec, words, 2), traffic(spec, words, 3), traffic(spec, words, 4)};
    double calls[3], bytes[3];
    for (int i = 0; i < 3; i++) {
        calls[i] = tb_test_number(reports[i], "collectives");
        bytes[i] = tb_test_number(reports[i], "collective_bytes");
        assert_true(tb_test_number(reports[i], "leaked_handles") == 0);
    }
    /* Two for the rollout's metrics, its sums and its maxima, and one for each update, with its loss. */
    tb_assert_near(calls[1] - calls[0], 2 + 3, 0);
    tb_assert_near(calls[2] - calls[1], 2 + 3 + 3, 0);
    double ordinary = bytes[1] - bytes[0];
    tb_assert_near(ordinary, 3 * 16 * 4 * sizeof(float), 512);
    tb_assert_near(bytes[2] - bytes[1] - ordinary, 3 * 64 * 4 * sizeof(float), 3 * 64);
}

/* Each shows how far it has gone. With the seed 7, two of rank 1's start a step ahead of the rest. */
static const char RUNNERS[] = "#include <tabula/env.h>\n#define OBS_SIZE 1\n#define ACTIONS { 2 }\n"
                              "typedef struct { float gone; } Env;\n"
                              "static void env_reset(Env *env, Rng *rng) { env->gone = rng_int(rng, 64) == 0; }\n"
                              "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = env->gone; }\n"
                              "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                              "    env->gone++;\n"
                              "    return RUNNING;\n"
                              "}\n";
static const char ROOTS[] = "steps, env, actor, optimizer = 8 * 64, Env('env.h'), Linear(2), SGD{ lr = 0.01 }\n"
                            "function policy(obs) return Categorical(actor(obs)), 0 * obs end\n"
                            "rollout = Rollout{ env = env, policy = policy, envs = 64, horizon = 1 }\n"
                            "function train()\n"
                            "  local r = rollout()\n"
                            "  r.root = sqrt(2.5 - r.obs)\n"
                            "  for b in r:minibatches{ size = 64 } do optimizer:step(mean(actor(b.obs) * b.root)) end\n"
                            "end\n";

static void the_first_bad_buffer_is_found_on_whichever_rank_has_it(void **state) {
    TbTestDevice device = tb_test_device(state);
    tb_test_need_ranks(device, 2);
    const char *line = tb_format("train %s --seed 7 --ranks 2", tb_test_spec(ROOTS, RUNNERS));
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(device, "%s --out %s", line, folder);
    tb_assert_status(run, 4);
    const float *gone = tb_test_tensor(folder, "env.state").data;
    for (int env = 0; env < 32; env++) assert_true(gone[env] == 0); /* rank 0's rows stay finite */
    tb_assert_contains(run.errors, "training diverged in iteration 3: the loss of spec line 7");
    tb_assert_contains(run.errors, "of spec line 6, which holds NaN");
    assert_null(strstr(run.errors, "rank 1"));
}

#define CASE(name, ...)                                                                                  \
    {                                                                                                    \
        "any_count_gives_one_hash: " name, any_count_gives_one_hash, NULL, NULL, &(Case) { __VA_ARGS__ } \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE("in parts", LSTM, DIVIDED, false),
        CASE("odd sizes", LSTM, "envs=504 minibatch=2016 --precision bf16 --stop-after 3", false),
        CASE("too few tiles", LSTM, "envs=64 minibatch=256 accumulate=2", true),
        CASE("phases", PPG, "envs=64 minibatch=512 --stop-after 7", false),
        CASE("self-play", POOL, "envs=64 minibatch=512", false),
        cmocka_unit_test(a_run_moves_from_2_ranks_to_1_to_4),
        cmocka_unit_test(gpus_restore_exactly_and_go_on_alike),
        cmocka_unit_test(one_binary_finishes_two_cycles_on_any_gpus),
        TB_TEST_ON_BOTH(statistics_are_global_and_streams_are_not_shared),
        TB_TEST_ON_BOTH(the_first_bad_buffer_is_found_on_whichever_rank_has_it),
        cmocka_unit_test(a_phase_reduces_its_own_parameters_once_an_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
