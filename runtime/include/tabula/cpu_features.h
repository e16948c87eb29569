/* The optional instructions that a C compiler may choose for kernels, and whether this CPU has them. */
#ifndef TABULA_CPU_FEATURES_H
#define TABULA_CPU_FEATURES_H

#include <stdbool.h>

#include <tabula/status.h>

#if defined(__x86_64__)
/* The compiler's macro, the name, CPUID's leaf, subleaf, register and bit, and the registers that the system saves. */
#define TB_CPU_FEATURES(X)                                        \
    X(__SSE3__, "sse3", 1, 0, ECX, 0, NONE)                       \
    X(__SSSE3__, "ssse3", 1, 0, ECX, 9, NONE)                     \
    X(__SSE4_1__, "sse4.1", 1, 0, ECX, 19, NONE)                  \
    X(__SSE4_2__, "sse4.2", 1, 0, ECX, 20, NONE)                  \
    X(__POPCNT__, "popcnt", 1, 0, ECX, 23, NONE)                  \
    X(__MOVBE__, "movbe", 1, 0, ECX, 22, NONE)                    \
    X(__AVX__, "avx", 1, 0, ECX, 28, YMM)                         \
    X(__F16C__, "f16c", 1, 0, ECX, 29, YMM)                       \
    X(__FMA__, "fma", 1, 0, ECX, 12, YMM)                         \
    X(__AVX2__, "avx2", 7, 0, EBX, 5, YMM)                        \
    X(__BMI__, "bmi", 7, 0, EBX, 3, NONE)                         \
    X(__BMI2__, "bmi2", 7, 0, EBX, 8, NONE)                       \
    X(__LZCNT__, "lzcnt", 0x80000001, 0, ECX, 5, NONE)            \
    X(__SSE4A__, "sse4a", 0x80000001, 0, ECX, 6, NONE)            \
    X(__XOP__, "xop", 0x80000001, 0, ECX, 11, YMM)                \
    X(__FMA4__, "fma4", 0x80000001, 0, ECX, 16, YMM)              \
    X(__TBM__, "tbm", 0x80000001, 0, ECX, 21, NONE)               \
    X(__GFNI__, "gfni", 7, 0, ECX, 8, NONE)                       \
    X(__AVXVNNI__, "avxvnni", 7, 1, EAX, 4, YMM)                  \
    X(__AVX512F__, "avx512f", 7, 0, EBX, 16, ZMM)                 \
    X(__AVX512DQ__, "avx512dq", 7, 0, EBX, 17, ZMM)               \
    X(__AVX512IFMA__, "avx512ifma", 7, 0, EBX, 21, ZMM)           \
    X(__AVX512CD__, "avx512cd", 7, 0, EBX, 28, ZMM)               \
    X(__AVX512BW__, "avx512bw", 7, 0, EBX, 30, ZMM)               \
    X(__AVX512VL__, "avx512vl", 7, 0, EBX, 31, ZMM)               \
    X(__AVX512VBMI__, "avx512vbmi", 7, 0, ECX, 1, ZMM)            \
    X(__AVX512VBMI2__, "avx512vbmi2", 7, 0, ECX, 6, ZMM)          \
    X(__AVX512VNNI__, "avx512vnni", 7, 0, ECX, 11, ZMM)           \
    X(__AVX512BITALG__, "avx512bitalg", 7, 0, ECX, 12, ZMM)       \
    X(__AVX512VPOPCNTDQ__, "avx512vpopcntdq", 7, 0, ECX, 14, ZMM) \
    X(__AVX512BF16__, "avx512bf16", 7, 1, EAX, 5, ZMM)            \
    X(__AVX512FP16__, "avx512fp16", 7, 0, EDX, 23, ZMM)           \
    X(__APX_F__, "apxf", 7, 1, EDX, 21, APX)
#elif defined(__aarch64__)
/* The compiler's macro, the name, and the entry of the auxiliary vector with its bit. */
#define TB_CPU_FEATURES(X)                                                   \
    X(__ARM_FEATURE_ATOMICS, "lse", AT_HWCAP, HWCAP_ATOMICS)                 \
    X(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC, "fp16", AT_HWCAP, HWCAP_ASIMDHP) \
    X(__ARM_FEATURE_QRDMX, "rdma", AT_HWCAP, HWCAP_ASIMDRDM)                 \
    X(__ARM_FEATURE_COMPLEX, "fcma", AT_HWCAP, HWCAP_FCMA)                   \
    X(__ARM_FEATURE_SHA3, "sha3", AT_HWCAP, HWCAP_SHA3)                      \
    X(__ARM_FEATURE_DOTPROD, "dotprod", AT_HWCAP, HWCAP_ASIMDDP)             \
    X(__ARM_FEATURE_SVE, "sve", AT_HWCAP, HWCAP_SVE)                         \
    X(__ARM_FEATURE_SVE2, "sve2", AT_HWCAP2, HWCAP2_SVE2)                    \
    X(__ARM_FEATURE_MATMUL_INT8, "i8mm", AT_HWCAP2, HWCAP2_I8MM)             \
    X(__ARM_FEATURE_BF16_VECTOR_ARITHMETIC, "bf16", AT_HWCAP2, HWCAP2_BF16)
#else
#define TB_CPU_FEATURES(X)
#endif

/* A string with a word for each feature: "1" if the including file is compiled to use it. A macro that is defined has
 * become 1 by the time it is spelt, and one that is not keeps its name. */
#define TB_SPELL(text) #text
#define TB_SPELL_FEATURE(macro, ...) TB_SPELL(macro) " "
#define TB_COMPILED_FEATURES "" TB_CPU_FEATURES(TB_SPELL_FEATURE)

/* `needed` is some file's TB_COMPILED_FEATURES, or NULL. Fails with TB_NO_RESOURCE, naming what this CPU lacks. */
TbStatus tb_cpu_require(const char *needed, TbError *error);

/* Whether this CPU is known to multiply bf16 faster than fp32. */
bool tb_cpu_prefers_bf16(void);

#endif
