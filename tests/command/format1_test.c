/* A run folder that Tabula 0.1.0 wrote. Every later version must pass these with the fixture as it is. */
#include "support/forge.h"

#define FIXTURE "tests/fixtures/format1"

/* The fixture, whose spec has gained `addition`, as if the library had. */
static const char *fixture_with(const char *addition) {
    const char *folder = tb_test_path("run");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r " FIXTURE " %s", folder), 0);
    tb_test_write(folder, "spec.lua", tb_format("%s%s", tb_test_read(FIXTURE "/spec.lua"), addition));
    return folder;
}

/* The policy reads a new buffer, and is the old policy only if that has its initial value. */
static const char NEW_ROWS[] = "gain, noted = Var({ 4 }, 1), Var({}, hp.lr * 1000)\n"
                               "rollout.policy = function(obs) return policy(obs * gain) end\n";

static TbTestRun resume(TbTestDevice device, const char *folder, const char *words) {
    return tb_test_tabula(device, "train %s/spec.lua --out %s --resume %s", folder, folder, words);
}

static void expect_buffers_of_fixture(const char *folder) {
    TbTestNames names = tb_test_tensor_names(FIXTURE);
    TB_EACH(name, names) {
        TbTestTensor old = tb_test_tensor(FIXTURE, name);
        assert_memory_equal(tb_test_tensor(folder, name).data, old.data, old.bytes);
    }
}

/* A changed float makes it save what it has loaded. */
static void it_resumes_with_every_buffer(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = fixture_with(NEW_ROWS);
    TbTestRun run = resume(device, folder, "lr=0.002 --stop-after 5");
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 20.625, 0);
    expect_buffers_of_fixture(folder);
    tb_assert_near(tb_test_tensor(folder, "gain").values[3], 1, 0);
    tb_assert_near(tb_test_tensor(folder, "noted").values[0], 1, 1e-6);
    tb_assert_status(resume(device, folder, device == TB_ON_CPU ? "" : "--stop-after 6"), 0);
    tb_assert_whole_log(folder, device == TB_ON_CPU ? 12 : 6);
}

static void ranks_start_new_buffers_alike(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    TbTestRun alone = resume(TB_ON_CPU, fixture_with(NEW_ROWS), "--stop-after 6");
    TbTestRun shared = resume(TB_ON_CPU, fixture_with(NEW_ROWS), "--stop-after 6 --ranks 2");
    tb_assert_status(shared, 0);
    assert_string_equal(tb_test_string(shared.json, "state_hash"), tb_test_string(alone.json, "state_hash"));
}

static void it_evaluates_as_it_did(void **state) {
    (void)state;
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "eval %s --greedy --episodes 16 --precision fp32", fixture_with(NEW_ROWS));
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 9.187500000000002, 1e-9); /* as 0.1.0 printed */
}

static void it_exports_old_buffers_and_new(void **state) {
    (void)state;
    const char *folder = fixture_with(NEW_ROWS), *weights = tb_test_path("policy.safetensors");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s", folder, weights), 0);
    tb_assert_near(tb_test_tensor(weights, "gain").values[3], 1, 0);
    TbTestTensor mean = tb_test_tensor(FIXTURE, "body.1.mean");
    assert_memory_equal(tb_test_tensor(weights, "body.1.mean").data, mean.data, mean.bytes);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export " FIXTURE " -o %s", tb_test_path("policy.onnx")), 0);
}

static void only_the_first_format_may_lack_buffers_and_never_a_parameter(void **state) {
    (void)state;
    const char *weights = tb_test_path("policy.safetensors");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "export %s -o %s", fixture_with("more = Param({})\n"), weights);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "it has no more");

    const char *path = tb_format("%s/latest.safetensors", fixture_with(NEW_ROWS));
    tb_test_forge_header(path, "\"format_version\":\"1\"", "\"format_version\":\"2\"");
    run = tb_test_tabula(TB_ON_CPU, "eval %s --precision fp32", path);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "gain is missing from the file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(it_resumes_with_every_buffer),
        cmocka_unit_test(ranks_start_new_buffers_alike),
        cmocka_unit_test(it_evaluates_as_it_did),
        cmocka_unit_test(it_exports_old_buffers_and_new),
        cmocka_unit_test(only_the_first_format_may_lack_buffers_and_never_a_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
