/* Threads that block every signal, since those are for the thread that owns the run. */
#ifndef TABULA_RUNTIME_BASE_THREAD_H
#define TABULA_RUNTIME_BASE_THREAD_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* Gives 0 or an errno. */
int tb_thread_start(pthread_t *thread, void *work(void *), void *argument);

/* The same with a stack of this size, or the usual one for 0. */
int tb_thread_start_with_stack(pthread_t *thread, size_t bytes, void *work(void *), void *argument);

/* A thread that calls `tick` over and over, each time after a pause. Callers set the first two fields. */
typedef struct {
    void (*tick)(void);
    int ticks_a_second;
    bool running;
    pthread_t thread;
    sem_t ended;
} TbTicker;

/* Each gives whether there is, or was, a thread. */
bool tb_ticker_start(TbTicker *ticker);
bool tb_ticker_end(TbTicker *ticker);

#endif
