/* origin.json, in which a run folder says where the files of an environment on the host were, and what they held:
 *
 *     {"spec_folder": "/home/me/maze", "files": {"rules.c": "XXH3-64, as 16 hex digits", ...}}
 *
 * A name is relative to that folder if the file is inside it. */
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/files.h>
#include <tabula/json.h>

#include "tracer.h"

typedef TB_LIST(const char *) Paths;

static const char *folder_of(const char *path) { return dirname(tb_format("%s", path)); }

/* It exists if the spec is a run folder's copy. */
static const char *record_path(const TbTraceOptions *options) {
    return tb_format("%s/" TB_ORIGIN_FILE, folder_of(options->original_spec ? options->original_spec : options->spec));
}

/* A spec may be traced more than once. */
static void say_once(const char *message) {
    static Paths said;
    TB_EACH(earlier, said)
        if (strcmp(earlier, message) == 0) return;
    TB_PUSH(said, message);
    fprintf(stderr, "tabula: %s\n", message);
}

/* If the recorded folder is gone, the project has moved, and the user is most likely in it. */
const char *tb_spec_folder(const TbTraceOptions *options) {
    const char *record = record_path(options), *folder = folder_of(record);
    json_t *origin = json_load_file(record, 0, NULL);
    const char *recorded = json_string_value(json_object_get(origin, "spec_folder"));
    if (recorded && !tb_is_folder(recorded)) {
        say_once(tb_format("%s names %s, which is gone, so the spec's paths start from the current folder", record,
                           recorded));
        recorded = NULL;
        folder = ".";
    }
    TbPath whole;
    folder = tb_format("%s", recorded ? recorded : realpath(folder, whole.text) ? whole.text : folder);
    json_decref(origin);
    return folder;
}

/* NULL unless the path is inside the folder. */
static const char *within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

typedef struct {
    const TbHostCode *host;
    const char *own_folder; /* of Tabula's files, which do not count */
    Paths found;
} Search;

static bool is_there(const char *path) { return tb_path_exists(path) && !tb_is_folder(path); }

/* Gives its real path, or NULL if it does not count or is known. */
static const char *add_file(Search *search, const char *path) {
    TbPath whole;
    if (!is_there(path) || !realpath(path, whole.text) || within(whole.text, search->own_folder)) return NULL;
    TB_EACH(known, search->found)
        if (strcmp(known, whole.text) == 0) return NULL;
    const char *added = tb_format("%s", whole.text);
    TB_PUSH(search->found, added);
    return added;
}

/* NULL for one of the system's. `beside` is NULL for a name in brackets. */
static const char *find_include(const TbHostCode *host, const char *name, const char *beside) {
    if (*name == '/') return name;
    if (beside && is_there(tb_format("%s/%s", beside, name))) return tb_format("%s/%s", beside, name);
    TB_EACH(flag, host->flags)
        if (strncmp(flag, "-I", 2) == 0 && is_there(tb_format("%s/%s", flag + 2, name)))
            return tb_format("%s/%s", flag + 2, name);
    return NULL;
}

static void add_source(Search *search, const char *path);

/* It follows every #include that has a name, whatever #if it is under. */
static void add_includes(Search *search, const char *text, const char *folder) {
    for (const char *at = text; at && (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0) continue;
        at += strlen("include") + strspn(at + strlen("include"), " \t");
        if (*at != '"' && *at != '<') continue;
        const char *name = tb_format("%.*s", (int)strcspn(at + 1, "\">\n"), at + 1);
        const char *path = find_include(search->host, name, *at == '"' ? folder : NULL);
        if (path) add_source(search, path);
    }
}

static void add_source(Search *search, const char *path) {
    if (add_file(search, path)) add_includes(search, tb_read_file(path, NULL), folder_of(path));
}

static Paths unkept_files(const TbEnvironment *environment, const char *root) {
    TbPath whole;
    const TbHostCode *host = environment->host;
    Search search = {host, tb_format("%s/codegen", realpath(root, whole.text) ? whole.text : root), {0}};
    add_includes(&search, host->text, NULL);
    add_includes(&search, environment->source, NULL);
    TB_EACH(path, host->sources) add_source(&search, path);
    TB_EACH(word, host->libraries)
        if (*word == '/') add_file(&search, word);
    TB_EACH(path, environment->other_files) add_file(&search, path);
    return search.found;
}

static json_t *checksums(Paths paths, const char *folder) {
    json_t *files = json_object();
    TB_EACH(path, paths) {
        size_t size = 0;
        char *bytes = tb_file_load(path, &size);
        const char *inside = within(path, folder);
        json_t *name = tb_json_text(inside ? inside : path);
        if (bytes)
            tb_json_set(files, json_string_value(name),
                        json_string(tb_format("%016" PRIx64, (uint64_t)XXH3_64bits(bytes, size))));
        json_decref(name);
        free(bytes);
    }
    return files;
}

static void tell_changes(const char *record, json_t *files) {
    json_t *origin = json_load_file(record, 0, NULL), *now = NULL;
    const char *name = NULL;
    json_object_foreach(files, name, now) {
        const json_t *then = json_object_get(json_object_get(origin, "files"), name);
        if (then && !json_equal(then, now))
            say_once(tb_format("%s has changed since the run in %s, which keeps no copy, so the environment may differ",
                               name, folder_of(record)));
    }
    json_decref(origin);
}

const char *tb_origin(const TbTraceOptions *options, const TbEnvironment *environment, const char *folder) {
    if (!environment->host) return NULL;
    json_t *files = checksums(unkept_files(environment, options->root), folder);
    tell_changes(record_path(options), files);
    char *json = tb_json_dump(json_pack("{so so}", "spec_folder", tb_json_text(folder), "files", files),
                              JSON_INDENT(2) | JSON_SORT_KEYS);
    const char *text = tb_format("%s\n", json);
    free(json);
    return text;
}
