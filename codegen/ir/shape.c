/* Arithmetic on shapes and views. */
#include "shape.h"

int64_t tb_shape_size(TbShape shape) {
    int64_t size = 1;
    /* Stopping once it is too large keeps the product from overflowing. */
    for (int axis = 0; axis < shape.rank && size <= TB_MAX_SIZE; axis++) size *= shape.size[axis];
    return size;
}

bool tb_shape_equal(TbShape a, TbShape b) {
    for (int axis = 0; axis < a.rank && a.rank == b.rank; axis++)
        if (a.size[axis] != b.size[axis]) return false;
    return a.rank == b.rank;
}

const char *tb_shape_text(TbShape shape) {
    TbText text = {0};
    for (int axis = 0; axis < shape.rank; axis++) tb_print(&text, "%s%d", axis ? ", " : "", shape.size[axis]);
    return tb_format("[%s]", tb_string(&text));
}

static int size_from_end(TbShape shape, int back) { return back <= shape.rank ? shape.size[shape.rank - back] : 1; }

bool tb_shape_broadcast(TbShape a, TbShape b, TbShape *both) {
    *both = (TbShape){.rank = tb_larger(a.rank, b.rank)};
    for (int back = 1; back <= both->rank; back++) {
        int left = size_from_end(a, back), right = size_from_end(b, back);
        if (left != right && left != 1 && right != 1) return false;
        both->size[both->rank - back] = tb_larger(left, right);
    }
    return true;
}

TbView tb_view_identity(TbShape shape) { return tb_view_broadcast(shape, shape); }

TbView tb_view_broadcast(TbShape from, TbShape to) {
    TbView view = {.shape = to};
    for (int back = 1, stride = 1; back <= to.rank; back++) {
        int size = size_from_end(from, back);
        view.stride[to.rank - back] = size == 1 ? 0 : stride;
        stride *= size;
    }
    return view;
}

int tb_view_index(const TbView *view, int element) {
    int index = view->offset;
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        index += element % view->shape.size[axis] * view->stride[axis];
        element /= view->shape.size[axis];
    }
    return index;
}

bool tb_view_is_slice(const TbView *view) {
    TbView identity = tb_view_identity(view->shape);
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->shape.size[axis] > 1 && view->stride[axis] != identity.stride[axis]) return false;
    return true;
}

bool tb_view_is_identity(const TbView *view, int64_t size) {
    return tb_view_is_slice(view) && view->offset == 0 && tb_shape_size(view->shape) == size;
}

/* Adds `times` the coordinates of flat `index` in `shape` to `coordinates`. */
static void add_coordinates(TbShape shape, int index, int times, int64_t *coordinates) {
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        coordinates[axis] += (int64_t)times * (axis ? index % shape.size[axis] : index);
        index /= shape.size[axis];
    }
}

/* The composition is affine when no step along an outer axis carries from one inner axis into the next. */
bool tb_view_compose(const TbView *outer, const TbView *inner, TbView *both) {
    int64_t furthest[TB_RANK] = {0};
    *both = (TbView){.shape = outer->shape, .offset = tb_view_index(inner, outer->offset)};
    add_coordinates(inner->shape, outer->offset, 1, furthest);
    for (int axis = 0; axis < outer->shape.rank; axis++) {
        if (outer->shape.size[axis] == 1) continue;
        add_coordinates(inner->shape, outer->stride[axis], outer->shape.size[axis] - 1, furthest);
        both->stride[axis] = tb_view_index(inner, outer->stride[axis]) - inner->offset;
    }
    for (int axis = 0; axis < inner->shape.rank; axis++)
        if (furthest[axis] >= inner->shape.size[axis]) return false;
    return true;
}

static int pixel_under(TbSlide slide, bool transposed, int window, int tap) {
    int64_t reach = (int64_t)tap * slide.dilation - slide.padding, apart = transposed ? slide.stride : 1;
    int64_t at = transposed ? window - reach : (int64_t)window * slide.stride + reach;
    return at >= 0 && at % apart == 0 && at / apart < slide.pixels ? (int)(at / apart) : -1;
}

int tb_window_index(const TbWindows *windows, int window, int tap, int channel) {
    TbSlide down = windows->down, across = windows->across;
    int y = pixel_under(down, windows->transposed, window / across.windows % down.windows, tap / across.taps),
        x = pixel_under(across, windows->transposed, window % across.windows, tap % across.taps);
    if (y < 0 || x < 0) return -1;
    return windows->offset + window / across.windows / down.windows * windows->image_pitch + y * down.pitch +
           x * across.pitch + channel * windows->channel_pitch;
}

static double density_along(TbSlide slide, bool transposed) {
    double hits = 0;
    for (int window = 0; window < slide.windows; window++)
        for (int tap = 0; tap < slide.taps; tap++) hits += pixel_under(slide, transposed, window, tap) >= 0;
    return hits / slide.windows / slide.taps;
}

double tb_window_density(const TbWindows *windows) {
    return density_along(windows->down, windows->transposed) * density_along(windows->across, windows->transposed);
}

bool tb_view_claim(const TbView *view, bool *taken) {
    bool alone = true;
    for (int element = (int)tb_shape_size(view->shape) - 1; element >= 0; element--) {
        int index = tb_view_index(view, element);
        alone &= !taken[index];
        taken[index] = true;
    }
    return alone;
}

TbView tb_view_simplified(const TbView *view) {
    TbView simple = {.offset = view->offset};
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int size = view->shape.size[axis], last = simple.shape.rank - 1;
        if (size == 1) continue;
        bool merges = last >= 0 && simple.stride[last] == view->stride[axis] * size;
        if (!merges) simple.shape.size[last = simple.shape.rank++] = 1;
        simple.shape.size[last] *= size;
        simple.stride[last] = view->stride[axis];
    }
    return simple;
}
