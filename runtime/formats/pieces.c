/* Writes, reads and removes the files of bulk state. */
#include "pieces.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <tabula/plan.h>

/* More pieces would make a save write less that has not changed, and sync more files. */
enum { USUAL_PIECES = 256, DIGITS = 16 };

size_t tb_piece_bytes(const TbProgram *program) {
    size_t bytes = TB_FEWEST_PIECE_BYTES;
    while (bytes < TB_MOST_PIECE_BYTES && bytes * USUAL_PIECES < program->bulk_bytes) bytes *= 2;
    return bytes;
}

TbPiece tb_piece_of(const char *bytes, size_t size) {
    bool is_zero = !*bytes && memcmp(bytes, bytes + 1, size - 1) == 0;
    return (TbPiece){bytes, size, is_zero, is_zero ? 0 : XXH3_64bits(bytes, size)};
}

TbPath tb_pieces_beside(const char *checkpoint) {
    TbPath copy = tb_path("%s", checkpoint);
    return tb_path("%s/" TB_BULK_FOLDER, dirname(copy.text));
}

static TbPath piece_path(const char *folder, uint64_t hash) { return tb_path("%s/%016" PRIx64, folder, hash); }

static bool is_piece_name(const char *name) {
    return name && strspn(name, "0123456789abcdef") == DIGITS && !name[DIGITS];
}

bool tb_piece_needs_writing(const char *folder, TbPiece piece) {
    struct stat facts;
    return !piece.is_zero &&
           (stat(piece_path(folder, piece.hash).text, &facts) != 0 || (size_t)facts.st_size != piece.size);
}

/* Otherwise the system's cache would come to hold a second copy of them all. */
static void uncache(int file) { posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED); }

/* Gives how many bytes went past the cache, which takes a tenth of the processor's time. It may be none. */
static size_t write_direct(int file, TbPiece piece) {
    if ((uintptr_t)piece.bytes % TB_PIECE_ALIGN != 0 || fcntl(file, F_SETFL, O_DIRECT) != 0) return 0;
    ssize_t done = write(file, piece.bytes, piece.size / TB_PIECE_ALIGN * TB_PIECE_ALIGN);
    fcntl(file, F_SETFL, 0);
    return done > 0 ? (size_t)done : 0;
}

TbStatus tb_piece_write(const char *folder, TbPiece piece, TbError *error) {
    TbDraft draft;
    TB_TRY(tb_folder_make(folder, error));
    TB_TRY(tb_draft_open(&draft, piece_path(folder, piece.hash).text, TB_WRITE_PLAIN, error));
    int file = fileno(draft.stream);
    size_t done = write_direct(file, piece), rest = piece.size - done;
    if (fwrite(piece.bytes + done, 1, rest, draft.stream) != rest || fflush(draft.stream) != 0 || fsync(file) != 0) {
        tb_error_set(error, "cannot write %s: %s", draft.path.text, strerror(errno));
        tb_draft_discard(&draft);
        return TB_NO_RESOURCE;
    }
    uncache(file);
    return tb_draft_commit(&draft, error);
}

void tb_piece_remove(const char *folder, uint64_t hash) { unlink(piece_path(folder, hash).text); }

/* NULL, or what is wrong with the file. */
static const char *read_piece(const char *path, uint64_t hash, char *bytes, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return errno == ENOENT ? "it is missing" : strerror(errno);
    size_t done = 0;
    ssize_t got = 1;
    while (done < size && (got = read(file, bytes + done, size - done)) > 0) done += (size_t)got;
    const char *fault = got < 0 ? strerror(errno) : done < size ? "it is cut short" : NULL;
    uncache(file);
    close(file);
    return fault || XXH3_64bits(bytes, size) == hash ? fault : "it is corrupt";
}

TbStatus tb_checkpoint_piece(const TbCheckpoint *checkpoint, const TbBufferDesc *buffer, size_t start, char *bytes,
                             size_t *size, TbError *error) {
    const char *path = checkpoint->path.text;
    *size = buffer->bytes - start < checkpoint->piece_bytes ? buffer->bytes - start : checkpoint->piece_bytes;
    const TbTensor *inside = tb_tensors_find(&checkpoint->file, buffer->name);
    if (inside) return memcpy(bytes, inside->data + start, *size), TB_OK;
    const json_t *pieces = json_object_get(json_object_get(checkpoint->bulk, buffer->name), "pieces");
    const json_t *name = json_array_get(pieces, start / checkpoint->piece_bytes);
    if (json_is_null(name) || tb_checkpoint_predates(checkpoint, buffer->name, buffer->role)) return *size = 0, TB_OK;
    if (!pieces)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "%s cannot be resumed, since it was kept for its policy and lacks '%s'; it can be played or "
                        "exported, or start another run as --init",
                        path, buffer->name);
    if (!is_piece_name(json_string_value(name)))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: the pieces of '%s' are malformed", path, buffer->name);

    TbPath folder = tb_pieces_beside(path);
    if (!tb_is_folder(folder.text)) folder = tb_path("%s/" TB_BULK_FOLDER, tb_run_folder_of(path).text);
    uint64_t hash = strtoull(json_string_value(name), NULL, 16);
    TbPath piece = piece_path(folder.text, hash);
    const char *fault = read_piece(piece.text, hash, bytes, *size);
    if (!fault) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT,
                    "%s cannot be resumed: part of '%s' is in %s, and %s\n"
                    "  " TB_BULK_FOLDER "/ has one copy of the run's largest state, for its newest checkpoint only. "
                    "Any checkpoint can still be played or exported, or start another run as --init",
                    path, buffer->name, piece.text, fault);
}

/* The names of a checkpoint's pieces, as the keys of an object; or NULL. */
static json_t *listed_names(const TbCheckpoint *checkpoint) {
    json_t *names = json_object(), *bulk = checkpoint->bulk;
    bool whole = true;
    for (void *item = json_object_iter(bulk); item; item = json_object_iter_next(bulk, item)) {
        const json_t *pieces = json_object_get(json_object_iter_value(item), "pieces");
        for (size_t i = 0; i < json_array_size(pieces); i++) {
            const char *name = json_string_value(json_array_get(pieces, i));
            whole &= !name || json_object_set_new(names, name, json_null()) == 0;
        }
    }
    if (!whole) json_decref(names);
    return whole ? names : NULL;
}

/* A file with another kind of name is the user's. */
void tb_pieces_prune(const char *checkpoint) {
    TbPath folder = tb_pieces_beside(checkpoint);
    TbCheckpoint opened;
    if (!tb_is_folder(folder.text) || tb_checkpoint_open(&opened, checkpoint, &(TbError){0}) != TB_OK) return;
    json_t *names = opened.bulk ? listed_names(&opened) : NULL;
    tb_checkpoint_close(&opened);
    DIR *listing = names ? opendir(folder.text) : NULL;
    if (listing) {
        for (const struct dirent *entry = NULL; (entry = readdir(listing));)
            if (is_piece_name(entry->d_name) && !json_object_get(names, entry->d_name))
                unlinkat(dirfd(listing), entry->d_name, 0);
        closedir(listing);
        tb_drafts_remove(folder.text);
    }
    json_decref(names);
}
