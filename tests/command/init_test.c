/* Runs that start from other weights: all of a policy, a part by name, or nothing. */
#include "support/forge.h"

#define POOL "tests/specs/inputs/resume_pool.lua"

/* `scale` is read by the policy and follows `seen`. `rounds` is neither. */
static const char SPEC[] = "steps = 64\n"
                           "env, actor = Env('env.h'), Linear(2)\n"
                           "body = Sequential{ Linear(1), Linear(1), Linear(1) }\n"
                           "weight, scale, seen, rounds = Param({ 4 }), Var({}, 1), Var({}), Var({})\n"
                           "target = Var({ 4 }, weight)\n"
                           "local function policy(obs) return Categorical(actor(body(obs * scale))), 0 end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                           "function train()\n"
                           "  seen:set(seen + sum(rollout().reward))\n"
                           "  scale:set(seen + 1)\n"
                           "  rounds:set(rounds + 1)\n"
                           "end\n";

static TbTestRun train(TbTestDevice device, const char *spec, const char *words, int status) {
    const char *folder = tb_test_path("run");
    TbTestRun run = tb_test_tabula(device, "train %s --out %s %s", spec, folder, words);
    tb_assert_status(run, status);
    assert_int_equal(tb_test_exists(folder), status == 0);
    run.folder = folder;
    return run;
}

static const char *own_spec(void) {
    static const char *spec;
    if (!spec) spec = tb_test_spec(SPEC, tb_test_read("tests/specs/inputs/clockwork.h"));
    return spec;
}

static TbTestRun start_from(const char *file, const char *parts, int status) {
    const char *words = tb_format("--stop-after 0 --init %s%s%s", file, *parts ? " --init-parts " : "", parts);
    return train(TB_ON_CPU, own_spec(), words, status);
}

static double value_of(TbTestRun run, const char *name) { return tb_test_tensor(run.folder, name).values[0]; }

/* As PyTorch's safetensors package lays one out. */
static const char *weights_file(const char *entries, const void *data, size_t size) {
    TbText file = {0};
    const char *path = tb_test_path("model.safetensors");
    const char *header = tb_format("{\"__metadata__\":{\"format\":\"pt\"}%s}", entries);
    tb_append(&file, (const char *)&(uint64_t){strlen(header)}, sizeof(uint64_t));
    tb_print(&file, "%s", header);
    tb_append(&file, data, size);
    tb_test_overwrite(path, file.data, file.size);
    return path;
}

static const char *entry(const char *name, const char *dtype, const char *shape, size_t from, size_t bytes) {
    return tb_format(",\"%s\":{\"dtype\":\"%s\",\"shape\":[%s],\"data_offsets\":[%zu,%zu]}", name, dtype, shape, from,
                     from + bytes);
}

/* Linear layers of width 1, numbered from `first` and filled with 1, 2, 3 and so on. */
static const char *layers_file(const char *prefix, int first, int count, const char *more) {
    static const float values[] = {1, 2, 3, 4, 5, 6};
    TbText entries = {0};
    for (int i = 0; i < count; i++)
        tb_print(&entries, "%s%s", entry(tb_format("%s%d.weight", prefix, first + i), "F32", "1,1", 4 * (size_t)i, 4),
                 entry(tb_format("%s%d.bias", prefix, first + i), "F32", "1", 4 * (size_t)i, 4));
    return weights_file(tb_format("%s%s", entries.data, more), values, sizeof values);
}

static void expect_layers(TbTestRun run) {
    for (int i = 1; i <= 3; i++) tb_assert_near(value_of(run, tb_format("body.%d.weight", i)), i, 0);
}

static void layers_may_be_counted_from_zero_or_one(void **state) {
    (void)state;
    const char *rest =
        tb_format("%s%s%s%s", entry("actor.weight", "F32", "2,1", 0, 8), entry("actor.bias", "F32", "2", 0, 8),
                  entry("weight", "F32", "4", 0, 16), entry("scale", "F32", "", 20, 4));
    for (int first = 0; first <= 1; first++) {
        TbTestRun run = start_from(layers_file("body.", first, 3, rest), "", 0);
        expect_layers(run);
        tb_assert_near(value_of(run, "scale"), 6, 0);
        expect_layers(start_from(layers_file("body.", first, 3, ""), "body", 0));
        tb_assert_near(value_of(start_from(layers_file("body.", first, 3, ""), "body.2", 0), "body.2.bias"), 2, 0);
    }
    expect_layers(start_from(layers_file("", 0, 3, ""), "body=", 0));
    TbTestRun run = start_from(layers_file("features.", 0, 4, ""), "'body.1=features.3, body.2=features.0'", 0);
    tb_assert_near(value_of(run, "body.1.weight"), 4, 0);
    tb_assert_near(value_of(run, "body.2.weight"), 1, 0);
}

static void a_partial_or_shifted_load_is_refused_with_both_lists(void **state) {
    (void)state;
    TbTestRun run = start_from(layers_file("body.", 0, 3, ""), "", 2);
    tb_assert_contains(run.errors, "actor.weight is missing from the file");
    tb_assert_contains(run.errors, "scale is missing from the file");
    tb_assert_contains(run.errors, "the file has: body.0.weight [1, 1], body.0.bias [1], ");
    tb_assert_contains(run.errors, "the spec has: actor.bias [2], actor.weight [2, 1], body.1.bias [1], ");
    tb_assert_contains(start_from(layers_file("body.", 0, 4, ""), "body", 2).errors, "body.3.bias is only in the file");
    tb_assert_contains(start_from(layers_file("body.", 2, 3, ""), "body", 2).errors, "body.1.bias is missing");
    tb_assert_contains(start_from(layers_file("body.", 1, 2, ""), "body.3", 2).errors, "body.3.bias is missing");
    tb_assert_contains(start_from(layers_file("body.", 1, 3, ""), "bod", 2).errors, "has no part named bod");
}

static void floats_of_any_width_are_read(void **state) {
    (void)state;
    static const double expected[] = {1.5, -2, 0x1p-24, 0};
    static const uint16_t f16[] = {0x3e00, 0xc000, 0x0001, 0}, bf16[] = {0x3fc0, 0xc000, 0x3380, 0};
    static const float f32[] = {1.5F, -2, 0x1p-24F, 0};
    const struct {
        const char *dtype, *shape;
        const void *data;
        size_t bytes;
        const char *refusal;
    } cases[] = {{"F16", "4", f16, 8, NULL},
                 {"BF16", "4", bf16, 8, NULL},
                 {"F32", "4", f32, 16, NULL},
                 {"F64", "4", expected, 32, NULL},
                 {"I32", "4", f32, 16, "weight is I32 [4] of 16 bytes in the file, and F32 [4] here"},
                 {"F32", "2,2", f32, 16, "weight is F32 [2, 2]"},
                 {"F32", "4", f32, 12, "of 12 bytes"},
                 {"F16", "4", (uint16_t[]){0, 0x7c00, 0, 0}, 8, "'weight' holds an infinity"}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *entries = entry("weight", cases[i].dtype, cases[i].shape, 0, cases[i].bytes);
        TbTestRun run =
            start_from(weights_file(entries, cases[i].data, cases[i].bytes), "weight", cases[i].refusal ? 2 : 0);
        tb_assert_contains(run.errors, cases[i].refusal ? cases[i].refusal : "took 1 of 9 parameters");
        for (int k = 0; k < TB_COUNT(expected) && !cases[i].refusal; k++) {
            tb_assert_near(tb_test_tensor(run.folder, "weight").values[k], expected[k], 0);
            tb_assert_near(tb_test_tensor(run.folder, "target").values[k], expected[k], 0);
        }
    }
}

static void what_the_policy_reads_travels_with_what_updates_it(void **state) {
    (void)state;
    TbTestRun trained = train(TB_ON_CPU, own_spec(), "--stop-after 3", 0), run = start_from(trained.folder, "", 0);
    tb_assert_near(value_of(run, "scale"), 13, 0);
    tb_assert_near(value_of(run, "seen"), 12, 0);
    tb_assert_near(value_of(run, "rounds"), 0, 0);
    tb_assert_near(value_of(run, "run.iteration"), 0, 0);

    /* Without `scale`, the same weights would be another policy. */
    char *without = tb_format("%s", SPEC);
    memset(strstr(without, "* scale"), ' ', strlen("* scale"));
    const char *spec = tb_test_spec(without, tb_test_read("tests/specs/inputs/clockwork.h"));
    tb_assert_contains(train(TB_ON_CPU, spec, tb_format("--init %s", trained.folder), 2).errors,
                       "scale is only in the file");
}

static void a_normaliser_travels_from_the_first_format(void **state) {
    (void)state;
    const char *old = "tests/fixtures/format1";
    TbTestRun run =
        train(TB_ON_CPU, "tests/specs/inputs/resume_lstm.lua", tb_format("--stop-after 0 --init %s", old), 0);
    static const char *const names[] = {"body.1.mean", "body.1.variance", "body.1.count", "body.4.weight_hh"};
    for (int i = 0; i < TB_COUNT(names); i++)
        tb_assert_near(value_of(run, names[i]), tb_test_tensor(old, names[i]).values[0], 0);
    tb_assert_near(value_of(run, "optimizer.actor.bias.m"), 0, 0);
    tb_assert_near(value_of(run, "train.returns.count"), 0, 0);
}

static void a_pool_starts_from_the_policy_and_all_else_afresh(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *trained = train(TB_ON_CPU, POOL, "--seed 9 --stop-after 3", 0).folder;
    const char *fresh = train(device, POOL, "--stop-after 0", 0).folder, *words = tb_format("--init %s", trained);
    TbTestRun run = train(device, POOL, tb_format("%s --stop-after 0", words), 0);
    TbTestNames names = tb_test_tensor_names(run.folder);
    int taken = 0;
    TB_EACH(name, names) {
        const char *own = strstr(name, "actor.") ? strstr(name, "actor.") : strstr(name, "body.");
        if (!own) own = strstr(name, "critic.");
        bool is_weight = own && strncmp(name, "optimizer.", strlen("optimizer.")) != 0;
        TbTestTensor expected = is_weight ? tb_test_tensor(trained, own) : tb_test_tensor(fresh, name);
        assert_memory_equal(tb_test_tensor(run.folder, name).data, expected.data, expected.bytes);
        taken += is_weight;
    }
    assert_true(taken >= 6 + 4 * (3 + 2)); /* the snapshots and banks too */

    tb_test_flip_last_bit(tb_format("%s/latest.safetensors", trained));
    TbTestRun again = tb_test_tabula(device, "train " POOL " --out %s --resume --stop-after 0 %s", run.folder, words);
    tb_assert_contains(again.errors, "--init has no effect");
    assert_string_equal(tb_test_string(again.json, "state_hash"), tb_test_string(run.json, "state_hash"));
    tb_assert_contains(train(device, POOL, words, 2).errors, "checksum does not match");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_may_be_counted_from_zero_or_one),
        cmocka_unit_test(a_partial_or_shifted_load_is_refused_with_both_lists),
        cmocka_unit_test(floats_of_any_width_are_read),
        cmocka_unit_test(what_the_policy_reads_travels_with_what_updates_it),
        cmocka_unit_test(a_normaliser_travels_from_the_first_format),
        TB_TEST_ON_BOTH(a_pool_starts_from_the_policy_and_all_else_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
