/* A tensor goes from its file to the device a piece at a time, so the arena has the only whole copy of it. */
#include "file_buffers.h"

#include <stdlib.h>
#include <string.h>

#include "device/device.h"

enum { PIECE = 1 << 18 }; /* elements */

typedef struct {
    double numbers[PIECE];
    float floats[PIECE];
} Piece;

static TbStatus copy_tensor(TbDevice *device, const TbBufferDesc *buffer, const TbTensor *tensor, TbError *error) {
    size_t width = tb_dtype_bytes(buffer->dtype), total = buffer->bytes / width, given = tb_element_bytes(tensor);
    bool converts = strcmp(tensor->dtype, tb_dtype_name(buffer->dtype)) != 0;
    Piece *piece = malloc(sizeof *piece);
    TbStatus status = piece ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (size_t first = 0; status == TB_OK && first < total; first += PIECE) {
        size_t count = total - first < PIECE ? total - first : PIECE;
        if (converts) tb_tensor_numbers(tensor, first, count, piece->numbers);
        for (size_t i = 0; converts && i < count; i++) {
            if (buffer->dtype == TB_U8)
                ((uint8_t *)piece->floats)[i] = (uint8_t)piece->numbers[i];
            else
                piece->floats[i] = (float)piece->numbers[i];
        }
        const void *bytes = converts ? (const void *)piece->floats : tensor->data + first * width;
        status = device->methods->write(device, (TbSpan){buffer->offset + first * width, count * width}, bytes, error);
        tb_tensor_release(tensor, first * given, count * given);
    }
    free(piece);
    return status;
}

/* A binary may have been taken to another machine, with its files. */
static TbStatus fill_buffer(TbDevice *device, const TbBufferDesc *buffer, TbError *error) {
    const TbFileTensor *source = buffer->source;
    const char *name = basename(source->path);
    const char *path = !tb_path_exists(source->path) && tb_path_exists(name) ? name : source->path;
    TbTensorFile file;
    TB_TRY(tb_tensors_open(&file, path, error));
    const TbTensor *tensor = tb_tensors_find(&file, source->name);
    size_t count = buffer->bytes / tb_dtype_bytes(buffer->dtype);
    bool is_same = tensor && strcmp(tensor->dtype, source->dtype) == 0 &&
                   tensor->bytes == count * tb_element_bytes(tensor) && tb_tensor_checksum(tensor) == source->checksum;
    TbStatus status = is_same ? copy_tensor(device, buffer, tensor, error)
                              : TB_ERROR(error, TB_BAD_INPUT, "'%s' in %s has changed since this binary was built",
                                         source->name, path);
    tb_tensors_close(&file);
    return status;
}

/* A checkpoint replaces all that loaded weights went into. Only training reads a dataset, and warmup is undone. */
TbStatus tb_fill_from_files(TbSession *session, const TbSessionOptions *options, TbError *error) {
    TbDevice *device = session->device;
    TB_EACH_BUFFER(buffer, session->program) {
        if (!buffer->source) continue;
        bool is_dataset = buffer->role == TB_ROLE_DATASET;
        bool is_needed = !options->only_evaluates && (is_dataset || !options->will_load);
        if (is_needed || !is_dataset || session->warmup > 0)
            TB_TRY(device->methods->fill(device, tb_padded_span(buffer), 0, error));
        if (is_needed) TB_TRY(fill_buffer(device, buffer, error));
    }
    return TB_OK;
}
