/* The checkpoint format: safetensors, with a tensor for each state row and a header that starts
 *
 *     {"__metadata__":{"checksum":"<16 hex digits>","format":"tabula","format_version":"1","seed":...
 *
 * The checksum is XXH3-64 of every byte after its own digits. */
#include <tabula/checkpoint.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/session.h>

static const char OPENING[] = "{\"__metadata__\":{\"checksum\":\"";
enum { FORMAT_VERSION = 1, DIGITS = 16, DIGITS_AT = sizeof(uint64_t) + sizeof OPENING - 1, MOST_LISTED = 12 };

/* Walks the state rows from the widest type to the narrowest, which leaves each tensor aligned. Start `place` at 0. */
static const TbRow *next_saved_row(const TbProgram *program, int *place) {
    while (*place < 4 * program->row_count) {
        size_t width = (size_t)8 >> (*place / program->row_count);
        const TbRow *row = &program->rows[(*place)++ % program->row_count];
        if (row->kind == TB_STATE && tb_dtype_bytes(row->dtype) == width) return row;
    }
    return NULL;
}

/* The text, to be freed, with zeros for the checksum; or NULL. */
static char *header_text(const TbSession *session) {
    const TbProgram *program = session->program;
    char *settings = tb_json_dump(tb_json_settings(program, session->inputs.settings), JSON_COMPACT);
    json_t *header = json_pack("{s{so ss so so so ss}}", "__metadata__", "checksum", tb_json_hash(0), "format",
                               "tabula", "format_version", json_sprintf("%d", FORMAT_VERSION), "seed",
                               json_sprintf("%" PRId64, session->inputs.seed), "total_iterations",
                               json_sprintf("%" PRId64, session->inputs.iterations), "settings", settings);
    free(settings);
    json_int_t offset = 0;
    bool whole = header;
    const TbRow *row = NULL;
    for (int place = 0; (row = next_saved_row(program, &place)); offset += (json_int_t)row->bytes) {
        json_t *shape = json_array();
        for (int axis = 0; axis < row->rank; axis++) json_array_append_new(shape, json_integer(row->shape[axis]));
        json_t *entry = json_pack("{ss so s[II]}", "dtype", tb_dtype_name(row->dtype), "shape", shape, "data_offsets",
                                  offset, offset + (json_int_t)row->bytes);
        whole &= json_object_set_new(header, row->name, entry) == 0;
    }
    char *text = whole ? json_dumps(header, JSON_COMPACT) : NULL;
    json_decref(header);
    return text;
}

static void put(const void *bytes, size_t size, FILE *stream, XXH3_state_t *checksum) {
    fwrite(bytes, 1, size, stream);
    XXH3_64bits_update(checksum, bytes, size);
}

static TbStatus write_file(const TbProgram *program, const char *header, const char *state, XXH3_state_t *checksum,
                           const char *path, TbError *error) {
    TbDraft draft;
    TB_TRY(tb_draft_open(&draft, path, TB_WRITE_DURABLE, error));
    size_t length = strlen(header), unsummed = sizeof OPENING - 1 + DIGITS;
    uint64_t padded = (length + 7) / 8 * 8;
    fwrite(&padded, sizeof padded, 1, draft.stream);
    fwrite(header, 1, unsummed, draft.stream);
    XXH3_64bits_reset(checksum);
    put(header + unsummed, length - unsummed, draft.stream, checksum);
    put("       ", padded - length, draft.stream, checksum);
    const TbRow *row = NULL;
    for (int place = 0; (row = next_saved_row(program, &place));)
        put(state + row->offset, row->bytes, draft.stream, checksum);
    if (fseek(draft.stream, DIGITS_AT, SEEK_SET) == 0)
        fprintf(draft.stream, "%016" PRIx64, XXH3_64bits_digest(checksum));
    return tb_draft_commit(&draft, error);
}

static TbStatus refuse_divergence(const TbSession *session, const char *state, TbError *error) {
    for (int i = 0; i < session->program->row_count; i++) {
        const TbRow *row = &session->program->rows[i];
        if (row->role != TB_ROLE_PARAMETER || row->dtype != TB_F32) continue;
        const float *values = (const float *)(state + row->offset);
        for (size_t k = 0; k < row->bytes / sizeof(float); k++)
            if (!isfinite(values[k]))
                return TB_ERROR(error, TB_DIVERGED,
                                "training diverged: '%s' holds %s after iteration %" PRId64 ", so it was not saved",
                                row->name, isnan(values[k]) ? "NaN" : "an infinity", session->iteration);
    }
    return TB_OK;
}

TbStatus tb_session_save(TbSession *session, const char *path, TbError *error) {
    const char *state = NULL;
    char *copy = NULL;
    TB_TRY(tb_session_view(session, &state, &copy, error));
    char *header = header_text(session);
    XXH3_state_t *checksum = XXH3_createState();
    TbStatus status = refuse_divergence(session, state, error);
    if (status == TB_OK && (!header || !checksum))
        status = TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: out of memory, or a name is not UTF-8", path);
    if (status == TB_OK) status = write_file(session->program, header, state, checksum, path, error);
    XXH3_freeState(checksum);
    free(header);
    free(copy);
    return status;
}

static bool metadata_count(const TbTensorFile *file, const char *key, int64_t *count) {
    const char *text = tb_tensors_metadata(file, key);
    return text && tb_parse_count(text, count);
}

static bool checksum_holds(const TbTensorFile *file) {
    size_t summed_from = DIGITS_AT + DIGITS;
    if (file->size < summed_from) return false;
    char expected[sizeof OPENING + DIGITS];
    snprintf(expected, sizeof expected, "%s%016" PRIx64, OPENING,
             XXH3_64bits(file->bytes + summed_from, file->size - summed_from));
    /* The size before the header is not summed, but a wrong one moves the data, which must end with the file. */
    const TbTensor *last = file->tensor_count ? &file->tensors[file->tensor_count - 1] : NULL;
    return memcmp(file->bytes + sizeof(uint64_t), expected, sizeof expected - 1) == 0 && last &&
           last->data + last->bytes == file->bytes + file->size;
}

static TbStatus read_metadata(TbCheckpoint *checkpoint, const char *path, TbError *error) {
    const TbTensorFile *file = &checkpoint->file;
    const char *format = tb_tensors_metadata(file, "format"), *settings = tb_tensors_metadata(file, "settings");
    int64_t version = 0;
    if (!format || strcmp(format, "tabula") != 0 || !metadata_count(file, "format_version", &version))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is a safetensors file, but not a Tabula checkpoint", path);
    if (version > FORMAT_VERSION)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "%s is from a newer Tabula: its format is %" PRId64 ", and this one reads %d", path, version,
                        FORMAT_VERSION);
    if (!checksum_holds(file)) return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: its checksum does not match", path);
    checkpoint->settings = settings ? json_loads(settings, 0, NULL) : NULL;
    if (!json_is_object(checkpoint->settings) || !metadata_count(file, "seed", &checkpoint->seed) ||
        !metadata_count(file, "total_iterations", &checkpoint->iterations))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: its metadata is incomplete", path);
    return TB_OK;
}

TbStatus tb_checkpoint_open(TbCheckpoint *checkpoint, const char *path, TbError *error) {
    *checkpoint = (TbCheckpoint){0};
    TB_TRY(tb_tensors_open(&checkpoint->file, path, error));
    TbStatus status = read_metadata(checkpoint, path, error);
    if (status != TB_OK) tb_checkpoint_close(checkpoint);
    return status;
}

void tb_checkpoint_close(TbCheckpoint *checkpoint) {
    tb_tensors_close(&checkpoint->file);
    json_decref(checkpoint->settings);
    checkpoint->settings = NULL;
}

TbPath tb_checkpoint_of(const char *run) {
    struct stat facts;
    return stat(run, &facts) == 0 && S_ISDIR(facts.st_mode) ? tb_path("%s/latest.safetensors", run)
                                                            : tb_path("%s", run);
}

/* Counts a difference, and adds it to the message as a line unless there are many already. */
#define DIFFER(format, ...) \
    (++*count <= MOST_LISTED ? tb_error_set(error, "%s\n  " format, error->message, __VA_ARGS__) : (void)0)

static void compare_row(const TbRow *row, const char *name, const TbTensorFile *file, int *count, TbError *error) {
    const TbTensor *tensor = tb_tensors_find(file, name);
    if (!tensor) {
        DIFFER("%s is missing from the file", name);
        return;
    }
    const char *dtype = tb_dtype_name(row->dtype);
    TbShapeText shape = tb_show_shape(row->shape, row->rank), saved = tb_show_shape(tensor->shape, tensor->rank);
    if (strcmp(dtype, tensor->dtype) != 0 || strcmp(shape.text, saved.text) != 0 || tensor->bytes != row->bytes)
        DIFFER("%s is %s %s in the file, and %s %s here", name, tensor->dtype, saved.text, dtype, shape.text);
}

static TbStatus refuse_differences(const TbError *differences, int count, TbError *error) {
    if (count > MOST_LISTED)
        return TB_ERROR(error, TB_BAD_INPUT, "%s\n  and %d more", differences->message, count - MOST_LISTED);
    return count > 0 ? TB_ERROR(error, TB_BAD_INPUT, "%s", differences->message) : TB_OK;
}

static void compare_rows(const TbProgram *program, const TbTensorFile *file, int *count, TbError *error) {
    for (const TbRow *row = program->rows; row < program->rows + program->row_count; row++)
        if (row->kind == TB_STATE) compare_row(row, row->name, file, count, error);
    for (int i = 0; i < file->tensor_count; i++) {
        bool known = false;
        for (int k = 0; k < program->row_count && !known; k++)
            known = program->rows[k].kind == TB_STATE && strcmp(program->rows[k].name, file->tensors[i].name) == 0;
        if (!known) DIFFER("%s is only in the file", file->tensors[i].name);
    }
}

/* A fixed setting can change what the weights mean and leave every shape alone. */
static void compare_settings(const TbSession *session, const json_t *saved, int *count, TbError *error) {
    json_t *own = tb_json_settings(session->program, session->inputs.settings);
    for (int i = 0; i < session->program->setting_count; i++) {
        const TbSetting *setting = &session->program->settings[i];
        const json_t *there = json_object_get(saved, setting->name), *here = json_object_get(own, setting->name);
        bool same = json_is_number(there) && json_is_number(here) ? json_number_value(there) == json_number_value(here)
                                                                  : json_equal(there, here);
        if (setting->row < 0 && there && !same) DIFFER("the setting %s has another value in the file", setting->name);
    }
    json_decref(own);
}

static TbStatus take_checkpoint(TbSession *session, const TbCheckpoint *checkpoint, const char *path, TbError *error) {
    const TbProgram *program = session->program;
    TbError differences;
    int count = 0;
    tb_error_set(&differences, "%s is from another spec, or other settings:", path);
    compare_rows(program, &checkpoint->file, &count, &differences);
    compare_settings(session, checkpoint->settings, &count, &differences);
    TB_TRY(refuse_differences(&differences, count, error));

    char *state = calloc(1, program->state_bytes);
    if (!state) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while reading %s", path);
    const TbRow *row = NULL;
    for (int place = 0; (row = next_saved_row(program, &place));)
        memcpy(state + row->offset, tb_tensors_find(&checkpoint->file, row->name)->data, row->bytes);
    TbStatus status = tb_session_restore(session, state, error);
    free(state);
    TB_TRY(status);

    session->inputs.seed = checkpoint->seed;
    session->inputs.iterations = checkpoint->iterations;
    for (int i = 0; i < program->setting_count; i++) {
        const json_t *saved = json_object_get(checkpoint->settings, program->settings[i].name);
        if (json_is_number(saved)) session->inputs.settings[i] = json_number_value(saved);
    }
    return tb_session_write_inputs(session, error);
}

TbStatus tb_session_load(TbSession *session, const char *path, TbError *error) {
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, path, error));
    TbStatus status = take_checkpoint(session, &checkpoint, path, error);
    tb_checkpoint_close(&checkpoint);
    return status;
}

static TbStatus take_rival(TbSession *session, const TbTensorFile *file, const char *path, TbError *error) {
    const TbRow *rows = session->program->rows, *end = rows + session->program->row_count;
    size_t prefix = strlen(TB_RIVAL_PREFIX);
    TbError differences;
    int count = 0;
    tb_error_set(&differences, "%s has another policy, and cannot play in this one's kernels:", path);
    for (const TbRow *row = rows; row < end; row++)
        if (row->role == TB_ROLE_RIVAL) compare_row(row, row->name + prefix, file, &count, &differences);
    TB_TRY(refuse_differences(&differences, count, error));
    for (const TbRow *row = rows; row < end; row++)
        if (row->role == TB_ROLE_RIVAL)
            TB_TRY(tb_session_write(session, row->name, tb_tensors_find(file, row->name + prefix)->data, row->bytes,
                                    error));
    return TB_OK;
}

TbStatus tb_session_load_rival(TbSession *session, const char *path, TbError *error) {
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, path, error));
    TbStatus status = take_rival(session, &checkpoint.file, path, error);
    tb_checkpoint_close(&checkpoint);
    return status;
}
