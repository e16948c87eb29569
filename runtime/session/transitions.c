/* Seats play side by side, so each gathers its own rows. A row has its fields end to end, each in the file's type.
 *
 * In a game with turns a row is a move, as in a rollout's batch: it lasts until the seat's next move, is paid all that
 * the seat got meanwhile, and ends as the last of those steps does. */
#include "transitions.h"

#include <stdlib.h>
#include <string.h>

#include "device/device.h"

enum { MOST_FIELDS = 16, FIRST_ROWS = 64 };

typedef struct {
    const TbBufferDesc *buffer;
    const char *name;
    char dtype[8];
    size_t count, width, offset; /* its elements in a step, the bytes of each, and its place in a row */
    float *played;               /* the latest rollout's */
} Field;

typedef struct {
    char *rows;
    size_t count, capacity;
    bool has_moved; /* in this episode, so that its last row is still open */
    float owed;     /* what it has been paid before its first move */
} Seat;

struct TbTransitions {
    Field fields[MOST_FIELDS]; /* from the widest type to the narrowest, which aligns each tensor */
    int field_count;
    const Field *acts; /* if not NULL, it is 0 where a seat waits, and is not written */
    const Field *reward, *terminated, *truncated;
    size_t row_bytes;
    Seat *seats;
    int64_t seat_count, horizon;
};

static Field field_of(const TbBufferDesc *buffer) {
    const char *dtype = buffer->name + strlen(TB_RECORD_PREFIX);
    Field field = {.buffer = buffer, .name = strchr(dtype, ':') + 1};
    snprintf(field.dtype, sizeof field.dtype, "%.*s", (int)strcspn(dtype, ":"), dtype);
    field.width = tb_element_bytes(&(TbTensor){.dtype = field.dtype});
    field.count = buffer->bytes / sizeof(float) / (size_t)(buffer->shape[0] * buffer->shape[1]);
    return field;
}

static const Field *field_named(const TbTransitions *transitions, const char *name) {
    for (int i = 0; i < transitions->field_count; i++)
        if (strcmp(transitions->fields[i].name, name) == 0) return &transitions->fields[i];
    return NULL;
}

TbStatus tb_transitions_open(TbTransitions **opened, const TbProgram *program, TbError *error) {
    TbTransitions *transitions = *opened = calloc(1, sizeof *transitions);
    if (!transitions) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    bool has_memory = true;
    for (size_t width = sizeof(int64_t); width > 0; width /= 2)
        TB_EACH_BUFFER(buffer, program) {
            if (buffer->role != TB_ROLE_EVAL_RECORD || field_of(buffer).width != width) continue;
            Field *field = &transitions->fields[transitions->field_count++];
            *field = field_of(buffer);
            field->offset = transitions->row_bytes;
            transitions->row_bytes += field->count * width;
            has_memory &= (field->played = malloc(buffer->bytes)) != NULL;
            transitions->seat_count = buffer->shape[0];
            transitions->horizon = buffer->shape[1];
        }
    transitions->acts = field_named(transitions, "acts");
    transitions->reward = field_named(transitions, "reward");
    transitions->terminated = field_named(transitions, "terminated");
    transitions->truncated = field_named(transitions, "truncated");
    transitions->seats = calloc((size_t)transitions->seat_count + 1, sizeof(Seat));
    return has_memory && transitions->seats ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
}

TbStatus tb_transitions_fetch(TbTransitions *transitions, TbSession *session, int64_t seats, TbError *error) {
    for (const Field *field = transitions->fields; field < transitions->fields + transitions->field_count; field++) {
        TbSpan span = {field->buffer->offset, (size_t)(seats * transitions->horizon) * field->count * sizeof(float)};
        TB_TRY(session->device->methods->read(session->device, span, field->played, error));
    }
    return TB_OK;
}

/* The types are F32, I64, U8 and BOOL. */
static void put_field(const Field *field, const float *values, char *row) {
    char *into = row + field->offset;
    if (field->width == sizeof(float)) memcpy(into, values, field->count * sizeof(float));
    for (size_t i = 0; field->width == sizeof(int64_t) && i < field->count; i++)
        memcpy(into + i * sizeof(int64_t), &(int64_t){(int64_t)values[i]}, sizeof(int64_t));
    for (size_t i = 0; field->width == 1 && i < field->count; i++) ((uint8_t *)into)[i] = (uint8_t)values[i];
}

static bool add_row(Seat *seat, size_t row_bytes) {
    if (seat->count == seat->capacity) {
        size_t capacity = seat->capacity ? 2 * seat->capacity : FIRST_ROWS;
        char *rows = realloc(seat->rows, capacity * row_bytes);
        if (!rows) return false;
        seat->rows = rows;
        seat->capacity = capacity;
    }
    seat->count++;
    return true;
}

static bool is_of_the_end(const TbTransitions *transitions, const Field *field) {
    return field == transitions->terminated || field == transitions->truncated ||
           strncmp(field->name, "next_", strlen("next_")) == 0;
}

TbStatus tb_transitions_keep(TbTransitions *transitions, int64_t index, int64_t step, bool ends, TbError *error) {
    Seat *seat = &transitions->seats[index];
    size_t at = (size_t)(index * transitions->horizon + step);
    bool moves = !transitions->acts || transitions->acts->played[at] != 0;
    if (moves && !add_row(seat, transitions->row_bytes))
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while recording; ask for fewer --episodes");
    seat->owed = (moves && seat->has_moved ? 0 : seat->owed) + transitions->reward->played[at];
    seat->has_moved |= moves;
    if (seat->has_moved) {
        char *row = seat->rows + (seat->count - 1) * transitions->row_bytes;
        for (const Field *field = transitions->fields; field < transitions->fields + transitions->field_count; field++)
            if (moves || is_of_the_end(transitions, field)) put_field(field, field->played + at * field->count, row);
        put_field(transitions->reward, &seat->owed, row);
        /* A game that is scored may end without the learner's episode doing so. */
        if (ends && !row[transitions->terminated->offset]) row[transitions->truncated->offset] = true;
    }
    if (ends) *seat = (Seat){.rows = seat->rows, .count = seat->count, .capacity = seat->capacity};
    return TB_OK;
}

/* The text, to be freed, or NULL. */
static char *header_text(const TbTransitions *transitions, int64_t rows, size_t *bytes) {
    json_t *header = json_object();
    for (const Field *field = transitions->fields; field < transitions->fields + transitions->field_count; field++) {
        if (field == transitions->acts) continue;
        int64_t shape[TB_BUFFER_RANK] = {rows};
        memcpy(shape + 1, field->buffer->shape + 2, sizeof(int64_t) * (size_t)(field->buffer->rank - 2));
        size_t size = (size_t)rows * field->count * field->width;
        tb_json_set(header, field->name, tb_tensor_entry(field->dtype, shape, field->buffer->rank - 1, *bytes, size));
        *bytes += size;
    }
    return tb_json_dump(header, JSON_COMPACT);
}

static void write_field(const TbTransitions *transitions, const Field *field, FILE *stream) {
    for (const Seat *seat = transitions->seats; seat < transitions->seats + transitions->seat_count; seat++)
        for (size_t row = 0; row < seat->count; row++)
            fwrite(seat->rows + row * transitions->row_bytes + field->offset, field->width, field->count, stream);
}

TbStatus tb_transitions_write(const TbTransitions *transitions, const char *path, int64_t *rows, size_t *bytes,
                              TbError *error) {
    *rows = 0, *bytes = 0;
    for (int64_t i = 0; i < transitions->seat_count; i++) *rows += (int64_t)transitions->seats[i].count;
    if (!*rows) return TB_ERROR(error, TB_BAD_INPUT, "no seat moved in these episodes, so there is nothing to record");
    char *header = header_text(transitions, *rows, bytes);
    TbDraft draft;
    TbStatus status = tb_tensors_begin(&draft, path, header, TB_WRITE_DURABLE, error);
    if (status == TB_OK) {
        for (const Field *field = transitions->fields; field < transitions->fields + transitions->field_count; field++)
            if (field != transitions->acts) write_field(transitions, field, draft.stream);
        status = tb_draft_commit(&draft, error);
    }
    free(header);
    return status;
}

void tb_transitions_free(TbTransitions *transitions) {
    if (!transitions) return;
    for (int i = 0; i < transitions->field_count; i++) free(transitions->fields[i].played);
    for (int64_t i = 0; transitions->seats && i < transitions->seat_count; i++) free(transitions->seats[i].rows);
    free(transitions->seats);
    free(transitions);
}
