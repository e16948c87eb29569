/* Reads the steps of a run's TensorBoard events. tests/interop/ has TensorBoard itself read the rest. */
#ifndef TABULA_TEST_EVENTS_H
#define TABULA_TEST_EVENTS_H

#include <string.h>

#include "formats/events.h"
#include "harness.h"

/* The step of each record after the first, which has the version. The file must end with a whole one. */
static inline TbTestSeries tb_test_events(const char *folder) {
    enum { HEAD = 12, CHECK = 4, STEP_AT = HEAD + 10 };
    size_t size = 0, at = 0;
    const char *bytes = tb_read_file(tb_format("%s/" TB_EVENTS_FILE, folder), &size);
    assert_non_null(bytes);
    TbTestSeries steps = {0};
    for (uint64_t length = 0; at + STEP_AT < size; at += HEAD + length + CHECK) {
        memcpy(&length, bytes + at, sizeof length);
        uint64_t step = 0;
        for (int i = 0; i == 0 || bytes[at + STEP_AT + i - 1] & 128; i++)
            step |= (uint64_t)(bytes[at + STEP_AT + i] & 127) << 7 * i;
        if (at > 0) TB_PUSH(steps, (double)step);
    }
    assert_int_equal(at, size);
    return steps;
}

/* There is an event for each iteration up to `last`, once and in order. */
static inline void tb_assert_whole_events(const char *folder, int last, int steps_per_iteration) {
    TbTestSeries steps = tb_test_events(folder);
    assert_int_equal(steps.count, last);
    TB_EACH(step, steps) tb_assert_near(step, (step_at + 1.0) * steps_per_iteration, 0);
}

#endif
