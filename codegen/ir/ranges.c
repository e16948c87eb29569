/* Finds the values that may be NaN or infinite although all that the graph reads is finite, by the range of each.
 * Sums and products are taken not to overflow. */
#include <math.h>

#include "ir.h"

enum { LARGEST_EXPONENT = 88 };

static const TbRange ANY = {-INFINITY, INFINITY, false};

/* The finite values of `a` and `b` both. */
static TbRange either(TbRange a, TbRange b) {
    return (TbRange){fmin(a.low, b.low), fmax(a.high, b.high), a.unsafe || b.unsafe};
}

static TbRange negated(TbRange a) { return (TbRange){-a.high, -a.low, a.unsafe}; }

static TbRange sum(TbRange a, TbRange b) { return (TbRange){a.low + b.low, a.high + b.high, a.unsafe || b.unsafe}; }

/* An end that is infinite stands for large finite numbers. */
static double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

static TbRange product(TbRange a, TbRange b) {
    double ends[] = {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)};
    return (TbRange){fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3])),
                     fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3])), a.unsafe || b.unsafe};
}

static TbRange magnitude(TbRange a) { return (TbRange){fmax(0, fmax(a.low, -a.high)), fmax(a.high, -a.low), a.unsafe}; }

static TbRange inverse(TbRange a) {
    return a.low > 0 || a.high < 0 ? (TbRange){1 / a.high, 1 / a.low, a.unsafe} : (TbRange){ANY.low, ANY.high, true};
}

/* If it is x less the largest of some of its elements, as softmax begins, that reduction. */
static const TbNode *peak_taken_from(const TbNode *node) {
    if (!tb_is_map(node, TB_MAP_SUB)) return NULL;
    const TbNode *peak = tb_arg(node, 1);
    while (peak->op == TB_OP_VIEW || tb_is_map(peak, TB_MAP_DETACH)) peak = tb_arg(peak, 0);
    return peak->op == TB_OP_REDUCE && peak->map == TB_MAP_MAX && tb_arg(peak, 0) == tb_arg(node, 0) ? peak : NULL;
}

static TbRange of_map(const TbNode *node, const TbRange *ranges) {
    TbRange a = ranges[tb_arg(node, 0)->id], b = ranges[tb_arg(node, node->args.count > 1)->id];
    bool unsafe = a.unsafe || b.unsafe;
    switch (node->map) {
    case TB_MAP_COPY:
    case TB_MAP_DETACH:
    case TB_MAP_CAST: return a;
    case TB_MAP_NEG: return negated(a);
    case TB_MAP_ADD: return sum(a, b);
    case TB_MAP_SUB: return peak_taken_from(node) ? (TbRange){ANY.low, 0, unsafe} : sum(a, negated(b));
    case TB_MAP_MUL: return tb_arg(node, 0) == tb_arg(node, 1) ? product(magnitude(a), magnitude(a)) : product(a, b);
    case TB_MAP_DIV: return product(a, inverse(b));
    case TB_MAP_MIN: return (TbRange){fmin(a.low, b.low), fmin(a.high, b.high), unsafe};
    case TB_MAP_MAX: return (TbRange){fmax(a.low, b.low), fmax(a.high, b.high), unsafe};
    case TB_MAP_LT:
    case TB_MAP_LE:
    case TB_MAP_EQ: return (TbRange){0, 1, false};
    case TB_MAP_WHERE: return either(b, ranges[tb_arg(node, 2)->id]);
    case TB_MAP_ABS: return magnitude(a);
    case TB_MAP_FLOOR: return (TbRange){floor(a.low), a.high, unsafe};
    case TB_MAP_SQRT: return (TbRange){sqrt(fmax(a.low, 0)), sqrt(fmax(a.high, 0)), unsafe || a.low < 0};
    case TB_MAP_EXP:
        return (TbRange){a.low < -LARGEST_EXPONENT + 1 ? 0 : exp(a.low), exp(a.high),
                         unsafe || a.high > LARGEST_EXPONENT};
    case TB_MAP_LOG: return a.low > 0 ? (TbRange){log(a.low), log(a.high), unsafe} : (TbRange){ANY.low, ANY.high, true};
    case TB_MAP_SIGMOID: return (TbRange){0, 1, unsafe};
    case TB_MAP_SIN:
    case TB_MAP_COS:
    case TB_MAP_TANH:
    case TB_MAP_ERF: return (TbRange){-1, 1, unsafe};
    default: return (TbRange){ANY.low, ANY.high, true};
    }
}

/* Of one or more terms. */
static TbRange total(TbRange a) { return product(a, (TbRange){1, INFINITY, false}); }

static TbRange of_sum(const TbNode *node, const TbRange *ranges) {
    const TbNode *terms = tb_arg(node, 0);
    const TbNode *peak = tb_is_map(terms, TB_MAP_EXP) ? peak_taken_from(tb_arg(terms, 0)) : NULL;
    bool holds_one = peak && peak->k == node->k && peak->n == node->n;
    return holds_one ? (TbRange){1, node->k, ranges[terms->id].unsafe} : total(ranges[terms->id]);
}

static TbRange range_of(const TbNode *node, const TbRange *ranges) {
    if (node->dtype == TB_I32 || (node->var && node->var->role == TB_ROLE_PARAMETER)) return ANY; /* updated or not */
    switch (node->op) {
    case TB_OP_CONST:
        return isfinite(node->number) ? (TbRange){node->number, node->number, false}
                                      : (TbRange){ANY.low, ANY.high, true};
    case TB_OP_RANDOM: return (TbRange){0x1p-24, 1 - 0x1p-24, false};
    case TB_OP_MAP: return of_map(node, ranges);
    case TB_OP_REDUCE:
    case TB_OP_BATCH_REDUCE: return node->map == TB_MAP_ADD ? of_sum(node, ranges) : ranges[tb_arg(node, 0)->id];
    case TB_OP_VIEW:
    case TB_OP_GATHER:
    case TB_OP_LAST: return ranges[tb_arg(node, 0)->id];
    default: break;
    }
    TbRange range = ANY;
    if (!tb_calls_environment(node) && node->op != TB_OP_SHUFFLE && node->op != TB_OP_TAKE)
        TB_EACH(arg, node->args) range.unsafe |= ranges[arg->id].unsafe;
    return range;
}

/* A shift learns of its source a round later. */
const TbRange *tb_find_ranges(const TbGraph *graph) {
    TbRange *ranges = TB_NEW(TbRange, graph->nodes.count);
    for (bool again = true; again;) {
        again = false;
        TB_EACH(node, graph->nodes) ranges[node->id] = range_of(node, ranges);
        TB_EACH(node, graph->nodes)
            if (node->op == TB_OP_SHIFT) again |= range_of(node, ranges).unsafe != ranges[node->id].unsafe;
    }
    return ranges;
}
