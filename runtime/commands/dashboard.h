/* Lays out a run's progress, return and metrics for a terminal of any size. */
#ifndef TABULA_RUNTIME_COMMANDS_DASHBOARD_H
#define TABULA_RUNTIME_COMMANDS_DASHBOARD_H

#include "session/session.h"

#include "base/terminal.h"

enum { TB_TREND_POINTS = 256 };

/* A series of any length, as the means of equal stretches. It starts zeroed. */
typedef struct {
    double sums[TB_TREND_POINTS];
    int64_t count;
    int halvings; /* a stretch has 2^halvings values */
    double latest, best;
} TbTrend;

/* A value that is not finite is the latest, and no part of the series. */
void tb_trend_add(TbTrend *trend, double value);

typedef struct {
    const TbSession *session;
    int64_t last_iteration; /* where this process means to stop */
    double seconds, rate;   /* of the whole run, and of this process in steps a second */
    double host_bytes;
    double *metrics; /* the latest value that each of the program's has had, or NaN */
    TbTrend returns;
} TbDashboard;

double tb_share_done(const TbDashboard *dashboard);
double tb_seconds_left(const TbDashboard *dashboard); /* needs a rate */

/* Lines for tb_frame_draw, to be freed; or NULL. */
char *tb_dashboard_lines(const TbDashboard *dashboard, TbTerminal terminal);

#endif
