/* The library gives what PyTorch gave, on both devices. record.py makes the files. */
#include <math.h>

#include "support/harness.h"

static const double TOLERANCE = 1e-5;

/* `expected` is a shape, and then the values. */
static bool row_agrees(const char *run, const char *name, const json_t *expected) {
    TbTestTensor found = tb_test_tensor(run, name);
    const json_t *shape = json_array_get(expected, 0), *values = json_array_get(expected, 1);
    assert_int_equal(found.rank, json_array_size(shape));
    for (int axis = 0; axis < found.rank; axis++)
        assert_int_equal(found.shape[axis], json_integer_value(json_array_get(shape, axis)));
    for (size_t i = 0; i < found.count; i++) {
        double wanted = json_number_value(json_array_get(values, i));
        if (fabs(found.values[i] - wanted) <= TOLERANCE) continue;
        print_error("%s[%zu] is %.7f, but PyTorch has %.7f\n", name, i, found.values[i], wanted);
        return false;
    }
    return true;
}

static int rows_that_differ(TbTestDevice device, const char *group, const char *harness) {
    json_t *recorded = tb_test_json_file(tb_format("tests/vectors/%s.json", group)), *item,
           *rows = json_object_get(recorded, "rows");
    TbText text = {0};
    size_t line;
    tb_print(&text, "%s", tb_test_read("tests/vectors/pattern.lua"));
    json_array_foreach(json_object_get(recorded, "spec"), line, item) tb_print(&text, "%s\n", json_string_value(item));
    tb_print(&text, "%s", tb_test_read(tb_format("tests/vectors/%s.lua", harness)));
    const char *spec = tb_test_spec(text.data, tb_test_read("tests/vectors/clock.h")), *name;
    TbTestRun run = tb_test_train(device, spec, "--precision fp32 --warmup 0");
    int differing = 0;
    assert_true(json_object_size(rows) > 0);
    json_object_foreach(rows, name, item) differing += !row_agrees(run.folder, name, item);
    return differing;
}

static void every_recorded_row_agrees(void **state) {
    static const char *const groups[] = {"distributions", "layers", "optimizers", "sequences"};
    int differing = 0;
    for (int i = 0; i < TB_COUNT(groups); i++)
        differing += rows_that_differ(tb_test_device(state), groups[i], "harness");
    assert_int_equal(differing, 0);
}

static void the_off_policy_algorithms_update_as_pytorch_does(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    assert_int_equal(rows_that_differ(tb_test_device(state), "updates", "updates"), 0);
}

int main(void) {
    tb_test_brief_on_cuda(true);
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(every_recorded_row_agrees),
                                       TB_TEST_ON_BOTH(the_off_policy_algorithms_update_as_pytorch_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
