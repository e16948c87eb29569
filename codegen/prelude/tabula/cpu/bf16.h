/* bf16 dot products on a CPU. A pair is two bf16 in 32 bits, the first in the low half.
 *
 * tb_round(v)          each lane as the nearest bf16, ties to even. A NaN stays one
 * tb_dot(a, b, sums)   each lane's sum gains both products of its pair in `a` and its pair in `b`
 *
 * The products are exact, and the sums are fp32. x86 adds the second product and then the first, each rounded to
 * nearest, and the portable body gives the same bits. Arm adds the products together first, and rounds to odd. */
#ifndef TABULA_CPU_BF16_H
#define TABULA_CPU_BF16_H

#include <tabula/cpu/vector.h>

typedef uint32_t TbPair __attribute__((may_alias));
typedef uint16_t TbBf16Vec __attribute__((vector_size(2 * TB_LANES), aligned(2), may_alias));

/* Adding a half, less one if the kept part is even, rounds it. That would carry a NaN into its sign. */
TB_INLINE uint32_t tb_round_one(float x) {
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return x == x ? (bits + 0x7fff + (bits >> 16 & 1)) >> 16 : 0x7fc0;
}

/* The built-in functions for these changed their types in GCC 13, so the instructions are spelt out. */
#if defined(__AVX512BF16__)
TB_INLINE TbBf16Vec tb_round(TbVec v) {
    TbBf16Vec rounded;
    __asm__("vcvtneps2bf16 %1, %0" : "=v"(rounded) : "v"(v));
    return rounded;
}
TB_INLINE TbVec tb_dot(TbBitsVec a, TbBitsVec b, TbVec sums) {
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
}
#elif defined(__aarch64__) && defined(__ARM_FEATURE_BF16_VECTOR_ARITHMETIC)
TB_INLINE TbBf16Vec tb_round(TbVec v) { return vreinterpret_u16_bf16(vcvt_bf16_f32(v)); }
TB_INLINE TbVec tb_dot(TbBitsVec a, TbBitsVec b, TbVec sums) {
    return vbfdotq_f32(sums, vreinterpretq_bf16_u32(a), vreinterpretq_bf16_u32(b));
}
#else
TB_INLINE TbBf16Vec tb_round(TbVec v) {
    TbBitsVec bits = (TbBitsVec)v, rounded = bits + 0x7fff + (bits >> 16 & 1);
    return __builtin_convertvector((TbBitsVec)tb_blend(v == v, (TbVec)rounded, tb_splat(__builtin_nanf(""))) >> 16,
                                   TbBf16Vec);
}
TB_INLINE TbVec tb_dot(TbBitsVec a, TbBitsVec b, TbVec sums) {
    sums = tb_fma((TbVec)(a & 0xffff0000), (TbVec)(b & 0xffff0000), sums);
    return tb_fma((TbVec)(a << 16), (TbVec)(b << 16), sums);
}
#endif

/* GCC would widen half a vector at a time. */
#if defined(__AVX512F__)
TB_INLINE TbBitsVec tb_widen(TbBf16Vec v) {
    TbBitsVec wide;
    __asm__("vpmovzxwd %1, %0" : "=v"(wide) : "v"(v));
    return wide;
}
#else
TB_INLINE TbBitsVec tb_widen(TbBf16Vec v) { return __builtin_convertvector(v, TbBitsVec); }
#endif

#if defined(__AVX512BF16__)
TB_INLINE TbBitsVec tb_pairs(TbVec first, TbVec second) {
    const TbBitsVec lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const TbBitsVec order = lanes | (lanes + TB_LANES) << 16;
    TbBitsVec halves, pairs;
    __asm__("vcvtne2ps2bf16 %2, %1, %0" : "=v"(halves) : "v"(second), "v"(first));
    __asm__("vpermw %2, %1, %0" : "=v"(pairs) : "v"(order), "v"(halves));
    return pairs;
}
#else
TB_INLINE TbBitsVec tb_pairs(TbVec first, TbVec second) {
    return tb_widen(tb_round(first)) | tb_widen(tb_round(second)) << 16;
}
#endif

#endif
