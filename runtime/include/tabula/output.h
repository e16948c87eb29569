/* A file that the user named for a command to write, with -o or --gif. */
#ifndef TABULA_OUTPUT_H
#define TABULA_OUTPUT_H

#include <tabula/files.h>

/* Writes it atomically, with any folders that it needs. It refuses to replace a checkpoint or a user's source
 * code, or to take a name that a run or a sweep has or may write later. */
TbStatus tb_output_write(const char *path, const void *bytes, size_t size, TbWriteMode mode, TbError *error);

/* Makes the folders and refuses as that would, for a command that has long work to do first. */
TbStatus tb_output_check(const char *path, TbError *error);

/* Whether the file begins as one of the texts does that `gen` and `export` write. */
bool tb_is_generated(const char *path);

#endif
