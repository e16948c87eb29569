/* Shows a run's progress on stdout: one line that is redrawn on a terminal, and plain lines anywhere else. */
#ifndef TABULA_PROGRESS_H
#define TABULA_PROGRESS_H

#include <tabula/session.h>

typedef struct {
    bool terminal;
    bool drawn;             /* a line is on the terminal, with no newline yet */
    int64_t last_iteration; /* where this process means to stop */
    double shown_at;
    int shown_tenths;
} TbProgress;

/* Says what is about to run, and where. */
TbProgress tb_progress_start(const TbSession *session, int64_t last_iteration, const char *folder);

/* Call it after each iteration; it prints only now and then. */
void tb_progress_update(TbProgress *progress, const TbSession *session, double seconds, double rate);

/* Leaves the terminal ready for other output. */
void tb_progress_end(TbProgress *progress);

/* The metric of that name from the iteration last collected, or NaN. */
double tb_mean_return(const TbSession *session);
void tb_set_mean_return(TbSession *session, double value); /* for a session that has loaded that iteration */

#endif
