/* Starts threads, and keeps a ticker's time. */
#include "thread.h"

#include <signal.h>
#include <time.h>

enum { NANOSECONDS = 1000000000 };

int tb_thread_start(pthread_t *thread, void *work(void *), void *argument) {
    return tb_thread_start_with_stack(thread, 0, work, argument);
}

int tb_thread_start_with_stack(pthread_t *thread, size_t bytes, void *work(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (bytes) pthread_attr_setstacksize(&attributes, bytes);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(thread, &attributes, work, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return cause;
}

static void *keep_ticking(void *argument) {
    for (TbTicker *ticker = argument;; ticker->tick()) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += NANOSECONDS / ticker->ticks_a_second;
        until.tv_sec += until.tv_nsec / NANOSECONDS;
        until.tv_nsec %= NANOSECONDS;
        if (sem_timedwait(&ticker->ended, &until) == 0) return NULL;
    }
}

bool tb_ticker_start(TbTicker *ticker) {
    sem_init(&ticker->ended, 0, 0);
    return ticker->running = tb_thread_start(&ticker->thread, keep_ticking, ticker) == 0;
}

bool tb_ticker_end(TbTicker *ticker) {
    if (!ticker->running) return false;
    ticker->running = false;
    sem_post(&ticker->ended);
    pthread_join(ticker->thread, NULL);
    sem_destroy(&ticker->ended);
    return true;
}
