/* A *worker* is the processes of one population: the one that builds a binary and becomes its `population` command, all
 * that it starts, and a keeper that kills the lot when the sweep is gone, however it went. They form a process group,
 * so a terminal's signals reach only the sweep. */
#ifndef TABULA_SWEEP_WORKER_H
#define TABULA_SWEEP_WORKER_H

#include <sys/types.h>

#include "sweep.h"

typedef struct {
    pid_t keeper, trainer;
    const char *scratch;  /* a folder for its build, or NULL */
    int requests, output; /* pipes. The second is -1 once it has been read to its end */
    TbText heard;
    size_t taken; /* of that */
    int status;   /* as waitpid gives it, once the trainer has ended */
} TbWorker;

/* Builds for `trial`, unless the `binary` is known, and makes room for up to so many members. `gpus` is for
 * CUDA_VISIBLE_DEVICES, and NULL leaves that as it is. */
TbWorker tb_worker_start(const TbStudy *study, const TbTrial *trial, const char *binary, int members, const char *gpus);

/* Trains the trial, or goes on from its checkpoint if it has one. `threads` is for each rank, and 0 leaves it to the
 * trial. `turns` is as in TbRequest. */
void tb_worker_train(const TbWorker *worker, const TbStudy *study, const TbTrial *trial, int threads, int turns);

/* Each of these asks: that one trial save and stop, that the worker end after its trials, or that all save and stop. */
void tb_worker_stop_trial(const TbWorker *worker, const TbTrial *trial);
void tb_worker_dismiss(const TbWorker *worker);
void tb_worker_stop(const TbWorker *worker);

void tb_worker_kill(const TbWorker *worker);

/* Does not wait. Once it gives true the group is gone, and the worker may only be heard, and then closed. */
bool tb_worker_ended(TbWorker *worker);
void tb_worker_close(const TbWorker *worker);

enum { TB_NO_TRIAL = -1 };

/* A line of output, or one of the messages of <tabula/main.h>. One more, before them, has the path of the `binary`. */
typedef struct {
    json_t *message; /* to be released; or NULL for output */
    int64_t trial;   /* whose output it is, if the worker says */
    const char *text;
    size_t size; /* of the text, which lasts until the worker is next heard */
} TbHeard;

/* Does not wait: false if there is no more yet. */
bool tb_worker_hear(TbWorker *worker, TbHeard *heard);

/* failure.c: in one line, why a trial failed. `status` is as waitpid gives it, and `output` is in the file `log`. */
const char *tb_failure_reason(int status, const char *output, const char *log, const char *spec);

/* The signal that ended a trial with that status, whether or not it saved first; or 0. */
int tb_ending_signal(int status);

#endif
