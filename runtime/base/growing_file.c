/* The files of logs. */
#include <tabula/files.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static TbStatus cannot_write(const TbGrowingFile *file, TbError *error) {
    int cause = errno;
    tb_error_set(error, "cannot write %s: %s", file->path.text, strerror(cause));
    errno = cause;
    return TB_NO_RESOURCE;
}

TbStatus tb_growing_open(TbGrowingFile *file, const char *path, int flags, TbError *error) {
    *file = (TbGrowingFile){.path = tb_path("%s", path)};
    file->descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | flags, 0666);
    file->open = file->descriptor >= 0;
    if (file->open) file->bytes = lseek(file->descriptor, 0, SEEK_END);
    return file->open && file->bytes >= 0 ? TB_OK : cannot_write(file, error);
}

bool tb_growing_lock(const TbGrowingFile *file, int seconds) {
    enum { TRIES_A_SECOND = 50 };
    for (int tries = 0; tries < seconds * TRIES_A_SECOND; tries++, usleep(1000000 / TRIES_A_SECOND))
        if (flock(file->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    return false;
}

TbStatus tb_growing_append(TbGrowingFile *file, const char *piece, size_t size, TbError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->descriptor, piece + done, size - done);
        if (written < 0) {
            TbStatus status = cannot_write(file, error);
            if (ftruncate(file->descriptor, file->bytes) == 0) return status;
            return TB_ERROR(error, status, "%s; its end may be cut", error->message);
        }
        done += (size_t)written;
    }
    file->bytes += (int64_t)size;
    return TB_OK;
}

TbStatus tb_growing_cut(TbGrowingFile *file, int64_t bytes, TbError *error) {
    file->bytes = bytes;
    bool right = lseek(file->descriptor, 0, SEEK_END) == bytes;
    return right || ftruncate(file->descriptor, bytes) == 0 ? TB_OK : cannot_write(file, error);
}

TbStatus tb_growing_sync(const TbGrowingFile *file, TbError *error) {
    return file->bytes == 0 || fdatasync(file->descriptor) == 0 || errno == EINVAL ? TB_OK : cannot_write(file, error);
}

void tb_growing_close(TbGrowingFile *file) {
    if (file->open) close(file->descriptor);
    file->open = false;
}
