/* `tabula check` passes on every spec in specs/, made small. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "files/arrays.h"

/* A spec takes each of these that it declares. A cycle of 2 lets the check's few iterations reach the phase. */
static const char *const SMALL[][2] = {
    {"envs", "16"},           {"horizon", "16"},      {"hidden", "16"},
    {"channels", "4"},        {"layers", "1"},        {"minibatch", "128"},
    {"epochs", "1"},          {"cycle", "2"},         {"aux_epochs", "1"},
    {"aux_minibatch", "256"}, {"total_agents", "16"}, {"batch_size", "32"},
    {"batch", "32"},          {"capacity", "1024"},   {"learning_starts", "16"},
    {"start", "8"},           {"updates", "2"},       {"target_update_interval", "32"},
};

static const char *small_settings(const char *path) {
    const char *first = strstr(tb_test_read(path), "Hyper{"), *words = dataset_for(path);
    if (!first) return words;
    const char *declared = tb_format("%.*s", (int)strcspn(first, "}"), first);
    for (int i = 0; i < TB_COUNT(SMALL); i++)
        if (strstr(declared, tb_format(" %s = ", SMALL[i][0])))
            words = tb_format("%s %s=%s", words, SMALL[i][0], SMALL[i][1]);
    /* Large environments stay large. */
    return strstr(declared, " seats = ") ? tb_format("%s agents=18 seats=36", words) : words;
}

/* Settings that make another program of a spec. */
static const char *const VARIANTS[][2] = {
    {"specs/memory_chain.lua", "core=gru"},
    {"specs/memory_chain.lua", "core=lstm"},
    {"specs/cartpole_dqn.lua", "prioritised=true atoms=11"},
    {"specs/pendulum_td3.lua", "atoms=11"},
};

/* A check compiles several programs, so only these run without --full, and only on the CPU. */
static const char QUICK[] = "specs/cartpole_ppg.lua specs/kuhn.lua";

typedef struct {
    const char *path, *words;
    TbTestDevice device;
} Case;

static void check_passes(void **state) {
    const Case *test = *state;
    if (test->device == TB_ON_CUDA || !strstr(QUICK, test->path)) tb_test_need_full();
    if (strstr(tb_test_read(test->path), "\"gym:")) setenv("TABULA_PYTHON", tb_test_python("gymnasium"), 1);
    TbTestRun run = tb_test_tabula(test->device, "check %s %s %s", test->path, small_settings(test->path), test->words);
    tb_assert_status(run, 0);
    assert_true(json_is_true(json_object_get(run.json, "passed")));
    tb_assert_contains(run.output, "matches finite differences");
}

int main(void) {
    glob_t specs;
    if (glob("specs/{,agents/}*.lua", GLOB_BRACE, NULL, &specs) != 0) return 1;
    int listed = (int)specs.gl_pathc, count = 2 * (listed + TB_COUNT(VARIANTS));
    Case cases[count];
    struct CMUnitTest tests[count];
    for (int i = 0; i < count; i++) {
        int variant = i / 2 - listed;
        const char *path = variant < 0 ? specs.gl_pathv[i / 2] : VARIANTS[variant][0];
        cases[i] = (Case){path, variant < 0 ? "" : VARIANTS[variant][1], i % 2 ? TB_ON_CUDA : TB_ON_CPU};
        const char *name = tb_format("%s %s (%s)", path, cases[i].words, i % 2 ? "cuda" : "cpu");
        tests[i] = (struct CMUnitTest){name, check_passes, NULL, NULL, &cases[i]};
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    globfree(&specs);
    return failures;
}
