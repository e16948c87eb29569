/* Making nodes and variables. */
#include <stdlib.h>
#include <string.h>

#include "ir.h"

enum { BUCKETS = 1 << 16, MOST_VARIABLES = 12000 };

static TbVar *own_var(TbGraph *graph, const char *name, TbDtype dtype, TbRole role) {
    TbVar *var = tb_var(graph, dtype, TB_SCALAR, role);
    var->name = name;
    return var;
}

TbGraph *tb_graph_new(void) {
    TbGraph *graph = TB_MAKE(TbGraph, .buckets = TB_NEW(TbNode *, BUCKETS));
    graph->iteration = own_var(graph, "run.iteration", TB_I64, TB_ROLE_ITERATION);
    graph->iterations = own_var(graph, "run.iterations", TB_I64, TB_ROLE_ITERATIONS);
    graph->seed = own_var(graph, "run.seed", TB_I64, TB_ROLE_SEED);
    graph->greedy = own_var(graph, "evaluate.greedy", TB_F32, TB_ROLE_GREEDY);
    graph->round = own_var(graph, "evaluate.round", TB_I64, TB_ROLE_NONE);
    return graph;
}

TbGraph *tb_graph_without_nodes(const TbGraph *graph) {
    TbGraph *copy = TB_COPY(*graph);
    copy->nodes = (TbNodes){0};
    copy->buckets = TB_NEW(TbNode *, BUCKETS);
    copy->blocks.items = TB_NEW(TbBlock *, graph->blocks.count);
    TB_EACH(block, graph->blocks)
        copy->blocks.items[block_at] = TB_MAKE(TbBlock, .id = block->id, .entry = block->entry, .loop = block->loop);
    return copy;
}

void tb_set_environment(TbGraph *graph, const TbEnvironment *environment) {
    graph->environment = environment;
    graph->fault = own_var(graph, "run.fault", TB_I64, TB_ROLE_FAULT);
}

static uint64_t number_bits(const TbNode *node) {
    uint64_t bits;
    memcpy(&bits, &node->number, sizeof bits);
    return bits;
}

static TbNode **bucket(TbGraph *graph, const TbNode *node) {
    uint64_t hash = number_bits(node) / 1021 + (uint64_t)node->op * 64 + node->map;
    hash = hash * 31 + (uint64_t)(node->var ? node->var->id : 0);
    hash = hash * 31 + (uint64_t)(node->views ? node->views->offset : 0);
    TB_EACH(arg, node->args) hash = hash * 1000003 + (uint64_t)arg->id;
    return &graph->buckets[(hash * 0x9e3779b97f4a7c15U >> 32) % BUCKETS];
}

static bool same_node(const TbNode *a, const TbNode *b) {
    if (a->op != b->op || a->map != b->map || a->dtype != b->dtype || !tb_shape_equal(a->shape, b->shape) ||
        a->domain != b->domain || a->timed != b->timed || a->args.count != b->args.count || a->block != b->block ||
        a->guard != b->guard || number_bits(a) != number_bits(b) || a->var != b->var || a->loop != b->loop ||
        a->m != b->m || a->k != b->k || a->n != b->n || a->transposed[0] != b->transposed[0] ||
        a->transposed[1] != b->transposed[1] || a->stream != b->stream)
        return false;
    if (a->windows != b->windows &&
        (!a->windows || !b->windows || memcmp(a->windows, b->windows, sizeof(TbWindows)) != 0))
        return false;
    for (int i = 0; i < a->args.count; i++)
        if (tb_arg(a, i) != tb_arg(b, i) || (a->views && memcmp(&a->views[i], &b->views[i], sizeof(TbView)) != 0))
            return false;
    return a->op != TB_OP_SHIFT;
}

/* Gives `node` the union of its arguments' implicit axes. */
static void inherit_axes(TbGraph *graph, TbNode *node) {
    TB_EACH(arg, node->args) {
        if (arg->domain && node->domain && arg->domain != node->domain)
            tb_fail(graph->location,
                    "this mixes values of a %s (%d rows) and of %s %s (%d rows); inside a minibatch loop, read "
                    "fields from the minibatch",
                    node->domain->name, node->domain->rows,
                    !arg->domain->parent == !node->domain->parent ? "another" : "a", arg->domain->name,
                    arg->domain->rows);
        if (arg->domain) node->domain = arg->domain;
        node->timed |= arg->timed;
    }
}

TbNode *tb_node(TbGraph *graph, TbNode node, TbNode *const *args, int arg_count) {
    node.args = (TbNodes){0};
    for (int i = 0; i < arg_count; i++) TB_PUSH(node.args, args[i]);
    if (!tb_crosses_rows(&node) && !tb_ops[node.op].sets_axes) inherit_axes(graph, &node);
    if (tb_shape_size(node.shape) > TB_MAX_SIZE)
        tb_fail(graph->location, "a value of shape %s is too large: the limit is %d elements",
                tb_shape_text(node.shape), TB_MAX_SIZE);
    node.block = node.op == TB_OP_CONST ? NULL : graph->block;
    node.guard = node.timed ? graph->guard : NULL;

    TbNode **head = bucket(graph, &node);
    for (TbNode *known = *head; known; known = known->next_in_bucket)
        if (same_node(known, &node)) return known;
    if (graph->nodes.count == TB_MAX_NODES)
        tb_fail(graph->location,
                "the spec unrolls to more than %d operations; a Lua loop is traced anew each time round", TB_MAX_NODES);

    TbNode *made = TB_COPY(node);
    made->id = graph->nodes.count;
    made->chain = 1;
    TB_EACH(arg, made->args) made->chain = tb_larger(made->chain, arg->chain + 1);
    made->location = graph->location;
    made->adjoint = graph->adjoint;
    made->next_in_bucket = *head;
    *head = made;
    TB_PUSH(graph->nodes, made);
    if (made->block) TB_PUSH(made->block->nodes, made);
    return made;
}

/* Passes follow a chain by recursion, so it must fit the stack. */
void tb_check_chain(const TbNode *node) {
    if (node->chain > TB_MAX_CHAIN)
        tb_fail(node->location,
                "this is the end of a chain of more than %d operations, gradients included; a Lua loop is traced anew "
                "each time round",
                TB_MAX_CHAIN);
}

static TbNode *copy_formula(TbGraph *graph, TbNode *node, TbNode **copies) {
    tb_check_chain(node);
    if (node->op == TB_OP_CONST) return node;
    if (node->op == TB_OP_LOAD) return tb_load(graph, node->var, NULL);
    if (!copies[node->id]) {
        TbNodes args = {0};
        TB_EACH(arg, node->args) TB_PUSH(args, copy_formula(graph, arg, copies));
        copies[node->id] = tb_node(graph, *node, args.items, args.count);
    }
    return copies[node->id];
}

/* Whether it is made of settings and numbers alone, and so is the same in every entry. */
static bool is_of_settings(TbNode *root) {
    bool *seen = TB_NEW(bool, root->id + 1);
    TbNodes reached = {0};
    TB_PUSH(reached, root);
    TB_EACH(node, reached) {
        if (node->domain || node->op == TB_OP_INDEX || (node->var && node->var->role != TB_ROLE_SETTING)) return false;
        TB_EACH(arg, node->args) {
            if (!seen[arg->id]) TB_PUSH(reached, arg);
            seen[arg->id] = true;
        }
    }
    return true;
}

TbNode *tb_usable(TbGraph *graph, TbNode *node) {
    if (node->op == TB_OP_CONST || (node->block == graph->block && (node->block || !graph->stand_in))) return node;
    bool from_another_entry = node->block && graph->block && node->block->entry != graph->block->entry;
    if (!node->block || (from_another_entry && is_of_settings(node)))
        return copy_formula(graph, node, TB_NEW(TbNode *, node->id + 1));
    if (!graph->block || node->block->entry != graph->block->entry)
        tb_fail(graph->location, "a value made at %s, while `%s` was traced, is used outside it; keep it in a Var",
                tb_line_text(node->location), tb_entry_name(node->block->entry));
    if (node->block->loop && !node->block->loop->open)
        tb_fail(graph->location, "a value made at %s escapes the %s of %s, whose body is traced once; keep it in a Var",
                tb_line_text(node->location), node->block->loop->condition ? "`when`" : "loop",
                tb_line_text(node->block->loop->location));
    return node;
}

TbVar *tb_var(TbGraph *graph, TbDtype dtype, TbShape shape, TbRole role) {
    if (tb_shape_size(shape) > TB_MAX_SIZE)
        tb_fail(graph->location, "a variable of shape %s is too large: the limit is %d elements", tb_shape_text(shape),
                TB_MAX_SIZE);
    if (graph->vars.count == MOST_VARIABLES)
        tb_fail(graph->location, "the spec makes more than %d variables", MOST_VARIABLES);
    TbVar *var = TB_MAKE(TbVar, .id = graph->vars.count, .location = graph->location, .dtype = dtype, .shape = shape,
                         .role = role);
    TB_PUSH(graph->vars, var);
    return var;
}

TbVar *tb_temporary(TbGraph *graph, TbShape shape) {
    TbVar *var = tb_var(graph, TB_F32, shape, TB_ROLE_NONE);
    var->name = tb_format("temporary#%d", var->id);
    var->temporary = true;
    return var;
}

int64_t tb_trip_count(const TbLoop *loop) { return loop ? loop->count * tb_trip_count(loop->parent) : 1; }

bool tb_is_within(const TbLoop *inner, const TbLoop *outer) {
    while (inner && inner != outer) inner = inner->parent;
    return inner == outer;
}

TbNode *tb_loop_index(TbGraph *graph, TbLoop *loop) {
    return tb_node(graph, (TbNode){.op = TB_OP_INDEX, .dtype = TB_I64, .loop = loop}, NULL, 0);
}

static int by_id(const void *a, const void *b) { return (*(TbNode *const *)a)->id - (*(TbNode *const *)b)->id; }

void tb_sort_by_id(TbNodes nodes) { qsort(nodes.items, (size_t)nodes.count, sizeof(TbNode *), by_id); }

TbStore *tb_store_of(TbBlock *block, const TbVar *var) {
    const int *place = block ? TB_GET(block->store_places, int, var) : NULL;
    return place ? &block->stores.items[*place] : NULL;
}

void tb_set_store(TbBlock *block, TbVar *var, TbNode *value) {
    TbStore *store = tb_store_of(block, var);
    if (store) {
        store->value = value;
        return;
    }
    *TB_AT(block->store_places, int, var) = block->stores.count;
    TB_PUSH(block->stores, (TbStore){var, value});
}

TbStores tb_take_stores(TbBlock *block) {
    TbStores stores = block->stores;
    block->stores = (TbStores){0};
    block->store_places = (TbDict){0};
    return stores;
}

TbNode *tb_load(TbGraph *graph, TbVar *var, TbDomain *domain) {
    bool of_policy = var->role == TB_ROLE_PARAMETER || var->role == TB_ROLE_SETTING ||
                     (var->role == TB_ROLE_NONE && var->dtype == TB_F32);
    if (graph->stand_in && of_policy && !var->rows) var = graph->stand_in(graph->stand_in_context, var);
    if (var->entries) tb_fail(graph->location, "this variable is a table, which only its owner can read");
    if (var->dtype == TB_U8 || var->rows != (domain ? domain->rows : 0))
        tb_fail(graph->location, "this variable has a row for each environment, and only its rollout can read it");
    TbNode load = {.op = TB_OP_LOAD, .dtype = var->dtype, .shape = var->shape, .domain = domain, .var = var};
    load.timed = var->steps > 0;
    TbStore *store = tb_store_of(graph->block, var);
    if (!store) return tb_node(graph, load, NULL, 0);
    if (domain) tb_bug("a variable with rows is read in the block that stored it");
    load.op = TB_OP_MAP;
    load.map = TB_MAP_DETACH;
    return tb_node(graph, load, TB_ARGS(store->value));
}
