/* How ranks start, stop and fail. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/toolchain.h"
#include "support/harness.h"

static const char SPEC[] = "tests/specs/inputs/resume_lstm.lua envs=256 minibatch=1024 accumulate=2";
static const char MPIRUN[] = "env OMPI_MCA_orte_execute_quiet=1 mpirun --allow-run-as-root --oversubscribe";

static const char *binary(void) {
    static const char *path;
    tb_test_need_ranks(TB_ON_CPU, 2);
    if (path) return path;
    path = tb_test_path("lstm");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s -o %s", SPEC, path), 0);
    return path;
}

static const char *hash_alone(const char *words) {
    TbTestRun run =
        tb_test_run(TB_ON_CPU, "%s train --device cpu --json %s --out %s", binary(), words, tb_test_path("run"));
    return tb_test_string(run.json, "state_hash");
}

static void assert_said_once(TbTestRun run, int status, const char *part) {
    tb_assert_status(run, status);
    tb_assert_contains(run.errors, part);
    assert_null(strstr(strstr(run.errors, part) + 1, part));
}

static void a_count_that_cannot_divide_names_those_that_can(void **state) {
    (void)state;
    const char *folder = tb_test_path("run"), *can = "use 1, 2, 4, 8, 16, 32 or 64";
    assert_said_once(tb_test_run(TB_ON_CPU, "%s train --ranks 3 --out %s", binary(), folder), 2, can);
    assert_said_once(tb_test_run(TB_ON_CPU, "%s -n 3 %s train --out %s", MPIRUN, binary(), folder), 2, can);
    assert_said_once(tb_test_tabula(TB_ON_CPU, "train %s minibatch=32 --ranks 4 --out %s", SPEC, folder), 2,
                     "use 1 or 2\n");
    assert_false(tb_test_exists(folder));
}

static void without_mpi_only_ranks_are_refused(void **state) {
    (void)state;
    const char *words = tb_format("PATH=%s %s train --device cpu --stop-after 1", tb_test_folder(), binary());
    assert_said_once(tb_test_run(TB_ON_CPU, "%s --ranks 2 --out %s", words, tb_test_path("run")), 3, "mpirun");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s --out %s", words, tb_test_path("run")), 0);
}

#define ONE_OF_TWO "SLURM_STEP_NUM_TASKS=2"

static void tasks_that_mpi_did_not_join_are_refused(void **state) {
    (void)state;
    const char *words = tb_format(ONE_OF_TWO " %s train --device cpu --stop-after 1", binary());
    assert_said_once(tb_test_run(TB_ON_CPU, "%s --out %s", words, tb_test_path("run")), 3, "srun --mpi=pmix");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s --ranks 1 --out %s", words, tb_test_path("run")), 0);
}

/* These are the variables of MPICH's launcher, outside a job of Slurm's and inside one. */
static void another_mpis_launcher_is_named(void **state) {
    (void)state;
    const char *words = tb_format("PMI_SIZE=2 PMI_RANK=0 MPI_LOCALNRANKS=2 %s train --device cpu", binary());
    for (int inside = 0; inside < 2; inside++) {
        TbTestRun run = tb_test_run(TB_ON_CPU, "%s %s --out %s", inside ? "SLURM_STEP_NUM_TASKS=1" : "", words,
                                    tb_test_path("run"));
        assert_said_once(run, 3, "MPICH");
        tb_assert_contains(run.errors, "built for Open MPI");
    }
}

static void another_mpis_mpirun_is_passed_over_or_named(void **state) {
    (void)state;
    const char *folder = tb_test_folder();
    const char *words = tb_format("%s train --device cpu --ranks 2 --stop-after 1 --out", binary());
    assert_int_equal(chmod(tb_test_write(folder, "mpirun", "#!/bin/sh\necho HYDRA build details:\n"), 0700), 0);
    TbTestRun run = tb_test_run(TB_ON_CPU, "PATH=%s %s %s", folder, words, tb_test_path("run"));
    assert_said_once(run, 3, "built for Open MPI");
    tb_assert_contains(run.errors, "HYDRA");
    if (!tb_find_program("mpirun.openmpi")) return;
    run = tb_test_run(TB_ON_CPU, "'PATH=%s:%s' %s %s", folder, getenv("PATH"), words, tb_test_path("run"));
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "2 ranks");
}

static TbTestRun train_under_slurm(const char *launcher, const char *words) {
    TbTestRun run = tb_test_run(TB_ON_CPU, "tests/ranks/slurm.sh %s %s %s train --device cpu --json %s --out %s",
                                tb_test_folder(), launcher, binary(), words, tb_test_path("run"));
    if (run.status == 77) skip();
    return run;
}

static void a_real_slurm_starts_ranks_with_pmix_and_is_refused_without(void **state) {
    (void)state;
    tb_test_need_full();
    const char *const ways[][2] = {{"srun --mpi=pmix --kill-on-bad-exit -n 2", ""}, {"salloc -n 2", "--ranks 2"}};
    for (int i = 0; i < TB_COUNT(ways); i++) {
        TbTestRun run = train_under_slurm(ways[i][0], ways[i][1]);
        tb_assert_status(run, 0);
        tb_assert_contains(run.output, "2 ranks");
        assert_string_equal(tb_test_string(run.json, "state_hash"), hash_alone(""));
    }
    for (int i = 0; i < 2; i++) {
        TbTestRun run = train_under_slurm(i ? "srun --mpi=pmi2 -n 2" : "srun -n 2", "");
        tb_assert_status(run, 3);
        tb_assert_contains(run.errors, "built for Open MPI");
        tb_assert_contains(run.errors, "srun --mpi=pmix");
    }
}

static void a_command_typed_into_a_shell_from_srun_runs_alone(void **state) {
    (void)state;
    const char *words = tb_format(ONE_OF_TWO " SLURM_PTY_PORT=1 sh -c '%s train --device cpu --stop-after 1", binary());
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s --out %s </dev/ptmx'", words, tb_test_path("run")), 0);
    /* The tasks of an srun that is typed there inherit the variable. */
    assert_said_once(tb_test_run(TB_ON_CPU, "%s --out %s </dev/null'", words, tb_test_path("run")), 3, "--mpi=pmix");
}

/* A word that puts some lines of shell before the real mpirun. */
static const char *mpirun_after(const char *script) {
    const char *folder = tb_test_folder();
    const char *text =
        tb_format("#!/bin/sh\nPATH=${PATH#*:}\n[ $1 = --version ] || {\n%s\n}\nexec mpirun \"$@\"\n", script);
    assert_int_equal(chmod(tb_test_write(folder, "mpirun", text), 0700), 0);
    return tb_format("'PATH=%s:%s'", folder, getenv("PATH"));
}

/* mpirun gives its ranks a terminal, wherever its own output goes. Version 5 refuses --quiet. */
static void a_log_of_ranks_is_plain_lines_with_any_open_mpi(void **state) {
    (void)state;
    TbTestRun run =
        tb_test_run(TB_ON_CPU, "%s %s train --device cpu --ranks 2 --out %s",
                    mpirun_after("case \"$*\" in *--quiet*) exit 213; esac"), binary(), tb_test_path("run"));
    tb_assert_status(run, 0);
    tb_assert_contains(run.output, "100%");
    assert_null(strpbrk(run.output, "\r\033"));
}

/* A file stands in for the other mpirun, which removes the folder that Open MPI 4's jobs share while this one makes it.
 */
static void a_run_shares_no_folder_with_another_mpirun(void **state) {
    (void)state;
    const char *path = mpirun_after("touch $TMPDIR/ompi.$(uname -n | cut -d. -f1).$(id -u)");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s %s train --device cpu --ranks 2 --stop-after 0 --out %s", path,
                                 binary(), tb_test_path("run")),
                     0);
    assert_string_equal(tb_test_run(TB_ON_CPU, "find %s -mindepth 1 -type d", getenv("TMPDIR")).output, "");
}

static void a_signal_that_mpirun_drops_still_stops_the_run(void **state) {
    (void)state;
    const char *path = mpirun_after("trap 'asked=1' USR1; kill $PPID; until [ \"$asked\" ]; do sleep 0.01; done");
    tb_assert_status(tb_test_run(TB_ON_CPU, "%s %s train --device cpu --ranks 2 --steps 1e9 --out %s", path, binary(),
                                 tb_test_path("run")),
                     128 + SIGTERM);
}

static void ranks_that_differ_are_refused(void **state) {
    (void)state;
    const char *rank = tb_format("-n 1 %s train --device cpu --out %s", binary(), tb_test_path("run"));
    assert_said_once(tb_test_run(TB_ON_CPU, "%s %s lr=0.1 : %s lr=0.2", MPIRUN, rank, rank), 2, "different seeds");
    assert_said_once(tb_test_run(TB_ON_CPU, "%s %s : %s no=1", MPIRUN, rank, rank), 2, "rank 1: ");
}

static TbTestRun interrupt(const char *signal, const char *whom, const char *folder) {
    return tb_test_run(TB_ON_CPU,
                       "tests/ranks/interrupt.sh %s %s %s %s train --device cpu --ranks 2 --steps 1e9 --json", signal,
                       whom, folder, binary());
}

static void a_signal_saves_all_ranks_at_one_iteration(void **state) {
    (void)state;
    signal(SIGHUP, SIG_DFL);
    const struct {
        const char *name, *whom;
        int number;
    } signals[] = {{"INT", "launcher", SIGINT},
                   {"TERM", "launcher", SIGTERM},
                   {"HUP", "launcher", SIGHUP},
                   {"USR1", "rank", SIGUSR1}};
    for (int i = 0; i < TB_COUNT(signals); i++) {
        TbTestRun run = interrupt(signals[i].name, signals[i].whom, tb_test_path("run"));
        tb_assert_status(run, 128 + signals[i].number);
        assert_string_equal(
            tb_test_string(run.json, "state_hash"),
            hash_alone(tb_format("--steps 1e9 --stop-after %.0f", tb_test_number(run.json, "iterations"))));
    }
}

static void a_reader_that_leaves_does_not_end_the_ranks(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    const char *line = tb_format("%s train --device cpu --ranks 2 --steps 100k --out %s 2>&1 | true", binary(), folder);
    tb_assert_status(tb_test_run(TB_ON_CPU, "bash -o pipefail -c '%s'", line), 0);
    tb_assert_near(tb_test_tensor(folder, "run.iteration").values[0], 49, 0);
}

static void when_one_dies_the_others_exit(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    assert_said_once(interrupt("KILL", "rank", folder), 3, "a rank died (Killed)");
    tb_assert_status(interrupt("KILL", "launcher", tb_test_path("run")), 128 + SIGKILL);
}

static void a_gpu_that_fails_ends_every_rank(void **state) {
    (void)state;
    tb_test_need_simulator();
    static const char *const failures[][2] = {{"cuMemAlloc:1", "cuMemAlloc"},
                                              {"ncclCommInitRank:1", "ncclCommInitRank"},
                                              {"cuGraphLaunch:2", "cuGraphLaunch"}};
    const char *rank = tb_format("%s train --device cuda --steps 1e5 --out", binary());
    /* This fills the cache, so that the time limit below is not spent in NVRTC. */
    tb_assert_status(tb_test_run(TB_ON_CUDA, "%s %s --stop-after 0", rank, tb_test_path("run")), 0);
    for (int i = 0; i < TB_COUNT(failures); i++) {
        const char *folder = tb_test_path("run");
        TbTestRun run = tb_test_run(TB_ON_CUDA, "%s -n 1 %s %s : -n 1 env GPUSIM_FAIL=%s %s %s", MPIRUN, rank, folder,
                                    failures[i][0], rank, folder);
        tb_assert_status(run, 3);
        tb_assert_contains(run.errors, failures[i][1]);
    }
    assert_said_once(tb_test_run(TB_ON_CUDA, "GPUSIM_DEVICES=2 %s %s --ranks 4", rank, tb_test_path("run")), 2,
                     "4 ranks are on a machine with 2 GPUs");
}

static void a_run_spans_two_hosts(void **state) {
    (void)state;
    TbTestRun run = tb_test_run(TB_ON_CPU, "tests/ranks/two_hosts.sh %s train --device cpu --json --out %s", binary(),
                                tb_test_path("run"));
    if (run.status == 77) skip();
    tb_assert_status(run, 0);
    assert_string_equal(tb_test_string(run.json, "state_hash"), hash_alone(""));
    tb_assert_contains(run.errors, "crossed: ");
    assert_true(strtod(strstr(run.errors, "crossed: ") + strlen("crossed: "), NULL) > 24 * 2048);
}

/* For the tests that start Open MPI themselves. The daemon of a lone task tidies up after that task has ended. */
static int use_own_temporary_folder(void **state) {
    (void)state;
    return setenv("TMPDIR", tb_test_folder(), true);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_that_cannot_divide_names_those_that_can),
        cmocka_unit_test(without_mpi_only_ranks_are_refused),
        cmocka_unit_test(tasks_that_mpi_did_not_join_are_refused),
        cmocka_unit_test(another_mpis_launcher_is_named),
        cmocka_unit_test(another_mpis_mpirun_is_passed_over_or_named),
        cmocka_unit_test(a_real_slurm_starts_ranks_with_pmix_and_is_refused_without),
        cmocka_unit_test(a_command_typed_into_a_shell_from_srun_runs_alone),
        cmocka_unit_test(a_log_of_ranks_is_plain_lines_with_any_open_mpi),
        cmocka_unit_test(a_run_shares_no_folder_with_another_mpirun),
        cmocka_unit_test(a_signal_that_mpirun_drops_still_stops_the_run),
        cmocka_unit_test(ranks_that_differ_are_refused),
        cmocka_unit_test(a_signal_saves_all_ranks_at_one_iteration),
        cmocka_unit_test(a_reader_that_leaves_does_not_end_the_ranks),
        cmocka_unit_test(when_one_dies_the_others_exit),
        cmocka_unit_test(a_gpu_that_fails_ends_every_rank),
        cmocka_unit_test(a_run_spans_two_hosts),
    };
    for (int i = 0; i < TB_COUNT(tests); i++) tests[i].setup_func = use_own_temporary_folder;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
