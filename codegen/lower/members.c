/* Finds what a row kernel computes, and in which section. partition.h has the positions that number those. */
#include "lower.h"

static bool at_home(const TbLowering *lowering, const TbNode *node) {
    return node->block == lowering->block && lowering->planner->stage[node->id] == lowering->stage &&
           tb_rows_of(node) == lowering->domain && lowering->planner->slice_width[node->id] == lowering->slice_width &&
           !lowering->planner->large_gradient[node->id];
}

enum { MOST_SLICES = 8 }; /* of the streamed products that a thread has registers for at once */

static int own_slices(const TbLowering *lowering) {
    int slices = 0;
    TB_EACH(node, tb_stage_of(lowering)->nodes)
        if (at_home(lowering, node) && tb_is_streamed(lowering->planner, node))
            slices += node->n / lowering->slice_width;
    return slices;
}

/* Whether a column kernel computes a node that has another home. Matmuls are taken while there are registers. */
static bool repeats_in_columns(TbLowering *lowering, const TbNode *node) {
    const TbPlanner *planner = lowering->planner;
    if (node->block != lowering->block) return false;
    if (node->op == TB_OP_VIEW && tb_keeps_columns(node, lowering->slice_width)) return true;
    if (planner->slice_width[node->id] != lowering->slice_width || planner->kept[node->id]) return false;
    if (!tb_is_streamed(planner, node)) return true;
    int repeated = lowering->repeated_slices + node->n / lowering->slice_width;
    if (own_slices(lowering) + repeated > MOST_SLICES) return false;
    lowering->repeated_slices = repeated;
    return true;
}

static bool computes_here(TbLowering *lowering, const TbNode *node) {
    if (at_home(lowering, node)) return true;
    if (node->op == TB_OP_LOAD || tb_crosses_rows(node)) return false;
    if (!node->args.count || node->op == TB_OP_GATHER) return true;
    if (lowering->slice_width && (node->domain || node->op == TB_OP_VIEW)) return repeats_in_columns(lowering, node);
    if (node->domain)
        return node->op == TB_OP_SHUFFLE || (lowering->planner->remade[node->id] && node->block == lowering->block);
    return node->block == lowering->block && (tb_is_short_formula(lowering->planner, node) || node->op == TB_OP_VIEW);
}

/* A streamed matmul takes both its operands from the arena. */
TbArgReading tb_reading(const TbPlanner *planner, const TbNode *node, int index) {
    if (tb_is_streamed(planner, node) || tb_spans_tiles(node)) return TB_AS_ARRAY;
    return index < TB_MOST_READINGS ? tb_ops[node->op].reads[index] : TB_IN_LOOP;
}

static void add_export(TbLowering *lowering, TbNode *node, TbBuffer *array) {
    tb_add_member(lowering, node);
    tb_facts(lowering, node)->materialised = true;
    tb_facts(lowering, node)->exported = true;
    TB_PUSH(lowering->exports, (TbExport){node, array});
}

static void add_past_row(TbLowering *lowering, const TbNode *edge) {
    if (edge->op != TB_OP_GATHER) return;
    tb_add_member(lowering, tb_arg(edge, 1));
    tb_facts(lowering, tb_arg(edge, 1))->materialised = true;
}

static void find_members(TbLowering *lowering) {
    TbPlanner *planner = lowering->planner;
    TB_EACH(node, tb_stage_of(lowering)->nodes) {
        if (!at_home(lowering, node)) continue;
        if (tb_crosses_rows(node))
            tb_add_member(lowering, node);
        else if (planner->arrays[node->id])
            add_export(lowering, node, planner->arrays[node->id]);
    }
    TB_EACH(store, tb_stage_of(lowering)->stores)
        if (store.value->domain == lowering->domain && !lowering->slice_width)
            add_export(lowering, store.value, tb_variable_buffer(planner, store.var));

    TB_EACH(node, lowering->members) {
        TbFacts *facts = tb_facts(lowering, node);
        facts->outside = !computes_here(lowering, node);
        if (facts->outside && !node->domain) facts->source = tb_parameter_source(planner, node, lowering->block);
        if (tb_slides(node) && !facts->outside) tb_add_tape(lowering, node);
        for (int i = 0; i < node->args.count && !facts->outside; i++) {
            if (tb_reads_arena(lowering->planner, node, i)) continue;
            if (node->op == TB_OP_HISTORY && i == 0 && lowering->tiling.along_time) {
                add_past_row(lowering, tb_arg(node, 0));
                continue;
            }
            tb_add_member(lowering, tb_arg(node, i));
            /* A carry is written from a materialised source, and a scan starts from a materialised edge. */
            bool shifted = node->op == TB_OP_SHIFT && i == !lowering->tiling.along_time;
            tb_facts(lowering, tb_arg(node, i))->materialised |= shifted || tb_reading(planner, node, i) == TB_AS_TILE;
        }
        if (tb_is_own(lowering, node, TB_OP_SHIFT) && !lowering->tiling.along_time)
            facts->source = TB_MAKE(TbBuffer, .label = tb_format("%s_carry", tb_node_label(tb_arg(node, 1))),
                                    .space = TB_IN_SHARED, .features = tb_size(node), .carries = true);
        if (!facts->outside && tb_guard_of(lowering, node)) {
            tb_add_member(lowering, node->guard);
            tb_facts(lowering, node->guard)->materialised = true;
        }
    }
}

static int position_gap(const TbPlanner *planner, const TbNode *node, int index) {
    if (planner->facts[node->id].outside || tb_reads_arena(planner, node, index)) return -1;
    const TbNode *arg = tb_arg(node, index);
    return arg->op == TB_OP_LAST && !planner->facts[arg->id].outside;
}

static TbUnit unit_of(const TbLowering *lowering, TbNodes nodes) {
    const TbNode *node = nodes.items[0];
    bool outside = tb_facts(lowering, node)->outside;
    bool timed =
        node->timed || (!outside && (tb_crosses_rows(node) || node->op == TB_OP_LAST) && tb_arg(node, 0)->timed);
    int direction = outside || !node->group ? 0 : node->group->direction;
    TbUnit unit = {nodes, tb_positions_for(timed, direction), !outside && node->op == TB_OP_LAST, 0};
    TB_EACH(member, nodes) unit.eager |= tb_facts(lowering, member)->exported;
    return unit;
}

/* Gives the last position, which runs once. */
static int find_positions(TbLowering *lowering) {
    TbUnits units = {0};
    TbNodes leaders = {0};
    TB_EACH(node, lowering->members) {
        if (tb_facts(lowering, node)->outside || node->block != lowering->block)
            TB_PUSH(units, unit_of(lowering, (TbNodes){&lowering->members.items[node_at], 1}));
        else if (node == node->group->nodes.items[0])
            TB_PUSH(leaders, node);
    }
    TB_SORT(node, leaders, lowering->planner->group_order[node->id]);
    TB_EACH(node, leaders) TB_PUSH(units, unit_of(lowering, node->group->nodes));
    lowering->units = units;
    int *positions = lowering->planner->positions;
    int last = tb_place(lowering->planner, units, position_gap, positions);
    TB_EACH(node, lowering->members) tb_facts(lowering, node)->position = positions[node->id];
    return last;
}

/* A node that is not materialised is computed wherever its users are. */
static void find_last_uses(TbLowering *lowering) {
    for (int at = lowering->members.count - 1; at >= 0; at--) {
        const TbNode *node = lowering->members.items[at];
        const TbFacts *facts = tb_facts(lowering, node);
        if (facts->outside || (facts->source && !tb_slides(node))) continue;
        int until = facts->materialised || tb_slides(node) ? facts->position : facts->needed_until;
        TB_EACH(arg, node->args) {
            TbFacts *used = tb_facts(lowering, arg);
            if (used->member) used->needed_until = tb_larger(used->needed_until, until);
        }
    }
}

int tb_find_row_members(TbLowering *lowering) {
    find_members(lowering);
    if (!lowering->members.count) return -1;
    tb_sort_by_id(lowering->members);
    tb_choose_materialised(lowering);
    int last = find_positions(lowering);
    find_last_uses(lowering);
    return last;
}
