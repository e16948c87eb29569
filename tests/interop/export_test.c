/* The real onnxruntime and safetensors packages, and a C compiler, replay a rollout from what `tabula export` wrote. */
#include <string.h>

#include "support/harness.h"

static TbTestRun train(const char *kind) {
    return tb_test_train(TB_ON_CPU, "tests/interop/policies.lua", "kind=%s gain=1.25 %s", kind, "--checkpoint-every 1");
}

static json_t *replay(const char *kind) {
    const char *python = tb_test_python("onnx onnxruntime safetensors"), *run = train(kind).folder,
               *folder = tb_test_folder();
    const char *before = tb_format("%s/checkpoints/00000002.safetensors", run);
    static const char *const files[] = {"policy.onnx", "policy.h --format c", "policy.safetensors"};
    for (int i = 0; i < TB_COUNT(files); i++)
        tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/%s", before, folder, files[i]), 0);
    TbTestRun replayed = tb_test_run(TB_ON_CPU, "%s tests/interop/replay_export.py %s %s/latest.safetensors %s", python,
                                     before, run, folder);
    tb_assert_status(replayed, 0);
    return replayed.json;
}

static json_t *expect_the_trainer(const char *kind, int states) {
    json_t *results = replay(kind);
    tb_assert_near(tb_test_number(results, "onnx"), 0, 1e-5);
    tb_assert_near(tb_test_number(results, "c"), 0, 1e-5);
    tb_assert_near(tb_test_number(results, "states"), states, 0);
    assert_true(tb_test_number(results, "resets") >= 4);
    tb_assert_near(tb_test_number(results, "between"), 0, 1e-5);
    return results;
}

static int count_of(const json_t *results, const char *operator) {
    return (int)json_integer_value(json_object_get(json_object_get(results, "operators"), operator));
}

static void a_mingru_matches_the_trainer(void **state) {
    (void)state;
    expect_the_trainer("mingru", 2);
    expect_the_trainer("chained", 1);
}

static void an_lstm_keeps_its_normaliser(void **state) {
    (void)state;
    const char *weights = tb_test_string(expect_the_trainer("lstm", 3), "weights");
    tb_assert_contains(weights, "actor.bias actor.log_sigma actor.weight body.1.mean body.1.variance body.3.bias");
    assert_null(strstr(weights, "optimizer"));
}

static void convolutions_become_conv_nodes(void **state) {
    (void)state;
    json_t *results = expect_the_trainer("convolutional", 0);
    assert_int_equal(count_of(results, "Conv"), 8);
    assert_int_equal(count_of(results, "Clip"), 1);
    assert_int_equal(count_of(results, "MaxPool"), 3);
    assert_int_equal(count_of(results, "AveragePool"), 2);
    assert_string_equal(tb_test_string(results, "inputs"), "obs legal"); /* and no noise for the Dropout */
}

static void windows_of_steps_match_the_trainer(void **state) { (void)state, expect_the_trainer("temporal", 8); }
static void a_layer_of_the_users_matches_the_trainer(void **state) { (void)state, expect_the_trainer("own", 3); }
static void embeddings_and_attention_match_the_trainer(void **state) { (void)state, expect_the_trainer("tokens", 0); }

static void draws_inside_a_policy_become_an_input(void **state) {
    (void)state;
    json_t *results = replay("noisy");
    tb_assert_near(tb_test_number(results, "between"), 0, 1e-5);
    assert_true(tb_test_number(results, "onnx") > 0.1);
}

static void all_agents_becomes_messages(void **state) {
    (void)state;
    const char *python = tb_test_python("onnxruntime safetensors"), *model = tb_test_path("policy.onnx"),
               *header = tb_test_path("policy.h");
    const char *spec = "steps, env = 8, Env('plates')\n"
                       "speak, actor, critic, kept = Linear(3), Actor(env), Linear(1), Archive(1)\n"
                       "function policy(obs, step)\n"
                       "  local heard = flatten(all_agents(speak(obs))) + step.seat\n"
                       "  return actor(heard), critic(heard)\n"
                       "end\n"
                       "rollout = Rollout{ env = env, policy = policy, envs = 4, horizon = 1 }\n"
                       "function train() local r = rollout() kept:add(r, { obs = r.obs, value = r.value }) end\n";
    const char *run = tb_test_train(TB_ON_CPU, spec, "%s", "").folder;
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s", run, model), 0);
    TbTestRun talk =
        tb_test_run(TB_ON_CPU, "%s tests/interop/replay_messages.py %s/latest.safetensors %s", python, run, model);
    tb_assert_status(talk, 0);
    tb_assert_near(tb_test_number(talk.json, "miss"), 0, 1e-5);

    /* A central critic is left out, so that an agent can act alone. */
    run =
        tb_test_train(TB_ON_CPU, "specs/agents/mappo.lua", "%s", "envs=4 hidden=4 minibatch=64 --stop-after 1").folder;
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s", run, header), 0);
    tb_assert_contains(tb_test_read(header), "logits");
    assert_null(strstr(tb_test_read(header), "all_agents"));
}

static void a_mask_refuses_fast_math(void **state) {
    (void)state;
    const char *header = tb_test_path("policy.h");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s --format c", train("mingru").folder, header), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cc -fsyntax-only %s", header), 0);
    tb_assert_contains(tb_test_run(TB_ON_CPU, "cc -fsyntax-only -ffast-math %s", header).errors, "needs infinities");
}

static void expect_refusal(const char *words, const char *cause) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "export %s", words);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, cause);
}

static void mistakes_are_named_and_harm_no_run(void **state) {
    (void)state;
    const char *run = train("mingru").folder, *out = tb_test_path("policy.onnx");
    expect_refusal(tb_format("%s -o %s.pt", run, out), "add --format");
    expect_refusal(tb_format("%s -o %s --format torch", run, out), "not 'torch'");
    expect_refusal(tb_format("%s -o %s/latest.safetensors", run, run), "would replace part of a run");
    expect_refusal(tb_format("%s -o %s/env.h", run, run), "would replace part of a run");
    expect_refusal(tb_format("%s -o %s/spec.lua --format c", run, run), "would replace part of a run");
    const char *apart = tb_test_path("apart.safetensors");
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s/latest.safetensors %s", run, apart), 0);
    expect_refusal(tb_format("%s -o %s", run, apart), "would replace part of a run");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s/policy.safetensors", run, run), 0);
    expect_refusal(tb_format("%s/absent -o %s", run, out), "cannot read");
    char *spec = tb_format("%s", tb_test_read(tb_format("%s/spec.lua", run)));
    strstr(spec, "Stack(2")[strlen("Stack(")] = '3';
    tb_test_write(run, "spec.lua", spec);
    tb_assert_status(tb_test_run(TB_ON_CPU, "rm -r %s/.sources", run), 0);
    expect_refusal(tb_format("%s -o %s", run, out), "was made by another spec.lua");
    assert_false(tb_test_exists(out));

    run = tb_test_train(TB_ON_CPU, "steps, w, o = 1, Param(2, 1), SGD{ lr = 1 } function train() o:step(sum(w)) end",
                        "%s", "")
              .folder;
    expect_refusal(tb_format("%s -o %s", run, out), "it has no policy");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "export %s -o %s --format safetensors", run, out), 0);
    tb_assert_near(tb_test_tensor(out, "w").values[1], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mingru_matches_the_trainer),
        cmocka_unit_test(a_mask_refuses_fast_math),
        cmocka_unit_test(an_lstm_keeps_its_normaliser),
        cmocka_unit_test(convolutions_become_conv_nodes),
        cmocka_unit_test(windows_of_steps_match_the_trainer),
        cmocka_unit_test(a_layer_of_the_users_matches_the_trainer),
        cmocka_unit_test(embeddings_and_attention_match_the_trainer),
        cmocka_unit_test(draws_inside_a_policy_become_an_input),
        cmocka_unit_test(all_agents_becomes_messages),
        cmocka_unit_test(mistakes_are_named_and_harm_no_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
