/* A disk cache addressed by content. Any number of processes may share it, and deleting it loses only time.
 *
 * It lives in $TABULA_CACHE, else $XDG_CACHE_HOME/tabula, else ~/.cache/tabula; and where that cannot be written, in a
 * private folder under $TMPDIR. */
#ifndef TABULA_CACHE_H
#define TABULA_CACHE_H

#include <stdint.h>

#include <tabula/files.h>

/* Adding an entry evicts the least recently used of its kind beyond this, but none that was used in the last day. */
enum { TB_CACHE_KIND_BYTES = 1 << 30 };

/* A hash of everything that an entry depends on. Start from zero and add each part; order and boundaries count. */
typedef struct {
    uint64_t low, high;
} TbKey;

void tb_key_add(TbKey *key, const void *bytes, size_t size);
void tb_key_add_text(TbKey *key, const char *text); /* NULL differs from "" */

/* Makes the folder for one kind of entry, such as "cubin", and gives its path. */
TbStatus tb_cache_folder(const char *kind, TbPath *folder, TbError *error);

/* Where an entry that must be a file of its own belongs. Put it there with tb_file_write or `rename`. */
TbStatus tb_cache_path(const char *kind, TbKey key, TbPath *path, TbError *error);

/* Waits for any other process that is making this entry, so that it is made once: look again after taking the lock.
 * Where there are no locks it returns at once. A lock also ends with its process. */
int tb_cache_lock(TbKey key);
void tb_cache_unlock(int lock);

/* The bytes last put under `key` and a closing zero, to be freed; NULL when they are absent or damaged. */
char *tb_cache_get(const char *kind, TbKey key, size_t *size);

/* From now on, tb_cache_get also looks in this cache, which it leaves as it is. The text must last. */
void tb_cache_fall_back_on(const char *root);

/* Failure is silent, since the caller already has the bytes. */
void tb_cache_put(const char *kind, TbKey key, const void *bytes, size_t size);

/* The same for a program, which can then be run from its tb_cache_path. */
TbStatus tb_cache_put_program(const char *kind, TbKey key, const void *bytes, size_t size, TbError *error);

#endif
