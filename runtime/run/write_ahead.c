/* Sweeps through the bulk state ever more often as a save comes near. */
#include "write_ahead.h"

#include <stdlib.h>

#include <tabula/host.h>

#include "device/device.h"

/* A guess, until this disk has been timed. */
static const double USUAL_BYTES_A_SECOND = 400e6;

/* The first sweep has so many times what it should need, since later ones cost little and lateness costs much. */
static const double MARGIN = 2;

/* Saves that are closer together have little to write. */
static const double LEAST_SECONDS_SINCE_SAVE = 1;

/* A further sweep begins once this share of the last one's time is left, unless the save is all but there. */
static const double NEXT_SWEEP_SHARE = 1.0 / 3, LEAST_SECONDS_LEFT = 0.02;

/* Hashing whole pieces here would hold training up as long as a save does. What fills a piece in order changes its end
 * last. */
enum { SAMPLE_BYTES = 4096 };

/* The later the first begins, the less changes behind it, and the less time the disk holds a piece twice. */
static bool is_time_to_sweep(const TbWriteAhead *ahead, const TbProgram *program, double seconds_left) {
    const TbSweeps *sweeps = &ahead->sweeps;
    if (sweeps->buffer)
        return sweeps->began_with > LEAST_SECONDS_LEFT && seconds_left <= NEXT_SWEEP_SHARE * sweeps->began_with;
    double since = tb_now() - sweeps->first_call, bytes = (double)program->bulk_bytes;
    double rate = ahead->bytes_written ? ahead->bytes_written / ahead->seconds_writing : USUAL_BYTES_A_SECOND;
    double between_calls = bytes / (double)tb_piece_bytes(program) * since / (double)sweeps->calls;
    return since >= LEAST_SECONDS_SINCE_SAVE &&
           seconds_left <= fmin(MARGIN * (bytes / rate + between_calls), since / 2);
}

/* The save will meet the same failure, if it lasts, and report it. */
static void *write_copy(void *context) {
    TbWriteAhead *ahead = context;
    double began = tb_now();
    TbPath folder = tb_pieces_beside(ahead->checkpoint.text);
    TbPiece piece = tb_piece_of(ahead->copy, ahead->size);
    if (!tb_piece_needs_writing(folder.text, piece)) return NULL;
    if (ahead->copied->stray) tb_piece_remove(folder.text, ahead->copied->stray);
    if (tb_piece_write(folder.text, piece, &(TbError){0}) != TB_OK) return NULL;
    ahead->copied->stray = piece.hash;
    ahead->bytes_written += (double)piece.size;
    ahead->seconds_writing += tb_now() - began;
    return NULL;
}

static TbStatus consider(TbWriteAhead *ahead, TbDevice *device, TbSpan span, TbPieceNotes *notes, TbError *error) {
    size_t sampled = span.bytes < SAMPLE_BYTES ? span.bytes : SAMPLE_BYTES;
    TB_TRY(device->methods->read(device, (TbSpan){span.offset + span.bytes - sampled, sampled}, ahead->copy, error));
    uint64_t hash = tb_piece_of(ahead->copy, sampled).hash;
    if (hash == notes->sample) return TB_OK;
    notes->sample = hash;
    ahead->copied = notes;
    TB_TRY(device->methods->read(device, span, ahead->copy, error));
    ahead->size = span.bytes;
    ahead->has_strays = true;
    ahead->is_busy = tb_thread_start(&ahead->thread, write_copy, ahead) == 0;
    return TB_OK;
}

static bool is_sweeping(const TbSweeps *sweeps, const TbProgram *program) {
    return sweeps->buffer && sweeps->buffer < program->buffers + program->buffer_count;
}

/* A whole copy may be written in vain, and the save must still find room. Otherwise the sweep is passed over. */
static bool begin_sweep(TbWriteAhead *ahead, const TbProgram *program, const char *folder, double seconds_left) {
    size_t pieces = program->bulk_bytes / tb_piece_bytes(program) + (size_t)program->buffer_count; /* at most */
    if (!ahead->notes && (ahead->notes = calloc(pieces, sizeof *ahead->notes))) ahead->note_count = pieces;
    if (!ahead->copy) ahead->copy = aligned_alloc(TB_PIECE_ALIGN, tb_piece_bytes(program));
    bool begins = ahead->notes && ahead->copy && tb_folder_room(folder) > 2 * (double)program->bulk_bytes;
    ahead->checkpoint = tb_checkpoint_of(folder);
    ahead->sweeps = (TbSweeps){ahead->sweeps.first_call, ahead->sweeps.calls, seconds_left,
                               .buffer = program->buffers + (begins ? 0 : program->buffer_count)};
    return begins;
}

/* Goes on until the thread has a piece, or to the sweep's end. */
static TbStatus advance(TbWriteAhead *ahead, const TbSession *session, TbError *error) {
    TbSweeps *sweeps = &ahead->sweeps;
    while (!ahead->is_busy && is_sweeping(sweeps, session->program)) {
        if (sweeps->buffer->kind == TB_BULK && sweeps->start < sweeps->buffer->bytes) {
            TbSpan span = tb_span_within(sweeps->buffer, sweeps->start, tb_piece_bytes(session->program));
            sweeps->start += span.bytes;
            TB_TRY(consider(ahead, session->device, span, &ahead->notes[sweeps->index++], error));
        } else {
            sweeps->buffer++;
            sweeps->start = 0;
        }
    }
    return TB_OK;
}

TbStatus tb_write_ahead(TbWriteAhead *ahead, const TbSession *session, const char *folder, double seconds_left,
                        double *seconds_taken, TbError *error) {
    const TbProgram *program = session->program;
    TbSweeps *sweeps = &ahead->sweeps;
    if (sweeps->calls++ == 0) sweeps->first_call = tb_now();
    if (ahead->is_busy && pthread_tryjoin_np(ahead->thread, NULL) != 0) return TB_OK;
    ahead->is_busy = false;
    if (!is_sweeping(sweeps, program)) {
        if (!is_time_to_sweep(ahead, program, seconds_left)) return TB_OK;
        if (!begin_sweep(ahead, program, folder, seconds_left)) return TB_OK;
    }
    /* Until this returns, a GPU is still training. */
    TB_TRY(session->device->methods->read(session->device, (TbSpan){0}, ahead->copy, error));
    double began = tb_now();
    TbStatus status = advance(ahead, session, error);
    *seconds_taken += tb_now() - began;
    return status;
}

void tb_write_ahead_stop(TbWriteAhead *ahead) {
    if (ahead->is_busy) pthread_join(ahead->thread, NULL);
    ahead->is_busy = false;
    ahead->sweeps = (TbSweeps){0};
    for (size_t i = 0; i < ahead->note_count; i++) ahead->notes[i].stray = 0; /* the save may list it */
}

static void *prune(void *context) {
    tb_pieces_prune(((const TbWriteAhead *)context)->checkpoint.text);
    return NULL;
}

void tb_write_ahead_prune(TbWriteAhead *ahead, const char *folder) {
    ahead->checkpoint = tb_checkpoint_of(folder);
    ahead->is_busy = tb_thread_start(&ahead->thread, prune, ahead) == 0;
    ahead->has_strays = !ahead->is_busy;
}

void tb_write_ahead_close(TbWriteAhead *ahead) {
    tb_write_ahead_stop(ahead);
    if (ahead->has_strays) prune(ahead);
    free(ahead->notes);
    free(ahead->copy);
    *ahead = (TbWriteAhead){0};
}
