/* The optimizers and schedules of specs/lib, against plain transcriptions in float64. */
#include <math.h>
#include <string.h>

#include "support/harness.h"

enum { STEPS = 4 };

typedef struct {
    double lr, momentum, beta2, eps, decay, norm;
} Settings;

/* The second clips every gradient, and the third switches off what can be. */
static const Settings SETTINGS[] = {
    {0.1, 0.8, 0.99, 1e-3, 0.2, 1e9}, {0.05, 0.9, 0.999, 1e-8, 0.1, 0.5}, {0.1, 0, 0, 1e-2, 0, 1e9}};

typedef struct {
    int rows, columns, count;
    double *weight, *gradient, *first, *second; /* the last two are moments */
    const double *target;
} Part;

typedef void Rule(Part *part, Settings settings, int step);

static void sgd(Part *part, Settings settings, int step) {
    (void)step;
    for (int i = 0; i < part->count; i++) {
        part->first[i] = settings.momentum * part->first[i] + part->gradient[i];
        part->weight[i] -= settings.lr * part->first[i];
    }
}

static void adam(Part *part, Settings settings, int step) {
    for (int i = 0; i < part->count; i++) {
        double gradient = part->gradient[i];
        part->first[i] = settings.momentum * part->first[i] + (1 - settings.momentum) * gradient;
        part->second[i] = settings.beta2 * part->second[i] + (1 - settings.beta2) * gradient * gradient;
        double mean = part->first[i] / (1 - pow(settings.momentum, step));
        double deviation = sqrt(part->second[i] / (1 - pow(settings.beta2, step)));
        part->weight[i] -= settings.lr * (settings.decay * part->weight[i] + mean / (deviation + settings.eps));
    }
}

/* [rows, inner] by [inner, columns] */
static double *product(const double *left, const double *right, int rows, int inner, int columns) {
    double *result = TB_NEW(double, rows *columns);
    for (int i = 0; i < rows * columns; i++)
        for (int k = 0; k < inner; k++) result[i] += left[i / columns * inner + k] * right[k * columns + i % columns];
    return result;
}

static double *transposed(const double *matrix, int rows, int columns) {
    double *result = TB_NEW(double, rows *columns);
    for (int i = 0; i < rows * columns; i++) result[i % columns * rows + i / columns] = matrix[i];
    return result;
}

static double *newton_schulz(double *x, int rows, int columns) {
    static const double steps[5][3] = {{4.0848, -6.8946, 2.9270},
                                       {3.9505, -6.3029, 2.6377},
                                       {3.7418, -5.5913, 2.3037},
                                       {2.8769, -3.1427, 1.2046},
                                       {2.8366, -3.0525, 1.2012}};
    if (rows > columns) {
        int longer = rows, shorter = columns;
        return transposed(newton_schulz(transposed(x, longer, shorter), shorter, longer), shorter, longer);
    }
    for (int step = 0; step < 5; step++) {
        const double *gram = product(x, transposed(x, rows, columns), rows, columns, rows);
        const double *once = product(gram, x, rows, rows, columns), *twice = product(gram, once, rows, rows, columns);
        for (int i = 0; i < rows * columns; i++)
            x[i] = steps[step][0] * x[i] + steps[step][1] * once[i] + steps[step][2] * twice[i];
    }
    return x;
}

static void muon(Part *part, Settings settings, int step) {
    (void)step;
    double *update = TB_NEW(double, part->count), squares = 0;
    for (int i = 0; i < part->count; i++) {
        part->first[i] = settings.momentum * part->first[i] + part->gradient[i];
        update[i] = part->gradient[i] + settings.momentum * part->first[i];
        squares += update[i] * update[i];
    }
    for (int i = 0; i < part->count; i++) update[i] /= fmax(sqrt(squares), 1e-7);
    update = newton_schulz(update, part->rows, part->columns);
    double scale = sqrt(fmax(1, (double)part->rows / part->columns));
    for (int i = 0; i < part->count; i++)
        part->weight[i] -= settings.lr * (settings.decay * part->weight[i] + scale * update[i]);
}

static const char *run_to(void **state, int iterations, Settings settings) {
    return tb_test_train(tb_test_device(state), "tests/specs/inputs/optimizers.lua",
                         "lr=%g momentum=%g beta2=%g eps=%g decay=%g norm=%g --precision fp32 --stop-after %d",
                         settings.lr, settings.momentum, settings.beta2, settings.eps, settings.decay, settings.norm,
                         iterations)
        .folder;
}

static Part read_part(const char *run, const char *bowl, int index) {
    TbTestTensor weight = tb_test_tensor(run, tb_format("%s.%d.weight", bowl, index + 1));
    int count = (int)weight.count, rows = weight.rank > 1 ? (int)weight.shape[0] : 1;
    return (Part){.rows = rows,
                  .columns = count / rows,
                  .count = count,
                  .weight = memcpy(TB_NEW(double, count), weight.values, weight.count * sizeof(double)),
                  .gradient = TB_NEW(double, count),
                  .first = TB_NEW(double, count),
                  .second = TB_NEW(double, count),
                  .target = tb_test_tensor(run, tb_format("%s.%d.target", bowl, index + 1)).values};
}

static void descend(Part *parts, int count, Rule *rule, Settings settings, int step) {
    double squares = 0;
    for (Part *part = parts; part < parts + count; part++)
        for (int i = 0; i < part->count; i++) squares += pow(part->weight[i] - part->target[i], 2);
    double scale = fmin(1, settings.norm / sqrt(squares));
    for (Part *part = parts; part < parts + count; part++) {
        for (int i = 0; i < part->count; i++) part->gradient[i] = scale * (part->weight[i] - part->target[i]);
        rule(part, settings, step);
    }
}

static void expect_rule(void **state, const char *bowl, int count, Rule *rule) {
    const char *before = run_to(state, 0, SETTINGS[0]);
    for (const Settings *settings = SETTINGS; settings < SETTINGS + TB_COUNT(SETTINGS); settings++) {
        const char *after = run_to(state, STEPS, *settings);
        Part *parts = TB_NEW(Part, count);
        for (int index = 0; index < count; index++) parts[index] = read_part(before, bowl, index);
        for (int step = 1; step <= STEPS; step++) descend(parts, count, rule, *settings, step);
        for (int index = 0; index < count; index++) {
            Part got = read_part(after, bowl, index);
            for (int i = 0; i < got.count; i++) tb_assert_near(got.weight[i], parts[index].weight[i], 1e-5);
        }
    }
}

static void sgd_follows_its_rule(void **state) { expect_rule(state, "sgd", 2, sgd); }
static void adam_follows_its_rule(void **state) { expect_rule(state, "adam", 2, adam); }
static void muon_follows_its_rule_for_every_shape(void **state) { expect_rule(state, "muon", 4, muon); }

static void a_schedule_is_not_frozen_into_a_graph(void **state) {
    tb_assert_near(tb_test_tensor(run_to(state, 3, SETTINGS[0]), "halving").values[0], -0.175, 1e-6);
}

static void adam_counts_its_steps_on_the_device(void **state) {
    const char *run = run_to(state, 3, SETTINGS[0]);
    tb_assert_near(tb_test_tensor(run, "steady").values[0], -0.3, 1e-6);
    tb_assert_near(tb_test_tensor(run, "optimizers.steady.steady.step").values[0], 3, 0);
}

static void schedules_fall_over_the_run(void **state) {
    const char *run = run_to(state, STEPS, SETTINGS[0]);
    for (int i = 0; i < STEPS; i++) {
        double progress = (double)i / STEPS, cosine = 0.5 + 0.5 * cos(M_PI * progress), linear = 1 - progress;
        tb_assert_near(tb_test_metric(run, "progress").items[i], progress, 0);
        tb_assert_near(tb_test_metric(run, "cosine").items[i], 2 * cosine, 1e-6);
        tb_assert_near(tb_test_metric(run, "linear").items[i], 2 * linear, 1e-6);
        tb_assert_near(tb_test_metric(run, "floored_cosine").items[i], 0.5 + 1.5 * cosine, 1e-6);
        tb_assert_near(tb_test_metric(run, "floored_linear").items[i], 0.5 + 1.5 * linear, 1e-6);
    }
}

static void one_value_and_equal_values_normalise_to_zero(void **state) {
    const char *run = run_to(state, 1, SETTINGS[0]);
    tb_assert_near(tb_test_metric(run, "lone").items[0], 0, 0);
    tb_assert_near(tb_test_metric(run, "equal").items[0], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(sgd_follows_its_rule),
                                       TB_TEST_ON_BOTH(adam_follows_its_rule),
                                       TB_TEST_ON_BOTH(muon_follows_its_rule_for_every_shape),
                                       TB_TEST_ON_BOTH(a_schedule_is_not_frozen_into_a_graph),
                                       TB_TEST_ON_BOTH(adam_counts_its_steps_on_the_device),
                                       TB_TEST_ON_BOTH(schedules_fall_over_the_run),
                                       TB_TEST_ON_BOTH(one_value_and_equal_values_normalise_to_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
