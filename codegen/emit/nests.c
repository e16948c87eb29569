/* Splits a loop's one index into nested axes, along which its views step evenly. */
#include <string.h>

#include "printer.h"

/* Makes an axis begin at every `inner` elements. False if the axes that there are do not allow it. */
static bool cut(TbNest *nest, int inner) {
    int axis = 0;
    while (nest->inner[axis] > inner) axis++;
    if (nest->inner[axis] == inner) return true;
    if (!axis || nest->rank == TB_NEST_RANK || nest->inner[axis - 1] % inner || inner % nest->inner[axis]) return false;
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
static bool on_tape(const TbBuffer *tape, const TbView *view, TbView *both) {
    int features = tape->features / tape->window;
    TbView places = {{2, {tape->window, features}}, 0, {1, tape->layout.lane_pitch}};
    *both = places;
    if (!view || tb_view_compose(view, &places, both)) return true;
    int size = (int)tb_shape_size(view->shape);
    if (!tb_view_is_slice(view) || size % features) return false;
    TbView whole_steps = {{2, {size / features, features}}, view->offset, {features, 1}};
    return tb_view_compose(&whole_steps, &places, both);
}

static void add_access(TbNest *nest, const TbPrinter *printer, const TbBuffer *buffer, const TbView *view) {
    TbView both;
    if (tb_is_tape(buffer) && printer->kernel->along_time && on_tape(buffer, view, &both)) view = &both;
    if (view && !follow(nest, view)) nest->divides = true;
}

TbNest tb_nest_of(const TbPrinter *printer, const TbStep *step) {
    TbNest nest = {.rank = step->size > 1, .inner = {step->size, 1}};
    if (step->kind == TB_STEP_REDUCE) {
        cut(&nest, step->node->n);
        cut(&nest, step->node->k * step->node->n);
    }
    TB_EACH(expr, step->exprs) add_access(&nest, printer, expr->buffer, expr->view);
    TB_EACH(output, step->outputs) add_access(&nest, printer, output.buffer, output.view);
    return nest;
}

static int stride_of(const TbNest *nest, const TbView *view, int axis) {
    return view ? tb_view_index(view, nest->inner[axis + 1]) - view->offset : nest->inner[axis + 1];
}

int tb_shared_reads(const TbNest *nest, const TbStep *step, int axis) {
    int shared = 0;
    TB_EACH(expr, step->exprs) shared += expr->buffer && expr->varies && !stride_of(nest, expr->view, axis);
    return shared;
}

const char *tb_nested_index(const TbNest *nest, const TbView *view) {
    TbNest followed = nest ? *nest : (TbNest){0};
    if (!nest || (view && (!follow(&followed, view) || followed.rank > nest->rank))) return tb_index_text(view);
    TbText text = {0};
    if (view && view->offset) tb_print(&text, "%d", view->offset);
    for (int axis = 0; axis < nest->rank; axis++) {
        int stride = stride_of(nest, view, axis);
        if (stride) tb_print(&text, "%s%s", text.size ? " + " : "", nest->index[axis]);
        if (stride && stride != 1) tb_print(&text, " * %d", stride);
    }
    return text.size ? text.data : "0";
}

const char *tb_tape_cell(TbPrinter *printer, const TbNest *nest, const TbBuffer *tape, const TbView *view) {
    const char *name = tb_buffer_name(printer, tape), *index = tb_nested_index(nest, view);
    int features = tape->features / tape->window;
    TbView both;
    if (!printer->kernel->along_time) return tb_format("TB_RUN(%s, (%s) * LANES + r)", name, index);
    if (on_tape(tape, view, &both)) return tb_format("TB_RUN(%s, %s + r)", name, tb_nested_index(nest, &both));
    return tb_format("TB_RUN(%s, (%s) %% %d * %d + (%s) / %d + r)", name, index, features, tape->layout.lane_pitch,
                     index, features);
}
