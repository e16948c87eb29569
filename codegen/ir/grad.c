/* Reverse-mode differentiation. Each rule builds more graph, so gradients are fused like anything else.
 *
 * The backward pass visits nodes by falling id, which is against their dependencies except through a shift. So the
 * opposite of each shift is opened first and credited to the shift's source, and closed when the backward pass reaches
 * the shift.
 *
 * An adjoint may lack implicit axes of its node. It then has the same value in each row and step.
 *
 * A branch that is not taken gets an adjoint of 0, which must stay 0 even if the branch holds NaN or has an infinite
 * slope. A rule tests for that only where ranges.c cannot show it to be needless. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "ir.h"

typedef struct {
    TbGraph *graph;
    const bool *active;
    TbNodes *credits; /* by id: the terms of each node's adjoint */
    const TbRange *ranges;
    bool *always_used; /* by id: some way from it to the loss passes through no branch */
} Backward;

static bool is_parameter(const TbNode *node) {
    return node->var && node->var->role == TB_ROLE_PARAMETER && !node->var->frozen;
}

bool *tb_active_nodes(TbGraph *graph, TbNode *loss) {
    TbNodes reached = {0}, *users = TB_NEW(TbNodes, graph->nodes.count), active = {0};
    bool *seen = TB_NEW(bool, graph->nodes.count), *is_active = TB_NEW(bool, graph->nodes.count);
    TB_PUSH(reached, loss);
    seen[loss->id] = true;
    TB_EACH(node, reached) {
        if (node->op == TB_OP_SHIFT && node->args.count < 2)
            tb_fail(graph->location, "cannot take a gradient inside the recurrence of %s",
                    tb_line_text(node->location));
        is_active[node->id] = is_parameter(node);
        if (is_active[node->id]) TB_PUSH(active, node);
        for (int i = 0; i < node->args.count; i++) {
            TbNode *arg = tb_arg(node, i);
            if (!tb_passes_gradient(node, i)) continue;
            TB_PUSH(users[arg->id], node);
            if (!seen[arg->id]) TB_PUSH(reached, arg);
            seen[arg->id] = true;
        }
    }
    TB_EACH(node, active)
        TB_EACH(user, users[node->id]) {
            if (!is_active[user->id]) TB_PUSH(active, user);
            is_active[user->id] = true;
        }
    return is_active;
}

#define MAP(NAME, ...) TB_MAP(graph, NAME, __VA_ARGS__)
#define NUMBER(value) tb_const(graph, value, TB_SCALAR)

/* What argument `index` of y = map(a, b, c) is owed, given y's adjoint `dy`. Ties share, as in PyTorch. The
 * switch has no default, so that a new map does not compile without a case. */
static TbNode *map_rule(TbGraph *graph, TbNode *y, int index, TbNode *dy) {
    TbNode *a = tb_arg(y, 0), *b = tb_arg(y, y->args.count > 1), *own = index ? b : a, *other = index ? a : b;
    TbNode *zero = NUMBER(0), *one = NUMBER(1);
    switch (y->map) {
    case TB_MAP_COPY:
    case TB_MAP_ADD: return dy;
    case TB_MAP_NEG: return MAP(NEG, dy);
    case TB_MAP_SUB: return index ? MAP(NEG, dy) : dy;
    case TB_MAP_MUL: return MAP(MUL, dy, other);
    case TB_MAP_DIV: return index ? MAP(NEG, MAP(MUL, MAP(DIV, dy, b), y)) : MAP(DIV, dy, b);
    case TB_MAP_FMOD: return index ? MAP(MUL, dy, MAP(DIV, MAP(SUB, y, a), b)) : dy;
    case TB_MAP_POW:
        if (index) return MAP(WHERE, MAP(EQ, a, zero), zero, MAP(MUL, dy, MAP(MUL, y, MAP(LOG, a))));
        return MAP(WHERE, MAP(EQ, b, zero), zero, MAP(MUL, dy, MAP(MUL, b, MAP(POW, a, MAP(SUB, b, one)))));
    case TB_MAP_MIN:
    case TB_MAP_MAX: return MAP(WHERE, MAP(EQ, own, y), MAP(WHERE, MAP(EQ, a, b), MAP(MUL, dy, NUMBER(0.5)), dy), zero);
    case TB_MAP_WHERE: return index == 1 ? MAP(WHERE, a, dy, zero) : MAP(WHERE, a, zero, dy);
    case TB_MAP_ABS: return MAP(MUL, dy, MAP(SUB, MAP(LT, zero, a), MAP(LT, a, zero)));
    case TB_MAP_SQRT: return MAP(DIV, MAP(MUL, dy, NUMBER(0.5)), y);
    case TB_MAP_EXP: return MAP(MUL, dy, y);
    case TB_MAP_LOG: return MAP(DIV, dy, a);
    case TB_MAP_SIN: return MAP(MUL, dy, MAP(COS, a));
    case TB_MAP_COS: return MAP(NEG, MAP(MUL, dy, MAP(SIN, a)));
    case TB_MAP_TANH: return MAP(MUL, dy, MAP(SUB, one, MAP(MUL, y, y)));
    case TB_MAP_SIGMOID: return MAP(MUL, dy, MAP(MUL, y, MAP(SUB, one, y)));
    case TB_MAP_ERF: return MAP(MUL, dy, MAP(MUL, NUMBER(M_2_SQRTPI), MAP(EXP, MAP(NEG, MAP(MUL, a, a)))));
    case TB_MAP_DETACH:
    case TB_MAP_CAST:
    case TB_MAP_FLOOR:
    case TB_MAP_LT:
    case TB_MAP_LE:
    case TB_MAP_EQ:
    case TB_MAP_FMA:
    case TB_MAP_FNMA:
    case TB_MAP_COUNT: break;
    }
    tb_bug("%s has no gradient rule", tb_maps[y->map].name);
}

/* Whether the view sends no two elements to one of `size` places. */
static bool is_disjoint(const TbView *view, int size) {
    return tb_shape_size(view->shape) <= size && tb_view_claim(view, TB_NEW(bool, size));
}

/* The fewest layers, each of `size` elements, among which `view` can be divided so that it overlaps in none. Some of
 * its axes then count the layers, as those of a window do. Gives that view of the layers, and their number. */
static TbView layered(TbView view, int size, int *layers) {
    TbView best = view;
    *layers = INT_MAX;
    for (unsigned chosen = 0; chosen < 1U << view.shape.rank && *layers > 1; chosen++) {
        TbView within = view, apart = view;
        int count = 1;
        for (int axis = 0; axis < view.shape.rank; axis++) {
            if (!(chosen >> axis & 1)) continue;
            within.shape.size[axis] = 1;
            if ((int64_t)count * size <= TB_MAX_SIZE) apart.stride[axis] += count * size; /* else it is refused */
            count *= view.shape.size[axis];
        }
        if (count >= *layers || !is_disjoint(&within, size)) continue;
        best = apart;
        *layers = count;
    }
    return best;
}

/* Sums over the axes that the view repeats, then puts each element back where it came from, summing those that
 * came from one place. */
static TbNode *view_rule(TbGraph *graph, TbNode *y, TbNode *dy) {
    TbView view = *y->views;
    for (int axis = 0, before = 1; axis < view.shape.rank; before *= view.shape.size[axis++]) {
        int repeats = view.shape.size[axis];
        if (view.stride[axis]) continue;
        view.shape.size[axis] = 1;
        dy = tb_reduce(graph, TB_MAP_ADD, dy, before, repeats, view.shape);
    }
    TbShape shape = tb_arg(y, 0)->shape;
    int size = tb_size(tb_arg(y, 0)), layers = 1;
    view = layered(view, size, &layers);
    if (layers == 1) return tb_join(graph, shape, &dy, &view, 1);
    return tb_reduce(graph, TB_MAP_ADD, tb_join(graph, (TbShape){2, {layers, size}}, &dy, &view, 1), 1, layers, shape);
}

/* Where `dy` is 0, so is the result, if the rule is to be `wary`. */
static TbNode *unless_idle(TbGraph *graph, TbNode *dy, TbNode *owed, bool wary) {
    return wary ? MAP(WHERE, dy, owed, NUMBER(0)) : owed;
}

static TbNode *reduce_rule(TbGraph *graph, TbNode *y, TbNode *dy, bool wary) {
    if (y->map == TB_MAP_ADD) return tb_unreduce(graph, y, dy);
    TbNode *hit = MAP(EQ, tb_arg(y, 0), tb_unreduce(graph, y, y));
    TbNode *ties = tb_reduce(graph, TB_MAP_ADD, hit, y->m, y->k, y->shape);
    return MAP(MUL, hit, tb_unreduce(graph, y, unless_idle(graph, dy, MAP(DIV, dy, ties), wary)));
}

static TbNode *batch_reduce_rule(TbGraph *graph, TbNode *y, TbNode *dy, bool wary) {
    if (y->map == TB_MAP_ADD) return dy;
    TbNode *hit = MAP(EQ, tb_arg(y, 0), y);
    return MAP(MUL, hit, unless_idle(graph, dy, MAP(DIV, dy, tb_batch_reduce(graph, TB_MAP_ADD, hit)), wary));
}

static TbNode *agent_reduce_rule(TbGraph *graph, TbNode *y, TbNode *dy, bool wary) {
    dy = tb_agent_reduce(graph, TB_MAP_ADD, tb_spread(graph, dy, y->domain, y->timed), y->k, y->m);
    if (y->map == TB_MAP_ADD) return MAP(DIV, dy, NUMBER(y->n));
    TbNode *hit = MAP(EQ, tb_arg(y, 0), y), *ties = tb_agent_reduce(graph, TB_MAP_ADD, hit, y->k, y->m);
    return MAP(MUL, hit, unless_idle(graph, dy, MAP(DIV, dy, ties), wary));
}

static TbNode *matrix(TbGraph *graph, TbNode *x, int rows) {
    return tb_reshape(graph, x, (TbShape){2, {rows, tb_size(x) / rows}});
}

/* Zero for what is not finite. A view stays next to its product, which may read it in place. */
static TbNode *made_finite(TbGraph *graph, TbNode *x) {
    if (x->op == TB_OP_VIEW) return tb_view(graph, made_finite(graph, tb_arg(x, 0)), *x->views);
    return MAP(WHERE, MAP(LT, MAP(ABS, x), NUMBER(INFINITY)), x, NUMBER(0));
}

/* If the other operand is not finite where it is used, nor is the product, and `dy` or the loss shows it. */
static TbNode *matmul_rule(TbGraph *graph, TbNode *y, int index, TbNode *dy, bool wary) {
    bool a_flipped = y->transposed[0], b_flipped = y->transposed[1];
    TbNode *a = tb_arg(y, 0), *b = tb_arg(y, 1);
    if (wary) *(index ? &a : &b) = made_finite(graph, index ? a : b);
    a = matrix(graph, a, a_flipped ? y->k : y->m);
    dy = matrix(graph, dy, y->m);
    if (!index && a_flipped) return tb_matmul(graph, b, dy, b_flipped, true);
    if (!index) return tb_matmul(graph, dy, b, false, !b_flipped);
    if (!y->domain && b_flipped) return tb_matmul(graph, dy, a, true, a_flipped);
    if (!y->domain) return tb_matmul(graph, a, dy, !a_flipped, false);
    dy = tb_spread(graph, dy, y->domain, y->timed);
    return b_flipped ? tb_weight_grad(graph, dy, a, y->m) : tb_weight_grad(graph, a, dy, y->m);
}

/* A maximum owes all to the first tap that has it, as in PyTorch. */
static TbNode *windows_rule(TbGraph *graph, TbNode *y, int index, TbNode *dy, bool wary) {
    TbNode *a = tb_arg(y, 0), *b = y->args.count > 1 ? tb_arg(y, 1) : NULL;
    if (y->op == TB_OP_WEIGHT_GRAD)
        return index ? tb_window_matmul(graph, a, y->windows, dy) : tb_window_input_grad(graph, b, y->windows, dy);
    dy = tb_spread(graph, dy, y->domain, y->timed);
    if (y->op == TB_OP_WINDOW_REDUCE) {
        if (y->map == TB_MAP_MAX) b = tb_window_argmax(graph, a, y->windows);
        return tb_window_reduce(graph, TB_MAP_ADD, dy, tb_transposed_windows(y->windows, y->n), b);
    }
    if (index) return tb_window_weight_grad(graph, wary ? made_finite(graph, a) : a, y->windows, dy);
    return tb_window_input_grad(graph, dy, y->windows, wary ? made_finite(graph, b) : b);
}

static TbNode *shift_edge_rule(TbGraph *graph, TbNode *y, TbNode *dy) {
    TbNode *edge_step = NUMBER(y->direction > 0 ? 0 : y->domain->steps - 1);
    return MAP(WHERE, MAP(EQ, tb_position(graph, TB_OP_TIME, y->domain), edge_step), dy, NUMBER(0));
}

static TbNode *rule(TbGraph *graph, TbNode *y, int index, TbNode *dy, bool wary) {
    if (y->windows) return windows_rule(graph, y, index, dy, wary);
    switch (y->op) {
    case TB_OP_MAP: return unless_idle(graph, dy, map_rule(graph, y, index, dy), wary);
    case TB_OP_VIEW: return view_rule(graph, y, dy);
    case TB_OP_JOIN: return tb_view(graph, dy, y->views[index]);
    case TB_OP_REDUCE: return reduce_rule(graph, y, dy, wary);
    case TB_OP_PREFIX_SUM: return tb_prefix_sum(graph, dy, y->m, y->k, !y->transposed[0]);
    case TB_OP_BATCH_REDUCE: return batch_reduce_rule(graph, y, dy, wary);
    case TB_OP_AGENT_REDUCE: return agent_reduce_rule(graph, y, dy, wary);
    case TB_OP_MATMUL: return matmul_rule(graph, y, index, dy, wary);
    case TB_OP_WEIGHT_GRAD: return tb_matmul(graph, matrix(graph, tb_arg(y, !index), y->k), dy, false, !index);
    case TB_OP_LOOKUP: return tb_scatter_add(graph, tb_arg(y, 0), tb_spread(graph, dy, y->domain, y->timed), y->k);
    case TB_OP_SCATTER_ADD: return tb_lookup(graph, tb_arg(y, 0), dy);
    case TB_OP_PICK: return tb_unpick(graph, y, dy);
    case TB_OP_UNPICK: return tb_pick(graph, tb_arg(y, 0), dy, y->m, y->k);
    case TB_OP_HISTORY: return tb_fold(graph, tb_spread(graph, dy, y->domain, true), y->k);
    case TB_OP_FOLD:
        return tb_history(graph, tb_const(graph, 0, (TbShape){2, {y->k - 1, y->n}}),
                          tb_spread(graph, dy, y->domain, true));
    case TB_OP_SHIFT: return shift_edge_rule(graph, y, dy);
    default: tb_bug("%s has no gradient rule", tb_ops[y->op].name);
    }
}

/* Whether the rule multiplies the adjoint by something that may not be finite. */
static bool has_unsafe_slope(const Backward *backward, const TbNode *y, int index) {
    const TbRange *ranges = backward->ranges;
    if (y->op == TB_OP_MATMUL || tb_is_map(y, TB_MAP_MUL)) return ranges[tb_arg(y, !index)->id].unsafe;
    if (tb_is_map_of_kind(y, TB_LINEAR_MAP) || tb_is_map_of_kind(y, TB_CHOICE_MAP) || tb_is_map(y, TB_MAP_ABS))
        return false;
    return ranges[y->id].unsafe || (tb_is_map(y, TB_MAP_SQRT) && ranges[y->id].low == 0);
}

/* Whether it has no rows, and repeats so much that each row had best sum its own repeats, as for an image's bias. */
static bool is_widely_repeated(const TbNode *x) {
    enum { MANY = 1024, TIMES = 16 };
    return x->op == TB_OP_VIEW && !x->domain && tb_size(x) >= MANY && tb_size(x) / TIMES >= tb_size(tb_arg(x, 0));
}

static void credit(Backward *backward, TbNode *y, int index, TbNode *dy) {
    TbGraph *graph = backward->graph;
    TbNode *x = tb_arg(y, index);
    graph->adjoint = x;
    bool wary = !backward->always_used[y->id] && has_unsafe_slope(backward, y, index);
    backward->always_used[x->id] |= backward->always_used[y->id] && tb_maps[y->map].kind != TB_CHOICE_MAP;
    TbNode *owed = tb_reshape(graph, rule(graph, y, index, dy, wary), x->shape);
    bool summed = y->op == TB_OP_MATMUL || y->op == TB_OP_LOOKUP;
    if (y->domain && !summed && is_widely_repeated(x)) {
        graph->adjoint = tb_arg(x, 0);
        owed = view_rule(graph, x, owed);
        backward->always_used[tb_arg(x, 0)->id] |= backward->always_used[x->id];
        x = tb_arg(x, 0);
    }
    if (y->domain && !x->domain && !summed)
        owed = tb_batch_reduce(graph, TB_MAP_ADD, tb_spread(graph, owed, y->domain, y->timed));
    if (y->timed && x->domain && !x->timed) tb_bug("a value with rows but no steps depends on a parameter");
    TB_PUSH(backward->credits[x->id], owed);
}

/* Joins that touch different elements become one, so the gradient of a `chunk` is written once with no zeros. */
static TbNode *total(TbGraph *graph, TbNodes terms) {
    TbShape shape = terms.items[0]->shape;
    size_t size = (size_t)tb_shape_size(shape);
    TbNode *sum = tb_const(graph, 0, shape);
    TbNodes parts = {0};
    TB_LIST(TbView) views = {0};
    bool *taken = NULL;
    TB_EACH(term, terms) {
        bool disjoint = term->op == TB_OP_JOIN;
        bool *trial = disjoint ? TB_NEW(bool, size) : NULL;
        if (trial && taken) memcpy(trial, taken, size);
        for (int i = 0; disjoint && i < term->args.count; i++) disjoint = tb_view_claim(&term->views[i], trial);
        for (int i = 0; disjoint && i < term->args.count; i++) {
            TB_PUSH(parts, tb_arg(term, i));
            TB_PUSH(views, term->views[i]);
        }
        if (disjoint)
            taken = trial;
        else
            sum = MAP(ADD, sum, term);
    }
    return parts.count ? MAP(ADD, sum, tb_join(graph, shape, parts.items, views.items, parts.count)) : sum;
}

TbGradients tb_gradients(TbGraph *graph, TbNode *loss) {
    int count = graph->nodes.count;
    TbLocation location = graph->location;
    Backward backward = {graph, tb_active_nodes(graph, loss), TB_NEW(TbNodes, count), tb_find_ranges(graph),
                         TB_NEW(bool, count)};
    backward.always_used[loss->id] = true;
    TbNode **opposite = TB_NEW(TbNode *, count);
    for (int id = 0; id < count; id++) {
        TbNode *shift = graph->nodes.items[id];
        if (!backward.active[id] || shift->op != TB_OP_SHIFT || !backward.active[tb_arg(shift, 1)->id]) continue;
        graph->location = shift->location;
        graph->adjoint = tb_arg(shift, 1);
        opposite[id] = tb_shift_open(graph, tb_const(graph, 0, shift->shape), shift->domain, -shift->direction);
        TB_PUSH(backward.credits[tb_arg(shift, 1)->id], opposite[id]);
    }

    TbNodes *by_var = TB_NEW(TbNodes, graph->vars.count);
    TB_PUSH(backward.credits[loss->id], tb_const(graph, 1, loss->shape));
    for (int id = count - 1; id >= 0; id--) {
        TbNode *y = graph->nodes.items[id];
        if (!backward.active[id] || (y->op == TB_OP_VIEW && !backward.credits[id].count)) continue;
        graph->location = y->location;
        graph->adjoint = y;
        TbNode *dy = total(graph, backward.credits[id]);
        if (is_parameter(y)) TB_PUSH(by_var[y->var->id], dy);
        if (opposite[id]) tb_shift_close(graph, opposite[id], dy);
        for (int i = 0; i < (y->op == TB_OP_SHIFT ? 1 : y->args.count); i++)
            if (tb_passes_gradient(y, i) && backward.active[tb_arg(y, i)->id]) credit(&backward, y, i, dy);
    }
    graph->location = location;
    graph->adjoint = NULL;

    TbGradients gradients = {0};
    TB_EACH(var, graph->vars)
        if (by_var[var->id].count) TB_PUSH(gradients, (TbStore){var, total(graph, by_var[var->id])});
    return gradients;
}
