/* Floating-point instructions and conversions. The host's IEEE arithmetic does the rounding, in the mode that the
 * decoder sets around an instruction. The approximate forms are at least as precise as the PTX manual promises. */
#include "lanewise.h"

#include <fenv.h>
#include <math.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#define SIGN32 0x80000000U
#define SIGN64 0x8000000000000000U

/* expf rounds one of its steps downward, so this is hot, and on x86 fesetround also sets the slow x87 unit. */
void sim_op_set_rounding(Warp *warp, const Instr *instr) {
    (void)warp;
#ifdef __x86_64__
    static const unsigned modes[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN, _MM_ROUND_UP};
    _mm_setcsr(_MM_MASK_MASK | modes[instr->mode]);
#else
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    fesetround(modes[instr->mode]);
#endif
}

/* A choice by masks: the compiler will not vectorise a ?: whose arms might raise an exception. */
ALWAYS_INLINE f32 choose(bool condition, f32 chosen, f32 other) {
    return float_of(blend(truth(condition), bits_of(chosen), bits_of(other)));
}

ALWAYS_INLINE f32 flush(f32 value) {
    u32 bits = bits_of(value);
    return float_of(bits & 0x7F800000U ? bits : bits & SIGN32);
}

/* A NaN loses to a number, and -0 is below +0. */
ALWAYS_INLINE f32 least32(f32 left, f32 right) {
    f32 tied = float_of(bits_of(left) | bits_of(right));
    return choose(left == right, tied, choose((left < right) | (isnan(right) != 0), left, right));
}
ALWAYS_INLINE f64 least64(f64 left, f64 right) {
    if (left == right) return signbit(left) ? left : right;
    return left < right || isnan(right) ? left : right;
}

/* floorf does not vectorise, because it may not raise "inexact". */
ALWAYS_INLINE f32 floor32(f32 value) {
    f32 nearest = rintf(value);
    return choose(nearest > value, nearest - 1, nearest);
}

ALWAYS_INLINE f32 power_of_two(f32 value) {
    f32 bounded = choose(value > 129, 129, choose(value > -152, value, -152));
    f32 shifted = bounded + 0x1.8p23F; /* leaves the nearest integer in the low bits */
    s32 whole = (s32)(bits_of(shifted) - bits_of(0x1.8p23F));
    f32 part = (bounded - (shifted - 0x1.8p23F)) * 0.693147180559945F;
    f32 series = fmaf(fmaf(fmaf(part, 1.0F / 5040, 1.0F / 720), part, 1.0F / 120), part, 1.0F / 24);
    series = fmaf(fmaf(fmaf(fmaf(series, part, 1.0F / 6), part, 0.5F), part, 1), part, 1);
    /* Two factors, because 2^whole alone may not be a normal number. */
    s32 half = whole >> 1;
    f32 result = series * float_of((u32)(half + 127) << 23) * float_of((u32)(whole - half + 127) << 23);
    return choose(isnan(value), value, result);
}

ALWAYS_INLINE f32 logarithm2(f32 value) {
    bool tiny = value < 0x1p-126F;
    u32 bits = bits_of(choose(tiny, value * 0x1p24F, value));
    s32 exponent = (s32)(bits - bits_of(0.70710678F)) >> 23;
    f32 mantissa = float_of(bits - ((u32)exponent << 23));
    f32 ratio = (mantissa - 1) / (mantissa + 1); /* ln m = 2 atanh(ratio) */
    f32 square = ratio * ratio;
    f32 series = fmaf(fmaf(fmaf(fmaf(square, 1.0F / 9, 1.0F / 7), square, 0.2F), square, 1.0F / 3), square, 1);
    f32 result = fmaf(series * ratio, 2.88539008177793F, (f32)(exponent - (s32)(truth(tiny) & 24)));
    return choose(value > 0, choose(value == INFINITY, value, result), choose(value == 0, -INFINITY, NAN));
}

ALWAYS_INLINE f32 hyperbolic_tangent(f32 value) {
    f32 size = fabsf(value);
    f32 square = size * size;
    f32 near = size * fmaf(fmaf(fmaf(square, -17.0F / 315, 2.0F / 15), square, -1.0F / 3), square, 1);
    f32 far = 1 - 2 / (power_of_two(size * 2.88539008177793F) + 1);
    return copysignf(choose(size < 0.2F, near, far), value);
}

/* The 64-bit approximations see, and give, only the upper word. */
ALWAYS_INLINE f64 upper_word(f64 value) {
    u64 bits = wide_bits_of(value);
    return double_of(bits & (bits & 0x7FF0000000000000U ? 0xFFFFFFFF00000000U : SIGN64));
}

float sim_half_to_float(uint32_t bits) {
    u32 magnitude = bits & 0x7FFF;
    f32 value = magnitude >= 0x7C00 ? float_of(magnitude << 13 | 0x7F800000U) : float_of(magnitude << 13) * 0x1p112F;
    return bits & 0x8000 ? -value : value;
}

/* Rounds to a 16-bit format that has `precision` stored mantissa bits. */
static u32 narrow(f64 value, int precision, u32 rounding) {
    if (isnan(value)) return 0x7FFF;
    u32 sign = signbit(value) ? 0x8000 : 0;
    u32 infinity = 0x7FFFU >> precision << precision;
    if (isinf(value)) return sign | infinity;
    if (value == 0) return sign;
    int least = 2 - (1 << (14 - precision));
    int exponent = ilogb(value) < least ? least : ilogb(value);
    f64 units = ldexp(fabs(value), precision - exponent);
    bool outward = rounding == (sign ? ROUND_DOWN : ROUND_UP);
    units = rounding == ROUND_NEAREST ? rint(units) : outward ? ceil(units) : floor(units);
    u32 bits = ((u32)(exponent - least) << precision) + (u32)units;
    if (bits >= infinity) bits = rounding == ROUND_NEAREST || outward ? infinity : infinity - 1;
    return sign | bits;
}

ALWAYS_INLINE bool is_nan_bits(u32 bits) { return (bits & ~SIGN32) > 0x7F800000U; }
ALWAYS_INLINE u32 nearest_bf16(u32 bits) {
    return is_nan_bits(bits) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}
ALWAYS_INLINE u32 to_tf32(u32 bits, u32 bias) { return (is_nan_bits(bits) ? 0x7FFFFFFFU : bits + bias) & ~0x1FFFU; }

static u32 add_halves(u32 left, u32 right, int precision) {
    f64 sum = precision == 7 ? (f64)float_of(left << 16) + float_of(right << 16)
                             : (f64)sim_half_to_float(left) + sim_half_to_float(right);
    return narrow(sum, precision, ROUND_NEAREST);
}

ALWAYS_INLINE u32 single_to_s32(f32 value) {
    u32 inside = (u32)(s32)choose(fabsf(value) < 0x1p31F, value, 0);
    return inside | (truth(value >= 0x1p31F) & ~SIGN32) | (truth(value <= -0x1p31F) & SIGN32);
}

/* Conversions to integers saturate. What a NaN gives depends on the types. */
#define SATURATED(Type, value, least, most, nan) \
    (isnan(value) ? (Type)(nan) : (value) <= (f64)(least) ? (least) : (value) >= (f64)(most) ? (most) : (Type)(value))

/* clang-format off */

/* `f` is the suffix of T's functions in math.h. */
#define ARITHMETIC(X, T, f, least)                                              \
    X(add_##T, T, T, T, T, a + b)                                               \
    X(sub_##T, T, T, T, T, a - b)                                               \
    X(mul_##T, T, T, T, T, (a * b))                                             \
    X(div_##T, T, T, T, T, a / b)                                               \
    X(fma_##T, T, T, T, T, fma##f(a, b, c))                                     \
    X(rcp_##T, T, T, T, T, 1 / a)                                               \
    X(sqrt_##T, T, T, T, T, sqrt##f(a))                                         \
    X(rsqrt_approx_##T, T, T, T, T, (T)(1 / sqrt((f64)a)))                      \
    X(min_##T, T, T, T, T, least(a, b))                                         \
    X(max_##T, T, T, T, T, -least(-a, -b))                                      \
    X(rni_##T, T, T, T, T, rint##f(a))                                          \
    X(setp_eq_##T, pred, T, T, T, a == b)                                       \
    X(setp_ne_##T, pred, T, T, T, (a < b) | (a > b))                            \
    X(setp_lt_##T, pred, T, T, T, a < b)                                        \
    X(setp_le_##T, pred, T, T, T, a <= b)                                       \
    X(setp_gt_##T, pred, T, T, T, a > b)                                        \
    X(setp_ge_##T, pred, T, T, T, a >= b)                                       \
    X(setp_equ_##T, pred, T, T, T, !((a < b) | (a > b)))                        \
    X(setp_neu_##T, pred, T, T, T, a != b)                                      \
    X(setp_ltu_##T, pred, T, T, T, !(a >= b))                                   \
    X(setp_leu_##T, pred, T, T, T, !(a > b))                                    \
    X(setp_gtu_##T, pred, T, T, T, !(a <= b))                                   \
    X(setp_geu_##T, pred, T, T, T, !(a < b))                                    \
    X(setp_num_##T, pred, T, T, T, !isunordered(a, b))                          \
    X(setp_nan_##T, pred, T, T, T, isunordered(a, b))                           \
    X(testp_finite_##T, pred, T, T, T, isfinite(a))                             \
    X(testp_infinite_##T, pred, T, T, T, isinf(a))                              \
    X(testp_number_##T, pred, T, T, T, !isnan(a))                               \
    X(testp_notanumber_##T, pred, T, T, T, isnan(a))                            \
    X(testp_normal_##T, pred, T, T, T, isnormal(a) || a == 0)                   \
    X(testp_subnormal_##T, pred, T, T, T, fpclassify(a) == FP_SUBNORMAL)        \
    X(cvt_##T##_s32, T, s32, T, T, (T)a)                                        \
    X(cvt_##T##_u32, T, u32, T, T, (T)a)                                        \
    X(cvt_##T##_s64, T, s64, T, T, (T)a)                                        \
    X(cvt_##T##_u64, T, u64, T, T, (T)a)                                        \
    X(cvt_s64_##T, s64, T, T, T, SATURATED(s64, a, INT64_MIN, INT64_MAX, SIGN64)) \
    X(cvt_u64_##T, u64, T, T, T, SATURATED(u64, a, 0, UINT64_MAX, SIGN64))

#define FLOAT_OPS(X)                                                                                    \
    ARITHMETIC(X, f32, f, least32) ARITHMETIC(X, f64, , least64)                                        \
    X(rzi_f32, f32, f32, f32, f32, copysignf(floor32(fabsf(a)), a))                                     \
    X(rmi_f32, f32, f32, f32, f32, floor32(a))                                                          \
    X(rpi_f32, f32, f32, f32, f32, -floor32(-a))                                                        \
    X(rzi_f64, f64, f64, f64, f64, trunc(a))                                                            \
    X(rmi_f64, f64, f64, f64, f64, floor(a))                                                            \
    X(rpi_f64, f64, f64, f64, f64, ceil(a))                                                             \
    X(neg_f32, u32, u32, u32, u32, a ^ SIGN32)                                                          \
    X(neg_f64, u64, u64, u32, u32, a ^ SIGN64)                                                          \
    X(abs_f32, u32, u32, u32, u32, a & ~SIGN32)                                                         \
    X(abs_f64, u64, u64, u32, u32, a & ~SIGN64)                                                         \
    X(copysign_f32, u32, u32, u32, u32, (a & SIGN32) | (b & ~SIGN32))                                   \
    X(copysign_f64, u64, u64, u64, u32, (a & SIGN64) | (b & ~SIGN64))                                   \
    X(min_NaN_f32, f32, f32, f32, f32, choose(isunordered(a, b), NAN, least32(a, b)))                   \
    X(max_NaN_f32, f32, f32, f32, f32, choose(isunordered(a, b), NAN, -least32(-a, -b)))                \
    X(flush_f32, u32, f32, f32, f32, bits_of(flush(a)))                                                 \
    X(saturate_f32, f32, f32, f32, f32, choose(a > 0, choose(a < 1, a, 1), 0))                          \
    X(saturate_f64, f64, f64, f64, f64, a > 0 ? (a < 1 ? a : 1) : 0)                                    \
    X(relu_f32, f32, f32, f32, f32, choose(a <= 0, 0, a))                                               \
    X(relu_f64, f64, f64, f64, f64, a <= 0 ? 0 : a)                                                     \
    X(div_full_f32, f32, f32, f32, f32, a / b)                                                          \
    X(div_approx_f32, f32, f32, f32, f32, a / choose(fabsf(b) > 0x1p126F, b * INFINITY, b))             \
    X(rcp_approx_f32, f32, f32, f32, f32, 1 / a)                                                        \
    X(rcp_approx_ftz_f32, f32, f32, f32, f32, flush(1 / flush(a)))                                      \
    X(rcp_approx_ftz_f64, f64, f64, f64, f64, upper_word(1 / upper_word(a)))                            \
    X(rsqrt_approx_ftz_f64, f64, f64, f64, f64, upper_word(1 / sqrt(upper_word(a))))                    \
    X(sqrt_approx_f32, f32, f32, f32, f32, sqrtf(a))                                                    \
    X(ex2_approx_f32, f32, f32, f32, f32, power_of_two(a))                                              \
    X(ex2_approx_ftz_f32, f32, f32, f32, f32, flush(power_of_two(a)))                                   \
    X(lg2_approx_f32, f32, f32, f32, f32, logarithm2(a))                                                \
    X(tanh_approx_f32, f32, f32, f32, f32, hyperbolic_tangent(a))                                       \
    X(sin_approx_f32, f32, f32, f32, f32, sinf(a))                                                      \
    X(cos_approx_f32, f32, f32, f32, f32, cosf(a))                                                      \
    X(cvt_f32_f64, f32, f64, f32, f32, (f32)a)                                                          \
    X(cvt_f64_f32, f64, f32, f32, f32, a)                                                               \
    X(cvt_s32_f32, u32, f32, f32, f32, single_to_s32(a))                                                \
    X(cvt_u32_f32, u32, f32, f32, f32, SATURATED(u32, a, 0, UINT32_MAX, 0))                             \
    X(cvt_s32_f64, s32, f64, f32, f32, SATURATED(s32, a, INT32_MIN, INT32_MAX, SIGN32))                 \
    X(cvt_u32_f64, u32, f64, f32, f32, SATURATED(u32, a, 0, UINT32_MAX, SIGN32))                        \
    X(cvt_f32_bf16, u32, u32, u32, u32, a << 16)                                                        \
    X(cvt_f32_f16, f32, u32, u32, u32, sim_half_to_float(a))                                            \
    X(cvt_bf16_f32, u32, u32, u32, u32, nearest_bf16(a))                                                \
    X(cvt_bf16x2_f32, u32, u32, u32, u32, nearest_bf16(a) << 16 | nearest_bf16(b))                      \
    X(narrow_bf16, u32, f64, u32, u32, narrow(a, 7, b))                                                 \
    X(narrow_f16, u32, f64, u32, u32, narrow(a, 10, b))                                                 \
    X(cvt_rna_tf32, u32, u32, u32, u32, to_tf32(a, 0x1000))                                             \
    X(cvt_rn_tf32, u32, u32, u32, u32, to_tf32(a, 0xFFF + (a >> 13 & 1)))                               \
    X(cvt_rz_tf32, u32, u32, u32, u32, to_tf32(a, 0))                                                   \
    X(atom_add_f16, u32, u32, u32, u32, add_halves(a, b, 10))                                           \
    X(atom_add_bf16, u32, u32, u32, u32, add_halves(a, b, 7))                                           \
    X(atom_add_f16x2, u32, u32, u32, u32, add_halves(a, b, 10) | add_halves(a >> 16, b >> 16, 10) << 16) \
    X(atom_add_bf16x2, u32, u32, u32, u32, add_halves(a, b, 7) | add_halves(a >> 16, b >> 16, 7) << 16)

FLOAT_OPS(DEFINE_OP)

const LaneOp sim_float_ops[] = {FLOAT_OPS(LIST_OP) {NULL, NULL, false}};
/* clang-format on */
