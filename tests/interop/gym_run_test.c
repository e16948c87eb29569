/* Whole runs on Gymnasium's environments: they learn, they repeat, and they end well whatever happens. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "python.h"

#define COUNTER "tests/interop/counter.lua"

static void expect_learning(const char *words, double least) {
    need_gymnasium();
    TbTestRun run = tb_test_tabula(TB_ON_CPU, TB_OPTIMISED_C "eval %s --episodes 64",
                                   tb_test_train(TB_ON_CPU, "specs/gym.lua", TB_OPTIMISED_C "%s", words).folder);
    tb_assert_status(run, 0);
    double score = tb_test_number(run.json, "mean_return");
    if (!(score > least)) fail_msg("%s scores %g, not above %g", words, score, least);
}

/* Random play scores about 22 and -1200. */
static void cartpole_learns(void **state) {
    (void)state;
    expect_learning("id=CartPole-v1", 450);
}

static void pendulum_learns(void **state) {
    (void)state;
    expect_learning("id=Pendulum-v1", -300);
}

static void the_manuals_own_environment_learns(void **state) {
    (void)state;
    need_gymnasium();
    const char *folder = tb_test_folder(), *page = "docs/gymnasium.md";
    tb_test_write(folder, "walk.py", tb_test_example(page, "## Train your own", "python"));
    const char *spec = tb_test_write(folder, "walk.lua", tb_test_example(page, "## Train your own", "lua"));
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "%s", "");
    assert_null(strstr(run.errors, "Warning"));
    TbTestSeries won = tb_test_metric(run.folder, "env/won");
    assert_true(won.items[won.count - 1] > 0.95);

    /* The run folder has its own copy of the module. */
    tb_test_write(folder, "walk.py", "raise ValueError");
    run = tb_test_tabula(TB_ON_CPU, "eval %s", run.folder);
    tb_assert_status(run, 0);
    assert_null(strstr(run.errors, "has changed"));
    assert_true(tb_test_number(run.json, "mean_return") > 0.95);
}

static TbTestRun count(TbTestDevice device, const char *words) {
    need_gymnasium();
    return tb_test_train(device, COUNTER, "--precision fp32 --stop-after 3 %s", words);
}

static const char *hash(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }
static double first(TbTestRun run, const char *metric) { return tb_test_metric(run.folder, metric).items[0]; }

static void the_learner_sees_parameters_masks_metrics_and_last_observations(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = count(device, "--threads 2");
    assert_true(first(run, "truncated") > 0 && first(run, "terminated") > 0);
    tb_assert_near(first(run, "after_truncation"), 4 * first(run, "truncated"), 1e-6);
    tb_assert_near(first(run, "reward"), 0.5, 1e-6);
    assert_true(first(run, "env/twice") > 4 && first(run, "env/twice") < 8);
    if (device == TB_ON_CPU) return;
    TbTestTensor own = tb_test_tensor(run.folder, "actor.weight");
    TbTestTensor expected = tb_test_tensor(count(TB_ON_CPU, "--threads 1").folder, "actor.weight");
    for (size_t i = 0; i < own.count; i++) tb_assert_near(own.values[i], expected.values[i], 1e-4);
}

static void only_the_seed_changes_a_run(void **state) {
    (void)state;
    const char *expected = hash(count(TB_ON_CPU, "envs=64 --threads 1"));
    assert_string_equal(hash(count(TB_ON_CPU, "envs=64 --threads 3 --buffers 2")), expected);
    assert_string_not_equal(hash(count(TB_ON_CPU, "envs=64 --threads 1 --seed 5")), expected);
    tb_test_need_ranks(TB_ON_CPU, 2);
    assert_string_equal(hash(count(TB_ON_CPU, "envs=64 --threads 1 --ranks 2")), expected);
}

static void expect_refusal(const char *line, const char *cause) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s --out %s", line, tb_test_path("run"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "specs/gym.lua:");
    tb_assert_contains(run.errors, cause);
}

static void a_missing_python_is_named(void **state) {
    (void)state;
    expect_refusal("TABULA_PYTHON=no-such-python train specs/gym.lua", "'no-such-python' cannot be run");
    expect_refusal("TABULA_PYTHON= PATH=/absent train specs/gym.lua", "'python3' cannot be run");
    expect_refusal("TABULA_PYTHON=false train specs/gym.lua", "'false' exited with status 1 as it started");
}

static void a_missing_package_or_id_is_named(void **state) {
    (void)state;
    need_gymnasium();
    const char *bare = tb_test_path("venv");
    tb_assert_status(tb_test_run(TB_ON_CPU, "'%s' -m venv --without-pip %s", getenv("TABULA_PYTHON"), bare), 0);
    expect_refusal(tb_format("TABULA_PYTHON= PYTHONPATH= PATH=%s/bin train specs/gym.lua", bare),
                   tb_format("%s/bin/python3 cannot import gymnasium", bare));
    expect_refusal("train specs/gym.lua id=Acrobot-v9", "gym:Acrobot-v9: ");
}

/* A run of Trouble with two workers, which saves after iterations 1 and 2 and meets its trouble in the third. */
typedef struct {
    const char *notes, *folder, *line;
} Trouble;

static Trouble trouble(const char *how) {
    static const char *binary;
    need_gymnasium();
    if (!binary) {
        const char *path = tb_test_path("trouble");
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "build " COUNTER " name=Trouble -o %s", path), 0);
        binary = path;
    }
    Trouble made = {tb_test_folder(), tb_test_path("run"), NULL};
    made.line = tb_format("env TROUBLE=%s TROUBLE_NOTES=%s %s train --device cpu --threads 2 --checkpoint-every 1 "
                          "--json --resume --out %s",
                          how, made.notes, binary, made.folder);
    return made;
}

static bool is_running(long pid) {
    char state = 'Z';
    FILE *facts = fopen(tb_format("/proc/%ld/stat", pid), "re");
    if (facts && fscanf(facts, "%*s (%*[^)]) %c", &state) != 1) state = 'Z';
    if (facts) fclose(facts);
    return state != 'Z';
}

typedef TB_LIST(pid_t) Pids;

static Pids noted(Trouble made, const char *kind) {
    glob_t found;
    Pids pids = {0};
    assert_int_equal(glob(tb_format("%s/*.%s", made.notes, kind), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        TB_PUSH(pids, (pid_t)strtol(strrchr(found.gl_pathv[i], '/') + 1, NULL, 10));
    globfree(&found);
    return pids;
}

static void expect_no_process(Trouble made) {
    Pids pids = noted(made, "*");
    assert_true(pids.count >= 4);
    TB_EACH(pid, pids) TB_AWAIT(!is_running(pid));
}

static void expect_resuming(Trouble made, int iterations) {
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s --stop-after %d", made.line, iterations + 1);
    tb_assert_status(run, 0);
    assert_int_equal(tb_test_metric(made.folder, "reward").count, iterations + 1);
}

static int saved_iterations(Trouble made) { return (int)tb_test_tensor(made.folder, "run.iteration").values[0]; }

static void a_worker_that_fails_ends_the_run_and_leaves_its_checkpoint(void **state) {
    (void)state;
    static const struct {
        const char *how;
        int status;
        const char *said;
    } cases[] = {
        {"raise", 2,
         "at step 9 of the run: gym:small_envs:Trouble, environment 0: Python raised an exception:\nTraceback"},
        {"quit", 3, "in misbehave\n    sys.exit(7)\nSystemExit: 7"},
        {"exit", 3, "exited with status 0"},
        {"kill", 3, "was killed by signal 9"},
        {"crash", 3, "was killed by signal 11 (Segmentation fault):\nFatal Python error"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        Trouble made = trouble(cases[i].how);
        TbTestRun run = tb_test_run(TB_ON_CPU, "prlimit --core=0 %s --stop-after 5", made.line);
        expect_no_process(made);
        tb_assert_status(run, cases[i].status);
        tb_assert_contains(run.errors, cases[i].said);
        if (cases[i].status == 3) tb_assert_contains(run.errors, "crashed at step 9 of the run (environment 0): ");
        assert_int_equal(saved_iterations(made), 2);
        if (i + 1 < TB_COUNT(cases)) continue;
        const char *said = strstr(run.errors, "crashed at step 9 of the run");
        assert_int_equal(tb_test_count(said, " in misbehave\n"), 1); /* though both workers crash */
        expect_resuming(made, 2);
    }
}

static void a_failure_to_close_is_shown_and_loses_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"raise", "gym:small_envs:Trouble, environment 0: Python raised an exception:\nTraceback"},
        {"crash", ") crashed as it closed:\nFatal Python error: Segmentation fault\n"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        Trouble made = trouble(tb_format("%s-on-closing", cases[i][0]));
        TbTestRun run = tb_test_run(TB_ON_CPU, "prlimit --core=0 %s --stop-after 1", made.line);
        expect_no_process(made);
        tb_assert_status(run, 0);
        tb_assert_contains(run.errors, cases[i][1]);
        assert_int_equal(tb_test_count(run.errors, " in misbehave\n"), 2);
        assert_int_equal(saved_iterations(made), 1);
    }
}

static pid_t start_in_own_group(Trouble made) {
    TbWords words = {0};
    tb_split_words(&words, made.line);
    TB_PUSH(words, NULL);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int file = 1; file <= 2; file++) posix_spawn_file_actions_addopen(&actions, file, "/dev/null", O_WRONLY, 0);
    pid_t pid = 0;
    assert_int_equal(posix_spawnp(&pid, *words.items, &actions, &attributes, (char *const *)words.items, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    const char *begun = tb_format("%s/begun", made.notes);
    TB_AWAIT(tb_test_exists(begun));
    return pid;
}

static void a_killed_trainer_takes_stuck_workers_with_it(void **state) {
    (void)state;
    Trouble made = trouble("hang");
    pid_t trainer = start_in_own_group(made);
    kill(trainer, SIGKILL);
    waitpid(trainer, NULL, 0);
    expect_no_process(made);
}

/* A terminal signals the trainer's group, and a scheduler every process. */
static void a_signal_to_everything_still_saves(void **state) {
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < TB_COUNT(signals); i++) {
        Trouble made = trouble("nothing");
        made.line = tb_format("%s --checkpoint-every 1e6", made.line);
        pid_t trainer = start_in_own_group(made);
        Pids workers = noted(made, "worker");
        if (signals[i] == SIGTERM)
            TB_EACH(worker, workers) kill(worker, SIGTERM);
        kill(-trainer, signals[i]);
        int status = 0;
        waitpid(trainer, &status, 0);
        expect_no_process(made);
        assert_int_equal(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), 128 + signals[i]);
        assert_true(saved_iterations(made) >= 3);
        assert_true(tb_test_exists(tb_format("%s/closed", made.notes)));
    }
}

static void what_it_prints_goes_to_stderr(void **state) {
    (void)state;
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s --stop-after 3", trouble("print").line);
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "iterations"), 3, 0);
    tb_assert_contains(run.errors, " from C");
    tb_assert_contains(run.errors, "no newline");
    tb_assert_contains(run.errors, "closing");
    tb_assert_contains(run.errors, "a line in parts\n");
}

static void a_binary_refuses_spaces_that_have_changed(void **state) {
    (void)state;
    TbTestRun run = tb_test_run(TB_ON_CPU, "COUNTER_SIZE=3 %s --stop-after 1", trouble("nothing").line);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "built: observation: Box((2,), float32); action: Discrete(3)\n"
                                   "found: observation: Box((3,), float32)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cartpole_learns),
        cmocka_unit_test(pendulum_learns),
        cmocka_unit_test(the_manuals_own_environment_learns),
        TB_TEST_ON_BOTH(the_learner_sees_parameters_masks_metrics_and_last_observations),
        cmocka_unit_test(only_the_seed_changes_a_run),
        cmocka_unit_test(a_missing_python_is_named),
        cmocka_unit_test(a_missing_package_or_id_is_named),
        cmocka_unit_test(a_worker_that_fails_ends_the_run_and_leaves_its_checkpoint),
        cmocka_unit_test(a_failure_to_close_is_shown_and_loses_nothing),
        cmocka_unit_test(a_killed_trainer_takes_stuck_workers_with_it),
        cmocka_unit_test(a_signal_to_everything_still_saves),
        cmocka_unit_test(what_it_prints_goes_to_stderr),
        cmocka_unit_test(a_binary_refuses_spaces_that_have_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
