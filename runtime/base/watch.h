/* Names an environment that crashes or hangs, from the notes of <tabula/env_call.h>.
 *
 * A crash ends the process with TB_NO_RESOURCE. A hang cannot be told from a slow step, so it is only named on stderr,
 * and ends the process only once that has been asked to stop. */
#ifndef TABULA_RUNTIME_BASE_WATCH_H
#define TABULA_RUNTIME_BASE_WATCH_H

#include <signal.h>
#include <stdbool.h>

#include <tabula/env_call.h>

/* What messages say of the run that a call is for. */
typedef struct {
    _Atomic(const char *) activity;
    char label[256];
} TbWatchedRun;

/* A thread that may run an environment. It belongs on that thread's own stack. */
typedef struct TbWatched {
    struct TbWatched *next;
    const TbEnvCall *call;
    TbWatchedRun *run; /* that it serves: the process's, its own, or another thread's */
    TbWatchedRun own;
    unsigned serial; /* as the watchdog last saw it, for so many looks */
    int looks;
    bool named;
    stack_t earlier;
    char signal_stack[1 << 16]; /* on which an overflow can still be told of */
} TbWatched;

void tb_watch_join(TbWatched *thread);
void tb_watch_leave(TbWatched *thread);

/* Takes the fatal signals that nothing else handles, and `exit`, for the rest of the process. */
void tb_watch_crashes(void);

/* Starts and ends the watchdog, which looks at the threads that have joined. It names a call that has lasted
 * $TABULA_PATIENCE seconds, or 30. Without a thread to spare there is none. */
void tb_watchdog_start(void);
void tb_watchdog_end(void);

/* Names the folder of the run that a thread which has joined now trains. Unless that `is_alone` in the process, its
 * calls are only those of this thread and of any that serve it, and its hang ends no other run. */
void tb_watch_run(const char *folder, bool is_alone);

/* The calling thread's run, and how a thread that has joined serves it. That one must leave before the first does. */
TbWatchedRun *tb_watched_run(void);
void tb_watch_serve(TbWatchedRun *run);

/* What steps count from the start of, such as "the run", which it is at first. Gives the one before. */
const char *tb_watch_activity(const char *activity);

#endif
