/* The files that come with Tabula, and those that a command makes for itself. */
#ifndef TABULA_BASE_OWN_FILES_H
#define TABULA_BASE_OWN_FILES_H

#include <tabula/cache.h>
#include <tabula/program.h>

#include "base.h"

/* This executable, and the folder that holds specs/lib, codegen/prelude, runtime/include and build/lib. */
const char *tb_own_path(void);
const char *tb_root(void);

/* The names in a folder of Tabula's own, in order, but for hidden ones; and the whole of one such file. */
TbWords tb_names_in(const char *folder);
const char *tb_read_own(const char *path, size_t *size);

/* The headers of ROOT/FOLDER/tabula in order of name, each named as #include names it. */
typedef TB_LIST(TbFile) TbFiles;
TbFiles tb_headers_in(const char *folder);

/* A folder for this process's temporary files, removed at exit or by tb_scratch_remove. A forked child gets its own. */
const char *tb_scratch(void);
void tb_scratch_remove(void);

/* Copy an object file. The first is false if the cache has none under that key. */
bool tb_object_from_cache(TbKey key, const char *path);
void tb_object_to_cache(TbKey key, const char *path);

/* Writes FOLDER/NAME atomically and gives its path. */
const char *tb_write_text(const char *folder, const char *name, const char *text);

#endif
