/* What the tests of the shipped environments share. Include it after the environment's header. */
#ifndef TABULA_TEST_RULES_H
#define TABULA_TEST_RULES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

/* The start that `index` draws, over a state full of rubbish. */
static inline Env start(uint32_t index) {
    Env env;
    memset(&env, 0x55, sizeof env);
    Rng rng = tb_rng(1, 0, 0, index);
    env_reset(&env, &rng);
    return env;
}

/* A line of a file that record_steps.py wrote from Gymnasium. */
typedef struct {
    float action, terminated, reward, before[4], after[6];
} Recorded;

static inline bool read_step(FILE *file, Recorded *step, int state_size, int obs_size) {
    char line[512], *next = line;
    assert_non_null(file);
    do {
        if (!fgets(line, sizeof line, file)) return false;
    } while (line[0] == '#');
    step->action = strtof(next, &next);
    step->terminated = strtof(next, &next);
    step->reward = strtof(next, &next);
    for (int i = 0; i < state_size; i++) step->before[i] = strtof(next, &next);
    for (int i = 0; i < obs_size; i++) step->after[i] = strtof(next, &next);
    assert_int_equal(*next, '\n');
    return true;
}

/* The tolerance is relative above 1. */
static inline void expect_near(const float *values, const float *expected, int count, float tolerance) {
    for (int i = 0; i < count; i++)
        if (!(fabsf(values[i] - expected[i]) <= tolerance * fmaxf(1, fabsf(expected[i]))))
            fail_msg("element %d is %.9g, not %.9g", i, values[i], expected[i]);
}

/* The first `count` floats of a starting state each fill [-bound, bound]. */
static inline void expect_starts_fill(const float *bounds, int count) {
    for (int i = 0; i < count; i++) {
        float least = 0, most = 0;
        for (uint32_t index = 0; index < 2000; index++) {
            Env env = start(index);
            float value;
            memcpy(&value, (const char *)&env + i * sizeof value, sizeof value);
            least = fminf(least, value / bounds[i]);
            most = fmaxf(most, value / bounds[i]);
        }
        assert_true(least >= -1 && least < -0.98f && most <= 1 && most > 0.98f);
    }
}

#endif
