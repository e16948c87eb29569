/* Arithmetic on counters, which stays exact where fp32 would round. */
#include <math.h>

#include "ir.h"

static bool is_number(const TbNode *x) { return x->op == TB_OP_CONST && !x->shape.rank && fabs(x->number) < 0x1p53; }

static bool is_whole(const TbNode *x) { return x->dtype == TB_I64 || (is_number(x) && x->number == floor(x->number)); }

bool tb_are_integers(const TbNode *a, const TbNode *b) {
    return (a->dtype == TB_I64 || b->dtype == TB_I64) && is_whole(a) && is_whole(b);
}

/* a - b with its true sign, if one is a counter and the other is too, or is a number. Otherwise NULL. */
TbNode *tb_exact_difference(TbGraph *graph, TbNode *a, TbNode *b) {
    if (tb_are_integers(a, b)) return tb_float(graph, TB_MAP(graph, SUB, a, b));
    if (is_number(a) && b->dtype == TB_I64) return TB_MAP(graph, NEG, tb_exact_difference(graph, b, a));
    if (a->dtype != TB_I64 || !is_number(b)) return NULL;
    TbNode *past = tb_exact_difference(graph, a, tb_const(graph, floor(b->number), TB_SCALAR));
    return TB_MAP(graph, SUB, past, tb_const(graph, 0.5, TB_SCALAR));
}

TbNode *tb_integer_quotient(TbGraph *graph, TbNode *a, TbNode *b) {
    if (tb_is_const(b, 0)) tb_fail(graph->place, "this divides a counter by 0");
    if (a->op == TB_OP_CONST && b->op == TB_OP_CONST) return tb_integer(graph, (int64_t)floor(a->number / b->number));
    if (a->op == TB_OP_CONST) a = tb_integer(graph, (int64_t)a->number);
    if (b->op == TB_OP_CONST) b = tb_integer(graph, (int64_t)b->number);
    return tb_node(graph, (TbNode){.op = TB_OP_MAP, .map = TB_MAP_DIV, .dtype = TB_I64}, TB_ARGS(a, b));
}
