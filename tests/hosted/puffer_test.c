/* Environments that are written for PufferLib's two interfaces, its files of weights, and memory that lasts a horizon.
 * The environments are in tests/hosted/puffer/, which is laid out as a checkout is. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>

#include "support/harness.h"

#define SPEC "specs/puffer.lua"
#define SMALL "hidden=3 layers=2 horizon=12 minibatch=96 --precision fp32"

static const char *folder_of(const char *name) {
    TbPath path;
    assert_non_null(realpath(tb_format("tests/hosted/puffer/ocean/%s", name), path.text));
    return tb_format("%s", path.text);
}

static TbTestRun attempt(TbTestDevice device, const char *name, const char *words) {
    const char *out = tb_test_path("run");
    TbTestRun run = tb_test_tabula(device, "train " SPEC " env=%s " SMALL " %s --out %s", folder_of(name), words, out);
    run.folder = out;
    return run;
}

static TbTestRun train(TbTestDevice device, const char *name, const char *words) {
    TbTestRun run = attempt(device, name, words);
    tb_assert_status(run, 0);
    return run;
}

static double first(TbTestRun run, const char *metric) { return tb_test_metric(run.folder, metric).items[0]; }
static const char *hash(TbTestRun run) { return tb_test_string(run.json, "state_hash"); }

#define TALLY "total_agents=48 parameters=extra=0.5 --stop-after 2"

/* In 12 steps, the three agents finish 3 episodes of 4 steps, 2 of 5 and 2 of 6. */
static void version_4_has_agents_masks_bytes_and_a_log(void **state) {
    TbTestRun run = train(tb_test_device(state), "tally", TALLY);
    tb_assert_near(first(run, "episodes"), 16 * 7, 0);
    tb_assert_near(first(run, "env/length"), 34.0 / 7, 1e-5);
    tb_assert_near(first(run, "mean_length"), 5, 1e-5);
    tb_assert_near(first(run, "mean_return"), 5, 1e-5);
    tb_assert_near(first(run, "env/illegal"), 0, 0);
    tb_assert_near(first(run, "entropy"), log(2), 0.3);
    tb_assert_near(first(run, "env/given"), 41 + 1000 + 0.5, 1e-2); /* a resource, default.ini, and the spec */
    assert_null(strstr(tb_test_read(tb_format("%s/metrics.jsonl", run.folder)), "env/n"));
}

/* The sweep measures the environment in a temporary folder, before it forks the trials that build. */
static void a_sweeps_trials_build_in_folders_of_their_own(void **state) {
    (void)state;
    const char *spec = tb_test_spec(tb_format("%s\nsweep = { hidden = Choice{ 2, 3 } }", tb_test_read(SPEC)), NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU,
                                   "TABULA_CACHE=%s sweep %s env=%s total_agents=3 layers=1 horizon=4 minibatch=12 "
                                   "--steps 12 --metric entropy --trials 2 --jobs 1 --out %s",
                                   tb_test_folder(), spec, folder_of("tally"), tb_test_path("sweep"));
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "failed"), 0, 0);
}

static TbTestRun evaluation_of(TbTestRun run, const char *words) {
    return tb_test_tabula(TB_ON_CPU, "eval %s --precision fp32 %s", run.folder, words);
}

/* The fourth episode is the first agent's of the second environment, whose other agents do not count. */
static void evaluation_has_the_log_of_the_episodes_that_it_counts(void **state) {
    (void)state;
    TbTestRun played = evaluation_of(train(TB_ON_CPU, "tally", TALLY), "--episodes 4");
    tb_assert_status(played, 0);
    tb_assert_near(tb_test_number(played.json, "mean_length"), (4 + 5 + 6 + 4) / 4.0, 0);
    tb_assert_near(tb_test_number(played.json, "env/length"), (4 + 5 + 6 + 4) / 4.0, 0);
    tb_assert_contains(played.output, "\nenv/given 1041.5\n");
}

/* Each of the 16 environments has a share of 9. It logs lengths of 4, 5, 6, 4, 5, then 4 and 6 at once, 5 and 4. */
static void evaluation_counts_the_log_where_no_flag_is_set(void **state) {
    (void)state;
    TbTestRun run = train(TB_ON_CPU, "tally", "total_agents=48 parameters=unflagged=1 --stop-after 0");
    TbTestRun played = evaluation_of(run, "--episodes 144 --max-length 5");
    tb_assert_status(played, 0);
    tb_assert_near(tb_test_number(played.json, "episodes"), 144, 0);
    tb_assert_near(tb_test_number(played.json, "env/length"), 43 / 9.0, 1e-9);
    assert_true(json_is_null(json_object_get(played.json, "mean_return")));
    tb_assert_contains(played.output, "set no terminal flag");
    played = evaluation_of(run, "--versus random");
    tb_assert_status(played, 2);
    tb_assert_contains(played.errors, "without setting a terminal flag");
}

static void random_numbers_follow_the_seed_and_nothing_else(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = train(device, "tally", TALLY " --threads 1 --buffers 1");
    TbTestRun again = train(device, "tally", TALLY " --threads 5 --buffers 3");
    assert_string_equal(hash(again), hash(run));
    assert_null(strstr(again.errors, "measuring"));
    TbTestRun other = train(device, "tally", TALLY " --seed 2");
    assert_true(first(other, "env/from_rand") != first(run, "env/from_rand"));
    assert_true(first(other, "env/from_rng") != first(run, "env/from_rng"));
}

static void an_environment_can_have_1024_agents(void **state) {
    (void)state;
    TbTestRun run = train(TB_ON_CPU, "tally", "total_agents=1 parameters=num_agents=1024,length=12 --stop-after 1");
    tb_assert_near(tb_test_number(run.json, "steps"), 1024 * 12, 0);
    tb_assert_near(first(run, "episodes"), 1, 0);
}

/* Each of the two groups of 64 seats has 21 environments of 3 agents, and one of 1. */
static void version_5_packs_environments_of_different_sizes(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    TbTestRun run = train(tb_test_device(state), "crowd", "total_agents=128 replay_ratio=0.1 --stop-after 1");
    tb_assert_near(first(run, "env/agents"), 64.0 / 22, 1e-4);
    tb_assert_near(first(run, "env/index"), 21.5, 1e-3);
    tb_assert_near(first(run, "env/illegal"), 0, 0);
    tb_assert_near(first(run, "mean_return"), 2 * (63 * 3 + 1) / 64.0, 1e-5);
    tb_assert_contains(run.errors, "crowd closed");
}

static void ranks_get_the_environments_that_one_process_does(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    const char *words = "total_agents=128 replay_ratio=0.1 --stop-after 1";
    TbTestRun shared = train(TB_ON_CPU, "crowd", tb_format("%s --ranks 2", words));
    tb_assert_near(first(shared, "env/index"), 21.5, 1e-3);
    assert_string_equal(hash(shared), hash(train(TB_ON_CPU, "crowd", words)));
}

/* The value is the steps since memory was cleared. The greedy action, and so the reward, is 1 once that passes 4. */
static const char COUNTER[] = "hp = Hyper{ reset = false, noise = 0 }\n"
                              "steps = 1e4\n"
                              "env = Env('puffer:%s', { noise = hp.noise })\n"
                              "sigma = Param({ 2 }, -30)\n"
                              "count = recurrent({ 1 }, function(x, h) return h + 1, h + 1 end)\n"
                              "function policy(obs)\n"
                              "  local h = count(obs)\n"
                              "  return Gaussian(concat{ h:gt(4), h:gt(4) }, sigma), h\n"
                              "end\n"
                              "rollout = Rollout{ env = env, policy = policy, envs = 8, horizon = 4,\n"
                              "  reset_memory = hp.reset }\n"
                              "function train()\n"
                              "  local r = rollout()\n"
                              "  metric('played', amax(r.value))\n"
                              "  metric('truncated', r.truncated)\n"
                              "  for b in r:minibatches{ size = 32 } do\n"
                              "    metric('replayed', amax(select(2, policy(b.obs))))\n"
                              "  end\n"
                              "end\n";

static TbTestRun count(TbTestDevice device, const char *words) {
    return tb_test_train(device, tb_format(COUNTER, folder_of("drift")), "--precision fp32 --stop-after 3 %s", words);
}

static double evaluate(TbTestDevice device, TbTestRun run, const char *key) {
    TbTestRun played = tb_test_tabula(device, "eval %s --episodes 8 --greedy --precision fp32", run.folder);
    tb_assert_status(played, 0);
    return tb_test_number(played.json, key);
}

static void memory_can_be_reset_at_each_horizon(void **state) {
    TbTestDevice device = tb_test_device(state);
    for (int reset = 0; reset <= 1; reset++) {
        TbTestRun run = count(device, reset ? "reset=true" : "");
        tb_assert_near(tb_test_metric(run.folder, "played").items[1], reset ? 4 : 8, 0);
        tb_assert_near(tb_test_metric(run.folder, "replayed").items[1], reset ? 4 : 8, 0);
        tb_assert_near(evaluate(device, run, "mean_return"), reset ? 0 : 6, 1e-6);
    }
}

static void version_5_has_continuous_actions_text_and_time_limits(void **state) {
    TbTestRun run = count(tb_test_device(state), "");
    tb_assert_near(tb_test_metric(run.folder, "truncated").items[1], 0, 0);
    tb_assert_near(tb_test_metric(run.folder, "truncated").items[2], 0.25, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 6, 1e-5);
    tb_assert_near(tb_test_metric(run.folder, "env/label_length").items[2], strlen("a # b"), 0);
    tb_assert_near(tb_test_metric(run.folder, "env/distance").items[2], 7, 1e-6);
}

/* The noise is drawn as an environment is created. */
static void each_environment_and_each_evaluation_has_its_own_numbers(void **state) {
    (void)state;
    TbTestRun run = count(TB_ON_CPU, "noise=1");
    assert_true(evaluate(TB_ON_CPU, run, "std_return") > 0.5);
    assert_true(fabs(evaluate(TB_ON_CPU, run, "mean_return") - tb_test_number(run.json, "mean_return")) > 1e-3);
}

static void resuming_says_that_episodes_start_again(void **state) {
    (void)state;
    TbTestRun run = train(TB_ON_CPU, "tally", TALLY);
    run = tb_test_tabula(TB_ON_CPU, "train " SPEC " env=%s " SMALL " " TALLY " --stop-after 3 --resume --out %s",
                         folder_of("tally"), run.folder);
    tb_assert_status(run, 0);
    tb_assert_contains(run.errors, "its episodes restart");
}

static void the_shipped_example_learns(void **state) {
    (void)state;
    TbTestRun run =
        tb_test_train(TB_ON_CPU, SPEC, "total_agents=64 horizon=16 hidden=8 layers=1 minibatch=512 --steps 150k");
    assert_true(tb_test_number(run.json, "mean_return") > 0.9);
}

/* Float i is i + 1. */
static const char *raw_file(size_t count) {
    const char *path = tb_test_path("weights.bin");
    float *values = TB_NEW(float, count);
    for (size_t i = 0; i < count; i++) values[i] = (float)i + 1;
    TbError error;
    assert_int_equal(tb_file_write(path, values, count * sizeof(float), TB_WRITE_PLAIN, &error), TB_OK);
    return path;
}

static TbTestRun start_from(TbTestDevice device, const char *path) {
    return attempt(device, "drift", tb_format("total_agents=8 --init %s --stop-after 0", path));
}

/* The tensors have 74 floats, and end at the 99th. */
static void raw_weights_are_read_in_order_with_their_gaps(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    static const struct {
        const char *name;
        size_t offset;
    } tensors[] = {{"encoder.weight", 0},   {"actor.weight", 16},          {"critic.weight", 22},
                   {"actor.log_sigma", 32}, {"memory.1.gates.weight", 40}, {"memory.2.gates.weight", 72}};
    for (size_t length = 74; length <= 99; length += 25) {
        TbTestRun run = start_from(tb_test_device(state), raw_file(length));
        tb_assert_status(run, 0);
        for (int t = 0; t < TB_COUNT(tensors); t++) {
            TbTestTensor tensor = tb_test_tensor(run.folder, tensors[t].name);
            for (size_t i = 0, at = tensors[t].offset; i < tensor.count; i++, at++)
                tb_assert_near(tensor.values[i], at < length ? (double)at + 1 : 0, 0);
        }
    }
}

static void expect_refusal(TbTestRun run, const char *cause) {
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, cause);
}

static void raw_weights_must_fit(void **state) {
    (void)state;
    TbTestRun run = start_from(TB_ON_CPU, raw_file(75));
    expect_refusal(run, "has 300 bytes, and this network needs 296");
    tb_assert_contains(run.errors, "encoder.weight [3, 3]");
    expect_refusal(start_from(TB_ON_CPU, tb_test_path("absent.bin")), "No such file");

    const char *out = tb_test_path("run"), *renamed = tb_test_path("named.bin");
    const char *spec = tb_test_spec(tb_format(COUNTER, folder_of("drift")), NULL);
    expect_refusal(tb_test_tabula(TB_ON_CPU, "train %s --precision fp32 --init %s --out %s", spec, raw_file(2), out),
                   "raw_weights");
    run = start_from(TB_ON_CPU, raw_file(74));
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s/latest.safetensors %s", run.folder, renamed), 0);
    tb_assert_near(tb_test_tensor(start_from(TB_ON_CPU, renamed).folder, "critic.weight").values[0], 23, 0);

    static const char *const calls[][2] = {{"raw_weights{ w, 3 }", "item 2"},
                                           {"raw_weights{ w, aligned = 8 }", "its only option is `align`"},
                                           {"raw_weights{ w } raw_weights{ w }", "once"},
                                           {"raw_weights{ {} }", "found no Param"}};
    for (int i = 0; i < TB_COUNT(calls); i++) {
        spec = tb_test_spec(tb_format("steps = 1 w = Param(2) %s function train() w:set(w) end", calls[i][0]), NULL);
        expect_refusal(tb_test_tabula(TB_ON_CPU, "gen %s -o %s", spec, out), calls[i][1]);
    }
}

static void more_sources_and_flags_can_be_named(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    tb_assert_status(tb_test_run(TB_ON_CPU, "mkdir %s/own", folder), 0);
    tb_test_write(folder, "seats.c", "int seats(void) { return SEATS; }\n");
    tb_test_write(folder, "own/binding.c",
                  tb_format("#define my_init first_init\n#include \"%s/binding.c\"\n#undef my_init\n"
                            "int seats(void);\nvoid my_init(Env *env, Dict *kwargs) { env->num_agents = seats(); }\n",
                            folder_of("tally")));
    const char *spec =
        tb_test_write(folder, "spec.lua",
                      "env = Env('puffer:own', {}, { sources = { 'seats.c' }, flags = { '-DSEATS=7' } })\n"
                      "error(env.agents .. ' agents')");
    expect_refusal(tb_test_tabula(TB_ON_CPU, "gen %s -o %s/out", spec, folder), "7 agents");
}

/* Environments that gave up in mid-step are not safe to close, so their own memory stays. */
static void an_exit_while_stepping_is_a_crash(void **state) {
    TbTestRun run = tb_test_tabula(tb_test_device(state),
                                   "ASAN_OPTIONS=detect_leaks=0 train " SPEC " env=%s " SMALL " " TALLY
                                   " parameters=exit_at=2 --out %s",
                                   folder_of("tally"), tb_test_path("run"));
    tb_assert_status(run, 3);
    tb_assert_contains(run.errors, "the environment crashed at step 2 of the run (environment 0): it called exit(0)");
}

typedef struct {
    const char *name, *file; /* an environment, and its file in which `old` becomes `new` */
    const char *old, *new;
    const char *arguments; /* of Env, after the name */
    const char *cause;
} Mistake;

#define BINDING "tally", "ocean/tally/binding.c"
#define HEADER "drift", "ocean/drift/drift.h"

static const Mistake MISTAKES[] = {
    {BINDING, "", "", "{ lenght = 3 }", "no parameter 'lenght' (did you mean 'length'?)"},
    {BINDING, "", "", "{ length = 'long' }", "'length' must be a number"},
    {BINDING, "", "", "{ length = { 1 } }", "'length' must be a number, a boolean or a string"},
    {BINDING, "", "", "{ num_agents = 1025 }", "up to 1024 agents, and this has 1025"},
    {BINDING, "", "", "{ num_agents = 0 }", "must set num_agents to 1 or more"},
    {BINDING, "", "", "{}, { config = 'absent.ini' }", "there is no file"},
    {BINDING, "", "", "{}, { config = 'checkout/config/shared.ini' }", "needs the parameter 'num_agents'"},
    {BINDING, "\"stride\"", "\"pace\"", "{}", "needs the parameter 'pace'"},
    {BINDING, "void c_step", "void step", "{}", "needs 'c_step'"},
    {BINDING, "void my_log", "void log_it", "{}", "needs 'my_log'"},
    {BINDING, "free(env->given)", "DrawFPS(0, 0)", "{}", "needs 'DrawFPS', which is not defined"},
    {BINDING, "#define OBS_TENSOR_T", "#define OBS_TYPE", "{}", "must define OBS_TENSOR_T"},
    {BINDING, "ByteTensor", "FloatTensor", "{}", "observations must match OBS_TENSOR_T"},
    {BINDING, "float *actions,", "double *actions,", "{}", "must each be a float *"},
    {BINDING, "NUM_ATNS 2", "NUM_ATNS 3", "{}", "ACT_SIZES must list NUM_ATNS sizes"},
    {BINDING, "MY_ACTION_MASK 5", "MY_ACTION_MASK 3", "{}", "must be the sum of ACT_SIZES, 5"},
    {BINDING, "resources/", "absent/", "{}", "called exit(1)"},
    {BINDING, "fclose(file)", "fputs(\"last words\", stderr), abort()", "{}", "(Aborted); it said:\nlast words"},
    {BINDING, "vecenv.h", "env_binding.h", "{}", "is for PufferLib 3"},
    {"tally", "config/tally.ini", "length = 4", "length 4", "{}", "tally.ini:3: a line of [env] must be"},
    {"tally", "config/tally.ini", "[env]", "\xEF\xBB\xBF[env]\r\nextra = 1\rlength", "{}", "tally.ini:3: a line of"},
    {"tally", "config/tally.ini", "length = 4", "length\xC2\xA0= 4", "{}", "tally.ini:3: this key is not plain ASCII"},
    {HEADER, "void puf_reset", "void restart", "{}", "needs 'puf_reset'"},
    {HEADER, "num_agents = 1", "num_agents = 2", "{}", "has room for 1"},
    {HEADER, "", "", "{ label = 1 }", "'label' must be text"},
    {"absent", "config/tally.ini", "", "", "{}", "there is no folder"},
    {"", "config/tally.ini", "", "", "{}", "must be a folder with a binding.c"},
};

static void mistakes_are_named(void **state) {
    (void)state;
    for (const Mistake *mistake = MISTAKES; mistake < MISTAKES + TB_COUNT(MISTAKES); mistake++) {
        const char *folder = tb_test_folder(), *file = tb_format("checkout/%s", mistake->file);
        tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r tests/hosted/puffer %s/checkout", folder), 0);
        const char *text = tb_test_read(tb_format("%s/%s", folder, file)), *at = strstr(text, mistake->old);
        assert_non_null(at);
        tb_test_write(folder, file,
                      tb_format("%.*s%s%s", (int)(at - text), text, mistake->new, at + strlen(mistake->old)));
        const char *spec =
            tb_test_write(folder, "spec.lua",
                          tb_format("env = Env('puffer:checkout/ocean/%s', %s)", mistake->name, mistake->arguments));
        expect_refusal(tb_test_tabula(TB_ON_CPU, "gen %s -o %s/out", spec, folder), mistake->cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(version_4_has_agents_masks_bytes_and_a_log),
        cmocka_unit_test(a_sweeps_trials_build_in_folders_of_their_own),
        cmocka_unit_test(evaluation_has_the_log_of_the_episodes_that_it_counts),
        cmocka_unit_test(evaluation_counts_the_log_where_no_flag_is_set),
        TB_TEST_ON_BOTH(random_numbers_follow_the_seed_and_nothing_else),
        cmocka_unit_test(an_environment_can_have_1024_agents),
        TB_TEST_ON_BOTH(version_5_packs_environments_of_different_sizes),
        cmocka_unit_test(ranks_get_the_environments_that_one_process_does),
        TB_TEST_ON_BOTH(memory_can_be_reset_at_each_horizon),
        TB_TEST_ON_BOTH(version_5_has_continuous_actions_text_and_time_limits),
        cmocka_unit_test(each_environment_and_each_evaluation_has_its_own_numbers),
        cmocka_unit_test(resuming_says_that_episodes_start_again),
        cmocka_unit_test(the_shipped_example_learns),
        TB_TEST_ON_BOTH(raw_weights_are_read_in_order_with_their_gaps),
        cmocka_unit_test(raw_weights_must_fit),
        TB_TEST_ON_BOTH(an_exit_while_stepping_is_a_crash),
        cmocka_unit_test(more_sources_and_flags_can_be_named),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
