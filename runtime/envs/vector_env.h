/* A vector environment: a set of environments on the host, in *groups* that each play a rollout by themselves. The user
 * calls those buffers, as in --buffers. */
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
    size_t bytes;
} TbVectorEnv;

/* Gives memory for [calls][each] elements of `element` bytes: one call of an environment's is given `each`. */
typedef void *TbMakeArray(void *context, const char *name, size_t calls, size_t each, size_t element);

/* Fills in the setup's arrays. */
void tb_env_arrays_make(TbEnvSetup *setup, TbMakeArray *make, void *context);

/* Gives a seat what its policy chose, clamped as a fused rollout does it, in a way that makes NaN 0. */
void tb_set_action(const TbEnvSetup *setup, size_t seat, const float *chosen);

/* Divides this rank's environments into about `groups`, at the tasks of the entry's rollouts. With 0 it makes as many
 * as it can. Nothing is created yet. Free it whatever the status. */
TbStatus tb_vector_env_plan(TbVectorEnv *vector, const TbProgram *program, const TbPlan *plan, TbEntry entry,
                            int groups, int threads, TbError *error);

/* Makes the environments afresh, and begins their episodes as `entry` would after so many steps. */
TbStatus tb_vector_env_begin(TbVectorEnv *vector, TbEntry entry, uint64_t step, TbError *error);

/* Creates the environments, and destroys them. Closing one that is not open does nothing. */
TbStatus tb_vector_env_open(TbVectorEnv *vector, TbError *error);
void tb_vector_env_close(TbVectorEnv *vector);
void tb_vector_env_free(TbVectorEnv *vector);

/* Notes that this thread is about to call the backend, for all the environments. */
static inline void tb_vector_env_call(const TbVectorEnv *vector, TbCallKind kind) {
    tb_call_begin(kind, vector->setup.first, vector->setup.count, 0);
}

/* The tasks of a rollout kernel that a group has, and their seats, which count from the run's first. */
typedef struct {
    int first_task, tasks;
    int first_seat, seats;
} TbGroupRange;

TbGroupRange tb_group_range(const TbVectorEnv *vector, const TbKernel *kernel, int group);

/* The groups that hold any of the first `seats`. A negative number is all. */
int tb_groups_for(const TbVectorEnv *vector, int64_t seats);

/* The seats of those groups. */
int64_t tb_seats_of_groups_for(const TbVectorEnv *vector, int64_t seats);

/* The host's copies of the three buffers of <tabula/staging.h>, for all the run's seats. */
typedef struct {
    float *obs, *final_obs, *actions;
} TbStaging;

/* One group's part in a rollout. */
typedef struct TbPlay {
    TbVectorEnv *vector_env;
    const TbKernel *kernel;
    TbGroupRange range;
    TbStaging staging;
    TbThreadPool *helpers; /* threads that step the environments with this one, or NULL */

    /* Runs the tasks once, and returns when the actions are staged. Final observations are new only if `with_final`. */
    TbStatus (*launch)(const struct TbPlay *play, bool with_final, TbError *error);
    void *context;
} TbPlay;

/* Groups may play at the same time. */
TbStatus tb_vector_env_play(const TbPlay *play, TbError *error);

/* Calls `play` for the first `count` groups on the thread pool, and gives the failure of the earliest. */
typedef TbStatus TbPlayGroup(void *context, int group, int thread, TbError *error);
TbStatus tb_each_group(TbThreadPool *pool, int count, TbPlayGroup *play, void *context, TbError *error);

#endif
