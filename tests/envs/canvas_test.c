/* The pixels that each shape takes, and that no number makes one leave its canvas. */
#include <tabula/canvas.h>

#include "support/harness.h"

enum { MARGIN = 256 };

static Canvas blank(int width, int height) {
    return (Canvas){TB_NEW(uint32_t, MARGIN + width * height + MARGIN) + MARGIN, width, height};
}

/* Rows with spaces between, and a digit for each colour but 0. It clears the canvas. */
static const char *rows_of(Canvas *canvas) {
    TbText text = {0};
    for (int i = 0; i < canvas->width * canvas->height; i++)
        tb_print(&text, "%s%c", i && i % canvas->width == 0 ? " " : "", ".123456789"[canvas->pixels[i]]);
    canvas_clear(canvas, 0);
    return text.data;
}

static void shapes_take_the_pixels_whose_centres_they_cover(void **state) {
    (void)state;
    Canvas canvas = blank(6, 4);
    canvas_clear(&canvas, 3);
    canvas_rect(&canvas, 0.6f, -5, 2, 7, 1);
    canvas_rect(&canvas, 9, 4, -5, -1, 2);
    assert_string_equal(rows_of(&canvas), "311333 311333 333333 333322");
    canvas_circle(&canvas, 2, 2, 2, 1);
    canvas_circle(&canvas, 6, 0, 1, 2);
    assert_string_equal(rows_of(&canvas), ".11..2 1111.. 1111.. .11...");
    canvas_line(&canvas, 0.5f, 0.5f, 3.5f, 3.5f, 1, 1);
    canvas_line(&canvas, 5, -1e30f, 5, 1e30f, 1, 2);
    assert_string_equal(rows_of(&canvas), "1...2. .1..2. ..1.2. ...12.");
    canvas_line(&canvas, 4, 2, 2, 2, 4, 1);
    assert_string_equal(rows_of(&canvas), ".1111. 111111 111111 .1111.");
    canvas_line(&canvas, 9, 1, -9, 1, 1, 1);
    canvas_line(&canvas, -9, 3, 9, 3, 1, 2);
    assert_string_equal(rows_of(&canvas), "111111 ...... 222222 ......");
    canvas_polygon(&canvas, (float[]){0, 0, 6, 0, 6, 4, 4, 4, 4, 1, 2, 1, 2, 3, 0, 3}, 8, 1);
    assert_string_equal(rows_of(&canvas), "111111 11..11 11..11 ....11");
    canvas_polygon(&canvas, (float[]){0, 0, 4, 0, 4, 4}, 3, 1);
    canvas_polygon(&canvas, (float[]){0, 0, 4, 4, 0, 4}, 3, 2);
    assert_string_equal(rows_of(&canvas), "1111.. 2111.. 2211.. 2221..");
}

static void numbers_are_written_as_text(void **state) {
    (void)state;
    Canvas canvas = blank(8, 5);
    assert_true(canvas_text(&canvas, 0, 0, 5, "t7", 1) == 8);
    assert_string_equal(rows_of(&canvas), "111.111. .1....1. .1....1. .1...1.. .1...1..");
    static const struct {
        double value;
        int decimals;
        const char *text;
    } cases[] = {{0, 0, "0"},       {-12.5, 2, "-12.50"}, {0.996, 2, "1.00"},
                 {-0.01, 1, "0.0"}, {0.05, 3, "0.050"},   {864, -1, "864"},
                 {NAN, 0, "\xff"},  {1e18, 0, "?"},       {-99999999.5, 99, "-99999999.500000000"}};
    canvas = blank(80, 5);
    for (int i = 0; i < TB_COUNT(cases); i++) {
        float end = canvas_text(&canvas, 1, 0, 5, cases[i].text, 1);
        const char *expected = rows_of(&canvas);
        assert_true(canvas_number(&canvas, 1, 0, 5, cases[i].value, cases[i].decimals, 1) == end);
        assert_string_equal(rows_of(&canvas), expected);
    }
}

static void any_numbers_are_safe_and_nan_draws_nothing(void **state) {
    (void)state;
    static const float values[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 3e9f, -3e9f, 0, -1, 2.5f, 7, 1e-40f};
    Canvas canvas = blank(6, 4);
    const char *empty = rows_of(&canvas);
    for (uint32_t trial = 0; trial < 30000; trial++) {
        Rng rng = tb_rng(1, 0, 0, trial);
        float n[6];
        int shape = (int)(trial % 5), used = (int[]){4, 3, 5, 6, 3}[shape];
        bool has_nan = false;
        for (int i = 0; i < 6; i++) n[i] = values[rng_int(&rng, TB_COUNT(values))];
        for (int i = 0; i < used; i++) has_nan |= isnan(n[i]);
        if (shape == 0) canvas_rect(&canvas, n[0], n[1], n[2], n[3], 1);
        if (shape == 1) canvas_circle(&canvas, n[0], n[1], n[2], 1);
        if (shape == 2) canvas_line(&canvas, n[0], n[1], n[2], n[3], n[4], 1);
        if (shape == 3) canvas_polygon(&canvas, n, has_nan ? 3 : rng_int(&rng, 5) - 1, 1);
        if (shape == 4) canvas_number(&canvas, n[0], n[1], n[2], n[3], 2, 1);
        if (has_nan) assert_string_equal(rows_of(&canvas), empty);
        canvas_clear(&canvas, 0);
    }
    for (int i = 0; i < MARGIN; i++) assert_int_equal(canvas.pixels[-1 - i] | canvas.pixels[24 + i], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_take_the_pixels_whose_centres_they_cover),
        cmocka_unit_test(numbers_are_written_as_text),
        cmocka_unit_test(any_numbers_are_safe_and_nan_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
