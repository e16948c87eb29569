/* Gathers iterations into a line of the log, and says when the line ends.
 *
 * Each of the first few thousand iterations has its own line, as does any that is not brief. Other lines end at
 * multiples of 10, later of 100 and then of 1,000, so the log grows slowly and its curves stay smooth. */
#ifndef TABULA_RUNTIME_RUN_TALLY_H
#define TABULA_RUNTIME_RUN_TALLY_H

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
} TbTally;

/* Here and below, `seconds` is the run's training time. Free the tally whatever the status. */
TbStatus tb_tally_open(TbTally *tally, const TbProgram *program, double seconds, TbError *error);

/* Adds the iteration last collected. */
void tb_tally_add(TbTally *tally, const TbSession *session, double seconds);

/* Gives a metric that no iteration logs its value in the line. */
void tb_tally_set(TbTally *tally, int metric, double value);

bool tb_tally_is_due(const TbTally *tally);

/* Ends a line that has an iteration, and gives all of it but its rate. That lasts until the tally is next used. */
TbSample *tb_tally_end(TbTally *tally);

void tb_tally_free(TbTally *tally);

#endif
