/* Places groups of nodes along a line: first each as early as it can be, then each as late as that allows. */
#include "partition.h"

int tb_earliest_place(const TbPlanner *planner, TbUnit unit, TbGap *gap, const int *places) {
    int place = unit.least;
    TB_EACH(node, unit.nodes)
        for (int i = 0; i < node->args.count; i++) {
            int wait = gap(planner, node, i);
            if (wait >= 0 && tb_arg(node, i)->group != node->group)
                place = tb_larger(place, places[tb_arg(node, i)->id] + wait);
        }
    while (place % unit.suits.modulus != unit.suits.residue) place++;
    return place;
}

int tb_place(const TbPlanner *planner, TbUnits units, TbGap *gap, int *places) {
    int end = 0;
    TB_EACH(unit, units) {
        int place = tb_earliest_place(planner, unit, gap, places);
        TB_EACH(node, unit.nodes) places[node->id] = place;
        end = tb_larger(end, place + place % 2);
    }
    TB_EACH(unit, units)
        TB_EACH(node, unit.nodes)
            if (!unit.eager) places[node->id] = end;

    for (int at = units.count - 1; at >= 0; at--) {
        TbUnit unit = units.items[at];
        int place = end;
        TB_EACH(node, unit.nodes) place = tb_smaller(place, places[node->id]);
        while (place % unit.suits.modulus != unit.suits.residue) place--;
        TB_EACH(node, unit.nodes) {
            places[node->id] = place;
            for (int i = 0; i < node->args.count; i++) {
                int wait = gap(planner, node, i), *limit = &places[tb_arg(node, i)->id];
                if (wait >= 0 && tb_arg(node, i)->group != node->group) *limit = tb_smaller(*limit, place - wait);
            }
        }
    }
    return end;
}
