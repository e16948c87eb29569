/* The facts about each map, and its value on numbers. */
#include <tabula/maps.h>

#include <math.h>
#include <stddef.h>

#define MAP_FACTS(NAME, name, arity, flops, KIND, value, c, onnx) {#name, arity, flops, TB_##KIND##_MAP, c, onnx},
const TbMapFacts tb_maps[TB_MAP_COUNT] = {TB_MAPS(MAP_FACTS)};

double tb_map_fold(TbMap map, const double *arguments) {
    int arity = tb_maps[map].arity;
    double a = arguments[0], b = arity > 1 ? arguments[1] : 0, c = arity > 2 ? arguments[2] : 0;
#define MAP_VALUE(NAME, name, arity, flops, KIND, value, ...) \
    case TB_MAP_##NAME: return value;
    switch (map) {
        TB_MAPS(MAP_VALUE)
    default: return NAN;
    }
}
