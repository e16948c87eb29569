/* The thread pool. A launch waits for its tasks, not for its threads, so one that is asleep or preempted while idle
 * delays nothing.
 *
 * Thread i has tasks i, i + threads and so on, and takes others' only when it has done its own. So a task mostly finds
 * its data in the cache where the launch before left it, and claiming one costs no other core's line. */
#include "thread_pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <tabula/host.h>

#include "thread.h"
#include "watch.h"

enum { CACHE_LINE = 128, PAUSES_PER_CLOCK_READ = 32 };

/* Waking a sleeper takes tens of microseconds, so spinning must outlast an ordinary one-task launch. Most of that
 * time is spent yielding, in case another process wants the core. */
static const double YIELD_AFTER_SECONDS = 20e-6, SLEEP_AFTER_SECONDS = 500e-6;

/* A counter that threads can wait on. */
typedef struct {
    alignas(CACHE_LINE) atomic_uint value;
    atomic_int sleepers;
} Signal;

typedef struct {
    /* Its share of the launch's tasks in the high half, and how many are claimed in the low. A claim that succeeds
     * holds the launch open, so `task` and `context` cannot change under the claimant, however late it came. */
    alignas(CACHE_LINE) _Atomic uint64_t ticket;
    TbThreadPool *pool;
    pthread_t thread;
    int index;
} Worker;

struct TbThreadPool {
    alignas(CACHE_LINE) TbTask *task;
    void *context;
    atomic_uint unfinished;
    Signal started, finished; /* each counts launches */
    alignas(CACHE_LINE) atomic_bool closing;
    bool spin;
    int threads, running; /* the caller is among both */
    Worker *workers;
    TbWatchedRun *run; /* of the thread that opened it */
};

static void pause_briefly(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool spin_for_change(Signal *signal, unsigned seen) {
    double start = 0;
    for (;;) {
        for (int i = 0; i < PAUSES_PER_CLOCK_READ; i++) {
            if (atomic_load(&signal->value) != seen) return true;
            pause_briefly();
        }
        double now = tb_now();
        if (start == 0) start = now;
        if (now - start > SLEEP_AFTER_SECONDS) return false;
        if (now - start > YIELD_AFTER_SECONDS) sched_yield();
    }
}

static void await_change(Signal *signal, unsigned seen, bool spin) {
    if (spin && spin_for_change(signal, seen)) return;
    atomic_fetch_add(&signal->sleepers, 1);
    while (atomic_load(&signal->value) == seen)
        syscall(SYS_futex, &signal->value, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
    atomic_fetch_sub(&signal->sleepers, 1);
}

static void announce(Signal *signal, int most_woken) {
    atomic_fetch_add(&signal->value, 1);
    if (atomic_load(&signal->sleepers) > 0)
        syscall(SYS_futex, &signal->value, FUTEX_WAKE_PRIVATE, most_woken, NULL, NULL, 0);
}

static bool has_task(uint64_t ticket) { return (uint32_t)ticket < ticket >> 32; }

/* Runs what is left of one thread's share, and says whether that finished the launch. */
static bool run_share(TbThreadPool *pool, int owner, int thread) {
    _Atomic uint64_t *claims = &pool->workers[owner].ticket;
    unsigned done = 0;
    for (; has_task(atomic_load(claims)); done++) {
        uint64_t ticket = atomic_fetch_add(claims, 1);
        if (!has_task(ticket)) break;
        pool->task(pool->context, owner + (int)(uint32_t)ticket * pool->threads, thread);
    }
    return done > 0 && atomic_fetch_sub(&pool->unfinished, done) == done;
}

/* Likewise for every share, its own first. */
static bool run_tasks(TbThreadPool *pool, int thread) {
    for (int i = 0; i < pool->threads && (i < 2 || atomic_load(&pool->unfinished)); i++)
        if (run_share(pool, (thread + i) % pool->threads, thread)) return true;
    return false;
}

static void *work(void *argument) {
    const Worker *worker = argument;
    TbThreadPool *pool = worker->pool;
    TbWatched watched;
    tb_watch_join(&watched);
    tb_watch_serve(pool->run);
    for (;;) {
        unsigned seen = atomic_load(&pool->started.value);
        if (atomic_load(&pool->closing)) break;
        if (run_tasks(pool, worker->index)) announce(&pool->finished, 1);
        await_change(&pool->started, seen, pool->spin);
    }
    tb_watch_leave(&watched);
    return NULL;
}

void tb_thread_pool_run(TbThreadPool *pool, TbTask *task, void *context, int count) {
    if (count <= 1 || pool->threads == 1) {
        for (int i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    unsigned seen = atomic_load(&pool->finished.value);
    pool->task = task;
    pool->context = context;
    atomic_store_explicit(&pool->unfinished, (unsigned)count, memory_order_relaxed);
    for (int i = 0; i < pool->threads && i < count; i++) {
        uint64_t share = (uint64_t)((count - 1 - i) / pool->threads) + 1;
        atomic_store_explicit(&pool->workers[i].ticket, share << 32, memory_order_release);
    }
    announce(&pool->started, count - 1);
    if (!run_tasks(pool, 0)) await_change(&pool->finished, seen, pool->spin);
}

TbStatus tb_thread_pool_open(int threads, bool spin, TbThreadPool **opened, TbError *error) {
    TbThreadPool *pool = aligned_alloc(CACHE_LINE, sizeof *pool);
    Worker *workers = aligned_alloc(CACHE_LINE, (size_t)threads * sizeof *workers);
    if (!pool || !workers) {
        free(pool);
        free(workers);
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while starting %d threads", threads);
    }
    *pool = (TbThreadPool){.spin = spin, .threads = threads, .running = 1, .workers = workers, .run = tb_watched_run()};
    for (int i = 0; i < threads; i++) workers[i] = (Worker){.pool = pool, .index = i};
    for (Worker *worker = workers + 1; pool->running < threads; worker++, pool->running++) {
        int cause = tb_thread_start(&worker->thread, work, worker);
        if (cause == 0) continue;
        tb_thread_pool_close(pool);
        return TB_ERROR(error, TB_NO_RESOURCE, "cannot start %d threads: %s", threads, strerror(cause));
    }
    *opened = pool;
    return TB_OK;
}

void tb_thread_pool_close(TbThreadPool *pool) {
    if (!pool) return;
    atomic_store(&pool->closing, true);
    announce(&pool->started, INT_MAX);
    for (int i = 1; i < pool->running; i++) pthread_join(pool->workers[i].thread, NULL);
    free(pool->workers);
    free(pool);
}
