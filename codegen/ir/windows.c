/* Operations over the windows of images. They read those in place, so no padded or unfolded copy is ever made. */
#include <math.h>

#include "ir.h"

/* Its images lie one after another, each as [height][width][channels]. */
static const TbWindows *in_order(TbWindows windows) {
    windows.offset = 0;
    windows.channel_pitch = 1;
    windows.across.pitch = windows.channels;
    windows.down.pitch = windows.across.pitch * windows.across.pixels;
    windows.image_pitch = windows.down.pitch * windows.down.pixels;
    return TB_COPY(windows);
}

static bool is_too_long(TbSlide slide) {
    return (double)slide.windows * slide.stride > TB_MAX_SIZE || (double)slide.taps * slide.dilation > TB_MAX_SIZE;
}

const TbWindows *tb_windows_of(TbGraph *graph, const TbNode *images, TbSlide down, TbSlide across) {
    const int *size = images->shape.size;
    if (is_too_long(down) || is_too_long(across) || (double)size[0] * down.windows * across.windows > TB_MAX_SIZE ||
        (double)size[3] * down.taps * across.taps > TB_MAX_SIZE)
        tb_fail(graph->location, "these windows are too large, too many or too far apart: the limit for each is %d",
                TB_MAX_SIZE);
    down.pixels = size[1];
    across.pixels = size[2];
    return in_order((TbWindows){.images = size[0], .channels = size[3], .down = down, .across = across});
}

static TbSlide exchanged(TbSlide slide) {
    int pixels = slide.pixels;
    slide.pixels = slide.windows;
    slide.windows = pixels;
    return slide;
}

const TbWindows *tb_transposed_windows(const TbWindows *windows, int channels) {
    return in_order((TbWindows){.images = windows->images,
                                .channels = channels,
                                .transposed = !windows->transposed,
                                .down = exchanged(windows->down),
                                .across = exchanged(windows->across)});
}

/* Whether it only multiplies or divides by a number that is neither tiny nor huge. */
static bool scales(const TbNode *x) {
    if (!tb_is_map(x, TB_MAP_MUL) && !tb_is_map(x, TB_MAP_DIV)) return false;
    double factor = fabs(tb_arg(x, 1)->number);
    return tb_arg(x, 1)->op == TB_OP_CONST && factor >= 0x1p-16 && factor <= 0x1p16;
}

/* The matrix is scaled in place of the images, as in `obs / 255`. That saves a pass over them, and leaves bytes exact
 * in bf16. */
TbNode *tb_window_matmul(TbGraph *graph, TbNode *x, const TbWindows *windows, TbNode *matrix) {
    TbNode *scaled = x->op == TB_OP_VIEW ? tb_arg(x, 0) : x;
    if (scales(scaled)) {
        matrix = tb_map(graph, scaled->map, TB_ARGS(matrix, tb_const(graph, tb_arg(scaled, 1)->number, TB_SCALAR)));
        x = x == scaled ? tb_arg(x, 0) : tb_view(graph, tb_arg(scaled, 0), *x->views);
    }
    TbNode node = {.op = TB_OP_MATMUL, .windows = windows, .m = tb_window_count(windows)};
    node.k = tb_taps(windows) * windows->channels;
    node.n = tb_size(matrix) / node.k;
    node.shape = (TbShape){2, {node.m, node.n}};
    return tb_node(graph, node, TB_ARGS(x, tb_reshape(graph, matrix, (TbShape){2, {node.k, node.n}})));
}

TbNode *tb_window_input_grad(TbGraph *graph, TbNode *dy, const TbWindows *windows, TbNode *matrix) {
    int taps = tb_taps(windows), channels = windows->channels, n = tb_size(matrix) / taps / channels;
    TbShape by_tap = {3, {taps, channels, n}};
    TbView swapped = {{3, {taps, n, channels}}, 0, {channels * n, 1, n}};
    matrix = tb_view(graph, tb_reshape(graph, matrix, by_tap), swapped);
    return tb_window_matmul(graph, dy, tb_transposed_windows(windows, n), matrix);
}

TbNode *tb_window_weight_grad(TbGraph *graph, TbNode *x, const TbWindows *windows, TbNode *dy) {
    TbNode node = {.op = TB_OP_WEIGHT_GRAD, .windows = windows, .k = tb_window_count(windows)};
    node.m = tb_taps(windows) * windows->channels;
    node.n = tb_size(dy) / node.k;
    node.shape = (TbShape){2, {node.m, node.n}};
    return tb_node(graph, node, TB_ARGS(x, dy));
}

static TbNode over_taps(TbOp op, TbMap map, const TbWindows *windows) {
    TbNode node = {.op = op, .map = map, .windows = windows, .m = tb_window_count(windows), .k = tb_taps(windows)};
    node.n = windows->channels;
    node.shape = (TbShape){2, {node.m, node.n}};
    return node;
}

TbNode *tb_window_reduce(TbGraph *graph, TbMap map, TbNode *x, const TbWindows *windows, TbNode *chosen) {
    return tb_node(graph, over_taps(TB_OP_WINDOW_REDUCE, map, windows), (TbNode *[]){x, chosen}, chosen ? 2 : 1);
}

TbNode *tb_window_argmax(TbGraph *graph, TbNode *x, const TbWindows *windows) {
    return tb_node(graph, over_taps(TB_OP_WINDOW_ARGMAX, TB_MAP_MAX, windows), TB_ARGS(x));
}

static TbView images_view(const TbWindows *windows) {
    return (TbView){{4, {windows->images, windows->down.pixels, windows->across.pixels, windows->channels}},
                    windows->offset,
                    {windows->image_pitch, windows->down.pitch, windows->across.pitch, windows->channel_pitch}};
}

bool tb_windows_fit(const TbWindows *windows, int size) {
    TbView images = images_view(windows);
    return tb_view_index(&images, (int)tb_shape_size(images.shape) - 1) < size;
}

void tb_absorb_view(TbNode *node) {
    const TbNode *view = tb_arg(node, 0);
    TbView images = images_view(node->windows), both;
    bool has_choices = node->op == TB_OP_WINDOW_REDUCE && node->args.count > 1; /* which lie as the pixels do */
    if (view->op != TB_OP_VIEW || has_choices || !tb_view_compose(&images, view->views, &both)) return;
    TbWindows *windows = TB_COPY(*node->windows);
    windows->offset = both.offset;
    windows->image_pitch = both.stride[0];
    windows->down.pitch = both.stride[1];
    windows->across.pitch = both.stride[2];
    windows->channel_pitch = both.stride[3];
    node->windows = windows;
    node->args.items[0] = tb_arg(view, 0);
}

/* Whether it is maps and views of a result over windows, going by the longest path. */
static bool follows_windows(const TbNode *node) {
    while (node->domain && (node->op == TB_OP_MAP || node->op == TB_OP_VIEW)) {
        const TbNode *deepest = tb_arg(node, 0);
        TB_EACH(arg, node->args)
            if (arg->domain && (!deepest->domain || arg->chain > deepest->chain)) deepest = arg;
        node = deepest;
    }
    return node->domain && node->windows;
}

/* False unless `x` only puts the axes of its argument in another order. */
static bool find_inverse(const TbNode *x, TbView *inverse) {
    if (x->op != TB_OP_VIEW || tb_size(x) != tb_size(tb_arg(x, 0)) || tb_view_is_slice(x->views)) return false;
    TbView own = tb_view_identity(x->shape);
    int pitch = tb_size(x);
    *inverse = (TbView){0};
    for (bool found = true; found && pitch > 1;) {
        found = false;
        for (int axis = 0; axis < x->shape.rank && !found; axis++) {
            found = x->shape.size[axis] > 1 && x->views->stride[axis] * x->shape.size[axis] == pitch;
            if (!found) continue;
            pitch = x->views->stride[axis];
            inverse->shape.size[inverse->shape.rank] = x->shape.size[axis];
            inverse->stride[inverse->shape.rank++] = own.stride[axis];
        }
    }
    return pitch == 1;
}

/* Whether a loop in the order of `inverse` could read it as well as one in its own. */
static bool suits_order(const TbNode *x, const TbView *inverse) {
    TbView both;
    if (!x->domain) return true;
    if (x->op != TB_OP_VIEW || !tb_view_compose(inverse, x->views, &both)) return false;
    return tb_size(tb_arg(x, 0)) < tb_size(x) || tb_view_is_slice(&both);
}

TbNode *tb_map_in_place(TbGraph *graph, TbMap map, TbNode *const *args, int count) {
    TbView inverse;
    int at = 0;
    while (at < count && !(find_inverse(args[at], &inverse) && follows_windows(args[at]))) at++;
    if (at == count) return NULL;
    TbNode *under[3];
    for (int i = 0; i < count; i++)
        if (!suits_order(args[i], &inverse)) return NULL;
    for (int i = 0; i < count; i++) under[i] = tb_view(graph, args[i], inverse);
    return tb_view(graph, tb_map(graph, map, under, count), *args[at]->views);
}
