/* It goes by the indices that a node reads, and not by how its views were written. Windows differ along some axes, and
 * their terms along others. Where one of each runs along the same line of the source, a kernel slides. */
#include "sliding.h"

enum { DOWN, ACROSS, NONE = -1 };

static bool gives(const TbView *view, const int *indices) {
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->stride[axis] < 0) return false;
    for (int i = 0, count = (int)tb_shape_size(view->shape); i < count; i++)
        if (indices[i] < 0 || tb_view_index(view, i) != indices[i]) return false;
    return true;
}

static bool fit_shape(const int *indices, TbShape shape, TbView *view) {
    *view = tb_view_identity(shape);
    view->offset = *indices;
    for (int axis = 0; axis < shape.rank; axis++) view->stride[axis] = indices[view->stride[axis]] - *indices;
    return gives(view, indices);
}

bool tb_fit_view(const int *indices, int count, TbView *view) {
    int sizes[TB_RANK];
    TbShape shape = {0};
    for (int block = 1; block < count; block *= sizes[shape.rank++]) {
        int end = 2 * block;
        while (end < count && indices[end] - indices[end - block] == indices[block] - *indices) end += block;
        if (shape.rank == TB_RANK || count % end) return false;
        sizes[shape.rank] = end / block;
    }
    for (int axis = 0; axis < shape.rank; axis++) shape.size[axis] = sizes[shape.rank - 1 - axis];
    return fit_shape(indices, shape, view);
}

static TbShape without_ones(TbShape shape) {
    TbShape rest = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.size[axis] > 1) rest.size[rest.rank++] = shape.size[axis];
    return rest;
}

/* Which element of the value under its views a window's term is. */
static int index_read(const TbNode *node, int window, int term) {
    int after = node->op == TB_OP_MATMUL ? 1 : node->n;
    int index = (window / after * node->k + term) * after + window % after;
    for (node = tb_source_arg(node, 0); node->op == TB_OP_VIEW; node = tb_source_arg(node, 0))
        index = tb_view_index(node->views, index);
    return index;
}

/* The node's own shape tells its axes apart where they would merge, as a pool's channels and rows do. */
static bool fit_windows(const TbNode *node, TbWindows *windows) {
    int count = node->op == TB_OP_MATMUL ? node->m : tb_size(node);
    int *starts = TB_NEW(int, count), *terms = TB_NEW(int, node->k);
    for (int i = 0; i < count; i++) starts[i] = index_read(node, i, 0);
    for (int k = 0; k < node->k; k++) terms[k] = index_read(node, 0, k) - *starts;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < node->k; k++)
            if (index_read(node, i, k) != starts[i] + terms[k]) return false;
    TbShape shape = node->shape;
    shape.rank -= node->op == TB_OP_MATMUL;
    bool fits = tb_shape_size(shape) == count && fit_shape(starts, without_ones(shape), &windows->starts);
    return (fits || tb_fit_view(starts, count, &windows->starts)) && tb_fit_view(terms, node->k, &windows->terms);
}

/* For each direction, the axis of the windows and that of their terms. Either may be NONE. */
typedef struct {
    int start[2], term[2];
} Lines;

static bool is_among(const int axes[2], int axis) { return axes[DOWN] == axis || axes[ACROSS] == axis; }

/* The free axis of the terms with the longest steps of which a whole number make `stride`. */
static int term_along(const TbView *terms, const Lines *lines, int stride) {
    int best = NONE;
    for (int axis = 0; axis < terms->shape.rank; axis++) {
        int step = terms->stride[axis];
        if (!step || !stride || stride % step || is_among(lines->term, axis)) continue;
        if (best == NONE || step > terms->stride[best]) best = axis;
    }
    return best;
}

/* A product slides along its last two axes. A reduction's channels may come after its two. */
static Lines find_lines(const TbWindows *windows, bool multiplies) {
    Lines lines = {{NONE, NONE}, {NONE, NONE}};
    for (int axis = windows->starts.shape.rank - 1, line = ACROSS; axis >= 0 && line >= DOWN; axis--) {
        int term = term_along(&windows->terms, &lines, windows->starts.stride[axis]);
        if (term == NONE && !multiplies) continue;
        lines.start[line] = axis;
        lines.term[line--] = term;
    }
    return lines;
}

static bool add_axis(TbView *view, int size, int stride) {
    if (view->shape.rank == TB_RANK) return false;
    view->shape.size[view->shape.rank] = size;
    view->stride[view->shape.rank++] = stride;
    return true;
}

/* Moves the axes of `view` that are on no line to the image. Gives the places of its elements, with the lines last. */
static bool split_off(const TbView *view, const int on_lines[2], TbView *image, TbView *places) {
    *places = (TbView){.shape = view->shape};
    int stride = 1;
    for (int line = ACROSS; line >= DOWN; line--) {
        if (on_lines[line] == NONE) continue;
        places->stride[on_lines[line]] = stride;
        stride *= view->shape.size[on_lines[line]];
    }
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        if (is_among(on_lines, axis)) continue;
        places->stride[axis] = stride;
        stride *= view->shape.size[axis];
    }
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (!is_among(on_lines, axis) && !add_axis(image, view->shape.size[axis], view->stride[axis])) return false;
    return true;
}

static bool add_line(const TbWindows *windows, const Lines *lines, int line, TbSliding *sliding) {
    int start = lines->start[line], term = lines->term[line];
    int apart = start == NONE ? 1 : windows->starts.stride[start],
        step = term == NONE ? apart : windows->terms.stride[term];
    sliding->count[line] = start == NONE ? 1 : windows->starts.shape.size[start];
    sliding->kernel[line] = term == NONE ? 1 : windows->terms.shape.size[term];
    sliding->stride[line] = term == NONE ? 1 : apart / step;
    return add_axis(&sliding->image, (sliding->count[line] - 1) * sliding->stride[line] + sliding->kernel[line], step);
}

/* Any rows that lie end to end are windows too. An image's overlap, or have two sides, or lie across its channels. */
static bool is_of_an_image(const TbWindows *windows, const Lines *lines, const TbSliding *sliding) {
    const int *kernel = sliding->kernel, *stride = sliding->stride;
    if (kernel[DOWN] > stride[DOWN] || kernel[ACROSS] > stride[ACROSS]) return true;
    if (kernel[DOWN] > 1 && kernel[ACROSS] > 1) return true;
    return sliding->channels > 1 && lines->start[DOWN] != NONE &&
           windows->terms.stride[0] > windows->starts.stride[lines->start[DOWN]];
}

bool tb_find_sliding(const TbNode *node, TbSliding *sliding) {
    bool multiplies = node->op == TB_OP_MATMUL;
    TbWindows windows;
    if (tb_source_arg(node, 0)->op != TB_OP_VIEW || node->transposed[0] || !fit_windows(node, &windows)) return false;
    *sliding = (TbSliding){.source = tb_source_arg(node, 0), .image.offset = windows.starts.offset};
    while (sliding->source->op == TB_OP_VIEW) sliding->source = tb_source_arg(sliding->source, 0);
    Lines lines = find_lines(&windows, multiplies);
    if (!split_off(&windows.starts, lines.start, &sliding->image, &sliding->windows) ||
        !split_off(&windows.terms, lines.term, &sliding->image, &sliding->terms) ||
        !add_line(&windows, &lines, DOWN, sliding) || !add_line(&windows, &lines, ACROSS, sliding))
        return false;
    sliding->channels = node->k / (sliding->kernel[DOWN] * sliding->kernel[ACROSS]);
    return (multiplies || sliding->channels == 1) && tb_shape_size(sliding->image.shape) <= TB_MAX_SIZE &&
           is_of_an_image(&windows, &lines, sliding);
}
