/* The disk cache, and NVRTC's use of it. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tabula/cache.h>
#include <tabula/nvrtc.h>

#include "support/toy.h"

static int use_empty_cache(void **state) {
    *state = (void *)tb_test_folder();
    unsetenv("TABULA_CACHE");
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

static TbNvrtcOutput compile(const char *header, int arch, TbPrecision precision, TbStatus expected) {
    TbFile files[] = {
        {.name = "k.cu", .text = "#include <a/b.h>\nextern \"C\" __global__ void k(int *p) { *p = B + TB_BF16; }"},
        {.name = "a/b.h", .text = header}};
    TbNvrtcOutput output;
    TbError error;
    assert_int_equal(tb_nvrtc_compile_kernels(files, 2, arch, precision, 0, &output, &error), expected);
    return output;
}

static void expect_ptx(TbNvrtcOutput output, const char *part, bool with_cubin) {
    tb_assert_contains(output.ptx, part);
    assert_int_equal(output.cubin_size > 0, with_cubin);
    tb_nvrtc_free(&output);
}

static void kernels_are_cached_by_all_that_shapes_them(void **state) {
    tb_test_need_cuda();
    expect_ptx(compile("#define B 7770", 90, TB_PRECISION_FP32, TB_OK), "7770", true);
    const char *listing = tb_format("ls -i %s/tabula/cubin", (const char *)*state);
    const char *before = tb_test_run(TB_ON_CPU, "%s", listing).output;
    expect_ptx(compile("#define B 7770", 90, TB_PRECISION_FP32, TB_OK), "7770", true);
    assert_true(strlen(before) > 32);
    assert_string_equal(tb_test_run(TB_ON_CPU, "%s", listing).output, before);
    expect_ptx(compile("#define B 7770", 90, TB_PRECISION_BF16, TB_OK), "7771", true);
    expect_ptx(compile("#define B 8880", 90, TB_PRECISION_FP32, TB_OK), "8880", true);
    expect_ptx(compile("#define B 7770", 89, TB_PRECISION_FP32, TB_OK), "sm_89", true);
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
    TbNvrtcOutput output = compile("\n#error planted", 90, TB_PRECISION_FP32, TB_BAD_INPUT);
    tb_assert_contains(output.log, "a/b.h(2)");
    tb_nvrtc_free(&output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_depend_on_order_and_boundaries),
        cmocka_unit_test_setup(an_entry_comes_back_unless_it_is_damaged, use_empty_cache),
        cmocka_unit_test_setup(an_unusable_home_gives_way_to_a_private_folder, use_empty_cache),
        cmocka_unit_test_setup(writers_may_race, use_empty_cache),
        cmocka_unit_test_setup(kernels_are_cached_by_all_that_shapes_them, use_empty_cache),
        cmocka_unit_test_setup(an_unknown_card_gets_the_newest_ptx, use_empty_cache),
        cmocka_unit_test_setup(refused_source_leaves_its_log, use_empty_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
