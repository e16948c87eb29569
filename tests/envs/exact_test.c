/* The shared elementary functions against the C library's long double ones. */
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <tabula/random.h>

/* Name, arguments, the error in ulp that exact.h states, and the largest argument that it is stated for. */
#define FUNCTIONS(X)                  \
    X(fmod, (x, y), 0, INFINITY)      \
    X(remainder, (x, y), 0, INFINITY) \
    X(log, (x), 1, INFINITY)          \
    X(log2, (x), 1, INFINITY)         \
    X(log10, (x), 1, INFINITY)        \
    X(log1p, (x), 1, INFINITY)        \
    X(exp, (x), 2, INFINITY)          \
    X(exp2, (x), 2, INFINITY)         \
    X(sin, (x), 2, 1e5)               \
    X(cos, (x), 2, 1e5)               \
    X(cbrt, (x), 2, INFINITY)         \
    X(hypot, (x, y), 2, INFINITY)     \
    X(expm1, (x), 3, INFINITY)        \
    X(sinh, (x), 3, INFINITY)         \
    X(cosh, (x), 3, INFINITY)         \
    X(tanh, (x), 3, INFINITY)         \
    X(asinh, (x), 3, INFINITY)        \
    X(acosh, (x), 3, INFINITY)        \
    X(atanh, (x), 3, INFINITY)        \
    X(atan, (x), 3, INFINITY)         \
    X(atan2, (x, y), 3, INFINITY)     \
    X(tan, (x), 4, 1e5)               \
    X(asin, (x), 4, INFINITY)         \
    X(acos, (x), 4, INFINITY)         \
    X(pow, (x, y), 2, INFINITY)

#define DEFINE(name, arguments, ulp, largest)                                   \
    static double ours_##name(bool wide, double x, double y) {                  \
        (void)y;                                                                \
        return wide ? tb_exact_##name arguments : tb_exact_##name##f arguments; \
    }                                                                           \
    static long double true_##name(long double x, long double y) {              \
        (void)y;                                                                \
        return name##l arguments;                                               \
    }
FUNCTIONS(DEFINE)

typedef struct {
    const char *name;
    double (*ours)(bool wide, double x, double y);
    long double (*truth)(long double x, long double y);
    double ulp, largest;
} Function;

#define ENTRY(name, arguments, ulp, largest) {#name, ours_##name, true_##name, ulp, largest},
static const Function functions[] = {FUNCTIONS(ENTRY)};
enum { FUNCTION_COUNT = sizeof functions / sizeof *functions };

/* Less the part of pow's bound that grows with the result. */
static double error_in_ulp(const Function *function, bool wide, double x, double y) {
    if (!wide) x = (float)x, y = (float)y;
    if (isfinite(x) && fabs(x) > function->largest) return 0;
    long double truth = function->truth(x, y);
    double ours = function->ours(wide, x, y), rounded = wide ? (double)truth : (float)truth;
    if (isnan(rounded) || isnan(ours)) return isnan(rounded) && isnan(ours) ? 0 : INFINITY;
    if (!signbit(ours) != !signbit(rounded)) return INFINITY;
    if (isinf(rounded) || truth == 0) return ours == rounded ? 0 : INFINITY;
    int exponent = ilogbl(fmaxl(fabsl(truth), wide ? DBL_MIN : FLT_MIN));
    double growth = function->truth == true_pow ? abs(exponent) * M_LN2 / 16 : 0;
    return (double)ldexpl(fabsl(ours - truth), (wide ? 52 : 23) - exponent) - growth;
}

/* A quarter each: any bit pattern, sizes from 2^-10 to 2^17, numbers near 1, and numbers up to 4. */
static double draw_argument(Rng *rng, bool wide) {
    uint64_t bits = (uint64_t)tb_rng_word(rng) << 32;
    bits |= tb_rng_word(rng);
    double unit = (double)(int64_t)bits * 0x1p-63;
    switch (rng_int(rng, 4)) {
    case 0: return wide ? tb_exact_from_bits(bits) : tb_exact_from_bitsf((uint32_t)bits);
    case 1: return ldexp(unit, rng_int(rng, 28) - 10);
    case 2: return 1 + ldexp(unit, -rng_int(rng, 12));
    default: return 4 * unit;
    }
}

static void errors_are_within_what_is_stated(void **state) {
    (void)state;
    int samples = getenv("TABULA_TEST_FULL") ? 3000000 : 40000, failures = 0;
    for (int i = 0; i < 2 * FUNCTION_COUNT; i++) {
        const Function *function = &functions[i / 2];
        bool wide = i % 2;
        double worst = 0, worst_x = 0, worst_y = 0;
        for (int sample = 0; sample < samples; sample++) {
            Rng rng = tb_rng(1, (uint32_t)i, (uint64_t)sample, 0);
            double x = draw_argument(&rng, wide), y = draw_argument(&rng, wide);
            double error = error_in_ulp(function, wide, x, y);
            if (error > worst) worst = error, worst_x = x, worst_y = y;
        }
        if (worst <= function->ulp) continue;
        print_error("%s%s(%a, %a) is off by %g ulp\n", function->name, wide ? "" : "f", worst_x, worst_y, worst);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void special_values_follow_the_standard(void **state) {
    (void)state;
    const double sizes[] = {0, DBL_TRUE_MIN, FLT_TRUE_MIN, 0.5, 1, 2, 3, 89, 710, FLT_MAX, DBL_MAX, INFINITY, NAN};
    const int count = 2 * sizeof sizes / sizeof *sizes;
    for (int i = 0; i < 2 * FUNCTION_COUNT; i++)
        for (int pair = 0; pair < count * count; pair++) {
            int first = pair / count, second = pair % count;
            double x = copysign(sizes[first / 2], 0.5 - first % 2), y = copysign(sizes[second / 2], 0.5 - second % 2);
            if (error_in_ulp(&functions[i / 2], i % 2, x, y) > functions[i / 2].ulp)
                fail_msg("%s%s(%g, %g) is wrong", functions[i / 2].name, i % 2 ? "" : "f", x, y);
        }
}

/* Environments convert these to integers. */
static void whole_answers_are_exact(void **state) {
    (void)state;
    for (int base = -100; base <= 100; base++) {
        int power = 1;
        for (int exponent = 0; exponent < 25 && abs(power) <= 1 << 24; exponent++, power *= base) {
            assert_true(tb_exact_powf((float)base, (float)exponent) == (float)power);
            assert_true(tb_exact_pow(base, exponent) == power);
            if (base == 10) assert_true(tb_exact_log10f((float)power) == (float)exponent);
        }
        assert_true(tb_exact_cbrtf((float)(base * base * base)) == (float)base);
        assert_true(tb_exact_exp2f((float)base) == ldexpf(1, base) && tb_exact_exp2(base) == ldexp(1, base));
        assert_true(tb_exact_log2f(ldexpf(1, base)) == (float)base && tb_exact_log2(ldexp(1, base)) == base);
    }
}

static void huge_angles_stay_close_and_bounded(void **state) {
    (void)state;
    for (int i = 0; i < 20000; i++) {
        Rng rng = tb_rng(2, 0, (uint64_t)i, 0);
        float x = ldexpf(1 + rng_uniform(&rng), 16 + i % 111);
        double wide = ldexp(x, i % 8 * 128);
        assert_true(fabsf(tb_exact_sinf(x)) <= 1 && fabs(tb_exact_cos(wide)) <= 1);
        assert_true(fabs(tb_exact_sinf(x) - sin((double)x)) < 2 * FLT_EPSILON + x * 0x1p-44);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_within_what_is_stated),
        cmocka_unit_test(special_values_follow_the_standard),
        cmocka_unit_test(whole_answers_are_exact),
        cmocka_unit_test(huge_angles_stay_close_and_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
