/* A study's folder, as docs/sweeps.md describes it. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tabula/json.h>
#include <tabula/plan.h>

#include "sweep.h"

/* The trials of a sweep that was just killed hold its lock until they are gone. */
enum { SECONDS_FOR_LOCK = 2 };

const char *tb_trial_status_name(TbTrialStatus status) {
    static const char *const names[] = {
        [TB_TRIAL_OK] = "ok", [TB_TRIAL_PRUNED] = "pruned", [TB_TRIAL_FAILED] = "failed"};
    return status >= TB_TRIAL_OK ? names[status] : "unfinished";
}

static const char *inside(const TbStudy *study, const char *name) { return tb_format("%s/%s", study->folder, name); }

const char *tb_study_sources(const TbStudy *study) { return inside(study, "source"); }

static const char *folder_name(const TbStudy *study, int64_t number) {
    return tb_format("%s-%0*" PRId64, study->noun, study->space.count ? 3 : 1, number);
}

const char *tb_trial_folder(const TbStudy *study, const TbTrial *trial) {
    return inside(study, folder_name(study, trial->number));
}

const char *tb_trial_place(const TbStudy *study, const TbTrial *trial) {
    return tb_format("%s/%s", study->held->place.text, folder_name(study, trial->number));
}

void tb_study_follow(TbStudy *study) {
    if (strcmp(study->folder, tb_folder_follow(study->held)) == 0) return;
    study->folder = tb_format("%s", study->held->name.text);
    study->spec = tb_format("%s/%s", tb_study_sources(study), basename(study->spec));
}

TbWords tb_trial_settings(const TbStudy *study, const TbTrial *trial) {
    TbWords words = {0};
    json_t *settings = tb_point_json(study->space, trial->point);
    TB_EACH(dimension, study->space) {
        const json_t *value = json_object_get(settings, dimension.name);
        TB_PUSH(words, tb_format("%s=%s", dimension.name, tb_override_text(value)));
    }
    json_decref(settings);
    return words;
}

TbWords tb_trial_overrides(const TbStudy *study, const TbTrial *trial) {
    TbWords words = tb_trial_settings(study, trial);
    tb_add_words(&words, study->options->overrides, study->options->override_count);
    return words;
}

static json_t *text_or_null(const char *text) { return text ? tb_json_text(text) : json_null(); }

static json_t *identity_of(const TbStudy *study, const TbTrial *trial) {
    return json_pack("{sI so sI}", "trial", (json_int_t)trial->number, "params",
                     tb_point_json(study->space, trial->point), "seed", (json_int_t)trial->seed);
}

json_t *tb_trial_json(const TbStudy *study, const TbTrial *trial) {
    json_t *record = identity_of(study, trial), *rungs = json_array();
    for (int i = 0; i < trial->rung_count; i++) json_array_append_new(rungs, tb_json_number(trial->rungs[i]));
    tb_json_set(record, "status", json_string(tb_trial_status_name(trial->status)));
    tb_json_set(record, "score", tb_json_number(trial->result.value));
    tb_json_set(record, "reason", text_or_null(trial->reason));
    tb_json_set(record, "steps", json_integer(trial->result.steps));
    tb_json_set(record, "seconds", tb_json_number(trial->result.seconds));
    tb_json_set(record, "wall_seconds", tb_json_number(trial->wall_seconds));
    tb_json_set(record, "rungs", rungs);
    tb_json_set(record, "device", text_or_null(trial->device));
    tb_json_set(record, "state_hash", text_or_null(trial->state_hash));
    tb_json_set(record, "run", json_string(folder_name(study, trial->number)));
    return record;
}

/* Resuming never reads a seed's, and thousands of them would wait for the disk one after another. */
void tb_trial_begin(const TbStudy *study, const TbTrial *trial) {
    const char *folder = tb_trial_folder(study, trial);
    char *dumped = tb_json_dump(identity_of(study, trial), 0);
    if (!dumped) tb_give_up(TB_NO_RESOURCE, "out of memory");
    const char *text = tb_format("%s\n", dumped);
    free(dumped);
    TB_REQUIRE(tb_folder_make, folder);
    TB_REQUIRE(tb_file_write, tb_format("%s/trial.json", folder), text, strlen(text),
               study->space.count ? TB_WRITE_DURABLE : TB_WRITE_PLAIN);
}

static void require_recorded(TbStatus status, const TbError *error) {
    if (status != TB_OK) tb_give_up(status, "%s; --resume will go on from here", error->message);
}

void tb_trial_record(TbStudy *study, const TbTrial *trial) {
    TbError error;
    require_recorded(tb_json_append(study->records, tb_trial_json(study, trial), &error), &error);
    study->has_new_records = true;
}

void tb_study_sync(TbStudy *study) {
    TbError error;
    if (study->has_new_records) require_recorded(tb_growing_sync(study->records, &error), &error);
    study->has_new_records = false;
}

/* Otherwise a sweep would keep a replay for each trial. One that failed may be run again, and the best extended. */
void tb_study_drop_bulk(const TbStudy *study) {
    TbTrials front = tb_front_of(study);
    TB_EACH(trial, study->trials) {
        bool is_best = front.count > 0 && trial == front.items[front.count - 1];
        if (study->space.count && !is_best && (trial->status == TB_TRIAL_OK || trial->status == TB_TRIAL_PRUNED))
            tb_folder_remove(tb_format("%s/" TB_BULK_FOLDER, tb_trial_place(study, trial)));
    }
}

static const char *kept_text(const json_t *record, const char *key) {
    const char *text = tb_json_text_at(record, key);
    return text ? tb_format("%s", text) : NULL;
}

/* It also reads trial.json, which has only the first few keys. */
TbTrial *tb_trial_from(const TbStudy *study, json_t *record) {
    const json_t *number = json_object_get(record, "trial"), *seed = json_object_get(record, "seed");
    const json_t *rungs = json_object_get(record, "rungs");
    TbTrial *trial = TB_NEW(TbTrial, 1);
    *trial =
        (TbTrial){.number = json_integer_value(number),
                  .seed = json_integer_value(seed),
                  .point = tb_point_read(study->space, json_object_get(record, "params")),
                  .result = {tb_json_number_at(record, "score"), json_number_value(json_object_get(record, "seconds")),
                             tb_json_integer_at(record, "steps")},
                  .rung_count = tb_smaller((int)json_array_size(rungs), TB_RUNGS),
                  .wall_seconds = json_number_value(json_object_get(record, "wall_seconds")),
                  .reason = kept_text(record, "reason"),
                  .state_hash = kept_text(record, "state_hash"),
                  .device = kept_text(record, "device")};
    for (int i = 0; i < trial->rung_count; i++) trial->rungs[i] = tb_json_value(json_array_get(rungs, (size_t)i));
    const char *status = kept_text(record, "status");
    for (TbTrialStatus known = TB_TRIAL_OK; status && known <= TB_TRIAL_FAILED; known++)
        if (strcmp(status, tb_trial_status_name(known)) == 0) trial->status = known;
    bool sound = json_is_integer(number) && json_is_integer(seed) && trial->point;
    json_decref(record);
    return sound ? trial : NULL;
}

TbTrial *tb_trial_numbered(const TbStudy *study, int64_t number) {
    TB_EACH(trial, study->trials)
        if (trial->number == number) return trial;
    return NULL;
}

void tb_study_read_trial(TbStudy *study, int64_t number) {
    TbPath folder = tb_path("%s", inside(study, folder_name(study, number)));
    TbPath path = tb_path("%s/trial.json", folder.text);
    if (access(path.text, F_OK) != 0 || tb_trial_numbered(study, number)) return;
    TbTrial *trial = tb_trial_from(study, tb_json_load(path.text));
    if (!trial || trial->number != number || tb_trial_ended(trial))
        tb_give_up(TB_BAD_INPUT, "%s is damaged: remove %s, and another trial takes its place", path.text, folder.text);
    TB_PUSH(study->trials, trial);
}

/* Only the last line can have been cut by a kill, and its trial runs again. One that lacks just its newline is kept. */
static void read_records(TbStudy *study) {
    const char *path = inside(study, "trials.jsonl");
    TbRecords records = {.stream = fopen(path, "re")};
    for (off_t start = 0; records.stream && tb_records_next(&records); start = ftello(records.stream)) {
        TbTrial *trial = tb_trial_from(study, json_loadb(records.text, records.size, 0, NULL));
        if (trial && tb_trial_ended(trial) && !tb_trial_numbered(study, trial->number)) {
            TB_PUSH(study->trials, trial);
            if (records.is_last && study->records) TB_REQUIRE(tb_growing_append, study->records, "\n", 1);
        } else if (trial || !records.is_last || records.lines > records.line) {
            tb_give_up(TB_BAD_INPUT, "%s:%d is damaged or repeated: delete that line, and try again", path,
                       records.line);
        } else if (study->records) {
            fprintf(stderr, "tabula: dropping the last line of %s, which was cut short\n", path);
            TB_REQUIRE(tb_growing_cut, study->records, start);
        }
    }
    if (!records.stream || ferror(records.stream))
        tb_give_up(errno == ENOENT ? TB_BAD_INPUT : TB_NO_RESOURCE, "cannot read %s: %s", path, strerror(errno));
    tb_records_close(&records);
}

static const char *kind_of(const TbStudy *study) {
    return !study->space.count ? "seeds" : study->options->pbt ? "pbt" : "sweep";
}

/* All that decides what a score means. Trials that disagreed on any of it could not be compared. */
static json_t *terms_of(const TbStudy *study) {
    const TbOptions *options = study->options;
    json_t *terms = json_object(), *overrides = json_object();
    for (int i = 0; i < options->override_count; i++) {
        const char *word = options->overrides[i], *equals = strchr(word, '=');
        tb_json_set(overrides, tb_format("%.*s", (int)(equals - word), word), tb_json_text(equals + 1));
    }
    tb_json_set(terms, "kind", json_string(kind_of(study)));
    if (options->pbt) tb_json_set(terms, "members", json_integer(options->pbt));
    if (options->pbt) tb_json_set(terms, "rounds", json_integer(tb_rounds_of(options)));
    tb_json_set(terms, "overrides", overrides);
    tb_json_set(terms, "space", tb_space_json(study->space));
    tb_json_set(terms, "metric", tb_json_text(study->metric));
    tb_json_set(terms, "minimize", json_boolean(options->minimize));
    tb_json_set(terms, "seed", study->space.count ? json_integer(tb_seed_of(options)) : json_null());
    tb_json_set(terms, "steps", options->steps ? json_integer(options->steps) : json_null());
    tb_json_set(terms, "stop_after", options->stop_after == TB_UNSET ? json_null() : json_integer(options->stop_after));
    tb_json_set(terms, "precision", json_string(tb_precision_name((TbPrecision)options->precision)));
    tb_json_set(terms, "init", text_or_null(options->init));
    tb_json_set(terms, "init_parts", text_or_null(options->init_parts));
    return terms;
}

static void write_terms(const TbStudy *study) {
    json_t *terms = terms_of(study);
    tb_json_set(terms, "version", json_string(TB_VERSION));
    tb_json_set(terms, "command", text_or_null(getenv(TB_COMMAND_VARIABLE)));
    tb_json_set(terms, "spec", tb_json_text(basename(study->spec)));
    TB_REQUIRE(tb_json_write, inside(study, "sweep.json"), terms, JSON_INDENT(2));
}

static const char *shown(json_t *value) {
    char *dumped = tb_json_dump(json_incref(value), JSON_ENCODE_ANY);
    const char *text = tb_format("%s", dumped ? dumped : "missing");
    free(dumped);
    return text;
}

/* Gives the name under which the spec was copied. */
static const char *check_terms(const TbStudy *study) {
    const char *path = inside(study, "sweep.json"), *key = NULL;
    json_t *saved = tb_json_load(path), *terms = terms_of(study), *value = NULL;
    const char *name = kept_text(saved, "spec");
    if (!name || strchr(name, '/')) tb_give_up(TB_BAD_INPUT, "%s is damaged, so its sweep cannot be resumed", path);
    TbText changes = {0};
    json_object_foreach(terms, key, value) {
        json_t *before = json_object_get(saved, key);
        if (!json_equal(before ? before : json_null(), value))
            tb_print(&changes, "\n  %s was %s, and is now %s", key, shown(before), shown(value));
    }
    json_decref(saved);
    json_decref(terms);
    if (changes.size)
        tb_give_up(TB_BAD_INPUT, "%s was begun on other terms: undo the change, or choose another --out%s",
                   study->folder, changes.data);
    return name;
}

/* A file of the folder that a new study would replace or be confused with, or NULL. */
static const char *in_the_way(const TbStudy *study) {
    static const char *const names[] = {"source",     "config.json",  "metrics.jsonl", "trial-001",
                                        "member-001", TB_ROUNDS_FILE, TB_SCHEDULE_FILE};
    for (int i = 0; i < TB_COUNT(names); i++)
        if (tb_folder_holds(study->folder, names[i])) return names[i];
    struct stat facts;
    return stat(inside(study, "trials.jsonl"), &facts) == 0 && facts.st_size > 0 ? "trials.jsonl" : NULL;
}

static void refuse_if_used(const TbStudy *study) {
    if (tb_path_exists(study->folder) && !tb_is_folder(study->folder))
        tb_give_up(TB_BAD_INPUT, "%s is a file, and --out needs a folder", study->folder);
    const char *other = in_the_way(study); /* sought first, since a rival writes sweep.json before any of those */
    bool begun = tb_folder_holds(study->folder, "sweep.json");
    if (begun && !study->options->resume)
        tb_give_up(TB_BAD_INPUT, "%s is already used (it holds sweep.json): add --resume, or choose another --out",
                   study->folder);
    if (!begun && other)
        tb_give_up(TB_BAD_INPUT, "%s is already used (it holds %s): choose another --out, or remove it", study->folder,
                   other);
}

/* Trials inherit the lock, so it is free only once all of them are gone too. */
static void lock(TbStudy *study) {
    study->records = TB_NEW(TbGrowingFile, 1);
    TB_REQUIRE(tb_growing_open, study->records, inside(study, "trials.jsonl"), 0);
    fcntl(study->records->descriptor, F_SETFD, 0);
    if (!tb_growing_lock(study->records, SECONDS_FOR_LOCK))
        tb_give_up(TB_BAD_INPUT, "%s is in use by another process", study->folder);
}

void tb_study_open(TbStudy *study, const char *spec_text) {
    refuse_if_used(study);
    TB_REQUIRE(tb_folder_make, study->folder);
    study->held = TB_NEW(TbHeldFolder, 1);
    TB_REQUIRE(tb_folder_hold, study->held, study->folder);
    lock(study);
    refuse_if_used(study);
    bool begun = tb_folder_holds(study->folder, "sweep.json");
    const char *given = study->options->operand;
    study->spec = tb_format("%s/%s", tb_study_sources(study), begun ? check_terms(study) : basename(given));
    if (!begun) write_terms(study);
    TB_REQUIRE(tb_folder_make, tb_study_sources(study));
    const char *copy = tb_read_file(study->spec, NULL);
    if (!copy) TB_REQUIRE(tb_file_write, study->spec, spec_text, strlen(spec_text), TB_WRITE_DURABLE);
    if (copy && strcmp(copy, spec_text) != 0)
        fprintf(stderr, "tabula: %s has changed; the rest run from the copy in %s, as the others did\n", given,
                study->spec);
    read_records(study);
}

TbStudy tb_study_look(const char *folder, json_t *terms) {
    TbOptions *options = TB_NEW(TbOptions, 1);
    options->minimize = json_is_true(json_object_get(terms, "minimize"));
    options->pbt = tb_json_integer_at(terms, "members");
    TbStudy study = {.options = options,
                     .folder = folder,
                     .metric = kept_text(terms, "metric"),
                     .space = tb_space_read(json_object_get(terms, "space"))};
    study.noun = options->pbt ? "member" : study.space.count ? "trial" : "seed";
    const char *kind = kept_text(terms, "kind");
    if (!study.metric || !kind || strcmp(kind, kind_of(&study)) != 0 || options->pbt < 0)
        tb_give_up(TB_BAD_INPUT, "%s is damaged, or is not Tabula's", inside(&study, "sweep.json"));
    read_records(&study);
    DIR *listing = opendir(folder);
    if (!listing) tb_give_up(TB_BAD_INPUT, "cannot list %s: %s", folder, strerror(errno));
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        const char *dash = strchr(entry->d_name, '-');
        if (dash) tb_study_read_trial(&study, strtoll(dash + 1, NULL, 10));
    }
    closedir(listing);
    return study;
}
