/* Clears, hashes, checks, saves and loads bulk state. */
#include "bulk.h"

#include <stdlib.h>
#include <xxhash.h>

#include "device/device.h"
#include "formats/pieces.h"
#include "program/values.h"

TbStatus tb_each_piece(const TbSession *session, const TbBufferDesc *buffer, TbVisitPiece *visit, void *context,
                       TbError *error) {
    TbDevice *device = session->device;
    size_t most = tb_piece_bytes(session->program);
    char *copy = device->memory ? NULL : aligned_alloc(TB_PIECE_ALIGN, most);
    TbStatus status = device->memory || copy ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (size_t start = 0; status == TB_OK && start < buffer->bytes; start += most) {
        TbSpan span = tb_span_within(buffer, start, most);
        if (copy) status = device->methods->read(device, span, copy, error);
        if (status == TB_OK) status = visit(context, copy ? copy : device->memory + span.offset, span.bytes, error);
    }
    free(copy);
    return status;
}

static TbStatus hash_piece(void *context, const char *bytes, size_t size, TbError *error) {
    (void)error;
    XXH3_64bits_update(context, bytes, size);
    return TB_OK;
}

TbStatus tb_buffer_hash(const TbSession *session, const TbBufferDesc *buffer, uint64_t *hash, TbError *error) {
    XXH3_state_t *sum = XXH3_createState();
    if (!sum) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    XXH3_64bits_reset(sum);
    TbStatus status = tb_each_piece(session, buffer, hash_piece, sum, error);
    *hash = XXH3_64bits_digest(sum);
    XXH3_freeState(sum);
    return status;
}

TbStatus tb_bulk_clear(TbSession *session, TbError *error) {
    TbDevice *device = session->device;
    TbSpan span = {session->program->state_bytes, session->program->bulk_bytes};
    return span.bytes && !device->ignores_bulk ? device->methods->clear(device, span, error) : TB_OK;
}

TbStatus tb_bulk_hash(const TbSession *session, uint64_t *hash, TbError *error) {
    TB_EACH_BUFFER(buffer, session->program) {
        uint64_t own = 0;
        if (buffer->kind != TB_BULK) continue;
        TB_TRY(tb_buffer_hash(session, buffer, &own, error));
        if (!tb_ranks_match(own))
            return TB_ERROR(error, TB_NO_RESOURCE, "the ranks' copies of '%s' have drifted apart", buffer->name);
        *hash = tb_hash_chain(*hash, own);
    }
    return TB_OK;
}

static TbStatus check_piece(void *context, const char *bytes, size_t size, TbError *error) {
    TbBufferDesc *part = context;
    part->bytes = size;
    const char *bad = tb_unmeant(part, (const float *)bytes);
    return bad ? TB_ERROR(error, TB_DIVERGED, "'%s' holds %s (%s)", part->name, bad, tb_line_of(part).text) : TB_OK;
}

TbStatus tb_bulk_check(const TbSession *session, TbError *error) {
    TB_EACH_BUFFER(buffer, session->program) {
        TbBufferDesc part = *buffer;
        if (buffer->kind == TB_BULK && buffer->dtype == TB_F32)
            TB_TRY(tb_each_piece(session, buffer, check_piece, &part, error));
    }
    return TB_OK;
}

typedef struct {
    TbPath folder;
    json_t *names;
} Saving;

static TbStatus list_piece(Saving *saving, TbPiece piece, TbError *error) {
    if (json_array_append_new(saving->names, piece.is_zero ? json_null() : tb_json_hash(piece.hash)) == 0) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
}

static TbStatus save_piece(void *context, const char *bytes, size_t size, TbError *error) {
    Saving *saving = context;
    TbPiece piece = tb_piece_of(bytes, size);
    if (tb_piece_needs_writing(saving->folder.text, piece)) TB_TRY(tb_piece_write(saving->folder.text, piece, error));
    return list_piece(saving, piece, error);
}

/* Only an iteration writes it, so the first save need not look. */
static TbStatus save_buffer(const TbSession *session, const TbBufferDesc *buffer, Saving *saving, TbError *error) {
    if (session->iteration > 0) return tb_each_piece(session, buffer, save_piece, saving, error);
    for (size_t start = 0; start < buffer->bytes; start += tb_piece_bytes(session->program))
        TB_TRY(list_piece(saving, (TbPiece){.is_zero = true}, error));
    return TB_OK;
}

json_t *tb_bulk_outline(const TbProgram *program) {
    json_t *list = program->bulk_bytes ? json_object() : NULL;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_BULK)
            tb_json_set(list, buffer->name,
                        json_pack("{ss ss}", "dtype", tb_dtype_name(buffer->dtype), "shape",
                                  tb_show_shape(buffer->shape, buffer->rank).text));
    return list;
}

TbStatus tb_bulk_save(const TbSession *session, const char *path, json_t **list, TbError *error) {
    *list = tb_bulk_outline(session->program);
    TB_EACH_BUFFER(buffer, session->program) {
        if (buffer->kind != TB_BULK) continue;
        Saving saving = {tb_pieces_beside(path), json_array()};
        if (json_object_set_new(json_object_get(*list, buffer->name), "pieces", saving.names) != 0)
            return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: out of memory, or a name is not UTF-8", path);
        TB_TRY(save_buffer(session, buffer, &saving, error));
    }
    if (*list) tb_folder_sync(tb_pieces_beside(path).text);
    return TB_OK;
}

static TbStatus load_pieces(TbSession *session, const TbCheckpoint *checkpoint, char *bytes, size_t piece_bytes,
                            TbError *error) {
    TbDevice *device = session->device;
    TB_EACH_BUFFER(buffer, session->program)
        for (size_t start = 0, size = 0; buffer->kind == TB_BULK && start < buffer->bytes; start += piece_bytes) {
            TB_TRY(TB_ON_LEAD(tb_checkpoint_piece(checkpoint, buffer, start, bytes, &size, error), error));
            tb_ranks_broadcast(&size, sizeof size);
            tb_ranks_broadcast(bytes, size);
            if (size) TB_TRY(device->methods->write(device, (TbSpan){buffer->offset + start, size}, bytes, error));
        }
    return TB_OK;
}

TbStatus tb_bulk_load(TbSession *session, const TbCheckpoint *checkpoint, TbError *error) {
    if (!session->program->bulk_bytes) return TB_OK;
    TB_TRY(tb_bulk_clear(session, error));
    size_t piece_bytes = checkpoint->piece_bytes;
    tb_ranks_broadcast(&piece_bytes, sizeof piece_bytes);
    char *bytes = malloc(piece_bytes);
    TbStatus status = tb_ranks_agree(bytes ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory"), error);
    if (status == TB_OK) status = load_pieces(session, checkpoint, bytes, piece_bytes, error);
    free(bytes);
    return status;
}
