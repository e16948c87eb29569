/* Gradients match finite differences for every op. Both sides are float64, through the oracle. */
#include <math.h>
#include <string.h>

#include "oracle/oracle.h"
#include "support/harness.h"

static const double STEP = 1e-6, TOLERANCE = 1e-7;

/* A case is Lua that returns a value. Its elements, unevenly weighted, add up to the loss. `x` and `y` are [2, 3], and
 * `batched` gives them rows and steps. The first iteration leaves memories that the second starts from. */
static const char SPEC[] = "steps = 1000\n"
                           "first, second = Param({ 2, 3 }, uniform(-1, 1)), Param({ 2, 3 }, uniform(-1, 1))\n"
                           "edge, square = Param({ 2, 3 }, uniform(-1, 1)), Param({ 3, 3 }, uniform(-1, 1))\n"
                           "loss, found = Var({}), {}\n"
                           "function body(obs) return obs end\n"
                           "%s\n" /* globals */
                           "function policy(obs)\n"
                           "  local h = body(obs)\n"
                           "  return actor(h), critic(h), h\n"
                           "end\n"
                           "function keep(value)\n"
                           "  loss:set(value)\n"
                           "  for weight, gradient in pairs(gradients(value)) do\n"
                           "    found[weight] = Var(weight.shape)\n"
                           "    found[weight]:set(gradient)\n"
                           "  end\n"
                           "end\n"
                           "function weigh(value)\n"
                           "  value = reshape(value, -1)\n"
                           "  return sum(value * (rand(value) + 0.5))\n"
                           "end\n"
                           "local function case(x, y, b) %s end\n"
                           "if %s then\n" /* batched */
                           "  env = Env('env.h', { agents = rawget(_ENV, 'agents') })\n"
                           "  actor, critic = Actor(env), Linear(1)\n"
                           "  rollout = Rollout{ env = env, policy = policy, envs = 3, horizon = 5 }\n"
                           "end\n"
                           "train = %s or function()\n"
                           "  if not rawget(_ENV, 'env') then return keep(weigh(case(first, second))) end\n"
                           "  for b in rollout():minibatches{ size = 10 * env.agents, count = 1 } do\n"
                           "    local seen = b.obs:slice(1, 3)\n"
                           "    keep(weigh(case(first * cos(seen) + seen / 3, second + sin(3 * seen) / 3, b)))\n"
                           "  end\n"
                           "end\n";

typedef struct {
    const char *text, *globals, *train;
} Case;

static bool op_covered[TB_OP_COUNT], map_covered[TB_MAP_COUNT];
static bool batch_reduce_covered[TB_MAP_COUNT], reduce_covered[TB_MAP_COUNT], shift_covered[2], matmul_covered[2][2][2];

static void note_coverage(TbGraph *graph, const TbVar *loss) {
    TB_EACH(block, graph->blocks)
        TB_EACH(store, block->stores) {
            if (store.var != loss) continue;
            const bool *active = tb_active_nodes(graph, store.value);
            TB_EACH(node, graph->nodes) {
                if (!active[node->id] || (node->var && node->op != TB_OP_LOAD)) continue;
                op_covered[node->op] = true;
                map_covered[node->map] |= node->op == TB_OP_MAP;
                batch_reduce_covered[node->map] |= node->op == TB_OP_BATCH_REDUCE;
                reduce_covered[node->map] |= node->op == TB_OP_REDUCE;
                shift_covered[node->direction > 0] |= node->op == TB_OP_SHIFT;
                matmul_covered[node->timed][node->transposed[0]][node->transposed[1]] |= node->op == TB_OP_MATMUL;
            }
        }
}

static double loss_with(TbOracle *oracle, const TbOracleVar *start, const TbVar *weight, size_t element, double step) {
    tb_oracle_restore(oracle, start);
    oracle->vars[weight->id].values[element] += step;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    return *tb_oracle_var(oracle, "loss")->values;
}

/* NULL for a parameter that the loss was found not to reach. */
static const double *gradient_of(const TbOracle *oracle, const TbOracleVar *results, const TbVar *weight) {
    const char *name = tb_format("found.%s", weight->name);
    TB_EACH(var, oracle->graph->vars)
        if (strcmp(var->name, name) == 0) return results[var->id].values;
    return NULL;
}

static void assert_gradients(Case test, bool batched) {
    const char *text = tb_format(SPEC, test.globals ? test.globals : "", test.text, batched ? "true" : "false",
                                 test.train ? test.train : "false");
    TbOracle *oracle = tb_oracle_open(tb_test_spec(text, tb_test_read("tests/oracle/drift.h")), "", 3);
    note_coverage(oracle->graph, tb_oracle_var(oracle, "loss")->var);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    const TbOracleVar *start = tb_oracle_save(oracle);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    const TbOracleVar *results = tb_oracle_save(oracle);
    oracle->hold_detached = true;
    double steepest = 0;
    TB_EACH(weight, oracle->graph->vars) {
        const double *gradient = gradient_of(oracle, results, weight);
        for (size_t i = 0; weight->role == TB_ROLE_PARAMETER && i < start[weight->id].count; i++) {
            double above = loss_with(oracle, start, weight, i, STEP);
            double slope = (above - loss_with(oracle, start, weight, i, -STEP)) / (2 * STEP);
            double derived = gradient ? gradient[i] : 0;
            steepest = fmax(steepest, fabs(slope));
            if (fabs(derived - slope) <= TOLERANCE * (1 + fabs(slope))) continue;
            fail_msg("%s%s: the gradient of %s[%zu] is %.10g, but the slope is %.10g", test.text,
                     batched ? ", with rows" : "", weight->name, i, derived, slope);
        }
    }
    if (steepest < 1e-3) fail_msg("%s: the loss is flat, so this proves nothing", test.text);
    tb_oracle_close(oracle);
}

static void assert_with_and_without_rows(const char *const *expressions, int count) {
    for (int i = 0; i < count; i++)
        for (int batched = 0; batched < 2; batched++)
            assert_gradients((Case){.text = tb_format("return %s", expressions[i])}, batched);
}

static void maps(void **state) {
    (void)state;
    static const char *const cases[] = {
        "concat{ -x, x + y, x - y, x * y, x / (2 + y), x * x }",
        "concat{ (2 + x) ^ y, x ^ 3, 2 ^ y, (2 + x) ^ 0.5 }",
        "concat{ min(x, y), max(x, y), max(x, 0.1), min(x, x), max(y, y) }",
        "concat{ where(x:lt(y), x * y, y), abs(x), where(x, y, 2 * y) }",
        "concat{ sqrt(2 + x), exp(x), log(2 + y), sin(x), cos(y) }",
        "concat{ tanh(x), sigmoid(y), erf(x) }",
        "concat{ x * floor(3 * y), x * y:le(0), x * y:eq(y), x * detach(x * y), x % 0.3, x * progress }",
    };
    assert_with_and_without_rows(cases, TB_COUNT(cases));
}

static void views_and_joins(void **state) {
    (void)state;
    static const char *const cases[] = {
        "x:transpose() * y:reshape(3, 2) + x:slice(2, 1, 1):transpose()",
        "x:reshape(2, 1, 3) * y:reshape(2, 3, 1) * x:slice(1, 1):slice(2, 1, 1)",
        "x:transpose():reshape(2, 3):transpose():reshape(-1):slice(2, 4) ^ 2",
        "concat{ x:slice(1, 2) * x:slice(2, 2), x:slice(3, 1), sin(x:slice(1, 1)) }",
        "sin(concat({ x, edge, x * y, y:slice(1, 1, 1) }, 1)):slice(2, 5, 1)",
        "lerp((x * y):chunk(3))",
    };
    assert_with_and_without_rows(cases, TB_COUNT(cases));
}

static void reductions(void **state) {
    (void)state;
    static const char *const cases[] = {
        "concat{ x:sum(1), y:mean(2), (x * y):amax(1), x:amin(2) } ^ 2",
        "(x:reshape(2, 1, 3) * y:reshape(1, 2, 3)):amax(2) + concat{ x, x }:amax(2, true)",
        "(x:cumsum(1) * y):cumsum(2) ^ 2",
        "x * mean(y) + sum(x * y) ^ 2 / 100",
        "y * amax(x) + amin(x * y)",
        "y * amax(edge + 0 * detach(x))", /* every row and step ties */
    };
    assert_with_and_without_rows(cases, TB_COUNT(cases));
}

static void matmuls(void **state) {
    (void)state;
    static const char *const cases[] = {
        "concat{ x:matmul(square), y:matmul(square:transpose()), x:matmul(edge:transpose()) }",
        "concat{ x:transpose():matmul(edge), y:transpose():matmul(edge:reshape(3, 2):transpose()) }",
        "concat{ x:matmul(y:transpose()), edge:matmul(y:transpose()) }",
        "concat{ edge:matmul(x:slice(1, 1, 1):reshape(3)), x:reshape(6):matmul(y:reshape(6)) }",
        "square:transpose():matmul(x:transpose())",
        "(x:reshape(2, 1, 3) * y):matmul(tanh(square:matmul(square)))",
    };
    assert_with_and_without_rows(cases, TB_COUNT(cases));
}

static void windows_and_lookups(void **state) {
    (void)state;
    static const char globals[] =
        "plain, padded = Conv2d(2, 2), Conv2d(2, { 3, 2 }, { stride = { 1, 2 }, padding = 1 })\n"
        "words = Embedding(4, 2)\n"
        "function image(x, y) return concat{ x, y, x * y, -x }:reshape(2, 3, 4) end";
    static const char *const cases[] = {
        "return padded(tanh(plain(image(x, y))))",
        "return gradients(sum(sin(plain(image(x, y)))))[plain.weight]",
        "return gradients(sum(sin(padded(tanh(plain(image(x, y)))))))[plain.weight]",
        "return MaxPool2d(3, { stride = 2, padding = 1 })(image(x, y))",
        "return AvgPool2d(2, { stride = { 1, 3 }, padding = 1, ceil_mode = true })(plain(image(x, y))) * x:sum()",
        "return gradients(sum(sin(MaxPool2d(2, { stride = 1 })(plain(image(x, y))))))[plain.weight]",
        "return words(floor(3 * detach(x) + 1.5)) * y:reshape(2, 3, 1)", /* some are out of range */
        "return gradients(sum(sin(words(y:gt(0)) * x:reshape(2, 3, 1))))[words.weight]",
    };
    for (int i = 0; i < 2 * TB_COUNT(cases); i++) assert_gradients((Case){cases[i / 2], globals, NULL}, i % 2);
}

static void picks(void **state) {
    (void)state;
    static const char globals[] =
        "function long(x) return x:reshape(2, 1, 3) * sin(arange(33)):reshape(33, 1) end\n"
        "function places(y) return (y:gt(0):reshape(2, 1, 3) + arange(5):reshape(5, 1)) // 2 end";
    static const char *const cases[] = {
        "return sin(gather(long(x), places(y), 2))",
        "return sin(gather(long(edge), places(y), 2))",
        "return gradients(sum(sin(gather(long(x), places(y), 2))))[first]",
    };
    for (int i = 0; i < 2 * TB_COUNT(cases); i++) assert_gradients((Case){cases[i / 2], globals, NULL}, i % 2);
}

static void gradients_of_gradients(void **state) {
    (void)state;
    static const char *const cases[] = {
        "gradients(sum(tanh(x:matmul(square)) * y))[square]",
        "gradients(sum(sin(x:matmul(square:transpose()) + y)))[square]",
        "gradients(mean(softmax(x * y):amax(-1)) ^ 2)[first]",
    };
    assert_with_and_without_rows(cases, TB_COUNT(cases));
    assert_gradients((Case){.text = "local sums = backwards(edge, function(later) return sin(x + later * y) end)\n"
                                    "return gradients(mean(sums))[first]"},
                     true);
}

static void library_math(void **state) {
    (void)state;
    static const char *const cases[] = {
        "concat{ gather(x, argmax(y, -1)), gather(x, y:gt(0), 1):reshape(-1), gather(y, 1) }",
        "concat{ softmax(x), softmax(y, 1), log_softmax(x * y) }",
        "normalize(x * y)",
        "concat{ gelu(x), silu(x), softplus(8 * y), relu(x), clamp(x, y - 0.5, 0.4), lerp(x, y, edge) }",
        "concat{ Categorical(x):entropy(), Categorical(x):kl(Categorical(y)), Categorical(y):log_prob(2) }",
    };
    assert_with_and_without_rows(cases, TB_COUNT(cases));
}

static void later_steps(void **state) {
    (void)state;
    static const char *const cases[] = {
        "return x:next(edge) * y:next(0):next(sin(edge))",
        "return backwards(edge, function(later) return tanh(x + later:matmul(square)) * y end)",
        "return backwards(edge, function(later) return x:next(edge) + later * y end):next(edge) * x",
        "return backwards(edge, function(later) return later * cos(b.reward) end)",
        ("return gae({ reward = x, value = y, next_value = y:next(edge), terminated = b.terminated,\n"
         "             truncated = b.truncated }, sigmoid(edge), 0.9)"),
    };
    for (int i = 0; i < TB_COUNT(cases); i++) assert_gradients((Case){.text = cases[i]}, true);
}

#define MIN_GRU "body = Sequential{ Linear(2), Stack(2, MinGRU, 2) }"
#define LSTM                                                \
    "gates = Linear(8)\n"                                   \
    "body = recurrent({ 2, 2 }, function(x, h, c)\n"        \
    "  local i, f, g, o = gates(concat{ x, h }):chunk(4)\n" \
    "  c = sigmoid(f) * c + sigmoid(i) * tanh(g)\n"         \
    "  h = sigmoid(o) * tanh(c)\n"                          \
    "  return h, h, c\n"                                    \
    "end)"

static const char WINDOWS[] = "scales = Param(5, uniform(0.5, 1))\n"
                              "function body(obs) return history(sin(obs * scales), 3):sin():sum(1) end";

static void recurrent_layers(void **state) {
    (void)state;
    static const Case cases[] = {
        {.text = "return body(b.obs)", .globals = MIN_GRU},
        {.text = "return body(b.obs)", .globals = LSTM},
        {.text = "return body(b.obs + body(b.obs):next(edge:slice(1, 1):reshape(2)):sum(-1))", .globals = LSTM},
        {.text = "return body(b.obs)", .globals = "cell = MinGRU(5) function body(obs) return cell(cell(obs)) end"},
        {.text = "return body(b.obs)", .globals = WINDOWS},
        {.text = "local y = body(b.obs) return gradients(sum(y * y * y))[scales] * y", .globals = WINDOWS},
        {.text = "return cell(b.obs) * x", /* a new state that has no rows of its own */
         .globals = "cell = recurrent({ { 2, 3 } }, function(x, h) return h, edge end)\n"
                    "function body(obs) return cell(obs):sum(1) end"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) assert_gradients(cases[i], true);
}

static void across_agents(void **state) {
    (void)state;
    static const char ALL[] = "return all_agents(x):sin() * mean(all_agents(x * y), 1) + amax(all_agents(y), 1) * x";
    static const Case cases[] = {
        {.text = ALL, .globals = "agents = 3"},
        {.text = "return body(b.obs)",
         .globals =
             "agents, cell = 2, Linear(2)\n"
             "body = recurrent(2, function(x, h) h = tanh(cell(concat{ x, flatten(all_agents(h)) })) return h, h end)"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) assert_gradients(cases[i], true);
}

/* The policy's third call is the one that learns. It differs from the rollout's, so that ratios and values clip. */
static void the_ppo_loss(void **state) {
    (void)state;
    static const char *const options[] = {"", "fresh_advantages = true, normalize_advantages = false"};
    for (int i = 0; i < TB_COUNT(options); i++) {
        const char *train =
            tb_format("PPO{ rollout = rollout, optimizer = { step = function(_, value) keep(value) end },"
                      " minibatch = 15, epochs = 1, clip = 0.05, %s }",
                      options[i]);
        const char *globals = MIN_GRU "\nlocal plain, calls = body, 0\n"
                                      "function body(obs)\n"
                                      "  calls = calls + 1\n"
                                      "  return plain(obs) * (calls == 3 and 1.4 or 1)\n"
                                      "end";
        assert_gradients((Case){.text = "", .globals = globals, .train = train}, true);
    }
}

/* Whatever is in neither list must have taken part in a case above, so a new op needs a case or a place here. */
static void every_op_with_a_gradient_was_covered(void **state) {
    (void)state;
    static const bool op_has_none[TB_OP_COUNT] = {
        [TB_OP_CONST] = true,  [TB_OP_IOTA] = true,   [TB_OP_ROW] = true,     [TB_OP_TIME] = true,
        [TB_OP_INDEX] = true,  [TB_OP_RANDOM] = true, [TB_OP_LAST] = true,    [TB_OP_SHUFFLE] = true,
        [TB_OP_GATHER] = true, [TB_OP_GUARD] = true,  [TB_OP_OBSERVE] = true, [TB_OP_STEP] = true,
        [TB_OP_TAKE] = true,   [TB_OP_RESET] = true,  [TB_OP_SCATTER] = true, [TB_OP_WINDOW_ARGMAX] = true,
        [TB_OP_TOTAL] = true, /* made only after differentiation */
    };
    static const bool map_has_none[TB_MAP_COUNT] = {
        [TB_MAP_DETACH] = true, [TB_MAP_CAST] = true, [TB_MAP_LT] = true,   [TB_MAP_LE] = true, [TB_MAP_EQ] = true,
        [TB_MAP_FLOOR] = true,  [TB_MAP_FMA] = true,  [TB_MAP_FNMA] = true, /* made only after differentiation */
    };
    for (int op = 0; op < TB_OP_COUNT; op++)
        if (op_covered[op] == op_has_none[op]) fail_msg("the op %s is not as this test lists it", tb_ops[op].name);
    for (int map = 0; map < TB_MAP_COUNT; map++)
        if (map_covered[map] == map_has_none[map])
            fail_msg("the map %s is not as this test lists it", tb_maps[map].name);
    assert_true(reduce_covered[TB_MAP_ADD] && reduce_covered[TB_MAP_MAX]);
    assert_true(batch_reduce_covered[TB_MAP_ADD] && batch_reduce_covered[TB_MAP_MAX]);
    assert_true(shift_covered[0] && shift_covered[1]);
    for (int flipped = 0; flipped < 2; flipped++)
        assert_true(matmul_covered[0][0][flipped] && matmul_covered[0][1][flipped] && matmul_covered[1][0][flipped]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps),
        cmocka_unit_test(views_and_joins),
        cmocka_unit_test(reductions),
        cmocka_unit_test(matmuls),
        cmocka_unit_test(windows_and_lookups),
        cmocka_unit_test(picks),
        cmocka_unit_test(gradients_of_gradients),
        cmocka_unit_test(library_math),
        cmocka_unit_test(later_steps),
        cmocka_unit_test(recurrent_layers),
        cmocka_unit_test(across_agents),
        cmocka_unit_test(the_ppo_loss),
        cmocka_unit_test(every_op_with_a_gradient_was_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
