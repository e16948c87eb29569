/* Compiled specs that stop, are killed or diverge. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "support/forge.h"

#define LSTM "tests/specs/inputs/resume_lstm.lua"
#define POOL "tests/specs/inputs/resume_pool.lua"
#define CLOCKWORK "tests/specs/inputs/clockwork.lua"

static TbTestRun resume(TbTestDevice device, const char *spec, const char *folder, const char *words, int status) {
    TbTestRun run = tb_test_tabula(device, "train %s --out %s --resume %s", spec, folder, words);
    tb_assert_status(run, status);
    run.folder = folder;
    return run;
}

static TbTestRun start(TbTestDevice device, const char *spec, const char *words, int status) {
    return resume(device, spec, tb_test_path("run"), words, status);
}

static const char *hash_of(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }
static double value_of(const char *run, const char *name) { return tb_test_tensor(run, name).values[0]; }

static void expect_same_metrics(const char *folder, const char *unbroken) {
    static const char *const names[] = {"steps", "mean_return", "value_loss", "entropy"};
    for (int i = 0; i < TB_COUNT(names); i++) {
        TbTestSeries own = tb_test_metric(folder, names[i]), expected = tb_test_metric(unbroken, names[i]);
        assert_int_equal(own.count, expected.count);
        assert_memory_equal(own.items, expected.items, sizeof(double) * (size_t)own.count);
    }
}

/* Both stops are inside a cycle of PPG's, and the second is after a pool's snapshots. */
static void expect_exact_resumes(TbTestDevice device, const char *spec) {
    TbTestRun unbroken = start(device, spec, "--seed 3 --stop-after 7", 0);
    const char *folder = start(device, spec, "--seed 3 --stop-after 1", 0).folder;
    assert_string_not_equal(hash_of(resume(device, spec, folder, "--stop-after 5", 0)), hash_of(unbroken));
    assert_string_equal(hash_of(resume(device, spec, folder, "--stop-after 7 --threads 1", 0)), hash_of(unbroken));
    tb_assert_whole_log(folder, 7);
    expect_same_metrics(folder, unbroken.folder);
}

static void a_precision_that_was_asked_for_is_kept(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *asked = device == TB_ON_CPU ? "bf16" : "fp32"; /* not the default */
    TbTestRun unbroken = start(device, LSTM, tb_format("--precision %s --stop-after 3", asked), 0);
    const char *folder = start(device, LSTM, tb_format("--precision %s --stop-after 1", asked), 0).folder;
    resume(device, LSTM, folder, "--stop-after 2", 0);
    assert_string_equal(hash_of(resume(device, LSTM, folder, "--stop-after 3", 0)), hash_of(unbroken));
    if (device == TB_ON_CPU) return;
    TbTestRun played = tb_test_tabula(device, "eval %s --episodes 1", folder);
    assert_string_equal(tb_json_text_at(played.json, "precision"), "fp32");
}

static void an_lstm_resumes_exactly(void **state) { expect_exact_resumes(tb_test_device(state), LSTM); }
static void self_play_resumes_exactly(void **state) { expect_exact_resumes(tb_test_device(state), POOL); }

static void ppg_resumes_exactly_in_mid_cycle(void **state) {
    expect_exact_resumes(tb_test_device(state), "tests/specs/inputs/resume_ppg.lua");
}

static void a_run_moves_between_devices(void **state) {
    TbTestDevice first = tb_test_device(state), second = first == TB_ON_CPU ? TB_ON_CUDA : TB_ON_CPU;
    tb_test_need_cuda();
    TbTestRun stopped = start(first, LSTM, "--stop-after 2", 0);
    assert_string_equal(hash_of(resume(second, LSTM, stopped.folder, "--stop-after 2", 0)), hash_of(stopped));
    resume(second, LSTM, stopped.folder, "--stop-after 3", 0);
    tb_assert_whole_log(stopped.folder, 3);
    double expected = tb_test_metric(start(first, LSTM, "--stop-after 3", 0).folder, "entropy").items[2];
    tb_assert_near(tb_test_metric(stopped.folder, "entropy").items[2], expected, 1e-2);
}

static void nothing_is_lost_or_rounded(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = start(device, CLOCKWORK, "nudge=0.001 --stop-after 1", 0).folder;
    resume(device, CLOCKWORK, folder, "nudge=0 --stop-after 4", 0);
    tb_assert_near(value_of(folder, "norm.mean"), 2.5, 1e-6);
    tb_assert_near(value_of(folder, "norm.variance"), 1.25, 1e-6);
    resume(device, CLOCKWORK, folder, "--stop-after 5", 0);
    tb_assert_near(value_of(folder, "norm.mean"), 3, 1e-6);
    tb_assert_near(value_of(folder, "norm.variance"), 2, 1e-6);
    resume(device, CLOCKWORK, folder, "--stop-after 7", 0);
    resume(device, CLOCKWORK, folder, "", 0);
    TbTestSeries returns = tb_test_metric(folder, "mean_return");
    assert_true(isnan(returns.items[8]));
    tb_assert_near(returns.items[9], 10, 0);
    tb_assert_near(value_of(folder, "weight"), 1.001F, 0);
    tb_assert_near(value_of(folder, "rate"), 1e-4F, 0);
    tb_assert_near(value_of(folder, "count"), 16777215 + 12, 0);
}

/* Each of these iterations is followed by a multiple of 3, when the spec's phase is due. */
static void long_runs_count_exactly(void **state) {
    TbTestDevice device = tb_test_device(state);
    static const int64_t counts[] = {16777217, (INT64_C(1) << 32) + 1};
    double first_draw = value_of(start(device, CLOCKWORK, "--stop-after 1", 0).folder, "draw");
    for (int i = 0; i < TB_COUNT(counts); i++) {
        const char *folder = start(device, CLOCKWORK, "--steps 1e10 --stop-after 0", 0).folder;
        tb_test_forge(tb_format("%s/latest.safetensors", folder), "run.iteration", &(int64_t){counts[i] - 1});
        resume(device, CLOCKWORK, folder, tb_format("--checkpoint-every 1 --stop-after %" PRId64, counts[i] + 1), 0);
        const char *kept = tb_format("%s/checkpoints/%" PRId64 ".safetensors", folder, counts[i]);
        tb_assert_near(value_of(kept, "run.iteration"), (double)counts[i], 0);
        tb_assert_contains(tb_test_read(tb_format("%s/metrics.jsonl", folder)),
                           tb_format("{\"iteration\": %" PRId64 ", \"steps\": %" PRId64 ",", counts[i], counts[i]));
        assert_true(value_of(kept, "draw") != first_draw);
        tb_assert_near(value_of(kept, "thirds"), 0, 0);
        tb_assert_near(value_of(folder, "thirds"), 1, 0);
        tb_assert_near(value_of(folder, "count"), 16777217, 0);
    }
}

static void another_spec_is_told_which_buffers_differ(void **state) {
    (void)state;
    const char *folder = start(TB_ON_CPU, POOL, "--stop-after 1", 0).folder;
    TbTestRun run = resume(TB_ON_CPU, LSTM, folder, "", 2);
    tb_assert_contains(run.errors, "body.1.mean is missing from the file");
    assert_string_equal(tb_test_read(tb_format("%s/spec.lua", folder)), tb_test_read(POOL));
}

static const char *lstm_binary(void) {
    static const char *binary;
    if (binary) return binary;
    binary = tb_test_path("lstm");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build " LSTM " -o %s", binary), 0);
    return binary;
}

static TbTestRun run_endless(const char *before, const char *folder, const char *words) {
    return tb_test_run(TB_ON_CPU, "%s %s train --device cpu --steps 1e12 --json --resume --out %s %s", before,
                       lstm_binary(), folder, words);
}

static void expect_unbroken(const char *folder) {
    TbTestRun run = run_endless("", folder, "--stop-after 0");
    tb_assert_status(run, 0);
    int last = (int)tb_test_number(run.json, "iterations") + 2;
    const char *words = tb_format("--stop-after %d", last), *unbroken = tb_test_path("run");
    assert_string_equal(hash_of(run_endless("", folder, words)), hash_of(run_endless("", unbroken, words)));
    tb_assert_whole_log(folder, last);
    expect_same_metrics(folder, unbroken);
    assert_string_equal(tb_test_run(TB_ON_CPU, "find %s -name *.tmp -o -name *.damaged", folder).output, "");
}

static double saved_iteration(const char *folder) {
    return tb_test_exists(tb_format("%s/latest.safetensors", folder)) ? value_of(folder, "run.iteration") : 0;
}

/* It saves so often that many kills fall inside a save. The waits begin within its start-up, and settle where about
 * half of the processes get somewhere. Only those are counted. */
static void a_run_outlives_its_kills(void **state) {
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    int kills = getenv("TABULA_TEST_FULL") ? 200 : 15;
    const char *folder = tb_test_path("run");
    for (double longest = 0.002; kills > 0;) {
        const char *killer = tb_format("timeout --foreground -s KILL %.6f", 1e-4 + longest * erand48(seed));
        double before = saved_iteration(folder);
        tb_assert_status(run_endless(killer, folder, "--checkpoint-every 2 --keep 2"), 128 + SIGKILL);
        bool advanced = saved_iteration(folder) > before;
        kills -= advanced;
        longest *= advanced ? 1 / 1.2 : 1.2;
        assert_true(longest < 100);
    }
    expect_unbroken(folder);
}

static void a_signal_during_start_up_loses_nothing(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    for (int microseconds = 1000; saved_iteration(folder) == 0; microseconds += microseconds / 2) {
        const char *sender = tb_format("timeout --foreground --preserve-status -s USR1 %.6f", microseconds * 1e-6);
        tb_assert_status(run_endless(sender, folder, "--warmup 3"), 128 + SIGUSR1);
        assert_true(microseconds < 100000000);
    }
    expect_unbroken(folder);
}

static void divergence_is_named_and_replayed(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = start(device, CLOCKWORK, "poison=1", 4);
    tb_assert_contains(run.errors, "diverged in iteration 4: the loss of spec line 26 is not finite\n");
    tb_assert_contains(run.errors, "the first bad buffer is the loss of spec line 26, which holds an infinity");
    tb_assert_whole_log(run.folder, 3);
    tb_assert_near(value_of(run.folder, "run.iteration"), 0, 0);
    tb_assert_contains(resume(device, CLOCKWORK, run.folder, "", 4).errors, strstr(run.errors, "diverged in"));

    run = start(device, CLOCKWORK, "poison=2 --checkpoint-every 2", 4);
    tb_assert_contains(run.errors, "diverged in iteration 4: 'weight' holds NaN or an infinity (spec line 13)\n");
    tb_assert_contains(run.errors, "latest.safetensors has the state after iteration 2");
    resume(device, CLOCKWORK, run.folder, "poison=0", 0);
    tb_assert_whole_log(run.folder, 12);
}

/* The masked logits are kept, and the metric has no value, but neither is the cause. */
static void the_first_bad_buffer_is_the_cause(void **state) {
    const char *spec = tb_test_spec("steps = 8 * 4\n"
                                    "env, actor, scale = Env('env.h'), Linear(2), Var({}, 4)\n"
                                    "local function masked(obs) return where(arange(2), actor(obs), -math.huge) end\n"
                                    "function policy(obs) return Categorical(masked(obs)), 0 * obs end\n"
                                    "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                                    "optimizer = SGD{ lr = 0.1 }\n"
                                    "function train()\n"
                                    "  local r = rollout()\n"
                                    "  r.logits = masked(r.obs)\n"
                                    "  metric('none', sqrt(-r.reward))\n"
                                    "  local root = sqrt(r.reward * scale)\n"
                                    "  r.root = root\n"
                                    "  for b in r:minibatches{ size = 2 } do\n"
                                    "    optimizer:step(mean(actor(b.obs) * b.root * exp(b.logits)))\n"
                                    "  end\n"
                                    "  scale:set(scale - 3)\n"
                                    "end\n",
                                    tb_test_read("tests/specs/inputs/clockwork.h"));
    TbTestRun run = start(tb_test_device(state), spec, "", 4);
    tb_assert_contains(run.errors, "diverged in iteration 3: the loss of spec line 14 is not finite, and 'actor.");
    tb_assert_contains(run.errors, ".root' of spec line 11, which holds NaN");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(an_lstm_resumes_exactly),          TB_TEST_ON_BOTH(a_precision_that_was_asked_for_is_kept),
        TB_TEST_ON_BOTH(ppg_resumes_exactly_in_mid_cycle), TB_TEST_ON_BOTH(self_play_resumes_exactly),
        TB_TEST_ON_BOTH(a_run_moves_between_devices),      TB_TEST_ON_BOTH(nothing_is_lost_or_rounded),
        TB_TEST_ON_BOTH(long_runs_count_exactly),          cmocka_unit_test(another_spec_is_told_which_buffers_differ),
        cmocka_unit_test(a_run_outlives_its_kills),        cmocka_unit_test(a_signal_during_start_up_loses_nothing),
        TB_TEST_ON_BOTH(divergence_is_named_and_replayed), TB_TEST_ON_BOTH(the_first_bad_buffer_is_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
