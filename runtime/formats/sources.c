/* Hashes, keeps and finds the versions of a run's spec and environment. */
#include <tabula/sources.h>

#include <dirent.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/json.h>
#include <tabula/number.h>

const char *tb_source_name(TbSource source) {
    static const char *const names[] = {[TB_SOURCE_SPEC] = "spec.lua",
                                        [TB_SOURCE_ENV] = "env.h",
                                        [TB_SOURCE_MODULES] = "modules.json",
                                        [TB_SOURCE_FILES] = "files.json"};
    return names[source];
}

uint64_t tb_source_hash(const char *text, size_t size) {
    uint64_t hash = 1;
    for (const char *line = text + tb_mark_bytes(text), *end = text + size; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line)), *stop = newline ? newline : end;
        hash = XXH3_64bits_withSeed(line, (size_t)(stop - line) - (stop > line && stop[-1] == '\r'), hash);
        line = newline ? newline + 1 : end;
    }
    return hash;
}

uint64_t tb_source_hash_of(const char *path) {
    size_t size = 0;
    char *text = tb_file_load(path, &size);
    uint64_t hash = text ? tb_source_hash(text, size) : 0;
    free(text);
    return hash;
}

static const TbFile *file_of(const TbProgram *program, TbSource source) {
    for (int i = 0; i < program->source_count; i++)
        if (strcmp(program->sources[i].name, tb_source_name(source)) == 0) return &program->sources[i];
    return NULL;
}

TbMakers tb_program_makers(const TbProgram *program) {
    TbMakers makers = {0};
    for (TbSource source = 0; source < TB_SOURCE_COUNT; source++) {
        const TbFile *file = file_of(program, source);
        if (file) makers.hashes[source] = tb_source_hash(file->text, file->size);
    }
    return makers;
}

TbPath tb_source_kept(const char *folder, TbSource source, uint64_t hash) {
    return tb_path("%s/" TB_SOURCES_FOLDER "/%016" PRIx64 "-%s", folder, hash, tb_source_name(source));
}

TbStatus tb_sources_keep(const char *folder, const TbProgram *program, TbError *error) {
    TbMakers makers = tb_program_makers(program);
    TB_TRY(tb_folder_make(tb_path("%s/" TB_SOURCES_FOLDER, folder).text, error));
    for (TbSource source = 0; source < TB_SOURCE_COUNT; source++) {
        const TbFile *file = file_of(program, source);
        TbPath path = tb_source_kept(folder, source, makers.hashes[source]);
        if (file && tb_source_hash_of(path.text) != makers.hashes[source])
            TB_TRY(tb_file_write(path.text, file->text, file->size, TB_WRITE_DURABLE, error));
    }
    return TB_OK;
}

static TbPath replaced_next(const char *folder, const char *name, int64_t iteration) {
    TbPath found = tb_path("%s/%s", folder, name), start = tb_path("%s.until-", name);
    size_t length = strlen(start.text);
    int64_t earliest = INT64_MAX, until = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        if (strncmp(entry->d_name, start.text, length) != 0 || !tb_parse_count(entry->d_name + length, &until))
            continue;
        if (until < iteration || until >= earliest) continue;
        earliest = until;
        found = tb_path("%s/%s", folder, entry->d_name);
    }
    if (listing) closedir(listing);
    return found;
}

TbPath tb_source_find(const char *folder, TbSource source, TbMakers makers, int64_t iteration) {
    uint64_t hash = makers.hashes[source];
    const char *name = tb_source_name(source);
    TbPath replaced = replaced_next(folder, name, iteration);
    if (!makers.hashes[TB_SOURCE_SPEC]) return tb_path_exists(replaced.text) ? replaced : (TbPath){""};
    TbPath places[] = {tb_path("%s/%s", folder, name), replaced, tb_source_kept(folder, source, hash)};
    for (size_t i = 0; hash && i < sizeof places / sizeof *places; i++)
        if (tb_source_hash_of(places[i].text) == hash) return places[i];
    return (TbPath){""};
}

bool tb_source_is_own(const TbProgram *program, const char *folder, TbSource source, TbMakers makers,
                      int64_t iteration) {
    uint64_t own = tb_program_makers(program).hashes[source];
    if (makers.hashes[TB_SOURCE_SPEC]) return makers.hashes[source] == own;
    TbPath found = tb_source_find(folder, source, makers, iteration);
    return !*found.text || tb_source_hash_of(found.text) == own;
}

bool tb_spec_is_own(const TbProgram *program, const char *folder, TbMakers makers, int64_t iteration) {
    return tb_source_is_own(program, folder, TB_SOURCE_SPEC, makers, iteration) &&
           tb_source_is_own(program, folder, TB_SOURCE_FILES, makers, iteration);
}

/* The first tensor of one dataset that the other does not have just so, or NULL. */
static const char *first_unmatched(json_t *dataset, const json_t *other) {
    const char *name = NULL;
    json_t *tensors = json_object_get(dataset, "tensors"), *tensor = NULL;
    json_object_foreach(tensors, name, tensor) {
        if (!json_equal(tensor, json_object_get(json_object_get(other, "tensors"), name))) return name;
    }
    return NULL;
}

static TbStatus compare_datasets(json_t *own, json_t *kept, TbError *error) {
    const char *name = NULL;
    json_t *now = NULL;
    json_object_foreach(own, name, now) {
        json_t *then = json_object_get(kept, name);
        const char *field = then ? first_unmatched(now, then) : NULL;
        if (!field) field = first_unmatched(then, now);
        if (field)
            return TB_ERROR(error, TB_BAD_INPUT,
                            "the dataset %s has changed since the run began: its '%s' is not the same. Put the old "
                            "one back, or start another run from this one with --init",
                            name, field);
    }
    return TB_OK;
}

TbStatus tb_datasets_check(const TbProgram *program, const char *folder, TbError *error) {
    const TbFile *file = file_of(program, TB_SOURCE_FILES);
    if (!file) return TB_OK;
    json_t *own = json_loadb(file->text, file->size, 0, NULL);
    json_t *kept = tb_json_load(tb_path("%s/%s", folder, file->name).text);
    TbStatus status = compare_datasets(json_object_get(own, "datasets"), json_object_get(kept, "datasets"), error);
    json_decref(own);
    json_decref(kept);
    return status;
}

TbPath tb_run_folder_of(const char *checkpoint) {
    TbPath copy = tb_path("%s", checkpoint), folder = tb_path("%s", dirname(copy.text));
    if (tb_folder_holds(folder.text, "spec.lua") || !tb_folder_holds(folder.text, "../config.json")) return folder;
    return tb_path("%s/..", folder.text);
}
