/* require: Lua modules beside a spec, and what a run or a sweep keeps of them. */
#include <sys/stat.h>

#include "support/forge.h"

static const char SPEC[] = "hp = Hyper{ rate = 1.0 }\n"
                           "sweep = { rate = Uniform(0.5, 2) }\n"
                           "steps, env = 16, Env('cartpole')\n"
                           "local nets = require('nets')\n"
                           "heads = require('lib.heads')\n"
                           "function policy(obs) return heads.actor(nets.body(obs)), 0 end\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                           "function train() rollout(); require('nets').count() end\n";

static const char NETS[] = "local nets = { body = freeze(Sequential{ Linear(2) }) }\n"
                           "local total = Var({})\n"
                           "function nets.count() total:set(total + %d * hp.rate) end\n"
                           "return nets\n";

static const char *project(int gain) {
    const char *folder = tb_test_folder();
    assert_int_equal(mkdir(tb_format("%s/lib", folder), 0777), 0);
    tb_test_write(folder, "pole.lua", SPEC);
    tb_test_write(folder, "nets.lua", tb_format(NETS, gain));
    tb_test_write(folder, "lib/heads.lua", "assert(... == 'lib.heads')\nreturn { actor = freeze(Actor(env)) }\n");
    return folder;
}

static double total_of(const char *run) { return tb_test_tensor(run, "nets.total").values[0]; }

static TbTestRun succeed(const char *words) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s", words);
    tb_assert_status(run, 0);
    return run;
}

static void a_run_outlives_its_modules(void **state) {
    (void)state;
    const char *folder = project(3);
    const char *run = tb_test_train(TB_ON_CPU, tb_format("%s/pole.lua", folder), "--stop-after 1").folder;
    assert_int_equal(tb_test_tensor(run, "nets.body.1.weight").count, 8);
    assert_int_equal(tb_test_tensor(run, "heads.actor.weight").count, 4);
    tb_assert_near(total_of(run), 3, 0);
    double score = tb_test_number(succeed(tb_format("eval %s --episodes 4", run)).json, "mean_return");

    /* An edit is noticed, and the checkpoint from before it still plays by the old text. */
    tb_test_write(folder, "nets.lua", tb_format(NETS, 5));
    TbTestRun resumed = succeed(tb_format("train %s/pole.lua --out %s --resume --stop-after 2", folder, run));
    tb_assert_contains(resumed.errors, "files.json has changed");
    tb_assert_near(total_of(run), 8, 0);
    unlink(tb_format("%s/nets.lua", folder));
    succeed(tb_format("train %s/pole.lua --out %s --resume --stop-after 3", folder, run));
    tb_folder_remove(folder);
    TbTestRun early = succeed(tb_format("eval %s/checkpoints/00000001.safetensors --episodes 4", run));
    tb_assert_near(tb_test_number(early.json, "mean_return"), score, 0);
    succeed(tb_format("export %s -o %s", run, tb_test_path("policy.onnx")));
    succeed(tb_format("train %s/spec.lua --out %s --resume", run, run));
    tb_assert_near(total_of(run), 18, 0);
}

static void a_sweep_keeps_the_modules_that_it_began_with(void **state) {
    (void)state;
    const char *folder = project(3), *out = tb_test_path("sweep");
    const char *command = tb_format("train %s/pole.lua --out %s --jobs 1 --seeds", folder, out);
    succeed(tb_format("%s 1", command));
    tb_test_write(folder, "nets.lua", "error('edited')");
    tb_folder_remove(tb_format("%s/lib", folder));
    succeed(tb_format("%s 1-2 --resume", command));
    tb_assert_near(total_of(tb_format("%s/seed-2", out)), 12, 0);
}

static TbTestRun refused(const char *command, const char *spec, const char *module) {
    const char *folder = tb_test_folder();
    tb_test_write(folder, "a.lua", module);
    tb_test_write(folder, "b.lua", "\nreturn require('a')");
    const char *path = tb_test_write(folder, "pole.lua", tb_format("steps = 1\n%s\n", spec));
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "%s %s --out %s", command, path, tb_test_path("out"));
    tb_assert_status(run, 2);
    return run;
}

static void mistakes_name_their_file_and_line(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"require('a')", "\nx = = 1", "/a.lua:2: unexpected symbol"},
        {"require('a')", "#!/bin/lua\r\n\r\nx = Linaer(3)\r\n", "/a.lua:3: unknown name 'Linaer'"},
        {"require('a')", "\xEF\xBB\xBFy = io.open('f')", "/a.lua:1: unknown name 'io'"},
        {"require('a')", "x = core", "/a.lua:1: unknown name 'core'"},
        {"require('a')", "\nerror('no good')", "/a.lua:2: no good"},
        {"require('a')", "x = Var({})\nif x:gt(0) then end", "/a.lua:2: `x:gt(0)` is a traced value"},
        {"require('a')", "t = {}\nwhile true do t[#t + 1] = ('x'):rep(1 << 30) end", "/a.lua:2: the spec needs more"},
        {"require('a')\nx = nil + 1", "return 1", "/pole.lua:3: attempt to perform arithmetic"},
        {"f = require('a')\nfunction train() f(arange(2)); f(arange(3)) end", "\nreturn Linear(1)",
         "/pole.lua:3: the Linear of line 2 of a.lua takes 2 inputs"},
        {"train = require('a')", "return function()\n  local v = Var({})\nend", "/a.lua:2: a variable made here"},
        {"require('a')", "require('b')", "/b.lua:2: modules cannot require each other: a requires b requires a"},
        {"require('a')", "require('pole')", "the spec requires a requires pole"},
        {"require('../a')", "", "/pole.lua:2: require takes a module in the spec's folder or below it"},
        {"require('/a')", "", "in the spec's folder or below it"},
        {"require('lib/../../a')", "", "in the spec's folder or below it"},
        {"require('a.lua')", "", "without its extension, as in require(\"a\")"},
        {"require('rl.batch')", "", "/pole.lua:2: require takes a module beside the spec, and there is no "},
        {"require('a', 'b')", "", "require takes one name"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++)
        tb_assert_contains(refused("gen", cases[i][0], cases[i][1]).errors, cases[i][2]);
    const char *module = "v = Var({}, 7)\nreturn function()\n  metric('x', sum(one_hot(v, 3)))\nend";
    tb_assert_contains(refused("train", "train = require('a')", module).errors, "a.lua:3: the index 7 is out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_outlives_its_modules),
                                       cmocka_unit_test(a_sweep_keeps_the_modules_that_it_began_with),
                                       cmocka_unit_test(mistakes_name_their_file_and_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
