/* What env_draw paints with. docs/environments.md describes it. Only a header that includes this one has its names.
 *
 * Lengths are in pixels from the top left corner, with x to the right and y down, and a colour is 0xRRGGBB. A shape
 * takes the pixels whose centres it covers. Any numbers are safe: what lies outside is clipped, and a NaN draws
 * nothing. No kernel calls env_draw, so on a GPU all this is only parsed. */
#ifndef TABULA_CANVAS_H
#define TABULA_CANVAS_H

#include <tabula/env.h>

struct Canvas {
    uint32_t *pixels; /* [height][width] */
    int width, height;
};

#define TB_PAINTS static inline __attribute__((unused))

/* Of `count` pixels in a line, the first whose centre is not before `edge`. */
TB_PAINTS int tb_first_pixel(double edge, int count) {
    return edge > count ? count : edge > 0.5 ? (int)ceil(edge - 0.5) : 0;
}

TB_PAINTS void tb_paint_box(Canvas *canvas, double left, double top, double right, double bottom, uint32_t colour) {
    if (!(left < right && top < bottom)) return;
    int first = tb_first_pixel(left, canvas->width), end = tb_first_pixel(right, canvas->width);
    for (int y = tb_first_pixel(top, canvas->height), last = tb_first_pixel(bottom, canvas->height); y < last; y++) {
        uint32_t *row = canvas->pixels + (size_t)y * (size_t)canvas->width;
        for (int x = first; x < end; x++) row[x] = colour;
    }
}

TB_PAINTS void canvas_clear(Canvas *canvas, uint32_t colour) {
    tb_paint_box(canvas, 0, 0, canvas->width, canvas->height, colour);
}

/* (x, y) is a corner. A negative size goes left or up from it. */
TB_PAINTS void canvas_rect(Canvas *canvas, float x, float y, float width, float height, uint32_t colour) {
    double far_x = (double)x + width, far_y = (double)y + height;
    tb_paint_box(canvas, width < 0 ? far_x : x, height < 0 ? far_y : y, width < 0 ? x : far_x, height < 0 ? y : far_y,
                 colour);
}

TB_PAINTS void canvas_circle(Canvas *canvas, float x, float y, float radius, uint32_t colour) {
    int end = tb_first_pixel((double)y + radius, canvas->height);
    for (int row = tb_first_pixel((double)y - radius, canvas->height); row < end; row++) {
        double rise = row + 0.5 - y, half = sqrt((double)radius * radius - rise * rise);
        tb_paint_box(canvas, x - half, row, x + half, row + 1, colour);
    }
}

/* By the even-odd rule. A side is followed from its upper end, so that shapes which share it leave no gap. */
TB_PAINTS bool tb_is_inside(const float *points, int count, double x, double y) {
    bool inside = false;
    for (const float *to = points, *from = points + 2 * (size_t)(count - 1); count-- > 0; from = to, to += 2) {
        const float *upper = from[1] < to[1] ? from : to, *lower = from[1] < to[1] ? to : from;
        double across = (double)lower[0] - upper[0], down = (double)lower[1] - upper[1];
        if (upper[1] <= y && y < lower[1] && (x - upper[0]) * down >= (y - upper[1]) * across) inside = !inside;
    }
    return inside;
}

/* `points` is the x and the y of each of `count` corners. */
TB_PAINTS void canvas_polygon(Canvas *canvas, const float *points, int count, uint32_t colour) {
    float least[2] = {FLT_MAX, FLT_MAX}, most[2] = {-FLT_MAX, -FLT_MAX};
    for (int64_t i = 0; i < 2 * (int64_t)count; i++) {
        if (!isfinite(points[i])) return;
        if (points[i] < least[i % 2]) least[i % 2] = points[i];
        if (points[i] > most[i % 2]) most[i % 2] = points[i];
    }
    int first = tb_first_pixel(least[0], canvas->width), end = tb_first_pixel(most[0], canvas->width);
    for (int y = tb_first_pixel(least[1], canvas->height); y < tb_first_pixel(most[1], canvas->height); y++)
        for (int x = first; x < end; x++)
            if (tb_is_inside(points, count, x + 0.5, y + 0.5)) tb_paint_box(canvas, x, y, x + 1, y + 1, colour);
}

/* Its ends are round, so lines that meet make a smooth joint. */
TB_PAINTS void canvas_line(Canvas *canvas, float from_x, float from_y, float to_x, float to_y, float width,
                           uint32_t colour) {
    double across = (double)to_x - from_x, down = (double)to_y - from_y, half = width / 2.0;
    double length = sqrt(across * across + down * down);
    if (!isfinite(length) || !(width > 0)) return;
    canvas_circle(canvas, from_x, from_y, width / 2, colour);
    canvas_circle(canvas, to_x, to_y, width / 2, colour);
    /* The side that has the pixels exactly on its edge is the upper or the left one, as for a rectangle. */
    double reach = half * length, turn = across > 0 || (across == 0 && down < 0) ? 1 : -1;
    int first = tb_first_pixel(fmin(from_x, to_x) - half, canvas->width);
    int end = tb_first_pixel(fmax(from_x, to_x) + half, canvas->width);
    int last = tb_first_pixel(fmax(from_y, to_y) + half, canvas->height);
    for (int y = tb_first_pixel(fmin(from_y, to_y) - half, canvas->height); y < last; y++)
        for (int x = first; x < end; x++) {
            double right = x + 0.5 - from_x, below = y + 0.5 - from_y, aside = turn * (below * across - right * down);
            bool between =
                right * across + below * down >= 0 && (x + 0.5 - to_x) * across + (y + 0.5 - to_y) * down <= 0;
            if (between && aside >= -reach && aside < reach) tb_paint_box(canvas, x, y, x + 1, y + 1, colour);
        }
}

/* Three dots by five: an octal digit for each row, from the top. */
TB_PAINTS int tb_glyph(char letter) {
    static const uint16_t from_space[] = {
        000000, 022202, 055000, 057575, 036236, 051245, 025253, 022000, 012221, 042224, 005250, 002720, 000024,
        000700, 000002, 011244, 075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717,
        002020, 002024, 012421, 007070, 042124, 061202, 075743, 025755, 065656, 034443, 065556, 074647, 074644,
        034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216,
        072222, 055557, 055552, 055775, 055255, 055222, 071247, 032223, 044211, 062226, 025000, 000007};
    int code = letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
    return from_space[(code >= ' ' && code <= '_' ? code : '?') - ' '];
}

/* One line of capitals, `height` tall and 0.8 times that apart, from its top left corner. It gives the x after them. */
TB_PAINTS float canvas_text(Canvas *canvas, float x, float y, float height, const char *text, uint32_t colour) {
    double dot = height / 5.0, left = x;
    for (; *text; text++) {
        for (int row = 0; row < 5; row++)
            for (int column = 0; column < 3; column++)
                if (tb_glyph(*text) >> (14 - 3 * row - column) & 1)
                    tb_paint_box(canvas, left + column * dot, y + row * dot, left + (column + 1) * dot,
                                 y + (row + 1) * dot, colour);
        left += 4 * dot;
    }
    return (float)left;
}

/* The same for a number, rounded to between 0 and 9 decimals. One that needs more than 18 digits is a question mark. */
TB_PAINTS float canvas_number(Canvas *canvas, float x, float y, float height, double value, int decimals,
                              uint32_t colour) {
    int places = decimals < 0 ? 0 : decimals > 9 ? 9 : decimals;
    double scaled = fabs(value);
    for (int i = 0; i < places; i++) scaled *= 10;
    if (!(scaled < 1e18)) return canvas_text(canvas, x, y, height, "?", colour);
    char text[24] = {0}, *start = text + sizeof text - 1;
    uint64_t rounded = (uint64_t)round(scaled), rest = rounded;
    for (int written = 0; rest || written <= places; written++, rest /= 10) {
        if (places && written == places) *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    if (value < 0 && rounded) *--start = '-';
    return canvas_text(canvas, x, y, height, start, colour);
}

#endif
