/* Takes what acting does not need, such as a separate critic, out of a rollout's kernel. That kernel goes a step at a
 * time, with only as many lanes as there are seats. A later one has every step at once.
 *
 * The value of an episode's last observation stays. Its guard skips it at nearly every step, and a later kernel would
 * compute it for them all. */
#include "partition.h"

/* A product with fewer outputs costs no more than it would to write its input and read that again. */
enum { FEWEST_OUTPUTS = 8 };

static bool is_worth_moving(const TbNode *node) {
    return node->op == TB_OP_MATMUL && node->timed && node->domain->steps > 1 && !node->guard &&
           node->n >= FEWEST_OUTPUTS;
}

/* The products that the environments do not wait for. */
static TbDict find_spare_products(const TbBlock *block) {
    TbDict awaited = {0}, stepped = {0}, spare = {0};
    TB_EACH(node, block->nodes)
        if (node->op == TB_OP_STEP) tb_set_add(&stepped, node->domain);
    for (int at = block->groups.count - 1; at >= 0 && stepped.count; at--) {
        const TbGroup *group = block->groups.items[at];
        bool acts = tb_set_has(&awaited, group) || TB_ANY(node, group->nodes, tb_calls_environment(node));
        TB_EACH(node, group->nodes) {
            if (!acts && is_worth_moving(node) && tb_set_has(&stepped, node->domain)) tb_set_add(&spare, node);
            TB_EACH(arg, node->args)
                if (acts && arg->block == block) tb_set_add(&awaited, arg->group);
        }
    }
    return spare;
}

bool tb_has_spare_products(const TbBlock *block) { return find_spare_products(block).count > 0; }

/* Sums stay with what they sum, or the steps of an episode's statistics would follow them to the later kernel. */
void tb_put_off_spare_products(TbPlanner *planner, const TbBlock *block, TbUnits units, TbGap *gap) {
    int acting = 0;
    TB_EACH(unit, units) {
        int stage = tb_earliest_place(planner, unit, gap, planner->stage);
        TB_EACH(node, unit.nodes) {
            planner->stage[node->id] = stage;
            if (node->op == TB_OP_STEP) acting = tb_larger(acting, stage);
        }
    }
    TbDict spare = find_spare_products(block);
    for (TbUnit *unit = units.items; unit < units.items + units.count; unit++) {
        if (TB_ANY(node, unit->nodes, tb_set_has(&spare, node))) unit->least = acting + 1;
        unit->eager |= tb_crosses_rows(unit->nodes.items[0]);
    }
}
