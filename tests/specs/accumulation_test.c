/* Accumulating over parts of a minibatch gives the same update in less memory. */
#include "compiler.h"
#include "schemes.h"

static void expect_the_same_update(void **state, const char *overrides) {
    TbTestRun whole = train_briefly(state, SCHEMES, overrides, 2);
    for (int parts = 2; parts <= 4; parts *= 2) {
        TbTestRun split = train_briefly(state, SCHEMES, tb_format("%s accumulate=%d", overrides, parts), 2);
        expect_close_state(split.folder, whole.folder, 1e-5);
        tb_assert_near(tb_test_metric(split.folder, "value_loss").items[1],
                       tb_test_metric(whole.folder, "value_loss").items[1], 1e-5);
    }
}

static void one_two_and_four_parts_give_the_same_weights(void **state) { expect_the_same_update(state, "fresh=true"); }

static void so_they_do_with_priorities_and_phases(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    expect_the_same_update(state, "prioritised=true vtrace=true phasic=true");
}

static void parts_agree_with_the_oracle_unfused(void **state) {
    expect_the_oracle(state, "accumulate=2 prioritised=true", "--no-fuse", 1);
}

/* Of five rows one is left out, one has a gradient of 1 and three have 3. Each is a part of its own. */
static void parts_are_summed_and_then_clipped(void **state) {
    const char *spec = after_a_rollout(
        5, 1,
        "plain, clipped, sgd, clipping = Param{}, Param{}, SGD{ lr = 1 }, SGD{ lr = 1, max_grad_norm = 2 }\n"
        "function train()\n"
        "  for b in rollout():minibatches{ size = 5, accumulate = 5 } do\n"
        "    local mark = b.obs:slice(3, 1)\n"
        "    local counts = mark:gt(amin(mark))\n"
        "    local slope = counts * where(mark:eq(amax(mark)), 1, 3)\n"
        "    sgd:step(sum(plain * slope) / sum(counts))\n"
        "    clipping:step(sum(clipped * slope) / sum(counts))\n"
        "  end\n"
        "end\n");
    const char *run = train_briefly(state, spec, "", 1).folder;
    tb_assert_near(tb_test_tensor(run, "plain").values[0], -2.5, 1e-6);
    tb_assert_near(tb_test_tensor(run, "clipped").values[0], -2, 1e-5);
}

static double scratch_bytes(const char *accumulate, bool no_fuse) {
    const char *overrides[] = {"hidden=256", "envs=1024", "segments=1024", "horizon=64", accumulate};
    TbProgram program =
        tb_compile(
            &(TbCompileOptions){
                .trace = {.spec = SCHEMES, .root = ".", .overrides = overrides, .override_count = TB_COUNT(overrides)},
                .no_fuse = no_fuse})
            .program;
    return (double)(program.plans[no_fuse ? program.plan_count - 1 : 0].arena_bytes - program.shared_bytes);
}

/* The wide network's first plan is a GPU's, and the unfused one's last is the CPU's. */
static void memory_falls(void **state) {
    (void)state;
    assert_true(scratch_bytes("accumulate=4", false) < 0.5 * scratch_bytes("accumulate=1", false));
    assert_true(scratch_bytes("accumulate=4", true) < 0.5 * scratch_bytes("accumulate=1", true));
}

static void mistakes_are_refused(void **state) {
    (void)state;
    expect_refusal(after_a_rollout(
                       6, 2, "function train() for b in rollout():minibatches{ size = 12, accumulate = 4 } do end end"),
                   4, "accumulate = 4 must divide the 6 segments");
    expect_refusal(after_a_rollout(6, 2,
                                   "function train() local r = rollout()\n"
                                   "  for b in r:minibatches{ size = 12, accumulate = 2 } do\n"
                                   "    for c in r:minibatches{ size = 2 } do end end end"),
                   5, "cannot hold another loop");
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(one_two_and_four_parts_give_the_same_weights),
                                       TB_TEST_ON_BOTH(so_they_do_with_priorities_and_phases),
                                       TB_TEST_ON_BOTH(parts_agree_with_the_oracle_unfused),
                                       TB_TEST_ON_BOTH(parts_are_summed_and_then_clipped),
                                       cmocka_unit_test(memory_falls),
                                       cmocka_unit_test(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
