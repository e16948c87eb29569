/* Runs a minibatch's block a part of its rows at a time, with the same result.
 *
 * Each sum over the rows gathers in a loop over the parts, and its TOTAL follows the loop. Rows that need such a sum,
 * as a normalised value does, need a later loop, which computes again whatever else they read. Every sum waits for the
 * last loop that it can, so the costly work is usually done once. The block's stores come after them all. */
#include "ir.h"

typedef struct {
    TbGraph *graph;
    const TbBlock *block;
    const TbDomain *whole;
    int node_count;
    int *loops_after; /* by id: 1 + the loops that must still follow the node; 0 if no store needs it */
    TbNode **totals;  /* by id, of a sum */
} Split;

static bool is_sum(const Split *split, const TbNode *node) {
    return tb_crosses_rows(node) && tb_arg(node, 0)->domain == split->whole;
}

static bool ends_a_loop(const Split *split, const TbNode *node) {
    return is_sum(split, node) || (node->op == TB_OP_SCATTER && node->domain == split->whole);
}

/* Gives the number of loops. */
static int count_loops(Split *split) {
    TbNodes changed = {0};
    int loops = 0;
    TB_EACH(store, split->block->stores) {
        split->loops_after[store.value->id] = 1;
        TB_PUSH(changed, store.value);
    }
    TB_EACH(node, changed) {
        if (node->block != split->block) continue;
        int after = split->loops_after[node->id] + ends_a_loop(split, node);
        if (after > split->block->nodes.count + 1)
            tb_fail(node->location, "a recurrence cannot reduce over the whole batch; name an axis, as in x:sum(-1)");
        loops = tb_larger(loops, after - 1);
        TB_EACH(arg, node->args) {
            if (split->loops_after[arg->id] >= after) continue;
            split->loops_after[arg->id] = after;
            TB_PUSH(changed, arg);
        }
    }
    return loops;
}

/* Which row of the whole minibatch a part's row is. */
static TbNode *whole_row(TbGraph *graph, TbNode *row) {
    const TbDomain *part = row->domain;
    int run = part->rows / part->splits;
    TbNode *index = tb_loop_index(graph, part->parts);
    TbNode *length = tb_const(graph, run, TB_SCALAR), *others = tb_const(graph, part->parts->count - 1, TB_SCALAR);
    TbNode *split = TB_MAP(graph, FLOOR, TB_MAP(graph, DIV, row, length));
    TbNode *skipped = TB_MAP(graph, ADD, TB_MAP(graph, MUL, split, others), tb_float(graph, index));
    return TB_MAP(graph, ADD, row, TB_MAP(graph, MUL, skipped, length));
}

/* Copies `roots` and what they need into the current block, with the rows of `part`. Gives the copies by id. */
static TbNode **copy_for(const Split *split, TbNodes roots, TbDomain *part) {
    TbGraph *graph = split->graph;
    TbNode **copies = TB_NEW(TbNode *, split->node_count);
    bool *needed = TB_NEW(bool, split->node_count);
    TbNodes reached = {0};
    TB_EACH(root, roots) TB_PUSH(reached, root);
    TB_EACH(node, reached) {
        if (needed[node->id]) continue;
        needed[node->id] = true;
        copies[node->id] = node;
        if (node->block == split->block && !split->totals[node->id])
            TB_EACH(arg, node->args) TB_PUSH(reached, arg);
    }
    TB_EACH(node, split->block->nodes) {
        if (!needed[node->id]) continue;
        graph->location = node->location;
        graph->adjoint = node->adjoint;
        if (split->totals[node->id]) {
            copies[node->id] = split->totals[node->id];
            continue;
        }
        TbNode copy = *node;
        TbNodes args = {0};
        if (node->domain == split->whole) copy.domain = part;
        for (int i = 0; i < (node->op == TB_OP_SHIFT ? 1 : node->args.count); i++)
            TB_PUSH(args, copies[tb_arg(node, i)->id]);
        copies[node->id] = tb_node(graph, copy, args.items, args.count);
        if (node->op == TB_OP_ROW && copy.domain == part) copies[node->id] = whole_row(graph, copies[node->id]);
    }
    graph->adjoint = NULL;
    TB_EACH(node, split->block->nodes)
        if (needed[node->id] && node->op == TB_OP_SHIFT) TB_PUSH(copies[node->id]->args, copies[tb_arg(node, 1)->id]);
    return copies;
}

static void add_loop(Split *split, const TbStores *stores, int loops_after, int parts) {
    TbGraph *graph = split->graph;
    TbNodes roots = {0};
    TB_EACH(node, split->block->nodes)
        if (split->loops_after[node->id] == loops_after && ends_a_loop(split, node)) TB_PUSH(roots, node);
    TbLocation location = graph->location;
    TbLoop *loop = tb_loop_begin(graph, parts)->loop;
    TbDomain *part = tb_domain(graph, "microbatch", split->whole->rows / parts, split->whole->steps);
    part->parent = split->whole->parent;
    part->of_steps = split->whole->of_steps;
    part->shards = split->whole->shards;
    tb_keep_together(part, split->whole->agents);
    part->spacing = split->whole->spacing;
    part->splits = tb_halvings(part->splits, part->shards);
    part->parts = loop;
    TbNode **copies = copy_for(split, roots, part);
    graph->location = location;
    TB_EACH(store, *stores)
        if (loops_after == 1 && ends_a_loop(split, store.value) && !is_sum(split, store.value))
            tb_set_store(graph->block, store.var, copies[store.value->id]);
    tb_loop_end(graph, loop);
    TB_EACH(sum, roots) {
        if (!is_sum(split, sum)) continue;
        graph->location = sum->location;
        graph->adjoint = sum->adjoint;
        TbNode total = {.op = TB_OP_TOTAL, .map = sum->map, .shape = sum->shape, .name = sum->name};
        split->totals[sum->id] = tb_node(graph, total, TB_ARGS(copies[sum->id]));
    }
    graph->adjoint = NULL;
    graph->location = location;
}

void tb_accumulate(TbGraph *graph, const TbDomain *minibatch, int parts) {
    TbBlock *block = graph->block;
    TbLocation location = graph->location;
    if (minibatch->sampler->block != block)
        tb_fail(location, "a loop with `accumulate` cannot hold another loop or a rollout, or use an Archive");
    tb_settle_dumps(graph, false);
    tb_settle_index_checks(graph);
    int count = graph->nodes.count;
    Split split = {graph, block, minibatch, count, TB_NEW(int, count), TB_NEW(TbNode *, count)};
    int loops = count_loops(&split);
    TbStores stores = tb_take_stores(block);
    tb_block_cut(graph);
    for (int loops_after = loops; loops_after > 0; loops_after--) add_loop(&split, &stores, loops_after, parts);

    TbNodes values = {0};
    TB_EACH(store, stores)
        if (store.value->domain != minibatch) TB_PUSH(values, store.value);
    TbNode **copies = copy_for(&split, values, NULL);
    TB_EACH(store, stores)
        if (store.value->domain != minibatch) tb_set_store(graph->block, store.var, copies[store.value->id]);
    graph->location = location;
}
