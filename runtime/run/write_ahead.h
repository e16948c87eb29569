/* Keeps most of the disk's work on bulk state out of a save: its pieces are written shortly before, and the old ones
 * are removed after, by a thread, while training goes on.
 *
 * Between iterations, the lead rank copies one piece that seems to have changed, and the thread writes it. The save
 * itself hashes every piece. So one that was missed, or has changed again, costs only time. */
#ifndef TABULA_RUNTIME_RUN_WRITE_AHEAD_H
#define TABULA_RUNTIME_RUN_WRITE_AHEAD_H

#include "base/thread.h"
#include "formats/pieces.h"
#include "session/session.h"

/* The way through the pieces before one save. A *sweep* looks at each once. */
typedef struct {
    double first_call;
    int64_t calls;
    double began_with;          /* the seconds that were left when the latest sweep began */
    const TbBufferDesc *buffer; /* with the next two, the piece to look at; NULL before the first sweep */
    size_t start, index;
} TbSweeps;

typedef struct {
    uint64_t sample; /* the hash of its end when it was last copied */
    uint64_t stray;  /* that of the file that was made for it since the last save, or 0 */
} TbPieceNotes;

/* It starts zeroed. */
typedef struct {
    TbSweeps sweeps;
    TbPieceNotes *notes; /* for each piece */
    size_t note_count;
    bool has_strays; /* files that no checkpoint lists */

    bool is_busy; /* so what follows is the thread's */
    pthread_t thread;
    TbPath checkpoint;
    char *copy;
    size_t size;
    TbPieceNotes *copied;
    double bytes_written, seconds_writing;
} TbWriteAhead;

/* To be called between iterations, with the seconds that are expected to pass before a save in the run's `folder`. It
 * never waits for the disk, and adds the time for which it held training up to `*seconds_taken`. */
TbStatus tb_write_ahead(TbWriteAhead *ahead, const TbSession *session, const char *folder, double seconds_left,
                        double *seconds_taken, TbError *error);

/* To be called before a save, and after it. The first waits for the thread. The second has it prune. */
void tb_write_ahead_stop(TbWriteAhead *ahead);
void tb_write_ahead_prune(TbWriteAhead *ahead, const char *folder);

/* Waits for the thread, and removes what it wrote for a save that never came. The folder must still be there. */
void tb_write_ahead_close(TbWriteAhead *ahead);

#endif
