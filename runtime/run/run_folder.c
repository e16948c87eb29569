/* Writes a run's folder. */
#include "run_folder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/json.h>
#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>
#include <tabula/run_files.h>

enum { USUALLY_KEPT = 3 };

static TbStatus refuse_used(const char *path, const char *name, bool is_run, TbError *error) {
    return TB_ERROR(error, TB_BAD_INPUT, "%s is already used (it holds %s): %schoose another --out, or remove it", path,
                    name, is_run ? "add --resume to continue its run, " : "");
}

static bool holds_exactly(const char *folder, const TbFile *file) {
    size_t size = 0;
    char *text = tb_file_load(tb_path("%s/%s", folder, file->name).text, &size);
    bool same = text && size == file->size && memcmp(text, file->text, size) == 0;
    free(text);
    return same;
}

static bool has_plan_file(const TbProgram *program) {
    return program->source_count > 0 && strcmp(program->sources[program->source_count - 1].name, TB_PLAN_FILE) == 0;
}

static TbStatus check_unused(const char *path, const TbProgram *program, bool is_run, TbError *error) {
    static const char *const names[] = {"latest.safetensors", "metrics.jsonl", "config.json", "checkpoints",
                                        "best.safetensors",   TB_EVENTS_FILE,  "sweep.json",  TB_SCORES_FILE};
    if (tb_folder_holds(path, TB_PLAN_FILE) && !has_plan_file(program))
        return refuse_used(path, TB_PLAN_FILE, false, error);
    if (program->bulk_bytes && !is_run && tb_folder_holds(path, TB_BULK_FOLDER))
        return refuse_used(path, TB_BULK_FOLDER, false, error);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (tb_folder_holds(path, names[i])) return refuse_used(path, names[i], is_run, error);
    for (const TbFile *file = program->sources; file < program->sources + program->source_count; file++)
        if (tb_folder_holds(path, file->name) && !holds_exactly(path, file))
            return refuse_used(path, file->name, false, error);
    return TB_OK;
}

/* A folder whose config.json does not say how many to keep is from when all were kept. */
static void choose_saves(TbRunFolder *folder, const TbOptions *options, bool has_kept) {
    int64_t every = tb_json_integer_at(folder->config, "checkpoint_every");
    const json_t *keep = json_object_get(folder->config, "keep");
    folder->every = options->checkpoint_every ? options->checkpoint_every : every > 0 ? every : 0;
    if (options->keep)
        folder->keep = options->keep;
    else if (options->checkpoint_every && every <= 0)
        folder->keep = 0;
    else if (json_is_integer(keep) && json_integer_value(keep) >= 0)
        folder->keep = json_integer_value(keep);
    else
        folder->keep = has_kept ? 0 : USUALLY_KEPT;
}

/* Lines with no checkpoint mean that the checkpoints were lost, unless the run is from before every run saved first. */
static TbStatus take_over(TbRunFolder *folder, const char *path, const TbProgram *program, TbError *error) {
    TB_TRY(tb_folder_hold(&folder->held, path, error));
    TB_TRY(tb_log_open(&folder->log, &folder->held, true, error));
    folder->config = tb_run_config(path);
    if (tb_folder_holds(path, TB_PLAN_FILE) && !has_plan_file(program))
        return TB_ERROR(error, TB_BAD_INPUT,
                        "this run follows %s/" TB_PLAN_FILE ": build with it as --plan, or remove it", path);
    TB_TRY(tb_checkpoints_find(path, program, &folder->found, error));
    if (*folder->found.path.text) return tb_datasets_check(program, path, error);
    if (folder->log.file.bytes > 0 && (!folder->config || json_object_get(folder->config, "keep")))
        return TB_ERROR(error, TB_BAD_INPUT,
                        "%s has a log but no checkpoint to resume from; to start again, remove it or choose another "
                        "--out",
                        path);
    fprintf(stderr, "tabula: %s has no checkpoint yet, so this command starts its run from the beginning\n", path);
    return TB_OK;
}

TbStatus tb_run_folder_claim(TbRunFolder *folder, const TbInvocation *invocation, TbError *error) {
    const TbOptions *options = &invocation->options;
    const char *path = options->out;
    *folder = (TbRunFolder){0};
    TbKept kept = {0};
    if (path) {
        if (tb_path_exists(path) && !tb_is_folder(path))
            return TB_ERROR(error, TB_BAD_INPUT, "%s is a file, and --out needs a folder", path);
        TB_TRY(tb_checkpoints_list(path, &kept, error));
        free(kept.iterations);
        bool is_run =
            kept.count > 0 || tb_folder_holds(path, "metrics.jsonl") || tb_folder_holds(path, "latest.safetensors");
        TB_TRY(is_run && options->resume ? take_over(folder, path, invocation->program, error)
                                         : check_unused(path, invocation->program, is_run, error));
    }
    choose_saves(folder, options, kept.count > 0);
    return TB_OK;
}

static TbStatus roll_back(TbRunFolder *folder, TbSession *session, TbError *error) {
    const char *path = tb_folder_follow(&folder->held);
    tb_drafts_remove(path);
    tb_drafts_remove(tb_path("%s/" TB_SOURCES_FOLDER, path).text);
    tb_drafts_remove(tb_path("%s/checkpoints", path).text);
    TbLogEnd *end = &folder->resumed_at;
    TB_TRY(tb_log_start(&folder->log, session, folder->found.checkpoint.unlogged, end, error));
    if (end->iteration < session->iteration)
        fprintf(stderr, "tabula: %s lacks the lines of iterations %" PRId64 " to %" PRId64 "\n",
                folder->log.file.path.text, end->iteration + 1, session->iteration);
    else if (isnan(tb_mean_return(session)))
        tb_set_mean_return(session, end->mean_return);
    TB_TRY(tb_checkpoints_repair(&folder->held, &folder->found, error));
    tb_found_release(&folder->found);
    tb_pieces_prune(tb_checkpoint_of(path).text);
    return tb_checkpoints_file(path, session->iteration, false, folder->keep, error);
}

TbStatus tb_run_folder_open(TbRunFolder *folder, const TbInvocation *invocation, TbSession *session, TbError *error) {
    if (folder->log.file.open) return roll_back(folder, session, error);
    const char *out = invocation->options.out;
    TbPath dated;
    TB_TRY(out ? tb_folder_make(out, error) : tb_folder_dated(session->program->name, &dated, error));
    TB_TRY(tb_folder_hold(&folder->held, out ? out : dated.text, error));
    TB_TRY(tb_log_open(&folder->log, &folder->held, false, error));
    return tb_log_start(&folder->log, session, NULL, &folder->resumed_at, error);
}

/* Where the source was changed twice at one iteration, it is the first that trained the weights. */
static TbStatus write_source(const char *folder, const TbFile *file, int64_t iteration, TbError *error) {
    TbPath path = tb_path("%s/%s", folder, file->name);
    if (tb_source_hash_of(path.text) == tb_source_hash(file->text, file->size)) return TB_OK;
    if (tb_path_exists(path.text)) {
        TbPath old = tb_path_unused(tb_path("%s.until-%" PRId64, path.text, iteration));
        TB_TRY(tb_file_copy(path.text, old.text, error));
        fprintf(stderr,
                "tabula: %s has changed, and the old one is now %s; the run keeps its length and its floats, except "
                "those on the command line\n",
                file->name, old.text);
    }
    return tb_file_write(path.text, file->text, file->size, TB_WRITE_DURABLE, error);
}

static void describe_process(json_t *record, const TbSession *session) {
    tb_json_set(record, "device", json_string(tb_processor_name(session->plan->processor)));
    tb_json_set(record, "device_name", tb_json_text(session->device_name));
    tb_json_set(record, "precision", json_string(tb_precision_name(session->plan->precision)));
    json_object_del(record, "threads");
    if (session->threads) tb_json_set(record, "threads", json_integer(session->threads));
    tb_json_set(record, "ranks", json_integer(tb_rank().count));
}

static json_t *make_config(const TbRunFolder *folder, const TbInvocation *invocation, const TbSession *session,
                           json_t *changes) {
    const TbProgram *program = session->program;
    json_t *config = changes && folder->config ? json_deep_copy(folder->config) : json_object();
    tb_json_set(config, "version", json_string(TB_VERSION));
    if (!changes) tb_json_set(config, "language", json_integer(TB_LANGUAGE));
    if (!json_object_get(config, "command")) tb_json_set(config, "command", tb_json_text(invocation->command_line));
    tb_json_set(config, "spec", tb_json_text(program->name));
    tb_json_set(config, "settings", tb_json_settings(program, session->inputs.settings));
    tb_json_set(config, "seed", json_integer(session->inputs.seed));
    tb_json_set(config, "steps", json_integer(session->inputs.iterations * program->steps_per_iteration));
    tb_json_set(config, "iterations", json_integer(session->inputs.iterations));
    describe_process(config, session);
    if (invocation->options.precision != TB_PRECISION_AUTO) tb_json_set(config, "keeps_precision", json_true());
    tb_json_set(config, "checkpoint_every", folder->every ? json_integer(folder->every) : json_null());
    tb_json_set(config, "keep", json_integer(folder->keep));
    if (!changes && invocation->options.init) tb_json_set(config, "init", tb_json_text(invocation->options.init));
    if (!changes && invocation->options.init_parts)
        tb_json_set(config, "init_parts", tb_json_text(invocation->options.init_parts));
    if (!changes) return config;

    json_t *resume = json_pack("{sI so sO}", "iteration", (json_int_t)session->iteration, "command",
                               tb_json_text(invocation->command_line), "changes", changes);
    describe_process(resume, session);
    if (!json_is_array(json_object_get(config, "resumes"))) tb_json_set(config, "resumes", json_array());
    json_array_append_new(json_object_get(config, "resumes"), resume);
    return config;
}

/* A save may write a whole copy beside the old one. But the run may never fill its bulk state, so it goes on. */
static void mention_small_disk(const char *folder, const TbSession *session) {
    double room = tb_folder_room(folder);
    double needed = (double)session->program->bulk_bytes * (session->iteration == 0 ? 2 : 1);
    if (room < needed)
        fprintf(stderr, "tabula: saving may need up to %s more in %s/" TB_BULK_FOLDER ", and that disk has %s free\n",
                tb_show_bytes(needed).text, folder, tb_show_bytes(room).text);
}

TbStatus tb_run_folder_describe(TbRunFolder *folder, const TbInvocation *invocation, const TbSession *session,
                                json_t *changes, TbError *error) {
    const TbProgram *program = session->program;
    const char *path = tb_folder_follow(&folder->held);
    mention_small_disk(path, session);
    TB_TRY(tb_sources_keep(path, program, error));
    for (const TbFile *file = program->sources; file < program->sources + program->source_count; file++)
        TB_TRY(write_source(path, file, session->iteration, error));
    json_t *config = make_config(folder, invocation, session, changes);
    return tb_json_write(tb_path("%s/config.json", path).text, config, JSON_INDENT(2), error);
}

static TbStatus write_checkpoint(TbRunFolder *folder, const TbSession *session, const char *state, bool is_new,
                                 TbError *error) {
    const char *place = folder->held.place.text;
    TB_TRY(tb_log_sync(&folder->log, error));
    tb_write_ahead_stop(&folder->ahead);
    TbPath latest = tb_path("%s/latest.safetensors", place);
    TbStatus status = tb_state_save(session, state, latest.text, folder->log.unwritten, error);
    if (status == TB_NO_RESOURCE && folder->ahead.has_strays) { /* they may have used up a quota */
        tb_pieces_prune(latest.text);
        status = tb_state_save(session, state, latest.text, folder->log.unwritten, error);
    }
    /* That removes the old pieces, or after a failure the new. */
    if (session->program->bulk_bytes) tb_write_ahead_prune(&folder->ahead, place);
    TB_TRY(status);
    return tb_checkpoints_file(place, session->iteration, is_new, folder->keep, error);
}

TbStatus tb_run_folder_save(TbRunFolder *folder, TbSession *session, bool is_new, TbError *error) {
    const char *state = NULL;
    char *copy = NULL;
    TB_TRY(tb_session_view(session, &state, &copy, error));
    TbStatus status = TB_ON_LEAD(
        tb_folder_explain(&folder->held, write_checkpoint(folder, session, state, is_new, error), error), error);
    free(copy);
    return status;
}

void tb_run_folder_close(TbRunFolder *folder) {
    tb_write_ahead_close(&folder->ahead);
    tb_log_close(&folder->log);
    tb_found_release(&folder->found);
    tb_folder_release(&folder->held);
    json_decref(folder->config);
    folder->config = NULL;
}
