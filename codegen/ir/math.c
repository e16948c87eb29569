/* Builders for operations on features. They broadcast, fold constants and merge views as they go. */
#include <math.h>

#include "ir.h"

TbNode *tb_const(TbGraph *graph, double number, TbShape shape) {
    return tb_node(graph, (TbNode){.op = TB_OP_CONST, .shape = shape, .number = number}, NULL, 0);
}

TbNode *tb_integer(TbGraph *graph, int64_t number) {
    return tb_node(graph, (TbNode){.op = TB_OP_CONST, .dtype = TB_I64, .number = (double)number}, NULL, 0);
}

TbNode *tb_iota(TbGraph *graph, TbShape shape) {
    if (tb_shape_size(shape) == 1) return tb_const(graph, 0, shape);
    return tb_node(graph, (TbNode){.op = TB_OP_IOTA, .shape = shape}, NULL, 0);
}

TbNode *tb_float(TbGraph *graph, TbNode *x) {
    if (x->dtype == TB_F32) return x;
    if (x->op == TB_OP_CONST) return tb_const(graph, x->number, TB_SCALAR);
    return tb_node(graph, (TbNode){.op = TB_OP_MAP, .map = TB_MAP_CAST}, TB_ARGS(x));
}

TbNode *tb_to_i32(TbGraph *graph, TbNode *x, TbDomain *domain) {
    if (x->dtype == TB_I32) return x;
    if (x->op == TB_OP_CONST)
        return tb_node(graph, (TbNode){.op = TB_OP_CONST, .dtype = TB_I32, .number = x->number}, NULL, 0);
    return tb_node(graph, (TbNode){.op = TB_OP_MAP, .map = TB_MAP_CAST, .dtype = TB_I32, .domain = domain}, TB_ARGS(x));
}

/* I32 prevails, since it may have rows. */
static TbDtype integer_type(const TbNode *a, const TbNode *b) {
    return a->dtype == TB_I32 || b->dtype == TB_I32 ? TB_I32 : TB_I64;
}

/* Sums, differences and products of integers and whole numbers stay exact, as does a choice between I32s. */
static TbDtype result_type(TbMap map, TbNode *const *args) {
    if (map == TB_MAP_WHERE)
        return tb_are_integers(args[1], args[2]) && integer_type(args[1], args[2]) == TB_I32 ? TB_I32 : TB_F32;
    bool exact = (map == TB_MAP_ADD || map == TB_MAP_SUB || map == TB_MAP_MUL) && tb_are_integers(args[0], args[1]);
    return exact ? integer_type(args[0], args[1]) : TB_F32;
}

static TbDomain *rows_among(TbNode *const *args, int count) {
    while (count > 1 && !args[count - 1]->domain) count--;
    return args[count - 1]->domain;
}

static TbNode *as_integer(TbGraph *graph, TbNode *x, TbDtype dtype, TbDomain *domain) {
    if (dtype == TB_I32) return tb_to_i32(graph, x, domain);
    return x->op == TB_OP_CONST ? tb_integer(graph, (int64_t)x->number) : x;
}

/* An argument that is the whole result, or NULL. No axis is lost this way, since the others are constant. */
static TbNode *shortcut(TbMap map, TbNode *const *args) {
    switch (map) {
    case TB_MAP_ADD: return tb_is_const(args[0], 0) ? args[1] : tb_is_const(args[1], 0) ? args[0] : NULL;
    case TB_MAP_SUB: return tb_is_const(args[1], 0) ? args[0] : NULL;
    case TB_MAP_MUL: return tb_is_const(args[0], 1) ? args[1] : tb_is_const(args[1], 1) ? args[0] : NULL;
    case TB_MAP_DIV:
    case TB_MAP_POW: return tb_is_const(args[1], 1) ? args[0] : NULL;
    case TB_MAP_NEG: return tb_is_map(args[0], TB_MAP_NEG) ? tb_arg(args[0], 0) : NULL;
    default: return NULL;
    }
}

static TbNode *exact_difference(TbGraph *graph, TbNode *a, TbNode *b);

TbNode *tb_map(TbGraph *graph, TbMap map, TbNode *const *args, int arg_count) {
    if (arg_count != tb_maps[map].arity) tb_bug("%s has %d arguments", tb_maps[map].name, arg_count);
    TbNode *difference = tb_maps[map].kind == TB_COMPARISON_MAP ? exact_difference(graph, args[0], args[1]) : NULL;
    if (difference) return tb_map(graph, map, TB_ARGS(difference, tb_const(graph, 0, TB_SCALAR)));
    if (map == TB_MAP_NEG && args[0]->dtype == TB_I64) return TB_MAP(graph, SUB, tb_integer(graph, 0), args[0]);
    TbNode node = {.op = TB_OP_MAP, .map = map, .dtype = result_type(map, args)};
    for (int i = 0; i < arg_count; i++) {
        TbShape so_far = node.shape;
        if (!tb_shape_broadcast(so_far, args[i]->shape, &node.shape))
            tb_fail(graph->location, "shapes %s and %s do not match in `%s`", tb_shape_text(so_far),
                    tb_shape_text(args[i]->shape), tb_maps[map].name);
    }
    TbNode *fitted[3] = {args[0], args[0], args[0]};
    double numbers[3] = {0};
    bool constant = true;
    for (int i = 0; i < arg_count; i++) {
        numbers[i] = args[i]->number;
        constant &= args[i]->op == TB_OP_CONST;
        if (node.dtype == TB_F32 || (map == TB_MAP_WHERE && i == 0))
            fitted[i] = tb_broadcast(graph, tb_float(graph, args[i]), node.shape);
        else
            fitted[i] = as_integer(graph, args[i], node.dtype, rows_among(args, arg_count));
    }
    if (constant && node.dtype != TB_F32)
        return as_integer(graph, tb_integer(graph, (int64_t)tb_map_fold(map, numbers)), node.dtype, NULL);
    if (constant) return tb_const(graph, tb_map_fold(map, numbers), node.shape);
    if (map == TB_MAP_POW && tb_is_const(fitted[1], 2)) return TB_MAP(graph, MUL, fitted[0], fitted[0]);
    if (map == TB_MAP_POW && tb_is_const(fitted[1], 0.5)) return TB_MAP(graph, SQRT, fitted[0]);
    if (map == TB_MAP_ADD && tb_is_map(fitted[1], TB_MAP_NEG))
        return TB_MAP(graph, SUB, fitted[0], tb_arg(fitted[1], 0));
    if (map == TB_MAP_ADD && tb_is_map(fitted[0], TB_MAP_NEG))
        return TB_MAP(graph, SUB, fitted[1], tb_arg(fitted[0], 0));
    TbNode *same = shortcut(map, fitted);
    if (!same) same = tb_map_in_place(graph, map, fitted, arg_count);
    return same ? same : tb_node(graph, node, fitted, arg_count);
}

static TbView *kept_views(const TbView *views, int count) {
    TbView *kept = TB_NEW(TbView, count);
    for (int i = 0; i < count; i++) {
        kept[i].shape.rank = views[i].shape.rank;
        kept[i].offset = views[i].offset;
        for (int axis = 0; axis < views[i].shape.rank; axis++) {
            kept[i].shape.size[axis] = views[i].shape.size[axis];
            kept[i].stride[axis] = views[i].shape.size[axis] > 1 ? views[i].stride[axis] : 0;
        }
    }
    return kept;
}

TbNode *tb_view(TbGraph *graph, TbNode *x, TbView view) {
    if (tb_view_is_identity(&view, tb_size(x)) && tb_shape_equal(view.shape, x->shape)) return x;
    x = tb_float(graph, x);
    if (x->op == TB_OP_CONST) return tb_const(graph, x->number, view.shape);
    if (x->op == TB_OP_VIEW) {
        TbView both;
        if (tb_view_is_identity(x->views, tb_size(tb_arg(x, 0)))) return tb_view(graph, tb_arg(x, 0), view);
        if (tb_view_compose(&view, x->views, &both)) return tb_view(graph, tb_arg(x, 0), both);
    }
    return tb_node(graph, (TbNode){.op = TB_OP_VIEW, .shape = view.shape, .views = kept_views(&view, 1)}, TB_ARGS(x));
}

TbNode *tb_reshape(TbGraph *graph, TbNode *x, TbShape shape) {
    if (tb_shape_size(shape) != tb_size(x))
        tb_fail(graph->location, "cannot reshape %s to %s", tb_shape_text(x->shape), tb_shape_text(shape));
    return tb_view(graph, x, tb_view_identity(shape));
}

TbNode *tb_broadcast(TbGraph *graph, TbNode *x, TbShape shape) {
    return tb_view(graph, x, tb_view_broadcast(x->shape, shape));
}

TbNode *tb_join(TbGraph *graph, TbShape shape, TbNode *const *parts, const TbView *views, int count) {
    if (count == 1 && tb_view_is_identity(views, tb_shape_size(shape))) return tb_reshape(graph, parts[0], shape);
    TbNodes floats = {0};
    for (int i = 0; i < count; i++) TB_PUSH(floats, tb_float(graph, parts[i]));
    TbNode join = {.op = TB_OP_JOIN, .shape = shape, .views = kept_views(views, count)};
    return tb_node(graph, join, floats.items, count);
}

bool tb_has_gaps(const TbNode *join) {
    int covered = 0;
    TB_EACH(part, join->args) covered += tb_size(part);
    return covered < tb_size(join);
}

TbNode *tb_reduce(TbGraph *graph, TbMap map, TbNode *x, int m, int k, TbShape shape) {
    if (k == 1) return tb_reshape(graph, x, shape);
    if (x->op == TB_OP_CONST) return tb_const(graph, map == TB_MAP_ADD ? x->number * k : x->number, shape);
    TbNode reduce = {.op = TB_OP_REDUCE, .map = map, .shape = shape, .m = m, .k = k, .n = tb_size(x) / (m * k)};
    return tb_node(graph, reduce, TB_ARGS(x));
}

TbNode *tb_unreduce(TbGraph *graph, const TbNode *reduce, TbNode *x) {
    TbView repeat = {{3, {reduce->m, reduce->k, reduce->n}}, 0, {reduce->n, 0, 1}};
    return tb_reshape(graph, tb_view(graph, x, repeat), tb_arg(reduce, 0)->shape);
}

/* Without rows there are no lanes to fill, so the sums double in reach, and all of them at once. */
TbNode *tb_prefix_sum(TbGraph *graph, TbNode *x, int m, int k, bool reversed) {
    int n = tb_size(x) / (m * k);
    x = tb_float(graph, x);
    TbNode sums = {.op = TB_OP_PREFIX_SUM, .shape = x->shape, .m = m, .k = k, .n = n, .transposed = {reversed}};
    if (x->domain && k > 1) return tb_node(graph, sums, TB_ARGS(x));
    for (int reach = 1; reach < k; reach *= 2) {
        TbView near = {{2, {m, (k - reach) * n}}, 0, {k * n, 1}}, far = near;
        far.offset = reach * n;
        TbNode *moved = tb_view(graph, x, reversed ? far : near);
        x = TB_MAP(graph, ADD, x, tb_join(graph, x->shape, &moved, reversed ? &near : &far, 1));
    }
    return x;
}

/* The matrix under `x` if `x` is its transpose, which a matmul can read in place. Otherwise NULL. */
static TbNode *under_transpose(TbNode *x) {
    if (x->op != TB_OP_VIEW || x->shape.rank != 2 || x->views->offset) return NULL;
    TbShape swapped = {2, {x->shape.size[1], x->shape.size[0]}};
    TbView identity = tb_view_identity(swapped);
    bool strides = x->views->stride[0] == identity.stride[1] && x->views->stride[1] == identity.stride[0];
    return strides && tb_shape_equal(tb_arg(x, 0)->shape, swapped) ? tb_arg(x, 0) : NULL;
}

/* `a` is [..., k], or [k, m] when transposed, which it cannot be if it has rows. `b` is [k, n], or [n, k]. */
TbNode *tb_matmul(TbGraph *graph, TbNode *a, TbNode *b, bool a_transposed, bool b_transposed) {
    if (b->domain || b->shape.rank != 2 || !a->shape.rank || (a_transposed && (a->domain || a->shape.rank != 2)))
        tb_bug("a matmul of %s and %s was not brought to its plain form", tb_shape_text(a->shape),
               tb_shape_text(b->shape));
    TbNode node = {.op = TB_OP_MATMUL, .shape = a->shape, .transposed = {a_transposed, b_transposed}};
    node.k = a->shape.size[a_transposed ? 0 : a->shape.rank - 1];
    node.m = tb_size(a) / node.k;
    node.n = b->shape.size[!b_transposed];
    if (node.k != b->shape.size[b_transposed])
        tb_fail(graph->location, "shapes %s and %s do not match in `matmul`", tb_shape_text(a->shape),
                tb_shape_text(b->shape));
    if (a_transposed) node.shape.size[0] = node.m;
    node.shape.size[node.shape.rank - 1] = node.n;
    TbNode *args[] = {a, b};
    for (int i = 0; i < 2; i++) {
        TbNode *matrix = args[i]->domain ? NULL : under_transpose(args[i]);
        if (matrix) args[i] = matrix;
        node.transposed[i] ^= matrix != NULL;
    }
    return tb_node(graph, node, args, 2);
}

bool tb_views_constant(const TbNode *x) {
    while (x->op == TB_OP_VIEW || tb_is_map(x, TB_MAP_DETACH)) x = tb_arg(x, 0);
    return x->op == TB_OP_CONST;
}

static bool is_number(const TbNode *x) { return x->op == TB_OP_CONST && !x->shape.rank && fabs(x->number) < 0x1p53; }

static bool is_whole(const TbNode *x) { return x->dtype != TB_F32 || (is_number(x) && x->number == floor(x->number)); }

bool tb_are_integers(const TbNode *a, const TbNode *b) {
    return (a->dtype != TB_F32 || b->dtype != TB_F32) && is_whole(a) && is_whole(b);
}

/* a - b with its true sign, if one is a counter and the other is too, or is a number. Otherwise NULL. */
static TbNode *exact_difference(TbGraph *graph, TbNode *a, TbNode *b) {
    if (tb_are_integers(a, b)) return tb_float(graph, TB_MAP(graph, SUB, a, b));
    if (is_number(a) && b->dtype == TB_I64) return TB_MAP(graph, NEG, exact_difference(graph, b, a));
    if (a->dtype != TB_I64 || !is_number(b)) return NULL;
    TbNode *past = exact_difference(graph, a, tb_const(graph, floor(b->number), TB_SCALAR));
    return TB_MAP(graph, SUB, past, tb_const(graph, 0.5, TB_SCALAR));
}

TbNode *tb_integer_quotient(TbGraph *graph, TbNode *a, TbNode *b) {
    if (tb_is_const(b, 0)) tb_fail(graph->location, "this divides a counter by 0");
    if (a->op == TB_OP_CONST && b->op == TB_OP_CONST) return tb_integer(graph, (int64_t)floor(a->number / b->number));
    TbNode quotient = {.op = TB_OP_MAP, .map = TB_MAP_DIV, .dtype = integer_type(a, b)};
    TbDomain *domain = rows_among(TB_ARGS(a, b));
    a = as_integer(graph, a, quotient.dtype, domain);
    b = as_integer(graph, b, quotient.dtype, domain);
    return tb_node(graph, quotient, TB_ARGS(a, b));
}
