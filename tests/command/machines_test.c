/* What the commands know of other machines: binaries for lesser CPUs, and estimates for cards. */
#include <string.h>

#include "support/harness.h"
#include "target/target.h"

#if defined(TB_HAVE_CUDA) && __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#define HAVE_CALCULATOR
#endif

/* After its four iterations, each weight is -0.5. */
static const char SLOPE[] = "steps = 4\n"
                            "weight = Param({ 32 }, 0)\n"
                            "optimizer = SGD{ lr = 0.125 }\n"
                            "function train() optimizer:step(weight:sum()) end\n";

static const char *build_for_x86(const char *variables, const char *words) {
#ifndef __x86_64__
    skip();
#endif
    const char *binary = tb_test_path("bin");
    tb_assert_status(
        tb_test_tabula(TB_ON_CPU, "%s build %s %s -o %s", variables, tb_test_spec(SLOPE, NULL), words, binary), 0);
    return binary;
}

/* It must train, or, if something is `lacking`, refuse and write nothing. */
static void expect(TbTestDevice device, const char *command, const char *lacking) {
    const char *folder = tb_test_path("run");
    TbTestRun run =
        tb_test_run(device, "%s train --device %s --out %s", command, device == TB_ON_CUDA ? "cuda" : "cpu", folder);
    tb_assert_status(run, lacking ? 3 : 0);
    if (lacking) {
        tb_assert_contains(run.errors, tb_format("this CPU lacks %s", lacking));
        assert_false(tb_test_exists(folder));
    } else {
        tb_assert_near(tb_test_tensor(folder, "weight").values[31], -0.5, 0);
    }
}

/* qemu keeps a record of each page of a sanitizer's terabytes of shadow, until the machine runs out of memory. */
static void need_emulator(void) {
    if (!strstr(TB_CC, "-fsanitize") && tb_test_run(TB_ON_CPU, "qemu-x86_64 --version").status == 0) return;
    print_message("trying a lesser CPU needs qemu-x86_64, and a build without sanitizers\n");
    skip();
}

static void a_binary_runs_on_its_level_and_refuses_a_lesser_one(void **state) {
    (void)state;
    need_emulator();
    static const char *const cases[][3] = {
        {"x86-64", "qemu64,-sse3", NULL},
        {"x86-64-v2", "qemu64", "ssse3, sse4.1, sse4.2, popcnt, which"},
        {"x86-64-v2", "Nehalem", NULL},
        {"x86-64-v3", "Nehalem", "movbe, avx, f16c, fma, avx2, bmi, bmi2, lzcnt, which"},
        {"x86-64-v3", "Haswell,-xsave", "avx, f16c, fma, avx2, which"}, /* the system does not save the registers */
        {"x86-64-v3", "Haswell", NULL},
        {"x86-64-v4", "Haswell", "avx512f, avx512dq, avx512cd, avx512bw, avx512vl, which"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *binary = build_for_x86("", tb_format("--cpu %s", cases[i][0]));
        expect(TB_ON_CPU, tb_format("qemu-x86_64 -cpu %s %s", cases[i][1], binary), cases[i][2]);
    }
}

/* No CPU has both XOP and AVX-512. */
static void cuda_needs_nothing_of_the_cpu(void **state) {
    (void)state;
    const char *binary = build_for_x86("TABULA_CFLAGS=-mxop", "--cpu x86-64-v4");
    expect(TB_ON_CPU, binary, "");
    expect(TB_ON_CUDA, binary, NULL);
}

static void a_bf16_binary_refuses_a_cpu_without_its_instruction(void **state) {
    (void)state;
    const char *binary = build_for_x86("TABULA_CFLAGS=-mavx512bf16", "--cpu x86-64-v4 --precision bf16");
    need_emulator();
    expect(TB_ON_CPU, tb_format("qemu-x86_64 -cpu Haswell %s", binary),
           "avx512f, avx512dq, avx512cd, avx512bw, avx512vl, avx512bf16, which");
}

static const char *cpu_precision(const char *variable, const char *words) {
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "TABULA_CPU_PRECISION=%s explain %s %s", variable, tb_test_spec(SLOPE, NULL), words);
    return run.status == 2 ? run.errors : tb_test_string(run.json, "precision");
}

static void auto_precision_follows_the_cpu_unless_told(void **state) {
    (void)state;
    bool on_amd_with_bf16 =
        tb_test_run(TB_ON_CPU, "sh -c 'grep -q AuthenticAMD /proc/cpuinfo && grep -q avx512_bf16 /proc/cpuinfo'")
            .status == 0;
    assert_string_equal(cpu_precision("", ""), on_amd_with_bf16 ? "bf16" : "fp32");
    assert_string_equal(cpu_precision("bf16", ""), "bf16");
    assert_string_equal(cpu_precision("bf16", "--precision fp32"), "fp32");
    assert_string_equal(cpu_precision("fp32", "--precision bf16"), "bf16");
    tb_assert_contains(cpu_precision("half", ""), "TABULA_CPU_PRECISION must be fp32 or bf16, not 'half'");

    const char *folder = tb_test_path("generated");
    tb_assert_status(
        tb_test_tabula(TB_ON_CPU, "TABULA_CPU_PRECISION=bf16 gen %s -o %s", tb_test_spec(SLOPE, NULL), folder), 0);
    tb_assert_contains(tb_read_file(tb_format("%s/plan.txt", folder), &(size_t){0}), "the CPU in fp32");
}

static void an_unknown_cpu_exits_2(void **state) {
    (void)state;
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "build %s --cpu z80 -o %s", tb_test_spec(SLOPE, NULL), tb_test_path("a"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "--cpu takes one of native");
}

static void a_floor_is_the_longer_of_arithmetic_and_traffic(void **state) {
    (void)state;
    TbTarget card = tb_card("sm_90"), fp32 = card;
    fp32.precision = TB_PRECISION_FP32;
    TbKernel kernel = {.tasks = 264, .flops = 989e9, .bytes = 335e6};
    tb_assert_near(tb_floor_seconds(&card, &kernel), 1e-3, 1e-12);
    tb_assert_near(tb_floor_seconds(&fp32, &kernel), 989e9 / (132 * 256 * 1.98e9), 1e-12);
    kernel.tasks = 33;
    tb_assert_near(tb_floor_seconds(&card, &kernel), 4e-3, 1e-12);
    kernel.bytes = 33.5e9;
    tb_assert_near(tb_floor_seconds(&card, &kernel), 1e-2, 1e-12);
}

#ifdef HAVE_CALCULATOR
static double toolkit_occupancy(const TbTarget *card, int threads, int registers, size_t shared_bytes) {
    cudaOccDeviceProp device = {.computeMajor = card->arch / 10,
                                .computeMinor = card->arch % 10,
                                .maxThreadsPerBlock = 1024,
                                .maxThreadsPerMultiprocessor = card->resident_threads,
                                .regsPerBlock = 65536,
                                .regsPerMultiprocessor = 65536,
                                .warpSize = 32,
                                .sharedMemPerBlock = 48 << 10,
                                .sharedMemPerMultiprocessor = card->multiprocessor_bytes,
                                .numSms = card->multiprocessors,
                                .sharedMemPerBlockOptin = card->shared_bytes,
                                .reservedSharedMemPerBlock = card->arch >= 80 ? 1024 : 0};
    cudaOccFuncAttributes function = {.maxThreadsPerBlock = 1024,
                                      .numRegs = registers,
                                      .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                      .maxDynamicSharedSizeBytes = shared_bytes,
                                      .numBlockBarriers = 1};
    cudaOccDeviceState settings = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result = {0};
    assert_int_equal(
        cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &settings, threads, shared_bytes), 0);
    return (double)result.activeBlocksPerMultiprocessor * threads / card->resident_threads;
}

static void occupancy_agrees_with_the_toolkit(void **state) {
    (void)state;
    static const char *const archs[] = {"sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120"};
    for (int i = 0; i < TB_COUNT(archs); i++) {
        const TbTarget typical = tb_card(archs[i]), *card = &typical;
        for (int threads = 32; threads <= 1024; threads += 96)
            for (int registers = 8; registers <= 255; registers += 13)
                for (size_t bytes = 0; bytes <= card->shared_bytes; bytes += 3301)
                    tb_assert_near(tb_occupancy(card, threads, registers, bytes),
                                   toolkit_occupancy(card, threads, registers, bytes), 1e-12);
    }
}
#else
static void occupancy_agrees_with_the_toolkit(void **state) {
    (void)state;
    skip();
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_runs_on_its_level_and_refuses_a_lesser_one),
        cmocka_unit_test(cuda_needs_nothing_of_the_cpu),
        cmocka_unit_test(a_bf16_binary_refuses_a_cpu_without_its_instruction),
        cmocka_unit_test(auto_precision_follows_the_cpu_unless_told),
        cmocka_unit_test(an_unknown_cpu_exits_2),
        cmocka_unit_test(a_floor_is_the_longer_of_arithmetic_and_traffic),
        cmocka_unit_test(occupancy_agrees_with_the_toolkit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
