/* The instructions of AVX2 and AVX-512 that C's vectors have no operator for. A *quad* is four floats.
 *
 * GCC takes longer to read <immintrin.h> than to compile most kernels, so it gets the built-in functions that the
 * header wraps. Clang's have other names, which change between versions. */
#ifndef TABULA_CPU_X86_H
#define TABULA_CPU_X86_H

#if defined(__clang__) && defined(__AVX512F__)
#include <immintrin.h>
#define TB_X86_MIN _mm512_min_ps
#define TB_X86_MAX _mm512_max_ps
#define TB_X86_FMA _mm512_fmadd_ps
#define TB_X86_SQRT _mm512_sqrt_ps
#define TB_X86_FLOOR _mm512_floor_ps
#define TB_X86_FROM_QUAD _mm512_castps128_ps512
#define TB_X86_WITH_QUAD _mm512_insertf32x4
#define TB_X86_QUAD _mm512_extractf32x4_ps

#elif defined(__clang__)
#include <immintrin.h>
#define TB_X86_MIN _mm256_min_ps
#define TB_X86_MAX _mm256_max_ps
#define TB_X86_FMA _mm256_fmadd_ps
#define TB_X86_SQRT _mm256_sqrt_ps
#define TB_X86_FLOOR _mm256_floor_ps
#define TB_X86_FROM_QUAD _mm256_castps128_ps256
#define TB_X86_WITH_QUAD _mm256_insertf128_ps
#define TB_X86_QUAD _mm256_extractf128_ps

#elif defined(__AVX512F__)
enum { TB_X86_ALL_LANES = 0xffff, TB_X86_ALL_OF_QUAD = 0xff, TB_X86_USUAL_ROUNDING = 4, TB_X86_DOWN = 1 };
#define TB_X86_MIN(a, b) __builtin_ia32_minps512_mask(a, b, (TbVec){0}, TB_X86_ALL_LANES, TB_X86_USUAL_ROUNDING)
#define TB_X86_MAX(a, b) __builtin_ia32_maxps512_mask(a, b, (TbVec){0}, TB_X86_ALL_LANES, TB_X86_USUAL_ROUNDING)
#define TB_X86_FMA(a, b, c) __builtin_ia32_vfmaddps512_mask(a, b, c, TB_X86_ALL_LANES, TB_X86_USUAL_ROUNDING)
#define TB_X86_SQRT(x) __builtin_ia32_sqrtps512_mask(x, (TbVec){0}, TB_X86_ALL_LANES, TB_X86_USUAL_ROUNDING)
#define TB_X86_FLOOR(x) \
    __builtin_ia32_rndscaleps_mask(x, TB_X86_DOWN, (TbVec){0}, TB_X86_ALL_LANES, TB_X86_USUAL_ROUNDING)
#define TB_X86_FROM_QUAD __builtin_ia32_ps512_ps
#define TB_X86_WITH_QUAD(v, quad, i) __builtin_ia32_insertf32x4_mask(v, quad, i, (TbVec){0}, TB_X86_ALL_LANES)
#define TB_X86_QUAD(v, i) __builtin_ia32_extractf32x4_mask(v, i, (TbX86Quad){0}, TB_X86_ALL_OF_QUAD)

#else
enum { TB_X86_DOWN = 1 };
#define TB_X86_MIN __builtin_ia32_minps256
#define TB_X86_MAX __builtin_ia32_maxps256
#define TB_X86_FMA __builtin_ia32_vfmaddps256
#define TB_X86_SQRT __builtin_ia32_sqrtps256
#define TB_X86_FLOOR(x) __builtin_ia32_roundps256(x, TB_X86_DOWN)
#define TB_X86_FROM_QUAD __builtin_ia32_ps256_ps
#define TB_X86_WITH_QUAD __builtin_ia32_vinsertf128_ps256
#define TB_X86_QUAD __builtin_ia32_vextractf128_ps256
#endif

typedef float TbX86Quad __attribute__((vector_size(16), aligned(4), may_alias));

#endif
