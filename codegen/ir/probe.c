/* Builds finite differences into a program, so that its gradients are checked by the kernels that really run. */
#include <string.h>

#include <tabula/probe.h>

#include "ir.h"

#define MAP(NAME, ...) TB_MAP(graph, NAME, __VA_ARGS__)
#define NUMBER(value) tb_const(graph, value, TB_SCALAR)

/* Parameters have no names while tracing, so until then a step goes by its parameter's id. */
static const char *interim_name(const TbVar *parameter) { return tb_format("%s%d", TB_PROBE_STEP, parameter->id); }

static TbHyper *find_step(const TbGraph *graph, const TbVar *parameter) {
    const char *name = interim_name(parameter);
    TB_EACH(hyper, graph->hypers)
        if (strcmp(hyper->setting.name, name) == 0) return hyper;
    return NULL;
}

static TbHyper *add_setting(TbGraph *graph, const char *name, TbSettingType type) {
    TbHyper *hyper = TB_MAKE(TbHyper, .setting = (TbSetting){.name = name, .type = type, .buffer = -1});
    TB_PUSH(graph->hypers, hyper);
    return hyper;
}

static TbNode *step_of(TbGraph *graph, const TbVar *parameter) {
    TbHyper *step = find_step(graph, parameter);
    if (!step) {
        step = add_setting(graph, interim_name(parameter), TB_SETTING_FLOAT);
        step->var = tb_var(graph, TB_F32, TB_SCALAR, TB_ROLE_SETTING);
        step->var->name = step->setting.name;
    }
    return tb_load(graph, step->var, NULL);
}

static TbNode *dot(TbGraph *graph, TbNode *a, TbNode *b) {
    return tb_reduce(graph, TB_MAP_ADD, MAP(MUL, a, b), 1, tb_size(a), TB_SCALAR);
}

static TbNode *unit(TbGraph *graph, TbNode *x) {
    return MAP(DIV, x, MAP(ADD, MAP(SQRT, dot(graph, x, x)), NUMBER(1e-18)));
}

/* Along the gradient the loss changes most, and stands out from rounding. The random part finds what the gradient
 * left out, and is too short to cancel the rest. */
static TbNode *direction(TbGraph *graph, TbNode *gradient) {
    TbNode *draw = MAP(SUB, tb_random(graph, TB_PROBE_MARK, gradient->shape, NULL), NUMBER(0.5));
    return MAP(ADD, unit(graph, gradient), MAP(MUL, unit(graph, draw), NUMBER(0.5)));
}

/* The mean of `moved` over the elements that won `largest`, which is a REDUCE or a BATCH_REDUCE. */
static TbNode *at_winners(TbGraph *graph, TbNode *largest, TbNode *moved) {
    TbNode *x = tb_arg(largest, 0), sum = *largest;
    TbNode *best = largest->op == TB_OP_REDUCE ? tb_unreduce(graph, largest, largest) : largest;
    sum.map = TB_MAP_ADD;
    TbNode *won = MAP(EQ, x, best), *winners = MAP(WHERE, won, moved, NUMBER(0));
    return MAP(DIV, tb_node(graph, sum, TB_ARGS(winners)), tb_node(graph, sum, TB_ARGS(won)));
}

/* `node` on other arguments, but making the choices that it made before. Otherwise the few elements of a large batch
 * that a step takes round a corner would swamp the quotient. */
static TbNode *on_same_branch(TbGraph *graph, TbNode *node, TbNodes moved) {
    TbNode *a = tb_arg(node, 0), *first = moved.items[0], *last = moved.items[moved.count - 1];
    if (node->op == TB_OP_WINDOW_REDUCE && node->map == TB_MAP_MAX)
        return tb_window_reduce(graph, TB_MAP_ADD, first, node->windows, tb_window_argmax(graph, a, node->windows));
    if (node->op != TB_OP_MAP && node->map == TB_MAP_MAX) return at_winners(graph, node, first);
    switch (node->op == TB_OP_MAP ? node->map : TB_MAP_COPY) {
    case TB_MAP_WHERE: return MAP(WHERE, a, moved.items[1], last);
    case TB_MAP_ABS: return MAP(WHERE, a, MAP(WHERE, MAP(EQ, a, node), first, MAP(NEG, first)), NUMBER(0));
    case TB_MAP_MIN:
    case TB_MAP_MAX:
        return MAP(WHERE, MAP(EQ, a, tb_arg(node, 1)), MAP(MUL, MAP(ADD, first, last), NUMBER(0.5)),
                   MAP(WHERE, MAP(EQ, a, node), first, last));
    default: return tb_node(graph, *node, moved.items, moved.count);
    }
}

/* The loss with each parameter changed by `how` and its entry of `moves`. Only the active nodes are computed again, so
 * whatever differentiation takes to be constant stays so. */
static TbNode *moved_loss(TbGraph *graph, TbNode *loss, TbNode *const *moves, TbMap how) {
    int count = graph->nodes.count;
    const bool *active = tb_active_nodes(graph, loss);
    TbNode **moved = TB_NEW(TbNode *, count);
    TbNodes shifts = {0};
    for (int id = 0; id < count; id++) {
        TbNode *node = moved[id] = graph->nodes.items[id];
        if (!active[id]) continue;
        if (node->var) {
            moved[id] = tb_map(graph, how, TB_ARGS(node, moves[node->var->id]));
            continue;
        }
        TbNodes args = {0};
        TB_PUSH(args, moved[tb_arg(node, 0)->id]); /* a shift's second argument comes later */
        for (int i = 1; i < node->args.count && node->op != TB_OP_SHIFT; i++) TB_PUSH(args, moved[tb_arg(node, i)->id]);
        moved[id] = on_same_branch(graph, node, args);
        if (node->op == TB_OP_SHIFT) TB_PUSH(shifts, node);
    }
    TB_EACH(shift, shifts) tb_shift_close(graph, moved[shift->id], moved[tb_arg(shift, 1)->id]);
    return tb_reshape(graph, moved[loss->id], TB_SCALAR);
}

void tb_probe_gradients(TbGraph *graph, TbNode *loss, TbGradients gradients) {
    TbNode **moves = TB_NEW(TbNode *, graph->vars.count), *predicted = NUMBER(0), *moved = NUMBER(0);
    TB_EACH(gradient, gradients) {
        /* Choosing, and not multiplying by 0, keeps one parameter's NaN from being blamed on the others. */
        TbNode *step = step_of(graph, gradient.var);
        TbNode *move = MAP(WHERE, step, MAP(MUL, step, direction(graph, gradient.value)), NUMBER(0));
        moves[gradient.var->id] = move;
        moved = MAP(ADD, moved, step);
        predicted = MAP(ADD, predicted, MAP(WHERE, step, dot(graph, gradient.value, move), NUMBER(0)));
    }
    TbNode *above = moved_loss(graph, loss, moves, TB_MAP_ADD), *below = moved_loss(graph, loss, moves, TB_MAP_SUB);
    TbNode *measured = MAP(MUL, MAP(SUB, above, below), NUMBER(0.5));
    tb_metric(graph, TB_PROBE_MOVED, moved, NULL);
    tb_metric(graph, TB_PROBE_PREDICTED, predicted, NULL);
    tb_metric(graph, TB_PROBE_MEASURED, measured, NULL);
    tb_metric(graph, TB_PROBE_MISS, MAP(ABS, MAP(SUB, measured, predicted)), NULL);
    tb_metric(graph, TB_PROBE_LOSS, MAP(ABS, loss), NULL);
}

void tb_probe_claim(TbGraph *graph, const char *claim, TbNode *error) {
    tb_metric(graph, tb_format("%s%s", TB_PROBE_CLAIM, claim), error, NULL);
}

void tb_probe_finish(TbGraph *graph) {
    TB_EACH(var, graph->vars) {
        TbHyper *step = var->role == TB_ROLE_PARAMETER ? find_step(graph, var) : NULL;
        if (step) step->setting.name = tb_format("%s%s", TB_PROBE_STEP, var->name);
    }
    add_setting(graph, TB_PROBE_MARK, TB_SETTING_BOOLEAN);
}
