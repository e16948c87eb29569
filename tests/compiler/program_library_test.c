/* The library's values against formulas written in C. The oracle runs the library's own graph, so comparing kernels
 * with it cannot show that a definition is wrong. */
#include <math.h>

#include "oracle/oracle.h"
#include "support/harness.h"

enum { ENVS = 6, HORIZON = 7, CELLS = ENVS * HORIZON, OBS = 5, ACTIONS = 3 };

/* `show(name, x)` lets C read all of x, rows and steps included. */
static const char PRELUDE[] = "steps = 1000\n"
                              "shown = {}\n"
                              "function show(name, x)\n"
                              "  shown[name] = Var({})\n"
                              "  shown[name]:set(sum(detach(x)))\n"
                              "end\n"
                              "function show_fields(b)\n"
                              "  for _, name in ipairs{ 'obs', 'action', 'log_prob', 'value', 'next_value', 'reward',\n"
                              "                         'terminated', 'truncated' } do show(name, b[name]) end\n"
                              "end\n";
static const char ROLLOUT[] = "env = Env('env.h')\n"
                              "actor = Actor(env)\n"
                              "rollout = Rollout{ env = env, policy = policy, envs = 6, horizon = 7 }\n";

#define assert_same(value, expected) tb_assert_near(value, expected, 1e-9)

static TbOracle *run(const char *text) {
    const char *spec = tb_test_spec(tb_format("%s%s", PRELUDE, text), tb_test_read("tests/oracle/drift.h"));
    TbOracle *oracle = tb_oracle_open(spec, "", 5);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    return oracle;
}

/* [row][step][feature], which the next iteration overwrites. */
static const double *shown(const TbOracle *oracle, const char *name) {
    const TbVar *var = tb_oracle_var(oracle, tb_format("shown.%s", name))->var;
    const TbNode *node = NULL;
    TB_EACH(block, oracle->graph->blocks)
        TB_EACH(store, block->stores)
            if (store.var == var) node = store.value;
    while (node && (node->op != TB_OP_MAP || node->map != TB_MAP_DETACH)) node = tb_arg(node, 0);
    return node ? oracle->nodes[node->id].values : NULL;
}

static const double *variable(const TbOracle *oracle, const char *name) { return tb_oracle_var(oracle, name)->values; }
static double sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

static void normalize(const double *x, double *out, int count) {
    double mean = 0, variance = 0;
    for (int i = 0; i < count; i++) mean += x[i] / count;
    for (int i = 0; i < count; i++) variance += pow(x[i] - mean, 2) / count;
    for (int i = 0; i < count; i++) out[i] = (x[i] - mean) / (sqrt(variance) + 1e-8);
}

static void softmax(const double *logits, double *out, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += exp(logits[i]);
    for (int i = 0; i < count; i++) out[i] = exp(logits[i]) / total;
}

static void elementwise(void **state) {
    (void)state;
    TbOracle *oracle = run("x = Var({ 9 }, { -30, -5, -1.3, -0.2, 0, 0.4, 1.7, 6, 30 })\n"
                           "function train()\n"
                           "  for name, y in pairs{ gelu = gelu(x), silu = silu(x), softplus = softplus(x),\n"
                           "    relu = relu(x), clamp = clamp(x, -1, 2), lerp = lerp(x, 3, 0.25), modulo = x % 1.5,\n"
                           "    at_least = x:ge(0), above = x:gt(0) } do show(name, y) end\n"
                           "end\n");
    for (int i = 0; i < 9; i++) {
        double x = variable(oracle, "x")[i];
        assert_same(shown(oracle, "gelu")[i], x * erfc(-x / sqrt(2)) / 2);
        assert_same(shown(oracle, "silu")[i], x / (1 + exp(-x)));
        tb_assert_near(shown(oracle, "softplus")[i] / log1p(exp(x)), 1, 2.5e-7); /* the series' first term left out */
        assert_same(shown(oracle, "relu")[i], fmax(x, 0));
        assert_same(shown(oracle, "clamp")[i], clamp(x, -1, 2));
        assert_same(shown(oracle, "lerp")[i], 0.75 * x + 0.75);
        assert_same(shown(oracle, "modulo")[i], fmod(x + 300, 1.5));
        assert_same(shown(oracle, "at_least")[i], x >= 0);
        assert_same(shown(oracle, "above")[i], x > 0);
    }
    tb_oracle_close(oracle);
}

static void shapes_and_indices(void **state) {
    (void)state;
    static const struct {
        const char *expression;
        int count;
        double expected[12];
    } cases[] = {
        {"x:transpose()", 6, {3, 1, 1, 5, 4, 5}},
        {"x:slice(2, 2)", 4, {1, 4, 5, 5}},
        {"select(2, x:chunk(2, 1))", 3, {1, 5, 5}},
        {"concat{ x, x:slice(1, 1) }", 8, {3, 1, 4, 3, 1, 5, 5, 1}},
        {"concat({ x:slice(2, 1, 1), x }, 1)", 9, {1, 5, 5, 3, 1, 4, 1, 5, 5}},
        {"x:reshape(3, 1, 2):transpose(1, 3)", 6, {3, 4, 5, 1, 1, 5}},
        {"flatten(arange(12):reshape(2, 3, 2):permute(3, 1, 2)):slice(3, 6)", 6, {4, 6, 8, 10, 1, 3}},
        {"permute(x, { -1, 1 })", 6, {3, 1, 1, 5, 4, 5}},
        {"concat{ x:sum(1), x:mean(2), x:amax(2), x:amin(1) }", 10, {4, 6, 9, 8.0 / 3, 11.0 / 3, 4, 5, 1, 1, 4}},
        {"concat{ x:argmax(2), x:argmax(1), x:argmax() }", 6, {2, 1, 0, 1, 1, 4}},
        {"gather(x, 2 - 2 * arange(2))", 2, {4, 1}},
        {"gather(x, arange(3) % 2, 1)", 3, {3, 5, 4}},
        {"gather(x, (arange(4) % 3):reshape(2, 2))", 4, {3, 1, 5, 1}},
        {"one_hot(2 - arange(2), 3)", 6, {0, 0, 1, 0, 1, 0}},
        {"x:matmul(x:transpose())", 4, {26, 28, 28, 51}},
        {"concat{ x:matmul(arange(3)), arange(2):matmul(x), arange(3):matmul(arange(3)) }", 6, {9, 15, 1, 5, 5, 5}},
        {"x:reshape(2, 1, 3):matmul(x:reshape(2, 3, 1))", 2, {26, 51}},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbOracle *oracle = run(tb_format("x = Var({ 2, 3 }, { 3, 1, 4, 1, 5, 5 })\n"
                                         "function train() local y = %s out = Var(y.shape) out:set(y) end\n",
                                         cases[i].expression));
        assert_int_equal(tb_oracle_var(oracle, "out")->count, cases[i].count);
        for (int at = 0; at < cases[i].count; at++) assert_same(variable(oracle, "out")[at], cases[i].expected[at]);
        tb_oracle_close(oracle);
    }
}

static void distributions_and_normalize(void **state) {
    (void)state;
    TbOracle *oracle = run(tb_format("function policy(obs) return actor(obs), 0 end\n%s"
                                     "function train()\n"
                                     "  local r = rollout()\n"
                                     "  local pi = actor(r.obs)\n"
                                     "  show_fields(r)\n"
                                     "  show('softmax', softmax(r.obs))\n"
                                     "  show('entropy', pi:entropy())\n"
                                     "  show('kl', pi:kl(Categorical(r.obs:slice(1, 3))))\n"
                                     "  show('normalized', normalize(r.obs))\n"
                                     "end\n",
                                     ROLLOUT));
    double normalized[CELLS * OBS];
    normalize(shown(oracle, "obs"), normalized, CELLS * OBS);
    for (int i = 0; i < CELLS * OBS; i++) assert_same(shown(oracle, "normalized")[i], normalized[i]);
    for (int cell = 0; cell < CELLS; cell++) {
        const double *obs = shown(oracle, "obs") + cell * OBS;
        double logits[ACTIONS], chance[ACTIONS], other[OBS], entropy = 0, divergence = 0;
        softmax(obs, other, OBS);
        for (int i = 0; i < OBS; i++) assert_same(shown(oracle, "softmax")[cell * OBS + i], other[i]);
        for (int i = 0; i < ACTIONS; i++)
            logits[i] = dot(variable(oracle, "actor.weight") + i * OBS, obs, OBS) + variable(oracle, "actor.bias")[i];
        softmax(logits, chance, ACTIONS);
        softmax(obs, other, ACTIONS);
        for (int i = 0; i < ACTIONS; i++) {
            entropy -= chance[i] * log(chance[i]);
            divergence += chance[i] * log(chance[i] / other[i]);
        }
        assert_same(shown(oracle, "log_prob")[cell], log(chance[(int)shown(oracle, "action")[cell]]));
        assert_same(shown(oracle, "entropy")[cell], entropy);
        assert_same(shown(oracle, "kl")[cell], divergence);
    }
    tb_oracle_close(oracle);
}

static bool ends(const TbOracle *oracle, int cell) {
    return shown(oracle, "terminated")[cell] != 0 || shown(oracle, "truncated")[cell] != 0;
}

/* Over three iterations, since the state is carried from each to the next. */
static void min_gru_remembers_until_an_episode_ends(void **state) {
    (void)state;
    TbOracle *oracle = run(tb_format("memory = MinGRU(5)\n"
                                     "function policy(obs) local h = memory(obs) return actor(h), h:sum(-1) end\n%s"
                                     "function train()\n"
                                     "  local r = rollout()\n"
                                     "  show_fields(r)\n"
                                     "  show('replayed', memory(r.obs))\n"
                                     "end\n",
                                     ROLLOUT));
    const double *weight = variable(oracle, "memory.gates.weight");
    double memory[ENVS][OBS] = {0};
    for (int iteration = 0; iteration < 3; iteration++, tb_oracle_run(oracle, TB_ENTRY_TRAIN))
        for (int cell = 0; cell < CELLS; cell++) {
            const double *x = shown(oracle, "obs") + cell * OBS;
            double *kept = memory[cell / HORIZON], value = 0;
            for (int i = 0; i < OBS; i++) {
                double hidden = dot(weight + i * OBS, x, OBS), gate = sigmoid(dot(weight + (OBS + i) * OBS, x, OBS));
                double highway = sigmoid(dot(weight + (2 * OBS + i) * OBS, x, OBS));
                kept[i] = (1 - gate) * kept[i] + gate * (hidden >= 0 ? hidden + 0.5 : sigmoid(hidden));
                double output = highway * kept[i] + (1 - highway) * x[i];
                assert_same(shown(oracle, "replayed")[cell * OBS + i], output);
                value += output;
                if (ends(oracle, cell)) kept[i] = 0;
            }
            assert_same(shown(oracle, "value")[cell], value);
        }
    tb_oracle_close(oracle);
}

/* As the sum that defines it, and not as a recurrence. */
static double advantage_at(const TbOracle *oracle, const double *reward, int cell, double gamma, double lambda) {
    double total = 0, weight = 1;
    for (;; cell++) {
        total += weight * (reward[cell] + gamma * shown(oracle, "next_value")[cell] - shown(oracle, "value")[cell]);
        if (ends(oracle, cell) || cell % HORIZON == HORIZON - 1) return total;
        weight *= gamma * lambda;
    }
}

/* The value is the episode's clock, so the value of the observation that a step leads to is known. */
static void advantages_bootstrap_unless_an_episode_terminates(void **state) {
    (void)state;
    TbOracle *oracle = run(tb_format("function policy(obs) return actor(obs), obs:slice(3, 1) end\n%s"
                                     "function train()\n"
                                     "  local r = rollout()\n"
                                     "  show_fields(r)\n"
                                     "  show('advantage', gae(r, 0.9, 0.7))\n"
                                     "end\n",
                                     ROLLOUT));
    double terminations = 0, truncations = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        double terminated = shown(oracle, "terminated")[cell];
        terminations += terminated;
        truncations += shown(oracle, "truncated")[cell];
        tb_assert_near(shown(oracle, "next_value")[cell], (1 - terminated) * (shown(oracle, "value")[cell] + 0.21),
                       1e-6);
        assert_same(shown(oracle, "advantage")[cell], advantage_at(oracle, shown(oracle, "reward"), cell, 0.9, 0.7));
    }
    assert_true(terminations > 0 && truncations > 0);
    tb_oracle_close(oracle);
}

/* The policy's third call is the one that learns, and it differs enough from the rollout's for both clips to act. */
static void the_ppo_loss(void **state) {
    (void)state;
    TbOracle *oracle = run(
        tb_format("local calls = 0\n"
                  "function policy(obs)\n"
                  "  calls = calls + 1\n"
                  "  local scale = calls == 3 and 2 or 1\n"
                  "  return actor(obs * scale), obs:slice(2, 1) * scale\n"
                  "end\n%s"
                  "local watched = setmetatable({}, { __index = rollout, __call = function()\n"
                  "  local r = rollout()\n"
                  "  show_fields(r)\n"
                  "  return r\n"
                  "end })\n"
                  "watched.horizon = rollout.horizon\n"
                  "train = PPO{ rollout = watched, minibatch = 42, epochs = 1, gamma = 0.9, lambda = 0.8,\n"
                  "  optimizer = { step = function(_, loss) show('loss', loss) end }, clip = 0.1, value_clip = 0.2,\n"
                  "  value_coef = 0.7, entropy_coef = 0.3, reward_scale = 2, reward_clip = 1 }\n",
                  ROLLOUT));
    double reward[CELLS], advantage[CELLS], normalized[CELLS], loss = 0;
    int ratios_clipped = 0, values_clipped = 0;
    for (int cell = 0; cell < CELLS; cell++) reward[cell] = clamp(2 * shown(oracle, "reward")[cell], -1, 1);
    for (int cell = 0; cell < CELLS; cell++) advantage[cell] = advantage_at(oracle, reward, cell, 0.9, 0.8);
    normalize(advantage, normalized, CELLS);
    for (int cell = 0; cell < CELLS; cell++) {
        const double *obs = shown(oracle, "obs") + cell * OBS;
        double logits[ACTIONS], chance[ACTIONS], entropy = 0;
        for (int i = 0; i < ACTIONS; i++)
            logits[i] =
                2 * dot(variable(oracle, "actor.weight") + i * OBS, obs, OBS) + variable(oracle, "actor.bias")[i];
        softmax(logits, chance, ACTIONS);
        for (int i = 0; i < ACTIONS; i++) entropy -= chance[i] * log(chance[i]);
        double ratio = chance[(int)shown(oracle, "action")[cell]] / exp(shown(oracle, "log_prob")[cell]);
        double plain_gain = ratio * normalized[cell], clipped_gain = clamp(ratio, 0.9, 1.1) * normalized[cell];
        double old = obs[1], value = 2 * obs[1], target = old + advantage[cell];
        double plain_miss = pow(value - target, 2), clipped_miss = pow(old + clamp(value - old, -0.2, 0.2) - target, 2);
        ratios_clipped += clipped_gain < plain_gain;
        values_clipped += clipped_miss > plain_miss;
        loss += (-fmin(plain_gain, clipped_gain) + 0.7 * 0.5 * fmax(plain_miss, clipped_miss) - 0.3 * entropy) / CELLS;
    }
    assert_true(ratios_clipped > 0 && values_clipped > 0);
    assert_same(*shown(oracle, "loss"), loss);
    tb_oracle_close(oracle);
}

/* The loss is w^3, and its gradient is clipped to 2 at first. */
static void sgd_and_adam(void **state) {
    (void)state;
    TbOracle *oracle = run("a, b = Param({}, 1), Param({}, 1)\n"
                           "sgd = SGD{ lr = 0.05, momentum = 0.5, max_grad_norm = 2 }\n"
                           "adam = Adam{ lr = 0.1, beta1 = 0.8, beta2 = 0.99, eps = 0.01, weight_decay = 0.2 }\n"
                           "function train() sgd:step(a ^ 3) adam:step(b ^ 3) end\n");
    double a = 1, b = 1, velocity = 0, first = 0, second = 0;
    for (int step = 1; step <= 5; step++, tb_oracle_run(oracle, TB_ENTRY_TRAIN)) {
        velocity = 0.5 * velocity + 3 * a * a * fmin(1, 2 / (3 * a * a + 1e-6));
        a -= 0.05 * velocity;
        first = 0.8 * first + 0.2 * 3 * b * b;
        second = 0.99 * second + 0.01 * pow(3 * b * b, 2);
        b -= 0.1 * (0.2 * b + first / (1 - pow(0.8, step)) / (sqrt(second / (1 - pow(0.99, step))) + 0.01));
        assert_same(*variable(oracle, "a"), a);
        assert_same(*variable(oracle, "b"), b);
    }
    tb_oracle_close(oracle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementwise),
        cmocka_unit_test(shapes_and_indices),
        cmocka_unit_test(distributions_and_normalize),
        cmocka_unit_test(min_gru_remembers_until_an_episode_ends),
        cmocka_unit_test(advantages_bootstrap_unless_an_episode_terminates),
        cmocka_unit_test(the_ppo_loss),
        cmocka_unit_test(sgd_and_adam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
