/* A training binary's commands, on the toy program. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/main.h>

#include "support/events.h"
#include "support/forge.h"
#include "support/toy.h"

static TbTestRun train(TbTestDevice device, const char *variables, const char *words, int status) {
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_toy_run(device, variables, "train --out %s %s", folder, words);
    tb_assert_status(run, status);
    run.folder = folder;
    return run;
}

static void a_run_reports_and_logs_itself(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = train(device, "", "rate=3e-3 --steps 100 --seed=7", 0);
    tb_assert_near(tb_test_number(run.json, "steps"), 120, 0);
    tb_assert_near(tb_test_number(run.json, "iterations"), 5, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 5, 0);
    tb_assert_near(tb_test_number(run.json, "sps") * tb_test_number(run.json, "seconds"), 120, 1e-6);
    assert_true(tb_test_number(run.json, "startup_s") > 0 && tb_test_number(run.json, "peak_rss_mb") > 0);
    assert_string_equal(tb_test_string(run.json, "device"), device == TB_ON_CUDA ? "cuda" : "cpu");
    assert_true(*tb_test_string(run.json, "device_name") && *tb_test_string(run.json, "precision"));
    assert_int_equal(strlen(tb_test_string(run.json, "state_hash")), 16);
    assert_null(strpbrk(run.output, "\r\033"));

    TbTestSeries steps = tb_test_metric(run.folder, "steps"), returns = tb_test_metric(run.folder, "mean_return");
    assert_int_equal(steps.count, 5);
    for (int i = 0; i < 5; i++) {
        tb_assert_near(steps.items[i], 24 * (i + 1), 0);
        tb_assert_near(tb_test_metric(run.folder, "loss").items[i], (i + 1) / 5.0, 1e-7);
        tb_assert_near(tb_test_metric(run.folder, "metric.steps").items[i], 2 * (i + 1) / 5.0, 1e-7);
        assert_true(i == 0 ? isnan(returns.items[i]) : returns.items[i] == i + 1);
    }
    const char *config = tb_format("%s/config.json", run.folder);
    tb_assert_contains(tb_test_read(config), "\"rate\": 0.003\n");
    tb_assert_contains(tb_test_string(tb_test_json_file(config), "command"), "rate=3e-3 --steps 100");
    tb_assert_near(tb_test_number(tb_test_json_file(config), "seed"), 7, 0);
    assert_string_equal(tb_test_read(tb_format("%s/env.h", run.folder)), "/* toy */\n");
    tb_assert_near(tb_test_tensor(run.folder, "weight").values[0], 7 + 3 * 15 * 3e-3, 1e-5);
}

static void counts_past_32_and_53_bits_are_exact(void **state) {
    (void)state;
    TbTestRun run = train(TB_ON_CPU, "TOY_STEPS_PER_ITERATION=4294967297", "--steps 1", 0);
    tb_assert_contains(tb_test_read(tb_format("%s/metrics.jsonl", run.folder)), "\"steps\": 4294967297,");
    run = train(TB_ON_CPU, "TOY_STEPS_PER_ITERATION=9007199254740993", "--steps 9007199254740994", 0);
    tb_assert_contains(run.output, "\"steps\": 18014398509481986,");
}

static void stopping_early_keeps_the_schedule_of_the_whole_run(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = train(device, "", "--stop-after 7 --checkpoint-every 3", 0);
    tb_assert_near(tb_test_metric(run.folder, "loss").items[6], 0.7, 1e-7);
    tb_assert_near(tb_test_tensor(run.folder, "iteration").values[0], 7, 0);
    assert_string_equal(tb_test_run(TB_ON_CPU, "ls %s/checkpoints", run.folder).output,
                        "00000003.safetensors\n00000006.safetensors\n00000007.safetensors\n");
    tb_assert_near(tb_test_tensor(tb_format("%s/checkpoints/00000006.safetensors", run.folder), "iteration").values[0],
                   6, 0);

    run = train(device, "", "--stop-after 0 --warmup 3", 0);
    assert_true(isnan(tb_test_number(run.json, "mean_return")));
    assert_int_equal(tb_test_metric(run.folder, "loss").count, 0);
    tb_assert_near(tb_test_tensor(run.folder, "weight").values[2], 1, 0);
    tb_assert_near(tb_test_number(train(device, "", "--stop-after 99", 0).json, "iterations"), TB_TOY_ITERATIONS, 0);
}

static void a_used_folder_is_refused_and_left_alone(void **state) {
    (void)state;
    const char *folder = train(TB_ON_CPU, "", "", 0).folder;
    TbTestRun again = tb_toy_run(TB_ON_CPU, "", "train --out %s --stop-after 1", folder);
    tb_assert_status(again, 2);
    tb_assert_contains(again.errors, "already used");
    assert_int_equal(tb_test_metric(folder, "loss").count, TB_TOY_ITERATIONS);

    folder = tb_test_folder();
    const char *spec = tb_test_write(folder, "spec.lua", "-- someone's work");
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s", folder), 2);
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s", spec), 2);
    assert_string_equal(tb_test_read(spec), "-- someone's work");
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s", tb_test_folder()), 0);
}

static void divergence_exits_4_and_keeps_the_last_good_checkpoint(void **state) {
    TbTestRun run = train(tb_test_device(state), "", "fault=4 --checkpoint-every 2", 4);
    tb_assert_contains(run.errors, "'weight' holds an infinity after iteration 4");
    tb_assert_near(tb_test_tensor(run.folder, "iteration").values[0], 2, 0);
}

static void mistakes_exit_2_with_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"rtae=1", "no setting 'rtae' (did you mean 'rate'?)"},
        {"envs=8", "'envs' was fixed when this binary was built"},
        {"rate=fast", "must be a number"},
        {"rate=1e39", "32-bit float"},
        {"--sed 1", "did you mean '--seed'?"},
        {"--seed", "--seed needs a value"},
        {"--threads 0", "from 1 to 4096"},
        {"--steps 1.5", "whole number"},
        {"--steps 9e18", "2^62"},
        {"--device gpu", "auto|cpu|cuda"},
        {"--no-graphs=yes", "takes no value"},
        {"--greedy", "does not apply to train"},
        {"--no-fuse", "already built"},
        {"--ranks 2", "2 ranks cannot divide"},
        {"--precision bf16", "no cpu plan for --precision bf16"},
        {"stray", "unexpected 'stray'"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = train(TB_ON_CPU, "", cases[i][0], 2);
        tb_assert_contains(run.errors, cases[i][1]);
        assert_false(tb_test_exists(run.folder));
    }
}

static void too_little_memory_exits_3_and_says_how_much(void **state) {
    TbTestRun run = train(tb_test_device(state), "TOY_SPARE_BYTES=70368744177664", "", 3);
    tb_assert_contains(run.errors, "needs 64 TiB");
    assert_false(tb_test_exists(run.folder));
}

static void eval_uses_the_saved_settings(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = train(TB_ON_CPU, "", "rate=2", 0).folder;
    TbTestRun run = tb_toy_run(device, "", "eval %s --episodes 6", folder);
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "episodes"), 6, 0);
    tb_assert_near(tb_test_number(run.json, "mean_length"), 10.5, 1e-12);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 21, 1e-12);
    tb_assert_near(tb_test_number(run.json, "std_return"), 6 * sqrt(35.0 / 12), 1e-12);
    run = tb_toy_run(device, "", "eval %s/latest.safetensors rate=1 --episodes 1 --greedy", folder);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 303, 0);
    run = tb_toy_run(device, "", "eval %s", tb_test_folder());
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "latest.safetensors: No such file");
}

static void state_lists_every_buffer(void **state) {
    (void)state;
    TbTestRun run = tb_toy_run(TB_ON_CPU, "", "state");
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "3 parameters");
    const json_t *buffers = json_object_get(run.json, "buffers");
    assert_int_equal(json_array_size(buffers), 15);
    assert_string_equal(tb_test_string(json_array_get(buffers, 1), "name"), "weight");
    assert_string_equal(tb_test_string(json_array_get(buffers, 14), "kind"), "scratch");
}

static void check_passes_a_sound_program_and_catches_hidden_state(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = tb_toy_run(device, "", "check");
    tb_assert_status(run, 0);
    assert_int_equal(json_array_size(json_object_get(run.json, "checks")), 6);
    tb_assert_contains(run.output, device == TB_ON_CUDA ? "ok    graphs on and off" : "ok    1, 2 and 5 threads");

    run = tb_toy_run(device, "", "check fault=1");
    tb_assert_status(run, 1);
    tb_assert_contains(run.output, "'weight' differs with a warmup of 1");
    tb_assert_contains(run.output, "'weight' differs with NaN in scratch");
    run = tb_toy_run(device, "", "check fault=2");
    tb_assert_status(run, 1);
    tb_assert_contains(run.output, "'weight' differs with a restart");
    tb_assert_contains(run.errors, "1 of the checks failed");
}

/* Forks, and runs the toy's `train` in the child with `output` as stdout and stderr. */
static pid_t start_training(const char *folder, const char *steps, int output, rlim_t most_file_bytes) {
    TbProgram toy = tb_toy_program();
    fflush(NULL);
    pid_t child = fork();
    if (child != 0) return child;
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    if (most_file_bytes) setrlimit(RLIMIT_FSIZE, &(struct rlimit){most_file_bytes, most_file_bytes});
    const char *words[] = {"toy", "train", "--device=cpu", "--out", folder, "--steps", steps};
    _exit(tb_main(&toy, TB_COUNT(words), (char **)words));
}

static int status_of(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

/* Starts a run that would never end, and waits for its first line. */
static pid_t start_endless(const char *folder) {
    int output = open(tb_test_path("output"), O_WRONLY | O_CREAT, 0600);
    pid_t child = start_training(folder, "1e15", output, 0);
    close(output);
    for (const char *log = NULL; !log || !*log; usleep(1000)) {
        assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
        log = tb_read_file(tb_format("%s/metrics.jsonl", folder), NULL);
    }
    return child;
}

static void a_renamed_run_goes_on_in_its_own_folder(void **state) {
    (void)state;
    const char *first = tb_test_path("x"), *moved = tb_test_path("y");
    pid_t child = start_endless(first);
    assert_int_equal(rename(first, moved), 0);
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s --stop-after 1", first), 0);
    kill(child, SIGTERM);
    assert_int_equal(status_of(child), 128 + SIGTERM);
    tb_assert_near(tb_test_tensor(first, "iteration").values[0], 1, 0);
    tb_assert_whole_log(moved, (int)tb_test_tensor(moved, "iteration").values[0]);
}

static void a_log_that_an_editor_replaces_gets_the_later_lines(void **state) {
    (void)state;
    const char *folder = tb_test_path("run"), *log = tb_format("%s/metrics.jsonl", folder);
    pid_t child = start_endless(folder);
    assert_int_equal(rename(tb_test_write(folder, "edited", ""), log), 0);
    TB_AWAIT(*tb_test_read(log));
    kill(child, SIGTERM);
    assert_int_equal(status_of(child), 128 + SIGTERM);
    TbTestSeries logged = tb_test_metric(folder, "iteration");
    assert_true(logged.count > 0);
    tb_assert_near(logged.items[logged.count - 1], tb_test_tensor(folder, "iteration").values[0], 0);
}

static void under_nohup_a_hang_up_stops_nothing(void **state) {
    (void)state;
    signal(SIGHUP, SIG_IGN);
    pid_t child = start_endless(tb_test_path("run"));
    signal(SIGHUP, SIG_DFL);
    kill(child, SIGHUP);
    kill(child, SIGTERM);
    assert_int_equal(status_of(child), 128 + SIGTERM);
}

static void a_signal_saves_at_the_end_of_an_iteration(void **state) {
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGUSR1, SIGHUP};
    signal(SIGHUP, SIG_DFL);
    for (int i = 0; i < TB_COUNT(signals); i++) {
        const char *folder = tb_test_path("run");
        pid_t child = start_endless(folder);
        kill(child, signals[i]);
        kill(child, signals[i]);
        assert_int_equal(status_of(child), 128 + signals[i]);
        tb_assert_whole_log(folder, (int)tb_test_tensor(folder, "iteration").values[0]);
    }
}

/* The limit on a file's size is met first by whichever log is the longer. */
static void expect_a_full_disk(const char *folder, const char *full) {
    const char *said = tb_test_path("output");
    int output = open(said, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(status_of(start_training(folder, "1e6", output, 60000)), 3);
    close(output);
    tb_assert_contains(tb_test_read(said), tb_format("%s: File too large", full));
    int lines = tb_test_metric(folder, "loss").count, saved = (int)tb_test_tensor(folder, "iteration").values[0];
    assert_true(lines > 10);
    assert_in_range(saved, lines, lines + TB_MOST_SAMPLES);
    tb_assert_whole_events(folder, tb_test_events(folder).count, TB_TOY_STEPS_PER_ITERATION);

    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s --resume --stop-after %d", folder, saved + 3), 0);
    tb_assert_whole_log(folder, saved + 3);
    tb_assert_whole_events(folder, saved + 3, TB_TOY_STEPS_PER_ITERATION);
}

static void a_full_disk_exits_3_and_leaves_whole_lines(void **state) {
    (void)state;
    expect_a_full_disk(tb_test_path("run"), "metrics.jsonl");
    setenv("TOY_LOSS_TAG", tb_format("losses/%0200d", 0), true);
    expect_a_full_disk(tb_test_path("run"), TB_EVENTS_FILE);
    unsetenv("TOY_LOSS_TAG");
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_run_reports_and_logs_itself),
        cmocka_unit_test(counts_past_32_and_53_bits_are_exact),
        TB_TEST_ON_BOTH(stopping_early_keeps_the_schedule_of_the_whole_run),
        cmocka_unit_test(a_used_folder_is_refused_and_left_alone),
        TB_TEST_ON_BOTH(divergence_exits_4_and_keeps_the_last_good_checkpoint),
        cmocka_unit_test(mistakes_exit_2_with_their_cause),
        TB_TEST_ON_BOTH(too_little_memory_exits_3_and_says_how_much),
        TB_TEST_ON_BOTH(eval_uses_the_saved_settings),
        cmocka_unit_test(state_lists_every_buffer),
        TB_TEST_ON_BOTH(check_passes_a_sound_program_and_catches_hidden_state),
        cmocka_unit_test(a_renamed_run_goes_on_in_its_own_folder),
        cmocka_unit_test(a_log_that_an_editor_replaces_gets_the_later_lines),
        cmocka_unit_test(under_nohup_a_hang_up_stops_nothing),
        cmocka_unit_test(a_signal_saves_at_the_end_of_an_iteration),
        cmocka_unit_test(a_full_disk_exits_3_and_leaves_whole_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
