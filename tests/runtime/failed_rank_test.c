/* A call of the driver or of NCCL fails in one of two ranks. */
#include "failed_calls.h"

/* ncclCommAbort is left out, as only a run that has already failed calls it. */
static const char *const NCCL_CALLS[] = {"ncclGetVersion",        "ncclGetUniqueId", "ncclCommInitRank",
                                         "ncclGroupStart",        "ncclAllReduce",   "ncclGroupEnd",
                                         "ncclCommGetAsyncError", "ncclCommDestroy"};

static const char *binary_for_two_ranks(void) {
    tb_test_need_simulator();
    tb_test_need_ranks(TB_ON_CUDA, 2);
    const char *binary = tb_test_path("binary"), *small = "envs=64 horizon=4 hidden=8 minibatch=256 epochs=1";
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build specs/cartpole.lua %s -o %s", small, binary), 0);
    tb_assert_status(
        tb_test_run(TB_ON_CUDA, "%s train --device cuda --stop-after 1 --out %s", binary, tb_test_path("run")), 0);
    return binary;
}

/* A rank may be killed before it reports, so leaks are read from what the simulator says. mpirun is told not to
 * linger over the kill. */
static bool fails_cleanly_in_rank(const char *binary, const char *call, int use, int rank) {
    TbTestRun run = tb_test_run(TB_ON_CUDA,
                                "env OMPI_MCA_odls_base_sigkill_timeout=0 GPUSIM_FAIL=%s:%d@%d %s train --device cuda "
                                "--ranks 2 --stop-after 1 --out %s",
                                call, use, rank, binary, tb_test_path("run"));
    bool reached = expect_named_if_reached(run, call);
    if (strstr(run.errors, "GPUSIM_TIMEOUT")) fail_msg("%s hung:\n%s", run.command, run.errors);
    if (strstr(run.errors, "leaked") && !(reached && releases(call)))
        fail_msg("%s leaked:\n%s", run.command, run.errors);
    return reached;
}

static void a_failure_in_one_rank_ends_both_and_is_named(void **state) {
    (void)state;
    const char *binary = binary_for_two_ranks();
    for (int i = 0; i < TB_COUNT(NCCL_CALLS); i++)
        assert_true(fails_cleanly_in_rank(binary, NCCL_CALLS[i], 1, !strstr(NCCL_CALLS[i], "UniqueId")));
    for (int i = 0; i < TB_COUNT(CALLS); i++)
        if (is_for_ranks(CALLS[i]) || strstr(CALLS[i], "EndCapture"))
            assert_true(fails_cleanly_in_rank(binary, CALLS[i], 1, 1));
}

static void every_failed_call_of_either_rank_ends_both(void **state) {
    (void)state;
    tb_test_need_full();
    const char *binary = binary_for_two_ranks();
    for (int i = 0; i < TB_COUNT(NCCL_CALLS) + TB_COUNT(CALLS); i++) {
        const char *call = i < TB_COUNT(NCCL_CALLS) ? NCCL_CALLS[i] : CALLS[i - TB_COUNT(NCCL_CALLS)];
        for (int rank = 0; rank < 2; rank++)
            for (int use = 1; fails_cleanly_in_rank(binary, call, use, rank);) use++;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_failure_in_one_rank_ends_both_and_is_named),
                                       cmocka_unit_test(every_failed_call_of_either_rank_ends_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
