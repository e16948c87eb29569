/* A sweep outlives its trials, however they fail, and no failure reaches a later trial. */
#include <signal.h>
#include <unistd.h>

#include "base/own_files.h"
#include "sweeping.h"

static const char TROUBLE[] = "tests/sweep/trouble.lua";

/* On a starved machine a sound trial can be late too, and then the limit is raised. */
static TbTestRun sweep_where_only_the_hang_is_late(void) {
    for (int seconds = 2;; seconds *= 3) {
        const char *folder = tb_test_path("sweep");
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "sweep %s --trials 6 --trial-timeout %d --threads 1 --out %s",
                                       TROUBLE, seconds, folder);
        run.folder = folder;
        int late = 0;
        EACH_RECORD(record, records_of(folder))
            late += has_status(record, "failed") && strstr(tb_test_string(record, "reason"), "timeout");
        if (late <= 1) return run;
    }
}

/* A cold build counts against the timeout, so each case is built first. */
static void six_trials_give_six_records_and_the_best(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"one", NULL},
                                           {"nan", "; the first bad buffer is"},
                                           {"memory", "not enough memory"},
                                           {"crash", "crashed"},
                                           {"hang", "timeout"},
                                           {"two", NULL}};
    for (int i = 0; i < TB_COUNT(cases); i++)
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s case=%s -o %s", TROUBLE, cases[i][0], tb_test_path("bin")),
                         0);
    TbTestRun run = sweep_where_only_the_hang_is_late();
    const char *folder = run.folder;
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "trials"), 6, 0);
    tb_assert_near(tb_test_number(run.json, "failed"), 4, 0);
    tb_assert_near(tb_test_number(json_object_get(run.json, "best"), "score"), 2, 0);

    int seen = 0, after_a_failure = 0;
    bool any_failed = false;
    assert_int_equal(json_array_size(records_of(folder)), 6);
    EACH_RECORD(record, records_of(folder)) {
        const char *name = tb_test_string(params_of(record), "case");
        int i = 0;
        while (strcmp(cases[i][0], name) != 0) i++;
        seen |= 1 << i;
        if (cases[i][1]) {
            any_failed = true;
            assert_true(has_status(record, "failed") && json_is_null(json_object_get(record, "score")));
            tb_assert_contains(tb_test_string(record, "reason"), cases[i][1]);
            continue;
        }
        after_a_failure += any_failed;
        tb_assert_near(tb_test_number(record, "score"), i == 0 ? 1 : 2, 0);
        TbTestRun alone = tb_test_train(TB_ON_CPU, TROUBLE, "case=%s", name);
        assert_string_equal(tb_test_string(alone.json, "state_hash"), tb_test_string(record, "state_hash"));
    }
    assert_int_equal(seen, 63);
    assert_true(after_a_failure > 0);
}

/* The compiler fails on the tables of one case, as a real one does when it runs out of memory. */
static void mistakes_in_building_and_scoring_are_recorded(void **state) {
    (void)state;
    const char *folder = tb_test_path("sweep");
    const char *spec =
        tb_test_spec("hp = Hyper{ case = 'fine' }\n"
                     "sweep = { case = Choice{ 'fine', 'typo', 'too_hard', 'blank' } }\n"
                     "steps, x = 8, Var({}, 1)\n"
                     "if hp.case == 'typo' then x = Linaer(1) end\n"
                     "function train() x:set(x - 1); metric('x', hp.case == 'blank' and sqrt(x) or x) end\n",
                     NULL);
    const char *compiler = compiler_after("for word; do case $word in */tables.c)\n"
                                          "grep -q too_hard $word && echo 'cc1: out of memory' >&2 && exit 1\n"
                                          "esac; done");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s sweep %s --trials 4 --metric x --out %s", compiler, spec, folder);
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "failed"), 3, 0);
    EACH_RECORD(record, records_of(folder)) {
        const char *name = tb_test_string(params_of(record), "case");
        if (*name == 'f') tb_assert_near(tb_test_number(record, "score"), -7, 0);
        if (*name == 'b') tb_assert_contains(tb_test_string(record, "reason"), "no score: x was NaN");
        if (strcmp(name, "typo") == 0)
            tb_assert_contains(tb_test_string(record, "reason"), "spec.lua:4: unknown name 'Linaer'");
        if (strcmp(name, "too_hard") == 0) tb_assert_contains(tb_test_string(record, "reason"), "cc1: out of memory");
    }
}

/* Only a trial with a phase has a second graph, so only those meet the simulator's failure. */
static void failures_on_a_gpu_leave_the_other_trials_as_they_would_be(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = tb_test_spec("hp = Hyper{ case = 'plain' }\n"
                                    "sweep = { case = Choice{ 'phased', 'large', 'plain' } }\n"
                                    "steps, x = 4, Var({ hp.case == 'large' and 1e6 or 1 }, randn)\n"
                                    "function train()\n"
                                    "  x:set(x + 1); metric('x', x)\n"
                                    "  if hp.case == 'phased' then every(2, function() x:set(2 * x) end) end\n"
                                    "end\n",
                                    NULL);
    static const char *const calls[] = {"cuStreamEndCapture", "cuGraphInstantiateWithFlags"};
    for (int i = 0; i < TB_COUNT(calls); i++) {
        const char *folder = tb_test_path("sweep");
        TbTestRun run =
            tb_test_tabula(TB_ON_CUDA, "GPUSIM_MEMORY=1000000 GPUSIM_FAIL=%s:2 sweep %s --trials 3 --metric x --out %s",
                           calls[i], spec, folder);
        tb_assert_status(run, 0);
        EACH_RECORD(record, records_of(folder)) {
            const char *name = tb_test_string(params_of(record), "case");
            assert_true(has_status(record, strcmp(name, "plain") == 0 ? "ok" : "failed"));
            if (has_status(record, "failed"))
                tb_assert_contains(tb_test_string(record, "reason"), *name == 'l' ? "not enough GPU memory" : calls[i]);
        }
        assert_true(has_status(json_array_get(records_of(folder), 0), "failed"));
        expect_best_to_reproduce(TB_ON_CUDA, run);
    }
}

/* The compiler makes a temporary file, and then hangs or kills the sweep. */
static void a_trial_killed_while_compiling_leaves_no_scratch(void **state) {
    (void)state;
    const char *scratch = tb_test_folder(), *spec = tb_test_spec(CLIMB, NULL);
    static const char *const victims[] = {"$PPID", "$(cut -d' ' -f4 /proc/$PPID/stat)"};
    for (int i = 0; i < TB_COUNT(victims); i++) {
        const char *compiler = compiler_after(
            tb_format("case \"$*\" in */tables.c*) mktemp; kill -KILL %s; exec sleep 600; esac", victims[i]));
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s TMPDIR=%s sweep %s --trials 1 --metric height --out %s", compiler,
                                       scratch, spec, tb_test_path("sweep"));
        tb_assert_status(run, i ? 128 + SIGKILL : 1);
        TB_AWAIT(tb_names_in(scratch).count == 0);
    }
}

/* A trial that found that out at its end would count as done, and never get a score. */
static void a_trial_that_could_not_be_scored_fails_before_it_trains(void **state) {
    (void)state;
    static const char *const endings[] = {"", "evaluation = Evaluate{ every = 1, episodes = 8 }"};
    const char *compiler = compiler_after("for word; do case $word in */kernels.c)\n"
                                          "grep -q tb_evaluate_ $word && echo 'No space left' >&2 && exit 1\n"
                                          "esac; done");
    for (int i = 0; i < TB_COUNT(endings); i++) {
        const char *text = tb_format("steps, env = 8, Env('cartpole')\n"
                                     "local function policy(obs) return Categorical(obs:slice(1, 2)), 0 end\n"
                                     "rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 1 }\n"
                                     "function train() rollout() end\n%s",
                                     endings[i]);
        const char *spec = tb_test_spec(text, NULL), *folder = tb_test_path("seeds");
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s train %s --seeds 1-2 --out %s", compiler, spec, folder), 1);
        EACH_RECORD(record, records_of(folder)) {
            tb_assert_contains(tb_test_string(record, "reason"), "No space left");
            tb_assert_near(tb_test_number(record, "steps"), 0, 0);
        }
    }
}

/* Each of the member's threads has environments that hang, and the watchdog looks at its own thread last. */
static void a_hang_on_any_of_a_members_threads_names_the_trial(void **state) {
    (void)state;
    const char *said = tb_test_write(tb_test_folder(), "said", ""), *folder = tb_test_path("seeds");
    const char *script = tb_test_write(
        tb_test_folder(), "hang.sh",
        tb_format("TABULA_PATIENCE=0.5 build/bin/tabula train tests/sweep/fates.lua fate=2 envs=256 --steps 6144 "
                  "--seeds 1-2 --together 2 --threads 2 --device cpu --out %s 2>%s &\n"
                  "while kill -0 $! && ! grep -q 'seems to hang at step 16' %s; do sleep 0.05; done\n"
                  "kill -KILL $!\n",
                  folder, said, said));
    tb_assert_status(tb_test_run(TB_ON_CPU, "sh %s", script), 0);
    tb_assert_status(
        tb_test_run(TB_ON_CPU, "grep 'in %s/seed-., the environment seems to hang at step 16' %s", folder, said), 0);
}

/* A launcher may leave it so, and the system would then discard the compiler's status. */
static void an_ignored_sigchld_fails_no_build(void **state) {
    (void)state;
    tb_assert_status(tb_test_run(TB_ON_CPU,
                                 "env --ignore-signal=CHLD TABULA_CACHE=%s build/bin/tabula train %s --out %s",
                                 tb_test_folder(), tb_test_spec(CLIMB, NULL), tb_test_path("run")),
                     0);
}

static void it_exits_1_when_every_trial_fails(void **state) {
    (void)state;
    const char *spec =
        tb_test_spec(CLIMB_WITH("sweep = { count = Choice{ 2, 3 } }; assert(hp.count == 1, 'too many')"), NULL);
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "sweep %s --trials 2 --metric height --out %s", spec, tb_test_path("sweep"));
    tb_assert_status(run, 1);
    tb_assert_contains(run.output, "spec.lua:2: too many");
    tb_assert_near(tb_test_number(run.json, "failed"), 2, 0);
    assert_true(json_is_null(json_object_get(run.json, "best")));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(six_trials_give_six_records_and_the_best),
                                       cmocka_unit_test(mistakes_in_building_and_scoring_are_recorded),
                                       cmocka_unit_test(failures_on_a_gpu_leave_the_other_trials_as_they_would_be),
                                       cmocka_unit_test(a_trial_killed_while_compiling_leaves_no_scratch),
                                       cmocka_unit_test(a_trial_that_could_not_be_scored_fails_before_it_trains),
                                       cmocka_unit_test(a_hang_on_any_of_a_members_threads_names_the_trial),
                                       cmocka_unit_test(an_ignored_sigchld_fails_no_build),
                                       cmocka_unit_test(it_exits_1_when_every_trial_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
