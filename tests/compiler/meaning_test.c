/* What someone who knows PyTorch would write does what they expect. Each spec logs `got`, which the oracle works out.
 */
#include "oracle/oracle.h"
#include "support/harness.h"

/* After two iterations. `look(obs)` gives the policy's features and its value, and `learn(r)` gives the result. */
static double result_of(const char *text) {
    const char *spec = tb_format("steps, env = 1000, Env('cartpole')\n"
                                 "actor = Actor(env)\n"
                                 "function look(obs) return obs, 0 end\n"
                                 "%s\n"
                                 "function policy(obs) local h, value = look(obs) return actor(h), value end\n"
                                 "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 3 }\n"
                                 "function train() metric('got', learn(rollout())) end\n",
                                 text);
    TbOracle *oracle = tb_oracle_open(tb_test_spec(spec, NULL), "", 1);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    double got = tb_oracle_var(oracle, "metric.got")->values[0];
    tb_oracle_close(oracle);
    return got;
}

/* How far the two entities that are present move when an absent one changes. */
static double seen_through(const char *layer, const char *mask) {
    return result_of(tb_format("blocks = %s\n"
                               "function learn()\n"
                               "  local x, present = sin(arange(12)):reshape(3, 4), arange(3):lt(2)\n"
                               "  local other = x + arange(4) * (1 - present):reshape(3, 1)\n"
                               "  return amax(abs(blocks(x, %s) - blocks(other, %s)):slice(1, 2, 1))\n"
                               "end",
                               layer, mask, mask));
}

static void a_mask_reaches_each_layer_that_takes_one(void **state) {
    (void)state;
    static const char *const layers[] = {
        "Stack(2, Attention, 4)",
        "Sequential{ Linear(4), softmax, Residual(Attention(4)), LayerNorm(), function(x) return 2 * x end }",
        "Stack(2, function() return Sequential{ Residual(Sequential{ LayerNorm(), Attention(4) }),\n"
        "  Residual(Sequential{ Linear(8), gelu, Linear(4) }) } end)",
        "Sequential{ Stack(0, Attention, 4), (function(attend) return function(x, present)\n"
        "  return x + attend(x, present) end end)(Attention(4)) }"};
    for (int i = 0; i < TB_COUNT(layers); i++) {
        tb_assert_near(seen_through(layers[i], "present"), 0, 0);
        assert_true(seen_through(layers[i], "nil") > 1e-4);
    }
}

static void flatten_takes_its_axes(void **state) {
    (void)state;
    tb_assert_near(result_of("function learn() local x = arange(120):reshape(2, 3, 4, 5)\n"
                             "  local function text(y) return table.concat(y.shape, ' ') end\n"
                             "  assert(text(x:flatten(2)) == '2 60' and text(flatten(x, 1, -2)) == '24 5')\n"
                             "  assert(text(x:flatten(2, 3)) == '2 12 5' and text(x:flatten(-1)) == '2 3 4 5')\n"
                             "  return x:flatten(2):slice(2, 1, 1):slice(3, 1) end"),
                   62, 0);
}

static void weights_are_tied_whichever_layer_is_called_first(void **state) {
    (void)state;
    static const char *const ties[] = {
        "a, b = Linear(4, { bias = false }), Linear(4, { bias = false }) b.weight = a.weight",
        "a, b = Linear(4), Linear(4) a.weight, a.bias = b.weight, b.bias",
        "a, b, c = Linear(4), Linear(4), Linear(4) a.weight, a.bias = c.weight, c.bias b.weight, b.bias = a.weight, "
        "a.bias",
        "a, b = GRU(3), GRU(3) for _, name in ipairs{ 'weight_ih', 'weight_hh', 'bias_ih', 'bias_hh' } do\n"
        "  a[name] = b[name] end"};
    for (int i = 0; i < TB_COUNT(ties); i++)
        tb_assert_near(result_of(tb_format("%s\nfunction look(obs) return obs, sum(abs(a(obs) - b(obs)), -1) end\n"
                                           "function learn(r) return amax(r.value) end",
                                           ties[i])),
                       0, 0);
    /* An Embedding has made a weight of its own by then. */
    tb_assert_near(result_of("a, b = Embedding(3, 2), Embedding(3, 2, { init = 7 }) a.weight = b.weight\n"
                             "function learn() return a(1) end"),
                   7, 0);
    tb_assert_near(result_of("a, b = Embedding(3, 2), Linear(3, { init = 2, bias = false }) a.weight = b.weight\n"
                             "function learn() return b(a(1)) end"),
                   8, 0);
    /* The layer that owns a weight says how it starts. */
    tb_assert_near(result_of("a, b = Linear(1, { init = 3 }), Linear(1) b.weight = a.weight\n"
                             "function learn() return b(arange(3)) end"),
                   9, 0);
}

static void a_param_can_be_picked_before_its_layer_is_called(void **state) {
    (void)state;
    static const char learn[] =
        "function learn() optimizer:step(sum(layer(arange(2)))) return layer.bias + sum(layer.weight) end";
    tb_assert_near(
        result_of(tb_format("layer, optimizer = Linear(1, { init = 0 }), SGD{ lr = 1 } freeze(layer.bias) %s", learn)),
        -2, 0);
    tb_assert_near(result_of(tb_format("layer = Linear(1, { init = 0 })\n"
                                       "optimizer = ParamGroups{ { params = layer.bias, optimizer = SGD{ lr = 10 } },\n"
                                       "  { optimizer = SGD{ lr = 1 } } } %s",
                                       learn)),
                   -22, 0);
}

static void each_call_of_a_recurrent_layer_replays_its_own_states(void **state) {
    (void)state;
    static const char *const replays[] = {"total(r.obs:sum(-1) + 100)", "select(2, policy(r.obs))",
                                          "total(r.obs:sum(-1) + 100) + 0 * total(r.obs:sum(-1))",
                                          "0 * total(1 + r.obs:sum(-1)) + total(99 + r.obs:sum(-1) + 1)"};
    for (int i = 0; i < TB_COUNT(replays); i++)
        tb_assert_near(
            result_of(tb_format("total = recurrent({ {} }, function(x, h) return h + x, h + x end)\n"
                                "function look(obs) total(obs:sum(-1)) return obs, total(obs:sum(-1) + 100) end\n"
                                "function learn(r) return amax(abs(%s - r.value)) end",
                                replays[i])),
            0, 1e-9);
}

static void freeze_holds_statistics_still(void **state) {
    (void)state;
    static const char uses[] =
        "function look(obs) return encoder(obs + 3), 0 end function learn() return mean(norm.mean) end";
    assert_true(result_of(tb_format("norm = RunningNorm() encoder = Sequential{ norm, Linear(4) } %s", uses)) > 2);
    tb_assert_near(
        result_of(tb_format("norm = RunningNorm() encoder = freeze(Sequential{ norm, Linear(4) }) %s", uses)), 0, 0);
    tb_assert_near(result_of(tb_format("norm = freeze(RunningNorm()) encoder = norm %s", uses)), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_mask_reaches_each_layer_that_takes_one),
                                       cmocka_unit_test(flatten_takes_its_axes),
                                       cmocka_unit_test(weights_are_tied_whichever_layer_is_called_first),
                                       cmocka_unit_test(a_param_can_be_picked_before_its_layer_is_called),
                                       cmocka_unit_test(each_call_of_a_recurrent_layer_replays_its_own_states),
                                       cmocka_unit_test(freeze_holds_statistics_still)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
