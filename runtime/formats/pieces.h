/* Bulk state on the disk. Each buffer is cut into pieces, and each piece is a file that is named by its hash:
 *
 *     latest.safetensors      bulk/0f3a9c41d27be805      bulk/b71e...
 *
 * A checkpoint lists the hashes in order. A file gets its name only once it is whole and on the disk, and never changes
 * afterwards. So a piece that is there need not be written again, and writing one can harm no checkpoint. */
#ifndef TABULA_RUNTIME_FORMATS_PIECES_H
#define TABULA_RUNTIME_FORMATS_PIECES_H

#include <tabula/checkpoint.h>
#include <tabula/run_files.h>

enum { TB_FEWEST_PIECE_BYTES = 64 << 10, TB_MOST_PIECE_BYTES = 64 << 20 };

/* A piece at such an address goes to the disk without being copied again. */
enum { TB_PIECE_ALIGN = 4096 };

/* Of each piece that this program writes, but a buffer's last. */
size_t tb_piece_bytes(const TbProgram *program);

typedef struct {
    const char *bytes;
    size_t size;
    bool is_zero; /* so it has no hash and no file */
    uint64_t hash;
} TbPiece;

TbPiece tb_piece_of(const char *bytes, size_t size);

/* Where the pieces of the checkpoint at this path are written. */
TbPath tb_pieces_beside(const char *checkpoint);

bool tb_piece_needs_writing(const char *folder, TbPiece piece);

/* Its name is durable once the folder has been synced. */
TbStatus tb_piece_write(const char *folder, TbPiece piece, TbError *error);

void tb_piece_remove(const char *folder, uint64_t hash);

/* Removes every piece beside a checkpoint that it does not list, unless it cannot be opened. Nothing may be writing
 * one. */
void tb_pieces_prune(const char *checkpoint);

#endif
