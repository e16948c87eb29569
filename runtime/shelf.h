/* The checkpoints of a run folder. Each state is written once, and has up to three names:
 *
 *     latest.safetensors      checkpoints/00000050.safetensors      best.safetensors
 *
 * The first is written and the others are links to it, so damage to one is damage to all three. The state before the
 * first iteration has only the first name. */
#ifndef TABULA_SHELF_H
#define TABULA_SHELF_H

#include <tabula/checkpoint.h>
#include <tabula/session.h>

/* The iterations that name the files in checkpoints/, newest first. Free `iterations`. */
typedef struct {
    int64_t *iterations;
    int count;
} TbKept;

TbStatus tb_shelf_list(const char *folder, TbKept *kept, TbError *error);

typedef struct {
    TbPath path; /* empty if the folder has no checkpoint, sound or not */
    TbCheckpoint checkpoint;
    json_t *damaged; /* the paths of the files that were passed over */
} TbFound;

/* Opens the newest sound checkpoint, and says on stderr which it passes over. It fails if all are damaged, or one is
 * from a newer Tabula. It changes nothing. Release what it found whatever the status. */
TbStatus tb_shelf_find(const char *folder, const TbProgram *program, TbFound *found, TbError *error);
void tb_found_release(TbFound *found);

/* Renames each damaged file to NAME.damaged, and makes the one that was found the latest. */
TbStatus tb_shelf_repair(const char *folder, const TbFound *found, TbError *error);

/* Gives the latest checkpoint, which holds the session's state, its other names. `best` is the mean return of
 * best.safetensors, or NaN. Then it removes all but the newest `keep` from checkpoints/, unless that is 0. */
TbStatus tb_shelf_file(const char *folder, const TbSession *session, int64_t keep, double *best, TbError *error);

/* The mean return of best.safetensors, or NaN. If that is damaged, it says so and sets it aside. */
double tb_shelf_best(const char *folder);

#endif
