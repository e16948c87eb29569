/* Dropout and BatchNorm need no mode: each does what suits the place where it is called. */
#include "files/arrays.h"

static double value(TbTestRun run, const char *name) { return tb_test_tensor(run.folder, name).values[0]; }
static double seen(TbTestRun run, const char *name) { return value(run, tb_format("seen.%s", name)); }

static TbTestRun train_modes(TbTestDevice device) {
    if (device == TB_ON_CUDA) tb_test_need_full();
    return tb_test_train(device, "tests/layers/modes.lua", "%s", "--precision fp32");
}

static void a_replay_of_the_policy_gives_what_acting_gave(void **state) {
    TbTestRun run = train_modes(tb_test_device(state));
    tb_assert_near(value(run, "worst"), 0, 1e-5);
    tb_assert_near(value(run, "norm.running_mean"), 1.0 / 3, 0.1); /* one card of three */
    tb_assert_near(value(run, "norm.running_var"), 2.0 / 9, 0.05);
}

static void masks_are_independent(void **state) {
    (void)state;
    TbTestRun run = train_modes(TB_ON_CPU);
    tb_assert_near(seen(run, "dropped"), 0.25, 0.02);
    tb_assert_near(seen(run, "twin_dropped"), 0.25, 0.02);
    tb_assert_near(seen(run, "largest"), 4.0 / 3, 1e-6);
    tb_assert_near(seen(run, "dropped_twice"), 1.0 / 16, 0.02);
    tb_assert_near(seen(run, "dropped_with_neighbour"), 1.0 / 16, 0.02);
    tb_assert_near(seen(run, "drawn_dropped_twice"), 1.0 / 16, 0.02);
}

static void only_what_is_trained_takes_a_batchs_statistics(void **state) {
    TbTestRun run = train_modes(tb_test_device(state));
    tb_assert_near(seen(run, "batch_mean"), 0, 1e-5); /* over the valid steps, as every mean is */
    tb_assert_near(seen(run, "batch_square"), 1, 1e-4);
    tb_assert_near(value(run, "critic.running_mean"), seen(run, "sample_mean"), 1e-5);
    tb_assert_near(seen(run, "bias_gradient"), 0, 0);
    tb_assert_near(seen(run, "held_gap"), 0, 1e-5);
    tb_assert_near(seen(run, "unmoved_gap"), 0, 1e-5);
    tb_assert_near(value(run, "critic.num_batches_tracked"), 2 * 3, 0);
    tb_assert_near(value(run, "teacher.1.running_mean"), 0, 0);
}

static void a_state_dict_loads_with_its_count(void **state) {
    (void)state;
    static const char spec[] = "steps, env = 2, Env('cartpole')\n"
                               "body = Sequential{ Dropout(), BatchNorm() }\n"
                               "loaded = load(Sequential{ Dropout(), BatchNorm() }, 'net.safetensors', 'body')\n"
                               "function policy(obs) return Categorical(loaded(body(obs)):slice(1, 2)) end\n"
                               "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 1 }\n"
                               "function train() rollout() end\n";
    const char *folder = tb_test_folder();
    const char *file =
        write_arrays(folder, "net.safetensors",
                     ARRAYS({"body.1.weight", "F32", "4", "2"}, {"body.1.bias", "F32", "4", "3"},
                            {"body.1.running_mean", "F32", "4", "4"}, {"body.1.running_var", "F32", "4", "5"},
                            {"body.1.num_batches_tracked", "I64", "", "6"}));
    TbTestRun run =
        tb_test_train(TB_ON_CPU, tb_test_write(folder, "spec.lua", spec), "--init %s --init-parts body", file);
    tb_assert_near(value(run, "body.2.running_var"), 5, 0);
    tb_assert_near(value(run, "loaded.2.running_mean"), 4, 0);
    tb_assert_near(value(run, "loaded.2.num_batches_tracked"), 6, 0);
}

static void misuse_is_refused(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"Dropout(1.5)", "a Dropout's chance must be from 0 to 1"},
        {"Dropout{ p = 0.1 }", "a Dropout's chance must be a number"},
        {"GroupNorm(3)(r.obs)", "the 4 channels of shape [4] do not split into 3 groups"},
        {"BatchNorm({ axis = 2 })(r.obs)", "has no axis 2"},
        {"norm(r.obs) norm(r.obs:slice(1, 2))", "takes 4 channels, as at its first call"},
        {"for b in r:minibatches{ size = 1 } do norm(b.obs) end", "needs more than one value for each channel"},
    };
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        const char *spec =
            tb_test_spec(tb_format("steps, env, norm = 4, Env('cartpole'), BatchNorm({ affine = false })\n"
                                   "function policy(obs) return Categorical(obs:slice(1, 2)) end\n"
                                   "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                                   "function train() local r = rollout(); %s end\n",
                                   mistakes[i][0]),
                         NULL);
        TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", spec);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, "spec.lua:4: ");
        tb_assert_contains(run.errors, mistakes[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(a_replay_of_the_policy_gives_what_acting_gave),
        cmocka_unit_test(masks_are_independent),
        TB_TEST_ON_BOTH(only_what_is_trained_takes_a_batchs_statistics),
        cmocka_unit_test(a_state_dict_loads_with_its_count),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
