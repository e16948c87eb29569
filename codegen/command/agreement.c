/* Compares two checkpoints buffer by buffer, allowing for what rounding has been seen to do. */
#include "agreement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

/* It is absolute up to 1, and relative beyond. */
static const double TOLERANCE = 1e-4;

/* A nudge is a few units in the last place. A weight that it moves by far more is one whose rounding is magnified, and
 * may differ by a multiple of the most that any in its buffer moved. */
static const double NUDGE = 0x1p-22, MAGNIFIED = 2e-6, MARGIN = 8;

struct TbRounding {
    const TbProgram *program;
    bool **magnified; /* by buffer, and then by element; NULL for a buffer that has none */
    double *largest;  /* by buffer */
};

TbRounding *tb_rounding_new(const TbProgram *program) {
    TbRounding *rounding = TB_NEW(TbRounding, 1);
    *rounding = (TbRounding){program, TB_NEW(bool *, program->buffer_count), TB_NEW(double, program->buffer_count)};
    return rounding;
}

static bool holds_weights(const TbBufferDesc *buffer) { return buffer->role == TB_ROLE_PARAMETER || buffer->copy_of; }
static size_t float_count(const TbBufferDesc *buffer) {
    return buffer->dtype == TB_F32 ? buffer->bytes / sizeof(float) : 0;
}

static float element(const TbTensor *tensor, size_t index) {
    float value = 0;
    memcpy(&value, tensor->data + index * sizeof value, sizeof value);
    return value;
}

/* Infinite for any difference that is not between two finite floats. */
static double difference(const TbTensor *a, const TbTensor *b, size_t index) {
    float value = element(a, index), expected = element(b, index);
    if (value == expected || (isnan(value) && isnan(expected))) return 0;
    return isfinite(value) && isfinite(expected) ? fabs((double)value - expected) / fmaxf(1, fabsf(expected))
                                                 : INFINITY;
}

void tb_nudge(const TbProgram *program, const char *path, int draw) {
    unsigned short random[3] = {1, 2, (unsigned short)draw};
    TbCheckpoint checkpoint;
    TB_REQUIRE(tb_checkpoint_open, &checkpoint, path);
    const TbTensorFile *file = &checkpoint.file;
    char *bytes = memcpy(TB_NEW(char, file->size), file->bytes, file->size);
    TB_EACH_BUFFER(buffer, program) {
        if (buffer->role != TB_ROLE_PARAMETER) continue;
        const TbTensor *tensor = tb_tensors_find(file, buffer->name);
        for (size_t i = 0; i < float_count(buffer); i++) {
            float value = (float)(element(tensor, i) * (1 + NUDGE * (2 * erand48(random) - 1)));
            memcpy(bytes + (tensor->data - file->bytes) + i * sizeof value, &value, sizeof value);
        }
    }
    tb_checkpoint_seal(bytes, file->size);
    TB_REQUIRE(tb_file_write, path, bytes, file->size, TB_WRITE_PLAIN);
    tb_checkpoint_close(&checkpoint);
}

/* A nudge may tip the choice of an action. All else then differs too, and the weights say nothing about rounding. */
static bool only_weights_moved(const TbProgram *program, const TbTensorFile *plain, const TbTensorFile *nudged) {
    TB_EACH_BUFFER(buffer, program) {
        if (buffer->kind != TB_STATE || holds_weights(buffer)) continue;
        const TbTensor *a = tb_tensors_find(plain, buffer->name), *b = tb_tensors_find(nudged, buffer->name);
        for (size_t i = 0; i < float_count(buffer); i++)
            if (difference(a, b, i) > TOLERANCE) return false;
    }
    return true;
}

void tb_rounding_add(TbRounding *rounding, const TbTensorFile *plain, const TbTensorFile *nudged) {
    const TbProgram *program = rounding->program;
    if (!only_weights_moved(program, plain, nudged)) return;
    for (int index = 0; index < program->buffer_count; index++) {
        const TbBufferDesc *buffer = &program->buffers[index];
        if (buffer->kind != TB_STATE || !holds_weights(buffer)) continue;
        if (!rounding->magnified[index]) rounding->magnified[index] = TB_NEW(bool, float_count(buffer));
        const TbTensor *a = tb_tensors_find(plain, buffer->name), *b = tb_tensors_find(nudged, buffer->name);
        for (size_t i = 0; i < float_count(buffer); i++) {
            rounding->magnified[index][i] |= difference(a, b, i) > MAGNIFIED;
            rounding->largest[index] = fmax(rounding->largest[index], difference(a, b, i));
        }
    }
}

/* The largest difference in a buffer that magnified rounding does not account for. */
static double unexplained(const TbRounding *rounding, int index, const TbTensor *a, const TbTensor *b, int *explained) {
    const TbBufferDesc *buffer = &rounding->program->buffers[index];
    if (buffer->dtype != TB_F32) return memcmp(a->data, b->data, buffer->bytes) == 0 ? 0 : INFINITY;
    double largest = 0;
    for (size_t i = 0; i < float_count(buffer); i++) {
        double found = difference(a, b, i);
        bool is_magnified = rounding->magnified[index] && rounding->magnified[index][i];
        if (found > TOLERANCE && is_magnified && found <= MARGIN * rounding->largest[index])
            ++*explained;
        else
            largest = fmax(largest, found);
    }
    return largest;
}

static const char *describe_difference(const TbBufferDesc *buffer, double largest) {
    return isinf(largest) ? tb_format("'%s' differs", buffer->name)
                          : tb_format("the largest difference is %.2g, in '%s'", largest, buffer->name);
}

TbAgreement tb_agreement(const TbRounding *rounding, const TbTensorFile *a, const TbTensorFile *b) {
    const TbProgram *program = rounding->program;
    const char *detail = "they are identical";
    double worst = 0;
    int explained = 0;
    bool others_differ = false;
    for (int index = 0; index < program->buffer_count; index++) {
        const TbBufferDesc *buffer = &program->buffers[index];
        if (buffer->kind != TB_STATE) continue;
        double found = unexplained(rounding, index, tb_tensors_find(a, buffer->name), tb_tensors_find(b, buffer->name),
                                   &explained);
        others_differ |= found > TOLERANCE && !holds_weights(buffer);
        if (found <= worst) continue;
        worst = found;
        detail = describe_difference(buffer, worst);
    }
    if (explained) detail = tb_format("%s, besides %d weights that rounding alone moves as far", detail, explained);
    return (TbAgreement){worst <= TOLERANCE, worst > TOLERANCE && !others_differ, detail};
}

/* The largest in the piece at `start`. Each of `room` can hold one. */
static double piece_difference(const TbCheckpoint *const ends[2], const TbBufferDesc *buffer, size_t start,
                               char *const room[2]) {
    size_t sizes[2];
    for (int i = 0; i < 2; i++) TB_REQUIRE(tb_checkpoint_piece, ends[i], buffer, start, room[i], &sizes[i]);
    size_t size = sizes[0] ? sizes[0] : sizes[1];
    for (int i = 0; i < 2; i++)
        if (!sizes[i]) memset(room[i], 0, size);
    if (buffer->dtype != TB_F32) return memcmp(room[0], room[1], size) == 0 ? 0 : INFINITY;
    double largest = 0;
    for (size_t i = 0; i < size / sizeof(float); i++)
        largest = fmax(largest, difference(&(TbTensor){.data = room[0]}, &(TbTensor){.data = room[1]}, i));
    return largest;
}

TbAgreement tb_bulk_agreement(const TbProgram *program, const TbCheckpoint *a, const TbCheckpoint *b) {
    char *room[] = {TB_NEW(char, a->piece_bytes), TB_NEW(char, b->piece_bytes)};
    TB_EACH_BUFFER(buffer, program)
        for (size_t start = 0; buffer->kind == TB_BULK && start < buffer->bytes; start += a->piece_bytes) {
            double found = piece_difference((const TbCheckpoint *[]){a, b}, buffer, start, room);
            if (found > TOLERANCE) return (TbAgreement){.detail = describe_difference(buffer, found)};
        }
    return (TbAgreement){.holds = true};
}
