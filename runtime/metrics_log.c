/* Writes a run's logs, and takes them back to a checkpoint. */
#include "metrics_log.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <tabula/plan.h>

/* A process that has just been killed may hold the lock for a moment longer. */
enum { LOCK_ATTEMPTS = 20, LOCK_PAUSE_MICROSECONDS = 50000 };

static const double SECONDS_BETWEEN_WRITES = 0.1;

static double in_seconds(struct timespec time) { return (double)time.tv_sec + (double)time.tv_nsec * 1e-9; }

static TbStatus cannot_read(const TbLog *log, TbError *error) {
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot read %s: %s", log->file.path.text, strerror(errno));
}

/* A file system that has no locks is no reason not to train. */
static bool lock(int file) {
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    return false;
}

TbStatus tb_log_open(TbLog *log, const char *folder, bool may_exist, TbError *error) {
    *log = (TbLog){0};
    TbPath path = tb_path("%s/metrics.jsonl", folder);
    TbStatus status = tb_growing_open(&log->file, path.text, may_exist ? 0 : O_EXCL, error);
    if (status == TB_OK ? lock(log->file.descriptor) : errno != EEXIST) return status;
    return TB_ERROR(error, TB_BAD_INPUT, "%s is in use by another process: stop that, or choose another --out", folder);
}

static TbStatus allocate(TbLog *log, const TbProgram *program, TbError *error) {
    size_t count = (size_t)program->metric_count;
    double *values = log->held[0].metrics = calloc(TB_MOST_SAMPLES * count + 1, sizeof *values);
    if (tb_line_format_make(&log->format, program)) log->lines = calloc(TB_MOST_SAMPLES, log->format.longest);
    if (!values || !log->lines) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (size_t i = 0; i < TB_MOST_SAMPLES; i++) log->held[i].metrics = values + i * count;
    return TB_OK;
}

/* A pass over the log's lines. */
typedef struct {
    FILE *stream;
    char *line;
    size_t capacity;
    ssize_t size;
} Reader;

static bool next_line(Reader *reader) {
    return (reader->size = getline(&reader->line, &reader->capacity, reader->stream)) > 0;
}

static TbLogEnd end_at(TbLog *log, const char *line, size_t size) {
    TbSample *sample = &log->held[0];
    tb_line_read(line, size, log->format.program, sample);
    int index = tb_metric_index(log->format.program, TB_MEAN_RETURN);
    return (TbLogEnd){sample->iteration, sample->seconds, index < 0 ? NAN : sample->metrics[index]};
}

/* Cuts off what follows the last line up to `iteration`. */
static TbStatus cut_back(TbLog *log, Reader *reader, int64_t iteration, TbLogEnd *end, TbError *error) {
    off_t last = -1;
    rewind(reader->stream);
    for (off_t at = 0; next_line(reader); at += reader->size) {
        int64_t logged = tb_line_iteration(reader->line, (size_t)reader->size);
        if (logged > iteration) break;
        if (logged > 0) last = at;
    }
    if (reader->size <= 0 && !feof(reader->stream)) return cannot_read(log, error);
    if (last < 0) return tb_growing_cut(&log->file, 0, error);
    if (fseeko(reader->stream, last, SEEK_SET) != 0 || !next_line(reader)) return cannot_read(log, error);
    *end = end_at(log, reader->line, (size_t)reader->size);
    return tb_growing_cut(&log->file, last + reader->size, error);
}

static TbStatus add_unwritten(TbLog *log, const char *unwritten, int64_t iteration, TbLogEnd *end, TbError *error) {
    for (const char *line = unwritten, *newline = NULL; line && (newline = strchr(line, '\n')); line = newline + 1) {
        size_t size = (size_t)(newline + 1 - line);
        int64_t carried = tb_line_iteration(line, size);
        if (carried <= end->iteration || carried > iteration) continue;
        TB_TRY(tb_growing_append(&log->file, line, size, error));
        *end = end_at(log, line, size);
    }
    return TB_OK;
}

/* Lines hold no date, so their events are dated back from when the log last changed. */
static TbStatus add_missing_events(TbLog *log, Reader *reader, TbLogEnd end, TbError *error) {
    const TbProgram *program = log->format.program;
    int64_t last = log->events.last_step / program->steps_per_iteration;
    struct stat facts;
    if (last >= end.iteration) return TB_OK;
    if (fstat(log->file.descriptor, &facts) != 0) return cannot_read(log, error);
    double origin = in_seconds(facts.st_mtim) - end.seconds;
    fflush(reader->stream); /* it may hold what has been cut */
    rewind(reader->stream);
    int count = 0;
    while (next_line(reader)) {
        if (tb_line_iteration(reader->line, (size_t)reader->size) <= last) continue;
        tb_line_read(reader->line, (size_t)reader->size, program, &log->held[count]);
        count = (count + 1) % TB_MOST_SAMPLES;
        if (count == 0) TB_TRY(tb_events_append(&log->events, log->held, TB_MOST_SAMPLES, origin, error));
    }
    if (!feof(reader->stream)) return cannot_read(log, error);
    return tb_events_append(&log->events, log->held, count, origin, error);
}

TbStatus tb_log_start(TbLog *log, const char *folder, const TbSession *session, const char *unwritten, TbLogEnd *end,
                      TbError *error) {
    *end = (TbLogEnd){.mean_return = NAN};
    TB_TRY(allocate(log, session->program, error));
    TB_TRY(tb_events_open(&log->events, folder, session->program, session->iteration, error));
    int copy = dup(log->file.descriptor);
    Reader reader = {.stream = copy < 0 ? NULL : fdopen(copy, "r")};
    if (!reader.stream) {
        TbStatus status = cannot_read(log, error);
        if (copy >= 0) close(copy);
        return status;
    }
    TbStatus status = cut_back(log, &reader, session->iteration, end, error);
    if (status == TB_OK) status = add_unwritten(log, unwritten, session->iteration, end, error);
    if (status == TB_OK) status = add_missing_events(log, &reader, *end, error);
    free(reader.line);
    fclose(reader.stream);
    return status;
}

void tb_log_flush(TbLog *log) {
    int count = log->held_count;
    if (count == 0) return;
    log->held_count = 0;
    log->due = log->held[count - 1].seconds + SECONDS_BETWEEN_WRITES;
    char *end = log->lines, *carried = NULL;
    for (int i = 0; i < count; i++) end = tb_line_write(end, &log->format, &log->held[i]);
    if (log->status == TB_OK)
        log->status = tb_growing_append(&log->file, log->lines, (size_t)(end - log->lines), &log->failure);
    if (log->status == TB_OK) {
        log->status = tb_events_append(&log->events, log->held, count, log->origin, &log->failure);
    } else if (asprintf(&carried, "%s%s", log->unwritten ? log->unwritten : "", log->lines) >= 0) {
        free(log->unwritten);
        log->unwritten = carried;
    }
}

void tb_log_append(TbLog *log, const TbSession *session, double seconds, double rate) {
    if (log->origin == 0) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        log->origin = in_seconds(now) - seconds;
    }
    TbSample *sample = &log->held[log->held_count++];
    *sample = (TbSample){session->iteration, seconds, rate, sample->metrics};
    memcpy(sample->metrics, session->metrics, sizeof(double) * (size_t)session->program->metric_count);
    if (seconds >= log->due || log->held_count == TB_MOST_SAMPLES) tb_log_flush(log);
}

TbStatus tb_log_sync(TbLog *log, TbError *error) {
    tb_log_flush(log);
    return tb_growing_sync(&log->file, error);
}

void tb_log_close(TbLog *log) {
    tb_log_flush(log);
    tb_events_close(&log->events);
    tb_growing_close(&log->file);
    tb_line_format_free(&log->format);
    free(log->held[0].metrics);
    free(log->lines);
    free(log->unwritten);
    *log = (TbLog){0};
}
