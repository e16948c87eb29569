/* The progress line. */
#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>

enum { BAR_WIDTH = 20 };
static const double REDRAW_SECONDS = 0.1, PLAIN_LINE_SECONDS = 10;

static double *mean_return_of(const TbSession *session) {
    for (int i = 0; i < session->program->metric_count; i++)
        if (strcmp(session->program->metrics[i].name, "mean_return") == 0) return &session->metrics[i];
    return NULL;
}

double tb_mean_return(const TbSession *session) {
    const double *metric = mean_return_of(session);
    return metric ? *metric : NAN;
}

void tb_set_mean_return(TbSession *session, double value) {
    double *metric = mean_return_of(session);
    if (metric) *metric = value;
}

TbProgress tb_progress_start(const TbSession *session, int64_t last_iteration, const char *folder) {
    printf("%s on %s (%s, ", session->program->name, tb_target_name(session->plan->target), session->device_name);
    if (tb_rank().count > 1) printf("%d ranks, ", tb_rank().count);
    if (session->threads) printf("%d thread%s, ", session->threads, session->threads == 1 ? "" : "s");
    printf("%s): %s steps in %" PRId64 " iterations, into %s\n", tb_precision_name(session->plan->precision),
           tb_show_count((double)(session->inputs.iterations * session->program->steps_per_iteration)).text,
           session->inputs.iterations, folder);
    if (session->iteration > 0) printf("resuming after iteration %" PRId64 "\n", session->iteration);
    fflush(stdout);
    /* mpirun gives its ranks a terminal even when its own output is a file. */
    const char *terminal = tb_rank().count > 1 ? "dumb" : getenv("TERM");
    return (TbProgress){.terminal = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
                        .last_iteration = last_iteration,
                        .shown_tenths = session->iteration < last_iteration
                                            ? (int)((double)session->iteration / (double)last_iteration * 10)
                                            : 0};
}

/* A line that wrapped could not be drawn over, so the bar goes first and then the line's end. */
static void redraw(const char *line, double done) {
    struct winsize size;
    int room = (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80) - 1;
    putchar('\r');
    if ((int)strlen(line) + BAR_WIDTH + 3 <= room) {
        putchar('[');
        for (int i = 0; i < BAR_WIDTH; i++) putchar(i < (int)(done * BAR_WIDTH) ? '#' : '.');
        fputs("] ", stdout);
    }
    printf("%.*s\033[K", room, line);
}

void tb_progress_update(TbProgress *progress, const TbSession *session, double seconds, double rate) {
    double done = (double)session->iteration / (double)progress->last_iteration, waited = seconds - progress->shown_at;
    bool due = progress->terminal ? waited >= REDRAW_SECONDS || done == 1
                                  : waited >= PLAIN_LINE_SECONDS || (int)(done * 10) > progress->shown_tenths;
    if (!due) return;
    progress->shown_at = seconds;
    progress->shown_tenths = (int)(done * 10);

    double per_iteration = (double)session->program->steps_per_iteration, mean_return = tb_mean_return(session);
    char score[32] = "", line[192];
    if (!isnan(mean_return)) snprintf(score, sizeof score, "  return %.5g", mean_return);
    snprintf(line, sizeof line, "%3d%%  %5s steps  %5s/s%s  %s left", (int)(done * 100),
             tb_show_count((double)session->iteration * per_iteration).text, tb_show_count(rate).text, score,
             tb_show_seconds((double)(progress->last_iteration - session->iteration) * per_iteration / rate).text);
    progress->drawn = progress->terminal;
    if (progress->terminal)
        redraw(line, done);
    else
        puts(line);
    fflush(stdout);
}

void tb_progress_end(TbProgress *progress) {
    if (progress->drawn) putchar('\n');
    progress->drawn = false;
}
