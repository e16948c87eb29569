/* What the recorded vectors cannot show of layers and optimizers: first weights, statistics, and what moves. */
#include <math.h>
#include <string.h>

#include "support/harness.h"

static double scalar(TbTestRun run, const char *name) { return tb_test_tensor(run.folder, name).values[0]; }

static bool has_buffer(TbTestRun run, const char *name) {
    TbTestNames names = tb_test_tensor_names(run.folder);
    TB_EACH(other, names)
        if (strcmp(other, name) == 0) return true;
    return false;
}

static double largest(TbTestRun run, const char *name) {
    TbTestTensor tensor = tb_test_tensor(run.folder, name);
    double most = 0;
    for (size_t i = 0; i < tensor.count; i++) most = fmax(most, fabs(tensor.values[i]));
    return most;
}

static void expect_orthogonal(TbTestRun run, const char *name, double gain) {
    TbTestTensor w = tb_test_tensor(run.folder, name);
    size_t rows = (size_t)w.shape[0], columns = w.count / rows;
    bool tall = rows > columns;
    size_t lines = tall ? columns : rows, next_line = tall ? 1 : columns, next_term = tall ? columns : 1;
    for (size_t i = 0; i < lines; i++)
        for (size_t j = 0; j < lines; j++) {
            double product = 0;
            for (size_t k = 0; k < w.count / lines; k++)
                product += w.values[i * next_line + k * next_term] * w.values[j * next_line + k * next_term];
            tb_assert_near(product / (gain * gain), i == j, 1e-5);
        }
}

static void first_weights_are_as_in_pytorch(void **state) {
    static const char spec[] =
        "steps = 1\n"
        "square, tall = Linear(48, { init = orthogonal(2) }), Linear(19, { init = orthogonal(), gain = 0.5 })\n"
        "wide, twin = Conv2d(5, 3, { init = orthogonal() }), Param({ 48, 48 }, orthogonal(2))\n"
        "conv, attend, words, norm = Conv2d(16, 3), Attention(24), Embedding(100, 40), LayerNorm()\n"
        "gru, lstm = GRU(25), LSTM(16)\n"
        "function train()\n"
        "  local image, x = arange(36):reshape(4, 3, 3), arange(3)\n"
        "  square(arange(48)) tall(x) wide(image) conv(image) attend(arange(24):reshape(1, 24)) norm(x)\n"
        "  gru.cell(x, arange(25)) lstm.cell(x, arange(16), 0)\n"
        "end\n";
    TbTestRun run = tb_test_train(tb_test_device(state), spec, "--stop-after 0 --warmup 0");
    expect_orthogonal(run, "square.weight", 2);
    expect_orthogonal(run, "tall.weight", 0.5);
    expect_orthogonal(run, "wide.weight", 1);
    assert_true(scalar(run, "square.weight") != scalar(run, "twin"));

    const struct {
        const char *name;
        double bound;
    } uniform[] = {{"conv.weight", 1.0 / 6},
                   {"conv.bias", 1.0 / 6},
                   {"gru.weight_ih", 0.2},
                   {"gru.bias_hh", 0.2},
                   {"lstm.weight_hh", 0.25},
                   {"lstm.bias_ih", 0.25},
                   {"attend.in_proj_weight", 0.25},
                   {"attend.out_proj.weight", 1 / sqrt(24)},
                   {"attend.in_proj_bias", 0},
                   {"attend.out_proj.bias", 0},
                   {"square.bias", 0},
                   {"norm.bias", 0}};
    for (int i = 0; i < TB_COUNT(uniform); i++)
        tb_assert_near(largest(run, uniform[i].name), 0.9 * uniform[i].bound, 0.1 * uniform[i].bound);
    tb_assert_near(scalar(run, "norm.weight"), 1, 0);
    TbTestTensor words = tb_test_tensor(run.folder, "words.weight");
    double squares = 0;
    for (size_t i = 0; i < words.count; i++) squares += words.values[i] * words.values[i];
    tb_assert_near(squares / (double)words.count, 1, 0.1);
}

/* It shows 1, 2, 3 and so on. Every step is cut short, so each is followed by a last observation, of 100. */
static const char COUNTING[] = "#include <tabula/env.h>\n"
                               "#define OBS_SIZE 2\n"
                               "#define ACTIONS { 2 }\n"
                               "typedef struct { int count, ended; } Env;\n"
                               "static void env_reset(Env *env, Rng *rng) { env->ended = 0; }\n"
                               "static void env_observe(const Env *env, int agent, float *obs) {\n"
                               "    obs[0] = env->ended ? 100 : env->count + 1;\n"
                               "    obs[1] = 7;\n"
                               "}\n"
                               "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                               "    env->count++;\n"
                               "    env->ended = 1;\n"
                               "    return TRUNCATED;\n"
                               "}\n";

static const char NORMALISED[] =
    "hp = Hyper{ horizon = 1, rollouts = 1 }\n"
    "steps, env, norm, actor = 100, Env('env.h'), RunningNorm(), Linear(2)\n"
    "optimizer = SGD()\n"
    "function policy(obs) local x = norm(obs) return Categorical(actor(x)), x:slice(1, 1) end\n"
    "rollout = Rollout{ env = env, policy = policy, envs = 1, horizon = hp.horizon }\n"
    "function train()\n"
    "  for _ = 1, hp.rollouts do\n"
    "    local r = rollout()\n"
    "    metric('acted', r.value)\n"
    "    metric('clipped', r.next_value)\n"
    "    for b in r:minibatches{ size = hp.horizon, epochs = 2 } do\n"
    "      local pi, value = policy(b.obs)\n"
    "      metric('learned', value)\n"
    "      optimizer:step(mean(pi:log_prob(b.action)))\n"
    "    end\n"
    "  end\n"
    "end\n";

static void expect_statistics(TbTestRun run, double count, double mean, double variance) {
    TbTestTensor means = tb_test_tensor(run.folder, "norm.mean"), spreads = tb_test_tensor(run.folder, "norm.variance");
    tb_assert_near(scalar(run, "norm.count"), count, 0);
    tb_assert_near(means.values[0], mean, 1e-6);
    tb_assert_near(spreads.values[0], variance, 1e-6);
    tb_assert_near(means.values[1], 7, 0);
    tb_assert_near(spreads.values[1], 0, 0);
}

static void a_normaliser_takes_each_observation_once(void **state) {
    const char *spec = tb_test_spec(NORMALISED, COUNTING);
    expect_statistics(tb_test_train(tb_test_device(state), spec, "--stop-after 4"), 4, 2.5, 1.25);
    expect_statistics(tb_test_train(tb_test_device(state), spec, "--stop-after 5"), 5, 3, 2);
}

/* The second iteration sees 5 to 8 by the statistics of 1 to 4, in both its rollouts and in their replays. */
static void a_normaliser_is_constant_within_an_iteration(void **state) {
    (void)state;
    TbTestRun run = tb_test_train(TB_ON_CPU, tb_test_spec(NORMALISED, COUNTING), "horizon=2 rollouts=2 --stop-after 2");
    expect_statistics(run, 8, 4.5, 5.25);
    for (int i = 0; i < 2; i++) {
        TbTestSeries seen = tb_test_metric(run.folder, i ? "learned" : "acted");
        tb_assert_near(seen.items[0], 2.5, 1e-5);
        tb_assert_near(seen.items[1], (6.5 - 2.5) / sqrt(1.25), 1e-5);
    }
    tb_assert_near(tb_test_metric(run.folder, "clipped").items[1], 10, 0);
}

static void a_normaliser_survives_restarts_and_evaluation(void **state) {
    (void)state;
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "check %s", tb_test_spec(NORMALISED, COUNTING));
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "ok    evaluating between iterations changes nothing");
    tb_assert_contains(run.output, "ok    N iterations, a restart");
}

/* `once` has a gradient of 1 in the third iteration alone, while the same optimizers go on with `always`. */
static void idle_parameters_stay_still(void **state) {
    static const char spec[] =
        "steps, once, always, grouped = 5, Param{}, Param{}, Param{}\n"
        "adam = Adam{ lr = 0.1, weight_decay = 0.5 }\n"
        "groups = ParamGroups{ { params = grouped, optimizer = SGD{ lr = 0.1, momentum = 0.9 } },\n"
        "                      { optimizer = adam } }\n"
        "function train()\n"
        "  every(3, function() groups:step(once + grouped) end)\n"
        "  groups:step(always)\n"
        "end\n";
    TbTestRun run = tb_test_train(tb_test_device(state), spec, "%s", "");
    tb_assert_near(scalar(run, "once"), -0.1, 1e-6);
    tb_assert_near(scalar(run, "adam.once.m"), 0.1, 1e-7);
    tb_assert_near(scalar(run, "adam.once.v"), 0.001, 1e-7);
    tb_assert_near(scalar(run, "adam.once.step"), 1, 0);
    tb_assert_near(scalar(run, "adam.always.step"), 5, 0);
    tb_assert_near(scalar(run, "grouped"), -0.1, 1e-7);
    tb_assert_near(scalar(run, "groups.1.grouped.m"), 1, 0);
}

/* The loss is 3 x 2 x `first` + 100 x `fixed`. Only the gradient of `first`, 6, counts towards the norm. */
static void frozen_parameters_pass_gradients_on_and_take_none(void **state) {
    static const char spec[] = "steps, first, fixed = 1, Param{}, freeze(Param({}, 5))\n"
                               "local function hiding(layer) return function(x) return layer(x) end end\n"
                               "body = freeze(Sequential{ Linear(1, { init = 2 }), hiding(Linear(1, { init = 3 })) })\n"
                               "optimizer = SGD{ lr = 1, momentum = 0.5, max_grad_norm = 4 }\n"
                               "function train() optimizer:step(body(first) + 100 * fixed) end\n";
    TbTestRun run = tb_test_train(tb_test_device(state), spec, "%s", "");
    tb_assert_near(scalar(run, "first"), -4, 1e-5);
    tb_assert_near(scalar(run, "fixed"), 5, 0);
    tb_assert_near(scalar(run, "body.1.bias"), 0, 0);
    tb_assert_near(scalar(run, "body.2.layer.weight"), 3, 0);
    assert_true(has_buffer(run, "optimizer.first.m") && !has_buffer(run, "optimizer.body.1.weight.m"));
    assert_null(strstr(run.errors, "warning"));
}

static void a_tied_weight_is_one_parameter_with_both_gradients(void **state) {
    (void)state;
    static const char spec[] =
        "steps, words, head, optimizer = 1, Embedding(2, 1, { init = 3 }), Linear(2), SGD{ lr = 1 }\n"
        "head.weight = words.weight\n"
        "function train() optimizer:step(sum(head(words(1)))) end\n";
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "%s", "");
    const double *weight = tb_test_tensor(run.folder, "head.weight").values; /* the loss is (w0 + w1) w1 */
    tb_assert_near(weight[0], 3 - 3, 0);
    tb_assert_near(weight[1], 3 - 9, 0);
    assert_false(has_buffer(run, "words.weight"));
}

static void separate_networks_take_only_their_own_losses(void **state) {
    static const char spec[] = "hp = Hyper{ value_coef = 0.5 }\n"
                               "steps, env = 64, Env('cartpole')\n"
                               "actor, critic = Sequential{ GRU(4), Actor(env) }, Sequential{ LSTM(3), Linear(1) }\n"
                               "optimizer = SGD{ lr = 0.1 }\n"
                               "rollout = Rollout{ env = env, policy = function(obs) return actor(obs), critic(obs) "
                               "end, envs = 8, horizon = 8 }\n"
                               "train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 64, epochs = 1, "
                               "value_coef = hp.value_coef }\n";
    const char *path = tb_test_spec(spec, NULL);
    TbTestRun start = tb_test_train(tb_test_device(state), path, "--stop-after 0");
    TbTestRun both = tb_test_train(tb_test_device(state), path, "%s", "");
    TbTestRun one = tb_test_train(tb_test_device(state), path, "value_coef=0");
    assert_true(scalar(both, "actor.1.weight_hh") != scalar(start, "actor.1.weight_hh"));
    assert_true(scalar(both, "critic.1.weight_hh") != scalar(start, "critic.1.weight_hh"));
    tb_assert_near(scalar(one, "actor.1.weight_hh"), scalar(both, "actor.1.weight_hh"), 0);
    tb_assert_near(scalar(one, "critic.1.weight_hh"), scalar(start, "critic.1.weight_hh"), 0);
}

static void attention_to_nothing_gives_the_bias_and_no_gradient(void **state) {
    (void)state;
    static const char spec[] = "steps, attend, x, y = 1, Attention(2), Param({ 3, 2 }, randn), Var({ 3, 2 }, 9)\n"
                               "slope = Var({ 3, 2 }, 9)\n"
                               "function train()\n"
                               "  local seen = attend(x, 0 * arange(3))\n"
                               "  y:set(seen) slope:set(gradients(sum(seen))[x])\n"
                               "  metric('y', abs(y)) metric('slope', abs(slope))\n"
                               "end\n";
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "%s", "");
    tb_assert_near(tb_test_metric(run.folder, "y").items[0], 0, 0);
    tb_assert_near(tb_test_metric(run.folder, "slope").items[0], 0, 0);
}

/* The layer makes its weights while `train` is traced, and they start from a formula made then. */
static void a_gain_may_be_a_float_setting(void **state) {
    (void)state;
    static const char spec[] = "hp, steps = Hyper{ gain = 1.0 }, 1\n"
                               "layer = Linear(50, { gain = hp.gain })\n"
                               "function train() metric('y', layer(arange(4))) end\n";
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "gain=10 --stop-after 0");
    tb_assert_near(largest(run, "layer.weight"), 5, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(first_weights_are_as_in_pytorch),
                                       TB_TEST_ON_BOTH(a_normaliser_takes_each_observation_once),
                                       cmocka_unit_test(a_normaliser_is_constant_within_an_iteration),
                                       cmocka_unit_test(a_normaliser_survives_restarts_and_evaluation),
                                       TB_TEST_ON_BOTH(idle_parameters_stay_still),
                                       TB_TEST_ON_BOTH(frozen_parameters_pass_gradients_on_and_take_none),
                                       cmocka_unit_test(a_tied_weight_is_one_parameter_with_both_gradients),
                                       TB_TEST_ON_BOTH(separate_networks_take_only_their_own_losses),
                                       cmocka_unit_test(a_gain_may_be_a_float_setting),
                                       cmocka_unit_test(attention_to_nothing_gives_the_bias_and_no_gradient)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
