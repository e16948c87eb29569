/* A mistake in a spec exits 2 with its file, its line and its cause, in the user's own names. */
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

/* A sound spec with four empty lines, whose numbers these are. */
typedef enum { WHOLE_FILE = 0, POLICY = 5, TOP = 8, TRAIN = 10, LOOP = 12 } Slot;
enum { HYPER_LINE = 1, VAR_LINE = 2, ROLLOUT_LINE = 7 };

#define SPEC                                                                                                     \
    "hp = Hyper{ lr = 0.1, hidden = 8, wide = false }\n"                                                         \
    "steps, env, total = 64, Env('cartpole'), Var({})\n"                                                         \
    "body, actor, critic, optimizer = Sequential{ Linear(8), tanh }, Actor(env), Linear(1), SGD{ lr = hp.lr }\n" \
    "function policy(obs) local h = body(obs)\n"                                                                 \
    "%s\n"                                                                                                       \
    "  return actor(h), critic(h) end\n"                                                                         \
    "rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 4 }\n"                                   \
    "%s\n"                                                                                                       \
    "function train() local r = rollout()\n"                                                                     \
    "%s\n"                                                                                                       \
    "  for b in r:minibatches{ size = 8 } do local pi, value = policy(b.obs)\n"                                  \
    "%s\n"                                                                                                       \
    "    optimizer:step(mean(value ^ 2 - pi:log_prob(b.action))) end end\n"

typedef struct {
    Slot slot;
    const char *text, *cause;
    int line; /* to be blamed, if not the slot's */
} Mistake;

static const char *spec_with(Slot slot, const char *text) {
    return tb_test_spec(tb_format(SPEC, slot == POLICY ? text : "", slot == TOP ? text : "", slot == TRAIN ? text : "",
                                  slot == LOOP ? text : ""),
                        NULL);
}

static bool is_refused(const char *spec, const char *words, int line, const char *cause) {
    const char *out = tb_test_path("out"), *place = line ? tb_format("%s:%d: ", spec, line) : tb_format("%s: ", spec);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "gen %s %s -o %s", spec, words, out);
    /* Later lines quote the spec, and so would hold any of the user's names. */
    const char *message = tb_format("%.*s", (int)strcspn(run.errors, "\n"), run.errors);
    bool placed = strncmp(message, place, strlen(place)) == 0;
    if (run.status == 2 && placed && strstr(message + strlen(place), cause) && !strstr(run.errors, "specs/lib") &&
        !tb_test_exists(out))
        return true;
    print_error("expected status 2, line %d and \"%s\", but got %d and: %s\n", line, cause, run.status, run.errors);
    return false;
}

static void expect_refusals(const Mistake *mistakes, int count) {
    int missed = 0;
    for (const Mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        int line = mistake->line ? mistake->line : (int)mistake->slot;
        if (is_refused(spec_with(mistake->slot, mistake->text), "", line, mistake->cause)) continue;
        print_error("    for: %s\n", mistake->text);
        missed++;
    }
    assert_int_equal(missed, 0);
}

static void the_spec_is_sound_without_a_mistake(void **state) {
    (void)state;
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s -o %s", spec_with(TOP, ""), tb_test_path("out")), 0);
}

/* The first has many quick events, and the second a few slow ones. */
static void a_spec_that_never_ends_is_stopped(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {TOP, "while true do end", "does not seem to end", 0},
        {TOP, "local list = {} while true do table.insert(list, 1, 0) end", "does not seem to end", 0},
    };
    if (!getenv("TABULA_TEST_FULL")) setenv("TABULA_TRACE_SECONDS", "1", true);
    expect_refusals(mistakes, TB_COUNT(mistakes));
    TbTestRun run =
        tb_test_tabula(TB_ON_CPU, "TABULA_TRACE_SECONDS=soon gen %s -o %s", spec_with(TOP, ""), tb_test_path("out"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "TABULA_TRACE_SECONDS must be a number above 0, not 'soon'");
}

static int give_the_usual_time(void **state) {
    (void)state;
    return unsetenv("TABULA_TRACE_SECONDS");
}

static void mistakes_in_lua(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {TOP, "x = = 1", "unexpected symbol near '='", 0},
        {TOP, "x =\xC2\xA0y", "a no-break space", 0},
        {TOP, "error('mine')", "mine", 0},
        {TOP, "optimizer.nothing.more = 1", "'nothing'", 0},
        {TOP, "local text = 'x' while true do text = text .. text end", "1 GiB", 0},
        {TOP, "while true do x = Var{} end", "more than 12000 variables", 0},
        {TRAIN, "while true do every(2, math.random) end", "more than 5000 rollouts, loops and phases", 0},
        {POLICY, "while true do h = tanh(h) end", "more than 200000 operations", 0},
        {TOP, "local function again() return 1 + again() end again()", "stack overflow", 0},
        {POLICY, "h = h < 0", "x:lt(0)", 0},
        {POLICY, "h = 0 >= h", "x:le(0)", 0},
        {TOP, "if hp.lr > 0 then end", "a float setting included", 0},
        {POLICY, "h = h * (h == 0)", "x:eq(y)", 0},
        {POLICY, "h = where(h ~= 0, 1, h)", "a boolean cannot be an operand", 0},
        {TRAIN, "metric('x', true)", "a boolean cannot be an operand", 0},
        {POLICY, "h = h + nil", "nil", 0},
        {POLICY, "h = h + '1'", "a string", 0},
        {POLICY, "h = h[1]", "cannot be indexed", 0},
        {POLICY, "h = h(1)", "called as if", 0},
        {POLICY, "h = math.floor(h)", "known at build", 0},
        {POLICY, "h = math.exp(h)", "write exp(x)", 0},
        {TOP, "for key in pairs{ [{}] = 1 } do end", "no fixed order", 0},
        /* Tail calls, whose frames Lua drops. */
        {POLICY, "do return lerp(h, obs, 0.5) end", "shapes [4] and [8] do not match", 0},
        {TOP, "local function make()\nreturn Linear(0)\nend\nlayer = make()", "a Linear's width", TOP + 1},
    };
    expect_refusals(mistakes, TB_COUNT(mistakes));
}

static void unknown_names_get_the_nearest(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {TOP, "layer = Liner(4)", "unknown name 'Liner' (did you mean 'Linear'?)", 0},
        {POLICY, "h = critc(h)", "unknown name 'critc' (did you mean 'critic'?)", 0},
        {TOP, "x = io.open('file')", "unknown name 'io'", 0},
        {TOP, "x = core", "unknown name 'core'", 0},
        {TOP, "layer = Linear(4, { bais = false })", "Linear has no option 'bais' (did you mean 'bias'?)", 0},
        {TOP, "layer = Actor(env, { gian = 1 })", "Actor has no option 'gian' (did you mean 'gain'?)", 0},
        {TOP, "x = Muon{ momentun = 0.9 }", "Muon has no option 'momentun' (did you mean 'momentum'?)", 0},
        {TOP, "x = PPO{ rollout = rollout, optimizer = optimizer, gama = 1 }", "'gama' (did you mean 'gamma'?)", 0},
        {TOP, "layer = Linear(hp.hiden)", "'hiden' (did you mean 'hidden'?)", 0},
        {POLICY, "h = h:rleu()", "'rleu' (did you mean 'relu'?)", 0},
        {TRAIN, "x = r.rewards", "no 'rewards' (did you mean 'reward'?)", 0},
        {TRAIN, "x = r:minibatch{ size = 8 }", "did you mean 'minibatches'", 0},
        {LOOP, "x = b.advantage", "no 'advantage'", 0},
        {LOOP, "x = pi:entrpy()", "'entrpy' (did you mean 'entropy'?)", 0},
    };
    expect_refusals(mistakes, TB_COUNT(mistakes));
}

static void shapes_that_do_not_fit(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {POLICY, "h = h + obs", "shapes [8] and [4] do not match", 0},
        {POLICY, "h = matmul(h, obs)", "shapes [8] and [4] do not match in `matmul`", 0},
        {POLICY, "h = h:reshape(3)", "cannot reshape [8] to [3]", 0},
        {POLICY, "h = h:chunk(3)", "3 equal chunks", 0},
        {POLICY, "h = h:reshape(2, 4):permute(2, -1)", "permute names axis 2 of [2, 4] twice", 0},
        {POLICY, "h = h:reshape(2, 4):permute(1)", "permute takes each axis of [2, 4] once", 0},
        {POLICY, "h = h:slice(7, 3)", "does not fit axis 1 of [8]", 0},
        {POLICY, "h = h:sum(0)", "has no axis 0", 0},
        {POLICY, "h = body(h)", "the Linear of line 3 takes 4 inputs", 0},
        {POLICY, "h = MinGRU(4)(h)", "MinGRU(4) takes 4 inputs", 0},
        {POLICY, "h = recurrent({ 8 }, function(x) return x end)(h)", "its output and then 1 new state", 0},
        {POLICY, "h = recurrent({ 4 }, function(x) return x, x end)(h)", "shape [4] and gives back one of shape [8]",
         0},
        {POLICY, "do return actor(h), h end", "a value of one number, not one of shape [8]", ROLLOUT_LINE},
        {POLICY, "do return Categorical(h), 0 end", "among [8] discrete actions, but the environment has [2] discrete",
         ROLLOUT_LINE},
        {TOP, "v = Var({ 2 }, { 1, 2, 3 })", "[3] to [2]", 0},
        {TOP, "v = Var({ 2, 2, 2, 2, 2, 2, 2 })", "at most 6 feature axes", 0},
        {TOP, "v = Var({ 1e6, 1e6 })", "too large", 0},
        {TRAIN, "total:set(arange(3))", "shape [] cannot be set to a value of shape [3]", 0},
        {TRAIN, "total:set(r.reward)", "reduce it first", 0},
        {LOOP, "optimizer:step(value)", "a loss must be one number", 0},
        {LOOP, "x = b.reward + r.reward", "read fields from the minibatch", 0},
        {LOOP, "x = pi:log_prob(b.obs)", "action of shape", 0},
        {TRAIN, "r:minibatches{ size = 6 }", "a size that divides it", 0},
        {TRAIN, "r:minibatches{ size = 12 }", "a size that divides it", 0},
        {TRAIN, "r:minibatches{ size = 64 }", "64 steps does not fit the rollout of 32 steps (8 environments", 0},
        {TOP, "x = PPO{ rollout = rollout, optimizer = optimizer, replay_ratio = 0.01 }", "no whole minibatch", 0},
    };
    expect_refusals(mistakes, TB_COUNT(mistakes));
}

static void things_done_in_the_wrong_place(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {TRAIN, "local s = 0 for b in r:minibatches{ size = 8 } do\ns = s + mean(b.reward) end\nmetric('s', s)",
         "made at line 11 escapes the loop of line 10", TRAIN + 2},
        {TRAIN, "for b in r:minibatches{ size = 8 } do break end", "`break`", 0},
        {TRAIN, "for b in r:minibatches{ size = 8 } do return end", "`return`", 0},
        {LOOP, "b:minibatches{ size = 4 }", "cannot be split", 0},
        {POLICY, "total:set(1)", "cannot be set inside the policy", 0},
        {TRAIN, "backwards(0, function(x) total:set(1) return x + r.reward end)", "inside a recurrence", 0},
        {TOP, "total:set(1)", "only while `train` runs", 0},
        {TRAIN, "r.reward:set(1)", "only a Var or a Param", 0},
        {POLICY, "h = h - mean(h)", "name an axis", 0},
        {POLICY, "h = h:next()", "later steps", 0},
        {POLICY, "h = h + rand(8)", "share this draw", 0},
        {POLICY, "rollout()", "inside a policy", 0},
        {POLICY, "h = MinGRU(8)(h)", "outside the policy", 0},
        {TOP, "rollout()", "only inside `train`", 0},
        {TOP, "metric('x', 1)", "only inside `train`", 0},
        {TRAIN, "x = Hyper{ more = 1 }", "at the top of the spec", 0},
        {TRAIN, "optimizer:step(mean(r.value))", "reaches no Param", 0},
        {LOOP, "x = MinGRU(4)(b.obs)", "never ran in the rollout's policy", 0},
        {TOP, "local lost = Var(2)", "has no name", 0},
        {POLICY, "h = Linear(8)(h)", "has no name", 0},
        {TRAIN, "total = total + 1", "v:set(x)", VAR_LINE},
    };
    expect_refusals(mistakes, TB_COUNT(mistakes));
}

static void misused_library_functions(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {TOP, "x = Linear(2.5)", "a Linear's width must be a whole number", 0},
        {TOP, "x = Linear(4, 8)", "Linear takes a table of options", 0},
        {TOP, "x = Sequential(Linear(4), tanh)", "Sequential takes a list", 0},
        {TOP, "x = Sequential{ Linear(4), 3 }", "item 2 of Sequential", 0},
        {TOP, "x = Stack(2, MinGRU(8))", "a layer's constructor", 0},
        {TOP, "x = Actor(2)", "Actor takes an Env", 0},
        {TOP, "x = Env('cartpole')", "only one Env", 0},
        {TOP, "x = Hyper{ sizes = { 1, 2 } }", "setting 'sizes' must be", 0},
        {TOP, "x = Hyper{ lr = 1 }", "'lr' is declared twice", 0},
        {TOP, "x = Adam{ lr = '0.1' }", "Adam's option 'lr' must be a number", 0},
        {TOP, "x = Adam{ beta1 = 1.5 }", "beta1", 0},
        {TOP, "x = Rollout{}", "Rollout needs the option 'env'", 0},
        {TOP, "x = PPO{ rollout = optimizer, optimizer = rollout }", "must be a Rollout", 0},
        {TOP, "x = PPO{ rollout = rollout, optimizer = optimizer, epochs = 1, minibatches = 2 }", "only one of", 0},
        {TOP, "x = Var(2, 3, 4)", "as a list", 0},
        {TOP, "x = Var{ rows = 2 }", "list of sizes", 0},
        {POLICY, "h = concat(h, obs, -1)", "concat({", 0},
        {POLICY, "h = max(h, -1, true)", "amax", 0},
        {POLICY, "h = h:clamp()", "bound", 0},
        {POLICY, "h = one_hot(h)", "one_hot", 0},
        {POLICY, "critic(h, obs)", "one value", 0},
        {POLICY, "do return critic(h), actor(h) end", "must first return a distribution", ROLLOUT_LINE},
        {POLICY, "do return { sample = function() return h:sum(-1) end }, 0 end", "log_prob", ROLLOUT_LINE},
        {TOP, "body[1].weight = 3", "'weight'", POLICY - 1},
        {TRAIN, "x = gae(r, 0.9)", "gae", 0},
        {TRAIN, "r.minibatches{ size = 8 }", "with a colon", 0},
        {TRAIN, "metric('steps', 1)", "name of its own", 0},
        {TRAIN, "metric('mean_return', 1)", "name of its own", 0},
        {LOOP, "optimizer.step(mean(value))", "with a colon", 0},
        {LOOP, "x = pi.entropy()", "with a colon", 0},
        {LOOP, "x = pi.log_prob(b.action)", "with a colon", 0},
        {LOOP, "x = pi:kl(b.log_prob)", "another Categorical", 0},
    };
    expect_refusals(mistakes, TB_COUNT(mistakes));
}

static void misused_layers_and_optimizers(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {TOP, "x = Conv2d(4, 3, { strides = 2 })", "Conv2d has no option 'strides' (did you mean 'stride'?)", 0},
        {TOP, "x = Conv2d(4, 3, { stride = 0 })", "a Conv2d's stride must be a whole number from 1", 0},
        {TOP, "x = Conv2d(4, 3, { padding = 'same' })", "'padding' must be a size or two", 0},
        {TOP, "x = Conv2d(4, { 3, 3, 3 })", "one size, or { height, width }", 0},
        {TOP, "x = MaxPool2d(3, { padding = 2 })", "padding can be at most half of its kernel", 0},
        {TOP, "x = AvgPool2d(2, { dilation = 2 })", "AvgPool2d has no option 'dilation'", 0},
        {POLICY, "h = MaxPool2d(2)(h)", "a MaxPool2d takes [channels, height, width]", 0},
        {TOP, "x = Conv2d(4)", "kernel must be one size", 0},
        {POLICY, "h = Conv2d(4, 3)(h)", "takes [channels, height, width], but this value has shape [8]", 0},
        {POLICY, "h = Conv2d(4, 3)(h:reshape(1, 2, 4))", "3 x 3 does not fit an image of 2 x 4", 0},
        {POLICY, "local c = Conv2d(4, 1) c(c(h:reshape(2, 2, 2)))", "takes 2 channels", 0},
        {TOP, "x = LSTM(8, { layers = 2 })", "LSTM has no option 'layers'", 0},
        {TOP, "x = GRU(2.5)", "the width of GRU must be a whole number", 0},
        {POLICY, "h = GRU(4)(h:reshape(2, 4))", "GRU takes a vector", 0},
        {TOP, "x = LayerNorm(8)", "LayerNorm takes a table of options, not 8", 0},
        {TOP, "x = LayerNorm{ eps = 0 }", "'eps' must be above 0", 0},
        {TOP, "x = RunningNorm{ clip = true }", "'clip' must be a number or false", 0},
        {LOOP, "norm = RunningNorm() norm(b.obs)", "the policy never ran this one", 0},
        {POLICY, "local n = RunningNorm() n(h) n(obs)", "takes shape [8]", 0},
        {TOP, "x = Embedding(10)", "an Embedding's width", 0},
        {TOP, "x = Attention(8, { heads = 3 })", "8 does not split among 3 heads", 0},
        {POLICY, "h = Attention(8)(h)", "takes [entities, 8]", 0},
        {POLICY, "h = Attention(4)(h:reshape(2, 4), obs)", "a mask for 2 entities must have shape [2], not [4]", 0},
        {POLICY, "h = Residual(Linear(1))(h)", "must keep the shape [8], but gives [1]", 0},
        {TOP, "x = Linear(4, { init = 'orthogonal' })", "'init' must be an initialiser", 0},
        {TOP, "body[1] = Linear(8, { init = orthogonal })", "init = orthogonal(1)", 0},
        {TOP, "x = Param(4, orthogonal())", "needs two axes", 0},
        {TOP, "freeze(total)", "freeze found no Param", 0},
        {TRAIN, "freeze(body)", "outside `train`", 0},
        {TOP, "freeze{ body, actor, critic }", "no Param that is not frozen", LOOP + 1},
        {TOP, "optimizer = ParamGroups{}", "a list of groups", 0},
        {TOP, "optimizer = ParamGroups{ { params = body, optimizer = body } }", "must be an optimizer", 0},
        {TOP, "optimizer = ParamGroups{ { params = body, lr = 1 } }", "a group has no option 'lr'", 0},
        {TOP, "optimizer = ParamGroups{ { params = body, optimizer = SGD() } }", "no group takes a Param", 0},
        {TOP, "optimizer = ParamGroups{ { params = tanh, optimizer = SGD() }, { optimizer = SGD() } }",
         "group 1 has no Param", 0},
        {TOP, "optimizer = Optimizer{ update = print, max_grad_norm = -1 }", "at least 0", 0},
    };
    expect_refusals(mistakes, TB_COUNT(mistakes));
}

static void bad_overrides(void **state) {
    (void)state;
    const char *spec = spec_with(TOP, "");
    assert_true(is_refused(spec, "hiden=4", WHOLE_FILE, "unknown override 'hiden' (did you mean 'hidden'?)"));
    assert_true(is_refused(spec, "seed=4", WHOLE_FILE, "did you mean '--seed'?"));
    assert_true(is_refused(spec, "lr=fast", HYPER_LINE, "lr=fast must be a number"));
    assert_true(is_refused(spec, "wide=yes", HYPER_LINE, "wide=yes must be true or false"));
}

static void missing_parts(void **state) {
    (void)state;
    assert_true(is_refused(tb_test_spec("function train() end", NULL), "", WHOLE_FILE, "must set `steps`"));
    assert_true(is_refused(spec_with(TOP, "steps = 0"), "", WHOLE_FILE, "must set `steps`"));
    assert_true(is_refused(tb_test_spec("steps = 1", NULL), "", WHOLE_FILE, "must set `train`"));
    assert_true(is_refused(tb_test_spec("\nenv = Env('cartpol')", NULL), "", 2, "(did you mean 'cartpole'?)"));
    assert_true(is_refused(tb_test_spec("\nenv = Env('walk.h')", NULL), "", 2, "cannot find the environment 'walk.h'"));
    assert_true(is_refused(tb_test_path("absent.lua"), "", WHOLE_FILE, "cannot read it"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spec_is_sound_without_a_mistake),
        cmocka_unit_test_teardown(a_spec_that_never_ends_is_stopped, give_the_usual_time),
        cmocka_unit_test(mistakes_in_lua),
        cmocka_unit_test(unknown_names_get_the_nearest),
        cmocka_unit_test(shapes_that_do_not_fit),
        cmocka_unit_test(things_done_in_the_wrong_place),
        cmocka_unit_test(misused_library_functions),
        cmocka_unit_test(misused_layers_and_optimizers),
        cmocka_unit_test(bad_overrides),
        cmocka_unit_test(missing_parts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
