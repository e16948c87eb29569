/* Lets a product read overlapping windows where they are, so that an unfolded copy is never made. */
#include "ir.h"

/* The view's axes from `first` to before `end`, without those of size 1. False if too many are left. */
static bool take_axes(const TbView *view, int first, int end, TbView *part) {
    for (int axis = first; axis < end; axis++) {
        if (view->shape.size[axis] == 1) continue;
        part->shape.size[part->shape.rank] = view->shape.size[axis];
        part->stride[part->shape.rank++] = view->stride[axis];
    }
    return part->shape.rank <= TB_WINDOW_RANK;
}

/* NULL unless the view's first axes count the windows. */
static TbWindows *as_windows(const TbView *view, int count) {
    int split = 0, counted = 1;
    while (counted < count) counted *= view->shape.size[split++];
    TbWindows *windows = TB_NEW(TbWindows, 1);
    windows->starts.offset = view->offset;
    bool fits = counted == count && take_axes(view, 0, split, &windows->starts) &&
                take_axes(view, split, view->shape.rank, &windows->terms);
    return fits ? windows : NULL;
}

void tb_absorb_windows(TbNode *product, int index) {
    bool multiplies = product->op == TB_OP_MATMUL && product->domain && index == 0;
    int count = multiplies ? product->m : product->op == TB_OP_WEIGHT_GRAD ? product->k : 1;
    const TbNode *view = tb_arg(product, index);
    if (count == 1 || view->op != TB_OP_VIEW || tb_size(view) <= tb_size(tb_arg(view, 0))) return;
    product->windows[index] = as_windows(view->views, count);
    if (product->windows[index]) product->args.items[index] = tb_arg(view, 0);
}
