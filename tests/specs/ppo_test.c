/* An iteration of ppo.lua, repeated in float64: MinGRU, advantages and the loss are written out, and gradients are
 * finite differences. It is the second iteration, which begins with memory and with its schedules under way. */
#include <math.h>
#include <string.h>

#include "oracle/oracle.h"
#include "support/harness.h"

#include "inputs/recorder.h"

enum { ENVS = 20, HORIZON = KEPT_STEPS, BATCH = ENVS * HORIZON, WIDTH = 4, CHOICES = 3, PASSES = 3 };

/* Where each matrix begins among the weights. */
enum {
    ENCODER = 0,
    GATES = ENCODER + WIDTH * OBS_SIZE,
    ACTOR = GATES + 3 * WIDTH * WIDTH,
    CRITIC = ACTOR + CHOICES * WIDTH,
    WEIGHTS = CRITIC + WIDTH
};

static const double GAMMA = 0.9, LAMBDA = 0.8, VALUE_COEF = 0.7, ENTROPY_COEF = 0.2, DECAYED = 0.75;

typedef struct {
    bool fresh, normalize, clips_value;
    double clip, value_clip, reward_scale, reward_clip;
} Options;

typedef struct {
    double log_prob, entropy, value, next_value;
} Output;

typedef struct {
    Options options;
    const Env *envs;
    const double *memory, *running; /* as the rollout began */
    Output acted[BATCH];
    double advantage[BATCH], target[BATCH];
} Batch;

typedef struct {
    double policy, value, entropy, clipped, value_clipped, explained;
} Loss;

static double sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double within(double x, double centre, double reach) { return fmin(fmax(x, centre - reach), centre + reach); }

static void multiply(double *out, const double *matrix, const double *in, int outputs, int inputs) {
    for (int row = 0; row < outputs; row++) {
        out[row] = 0;
        for (int i = 0; i < inputs; i++) out[row] += matrix[row * inputs + i] * in[i];
    }
}

/* Advances `memory`. */
static Output policy(const double *weights, const float *obs, int action, double *memory) {
    double input[OBS_SIZE], encoded[WIDTH], gates[3 * WIDTH], features[WIDTH], logits[CHOICES], total = 0;
    for (int i = 0; i < OBS_SIZE; i++) input[i] = obs[i];
    multiply(encoded, weights + ENCODER, input, WIDTH, OBS_SIZE);
    multiply(gates, weights + GATES, encoded, 3 * WIDTH, WIDTH);
    for (int i = 0; i < WIDTH; i++) {
        double candidate = gates[i] >= 0 ? gates[i] + 0.5 : sigmoid(gates[i]), highway = sigmoid(gates[2 * WIDTH + i]);
        memory[i] += sigmoid(gates[WIDTH + i]) * (candidate - memory[i]);
        features[i] = highway * memory[i] + (1 - highway) * encoded[i];
    }
    Output output = {0};
    multiply(&output.value, weights + CRITIC, features, 1, WIDTH);
    multiply(logits, weights + ACTOR, features, CHOICES, WIDTH);
    for (int i = 0; i < CHOICES; i++) total += exp(logits[i]);
    for (int i = 0; i < CHOICES; i++) output.entropy -= exp(logits[i]) / total * (logits[i] - log(total));
    output.log_prob = logits[action] - log(total);
    return output;
}

static void replay(const Batch *batch, const double *weights, Output outputs[BATCH]) {
    for (int env = 0; env < ENVS; env++) {
        double memory[WIDTH], ahead[WIDTH];
        for (int i = 0; i < WIDTH; i++) memory[i] = batch->running[env] * batch->memory[env * WIDTH + i];
        for (int time = 0; time < HORIZON; time++) {
            const Step *step = &batch->envs[env].steps[time];
            Output *output = &outputs[env * HORIZON + time];
            *output = policy(weights, step->obs, step->action, memory);
            memcpy(ahead, memory, sizeof ahead);
            output->next_value = step->outcome == TERMINATED ? 0 : policy(weights, step->next_obs, 0, ahead).value;
            if (step->outcome != RUNNING) memset(memory, 0, sizeof memory);
        }
    }
}

/* A batch holds no observation after a cut or after its last step, so there the rollout's own value stands. */
static void estimate_advantages(Batch *batch, const Output *values) {
    Options options = batch->options;
    double later = 0, mean = 0, variance = 0;
    for (int i = BATCH - 1; i >= 0; i--) {
        const Step *step = &batch->envs[i / HORIZON].steps[i % HORIZON];
        bool continues = step->outcome == RUNNING && i % HORIZON < HORIZON - 1;
        double reward = within(options.reward_scale * step->reward, 0, options.reward_clip);
        double next_value = continues ? values[i].next_value : batch->acted[i].next_value;
        later = reward + GAMMA * next_value - values[i].value + (continues ? GAMMA * LAMBDA * later : 0);
        batch->advantage[i] = later;
        batch->target[i] = later + values[i].value;
        mean += later / BATCH;
    }
    if (!options.normalize) return;
    for (int i = 0; i < BATCH; i++) variance += pow(batch->advantage[i] - mean, 2) / BATCH;
    for (int i = 0; i < BATCH; i++) batch->advantage[i] = (batch->advantage[i] - mean) / (sqrt(variance) + 1e-8);
}

static Loss loss_at(const Batch *batch, const double *weights) {
    Output outputs[BATCH];
    replay(batch, weights, outputs);
    Loss loss = {0};
    for (int i = 0; i < BATCH; i++) {
        double ratio = exp(outputs[i].log_prob - batch->acted[i].log_prob), value = outputs[i].value;
        double held_ratio = within(ratio, 1, DECAYED * batch->options.clip);
        double held_value = within(value, batch->acted[i].value, batch->options.value_clip);
        double miss = pow(value - batch->target[i], 2);
        double held_miss = batch->options.clips_value ? pow(held_value - batch->target[i], 2) : 0;
        loss.policy -= fmin(ratio * batch->advantage[i], held_ratio * batch->advantage[i]) / BATCH;
        loss.value += 0.5 * fmax(miss, held_miss) / BATCH;
        loss.entropy += outputs[i].entropy / BATCH;
        loss.clipped += (double)(held_ratio != ratio) / BATCH;
        loss.value_clipped += held_miss > miss;
    }
    return loss;
}

static double total_at(const Batch *batch, double *weights, int index, double change) {
    double kept = weights[index];
    weights[index] += change;
    Loss loss = loss_at(batch, weights);
    weights[index] = kept;
    return loss.policy + VALUE_COEF * loss.value - DECAYED * ENTROPY_COEF * loss.entropy;
}

static double explained_variance(const Batch *batch, const Output *valued) {
    double target = 0, miss = 0, of_target = 0, of_miss = 0;
    for (int i = 0; i < BATCH; i++)
        target += batch->target[i] / BATCH, miss += (batch->target[i] - valued[i].value) / BATCH;
    for (int i = 0; i < BATCH; i++) {
        of_target += pow(batch->target[i] - target, 2);
        of_miss += pow(batch->target[i] - valued[i].value - miss, 2);
    }
    return 1 - of_miss / of_target;
}

/* Gives the mean of the passes' losses. */
static Loss learn(Batch *batch, double *weights) {
    const double change = 1e-7;
    Loss mean = {0};
    replay(batch, weights, batch->acted);
    for (int pass = 0; pass < PASSES; pass++) {
        Output current[BATCH];
        replay(batch, weights, current);
        estimate_advantages(batch, batch->options.fresh ? current : batch->acted);
        Loss loss = loss_at(batch, weights);
        mean =
            (Loss){mean.policy + loss.policy / PASSES,
                   mean.value + loss.value / PASSES,
                   mean.entropy + loss.entropy / PASSES,
                   mean.clipped + loss.clipped / PASSES,
                   mean.value_clipped + loss.value_clipped / PASSES,
                   mean.explained + explained_variance(batch, batch->options.fresh ? current : batch->acted) / PASSES};
        double gradient[WEIGHTS];
        for (int i = 0; i < WEIGHTS; i++)
            gradient[i] = (total_at(batch, weights, i, change) - total_at(batch, weights, i, -change)) / (2 * change);
        for (int i = 0; i < WEIGHTS; i++) weights[i] -= gradient[i];
    }
    return mean;
}

static double *weights_of(const char *run) {
    static const char *const names[] = {"encoder.weight", "memory.gates.weight", "actor.weight", "critic.weight"};
    TB_LIST(double) weights = {0};
    for (int i = 0; i < TB_COUNT(names); i++) {
        TbTestTensor tensor = tb_test_tensor(run, names[i]);
        for (size_t at = 0; at < tensor.count; at++) TB_PUSH(weights, tensor.values[at]);
    }
    assert_int_equal(weights.count, WEIGHTS);
    return weights.items;
}

static const char *run_to(void **state, Options options, int iterations) {
    return tb_test_train(tb_test_device(state), "tests/specs/inputs/ppo.lua",
                         "fresh=%d normalize=%d clips_value=%d clip=%g value_clip=%g reward_scale=%g reward_clip=%g "
                         "--precision fp32 --stop-after %d",
                         options.fresh, options.normalize, options.clips_value, options.clip, options.value_clip,
                         options.reward_scale, options.reward_clip, iterations)
        .folder;
}

static Loss expect_iteration(void **state, Options options) {
    const char *before = run_to(state, options, 1), *after = run_to(state, options, 2);
    Batch batch = {.options = options,
                   .envs = tb_test_tensor(after, "env.state").data,
                   .memory = tb_test_tensor(before, "memory.state.1").values,
                   .running = tb_test_tensor(before, "rollout.running").values};
    int outcomes[3] = {0};
    for (int i = 0; i < BATCH; i++) outcomes[batch.envs[i / HORIZON].steps[i % HORIZON].outcome]++;
    assert_true(outcomes[TERMINATED] > 0 && outcomes[TRUNCATED] > 0);

    double *expected = weights_of(before);
    Loss loss = learn(&batch, expected);
    const double *weights = weights_of(after);
    for (int i = 0; i < WEIGHTS; i++) tb_assert_near(weights[i], expected[i], 1e-5);
    tb_assert_near(tb_test_metric(after, "policy_loss").items[1], loss.policy, 1e-5);
    tb_assert_near(tb_test_metric(after, "value_loss").items[1], loss.value, 1e-5);
    tb_assert_near(tb_test_metric(after, "entropy").items[1], loss.entropy, 1e-5);
    tb_assert_near(tb_test_metric(after, "clip_fraction").items[1], loss.clipped, 1e-5);
    tb_assert_near(tb_test_metric(after, "explained_variance").items[1], loss.explained, 1e-5);
    tb_assert_near(tb_test_metric(after, "learning_rate").items[1], 1, 0);
    return loss;
}

static const Options PLAIN = {
    .normalize = true, .clips_value = true, .clip = 0.1, .value_clip = 1e9, .reward_scale = 1, .reward_clip = 1e9};

static void the_surrogate_is_clipped_on_a_schedule(void **state) {
    Loss loss = expect_iteration(state, PLAIN);
    assert_true(loss.clipped > 0 && loss.value_clipped == 0);
}

static void values_are_clipped(void **state) {
    Options options = PLAIN;
    options.value_clip = 0.05;
    assert_true(expect_iteration(state, options).value_clipped > 0);
}

static void rewards_are_scaled_and_then_clamped(void **state) {
    Options options = PLAIN;
    options.reward_scale = 0.5;
    options.reward_clip = 0.6;
    expect_iteration(state, options);
}

static void fresh_advantages_with_a_replay_ratio(void **state) {
    Options options = PLAIN;
    options.fresh = true;
    options.normalize = false;
    options.value_clip = 0.05;
    options.reward_clip = 1;
    Loss loss = expect_iteration(state, options);
    assert_true(loss.clipped > 0 && loss.value_clipped > 0);
}

static void every_combination_of_switches(void **state) {
    tb_test_need_full();
    for (int bits = 0; bits < 8; bits++)
        expect_iteration(state, (Options){bits & 1, bits & 2, bits & 4, 0.1, 0.05, 0.5, 0.6});
}

/* `kls` has each minibatch's estimate, in the order of the run. */
static const char BRAKING[] =
    "hp = Hyper{ target = 0.0, count = 8, parts = 1, brakes = true }\n"
    "steps, env = 1e6, Env('cartpole')\n"
    "actor, critic, kls, seen = Actor(env), Linear(1), Var(16), Var({})\n"
    "function policy(obs) return actor(obs), critic(obs) end\n"
    "function watch(kl) kls:set(where(arange(16):eq(seen), kl, kls)) seen:set(seen + 1) end\n"
    "optimizer = Adam{ lr = 0.05 }\n"
    "train = PPO{ rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 4 }, optimizer = optimizer,\n"
    "  minibatch = 16, minibatches = hp.count, accumulate = hp.parts, watch = watch, target_kl = hp.brakes and "
    "hp.target }\n";

static TbOracle *after_one_iteration(const char *spec, const char *overrides) {
    TbOracle *oracle = tb_oracle_open(spec, overrides, 1);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    return oracle;
}

static double first_of(const TbOracle *oracle, const char *name) { return tb_oracle_var(oracle, name)->values[0]; }

static void target_kl_stops_before_the_step(void **state) {
    enum { STEPS = 3 };
    const char *spec = tb_test_spec(BRAKING, NULL);
    const double *kls = tb_oracle_var(after_one_iteration(spec, "brakes=false"), "kls")->values;
    double allowed = fmax(fmax(kls[0], kls[1]), kls[2]);
    assert_true(kls[STEPS] > 1.1 * allowed);
    const TbOracle *shorter = after_one_iteration(spec, "brakes=false count=3");
    for (int parts = 1; parts <= 2; parts++) {
        const char *overrides = tb_format("parts=%d target=%.9g", parts, 1.05 * allowed / 1.5);
        TbOracle *oracle = after_one_iteration(spec, overrides);
        tb_assert_near(first_of(oracle, "metric.updates"), STEPS, 0);
        tb_assert_near(first_of(oracle, "seen"), STEPS + 1, 0);
        tb_assert_near(first_of(oracle, "optimizer.actor.weight.step"), STEPS, 0);
        tb_assert_near(first_of(oracle, "actor.weight"), first_of(shorter, "actor.weight"), 1e-9);
        if ((parts == 2) != (tb_test_device(state) == TB_ON_CUDA)) continue;

        tb_oracle_run(oracle, TB_ENTRY_TRAIN);
        assert_true(first_of(oracle, "metric.updates") > 0);
        TbTestRun run = tb_test_train(tb_test_device(state), spec, "%s --precision fp32 --stop-after 2", overrides);
        assert_string_equal(tb_oracle_differences(oracle, run.folder, 1e-3, 1e-5), "");
        tb_assert_near(tb_test_metric(run.folder, "approx_kl").items[0], (kls[0] + kls[1] + kls[2] + kls[3]) / 4, 1e-5);
    }
    tb_assert_near(first_of(after_one_iteration(spec, "target=1e9"), "metric.updates"), 8, 0);
}

int main(void) {
    (void)env_step;
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(the_surrogate_is_clipped_on_a_schedule), TB_TEST_ON_BOTH(values_are_clipped),
        TB_TEST_ON_BOTH(rewards_are_scaled_and_then_clamped),    TB_TEST_ON_BOTH(fresh_advantages_with_a_replay_ratio),
        TB_TEST_ON_BOTH(target_kl_stops_before_the_step),        TB_TEST_ON_BOTH(every_combination_of_switches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
