/* Trials that share a program give what they give alone, whatever becomes of the others. */
#include <math.h>
#include <stdlib.h>

#include <tabula/host.h>

#include "base/own_files.h"
#include "sweeping.h"

#define FATES "tests/sweep/fates.lua"

static const char *const RESULTS[] = {"params", "seed", "status", "score", "rungs", "state_hash"};

static TbTestRun succeed(TbTestDevice device, const char *line) {
    const char *folder = tb_test_path("study");
    TbTestRun run = tb_test_tabula(device, "%s --out %s", line, folder);
    tb_assert_status(run, 0);
    run.folder = folder;
    return run;
}

static const json_t *record_of(const char *folder, double trial) {
    EACH_RECORD(record, records_of(folder))
        if (tb_test_number(record, "trial") == trial) return record;
    fail_msg("%s has no trial %g", folder, trial);
    return NULL;
}

static void expect_same_results(const char *folder, const char *other) {
    assert_int_equal(json_array_size(records_of(folder)), json_array_size(records_of(other)));
    EACH_RECORD(record, records_of(folder))
        for (int i = 0; i < TB_COUNT(RESULTS); i++)
            if (!json_equal(json_object_get(record, RESULTS[i]),
                            json_object_get(record_of(other, tb_test_number(record, "trial")), RESULTS[i])))
                fail_msg("line %zu of %s differs in %s", record_at + 1, folder, RESULTS[i]);
}

/* Of one of a study's processes on the simulator, each of which wrote its counts into `folder`. */
static double most_counted(const char *folder, const char *key) {
    double most = 0;
    TbWords names = tb_names_in(folder);
    TB_EACH(name, names) most = fmax(most, tb_test_number(tb_test_json_file(tb_format("%s/%s", folder, name)), key));
    return most;
}

static void a_member_ends_as_it_does_alone(void **state) {
    TbTestDevice device = tb_test_device(state);
    static const char *const ways[] = {"", "--together 3", "--together 2 --jobs 2"};
    const char *apart = succeed(device, "train " FATES " --seeds 1-5 --together 1").folder;
    assert_string_equal(tb_test_string(tb_test_train(device, FATES, "--seed 4").json, "state_hash"),
                        tb_test_string(record_of(apart, 4), "state_hash"));
    assert_string_not_equal(tb_test_string(record_of(apart, 3), "state_hash"),
                            tb_test_string(record_of(apart, 4), "state_hash"));
    for (int i = 0; i < TB_COUNT(ways); i++) {
        TbTestRun run =
            succeed(device, tb_format("GPUSIM_DEVICES=%d train " FATES " --seeds 1-5 %s", i ? 1 : 2, ways[i]));
        expect_same_results(run.folder, apart);
        assert_true(tb_test_number(run.json, "sps") > 0);
        assert_null(strstr(run.errors, "takes only"));
        const char *log = tb_test_read(tb_format("%s/seed-4/output.log", run.folder));
        assert_int_equal(tb_test_count(log, "done after 192 steps"), 1);
        assert_int_equal(tb_test_count(log, "/seed-"), tb_test_count(log, "/seed-4"));
    }
}

/* With so many members a GPU has another plan, which each folder keeps. */
static void a_members_folder_is_a_run_like_any_other(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun whole = succeed(device, "GPUSIM_DEVICES=1 train " FATES " --seeds 1-16");
    TbTestRun part = succeed(device, "GPUSIM_DEVICES=1 train " FATES " --seeds 1-16 --stop-after 2");
    assert_int_equal(tb_test_exists(tb_format("%s/seed-9/plan.json", part.folder)), device == TB_ON_CUDA);
    TbTestRun resumed = tb_test_tabula(device, "train " FATES " --resume --out %s/seed-9", part.folder);
    tb_assert_contains(resumed.output, "resuming after iteration 2");
    assert_string_equal(tb_test_string(resumed.json, "state_hash"),
                        tb_test_string(record_of(whole.folder, 9), "state_hash"));
    TbTestRun played = tb_test_tabula(device, "eval %s/seed-9", whole.folder);
    tb_assert_near(tb_test_number(played.json, "mean_return"), tb_test_number(record_of(whole.folder, 9), "score"), 0);
}

/* Members that come late have a few launches to themselves, so the bound is loose. */
static void members_share_a_gpus_launches_and_are_split_to_fit(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *counts = tb_test_folder(), *line = "train " FATES " --seeds 1-8 --steps 384 --together 8";
    TbTestRun whole = succeed(TB_ON_CUDA, tb_format("GPUSIM_DEVICES=1 GPUSIM_REPORT=%s/%%p %s", counts, line));
    assert_in_range(most_counted(counts, "graph_launches"), 12, 8 * 12 - 1);
    TbTestRun split = succeed(TB_ON_CUDA, tb_format("GPUSIM_DEVICES=1 GPUSIM_MEMORY=80000 %s", line));
    tb_assert_contains(split.errors, "since the GPU's memory holds no more");
    expect_same_results(split.folder, whole.folder);
}

static void expect_fates(const char *folder, int failures) {
    static const char *const reasons[] = {NULL, "crashed", "timeout", "diverged"};
    EACH_RECORD(record, records_of(folder)) {
        const char *reason = reasons[(int)tb_test_number(params_of(record), "fate")];
        assert_true(has_status(record, reason ? "failed" : "ok"));
        if (reason) tb_assert_contains(tb_test_string(record, "reason"), reason);
        failures -= reason != NULL;
    }
    assert_int_equal(failures, 0);
}

/* Each kill comes a random time after some trial has saved, and every member saves after every iteration. */
static void divergence_a_failed_capture_and_kills_change_no_other_member(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *line = "sweep " FATES " --trials 10 --no-prune --resume";
    TbTestRun apart = succeed(device, tb_format("%s --together 1", line));
    expect_fates(apart.folder, 2);
    const char *faults = "GPUSIM_DEVICES=1 GPUSIM_FAIL=cuStreamEndCapture:1", *folder = tb_test_path("study");
    unsigned short random[3] = {1, 2, 3};
    for (int kill = 0; kill < 5; kill++) {
        const char *script = tb_format(
            "build/bin/tabula %s --together 4 --checkpoint-every 1 --device %s --out %s & "
            "until [ -e %s/trial-00%d/checkpoints/0000000%d.safetensors ] || ! kill -0 $!; do sleep 0.002; done; "
            "sleep %.3f; kill -KILL $!; wait",
            line, device == TB_ON_CPU ? "cpu" : "cuda", folder, folder, 1 + 2 * kill, 1 + (int)(2 * erand48(random)),
            0.02 * erand48(random));
        tb_test_run(device, "%s sh -c '%s'", faults, script);
    }
    tb_assert_status(tb_test_tabula(device, "%s %s --together 4 --out %s", faults, line, folder), 0);
    expect_fates(folder, 2);
    expect_same_results(folder, apart.folder);

    TbTestRun unbroken = succeed(device, tb_format("%s %s --together 4", faults, line));
    assert_int_equal(strstr(unbroken.errors, "cannot capture the graph") != NULL, device == TB_ON_CUDA);
    expect_same_results(unbroken.folder, apart.folder);
}

static void a_crash_fails_only_the_member_that_made_it(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *line = "GPUSIM_DEVICES=1 sweep " FATES " bad=crash --trials 6 --no-prune --together";
    TbTestRun run = succeed(device, tb_format("%s 6", line));
    expect_fates(run.folder, 2);
    expect_same_results(run.folder, succeed(device, tb_format("%s 1", line)).folder);
}

/* On a starved machine a sound trial can be late too, and then the limit is raised. */
static void a_member_that_hangs_times_out_alone(void **state) {
    (void)state;
    const char *line = "sweep " FATES " bad=hang --trials 5 --no-prune --together 5";
    for (int seconds = 1;; seconds *= 3) {
        const char *folder = tb_test_path("study");
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s --trial-timeout %d --out %s", line, seconds, folder);
        if (tb_test_number(run.json, "failed") > 1 && seconds < 80) continue;
        expect_fates(folder, 1);
        return;
    }
}

/* With many threads for each, trials run one at a time. Their lengths differ, so otherwise they end out of order. */
static void a_sweeps_trials_depend_on_neither_cores_nor_timing(void **state) {
    (void)state;
    const char *spec = tb_test_spec(CLIMB_WITH("sweep = { rate = Uniform(0, 1), length = LogUniform(8, 8000) }"), NULL);
    const char *line = tb_format("sweep %s --trials 24 --metric height", spec);
    TbTestRun serial = succeed(TB_ON_CPU, tb_format("%s --threads %d", line, tb_host_cpus()));
    tb_assert_contains(serial.output, "up to 1 at a time");
    assert_true(tb_test_number(serial.json, "pruned") > 0);
    expect_same_results(succeed(TB_ON_CPU, line).folder, serial.folder);

    TbTestRun wide = succeed(TB_ON_CPU, tb_format("%s --together 8", line));
    expect_same_results(succeed(TB_ON_CPU, tb_format("%s --together 8", line)).folder, wide.folder);
    EACH_RECORD(record, records_of(wide.folder))
        tb_assert_near(tb_test_number(record, "trial"), (double)record_at + 1, 0);
}

static void ranks_start_once_for_all_the_seeds(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    const char *line = "train " FATES " envs=128 --steps 4096 --seeds 1-3";
    TbTestRun run = succeed(TB_ON_CPU, tb_format("%s --ranks 2 --together 2", line));
    tb_assert_contains(run.errors, "since ranks train one run at a time");
    tb_assert_near(tb_test_number(tb_test_json_file(tb_format("%s/seed-3/config.json", run.folder)), "ranks"), 2, 0);
    expect_same_results(run.folder, succeed(TB_ON_CPU, line).folder);
}

static void environments_that_cannot_share_a_process_get_one_each(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"false", "share their inputs"}, {"true", "needs a process to itself"}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run =
            succeed(TB_ON_CPU, tb_format("train tests/command/dial.lua host=%s --seeds 1-5 --together 5", cases[i][0]));
        tb_assert_contains(run.errors, cases[i][1]);
        TbTestRun alone = tb_test_train(TB_ON_CPU, "tests/command/dial.lua", "host=%s --seed 5", cases[i][0]);
        assert_string_equal(tb_test_string(alone.json, "state_hash"),
                            tb_test_string(record_of(run.folder, 5), "state_hash"));
    }
}

static void expect_all_seeds(const char *limit, int seeds, const char *said) {
    const char *spec = tb_test_spec(CLIMB, NULL);
    TbTestRun run = tb_test_run(TB_ON_CPU,
                                "sh -c 'ulimit %s; exec build/bin/tabula train %s --seeds 1-%d --together %d "
                                "--device cpu --json --out %s'",
                                limit, spec, seeds, seeds, tb_test_path("study"));
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "trials"), seeds, 0);
    tb_assert_near(tb_test_number(run.json, "failed"), 0, 0);
    tb_assert_contains(run.errors, said);
}

static void a_population_keeps_within_the_limit_on_files(void **state) {
    (void)state;
    expect_all_seeds("-n 160", 60, "takes only 4 seeds at a time, since `ulimit -n`");
}

static void thousands_of_members_need_no_higher_limit(void **state) {
    (void)state;
    tb_test_need_full();
    expect_all_seeds("-Sn 1024", 2048, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(a_member_ends_as_it_does_alone),
                                       TB_TEST_ON_BOTH(a_members_folder_is_a_run_like_any_other),
                                       cmocka_unit_test(members_share_a_gpus_launches_and_are_split_to_fit),
                                       TB_TEST_ON_BOTH(divergence_a_failed_capture_and_kills_change_no_other_member),
                                       TB_TEST_ON_BOTH(a_crash_fails_only_the_member_that_made_it),
                                       cmocka_unit_test(a_member_that_hangs_times_out_alone),
                                       cmocka_unit_test(a_sweeps_trials_depend_on_neither_cores_nor_timing),
                                       cmocka_unit_test(ranks_start_once_for_all_the_seeds),
                                       cmocka_unit_test(environments_that_cannot_share_a_process_get_one_each),
                                       cmocka_unit_test(a_population_keeps_within_the_limit_on_files),
                                       cmocka_unit_test(thousands_of_members_need_no_higher_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
