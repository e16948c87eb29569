/* The elementwise operations of the IR. A binary needs them too, to work out an option from its settings. */
#ifndef TABULA_MAPS_H
#define TABULA_MAPS_H

/* X(NAME, name, arity, flops). The preludes supply tb_NAME for each. Comparisons give 0 or 1. */
#define TB_MAPS(X)                                                                             \
    X(COPY, copy, 1, 0)     /* may have axes that its argument lacks */                        \
    X(DETACH, detach, 1, 0) /* with `var` set, it is that variable as read after a store */    \
    X(FLOAT, float, 1, 0)   /* I64 to F32 */                                                   \
    X(NEG, neg, 1, 1)                                                                          \
    X(ADD, add, 2, 1)                                                                          \
    X(SUB, sub, 2, 1)                                                                          \
    X(MUL, mul, 2, 1)                                                                          \
    X(FMA, fma, 3, 2)    /* a b + c, rounded once. Only tb_simplify makes this and the next */ \
    X(FNMA, fnma, 3, 2)  /* c - a b */                                                         \
    X(DIV, div, 2, 1)    /* of integers it rounds down */                                      \
    X(FMOD, fmod, 2, 40) /* exact, with the sign of a */                                       \
    X(POW, pow, 2, 40)                                                                         \
    X(MIN, min, 2, 1)                                                                          \
    X(MAX, max, 2, 1)                                                                          \
    X(LT, lt, 2, 1)                                                                            \
    X(LE, le, 2, 1)                                                                            \
    X(EQ, eq, 2, 1)                                                                            \
    X(WHERE, where, 3, 1)                                                                      \
    X(ABS, abs, 1, 1)                                                                          \
    X(FLOOR, floor, 1, 1)                                                                      \
    X(SQRT, sqrt, 1, 1)                                                                        \
    X(EXP, exp, 1, 16)                                                                         \
    X(LOG, log, 1, 20)                                                                         \
    X(SIN, sin, 1, 20)                                                                         \
    X(COS, cos, 1, 20)                                                                         \
    X(TANH, tanh, 1, 30)                                                                       \
    X(SIGMOID, sigmoid, 1, 18)                                                                 \
    X(ERF, erf, 1, 30)

#define TB_MAP_ENUM(NAME, name, arity, flops) TB_MAP_##NAME,
typedef enum { TB_MAPS(TB_MAP_ENUM) TB_MAP_COUNT } TbMap;

typedef struct {
    const char *name;
    int arity, flops;
} TbMapFacts;

extern const TbMapFacts tb_maps[TB_MAP_COUNT];

/* The value of `map` on constants. */
double tb_map_fold(TbMap map, const double *arguments);

#endif
