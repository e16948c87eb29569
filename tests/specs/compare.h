/* Comparisons between two runs of one spec. */
#ifndef TABULA_TEST_COMPARE_H
#define TABULA_TEST_COMPARE_H

#include <math.h>
#include <string.h>

#include "support/harness.h"

/* Floats must be within `tolerance`, and everything else the same. */
static inline void expect_close_tensor(const char *name, TbTestTensor got, TbTestTensor expected, double tolerance) {
    assert_int_equal(got.bytes, expected.bytes);
    double allowed = strcmp(expected.dtype, "F32") == 0 ? tolerance : 0;
    for (size_t i = 0; i < expected.count; i++)
        if (!(fabs(got.values[i] - expected.values[i]) <= allowed))
            fail_msg("%s[%zu] is %.9g, not %.9g", name, i, got.values[i], expected.values[i]);
}

static inline void expect_close_state(const char *got, const char *expected, double tolerance) {
    TbTestNames names = tb_test_tensor_names(expected);
    assert_int_equal(tb_test_tensor_names(got).count, names.count);
    TB_EACH(name, names)
        expect_close_tensor(name, tb_test_tensor(got, name), tb_test_tensor(expected, name), tolerance);
}

#endif
