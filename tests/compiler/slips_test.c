/* What a spec says, it does; or else it is refused at that line. Honest Lua that looks alike goes on working. */
#include "verdict.h"

/* A sound spec with three empty lines, whose numbers these are. */
typedef enum { TOP = 4, POLICY = 6, TRAIN = 10 } Slot;

#define SPEC                                                                                                   \
    "hp = Hyper{ rate = 0.5, wide = false }\n"                                                                 \
    "steps, env, total, clock, weight = 64, Env('cartpole'), Var({}), Counter(), Param({ 2 }, 1)\n"            \
    "body, actor, critic, optimizer = Linear(4), Actor(env), Linear(1), SGD{ lr = 0.1 }\n"                     \
    "%s\n"                                                                                                     \
    "function policy(obs) local h = body(obs)\n"                                                               \
    "%s\n"                                                                                                     \
    "  return actor(h), critic(h), critic(h) end\n"                                                            \
    "rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 2 }\n"                                 \
    "function train() local r = rollout() local x, set = r.obs, arange(8):reshape(2, 4) local big = x:gt(0)\n" \
    "%s\n"                                                                                                     \
    "end\n"

typedef struct {
    Slot slot;
    const char *text;
    const char *cause; /* NULL if it is sound */
} Case;

static TbVerdict verdict_on(Slot slot, const char *text, const char *settings) {
    return tb_test_verdict(
        tb_format(SPEC, slot == TOP ? text : "", slot == POLICY ? text : "", slot == TRAIN ? text : ""), settings,
        false);
}

static bool goes_as_expected(Case given, const char *settings) {
    TbVerdict verdict = verdict_on(given.slot, given.text, settings);
    if (given.cause ? verdict.status == 2 && verdict.line == (int)given.slot && strstr(verdict.message, given.cause)
                    : verdict.status == 0)
        return true;
    print_error("%s\n    expected %s, but got status %d: %s\n", given.text, given.cause ? given.cause : "no error",
                verdict.status, verdict.message);
    return false;
}

static void expect(const Case *cases, int count) {
    int missed = 0;
    for (int i = 0; i < count; i++) missed += !goes_as_expected(cases[i], "");
    assert_int_equal(missed, 0);
}

static void a_traced_value_is_not_compared(void **state) {
    (void)state;
    static const Case cases[] = {
        {TOP, "y = hp.rate == 0 and 1 or 2", "`hp.rate == 0` needs an answer"},
        {TOP, "if 0 ~= hp.rate then end", "1 - x:eq(y)"},
        {TRAIN, "y = r.action == argmax(x, -1)", "x:eq(y)"},
        {TRAIN, "y = x ~= x", "x:eq(y)"},
        {TRAIN, "if clock % 2 == 0 then end", "x:eq(y)"},
        {TRAIN, "y = total == clock", "x:eq(y)"},
        {TRAIN, "y = r.terminated == true", "x:eq(y)"},
        {TRAIN, "y = big == false", "x:eq(y)"},
        {TRAIN, "assert(x ~= nil and not (nil == big) and hp.rate ~= false and x ~= 'auto')", NULL},
        {TOP, "y = hp.rate ~= 0 and Pool{ share = hp.rate } or nil", NULL}, /* which makes it a plain number */
        {TRAIN, "assert(weight == weight and weight ~= body.weight and weight ~= total)", NULL},
    };
    expect(cases, TB_COUNT(cases));
}

static void a_traced_value_is_tested_only_for_being_there(void **state) {
    (void)state;
    static const char always[] = "it is always true";
    static const Case cases[] = {
        {TRAIN, "y = r.reward:lt(0) and 1 or 2", "`r.reward:lt(0)` is a traced value"},
        {TRAIN, "if big then x = 0 end", always},
        {TRAIN, "if hp.wide then elseif (big) then end", always},
        {TRAIN, "y = not big", always},
        {TRAIN, "local both = big * (1 - big) while both do x = both end", always},
        {TRAIN, "repeat until mean(x)", always},
        {TRAIN, "if clock % 2 then end", always},
        {TRAIN, "if not hp.wide and big then end", always},
        {TRAIN, "if true and big or false then end", always},
        {TRAIN, "y = r.terminated or r.truncated", always},
        {TRAIN, "for b in r:minibatches{ size = 4 } do y = b.truncated and 0 or b.value end", always},
        {TRAIN, "y = big or x:lt(-1)", always},
        {TRAIN, "y = relu(x) or 0", always},
        {TRAIN, "local function pick(c, a, b) if c then return a end return b end pick(big, 1, 2)", always},
        {TRAIN, "local function either(a, b) return a or b end either(big, big)", always},
        {TRAIN, "local function positive(y) return y:gt(0) end if positive(x) then end", always},
        {TOP, "y = hp.rate and 1 or 0", always},
        {TRAIN, "if r.reward then end", always},
        {TRAIN, "assert(not x, 'mine')", ":10: mine"},
        {TRAIN, "assert(big)", "assert needs an answer"},
        {TRAIN, "y = ({ [0] = 1, 2 })[r.action]", "cannot be the key"},
        {TRAIN, "y = {} y[clock] = 1", "cannot be the key"},
        {TOP, "y = { [hp.rate] = 1 }", "cannot be the key"},

        {TRAIN, "y = (x or 0) + (big or 1) + (hp.rate or 0.2) + (body.bias or x)", NULL},
        {TRAIN, "if x then end if not total then end y = weight and 1 or 2", NULL},
        {TRAIN, "if big then x = where(big, x, 0) end y = big and x * big or x", NULL},
        {TRAIN, "local function f(m) if not m then return 0 end return m * 2 end f(big)", NULL},
        {TRAIN, "local function f(m) m = m or arange(4):ge(0) return m end f(big)", NULL},
        {TRAIN, "y = not hp.wide and x:gt(0) or x:lt(0)", NULL},
        {TRAIN, "local function f(on) if on then return relu(x) end end y = f(true) or x", NULL},
        {TRAIN, "local function f(limit) return limit and 1 or 0 end f(hp.rate)", NULL},
        {TRAIN, "y = { [weight] = 1, [total] = 2 } assert(y[weight] + y[total] == 3)", NULL},
    };
    expect(cases, TB_COUNT(cases));
}

/* Each of these lines has sites, and would fail if rewriting them changed what Lua does. */
static void rewriting_keeps_the_meaning_of_lua(void **state) {
    (void)state;
    TbVerdict verdict = tb_test_verdict(
        "local function all(...) return select('#', ...), ... end -- a == b, 'it\n"
        "assert(all(nil, all(1, nil)) == 4 and all() == 0 and all'a' == 1 and all{ 1, 2 } == 1 and all[[x]] == 1)\n"
        "assert(1 == 1 == true and not 1 == false and -2 ^ 2 == -4 and 1 .. 2 == '12' and 1 < 2 ~= false)\n"
        "assert(0xe-1 == 13 and 0x1p-1 == .5 and 1e+1 == 10 and 3 & 1 == 1 and 1 << 2 == 4 and ~0 == -1 and 7//2==3)\n"
        "local text <const>, t = [==[ ]] a == b ]==] .. \"\\\" ==\\z  \" .. '\\\\', { 1; n = { 2 }, ['k'] = 3, } --[[ "
        "(\n"
        "]] assert(#text == 16 and t.n[#t] == 2 and t['k'] == 3)\n"
        "t.n[1], t[t[1] + 1], (t).m = 5, 6, 7; (t).k = t.k or 0 assert(t.n[1] + t[2] + t.m + t.k == 21)\n"
        "function t.n:get(k) return self[k] end assert(t.n:get(1) == 5 and ('x'):rep(2):len() == 2)\n"
        "local alike = { __eq = function() return true end, __newindex = function(o, k) rawset(o, k, 9) end }\n"
        "local a, b = setmetatable({}, alike), setmetatable({}, alike) a.unread = 1 assert(a == b and not (a ~= b))\n"
        "local n = 0 ::again:: n = n + 1 if n < 3 then goto again elseif not n then return else n = n * 2 end\n"
        "repeat local done = n > 7 n = n + 1 until done for _ = 1, n == 9 and 2 or 0 do n = n + 1 end\n"
        "while not (n ~= 11) do n = 0 break end for k, v in pairs{ a = 1 } do n = n + #k + v end\n"
        "local function deep(k) if not k then return; end if k == 0 then return 0 end return deep(k - 1) end\n"
        "error('reached ' .. n + deep(300000) .. tostring(rawget(a, 'unread')))\n",
        "", false);
    tb_assert_contains(verdict.message, "reached 29");
    assert_int_equal(verdict.line, 15);
}

static void no_argument_is_dropped(void **state) {
    (void)state;
    static const Case cases[] = {
        {TRAIN, "optimizer:step(sum(weight), total)", "step takes one argument, not 2"},
        {TRAIN, "optimizer:apply(gradients(sum(weight)), 0.1)", "would drop"},
        {TRAIN, "local function losses() return sum(weight), 1 end optimizer:step(losses())", "in parentheses"},
        {TRAIN, "do return relu(x, nil, false) end", "relu takes one argument, not 3"},
        {TRAIN, "rollout{ horizon = 8 }", "a rollout's call has no option 'horizon'"},
        {TRAIN, "actor(x):entropy(-1)", "entropy takes no argument"},
        {TRAIN, "Gaussian(x):sample(5)", "would drop"},
        {TRAIN, "actor(x):sample(5)", "no count or shape"},
        {TRAIN, "r:minibatches({ size = 4 }, 2)", "would drop"},
        {TRAIN, "kept = Archive(2) kept:add(r, { x = x }) kept:batch(1)", "would drop"},
        {TRAIN, "set:sum(1, 2)", "one axis"},
        {TRAIN, "mean(x, nil, true)", "only if it is given one"},
        {TRAIN, "rand(3, 4)", "as a list"},
        {TRAIN, "concat{ set, set, axis = 1 }", "\"axis\" would be dropped"},
        {TRAIN, "concat{ x, nil, x }", "item 2"},
        {TRAIN, "Joint{ actor(x), extra = Gaussian(x) }", "would be dropped"},
        {TRAIN, "x:max(-1)", "amax"},
        {TRAIN, "set:min(2)", "amin"},
        {TOP, "y = PPO{ rollout = { horizon = 1 }, optimizer = optimizer, priority_beta = 0.5 }",
         "does nothing without"},
        {TRAIN, "y = Sequential{ Linear(4), softmax } y(x, 1)", "no layer of this Sequential"},
        {TRAIN, "y = Residual(function(h) return h end) y(x, big)", "no layer of this Residual"},
        {TRAIN, "y = Attention(4) z = Sequential{ y, function(h) return y(h) end } z(set, arange(2))",
         "second parameter"},

        {TRAIN, "relu(x, nil) actor(x):kl(policy(x)) x:max(0) r.reward:max(-1) x:max(-1.0) max(x, -1)", NULL},
        {TOP, "y = Stack(2, Linear, 4, { bias = false })", NULL},
    };
    expect(cases, TB_COUNT(cases));
}

/* Each function of the library, by the names that a spec's editor would offer. */
static TbWords library_functions(const char *pattern) {
    TbWords names = {0};
    tb_split_words(&names, tb_test_run(TB_ON_CPU, "grep -rhoP '%s' specs/lib --exclude=core.d.lua", pattern).output);
    return names;
}

/* A function that takes any number of arguments must be listed here, with a call that has one too many. */
static const char *call_with_too_many(const char *name) {
    static const char *const variadic[][2] = {
        {"reshape", "x, { 4 }, 1"}, {"concat", "{ x }, 1, nil, 1"}, {"Param", "{}, 0, nil, 1"},
        {"Var", "{}, 0, nil, 1"},   {"min", "x, x, nil, x"},        {"max", "x, x, nil, x"},
        {"Sequential", "{}, tanh"}, {"Stack", "1, MinGRU, 4, 4"},   {"assert", "big"},
        {"Choice", "{ 1 }, 2"},     {"permute", "x, { 1 }, 1"},     {"with_running_stats", "tanh, x, x"}};
    for (int i = 0; i < TB_COUNT(variadic); i++)
        if (strcmp(variadic[i][0], name) == 0) return variadic[i][1];
    return NULL;
}

static bool refuses_a_surplus(const char *function, const char *name) {
    const char *own = call_with_too_many(name);
    const char *call = tb_format("(%s)(%s)", function, own ? own : "x, x, x, x, x, x, x, x, x, x");
    return goes_as_expected((Case){TRAIN, tb_format(";%s", call), own ? "" : "would drop the rest"}, "");
}

static void no_function_of_the_library_takes_a_surplus(void **state) {
    (void)state;
    TbWords globals = library_functions("^function \\K\\w+(?=\\()|(^|\\G, )\\K\\w+(?=(, \\w+)* = )");
    TbWords methods = library_functions("Tensor[.:]\\K\\w+");
    int missed = 0;
    TB_EACH(name, globals) missed += strcmp(name, "progress") != 0 && !refuses_a_surplus(name, name);
    TB_EACH(name, methods) missed += !refuses_a_surplus(tb_format("x.%s", name), name);
    assert_int_equal(missed, 0);
    assert_true(globals.count > 80 && methods.count > 40);
}

/* Whatever a constructor makes that can be called is a layer. */
static void nor_does_anything_that_one_makes(void **state) {
    (void)state;
    static const char *const arguments[] = {"",     "4",        "4, 1",         "1",          "env",
                                            "tanh", "{ tanh }", "1, Linear, 4", "{ lr = 1 }", "4, tanh"};
    TbWords constructors = library_functions("^function \\K([A-Z]\\w+|recurrent)(?=\\()");
    int layers = 0, missed = 0;
    TB_EACH(name, constructors) {
        for (int i = 0; i < TB_COUNT(arguments); i++) {
            const char *made = tb_format("y = %s(%s)", name, arguments[i]);
            TbVerdict verdict = verdict_on(
                TRAIN,
                tb_format("%s error(type(y) == 'table' and (getmetatable(y) or {}).__call and 'is a layer')", made),
                "");
            if (!strstr(verdict.message, "is a layer")) continue;
            layers++;
            missed += !goes_as_expected((Case){TRAIN, tb_format("%s y(x, x, x, x)", made), "drop"}, "");
            break;
        }
    }
    assert_int_equal(missed, 0);
    assert_true(layers >= 16);
}

static void an_assignment_takes_effect(void **state) {
    (void)state;
    static const char fixed[] = "is fixed once it is made", unread[] = "nothing reads it";
    static const Case cases[] = {
        {TOP, "optimizer.lr = 0 print(optimizer.lr)", "`optimizer.lr` cannot be assigned"},
        {TOP, "env.limit = 3", fixed},
        {TOP, "y, env['agents'] = 1, 2", fixed},
        {TOP, "env.heads[1] = 3", fixed},
        {TRAIN, "rollout.horizon = 8", fixed},
        {TOP, "y = Pool() y.size = 2", fixed},
        {TOP, "y = Archive(2) y.size = 3", fixed},
        {TOP, "y = RunningNorm() y.clip = 3", fixed},
        {TOP, "y = AdaptiveRate{ lr = 1 } y.value = 2", fixed},
        {TOP, "y = Uniform(0, 1) y.high = 2", fixed},
        {TOP, "body.gain = 2", unread},
        {TRAIN, "y = Sequential{ tanh } y[3] = relu y(x)", "no layer at position 2"},
        {TOP, "critic.wieght = body.weight", unread},
        {TOP, "critic.weight = body.wieght", "did you mean 'weight'"},
        {TOP, "body.bias = nil", "bias = false"},
        {TOP, "y = hp.rate hp.rate = 0", unread},
        {POLICY, "actor(h).temperature = 2", unread},
        {TRAIN, "r.rewards = 0.1 * r.reward", "(did you mean 'reward'?), but nothing reads it"},
        {TRAIN, "metric('a', gae(r, 0.9, 0.9)) r.reward = 0.1 * r.reward", unread},
        {TRAIN, "for b in r:minibatches{ size = 4 } do b.value = b.value + 1 end", unread},
        {TRAIN, "body.weight = 2 * body.weight", unread},

        {TOP, "hp.batch = 4 assert(hp.batch == 4) body.note = 1 assert(body.note == 1)", NULL},
        {TOP, "hp.rate = 1 local n = 0 for _ in pairs(hp) do n = n + 1 end assert(n == 2)", NULL},
        {TRAIN, "r.old = x if hp.wide then metric('old', r.old) end", NULL},
        {TRAIN, "r.reward = 0 r.reward = 2 * r.value for b in r:minibatches{ size = 4 } do metric('r', b.reward) end",
         NULL},
        {TRAIN, "local found = gradients(sum(weight)) found[weight] = 0 local shape = x.shape shape[1] = 2", NULL},
        {POLICY, "local pi = actor(h) pi.log_prob = function() return 0 end do return pi, 0 end", NULL},
    };
    expect(cases, TB_COUNT(cases));
}

static void a_layer_has_no_shapes_before_its_first_call(void **state) {
    (void)state;
    static const Case cases[] = {
        {TOP, "y = Var({ 4, 4 }, body.weight)", "has no value yet"},
        {TOP, "y = Sequential{ body } z = Var({ 4, 4 }, y.weight)", "this layer has no 'weight'"},
        {TOP, "y = Residual(body) if y.weight then end", NULL},
        {TOP, "y = 2 * body.weight", "has no shape yet"},
        {TOP, "y = body.bias.shape", "has no shape yet"},
        {TOP, "y = RunningNorm() z = Var(4, y.mean)", "at its first call"},
        {TRAIN, "y = Linear(3) y.weight = body.weight y(x)", "of shape [3, 4], but was given one of shape [4, 4]"},
        {TRAIN, "y = Var({ 4, 4 }, body.weight)", NULL},
    };
    expect(cases, TB_COUNT(cases));
}

static void a_value_stays_where_it_was_traced(void **state) {
    (void)state;
    TbVerdict verdict = tb_test_verdict(tb_format(SPEC, "", "features = h", "metric('h', features)"), "", true);
    tb_assert_contains(verdict.message, "made at line 5 leaves the policy");
    assert_int_equal(verdict.line, TRAIN);
    assert_int_equal(
        tb_test_verdict(tb_format(SPEC, "", "features = h", "policy(x) metric('h', features)"), "", true).status, 0);

    static const Case cases[] = {
        {TRAIN, "y = 0 backwards(0, function(later) y = y + r.reward return later + r.reward end)", "is traced twice"},
        {TRAIN, "backwards(0, function(later) y = later + r.reward return y end) metric('y', y)", NULL},
        {TRAIN, "PPO{ rollout = rollout, optimizer = optimizer }", "which nothing calls"},
        {TRAIN, "clock:set(0.5)", "whole numbers"},
        {TRAIN, "for _ = 1, 30000 do x = sin(x) end", "a chain of more than"},
        {TOP, "y = hp.rate for _ = 1, 60 do y = y * y end z = Linear(y + 1)", NULL},
    };
    expect(cases, TB_COUNT(cases));

    verdict =
        tb_test_verdict(tb_format(SPEC, "memory = GRU(4)", "h = memory(h) + memory(obs)", "memory(-x)"), "", false);
    tb_assert_contains(verdict.message, "nothing says which this call replays");
    assert_int_equal(verdict.line, TRAIN);
}

/* With the value in each use, as a literal and as a setting. */
static void an_option_is_held_to_its_range(void **state) {
    (void)state;
#define IN_PPO(option) "PPO{ rollout = rollout, optimizer = optimizer, " option " }()"
    static const char *const uses[][2] = {
        {"SGD{ lr = V }", "-1"},
        {"SGD{ momentum = V }", "1"},
        {"Adam{ lr = linear_decay(V) }", "-1"},
        {"Adam{ lr = cosine_decay(1, V) }", "-1"},
        {"Adam{ lr = 1 - V * progress }", "2"},
        {"Adam{ beta1 = 1 - V }", "-0.5"},
        {"Adam{ beta2 = V }", "1.5"},
        {"Adam{ eps = V }", "-1"},
        {"Muon{ weight_decay = V }", "-1"},
        {"Muon{ max_grad_norm = V }", "-1"},
        {"ParamGroups{ { optimizer = optimizer }, max_grad_norm = V }", "-1"},
        {IN_PPO("gamma = V"), "99"},
        {IN_PPO("lambda = V"), "-0.1"},
        {IN_PPO("clip = V"), "-0.2"},
        {IN_PPO("value_clip = V"), "-1"},
        {IN_PPO("value_coef = V"), "-1"},
        {IN_PPO("entropy_coef = V"), "-1"},
        {IN_PPO("rho_clip = V"), "-1"},
        {IN_PPO("c_clip = V"), "-1"},
        {IN_PPO("priority_alpha = V"), "-1"},
        {IN_PPO("priority_alpha = 1, priority_beta = V"), "2"},
        {IN_PPO("reward_clip = V"), "0"},
        {"PPG{ rollout = rollout, optimizer = optimizer, aux_optimizer = optimizer, beta = V, cycle = 1 } made()",
         "-1"},
        {"gae(r, V, 0.9)", "1.1"},
        {"vtrace(r, 0.9, V, 1)", "1.1"},
        {"ReturnNorm(V)", "2"},
        {"AdaptiveRate{ lr = 1, factor = 1 + V }", "-0.5"},
        {"AdaptiveRate{ lr = 1, low = V, high = 1 }", "2"},
        {"Pool{ recency = V }", "2"},
        {"Pool{ swap_every = 4 * V }", "0"},
        {"LayerNorm{ eps = V }", "0"},
        {"RunningNorm{ clip = V }", "-1"},
        {"normal(0, V)", "-1"},
        {"clamp(x, V, 1)", "2"},
    };
    int missed = !goes_as_expected((Case){TOP, "y = Var({}, hp.rate) z = SGD{ lr = y / 2 }", "rate=-1"}, "rate=-1");
    for (int i = 0; i < TB_COUNT(uses); i++) {
        const char *by_setting = tb_format("local V = hp.rate made = %s", uses[i][0]), *value = uses[i][1];
        missed += !goes_as_expected((Case){TRAIN, by_setting, NULL}, "");
        missed +=
            !goes_as_expected((Case){TRAIN, by_setting, tb_format("with rate=%s", value)}, tb_format("rate=%s", value));
        missed +=
            !goes_as_expected((Case){TRAIN, tb_format("local V = %s made = %s", value, uses[i][0]), " must be "}, "");
    }
    assert_int_equal(missed, 0);
}

static void a_part_leaves_no_global_behind(void **state) {
    (void)state;
    static const Case cases[] = {
        {TOP, "local own = Linear(4) part = freeze(function(x) return own(body(x)) end)", "the global 'body'"},
        {TOP, "function inner(x) return body(x) end freeze{ weight, function(x) return inner(x) end }", "'body'"},
        {TOP, "all = ParamGroups{ { optimizer = optimizer, params = { weight, function(x) return body(x) end } } }",
         NULL},
        {TOP, "freeze{ body, function(x) return body(x) * hp.rate + total end }", NULL},
        {TOP, "other, part = critic, freeze{ weight, function(actor) return actor.body .. 'x' end }", NULL},
    };
    expect(cases, TB_COUNT(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_part_leaves_no_global_behind),
                                       cmocka_unit_test(a_traced_value_is_not_compared),
                                       cmocka_unit_test(a_traced_value_is_tested_only_for_being_there),
                                       cmocka_unit_test(rewriting_keeps_the_meaning_of_lua),
                                       cmocka_unit_test(no_argument_is_dropped),
                                       cmocka_unit_test(no_function_of_the_library_takes_a_surplus),
                                       cmocka_unit_test(nor_does_anything_that_one_makes),
                                       cmocka_unit_test(an_assignment_takes_effect),
                                       cmocka_unit_test(a_layer_has_no_shapes_before_its_first_call),
                                       cmocka_unit_test(a_value_stays_where_it_was_traced),
                                       cmocka_unit_test(an_option_is_held_to_its_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
