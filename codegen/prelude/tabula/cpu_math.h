/* The IR's maps on a CPU's vectors. The relative error of exp, log, sigmoid and tanh is under 1e-6, and so is the
 * absolute error of erf. pow multiplies that by |y log x|. */
#ifndef TABULA_CPU_MATH_H
#define TABULA_CPU_MATH_H

#include <tabula/cpu_vector.h>
#include <tabula/tile.h>

TB_INLINE TbVec tb_flag(TbMask mask) { return (TbVec)(mask & (TbMask)tb_splat(1)); }
TB_INLINE TbVec tb_lt(TbVec a, TbVec b) { return tb_flag(a < b); }
TB_INLINE TbVec tb_le(TbVec a, TbVec b) { return tb_flag(a <= b); }
TB_INLINE TbVec tb_eq(TbVec a, TbVec b) { return tb_flag(a == b); }
TB_INLINE TbVec tb_where(TbVec condition, TbVec a, TbVec b) { return tb_blend(condition != 0, a, b); }
TB_INLINE TbVec tb_neg(TbVec x) { return -x; }
TB_INLINE TbVec tb_abs(TbVec x) { return (TbVec)((TbMask)x & INT32_MAX); }
TB_INLINE TbVec tb_signed_like(TbVec size, TbVec sign) { return (TbVec)((TbMask)size | ((TbMask)sign & INT32_MIN)); }

/* One step of Horner's rule. */
TB_INLINE TbVec tb_horner(TbVec so_far, TbVec x, float coefficient) { return tb_fma(so_far, x, tb_splat(coefficient)); }

/* 2^n e^r, with r = x - n ln 2 in two parts. Adding `rounder` leaves n + 127 in the low bits, ready to be an exponent.
 * The polynomial is the minimax fit for relative error. The result is 0 below -87.3 and infinite above 88.3. */
TB_INLINE TbVec tb_exp(TbVec x) {
    const float rounder = 12582912 + 127;
    x = tb_min(tb_splat(89), tb_max(tb_splat(-88), x));
    TbVec rounded = tb_horner(x, tb_splat(1.44269504f), rounder), n = rounded - rounder;
    TbVec r = tb_fma(n, tb_splat(2.12194440e-4f), tb_fma(n, tb_splat(-0.693359375f), x));
    TbVec series = tb_horner(tb_horner(tb_splat(0.00829030853f), r, 0.0418979637f), r, 0.166676372f);
    series = tb_horner(tb_horner(tb_horner(series, r, 0.499991506f), r, 0.999999702f), r, 1);
    return series * (TbVec)(((TbMask)rounded & 255) << 23);
}

TB_INLINE TbVec tb_sigmoid(TbVec x) { return 1.0f / (1.0f + tb_exp(-x)); }

/* x = 2^n m with m near 1, and log m = 2 atanh((m - 1) / (m + 1)). */
TB_INLINE TbVec tb_log(TbVec x) {
    TbMask bits = (TbMask)tb_abs(x), n = (bits - 0x3f3504f3) >> 23;
    TbVec m = (TbVec)(bits - n * (1 << 23)), s = (m - 1.0f) / (m + 1.0f), square = s * s;
    TbVec series = tb_horner(tb_horner(tb_splat(2.0f / 9), square, 2.0f / 7), square, 2.0f / 5);
    series = tb_horner(tb_horner(series, square, 2.0f / 3), square, 2);
    TbVec result = tb_fma(__builtin_convertvector(n, TbVec), tb_splat(0.693147181f), s * series);
    result = tb_blend(x < TB_INFINITY, result, x);
    return tb_blend(x == 0, tb_splat(-TB_INFINITY), tb_blend(x < 0, tb_splat(TB_NAN), result));
}

/* Near 0 the exponential form would cancel, so the Taylor series takes over. */
TB_INLINE TbVec tb_tanh(TbVec x) {
    TbVec size = tb_abs(x), square = x * x, far = 1.0f - 2.0f / (tb_exp(size + size) + 1.0f);
    TbVec series = tb_horner(tb_horner(tb_splat(62.0f / 2835), square, -17.0f / 315), square, 2.0f / 15);
    TbVec near = size * tb_horner(tb_horner(series, square, -1.0f / 3), square, 1);
    return tb_signed_like(tb_blend(size < 0.35f, near, far), x);
}

/* Formula 7.1.26 of Abramowitz and Stegun. */
TB_INLINE TbVec tb_erf(TbVec x) {
    TbVec t = 1.0f / tb_horner(tb_abs(x), tb_splat(0.3275911f), 1);
    TbVec series = tb_horner(tb_horner(tb_splat(1.061405429f), t, -1.453152027f), t, 1.421413741f);
    series = tb_horner(tb_horner(series, t, -0.284496736f), t, 0.254829592f);
    return tb_signed_like(tb_abs(1.0f - t * series * tb_exp(-x * x)), x);
}

TB_INLINE TbVec tb_pow(TbVec x, TbVec y) {
    TbVec size = tb_blend((y == 0) | (tb_abs(x) == 1), tb_splat(1), tb_exp(y * tb_log(tb_abs(x))));
    TbVec of_negative =
        tb_blend(tb_floor(y * 0.5f) == y * 0.5f, size,
                 tb_blend(tb_floor(y) == y, -size, tb_blend(x == -TB_INFINITY, size, tb_splat(TB_NAN))));
    return tb_blend(x < 0, of_negative, size);
}

TB_OUTLINED TbVec tb_sin(TbVec x) { TB_BY_LANE(tb_exact_sinf(x[i])); }
TB_OUTLINED TbVec tb_cos(TbVec x) { TB_BY_LANE(tb_exact_cosf(x[i])); }

TB_OUTLINED TbVec tb_random(uint64_t seed, uint32_t stream, uint64_t start, TbVec t, TbVec row, TbVec element) {
    TB_BY_LANE(tb_random_lane(seed, stream, start + (uint32_t)(int)t[i], row[i], element[i]));
}

#endif
