/* Gathers iterations into a line of the log, and says when the line ends.
 *
 * Each of the first few thousand iterations has its own line, as does any that is not brief. Other lines end at
 * multiples of 10, later of 100 and then of 1,000, so the log grows slowly and its curves stay smooth. */
#ifndef TABULA_RUNTIME_RUN_LINE_STATS_H
#define TABULA_RUNTIME_RUN_LINE_STATS_H

#include "session/session.h"

#include "formats/log_line.h"

enum { TB_MOST_IN_LINE = 1000 };

typedef struct TbTotal TbTotal;

typedef struct {
    int metric_count;
    TbTotal *totals;
    TbSample line;      /* its iteration and seconds are those of the latest that was added */
    int64_t iterations; /* in the line */
    int64_t end;        /* the iteration with which it ends, if not before */
    double began;
} TbLineStats;

/* Here and below, `seconds` is the run's training time. Free them whatever the status. */
TbStatus tb_line_stats_open(TbLineStats *stats, const TbProgram *program, double seconds, TbError *error);

/* Adds the iteration last collected. */
void tb_line_stats_add(TbLineStats *stats, const TbSession *session, double seconds);

/* Gives a metric that no iteration logs its value in the line. */
void tb_line_stats_set(TbLineStats *stats, int metric, double value);

bool tb_line_stats_is_due(const TbLineStats *stats);

/* Ends a line that has an iteration, and gives all of it but its rate. That lasts until the next call. */
TbSample *tb_line_stats_end(TbLineStats *stats);

void tb_line_stats_free(TbLineStats *stats);

#endif
