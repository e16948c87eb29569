/* Maps a safetensors file and checks its header. */
#include <tabula/safetensors.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "safetensors files are read and written as they lie in memory");

enum { PREFIX_BYTES = sizeof(uint64_t) };

static TbStatus map_file(TbTensorFile *file, const char *path, TbError *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return TB_ERROR(error, TB_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    struct stat facts;
    bool regular = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    bool whole = regular && facts.st_size > PREFIX_BYTES;
    void *bytes = whole ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    int cause = errno;
    close(descriptor);
    if (!regular) return TB_ERROR(error, TB_BAD_INPUT, "cannot read %s: it is not a regular file", path);
    if (!whole) return TB_ERROR(error, TB_BAD_INPUT, "%s is cut short: it ends before its header", path);
    if (bytes == MAP_FAILED) return TB_ERROR(error, TB_BAD_INPUT, "cannot read %s: %s", path, strerror(cause));
    file->bytes = bytes;
    file->size = (size_t)facts.st_size;
    return TB_OK;
}

/* The integer, or -1 if it is anything else. */
static int64_t natural_at(const json_t *array, size_t index) {
    const json_t *value = json_array_get(array, index);
    return json_is_integer(value) && json_integer_value(value) >= 0 ? json_integer_value(value) : -1;
}

static bool describe_tensor(TbTensor *tensor, const json_t *entry, int64_t *start) {
    const json_t *shape = json_object_get(entry, "shape"), *offsets = json_object_get(entry, "data_offsets");
    tensor->dtype = tb_json_text_at(entry, "dtype");
    if (!tensor->dtype || !json_is_array(shape) || json_array_size(shape) > TB_BUFFER_RANK) return false;
    tensor->rank = (int)json_array_size(shape);
    for (int axis = 0; axis < tensor->rank; axis++)
        if ((tensor->shape[axis] = natural_at(shape, (size_t)axis)) < 0) return false;
    *start = natural_at(offsets, 0);
    int64_t end = natural_at(offsets, 1);
    if (json_array_size(offsets) != 2 || *start < 0 || end < *start) return false;
    tensor->bytes = (size_t)(end - *start);
    return true;
}

static TbStatus list_tensors(TbTensorFile *file, size_t data_start, const char *path, TbError *error) {
    file->tensors = calloc(json_object_size(file->header) + 1, sizeof(TbTensor));
    if (!file->tensors) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while reading %s", path);
    for (void *item = json_object_iter(file->header); item; item = json_object_iter_next(file->header, item)) {
        TbTensor tensor = {.name = json_object_iter_key(item)};
        int64_t start = 0;
        if (strcmp(tensor.name, "__metadata__") == 0) continue;
        if (file->tensor_count == TB_MOST_TENSORS)
            return TB_ERROR(error, TB_BAD_INPUT, "%s has more than %d tensors", path, TB_MOST_TENSORS);
        if (!describe_tensor(&tensor, json_object_iter_value(item), &start))
            return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: the entry for '%s' is malformed", path, tensor.name);
        if ((size_t)start + tensor.bytes > file->size - data_start)
            return TB_ERROR(error, TB_BAD_INPUT, "%s is cut short: it ends before '%s' does", path, tensor.name);
        tensor.data = file->bytes + data_start + start;
        file->tensors[file->tensor_count++] = tensor;
    }
    return TB_OK;
}

static TbStatus read_header(TbTensorFile *file, const char *path, TbError *error) {
    uint64_t header_bytes = 0;
    memcpy(&header_bytes, file->bytes, PREFIX_BYTES);
    if (header_bytes > TB_MOST_HEADER_BYTES || file->bytes[PREFIX_BYTES] != '{')
        return TB_ERROR(error, TB_BAD_INPUT, "%s is not a safetensors file", path);
    if (header_bytes > file->size - PREFIX_BYTES)
        return TB_ERROR(error, TB_BAD_INPUT, "%s is cut short: it ends inside its header", path);
    json_error_t fault;
    file->header = json_loadb(file->bytes + PREFIX_BYTES, header_bytes, JSON_REJECT_DUPLICATES, &fault);
    if (!file->header)
        return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: its header is not JSON (%s)", path, fault.text);
    return list_tensors(file, PREFIX_BYTES + header_bytes, path, error);
}

TbStatus tb_tensors_open(TbTensorFile *file, const char *path, TbError *error) {
    *file = (TbTensorFile){0};
    TB_TRY(map_file(file, path, error));
    TbStatus status = read_header(file, path, error);
    if (status != TB_OK) tb_tensors_close(file);
    return status;
}

void tb_tensors_close(TbTensorFile *file) {
    if (file->bytes) munmap((void *)file->bytes, file->size);
    json_decref(file->header);
    free(file->tensors);
    *file = (TbTensorFile){0};
}

const TbTensor *tb_tensors_find(const TbTensorFile *file, const char *name) {
    for (int i = 0; i < file->tensor_count; i++)
        if (strcmp(file->tensors[i].name, name) == 0) return &file->tensors[i];
    return NULL;
}

const char *tb_tensors_metadata(const TbTensorFile *file, const char *key) {
    return tb_json_text_at(json_object_get(file->header, "__metadata__"), key);
}

json_t *tb_tensor_entry(const char *dtype, const int64_t *shape, int rank, size_t offset, size_t bytes) {
    json_t *sizes = json_array();
    for (int axis = 0; axis < rank; axis++) json_array_append_new(sizes, json_integer(shape[axis]));
    return json_pack("{ss so s[II]}", "dtype", dtype, "shape", sizes, "data_offsets", (json_int_t)offset,
                     (json_int_t)offset + (json_int_t)bytes);
}

TbStatus tb_tensors_begin(TbDraft *draft, const char *path, const char *header, TbWriteMode mode, TbError *error) {
    if (!header) return TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: out of memory", path);
    TB_TRY(tb_draft_open(draft, path, mode, error));
    uint64_t padded = (strlen(header) + 7) / 8 * 8;
    fwrite(&padded, sizeof padded, 1, draft->stream);
    fprintf(draft->stream, "%-*s", (int)padded, header);
    return TB_OK;
}
