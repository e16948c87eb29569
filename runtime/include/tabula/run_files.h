/* What commands need to know of the files of a run folder, to read them and to keep off them. */
#ifndef TABULA_RUN_FILES_H
#define TABULA_RUN_FILES_H

#include <tabula/json.h>

/* The folder's config.json, to be released; or NULL if it has none that a run wrote. */
json_t *tb_run_config(const char *folder);

/* Writes a file that the user named with -o or --gif: atomically, with any folders that it needs. It refuses to replace
 * a checkpoint or a user's source code, or to take a name that a run or a sweep has or may write later. */
TbStatus tb_output_write(const char *path, const void *bytes, size_t size, TbWriteMode mode, TbError *error);

/* Makes the folders and refuses as that would, for a command that has long work to do first. */
TbStatus tb_output_check(const char *path, TbError *error);

/* Whether the file begins as one of the texts does that `gen` and `export` write. */
bool tb_is_generated(const char *path);

/* The folder of the pieces of bulk state. Only resuming needs it. */
#define TB_BULK_FOLDER "bulk"

/* scores.jsonl, in which a run records each evaluation of a checkpoint, for the choice of its best and for a sweep:
 *
 *     {"iteration": 50, "checksum": "...", "mean_return": 487.3, "mean_length": 487.3, "episodes": 100, ...} */
#define TB_SCORES_FILE "scores.jsonl"

/* Trials are compared a quarter and half of the way through their own runs. */
enum { TB_RUNGS = 2 };

static inline int64_t tb_rung_iteration(int rung, int64_t iterations) {
    int64_t parts = 4 / (rung + 1);
    return iterations / parts + (iterations % parts > 0);
}

/* The last record in a run folder that has `value` under `key`, or NULL. It releases `value`, and the caller that. */
json_t *tb_scores_find(const char *folder, const char *key, json_t *value);

#endif
