/* The processes of one trial: the one that builds and trains, all that it starts, and a keeper that kills the lot when
 * the sweep is gone, however it went. They form a process group, so a terminal's signals reach only the sweep. */
#ifndef TABULA_SWEEP_WORKER_H
#define TABULA_SWEEP_WORKER_H

#include <sys/types.h>

#include "sweep.h"

typedef struct {
    int threads;      /* for each rank; 0 leaves it to the trial */
    const char *gpus; /* for CUDA_VISIBLE_DEVICES; NULL leaves that as it is */
} TbSlot;

/* `count` slots, for trials that run at once. They divide the cores unless --threads is given, and take the visible
 * GPUs in turn, one for each rank. */
const TbSlot *tb_share_machine(const TbOptions *options, int count);

typedef struct {
    pid_t keeper, trainer;
    const char *scratch;         /* a folder for its build, or NULL */
    const char *log, *log_place; /* the second outlasts a renaming of the folder */
    off_t log_start;             /* where this attempt's output begins */
    int status;                  /* as waitpid gives it, once the trainer has ended */
} TbWorker;

/* Trains the trial, or goes on from its checkpoint if it has one. */
TbWorker tb_worker_start(const TbStudy *study, const TbTrial *trial, TbSlot slot);

/* Asks it to save and stop, or does not ask. */
void tb_worker_stop(const TbWorker *worker);
void tb_worker_kill(const TbWorker *worker);

/* Does not wait. Once it gives true the group is gone, and the worker must not be stopped, killed or asked again. */
bool tb_worker_ended(TbWorker *worker);

/* Of a worker that has ended: what `train --json` printed, to be released, or NULL; and in one line, why it failed. */
json_t *tb_worker_summary(const TbWorker *worker);
const char *tb_worker_failure(const TbWorker *worker, const char *spec);

#endif
