/* HOST_ONLY headers: what they may use, that they agree with their fused selves, and where their mistakes are placed.
 */
#include "walker.h"

static void one_header_gives_the_same_weights_both_ways(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *words = "--precision fp32 --stop-after 3", *hosted = walker("swing.h", "{ host = true }");
    TbTestRun fused = tb_test_train(device, walker("swing.h", "{}"), "%s", words);
    TbTestNames names = tb_test_tensor_names(fused.folder);
    for (int buffers = 1; buffers <= 4; buffers *= 2) {
        TbTestRun run = tb_test_train(device, hosted, "%s --buffers %d", words, buffers);
        assert_string_equal(tb_test_read(tb_format("%s/env.h", run.folder)),
                            tb_test_read(tb_format("%s/env.h", fused.folder)));
        TB_EACH(name, names) {
            if (strcmp(name, "env.state") == 0) continue;
            TbTestTensor own = tb_test_tensor(run.folder, name), expected = tb_test_tensor(fused.folder, name);
            if (device == TB_ON_CPU) assert_memory_equal(own.data, expected.data, expected.bytes);
            for (size_t i = 0; i < own.count; i++) tb_assert_near(own.values[i], expected.values[i], 1e-4);
        }
    }
}

static void the_manuals_example_learns(void **state) {
    (void)state;
    tb_test_need_full();
    const char *folder = tb_test_folder(), *line = tb_test_example("docs/hosted.md", "## HOST_ONLY", "lua");
    tb_test_write(folder, "squeeze.h", tb_test_example("docs/hosted.md", "## HOST_ONLY", "c"));
    const char *spec = replace(tb_test_read(walker_in(folder, strstr(line, "Env("))), "horizon = 4", "horizon = 32");
    TbTestRun run = tb_test_train(TB_ON_CPU, tb_test_write(folder, "spec.lua", replace(spec, "SGD", "Adam")),
                                  TB_OPTIMISED_C "--steps 5e5");
    assert_true(tb_test_number(run.json, "mean_return") > 0.5); /* random bytes earn about 0 or less */
}

static const char *crowd(int agents, const char *opponents) {
    const char *spec = tb_test_read(walker("crowd.h", tb_format("{ agents = %d }", agents)));
    return tb_test_spec(replace(spec, "rollout = Rollout{", opponents), NULL);
}

static void a_crowd_has_masks_turns_respawns_and_a_pool(void **state) {
    TbTestDevice device = tb_test_device(state);
    if (device == TB_ON_CUDA) tb_test_need_full();
    const char *spec = crowd(24, "pool = Pool{ size = 3, banks = 2, share = 0.5, snapshot_every = 1, swap_every = 1 }\n"
                                 "rollout = Rollout{ opponents = pool,");
    TbTestRun run = tb_test_train(device, spec, "envs=8 --stop-after 3 --buffers 1");
    tb_assert_near(tb_test_metric(run.folder, "env/moves").items[2], 4 * 16, 0);
    assert_string_equal(hash(tb_test_train(device, spec, "envs=8 --stop-after 3 --buffers 3")), hash(run));
}

static void hundreds_of_agents_are_each_paid(void **state) {
    (void)state;
    tb_test_need_full();
    TbTestRun run = tb_test_train(TB_ON_CPU, crowd(300, "rollout = Rollout{"), "envs=2 lr=0 --stop-after 1");
    run = tb_test_tabula(TB_ON_CPU, "eval %s --episodes 600", run.folder);
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), (2 * 299 * 298 + 2 * 299) / 300.0, 1e-6);
}

/* Each episode is one step, and its reward has a digit from each file. `step`, `index`, `read` and `tb_now` are also
 * the names of others' functions. */
static const char *const MIXED[] = {
    /* 1 */ "#define HOST_ONLY",
    /* 2 */ "#include <stdio.h>",
    /* 3 */ "#include <sizes.h>",
    /* 4 */ "#define ACTIONS { 2 }",
    /* 5 */ "typedef struct { FILE *file; void (*log)(int, int); } Env;",
    /* 6 */ "int step(void), from_archive(void), from_shared(void); int read(void) { return 1; }",
    /* 7 */ "static void env_create(Env *env) { if (env->log) env->log(1, 2); }",
    /* 8 */ "static void env_reset(Env *env, Rng *rng) { int new = 1, cells[new]; (void)cells; }",
    /* 9 */ "void env_observe(const Env *env, int agent, float *obs);",
    /* 10 */ "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {",
    /* 11 */ "    *reward = step() + 100 * from_archive() + 1000 * from_shared() + 10000 * DIGIT * erff(9);",
    /* 12 */ "    return TERMINATED;",
    /* 13 */ "}",
};
static const char MORE[] = "int read(void), index = 10;\n"
                           "void env_observe(const void *env, int agent, float *obs) { obs[0] = 1; }\n"
                           "int step(void) { return read() + index * ENV_TENS; }\n";
static const char SIZES[] = "#define OBS_SIZE 2\n#define DIGIT 5\n";
static const char OPTIONS[] = "sources = { 'more.c' }, includes = { 'inc' }, "
                              "libraries = { 'dl', 'libheld.a', 'lib/libshared.so' }";

static void write_mixed(const char *folder, int line, const char *replacement, const char *options) {
    TbText text = {0};
    for (int i = 0; i < TB_COUNT(MIXED); i++) tb_print(&text, "%s\n", i + 1 == line ? replacement : MIXED[i]);
    tb_test_write(folder, "mixed.h", text.data);
    walker_in(folder, tb_format("Env('mixed.h', { tens = 2 }, { %s })", options));
}

static void write_archive(const char *folder, int digit) {
    const char *source = tb_format("int read(void);\nint tb_now(void) { return %d; }\n"
                                   "int from_archive(void) { return tb_now() * read(); }\n",
                                   digit);
    tb_assert_status(
        tb_test_run(TB_ON_CPU, TB_CC " -fPIC -c %s -o %s/held.o", tb_test_write(folder, "held.c", source), folder), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "ar rcs %s/libheld.a %s/held.o", folder, folder), 0);
}

static const char *mixed_folder(void) {
    const char *folder = tb_test_folder();
    tb_assert_status(tb_test_run(TB_ON_CPU, "mkdir %s/inc %s/lib", folder, folder), 0);
    tb_test_write(folder, "inc/sizes.h", SIZES);
    tb_test_write(folder, "more.c", MORE);
    write_archive(folder, 3);
    const char *shared = tb_test_write(folder, "shared.c", "int from_shared(void) { return 4; }\n");
    tb_assert_status(tb_test_run(TB_ON_CPU, TB_CC " -shared -fPIC -Wl,-soname,libshared.so %s -o %s/lib/libshared.so",
                                 shared, folder),
                     0);
    write_mixed(folder, 0, NULL, OPTIONS);
    return folder;
}

static TbTestRun train_mixed(const char *folder, double reward) {
    TbTestRun run = tb_test_train(TB_ON_CPU, tb_format("%s/spec.lua", folder), "lr=0 --stop-after 1");
    tb_assert_near(tb_test_number(run.json, "mean_return"), reward, 0);
    return run;
}

static void an_edit_to_any_file_rebuilds(void **state) {
    (void)state;
    const char *folder = mixed_folder();
    train_mixed(folder, 54321);
    assert_null(strstr(train_mixed(folder, 54321).errors, "compiling"));
    tb_test_write(folder, "more.c", replace(MORE, "index = 10", "index = 20"));
    train_mixed(folder, 54341);
    write_archive(folder, 7);
    train_mixed(folder, 54741);
    tb_test_write(folder, "inc/sizes.h", "#define OBS_SIZE 3\n#define DIGIT 6\n");
    assert_int_equal(tb_test_tensor(train_mixed(folder, 64741).folder, "body.weight_ih").shape[1], 3);
}

static void expect_mixed_reward(TbTestRun run) {
    tb_assert_status(run, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 54321, 0);
}

static void every_command_finds_the_files(void **state) {
    (void)state;
    const char *folder = mixed_folder(), *spec = tb_format("%s/spec.lua", folder), *binary = tb_test_path("trainer");
    TbPath tabula;
    assert_non_null(realpath("build/bin/tabula", tabula.text));
    const char *run = tb_test_path("run");
    expect_mixed_reward(tb_test_run(TB_ON_CPU, "env -C %s %s train spec.lua lr=0 --stop-after 1 --json --out %s",
                                    folder, tabula.text, run));
    expect_mixed_reward(tb_test_tabula(TB_ON_CPU, "eval %s", run));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s -o %s", spec, binary), 0);
    expect_mixed_reward(tb_test_run(TB_ON_CPU, "%s eval %s --json", binary, run));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "explain %s", spec), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen %s -o %s/made", spec, folder), 0);
    assert_true(tb_test_exists(tb_format("%s/made/backend.c", folder)));

    tb_test_write(folder, "spec.lua", tb_format("%ssweep = { lr = LogUniform(1e-12, 1e-11) }\n", tb_test_read(spec)));
    TbTestRun sweep = tb_test_tabula(TB_ON_CPU, "sweep %s --trials 2 --steps 512 --out %s/study", spec, folder);
    tb_assert_status(sweep, 0);
    tb_assert_near(tb_test_number(sweep.json, "failed"), 0, 0);
    tb_assert_near(tb_test_number(json_object_get(sweep.json, "best"), "score"), 54321, 0);
}

static void an_evaluation_names_the_files_that_have_changed(void **state) {
    (void)state;
    const char *folder = mixed_folder(), *more = tb_format("# include \"inc/near.h\"\n%s", MORE);
    tb_test_write(folder, "more.c", more);
    tb_test_write(folder, "inc/near.h", "#pragma once\n#include \"near.h\"\n#include \"far.h\"\n");
    tb_test_write(folder, "inc/far.h", "");
    const char *run = train_mixed(folder, 54321).folder, *name = NULL;
    TbText names = {0};
    json_t *files = json_object_get(tb_test_json_file(tb_format("%s/origin.json", run)), "files"), *checksum = NULL;
    json_object_foreach(files, name, checksum) tb_print(&names, "%s ", name);
    assert_string_equal(tb_string(&names), "inc/far.h inc/near.h inc/sizes.h lib/libshared.so libheld.a more.c ");
    assert_null(strstr(tb_test_tabula(TB_ON_CPU, "eval %s", run).errors, "changed"));

    tb_test_write(folder, "inc/far.h", "/* An edit. */\n");
    write_archive(folder, 7);
    TbTestRun later = tb_test_tabula(TB_ON_CPU, "eval %s", run);
    tb_assert_near(tb_test_number(later.json, "mean_return"), 54721, 0);
    tb_assert_contains(later.errors, "tabula: inc/far.h has changed since the run");
    tb_assert_contains(later.errors, "tabula: libheld.a has changed since the run");
    assert_int_equal(tb_test_count(later.errors, "has changed"), 2);
}

static void a_run_follows_a_project_that_has_moved(void **state) {
    (void)state;
    const char *folder = mixed_folder(), *run = train_mixed(folder, 54321).folder, *moved = tb_test_path("moved");
    TbPath tabula;
    assert_non_null(realpath("build/bin/tabula", tabula.text));
    assert_int_equal(rename(folder, moved), 0);
    TbTestRun lost = tb_test_tabula(TB_ON_CPU, "eval %s", run);
    tb_assert_status(lost, 2);
    tb_assert_contains(lost.errors, "origin.json");
    expect_mixed_reward(tb_test_run(TB_ON_CPU, "env -C %s %s eval %s --json", moved, tabula.text, run));
}

static void expect_refused(const char *folder, const char *place, const char *cause) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "build %s/spec.lua -o %s/trainer", folder, folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, place);
    tb_assert_contains(run.errors, cause);
}

static void mistakes_in_the_code_are_placed(void **state) {
    (void)state;
    static const struct {
        int line;
        const char *replacement, *place, *cause;
    } mistakes[] = {
        {2, "#include <absent.h>", "mixed.h:2: ", "absent.h"},
        {7, "static int env_create(Env *env) { return 0; }", "mixed.h:7: ", "env_create has the wrong type"},
        {7, "static void env_close(void) {}", "mixed.h:7: ", "static void env_close(Env *env)"},
        {7, "#define HAS_SAVE", "mixed.h: ", "does not define env_save"},
        {7, "#define HAS_SAVE\nvoid env_save(const Env *, void *), env_load(Env *, const void *);",
         "mixed.h: ", "does not define SAVE_SIZE"},
        {7, "#define HAS_SAVE\n#define SAVE_SIZE 4\nvoid env_save(const Env *, void *), env_load(Env *, void *);",
         "mixed.h:9: ", "env_load has the wrong type"},
        {8, "", "mixed.h: ", "does not define env_reset"},
        {11, "*reward = rand();", "mixed.h:11: ", "include its header"},
        {11, "#if 0\n#include \"more.c\"\n#endif\nint nowhere(void); *reward = nowhere();",
         "mixed.h:14: ", "'nowhere' is defined nowhere"},
        {1, "", "spec.lua:3: ", "'sources' is for a header that defines HOST_ONLY"},
    };
    const char *folder = mixed_folder();
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        write_mixed(folder, mistakes[i].line, mistakes[i].replacement, OPTIONS);
        expect_refused(folder, mistakes[i].place, mistakes[i].cause);
    }
    write_mixed(folder, 0, NULL, OPTIONS);
    tb_test_write(folder, "more.c", tb_format("%sint broken = ;\n", MORE));
    expect_refused(folder, "more.c:4:", "expected expression");
    tb_test_write(folder, "inc/sizes.h", tb_format("%sint broken = ;\n", SIZES));
    expect_refused(folder, "sizes.h:3: ", "expected expression");
    tb_test_write(folder, "inc/sizes.h", "\n#define OBS_SIZE 0\n#define DIGIT 1\n");
    expect_refused(folder, "mixed.h:3: ", "OBS_SIZE has the size 0");
}

static void mistakes_in_the_options_are_placed(void **state) {
    (void)state;
    static const char *const mistakes[][3] = {
        {"more.c", "less.c", "cannot find the source 'less.c'"},
        {"more.c", "mixed.h", "is not a .c, .cc, .cpp or .cxx file"},
        {"'inc'", "'more.c'", "is not a folder"},
        {"'inc'", "3", "'includes' must be a list of strings"},
        {"'dl'", "'-ldl'", "is not a library"},
        {"'dl'", "'absent'", "cannot find the library 'absent'"},
        {"libheld.a", "liblost.a", "cannot find the library 'liblost.a'"},
        {"'dl'", "'./mixed.h'", "is not a library"},
        {"'dl'", "'junk.so'", "is not a library"},
        {"sources", "flags = { '-fno-such-thing' }, sources", "-fno-such-thing"},
    };
    const char *folder = mixed_folder();
    tb_test_write(folder, "junk.so", "\1\2\3");
    for (int i = 0; i < TB_COUNT(mistakes); i++) {
        write_mixed(folder, 0, NULL, replace(OPTIONS, mistakes[i][0], mistakes[i][1]));
        expect_refused(folder, tb_format("spec.lua:%d: ", WALKER_ENV_LINE), mistakes[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(one_header_gives_the_same_weights_both_ways),
        cmocka_unit_test(the_manuals_example_learns),
        TB_TEST_ON_BOTH(a_crowd_has_masks_turns_respawns_and_a_pool),
        cmocka_unit_test(hundreds_of_agents_are_each_paid),
        cmocka_unit_test(an_edit_to_any_file_rebuilds),
        cmocka_unit_test(every_command_finds_the_files),
        cmocka_unit_test(an_evaluation_names_the_files_that_have_changed),
        cmocka_unit_test(a_run_follows_a_project_that_has_moved),
        cmocka_unit_test(mistakes_in_the_code_are_placed),
        cmocka_unit_test(mistakes_in_the_options_are_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
