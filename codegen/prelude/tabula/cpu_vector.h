/* The CPU's vectors. All that depends on the instruction set is in this file. */
#ifndef TABULA_CPU_VECTOR_H
#define TABULA_CPU_VECTOR_H

#include <tabula/portable.h>

/* TB_PANEL is how many outputs a matmul keeps in registers, each for 16 rows. */
#if defined(__AVX512F__)
#include <immintrin.h>
#define TB_X86(name) _mm512_##name##_ps
enum { TB_LANES = 16, TB_PANEL = 12 };
#elif defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#define TB_X86(name) _mm256_##name##_ps
enum { TB_LANES = 8, TB_PANEL = 6 };
#elif defined(__aarch64__)
#include <arm_neon.h>
enum { TB_LANES = 4, TB_PANEL = 6 };
#else
enum { TB_LANES = 4, TB_PANEL = 3 };
#endif

typedef float TbVec __attribute__((vector_size(4 * TB_LANES), aligned(4), may_alias));
typedef int32_t TbMask __attribute__((vector_size(4 * TB_LANES)));
typedef float TbQuad __attribute__((vector_size(16), aligned(4), may_alias));

/* Subtracting zero keeps the sign of a zero, so it compiles to a plain broadcast. */
TB_INLINE TbVec tb_splat(float x) { return x - (TbVec){0}; }
TB_INLINE float tb_first(TbVec v) { return v[0]; }

TB_INLINE TbVec tb_count_from(int first) {
    static const float steps[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const TbVec *)steps + (float)first;
}

TB_INLINE TbVec tb_blend(TbMask mask, TbVec a, TbVec b) { return (TbVec)((mask & (TbMask)a) | (~mask & (TbMask)b)); }

#define TB_BY_LANE(expression)                                  \
    TbVec lanes;                                                \
    for (int i = 0; i < TB_LANES; i++) lanes[i] = (expression); \
    return lanes

/* The minimum and maximum give their second argument if either is NaN. */
#ifdef TB_X86
TB_INLINE TbVec tb_min(TbVec a, TbVec b) { return TB_X86(min)(a, b); }
TB_INLINE TbVec tb_max(TbVec a, TbVec b) { return TB_X86(max)(a, b); }
#else
TB_INLINE TbVec tb_min(TbVec a, TbVec b) { return tb_blend(a < b, a, b); }
TB_INLINE TbVec tb_max(TbVec a, TbVec b) { return tb_blend(a > b, a, b); }
#endif

#if defined(TB_X86)
TB_INLINE TbVec tb_fma(TbVec a, TbVec b, TbVec c) { return TB_X86(fmadd)(a, b, c); }
TB_INLINE TbVec tb_sqrt(TbVec x) { return TB_X86(sqrt)(x); }
TB_INLINE TbVec tb_floor(TbVec x) { return TB_X86(floor)(x); }
#elif defined(__aarch64__)
TB_INLINE TbVec tb_fma(TbVec a, TbVec b, TbVec c) { return vfmaq_f32(c, a, b); }
TB_INLINE TbVec tb_sqrt(TbVec x) { return vsqrtq_f32(x); }
TB_INLINE TbVec tb_floor(TbVec x) { return vrndmq_f32(x); }
#else
TB_INLINE TbVec tb_fma(TbVec a, TbVec b, TbVec c) { return a * b + c; }
TB_INLINE TbVec tb_sqrt(TbVec x) { TB_BY_LANE(__builtin_sqrtf(x[i])); }
TB_INLINE TbVec tb_floor(TbVec x) { TB_BY_LANE(__builtin_floorf(x[i])); }
#endif

#if defined(__clang__) || __GNUC__ >= 12
#define TB_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int32_t TbQuadIndex __attribute__((vector_size(16)));
#define TB_PICK(a, b, ...) __builtin_shuffle(a, b, (TbQuadIndex){__VA_ARGS__})
#endif

/* Element j of from[i] goes to element i of to[j]. */
TB_INLINE void tb_transpose_quads(float *const to[4], const float *const from[4]) {
    TbQuad a = *(const TbQuad *)from[0], b = *(const TbQuad *)from[1];
    TbQuad c = *(const TbQuad *)from[2], d = *(const TbQuad *)from[3];
    TbQuad ab_low = TB_PICK(a, b, 0, 4, 1, 5), ab_high = TB_PICK(a, b, 2, 6, 3, 7);
    TbQuad cd_low = TB_PICK(c, d, 0, 4, 1, 5), cd_high = TB_PICK(c, d, 2, 6, 3, 7);
    *(TbQuad *)to[0] = TB_PICK(ab_low, cd_low, 0, 1, 4, 5);
    *(TbQuad *)to[1] = TB_PICK(ab_low, cd_low, 2, 3, 6, 7);
    *(TbQuad *)to[2] = TB_PICK(ab_high, cd_high, 0, 1, 4, 5);
    *(TbQuad *)to[3] = TB_PICK(ab_high, cd_high, 2, 3, 6, 7);
}

/* Kernels flush subnormal numbers to zero, since some chips take a hundred times longer over them. An environment runs
 * with them, to agree with the GPU bit for bit. The clobber keeps loads and stores on their own side of a change. */
typedef uint64_t TbFloatMode;

#if defined(__x86_64__)
enum { TB_FLUSH_BITS = 0x8040 };
TB_INLINE TbFloatMode tb_current_mode(void) { return __builtin_ia32_stmxcsr(); }
TB_INLINE void tb_restore_mode(TbFloatMode mode) {
    uint32_t bits = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(bits) : "memory");
}
#elif defined(__aarch64__)
enum { TB_FLUSH_BITS = 1 << 24 };
TB_INLINE TbFloatMode tb_current_mode(void) {
    TbFloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
TB_INLINE void tb_restore_mode(TbFloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
enum { TB_FLUSH_BITS = 0 };
TB_INLINE TbFloatMode tb_current_mode(void) { return 0; }
TB_INLINE void tb_restore_mode(TbFloatMode mode) { (void)mode; }
#endif

/* Each gives the mode to restore. */
TB_INLINE TbFloatMode tb_flushing_mode(void) {
    TbFloatMode mode = tb_current_mode();
    tb_restore_mode(mode | TB_FLUSH_BITS);
    return mode;
}

TB_INLINE TbFloatMode tb_exact_mode(void) {
    TbFloatMode mode = tb_current_mode();
    tb_restore_mode(mode & ~(TbFloatMode)TB_FLUSH_BITS);
    return mode;
}

#endif
