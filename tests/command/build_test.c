/* `tabula build`, `gen` and `explain`, and the cache behind every build. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/kernels/source.h>

#include "base/toolchain.h"
#include "support/harness.h"

#define SMALL "specs/cartpole.lua envs=16 horizon=8 hidden=16 layers=1 minibatch=64"

/* SGD on a gradient of 1: after n iterations the weight is -n * lr. It compiles quickly. */
static const char SLOPE[] =
    "hp = Hyper{ lr = 0.125, size = 2, label = 'a \"b\" \\\\ ?\?/ */ \\n \\xc3\\xa9' }\n"
    "steps = 4\n"
    "weight = Param({ hp.size }, 0)\n"
    "optimizer = SGD{ lr = hp.lr }\n"
    "function train() optimizer:step(weight:sum()); metric('a \"total\" */', weight:sum()) end\n";

/* A cache of its own, and a C compiler that notes each use. */
typedef struct {
    const char *variables, *log, *cache;
} Workshop;

static Workshop new_workshop(void) {
    const char *folder = tb_test_folder(), *log = tb_test_write(folder, "log", "");
    TbWords words = tb_host_compiler();
    TbText script = {0};
    tb_print(&script, "#!/bin/sh\necho \"$@\" >>%s\nexec", log);
    TB_EACH(word, words) tb_print(&script, " '%s'", word);
    tb_print(&script, " \"$@\"\n");
    const char *compiler = tb_test_write(folder, "cc", script.data), *cache = tb_format("%s/cache", folder);
    assert_int_equal(chmod(compiler, 0700), 0);
    return (Workshop){tb_format("CC=%s TABULA_CACHE=%s", compiler, cache), log, cache};
}

static int times_compiled(Workshop workshop, const char *file) {
    int count = 0;
    for (const char *found = tb_test_read(workshop.log); (found = strstr(found, file)); found++) count++;
    return count;
}

static void only_what_shapes_the_code_recompiles(void **state) {
    (void)state;
    Workshop workshop = new_workshop();
    const char *spec = tb_test_spec(SLOPE, NULL);
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "%s", workshop.variables);
    tb_assert_near(tb_test_tensor(run.folder, "weight").values[1], -0.5, 0);
    assert_int_equal(times_compiled(workshop, "kernels.c"), 1);
    const char *first_build = tb_test_read(workshop.log);

    run = tb_test_train(TB_ON_CPU, spec, "%s lr=2 --seed 3 --steps 5 --threads 2", workshop.variables);
    tb_assert_near(tb_test_tensor(run.folder, "weight").values[1], -10, 0);
    assert_string_equal(tb_test_read(workshop.log), first_build);

    run = tb_test_train(TB_ON_CPU, spec, "%s size=3", workshop.variables);
    assert_int_equal(tb_test_tensor(run.folder, "weight").count, 3);
    assert_int_equal(times_compiled(workshop, "kernels.c"), 2);
    tb_test_train(TB_ON_CPU, spec, "%s 'TABULA_CFLAGS=-O0 -DOTHER'", workshop.variables);
    assert_int_equal(times_compiled(workshop, "kernels.c"), 3);
    assert_int_equal(times_compiled(workshop, "-fno-math-errno -O0 -DOTHER"), 2); /* kernels.c and tables.c */

    /* Whatever is damaged is made again, and nothing else. */
    static const char *const kinds[] = {"binary", "module", "kernel"};
    for (int i = 0; i < TB_COUNT(kinds); i++) {
        tb_assert_status(
            tb_test_run(TB_ON_CPU, "find %s/%s -type f -exec truncate -s 19 {} +", workshop.cache, kinds[i]), 0);
        run = tb_test_train(TB_ON_CPU, spec, "%s", workshop.variables);
        tb_assert_near(tb_test_tensor(run.folder, "weight").values[1], -0.5, 0);
        assert_int_equal(times_compiled(workshop, "kernels.c"), 3 + i);
        assert_int_equal(times_compiled(workshop, "tables.c"), 3);
    }
}

static void a_run_on_one_device_compiles_nothing_for_the_other(void **state) {
    TbTestDevice device = tb_test_device(state);
    Workshop workshop = new_workshop();
    tb_test_train(device, SLOPE, "%s", workshop.variables);
    TbTestRun search = tb_test_run(TB_ON_CPU, "grep -rq 'include <tabula/cuda/cuda.h>' %s/binary", workshop.cache);
    assert_int_equal(search.status == 0, device == TB_ON_CUDA);
    assert_int_equal(times_compiled(workshop, "kernels.c"), device == TB_ON_CPU);
}

static void builds_may_race(void **state) {
    (void)state;
    Workshop workshop = new_workshop();
    const char *spec = tb_test_spec(SLOPE, NULL);
    TbWords variables = {0};
    tb_split_words(&variables, workshop.variables);
    TB_PUSH(variables, NULL);
    TbProcess builds[3];
    for (int i = 0; i < TB_COUNT(builds); i++) {
        TbWords words = {0};
        tb_split_words(&words, tb_format("build/bin/tabula train %s --device cpu --out %s", spec, tb_test_folder()));
        TB_PUSH(words, NULL);
        builds[i] = (TbProcess){.arguments = words.items, .variables = variables.items};
    }
    assert_true(tb_process_run(builds, TB_COUNT(builds)));
    assert_int_equal(times_compiled(workshop, "kernels.c"), 1);
}

static const char *part_of(const TbKernelSource *source, int part) {
    char *text = tb_kernels_part(source, part, true);
    const char *kept = tb_format("%s", text);
    free(text);
    return kept;
}

static void each_chosen_kernel_goes_to_one_part(void **state) {
    (void)state;
    static const char form[] = "TB_KERNEL(%s, 1) {\n    {%0*d\n    }\n}\n", routine[] = "TB_ROUTINE(own) {\n}\n";
    const char *large = tb_format(form, "large", 5000, 0), *first = tb_format(form, "first", 2000, 0);
    const char *last = tb_format(form, "last", 2000, 0), *other = tb_format(form, "other", 10, 0);
    const char *text = tb_format("head\n\n#if TB_PLAN == 0\n%s#endif\n#if TB_PLAN == 1\n/*\n * lines\n "
                                 "*/\n%sbetween\n%s\n/* lines */\n%s%s#endif\n",
                                 other, first, routine, large, last);
    TbKernelSource source;
    TB_REQUIRE(tb_kernels_open, &source, text, 1);
    assert_string_equal(tb_kernels_find(&source, "other")->text, "");
    for (int i = 0; i < source.count; i++) source.kernels[i].chosen = true;
    assert_int_equal(tb_kernels_deal(&source, 2, 1000), 2);
    assert_string_equal(part_of(&source, 0), tb_format("head\nbetween\n%s%s", routine, large));
    assert_string_equal(part_of(&source, 1), tb_format("head\nbetween\n%s%s", first, last));
    assert_int_equal(tb_kernels_deal(&source, 3, 1000), 3);
    assert_int_equal(tb_kernels_deal(&source, 64, 4000), 2);
    tb_kernels_find(&source, "large")->chosen = false;
    assert_int_equal(tb_kernels_deal(&source, 2, 1e6), 1);
    assert_string_equal(part_of(&source, 0), tb_format("head\nbetween\n%s%s", first, last));
    tb_kernels_close(&source);
}

/* Every part of the kernels then defines them. At -O0 there would be only one. */
static void an_environment_may_have_external_functions(void **state) {
    (void)state;
    const char *header = tb_test_run(TB_ON_CPU, "sed 's/^static //' specs/envs/cartpole.h").output;
    const char *text = tb_test_run(TB_ON_CPU, "sed 's/Env(\"cartpole\"/Env(\"env.h\"/' specs/cartpole.lua").output;
    tb_assert_contains(text, "env.h");
    const char *words = tb_format("%s --stop-after 2", strchr(SMALL, ' '));
    assert_string_equal(
        tb_test_string(tb_test_train(TB_ON_CPU, tb_test_spec(text, header), "TABULA_CFLAGS=-Og %s", words).json,
                       "state_hash"),
        tb_test_string(tb_test_train(TB_ON_CPU, "specs/cartpole.lua", "%s", words).json, "state_hash"));
}

static void a_broken_compiler_exits_3(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"CC=./absent-cc", "absent-cc"},
                                           {"TABULA_CFLAGS=-fno-such-flag", "no-such-flag"}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run =
            tb_test_tabula(TB_ON_CPU, "%s build %s -o %s", cases[i][0], tb_test_spec(SLOPE, NULL), tb_test_path("bin"));
        tb_assert_status(run, 3);
        tb_assert_contains(run.errors, cases[i][1]);
    }
}

static void any_text_survives_being_embedded(void **state) {
    (void)state;
    TbTestRun run = tb_test_train(TB_ON_CPU, SLOPE, "%s", "");
    const char *label = "a \"b\" \\ ?\?/ */ \n \xc3\xa9";
    assert_string_equal(tb_test_read(tb_format("%s/spec.lua", run.folder)), SLOPE);
    json_t *config = tb_test_json_file(tb_format("%s/config.json", run.folder));
    assert_string_equal(tb_test_string(json_object_get(config, "settings"), "label"), label);
    assert_int_equal(tb_test_metric(run.folder, "a \"total\" */").count, 4);
}

static void a_binary_stands_alone(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *folder = tb_test_folder(), *name = device == TB_ON_CUDA ? "cuda" : "cpu";
    tb_assert_status(tb_test_tabula(device, "build " SMALL " lr=0.25 -o %s/bin", folder), 0);
    const char *needed = tb_test_run(TB_ON_CPU, "readelf -d %s/bin", folder).output;
    tb_assert_contains(needed, "libc.so");
    static const char *const unwanted[] = {"lua", "jansson", "xxhash", "libgif", "cuda", "nvrtc"};
    for (int i = 0; i < TB_COUNT(unwanted); i++) assert_null(strstr(needed, unwanted[i]));

    TbTestRun run =
        tb_test_run(device, "env -C %s PATH=/absent ./bin train --device %s --stop-after 2 --json", folder, name);
    tb_assert_status(run, 0);
    tb_assert_contains(tb_test_string(run.json, "run"), "runs/cartpole-");
    TbTestRun same = tb_test_train(device, "specs/cartpole.lua", "%s lr=0.25 --stop-after 2", strchr(SMALL, ' '));
    assert_string_equal(tb_test_string(run.json, "state_hash"), tb_test_string(same.json, "state_hash"));
    tb_assert_status(tb_test_run(device, "%s/bin eval %s --device %s --episodes 4", folder, same.folder, name), 0);
    tb_assert_contains(tb_test_run(TB_ON_CPU, "%s/bin state", folder).output, "actor.weight");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s/bin train envs=32", folder), 2);
}

static void build_does_not_replace_the_spec(void **state) {
    (void)state;
    const char *spec = tb_test_spec(SLOPE, NULL);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s -o %s", spec, spec), 2);
    assert_string_equal(tb_test_read(spec), SLOPE);
}

static void gen_writes_the_same_files_from_anywhere(void **state) {
    (void)state;
    const char *here = tb_test_path("a/b"), *there = tb_test_folder();
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "gen " SMALL " lr=0.25 -o %s", here), 0);
    assert_string_equal(tb_test_run(TB_ON_CPU, "LC_ALL=C ls %s", here).output,
                        "environment.h\nkernels.c\nkernels.cu\nplan.txt\ntables.c\n");
    tb_assert_contains(tb_test_read(tb_format("%s/tables.c", here)),
                       "{.name = \"lr\", .type = TB_SETTING_FLOAT, .number = 0.25,");
    tb_assert_contains(tb_test_read(tb_format("%s/tables.c", here)), ".reason = \"it begins the entry\"");
    tb_assert_status(
        tb_test_run(TB_ON_CPU, "env -C specs ../build/bin/tabula gen %s lr=0.25 -o %s", strchr(SMALL, '/') + 1, there),
        0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "diff -r %s %s", here, there), 0);
}

static void explain_gives_kernels_and_buffers(void **state) {
    TbTestDevice device = tb_test_device(state);
    TbTestRun run = tb_test_tabula(device, TB_OPTIMISED_CUDA "explain " SMALL);
    tb_assert_status(run, 0);
    const json_t *kernels = json_object_get(run.json, "kernels"), *buffers = json_object_get(run.json, "buffers");
    double launches = 0, flops = 0, seconds = 0;
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        tb_assert_contains(run.output, tb_format("  %s ", tb_test_string(kernel, "name")));
        assert_true(tb_test_number(kernel, "blocks") >= 1 && tb_test_number(kernel, "shared_bytes") >= 0);
        assert_int_equal(tb_test_number(kernel, "registers") >= 1, device == TB_ON_CUDA);
        assert_int_equal(tb_test_number(kernel, "spill_bytes") >= 0, device == TB_ON_CUDA);
        double occupancy = tb_test_number(kernel, "occupancy");
        assert_int_equal(occupancy > 0 && occupancy <= 1, device == TB_ON_CUDA);
        assert_int_equal(tb_test_number(kernel, "floor_seconds") > 0, device == TB_ON_CUDA);
        tb_assert_contains(run.output, tb_format("cut: %s\n", tb_test_string(kernel, "reason")));
        launches += tb_test_number(kernel, "launches");
        seconds += tb_test_number(kernel, "launches") * tb_test_number(kernel, "estimated_seconds");
        assert_int_equal(tb_test_number(kernel, "stack_bytes") >= 0, device == TB_ON_CUDA);
        flops += tb_test_number(kernel, "flops");
    }
    assert_true(flops > 0);
    tb_assert_contains(run.output, device == TB_ON_CUDA ? "are estimates, for the H100" : "are estimates, for the");
    tb_assert_near(tb_test_number(run.json, "estimated_sps") * seconds, tb_test_number(run.json, "steps_per_iteration"),
                   1e-3);
    tb_assert_near(tb_test_number(run.json, "graph_nodes"), launches, 0);
    const char *weight = NULL;
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        const json_t *buffer = json_array_get(buffers, i), *shape = json_object_get(buffer, "shape");
        if (strcmp(tb_test_string(buffer, "name"), "actor.weight") != 0) continue;
        weight = tb_format("%s %s %g %g", tb_test_string(buffer, "kind"), tb_test_string(buffer, "dtype"),
                           json_number_value(json_array_get(shape, 0)), json_number_value(json_array_get(shape, 1)));
    }
    assert_string_equal(weight ? weight : "", "state F32 2 16");
}

static void explain_works_without_nvrtc(void **state) {
    (void)state;
    TbTestRun run =
        tb_test_run(TB_ON_CPU, "TABULA_NVRTC=./absent.so build/bin/tabula explain " SMALL " --arch sm_75 --json");
    tb_assert_status(run, 0);
    tb_assert_contains(run.errors, "registers and spills are not known");
    assert_string_equal(tb_test_string(run.json, "precision"), "fp32");
    assert_true(json_is_null(json_object_get(json_array_get(json_object_get(run.json, "kernels"), 0), "registers")));
}

static double launches_in(int iterations) {
    const char *report = tb_test_path("report.json");
    tb_test_train(TB_ON_CUDA, "specs/cartpole.lua", "GPUSIM_REPORT=%s %s --stop-after %d", report, strchr(SMALL, ' '),
                  iterations);
    return tb_test_number(tb_test_json_file(report), "kernel_launches");
}

static void graph_nodes_is_what_the_driver_runs(void **state) {
    (void)state;
    tb_test_need_simulator();
    tb_assert_near(tb_test_number(tb_test_tabula(TB_ON_CUDA, "explain " SMALL).json, "graph_nodes"),
                   launches_in(2) - launches_in(1), 0);
}

static void graph_nodes_counts_each_turn_on_the_host(void **state) {
    (void)state;
    tb_test_need_simulator();
    enum { TURNS = 5, COPIES = 2 * TURNS };
    const char *spec = tb_test_spec("steps, env = 1e3, Env('cartpole', {}, { host = true })\n"
                                    "train = Rollout{ env = env, envs = 16, horizon = 4,\n"
                                    "  policy = function(obs) return Categorical(obs:slice(1, 2)), 0 end }",
                                    NULL);
    double launches = 0;
    for (int iterations = 1; iterations <= 2; iterations++) {
        const char *report = tb_test_path("report.json");
        tb_test_train(TB_ON_CUDA, spec, "GPUSIM_REPORT=%s --buffers 1 --stop-after %d", report, iterations);
        launches = tb_test_number(tb_test_json_file(report), "kernel_launches") - launches;
    }
    tb_assert_near(tb_test_number(tb_test_tabula(TB_ON_CUDA, "explain %s", spec).json, "graph_nodes"),
                   launches + COPIES, 0);
}

static void dump_prints_stages(void **state) {
    (void)state;
    const char *spec = tb_test_spec(SLOPE, NULL);
    TbTestRun run = tb_test_train(TB_ON_CPU, spec, "--dump all");
    assert_non_null(run.json);
    tb_assert_contains(run.output, "weight");
    assert_null(strstr(tb_test_train(TB_ON_CPU, spec, "%s", "").output, "weight"));
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "explain %s --dump nonsense", spec), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_shapes_the_code_recompiles),
        TB_TEST_ON_BOTH(a_run_on_one_device_compiles_nothing_for_the_other),
        cmocka_unit_test(builds_may_race),
        cmocka_unit_test(each_chosen_kernel_goes_to_one_part),
        cmocka_unit_test(an_environment_may_have_external_functions),
        cmocka_unit_test(a_broken_compiler_exits_3),
        cmocka_unit_test(any_text_survives_being_embedded),
        TB_TEST_ON_BOTH(a_binary_stands_alone),
        cmocka_unit_test(build_does_not_replace_the_spec),
        cmocka_unit_test(gen_writes_the_same_files_from_anywhere),
        TB_TEST_ON_BOTH(explain_gives_kernels_and_buffers),
        cmocka_unit_test(explain_works_without_nvrtc),
        cmocka_unit_test(graph_nodes_is_what_the_driver_runs),
        cmocka_unit_test(graph_nodes_counts_each_turn_on_the_host),
        cmocka_unit_test(dump_prints_stages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
