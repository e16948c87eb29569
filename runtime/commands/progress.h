/* Shows a run's progress on stdout: the dashboard on a terminal, and plain lines anywhere else. */
#ifndef TABULA_RUNTIME_COMMANDS_PROGRESS_H
#define TABULA_RUNTIME_COMMANDS_PROGRESS_H

#include "dashboard.h"
#include "formats/log_line.h"

typedef struct {
    TbDashboard dashboard;
    int return_index; /* among the metrics, or -1 */
    bool on_terminal; /* when it last looked */
    double looked_at, memory_read_at, line_at;
    int line_tenths;
} TbProgress;

/* Says what is about to run, and where. `seconds` is the run's training time. */
void tb_progress_start(TbProgress *progress, const TbSession *session, int64_t last_iteration, const char *folder,
                       double seconds);

/* Call it with each line of the log, which stands for so many iterations. It prints only now and then. */
void tb_progress_update(TbProgress *progress, const TbSample *line, int64_t iterations);

/* Leaves the last dashboard on the terminal, ready for other output. One that is zeroed may be ended too. */
void tb_progress_end(TbProgress *progress);

#endif
