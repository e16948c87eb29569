/* The CPU's kernels and math come from one source, and give the same answers on each instruction set. */

#include <string.h>

#include "compare.h"

#define ODD "tests/specs/inputs/odd.lua"
#define FLAGS "-std=gnu11 -O2 -ffp-contract=off -fno-math-errno -Icodegen/prelude -Iruntime/include"
#define ARM_COMPILER "aarch64-linux-gnu-gcc"
#define ARM_EMULATOR "qemu-aarch64"

typedef struct {
    const char *name;
    int lanes;
    bool runs_here;
} Level;

enum { LEVELS = 3 };

static Level level_at(int index) {
#ifdef __x86_64__
    bool has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    bool has_v4 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    return (Level[LEVELS]){{"x86-64", 4, true}, {"x86-64-v3", 8, has_v3}, {"x86-64-v4", 16, has_v4}}[index];
#else
    (void)index;
    skip();
    return (Level){0};
#endif
}

static void every_level_of_x86_gives_the_same_weights(void **state) {
    (void)state;
    const char *native = tb_test_train(TB_ON_CPU, ODD, "--stop-after 2").folder;
    for (int i = 0; i < LEVELS; i++) {
        Level level = level_at(i);
        const char *binary = tb_test_path("binary"), *run = tb_test_path("run");
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "TABULA_CFLAGS=-march=%s build " ODD " -o %s", level.name, binary),
                         0);
        const char *widest = tb_format("objdump -d %s | grep -A400 \"<tb_train.*>:\" | grep -o \"%%[xyz]mm\"", binary);
        assert_string_equal(tb_test_run(TB_ON_CPU, "sh -c '%s | sort -u | tail -n 1'", widest).output,
                            tb_format("%%%cmm\n", "xyz"[i]));
        if (!level.runs_here) {
            print_message("this chip lacks %s, so those kernels were only compiled\n", level.name);
            continue;
        }
        TbTestRun optimised =
            tb_test_run(TB_ON_CPU, "%s train --device cpu --stop-after 2 --json --out %s", binary, run);
        tb_assert_status(optimised, 0);
        expect_close_state(run, native, 1e-4);
        TbTestRun quick = tb_test_train(TB_ON_CPU, ODD, "'TABULA_CFLAGS=-O0 -march=%s' --stop-after 2", level.name);
        assert_string_equal(tb_test_string(quick.json, "state_hash"), tb_test_string(optimised.json, "state_hash"));
    }
}

static const char *compile(const char *compiler, const char *words) {
    const char *program = tb_test_path("program");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s " FLAGS " %s -o %s -lm", compiler, words, program), 0);
    return program;
}

static void expect_stated_errors(const char *emulator, const char *program, int lanes) {
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s %s", emulator, program);
    tb_assert_status(run, 0);
    assert_string_equal(run.output, tb_format("%d lanes\n0 misses\n", lanes));
}

static void math_keeps_its_stated_errors_on_x86(void **state) {
    (void)state;
    for (int i = 0; i < LEVELS; i++) {
        Level level = level_at(i);
        if (!level.runs_here) continue;
        const char *program = compile(TB_CC, tb_format("-march=%s tests/specs/drivers/math_driver.c", level.name));
        expect_stated_errors("", program, level.lanes);
    }
}

static void expect_right_products(const char *emulator, const char *compiler, const char *flags) {
    for (int bf16 = 0; bf16 < 2; bf16++) {
        const char *program =
            compile(compiler, tb_format("%s -DTB_BF16=%d tests/specs/drivers/matmul_driver.c", flags, bf16));
        assert_string_equal(tb_test_run(TB_ON_CPU, "%s %s", emulator, program).output, "0 misses\n");
    }
}

static void products_are_right_on_this_chip(void **state) {
    (void)state;
    expect_right_products("", TB_CC, "-march=native");
}

static void products_are_right_on_x86(void **state) {
    (void)state;
    tb_test_need_full();
    for (int i = 0; i < LEVELS; i++)
        if (level_at(i).runs_here) expect_right_products("", TB_CC, tb_format("-march=%s", level_at(i).name));
}

static void expect_instruction(const char *compiler, const char *flags, const char *name) {
    const char *assembly = compile(compiler, tb_format("%s -S -DTB_BF16=1 tests/specs/drivers/matmul_driver.c", flags));
    assert_non_null(strstr(tb_read_file(assembly, &(size_t){0}), name));
}

static void bf16_uses_the_dot_product_of_x86(void **state) {
    (void)state;
    expect_instruction(TB_CC, tb_format("-march=%s -mavx512bf16", level_at(LEVELS - 1).name), "vdpbf16ps");
}

static void the_dot_product_of_x86_gives_the_portable_bits(void **state) {
    (void)state;
    if (tb_test_run(TB_ON_CPU, "grep -q avx512_bf16 /proc/cpuinfo").status != 0) skip();
    const char *words = "--precision bf16 --stop-after 3";
    TbTestRun native = tb_test_train(TB_ON_CPU, ODD, TB_OPTIMISED_C "%s", words);
    TbTestRun portable = tb_test_train(TB_ON_CPU, ODD, "TABULA_CFLAGS=-mno-avx512bf16 %s", words);
    assert_string_equal(tb_test_string(native.json, "state_hash"), tb_test_string(portable.json, "state_hash"));
}

static void need_arm_tools(void) {
    tb_test_need_full();
    if (tb_test_run(TB_ON_CPU, "sh -c 'command -v " ARM_COMPILER " && command -v " ARM_EMULATOR "'").status == 0)
        return;
    print_message("NEON is not tested: that needs " ARM_COMPILER " and " ARM_EMULATOR "\n");
    skip();
}

static void math_keeps_its_stated_errors_on_neon(void **state) {
    (void)state;
    need_arm_tools();
    expect_stated_errors(ARM_EMULATOR, compile(ARM_COMPILER, "-static tests/specs/drivers/math_driver.c"), 4);
}

static void products_are_right_on_neon(void **state) {
    (void)state;
    need_arm_tools();
    expect_right_products(ARM_EMULATOR, ARM_COMPILER, "-static");
    expect_right_products(ARM_EMULATOR " -cpu max", ARM_COMPILER, "-static -march=armv8.6-a");
    expect_instruction(ARM_COMPILER, "-march=armv8.6-a", "bfdot");
}

static void expect_same_on_neon(const char *spec, const char *words) {
    const char *folder = tb_test_path("generated"), *rows = tb_test_folder();
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s %s -o %s", spec, words, folder), 0);
    const char *sources =
        tb_format("-static tests/specs/drivers/plan_driver.c %s/kernels.c %s/tables.c", folder, folder);
    tb_assert_status(tb_test_run(TB_ON_CPU, ARM_EMULATOR " %s %s", compile(ARM_COMPILER, sources), rows), 0);

    const char *native = tb_test_train(TB_ON_CPU, spec, "%s --stop-after 1", words).folder;
    TbTestNames names = tb_test_tensor_names(native);
    TB_EACH(name, names) {
        TbTestTensor expected = tb_test_tensor(native, name);
        size_t size = 0;
        const char *bytes = tb_read_file(tb_format("%s/%s", rows, name), &size);
        assert_int_equal(size, expected.bytes);
        if (strcmp(expected.dtype, "F32") != 0) {
            assert_memory_equal(bytes, expected.data, size);
            continue;
        }
        const float *values = memcpy(tb_alloc(size), bytes, size);
        for (size_t i = 0; i < expected.count; i++) tb_assert_near(values[i], expected.values[i], 1e-4);
    }
}

static void neon_gives_the_same_weights(void **state) {
    (void)state;
    need_arm_tools();
    expect_same_on_neon(ODD, "");
    expect_same_on_neon("specs/breakout.lua", "envs=32 horizon=16 hidden=16 layers=1 minibatch=256 minibatches=2");
    expect_same_on_neon("specs/cartpole.lua", "envs=16 horizon=32 hidden=18 minibatch=256"); /* along time */
    expect_same_on_neon("specs/yardstick.lua", "envs=4 horizon=42 hidden=32 minibatch=84");  /* row-major scans */
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_level_of_x86_gives_the_same_weights),
                                       cmocka_unit_test(math_keeps_its_stated_errors_on_x86),
                                       cmocka_unit_test(math_keeps_its_stated_errors_on_neon),
                                       cmocka_unit_test(products_are_right_on_this_chip),
                                       cmocka_unit_test(products_are_right_on_x86),
                                       cmocka_unit_test(products_are_right_on_neon),
                                       cmocka_unit_test(bf16_uses_the_dot_product_of_x86),
                                       cmocka_unit_test(the_dot_product_of_x86_gives_the_portable_bits),
                                       cmocka_unit_test(neon_gives_the_same_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
