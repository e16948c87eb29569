/* Names, rotates and finds a run's checkpoints. */
#include "shelf.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static TbPath latest_path(const char *folder) { return tb_path("%s/latest.safetensors", folder); }
static TbPath best_path(const char *folder) { return tb_path("%s/best.safetensors", folder); }

static TbPath kept_path(const char *folder, int64_t iteration) {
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

TbStatus tb_shelf_list(const char *folder, TbKept *kept, TbError *error) {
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

TbStatus tb_shelf_find(const char *folder, const TbProgram *program, TbFound *found, TbError *error) {
    *found = (TbFound){.damaged = json_array()};
    TbKept kept;
    TB_TRY(consider(found, latest_path(folder), error));
    TB_TRY(tb_shelf_list(folder, &kept, error));
    TbStatus status = TB_OK;
    for (int i = 0; status == TB_OK && i < kept.count; i++) {
        if (*found->path.text && tb_checkpoint_iteration(&found->checkpoint, program) >= kept.iterations[i]) break;
        status = consider(found, kept_path(folder, kept.iterations[i]), error);
    }
    free(kept.iterations);
    TB_TRY(status);
    if (!*found->path.text) TB_TRY(consider(found, best_path(folder), error));
    if (json_array_size(found->damaged) == 0) return TB_OK;
    if (!*found->path.text)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "%s has no sound checkpoint to resume from; to start again, remove it or choose another --out",
                        folder);
    fprintf(stderr, "tabula: taking the checkpoint before, %s\n", found->path.text);
    return TB_OK;
}

void tb_found_release(TbFound *found) {
    tb_checkpoint_close(&found->checkpoint);
    json_decref(found->damaged);
    *found = (TbFound){0};
}

static TbStatus set_aside(const char *path, TbError *error) {
    TbPath aside = tb_path("%s.damaged", path);
    for (int copy = 2; tb_path_exists(aside.text); copy++) aside = tb_path("%s.damaged-%d", path, copy);
    if (rename(path, aside.text) != 0)
        return TB_ERROR(error, TB_NO_RESOURCE, "cannot set %s aside: %s", path, strerror(errno));
    fprintf(stderr, "tabula: the damaged file is now %s\n", aside.text);
    return TB_OK;
}

TbStatus tb_shelf_repair(const char *folder, const TbFound *found, TbError *error) {
    for (size_t i = 0; i < json_array_size(found->damaged); i++)
        TB_TRY(set_aside(json_string_value(json_array_get(found->damaged, i)), error));
    return *found->path.text ? tb_file_link(found->path.text, latest_path(folder).text, error) : TB_OK;
}

static TbStatus prune(const char *folder, int64_t keep, TbError *error) {
    TbKept kept;
    TB_TRY(tb_shelf_list(folder, &kept, error));
    for (int i = 0; i < kept.count; i++)
        if (i >= keep) unlink(kept_path(folder, kept.iterations[i]).text);
    free(kept.iterations);
    return TB_OK;
}

TbStatus tb_shelf_file(const char *folder, const TbSession *session, int64_t keep, double *best, TbError *error) {
    if (session->iteration == 0) return TB_OK;
    TbPath latest = latest_path(folder);
    TB_TRY(tb_folder_make(tb_path("%s/checkpoints", folder).text, error));
    TB_TRY(tb_file_link(latest.text, kept_path(folder, session->iteration).text, error));
    double score = tb_mean_return(session);
    if (isfinite(score) && !(score < *best)) {
        TB_TRY(tb_file_link(latest.text, best_path(folder).text, error));
        *best = score;
    }
    return keep ? prune(folder, keep, error) : TB_OK;
}

double tb_shelf_best(const char *folder) {
    TbPath path = best_path(folder);
    if (!tb_path_exists(path.text)) return NAN;
    TbCheckpoint checkpoint;
    TbError error;
    if (tb_checkpoint_open(&checkpoint, path.text, &error) != TB_OK) {
        fprintf(stderr, "tabula: %s\n", error.message);
        set_aside(path.text, &error);
        return NAN;
    }
    double score = checkpoint.mean_return;
    tb_checkpoint_close(&checkpoint);
    return score;
}
