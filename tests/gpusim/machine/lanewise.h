/* Turns a C expression into a handler whose loop over the lanes the compiler can vectorise.
 * The expression names its sources a, b, c and d, as the PTX manual does. */
#ifndef GPUSIM_LANEWISE_H
#define GPUSIM_LANEWISE_H

#include "ops.h"

typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;
typedef bool pred;

#define JOINED(low, high) ((u64)(high) << 32 | (low))
#define GET_u16(low, high) ((u16)(low))
#define GET_s16(low, high) ((s16)(low))
#define GET_u32(low, high) (low)
#define GET_s32(low, high) ((s32)(low))
#define GET_u64(low, high) JOINED(low, high)
#define GET_s64(low, high) ((s64)JOINED(low, high))
#define GET_f32(low, high) float_of(low)
#define GET_f64(low, high) double_of(JOINED(low, high))

/* Single-precision arithmetic on a GPU gives one NaN, whatever went in. */
ALWAYS_INLINE u32 canonical_bits(f32 value) { return __builtin_isnan(value) ? 0x7FFFFFFFU : bits_of(value); }

#define BITS_u16(value) ((u32)(value))
#define BITS_s16(value) ((u32)(value))
#define BITS_u32(value) ((u32)(value))
#define BITS_s32(value) ((u32)(value))
#define BITS_u64(value) ((u64)(value))
#define BITS_s64(value) ((u64)(value))
#define BITS_f32(value) canonical_bits(value)
#define BITS_f64(value) wide_bits_of(value)
#define BITS_pred(value) truth(value)

#define SOURCE(Type, name) __attribute__((unused)) const Type name = GET_##Type(name##_low[lane], name##_high[lane])
#define PLANES(name, index)                                                                        \
    __attribute__((unused)) const u32 *name##_low = lanes_of(warp, instr->operand[2UL * (index)]); \
    __attribute__((unused)) const u32 *name##_high = lanes_of(warp, instr->operand[2UL * (index) + 1])

#define WHOLE_LANE(select, Result, First, Second, Third, expression) \
    SOURCE(First, a);                                                \
    SOURCE(Second, b);                                               \
    SOURCE(Third, c);                                                \
    SOURCE(u32, d);                                                  \
    u64 bits = BITS_##Result(expression);                            \
    low[lane] = blend(select, (u32)bits, low[lane]);                 \
    if (sizeof(Result) == 8) high[lane] = blend(select, (u32)(bits >> 32), high[lane]);

#define LANE_BY_WORDS(select, low_word, high_word)                                                            \
    __attribute__((unused)) const u32 a = a_low[lane], a1 = a_high[lane], b = b_low[lane], b1 = b_high[lane]; \
    low[lane] = blend(select, low_word, low[lane]);                                                           \
    high[lane] = blend(select, high_word, high[lane]);

#define DEFINE_HANDLER(name, LANE, ...)                                           \
    static void op_##name(Warp *warp, const Instr *instr) {                       \
        u32 *low = lanes_of(warp, instr->operand[0]);                             \
        u32 *high = lanes_of(warp, instr->operand[1]);                            \
        PLANES(a, 1);                                                             \
        PLANES(b, 2);                                                             \
        PLANES(c, 3);                                                             \
        PLANES(d, 4);                                                             \
        if (warp->mask == ALL_LANES) {                                            \
            INDEPENDENT EACH_LANE(lane) { LANE(~0U, __VA_ARGS__) }                \
        } else {                                                                  \
            INDEPENDENT EACH_LANE(lane) { LANE(warp->active[lane], __VA_ARGS__) } \
        }                                                                         \
    }

/* A table is a macro that applies X(name, result type, type of a, type of b, type of c, expression) to each row. */
#define DEFINE_OP(name, ...) DEFINE_HANDLER(name, WHOLE_LANE, __VA_ARGS__)
#define LIST_OP(name, Result, First, Second, Third, expression) {#name, op_##name, sizeof(Result) == 8},

/* Or X(name, low word, high word), of a 64-bit result. The sources' low words are a and b, and their high ones a1 and
 * b1. That spares the shuffles that join and part the words, which cost several times the arithmetic. */
#define DEFINE_OP_BY_WORDS(name, ...) DEFINE_HANDLER(name, LANE_BY_WORDS, __VA_ARGS__)
#define LIST_OP_BY_WORDS(name, ...) {#name, op_##name, true},

#endif
