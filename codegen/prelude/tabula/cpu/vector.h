/* The CPU's vectors. All that depends on the instruction set is here, in x86.h and in bf16.h. */
#ifndef TABULA_CPU_VECTOR_H
#define TABULA_CPU_VECTOR_H

#include <tabula/portable.h>

#ifndef TB_BF16
#define TB_BF16 0
#endif

/* TB_PANEL is how many outputs a matmul keeps in registers, each for 16 rows. */
#if defined(__AVX512F__)
#define TB_X86
enum { TB_LANES = 16, TB_PANEL = 12 };
#elif defined(__AVX2__) && defined(__FMA__)
#define TB_X86
enum { TB_LANES = 8, TB_PANEL = 6 };
#elif defined(__aarch64__)
#include <arm_neon.h>
enum { TB_LANES = 4, TB_PANEL = TB_BF16 ? 4 : 6 }; /* GCC spills six in bf16 */
#else
enum { TB_LANES = 4, TB_PANEL = 3 };
#endif

#ifdef TB_X86
#include <tabula/cpu/x86.h>
#endif

typedef float TbVec __attribute__((vector_size(4 * TB_LANES), aligned(4), may_alias));
typedef int32_t TbMask __attribute__((vector_size(4 * TB_LANES)));
typedef uint32_t TbBitsVec __attribute__((vector_size(4 * TB_LANES), aligned(4), may_alias));

/* The commonest operations are macros, since inlining thousands of calls would be a sixth of the compiler's time.
 * Subtracting zero keeps the sign of a zero, so this one compiles to a plain broadcast. */
#define tb_splat(x) ((TbVec)((float)(x) - (TbVec){0}))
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
#if defined(TB_X86)
#define tb_min(a, b) ((TbVec)TB_X86_MIN(a, b))
#define tb_max(a, b) ((TbVec)TB_X86_MAX(a, b))
#else
TB_INLINE TbVec tb_min(TbVec a, TbVec b) { return tb_blend(a < b, a, b); }
TB_INLINE TbVec tb_max(TbVec a, TbVec b) { return tb_blend(a > b, a, b); }
#endif

#if defined(TB_X86)
#define tb_fma(a, b, c) ((TbVec)TB_X86_FMA(a, b, c))
TB_INLINE TbVec tb_sqrt(TbVec x) { return TB_X86_SQRT(x); }
TB_INLINE TbVec tb_floor(TbVec x) { return TB_X86_FLOOR(x); }
#elif defined(__aarch64__)
TB_INLINE TbVec tb_fma(TbVec a, TbVec b, TbVec c) { return vfmaq_f32(c, a, b); }
TB_INLINE TbVec tb_sqrt(TbVec x) { return vsqrtq_f32(x); }
TB_INLINE TbVec tb_floor(TbVec x) { return vrndmq_f32(x); }
#else
TB_INLINE TbVec tb_fma(TbVec a, TbVec b, TbVec c) { return a * b + c; }
TB_INLINE TbVec tb_sqrt(TbVec x) { TB_BY_LANE(__builtin_sqrtf(x[i])); }
TB_INLINE TbVec tb_floor(TbVec x) { TB_BY_LANE(__builtin_floorf(x[i])); }
#endif

/* Shuffles within each quad of a vector: lanes 0 to 3 are of `a`, and 4 to 7 of `b`. */
#define TB_IN_QUAD(quad, i) (4 * (quad) + (i) % 4 + (i) / 4 * TB_LANES)
#define TB_QUAD_OF(q, i, j, k, l) TB_IN_QUAD(q, i), TB_IN_QUAD(q, j), TB_IN_QUAD(q, k), TB_IN_QUAD(q, l)
#if defined(__AVX512F__)
#define TB_EACH_QUAD(...) \
    TB_QUAD_OF(0, __VA_ARGS__), TB_QUAD_OF(1, __VA_ARGS__), TB_QUAD_OF(2, __VA_ARGS__), TB_QUAD_OF(3, __VA_ARGS__)
#elif defined(TB_X86)
#define TB_EACH_QUAD(...) TB_QUAD_OF(0, __VA_ARGS__), TB_QUAD_OF(1, __VA_ARGS__)
#else
#define TB_EACH_QUAD(...) TB_QUAD_OF(0, __VA_ARGS__)
#endif
#ifdef __clang__
#define TB_SHUFFLE_QUADS(a, b, ...) __builtin_shufflevector(a, b, TB_EACH_QUAD(__VA_ARGS__))
#else
#define TB_SHUFFLE_QUADS(a, b, ...) __builtin_shuffle(a, b, (TbMask){TB_EACH_QUAD(__VA_ARGS__)})
#endif

/* A vector of the quads at from[0], from[4] and so on, and the reverse. */
#if defined(TB_X86)
TB_INLINE TbVec tb_load_quads(const float *const *from) {
    TbVec v = TB_X86_WITH_QUAD(TB_X86_FROM_QUAD(*(const TbX86Quad *)from[0]), *(const TbX86Quad *)from[4], 1);
#ifdef __AVX512F__
    v = TB_X86_WITH_QUAD(v, *(const TbX86Quad *)from[8], 2);
    v = TB_X86_WITH_QUAD(v, *(const TbX86Quad *)from[12], 3);
#endif
    return v;
}
TB_INLINE void tb_store_quads(float *const *to, TbVec v) {
    *(TbX86Quad *)to[0] = TB_X86_QUAD(v, 0);
    *(TbX86Quad *)to[4] = TB_X86_QUAD(v, 1);
#ifdef __AVX512F__
    *(TbX86Quad *)to[8] = TB_X86_QUAD(v, 2);
    *(TbX86Quad *)to[12] = TB_X86_QUAD(v, 3);
#endif
}
#else
TB_INLINE TbVec tb_load_quads(const float *const *from) { return *(const TbVec *)from[0]; }
TB_INLINE void tb_store_quads(float *const *to, TbVec v) { *(TbVec *)to[0] = v; }
#endif

TB_INLINE void tb_transpose_quads(TbVec v[4]) {
    TbVec ab_low = TB_SHUFFLE_QUADS(v[0], v[1], 0, 4, 1, 5), ab_high = TB_SHUFFLE_QUADS(v[0], v[1], 2, 6, 3, 7);
    TbVec cd_low = TB_SHUFFLE_QUADS(v[2], v[3], 0, 4, 1, 5), cd_high = TB_SHUFFLE_QUADS(v[2], v[3], 2, 6, 3, 7);
    v[0] = TB_SHUFFLE_QUADS(ab_low, cd_low, 0, 1, 4, 5);
    v[1] = TB_SHUFFLE_QUADS(ab_low, cd_low, 2, 3, 6, 7);
    v[2] = TB_SHUFFLE_QUADS(ab_high, cd_high, 0, 1, 4, 5);
    v[3] = TB_SHUFFLE_QUADS(ab_high, cd_high, 2, 3, 6, 7);
}

/* Lane j of v[i] is from[j][i]. */
TB_INLINE void tb_load_transposed(TbVec v[4], const float *const from[TB_LANES]) {
    TB_UNROLLED
    for (int i = 0; i < 4; i++) v[i] = tb_load_quads(from + i);
    tb_transpose_quads(v);
}

/* The reverse. It spoils `v`. */
TB_INLINE void tb_store_transposed(float *const to[TB_LANES], TbVec v[4]) {
    tb_transpose_quads(v);
    TB_UNROLLED
    for (int i = 0; i < 4; i++) tb_store_quads(to + i, v[i]);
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
