/* Writes bulk state shortly before a save, while training goes on, so that the save finds most of its pieces there.
 *
 * Between iterations, the lead rank copies one piece that is not on the disk, and a thread writes it. A piece that
 * changes afterwards was only written in vain, so nothing here can affect what a checkpoint holds. */
#ifndef TABULA_RUNTIME_RUN_WRITE_AHEAD_H
#define TABULA_RUNTIME_RUN_WRITE_AHEAD_H

#include "base/thread.h"
#include "formats/pieces.h"
#include "session/session.h"

/* It starts zeroed. */
typedef struct {
    double first_call; /* this and the next are since the last save */
    int64_t calls;
    const TbBufferDesc *buffer; /* with `start`, the next piece to look at; NULL until it is time to begin */
    size_t start;

    bool is_writing; /* so what follows is the thread's */
    pthread_t thread;
    TbPath folder;
    TbPiece piece;
    char *copy;
} TbWriteAhead;

/* To be called between iterations, with the seconds that are expected to pass before a save in the run's `folder`. It
 * never waits for the disk, and adds the time for which it held training up to `*seconds_taken`. */
TbStatus tb_write_ahead(TbWriteAhead *ahead, const TbSession *session, const char *folder, double seconds_left,
                        double *seconds_taken, TbError *error);

/* Waits for the piece under way, and starts afresh. Gives whether it may have written any. */
bool tb_write_ahead_end(TbWriteAhead *ahead);

#endif
