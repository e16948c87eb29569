/* Reads along an axis by index, and stops a run whose results depend on an index that is out of range. Such an index
 * gives zeros, and the largest of them goes to a buffer that the host looks at.
 *
 * A check waits for its block's end, when it is known which of the indexed values are masked away. */
#include <math.h>

#include "ir.h"

#define MAP(NAME, ...) TB_MAP(graph, NAME, __VA_ARGS__)
#define NUMBER(value) tb_const(graph, value, TB_SCALAR)

/* ---- Reads ---- */

/* Both arguments get all the implicit axes, since a row kernel takes them as tiles. */
static TbNode *indexed(TbGraph *graph, TbNode node, TbNode *index, TbNode *x) {
    TbDomain *domain = index->domain ? index->domain : x->domain;
    bool timed = index->timed || x->timed;
    return tb_node(graph, node, TB_ARGS(tb_spread(graph, index, domain, timed), tb_spread(graph, x, domain, timed)));
}

/* 1 where `index` is a whole number from 0 to `count` - 1. */
static TbNode *is_place(TbGraph *graph, TbNode *index, int count) {
    TbNode *least = MAP(MAX, MAP(FLOOR, index), NUMBER(0));
    return MAP(EQ, index, MAP(MIN, least, NUMBER(count - 1)));
}

/* Whether the index is 0, 1, 2 and so on. */
static bool counts_up(const TbNode *index) {
    bool reshapes = index->op == TB_OP_VIEW && tb_view_is_identity(index->views, tb_size(tb_arg(index, 0)));
    return (reshapes ? tb_arg(index, 0) : index)->op == TB_OP_IOTA;
}

/* `table` is a matrix without rows. A constant is nowhere in memory, so it takes a product with one-hot vectors. */
TbNode *tb_lookup(TbGraph *graph, TbNode *index, TbNode *table) {
    TbNode node = {.op = TB_OP_LOOKUP, .m = tb_size(index), .k = table->shape.size[0], .n = table->shape.size[1]};
    node.shape = (TbShape){2, {node.m, node.n}};
    if (index->domain && !tb_views_constant(table)) return tb_node(graph, node, TB_ARGS(index, table));
    if (counts_up(index) && node.m <= node.k) return tb_view(graph, table, tb_view_identity(node.shape));
    TbNode *column = tb_reshape(graph, index, (TbShape){2, {node.m, 1}});
    if (tb_views_constant(table))
        return tb_matmul(graph, MAP(EQ, column, tb_iota(graph, (TbShape){1, {node.k}})), table, false, false);
    return tb_reshape(graph, tb_pick(graph, tb_broadcast(graph, column, node.shape), table, 1, node.k), node.shape);
}

/* Rows read `x` where it lies, as a table whose entries have `width`. It is [m, k, n] of those. */
static TbNode *pick_from_table(TbGraph *graph, TbNode *index, TbNode *x, int k, int width) {
    int m = index->shape.size[0], n = index->shape.size[2];
    if (m * n > 1) {
        TbNode *first =
            tb_view(graph, tb_iota(graph, (TbShape){1, {m * k * n}}), (TbView){index->shape, 0, {k * n, 0, 1}});
        TbNode *entry = MAP(ADD, first, MAP(MUL, index, NUMBER(n)));
        index = MAP(WHERE, is_place(graph, index, k), entry, NUMBER(-1));
    }
    return tb_lookup(graph, index, tb_reshape(graph, x, (TbShape){2, {m * k * n, width}}));
}

TbNode *tb_pick(TbGraph *graph, TbNode *index, TbNode *x, int m, int k) {
    int n = tb_size(x) / (m * k), picks = tb_larger(tb_size(index) / (m * n), 1);
    TbShape shape = {3, {m, picks, n}};
    bool is_shared = tb_size(index) == 1, from_table = index->domain && !x->domain && !tb_views_constant(x);
    index = tb_reshape(graph, tb_float(graph, index), is_shared ? TB_SCALAR : shape);
    int width = from_table && is_shared ? n : 1;
    index = tb_broadcast(graph, index, (TbShape){3, {m, picks, n / width}});
    if (from_table) return pick_from_table(graph, index, x, k, width);
    if (tb_views_constant(x))
        return MAP(WHERE, is_place(graph, index, k), tb_view(graph, x, (TbView){.shape = shape}), NUMBER(0));
    return indexed(graph, (TbNode){.op = TB_OP_PICK, .shape = shape, .m = m, .k = k, .n = n}, index, x);
}

TbNode *tb_unpick(TbGraph *graph, const TbNode *pick, TbNode *x) {
    TbNode unpick = {.op = TB_OP_UNPICK, .shape = tb_arg(pick, 1)->shape, .m = pick->m, .k = pick->k, .n = pick->n};
    return indexed(graph, unpick, tb_arg(pick, 0), x);
}

/* ---- Checks ---- */

/* An environment is only ever given what a distribution that fits it drew. */
bool tb_is_action(const TbGraph *graph, const TbNode *node) {
    for (;; node = tb_arg(node, 0)) {
        if (TB_ANY(action, graph->actions, action == node)) return true;
        bool copies = tb_is_map(node, TB_MAP_COPY) || tb_is_map(node, TB_MAP_DETACH);
        if (!copies && node->op != TB_OP_VIEW && node->op != TB_OP_GATHER) return false;
    }
}

static const char *rule_of(TbIndexCheck check) {
    return tb_format("%s takes whole numbers from 0 to %d", check.user, check.count - 1);
}

void tb_check_index(TbGraph *graph, TbIndexCheck check) {
    check.index = tb_float(graph, check.index);
    check.location = graph->location;
    double number = check.index->number;
    if (check.index->op == TB_OP_CONST && !(number >= 0 && number < check.count && number == floor(number)))
        tb_fail(graph->location, "the index %g is out of range: %s", number, rule_of(check));
    if (check.index->op == TB_OP_CONST || !graph->block || graph->guard) return;
    TbEntry entry = graph->block->entry;
    if (entry == TB_ENTRY_TRAIN || (entry == TB_ENTRY_EVALUATE && check.index->timed))
        TB_PUSH(graph->index_checks, check);
}

/* All by id, for the nodes that the block had at its end. */
typedef struct {
    TbGraph *graph;
    TbNodes *users;
    bool *indexed; /* it may owe its value to a bad index */
    bool *known;
    TbNode **needs; /* not 0 where a result may depend on it, or NULL for everywhere */
} Uses;

static Uses find_uses(TbGraph *graph) {
    int count = graph->nodes.count;
    Uses uses = {graph, TB_NEW(TbNodes, count), TB_NEW(bool, count), TB_NEW(bool, count), TB_NEW(TbNode *, count)};
    TB_EACH(check, graph->index_checks) uses.indexed[check.result->id] = true;
    TB_EACH(node, graph->block->nodes)
        TB_EACH(arg, node->args) {
            if (!node->adjoint) TB_PUSH(uses.users[arg->id], node);
            uses.indexed[node->id] |= uses.indexed[arg->id];
        }
    TB_EACH(store, graph->block->stores) uses.known[store.value->id] = true;
    return uses;
}

static TbNode *both(TbGraph *graph, TbNode *a, TbNode *b) { return a && b ? MAP(WHERE, a, b, NUMBER(0)) : a ? a : b; }

static TbNode *need_of(Uses *uses, const TbNode *node);

/* Where `user` needs its argument number `index`. */
static TbNode *need_by(Uses *uses, const TbNode *user, int index) {
    TbGraph *graph = uses->graph;
    const TbNode *node = tb_arg(user, index);
    bool reshapes = user->op == TB_OP_VIEW && tb_view_is_identity(user->views, tb_size(node));
    if ((user->op != TB_OP_MAP && !reshapes) || user->guard) return NULL;
    TbNode *need = need_of(uses, user), *other = tb_arg(user, user->args.count == 2 && !index);
    if (reshapes) return need ? tb_reshape(graph, need, node->shape) : NULL;
    if (user->map == TB_MAP_WHERE && index)
        return both(graph, MAP(EQ, MAP(EQ, other, NUMBER(0)), NUMBER(index - 1)), need);
    bool masks = user->map == TB_MAP_MUL && other->op != TB_OP_CONST && !uses->indexed[other->id] && other->domain;
    return masks ? both(graph, MAP(SUB, NUMBER(1), MAP(EQ, other, NUMBER(0))), need) : need;
}

static TbNode *need_of(Uses *uses, const TbNode *node) {
    TbGraph *graph = uses->graph;
    if (uses->known[node->id]) return uses->needs[node->id];
    uses->known[node->id] = true;
    TbNode *any = NULL;
    TB_EACH(user, uses->users[node->id])
        TB_EACH(arg, user->args) {
            if (arg != node) continue;
            TbNode *need = need_by(uses, user, arg_at);
            if (!need) return NULL;
            any = any ? MAP(MAX, any, need) : need;
        }
    return uses->needs[node->id] = any;
}

/* The largest of the bad indices of each row and step, or minus infinity. One that is not finite counts as infinite. */
static TbNode *worst_of(Uses *uses, TbIndexCheck check) {
    TbGraph *graph = uses->graph;
    int size = tb_size(check.index);
    TbShape flat = {1, {size}};
    TbNode *index = tb_reshape(graph, check.index, flat), *need = need_of(uses, check.result);
    if (need) need = tb_reduce(graph, TB_MAP_MAX, need, size, tb_size(need) / size, flat);
    TbNode *fits = is_place(graph, index, check.count);
    TbNode *bad = both(graph, both(graph, check.valid, need), MAP(SUB, NUMBER(1), fits));
    TbNode *shown = MAP(WHERE, MAP(LT, NUMBER(-INFINITY), index), index, NUMBER(INFINITY));
    return tb_reduce(graph, TB_MAP_MAX, MAP(WHERE, bad, shown, NUMBER(-INFINITY)), 1, size, TB_SCALAR);
}

static void report(TbGraph *graph, TbIndexCheck check, TbNode *worst) {
    const char *name = tb_format("%s%d: %s", TB_INDEX_PREFIX, graph->vars.count, rule_of(check));
    if (graph->block->entry == TB_ENTRY_EVALUATE) {
        TbVar *var = tb_var(graph, TB_F32, TB_SCALAR, TB_ROLE_EVAL_INDEX);
        var->name = name, var->rows = worst->domain->rows, var->steps = worst->domain->steps;
        tb_store(graph, var, worst);
        return;
    }
    TbVar *var = tb_readback_var(graph, name, TB_ROLE_INDEX, -INFINITY);
    if (worst->domain) worst = tb_batch_reduce(graph, TB_MAP_MAX, worst);
    tb_store(graph, var, MAP(MAX, tb_load(graph, var, NULL), worst));
}

void tb_settle_index_checks(TbGraph *graph) {
    if (!graph->index_checks.count) return;
    TbLocation location = graph->location;
    Uses uses = find_uses(graph);
    TB_EACH(check, graph->index_checks) {
        graph->location = check.location;
        report(graph, check, worst_of(&uses, check));
    }
    graph->index_checks.count = 0;
    graph->location = location;
}
