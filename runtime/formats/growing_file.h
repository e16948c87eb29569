/* A file that only grows at its end, by pieces that it takes whole or not at all, or is cut back. */
#ifndef TABULA_RUNTIME_FORMATS_GROWING_FILE_H
#define TABULA_RUNTIME_FORMATS_GROWING_FILE_H

#include <stdint.h>

#include <tabula/files.h>

typedef struct {
    TbPath path;
    bool open;
    int descriptor;
    int64_t bytes;
} TbGrowingFile;

/* Makes it if need be. `flags` are more of open's, and errno says why that failed. Close it whatever the status. */
TbStatus tb_growing_open(TbGrowingFile *file, const char *path, int flags, TbError *error);

TbStatus tb_growing_append(TbGrowingFile *file, const char *piece, size_t size, TbError *error);
TbStatus tb_growing_cut(TbGrowingFile *file, int64_t bytes, TbError *error);
TbStatus tb_growing_sync(const TbGrowingFile *file, TbError *error);
void tb_growing_close(TbGrowingFile *file);

#endif
