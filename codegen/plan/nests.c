#include "nests.h"

#include <string.h>

static bool divides(int part, int whole) { return part && whole % part == 0; }

/* Makes an axis begin at every `inner` elements. False if the axes that there are do not allow it. */
static bool cut(TbNest *nest, int inner) {
    int axis = 0;
    while (nest->inner[axis] > inner) axis++;
    if (nest->inner[axis] == inner) return true;
    if (!axis || nest->rank == TB_NEST_RANK || !divides(inner, nest->inner[axis - 1]) ||
        !divides(nest->inner[axis], inner))
        return false;
    memmove(&nest->inner[axis + 1], &nest->inner[axis], sizeof(int) * (size_t)(++nest->rank - axis));
    nest->inner[axis] = inner;
    return true;
}

/* All of the view's cuts, or none. */
static bool follow(TbNest *nest, const TbView *view) {
    TbNest trial = *nest;
    TbView simple = tb_view_simplified(view);
    for (int axis = simple.shape.rank - 1, inner = 1; axis > 0; axis--)
        if (!cut(&trial, inner *= simple.shape.size[axis])) return false;
    *nest = trial;
    return true;
}

/* Where a view of a window is on a tape whose lanes run along time. False if no view says so. */
bool tb_view_on_tape(const TbBuffer *tape, const TbView *view, TbView *both) {
    int features = tape->features / tape->window;
    TbView places = {{2, {tape->window, features}}, 0, {1, tape->layout.lane_pitch}};
    *both = places;
    if (!view || tb_view_compose(view, &places, both)) return true;
    int size = (int)tb_shape_size(view->shape);
    if (!tb_view_is_slice(view) || size % features) return false;
    TbView whole_steps = {{2, {size / features, features}}, view->offset, {features, 1}};
    return tb_view_compose(&whole_steps, &places, both);
}

static void add_access(TbNest *nest, const TbKernelPlan *kernel, const TbBuffer *buffer, const TbView *view) {
    TbView both;
    if (tb_is_tape(buffer) && kernel->along_time && tb_view_on_tape(buffer, view, &both)) view = &both;
    if (view && !follow(nest, view)) nest->divides = true;
}

TbNest tb_nest_of(const TbKernelPlan *kernel, const TbStep *step) {
    TbNest nest = {.rank = step->size > 1, .inner = {step->size, 1}};
    if (step->kind == TB_STEP_REDUCE) {
        cut(&nest, step->node->n);
        cut(&nest, step->node->k * step->node->n);
    }
    TB_EACH(expr, step->exprs) add_access(&nest, kernel, expr->buffer, expr->view);
    TB_EACH(output, step->outputs) add_access(&nest, kernel, output.buffer, output.view);
    return nest;
}

int tb_axis_stride(const TbNest *nest, const TbView *view, int axis) {
    return view ? tb_view_index(view, nest->inner[axis + 1]) - view->offset : nest->inner[axis + 1];
}

int tb_shared_reads(const TbNest *nest, const TbStep *step, int axis) {
    int shared = 0;
    TB_EACH(expr, step->exprs) shared += expr->buffer && expr->varies && !tb_axis_stride(nest, expr->view, axis);
    return shared;
}

bool tb_steps_evenly(const TbNest *nest, const TbView *view) {
    TbNest followed = *nest;
    return follow(&followed, view) && followed.rank == nest->rank;
}

/* `b` slides, or in a fold is the same all along the window. */
static bool take_factors(TbBand *band, const TbStep *step, const TbExpr *a, const TbExpr *b) {
    enum { SHORTEST = 8 }; /* window, and run of features, that is worth a tensor core */
    const TbNest *nest = &band->nest;
    int reduced = -1, window = -1, features = -1;
    TbView places;
    if (tb_is_tape(a->buffer) || tb_is_tape(b->buffer) == tb_folds(step)) return false;
    if (!tb_folds(step) && !tb_view_on_tape(b->buffer, b->view, &places)) return false;
    for (int axis = 0; axis < nest->rank; axis++) {
        if (tb_is_reduced(nest, step->node, axis) && reduced >= 0) return false;
        if (tb_is_reduced(nest, step->node, axis)) reduced = axis;
        if (!tb_folds(step) && tb_axis_stride(nest, &places, axis) == 1) window = axis;
    }
    if (tb_folds(step) && !tb_axis_stride(nest, b->view, reduced)) window = reduced;
    if (window >= 0 && window != reduced && !tb_axis_stride(nest, a->view, window)) features = reduced;
    for (int axis = 0; axis < nest->rank && window == reduced; axis++)
        if (axis != reduced && !tb_axis_stride(nest, a->view, axis)) features = axis;
    *band = (TbBand){a, b, window, features, *nest};
    return features >= 0 && tb_axis_size(nest, features) >= SHORTEST && tb_axis_size(nest, window) >= SHORTEST;
}

static bool reads_lanes(const TbExpr *expr) {
    return expr->buffer && expr->buffer->space != TB_IN_ARENA && expr->varies;
}

bool tb_find_band(const TbKernelPlan *kernel, const TbTarget *target, const TbStep *reduce, TbBand *band) {
    const TbExpr *term = reduce->scalars[0];
    if (!tb_has_tensor_cores(target) || !kernel->along_time || reduce->outputs.count) return false;
    if (reduce->node->map != TB_MAP_ADD || term->buffer || !tb_is_map(term->node, TB_MAP_MUL)) return false;
    const TbExpr *a = term->args[0], *b = term->args[1];
    if (!reads_lanes(a) || !reads_lanes(b)) return false;
    band->nest = tb_nest_of(kernel, reduce);
    return !band->nest.divides && (take_factors(band, reduce, a, b) || take_factors(band, reduce, b, a));
}
