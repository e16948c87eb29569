/* Which kernels a run compiles: only those that it launches, and that no earlier build has. */
#include <string.h>
#include <sys/stat.h>

#include "base/own_files.h"
#include "base/toolchain.h"
#include "support/harness.h"

/* Every step pays the same, and an episode has four. */
static const char ENV[] = "#include <tabula/env.h>\n"
                          "#define OBS_SIZE 2\n"
                          "#define ACTIONS {2}\n"
                          "typedef struct { int age; } Env;\n"
                          "static void env_reset(Env *env, Rng *rng) { env->age = 0; }\n"
                          "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }\n"
                          "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
                          "    *reward = %d;\n"
                          "    return ++env->age == 4 ? TERMINATED : RUNNING;\n"
                          "}\n";

/* The weight grows by a number in the last kernel, whatever the rollout gives. */
static const char SPEC[] = "%s steps, env = 128, Env('env.h')\n"
                           "weight = Var({}, 0)\n"
                           "rollout = Rollout{ env = env, envs = 16, horizon = 4,\n"
                           "                   policy = function(obs) return Categorical(obs), 0 end }\n"
                           "function train() weight:set(weight + %d + 0 * mean(rollout().reward)) end\n";

static const char *spec_with(const char *first_lines, int growth, int pay) {
    return tb_test_spec(tb_format(SPEC, first_lines, growth), tb_format(ENV, pay));
}

/* The cache has a note for each kernel that was ever compiled. */
static int kernels_in(const char *cache) {
    const char *notes = tb_format("%s/kernel", cache);
    return tb_test_exists(notes) ? tb_names_in(notes).count : 0;
}

/* Gives how many kernels that compiled. The CPU's are optimised, since only then do some go without the environment. */
static int train_edition(TbTestDevice device, const char *cache, const char *first_lines, int growth, int pay) {
    int before = kernels_in(cache);
    TbTestRun run = tb_test_train(device, spec_with(first_lines, growth, pay), TB_OPTIMISED_C "TABULA_CACHE=%s", cache);
    tb_assert_near(tb_test_tensor(run.folder, "weight").values[0], 2 * growth, 0);
    tb_assert_near(tb_test_number(run.json, "mean_return"), 4 * pay, 0);
    return kernels_in(cache) - before;
}

static void an_edit_compiles_only_the_kernels_that_it_changes(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *cache = tb_test_folder();
    assert_true(train_edition(device, cache, "", 3, 1) > 2);
    assert_int_equal(train_edition(device, cache, "\n\n", 3, 1), 0);
    assert_int_equal(train_edition(device, cache, "", 5, 1), 1);
    assert_int_equal(train_edition(device, cache, "", 5, 7), 2); /* the rollout, and the first reset */
    assert_int_equal(train_edition(device, cache, "", 3, 7), 0); /* from modules that have stale kernels too */
}

static bool has_compiled(TbTestDevice device, const char *cache, const char *name) {
    const char *kind = device == TB_ON_CUDA ? "cuda" : "module";
    return tb_test_run(TB_ON_CPU, "grep -rq %s %s/%s", name, cache, kind).status == 0;
}

static void each_command_compiles_only_what_it_launches(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *training = tb_test_folder(), *evaluating = tb_test_folder();
    const char *run = tb_test_train(device, spec_with("", 3, 1), "TABULA_CACHE=%s", training).folder;
    assert_true(has_compiled(device, training, "tb_train_"));
    assert_false(has_compiled(device, training, "tb_evaluate_") || has_compiled(device, training, "_subtotals_"));

    TbTestRun played = tb_test_tabula(device, "TABULA_CACHE=%s eval %s --episodes 2", evaluating, run);
    tb_assert_near(tb_test_number(played.json, "mean_return"), 4, 0);
    assert_true(has_compiled(device, evaluating, "tb_evaluate_"));
    assert_false(has_compiled(device, evaluating, "tb_train_"));

    TbTestRun scored = tb_test_train(device, spec_with("", 3, 1), "TABULA_CACHE=%s --checkpoint-every 1", training);
    assert_true(has_compiled(device, training, "tb_evaluate_"));
    tb_assert_contains(tb_test_read(tb_format("%s/scores.jsonl", scored.folder)), "\"mean_return\": 4");
}

static void a_run_outlasts_a_compiler_that_fails_later(void **state) {
    (void)state;
    const char *script = tb_format("#!/bin/sh\nfor word; do case $word in */kernels.c)\n"
                                   "    grep -q tb_evaluate_ $word && { echo planted; exit 1; }\n"
                                   "esac; done\nexec %s \"$@\"\n",
                                   tb_shell_line(tb_host_compiler()));
    const char *compiler = tb_test_write(tb_test_folder(), "cc", script);
    assert_int_equal(chmod(compiler, 0700), 0);
    TbTestRun run = tb_test_train(TB_ON_CPU, spec_with("", 3, 1), "CC=%s --checkpoint-every 1", compiler);
    tb_assert_contains(run.errors, "has no score: the C compiler");
    tb_assert_contains(run.errors, "planted");
    tb_assert_near(tb_test_tensor(run.folder, "weight").values[0], 6, 0);
}

static void a_prepared_cache_leaves_only_the_spec_to_compile(void **state) {
    (void)state;
    const char *flags = "build/prepared/done"; /* a copy for a card has none */
    if (!tb_test_exists(flags) || *tb_test_read(flags)) skip();
    const char *cache = tb_test_folder();
    TbTestRun run = tb_test_train(TB_ON_CPU, "steps = 1; env = Env('cartpole'); function train() end",
                                  TB_OPTIMISED_C "TABULA_CACHE=%s", cache);
    assert_null(strstr(run.errors, "what all specs share"));
    assert_int_equal(tb_names_in(tb_format("%s/environment", cache)).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(an_edit_compiles_only_the_kernels_that_it_changes),
        TB_TEST_ON_BOTH(each_command_compiles_only_what_it_launches),
        cmocka_unit_test(a_run_outlasts_a_compiler_that_fails_later),
        cmocka_unit_test(a_prepared_cache_leaves_only_the_spec_to_compile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
