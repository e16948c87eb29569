/* Paths, folders and atomic writes. */
#include <tabula/files.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include <tabula/host.h>

TbPath tb_path(const char *format, ...) {
    TbPath path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    /* A first name longer than NAME_MAX makes every call fail with ENAMETOOLONG. */
    if (length >= (int)sizeof path.text) memset(path.text, '_', 300);
    return path;
}

bool tb_path_exists(const char *path) { return lstat(path, &(struct stat){0}) == 0; }

bool tb_folder_holds(const char *folder, const char *name) {
    return tb_path_exists(tb_path("%s/%s", folder, name).text);
}

TbPath tb_path_unused(TbPath path) {
    TbPath unused = path;
    for (int copy = 2; tb_path_exists(unused.text); copy++) unused = tb_path("%s-%d", path.text, copy);
    return unused;
}

bool tb_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

size_t tb_mark_bytes(const char *text) { return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; }

bool tb_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, extension) == 0;
}

static char *read_regular(int file, size_t *size) {
    struct stat facts;
    if (fstat(file, &facts) != 0) return NULL;
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    /* Files under /proc claim to be empty, so the size is only a first guess. */
    char *bytes = NULL;
    size_t used = 0;
    for (size_t capacity = (size_t)facts.st_size + 4096;; capacity *= 2) {
        char *grown = realloc(bytes, capacity);
        if (!grown) break;
        bytes = grown;
        ssize_t got = 1;
        while (used < capacity && (got = read(file, bytes + used, capacity - used)) > 0) used += (size_t)got;
        if (got < 0) break;
        if (used == capacity) continue;
        bytes[used] = '\0';
        if (size) *size = used;
        return bytes;
    }
    free(bytes);
    return NULL;
}

char *tb_file_load(const char *path, size_t *size) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return NULL;
    char *bytes = read_regular(file, size);
    int cause = errno;
    close(file);
    errno = cause;
    return bytes;
}

TbStatus tb_folder_make(const char *path, TbError *error) {
    if (tb_is_folder(path)) return TB_OK;
    TbPath partial = tb_path("%s/", path);
    for (char *slash = strchr(partial.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(partial.text, 0777) == 0 ? 0 : errno;
        if (!tb_is_folder(partial.text))
            return TB_ERROR(error, TB_NO_RESOURCE, "cannot make the folder %s: %s", partial.text, strerror(cause));
        *slash = '/';
    }
    return TB_OK;
}

TbStatus tb_folder_temporary(TbPath *folder, TbError *error) {
    const char *parent = tb_variable("TMPDIR", "/tmp");
    *folder = tb_path("%s/tabula-XXXXXX", parent);
    if (mkdtemp(folder->text)) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot make a folder in %s: %s", parent, strerror(errno));
}

TbStatus tb_folder_dated(const char *name, TbPath *folder, TbError *error) {
    TB_TRY(tb_folder_make("runs", error));
    char stamp[32];
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &local));
    *folder = tb_path("runs/%s-%s", name, stamp);
    for (int attempt = 2; mkdir(folder->text, 0777) != 0; attempt++) {
        if (errno != EEXIST)
            return TB_ERROR(error, TB_NO_RESOURCE, "cannot make %s: %s", folder->text, strerror(errno));
        *folder = tb_path("runs/%s-%s-%d", name, stamp, attempt);
    }
    return TB_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *walk) {
    (void)facts, (void)type, (void)walk;
    remove(path);
    return 0;
}

void tb_folder_remove(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

TbStatus tb_folder_hold(TbHeldFolder *folder, const char *path, TbError *error) {
    int descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return TB_ERROR(error, TB_NO_RESOURCE, "cannot open %s: %s", path, strerror(errno));
    *folder = (TbHeldFolder){tb_path("%s", path), tb_path("/proc/self/fd/%d", descriptor), descriptor};
    return TB_OK;
}

void tb_folder_release(TbHeldFolder *folder) {
    if (*folder->place.text) close(folder->descriptor);
    *folder->place.text = '\0';
}

const char *tb_folder_follow(TbHeldFolder *folder) {
    TbPath now, named;
    if (realpath(folder->place.text, now.text) &&
        (!realpath(folder->name.text, named.text) || strcmp(now.text, named.text) != 0))
        folder->name = now;
    return folder->name.text;
}

TbStatus tb_folder_explain(TbHeldFolder *folder, TbStatus status, TbError *error) {
    const char *found = status == TB_OK || !*folder->place.text ? NULL : strstr(error->message, folder->place.text);
    if (found)
        tb_error_set(error, "%.*s%s%s", (int)(found - error->message), error->message, tb_folder_follow(folder),
                     found + strlen(folder->place.text));
    return status;
}

static TbPath draft_name(const char *path, int attempt) {
    return tb_path("%s.%d-%d.tmp", path, (int)getpid(), attempt);
}

static bool is_draft_name(const char *name) {
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        int length = 0;
        sscanf(dot, ".%*[0-9]-%*[0-9].tmp%n", &length);
        if (length > 0 && !dot[length]) return true;
    }
    return false;
}

void tb_drafts_remove(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));)
        if (is_draft_name(entry->d_name)) unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

TbStatus tb_draft_open(TbDraft *draft, const char *path, TbWriteMode mode, TbError *error) {
    *draft = (TbDraft){.path = tb_path("%s", path), .mode = mode};
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return TB_ERROR(error, TB_BAD_INPUT, "cannot write %s: it exists and is not a regular file", path);
    int file = -1;
    for (int attempt = 0; file < 0; attempt++) {
        draft->temporary = draft_name(path, attempt);
        file = open(draft->temporary.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    mode & TB_WRITE_EXECUTABLE ? 0777 : 0666);
        if (file < 0 && errno != EEXIST)
            return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: %s", path, strerror(errno));
    }
    draft->stream = fdopen(file, "wb");
    if (draft->stream) return TB_OK;
    close(file);
    unlink(draft->temporary.text);
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: out of memory", path);
}

double tb_folder_room(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_blocks ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

void tb_folder_sync(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

TbStatus tb_draft_commit(TbDraft *draft, TbError *error) {
    bool durable = draft->mode & TB_WRITE_DURABLE;
    bool written = !ferror(draft->stream) && fflush(draft->stream) == 0;
    if (written && durable) written = fsync(fileno(draft->stream)) == 0;
    int cause = errno;
    bool closed = fclose(draft->stream) == 0;
    draft->stream = NULL;
    if (written && closed && rename(draft->temporary.text, draft->path.text) == 0) {
        TbPath copy = draft->path;
        if (durable) tb_folder_sync(dirname(copy.text));
        return TB_OK;
    }
    if (written) cause = errno;
    unlink(draft->temporary.text);
    return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: %s", draft->path.text, strerror(cause));
}

void tb_draft_discard(TbDraft *draft) {
    fclose(draft->stream);
    unlink(draft->temporary.text);
}

TbStatus tb_file_write(const char *path, const void *bytes, size_t size, TbWriteMode mode, TbError *error) {
    TbDraft draft;
    TB_TRY(tb_draft_open(&draft, path, mode, error));
    fwrite(bytes, 1, size, draft.stream);
    return tb_draft_commit(&draft, error);
}

static TbStatus fill_draft(TbDraft *draft, int source, TbError *error) {
    ssize_t sent = 0;
    do sent = sendfile(fileno(draft->stream), source, NULL, INT32_MAX);
    while (sent > 0);
    if (sent == 0) return tb_draft_commit(draft, error);
    tb_error_set(error, "cannot write %s: %s", draft->path.text, strerror(errno));
    tb_draft_discard(draft);
    return TB_NO_RESOURCE;
}

TbStatus tb_file_copy(const char *from, const char *path, TbError *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (source < 0) return TB_ERROR(error, TB_NO_RESOURCE, "cannot read %s: %s", from, strerror(errno));
    TbDraft draft;
    TbStatus status = tb_draft_open(&draft, path, TB_WRITE_DURABLE, error);
    if (status == TB_OK) status = fill_draft(&draft, source, error);
    close(source);
    return status;
}
