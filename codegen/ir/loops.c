/* Finds the time loops: the strongly connected components of each block, by Tarjan's algorithm. */
#include "ir.h"

typedef struct {
    TbBlock *block;
    int *order, *low; /* by id; an order of 0 means not yet visited */
    int visited;
    TbNodes waiting;
} Search;

static void settle_direction(TbGroup *group) {
    const TbNode *first = NULL;
    TB_EACH(node, group->nodes) {
        if (tb_crosses_rows(node) && group->nodes.count > 1)
            tb_fail(node->location,
                    "this reduces over the whole batch, but it is part of a policy or recurrence that runs "
                    "a step at a time; to reduce features, name an axis, as in x:sum(-1)");
        if (tb_spans_tiles(node) && group->nodes.count > 1)
            tb_fail(
                node->location,
                "all_agents here spans %d rows, and beyond %d it cannot lead to an action or into its own recurrence; "
                "it can still serve a critic or a loss",
                node->k * node->m, TB_MOST_TOGETHER);
        int direction = node->op == TB_OP_LAST || tb_calls_environment(node) ? 1 : node->direction;
        if (!direction) continue;
        if (first && direction != group->direction)
            tb_fail(node->location, "this recurrence needs both an earlier and a later step of itself (see %s)",
                    tb_line_text(first->location));
        first = node;
        group->direction = direction;
    }
}

static void take_group(Search *search, const TbNode *root) {
    TbGroup *group = TB_NEW(TbGroup, 1);
    for (TbNode *node = NULL; node != root;) {
        node = search->waiting.items[--search->waiting.count];
        node->group = group;
        TB_PUSH(group->nodes, node);
    }
    tb_sort_by_id(group->nodes);
    settle_direction(group);
    TB_PUSH(search->block->groups, group);
}

static void visit(Search *search, TbNode *node) {
    int *low = &search->low[node->id];
    *low = search->order[node->id] = ++search->visited;
    TB_PUSH(search->waiting, node);
    TB_EACH(arg, node->args) {
        if (arg->block != search->block) continue;
        if (!search->order[arg->id]) visit(search, arg);
        if (!arg->group) *low = tb_smaller(*low, search->low[arg->id]);
    }
    if (*low == search->order[node->id]) take_group(search, node);
}

void tb_find_loops(TbGraph *graph) {
    if (graph->for_bf16) tb_find_loops(graph->for_bf16);
    Search search = {.order = TB_NEW(int, graph->nodes.count), .low = TB_NEW(int, graph->nodes.count)};
    TB_EACH(block, graph->blocks) {
        search.block = block;
        TB_EACH(node, block->nodes)
            if (!search.order[node->id]) visit(&search, node);
    }
}
