/* When environments on the host are created, stepped, saved and closed, as ledger.h records it. */
#include "walker.h"

enum { STEPS_AN_ITERATION = 4 * WALKER_ENVS };

typedef struct {
    TbTestRun run;
    int created, reset, stepped, loaded;
} Ledger;

static const char *ledger_spec(bool saves) { return walker("ledger.h", saves ? "{ saves = true }" : "{}"); }

/* Whatever the command does, it must close all that it creates. Those beyond the run's own score a checkpoint, and
 * nothing that happens while they are open is counted. */
static Ledger recorded(TbTestDevice device, const char *words) {
    const char *path = tb_test_write(tb_test_folder(), "ledger", "");
    TbTestRun run = tb_test_tabula(device, "LEDGER=%s %s --precision fp32", path, words);
    int counts[128] = {0}, alive = 0;
    for (const char *letter = tb_test_read(path); *letter; letter++) {
        alive += *letter == 'c';
        counts[(int)*letter] += alive <= WALKER_ENVS;
        alive -= *letter == 'x';
    }
    assert_int_equal(alive, 0);
    return (Ledger){run, counts['c'], counts['r'], counts['s'], counts['l']};
}

static Ledger train(TbTestDevice device, const char *spec, const char *folder, const char *words) {
    Ledger ledger = recorded(device, tb_format("train %s --out %s --resume %s", spec, folder, words));
    tb_assert_status(ledger.run, 0);
    assert_int_equal(ledger.created, WALKER_ENVS);
    return ledger;
}

static TbTestDevice cpu_unless_full(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    return tb_test_device(state);
}

static void warmup_neither_steps_nor_creates(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *spec = ledger_spec(false), *folder = NULL;
    for (int warmup = 0; warmup <= 3; warmup += 3) {
        folder = tb_test_path("run");
        Ledger ledger = train(device, spec, folder, tb_format("--warmup %d --stop-after 1", warmup));
        assert_int_equal(ledger.reset, WALKER_ENVS);
        assert_int_equal(ledger.stepped, STEPS_AN_ITERATION);
    }
    Ledger ledger = train(device, spec, tb_test_path("run"), tb_format("--warmup 2 --stop-after 0 --init %s", folder));
    assert_int_equal(ledger.stepped, 0);

    Ledger cold = recorded(device, tb_format("eval %s --episodes 64", folder));
    Ledger warm = recorded(device, tb_format("eval %s --episodes 64 --warmup 2", folder));
    tb_assert_status(warm.run, 0);
    assert_int_equal(warm.created, WALKER_ENVS);
    assert_int_equal(warm.stepped, cold.stepped);
}

static void resume_with_hooks_is_exact_across_buffer_counts(void **state) {
    TbTestDevice device = cpu_unless_full(state);
    const char *spec = ledger_spec(true), *folder = tb_test_path("run");
    train(device, spec, folder, "--buffers 4 --stop-after 1");
    train(device, spec, folder, "--buffers 1 --stop-after 2");
    Ledger resumed = train(device, spec, folder, "--buffers 2 --stop-after 3 --warmup 1");
    assert_int_equal(resumed.loaded, WALKER_ENVS);
    assert_int_equal(resumed.reset, 0);
    assert_null(strstr(resumed.run.errors, "cannot save"));
    assert_string_equal(hash(resumed.run), hash(train(device, spec, tb_test_path("run"), "--stop-after 3").run));
    assert_int_equal(tb_test_tensor(folder, "env.state").shape[1], 3 * sizeof(int));
}

static bool remembers(const char *folder) {
    TbTestTensor memory = tb_test_tensor(folder, "body.state.1");
    for (size_t i = 0; i < memory.count; i++)
        if (memory.values[i] != 0) return true;
    return false;
}

static void resume_without_hooks_restarts_episodes_and_says_so(void **state) {
    TbTestDevice device = cpu_unless_full(state);
    const char *spec = ledger_spec(false), *folder = tb_test_path("run");
    train(device, spec, folder, "--stop-after 0");
    Ledger first = train(device, spec, folder, "--stop-after 1");
    assert_null(strstr(first.run.errors, "cannot save"));
    assert_string_equal(hash(first.run), hash(train(device, spec, tb_test_path("run"), "--stop-after 1").run));
    assert_true(remembers(folder));

    /* A changed setting has the state saved as it was resumed. */
    Ledger resumed = train(device, spec, folder, "--stop-after 1 lr=0.005");
    tb_assert_contains(resumed.run.errors, "cannot save its state, so its episodes restart");
    assert_int_equal(resumed.reset, WALKER_ENVS);
    assert_false(remembers(folder));

    /* Episodes are 7 steps long, so the first would have ended in the second iteration. */
    assert_int_equal(train(device, spec, folder, "--stop-after 2").reset, WALKER_ENVS);
}

static void faults_are_named_and_close_every_environment(void **state) {
    static const char *const faults[][2] = {
        {"observation", "a NaN or infinite observation at step 9 of the run: env_observe must"},
        {"reward", "a NaN or infinite reward at step 9 of the run: env_step must"},
        {"action", "no legal action at step 9 of the run: env_mask must"},
    };
    const char *spec = ledger_spec(false);
    for (int i = 0; i < TB_COUNT(faults); i++) {
        const char *folder = tb_test_path("run");
        Ledger ledger = recorded(tb_test_device(state), tb_format("FAULT=%s train %s --out %s --checkpoint-every 1",
                                                                  faults[i][0], spec, folder));
        tb_assert_status(ledger.run, 2);
        tb_assert_contains(ledger.run.errors, tb_format("tabula: environment 0 gave %s", faults[i][1]));
        assert_int_equal(ledger.created, WALKER_ENVS);
        assert_int_equal(tb_test_metric(folder, "mean_return").count, 2);
    }
}

static void a_divergence_promises_a_replay_only_if_there_can_be_one(void **state) {
    (void)state;
    for (int saves = 0; saves <= 1; saves++)
        for (int every = 1; every <= 9; every += 8) {
            TbTestRun run = recorded(TB_ON_CPU, tb_format("FAULT=huge train %s --out %s --checkpoint-every %d",
                                                          ledger_spec(saves), tb_test_path("run"), every))
                                .run;
            tb_assert_status(run, 4);
            bool repeats = saves || every == 9; /* whose only checkpoint is from before the first step */
            tb_assert_contains(run.errors, repeats ? "--resume replays this" : "may not meet this again");
            tb_assert_contains(run.errors, repeats ? "the first bad buffer is" : "that replay had other episodes");
        }
}

static void one_that_shares_globals_is_scored_only_after_training(void **state) {
    (void)state;
    const char *path = tb_test_write(tb_test_folder(), "ledger", ""), *spec = walker("ledger.h", "{ alone = true }");
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "LEDGER=%s --checkpoint-every 1 --stop-after 3", path);
    const char *ledger = tb_test_read(path), *scoring = strchr(strchr(ledger, 's'), 'c');
    assert_non_null(scoring);
    assert_int_equal(tb_test_count(tb_format("%.*s", (int)(scoring - ledger), ledger), "s"), 3 * STEPS_AN_ITERATION);
    assert_true(tb_test_exists(tb_format("%s/best.safetensors", run.folder)));
}

static void one_that_is_not_thread_safe_steps_alone(void **state) {
    (void)state;
    for (int alone = 0; alone <= 1; alone++) {
        const char *spec = walker("ledger.h", alone ? "{ alone = true }" : "{}");
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "FAULT=company train %s --out %s --threads 4 --stop-after 2", spec,
                                       tb_test_path("run"));
        tb_assert_status(run, alone ? 0 : 3);
        if (!alone) tb_assert_contains(run.errors, "tests/hosted/ledger.h:");
    }
}

static void a_rank_that_cannot_close_still_ends_the_run(void **state) {
    (void)state;
    tb_test_need_full();
    tb_test_need_ranks(TB_ON_CPU, 2);
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "FAULT=hang train %s --out %s --ranks 2", ledger_spec(false), tb_test_path("run"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "rank 1: environment 32 gave a NaN or infinite reward at step 9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(warmup_neither_steps_nor_creates),
        TB_TEST_ON_BOTH(resume_with_hooks_is_exact_across_buffer_counts),
        TB_TEST_ON_BOTH(resume_without_hooks_restarts_episodes_and_says_so),
        TB_TEST_ON_BOTH(faults_are_named_and_close_every_environment),
        cmocka_unit_test(a_divergence_promises_a_replay_only_if_there_can_be_one),
        cmocka_unit_test(one_that_shares_globals_is_scored_only_after_training),
        cmocka_unit_test(one_that_is_not_thread_safe_steps_alone),
        cmocka_unit_test(a_rank_that_cannot_close_still_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
