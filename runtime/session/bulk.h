/* A session's bulk state, which the host takes a piece at a time and never copies whole. Every rank has all of it. */
#ifndef TABULA_RUNTIME_SESSION_BULK_H
#define TABULA_RUNTIME_SESSION_BULK_H

#include "session.h"

/* Calls `visit` for each piece of any buffer, in order, until one fails. The bytes last until it returns. */
typedef TbStatus TbVisitPiece(void *context, const char *bytes, size_t size, TbError *error);
TbStatus tb_each_piece(const TbSession *session, const TbBufferDesc *buffer, TbVisitPiece *visit, void *context,
                       TbError *error);

/* XXH3-64 of this rank's bytes of any buffer. */
TbStatus tb_buffer_hash(const TbSession *session, const TbBufferDesc *buffer, uint64_t *hash, TbError *error);

/* The functions below do nothing in a program that has no bulk state. */

TbStatus tb_bulk_clear(TbSession *session, TbError *error);

/* Collective: goes on from the hash of the other state, and fails if the ranks' differ. */
TbStatus tb_bulk_hash(const TbSession *session, uint64_t *hash, TbError *error);

/* TB_DIVERGED, and which buffer, if one holds a NaN or an infinity that the spec does not mean it to. */
TbStatus tb_bulk_check(const TbSession *session, TbError *error);

/* Writes the pieces that are not yet beside the checkpoint that is to be at `path`. `*list` is for TbCheckpointNotes,
 * and is to be released whatever the status. */
TbStatus tb_bulk_save(const TbSession *session, const char *path, json_t **list, TbError *error);

/* The same list with no pieces, for a checkpoint that can be played and not resumed; or NULL. */
json_t *tb_bulk_outline(const TbProgram *program);

/* Collective. The checkpoint fits, and only the lead rank needs it. */
TbStatus tb_bulk_load(TbSession *session, const TbCheckpoint *checkpoint, TbError *error);

#endif
