/* Starts threads, and keeps a ticker's time. */
#include "thread.h"

#include <signal.h>
#include <time.h>

enum { NANOSECONDS = 1000000000 };

int tb_thread_start(pthread_t *thread, void *work(void *), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(thread, NULL, work, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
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
