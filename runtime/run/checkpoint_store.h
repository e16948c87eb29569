/* The checkpoints of a run folder. A state is in up to three files:
 *
 *     latest.safetensors      checkpoints/00000050.safetensors      best.safetensors
 *
 * The first is written and the others are copies, so that nothing done to one reaches another. The state before the
 * first iteration is only in the first. */
#ifndef TABULA_RUNTIME_RUN_CHECKPOINT_STORE_H
#define TABULA_RUNTIME_RUN_CHECKPOINT_STORE_H

#include "session/session.h"
#include <tabula/checkpoint.h>

TbPath tb_checkpoints_kept(const char *folder, int64_t iteration);
TbPath tb_checkpoints_best(const char *folder);

/* The iterations that name the files in checkpoints/, newest first. Free `iterations`. */
typedef struct {
    int64_t *iterations;
    int count;
} TbKept;

TbStatus tb_checkpoints_list(const char *folder, TbKept *kept, TbError *error);

typedef struct {
    TbPath path; /* empty if the folder has no checkpoint, sound or not */
    TbCheckpoint checkpoint;
    bool displaces;  /* a sound but earlier latest, of which checkpoints/ has no copy */
    json_t *damaged; /* the paths of the files that were passed over */
} TbFound;

/* Opens the newest sound checkpoint, and says on stderr which it passes over. It fails if all are damaged, or one is
 * from a newer Tabula. It changes nothing. Release what it found whatever the status. */
TbStatus tb_checkpoints_find(const char *folder, const TbProgram *program, TbFound *found, TbError *error);
void tb_found_release(TbFound *found);

/* Renames `path`, in the folder, to PATH.SUFFIX or a free name like it, and says that `what` is now there. */
TbStatus tb_checkpoints_set_aside(TbHeldFolder *folder, const char *path, const char *suffix, const char *what,
                                  TbError *error);

/* Renames each damaged file to NAME.damaged, and makes the one that was found the latest. */
TbStatus tb_checkpoints_repair(TbHeldFolder *folder, const TbFound *found, TbError *error);

/* Copies the latest checkpoint, which is of that iteration, into checkpoints/. Unless it `is_new`, a file that is there
 * stays. Then it removes all but the newest `keep`, unless that is 0. */
TbStatus tb_checkpoints_file(const char *folder, int64_t iteration, bool is_new, int64_t keep, TbError *error);

#endif
