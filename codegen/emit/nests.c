/* Prints indices in a nest of loops, and the products that tensor cores take as bands. */
#include "printer.h"

const char *tb_nested_index(const TbNest *nest, const TbView *view) {
    if (!nest || (view && !tb_steps_evenly(nest, view))) return tb_index_text(view);
    TbText text = {0};
    if (view && view->offset) tb_print(&text, "%d", view->offset);
    for (int axis = 0; axis < nest->rank; axis++) {
        int stride = tb_axis_stride(nest, view, axis);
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
    if (tb_view_on_tape(tape, view, &both)) return tb_format("TB_RUN(%s, %s + r)", name, tb_nested_index(nest, &both));
    return tb_format("TB_RUN(%s, (%s) %% %d * %d + (%s) / %d + r)", name, index, features, tape->layout.lane_pitch,
                     index, features);
}

static void print_cell(TbPrinter *printer, const TbNest *nest, const TbBuffer *buffer, const TbView *view,
                       const char *end) {
    const char *cell = tb_is_tape(buffer)
                           ? tb_tape_cell(printer, nest, buffer, view)
                           : tb_format("TB_CELL(%s, %s)", tb_buffer_name(printer, buffer), tb_nested_index(nest, view));
    tb_line(printer, "    [=](int batch, int r, int j, int d) -> float & { return %s; }%s", cell, end);
}

bool tb_emit_band(TbPrinter *printer, const TbStep *step) {
    const TbNode *node = step->node;
    TbBand band;
    if (!tb_find_band(printer->kernel, printer->target, step, &band)) return false;
    TbNest nest = band.nest;
    int batches = 1;
    for (int axis = nest.rank - 1; axis >= 0; axis--) {
        nest.index[axis] = axis == band.window ? "j" : "d";
        if (axis == band.window || axis == band.features) continue;
        nest.index[axis] =
            tb_format("batch%s %% %d", batches > 1 ? tb_format(" / %d", batches) : "", tb_axis_size(&nest, axis));
        batches *= tb_axis_size(&nest, axis);
    }
    const char *kind = tb_folds(step) ? "FOLD" : tb_is_reduced(&nest, node, band.window) ? "MIX" : "SCORES";
    tb_line(printer, "tb_band_matmul<TB_BAND_%s, %d, %d, %d>(tile,", kind, batches, tb_axis_size(&nest, band.window),
            tb_axis_size(&nest, band.features));
    print_cell(printer, &nest, band.a->buffer, band.a->view, ",");
    print_cell(printer, &nest, band.b->buffer, band.b->view, ",");
    TbView results = tb_results_view(node);
    print_cell(printer, &nest, step->out, &results, ");");
    return true;
}
