/* Maps: the elementwise operations of the IR. A binary needs them too, to work out an option from its settings.
 *
 * docs/architecture.md lists what a new one needs. */
#ifndef TABULA_MAPS_H
#define TABULA_MAPS_H

/* What passes may assume of a map. Of a CURVE they assume nothing. */
typedef enum {
    TB_LINEAR_MAP,     /* a sum of its arguments, with signs */
    TB_PRODUCT_MAP,    /* the product of a and b, and perhaps c added */
    TB_CHOICE_MAP,     /* one of its arguments */
    TB_COMPARISON_MAP, /* 0 or 1, with no gradient */
    TB_FLAT_MAP,       /* anything else with no gradient */
    TB_CURVE_MAP,
} TbMapKind;

/* X(NAME, name, arity, flops, KIND, value, C, ONNX). `value` is in the doubles a, b and c. The last two are for
 * exports, or NULL: a formula in the floats A, B and C, in which @ is the header's name; and an operator of ONNX.
 *
 * COPY may have axes that its argument lacks. DETACH, with `var` set, is that variable as read after a store. CAST
 * changes the type. FMA and FNMA round once, and only tb_simplify makes them. DIV rounds integers down. FMOD is exact.
 */
/* clang-format off */
#define TB_MAPS(X)                                                                                      \
    X(COPY,    copy,    1, 0,  LINEAR,     a,                 NULL,                    NULL)            \
    X(DETACH,  detach,  1, 0,  FLAT,       a,                 NULL,                    NULL)            \
    X(CAST,    cast,    1, 0,  FLAT,       a,                 NULL,                    NULL)            \
    X(NEG,     neg,     1, 1,  LINEAR,     -a,                "(- A)",                 "Neg")           \
    X(ADD,     add,     2, 1,  LINEAR,     a + b,             "(A + B)",               "Add")           \
    X(SUB,     sub,     2, 1,  LINEAR,     a - b,             "(A - B)",               "Sub")           \
    X(MUL,     mul,     2, 1,  PRODUCT,    a * b,             "(A * B)",               "Mul")           \
    X(FMA,     fma,     3, 2,  PRODUCT,    a * b + c,         NULL,                    NULL)            \
    X(FNMA,    fnma,    3, 2,  PRODUCT,    c - a * b,         NULL,                    NULL)            \
    X(DIV,     div,     2, 1,  CURVE,      a / b,             "(A / B)",               "Div")           \
    X(FMOD,    fmod,    2, 40, CURVE,      fmod(a, b),        "fmodf(A, B)",           "Mod")           \
    X(POW,     pow,     2, 40, CURVE,      pow(a, b),         "powf(A, B)",            "Pow")           \
    X(MIN,     min,     2, 1,  CHOICE,     a < b ? a : b,     "@_min(A, B)",           "Min")           \
    X(MAX,     max,     2, 1,  CHOICE,     a > b ? a : b,     "@_max(A, B)",           "Max")           \
    X(LT,      lt,      2, 1,  COMPARISON, a < b,             "(float)(A < B)",        "Less")          \
    X(LE,      le,      2, 1,  COMPARISON, a <= b,            "(float)(A <= B)",       "LessOrEqual")   \
    X(EQ,      eq,      2, 1,  COMPARISON, a == b,            "(float)(A == B)",       "Equal")         \
    X(WHERE,   where,   3, 1,  CHOICE,     a != 0 ? b : c,    "(A != 0 ? B : C)",      "Where")         \
    X(ABS,     abs,     1, 1,  CURVE,      fabs(a),           "fabsf(A)",              "Abs")           \
    X(FLOOR,   floor,   1, 1,  FLAT,       floor(a),          "floorf(A)",             "Floor")         \
    X(SQRT,    sqrt,    1, 1,  CURVE,      sqrt(a),           "sqrtf(A)",              "Sqrt")          \
    X(EXP,     exp,     1, 16, CURVE,      exp(a),            "expf(A)",               "Exp")           \
    X(LOG,     log,     1, 20, CURVE,      log(a),            "logf(A)",               "Log")           \
    X(SIN,     sin,     1, 20, CURVE,      sin(a),            "sinf(A)",               "Sin")           \
    X(COS,     cos,     1, 20, CURVE,      cos(a),            "cosf(A)",               "Cos")           \
    X(TANH,    tanh,    1, 30, CURVE,      tanh(a),           "tanhf(A)",              "Tanh")          \
    X(SIGMOID, sigmoid, 1, 18, CURVE,      1 / (1 + exp(-a)), "(1 / (1 + expf(- A)))", "Sigmoid")       \
    X(ERF,     erf,     1, 30, CURVE,      erf(a),            "erff(A)",               "Erf")
/* clang-format on */

#define TB_MAP_ENUM(NAME, ...) TB_MAP_##NAME,
typedef enum { TB_MAPS(TB_MAP_ENUM) TB_MAP_COUNT } TbMap;

typedef struct {
    const char *name;
    int arity, flops;
    TbMapKind kind;
    const char *in_c, *in_onnx;
} TbMapFacts;

extern const TbMapFacts tb_maps[TB_MAP_COUNT];

/* The value of `map` on constants. */
double tb_map_fold(TbMap map, const double *arguments);

#endif
