/* Windows that slide over the images in a tile, as codegen/ir/shape.h describes them, and the arithmetic of reducing
 * one. */
#ifndef TABULA_WINDOWS_H
#define TABULA_WINDOWS_H

typedef struct {
    int pixels, pitch, windows, taps, stride, dilation, padding;
} TbSlide;

typedef struct {
    int features, offset, images, image_pitch, channels, channel_pitch;
    bool transposed;
    TbSlide down, across;
} TbWindows;

TB_INLINE TbSlide tb_slide(int pixels, int pitch, int windows, int taps, int stride, int dilation, int padding) {
    TbSlide slide = {pixels, pitch, windows, taps, stride, dilation, padding};
    return slide;
}

TB_INLINE TbWindows tb_windows(int features, int offset, int images, int image_pitch, int channels, int channel_pitch,
                               bool transposed, TbSlide down, TbSlide across) {
    TbWindows windows = {features, offset, images, image_pitch, channels, channel_pitch, transposed, down, across};
    return windows;
}

/* The pixel under a window's tap, or -1. */
TB_INLINE int tb_pixel(TbSlide slide, bool transposed, int window, int tap) {
    unsigned at = transposed ? window + slide.padding - tap * slide.dilation
                             : window * slide.stride + tap * slide.dilation - slide.padding;
    unsigned apart = transposed ? slide.stride : 1;
    return at < slide.pixels * apart && at % apart == 0 ? (int)(at / apart) : -1;
}

/* A transposed window can be on a pixel with only one tap in so many. Those windows that are as far apart use the
 * same taps, and make a phase. */
TB_INLINE int tb_tap_period(TbSlide slide, bool transposed) {
    return transposed && slide.dilation == 1 ? slide.stride : 1;
}

TB_INLINE int tb_first_tap(TbSlide slide, unsigned period, unsigned window) {
    return (int)((window + slide.padding) % period);
}

typedef struct {
    int image, y, x;
} TbWindow;

TB_INLINE TbWindow tb_window(TbWindows windows, unsigned index) {
    const unsigned down = windows.down.windows, across = windows.across.windows;
    TbWindow window = {windows.images > 1 ? (int)(index / across / down) : 0, (int)(index / across % down),
                       (int)(index % across)};
    return window;
}

/* The feature that has the first channel under a window's tap, or -1. */
TB_INLINE int tb_tap_place(TbWindows windows, TbWindow window, int tap_y, int tap_x) {
    int y = tb_pixel(windows.down, windows.transposed, window.y, tap_y),
        x = tb_pixel(windows.across, windows.transposed, window.x, tap_x);
    int place = windows.offset + window.image * windows.image_pitch + y * windows.down.pitch + x * windows.across.pitch;
    return (y | x) < 0 ? -1 : place;
}

/* Likewise for a column of the windows' matrix. */
TB_INLINE int tb_term_place(TbWindows windows, TbWindow window, unsigned term) {
    const unsigned tap = term / windows.channels, across = windows.across.taps;
    int place = tb_tap_place(windows, window, (int)(tap / across), (int)(tap % across));
    return place < 0 ? -1 : place + (int)(term % windows.channels) * windows.channel_pitch;
}

typedef enum { TB_WINDOW_SUM, TB_WINDOW_CHOSEN, TB_WINDOW_MAX, TB_WINDOW_ARGMAX } TbWindowResult;

/* One channel of a window, after some of its taps. */
typedef struct {
    TbVec total, tap;
} TbWindowTotal;

/* A NaN stays the largest. */
TB_INLINE TbWindowTotal tb_take_tap(TbWindowTotal so_far, TbVec x, TbVec tap, TbVec choice, TbWindowResult result) {
    const TbVec zero = tb_splat(0), total = so_far.total;
    if (result == TB_WINDOW_SUM) so_far.total = total + x;
    if (result == TB_WINDOW_CHOSEN) so_far.total = total + tb_where(tb_eq(choice, tap), x, zero);
    if (result >= TB_WINDOW_MAX) so_far.total = tb_where(tb_eq(total, total), tb_max(total, x), total);
    if (result == TB_WINDOW_ARGMAX) so_far.tap = tb_where(tb_lt(total, x) + tb_lt(so_far.tap, zero), tap, so_far.tap);
    return so_far;
}

TB_INLINE TbWindowTotal tb_no_taps(TbWindowResult result) {
    TbWindowTotal none = {tb_splat(result >= TB_WINDOW_MAX ? -TB_INFINITY : 0), tb_splat(-1)};
    return none;
}

#endif
