/* The table of operations, and what follows from it for one argument of a node. */
#include "ir.h"

#define OP_FACTS(NAME, word, STEP, ...) {.name = #word, __VA_ARGS__},
const TbOpFacts tb_ops[TB_OP_COUNT] = {TB_OPS(OP_FACTS)};

bool tb_passes_gradient(const TbNode *node, int index) {
    if (tb_is_map(node, TB_MAP_WHERE)) return index > 0;
    if (tb_is_map_of_kind(node, TB_COMPARISON_MAP) || tb_is_map_of_kind(node, TB_FLAT_MAP)) return false;
    return tb_ops[node->op].gradient == TB_TO_ALL || (tb_ops[node->op].gradient == TB_TO_SECOND && index == 1);
}

bool tb_is_linear_in(TbMap map, int index) {
    return tb_maps[map].kind == TB_LINEAR_MAP || tb_maps[map].kind == TB_PRODUCT_MAP ||
           (map == TB_MAP_WHERE && index > 0) || (map == TB_MAP_DIV && index == 0);
}
