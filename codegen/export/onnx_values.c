/* Lays a value out with Slice, Transpose and Expand where those will do, and otherwise with a table of indices. */
#include "onnx_values.h"

#include <string.h>

const char *tb_onnx_number(TbOnnx *onnx, double number) { return tb_onnx_floats(onnx, "number", TB_SCALAR, &number); }

const char *tb_onnx_sizes(TbOnnx *onnx, int first, TbShape shape) {
    int64_t sizes[TB_RANK + 1] = {first};
    for (int axis = 0; axis < shape.rank; axis++) sizes[axis + 1] = shape.size[axis];
    return tb_onnx_integers(onnx, sizes, shape.rank + 1);
}

const char *tb_onnx_for_each_row(TbOnnx *onnx, const char *constant, int size) {
    const char *rows = TB_NODE_WITH("Shape", onnx->first_input, "end", {1});
    TbOnnxNode shape = {"Concat", {rows, TB_INTEGERS(size)}, .attributes = {{.name = "axis"}}};
    return TB_NODE("Expand", constant, tb_onnx_node(onnx, shape));
}

bool tb_is_permuted(TbOnnxValue value) {
    if (value.size != value.held || tb_shape_size(value.shape) != value.held) return false;
    bool *taken = TB_NEW(bool, value.size);
    for (int i = 0; i < value.size; i++) {
        if (tb_place_of(value, i) == TB_GAP || taken[tb_place_of(value, i)]) return false;
        taken[tb_place_of(value, i)] = true;
    }
    return true;
}

TbOnnxValue tb_onnx_viewed(TbOnnxValue value, const TbView *view) {
    if (tb_view_is_identity(view, value.size)) return value;
    value.size = (int)tb_shape_size(view->shape);
    int *order = TB_NEW(int, value.size);
    for (int i = 0; i < value.size; i++) order[i] = tb_place_of(value, tb_view_index(view, i));
    value.order = order;
    return value;
}

TbView tb_without_repeats(const void *elements, size_t bytes, TbShape shape) {
    TbView view = tb_view_identity(shape);
    size_t whole = bytes * (size_t)tb_shape_size(shape);
    for (int axis = 0; axis < shape.rank; axis++) {
        size_t step = bytes * (size_t)view.stride[axis], line = step * (size_t)shape.size[axis];
        bool repeats = true;
        for (const char *at = elements; step && repeats && at < (const char *)elements + whole; at += line)
            repeats = memcmp(at, at + step, line - step) == 0;
        if (repeats) view.shape.size[axis] = 1;
    }
    return view;
}

static TbOnnxValue reshaped(TbOnnx *onnx, TbOnnxValue tensor, TbShape shape) {
    if (!tb_shape_equal(tensor.shape, shape))
        tensor.name = TB_NODE("Reshape", tensor.name, tb_onnx_sizes(onnx, -1, shape));
    tensor.shape = shape;
    return tensor;
}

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

/* The view with fewest axes that gives these indices, if any does. */
static bool fit_view(const int *indices, int count, TbView *view) {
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

/* A view as a box within an array, whose axes are then put in another order. The array's last axis may be one more. */
typedef struct {
    TbShape array, box;
    int64_t starts[TB_RANK + 1], ends[TB_RANK + 1];
    TbOnnxAttribute order; /* Transpose's, and so with the batch */
} Cut;

static bool find_cut(const TbView *view, int held, Cut *cut) {
    TB_LIST(int) axes = {0};
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->stride[axis]) TB_PUSH(axes, axis);
    TB_SORT(axis, axes, -view->stride[axis]);
    *cut = (Cut){.ends = {INT64_MAX}, .order = {"perm", .count = 1}};
    for (int outer = held, i = 0; outer > 1 || i < axes.count; i++) {
        int stride = i < axes.count ? view->stride[axes.items[i]] : 1;
        if (i == TB_RANK || outer % stride) return false;
        cut->array.size[cut->array.rank++] = outer / stride;
        cut->box.size[cut->box.rank++] = i < axes.count ? view->shape.size[axes.items[i]] : 1;
        cut->starts[i + 1] = view->offset % outer / stride;
        cut->ends[i + 1] = cut->starts[i + 1] + cut->box.size[i];
        if (cut->ends[i + 1] > cut->array.size[i]) return false;
        outer = stride;
    }
    for (int axis = 0; axis < view->shape.rank; axis++)
        TB_EACH(sorted, axes)
            if (sorted == axis) cut->order.numbers[cut->order.count++] = sorted_at + 1;
    if (cut->array.rank > axes.count) cut->order.numbers[cut->order.count++] = cut->array.rank;
    return true;
}

static TbOnnxValue cut_out(TbOnnx *onnx, TbOnnxValue tensor, const Cut *cut) {
    int rank = cut->order.count;
    bool is_in_order = true;
    for (int axis = 0; axis < rank; axis++) is_in_order &= cut->order.numbers[axis] == axis;
    if (!tb_shape_equal(cut->array, cut->box)) {
        tensor.name = TB_NODE("Slice", reshaped(onnx, tensor, cut->array).name,
                              tb_onnx_integers(onnx, cut->starts, rank), tb_onnx_integers(onnx, cut->ends, rank));
        tensor.shape = cut->box;
    }
    if (is_in_order) return tensor;
    tensor = reshaped(onnx, tensor, cut->box);
    tensor.name = tb_onnx_node(onnx, (TbOnnxNode){"Transpose", {tensor.name}, .attributes = {cut->order}});
    for (int axis = 1; axis < rank; axis++) tensor.shape.size[axis - 1] = cut->box.size[cut->order.numbers[axis] - 1];
    return tensor;
}

static TbOnnxValue repeated(TbOnnx *onnx, TbOnnxValue tensor, const TbView *view) {
    TbShape once = view->shape;
    for (int axis = 0; axis < once.rank; axis++)
        if (!view->stride[axis]) once.size[axis] = 1;
    if (tb_shape_equal(once, view->shape)) return tensor;
    tensor.name = TB_NODE("Expand", reshaped(onnx, tensor, once).name, tb_onnx_sizes(onnx, 1, view->shape));
    tensor.shape = view->shape;
    return tensor;
}

/* A gap takes one more element, after the last. */
static TbOnnxValue gathered(TbOnnx *onnx, TbOnnxValue value) {
    int64_t *indices = TB_NEW(int64_t, value.size);
    bool has_gaps = false;
    for (int i = 0; i < value.size; i++) {
        has_gaps |= value.order[i] == TB_GAP;
        indices[i] = value.order[i] == TB_GAP ? value.held : value.order[i];
    }
    const char *all = reshaped(onnx, value, (TbShape){1, {value.held}}).name;
    if (has_gaps) {
        const char *fill = tb_onnx_for_each_row(onnx, tb_onnx_number(onnx, value.fill), 1);
        all = tb_onnx_node(onnx, (TbOnnxNode){"Concat", {all, fill}, .attributes = {{"axis", .numbers = {1}}}});
    }
    TbOnnxNode gather = {
        "Gather", {all, tb_onnx_integers(onnx, indices, value.size)}, .attributes = {{"axis", .numbers = {1}}}};
    return tb_onnx_tensor(tb_onnx_node(onnx, gather), (TbShape){1, {value.size}}, value.size);
}

TbOnnxValue tb_onnx_laid_out(TbOnnx *onnx, TbOnnxValue value, TbShape shape) {
    TbOnnxValue tensor = value;
    TbView view;
    Cut cut;
    if (value.order && fit_view(value.order, value.size, &view) && find_cut(&view, value.held, &cut))
        tensor = repeated(onnx, cut_out(onnx, value, &cut), &view);
    else if (value.order)
        tensor = gathered(onnx, value);
    return tb_onnx_tensor(reshaped(onnx, tensor, shape).name, shape, value.size);
}
