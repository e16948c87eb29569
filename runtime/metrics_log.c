/* Writes metrics.jsonl, and takes it back to a checkpoint. */
#include "metrics_log.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include <tabula/json.h>

/* Enough digits for a 32-bit float to read back. */
enum { METRIC_DIGITS = 9 };

/* A process that has just been killed may hold the lock for a moment longer. */
enum { LOCK_ATTEMPTS = 20, LOCK_PAUSE_MICROSECONDS = 50000 };

static TbStatus cannot(const char *verb, const TbLog *log, TbError *error) {
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot %s %s: %s", verb, log->path.text, strerror(errno));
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
    *log = (TbLog){.path = tb_path("%s/metrics.jsonl", folder)};
    log->file = open(log->path.text, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | (may_exist ? 0 : O_EXCL), 0666);
    log->open = log->file >= 0;
    if (!log->open && errno != EEXIST) return cannot("write", log, error);
    if (!log->open || !lock(log->file))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is in use by another process: stop that, or choose another --out",
                        folder);
    log->bytes = lseek(log->file, 0, SEEK_END);
    return log->bytes < 0 ? cannot("read", log, error) : TB_OK;
}

/* What the disk cannot take whole is taken back, so the log always parses. */
static TbStatus write_lines(TbLog *log, const char *lines, size_t size, TbError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(log->file, lines + done, size - done);
        if (written < 0) {
            TbStatus status = cannot("write", log, error);
            if (ftruncate(log->file, log->bytes) == 0) return status;
            return TB_ERROR(error, status, "%s; its last line may be cut", error->message);
        }
        done += (size_t)written;
    }
    log->bytes += (int64_t)size;
    return TB_OK;
}

/* The iteration of a whole line of this log, which begins with it; or -1. */
static int64_t iteration_of(const char *line, size_t size) {
    static const char opening[] = "{\"iteration\":";
    if (size <= sizeof opening || strncmp(line, opening, sizeof opening - 1) != 0 || line[size - 1] != '\n') return -1;
    return strtoll(line + sizeof opening - 1, NULL, 10);
}

static TbLogEnd read_line(const char *line, size_t size) {
    json_t *record = json_loadb(line, size, 0, NULL);
    const json_t *score = json_object_get(record, "mean_return");
    TbLogEnd end = {iteration_of(line, size), json_number_value(json_object_get(record, "seconds")),
                    json_is_number(score) ? (float)json_number_value(score) : NAN};
    json_decref(record);
    return end;
}

/* Finds the last line up to `iteration`, and sets `bytes` to where it ends. */
static TbStatus find_end(TbLog *log, int64_t iteration, TbLogEnd *end, TbError *error) {
    int copy = dup(log->file);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "r");
    if (!stream) {
        TbStatus status = cannot("read", log, error);
        if (copy >= 0) close(copy);
        return status;
    }
    char *line = NULL;
    size_t capacity = 0;
    off_t last = -1, at = 0;
    ssize_t size = fseeko(stream, 0, SEEK_SET);
    for (; size >= 0 && (size = getline(&line, &capacity, stream)) > 0; at += size) {
        int64_t logged = iteration_of(line, (size_t)size);
        if (logged > iteration) break;
        if (logged > 0) last = at;
    }
    bool sound = size > 0 || feof(stream);
    log->bytes = 0;
    if (sound && last >= 0) {
        sound = fseeko(stream, last, SEEK_SET) == 0 && (size = getline(&line, &capacity, stream)) > 0;
        if (sound) *end = read_line(line, (size_t)size);
        log->bytes = last + size;
    }
    TbStatus status = sound ? TB_OK : cannot("read", log, error);
    free(line);
    fclose(stream);
    return status;
}

TbStatus tb_log_rewind(TbLog *log, int64_t iteration, const char *unwritten, TbLogEnd *end, TbError *error) {
    *end = (TbLogEnd){.mean_return = NAN};
    int64_t before = log->bytes;
    TB_TRY(find_end(log, iteration, end, error));
    if (log->bytes != before && ftruncate(log->file, log->bytes) != 0) return cannot("write", log, error);
    for (const char *line = unwritten, *newline = NULL; line && (newline = strchr(line, '\n')); line = newline + 1) {
        size_t size = (size_t)(newline + 1 - line);
        int64_t carried = iteration_of(line, size);
        if (carried <= end->iteration || carried > iteration) continue;
        TB_TRY(write_lines(log, line, size, error));
        *end = read_line(line, size);
    }
    return TB_OK;
}

static char *format_line(const TbSession *session, double seconds, double rate) {
    const TbProgram *program = session->program;
    json_t *record = json_pack("{sI sI so so}", "iteration", (json_int_t)session->iteration, "steps",
                               (json_int_t)session->iteration * program->steps_per_iteration, "seconds",
                               tb_json_number(seconds), "sps", tb_json_number(rate));
    for (int i = 0; i < program->metric_count; i++) {
        const char *name = program->metrics[i].name;
        json_t *value = tb_json_number(session->metrics[i]);
        if (json_object_get(record, name))
            tb_json_set(record, tb_path("metric.%s", name).text, value);
        else
            tb_json_set(record, name, value);
    }
    char *line = json_dumps(record, JSON_REAL_PRECISION(METRIC_DIGITS));
    json_decref(record);
    return line;
}

void tb_log_append(TbLog *log, const TbSession *session, double seconds, double rate) {
    char *line = format_line(session, seconds, rate), *held = NULL;
    if (!line) {
        log->status = TB_ERROR(&log->failure, TB_NO_RESOURCE, "out of memory");
        return;
    }
    size_t size = strlen(line);
    line[size] = '\n';
    if (log->status == TB_OK) log->status = write_lines(log, line, size + 1, &log->failure);
    line[size] = '\0';
    if (log->status != TB_OK && asprintf(&held, "%s%s\n", log->unwritten ? log->unwritten : "", line) >= 0) {
        free(log->unwritten);
        log->unwritten = held;
    }
    free(line);
}

TbStatus tb_log_sync(const TbLog *log, TbError *error) {
    return log->bytes == 0 || fdatasync(log->file) == 0 || errno == EINVAL ? TB_OK : cannot("write", log, error);
}

void tb_log_close(TbLog *log) {
    if (log->open) close(log->file);
    free(log->unwritten);
    *log = (TbLog){0};
}
