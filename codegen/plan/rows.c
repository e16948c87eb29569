/* Lowers the rows of one stage and domain to a kernel. Positions number its sections: 1, 5, 9... are sweeps forwards,
 * 3, 7... are sweeps backwards, and the even ones run once, between them. */
#include <math.h>

#include "planner.h"

static const TbDomain *domain_of(const TbNode *node) {
    return tb_crosses_rows(node) ? tb_arg(node, 0)->domain : node->domain;
}

static bool at_home(const TbLowering *lowering, const TbNode *node) {
    return node->block == lowering->block && lowering->planner->stage[node->id] == lowering->stage &&
           domain_of(node) == lowering->domain;
}

static bool computes_here(const TbLowering *lowering, const TbNode *node) {
    if (node->op == TB_OP_LOAD || tb_crosses_rows(node)) return at_home(lowering, node);
    if (!node->args.count || node->op == TB_OP_SHUFFLE || node->op == TB_OP_GATHER) return true;
    if (node->domain) return at_home(lowering, node);
    bool scalar_formula = lowering->planner->fuse && node->op == TB_OP_MAP && tb_size(node) == 1;
    return node->block == lowering->block && (scalar_formula || node->op == TB_OP_VIEW);
}

/* Arguments that are read from the arena as they are: a matmul's matrix, and the rows that a minibatch comes from. */
static bool reads_arena(const TbNode *node, int index) {
    return (node->op == TB_OP_MATMUL && index == 1) || (node->op == TB_OP_GATHER && index == 0);
}

/* Whether the step for `node` takes the argument as a whole tile, not as a term of a loop. */
static bool reads_tile(const TbNode *node, int index) {
    if (node->op == TB_OP_SHIFT) return index == 1;
    if (tb_calls_environment(node)) return tb_arg(node, index)->dtype == TB_F32;
    return node->op == TB_OP_MATMUL || node->op == TB_OP_CONTRACT || node->op == TB_OP_GATHER;
}

/* A variable's rows are stored once its old ones have been read. */
static bool makes_store(const TbLowering *lowering, TbStore store) {
    if (store.value->domain != lowering->domain) return false;
    int stage = lowering->planner->stage[store.value->id];
    TB_EACH(node, lowering->block->nodes)
        if (node->op == TB_OP_LOAD && node->var == store.var)
            stage = tb_larger(stage, lowering->planner->stage[node->id]);
    return stage == lowering->stage;
}

typedef struct {
    const TbNode *node;
    TbBuffer *array;
} Export;
typedef TB_LIST(Export) Exports;

static void add_export(TbLowering *lowering, Exports *exports, TbNode *node, TbBuffer *array) {
    tb_add_member(lowering, node);
    tb_facts(lowering, node)->held = true;
    TB_PUSH(*exports, (Export){node, array});
}

static Exports find_members(TbLowering *lowering) {
    TbPlanner *planner = lowering->planner;
    Exports exports = {0};
    TB_EACH(node, lowering->block->nodes) {
        if (!at_home(lowering, node)) continue;
        if (tb_crosses_rows(node))
            tb_add_member(lowering, node);
        else if (planner->arrays[node->id])
            add_export(lowering, &exports, node, planner->arrays[node->id]);
    }
    TB_EACH(store, lowering->block->stores)
        if (makes_store(lowering, store))
            add_export(lowering, &exports, store.value, tb_variable_buffer(planner, store.var));

    TB_EACH(node, lowering->members) {
        TbFacts *facts = tb_facts(lowering, node);
        facts->outside = !computes_here(lowering, node);
        if (facts->outside && !node->domain) facts->source = tb_tensor_source(planner, node, lowering->block);
        for (int i = 0; i < node->args.count && !facts->outside; i++) {
            if (reads_arena(node, i)) continue;
            tb_add_member(lowering, tb_arg(node, i));
            tb_facts(lowering, tb_arg(node, i))->held |= reads_tile(node, i);
        }
        if (node->op == TB_OP_SHIFT && !facts->outside) {
            facts->source = TB_NEW(TbBuffer, 1);
            *facts->source = (TbBuffer){.label = tb_format("%s_carry", tb_node_label(tb_arg(node, 1))),
                                        .space = TB_IN_FAST,
                                        .features = tb_size(node),
                                        .carries = true};
        }
        if (!facts->outside && tb_guard_of(lowering, node)) {
            tb_add_member(lowering, node->guard);
            tb_facts(lowering, node->guard)->held = true;
        }
    }
    return exports;
}

static int position_gap(const TbPlanner *planner, const TbNode *node, int index) {
    if (planner->facts[node->id].outside || reads_arena(node, index)) return -1;
    const TbNode *arg = tb_arg(node, index);
    return arg->op == TB_OP_LAST && !planner->facts[arg->id].outside;
}

static TbUnit unit_of(const TbLowering *lowering, TbNodes nodes, Exports exports) {
    const TbNode *node = nodes.items[0];
    bool outside = tb_facts(lowering, node)->outside;
    bool sweeps =
        node->timed || (!outside && (tb_crosses_rows(node) || node->op == TB_OP_LAST) && tb_arg(node, 0)->timed);
    int direction = outside || !node->group ? 0 : node->group->direction;
    TbUnit unit = {nodes, direction ? 4 : 2, direction < 0 ? 3 : sweeps, !outside && node->op == TB_OP_LAST};
    TB_EACH(member, nodes)
        TB_EACH(export, exports) unit.eager |= export.node == member;
    return unit;
}

/* Gives the last position, which is even. */
static int find_positions(TbLowering *lowering, Exports exports) {
    TbUnits units = {0};
    TB_EACH(node, lowering->members) {
        TbNodes alone = {0};
        TB_PUSH(alone, node);
        if (tb_facts(lowering, node)->outside || node->block != lowering->block)
            TB_PUSH(units, unit_of(lowering, alone, exports));
    }
    TB_EACH(group, lowering->block->groups) {
        const TbFacts *facts = tb_facts(lowering, group->nodes.items[0]);
        if (facts->member && !facts->outside) TB_PUSH(units, unit_of(lowering, group->nodes, exports));
    }
    int *positions = lowering->planner->positions;
    int last = tb_place(lowering->planner, units, position_gap, positions);
    TB_EACH(node, lowering->members) tb_facts(lowering, node)->position = positions[node->id];
    return last;
}

/* A node that is not held is computed wherever its users are. */
static void find_last_uses(TbLowering *lowering) {
    for (int at = lowering->members.count - 1; at >= 0; at--) {
        const TbNode *node = lowering->members.items[at];
        const TbFacts *facts = tb_facts(lowering, node);
        if (facts->outside || facts->source) continue;
        TB_EACH(arg, node->args) {
            TbFacts *used = tb_facts(lowering, arg);
            if (used->member)
                used->needed_until = tb_larger(used->needed_until, facts->held ? facts->position : facts->needed_until);
        }
    }
}

static int level_of_operands(TbLowering *lowering, const TbNode *node) {
    int level = 0;
    for (int i = 0; i < node->args.count; i++)
        if (reads_tile(node, i) && !reads_arena(node, i))
            level = tb_larger(level, tb_level_after(lowering, tb_arg(node, i)));
    return level;
}

static void schedule(TbLowering *lowering, const TbNode *node) {
    static const TbStepKind kinds[TB_OP_COUNT] = {
        [TB_OP_LOAD] = TB_STEP_READ,       [TB_OP_GATHER] = TB_STEP_READ, [TB_OP_MATMUL] = TB_STEP_MATMUL,
        [TB_OP_SHUFFLE] = TB_STEP_SHUFFLE, [TB_OP_STEP] = TB_STEP_STEP,   [TB_OP_OBSERVE] = TB_STEP_OBSERVE,
        [TB_OP_RESET] = TB_STEP_RESET};
    const TbFacts *facts = tb_facts(lowering, node);
    if (tb_schedule_features(lowering, node)) return;
    if (facts->outside)
        tb_add_primitive(lowering, TB_STEP_READ, node, 0);
    else if (node->op == TB_OP_ACROSS)
        tb_add_item(lowering, tb_arg(node, 0), (TbOutput){NULL, facts->buffer, NULL, node->map}, NULL, 0);
    else if (node->op == TB_OP_LAST)
        tb_add_item(lowering, tb_arg(node, 0), (TbOutput){NULL, tb_new_buffer(lowering, node), NULL, TB_MAP_COPY}, NULL,
                    0);
    else if (node->op != TB_OP_CONTRACT)
        tb_add_primitive(lowering, kinds[node->op], node, level_of_operands(lowering, node));
}

static void connect_read(TbLowering *lowering, TbStep *step) {
    const TbNode *node = step->node;
    if (tb_facts(lowering, node)->outside) {
        step->in[0] = tb_array_of(lowering->planner, node);
    } else if (node->op == TB_OP_LOAD) {
        step->in[0] = tb_variable_buffer(lowering->planner, node->var);
    } else {
        step->in[0] = tb_array_of(lowering->planner, tb_arg(node, 0));
        step->in[1] = tb_result(lowering, tb_arg(node, 1));
    }
}

static void connect(TbLowering *lowering, TbStep *step) {
    const TbNode *node = step->node;
    switch (step->kind) {
    case TB_STEP_READ: connect_read(lowering, step); return;
    case TB_STEP_WRITE: step->in[0] = tb_result(lowering, node); return;
    case TB_STEP_ACROSS: step->in[0] = tb_result(lowering, node); return;
    case TB_STEP_CONTRACT:
        for (int i = 0; i < 2; i++) step->in[i] = tb_result(lowering, tb_arg(node, i));
        return;
    case TB_STEP_MATMUL:
        step->in[0] = tb_result(lowering, tb_arg(node, 0));
        step->in[1] = tb_packed(lowering->planner, node, lowering->stage - 1);
        return;
    default:
        for (int i = 0; i < node->args.count && tb_arg(node, i)->dtype == TB_I64; i++)
            step->scalars[i] = tb_term(lowering, step, tb_arg(node, i));
        if (tb_calls_environment(node)) step->in[0] = tb_variable_buffer(lowering->planner, node->var);
        if (node->op == TB_OP_STEP || node->op == TB_OP_RESET) step->in[1] = tb_result(lowering, tb_arg(node, 2));
    }
}

static bool is_own(const TbLowering *lowering, const TbNode *node, TbOp op) {
    return node->op == op && !tb_facts(lowering, node)->outside;
}

/* Sums start in section -1, before any that adds to them. */
static void start_sums(TbLowering *lowering) {
    TB_EACH(node, lowering->members)
        if (is_own(lowering, node, TB_OP_ACROSS))
            tb_add_fill(lowering, node, tb_new_buffer(lowering, node), node->map == TB_MAP_ADD ? 0 : -INFINITY, NULL);
}

static void build_section(TbLowering *lowering, Exports exports) {
    int position = lowering->position;
    TB_EACH(node, lowering->members)
        if (tb_facts(lowering, node)->held && tb_facts(lowering, node)->position == position) schedule(lowering, node);
    TB_EACH(node, lowering->members) {
        const TbFacts *facts = tb_facts(lowering, node);
        if (is_own(lowering, node, TB_OP_SHIFT) && facts->position == position + 1)
            tb_add_item(lowering, tb_arg(node, 0), (TbOutput){NULL, facts->source, NULL, TB_MAP_COPY}, NULL, 0);
    }
    TB_EACH(export, exports)
        if (export.node->timed && tb_facts(lowering, export.node)->position == position)
            tb_add_step(lowering, TB_STEP_WRITE, export.node, tb_level_after(lowering, export.node))->out =
                export.array;
    tb_build_terms(lowering, connect);

    int final_level = tb_final_level(lowering);
    TB_EACH(node, lowering->members) {
        const TbFacts *facts = tb_facts(lowering, node);
        if (is_own(lowering, node, TB_OP_SHIFT) && facts->position == position && facts->needed_until > position &&
            !facts->held)
            tb_keep_carry(lowering, node, final_level);
    }
    TB_EACH(node, lowering->members) {
        const TbFacts *facts = tb_facts(lowering, node);
        if (is_own(lowering, node, TB_OP_SHIFT) && facts->position == position)
            tb_overwrite(lowering, facts->source, tb_arg(node, 1), final_level);
    }
}

static void build_last_section(TbLowering *lowering, Exports exports) {
    TB_EACH(export, exports)
        if (!export.node->timed) tb_add_step(lowering, TB_STEP_WRITE, export.node, 0)->out = export.array;
    TB_EACH(node, lowering->members)
        if (tb_crosses_rows(node) && !tb_facts(lowering, node)->outside)
            tb_add_step(lowering, node->op == TB_OP_ACROSS ? TB_STEP_ACROSS : TB_STEP_CONTRACT, node, 0)->out =
                tb_partials_of(lowering->planner, node);
    tb_build_terms(lowering, connect);
}

static void end_section(const TbLowering *lowering, TbKernelPlan *kernel, int direction) {
    if (!lowering->steps.count) return;
    TbSection *section = TB_NEW(TbSection, 1);
    *section = (TbSection){.direction = direction, .steps = lowering->steps};
    TB_PUSH(kernel->sections, section);
}

/* Whether a tile may be some of a segment's steps: nothing passes between steps, and nothing is written once a row. */
static bool steps_are_independent(const TbLowering *lowering, Exports exports) {
    TB_EACH(export, exports)
        if (!export.node->timed) return false;
    TB_EACH(node, lowering->members) {
        if (tb_facts(lowering, node)->outside || !node->group) continue;
        if (node->group->direction || (tb_crosses_rows(node) && !tb_arg(node, 0)->timed)) return false;
    }
    return true;
}

TbKernelPlan *tb_lower_rows(TbPlanner *planner, const TbBlock *block, int stage, const TbDomain *domain) {
    TbLowering lowering = {.planner = planner, .block = block, .stage = stage, .domain = domain};
    Exports exports = find_members(&lowering);
    if (!lowering.members.count) return NULL;
    tb_sort_members(&lowering);
    tb_hold_shared(&lowering);
    int last = find_positions(&lowering, exports);
    find_last_uses(&lowering);

    TbKernelPlan *kernel = TB_NEW(TbKernelPlan, 1);
    *kernel = (TbKernelPlan){.block = block, .domain = domain};
    tb_begin_section(&lowering, -1);
    start_sums(&lowering);
    end_section(&lowering, kernel, 0);
    for (int position = 0; position <= last; position++) {
        tb_begin_section(&lowering, position);
        build_section(&lowering, exports);
        end_section(&lowering, kernel, position % 2 ? 2 - position % 4 : 0);
    }
    tb_begin_section(&lowering, last + 1);
    build_last_section(&lowering, exports);
    end_section(&lowering, kernel, 0);

    tb_choose_tiles(planner, kernel, steps_are_independent(&lowering, exports));
    tb_end_lowering(&lowering);
    return kernel;
}
