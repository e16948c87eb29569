/* Files as editors save them, and names and paths that look like code, stay text all the way to a checkpoint. */
#include <string.h>
#include <sys/stat.h>

#include "support/harness.h"

static const char NAME[] = "a */ \"b\" \\ ?\?/ $(c) %s caf\xC3\xA9";
static const char SPEC[] = "-- caf\xC3\xA9 \xE2\x86\x92 */\n"
                           "hp = Hyper{ note = [[%1$s]] }\n"
                           "steps, env = 64, Env([[%2$s]])\n"
                           "net = { [ [[%1$s]] ] = Linear(2), int = Linear(1) }\n"
                           "function policy(obs)\n"
                           "  local float, return_ = net[hp.note](obs), net.int(obs)\n"
                           "  return Categorical(concat{ float, 0 }), return_\n"
                           "end\n"
                           "rollout, optimizer = Rollout{ env = env, policy = policy, envs = 4, horizon = 4 }, SGD{}\n"
                           "local ppo = PPO{ rollout = rollout, optimizer = optimizer, epochs = 1 }\n"
                           "function train() metric([[x */ \"y\" \\ %%n]], ppo().reward) end\n";

static const char *as_windows_saves(const char *text) {
    TbText saved = {0};
    tb_print(&saved, "\xEF\xBB\xBF");
    for (; *text; text++) tb_print(&saved, "%s%c", *text == '\n' ? "\r" : "", *text);
    return saved.data;
}

static const char *state_hash(void **state, const char *spec, const char *run) {
    TbTestRun trained = tb_test_tabula(tb_test_device(state), "train '%s' --out '%s'", spec, run);
    tb_assert_status(trained, 0);
    assert_int_equal(tb_test_tensor(run, tb_format("net.%s.weight", NAME)).count, 10);
    assert_int_equal(tb_test_metric(run, "x */ \"y\" \\ %n").count, 4);
    tb_assert_status(tb_test_tabula(tb_test_device(state), "eval '%s' --episodes 2", run), 0);
    return tb_test_string(trained.json, "state_hash");
}

static void awkward_files_train_as_plain_ones_do(void **state) {
    const char *header = tb_test_read("tests/oracle/drift.h");
    const char *plain = state_hash(state, tb_test_spec(tb_format(SPEC, NAME, "env.h"), header), tb_test_path("run"));

    const char *folder = tb_format("%s/my \"runs\" $(x) `y` \\ * ;\xC3\xA9", tb_test_folder());
    assert_int_equal(mkdir(folder, 0700), 0);
    tb_test_write(folder, "it's \"mine\".h", as_windows_saves(tb_format("// \xC3\xA9\n%s", header)));
    const char *spec =
        tb_test_write(folder, "-a \"spec\" *.lua", as_windows_saves(tb_format(SPEC, NAME, "it's \"mine\".h")));
    assert_string_equal(state_hash(state, spec, tb_format("%s/a run", folder)), plain);
}

static void a_mistake_in_such_a_file_has_its_own_line(void **state) {
    (void)state;
    const char *spec = tb_test_spec(as_windows_saves("-- \xC3\xA9\nsteps = 1\nx = Liner(3)\n"), NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "explain %s", spec);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "spec.lua:3: unknown name 'Liner'");
    assert_null(strchr(run.errors, '\r'));
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(awkward_files_train_as_plain_ones_do),
                                       cmocka_unit_test(a_mistake_in_such_a_file_has_its_own_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
