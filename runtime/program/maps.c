/* The facts about each map, and its value on numbers. */
#include <tabula/maps.h>

#include <math.h>

#define MAP_FACTS(NAME, name, arity, flops) {#name, arity, flops},
const TbMapFacts tb_maps[TB_MAP_COUNT] = {TB_MAPS(MAP_FACTS)};

double tb_map_fold(TbMap map, const double *arguments) {
    double a = arguments[0], b = tb_maps[map].arity > 1 ? arguments[1] : 0;
    switch (map) {
    case TB_MAP_NEG: return -a;
    case TB_MAP_ADD: return a + b;
    case TB_MAP_SUB: return a - b;
    case TB_MAP_MUL: return a * b;
    case TB_MAP_FMA: return a * b + arguments[2];
    case TB_MAP_FNMA: return arguments[2] - a * b;
    case TB_MAP_DIV: return a / b;
    case TB_MAP_FMOD: return fmod(a, b);
    case TB_MAP_POW: return pow(a, b);
    case TB_MAP_MIN: return a < b ? a : b;
    case TB_MAP_MAX: return a > b ? a : b;
    case TB_MAP_LT: return a < b;
    case TB_MAP_LE: return a <= b;
    case TB_MAP_EQ: return a == b;
    case TB_MAP_WHERE: return a != 0 ? b : arguments[2];
    case TB_MAP_ABS: return fabs(a);
    case TB_MAP_FLOOR: return floor(a);
    case TB_MAP_SQRT: return sqrt(a);
    case TB_MAP_EXP: return exp(a);
    case TB_MAP_LOG: return log(a);
    case TB_MAP_SIN: return sin(a);
    case TB_MAP_COS: return cos(a);
    case TB_MAP_TANH: return tanh(a);
    case TB_MAP_SIGMOID: return 1 / (1 + exp(-a));
    case TB_MAP_ERF: return erf(a);
    case TB_MAP_COPY:
    case TB_MAP_DETACH:
    case TB_MAP_FLOAT:
    case TB_MAP_COUNT: break;
    }
    return a;
}
