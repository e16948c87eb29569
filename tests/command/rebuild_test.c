/* What the cache's keys must notice beyond the spec: the toolchain, and the files that it reads. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/toolchain.h"
#include "support/harness.h"

static bool differ(TbKey first, TbKey second) { return memcmp(&first, &second, sizeof first) != 0; }

static TbKey key_of(void add(TbKey *, TbWords), const char *text) {
    TbKey key = {0};
    TbWords words = {0};
    tb_split_words(&words, text);
    add(&key, words);
    return key;
}

static void add_toolchain(TbKey *key, TbWords unused) {
    (void)unused;
    tb_key_add_toolchain(key);
}

/* In a child, since it changes the variables. Each case writes its file again. */
static int count_unnoticed(const void *folder) {
    const struct {
        const char *variable, *value, *file;
        void (*add)(TbKey *, TbWords);
        const char *words;
    } cases[] = {
        {"TABULA_CFLAGS", tb_format("-L %s", (const char *)folder), "libone.a", tb_key_add_libraries, "-lone"},
        {"TABULA_CFLAGS", tb_format("-L%s", (const char *)folder), "libone.so", tb_key_add_libraries, "-lone"},
        {"TABULA_CFLAGS", "", "flags", tb_key_add_words, tb_format("@%s/flags", (const char *)folder)},
        {"LIBRARY_PATH", folder, "libtwo.a", tb_key_add_libraries, "-ltwo"},
        {"PATH", folder, "ld", add_toolchain, ""},
        {"CC", "wrapper compiler -m64", "compiler", add_toolchain, ""},
    };
    int unnoticed = 0;
    for (int i = 0; i < TB_COUNT(cases); i++) {
        setenv(cases[i].variable, cases[i].value, true);
        chmod(tb_test_write(folder, cases[i].file, "old"), 0700);
        TbKey before = key_of(cases[i].add, cases[i].words);
        bool steady = !differ(before, key_of(cases[i].add, cases[i].words));
        chmod(tb_test_write(folder, cases[i].file, "newer"), 0700);
        if (steady && differ(before, key_of(cases[i].add, cases[i].words))) continue;
        print_error("the key does not follow %s\n", cases[i].file);
        unnoticed++;
    }
    TbKey before = key_of(add_toolchain, "");
    setenv("LD_RUN_PATH", folder, true);
    return unnoticed + !differ(before, key_of(add_toolchain, ""));
}

static void keys_follow_tools_libraries_and_variables(void **state) {
    (void)state;
    assert_int_equal(tb_call_in_child(count_unnoticed, tb_test_folder()), 0);
}

static bool builds(const char *spec, const char *variable) {
    return tb_test_tabula(TB_ON_CPU, "%s train %s --out %s", variable, spec, tb_test_path("run")).status == 0;
}

static void a_header_that_flags_or_variables_bring_in_counts(void **state) {
    (void)state;
    const char *spec = tb_test_spec("steps = 1; n = Var({ 1 }, 0); function train() n:set(n + 1) end", NULL);
    const char *folder = tb_test_folder();
    const char *ways[] = {tb_format("TABULA_CFLAGS='-O0 -include %s/math.h'", folder), tb_format("CPATH=%s", folder)};
    for (int i = 0; i < TB_COUNT(ways); i++) {
        tb_test_write(folder, "math.h", "#include_next <math.h>\n#include \"deeper.h\"\n");
        tb_test_write(folder, "deeper.h", "_Static_assert(1, \"\");\n");
        assert_true(builds(spec, ways[i]));
        assert_null(strstr(tb_test_train(TB_ON_CPU, spec, "%s", ways[i]).errors, "compiling"));
        tb_test_write(folder, "deeper.h", "_Static_assert(0, \"\");\n");
        assert_false(builds(spec, ways[i]));
    }
}

static void an_archive_that_an_environment_names_counts(void **state) {
    (void)state;
    tb_test_need_full();
    const char *folder = tb_test_folder();
    const char *header =
        tb_test_run(TB_ON_CPU, "sed 's/reward.0. = .*/reward[0] = prize();/' specs/template/env.h").output;
    const char *text =
        tb_test_run(TB_ON_CPU, "sed 's/{ width = 15 }/{}, { libraries = { \"prize\" } }/' specs/template/spec.lua")
            .output;
    const char *spec =
        tb_test_spec(text, tb_format("#define HOST_ONLY\nint prize(void);\n%s\nstatic void env_create(Env *env) {}\n"
                                     "static void env_close(Env *env) {}\n",
                                     header));
    for (int prize = 3; prize < 5; prize++) {
        tb_test_write(folder, "prize.c", tb_format("int prize(void) { return %d; }\n", prize));
        tb_assert_status(
            tb_test_run(TB_ON_CPU, "env -C %s sh -c '" TB_CC " -c prize.c && ar rcs libprize.a prize.o'", folder), 0);
        TbTestRun run = tb_test_train(TB_ON_CPU, spec, "LIBRARY_PATH=%s --stop-after 1", folder);
        tb_assert_near(tb_test_number(run.json, "mean_return"), prize, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_follow_tools_libraries_and_variables),
                                       cmocka_unit_test(a_header_that_flags_or_variables_bring_in_counts),
                                       cmocka_unit_test(an_archive_that_an_environment_names_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
