/* A header on the host gives the run that it gives fused, in any number of buffers. */
#include <string.h>

#include "runtime/failed_calls.h"

typedef struct {
    const char *spec, *call, *hosted; /* the spec's call of Env, and the same for the host */
    const char *words;
} Case;

static const Case LSTM = {"tests/specs/inputs/resume_lstm.lua", "Env(\"cartpole\")",
                          "Env('cartpole', { limit = 11 }, { host = HOST })", "envs=72 minibatch=96"};
static const Case BANKS = {"tests/specs/inputs/resume_pool.lua", "Env(\"kuhn\")", "Env('kuhn', {}, { host = HOST })",
                           "envs=32 minibatch=256"};
static const Case SEATS = {
    "tests/specs/inputs/seats.lua", "Env(\"seats.h\", { agents = hp.agents,",
    "(function(p) return Env('HERE/tests/specs/inputs/seats.h', p, { host = HOST }) end)({ agents = 3,",
    "envs=23 turns=true respawn=true"};
static const Case BYTES = {"tests/specs/inputs/resume_lstm.lua",
                           "Env(\"cartpole\")\n\nbody = Sequential{ RunningNorm(),",
                           "Env('minatar_breakout', {}, { host = HOST })\nbody = Sequential{ flatten,", "envs=64"};

static const char *replace(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    return at ? tb_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)) : text;
}

static const char *spec_of(const Case *tried, bool on_host) {
    const char *text = tb_test_read(tried->spec), *here = tb_test_run(TB_ON_CPU, "pwd").output;
    tb_assert_contains(text, tried->call);
    text = replace(replace(text, tried->call, tried->hosted), "HOST", on_host ? "true" : "false");
    return tb_test_spec(replace(text, "HERE", tb_format("%.*s", (int)strlen(here) - 1, here)), NULL);
}

static TbTestRun train(TbTestDevice device, const Case *tried, bool on_host, const char *words) {
    return tb_test_train(device, spec_of(tried, on_host), "%s --precision fp32 --stop-after 3 %s", tried->words, words);
}

static const char *hash(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }

static void expect_near(const char *run, const char *other) {
    TbTestNames names = tb_test_tensor_names(other);
    TB_EACH(name, names) {
        TbTestTensor a = tb_test_tensor(run, name), b = tb_test_tensor(other, name);
        for (size_t i = 0; i < a.count; i++) tb_assert_near(a.values[i], b.values[i], 1e-4);
    }
}

static void expect_agreement(TbTestDevice device, const Case *tried) {
    TbTestRun fused = train(device, tried, false, ""), first = train(device, tried, true, "--buffers 1");
    if (device == TB_ON_CPU) assert_string_equal(hash(first), hash(fused));
    expect_near(first.folder, fused.folder);
    assert_string_equal(hash(train(device, tried, true, "--buffers 2 --threads 5 --no-graphs")), hash(first));
    assert_string_equal(hash(train(device, tried, true, "--buffers 4 --warmup 3")), hash(first));
}

static void an_lstm_with_time_limits_agrees(void **state) { expect_agreement(tb_test_device(state), &LSTM); }
static void masks_and_banks_agree(void **state) { expect_agreement(tb_test_device(state), &BANKS); }
static void turns_and_respawns_agree(void **state) { expect_agreement(tb_test_device(state), &SEATS); }

static void images_of_bytes_agree(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    expect_agreement(tb_test_device(state), &BYTES);
}

static void bf16_agrees(void **state) {
    TbTestDevice device = tb_test_device(state);
    if (device == TB_ON_CUDA) tb_test_need_full();
    TbTestRun fused = train(device, &LSTM, false, "--precision bf16");
    TbTestRun hosted = train(device, &LSTM, true, "--precision bf16 --buffers 3");
    assert_string_equal(tb_test_string(hosted.json, "precision"), "bf16");
    expect_near(hosted.folder, fused.folder);
}

static void metrics_and_evaluation_agree(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun fused = train(device, &SEATS, false, ""), hosted = train(device, &SEATS, true, "");
    tb_assert_near(tb_test_metric(hosted.folder, "env/clock").items[2],
                   tb_test_metric(fused.folder, "env/clock").items[2], 1e-5);
    for (int episodes = 5; episodes < 200; episodes *= 20) {
        const char *words = tb_format("--episodes %d --precision fp32 --buffers 3", episodes);
        TbTestRun own = tb_test_tabula(device, "eval %s %s", hosted.folder, words);
        TbTestRun expected = tb_test_tabula(device, "eval %s %s", fused.folder, words);
        tb_assert_status(own, 0);
        assert_true(episodes < 100 || tb_test_number(own.json, "env/clock") > 0);
        assert_true(json_equal(own.json, expected.json));
    }
}

static void a_checkpoint_moves_between_buffer_counts_and_to_the_fused_rollout(void **state) {
    (void)state;
    const char *folder = train(TB_ON_CPU, &LSTM, true, "--buffers 4 --stop-after 1").folder;
    TbTestRun run = {0};
    for (int stop = 2; stop <= 3; stop++)
        run = tb_test_tabula(TB_ON_CPU, "train %s %s --out %s --resume --buffers 1 --stop-after %d",
                             spec_of(&LSTM, stop == 2), LSTM.words, folder, stop);
    assert_string_equal(hash(run), hash(train(TB_ON_CPU, &LSTM, false, "")));
}

static void two_ranks_agree_with_one(void **state) {
    TbTestDevice device = tb_test_device(state);
    if (device == TB_ON_CUDA) tb_test_need_full();
    tb_test_need_ranks(device, 2);
    expect_near(train(device, &BANKS, true, "--ranks 2").folder, train(device, &BANKS, true, "").folder);
}

static void warmup_leaves_no_memory_in_any_buffer_or_bank(void **state) {
    TbTestDevice device = tb_test_device(state);
    Case recurrent = BANKS;
    recurrent.call = "Env(\"kuhn\")\n\nbody = Sequential{ Linear(hp.hidden), tanh }";
    recurrent.hosted = "Env('kuhn', {}, { host = HOST })\nbody = Sequential{ Linear(hp.hidden), GRU(hp.hidden) }";
    for (int stop = 0; stop <= 1; stop++) {
        TbTestRun run = train(device, &recurrent, true, tb_format("--buffers 4 --warmup 2 --stop-after %d", stop));
        TbTestTensor memory = tb_test_tensor(run.folder, "body.2.state.1");
        size_t set = 0;
        for (size_t i = 0; i < memory.bytes; i++) set += ((const char *)memory.data)[i] != 0;
        assert_int_equal(memory.shape[0], 64);
        assert_int_equal(set > 0, stop);
    }
}

static void each_buffer_launches_a_graph_for_each_step(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *report = tb_test_path("report.json");
    tb_test_train(TB_ON_CUDA, spec_of(&LSTM, true), "GPUSIM_REPORT=%s %s %s", report, LSTM.words,
                  "--precision fp32 --buffers 3 --stop-after 1");
    json_t *counts = tb_test_json_file(report);
    tb_assert_near(tb_test_number(counts, "graph_launches"), 3 * (8 + 1) + 2, 0); /* one before, and one after */
    tb_assert_near(tb_test_number(counts, "leaked_handles"), 0, 0);
}

static void a_failed_call_in_any_buffer_exits_3_and_leaks_nothing(void **state) {
    (void)state;
    tb_test_need_simulator();
    static const char *const calls[] = {"cuMemHostAlloc", "cuStreamCreate", "cuStreamEndCapture", "cuGraphLaunch",
                                        "cuCtxSetCurrent"};
    const char *binary = tb_test_path("hosted"), *report = tb_test_path("report.json");
    const char *spec = spec_of(&LSTM, true);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s horizon=1 minibatch=16 -o %s", spec, binary), 0);
    for (int i = 0; i < TB_COUNT(calls); i++)
        for (int use = 1, reached = true; reached; use++) {
            TbTestRun run = tb_test_run(
                TB_ON_CUDA, "GPUSIM_REPORT=%s GPUSIM_FAIL=%s:%d %s train %s --out %s", report, calls[i], use, binary,
                "--device cuda --precision fp32 --warmup 0 --stop-after 1", tb_test_path("run"));
            reached = expect_named_if_reached(run, calls[i]);
            assert_true(reached || use > 2);
            tb_assert_near(tb_test_number(tb_test_json_file(report), "leaked_handles"), 0, 0);
        }
}

static void the_checks_pass_on_the_host(void **state) {
    (void)state;
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "check %s %s", spec_of(&BANKS, true), BANKS.words), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(an_lstm_with_time_limits_agrees),
        TB_TEST_ON_BOTH(masks_and_banks_agree),
        TB_TEST_ON_BOTH(turns_and_respawns_agree),
        TB_TEST_ON_BOTH(images_of_bytes_agree),
        TB_TEST_ON_BOTH(bf16_agrees),
        TB_TEST_ON_BOTH(metrics_and_evaluation_agree),
        cmocka_unit_test(a_checkpoint_moves_between_buffer_counts_and_to_the_fused_rollout),
        TB_TEST_ON_BOTH(two_ranks_agree_with_one),
        TB_TEST_ON_BOTH(warmup_leaves_no_memory_in_any_buffer_or_bank),
        cmocka_unit_test(each_buffer_launches_a_graph_for_each_step),
        cmocka_unit_test(a_failed_call_in_any_buffer_exits_3_and_leaks_nothing),
        cmocka_unit_test(the_checks_pass_on_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
