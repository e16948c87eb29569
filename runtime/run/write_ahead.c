/* Makes one pass over the bulk state before each save. */
#include "write_ahead.h"

#include <stdlib.h>

#include <tabula/host.h>

#include "device/device.h"

/* That of an ordinary disk. A slower one leaves more to the save. */
static const double BYTES_A_SECOND = 250e6;

/* Saves that are closer together have little to write. */
static const double LEAST_SECONDS_SINCE_SAVE = 1;

/* The later that it begins, the less changes behind it, and the less time the disk holds two versions of a piece. */
static bool is_time(TbWriteAhead *ahead, const TbProgram *program, double seconds_left) {
    double now = tb_now();
    if (ahead->calls++ == 0) ahead->first_call = now;
    double since = now - ahead->first_call, bytes = (double)program->bulk_bytes;
    double needed = bytes / BYTES_A_SECOND + bytes / (double)tb_piece_bytes(program) * since / (double)ahead->calls;
    return since >= LEAST_SECONDS_SINCE_SAVE && seconds_left <= fmin(needed, since / 2);
}

/* The save will meet the same failure, if it lasts, and report it. */
static void *write_piece(void *context) {
    const TbWriteAhead *ahead = context;
    tb_piece_write(ahead->folder.text, ahead->piece, &(TbError){0});
    return NULL;
}

static TbStatus consider(TbWriteAhead *ahead, TbDevice *device, TbSpan span, TbError *error) {
    if (!device->memory) TB_TRY(device->methods->read(device, span, ahead->copy, error));
    ahead->piece = tb_piece_of(device->memory ? device->memory + span.offset : ahead->copy, span.bytes);
    if (!tb_piece_needs_writing(ahead->folder.text, ahead->piece)) return TB_OK;
    if (device->memory) TB_TRY(device->methods->read(device, span, ahead->copy, error));
    ahead->piece.bytes = ahead->copy;
    ahead->is_writing = tb_thread_start(&ahead->thread, write_piece, ahead) == 0;
    return TB_OK;
}

/* Goes on until a piece is being written, or to the end. */
static TbStatus advance(TbWriteAhead *ahead, TbDevice *device, const TbProgram *program, TbError *error) {
    while (!ahead->is_writing && ahead->buffer < program->buffers + program->buffer_count) {
        if (ahead->buffer->kind == TB_BULK && ahead->start < ahead->buffer->bytes) {
            TbSpan span = tb_span_within(ahead->buffer, ahead->start, tb_piece_bytes(program));
            ahead->start += span.bytes;
            TB_TRY(consider(ahead, device, span, error));
        } else {
            ahead->buffer++;
            ahead->start = 0;
        }
    }
    return TB_OK;
}

TbStatus tb_write_ahead(TbWriteAhead *ahead, const TbSession *session, const char *folder, double seconds_left,
                        double *seconds_taken, TbError *error) {
    const TbProgram *program = session->program;
    TbDevice *device = session->device;
    if (!ahead->buffer) {
        if (!is_time(ahead, program, seconds_left) || !(ahead->copy = malloc(tb_piece_bytes(program)))) return TB_OK;
        ahead->buffer = program->buffers;
        ahead->folder = tb_path("%s/" TB_BULK_FOLDER, folder);
    }
    if (ahead->is_writing) ahead->is_writing = pthread_tryjoin_np(ahead->thread, NULL) != 0;
    if (ahead->is_writing || ahead->buffer == program->buffers + program->buffer_count) return TB_OK;
    TB_TRY(device->methods->read(device, (TbSpan){0}, ahead->copy, error)); /* until this returns, a GPU is training */
    double began = tb_now();
    TbStatus status = advance(ahead, device, program, error);
    *seconds_taken += tb_now() - began;
    return status;
}

bool tb_write_ahead_end(TbWriteAhead *ahead) {
    bool had_begun = ahead->buffer != NULL;
    if (ahead->is_writing) pthread_join(ahead->thread, NULL);
    free(ahead->copy);
    *ahead = (TbWriteAhead){0};
    return had_begun;
}
