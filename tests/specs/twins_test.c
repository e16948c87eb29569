/* `parameters`, an optimizer's `params`, `copy` and `follow`. The oracle works out what they mean, and one compiled
 * spec shows that kernels, checkpoints and --init agree. */
#include "compiler/verdict.h"
#include "oracle/oracle.h"

/* `text` is on line 4. It may give `look(obs)`, for the policy's features and its value; `early()`, which comes before
 * the rollout; and `learn(r)`, whose result is logged. */
static const char *spec_with(const char *text) {
    return tb_format("steps, env, x = 1000, Env('cartpole'), arange(2) + 1\n"
                     "actor = freeze(Actor(env))\n"
                     "function look(obs) return obs, 0 end function early() end function learn() return 0 end\n"
                     "%s\n"
                     "function policy(obs) local h, value = look(obs) return actor(h), value end\n"
                     "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 3 }\n"
                     "function train() early() metric('got', learn(rollout())) end\n",
                     text);
}

static TbOracle *after_two_iterations(const char *text) {
    TbOracle *oracle = tb_oracle_open(tb_test_spec(spec_with(text), NULL), "", 1);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    return oracle;
}

static double first_of(const TbOracle *oracle, const char *name) { return tb_oracle_var(oracle, name)->values[0]; }

static bool has_state(const TbOracle *oracle, const char *name) {
    TB_EACH(var, oracle->graph->vars)
        if (strcmp(var->name, name) == 0) return var->kind == TB_STATE;
    return false;
}

typedef struct {
    const char *text;
    double got;
    const char *state; /* a variable that it must have, if any */
} Result;

static void expect_results(const Result *results, int count) {
    int missed = 0;
    for (const Result *result = results; result < results + count; result++) {
        TbOracle *oracle = after_two_iterations(result->text);
        double got = first_of(oracle, "metric.got");
        bool agrees = got > result->got - 1e-5 && got < result->got + 1e-5;
        if (!agrees || (result->state && !has_state(oracle, result->state))) {
            print_error("%s\n    gave %g for %g, and needs %s\n", result->text, got, result->got, result->state);
            missed++;
        }
        tb_oracle_close(oracle);
    }
    assert_int_equal(missed, 0);
}

/* On x = (1, 2), `net` gives 3 at first, and each step of `descend` takes 5 from that. */
#define NET                                                                          \
    "net, sgd = Sequential{ Linear(1, { init = 1, bias = false }) }, SGD{ lr = 1 } " \
    "function descend() sgd:step(sum(net(x))) end "

static void a_twin_keeps_its_values_until_it_follows(void **state) {
    (void)state;
    static const Result results[] = {
        {NET "twin = copy(net) function learn() descend() return twin(x) end", 3, "twin.1.weight"},
        {NET "twin = copy(net) function learn() local y = twin(x) descend() return y end", 3, "twin.1.weight"},
        {NET "twin = copy(net) function learn() descend() follow(twin, net) return twin(x) end", -7, "twin.1.weight"},
        {NET "twin = copy(net) function learn() descend() follow(twin, net, 0.5) return twin(x) end", -3.25, NULL},
        {NET "twin = copy(net) function learn() descend() follow(twin[1], net[1]) return sum(twin[1].weight) end", -4,
         "twin.1.weight"},
        {NET
         "twin = copy(net) function early() follow(twin, net, 0.5) end function learn() descend() return twin(x) end",
         0.5, NULL},
        {NET "a = copy(net) b = copy(a) function learn() descend() follow(b, a) follow(a, net) return b(x) end", -2,
         "b.1.weight"},
        {NET "other = freeze(Sequential{ Linear(1, { init = 0, bias = false }) })"
             "function learn() descend() follow(other, net, 0.5) return other(x) end",
         -4, NULL},
    };
    expect_results(results, TB_COUNT(results));
}

static void anything_that_holds_variables_can_be_copied(void **state) {
    (void)state;
    static const Result results[] = {
        {NET "function f(y) return 2 * net(y) end g = copy(f) function learn() descend() return g(x) end", 6,
         "g.net.1.weight"},
        {NET "both = { net, Sequential{ net, abs } } all = copy(both)"
             "function learn() descend() follow(all[1], net) return all[2](x) end",
         7, "all.1.1.weight"},
        {NET "t = copy(net) function gap(y) return t(y) - net(y) end g = copy(gap)"
             "function learn() descend() follow(g, gap) descend() follow(t, net) return g(x) end",
         5, "g.t.1.weight"},
        {NET "w = copy(net[1].weight) function learn() descend() return sum(w) end", 2, "w"},
        {NET "w = Param({}, 5) v = copy(w) function learn() sgd:step(w + 0) follow(v, w, 0.5) return v end", 3.75, "v"},
        {NET "model = { body = net } function model:twice(y) return 2 * self.body(y) end twin = copy(model)"
             "function learn() descend() return twin:twice(x) + twin.body(x) end",
         9, "twin.body.1.weight"},
        {NET "local methods = {} function methods.run(_, y) return net(y) end "
             "twin = copy(setmetatable({}, { __index = methods })) function learn() descend() return twin:run(x) end",
         3, NULL},
        /* Variables that are read through a formula, or only after the call. */
        {NET "w = Param({}, 5) local double = 2 * w g = copy(function() return double end)"
             "function learn() sgd:step(w + 0) return g() end",
         10, NULL},
        {NET "w = Param({}, 5) g = copy(function() return { own = w, later = function() return 2 * w end } end)"
             "function learn() sgd:step(w + 0) return g().own + g().later() end",
         15, "g.w"},
        /* An argument is the caller's, and what a twin sets is its own. */
        {NET "w = Param({}, 5) g = copy(function(y) return w - y end) function learn() sgd:step(w + 0) return g(w) end",
         2, NULL},
        {"calls = Var({}) g = copy(function() calls:set(calls + 1) return calls end)"
         "function learn() return g() + 10 * calls end",
         2, "g.calls"},
        /* The gradient passes through a twin to its input, and no further. */
        {NET "w, twin = Param(2), copy(net) function learn() sgd:step(sum(twin(w))) return sum(w) + net(x) end", -1,
         NULL},
        {NET
         "twin = copy(net) function learn() descend() parameters(twin)[1]:set(parameters(net)[1]) return twin(x) end",
         -7, NULL},
    };
    expect_results(results, TB_COUNT(results));
}

static void a_twin_has_statistics_and_leaves_them_alone(void **state) {
    (void)state;
    static const char text[] = "norm = RunningNorm() twin = copy(norm) function look(obs) return %s, 0 end %s";
    TbOracle *still = after_two_iterations(tb_format(text, "twin(obs + 100) + norm(obs + 3)", ""));
    assert_true(first_of(still, "twin.mean") == 0 && first_of(still, "twin.variance") == 1);
    tb_assert_near(first_of(still, "norm.mean"), 3, 0.1);
    tb_assert_near(first_of(still, "norm.count"), 12, 0);

    TbOracle *moved = after_two_iterations(tb_format(text, "norm(obs + 3)", "function early() follow(twin, norm) end"));
    double mean = first_of(moved, "norm.mean"), variance = first_of(moved, "norm.variance");
    tb_oracle_run(moved, TB_ENTRY_TRAIN);
    assert_true(first_of(moved, "twin.mean") == mean && first_of(moved, "twin.variance") == variance);
}

#define MEMORY                                                           \
    "w = Param({}, 1) function scaled(obs) return w * obs:sum(-1) end "  \
    "total = recurrent({ {} }, function(y, h) return h + y, h + y end) " \
    "net = Sequential{ scaled, total } twin, sgd = copy(net), SGD{ lr = 1 } function early() sgd:step(w + 0) end "

static void a_twin_replays_from_stored_states(void **state) {
    (void)state;
    static const Result results[] = {
        {MEMORY "function look(obs) return obs, net(obs) end "
                "function learn(r) follow(twin, net) return amax(abs(twin(r.obs) - r.value)) end",
         0, NULL},
        /* In the policy, each has states of its own. */
        {MEMORY "function look(obs) twin(obs) return obs, net(obs) end "
                "function learn(r) return amax(abs(net(r.obs) - r.value)) end",
         0, NULL},
        {MEMORY "function look(obs) net(obs) return obs, twin(obs) end "
                "function learn(r) return amax(abs(twin(r.obs) - r.value)) end",
         0, NULL},
        {MEMORY "function look(obs) net(obs) return obs, net(obs + 1) end "
                "function learn(r) follow(twin, net) return amax(abs(twin(r.obs + 1) - r.value)) end",
         0, NULL},
    };
    expect_results(results, TB_COUNT(results));
}

#define TWO "a, b = Linear(1, { init = 1, bias = false }), Linear(1, { init = 1, bias = false }) "
#define STEP "function learn() optimizer:step(sum(a(x) + 100 * b(x))) return a(x) + b(x) end"

static void an_optimizer_updates_only_its_params(void **state) {
    (void)state;
    static const Result results[] = {
        {TWO "optimizer = SGD{ params = a, lr = 1 }" STEP, -4, NULL},
        {TWO "optimizer = SGD{ params = parameters(a), lr = 1 }" STEP, -4, NULL},
        {TWO "optimizer = SGD{ params = function(y) return a(y) end, lr = 1 }" STEP, -4, NULL},
        {TWO "optimizer = SGD{ params = { a.weight }, lr = 1, max_grad_norm = 5 ^ 0.5 / 2 }" STEP, 1, NULL},
        {TWO "optimizer = Adam{ params = a, lr = 1 }" STEP, 0, "optimizer.a.weight.m"},
        {TWO "optimizer = Muon{ params = a, lr = 0 }" STEP, 6, "optimizer.a.weight.m"},
        {TWO "optimizer = Optimizer{ params = a, update = function(w, g) w:set(w - g) end }" STEP, -4, NULL},
        {TWO "optimizer = ParamGroups{ params = a, { optimizer = SGD{ lr = 1 } } }" STEP, -4, NULL},
        {TWO "optimizer = ParamGroups{ { optimizer = SGD{ params = b, lr = 0 } }, { optimizer = SGD{ lr = 1 } } }" STEP,
         -4, NULL},
    };
    expect_results(results, TB_COUNT(results));
    assert_false(has_state(after_two_iterations(results[4].text), "optimizer.b.weight.m"));
}

static void parameters_are_listed_in_order_at_any_time(void **state) {
    (void)state;
    static const char sizes[] = "function sizes(list) local all = 0 "
                                "  for _, p in ipairs(list) do all = 10 * all + p:reshape(-1).shape[1] end "
                                "  return all end "
                                "net = Sequential{ Linear(3), tanh, Linear(1) } w = Param(4)";
    const Result results[] = {
        {tb_format("%s all = parameters{ net, w, net } function learn() net(x) return sizes(all) end", sizes), 63314,
         "net.3.bias"},
        {tb_format("%s function learn() net(x) return sizes(parameters{ w, net }) end", sizes), 46331, NULL},
        {tb_format("%s net[1].extra = Param(5) function learn() net(x) return sizes(parameters(net)) end", sizes),
         63531, "net.1.extra"},
        /* Neither a rollout nor an initialiser makes another layer's Params its own. */
        {tb_format("%s function f() return w * rollout.rows end function learn() return sizes(parameters(f)) end",
                   sizes),
         4, NULL},
        {tb_format(
             "%s v = Param({}) one = Linear(1, { init = v }) function learn() one(x) return sizes(parameters(one)) "
             "end",
             sizes),
         21, NULL},
    };
    expect_results(results, TB_COUNT(results));
}

static void misuse_is_refused_at_its_line(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"t = copy(3)", "must be a layer"},
        {"t = copy(x)", "some other traced value"},
        {"t = copy(tanh)", "found no variable"},
        {NET "function learn() return copy(net)(x) end", "outside `train`"},
        {NET "t = copy(net) t[1].weight = x", "a copy is fixed"},
        {NET "t = copy(net) follow(t, net)", "only in `train`"},
        {NET "t = copy(net) function look(obs) follow(t, net) end", "outside the policy"},
        {NET "t = copy(net) function learn() follow(t, net, 2) end", "from 0 to 1"},
        {NET "t = copy(net) function learn(r) follow(t, net, r.reward) end", "one number"},
        {NET "t = copy(net) function learn() follow(t) end", "second argument"},
        {NET "t = copy(net) function learn() follow(net, t, 0.5) return t(x) end", "follow(twin, x, tau)"},
        {NET "function learn() descend() follow(net, net) end", "both sides"},
        {NET "t = copy(net) function learn() follow({ t, t }, { net }) end", "list of 2 twins"},
        {NET "o = Sequential{ Linear(1) } function learn() follow(o, net) return o(x) + net(x) end", "'1.bias'"},
        {NET
         "o = Sequential{ Linear(2, { bias = false }) } function learn() follow(o, net) return sum(o(x) + net(x)) end",
         "shape"},
        {NET "t = copy(net) function learn() sgd:step(sum(t(x))) end", "reaches no Param"},
        {NET "t = copy(net) o = SGD{ params = t } function learn() return t(x) end", "takes no gradient step"},
        {"o = SGD{ params = tanh }", "has no Param"},
        {"v = Var({}) o = SGD{ params = { actor, v } }", "a Var"},
        {NET "w = Param({}) o = SGD{ params = w } function learn() o:step(sum(net(x))) end", "none of the optimizer's"},
        {NET "all = parameters(net) function learn() return sum(all[1]) end", "no shape yet"},
        {"late = {} all = parameters(late) function learn() late.w = Param(2) return 0 end", "lacks a Param"},
        {"late = { v = Param(1) } t = copy(late) function learn() follow(t, late) late.w = Param(2) return 0 end",
         "has missed it"},
    };
    int missed = 0;
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        TbVerdict verdict = tb_test_verdict(spec_with(mistakes[i][0]), "", false);
        if (verdict.status == 2 && verdict.line == 4 && strstr(verdict.message, mistakes[i][1])) continue;
        print_error("%s\n    gave status %d: %s\n", mistakes[i][0], verdict.status, verdict.message);
        missed++;
    }
    assert_int_equal(missed, 0);
}

/* The policy reads a twin, and a twin of that. Only the actor's step goes through the critic. */
static const char ACTOR_CRITIC[] = "hp = Hyper{ tau = 0.25, lr = 0.1 }\n"
                                   "steps, env = 24, Env('cartpole')\n"
                                   "net, critic = Sequential{ RunningNorm(), Linear(2) }, Linear(7)\n"
                                   "slow = copy(net) slower, target, exact = copy(slow), copy(critic), copy(net[2])\n"
                                   "optimizer = Adam{ params = net, lr = hp.lr }\n"
                                   "function policy(obs) return Categorical(net(obs) + slower(obs)), 0 end\n"
                                   "rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 2 }\n"
                                   "function train()\n"
                                   "  follow(slower, slow, hp.tau)\n"
                                   "  local r = rollout()\n"
                                   "  optimizer:step(mean(critic(net(r.obs)) * target(slow(r.obs))))\n"
                                   "  follow({ slow, target }, { net, critic }, hp.tau)\n"
                                   "  follow(exact, net[2], hp.tau / hp.tau)\n"
                                   "end\n";

static void assert_same_bits(const char *run, const char *name, const char *other_run, const char *other_name) {
    TbTestTensor tensor = tb_test_tensor(run, name);
    assert_memory_equal(tensor.data, tb_test_tensor(other_run, other_name).data, tensor.bytes);
}

static void kernels_agree(void **state) {
    const char *spec = tb_test_spec(ACTOR_CRITIC, NULL);
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = tb_test_train(device, spec, "--seed 1 --precision fp32");
    TbOracle *oracle = tb_oracle_open(spec, "", 1);
    for (int i = 0; i < 3; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    assert_string_equal(tb_oracle_differences(oracle, run.folder, 1e-3, 1e-5), "");
    assert_same_bits(run.folder, "exact.weight", run.folder, "net.2.weight");

    TbTestRun warm = tb_test_train(device, spec, "--seed 2 --precision fp32 tau=1e-30 lr=0 --init %s", run.folder);
    assert_same_bits(warm.folder, "slower.2.weight", run.folder, "slower.2.weight");
    assert_same_bits(warm.folder, "target.weight", run.folder, "critic.weight");
}

static void what_no_optimizer_takes_costs_nothing(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "gen %s -o %s", tb_test_spec(ACTOR_CRITIC, NULL), folder);
    tb_assert_status(run, 0);
    const char *plan = tb_test_read(tb_format("%s/plan.txt", folder));
    tb_assert_contains(plan, "d_net_2_weight");
    assert_null(strstr(plan, "d_critic_weight"));
    assert_int_equal(tb_test_count(run.errors, "no phase updates"), 2);
    tb_assert_contains(run.errors, "'critic.weight'");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_twin_keeps_its_values_until_it_follows),
                                       cmocka_unit_test(anything_that_holds_variables_can_be_copied),
                                       cmocka_unit_test(a_twin_has_statistics_and_leaves_them_alone),
                                       cmocka_unit_test(a_twin_replays_from_stored_states),
                                       cmocka_unit_test(an_optimizer_updates_only_its_params),
                                       cmocka_unit_test(parameters_are_listed_in_order_at_any_time),
                                       cmocka_unit_test(misuse_is_refused_at_its_line),
                                       cmocka_unit_test(what_no_optimizer_takes_costs_nothing),
                                       TB_TEST_ON_BOTH(kernels_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
