/* A vector_env: one set of environments on the host, divided into *buffers* that play a rollout independently. */
#ifndef TABULA_RUNTIME_ENVS_VECTOR_ENV_H
#define TABULA_RUNTIME_ENVS_VECTOR_ENV_H

#include <tabula/backend.h>
#include <tabula/env_call.h>
#include <tabula/staging.h>

#include "base/thread_pool.h"

typedef struct {
    const TbProgram *program;
    const char *activity; /* what its steps count from the start of, for messages */
    TbEnvSetup setup;
    int seats;     /* in the whole run */
    uint64_t seed; /* the session keeps it up to date */
    bool is_open;  /* until it is, nothing is stepped and every seat sees zeros */
    void *self;
    char *memory; /* of the arrays */
} TbVectorEnv;

/* Divides this rank's environments into about `buffers`, at the tasks of the entry's rollouts. With 0 it makes as many
 * as it can. Nothing is created yet. Free it whatever the status. */
TbStatus tb_vector_env_plan(TbVectorEnv *vector_env, const TbProgram *program, const TbPlan *plan, TbEntry entry,
                            int buffers, int threads, TbError *error);

/* Makes the environments afresh, and begins their episodes as `entry` would after so many steps. */
TbStatus tb_vector_env_begin(TbVectorEnv *vector_env, TbEntry entry, uint64_t step, TbError *error);

/* Creates the environments, and destroys them. Closing one that is not open does nothing. */
TbStatus tb_vector_env_open(TbVectorEnv *vector_env, TbError *error);
void tb_vector_env_close(TbVectorEnv *vector_env);
void tb_vector_env_free(TbVectorEnv *vector_env);

/* Notes that this thread is about to call the backend, for all the environments. */
static inline void tb_vector_env_call(const TbVectorEnv *vector_env, TbCallKind kind) {
    tb_call_begin(kind, vector_env->setup.first, vector_env->setup.count, 0);
}

/* The tasks of a rollout kernel that a buffer has, and their seats, which count from the run's first. */
typedef struct {
    int first_task, tasks;
    int first_seat, seats;
} TbShare;

TbShare tb_buffer_share(const TbVectorEnv *vector_env, const TbKernel *kernel, int buffer);

/* The buffers that hold any of the first `seats`. A negative number is all. */
int tb_buffers_for(const TbVectorEnv *vector_env, int64_t seats);

/* The seats of those buffers. */
int64_t tb_seats_of_buffers_for(const TbVectorEnv *vector_env, int64_t seats);

/* The host's copies of the three boxes of <tabula/staging.h>, for all the run's seats. */
typedef struct {
    float *inbox, *last, *outbox;
} TbStaging;

/* One buffer's part in a rollout. */
typedef struct TbPlay {
    TbVectorEnv *vector_env;
    const TbKernel *kernel;
    TbShare share;
    TbStaging mail;
    TbThreadPool *helpers; /* threads that step the environments with this one, or NULL */

    /* Runs the tasks once, and returns when the outbox is filled. The last box is new only if `with_last`. */
    TbStatus (*launch)(const struct TbPlay *play, bool with_last, TbError *error);
    void *context;
} TbPlay;

/* Buffers may play at the same time. */
TbStatus tb_vector_env_play(const TbPlay *play, TbError *error);

/* Calls `play` for the first `count` buffers on the pool's threads, and gives the failure of the earliest. */
typedef TbStatus TbPlayBuffer(void *context, int buffer, int thread, TbError *error);
TbStatus tb_each_buffer(TbThreadPool *pool, int count, TbPlayBuffer *play, void *context, TbError *error);

#endif
