/* Numbers as users write them. */
#include <tabula/number.h>

#include "support/harness.h"

static void every_spelling_is_read(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"1e6", 1e6},      {"1_000_000", 1e6}, {"1M", 1e6},    {"64k", 64000},
                 {"1.1M", 1100000}, {"2G", 2e9},        {"-0.5", -0.5}, {".5", 0.5},
                 {"3e-4", 3e-4},    {"+7", 7},          {"1.", 1},      {"0.000_1", 1e-4}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        double value = 0;
        assert_true(tb_parse_number(cases[i].text, &value));
        tb_assert_near(value, cases[i].value, 0);
    }
}

static void anything_else_is_refused(void **state) {
    (void)state;
    static const char *const cases[] = {"",     "-",   ".",   "k",     "1kk",   "1m",    "1 ",
                                        " 1",   "1e",  "1e+", "1e3k",  "_1",    "1_",    "1__0",
                                        "0x10", "nan", "inf", "1e999", "1,000", "1.2.3", "1e99999999999999999999"};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        double value = 42;
        if (tb_parse_number(cases[i], &value) || value != 42) fail_msg("'%s' was read as %g", cases[i], value);
    }
}

static void counts_are_exact_and_whole(void **state) {
    (void)state;
    int64_t count = 0;
    assert_true(tb_parse_count("9_007_199_254_740_993", &count));
    assert_int_equal(count, (INT64_C(1) << 53) + 1);
    assert_true(tb_parse_count("9223372036854775807", &count));
    assert_int_equal(count, INT64_MAX);
    assert_true(tb_parse_count("1.5k", &count));
    assert_int_equal(count, 1500);
    assert_true(tb_parse_count("1200e-2", &count));
    assert_int_equal(count, 12);
    static const char *const refused[] = {"9223372036854775808", "1e19", "1.5", "1.0005k", "-1", "5e-3"};
    for (int i = 0; i < TB_COUNT(refused); i++) assert_false(tb_parse_count(refused[i], &count));
}

static void numbers_are_shown_briefly(void **state) {
    (void)state;
    assert_string_equal(tb_show_count(950).text, "950");
    assert_string_equal(tb_show_count(65536).text, "65.5k");
    assert_string_equal(tb_show_count(999999).text, "1M");
    assert_string_equal(tb_show_bytes(3 << 19).text, "1.5 MiB");
    assert_string_equal(tb_show_seconds(187).text, "3m07s");
    assert_string_equal(tb_show_exact(3e-3).text, "0.003");
    assert_string_equal(tb_show_exact(0.1 + 0.2).text, "0.30000000000000004");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_is_read), cmocka_unit_test(anything_else_is_refused),
        cmocka_unit_test(counts_are_exact_and_whole), cmocka_unit_test(numbers_are_shown_briefly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
