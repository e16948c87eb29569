/* Feature shapes, and affine maps from one shape's elements to another's. Layouts are row-major. */
#ifndef TABULA_IR_SHAPE_H
#define TABULA_IR_SHAPE_H

#include "base/base.h"

/* Indices travel as floats, which are exact up to TB_MAX_SIZE. */
enum { TB_RANK = 6, TB_MAX_SIZE = 1 << 24 };

typedef struct {
    int rank;
    int size[TB_RANK];
} TbShape;

/* Sends element (i, j, ...) of `shape` to the flat index offset + i * stride[0] + j * stride[1] + ... */
typedef struct {
    TbShape shape;
    int offset;
    int stride[TB_RANK];
} TbView;

/* How windows go along one axis of an image, whose pixels are `pitch` elements apart. Tap t of window w is on the pixel
 * w * stride + t * dilation - padding, if there is one. */
typedef struct {
    int pixels, pitch, windows, taps, stride, dilation, padding;
} TbSlide;

/* A value that holds images, read as [window][tap][channel]. Windows run over the images, down and then across, and
 * taps likewise. A tap that is on no pixel counts for nothing.
 *
 * A gradient reads `transposed` windows, which exchange the two: tap t of window w is on pixel p if, by the formula
 * above, tap t of window p is on pixel w. */
typedef struct {
    int offset, images, image_pitch, channels, channel_pitch, transposed;
    TbSlide down, across;
} TbWindows;

static inline int tb_window_count(const TbWindows *of) { return of->images * of->down.windows * of->across.windows; }
static inline int tb_taps(const TbWindows *of) { return of->down.taps * of->across.taps; }

/* Where an element of the windows is in the value, or -1. */
int tb_window_index(const TbWindows *windows, int window, int tap, int channel);

/* The fraction of the windows' taps that are on pixels. */
double tb_window_density(const TbWindows *windows);

#define TB_SCALAR ((TbShape){0})

int64_t tb_shape_size(TbShape shape);
bool tb_shape_equal(TbShape a, TbShape b);
const char *tb_shape_text(TbShape shape);

/* The shape that both stretch to, by NumPy's rule. False when there is none. */
bool tb_shape_broadcast(TbShape a, TbShape b, TbShape *both);

TbView tb_view_identity(TbShape shape);
TbView tb_view_broadcast(TbShape from, TbShape to);
int tb_view_index(const TbView *view, int element);

/* Drops axes of size 1, and merges neighbours that step evenly. */
TbView tb_view_simplified(const TbView *view);

/* Whether element i goes to index i, for all of `size` elements. */
bool tb_view_is_identity(const TbView *view, int64_t size);

/* Whether its indices are neighbours, in order. */
bool tb_view_is_slice(const TbView *view);

static inline int tb_common_divisor(int a, int b) { return b ? tb_common_divisor(b, a % b) : a; }

/* The one view that is `outer` and then `inner`. False when that map is not affine. */
bool tb_view_compose(const TbView *outer, const TbView *inner, TbView *both);

/* Marks the view's indices in `taken`. False if one of them was marked already. */
bool tb_view_claim(const TbView *view, bool *taken);

#endif
