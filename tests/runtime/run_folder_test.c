/* Resuming, rotating and repairing run folders, on the toy program. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/forge.h"
#include "support/toy.h"

static TbTestRun resume(const char *folder, const char *words, int status) {
    TbTestRun run = tb_toy_run(TB_ON_CPU, "", "train --out %s --resume %s", folder, words);
    tb_assert_status(run, status);
    return run;
}

static const char *started(const char *words) {
    const char *folder = tb_test_path("run");
    resume(folder, words, 0);
    return folder;
}

static const char *hash_of(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }
static const char *unbroken(const char *words) { return hash_of(resume(tb_test_path("run"), words, 0)); }
static const char *in(const char *folder, const char *name) { return tb_format("%s/%s", folder, name); }
static const char *kept(const char *folder, int at) { return tb_format("%s/checkpoints/%08d.safetensors", folder, at); }
static double iteration_in(const char *checkpoint) { return tb_test_tensor(checkpoint, "iteration").values[0]; }
static const char *listing(const char *folder) { return tb_test_run(TB_ON_CPU, "LC_ALL=C ls -mw0 %s", folder).output; }

/* Every file's name and contents. */
static const char *contents(const char *folder) {
    return tb_test_run(TB_ON_CPU, "find %s -type f -exec cksum {} +", folder).output;
}

static void the_same_command_starts_continues_and_reports(void **state) {
    (void)state;
    const char *words = "rate=0.25 --seed 5 --steps 300", *folder = started(tb_format("%s --stop-after 4", words));
    TbTestRun last = resume(folder, words, 0);
    assert_string_equal(hash_of(last), unbroken(words));
    tb_assert_whole_log(folder, 13);

    const char *before = contents(folder);
    TbTestRun again = resume(folder, words, 0);
    assert_string_equal(hash_of(again), hash_of(last));
    tb_assert_near(tb_test_number(again.json, "mean_return"), 13, 0);
    tb_assert_near(tb_test_number(again.json, "seconds"), tb_test_number(last.json, "seconds"), 1e-6);
    tb_assert_near(tb_test_number(resume(folder, "--stop-after 2", 0).json, "iterations"), 13, 0);
    assert_string_equal(contents(folder), before);
}

static void what_is_not_given_is_the_runs(void **state) {
    (void)state;
    const char *words = "rate=0.25 --seed 5 --steps 300";
    const char *folder = started(tb_format("%s --checkpoint-every 4 --keep 2 --stop-after 4", words));
    assert_string_equal(hash_of(resume(folder, "", 0)), unbroken(words));
    assert_string_equal(listing(in(folder, "checkpoints")), "00000012.safetensors, 00000013.safetensors\n");
}

static void what_is_given_is_applied_and_recorded_or_refused(void **state) {
    (void)state;
    const char *folder = started("rate=1 --stop-after 2"), *before = contents(folder);
    tb_assert_contains(resume(folder, "--seed 2", 2).errors, "this run has the seed 1, not 2");
    tb_assert_contains(resume(folder, "--steps 24", 2).errors, "has done 48 steps");
    assert_string_equal(contents(folder), before);

    tb_assert_contains(resume(folder, "rate=2 --steps 480 --stop-after 2", 0).errors, "rate is now 2, not 1");
    resume(folder, "--stop-after 3", 0);
    tb_assert_near(tb_test_tensor(folder, "weight").values[0], 1 + 3 * (1 + 2) + 2 * 3 * 3, 0);
    tb_assert_near(tb_test_metric(folder, "loss").items[2], 3.0 / 20, 1e-7);
    json_t *config = tb_test_json_file(in(folder, "config.json")), *resumes = json_object_get(config, "resumes");
    tb_assert_near(tb_test_number(config, "steps"), 480, 0);
    tb_assert_contains(tb_test_string(config, "command"), "rate=1 --stop-after 2");
    assert_int_equal(json_array_size(resumes), 2);
    json_t *expected = json_loads("{\"--steps\": [240, 480], \"rate\": [1.0, 2.0]}", 0, NULL);
    assert_true(json_equal(json_object_get(json_array_get(resumes, 0), "changes"), expected));
    json_decref(expected);
}

/* In the toy, each step pays `rate`. Its logged return only rises, and must decide nothing. */
static void it_keeps_the_newest_and_the_one_that_plays_best(void **state) {
    (void)state;
    const char *folder = started("rate=2 --stop-after 2"), *best = in(folder, "best.safetensors");
    assert_false(tb_test_exists(in(folder, "scores.jsonl"))); /* there is nothing to choose yet */
    tb_test_write(in(folder, "checkpoints"), "1.safetensors", "the user's");
    static const int rates[] = {1, 3, 3, 2}, bests[] = {2, 4, 5, 5};
    for (int i = 0; i < TB_COUNT(rates); i++) {
        resume(folder, tb_format("rate=%d --stop-after %d", rates[i], i + 3), 0);
        tb_assert_near(iteration_in(best), bests[i], 0);
    }
    assert_string_equal(listing(in(folder, "checkpoints")),
                        "00000004.safetensors, 00000005.safetensors, 00000006.safetensors, 1.safetensors\n");
    resume(folder, "--keep 1", 0);
    tb_assert_near(iteration_in(best), 5, 0);
    assert_string_equal(listing(in(folder, "checkpoints")), "00000010.safetensors, 1.safetensors\n");
}

static void copying_over_one_checkpoint_changes_no_other(void **state) {
    (void)state;
    const char *folder = started("--checkpoint-every 2 --stop-after 6"), *latest = in(folder, "latest.safetensors");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s %s", kept(folder, 2), latest), 0);
    tb_assert_near(iteration_in(kept(folder, 6)), 6, 0);
    tb_assert_near(iteration_in(in(folder, "best.safetensors")), 6, 0);

    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s %s", kept(started("--seed 2 --stop-after 4"), 4), latest), 0);
    TbTestRun run = resume(folder, "", 0);
    tb_assert_contains(run.errors, "00000006.safetensors is later than latest.safetensors");
    assert_string_equal(hash_of(run), unbroken(""));
    tb_assert_near(iteration_in(in(folder, "latest.safetensors.displaced")), 4, 0);
}

static void a_change_at_a_resume_leaves_the_earlier_checkpoint_as_it_was(void **state) {
    (void)state;
    const char *folder = started("--stop-after 4"), *before = contents(in(folder, "checkpoints"));
    resume(folder, "rate=7 --stop-after 4", 0);
    assert_string_equal(contents(in(folder, "checkpoints")), before);
}

static void a_damaged_checkpoint_gives_way_to_a_sound_one(void **state) {
    (void)state;
    const char *folder = started("--checkpoint-every 2 --stop-after 6"), *latest = in(folder, "latest.safetensors");
    tb_test_flip_last_bit(latest);
    tb_assert_near(tb_test_number(resume(folder, "--stop-after 1", 0).json, "iterations"), 6, 0);
    tb_test_flip_last_bit(kept(folder, 6));
    resume(folder, "--stop-after 1", 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cmp %s %s", latest, kept(folder, 6)), 0);

    const char *files[] = {latest, kept(folder, 6), in(folder, "best.safetensors")};
    for (int i = 0; i < TB_COUNT(files); i++) tb_test_flip_last_bit(files[i]);
    assert_int_equal(truncate(kept(folder, 4), 100), 0);
    TbTestRun run = resume(folder, "--stop-after 1", 0);
    tb_assert_contains(run.errors, "latest.safetensors is corrupt");
    tb_assert_contains(run.errors, "00000004.safetensors is cut short");
    tb_assert_contains(run.errors, tb_format("taking the newest sound checkpoint, %s", kept(folder, 2)));
    assert_true(tb_test_exists(tb_format("%s.damaged", kept(folder, 6))));
    tb_assert_whole_log(folder, 2);
    tb_assert_near(iteration_in(folder), 2, 0);
    tb_assert_near(iteration_in(in(folder, "best.safetensors")), 2, 0);
    assert_string_equal(hash_of(resume(folder, "", 0)), unbroken(""));
    tb_assert_whole_log(folder, TB_TOY_ITERATIONS);
}

static void expect_refusal(const char *folder, const char *cause) {
    const char *before = contents(folder);
    tb_assert_contains(resume(folder, "", 2).errors, cause);
    assert_string_equal(contents(folder), before);
}

static void it_never_starts_again_over_a_run(void **state) {
    (void)state;
    const char *folder = started("--stop-after 3"), *latest = in(folder, "latest.safetensors");
    tb_test_flip_last_bit(latest);
    tb_test_flip_last_bit(kept(folder, 3));
    tb_test_flip_last_bit(in(folder, "best.safetensors"));
    expect_refusal(folder, "has no sound checkpoint");
    assert_int_equal(remove(latest) | remove(in(folder, "best.safetensors")) | remove(kept(folder, 3)), 0);
    expect_refusal(folder, "has a log but no checkpoint");

    folder = started("--checkpoint-every 1 --stop-after 3");
    size_t size = 0;
    char *bytes = tb_read_file(kept(folder, 3), &size);
    strstr(bytes + sizeof(uint64_t), "\"format_version\":\"2\"")[strlen("\"format_version\":\"")] = '4';
    tb_test_overwrite(kept(folder, 3), bytes, size);
    expect_refusal(folder, "is from a newer Tabula");

    folder = tb_test_folder();
    tb_test_write(folder, "config.json", "someone's");
    expect_refusal(folder, "already used");

    folder = tb_test_folder();
    tb_test_write(folder, "sweep.json", "{}");
    expect_refusal(folder, "already used (it holds sweep.json)");
}

static void whatever_a_kill_leaves_is_put_right(void **state) {
    (void)state;
    const char *folder = tb_test_folder(), *hash = unbroken("");
    tb_test_write(folder, "metrics.jsonl", "");
    tb_test_write(folder, "spec.lua.77-0.tmp", "-- t");
    tb_test_write(folder, "notes.tmp", "the user's");
    tb_assert_contains(resume(folder, "--stop-after 4", 0).errors, "has no checkpoint yet");

    /* After the file was written, before it was copied; and with later lines, the last of them cut. */
    assert_int_equal(rename(kept(folder, 4), tb_format("%s.77-0.tmp", kept(folder, 4))), 0);
    assert_int_equal(remove(in(folder, "best.safetensors")), 0);
    const char *log = tb_test_read(in(folder, "metrics.jsonl"));
    tb_test_write(folder, "metrics.jsonl", tb_format("%s{\"iteration\": 5}\n{\"itera", log));
    resume(folder, "--stop-after 4", 0);
    assert_string_equal(tb_test_read(in(folder, "metrics.jsonl")), log);
    assert_string_equal(listing(in(folder, "checkpoints")), "00000004.safetensors\n");
    assert_string_equal(listing(folder),
                        "best.safetensors, checkpoints, config.json, env.h, events.out.tfevents.tabula, "
                        "latest.safetensors, "
                        "metrics.jsonl, notes.tmp, spec.lua\n");
    assert_string_equal(hash_of(resume(folder, "", 0)), hash);
}

static void a_checkpoint_alone_can_be_resumed(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    assert_int_equal(rename(kept(started("--stop-after 4"), 4), in(folder, "latest.safetensors")), 0);
    TbTestRun run = resume(folder, "", 0);
    tb_assert_contains(run.errors, "lacks the lines of iterations 1 to 4");
    assert_string_equal(hash_of(run), unbroken(""));
}

static void a_folder_from_before_rotation_loses_no_checkpoint(void **state) {
    (void)state;
    const char *folder = started("--checkpoint-every 1 --stop-after 5");
    tb_test_write(folder, "config.json", "{\"iterations\": 10}");
    resume(folder, "", 0);
    assert_true(tb_test_exists(kept(folder, 1)));

    folder = tb_test_folder();
    tb_test_write(folder, "config.json", "{\"iterations\": 10}");
    tb_test_write(folder, "metrics.jsonl", "{\"iteration\": 1}\n");
    tb_assert_contains(resume(folder, "", 0).errors, "has no checkpoint yet");
    tb_assert_whole_log(folder, TB_TOY_ITERATIONS);
}

static void an_edited_spec_is_kept_beside_the_old_one(void **state) {
    (void)state;
    const char *folder = started("--stop-after 4");
    tb_test_write(folder, "spec.lua", "-- as it was");
    tb_assert_contains(resume(folder, "", 0).errors, "spec.lua has changed");
    assert_string_equal(tb_test_read(in(folder, "spec.lua.until-4")), "-- as it was");
    assert_string_equal(tb_test_read(in(folder, "spec.lua")), "-- toy\n");
}

static void a_second_process_is_refused(void **state) {
    (void)state;
    const char *folder = started("--stop-after 4");
    int log = open(in(folder, "metrics.jsonl"), O_RDWR | O_CLOEXEC);
    assert_int_equal(flock(log, LOCK_EX | LOCK_NB), 0);
    expect_refusal(folder, "is in use by another process");
    close(log);
    resume(folder, "", 0);
}

static void a_full_disk_harms_nothing_saved(void **state) {
    (void)state;
    TbProgram toy = tb_toy_program();
    TbSession session = tb_toy_open(&toy, tb_toy_options(TB_ON_CPU));
    const char *folder = started("--stop-after 1"), *before = contents(folder);
    struct rlimit usual;
    TbError error;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max});
    TbStatus status = tb_session_save(&session, in(folder, "latest.safetensors"), &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, TB_NO_RESOURCE);
    tb_assert_contains(error.message, "latest.safetensors: File too large");
    assert_string_equal(contents(folder), before);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

/* The toy is slower on CUDA, so its log stays small. */
static void without_a_count_it_saves_by_the_clock(void **state) {
    (void)state;
    tb_test_need_full();
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_toy_run(TB_ON_CUDA, "timeout --foreground -s KILL 70", "train --steps 1e15 --out %s", folder);
    tb_assert_status(run, 128 + SIGKILL);
    assert_true(iteration_in(folder) > 0);
    assert_null(strchr(listing(in(folder, "checkpoints")), ','));
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_command_starts_continues_and_reports),
        cmocka_unit_test(what_is_not_given_is_the_runs),
        cmocka_unit_test(what_is_given_is_applied_and_recorded_or_refused),
        cmocka_unit_test(it_keeps_the_newest_and_the_one_that_plays_best),
        cmocka_unit_test(copying_over_one_checkpoint_changes_no_other),
        cmocka_unit_test(a_change_at_a_resume_leaves_the_earlier_checkpoint_as_it_was),
        cmocka_unit_test(a_damaged_checkpoint_gives_way_to_a_sound_one),
        cmocka_unit_test(it_never_starts_again_over_a_run),
        cmocka_unit_test(whatever_a_kill_leaves_is_put_right),
        cmocka_unit_test(a_checkpoint_alone_can_be_resumed),
        cmocka_unit_test(a_folder_from_before_rotation_loses_no_checkpoint),
        cmocka_unit_test(an_edited_spec_is_kept_beside_the_old_one),
        cmocka_unit_test(a_second_process_is_refused),
        cmocka_unit_test(a_full_disk_harms_nothing_saved),
        cmocka_unit_test(without_a_count_it_saves_by_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
