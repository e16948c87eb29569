/* Paths, folders, and files that are read whole, written atomically, or added to. */
#ifndef TABULA_FILES_H
#define TABULA_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <tabula/status.h>

typedef struct {
    char text[4096];
} TbPath;

/* A path too long for the system comes back as one that the system refuses, never as a shorter one. */
TbPath tb_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether anything has that name, even a link to nothing. */
bool tb_path_exists(const char *path);
bool tb_folder_holds(const char *folder, const char *name);

/* `path`, or if that exists, the first of PATH-2, PATH-3... that does not. */
TbPath tb_path_unused(TbPath path);

/* Whether it is a folder, or a link to one. */
bool tb_is_folder(const char *path);

/* `extension` begins with its dot. */
bool tb_has_extension(const char *path, const char *extension);

/* The length of the UTF-8 byte-order mark with which some editors begin a text, or 0. */
size_t tb_mark_bytes(const char *text);

/* The whole of a regular file and a closing zero, to be freed; or NULL with errno set. `size` may be NULL. */
char *tb_file_load(const char *path, size_t *size);

/* Like `mkdir -p`. */
TbStatus tb_folder_make(const char *path, TbError *error);

/* Makes a new private folder under $TMPDIR, which the caller removes. */
TbStatus tb_folder_temporary(TbPath *folder, TbError *error);

/* Makes a new folder runs/NAME-DATE-TIME, with a number after that if it is taken. */
TbStatus tb_folder_dated(const char *name, TbPath *folder, TbError *error);

/* The bytes that are free on a folder's disk, or infinity if that is unknown. */
double tb_folder_room(const char *path);

/* Makes the names in a folder durable. Some file systems cannot, which loses nothing. */
void tb_folder_sync(const char *path);

/* Like `rm -rf`. It follows no link. */
void tb_folder_remove(const char *path);

/* A folder that stays the same one if it is renamed or moved. It starts zeroed. */
typedef struct {
    TbPath name;  /* for people, as of the last tb_folder_follow */
    TbPath place; /* for this process's calls, whatever its name is by then; empty unless it is held */
    int descriptor;
} TbHeldFolder;

TbStatus tb_folder_hold(TbHeldFolder *folder, const char *path, TbError *error);
void tb_folder_release(TbHeldFolder *folder);

/* Brings `name` up to date, and gives it. */
const char *tb_folder_follow(TbHeldFolder *folder);

/* Gives `status`. If that is a failure, the message then has the folder's name wherever it had its place. */
TbStatus tb_folder_explain(TbHeldFolder *folder, TbStatus status, TbError *error);

typedef enum {
    TB_WRITE_PLAIN = 0,
    TB_WRITE_DURABLE = 1, /* on the disk before the call returns */
    TB_WRITE_EXECUTABLE = 2,
} TbWriteMode;

/* A file being written under a temporary name. Readers of `path` see the old file or the new, never a mix. */
typedef struct {
    FILE *stream;
    TbPath path, temporary;
    TbWriteMode mode;
} TbDraft;

TbStatus tb_draft_open(TbDraft *draft, const char *path, TbWriteMode mode, TbError *error);

/* Closes the stream and moves the file into place; if any write failed, removes it instead. */
TbStatus tb_draft_commit(TbDraft *draft, TbError *error);
void tb_draft_discard(TbDraft *draft);

/* Opens a draft, writes it and commits it. */
TbStatus tb_file_write(const char *path, const void *bytes, size_t size, TbWriteMode mode, TbError *error);

/* A durable copy that shares nothing with `from`. Like a draft, it replaces what was there in one step. */
TbStatus tb_file_copy(const char *from, const char *path, TbError *error);

/* Removes the drafts that killed processes left in a folder, in which no other process may be writing. */
void tb_drafts_remove(const char *folder);

/* A file that only grows at its end, by pieces that it takes whole or not at all, or is cut back. */
typedef struct {
    TbPath path;
    bool open;
    int descriptor;
    int64_t bytes;
} TbGrowingFile;

/* Makes it if need be. `flags` are more of open's, and errno says why that failed. Close it whatever the status. */
TbStatus tb_growing_open(TbGrowingFile *file, const char *path, int flags, TbError *error);

/* False if another process keeps it locked for so long. One that has just been killed may hold on for a moment. A file
 * system that has no locks is no reason not to train. */
bool tb_growing_lock(const TbGrowingFile *file, int seconds);

TbStatus tb_growing_append(TbGrowingFile *file, const char *piece, size_t size, TbError *error);
TbStatus tb_growing_cut(TbGrowingFile *file, int64_t bytes, TbError *error);
TbStatus tb_growing_sync(const TbGrowingFile *file, TbError *error);
void tb_growing_close(TbGrowingFile *file);

#endif
