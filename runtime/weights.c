/* Reads floats of any width from a safetensors file. */
#include "weights.h"

#include <math.h>
#include <string.h>

#include <tabula/checkpoint.h>

TbStatus tb_weights_open(TbTensorFile *file, const char *path, TbError *error) {
    TB_TRY(tb_tensors_open(file, path, error));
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

static float from_f16(const char *bytes) {
    uint16_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static float from_f32(const char *bytes) {
    float value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static float from_bf16(const char *bytes) { return from_f32((char[]){0, 0, bytes[0], bytes[1]}); }

static float from_f64(const char *bytes) {
    double value = 0;
    memcpy(&value, bytes, sizeof value);
    return (float)value;
}

bool tb_weights_read(const TbTensor *tensor, float *values, size_t count) {
    static const struct {
        const char *name;
        size_t bytes;
        float (*read)(const char *bytes);
    } types[] = {{"F16", 2, from_f16}, {"BF16", 2, from_bf16}, {"F32", 4, from_f32}, {"F64", 8, from_f64}};
    for (size_t type = 0; type < sizeof types / sizeof *types; type++) {
        if (strcmp(tensor->dtype, types[type].name) != 0 || tensor->bytes != count * types[type].bytes) continue;
        for (size_t i = 0; i < count; i++) values[i] = types[type].read(tensor->data + i * types[type].bytes);
        return true;
    }
    return false;
}
