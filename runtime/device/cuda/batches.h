/* A grid's insides, for grid.c and batches.c alone. A batch is the runs of several members that share a launch. Callers
 * of these functions hold the grid's lock, which those that wait let go of meanwhile. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_BATCHES_H
#define TABULA_RUNTIME_DEVICE_CUDA_BATCHES_H

#include <pthread.h>

#include "device/grid.h"
#include "gpu.h"
#include "graphs.h"

enum {
    QUEUE_LENGTH = 4,             /* a member with more runs than this sends them */
    LANDINGS = TB_MOST_DEPTH + 1, /* batches whose copies can be on their way at once */
    MOST_SPANS = 8,
};

/* A member has the slots of `read_back`, and one for what its latest rollout of an evaluation gave. */
enum { NO_SLOT = -1, PLAYED = TB_MOST_DEPTH, SLOTS };

/* What a run gives back: these spans of the arena, one after another. */
typedef struct {
    TbSpan spans[MOST_SPANS];
    int count;
    size_t bytes;
} Outputs;

typedef struct {
    char *bytes;
    int64_t batch; /* if not 0, the one that has yet to fill it */
} Slot;

typedef struct {
    TbRun run;
    int slot;   /* for its outputs */
    int length; /* of a burst, the iterations from that of `run` that have yet to be launched; otherwise 1 */
} Request;

typedef struct {
    TbDevice device;
    TbGrid *grid; /* NULL while the place is free */
    Request queue[QUEUE_LENGTH];
    int queued;
    bool is_sending; /* the first of its queue is in the batch */
    bool is_away;    /* nobody waits for it, until it has a run again */
    bool is_asleep;  /* until `woken` is signalled */
    pthread_cond_t woken;
    Slot slots[SLOTS];
    bool has_played;  /* the slot PLAYED is as the arena is */
    int64_t rollouts; /* of its evaluation so far */
} Member;

/* A batch's outputs on their way to the host, in a row for each member. */
typedef struct {
    int64_t batch; /* 0 once the members have them */
    size_t row_bytes;
    void *rows; /* pinned */
    TbCuEvent copied;
    bool is_awaited; /* by a thread, which has let go of the lock */
} Landing;

struct TbGrid {
    TbDevice pattern; /* of every member's */
    TbGpu gpu;
    const TbBufferDesc *rewards; /* of an evaluation, if there is an environment */
    size_t pitch;
    int capacity, joined, with_runs; /* the last are the members whose queues are not empty */
    Member *members;
    char *roster; /* as the GPU has it, after the work so far */
    int admitted; /* the phase of this batch that it is for, or -1 */
    Outputs outputs[SLOTS];
    int64_t batches; /* whose outputs were asked for */
    int64_t steps;   /* of an environment: no run that was sent goes beyond so many */
    bool no_graphs;
    TbStatus status;
    TbError failure, note;

    pthread_mutex_t lock; /* of all the grid and its members, and of the stream's order */
    pthread_cond_t landed;
    int away, asleep;
    int rounds_aside;    /* of other runs than `train`, that may yet be sent while that is held back */
    double news_at;      /* when a run was last queued, or a batch landed */
    bool has_timekeeper; /* one of the members that sleep does so with a deadline */

    /* Each of these is zero until it is taken. */
    TbCuPointer memory, rows;
    TbCuFunction gather;
    TbCudaGraphs *graphs[TB_ENTRY_COUNT];
    Landing landings[LANDINGS];
};

#define CALL(...) TB_DRIVER_CALL(&grid->gpu.driver, __VA_ARGS__)

#define EACH_MEMBER(member, grid) \
    for (Member * (member) = (grid)->members; (member) < (grid)->members + (grid)->capacity; (member)++)

static inline bool tb_all_have_runs(const TbGrid *grid) { return grid->with_runs + grid->away == grid->joined; }

/* These go round any call of the driver, which may wait for an environment or report its failure. A failure sticks. */
TbStatus tb_grid_begin_call(const TbGrid *grid, TbError *error);
TbStatus tb_grid_end_call(TbGrid *grid, TbStatus status, TbError *error);

/* If members sleep that nobody would wake, it wakes one, who sends their runs or keeps time. */
void tb_grid_pass_watch(TbGrid *grid);

/* There is then nobody to wait for, and the GPU can work while the host does. */
TbStatus tb_grid_send_if_all_train(TbGrid *grid, TbError *error);

/* Whatever goes on the stream next follows the member's runs. */
TbStatus tb_member_catch_up(Member *member, TbError *error);

/* Until the slot has what was last asked for. */
TbStatus tb_member_await(Member *member, int slot, TbError *error);

/* One kernel of `train`, for a member that has caught up and for no other. */
TbStatus tb_member_launch(Member *member, int kernel, TbLoops loops, TbError *error);

#endif
