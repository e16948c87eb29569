/* Names, rotates and finds a run's checkpoints. */
#include "checkpoint_store.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static TbPath latest_path(const char *folder) { return tb_path("%s/latest.safetensors", folder); }
TbPath tb_checkpoints_best(const char *folder) { return tb_path("%s/best.safetensors", folder); }

TbPath tb_checkpoints_kept(const char *folder, int64_t iteration) {
    return tb_path("%s/checkpoints/%08" PRId64 ".safetensors", folder, iteration);
}

/* Any other file in checkpoints/ is the user's. */
static int is_kept(const struct dirent *entry) {
    char own[64];
    snprintf(own, sizeof own, "%08lld.safetensors", strtoll(entry->d_name, NULL, 10));
    return isdigit((unsigned char)*own) && strcmp(own, entry->d_name) == 0;
}

static int newest_first(const struct dirent **left, const struct dirent **right) {
    long long a = strtoll((*left)->d_name, NULL, 10), b = strtoll((*right)->d_name, NULL, 10);
    return (a < b) - (a > b);
}

TbStatus tb_checkpoints_list(const char *folder, TbKept *kept, TbError *error) {
    *kept = (TbKept){0};
    struct dirent **entries = NULL;
    int count = scandir(tb_path("%s/checkpoints", folder).text, &entries, is_kept, newest_first);
    if (count < 0 && (errno == ENOENT || errno == ENOTDIR)) return TB_OK;
    if (count < 0) return TB_ERROR(error, TB_NO_RESOURCE, "cannot list %s/checkpoints: %s", folder, strerror(errno));
    kept->iterations = calloc((size_t)count + 1, sizeof(int64_t));
    for (int i = 0; i < count; i++) {
        if (kept->iterations) kept->iterations[kept->count++] = strtoll(entries[i]->d_name, NULL, 10);
        free(entries[i]);
    }
    free(entries);
    return kept->iterations ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
}

/* If the file is sound, it takes the place of what has been found. */
static TbStatus consider(TbFound *found, TbPath path, TbError *error) {
    if (!tb_path_exists(path.text)) return TB_OK;
    TbCheckpoint checkpoint;
    TbStatus status = tb_checkpoint_open(&checkpoint, path.text, error);
    if (status == TB_OK) {
        tb_checkpoint_close(&found->checkpoint);
        found->checkpoint = checkpoint;
        found->path = path;
        return TB_OK;
    }
    if (status != TB_BAD_INPUT || checkpoint.newer) return status;
    fprintf(stderr, "tabula: %s\n", error->message);
    if (json_array_append_new(found->damaged, json_string_nocheck(path.text)) == 0) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
}

static TbStatus note_if_damaged(TbFound *found, TbPath path, TbError *error) {
    TbFound other = {.damaged = found->damaged};
    TbStatus status = consider(&other, path, error);
    tb_checkpoint_close(&other.checkpoint);
    return status;
}

static bool has_twin(const char *folder, const TbCheckpoint *checkpoint, int64_t iteration) {
    TbCheckpoint twin;
    if (tb_checkpoint_open(&twin, tb_checkpoints_kept(folder, iteration).text, &(TbError){0}) != TB_OK) return false;
    bool same = tb_checkpoints_match(checkpoint, &twin);
    tb_checkpoint_close(&twin);
    return same;
}

TbStatus tb_checkpoints_find(const char *folder, const TbProgram *program, TbFound *found, TbError *error) {
    *found = (TbFound){.damaged = json_array()};
    TbKept kept;
    TB_TRY(consider(found, latest_path(folder), error));
    int64_t latest = *found->path.text ? tb_checkpoint_iteration(&found->checkpoint, program) : -1;
    bool is_alone = latest >= 0 && !has_twin(folder, &found->checkpoint, latest);
    TB_TRY(tb_checkpoints_list(folder, &kept, error));
    TbStatus status = TB_OK;
    for (int i = 0; status == TB_OK && i < kept.count; i++) {
        if (*found->path.text && tb_checkpoint_iteration(&found->checkpoint, program) >= kept.iterations[i]) break;
        status = consider(found, tb_checkpoints_kept(folder, kept.iterations[i]), error);
    }
    free(kept.iterations);
    TB_TRY(status);
    if (latest > 0 && tb_checkpoint_iteration(&found->checkpoint, program) == latest)
        TB_TRY(note_if_damaged(found, tb_checkpoints_kept(folder, latest), error));
    if (latest >= 0 && tb_checkpoint_iteration(&found->checkpoint, program) > latest) {
        found->displaces = is_alone;
        fprintf(stderr,
                "tabula: %s is later than latest.safetensors, so the run goes on from there; to go back, move the "
                "later checkpoints away\n",
                found->path.text);
    }
    if (!*found->path.text) TB_TRY(consider(found, tb_checkpoints_best(folder), error));
    if (json_array_size(found->damaged) == 0) return TB_OK;
    if (!*found->path.text)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "%s has no sound checkpoint to resume from; to start again, remove it or choose another --out",
                        folder);
    if (latest < 0) fprintf(stderr, "tabula: taking the newest sound checkpoint, %s\n", found->path.text);
    return TB_OK;
}

void tb_found_release(TbFound *found) {
    tb_checkpoint_close(&found->checkpoint);
    json_decref(found->damaged);
    *found = (TbFound){0};
}

TbStatus tb_checkpoints_set_aside(TbHeldFolder *folder, const char *path, const char *suffix, const char *what,
                                  TbError *error) {
    TbPath aside = tb_path_unused(tb_path("%s.%s", path, suffix));
    if (rename(path, aside.text) != 0)
        return TB_ERROR(error, TB_NO_RESOURCE, "cannot set %s aside: %s", path, strerror(errno));
    TbError notice;
    tb_folder_explain(folder, TB_ERROR(&notice, TB_BAD_INPUT, "%s is now %s", what, aside.text), &notice);
    fprintf(stderr, "tabula: %s\n", notice.message);
    return TB_OK;
}

TbStatus tb_checkpoints_repair(TbHeldFolder *folder, const TbFound *found, TbError *error) {
    TbPath latest = latest_path(folder->name.text);
    for (size_t i = 0; i < json_array_size(found->damaged); i++)
        TB_TRY(tb_checkpoints_set_aside(folder, json_string_value(json_array_get(found->damaged, i)), "damaged",
                                        "the damaged file", error));
    if (found->displaces)
        TB_TRY(tb_checkpoints_set_aside(folder, latest.text, "displaced", "latest.safetensors", error));
    if (!*found->path.text || strcmp(found->path.text, latest.text) == 0) return TB_OK;
    return tb_file_copy(found->path.text, latest.text, error);
}

static TbStatus prune(const char *folder, int64_t keep, TbError *error) {
    TbKept kept;
    TB_TRY(tb_checkpoints_list(folder, &kept, error));
    for (int i = 0; i < kept.count; i++)
        if (i >= keep) unlink(tb_checkpoints_kept(folder, kept.iterations[i]).text);
    free(kept.iterations);
    return TB_OK;
}

TbStatus tb_checkpoints_file(const char *folder, int64_t iteration, bool is_new, int64_t keep, TbError *error) {
    if (iteration == 0) return TB_OK;
    TbPath kept = tb_checkpoints_kept(folder, iteration);
    TB_TRY(tb_folder_make(tb_path("%s/checkpoints", folder).text, error));
    if (is_new || !tb_path_exists(kept.text)) TB_TRY(tb_file_copy(latest_path(folder).text, kept.text, error));
    return keep ? prune(folder, keep, error) : TB_OK;
}
