/* Reads floats of any width from a safetensors file, or bare ones from a raw file. */
#include "weights.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/checkpoint.h>
#include <tabula/files.h>
#include <tabula/plan.h>

/* Of a raw file, in bytes: the tensors alone, and with the gaps between them. */
typedef struct {
    size_t tensors, whole;
    int count;
} RawSizes;

static size_t raw_offset(const TbBufferDesc *buffer) { return (size_t)(buffer->raw_place - 1) * sizeof(float); }

static RawSizes raw_sizes(const TbProgram *program) {
    RawSizes sizes = {0};
    TB_EACH_BUFFER(buffer, program) {
        if (!buffer->raw_place) continue;
        sizes.count++;
        sizes.tensors += buffer->bytes;
        if (raw_offset(buffer) + buffer->bytes > sizes.whole) sizes.whole = raw_offset(buffer) + buffer->bytes;
    }
    return sizes;
}

static TbStatus refuse_size(const TbProgram *program, const char *path, size_t size, TbError *error) {
    tb_error_set(error,
                 "%s has %zu bytes, and this network needs %zu, so they differ in some size. The network has:", path,
                 size, raw_sizes(program).tensors);
    TB_EACH_BUFFER(buffer, program)
        if (buffer->raw_place)
            tb_error_set(error, "%s\n  %s %s", error->message, buffer->name,
                         tb_show_shape(buffer->shape, buffer->rank).text);
    return TB_BAD_INPUT;
}

/* The floats follow the list of tensors, in one allocation. */
static TbStatus name_floats(TbTensorFile *file, const TbProgram *program, const char *bytes, size_t size,
                            TbError *error) {
    RawSizes sizes = raw_sizes(program);
    file->tensors = calloc((size_t)sizes.count + sizes.whole / sizeof(TbTensor) + 1, sizeof(TbTensor));
    if (!file->tensors) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    const char *floats = memcpy(file->tensors + sizes.count, bytes, size);
    TB_EACH_BUFFER(buffer, program) {
        if (!buffer->raw_place) continue;
        TbTensor *tensor = &file->tensors[file->tensor_count++];
        *tensor =
            (TbTensor){buffer->name, "F32", buffer->rank, .data = floats + raw_offset(buffer), .bytes = buffer->bytes};
        memcpy(tensor->shape, buffer->shape, sizeof tensor->shape);
    }
    return TB_OK;
}

/* PufferLib leaves the gaps out of a file's length, and so loses its last few floats. They are taken as zeros. */
static TbStatus open_raw(TbTensorFile *file, const char *path, const TbProgram *program, TbError *error) {
    RawSizes sizes = raw_sizes(program);
    size_t size = 0;
    char *bytes = tb_file_load(path, &size);
    if (!bytes) return TB_ERROR(error, TB_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    TbStatus status = TB_OK;
    if (!sizes.count)
        status = TB_ERROR(error, TB_BAD_INPUT,
                          "%s; to read it as bare floats, the spec must give their order with raw_weights{...}",
                          error->message);
    else if (size != sizes.tensors && size != sizes.whole)
        status = refuse_size(program, path, size, error);
    else
        status = name_floats(file, program, bytes, size, error);
    free(bytes);
    return status;
}

TbStatus tb_weights_open(TbTensorFile *file, const char *path, const TbProgram *program, TbError *error) {
    TbStatus status = tb_tensors_open(file, path, error);
    if (status == TB_BAD_INPUT && tb_has_extension(path, ".bin")) return open_raw(file, path, program, error);
    TB_TRY(status);
    /* Either mark will do, since damage may have struck the other. */
    const char *format = tb_tensors_metadata(file, "format");
    if (!tb_tensors_metadata(file, "total_iterations") && !(format && strcmp(format, "tabula") == 0)) return TB_OK;
    tb_tensors_close(file);
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, path, error));
    *file = checkpoint.file;
    checkpoint.file = (TbTensorFile){0};
    tb_checkpoint_close(&checkpoint);
    return TB_OK;
}

bool tb_weights_read(const TbTensor *tensor, float *values, size_t count) {
    size_t width = tb_element_bytes(tensor);
    if (!width || tensor->bytes != count * width) return false;
    for (size_t i = 0; values && i < count; i++) {
        double number = 0;
        tb_tensor_numbers(tensor, i, 1, &number);
        values[i] = (float)number;
    }
    return true;
}
