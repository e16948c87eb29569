/* scores.jsonl, in which a run records each evaluation of a checkpoint, for the choice of its best and for a sweep:
 *
 *     {"iteration": 50, "checksum": "...", "mean_return": 487.3, "mean_length": 487.3, "episodes": 100, ...} */
#ifndef TABULA_SCORES_H
#define TABULA_SCORES_H

#include <tabula/json.h>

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
