/* Writes a run's folder. */
#include "run_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <tabula/json.h>
#include <tabula/options.h>
#include <tabula/plan.h>

/* Enough digits for a 32-bit float to read back. */
enum { METRIC_DIGITS = 9 };

static TbStatus refuse_used(const char *path, const char *name, TbError *error) {
    return TB_ERROR(error, TB_BAD_INPUT, "%s is already used (it holds %s): choose another --out, or remove it", path,
                    name);
}

static bool holds(const char *folder, const char *name) {
    struct stat facts;
    return lstat(tb_path("%s/%s", folder, name).text, &facts) == 0;
}

static bool holds_exactly(const char *folder, const TbFile *file) {
    size_t size = 0;
    char *text = tb_file_load(tb_path("%s/%s", folder, file->name).text, &size);
    bool same = text && size == file->size && memcmp(text, file->text, size) == 0;
    free(text);
    return same;
}

TbStatus tb_run_folder_check(const char *path, const TbProgram *program, TbError *error) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is a file, and --out needs a folder", path);
    static const char *const names[] = {"latest.safetensors", "metrics.jsonl", "config.json", "checkpoints"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (holds(path, names[i])) return refuse_used(path, names[i], error);
    for (const TbFile *file = program->sources; file < program->sources + program->source_count; file++)
        if (holds(path, file->name) && !holds_exactly(path, file)) return refuse_used(path, file->name, error);
    return TB_OK;
}

static TbStatus make_default_folder(const TbProgram *program, TbPath *path, TbError *error) {
    TB_TRY(tb_folder_make("runs", error));
    char stamp[32];
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &local));
    *path = tb_path("runs/%s-%s", program->name, stamp);
    for (int attempt = 2; mkdir(path->text, 0777) != 0; attempt++) {
        if (errno != EEXIST) return TB_ERROR(error, TB_NO_RESOURCE, "cannot make %s: %s", path->text, strerror(errno));
        *path = tb_path("runs/%s-%s-%d", program->name, stamp, attempt);
    }
    return TB_OK;
}

static TbStatus write_config(const TbRunFolder *folder, const TbSession *session, const char *command_line,
                             TbError *error) {
    const TbProgram *program = session->program;
    json_t *config = json_object();
    tb_json_set(config, "version", json_string(TB_VERSION));
    tb_json_set(config, "command", tb_json_text(command_line));
    tb_json_set(config, "spec", tb_json_text(program->name));
    tb_json_set(config, "settings", tb_json_settings(program, session->inputs.settings));
    tb_json_set(config, "seed", json_integer(session->inputs.seed));
    tb_json_set(config, "steps", json_integer(session->inputs.iterations * program->steps_per_iteration));
    tb_json_set(config, "iterations", json_integer(session->inputs.iterations));
    tb_json_set(config, "device", json_string(tb_target_name(session->plan->target)));
    tb_json_set(config, "device_name", tb_json_text(session->device_name));
    tb_json_set(config, "precision", json_string(tb_precision_name(session->plan->precision)));
    if (session->threads) tb_json_set(config, "threads", json_integer(session->threads));
    char *text = tb_json_dump(config, JSON_INDENT(2));
    if (!text) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    size_t size = strlen(text);
    text[size] = '\n';
    TbStatus status =
        tb_file_write(tb_path("%s/config.json", folder->path.text).text, text, size + 1, TB_WRITE_PLAIN, error);
    free(text);
    return status;
}

TbStatus tb_run_folder_open(TbRunFolder *folder, const char *path, const TbSession *session, const char *command_line,
                            TbError *error) {
    const TbProgram *program = session->program;
    *folder = (TbRunFolder){.path = tb_path("%s", path ? path : ""), .log = -1};
    TB_TRY(path ? tb_folder_make(path, error) : make_default_folder(program, &folder->path, error));
    TbPath log = tb_path("%s/metrics.jsonl", folder->path.text);
    folder->log = open(log.text, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (folder->log < 0 && errno == EEXIST) return refuse_used(folder->path.text, "metrics.jsonl", error);
    if (folder->log < 0) return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: %s", log.text, strerror(errno));
    for (const TbFile *file = program->sources; file < program->sources + program->source_count; file++)
        if (!holds_exactly(folder->path.text, file))
            TB_TRY(tb_file_write(tb_path("%s/%s", folder->path.text, file->name).text, file->text, file->size,
                                 TB_WRITE_DURABLE, error));
    return write_config(folder, session, command_line, error);
}

/* A line that the disk cannot take whole is taken back, so the log always parses. */
static TbStatus append(TbRunFolder *folder, const char *line, size_t size, TbError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(folder->log, line + done, size - done);
        if (written < 0) {
            int cause = errno;
            bool whole = ftruncate(folder->log, folder->log_bytes) == 0;
            return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s/metrics.jsonl: %s%s", folder->path.text,
                            strerror(cause), whole ? "" : "; its last line may be cut");
        }
        done += (size_t)written;
    }
    folder->log_bytes += (int64_t)size;
    return TB_OK;
}

TbStatus tb_run_folder_log(TbRunFolder *folder, const TbSession *session, double seconds, double rate, TbError *error) {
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
    if (!line) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    size_t size = strlen(line);
    line[size] = '\n';
    TbStatus status = append(folder, line, size + 1, error);
    free(line);
    return status;
}

TbStatus tb_run_folder_save(TbRunFolder *folder, TbSession *session, bool keep, TbError *error) {
    TB_TRY(tb_session_save(session, tb_path("%s/latest.safetensors", folder->path.text).text, error));
    if (!keep) return TB_OK;
    TB_TRY(tb_folder_make(tb_path("%s/checkpoints", folder->path.text).text, error));
    TbPath kept = tb_path("%s/checkpoints/%08" PRId64 ".safetensors", folder->path.text, session->iteration);
    return tb_session_save(session, kept.text, error);
}

void tb_run_folder_close(TbRunFolder *folder) {
    if (folder->log >= 0) close(folder->log);
    folder->log = -1;
}
