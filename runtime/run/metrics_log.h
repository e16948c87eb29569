/* A run's metrics.jsonl, and the TensorBoard events that follow it. The first's descriptor also holds the folder's
 * lock, which so ends with the process.
 *
 * Lines that come quickly are written together, about ten times a second. */
#ifndef TABULA_RUNTIME_RUN_METRICS_LOG_H
#define TABULA_RUNTIME_RUN_METRICS_LOG_H

#include "session/session.h"

#include "formats/events.h"

#define TB_LOG_FILE "metrics.jsonl"

typedef struct {
    TbHeldFolder *folder;
    TbGrowingFile file;
    TbEvents events;
    TbStatus status; /* of the first write that failed, with its message */
    TbError failure;
    char *unwritten; /* the lines from then on, which a checkpoint carries; or NULL */

    TbLineFormat format;
    TbSample held[TB_MOST_SAMPLES];
    int held_count;
    char *lines;   /* room for theirs */
    double due;    /* when they are to be written, in the run's seconds */
    double origin; /* the Unix time from which those count; 0 until it is known */
} TbLog;

/* Opens and locks the log in `folder`. Unless `may_exist`, it must be new. Close it whatever the status. */
TbStatus tb_log_open(TbLog *log, TbHeldFolder *folder, bool may_exist, TbError *error);

/* What the last line says; 0, 0 and NaN if there is none. */
typedef struct {
    int64_t iteration;
    double seconds, mean_return;
} TbLogEnd;

/* Makes both files end with the session's iteration. It cuts off what follows, adds the lines of `unwritten`,
 * which may be NULL, that the log lacks, and then adds the events that are missing. */
TbStatus tb_log_start(TbLog *log, const TbSession *session, const char *unwritten, TbLogEnd *end, TbError *error);

/* Here and in flushing, a failure is kept in `status`, and leaves only whole lines and records. */
void tb_log_append(TbLog *log, const TbSample *line);
void tb_log_flush(TbLog *log);

/* Flushes, and puts the lines on the disk. */
TbStatus tb_log_sync(TbLog *log, TbError *error);

/* The last written line in which a metric from `first_metric` on has a value, to be released; or NULL. */
json_t *tb_log_find(const TbLog *log, int first_metric);

void tb_log_close(TbLog *log);

#endif
