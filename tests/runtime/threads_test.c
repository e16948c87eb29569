/* The thread pool, and how many threads the machine allows. */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <tabula/files.h>
#include <tabula/host.h>

#include "base/thread_pool.h"
#include "device/pace.h"
#include "support/toy.h"

enum { MOST_TASKS = 37, MOST_THREADS = 5 };

/* Plain integers, so that a missing ordering is a race that ThreadSanitizer sees. */
typedef struct {
    int runs[MOST_TASKS];
    int by_thread[MOST_THREADS];
} Counts;

static void count_run(void *context, int task, int thread) {
    Counts *counts = context;
    counts->runs[task]++;
    counts->by_thread[thread]++;
}

static void launch_many(int threads, bool spin) {
    TbThreadPool *pool = NULL;
    TbError error;
    tb_assert_ok(tb_thread_pool_open(threads, spin, &pool, &error));
    for (int launch = 0; launch < 5000; launch++) {
        Counts counts = {0};
        int tasks = launch * 7 % (MOST_TASKS + 1), total = 0;
        if (launch % 1000 == 0) usleep(2000); /* long enough for the workers to fall asleep */
        tb_thread_pool_run(pool, count_run, &counts, tasks);
        for (int task = 0; task < MOST_TASKS; task++) assert_int_equal(counts.runs[task], task < tasks);
        for (int thread = 0; thread < threads; thread++) total += counts.by_thread[thread];
        assert_int_equal(total, tasks);
        if (tasks == 1) assert_int_equal(counts.by_thread[0], 1);
    }
    tb_thread_pool_close(pool);
}

static void every_task_runs_once(void **state) {
    (void)state;
    launch_many(1, true);
    launch_many(2, true);
    launch_many(MOST_THREADS, true);
    launch_many(MOST_THREADS, false);
}

/* The share of a second's iterations that ran alone, if they take so long each way. */
static double share_alone(TbPace *pace, double *now, int launches, double shared, double alone) {
    int iterations = 0, lone = 0;
    for (double end = *now + 1; *now < end; iterations++) {
        tb_pace(pace, *now);
        pace->launches += launches;
        lone += pace->alone;
        *now += pace->alone ? alone : shared;
    }
    return (double)lone / iterations;
}

static void threads_are_used_while_they_pay(void **state) {
    (void)state;
    TbPace pace = {0};
    double now = 100;
    assert_true(share_alone(&pace, &now, 10, 1e-4, 2e-4) < 0.03);
    assert_true(share_alone(&pace, &now, 10, 2e-4, 1e-4) > 0.9);
    assert_true(share_alone(&pace, &now, 10, 5e-3, 1e-2) < 0.1);
    assert_true(share_alone(&pace, &now, 10, 5e-3, 1e-2) == 0);
}

/* A trial is then a whole iteration, and one that goes badly puts the next off for longer. */
static void a_long_iteration_may_be_of_brief_launches(void **state) {
    (void)state;
    double now = 100;
    assert_true(share_alone(&(TbPace){0}, &now, 2000, 2e-2, 1e-2) > 0.9);
    assert_true(share_alone(&(TbPace){0}, &now, 2000, 5e-3, 5e-2) < 0.01);
}

static void meet(void *context, int task, int thread) {
    (void)task, (void)thread;
    pthread_barrier_wait(context);
}

/* The tasks can finish only if each has a thread of its own. */
static void sleeping_threads_all_wake(void **state) {
    (void)state;
    TbThreadPool *pool = NULL;
    TbError error;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, MOST_THREADS);
    tb_assert_ok(tb_thread_pool_open(MOST_THREADS, false, &pool, &error));
    for (int launch = 0; launch < 200; launch++) tb_thread_pool_run(pool, meet, &barrier, MOST_THREADS);
    tb_thread_pool_close(pool);
    pthread_barrier_destroy(&barrier);
}

static void affinity_limits_the_threads(void **state) {
    (void)state;
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    int cpus = tb_host_cpus();
    sched_setaffinity(0, sizeof before, &before);
    assert_int_equal(cpus, 1);
}

static void put_limit(const char *mount, const char *group, const char *name, const char *text) {
    TbError error;
    tb_assert_ok(tb_folder_make(tb_format("%s/%s", mount, group), &error));
    tb_test_write(tb_format("%s/%s", mount, group), name, text);
}

static void the_tightest_cgroup_wins(void **state) {
    (void)state;
    const char *mount = tb_test_folder();
    put_limit(mount, "job/step", "cpu.max", "max 100000\n");
    put_limit(mount, "job/step", "memory.max", "1000\n");
    put_limit(mount, "job", "cpu.max", "250000 100000\n");
    put_limit(mount, "job", "memory.max", "max\n");
    TbLimits limits = tb_cgroup_limits(mount, "0::/job/step\n");
    tb_assert_near(limits.cpus, 2.5, 0);
    tb_assert_near(limits.bytes, 1000, 0);
    assert_true(isinf(tb_cgroup_limits(mount, "0::/other\n").cpus));

    /* Version 1, as a container sees it: its own group is the root of the mount. */
    put_limit(mount, "cpu,cpuacct", "cpu.cfs_quota_us", "50000\n");
    put_limit(mount, "cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
    put_limit(mount, "memory", "memory.limit_in_bytes", "2000\n");
    const char *membership = "9:name=systemd:/\n4:memory:/box/1\n1:cpu,cpuacct:/box/1";
    tb_assert_near(tb_cgroup_limits(mount, membership).cpus, 0.5, 0);
    tb_assert_near(tb_cgroup_limits(mount, membership).bytes, 2000, 0);
    put_limit(mount, "cpu,cpuacct", "cpu.cfs_quota_us", "-1\n");
    assert_true(isinf(tb_cgroup_limits(mount, membership).cpus));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_task_runs_once),
                                       cmocka_unit_test(sleeping_threads_all_wake),
                                       cmocka_unit_test(threads_are_used_while_they_pay),
                                       cmocka_unit_test(a_long_iteration_may_be_of_brief_launches),
                                       cmocka_unit_test(affinity_limits_the_threads),
                                       cmocka_unit_test(the_tightest_cgroup_wins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
