/* Finds each file that a spec names: where it lies, or in what a run or a sweep has kept of it. */
#include "beside.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/checkpoint.h>
#include <tabula/run_files.h>

static const char *spec_folder(const TbTraceOptions *options) {
    return dirname(tb_format("%s", options->original_spec ? options->original_spec : options->spec));
}

static const char *path_beside(const TbTraceOptions *options, const char *name) {
    const char *folder = spec_folder(options);
    return name[0] == '/' || strcmp(folder, ".") == 0 ? name : tb_format("%s/%s", folder, name);
}

/* NULL unless the folder is a run's, and has one. */
static const char *record_in(const char *folder) {
    const char *name = tb_source_name(TB_SOURCE_FILES);
    json_t *config = folder && tb_folder_holds(folder, name) ? tb_run_config(folder) : NULL;
    const char *path = config ? tb_format("%s/%s", folder, name) : NULL;
    json_decref(config);
    return path;
}

TbBeside tb_beside_open(const TbTraceOptions *options) {
    TbBeside beside = {.options = options, .kept_path = options->files, .read = json_object()};
    if (!beside.kept_path) beside.kept_path = record_in(options->resumed_run);
    if (!beside.kept_path) beside.kept_path = record_in(spec_folder(options));
    if (beside.kept_path && !json_is_object(beside.kept = tb_json_load(beside.kept_path)))
        tb_fail((TbLocation){beside.kept_path, 0}, "it is damaged");
    return beside;
}

/* A checkpoint's own is taken word for word, since the binary must have the hash that the checkpoint names. */
const char *tb_beside_close(TbBeside *beside) {
    char *dumped = json_object_size(beside->read) ? json_dumps(beside->read, JSON_INDENT(1) | JSON_SORT_KEYS) : NULL;
    const char *text = dumped ? tb_format("%s\n", dumped) : NULL;
    free(dumped);
    json_decref(beside->read);
    json_decref(beside->kept);
    return beside->options->files ? tb_read_file(beside->options->files, NULL) : text;
}

/* A file's place in files.json. */
typedef struct {
    const char *section, *name;
} Entry;

static json_t *entry_in(const json_t *record, Entry entry) {
    json_t *key = tb_json_text(entry.name);
    json_t *value = json_object_get(json_object_get(record, entry.section), json_string_value(key));
    json_decref(key);
    return value;
}

/* It takes over the value, and gives it. */
static json_t *note(TbBeside *beside, Entry entry, json_t *value) {
    if (!json_object_get(beside->read, entry.section)) tb_json_set(beside->read, entry.section, json_object());
    tb_json_set(json_object_get(beside->read, entry.section), entry.name, value);
    return value;
}

/* A sweep keeps each entry in a file of its own, from when a trial first reads it. NULL outside a sweep. */
static const char *path_in_sweep(const TbTraceOptions *options, Entry entry) {
    char *flat = tb_format("%s", entry.name);
    for (char *slash = flat; (slash = strchr(slash, '/'));) *slash = '%';
    return options->kept_environments ? tb_format("%s/%s-%s.json", options->kept_environments, entry.section, flat)
                                      : NULL;
}

/* The trial can go on without the copy, and its run folder gets one anyway. */
static void keep_for_sweep(const char *path, json_t *value) {
    if (path && !tb_path_exists(path)) tb_json_write(path, json_incref(value), JSON_INDENT(1), &(TbError){0});
}

/* Modules */

static json_t *lines_of(const char *path, TbLocation location) {
    char *text = tb_read_text(path);
    if (!text) tb_fail(location, "cannot read %s: %s", path, strerror(errno));
    json_t *lines = json_array();
    while (*text) json_array_append_new(lines, tb_json_text(strsep(&text, "\n")));
    return lines;
}

const char *tb_module_text(TbBeside *beside, const char *name, TbLocation location, const char **path) {
    Entry entry = {"modules", name};
    const char *in_sweep = path_in_sweep(beside->options, entry), *own = path_beside(beside->options, name);
    json_t *kept = entry_in(beside->kept, entry), *lines = in_sweep ? tb_json_load(in_sweep) : NULL;
    *path = in_sweep;
    if (!lines && kept && (beside->options->files || !tb_path_exists(own))) {
        lines = json_incref(kept);
        *path = tb_format("%s/%s", beside->kept_path, name);
    } else if (!lines) {
        if (!tb_path_exists(own)) tb_fail(location, "require takes a module beside the spec, and there is no %s", own);
        lines = lines_of(*path = tb_format("%s", own), location);
    }
    keep_for_sweep(in_sweep, note(beside, entry, lines));
    TbText text = {0};
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        tb_print(&text, "%s\n", line ? line : "");
    }
    return tb_string(&text);
}

/* Tensors */

/* A shipped spec has no folder that a user could put a file in, so the current one is tried too. */
static const char *find_tensors(const TbBeside *beside, Entry entry, const json_t *kept, TbLocation location) {
    const char *places[] = {path_beside(beside->options, entry.name), tb_json_text_at(kept, "path"), entry.name};
    TbPath whole;
    for (int i = 0; i < TB_COUNT(places); i++) {
        if (!places[i] || !realpath(places[i], whole.text)) continue;
        TbPath checkpoint = tb_checkpoint_of(whole.text);
        return tb_format("%s", tb_path_exists(checkpoint.text) ? checkpoint.text : whole.text);
    }
    if (places[1])
        tb_fail(location, "the run needs %s, which is gone; put it back there, or beside the spec", places[1]);
    return NULL;
}

static bool has_begun(const char *run) { return run && tb_folder_holds(run, "latest.safetensors"); }

static bool hold_the_same(const json_t *a, const json_t *b) {
    return json_equal(json_object_get(a, "tensors"), json_object_get(b, "tensors"));
}

TbTensorsBeside tb_tensors_beside(TbBeside *beside, const char *name, TbFileUse use, TbLocation location) {
    const TbTraceOptions *options = beside->options;
    Entry entry = {use == TB_FILE_OF_DATA ? "datasets" : "weights", name};
    json_t *kept = entry_in(beside->kept, entry);
    bool facts_suffice = options->files || (use == TB_FILE_OF_WEIGHTS && has_begun(options->resumed_run));
    if (facts_suffice && tb_json_text_at(kept, "path"))
        return (TbTensorsBeside){tb_format("%s", tb_json_text_at(kept, "path")), note(beside, entry, json_incref(kept)),
                                 NULL};

    const char *in_sweep = path_in_sweep(options, entry);
    json_t *first = in_sweep ? tb_json_load(in_sweep) : NULL;
    TbTensorsBeside found = {.path = find_tensors(beside, entry, first ? first : kept, location)};
    if (found.path) {
        found.arrays = tb_open_arrays(found.path, location);
        json_t *facts = tb_arrays_facts(found.arrays);
        if (first && !hold_the_same(first, facts))
            tb_fail(location, "%s has changed since the sweep began, so its trials could not be compared", found.path);
        keep_for_sweep(in_sweep, facts);
        /* A file that has only moved is no change to the run. */
        found.facts = note(beside, entry, json_incref(first ? first : hold_the_same(kept, facts) ? kept : facts));
        json_decref(facts);
    }
    json_decref(first);
    return found;
}
