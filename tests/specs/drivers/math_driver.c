/* Holds <tabula/cpu/math.h> to the errors that it states, against libm in float64, on whichever instruction set this is
 * compiled for. It prints the width of its vectors, then the first few misses, and exits with 1 if there were any. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <tabula/cpu/cpu.h>

static const double STATED = 1e-6;
static int misses;

/* `allowed` is absolute. Kernels flush results below FLT_MIN to zero. */
static void expect(const char *name, float x, float y, TbVec lanes, double exact, double allowed) {
    float got = lanes[TB_LANES - 1];
    if (isnan(exact) ? isnan(got) : got == exact || (isfinite(exact) && fabs(got - exact) <= allowed)) return;
    if (fabs(exact) < FLT_MIN && got == 0) return;
    if (++misses <= 20) printf("%s at %.9g, %.9g is %.9g, not %.9g\n", name, x, y, got, exact);
}

static void expect_relative(const char *name, float x, TbVec lanes, double exact) {
    expect(name, x, 0, lanes, exact, STATED * fabs(exact));
}

/* Between these and the first whole numbers beyond them, exp may give its true value or its limit. */
static bool at_an_edge_of_exp(double x) { return (x < -87.3 && x > -88) || (x > 88.3 && x < 89); }

static void check_unary(float x) {
    TbVec lanes = tb_splat(x);
    if (!at_an_edge_of_exp(x)) expect_relative("exp", x, tb_exp(lanes), x > 88.3 ? INFINITY : exp(x));
    if (!at_an_edge_of_exp(x)) expect_relative("sigmoid", x, tb_sigmoid(lanes), 1 / (1 + exp(-(double)x)));
    expect_relative("log", x, tb_log(lanes), log(x));
    expect_relative("tanh", x, tb_tanh(lanes), tanh(x));
    expect_relative("sqrt", x, tb_sqrt(lanes), sqrt(x));
    expect("erf", x, 0, tb_erf(lanes), erf(x), STATED);
    expect("floor", x, 0, tb_floor(lanes), floor(x), 0);
    lanes[0] = 1e30f; /* which takes the slow way, and must not disturb the others */
    expect("sin", x, 0, tb_sin(lanes), tb_exact_sinf(x), 0);
    expect("cos", x, 0, tb_cos(tb_splat(x)), tb_exact_cosf(x), 0);
}

static void check_pow(float x, float y) {
    double power = y * log(fabs(x)), exact = pow(x, y);
    if (at_an_edge_of_exp(power)) return;
    if (fabs(exact) > FLT_MAX) exact = copysign(INFINITY, exact);
    double allowed = isfinite(power) ? STATED * fmax(1, fabs(power)) * fabs(exact) : 0;
    expect("pow", x, y, tb_pow(tb_splat(x), tb_splat(y)), exact, allowed);
}

int main(void) {
    static const float special[] = {0,   1,    -1,   2,       -2,      3,         -3,       0.5f, -0.5f,
                                    100, -100, 1e9f, FLT_MIN, FLT_MAX, -INFINITY, INFINITY, NAN};
    enum { SPECIALS = sizeof special / sizeof *special };
    printf("%d lanes\n", TB_LANES);
    for (uint32_t bits = 0x00800000; bits < 0x7f800000; bits += 9973) {
        float x = 0;
        memcpy(&x, &bits, sizeof x);
        check_unary(x);
        check_unary(-x);
        check_pow(x, (float)(bits % 2001) / 250 - 4);
        check_pow(-x, (float)(bits % 9) - 4);
    }
    for (int i = -100000; i <= 100000; i++) {
        check_unary(i * 1e-3f);
        check_unary(1 + i * 1e-5f);
        check_pow(1 + i * 1e-5f, (float)(i % 1000) / 37);
    }
    for (int i = 0; i < SPECIALS; i++) {
        check_unary(special[i]);
        for (int j = 0; j < SPECIALS; j++) check_pow(special[i], special[j]);
    }
    printf("%d misses\n", misses);
    return misses > 0;
}
