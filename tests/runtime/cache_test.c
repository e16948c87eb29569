/* The disk cache, and NVRTC's use of it. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/cache.h>
#include <tabula/nvrtc.h>

#include "support/toy.h"

static int use_empty_cache(void **state) {
    *state = (void *)tb_test_folder();
    unsetenv("TABULA_CACHE");
    unsetenv("TABULA_NVRTC_FLAGS");
    unsetenv("CUDA_FORCE_PTX_JIT");
    return setenv("XDG_CACHE_HOME", *state, true);
}

static TbKey key_of(const char *first, const char *second) {
    TbKey key = {0};
    tb_key_add_text(&key, first);
    tb_key_add_text(&key, second);
    return key;
}

static void keys_depend_on_order_and_boundaries(void **state) {
    (void)state;
    TbKey keys[] = {key_of("ab", "c"), key_of("a", "bc"), key_of("c", "ab"), key_of("abc", ""), key_of("abc", NULL)};
    for (int i = 0; i < TB_COUNT(keys); i++)
        for (int k = 0; k < i; k++) assert_memory_not_equal(&keys[i], &keys[k], sizeof(TbKey));
}

static void an_entry_comes_back_unless_it_is_damaged(void **state) {
    TbKey key = key_of("one", "entry");
    assert_null(tb_cache_get("kind", key, NULL));
    tb_cache_put("kind", key, "by\0tes", 6);
    size_t size = 0;
    char *bytes = tb_cache_get("kind", key, &size);
    assert_int_equal(size, 6);
    assert_memory_equal(bytes, "by\0tes", 7);
    free(bytes);

    TbPath path;
    TbError error;
    tb_assert_ok(tb_cache_path("kind", key, &path, &error));
    tb_assert_contains(path.text, tb_format("%s/tabula/kind/", (const char *)*state));
    assert_int_equal(truncate(path.text, 13), 0);
    assert_null(tb_cache_get("kind", key, NULL));
}

static void an_unusable_home_gives_way_to_a_private_folder(void **state) {
    const char *temporary = tb_test_folder();
    setenv("XDG_CACHE_HOME", tb_test_write(*state, "file", ""), true);
    setenv("TMPDIR", temporary, true);
    TbPath folder;
    TbError error;
    tb_assert_ok(tb_cache_folder("kind", &folder, &error));
    unsetenv("TMPDIR");
    tb_assert_contains(folder.text, temporary);
}

static const char *folder_with(const char *xdg, const char *home) {
    TbPath folder;
    TbError error;
    setenv("XDG_CACHE_HOME", xdg, true);
    assert_int_equal(home ? setenv("HOME", home, true) : unsetenv("HOME"), 0);
    tb_assert_ok(tb_cache_folder("kind", &folder, &error));
    return tb_format("%s", folder.text);
}

static void it_follows_xdg(void **state) {
    const char *base = *state, *in_home = tb_format("%s/.cache/tabula/kind", base);
    const char *in_temporary = tb_format("%s/tabula-cache-%u/kind", base, (unsigned)geteuid());
    setenv("TMPDIR", base, true);
    assert_string_equal(folder_with(tb_format("%s/a/b", base), base), tb_format("%s/a/b/tabula/kind", base));
    assert_string_equal(folder_with("", base), in_home);
    assert_string_equal(folder_with("build", base), in_home);
    assert_string_equal(folder_with("build", NULL), in_temporary);
    assert_string_equal(folder_with("", "build"), in_temporary);
    assert_string_equal(tb_test_run(TB_ON_CPU, "env -C %s stat -c %%a a a/b .cache .cache/tabula", base).output,
                        "700\n700\n700\n700\n");

    TbPath folder;
    TbError error;
    assert_int_equal(chmod(tb_format("%s/..", in_temporary), 0777), 0);
    assert_int_equal(tb_cache_folder("kind", &folder, &error), TB_NO_RESOURCE);
    unsetenv("TMPDIR");
}

/* The file has holes, so it takes no room. */
static const char *plant(const char *path, double share_of_bound, int hours_ago) {
    long bytes = (long)(share_of_bound * TB_CACHE_KIND_BYTES);
    tb_assert_status(tb_test_run(TB_ON_CPU, "truncate -s '>%ld' %s", bytes, path), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "touch -d '%d hours ago' %s", hours_ago, path), 0);
    return path;
}

static const char *entry(const char *name) {
    TbPath path;
    TbError error;
    tb_assert_ok(tb_cache_path("kind", key_of(name, ""), &path, &error));
    return tb_format("%s", path.text);
}

static void the_least_recently_used_go_beyond_the_bound(void **state) {
    const char *note = tb_format("%s/tabula/lock/kind", (const char *)*state);
    tb_cache_put("kind", key_of("read", ""), "bytes", 5);
    plant(entry("read"), 0, 900);
    free(tb_cache_get("kind", key_of("read", ""), NULL));
    const char *within = plant(entry("within"), 0.6, 100), *beyond = plant(entry("beyond"), 0.6, 200);
    const char *draft = plant(tb_format("%s.12-0.tmp", entry("draft")), 0, 300);
    const char *foreign = plant(tb_format("%s.png", entry("foreign")), 0, 300);
    tb_cache_put("kind", key_of("new", ""), "", 0);
    assert_true(tb_test_exists(beyond)); /* it looked less than an hour ago */

    plant(note, 0, 2);
    tb_cache_put("kind", key_of("new", ""), "", 0);
    assert_false(tb_test_exists(beyond) || tb_test_exists(draft));
    assert_true(tb_test_exists(within) && tb_test_exists(foreign) && tb_test_exists(entry("read")));

    const char *today = plant(entry("today"), 2, 20);
    plant(note, 0, 2);
    tb_cache_put("kind", key_of("new", ""), "", 0);
    assert_true(tb_test_exists(today) && !tb_test_exists(within));
}

/* Each writer puts a block of its own letter, and must always read back a whole block of someone's. */
static bool write_and_read(char letter) {
    enum { BYTES = 1 << 16, ROUNDS = 50 };
    char *block = memset(tb_alloc(BYTES), letter, BYTES);
    bool whole = true;
    for (int round = 0; whole && round < ROUNDS; round++) {
        tb_cache_put("kind", key_of("same", "key"), block, BYTES);
        size_t size = 0;
        char *bytes = tb_cache_get("kind", key_of("same", "key"), &size);
        whole = bytes && size == BYTES && memcmp(bytes, bytes + 1, BYTES - 1) == 0;
        free(bytes);
    }
    return whole;
}

static void writers_may_race(void **state) {
    (void)state;
    pid_t writers[4];
    for (int i = 0; i < TB_COUNT(writers); i++)
        if ((writers[i] = fork()) == 0) _exit(!write_and_read((char)('a' + i)));
    for (int i = 0; i < TB_COUNT(writers); i++) {
        int status = -1;
        waitpid(writers[i], &status, 0);
        assert_int_equal(status, 0);
    }
}

/* Gives a copy of the one module's parts, or else the error as a log. */
static TbNvrtcOutput compile(const char *header, int arch, TbPrecision precision, TbStatus expected) {
    TbFile files[] = {
        {.name = "k.cu", .text = "#include <a/b.h>\nextern \"C\" __global__ void k(int *p) { *p = B + TB_BF16; }"},
        {.name = "a/b.h", .text = header}};
    TbPlan plan = {TB_CUDA, precision, .kernels = &(TbKernel){.name = "k"}, .kernel_count = 1,
                   .entries[TB_ENTRY_TRAIN] = {&(TbLaunch){0}, 1}};
    TbProgram program = {.plans = &plan, .plan_count = 1, .cuda_files = files, .cuda_file_count = TB_COUNT(files)};
    TbModules modules;
    TbError error;
    TbNvrtcOrder order = {arch, .wanted = TB_FOR_TRAINING};
    assert_int_equal(tb_nvrtc_make_modules(&program, &plan, order, &modules, &error), expected);
    TbNvrtcOutput output = {.log = expected == TB_OK ? NULL : tb_format("%s", error.message)};
    if (expected == TB_OK) {
        TbModule copy = {.image = tb_copy(modules.items->image, modules.items->size), .size = modules.items->size};
        output = tb_nvrtc_output_of(&copy);
    }
    tb_modules_free(&modules);
    return output;
}

static void expect_ptx(TbNvrtcOutput output, const char *part, bool with_cubin) {
    tb_assert_contains(output.ptx, part);
    assert_int_equal(output.cubin_size > 0, with_cubin);
    if (with_cubin) assert_memory_equal(output.cubin, "\177ELF", 4);
}

static void kernels_are_cached_by_all_that_shapes_them(void **state) {
    tb_test_need_cuda();
    expect_ptx(compile("#define B 7770", 90, TB_PRECISION_FP32, TB_OK), "7770", true);
    const char *listing = tb_format("ls -i %s/tabula/cuda", (const char *)*state);
    const char *before = tb_test_run(TB_ON_CPU, "%s", listing).output;
    expect_ptx(compile("#define B 7770", 90, TB_PRECISION_FP32, TB_OK), "7770", true);
    assert_true(strlen(before) > 32);
    assert_string_equal(tb_test_run(TB_ON_CPU, "%s", listing).output, before);
    expect_ptx(compile("#define B 7770", 90, TB_PRECISION_BF16, TB_OK), "7771", true);
    expect_ptx(compile("#define B 8880", 90, TB_PRECISION_FP32, TB_OK), "8880", true);
    expect_ptx(compile("#define B 7770", 89, TB_PRECISION_FP32, TB_OK), "sm_89", true);
}

static void variables_add_flags_and_leave_out_the_cubin(void **state) {
    (void)state;
    tb_test_need_cuda();
    static const char header[] = "#ifndef B\n#define B 1110\n#endif";
    expect_ptx(compile(header, 90, TB_PRECISION_FP32, TB_OK), "1110", true);
    setenv("TABULA_NVRTC_FLAGS", " -DA=2220  -DB=A ", true);
    expect_ptx(compile(header, 90, TB_PRECISION_FP32, TB_OK), "2220", true);
    setenv("CUDA_FORCE_PTX_JIT", "1", true);
    expect_ptx(compile(header, 90, TB_PRECISION_FP32, TB_OK), "sm_90", false);
}

static void an_unknown_card_gets_the_newest_ptx(void **state) {
    (void)state;
    tb_test_need_cuda();
    assert_true(tb_nvrtc_nearest_arch(990) >= 90);
    expect_ptx(compile("#define B 1", 990, TB_PRECISION_FP32, TB_OK), tb_format("sm_%d", tb_nvrtc_nearest_arch(990)),
               false);
    compile("#define B 1", 30, TB_PRECISION_FP32, TB_NO_RESOURCE);
}

static void refused_source_leaves_its_log(void **state) {
    (void)state;
    tb_test_need_cuda();
    tb_assert_contains(compile("\n#error planted", 90, TB_PRECISION_FP32, TB_BAD_INPUT).log, "a/b.h(2)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_depend_on_order_and_boundaries),
        cmocka_unit_test_setup(an_entry_comes_back_unless_it_is_damaged, use_empty_cache),
        cmocka_unit_test_setup(an_unusable_home_gives_way_to_a_private_folder, use_empty_cache),
        cmocka_unit_test_setup(it_follows_xdg, use_empty_cache),
        cmocka_unit_test_setup(the_least_recently_used_go_beyond_the_bound, use_empty_cache),
        cmocka_unit_test_setup(writers_may_race, use_empty_cache),
        cmocka_unit_test_setup(kernels_are_cached_by_all_that_shapes_them, use_empty_cache),
        cmocka_unit_test_setup(variables_add_flags_and_leave_out_the_cubin, use_empty_cache),
        cmocka_unit_test_setup(an_unknown_card_gets_the_newest_ptx, use_empty_cache),
        cmocka_unit_test_setup(refused_source_leaves_its_log, use_empty_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
