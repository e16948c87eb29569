/* load: layers that start from a file of weights. */
#include "arrays.h"

/* The twin is made before the load, and before the layers' first call. */
static const char SPEC[] = "steps, env = 12, Env('cartpole')\n"
                           "body = Sequential{ RunningNorm(), Linear(1), relu, Linear(1) }\n"
                           "twin, actor, gain = copy(body), freeze(Actor(env)), Var({ 2 })\n"
                           "load(freeze(body), 'weights.safetensors', 'encoder.')\n"
                           "load(gain, 'weights.safetensors', 'gain')\n"
                           "function policy(obs) return actor(body(obs) * gain), 0 end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                           "function train() rollout() end\n";

#define NORM \
    {"encoder.0.mean", "F32", "4", "1,2,3,4"}, { "encoder.0.variance", "F64", "4", "9" }
#define FIRST \
    {"encoder.1.weight", "F16", "1,4", "0.5,-2"}, { "encoder.1.bias", "BF16", "1", "3" }
#define LAST \
    {"encoder.3.weight", "F32", "1,1", "7"}, { "encoder.3.bias", "F32", "1", "8" }
#define GAIN \
    { "gain", "F32", "2", "5,6" }

static const char *project(const char *spec, const Array *arrays) {
    const char *folder = tb_test_folder();
    write_arrays(folder, "weights.safetensors", arrays);
    return tb_test_write(folder, "spec.lua", spec);
}

static const char *weights_of(const char *spec) {
    return tb_format("%.*sweights.safetensors", (int)(strlen(spec) - strlen("spec.lua")), spec);
}

static void expect_last(const char *run, const char *name, double value) {
    TbTestTensor tensor = tb_test_tensor(run, name);
    tb_assert_near(tensor.values[tensor.count - 1], value, 0);
}

static void layers_and_their_twins_start_from_a_state_dict(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *spec = project(SPEC, ARRAYS(NORM, FIRST, LAST, GAIN, {"head.weight", "F32", "1", "1"}));
    const char *run = tb_test_train(device, spec, "--stop-after 1").folder;
    for (int i = 0; i < 2; i++) {
        const char *layer = i ? "twin" : "body";
        expect_last(run, tb_format("%s.1.mean", layer), 4);
        expect_last(run, tb_format("%s.1.variance", layer), 9);
        expect_last(run, tb_format("%s.2.weight", layer), -2);
        expect_last(run, tb_format("%s.2.bias", layer), 3);
        expect_last(run, tb_format("%s.4.bias", layer), 8);
    }
    TbTestNames names = tb_test_tensor_names(run);
    assert_false(TB_ANY(name, names, strstr(name, "loaded")));

    unlink(weights_of(spec));
    tb_assert_status(tb_test_tabula(device, "train %s --out %s --resume", spec, run), 0);
    tb_assert_status(tb_test_tabula(device, "eval %s --episodes 2", run), 0);
    tb_assert_status(tb_test_tabula(device, "export %s -o %s", run, tb_test_path("policy.h")), 0);
    expect_last(run, "gain", 6);
    expect_last(run, "run.iteration", 3);
}

static void a_run_and_its_export_serve_as_teachers(void **state) {
    (void)state;
    const char *run = tb_test_train(TB_ON_CPU, project(SPEC, ARRAYS(NORM, FIRST, LAST, GAIN)), "%s", "").folder;
    const char *exported = tb_test_path("policy.safetensors");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s", run, exported), 0);
    const char *spec =
        tb_format("steps = 1\n"
                  "local function Body() return freeze(Sequential{ RunningNorm(), Linear(1), relu, Linear(1) }) end\n"
                  "body, teacher = load(Body(), '%s'), load(Body(), '%s', 'body')\n"
                  "function train() metric('y', body(arange(4)) + teacher(arange(4))) end\n",
                  run, exported);
    const char *pupil = tb_test_train(TB_ON_CPU, spec, "%s", "").folder;
    expect_last(pupil, "body.1.mean", 4);
    expect_last(pupil, "teacher.1.variance", 9);
    tb_assert_near(tb_test_metric(pupil, "y").items[0], 2 * (7 * (3 + 1) + 8), 1e-4);
}

static const char *refusal(const char *spec) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "gen %s -o %s", spec, tb_test_path("out"));
    tb_assert_status(run, 2);
    return run.errors;
}

static void a_file_that_does_not_fit_is_refused_with_both_lists(void **state) {
    (void)state;
    const char *partial = refusal(project(SPEC, ARRAYS(NORM, FIRST, GAIN)));
    tb_assert_contains(partial, "spec.lua:4: weights.safetensors does not fit");
    tb_assert_contains(partial, "encoder.3.weight is missing from the file");
    tb_assert_contains(partial, "the file has: encoder.0.mean [4], encoder.0.variance [4], encoder.1.bias [1]");
    tb_assert_contains(partial, "the layer has: 1.mean [4], 1.variance [4], 2.bias [1], 2.weight [1, 4]");
    tb_assert_contains(refusal(project(SPEC, ARRAYS(FIRST, LAST, GAIN))), "mean is missing from the file");
    tb_assert_contains(refusal(project(SPEC, ARRAYS(NORM, FIRST, LAST, GAIN, {"encoder.5.bias", "F32", "1", "1"}))),
                       "encoder.5.bias is only in the file");
    tb_assert_contains(refusal(project(SPEC, ARRAYS(NORM, FIRST, LAST, {"gain", "F32", "2,1", "1"}))),
                       "gain is F32 [2, 1] in the file, and F32 [2] here");
    tb_assert_contains(refusal(project(SPEC, ARRAYS(NORM, FIRST, LAST, {"gain", "I64", "2", "1"}))), "gain is I64 [2]");
    tb_assert_contains(refusal(project(SPEC, ARRAYS(NORM, FIRST, LAST, {"gain", "F32", "2", "1,nan"}))),
                       "spec.lua:5: 'gain' holds NaN in weights.safetensors");

    const char *spec = project(SPEC, ARRAYS(NORM, FIRST, LAST, GAIN));
    assert_int_equal(truncate(weights_of(spec), 20), 0);
    tb_assert_contains(refusal(spec), "weights.safetensors is cut short");
    unlink(weights_of(spec));
    tb_assert_contains(refusal(spec), "spec.lua:4: there is no file 'weights.safetensors'");
    const char *misuses[][2] = {
        {"function train() end\nnet = load(Linear(1), 'weights.safetensors')", "none was called"},
        {"w = Param(2)\nfunction train() load(w, 'weights.safetensors') end", "call it outside `train`"},
        {"load('weights.safetensors')", "the first argument of load must be a layer"},
    };
    for (int i = 0; i < TB_COUNT(misuses); i++)
        tb_assert_contains(refusal(project(tb_format("steps = 1\n%s", misuses[i][0]), ARRAYS(GAIN))), misuses[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(layers_and_their_twins_start_from_a_state_dict),
                                       cmocka_unit_test(a_run_and_its_export_serve_as_teachers),
                                       cmocka_unit_test(a_file_that_does_not_fit_is_refused_with_both_lists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
