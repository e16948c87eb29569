/* `tabula tune`, and the plan files that --plan reads and run folders keep. */
#include <string.h>

#include "support/harness.h"

#define SMALL "specs/cartpole.lua envs=16 horizon=8 hidden=8 minibatch=128 epochs=1"

/* The spec is short, so that a round of timing is too. */
static const char *short_spec(void) {
    return tb_test_spec(tb_format("%s\nsteps = 512\n", tb_test_read("specs/cartpole.lua")), NULL);
}

static const char *tuned(TbTestDevice device, const char *variables) {
    static const char *plans[2];
    if (plans[device]) return plans[device];
    const char *plan = tb_test_path("tuned.json");
    TbTestRun run =
        tb_test_tabula(device, "%s tune %s%s --candidates 2 -o %s", variables, short_spec(), strchr(SMALL, ' '), plan);
    tb_assert_status(run, 0);
    const json_t *candidates = json_object_get(run.json, "candidates");
    const json_t *own = json_array_get(candidates, 0), *other = json_array_get(candidates, 1);
    assert_int_equal(json_array_size(candidates), 2);
    assert_true(tb_test_number(own, "seconds") > 0 && tb_test_number(other, "estimated_seconds") > 0);
    bool faster = tb_test_number(other, "seconds") < 0.98 * tb_test_number(own, "seconds");
    assert_int_equal(json_is_true(json_object_get(other, "chosen")), faster);
    assert_int_equal(json_is_true(json_object_get(own, "chosen")), !faster);
    return plans[device] = plan;
}

static const char *edited(const char *plan, const char *old, const char *new) {
    const char *text = tb_test_read(plan), *at = strstr(text, old);
    assert_non_null(at);
    return tb_test_write(tb_test_folder(), "edited.json",
                         tb_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

/* The tuned file, with the last kernel's tile turned to the other axis. That changes the order of its sums. */
static const char *unusual_plan(void) {
    json_t *plan = tb_test_json_file(tuned(TB_ON_CPU, "")), *choices = json_object_get(plan, "choices");
    TbTestRun usual = tb_test_tabula(TB_ON_CPU, "explain " SMALL);
    const char *last = NULL, *words = NULL, *name = NULL;
    json_t *value = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(usual.json, "kernels"), index, value) {
        if (strstr(tb_test_string(value, "name"), "minibatch")) words = tb_test_string(value, "schedule");
    }
    json_object_foreach(choices, name, value) last = name;
    json_object_set_new(choices, last, json_string(words && strstr(words, "axis=time") ? "axis=rows" : "axis=time"));
    char text[4096] = "";
    assert_in_range(json_dumpb(plan, text, sizeof text, 0), 1, sizeof text - 1);
    return tb_test_write(tb_test_folder(), "unusual.json", tb_format("%s\n", text));
}

static const char *hash_of(TbTestRun run) {
    tb_assert_status(run, 0);
    return tb_test_string(run.json, "state_hash");
}

static void a_run_keeps_its_plan(void **state) {
    (void)state;
    const char *plan = unusual_plan(), *folder = tb_test_path("run"), *settings = strchr(SMALL, ' ');
    const char *unbroken =
        hash_of(tb_test_train(TB_ON_CPU, "specs/cartpole.lua", "%s --plan %s --stop-after 4", settings, plan));
    assert_string_not_equal(hash_of(tb_test_train(TB_ON_CPU, "specs/cartpole.lua", "%s --stop-after 4", settings)),
                            unbroken);
    hash_of(tb_test_tabula(TB_ON_CPU, "train " SMALL " --plan %s --stop-after 2 --out %s", plan, folder));
    assert_string_equal(tb_test_read(tb_format("%s/plan.json", folder)), tb_test_read(plan));
    TbTestRun resumed = tb_test_tabula(TB_ON_CPU, "train " SMALL " --stop-after 4 --out %s --resume", folder);
    assert_string_equal(hash_of(resumed), unbroken);

    TbTestRun evaluated = tb_test_tabula(TB_ON_CPU, "eval %s --episodes 1", folder);
    tb_assert_status(evaluated, 0);
    assert_null(strstr(evaluated.errors, "set aside"));

    const char *binary = tb_test_path("binary");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build " SMALL " -o %s", binary), 0);
    TbTestRun without =
        tb_test_run(TB_ON_CPU, "%s train --device cpu --stop-after 5 --out %s --resume", binary, folder);
    tb_assert_status(without, 2);
    tb_assert_contains(without.errors, "plan.json: build with it as --plan");

    resumed = tb_test_tabula(TB_ON_CPU, "train " SMALL " --stop-after 5 --out %s --resume --precision %s", folder,
                             strstr(tb_test_read(plan), "bf16") ? "fp32" : "bf16");
    tb_assert_status(resumed, 0);
    tb_assert_contains(resumed.errors, "plan.json is set aside");
}

static void seeds_and_ranks_follow_the_plan(void **state) {
    (void)state;
    const char *plan = unusual_plan(), *folder = tb_test_path("seeds");
    const char *words = tb_format("%s --plan %s --steps 256", strchr(SMALL, ' '), plan);
    TbTestRun alone = tb_test_train(TB_ON_CPU, "specs/cartpole.lua", "%s", words);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "train specs/cartpole.lua %s --seeds 1 --out %s", words, folder), 0);
    TbTestTensor expected = tb_test_tensor(alone.folder, "actor.weight");
    assert_memory_equal(tb_test_tensor(tb_format("%s/seed-1", folder), "actor.weight").data, expected.data,
                        expected.bytes);
    tb_test_need_ranks(TB_ON_CPU, 2);
    assert_string_equal(hash_of(tb_test_train(TB_ON_CPU, "specs/cartpole.lua", "%s --ranks 2", words)), hash_of(alone));
}

static void expect_refusal(TbTestDevice device, const char *words, const char *plan, const char *cause) {
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(device, "%s --plan %s --out %s", words, plan, folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, cause);
    assert_false(tb_test_exists(folder));
}

static void a_plan_for_something_else_is_refused_with_the_difference(void **state) {
    (void)state;
    const char *plan = tuned(TB_ON_CPU, "");
    expect_refusal(TB_ON_CPU, "train " SMALL " hidden=9", plan, "with hidden=8, and this has hidden=9");
    expect_refusal(TB_ON_CPU, "train specs/pendulum.lua", plan, "trains with other operations or sizes");
    expect_refusal(TB_ON_CPU, "train " SMALL " --device cuda", plan, "it is for cpu, and this is for cuda");
    expect_refusal(TB_ON_CPU, "train " SMALL " --no-fuse", plan, "--no-fuse");
    expect_refusal(TB_ON_CPU, "train " SMALL, edited(plan, "lanes=16", "lanes=24"), "cannot have");
    expect_refusal(TB_ON_CPU, "train " SMALL, edited(plan, "\"train 2", "\"train 9"), "which this plan does not have");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "explain " SMALL " lr=0.5 --plan %s", plan), 0);
}

static void a_card_s_plan_is_for_its_architecture(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *plan = tuned(TB_ON_CUDA, "GPUSIM_ARCH=sm_86");
    tb_assert_contains(tb_test_read(plan), "\"device\": \"sm_86\"");
    tb_test_train(TB_ON_CUDA, short_spec(), "GPUSIM_ARCH=sm_86 %s --plan %s --stop-after 1", strchr(SMALL, ' '), plan);
    const char *words = tb_format("train %s%s", short_spec(), strchr(SMALL, ' '));
    expect_refusal(TB_ON_CUDA, tb_format("GPUSIM_ARCH=sm_89 %s", words), plan,
                   "tuned for sm_86, and this device is sm_89");
    expect_refusal(TB_ON_CUDA, tb_format("%s --ranks 2", words), plan, "it is for --ranks 1, and this has 2");
    expect_refusal(TB_ON_CUDA, tb_format("%s --precision fp32", words), plan, "it is for bf16, and this is in fp32");
}

static void a_bad_file_is_refused_with_its_cause(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"", "this is not a plan"},
        {"[1]", "Expected object"},
        {"{\n\"prefer\": \"axis=time\",\n}", "plan.json:3:"},
        {"{\"format\": 2}", "it has format 2"},
        {"{\"prefer\": \"\", \"ranks\": 1}", "no other key"},
        {"{\"members\": 0}", "a whole number from 1 to 4096"},
        {"{\"members\": 2.5}", "a whole number from 1 to 4096"},
        {"{\"prefer\": 3}", "must be a string"},
        {"{\"prefer\": \"lane=16\"}", "did you mean 'lanes'"},
        {"{\"prefer\": \"axis=steps\"}", "axis takes rows|time"},
        {"{\"prefer\": \"lanes\"}", "lanes takes a whole number"},
    };
    for (int i = 0; i < TB_COUNT(files); i++)
        expect_refusal(TB_ON_CPU, "train " SMALL, tb_test_write(tb_test_folder(), "plan.json", files[i][0]),
                       files[i][1]);
    expect_refusal(TB_ON_CPU, "train " SMALL, "absent.json", "cannot read the plan");
    expect_refusal(TB_ON_CPU, "train " SMALL, edited(tuned(TB_ON_CPU, ""), "\"cpu\"", "\"tpu\""), "no device 'tpu'");
    const char *spec = short_spec();
    tb_assert_contains(tb_test_tabula(TB_ON_CPU, "tune %s -o %s", spec, spec).errors, "would replace the spec");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_keeps_its_plan),
        cmocka_unit_test(seeds_and_ranks_follow_the_plan),
        cmocka_unit_test(a_plan_for_something_else_is_refused_with_the_difference),
        cmocka_unit_test(a_card_s_plan_is_for_its_architecture),
        cmocka_unit_test(a_bad_file_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
