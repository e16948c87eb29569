/* The disk cache. An entry from tb_cache_put is its bytes and then their 8-byte hash. */
#include <tabula/cache.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include <tabula/host.h>

enum { HOUR = 3600, DAY = 24 * HOUR, KEY_DIGITS = 32, BLOCK = 4096 /* the least that a file takes */ };

/* Its lock is held while entries are evicted, and while one is marked as used. */
static const TbKey EVICTION = {0};

void tb_key_add(TbKey *key, const void *bytes, size_t size) {
    XXH128_hash_t part = XXH3_128bits(bytes, size);
    uint64_t chain[] = {key->low, key->high, part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(chain, sizeof chain);
    *key = (TbKey){whole.low64, whole.high64};
}

void tb_key_add_text(TbKey *key, const char *text) { tb_key_add(key, text ? text : "", text ? strlen(text) + 1 : 0); }

/* XDG says to ignore a relative path, and to give a missing folder mode 0700. */
static bool usual_root(TbPath *root) {
    const char *own = tb_variable("TABULA_CACHE", NULL), *xdg = tb_variable("XDG_CACHE_HOME", "");
    const char *home = tb_variable("HOME", "");
    if (!own && *xdg != '/' && *home != '/') return false;
    *root = own ? tb_path("%s", own) : *xdg == '/' ? tb_path("%s/tabula", xdg) : tb_path("%s/.cache/tabula", home);
    if (own || tb_path_exists(root->text)) return true;
    TbPath partial = tb_path("%s/", root->text);
    for (char *slash = partial.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial.text, 0700);
        *slash = '/';
    }
    return true;
}

/* The cache holds programs that get run, so a folder that someone else could have filled will not do. */
static bool private_root(TbPath *root) {
    *root = tb_path("%s/tabula-cache-%u", tb_variable("TMPDIR", "/tmp"), (unsigned)geteuid());
    mkdir(root->text, 0700);
    struct stat facts;
    return lstat(root->text, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
           (facts.st_mode & 077) == 0;
}

static bool writable_folder(const TbPath *root, const char *kind, TbPath *folder) {
    TbError ignored;
    *folder = tb_path("%s/%s", root->text, kind);
    return tb_folder_make(folder->text, &ignored) == TB_OK && access(folder->text, W_OK) == 0;
}

TbStatus tb_cache_folder(const char *kind, TbPath *folder, TbError *error) {
    TbPath root;
    if (usual_root(&root) && writable_folder(&root, kind, folder)) return TB_OK;
    if (private_root(&root) && writable_folder(&root, kind, folder)) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "there is nowhere to keep the cache: set TABULA_CACHE to a writable folder");
}

TbStatus tb_cache_path(const char *kind, TbKey key, TbPath *path, TbError *error) {
    TbPath folder;
    TB_TRY(tb_cache_folder(kind, &folder, error));
    *path = tb_path("%s/%016" PRIx64 "%016" PRIx64, folder.text, key.high, key.low);
    return TB_OK;
}

int tb_cache_lock(TbKey key) {
    TbPath path;
    TbError ignored;
    if (tb_cache_path("lock", key, &path, &ignored) != TB_OK) return -1;
    int lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR) {
    }
    return lock;
}

void tb_cache_unlock(int lock) {
    if (lock >= 0) close(lock);
}

/* An entry's date is that of its last use, to the hour. Under the lock, an eviction either has removed the entry
 * already, or will see the new date: so what a process has read stays there for it to run. */
static void mark_as_used(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || time(NULL) - facts.st_mtime < HOUR) return;
    int lock = tb_cache_lock(EVICTION);
    utimensat(AT_FDCWD, path, NULL, 0);
    tb_cache_unlock(lock);
}

typedef struct {
    const char *name;
    time_t used;
    off_t bytes;
} Entry;

static int newest_first(const void *first, const void *second) {
    time_t mine = ((const Entry *)first)->used, other = ((const Entry *)second)->used;
    return (mine < other) - (mine > other);
}

/* An entry, or a draft of one that a killed process left. Any other file is not the cache's to remove. */
static int is_named_by_key(const struct dirent *file) {
    const char *rest = file->d_name + strspn(file->d_name, "0123456789abcdef");
    return rest == file->d_name + KEY_DIGITS && (!*rest || (*rest == '.' && strcmp(strrchr(rest, '.'), ".tmp") == 0));
}

static void evict(const char *folder, const char *locks) {
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_named_by_key, NULL), listed = 0;
    if (count < 0) return;
    Entry *entries = calloc((size_t)count + 1, sizeof *entries);
    struct stat facts;
    for (int i = 0; entries && i < count; i++)
        if (lstat(tb_path("%s/%s", folder, files[i]->d_name).text, &facts) == 0)
            entries[listed++] =
                (Entry){files[i]->d_name, facts.st_mtime, facts.st_size < BLOCK ? BLOCK : facts.st_size};
    if (entries) qsort(entries, (size_t)listed, sizeof *entries, newest_first);
    off_t total = 0;
    for (int i = 0; i < listed; i++) {
        total += entries[i].bytes;
        if (total <= TB_CACHE_KIND_BYTES || time(NULL) - entries[i].used < DAY) continue;
        unlink(tb_path("%s/%s", folder, entries[i].name).text);
        unlink(tb_path("%s/%s", locks, entries[i].name).text);
    }
    free(entries);
    for (int i = 0; i < count; i++) free(files[i]);
    free(files);
}

/* The date of lock/KIND is when that was last done. */
static void evict_hourly(const char *kind) {
    TbPath folder, locks;
    TbError ignored;
    if (tb_cache_folder(kind, &folder, &ignored) != TB_OK || tb_cache_folder("lock", &locks, &ignored) != TB_OK) return;
    TbPath note = tb_path("%s/%s", locks.text, kind);
    struct stat facts;
    if (stat(note.text, &facts) == 0 && time(NULL) - facts.st_mtime < HOUR) return;
    int lock = tb_cache_lock(EVICTION);
    if (tb_file_write(note.text, "", 0, TB_WRITE_PLAIN, &ignored) == TB_OK) evict(folder.text, locks.text);
    tb_cache_unlock(lock);
}

static char *load_entry(const char *path, size_t *size) {
    size_t stored = 0;
    uint64_t hash = 0;
    char *bytes = tb_file_load(path, &stored);
    if (bytes && stored >= sizeof hash) {
        stored -= sizeof hash;
        memcpy(&hash, bytes + stored, sizeof hash);
        if (hash == XXH3_64bits(bytes, stored)) {
            bytes[stored] = '\0';
            if (size) *size = stored;
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

static const char *fallback;

void tb_cache_fall_back_on(const char *root) { fallback = root; }

char *tb_cache_get(const char *kind, TbKey key, size_t *size) {
    TbPath path;
    TbError ignored;
    if (tb_cache_path(kind, key, &path, &ignored) != TB_OK) return NULL;
    mark_as_used(path.text);
    char *bytes = load_entry(path.text, size);
    if (bytes || !fallback) return bytes;
    return load_entry(tb_path("%s/%s%s", fallback, kind, strrchr(path.text, '/')).text, size);
}

static TbStatus put(const char *kind, TbKey key, const void *bytes, size_t size, TbWriteMode mode, TbError *error) {
    TbPath path;
    TbDraft draft;
    TB_TRY(tb_cache_path(kind, key, &path, error));
    evict_hourly(kind);
    TB_TRY(tb_draft_open(&draft, path.text, mode, error));
    uint64_t hash = XXH3_64bits(bytes, size);
    fwrite(bytes, 1, size, draft.stream);
    fwrite(&hash, sizeof hash, 1, draft.stream);
    return tb_draft_commit(&draft, error);
}

void tb_cache_put(const char *kind, TbKey key, const void *bytes, size_t size) {
    TbError ignored;
    put(kind, key, bytes, size, TB_WRITE_PLAIN, &ignored);
}

/* The loader ignores the hash at the end. */
TbStatus tb_cache_put_program(const char *kind, TbKey key, const void *bytes, size_t size, TbError *error) {
    return put(kind, key, bytes, size, TB_WRITE_EXECUTABLE, error);
}
