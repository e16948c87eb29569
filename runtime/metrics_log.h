/* A run's metrics.jsonl. Its descriptor also holds the folder's lock, which so ends with the process. */
#ifndef TABULA_METRICS_LOG_H
#define TABULA_METRICS_LOG_H

#include <tabula/files.h>
#include <tabula/session.h>

typedef struct {
    TbPath path;
    bool open;
    int file;
    int64_t bytes;
    TbStatus status; /* of the first write that failed, with its message */
    TbError failure;
    char *unwritten; /* the lines from then on, which a checkpoint carries; or NULL */
} TbLog;

/* Opens and locks the log in `folder`. Unless `may_exist`, it must be new. Close it whatever the status. */
TbStatus tb_log_open(TbLog *log, const char *folder, bool may_exist, TbError *error);

/* What the last line says; 0, 0 and NaN if there is none. */
typedef struct {
    int64_t iteration;
    double seconds, mean_return;
} TbLogEnd;

/* Makes the log end with the line of `iteration`: cuts off what follows, and adds the lines of `unwritten`, which may
 * be NULL, that it lacks. */
TbStatus tb_log_rewind(TbLog *log, int64_t iteration, const char *unwritten, TbLogEnd *end, TbError *error);

/* Appends the line for the iteration last collected. A failure is kept in `status`, and leaves only whole lines. */
void tb_log_append(TbLog *log, const TbSession *session, double seconds, double rate);

/* Puts the lines so far on the disk. */
TbStatus tb_log_sync(const TbLog *log, TbError *error);

void tb_log_close(TbLog *log);

#endif
