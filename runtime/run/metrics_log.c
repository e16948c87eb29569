/* Writes a run's logs, and takes them back to a checkpoint. */
#include "metrics_log.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <tabula/json.h>
#include <tabula/plan.h>

enum { SECONDS_FOR_LOCK = 1 };

static const double SECONDS_BETWEEN_WRITES = 0.1;

static double in_seconds(struct timespec time) { return (double)time.tv_sec + (double)time.tv_nsec * 1e-9; }

static TbStatus cannot_read(const TbLog *log, TbError *error) {
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot read %s: %s", log->file.path.text, strerror(errno));
}

/* Its records could be neither read nor added to. */
static bool is_utf16(const TbLog *log) {
    char mark[2];
    return pread(log->file.descriptor, mark, 2, 0) == 2 &&
           (!memcmp(mark, "\xFF\xFE", 2) || !memcmp(mark, "\xFE\xFF", 2));
}

TbStatus tb_log_open(TbLog *log, TbHeldFolder *folder, bool may_exist, TbError *error) {
    *log = (TbLog){.folder = folder};
    TbPath path = tb_path("%s/" TB_LOG_FILE, folder->name.text);
    TbStatus status = tb_growing_open(&log->file, path.text, may_exist ? 0 : O_EXCL, error);
    if (status == TB_OK ? !tb_growing_lock(&log->file, SECONDS_FOR_LOCK) : errno == EEXIST)
        return TB_ERROR(error, TB_BAD_INPUT, "%s is in use by another process: stop that, or choose another --out",
                        folder->name.text);
    if (status == TB_OK && is_utf16(log))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is in UTF-16; save it as UTF-8, and resume again", path.text);
    return status;
}

/* An editor saves a new file under the old name. The lines to come belong in that one, and so does the lock. */
static TbStatus follow_name(TbLog *log, TbError *error) {
    TbPath path = tb_path("%s/" TB_LOG_FILE, log->folder->place.text);
    struct stat held, named;
    if (stat(path.text, &named) != 0 || fstat(log->file.descriptor, &held) != 0 || held.st_ino == named.st_ino)
        return TB_OK;
    TbGrowingFile file;
    TB_TRY(tb_folder_explain(log->folder, tb_growing_open(&file, path.text, 0, error), error));
    tb_growing_lock(&file, SECONDS_FOR_LOCK);
    file.path = log->file.path;
    tb_growing_close(&log->file);
    log->file = file;
    return TB_OK;
}

static TbStatus allocate(TbLog *log, const TbProgram *program, TbError *error) {
    size_t count = (size_t)program->metric_count;
    double *values = log->held[0].metrics = calloc(TB_MOST_SAMPLES * count + 1, sizeof *values);
    if (tb_line_format_make(&log->format, program)) log->lines = calloc(TB_MOST_SAMPLES, log->format.longest);
    if (!values || !log->lines) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (size_t i = 0; i < TB_MOST_SAMPLES; i++) log->held[i].metrics = values + i * count;
    return TB_OK;
}

/* Begins a pass over the log. End it whatever the status. */
static TbStatus begin_pass(const TbLog *log, TbRecords *records, TbError *error) {
    *records = (TbRecords){.stream = fopen(tb_path("/proc/self/fd/%d", log->file.descriptor).text, "re")};
    return records->stream ? TB_OK : cannot_read(log, error);
}

static TbStatus end_pass(const TbLog *log, TbRecords *records, TbStatus status, TbError *error) {
    if (status == TB_OK && !feof(records->stream)) status = cannot_read(log, error);
    tb_records_close(records);
    return status;
}

static TbLogEnd end_at(TbLog *log, const char *line, size_t size) {
    TbSample *sample = &log->held[0];
    tb_line_read(line, size, log->format.program, sample);
    int index = tb_metric_index(log->format.program, TB_MEAN_RETURN);
    return (TbLogEnd){sample->iteration, sample->seconds, index < 0 ? NAN : sample->metrics[index]};
}

/* A line that is no record is the user's, and stays, unless it is what a kill or a power cut leaves. */
static bool stays(const TbRecords *records, int64_t iteration) {
    int64_t logged = tb_line_iteration(records->text, records->size);
    return logged > 0 ? logged <= iteration : !records->is_last && strlen(records->text) == records->size;
}

/* What stays of a log. */
typedef struct {
    off_t bytes;
    bool is_start; /* the file begins with exactly that */
    char *last;    /* the record of the latest iteration, to be freed; or NULL */
} Remains;

static TbStatus find_remains(const TbLog *log, int64_t iteration, Remains *remains, TbError *error) {
    *remains = (Remains){.is_start = true};
    TbRecords records;
    TbStatus status = begin_pass(log, &records, error);
    int64_t latest = 0;
    for (bool dropped = false; status == TB_OK && tb_records_next(&records);) {
        bool kept = stays(&records, iteration);
        dropped |= !kept;
        if (!kept) continue;
        remains->bytes += (off_t)records.size;
        remains->is_start &= records.was_tidy && !dropped;
        int64_t logged = tb_line_iteration(records.text, records.size);
        if (logged < latest) continue;
        latest = logged;
        free(remains->last);
        remains->last = strdup(records.text);
    }
    return end_pass(log, &records, status, error);
}

static TbStatus rewrite(TbLog *log, int64_t iteration, TbError *error) {
    TbRecords records;
    TbDraft draft;
    TB_TRY(tb_draft_open(&draft, log->file.path.text, TB_WRITE_DURABLE, error));
    TbStatus status = begin_pass(log, &records, error);
    while (status == TB_OK && tb_records_next(&records))
        if (stays(&records, iteration)) fwrite(records.text, 1, records.size, draft.stream);
    status = end_pass(log, &records, status, error);
    if (status != TB_OK) return tb_draft_discard(&draft), status;
    TB_TRY(tb_draft_commit(&draft, error));
    return follow_name(log, error);
}

/* Drops the records after `iteration`, and leaves the rest one to a line. */
static TbStatus cut_back(TbLog *log, int64_t iteration, TbLogEnd *end, TbError *error) {
    Remains remains;
    TbStatus status = find_remains(log, iteration, &remains, error);
    if (remains.last) *end = end_at(log, remains.last, strlen(remains.last));
    free(remains.last);
    TB_TRY(status);
    return remains.is_start ? tb_growing_cut(&log->file, remains.bytes, error) : rewrite(log, iteration, error);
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
static TbStatus add_missing_events(TbLog *log, TbLogEnd end, TbError *error) {
    const TbProgram *program = log->format.program;
    int64_t last = log->events.last_step / program->steps_per_iteration;
    struct stat facts;
    if (last >= end.iteration) return TB_OK;
    if (fstat(log->file.descriptor, &facts) != 0) return cannot_read(log, error);
    double origin = in_seconds(facts.st_mtim) - end.seconds;
    TbRecords records;
    TbStatus status = begin_pass(log, &records, error);
    int count = 0;
    while (status == TB_OK && tb_records_next(&records)) {
        if (tb_line_iteration(records.text, records.size) <= last) continue;
        tb_line_read(records.text, records.size, program, &log->held[count]);
        count = (count + 1) % TB_MOST_SAMPLES;
        if (count == 0) status = tb_events_append(&log->events, log->held, TB_MOST_SAMPLES, origin, error);
    }
    TB_TRY(end_pass(log, &records, status, error));
    return tb_events_append(&log->events, log->held, count, origin, error);
}

TbStatus tb_log_start(TbLog *log, const TbSession *session, const char *unwritten, TbLogEnd *end, TbError *error) {
    *end = (TbLogEnd){.mean_return = NAN};
    TB_TRY(allocate(log, session->program, error));
    TB_TRY(tb_events_open(&log->events, tb_folder_follow(log->folder), session->program, session->iteration, error));
    log->file.path = tb_path("%s/" TB_LOG_FILE, log->folder->name.text);
    TB_TRY(cut_back(log, session->iteration, end, error));
    TB_TRY(add_unwritten(log, unwritten, session->iteration, end, error));
    return add_missing_events(log, *end, error);
}

void tb_log_flush(TbLog *log) {
    int count = log->held_count;
    if (count == 0) return;
    log->held_count = 0;
    log->due = log->held[count - 1].seconds + SECONDS_BETWEEN_WRITES;
    char *end = log->lines, *carried = NULL;
    for (int i = 0; i < count; i++) end = tb_line_write(end, &log->format, &log->held[i]);
    if (log->status == TB_OK) log->status = follow_name(log, &log->failure);
    if (log->status == TB_OK)
        log->status = tb_growing_append(&log->file, log->lines, (size_t)(end - log->lines), &log->failure);
    if (log->status == TB_OK) {
        log->status = tb_events_append(&log->events, log->held, count, log->origin, &log->failure);
    } else if (asprintf(&carried, "%s%s", log->unwritten ? log->unwritten : "", log->lines) >= 0) {
        free(log->unwritten);
        log->unwritten = carried;
    }
}

void tb_log_append(TbLog *log, const TbSample *line) {
    if (log->origin == 0) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        log->origin = in_seconds(now) - line->seconds;
    }
    TbSample *sample = &log->held[log->held_count++];
    *sample = (TbSample){line->iteration, line->seconds, line->rate, sample->metrics};
    memcpy(sample->metrics, line->metrics, sizeof(double) * (size_t)log->format.program->metric_count);
    if (line->seconds >= log->due || log->held_count == TB_MOST_SAMPLES) tb_log_flush(log);
}

TbStatus tb_log_sync(TbLog *log, TbError *error) {
    tb_log_flush(log);
    return tb_growing_sync(&log->file, error);
}

static bool has_value(const char *line, const char *key) {
    const char *found = strstr(line, key);
    return found && found[strlen(key) + strspn(found + strlen(key), ": \t")] != 'n';
}

json_t *tb_log_find(const TbLog *log, int first_metric) {
    TbRecords records;
    char *last = NULL;
    TbStatus status = begin_pass(log, &records, &(TbError){0});
    while (status == TB_OK && tb_records_next(&records)) {
        char *const *key = log->format.keys + first_metric;
        while (*key && !has_value(records.text, *key)) key++;
        if (!*key) continue;
        free(last);
        last = strdup(records.text);
    }
    tb_records_close(&records);
    json_t *line = last ? json_loads(last, 0, NULL) : NULL;
    free(last);
    return line;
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
