/* Puts trials into populations, and says how each attempt ended. It knows nothing of scores.
 *
 * Trials that share a binary share a worker, as far as it has room. When one for several members dies, nobody
 * knows which is to blame, so all of them are only stopped, and go on in smaller populations. */
#ifndef TABULA_SWEEP_DISPATCH_H
#define TABULA_SWEEP_DISPATCH_H

#include <sys/types.h>

#include "slots.h"

typedef enum {
    TB_JOB_WAITING,
    TB_JOB_RUNNING,
    TB_JOB_STOPPED, /* it can go on, if the caller makes it wait again */
    TB_JOB_FINISHED,
    TB_JOB_FAILED,
} TbJobState;

/* A trial that is to be trained. The caller sets the first two fields, and zeroes the others. */
typedef struct {
    TbTrial *trial;
    int most_at_once; /* trials, when this one runs, whatever the machine allows; or 0 */
    TbJobState state;

    /* Of the latest attempt, once it has ended. */
    double wall_seconds;
    const char *reason;              /* if it failed */
    const char *state_hash, *device; /* if it finished */

    /* The dispatcher's own. */
    struct TbPopulation *population;
    int most_members;       /* in its population, or 0 for any number */
    bool has_plan;          /* of its own, in its folder */
    double began, asked_at; /* the second is 0 until it is asked to stop */
    bool is_late;
    off_t log_start; /* where this attempt's output begins */
} TbJob;

typedef struct TbDispatcher TbDispatcher;

/* For so many trials. From now on the signals that ask a study to stop are blocked, and only the dispatcher takes them.
 */
TbDispatcher *tb_dispatcher_open(TbStudy *study, int trials);

const TbSlots *tb_dispatcher_slots(const TbDispatcher *dispatcher);

/* The signal that asked the study to stop, or 0. After it, no job starts, and those that run are stopped. */
int tb_dispatcher_signal(const TbDispatcher *dispatcher);

/* Starts those of these waiting jobs for which there is room, the earlier first. `later` trials are still to come. */
void tb_dispatch(TbDispatcher *dispatcher, TbJob *const *jobs, int count, int later);

/* Asks a running job to save and stop, unless it has been asked. */
void tb_job_stop(TbJob *job);

/* Waits until a worker has something to say, or for so long. Jobs may then have ended. */
void tb_dispatcher_wait(TbDispatcher *dispatcher, double seconds);

/* Once no job runs: waits for the workers to end, and gives tb_dispatcher_signal. */
int tb_dispatcher_close(TbDispatcher *dispatcher);

#endif
