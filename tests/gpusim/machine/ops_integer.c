/* Integer, bit and predicate instructions. Every lane computes, active or not, so nothing here may trap. */
#include "lanewise.h"

__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;

ALWAYS_INLINE u32 at_most(u32 value, u32 limit) { return value < limit ? value : limit; }
ALWAYS_INLINE u32 low_bits32(u32 count) { return count >= 32 ? ~0U : (1U << count) - 1; }
ALWAYS_INLINE u64 low_bits64(u32 count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }
ALWAYS_INLINE u32 shifted(u32 word, u32 count) { return truth(count < 32) & word << count % 32; }
ALWAYS_INLINE u32 carried_out(u32 word, u32 count) { return truth(count < 32) & word >> 1 >> (31 - count % 32); }
ALWAYS_INLINE s64 clamp(s64 value, s64 least, s64 most) { return value < least ? least : value > most ? most : value; }

/* `value` arrives extended to 64 bits, so the bits above its own width already hold what the field should. */
ALWAYS_INLINE u64 extract(u64 value, u32 position, u32 length, bool is_signed) {
    u64 fill = is_signed ? (u64)((s64)value >> 63) : 0;
    u64 moved = position >= 64 ? fill : is_signed ? (u64)((s64)value >> position) : value >> position;
    u64 keep = low_bits64(length);
    bool negative = is_signed && (moved & (keep ^ (keep >> 1)));
    return negative ? moved | ~keep : moved & keep;
}

ALWAYS_INLINE u64 insert(u64 field, u64 value, u32 position, u32 length) {
    if (position >= 64) return value;
    u64 place = low_bits64(length) << position;
    return (value & ~place) | ((field << position) & place);
}

ALWAYS_INLINE u32 permuted_byte(u32 low, u32 high, u32 selector) {
    u32 byte = (blend(truth(selector & 4), high, low) >> (8 * (selector & 3))) & 0xFF;
    return blend(truth(selector & 8), (0U - (byte >> 7)) & 0xFF, byte);
}

ALWAYS_INLINE u32 permute(u32 low, u32 high, u32 selectors) {
    return permuted_byte(low, high, selectors) | permuted_byte(low, high, selectors >> 4) << 8 |
           permuted_byte(low, high, selectors >> 8) << 16 | permuted_byte(low, high, selectors >> 12) << 24;
}

ALWAYS_INLINE u32 look_up2(u32 second, u32 third, u32 table) {
    return blend(second, blend(third, truth(table & 8), truth(table & 4)),
                 blend(third, truth(table & 2), truth(table & 1)));
}

ALWAYS_INLINE u64 reverse(u64 value) {
    value = (value & 0x5555555555555555U) << 1 | ((value >> 1) & 0x5555555555555555U);
    value = (value & 0x3333333333333333U) << 2 | ((value >> 2) & 0x3333333333333333U);
    value = (value & 0x0F0F0F0F0F0F0F0FU) << 4 | ((value >> 4) & 0x0F0F0F0F0F0F0F0FU);
    return __builtin_bswap64(value);
}

ALWAYS_INLINE u32 leading_zeros(u64 value) { return value ? (u32)__builtin_clzll(value) : 64; }
ALWAYS_INLINE u32 top_bit(u64 value) { return 63 - leading_zeros(value); }
ALWAYS_INLINE u32 shift_to_top(u32 position, u32 width) { return position == ~0U ? position : width - 1 - position; }

/* A double holds the quotient of 32-bit integers exactly enough, and unlike integer division it vectorises. */
ALWAYS_INLINE u32 divide_u32(u32 top, u32 bottom) { return (u32)((f64)top / (f64)(bottom | !bottom)) | truth(!bottom); }
ALWAYS_INLINE u32 magnitude(s32 value) { return value < 0 ? 0U - (u32)value : (u32)value; }
ALWAYS_INLINE u32 divide_s32(s32 top, s32 bottom) {
    u32 negative = truth((top ^ bottom) < 0);
    return (divide_u32(magnitude(top), magnitude(bottom)) ^ negative) - negative;
}
ALWAYS_INLINE u64 divide_u64(u64 top, u64 bottom) { return bottom ? top / bottom : ~0ULL; }
ALWAYS_INLINE u64 divide_s64(s64 top, s64 bottom) {
    return bottom == 0 ? ~0ULL : bottom == -1 ? 0 - (u64)top : (u64)(top / bottom);
}

/* The two halves of `a` by the two low bytes of `b`. */
ALWAYS_INLINE u32 dot2(u32 a, u32 b, bool a_signed, bool b_signed) {
    u32 sum = 0;
    for (int i = 0; i < 2; i++) {
        u32 half = a >> 16 * i & 0xFFFF, byte = b >> 8 * i & 0xFF;
        sum += (a_signed ? (half ^ 0x8000) - 0x8000 : half) * (b_signed ? (byte ^ 0x80) - 0x80 : byte);
    }
    return sum;
}

ALWAYS_INLINE u32 dot4(u32 left, u32 right, bool left_signed, bool right_signed) {
    u32 sum = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        u32 first = (left >> shift) & 0xFF;
        u32 second = (right >> shift) & 0xFF;
        sum += (left_signed ? (first ^ 0x80) - 0x80 : first) * (right_signed ? (second ^ 0x80) - 0x80 : second);
    }
    return sum;
}

/* clang-format off */

/* T is the width's unsigned type, and W the type that its arithmetic can wrap in. */
#define SIGNLESS(X, bits, T, W)                                      \
    X(sub_b##bits, W, W, W, W, a - b)                                \
    X(neg_b##bits, W, W, W, W, 0 - a)                                \
    X(mul_lo_b##bits, W, W, W, W, (a * b))                           \
    X(mad_lo_b##bits, W, W, W, W, a * b + c)                         \
    X(and_b##bits, W, W, W, W, (a & b))                              \
    X(or_b##bits, W, W, W, W, a | b)                                 \
    X(xor_b##bits, W, W, W, W, a ^ b)                                \
    X(not_b##bits, W, W, W, W, ~a)                                   \
    X(cnot_b##bits, W, T, W, W, a == 0)                              \
    X(shr_b##bits, W, T, u32, W, b >= (bits) ? 0 : (W)a >> b)        \
    X(selp_b##bits, W, W, W, u32, c ? a : b)                         \
    X(setp_eq_b##bits, pred, T, T, T, a == b)                        \
    X(setp_ne_b##bits, pred, T, T, T, a != b)                        \
    X(atom_exch_b##bits, W, W, W, W, b)                              \
    X(atom_cas_b##bits, W, T, T, T, a == b ? c : a)

/* Addresses are made of these, so their 64-bit forms are worth doing by words. */
#define NARROW(X, bits, W)                                           \
    X(add_b##bits, W, W, W, W, a + b)                                \
    X(mov_b##bits, W, W, W, W, a)                                    \
    X(shl_b##bits, W, W, u32, W, b >= (bits) ? 0 : a << b)

#define OPS_BY_WORDS(X)                                                                 \
    X(add_b64, a + b, a1 + b1 + (a + b < a))                                            \
    X(mov_b64, a, a1)                                                                   \
    X(shl_b64, shifted(a, b), shifted(a1, b) | shifted(a, b - 32) | carried_out(a, b))  \
    X(extend_u32, a, 0)                                                                 \
    X(extend_s32, a, (u32)((s32)a >> 31))

/* T is the type itself, W as above, and Double holds a whole product. */
#define ORDERED(X, T, bits, W, Double, divide)                       \
    X(min_##T, T, T, T, T, a < b ? a : b)                            \
    X(max_##T, T, T, T, T, a > b ? a : b)                            \
    X(setp_lt_##T, pred, T, T, T, a < b)                             \
    X(setp_le_##T, pred, T, T, T, a <= b)                            \
    X(setp_gt_##T, pred, T, T, T, a > b)                             \
    X(setp_ge_##T, pred, T, T, T, a >= b)                            \
    X(div_##T, W, T, T, T, divide(a, b))                             \
    X(rem_##T, W, T, T, T, (W)a - divide(a, b) * (W)b)               \
    X(mul_hi_##T, W, T, T, T, ((Double)a * b) >> (bits))             \
    X(mad_hi_##T, W, T, T, W, (W)(((Double)a * b) >> (bits)) + c)

#define SIGNED(X, T, bits, W)                                        \
    X(abs_##T, W, T, T, T, a < 0 ? 0 - (W)a : (W)a)                  \
    X(shr_##T, T, T, u32, T, a >> at_most(b, (bits) - 1))

#define WIDENING(X, T, Double, W)                                    \
    X(mul_wide_##T, W, T, T, T, (Double)a * b)                       \
    X(mad_wide_##T, W, T, T, W, (W)((Double)a * b) + c)

/* The parts of add.cc and its kin; c is the carry or borrow that comes in. */
#define CARRIES(X, bits, T)                                          \
    X(sum_b##bits, T, T, T, u32, a + b + c)                          \
    X(carry_b##bits, u32, T, T, u32, (a + b < a) | (a + b + c < c))  \
    X(difference_b##bits, T, T, T, u32, a - b - c)                   \
    X(borrow_b##bits, u32, T, T, u32, (a < b) | (a - b < c))

#define PAIRS(X, T)                                                                            \
    X(add_##T##x2, u32, u32, u32, u32, HALVES(a + b, (a >> 16) + (b >> 16)))                   \
    X(min_##T##x2, u32, u32, u32, u32, HALVES((T)a < (T)b ? a : b, ((T)(a >> 16) < (T)(b >> 16) ? a : b) >> 16)) \
    X(max_##T##x2, u32, u32, u32, u32, HALVES((T)a > (T)b ? a : b, ((T)(a >> 16) > (T)(b >> 16) ? a : b) >> 16))
#define HALVES(low, high) (((low) & 0xFFFF) | (high) << 16)

#define INTEGER_OPS(X)                                                                          \
    NARROW(X, 16, u32) NARROW(X, 32, u32)                                                       \
    SIGNLESS(X, 16, u16, u32) SIGNLESS(X, 32, u32, u32) SIGNLESS(X, 64, u64, u64)               \
    ORDERED(X, u16, 16, u32, u32, divide_u32) ORDERED(X, s16, 16, u32, s32, divide_s32)         \
    ORDERED(X, u32, 32, u32, u64, divide_u32) ORDERED(X, s32, 32, u32, s64, divide_s32)         \
    ORDERED(X, u64, 64, u64, u128, divide_u64) ORDERED(X, s64, 64, u64, s128, divide_s64)       \
    SIGNED(X, s16, 16, u32) SIGNED(X, s32, 32, u32) SIGNED(X, s64, 64, u64)                     \
    WIDENING(X, u16, u32, u32) WIDENING(X, s16, s32, u32)                                       \
    WIDENING(X, u32, u64, u64) WIDENING(X, s32, s64, u64)                                       \
    CARRIES(X, 32, u32) CARRIES(X, 64, u64) PAIRS(X, u16) PAIRS(X, s16)                         \
    X(add_sat_s32, s32, s32, s32, s32, clamp((s64)a + b, INT32_MIN, INT32_MAX))                 \
    X(sub_sat_s32, s32, s32, s32, s32, clamp((s64)a - b, INT32_MIN, INT32_MAX))                 \
    X(mul24_lo_u32, u32, u32, u32, u32, (a & 0xFFFFFF) * (b & 0xFFFFFF))                        \
    X(mul24_lo_s32, u32, u32, u32, u32, (u32)((s32)(a << 8) >> 8) * (u32)((s32)(b << 8) >> 8))  \
    X(sad_u32, u32, u32, u32, u32, c + (a < b ? b - a : a - b))                                 \
    X(sad_s32, u32, s32, s32, u32, c + (a < b ? (u32)b - (u32)a : (u32)a - (u32)b))             \
    X(dp2a_lo_u32_u32, u32, u32, u32, u32, c + dot2(a, b, false, false))                        \
    X(dp2a_lo_u32_s32, u32, u32, u32, u32, c + dot2(a, b, false, true))                         \
    X(dp2a_lo_s32_u32, u32, u32, u32, u32, c + dot2(a, b, true, false))                         \
    X(dp2a_lo_s32_s32, u32, u32, u32, u32, c + dot2(a, b, true, true))                          \
    X(dp2a_hi_u32_u32, u32, u32, u32, u32, c + dot2(a, b >> 16, false, false))                  \
    X(dp2a_hi_u32_s32, u32, u32, u32, u32, c + dot2(a, b >> 16, false, true))                   \
    X(dp2a_hi_s32_u32, u32, u32, u32, u32, c + dot2(a, b >> 16, true, false))                   \
    X(dp2a_hi_s32_s32, u32, u32, u32, u32, c + dot2(a, b >> 16, true, true))                    \
    X(dp4a_u32_u32, u32, u32, u32, u32, c + dot4(a, b, false, false))                           \
    X(dp4a_u32_s32, u32, u32, u32, u32, c + dot4(a, b, false, true))                            \
    X(dp4a_s32_u32, u32, u32, u32, u32, c + dot4(a, b, true, false))                            \
    X(dp4a_s32_s32, u32, u32, u32, u32, c + dot4(a, b, true, true))                             \
    X(popc_b32, u32, u32, u32, u32, __builtin_popcount(a))                                      \
    X(popc_b64, u32, u64, u32, u32, __builtin_popcountll(a))                                    \
    X(clz_b32, u32, u32, u32, u32, leading_zeros(a) - 32)                                       \
    X(clz_b64, u32, u64, u32, u32, leading_zeros(a))                                            \
    X(brev_b32, u32, u32, u32, u32, reverse(a) >> 32)                                           \
    X(brev_b64, u64, u64, u32, u32, reverse(a))                                                 \
    X(bfind_u32, u32, u32, u32, u32, top_bit(a))                                                \
    X(bfind_u64, u32, u64, u32, u32, top_bit(a))                                                \
    X(bfind_s32, u32, s32, u32, u32, top_bit((u32)(a < 0 ? ~a : a)))                            \
    X(bfind_s64, u32, s64, u32, u32, top_bit((u64)(a < 0 ? ~a : a)))                            \
    X(bfind_shiftamt_u32, u32, u32, u32, u32, shift_to_top(top_bit(a), 32))                     \
    X(bfind_shiftamt_u64, u32, u64, u32, u32, shift_to_top(top_bit(a), 64))                     \
    X(bfe_u32, u32, u32, u32, u32, ((b & 0xFF) >= 32 ? 0 : a >> (b & 0xFF)) & low_bits32(c & 0xFF)) \
    X(bfe_s32, u32, s32, u32, u32, extract((u64)(s64)a, b & 0xFF, c & 0xFF, true))              \
    X(bfe_u64, u64, u64, u32, u32, extract(a, b & 0xFF, c & 0xFF, false))                       \
    X(bfe_s64, u64, u64, u32, u32, extract(a, b & 0xFF, c & 0xFF, true))                        \
    X(bfi_b32, u32, u32, u32, u32, insert(a, b, c & 0xFF, d & 0xFF))                            \
    X(bfi_b64, u64, u64, u64, u32, insert(a, b, c & 0xFF, d & 0xFF))                            \
    X(bmsk_clamp_b32, u32, u32, u32, u32, a >= 32 ? 0 : low_bits32(b) << a)                     \
    X(bmsk_wrap_b32, u32, u32, u32, u32, low_bits32(b & 31) << (a & 31))                        \
    X(prmt_b32, u32, u32, u32, u32, permute(a, b, c))                                           \
    X(lop3_b32, u32, u32, u32, u32, blend(a, look_up2(b, c, d >> 4), look_up2(b, c, d)))        \
    X(shf_l_wrap_b32, u32, u32, u32, u32, b << (c & 31) | (a >> 1) >> (31 - (c & 31)))          \
    X(shf_r_wrap_b32, u32, u32, u32, u32, a >> (c & 31) | (b << 1) << (31 - (c & 31)))          \
    X(shf_l_clamp_b32, u32, u32, u32, u32, (JOINED(a, b) << at_most(c, 32)) >> 32)              \
    X(shf_r_clamp_b32, u32, u32, u32, u32, JOINED(a, b) >> at_most(c, 32))                      \
    X(atom_inc_u32, u32, u32, u32, u32, a >= b ? 0 : a + 1)                                     \
    X(atom_dec_u32, u32, u32, u32, u32, a == 0 || a > b ? b : a - 1)                            \
    X(extend_u8, u32, u32, u32, u32, a & 0xFF)                                                  \
    X(extend_s8, s32, u32, u32, u32, (s32)(a << 24) >> 24)                                      \
    X(extend_u16, u32, u16, u32, u32, a)                                                        \
    X(extend_s16, s32, s16, u32, u32, a)                                                        \
    X(pack_halves, u32, u16, u32, u32, a | b << 16)                                             \
    X(pack_bytes, u32, u32, u32, u32, (a & 0xFF) | (b & 0xFF) << 8 | (c & 0xFF) << 16 | d << 24)

INTEGER_OPS(DEFINE_OP)
OPS_BY_WORDS(DEFINE_OP_BY_WORDS)

const LaneOp sim_integer_ops[] = {INTEGER_OPS(LIST_OP) OPS_BY_WORDS(LIST_OP_BY_WORDS) {NULL, NULL, false}};
/* clang-format on */
