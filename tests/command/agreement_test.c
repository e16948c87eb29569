/* What `check` puts down to rounding when it compares the fused and unfused plans, and what it does not. */
#include "command/agreement.h"

#include "support/harness.h"

static const TbBufferDesc ROWS[] = {{.name = "bias", .role = TB_ROLE_PARAMETER, .bytes = 3 * sizeof(float)},
                                    {.name = "moment", .bytes = sizeof(float)}};
static const TbProgram PROGRAM = {.buffers = ROWS, .buffer_count = TB_COUNT(ROWS)};

static const TbTensorFile *state_of(float first, float second, float third, float moment) {
    float *values = TB_NEW(float, 4);
    values[0] = first, values[1] = second, values[2] = third, values[3] = moment;
    TbTensorFile *file = TB_NEW(TbTensorFile, 1);
    *file = (TbTensorFile){.tensors = TB_NEW(TbTensor, 2), .tensor_count = 2};
    for (int i = 0; i < 2; i++) file->tensors[i] = (TbTensor){ROWS[i].name, "F32", .data = (char *)(values + 3 * i)};
    return file;
}

static void only_a_weight_that_a_nudge_moves_may_differ(void **state) {
    (void)state;
    const TbTensorFile *plain = state_of(0, 0, 0, 0), *rounded = state_of(4e-4F, -3e-4F, 0, 0);
    TbRounding *rounding = tb_rounding_new(&PROGRAM);
    assert_true(tb_agreement(rounding, plain, rounded).may_be_rounding);
    tb_rounding_add(rounding, plain, state_of(1, 1, 1, 1)); /* another action was taken */
    assert_false(tb_agreement(rounding, plain, rounded).holds);
    tb_rounding_add(rounding, plain, state_of(-2e-4F, 1e-5F, 1e-7F, 0));
    assert_true(tb_agreement(rounding, plain, rounded).holds);
    assert_false(tb_agreement(rounding, plain, state_of(4e-4F, 0, 2e-4F, 0)).holds);
    assert_false(tb_agreement(rounding, plain, state_of(4e-3F, 0, 0, 0)).holds);
    assert_false(tb_agreement(rounding, plain, state_of(4e-4F, 0, 0, 2e-4F)).holds);
}

/* A softmax ignores a bias that all its logits share, so that one's gradient is 0 but for rounding. */
static void adam_on_a_gradient_of_zero_passes(void **state) {
    (void)state;
    const char *spec =
        tb_test_spec("steps, env, actor, shared = 4096, Env('cartpole'), Linear(3), Param({ 1 }, 0.3)\n"
                     "function policy(obs)\n"
                     "  return Categorical(log_softmax(actor(obs) + shared):slice(1, 2)), 0 * sum(obs, -1)\n"
                     "end\n"
                     "rollout = Rollout{ env = env, policy = policy, envs = 32, horizon = 32 }\n"
                     "train = PPO{ rollout = rollout, optimizer = Adam{ lr = 1e-2 } }\n",
                     NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "check %s", spec);
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "that rounding alone moves as far");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_weight_that_a_nudge_moves_may_differ),
                                       cmocka_unit_test(adam_on_a_gradient_of_zero_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
