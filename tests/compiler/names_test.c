/* What a spec's variables are called, which of them are state, and what its settings become. */
#include <string.h>

#include "compiler.h"
#include "support/harness.h"

#define IDLE "\nsteps = 1 function train() end"

/* `words` are overrides. */
static TbCompiled compile(const char *spec, const char *words) {
    TbCompileOptions options = {.trace = {.spec = tb_test_spec(spec, NULL), .root = ".", .bake_floats = true}};
    /* A refusal would end this process, so the command goes first. */
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s %s -o %s", options.trace.spec, words, tb_test_path("out")), 0);
    TB_LIST(const char *) overrides = {0};
    char *rest = tb_format("%s", words);
    for (const char *word = NULL; *words && (word = strsep(&rest, " "));) TB_PUSH(overrides, word);
    options.trace.overrides = overrides.items;
    options.trace.override_count = overrides.count;
    return tb_compile(&options);
}

static const TbBufferDesc *buffer_named(const TbProgram *program, const char *name) {
    for (int i = 0; i < program->buffer_count; i++)
        if (strcmp(program->buffers[i].name, name) == 0) return &program->buffers[i];
    fail_msg("there is no buffer '%s'", name);
    return program->buffers;
}

static const TbSetting *setting_named(const TbProgram *program, const char *name) {
    for (int i = 0; i < program->setting_count; i++)
        if (strcmp(program->settings[i].name, name) == 0) return &program->settings[i];
    fail_msg("there is no setting '%s'", name);
    return program->settings;
}

/* The state buffers that the spec itself declares, in the table's order. */
static const char *state_names(const char *spec) {
    TbProgram program = compile(spec, "").program;
    TbText names = {0};
    for (const TbBufferDesc *buffer = program.buffers; buffer < program.buffers + program.buffer_count; buffer++) {
        bool built_in = strncmp(buffer->name, "run.", 4) == 0 || strncmp(buffer->name, "rollout.", 8) == 0;
        if (buffer->kind == TB_STATE && !built_in) tb_print(&names, "%s%s", names.size ? " " : "", buffer->name);
    }
    return tb_string(&names);
}

static void a_global_names_the_variables_inside_it(void **state) {
    (void)state;
    assert_string_equal(
        state_names("steps, env = 1, Env('cartpole')\n"
                    "local function Cell(n)\n"
                    "  local gates = Linear(n, { bias = false })\n"
                    "  return recurrent({ n }, function(x, h) h = h + gates(x) return h, h end)\n"
                    "end\n"
                    "body, memory = Sequential{ Linear(3), tanh, Linear(2, { bias = false }) }, Cell(2)\n"
                    "actor, optimizer = Actor(env, { bias = false }), Adam{}\n"
                    "function policy(obs) return actor(detach(memory(body(obs)))), 0 end\n"
                    "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                    "train = PPO{ rollout = rollout, optimizer = optimizer }"),
        "actor.weight body.1.bias body.1.weight body.3.weight env.state memory.gates.weight "
        "memory.state.1 optimizer.actor.weight.m optimizer.actor.weight.step optimizer.actor.weight.v");
}

static void the_shortest_path_wins_and_then_the_alphabetical(void **state) {
    (void)state;
    assert_string_equal(state_names("zebra = Var(1) a = { b = zebra }" IDLE), "zebra");
    assert_string_equal(state_names("later = Var(1) earlier = later" IDLE), "earlier");
    assert_string_equal(state_names("b = { a = Var(1) } a = { z = b.a }" IDLE), "a.z");
    assert_string_equal(state_names("ring = { Var(1) } ring.next = ring" IDLE), "ring.1");
    assert_string_equal(state_names("local count = Var(1) steps = 1 function train() count:set(count + 1) end"),
                        "train.count");
}

static void a_var_is_state_unless_it_is_always_written_first(void **state) {
    (void)state;
    TbProgram program = compile("steps, carried, passing, shown, weight = 1, Var(2), Var(2), Var(2), Param(2)\n"
                                "function train()\n"
                                "  passing:set(carried + 1) carried:set(passing * 2) shown:set(3)\n"
                                "  weight:set(1) metric('weight', weight)\n"
                                "end",
                                "")
                            .program;
    assert_int_equal(buffer_named(&program, "carried")->kind, TB_STATE);
    assert_int_equal(buffer_named(&program, "passing")->kind, TB_SCRATCH);
    assert_int_equal(buffer_named(&program, "shown")->kind, TB_STATE);
    assert_int_equal(buffer_named(&program, "weight")->kind, TB_STATE);
    assert_true(buffer_named(&program, "passing")->offset >= program.state_bytes);
}

static const char SETTINGS[] = "hp = Hyper{ count = 4, rate = 0.5, share = 0.5, on = true, word = 'a' }\n"
                               "assert(math.type(hp.count) == 'integer' and type(hp.on) == 'boolean')\n"
                               "steps, word = 1, Var(#hp.word)\n"
                               "sized, shared = Var(hp.count), Var(hp.share * 8)\n"
                               "function train() sized:set(sized + hp.rate) end";

static void only_floats_that_size_nothing_stay_open(void **state) {
    (void)state;
    TbProgram program = compile(SETTINGS, "").program;
    assert_true(setting_named(&program, "rate")->buffer >= 0);
    static const char *const fixed[] = {"count", "share", "on", "word"};
    for (int i = 0; i < TB_COUNT(fixed); i++) assert_int_equal(setting_named(&program, fixed[i])->buffer, -1);
    assert_int_equal(buffer_named(&program, "shared")->shape[0], 4);
}

static void an_override_keeps_its_defaults_kind(void **state) {
    (void)state;
    TbProgram program = compile(SETTINGS, "count=1e3 rate=1 share=0.25 on=false word=123").program;
    assert_int_equal(setting_named(&program, "count")->type, TB_SETTING_INTEGER);
    assert_int_equal(buffer_named(&program, "sized")->shape[0], 1000);
    assert_int_equal(setting_named(&program, "rate")->type, TB_SETTING_FLOAT);
    assert_true(setting_named(&program, "rate")->buffer >= 0);
    assert_int_equal(buffer_named(&program, "shared")->shape[0], 2);
    assert_int_equal(setting_named(&program, "on")->type, TB_SETTING_BOOLEAN);
    tb_assert_near(setting_named(&program, "on")->number, 0, 0);
    assert_int_equal(buffer_named(&program, "word")->shape[0], 3);

    program = compile("hp = Hyper{ decay = 0 }" IDLE, "decay=0.5").program;
    assert_int_equal(setting_named(&program, "decay")->type, TB_SETTING_FLOAT);
    tb_assert_near(setting_named(&program, "decay")->number, 0.5, 0);
}

static void an_open_float_does_not_shape_the_kernels(void **state) {
    (void)state;
    TbCompiled first = compile(SETTINGS, ""), second = compile(SETTINGS, "rate=0");
    assert_string_equal(first.kernels_c, second.kernels_c);
    assert_string_equal(first.kernels_cu, second.kernels_cu);
}

static void whole_floats_are_sizes(void **state) {
    (void)state;
    TbProgram program = compile("steps, layer, part = 1, Linear(12 / 2), Var{ 6 / 3, 1e1 }\n"
                                "function train() metric('x', layer((arange(8 / 2):chunk(4 / 2)))) end",
                                "")
                            .program;
    assert_memory_equal(buffer_named(&program, "layer.weight")->shape, ((int64_t[]){6, 2}), 2 * sizeof(int64_t));
    assert_memory_equal(buffer_named(&program, "part")->shape, ((int64_t[]){2, 10}), 2 * sizeof(int64_t));
}

static void pairs_is_sorted(void **state) {
    (void)state;
    assert_string_equal(state_names("local order = 'in'\n"
                                    "for key in pairs{ pear = 1, [10] = 1, fig = 1, [9] = 1, apple = 1, [-1] = 1 } do\n"
                                    "  order = order .. '_' .. key\n"
                                    "end\n"
                                    "_ENV[order] = Var(1)" IDLE),
                        "in_-1_9_10_apple_fig_pear");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_global_names_the_variables_inside_it),
                                       cmocka_unit_test(the_shortest_path_wins_and_then_the_alphabetical),
                                       cmocka_unit_test(a_var_is_state_unless_it_is_always_written_first),
                                       cmocka_unit_test(only_floats_that_size_nothing_stay_open),
                                       cmocka_unit_test(an_override_keeps_its_defaults_kind),
                                       cmocka_unit_test(an_open_float_does_not_shape_the_kernels),
                                       cmocka_unit_test(whole_floats_are_sizes),
                                       cmocka_unit_test(pairs_is_sorted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
