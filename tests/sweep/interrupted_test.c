/* A sweep that is stopped, killed, edited or started twice. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/files.h>

#include "background.h"

static void await_file(const char *path) { TB_AWAIT(tb_test_exists(path)); }

static int processes_naming(const char *folder) {
    glob_t found;
    int count = 0;
    assert_int_equal(glob("/proc/[0-9]*/cmdline", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        char *line = tb_file_load(found.gl_pathv[i], &size);
        count += line && memmem(line, size, folder, strlen(folder));
        free(line);
    }
    globfree(&found);
    return count;
}

static void expect_same_trials(const char *folder, const char *unbroken) {
    static const char *const keys[] = {"trial", "params", "status", "score", "steps", "rungs", "state_hash"};
    const json_t *expected = records_of(unbroken);
    assert_int_equal(json_array_size(records_of(folder)), json_array_size(expected));
    EACH_RECORD(record, records_of(folder))
        for (int i = 0; i < TB_COUNT(keys); i++)
            if (!json_equal(json_object_get(record, keys[i]),
                            json_object_get(json_array_get(expected, record_at), keys[i])))
                fail_msg("line %zu of %s differs in %s", record_at + 1, folder, keys[i]);
}

static void stops_and_kills_change_no_trial(void **state) {
    (void)state;
    const char *line =
        tb_format("sweep %s --trials 13 --steps 2000 --metric height --resume --out", tb_test_spec(CLIMB, NULL));
    const char *unbroken = tb_test_path("sweep"), *folder = tb_test_path("sweep");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s", line, unbroken), 0);
    static const int signals[] = {SIGKILL, SIGINT, SIGTERM, SIGUSR1, SIGHUP, SIGKILL};
    signal(SIGHUP, SIG_DFL);
    for (int i = 0; i < TB_COUNT(signals); i++) {
        int next = 1;
        while (tb_test_exists(tb_format("%s/trial-%03d", folder, next))) next++;
        start_in_background(tb_format("%s %s --trials 10000", line, folder));
        await_file(tb_format("%s/trial-%03d/%s", folder, next, i == 2 ? "trial.json" : "metrics.jsonl"));
        assert_int_equal(end_with(signals[i]), signals[i] == SIGKILL ? -SIGKILL : 128 + signals[i]);
        if (signals[i] != SIGKILL) assert_int_equal(processes_naming(folder), 0);
    }
    /* On a busy machine the interrupted sweep may have got further than was meant. */
    int trials = tb_larger(13, (int)json_array_size(records_of(folder)) + 1);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s --trials %d", line, unbroken, trials), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s --trials %d", line, folder, trials), 0);
    expect_same_trials(folder, unbroken);

    for (int cut = 1; cut <= 2; cut++) {
        tb_assert_status(tb_test_run(TB_ON_CPU, "truncate -s -%d %s/trials.jsonl", cut, folder), 0);
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s %s --trials %d", line, folder, trials);
        tb_assert_status(run, 0);
        assert_int_equal(strstr(run.errors, "cut short") != NULL, cut == 2);
        expect_same_trials(folder, unbroken);
    }
}

/* The compiler renames the folder, in the first trial's build. */
static void a_renamed_sweep_goes_on_in_its_own_folder(void **state) {
    (void)state;
    const char *first = tb_test_path("x"), *moved = tb_test_path("y");
    const char *compiler = compiler_after(tb_format("[ -e %s/trial-001 ] && mv %s %s", first, first, moved));
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s TABULA_CACHE=%s sweep %s --trials 3 --metric height --out %s",
                                   compiler, tb_test_folder(), tb_test_spec(CLIMB, NULL), first);
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "failed"), 0, 0);
    assert_int_equal(json_array_size(records_of(moved)), 3);
    assert_false(tb_test_exists(first));
}

/* The compiler holds the resumed trial still, and shows the sweep its old log. Once the trial has the sweep's SIGTERM
 * pending, which is bit 0x4000, it cuts that log as the trial would. */
static void a_line_that_a_trial_takes_back_does_not_prune_it(void **state) {
    (void)state;
    const char *line = tb_format("sweep %s --trials 9 --metric height --resume --out", tb_test_spec(CLIMB, NULL));
    const char *unbroken = tb_test_path("sweep"), *folder = tb_test_path("sweep");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s", line, unbroken), 0);
    assert_true(has_status(json_array_get(records_of(unbroken), 8), "pruned"));
    const char *trial = tb_format("%s/trial-009", folder), *log = tb_format("%s/metrics.jsonl", trial);
    const char *old_log = tb_test_path("old.jsonl");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -a %s %s", unbroken, folder), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "sed -i 9d %s/trials.jsonl", folder), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "rm -r %s/checkpoints %s/latest.safetensors", trial, trial), 0);
    assert_int_equal(rename(log, old_log), 0);

    const char *compiler =
        compiler_after(tb_format("case \"$*\" in */tables.c*) if [ -e %s ]; then\n"
                                 "kill -STOP $PPID; mv %s %s\n"
                                 "while grep -q '^ShdPnd:.*0000$' /proc/$PPID/status; do sleep 0.01; done\n"
                                 ": >%s; kill -CONT $PPID\n"
                                 "fi; esac",
                                 old_log, old_log, log, log));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s %s", compiler, line, folder), 0);
    assert_false(tb_test_exists(old_log));
    expect_same_trials(folder, unbroken);
}

static void a_live_folder_is_refused_and_a_kill_leaves_no_orphan(void **state) {
    (void)state;
    const char *folder = tb_test_path("seeds");
    const char *line =
        tb_format("train tests/sweep/trouble.lua case=hang --seeds 1-2 --jobs 2 --resume --out %s", folder);
    start_in_background(line);
    await_file(tb_format("%s/seed-1/metrics.jsonl", folder));
    await_file(tb_format("%s/seed-2/metrics.jsonl", folder));
    TbTestRun second = tb_test_tabula(TB_ON_CPU, "%s", line);
    tb_assert_status(second, 2);
    tb_assert_contains(second.errors, "in use by another process");
    assert_true(processes_naming(folder) >= 3);
    end_with(SIGKILL);
    TB_AWAIT(processes_naming(folder) == 0);
    assert_int_equal(json_array_size(records_of(folder)), 0);
}

static void edits_reach_no_trial_and_the_best_command_still_reproduces(void **state) {
    (void)state;
    const char *home = tb_test_folder(), *folder = tb_test_path("sweep"),
               *header = tb_test_read("tests/sweep/trouble.h");
    const char *text = tb_format("%s\nsweep = { rate = Uniform(0, 1) }\nHyper{ rate = 0.5 }\n",
                                 tb_test_read("tests/sweep/trouble.lua"));
    const char *line = tb_format("sweep %s --resume --out %s", tb_test_write(home, "mine.lua", text), folder);
    tb_test_write(home, "trouble.h", header);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s --trials 1", line);
    tb_assert_contains(run.output, tb_format("tabula train %s/mine.lua ", home));

    tb_test_write(home, "trouble.h", tb_format("#undef ENV_REWARD\n#define ENV_REWARD 9\n%s", header));
    run = tb_test_tabula(TB_ON_CPU, "%s --trials 2", line);
    tb_assert_contains(run.output, "/env.h --seed");
    tb_test_write(home, "mine.lua", tb_format("%s\nsteps = 800\n", text));
    run = tb_test_tabula(TB_ON_CPU, "%s --trials 3", line);
    tb_assert_contains(run.errors, "has changed");
    assert_int_equal(json_array_size(records_of(folder)), 3);
    EACH_RECORD(record, records_of(folder)) {
        tb_assert_near(tb_test_number(record, "score"), 1, 0);
        tb_assert_near(tb_test_number(record, "steps"), 32, 0);
    }
    expect_best_to_reproduce(TB_ON_CPU, run);
}

static void a_used_folder_and_other_terms_are_refused(void **state) {
    (void)state;
    const char *spec = tb_test_spec(CLIMB, NULL), *folder = tb_test_path("sweep");
    const char *wider = tb_test_spec(CLIMB_WITH("sweep = { rate = Uniform(0, 2) }"), NULL);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "sweep %s --trials 1 --metric height --out %s", spec, folder), 0);
    const char *records = tb_test_read(tb_format("%s/trials.jsonl", folder));
    const char *const cases[][3] = {
        {spec, "", "add --resume"},
        {wider, "--resume", "space was"},
        {spec, "--resume --steps 9", "steps was null, and is now 9"},
        {spec, "--resume --minimize", "minimize was false"},
        {spec, "--resume drift=1", "overrides was {}"},
        {spec, tb_format("--resume --out %s/trial-001", folder), "it holds config.json"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "sweep %s --trials 2 --metric height --out %s %s", cases[i][0],
                                       folder, cases[i][1]);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i][2]);
    }
    assert_string_equal(tb_test_read(tb_format("%s/trials.jsonl", folder)), records);
    tb_test_write(folder, "trials.jsonl", tb_format("%s\r\n{}\n", records));
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "sweep %s --trials 2 --metric height --out %s --resume", spec, folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "trials.jsonl:3 is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renamed_sweep_goes_on_in_its_own_folder),
        cmocka_unit_test_teardown(stops_and_kills_change_no_trial, leave_nothing_running),
        cmocka_unit_test(a_line_that_a_trial_takes_back_does_not_prune_it),
        cmocka_unit_test_teardown(a_live_folder_is_refused_and_a_kill_leaves_no_orphan, leave_nothing_running),
        cmocka_unit_test(edits_reach_no_trial_and_the_best_command_still_reproduces),
        cmocka_unit_test(a_used_folder_and_other_terms_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
