/* A pool of threads for launches as short as a few microseconds. */
#ifndef TABULA_RUNTIME_BASE_THREAD_POOL_H
#define TABULA_RUNTIME_BASE_THREAD_POOL_H

#include <stdbool.h>

#include <tabula/status.h>

typedef struct TbThreadPool TbThreadPool;

/* `thread` is in [0, threads), and no two running tasks have the same. */
typedef void TbTask(void *context, int task, int thread);

/* The caller counts as thread 0. An idle thread spins briefly before it sleeps, unless `spin` is false. */
TbStatus tb_thread_pool_open(int threads, bool spin, TbThreadPool **opened, TbError *error);

/* Runs tasks 0 to count - 1, each once, and returns when all are done and their writes are visible. */
void tb_thread_pool_run(TbThreadPool *pool, TbTask *task, void *context, int count);

/* `pool` may be NULL. */
void tb_thread_pool_close(TbThreadPool *pool);

#endif
