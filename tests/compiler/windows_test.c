/* What convolutions, embeddings and an LSTM cost in memory and registers, and the first two in a wide network. */
#include <math.h>

#include "plan/plan.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

/* The larger image has 16 x 8 x 8 features, and the windows of the two layers have 2,304 and 5,184. */
enum { LARGEST_IMAGE = 1024, WORDS = 5000 };

static const char SPEC[] =
    "hp = Hyper{ envs = 256 }\n"
    "steps, env = 1e6, Env('minatar_breakout')\n"
    "body = Sequential{ Conv2d(16, 3), relu, Conv2d(8, 3), relu, flatten, Linear(%d), relu }\n"
    "words, actor, critic, optimizer = Embedding(%d, 4), Actor(env), Linear(1), SGD{ lr = 1 }\n"
    "function policy(obs)\n"
    "  local h = concat{ body(obs), words(flatten(obs):sum(1)) }\n"
    "  return actor(h), critic(h)\n"
    "end\n"
    "rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 16 }\n"
    "train = PPO{ rollout = rollout, optimizer = optimizer, epochs = 1, minibatch = 16 * hp.envs }\n";

static const char *spec_of_width(int width) { return tb_test_spec(tb_format(SPEC, width, WORDS), NULL); }

static int most_kept_features(const TbMachinePlan *plan) {
    int most = 0;
    TB_EACH(kernel, plan->kernels) {
        TbBuffers buffers = tb_kernel_buffers(kernel);
        TB_EACH(buffer, buffers)
            if (buffer->domain || buffer->per_step) most = tb_larger(most, buffer->features);
    }
    return most;
}

static void no_window_or_one_hot_vector_outlives_a_step(void **state) {
    (void)state;
    const TbTarget machines[] = {tb_class_target(TB_FP32_CPUS), tb_class_target(TB_FP32_CARDS),
                                 tb_class_target(TB_LARGE_CARDS)};
    for (int width = 16; width <= 256; width *= 16) {
        const TbGraph *graph = tb_test_graph(spec_of_width(width), "");
        for (int i = 0; i < TB_COUNT(machines); i++) {
            TbSchedule by_rows = {.preferred = "values=tiles axis=rows"};
            assert_int_equal(most_kept_features(tb_plan_as(graph, machines[i], true, &by_rows)), LARGEST_IMAGE);
            assert_in_range(most_kept_features(tb_plan(graph, machines[i], true)), 1, LARGEST_IMAGE);
        }
    }
}

/* Its first images, of 16 x 24 x 24, are too large for a GPU's shared memory. */
static const char *large_spec(void) {
    static const char spec[] =
        "hp = Hyper{ envs = 256 }\n"
        "steps, env = 1e6, Env('env.h', { side = 24 })\n"
        "body = Sequential{ Conv2d(16, 3, { padding = 1 }), tanh, AvgPool2d(3, { stride = 2, padding = 1 }),\n"
        "  Residual(Conv2d(16, 1)), Conv2d(4, 3, { stride = 2 }), flatten }\n"
        "actor, critic, optimizer = Actor(env), Linear(1), SGD{ lr = 1 }\n"
        "function policy(obs) local h = body(obs / 255) return actor(h), critic(h) end\n"
        "rollout = Rollout{ env = env, policy = policy, envs = hp.envs, horizon = 3 }\n"
        "train = PPO{ rollout = rollout, optimizer = optimizer, epochs = 1, minibatch = 3 * hp.envs }\n";
    return tb_test_spec(spec, tb_test_read("tests/bench/frames.h"));
}

static void images_stay_bytes_and_keep_their_order(void **state) {
    (void)state;
    enum { PIXELS = 24 * 24, CHANNELS = 16 };
    const TbGraph *graph = tb_test_graph(large_spec(), "");
    for (TbClass machines = 0; machines < TB_CLASS_COUNT; machines++) {
        const TbMachinePlan *plan = tb_plan(graph, tb_class_target(machines), true);
        int batches = 0;
        TB_EACH(kernel, plan->kernels)
            TB_EACH_STEP(step, kernel) {
                if (step->kind == TB_STEP_WRITE && step->node->op == TB_OP_OBSERVE) {
                    assert_int_equal(step->out->bytes, 256 * 3 * 4 * PIXELS);
                    batches++;
                }
                if (!kernel->domain || step->kind != TB_STEP_LOOP) continue;
                assert_in_range(step->size, 1, CHANNELS * PIXELS);
                TB_EACH(expr, step->exprs) {
                    if (!expr->buffer || expr->buffer->features < CHANNELS * PIXELS / 4) continue;
                    assert_null(expr->view);
                    assert_true(expr->node->op != TB_OP_OBSERVE && expr->node->op != TB_OP_GATHER); /* to scale it */
                }
            }
        assert_int_equal(batches, 1);
    }
}

static void expect_the_step_that_the_cpu_takes(const char *spec, const char *const names[4]) {
    const char *words = "envs=2 --precision bf16 --warmup 0 --stop-after";
    if (tb_test_on_card()) skip(); /* it may have no bf16 */
    TbTestRun gpu = tb_test_train(TB_ON_CUDA, spec, "%s 1", words);
    TbTestRun start = tb_test_train(TB_ON_CPU, spec, "%s 0", words),
              cpu = tb_test_train(TB_ON_CPU, spec, "%s 1", words);
    for (int i = 0; i < 4; i++) {
        TbTestTensor before = tb_test_tensor(start.folder, names[i]), wanted = tb_test_tensor(cpu.folder, names[i]);
        const double *found = tb_test_tensor(gpu.folder, names[i]).values;
        double step = 0, miss = 0;
        for (size_t at = 0; at < before.count; at++) {
            step += pow(wanted.values[at] - before.values[at], 2);
            miss += pow(wanted.values[at] - found[at], 2);
        }
        tb_assert_near(sqrt(miss / step), 0, 0.01);
    }
}

/* The dense layer has too many weights for one block, so the GPU trains a layer at a time. */
static void a_wide_network_takes_the_step_that_the_cpu_takes(void **state) {
    (void)state;
    expect_the_step_that_the_cpu_takes(
        spec_of_width(256), (const char *[]){"body.1.weight", "body.3.weight", "body.6.weight", "words.weight"});
}

static void large_images_take_the_step_that_the_cpu_takes(void **state) {
    (void)state;
    expect_the_step_that_the_cpu_takes(
        large_spec(), (const char *[]){"body.1.weight", "body.1.bias", "body.4.layer.weight", "body.5.weight"});
}

static void expect_no_spills(const char *spec, int architecture) {
    TbTestRun run = tb_test_tabula(TB_ON_CUDA, TB_OPTIMISED_CUDA "explain %s --arch sm_%d", spec, architecture);
    tb_assert_status(run, 0);
    size_t index;
    json_t *kernel;
    json_array_foreach(json_object_get(run.json, "kernels"), index, kernel) {
        if (tb_test_number(kernel, "spill_bytes") != 0)
            fail_msg("%s spills on sm_%d", tb_test_string(kernel, "name"), architecture);
    }
}

static void convolutions_do_not_spill(void **state) {
    (void)state;
    expect_no_spills(spec_of_width(256), 75);
}

/* Its training kernel takes every register. */
static void the_reference_shape_does_not_spill(void **state) {
    (void)state;
    expect_no_spills("specs/breakout.lua envs=4096 horizon=64 hidden=64 layers=2 minibatch=65536 minibatches=5", 90);
}

static void nothing_spills_on_any_architecture(void **state) {
    (void)state;
    tb_test_need_full();
    static const int architectures[] = {75, 80, 86, 89, 90, 100, 120};
    for (int i = 0; i < TB_COUNT(architectures); i++) {
        expect_no_spills(spec_of_width(256), architectures[i]);
        expect_no_spills(large_spec(), architectures[i]);
        expect_no_spills("tests/bench/lstm.lua", architectures[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_window_or_one_hot_vector_outlives_a_step),
                                       cmocka_unit_test(images_stay_bytes_and_keep_their_order),
                                       cmocka_unit_test(large_images_take_the_step_that_the_cpu_takes),
                                       cmocka_unit_test(a_wide_network_takes_the_step_that_the_cpu_takes),
                                       cmocka_unit_test(convolutions_do_not_spill),
                                       cmocka_unit_test(the_reference_shape_does_not_spill),
                                       cmocka_unit_test(nothing_spills_on_any_architecture)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
