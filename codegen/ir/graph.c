/* Making nodes, and the program around them: variables, blocks, loops and entries. */
#include <math.h>
#include <string.h>

#include "ir.h"

enum { BUCKETS = 1 << 14, MOST_TURNS = 1 << 20, MOST_VARIABLES = 10000, MOST_BLOCKS = 10000, MANY_TERMS = 1024 };

static TbVar *own_var(TbGraph *graph, const char *name, TbDtype dtype, TbRole role) {
    TbVar *var = tb_var(graph, dtype, TB_SCALAR, role);
    var->name = name;
    return var;
}

TbGraph *tb_graph_new(void) {
    TbGraph *graph = TB_NEW(TbGraph, 1);
    graph->buckets = TB_NEW(TbNode *, BUCKETS);
    graph->iteration = own_var(graph, "run.iteration", TB_I64, TB_ROLE_ITERATION);
    graph->iterations = own_var(graph, "run.iterations", TB_I64, TB_ROLE_ITERATIONS);
    graph->seed = own_var(graph, "run.seed", TB_I64, TB_ROLE_SEED);
    graph->greedy = own_var(graph, "evaluate.greedy", TB_F32, TB_ROLE_GREEDY);
    graph->round = own_var(graph, "evaluate.round", TB_I64, TB_ROLE_NONE);
    return graph;
}

TbGraph *tb_graph_without_nodes(const TbGraph *graph) {
    TbGraph *copy = TB_NEW(TbGraph, 1);
    *copy = *graph;
    copy->nodes = (TbNodes){0};
    copy->buckets = TB_NEW(TbNode *, BUCKETS);
    copy->blocks.items = TB_NEW(TbBlock *, graph->blocks.count);
    TB_EACH(block, graph->blocks) {
        copy->blocks.items[block_at] = TB_NEW(TbBlock, 1);
        *copy->blocks.items[block_at] = (TbBlock){.id = block->id, .entry = block->entry, .loop = block->loop};
    }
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
    for (int i = 0; i < a->args.count; i++)
        if (tb_arg(a, i) != tb_arg(b, i) || (a->views && memcmp(&a->views[i], &b->views[i], sizeof(TbView)) != 0))
            return false;
    return a->op != TB_OP_SHIFT;
}

/* Gives `node` the union of its arguments' implicit axes. */
static void inherit_axes(TbGraph *graph, TbNode *node) {
    TB_EACH(arg, node->args) {
        if (arg->domain && node->domain && arg->domain != node->domain)
            tb_fail(graph->place,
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
    if (!tb_crosses_rows(&node) && node.op != TB_OP_LAST && node.op != TB_OP_GATHER && node.op != TB_OP_SHUFFLE)
        inherit_axes(graph, &node);
    if (tb_shape_size(node.shape) > TB_MAX_SIZE)
        tb_fail(graph->place, "a value of shape %s is too large: the limit is %d elements", tb_shape_text(node.shape),
                TB_MAX_SIZE);
    node.block = node.op == TB_OP_CONST ? NULL : graph->block;
    node.guard = node.timed ? graph->guard : NULL;

    TbNode **head = bucket(graph, &node);
    for (TbNode *known = *head; known; known = known->next_in_bucket)
        if (same_node(known, &node)) return known;
    if (graph->nodes.count == TB_MAX_NODES)
        tb_fail(graph->place, "the spec unrolls to more than %d operations; a Lua loop is traced once for each turn",
                TB_MAX_NODES);

    TbNode *made = TB_NEW(TbNode, 1);
    *made = node;
    made->id = graph->nodes.count;
    made->chain = 1;
    TB_EACH(arg, made->args) made->chain = tb_larger(made->chain, arg->chain + 1);
    made->place = graph->place;
    made->adjoint = graph->adjoint;
    made->next_in_bucket = *head;
    *head = made;
    TB_PUSH(graph->nodes, made);
    if (made->block) TB_PUSH(made->block->nodes, made);
    return made;
}

/* Passes follow a chain by recursion, so it must fit the stack. */
static void check_chain(const TbNode *node) {
    if (node->chain > TB_MAX_CHAIN)
        tb_fail(node->place,
                "this is the end of a chain of more than %d operations, gradients included; a Lua loop is traced once "
                "for each turn",
                TB_MAX_CHAIN);
}

static TbNode *copy_formula(TbGraph *graph, TbNode *node, TbNode **copies) {
    check_chain(node);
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
    if (node->op == TB_OP_CONST || node->block == graph->block) return node;
    bool from_another_entry = node->block && graph->block && node->block->entry != graph->block->entry;
    if (!node->block || (from_another_entry && is_of_settings(node)))
        return copy_formula(graph, node, TB_NEW(TbNode *, node->id + 1));
    if (!graph->block || node->block->entry != graph->block->entry)
        tb_fail(graph->place, "a value made at line %d, while `%s` was traced, is used outside it; keep it in a Var",
                node->place.line, tb_entry_name(node->block->entry));
    if (node->block->loop && !node->block->loop->open)
        tb_fail(graph->place,
                "a value made at line %d escapes the loop of line %d, whose body is traced once; keep it in a Var",
                node->place.line, node->block->loop->place.line);
    return node;
}

TbVar *tb_var(TbGraph *graph, TbDtype dtype, TbShape shape, TbRole role) {
    if (tb_shape_size(shape) > TB_MAX_SIZE)
        tb_fail(graph->place, "a variable of shape %s is too large: the limit is %d elements", tb_shape_text(shape),
                TB_MAX_SIZE);
    if (graph->vars.count == MOST_VARIABLES)
        tb_fail(graph->place, "the spec makes more than %d variables", MOST_VARIABLES);
    TbVar *var = TB_NEW(TbVar, 1);
    *var = (TbVar){.id = graph->vars.count, .place = graph->place, .dtype = dtype, .shape = shape, .role = role};
    TB_PUSH(graph->vars, var);
    return var;
}

TbVar *tb_temporary(TbGraph *graph, TbShape shape) {
    TbVar *var = tb_var(graph, TB_F32, shape, TB_ROLE_NONE);
    var->name = tb_format("temporary#%d", var->id);
    var->temporary = true;
    return var;
}

static TbStore *store_of(TbBlock *block, const TbVar *var) {
    for (int i = 0; block && i < block->stores.count; i++)
        if (block->stores.items[i].var == var) return &block->stores.items[i];
    return NULL;
}

TbNode *tb_load(TbGraph *graph, TbVar *var, TbDomain *domain) {
    bool of_policy = var->role == TB_ROLE_PARAMETER || var->role == TB_ROLE_SETTING ||
                     (var->role == TB_ROLE_NONE && var->dtype == TB_F32);
    if (graph->stand_in && of_policy && !var->rows) var = graph->stand_in(graph->stand_in_context, var);
    if (var->dtype == TB_U8 || var->rows != (domain ? domain->rows : 0))
        tb_fail(graph->place, "this variable has a row for each environment, and only its rollout can read it");
    TbNode load = {.op = TB_OP_LOAD, .dtype = var->dtype, .shape = var->shape, .domain = domain, .var = var};
    load.timed = var->steps > 0;
    TbStore *store = store_of(graph->block, var);
    if (!store) return tb_node(graph, load, NULL, 0);
    if (domain) tb_bug("a variable with rows is read in the block that stored it");
    load.op = TB_OP_MAP;
    load.map = TB_MAP_DETACH;
    return tb_node(graph, load, TB_ARGS(store->value));
}

static void add_store(TbBlock *block, TbVar *var, TbNode *value) {
    TbStore *store = store_of(block, var);
    if (store) store->value = value;
    if (!store) TB_PUSH(block->stores, (TbStore){var, value});
}

void tb_store(TbGraph *graph, TbVar *var, TbNode *value) {
    if (!graph->block) tb_fail(graph->place, "a variable can be set only while `train` runs; give it an initial value");
    if (value->domain && !var->rows)
        tb_fail(graph->place,
                "a variable holds one value, and this has one for each row of a %s; reduce it first, as "
                "with mean(x)",
                value->domain->name);
    bool is_whole = value->op == TB_OP_CONST && value->number == floor(value->number) && fabs(value->number) < 0x1p63;
    if (var->dtype == TB_I64 && is_whole) value = tb_integer(graph, (int64_t)value->number);
    if (var->dtype == TB_I64 && value->dtype != TB_I64)
        tb_fail(graph->place, "a counter can be set only to sums and products of counters and whole numbers");
    if (var->dtype == TB_F32) value = tb_float(graph, value);
    TbShape both;
    if (tb_size(value) == 1) value = tb_reshape(graph, value, TB_SCALAR);
    if (!tb_shape_broadcast(value->shape, var->shape, &both) || !tb_shape_equal(both, var->shape))
        tb_fail(graph->place, "a variable of shape %s cannot be set to a value of shape %s", tb_shape_text(var->shape),
                tb_shape_text(value->shape));
    add_store(graph->block, var, tb_broadcast(graph, value, var->shape));
}

void tb_scatter(TbGraph *graph, TbVar *var, TbNode *value, TbNode *row) {
    if (store_of(graph->block, var)) tb_fail(graph->place, "this field can be written back only once in a minibatch");
    if (tb_size(value) != tb_shape_size(var->shape))
        tb_fail(graph->place, "a field of shape %s cannot be set to a value of shape %s", tb_shape_text(var->shape),
                tb_shape_text(value->shape));
    value = tb_spread(graph, value, row->domain, var->steps > 0);
    TbNode *scatter = tb_node(graph, (TbNode){.op = TB_OP_SCATTER, .shape = var->shape}, TB_ARGS(value, row));
    add_store(graph->block, var, scatter);
}

/* Its start is stored before any loop around this call. */
TbVar *tb_posted(TbGraph *graph, const char *name, TbRole role, double start) {
    TbVar *var = tb_var(graph, TB_F32, TB_SCALAR, role);
    var->name = name;
    int outside = graph->block->id;
    while (graph->blocks.items[outside]->loop) outside--;
    add_store(graph->blocks.items[outside], var, tb_const(graph, start, TB_SCALAR));
    return var;
}

static void add_to(TbGraph *graph, TbVar *var, TbNode *value) {
    tb_store(graph, var, TB_MAP(graph, ADD, tb_load(graph, var, NULL), value));
}

/* A sum of many terms also keeps what rounding took from it, and gives that back with the next. */
static void add_exactly(TbGraph *graph, TbVar *var, TbNode *value) {
    TbVar *low = tb_posted(graph, tb_format("rounding#%d", graph->vars.count), TB_ROLE_METRIC, 0);
    TbNode *before = tb_load(graph, var, NULL), *owed = TB_MAP(graph, ADD, tb_load(graph, low, NULL), value);
    TbNode *after = TB_MAP(graph, ADD, before, owed);
    tb_store(graph, low, TB_MAP(graph, SUB, owed, TB_MAP(graph, SUB, after, before)));
    tb_store(graph, var, after);
}

/* A metric is a sum over its calls. */
TbMetricSum *tb_metric(TbGraph *graph, const char *name, TbNode *value, TbNode *counts) {
    TbMetricSum *sum = NULL;
    TB_EACH(known, graph->metrics)
        if (strcmp(known->name, name) == 0) sum = known;
    if (!sum) {
        sum = TB_NEW(TbMetricSum, 1);
        *sum = (TbMetricSum){
            .var = tb_posted(graph, tb_format("metric.%s", name), TB_ROLE_METRIC, 0), .name = name, .tag = name};
        TB_PUSH(graph->metrics, sum);
    }
    if (counts) value = TB_MAP(graph, WHERE, counts, value, tb_const(graph, 0, TB_SCALAR));
    (tb_loop_turns(graph->block->loop) > MANY_TERMS ? add_exactly : add_to)(graph, sum->var, value);
    if (!counts && !tb_phase_of(graph->block->loop)) {
        sum->count += tb_loop_turns(graph->block->loop);
        return sum;
    }
    if (!sum->tally) sum->tally = tb_posted(graph, tb_format("tally.%s", name), TB_ROLE_METRIC, 0);
    add_to(graph, sum->tally, counts ? counts : tb_const(graph, 1, TB_SCALAR));
    return sum;
}

static void begin_block(TbGraph *graph, TbEntry entry, TbLoop *loop) {
    tb_settle_index_checks(graph);
    if (graph->blocks.count == MOST_BLOCKS)
        tb_fail(graph->place, "the spec unrolls to more than %d rollouts, loops and phases", MOST_BLOCKS / 2);
    graph->block = TB_NEW(TbBlock, 1);
    *graph->block = (TbBlock){.id = graph->blocks.count, .entry = entry, .loop = loop};
    TB_PUSH(graph->blocks, graph->block);
}

void tb_entry_begin(TbGraph *graph, TbEntry entry) {
    graph->draw_scope = tb_entry_name(entry);
    begin_block(graph, entry, NULL);
}

/* A second rollout in one block would read what the first stored, so each begins a block of its own. */
void tb_block_cut(TbGraph *graph) { begin_block(graph, graph->block->entry, graph->block->loop); }

static void expect_loop(const TbGraph *graph, const TbLoop *loop) {
    if (graph->block->loop != loop)
        tb_fail(graph->block->loop->place, "this loop is traced once and runs all its turns, so `break`, `goto` and "
                                           "`return` cannot leave it");
}

/* Each entry that repeats counts its calls, and its random draws follow that count. */
void tb_entry_end(TbGraph *graph) {
    TB_EACH(node, graph->nodes) check_chain(node);
    expect_loop(graph, NULL);
    tb_settle_index_checks(graph);
    TbEntry entry = graph->block->entry;
    TbVar *counter = entry == TB_ENTRY_TRAIN ? graph->iteration : graph->round;
    if (entry == TB_ENTRY_EVALUATE_START) tb_store(graph, counter, tb_integer(graph, 0));
    if (entry == TB_ENTRY_TRAIN || entry == TB_ENTRY_EVALUATE)
        tb_store(graph, counter, TB_MAP(graph, ADD, tb_load(graph, counter, NULL), tb_integer(graph, 1)));
    graph->block = NULL;
}

int64_t tb_loop_turns(const TbLoop *loop) { return loop ? loop->count * tb_loop_turns(loop->parent) : 1; }

TbNode *tb_loop_begin(TbGraph *graph, int count) {
    if (!graph->block) tb_fail(graph->place, "a traced loop can run only inside `train`");
    TbLoop *parent = graph->block->loop, *loop = TB_NEW(TbLoop, 1);
    *loop = (TbLoop){count, parent ? parent->depth + 1 : 0, 0, parent, graph->place, true};
    if (loop->depth == TB_LOOP_DEPTH) tb_fail(graph->place, "traced loops nest at most %d deep", TB_LOOP_DEPTH);
    if (tb_loop_turns(loop) > MOST_TURNS)
        tb_fail(graph->place, "this loop would run %lld times an iteration, and the limit is %d",
                (long long)tb_loop_turns(loop), MOST_TURNS);
    begin_block(graph, graph->block->entry, loop);
    return tb_node(graph, (TbNode){.op = TB_OP_INDEX, .dtype = TB_I64, .loop = loop}, NULL, 0);
}

TbNode *tb_phase_begin(TbGraph *graph, int every) {
    if (graph->block && graph->block->loop)
        tb_fail(graph->place, "a phase cannot begin inside the loop or phase of line %d",
                graph->block->loop->place.line);
    TbNode *turn = tb_loop_begin(graph, 1);
    turn->loop->every = every;
    return turn;
}

void tb_loop_end(TbGraph *graph, TbLoop *loop) {
    expect_loop(graph, loop);
    loop->open = false;
    begin_block(graph, graph->block->entry, loop->parent);
}
