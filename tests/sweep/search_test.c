/* The search on known test functions, the mapping of ranges, and the rule that stops poor trials. */
#include <math.h>
#include <stdlib.h>

#include "support/harness.h"
#include "sweep/curve.h"
#include "sweep/search.h"

enum { TRIALS = 40, SEEDS = 20, MOST_DIMENSIONS = 6 };

static TbDimension range(TbDistribution distribution, double low, double high) {
    return (TbDimension){"x", distribution, low, high, false, NULL};
}

static TbDimension choice(int count) {
    static json_t *values;
    if (!values) values = json_array();
    return (TbDimension){"x", TB_CHOICE, 0, count - 1, true, values};
}

/* Each gives how far a point is above the least value; NaN is a trial that fails. */
static double branin(const double *x) {
    double bowl = x[1] - 5.1 / (4 * M_PI * M_PI) * x[0] * x[0] + 5 / M_PI * x[0] - 6;
    return bowl * bowl + 10 * (1 - 1 / (8 * M_PI)) * cos(x[0]) + 10 - 0.397887;
}

static double hartmann(const double *x) {
    static const double depth[] = {1, 1.2, 3, 3.2};
    static const double sharpness[][6] = {
        {10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}};
    static const double centre[][6] = {{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
                                       {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
                                       {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
                                       {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}};
    double value = 3.32237;
    for (int well = 0; well < 4; well++) {
        double distance = 0;
        for (int d = 0; d < 6; d++) distance += sharpness[well][d] * pow(x[d] - centre[well][d], 2);
        value -= depth[well] * exp(-distance);
    }
    return value;
}

/* Like tuning: the best rate depends on a choice, and lies near rates that fail. */
static double cliff(const double *x) {
    if (x[0] > 0.03) return NAN;
    return pow(log10(x[0]) + 3 - x[1] / 3, 2) + 0.3 * fabs(x[1] - 3) + pow(log10(1 - x[2]) + 2, 2) +
           fabs(log2(x[3] / 12)) / 4;
}

/* Results arrive at once, or as late as the default width makes them. */
static double search(TbSearchSpace space, double (*function)(const double *), int seed, bool is_wide) {
    TbObservation history[TRIALS];
    double best = INFINITY;
    for (int i = 0; i < TRIALS; i++) {
        int width = is_wide ? tb_search_width(i) : 1;
        if (i >= width) history[i - width].stage = !isnan(history[i - width].merit);
        const double *point = tb_search_next(space, (uint64_t)seed, history, i);
        history[i] = (TbObservation){point, 0, -function(point)};
        best = fmin(best, function(point));
    }
    return best;
}

static double search_at_random(TbSearchSpace space, double (*function)(const double *), unsigned short state[3]) {
    double best = INFINITY, point[MOST_DIMENSIONS];
    for (int i = 0; i < TRIALS; i++) {
        for (int d = 0; d < space.count; d++) point[d] = tb_value_at(&space.items[d], erand48(state));
        best = fmin(best, function(point));
    }
    return best;
}

/* Each seed meets many random searches, so that luck on their side decides nothing. */
static void expect_to_beat_random(const char *name, TbSearchSpace space, double (*function)(const double *)) {
    enum { RIVALS = 200 };
    unsigned short state[3] = {1, 2, 3};
    double rivals[RIVALS], random_mean = 0;
    for (int i = 0; i < RIVALS; i++) random_mean += (rivals[i] = search_at_random(space, function, state)) / RIVALS;
    for (int is_wide = 0; is_wide <= 1; is_wide++) {
        double mean = 0, wins = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            double gap = search(space, function, seed, is_wide);
            mean += gap / SEEDS;
            for (int i = 0; i < RIVALS; i++) wins += (double)(gap < rivals[i]) / (SEEDS * RIVALS);
        }
        print_message("%s, %s: mean gap %.3f against random's %.3f; better in %.0f%% of pairs\n", name,
                      is_wide ? "the default width" : "a width of 1", mean, random_mean, 100 * wins);
        assert_true(mean < 0.7 * random_mean);
        assert_true(wins > 0.7);
    }
}

static void it_beats_random_search_at_40_trials(void **state) {
    (void)state;
    TbDimension plane[] = {range(TB_UNIFORM, -5, 10), range(TB_UNIFORM, 0, 15)}, cube[6];
    TbDimension mixed[] = {range(TB_LOG_UNIFORM, 1e-5, 1),
                           choice(5),
                           range(TB_LOGIT_UNIFORM, 0.8, 0.9999),
                           {"x", TB_LOG_UNIFORM, 1, 64, true, NULL}};
    for (int d = 0; d < 6; d++) cube[d] = range(TB_UNIFORM, 0, 1);
    expect_to_beat_random("Branin", (TbSearchSpace){plane, 2}, branin);
    expect_to_beat_random("Hartmann", (TbSearchSpace){cube, 6}, hartmann);
    expect_to_beat_random("cliff", (TbSearchSpace){mixed, 4}, cliff);
}

static void the_first_points_spread_evenly(void **state) {
    (void)state;
    TbDimension dimensions[] = {range(TB_LOG_UNIFORM, 1, 256), range(TB_UNIFORM, 0, 9)};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        TbObservation history[9];
        int octaves = 0, units = 0;
        for (int i = 0; i < 9; i++) {
            history[i] = (TbObservation){tb_search_next((TbSearchSpace){dimensions, 2}, seed, history, i), 1, i};
            if (i < 8) octaves |= 1 << (int)log2(history[i].point[0]);
            units |= 1 << (int)history[i].point[1];
        }
        assert_int_equal(octaves, 0xff);
        assert_int_equal(units, 0x1ff);
    }
}

static void a_small_space_is_covered_before_any_point_repeats(void **state) {
    (void)state;
    TbDimension dimensions[] = {choice(4), {"x", TB_LOG_UNIFORM, 1, 6, true, NULL}};
    TbSearchSpace space = {dimensions, 2};
    TbObservation history[48];
    for (int i = 0; i < 48; i++) {
        const double *point = tb_search_next(space, 1, history, i);
        assert_int_equal(tb_times_tried(space, point, history, i), i / 24);
        history[i] = (TbObservation){point, 1, point[0] + point[1]};
    }
}

static void values_are_short_and_stay_in_range(void **state) {
    (void)state;
    TbDimension rate = range(TB_LOG_UNIFORM, 1e-4, 1e-2), discount = range(TB_LOGIT_UNIFORM, 0.5, 0.99999);
    TbDimension narrow = range(TB_UNIFORM, 0.12345678, 0.12345679), count = {"x", TB_UNIFORM, 1, 4, true, NULL};
    assert_true(tb_value_at(&rate, 0.5) == 1e-3 && tb_value_at(&rate, 0.25) == 3.16e-4);
    assert_true(tb_value_at(&discount, 1) == 0.99999 && tb_value_at(&discount, 0.5) == 0.99685);
    assert_true(tb_value_at(&narrow, 0) == narrow.low && tb_value_at(&narrow, 1) == narrow.high);
    static const double places[] = {0, 0.24, 0.26, 0.74, 0.76, 1}, counts[] = {1, 1, 2, 3, 4, 4};
    for (int i = 0; i < TB_COUNT(places); i++) tb_assert_near(tb_value_at(&count, places[i]), counts[i], 0);
}

static void only_a_trial_below_the_median_of_five_is_poor(void **state) {
    (void)state;
    const double others[] = {1, 2, 3, 4, 5}, flat[] = {0, 0, 0, 0, 0}, gaps[] = {1, 2, NAN, 4, 5};
    assert_true(tb_is_poor(2.9, others, 5));
    assert_false(tb_is_poor(3, others, 5));
    assert_false(tb_is_poor(-9, others, 4));
    assert_false(tb_is_poor(-9, gaps, 5));
    assert_false(tb_is_poor(0, flat, 5));
    assert_false(tb_is_poor(NAN, others, 5));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_beats_random_search_at_40_trials),
                                       cmocka_unit_test(the_first_points_spread_evenly),
                                       cmocka_unit_test(a_small_space_is_covered_before_any_point_repeats),
                                       cmocka_unit_test(values_are_short_and_stay_in_range),
                                       cmocka_unit_test(only_a_trial_below_the_median_of_five_is_poor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
