/* What the tests of training schemes share. */
#ifndef TABULA_TEST_SCHEMES_H
#define TABULA_TEST_SCHEMES_H

#include "compare.h"
#include "oracle/oracle.h"

#define SCHEMES "tests/specs/inputs/schemes.lua"

/* `spec` follows a rollout of script.h in which every episode goes on, and whose values are 2, 3, 4 and so on. */
static inline const char *after_a_rollout(int envs, int horizon, const char *spec) {
    return tb_test_spec(tb_format("steps = 1e6 env = Env('env.h')\n"
                                  "rollout = Rollout{ env = env, envs = %d, horizon = %d, policy = function(obs)\n"
                                  "  return Categorical(0 * obs - 1e9 * arange(3)), obs:slice(1, 1) end }\n%s",
                                  envs, horizon, spec),
                        tb_test_read("tests/specs/inputs/script.h"));
}

static inline TbTestRun train_briefly(void **state, const char *spec, const char *words, int iterations) {
    return tb_test_train(tb_test_device(state), spec, "%s --precision fp32 --stop-after %d", words, iterations);
}

static inline void expect_the_oracle(void **state, const char *overrides, const char *flags, int iterations) {
    TbOracle *oracle = tb_oracle_open(SCHEMES, overrides, 1);
    for (int i = 0; i < iterations; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestRun run = train_briefly(state, SCHEMES, tb_format("%s %s", overrides, flags), iterations);
    assert_string_equal(tb_oracle_differences(oracle, run.folder, 1e-4, 3e-6), "");
}

static inline void expect_refusal(const char *spec, int line, const char *cause) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", spec);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, tb_format("spec.lua:%d: ", line));
    tb_assert_contains(run.errors, cause);
}

#endif
