/* Runs whose state is too large to copy: what they keep on the disk and in memory, and what can go wrong with that. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "support/forge.h"

#define SPEC "tests/specs/inputs/bulk.lua"

enum { MIB = 1 << 20, PIECE_BYTES = 64 << 10, OBS_BYTES_AN_ITERATION = 32 * 2048, FILLED = 64 };

static const char *binary(void) {
    static const char *path;
    if (path) return path;
    path = tb_test_path("bulk");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build " SPEC " -o %s", path), 0);
    return path;
}

static double bulk_mib(void) {
    const json_t *buffers = json_object_get(tb_test_run(TB_ON_CPU, "%s state --json", binary()).json, "buffers");
    double bytes = 0;
    for (size_t i = 0; i < json_array_size(buffers); i++)
        if (strcmp(tb_test_string(json_array_get(buffers, i), "kind"), "bulk") == 0)
            bytes += tb_test_number(json_array_get(buffers, i), "bytes");
    return bytes / MIB;
}

/* `before` is variables, or a program that starts the binary. */
static TbTestRun train_under(const char *before, TbTestDevice device, const char *folder, const char *words,
                             int status) {
    TbTestRun run = tb_test_run(device, "%s %s train --device %s --json --resume --out %s %s", before, binary(),
                                device == TB_ON_CPU ? "cpu" : "cuda", folder, words);
    tb_assert_status(run, status);
    run.folder = folder;
    return run;
}

static TbTestRun train_to(TbTestDevice device, const char *folder, int iteration, const char *words) {
    return train_under("", device, folder, tb_format("--stop-after %d %s", iteration, words), 0);
}

static TbTestRun started(int iteration, const char *words) {
    return train_to(TB_ON_CPU, tb_test_path("run"), iteration, words);
}

static const char *hash_of(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }
static const char *in(const char *folder, const char *name) { return tb_format("%s/%s", folder, name); }
static const char *output_of(const char *command) { return tb_test_run(TB_ON_CPU, "%s", command).output; }
static const char *contents(const char *folder) {
    return output_of(tb_format("find %s -type f -exec cksum {} +", folder));
}

static size_t size_of(const char *path) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return (size_t)facts.st_size;
}

static json_t *bulk_of(const char *folder) {
    TbTensorFile file;
    assert_int_equal(tb_tensors_open(&file, in(folder, "latest.safetensors"), &(TbError){0}), TB_OK);
    json_t *bulk = json_loads(tb_tensors_metadata(&file, "bulk"), 0, NULL);
    tb_tensors_close(&file);
    return bulk;
}

static const char *obs_piece(const char *folder, size_t index) {
    json_t *bulk = bulk_of(folder),
           *pieces = json_object_get(json_object_get(bulk, "replay.ring.sights.obs"), "pieces");
    const char *name = json_string_value(json_array_get(pieces, index));
    assert_non_null(name);
    name = tb_format("%s", name);
    json_decref(bulk);
    return name;
}

/* The folder has the pieces of the latest checkpoint, and nothing else. Gives their bytes. */
static size_t expect_one_copy(const char *folder) {
    json_t *bulk = bulk_of(folder), *seen = json_object();
    size_t bytes = 0;
    for (void *item = json_object_iter(bulk); item; item = json_object_iter_next(bulk, item)) {
        const json_t *pieces = json_object_get(json_object_iter_value(item), "pieces");
        for (size_t i = 0; i < json_array_size(pieces); i++) {
            const char *name = json_string_value(json_array_get(pieces, i));
            if (!name || json_object_get(seen, name)) continue;
            json_object_set_new(seen, name, json_null());
            bytes += size_of(tb_format("%s/bulk/%s", folder, name));
        }
    }
    assert_int_equal(tb_test_count(output_of(tb_format("ls -A %s/bulk", folder)), "\n"), json_object_size(seen));
    json_decref(bulk);
    json_decref(seen);
    return bytes;
}

static void it_resumes_exactly_and_warmup_leaves_nothing(void **state) {
    TbTestDevice device = tb_test_device(state), other = device == TB_ON_CPU ? TB_ON_CUDA : TB_ON_CPU;
    TbTestRun unbroken = train_to(device, tb_test_path("run"), 5, "--warmup 0");
    const char *folder = train_to(device, tb_test_path("run"), 3, "--warmup 7 --threads 1").folder;
    assert_string_equal(hash_of(train_to(device, folder, 5, "--warmup 1 --threads 3")), hash_of(unbroken));
    expect_one_copy(folder);
    if (other == TB_ON_CPU) assert_string_equal(hash_of(train_to(other, folder, 5, "")), hash_of(unbroken));
}

static void the_hash_covers_it(void **state) {
    (void)state;
    TbTestRun run = started(4, "");
    tb_test_forge_header(in(run.folder, "latest.safetensors"), obs_piece(run.folder, 1), obs_piece(run.folder, 0));
    assert_string_not_equal(hash_of(train_to(TB_ON_CPU, run.folder, 4, "")), hash_of(run));
}

/* Another link to a file shows that it was never replaced. */
static void a_save_writes_what_changed_and_keeps_one_copy(void **state) {
    (void)state;
    const char *folder = started(0, "").folder, *links = tb_test_path("links");
    assert_int_equal(expect_one_copy(folder), 0);
    TbTestRun run = train_to(TB_ON_CPU, folder, FILLED + 2, "--checkpoint-every 30");
    assert_true(expect_one_copy(folder) >= (size_t)FILLED * OBS_BYTES_AN_ITERATION);
    assert_true(size_of(in(folder, "latest.safetensors")) < MIB / 8);
    assert_true(tb_test_exists(in(folder, "scores.jsonl")));

    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -rl %s/bulk %s", folder, links), 0);
    TbTestRun resumed = train_to(TB_ON_CPU, folder, FILLED + 3, "--warmup 1");
    expect_one_copy(folder);
    const char *whole_pieces = tb_format("find %s/bulk -links 1 -size %dc", folder, PIECE_BYTES);
    assert_in_range(tb_test_count(output_of(whole_pieces), "\n"), 1, 1 + 16); /* the rest are seats' last sights */
    assert_string_equal(output_of(tb_format("find %s/bulk/%s -links 1", folder, obs_piece(folder, 9))), "");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    assert_true(tb_test_number(run.json, "peak_rss_mb") < bulk_mib() + 8);
    assert_true(tb_test_number(resumed.json, "peak_rss_mb") < bulk_mib() + 8);
#endif
    assert_string_not_equal(hash_of(resumed), hash_of(run));
}

static int saved_iteration(const char *folder) {
    return tb_test_exists(in(folder, "latest.safetensors")) ? (int)tb_test_tensor(folder, "count").values[0] : 0;
}

/* Most of its time is in saves. The waits settle where about half of the processes get somewhere. */
static void it_outlives_its_kills(void **state) {
    (void)state;
    unsigned short seed[3] = {7, 8, 9};
    int kills = getenv("TABULA_TEST_FULL") ? 200 : 8;
    const char *folder = tb_test_path("run");
    for (double longest = 0.02; kills > 0;) {
        const char *killer = tb_format("timeout --foreground -s KILL %.6f", 1e-4 + longest * erand48(seed));
        int before = saved_iteration(folder);
        const char *words = tb_format("--checkpoint-every 1 --keep 2 --threads %d", 1 + kills % 3);
        train_under(killer, TB_ON_CPU, folder, words, 128 + SIGKILL);
        bool advanced = saved_iteration(folder) > before;
        kills -= advanced;
        longest *= advanced ? 1 / 1.3 : 1.3;
        assert_true(longest < 100);
    }
    int last = saved_iteration(folder);
    tb_test_write(in(folder, "bulk"), "0123456789abcdef", "a piece of a save that was never finished");
    tb_test_write(in(folder, "bulk"), "fedcba9876543210.77-0.tmp", "half of one");
    train_to(TB_ON_CPU, folder, last, "");
    expect_one_copy(folder);
    assert_string_equal(hash_of(train_to(TB_ON_CPU, folder, last + 2, "")), hash_of(started(last + 2, "")));
}

static void a_full_disk_harms_nothing_saved(void **state) {
    (void)state;
    const char *folder = started(3, "").folder, *before = contents(in(folder, "bulk"));
    static const struct {
        int bytes;
        const char *file;
    } limits[] = {{PIECE_BYTES - 1, "/bulk/"}, {PIECE_BYTES, "/latest.safetensors"}};
    for (int i = 0; i < TB_COUNT(limits); i++) {
        const char *limit = tb_format("prlimit --fsize=%d", limits[i].bytes);
        TbTestRun run = train_under(limit, TB_ON_CPU, folder, "--stop-after 7", 3);
        tb_assert_contains(run.errors, tb_format("cannot write %s%s", folder, limits[i].file));
        assert_string_equal(contents(in(folder, "bulk")), before);
    }
    assert_string_equal(hash_of(train_to(TB_ON_CPU, folder, 7, "")), hash_of(started(7, "")));
}

static void expect_refusal(const char *folder, const char *cause) {
    const char *before = contents(folder);
    TbTestRun run = train_under("", TB_ON_CPU, folder, "--stop-after 9", 2);
    tb_assert_contains(run.errors, cause);
    tb_assert_contains(run.errors, "--init");
    assert_string_equal(contents(folder), before);
}

static const char *copy_of(const char *folder) {
    const char *copy = tb_test_path("copy");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r %s %s", folder, copy), 0);
    return copy;
}

static void damage_is_named_and_never_resumed_from(void **state) {
    (void)state;
    TbTestRun run = started(6, "--checkpoint-every 3");
    const char *folder = copy_of(run.folder), *piece = tb_format("%s/bulk/%s", folder, obs_piece(folder, 1));
    tb_test_flip_last_bit(piece);
    expect_refusal(folder, tb_format("part of 'replay.ring.sights.obs' is in %s, and it is corrupt", piece));
    assert_int_equal(truncate(piece, 100), 0);
    expect_refusal(folder, tb_format("%s, and it is cut short", piece));
    assert_int_equal(remove(piece), 0);
    expect_refusal(folder, tb_format("%s, and it is missing", piece));

    /* The newest checkpoint is in two files, and either will do. An earlier one will not. */
    folder = copy_of(run.folder);
    tb_test_flip_last_bit(in(folder, "latest.safetensors"));
    assert_string_equal(hash_of(train_to(TB_ON_CPU, folder, 6, "")), hash_of(run));
    const char *earlier = in(folder, "checkpoints/00000003.safetensors");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s %s/latest.safetensors", earlier, folder), 0);
    assert_string_equal(hash_of(train_to(TB_ON_CPU, folder, 6, "")), hash_of(run));
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s %s/latest.safetensors", earlier, folder), 0);
    assert_int_equal(remove(in(folder, "checkpoints/00000006.safetensors")), 0);
    expect_refusal(folder, "for its newest checkpoint only");
}

static void a_policy_needs_none_of_it(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = started(2, "").folder, *name = device == TB_ON_CPU ? "cpu" : "cuda";
    const char *evaluate = tb_format("%s eval %s --episodes 4 --device %s --json", binary(), folder, name);
    TbTestRun with = tb_test_run(device, "%s", evaluate);
    tb_folder_remove(in(folder, "bulk"));
    TbTestRun without = tb_test_run(device, "GPUSIM_MEMORY=%d %s", 4 * MIB, evaluate);
    tb_assert_status(without, 0);
    assert_string_equal(without.output, with.output);
    if (device == TB_ON_CUDA) return;
    tb_assert_status(tb_test_tabula(device, "export %s -o %s", folder, tb_test_path("policy.onnx")), 0);
    const char *next = started(0, tb_format("--init %s", folder)).folder;
    assert_memory_equal(tb_test_tensor(next, "q.weight").data, tb_test_tensor(folder, "q.weight").data,
                        8 * sizeof(float));
    tb_assert_near(tb_test_tensor(next, "replay.size").values[0], 0, 0);
}

static void too_little_memory_names_the_largest_buffer(void **state) {
    TbTestDevice device = tb_test_device(state);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    if (device == TB_ON_CPU) skip(); /* a sanitizer cannot start under the limit */
#endif
    if (device == TB_ON_CUDA) tb_test_need_simulator();
    const char *limit = tb_format(device == TB_ON_CPU ? "prlimit --data=%d" : "GPUSIM_MEMORY=%d", 4 * MIB);
    TbTestRun run = train_under(limit, device, tb_test_path("run"), "--threads 1", 3);
    const char *need = strstr(run.errors, "this run needs ");
    assert_non_null(need);
    tb_assert_near(strtod(need + strlen("this run needs "), NULL), bulk_mib() + 1, 1);
    tb_assert_contains(run.errors, "the largest buffer is 'replay.ring.sights.obs' (spec line 21), with 4 MiB");
    assert_false(tb_test_exists(run.folder));
}

static void an_infinity_in_it_is_found_and_never_saved(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = train_to(device, tb_test_path("run"), 1, "spoil=3").folder;
    TbTestRun run = train_under("", device, folder, "--stop-after 4", 4);
    tb_assert_contains(run.errors, "it began in iteration 3, after which 'replay.fields.note' holds an infinity");
    assert_int_equal(saved_iteration(folder), 1);
}

static void ranks_share_it(void **state) {
    TbTestDevice device = tb_test_device(state);
    if (device == TB_ON_CUDA) tb_test_need_full();
    tb_test_need_ranks(device, 2);
    TbTestRun alone = train_to(device, tb_test_path("run"), 3, "");
    const char *folder = copy_of(alone.folder);
    TbTestRun shared = train_to(device, folder, 5, "--ranks 2");
    assert_string_equal(hash_of(train_to(device, folder, 5, "")), hash_of(shared));
    if (device == TB_ON_CPU) assert_string_equal(hash_of(train_to(device, alone.folder, 5, "")), hash_of(shared));
}

static void a_sweep_keeps_only_that_of_its_best_trial(void **state) {
    (void)state;
    const char *folder = tb_test_path("sweep");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "sweep " SPEC " --trials 3 --steps 128 --metric note --out %s", folder);
    tb_assert_status(run, 0);
    const char *best = in(folder, tb_test_string(json_object_get(run.json, "best"), "run"));
    assert_string_equal(output_of(tb_format("find %s -type d -name bulk", folder)), tb_format("%s/bulk\n", best));
    expect_one_copy(best);
}

static void check_passes_with_environments_on_the_host(void **state) {
    (void)state;
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "check " SPEC " host=true"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(it_resumes_exactly_and_warmup_leaves_nothing),
        cmocka_unit_test(the_hash_covers_it),
        cmocka_unit_test(a_save_writes_what_changed_and_keeps_one_copy),
        cmocka_unit_test(it_outlives_its_kills),
        cmocka_unit_test(a_full_disk_harms_nothing_saved),
        cmocka_unit_test(damage_is_named_and_never_resumed_from),
        TB_TEST_ON_BOTH(a_policy_needs_none_of_it),
        TB_TEST_ON_BOTH(too_little_memory_names_the_largest_buffer),
        TB_TEST_ON_BOTH(an_infinity_in_it_is_found_and_never_saved),
        TB_TEST_ON_BOTH(ranks_share_it),
        cmocka_unit_test(a_sweep_keeps_only_that_of_its_best_trial),
        cmocka_unit_test(check_passes_with_environments_on_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
