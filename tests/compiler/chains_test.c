/* A chain of matmuls that is reordered keeps its values and gradients, and loses its wide product. */
#include "oracle/oracle.h"
#include "support/harness.h"

/* `apart` hides the first product from the second, by a factor that is 1 only at run time. */
static const char SPEC[] = "hp = Hyper{ apart = false, bias = false, inner = 32, outputs = 9, copies = 1 }\n"
                           "steps = 1000\n"
                           "env = Env('cartpole')\n"
                           "one = Var({}, 1)\n"
                           "first, second = Linear(hp.inner, { bias = hp.bias }), Linear(hp.outputs)\n"
                           "plain = Param({ hp.inner, hp.outputs }, uniform(-1, 1))\n"
                           "actor, critic = Actor(env), Linear(1)\n"
                           "function policy(obs)\n"
                           "  local parts = {}\n"
                           "  for i = 1, 2 * hp.copies do parts[i] = obs ^ (2 - i % 2) end\n"
                           "  local wide = first(concat(parts):reshape(2, -1))\n"
                           "  if hp.apart then wide = wide * one end\n"
                           "  local h = tanh(second(wide) + wide:matmul(plain)):reshape(-1)\n"
                           "  return actor(h), critic(h) + wide:reshape(-1):sum(-1)\n"
                           "end\n"
                           "optimizer = SGD{ lr = 0.1 }\n"
                           "rollout = Rollout{ env = env, policy = policy, envs = 6, horizon = 5 }\n"
                           "train = PPO{ rollout = rollout, optimizer = optimizer, minibatch = 15, epochs = 1 }\n";

static TbOracle *trained(const char *spec, const char *overrides) {
    TbOracle *oracle = tb_oracle_open(spec, overrides, 1);
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    return oracle;
}

/* Those with rows that sum over the inner width, and that something needs. */
static int wide_products(const TbOracle *oracle, int inner) {
    int count = 0;
    tb_simplify(oracle->graph);
    TB_EACH(block, oracle->graph->blocks)
        TB_EACH(node, block->nodes) count += node->op == TB_OP_MATMUL && node->domain && node->k == inner;
    return count;
}

static void reordering_changes_no_weight(void **state) {
    (void)state;
    static const char *const names[] = {"first.weight", "second.weight", "second.bias", "plain", "first.bias"};
    const char *spec = tb_test_spec(SPEC, NULL);
    for (int bias = 0; bias < 2; bias++) {
        const char *words = bias ? "bias=true" : "bias=false";
        const TbOracle *joined = trained(spec, words), *apart = trained(spec, tb_format("%s apart=true", words));
        for (int i = 0; i < TB_COUNT(names) - !bias; i++) {
            const TbOracleVar *got = tb_oracle_var(joined, names[i]), *expected = tb_oracle_var(apart, names[i]);
            for (size_t j = 0; j < got->count; j++) tb_assert_near(got->values[j], expected->values[j], 1e-12);
        }
        assert_int_equal(wide_products(joined, 32), 0);
        assert_true(wide_products(apart, 32) > 0);
    }
}

static void a_small_saving_is_not_taken(void **state) {
    (void)state;
    assert_true(wide_products(trained(tb_test_spec(SPEC, NULL), "inner=31"), 31) > 0);
}

/* 64 inputs become 128, or a width that is padded to that. That is enough if a row saves 65,536 multiplications. */
static void a_large_saving_is_taken_at_half(void **state) {
    (void)state;
    const char *spec = tb_test_spec(SPEC, NULL);
    assert_int_equal(wide_products(trained(spec, "copies=16 inner=128 outputs=1024"), 128), 0);
    assert_true(wide_products(trained(spec, "copies=16 inner=128 outputs=1023"), 128) > 0);
    assert_int_equal(wide_products(trained(spec, "copies=16 inner=97 outputs=1100"), 97), 0);
    assert_true(wide_products(trained(spec, "copies=16 inner=96 outputs=2100"), 96) > 0);
}

static void kernels_agree_with_the_chain_as_written(void **state) {
    const char *spec = tb_test_spec(SPEC, NULL);
    TbTestRun run = tb_test_train(tb_test_device(state), spec, "bias=true --precision fp32 --stop-after 1");
    const TbOracleVar *expected = tb_oracle_var(trained(spec, "bias=true apart=true"), "first.weight");
    TbTestTensor got = tb_test_tensor(run.folder, "first.weight");
    for (size_t i = 0; i < expected->count; i++) tb_assert_near(got.values[i], expected->values[i], 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reordering_changes_no_weight), cmocka_unit_test(a_small_saving_is_not_taken),
        cmocka_unit_test(a_large_saving_is_taken_at_half), TB_TEST_ON_BOTH(kernels_agree_with_the_chain_as_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
