/* The IR's maps on a CPU's vectors. The relative error of exp, log, sigmoid and tanh is under 1e-6, and so is the
 * absolute error of erf. pow multiplies that by |y log x|. The coefficients of exp, sigmoid, tanh and erf are minimax
 * fits for relative error. */
#ifndef TABULA_CPU_MATH_H
#define TABULA_CPU_MATH_H

#include <tabula/cpu/vector.h>
#include <tabula/tile.h>

TB_INLINE TbVec tb_flag(TbMask mask) { return (TbVec)(mask & (TbMask)tb_splat(1)); }
TB_INLINE TbVec tb_lt(TbVec a, TbVec b) { return tb_flag(a < b); }
TB_INLINE TbVec tb_le(TbVec a, TbVec b) { return tb_flag(a <= b); }
TB_INLINE TbVec tb_eq(TbVec a, TbVec b) { return tb_flag(a == b); }
TB_INLINE TbVec tb_where(TbVec condition, TbVec a, TbVec b) {
    return tb_blend(((TbMask)condition & INT32_MAX) != 0, a, b);
}
TB_INLINE TbVec tb_neg(TbVec x) { return -x; }
TB_INLINE TbVec tb_abs(TbVec x) { return (TbVec)((TbMask)x & INT32_MAX); }
TB_INLINE TbVec tb_fnma(TbVec a, TbVec b, TbVec c) { return tb_fma(-a, b, c); }

/* Whether tb_fma rounds only once. */
#ifdef __FP_FAST_FMAF
enum { TB_FUSES = 1 };
#else
enum { TB_FUSES = 0 };
#endif

/* Three to six coefficients, from the highest power down. A loop over them would be unrolled anew at each use. */
#define TB_POLYNOMIAL(x, first, ...) \
    TB_SIXTH(__VA_ARGS__, TB_HORNER_5, TB_HORNER_4, TB_HORNER_3, TB_HORNER_2, , )(x, tb_splat(first), __VA_ARGS__)
#define TB_SIXTH(a, b, c, d, e, sixth, ...) sixth
#define TB_HORNER_1(x, sum, next) tb_fma(sum, x, tb_splat(next))
#define TB_HORNER_2(x, sum, next, ...) TB_HORNER_1(x, TB_HORNER_1(x, sum, next), __VA_ARGS__)
#define TB_HORNER_3(x, sum, next, ...) TB_HORNER_2(x, TB_HORNER_1(x, sum, next), __VA_ARGS__)
#define TB_HORNER_4(x, sum, next, ...) TB_HORNER_3(x, TB_HORNER_1(x, sum, next), __VA_ARGS__)
#define TB_HORNER_5(x, sum, next, ...) TB_HORNER_4(x, TB_HORNER_1(x, sum, next), __VA_ARGS__)

/* It keeps a NaN. */
TB_INLINE TbVec tb_within(TbVec x, float low, float high) { return tb_min(tb_splat(high), tb_max(tb_splat(low), x)); }

/* e^(sign x) = power e^(sign r), where power = 2^n and r = x - sign n ln 2. It gives r. Adding
 * `rounder` leaves n + 127 in the low bits, ready to be an exponent. The power is 0 below -87.3 and infinite
 * above 88.3. */
TB_INLINE TbVec tb_exp_rest(TbVec x, float sign, TbVec *power) {
    const float rounder = 12582912 + 127;
    x = tb_within(x, sign > 0 ? -88 : -89, sign > 0 ? 89 : 88);
    TbVec rounded = tb_fma(x, tb_splat(sign * 1.44269504f), tb_splat(rounder)), n = rounded - rounder;
    *power = (TbVec)((TbBitsVec)rounded << 23);
    if (TB_FUSES) return tb_fma(n, tb_splat(sign * -0.693147181f), x);
    return tb_fma(n, tb_splat(sign * 2.12194440e-4f), tb_fma(n, tb_splat(sign * -0.693359375f), x));
}

TB_INLINE TbVec tb_exp(TbVec x) {
    TbVec power, r = tb_exp_rest(x, 1, &power);
    return TB_POLYNOMIAL(r, 0.00829030853f, 0.0418979637f, 0.166676372f, 0.499991506f, 0.999999702f, 1) * power;
}

/* Since it divides anyway, e^-r is a ratio, falling / rising, whose terms are shorter than exp's polynomial. */
TB_INLINE TbVec tb_sigmoid(TbVec x) {
    TbVec power, r = tb_exp_rest(x, -1, &power);
    TbVec rising = TB_POLYNOMIAL(r, 0.0831246881f, 0.499996872f, 1),
          falling = tb_fma(r, tb_splat(-2 * 0.499996872f), rising);
    return rising / tb_fma(falling, power, rising);
}

/* x = 2^n m with m near 1, and log m = 2 atanh((m - 1) / (m + 1)). */
TB_INLINE TbVec tb_log(TbVec x) {
    TbMask bits = (TbMask)tb_abs(x), n = (bits - 0x3f3504f3) >> 23;
    TbVec m = (TbVec)(bits - n * (1 << 23)), s = (m - 1.0f) / (m + 1.0f), square = s * s;
    TbVec series = TB_POLYNOMIAL(square, 2.0f / 9, 2.0f / 7, 2.0f / 5, 2.0f / 3, 2);
    TbVec result = tb_fma(__builtin_convertvector(n, TbVec), tb_splat(0.693147181f), s * series);
    result = tb_blend(x < TB_INFINITY, result, x);
    return tb_blend(x == 0, tb_splat(-TB_INFINITY), tb_blend(x < 0, tb_splat(TB_NAN), result));
}

/* This and erf are ratios of polynomials, up to where they round to 1. */
TB_INLINE TbVec tb_tanh(TbVec x) {
    x = tb_within(x, -9, 9);
    TbVec above = TB_POLYNOMIAL(x * x, 1.33546632e-08f, 2.06090826e-05f, 0.0034955882f, 0.133810252f, 1);
    TbVec below = TB_POLYNOMIAL(x * x, 7.77655885e-07f, 0.000328563474f, 0.0258769821f, 0.467143416f, 1);
    return tb_within(x * above / below, -1, 1);
}

TB_INLINE TbVec tb_erf(TbVec x) {
    x = tb_within(x, -3.9f, 3.9f);
    TbVec above = TB_POLYNOMIAL(x * x, 2.06646814e-06f, 0.000285063288f, 0.00373838725f, 0.0526682101f, 0.189667761f,
                                1.12837911f);
    TbVec below = TB_POLYNOMIAL(x * x, 3.82700237e-05f, 0.00115738646f, 0.014914359f, 0.113819346f, 0.501421452f, 1);
    return tb_within(x * above / below, -1, 1);
}

TB_INLINE TbVec tb_pow(TbVec x, TbVec y) {
    TbVec size = tb_blend((y == 0) | (tb_abs(x) == 1), tb_splat(1), tb_exp(y * tb_log(tb_abs(x))));
    TbVec of_negative =
        tb_blend(tb_floor(y * 0.5f) == y * 0.5f, size,
                 tb_blend(tb_floor(y) == y, -size, tb_blend(x == -TB_INFINITY, size, tb_splat(TB_NAN))));
    return tb_blend(x < 0, of_negative, size);
}

TB_OUTLINED TbVec tb_fmod(TbVec x, TbVec y) { TB_BY_LANE(tb_exact_fmodf(x[i], y[i])); }

/* The sine of x plus so many quarter turns, by the steps of tb_exact_sincosf, and so with its bits. A huge angle takes
 * that itself, as all do where tb_fma rounds twice. */
TB_INLINE TbVec tb_turned_sine(TbVec x, int turned) {
    const float rounder = 12582912;
    const TbVec rounded = x * 0.636619772f + rounder, quarters = rounded - rounder;
    TbVec angle = tb_fnma(quarters, tb_splat(-4.37113883e-8f), tb_fnma(quarters, tb_splat(1.57079633f), x));
    angle = tb_fnma(quarters, tb_splat(-1.71512451e-15f), angle);
    const TbVec square = angle * angle;
    const TbVec odd = TB_POLYNOMIAL(square, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6) * square;
    const TbVec even = TB_POLYNOMIAL(square, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -0.5, 1);
    const TbBitsVec quadrant = (TbBitsVec)rounded + turned;
    const TbVec size = tb_blend((quadrant & 1) != 0, even, tb_blend(x == 0, x, tb_fma(odd, angle, angle)));
    TbVec result = (TbVec)((TbBitsVec)size ^ (quadrant & 2) << 30);
    const TbMask huge = ~(tb_abs(x) <= 131072);
    int any = !TB_FUSES;
    for (int i = 0; i < TB_LANES; i++) any |= huge[i];
    for (int i = 0; any && i < TB_LANES; i++)
        if (huge[i] || !TB_FUSES) result[i] = turned ? tb_exact_cosf(x[i]) : tb_exact_sinf(x[i]);
    return result;
}

TB_OUTLINED TbVec tb_sin(TbVec x) { return tb_turned_sine(x, 0); }
TB_OUTLINED TbVec tb_cos(TbVec x) { return tb_turned_sine(x, 1); }

/* tb_random_lane in every lane. Each word of tb_philox is the low half of 64 bits: the even lanes', then the odd. */
TB_OUTLINED TbVec tb_random(uint64_t seed, uint32_t stream, uint64_t start, TbVec t, TbVec row, TbVec element) {
    typedef uint64_t Words __attribute__((vector_size(sizeof(TbVec))));
    const uint64_t low = UINT32_MAX;
    const Words rows = (Words) __builtin_convertvector(row, TbMask), steps = (Words) __builtin_convertvector(t, TbMask),
                elements = (Words) __builtin_convertvector(element, TbMask);
    Words drawn = {0};
    TB_EACH(odd, 2) {
        const Words step = start + (steps >> 32 * odd & low);
        Words c0 = (Words){0} + stream, c1 = rows >> 32 * odd, c2 = step, c3 = elements >> 32 * odd | step >> 32 << 24;
        TB_EACH(pass, 10) {
            const Words first = (c0 & low) * 0xD2511F53u, second = (c2 & low) * 0xCD9E8D57u;
            c0 = second >> 32 ^ c1 ^ (seed + (uint64_t)pass * 0x9E3779B9u);
            c2 = first >> 32 ^ c3 ^ ((seed >> 32) + (uint64_t)pass * 0xBB67AE85u);
            c1 = second, c3 = first;
        }
        drawn |= (c0 & low) << 32 * odd;
    }
    return __builtin_convertvector((TbMask)((TbBitsVec)drawn >> 8 | 1), TbVec) * (1.0f / 16777216);
}

TB_INLINE TbVec tb_reduce_lanes(TbVec a, TbVec b, TbReduction how) {
    if (how == TB_SUM) return a + b;
    return tb_max(a, b);
}

TB_INLINE TbVec tb_before(int r, int end, TbVec v, TbVec otherwise) {
    return tb_blend(tb_count_from(r) < (float)end, v, otherwise);
}

#endif
