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

#define LANE_LOOP(select, Result, First, Second, Third, expression)                         \
    INDEPENDENT EACH_LANE(lane) {                                                           \
        SOURCE(First, a);                                                                   \
        SOURCE(Second, b);                                                                  \
        SOURCE(Third, c);                                                                   \
        SOURCE(u32, d);                                                                     \
        u64 bits = BITS_##Result(expression);                                               \
        low[lane] = blend(select, (u32)bits, low[lane]);                                    \
        if (sizeof(Result) == 8) high[lane] = blend(select, (u32)(bits >> 32), high[lane]); \
    }

/* A table is a macro that applies X(name, result type, type of a, type of b, type of c, expression) to each row. */
#define DEFINE_OP(name, Result, First, Second, Third, expression)                   \
    static void op_##name(Warp *warp, const Instr *instr) {                         \
        u32 *low = lanes_of(warp, instr->operand[0]);                               \
        u32 *high = lanes_of(warp, instr->operand[1]);                              \
        PLANES(a, 1);                                                               \
        PLANES(b, 2);                                                               \
        PLANES(c, 3);                                                               \
        PLANES(d, 4);                                                               \
        if (warp->mask == ALL_LANES) {                                              \
            LANE_LOOP(~0U, Result, First, Second, Third, expression)                \
        } else {                                                                    \
            LANE_LOOP(warp->active[lane], Result, First, Second, Third, expression) \
        }                                                                           \
    }
#define LIST_OP(name, Result, First, Second, Third, expression) {#name, op_##name, sizeof(Result) == 8},

#endif
