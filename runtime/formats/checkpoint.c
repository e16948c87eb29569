/* The checkpoint format: safetensors, with a tensor for each state buffer and a header that starts
 *
 *     {"__metadata__":{"checksum":"<16 hex digits>","format":"tabula","format_version":"2","seed":...
 *
 * The checksum is XXH3-64 of every byte after its own digits. Bulk state is only listed, and lies beside it. */
#include <tabula/checkpoint.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/number.h>
#include <tabula/plan.h>

#include "pieces.h"

static const char OPENING[] = "{\"__metadata__\":{\"checksum\":\"";
enum { DIGITS = 16, DIGITS_AT = sizeof(uint64_t) + sizeof OPENING - 1 };

/* A file has the earliest format that can hold it. */
enum { FORMAT_WITHOUT_BULK = 2, FORMAT_VERSION = 3 };

/* Walks the state buffers from the widest type to the narrowest, which aligns each tensor. Start `place` at 0. */
static const TbBufferDesc *next_saved_buffer(const TbProgram *program, int *place) {
    while (*place < 4 * program->buffer_count) {
        size_t width = (size_t)8 >> (*place / program->buffer_count);
        const TbBufferDesc *buffer = &program->buffers[(*place)++ % program->buffer_count];
        if (buffer->kind == TB_STATE && tb_dtype_bytes(buffer->dtype) == width) return buffer;
    }
    return NULL;
}

/* The names of what --init must take, so that another spec can tell them from an optimizer's buffers. */
static json_t *policy_names(const TbProgram *program) {
    json_t *names = json_array();
    TB_EACH_BUFFER(buffer, program)
        if (tb_policy_needs(buffer)) json_array_append_new(names, tb_json_text(buffer->name));
    char *text = tb_json_dump(names, JSON_COMPACT);
    json_t *string = json_string(text);
    free(text);
    return string;
}

static bool add_bulk(json_t *metadata, const TbProgram *program, const json_t *bulk) {
    char *text = json_dumps(bulk, JSON_COMPACT);
    bool added = json_object_set_new(metadata, "piece_bytes", json_sprintf("%zu", tb_piece_bytes(program))) == 0 &&
                 json_object_set_new(metadata, "bulk", json_string(text)) == 0;
    free(text);
    return added;
}

/* The text, to be freed, with zeros for the checksum; or NULL. */
static char *header_text(const TbProgram *program, TbCheckpointNotes notes) {
    char *settings = tb_json_dump(tb_json_settings(program, notes.inputs.settings), JSON_COMPACT);
    int version = notes.bulk ? FORMAT_VERSION : FORMAT_WITHOUT_BULK;
    json_t *header =
        json_pack("{s{so ss so so so ss}}", "__metadata__", "checksum", tb_json_hash(0), "format", "tabula",
                  "format_version", json_sprintf("%d", version), "seed", json_sprintf("%" PRId64, notes.inputs.seed),
                  "total_iterations", json_sprintf("%" PRId64, notes.inputs.iterations), "settings", settings);
    free(settings);
    json_t *metadata = json_object_get(header, "__metadata__");
    tb_json_set(metadata, "policy", policy_names(program));
    if (isfinite(notes.mean_return))
        tb_json_set(metadata, "mean_return", json_string(tb_show_exact(notes.mean_return).text));
    for (TbSource source = 0; source < TB_SOURCE_COUNT; source++)
        if (notes.makers.hashes[source])
            tb_json_set(metadata, tb_source_name(source), tb_json_hash(notes.makers.hashes[source]));
    size_t offset = 0;
    bool whole =
        header && (!notes.unlogged || json_object_set_new(metadata, "unlogged", json_string(notes.unlogged)) == 0);
    if (notes.bulk) whole &= add_bulk(metadata, program, notes.bulk);
    const TbBufferDesc *buffer = NULL;
    for (int place = 0; (buffer = next_saved_buffer(program, &place)); offset += buffer->bytes) {
        json_t *entry =
            tb_tensor_entry(tb_dtype_name(buffer->dtype), buffer->shape, buffer->rank, offset, buffer->bytes);
        whole &= json_object_set_new(header, buffer->name, entry) == 0;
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
    const TbBufferDesc *buffer = NULL;
    for (int place = 0; (buffer = next_saved_buffer(program, &place));)
        put(state + buffer->offset, buffer->bytes, draft.stream, checksum);
    if (fseek(draft.stream, DIGITS_AT, SEEK_SET) == 0)
        fprintf(draft.stream, "%016" PRIx64, XXH3_64bits_digest(checksum));
    return tb_draft_commit(&draft, error);
}

TbStatus tb_checkpoint_write(const TbProgram *program, const char *state, TbCheckpointNotes notes, const char *path,
                             TbError *error) {
    char *header = header_text(program, notes);
    XXH3_state_t *checksum = XXH3_createState();
    TbStatus status = header && checksum ? write_file(program, header, state, checksum, path, error)
                                         : TB_ERROR(error, TB_NO_RESOURCE,
                                                    "cannot write %s: out of memory, or a name is not UTF-8", path);
    XXH3_freeState(checksum);
    free(header);
    return status;
}

void tb_checkpoint_seal(char *bytes, size_t size) {
    char digits[DIGITS + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, XXH3_64bits(bytes + DIGITS_AT + DIGITS, size - DIGITS_AT - DIGITS));
    memcpy(bytes + DIGITS_AT, digits, DIGITS);
}

/* The header's entries keep their order, so the checksum stays in its place. */
static TbStatus write_reseeded(const TbTensorFile *file, int64_t seed, const char *path, TbError *error) {
    bool is_set =
        json_object_set_new(json_object_get(file->header, "__metadata__"), "seed", json_sprintf("%" PRId64, seed)) == 0;
    char *header = is_set ? json_dumps(file->header, JSON_COMPACT) : NULL;
    uint64_t padded = header ? (strlen(header) + 7) / 8 * 8 : 0, old = 0;
    memcpy(&old, file->bytes, sizeof old);
    size_t data_bytes = file->size - sizeof old - old, size = sizeof padded + padded + data_bytes;
    char *bytes = header ? malloc(size + 1) : NULL;
    if (!bytes) return free(header), TB_ERROR(error, TB_NO_RESOURCE, "cannot write %s: out of memory", path);
    memcpy(bytes, &padded, sizeof padded);
    snprintf(bytes + sizeof padded, padded + 1, "%-*s", (int)padded, header); /* the data covers its closing zero */
    memcpy(bytes + size - data_bytes, file->bytes + file->size - data_bytes, data_bytes);
    tb_checkpoint_seal(bytes, size);
    TbStatus status = tb_file_write(path, bytes, size, TB_WRITE_DURABLE, error);
    free(bytes);
    free(header);
    return status;
}

TbStatus tb_checkpoint_reseed(const char *from, int64_t seed, const char *path, TbError *error) {
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, from, error));
    TbStatus status = write_reseeded(&checkpoint.file, seed, path, error);
    tb_checkpoint_close(&checkpoint);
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

static bool read_bulk(TbCheckpoint *checkpoint) {
    const char *text = tb_tensors_metadata(&checkpoint->file, "bulk");
    int64_t bytes = TB_FEWEST_PIECE_BYTES;
    if (text) checkpoint->bulk = json_loads(text, 0, NULL);
    if (text && !(json_is_object(checkpoint->bulk) && metadata_count(&checkpoint->file, "piece_bytes", &bytes)))
        return false;
    checkpoint->piece_bytes = (size_t)bytes;
    return bytes >= TB_FEWEST_PIECE_BYTES && bytes <= TB_MOST_PIECE_BYTES && (bytes & (bytes - 1)) == 0;
}

static TbStatus read_metadata(TbCheckpoint *checkpoint, const char *path, TbError *error) {
    const TbTensorFile *file = &checkpoint->file;
    const char *format = tb_tensors_metadata(file, "format"), *settings = tb_tensors_metadata(file, "settings");
    if (!format || strcmp(format, "tabula") != 0 || !metadata_count(file, "format_version", &checkpoint->version))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is a safetensors file, but not a Tabula checkpoint", path);
    checkpoint->newer = checkpoint->version > FORMAT_VERSION;
    if (checkpoint->newer)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "%s is from a newer Tabula: its format is %" PRId64 ", and this one reads %d", path,
                        checkpoint->version, FORMAT_VERSION);
    if (!checksum_holds(file)) return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: its checksum does not match", path);
    checkpoint->settings = settings ? json_loads(settings, 0, NULL) : NULL;
    if (!json_is_object(checkpoint->settings) || !metadata_count(file, "seed", &checkpoint->seed) ||
        !metadata_count(file, "total_iterations", &checkpoint->iterations) || !read_bulk(checkpoint))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: its metadata is incomplete", path);
    const char *score = tb_tensors_metadata(file, "mean_return");
    if (score) tb_parse_number(score, &checkpoint->mean_return);
    for (TbSource source = 0; source < TB_SOURCE_COUNT; source++) {
        const char *digits = tb_tensors_metadata(file, tb_source_name(source));
        if (digits) checkpoint->makers.hashes[source] = strtoull(digits, NULL, 16);
    }
    checkpoint->unlogged = tb_tensors_metadata(file, "unlogged");
    return TB_OK;
}

TbStatus tb_checkpoint_open(TbCheckpoint *checkpoint, const char *path, TbError *error) {
    *checkpoint = (TbCheckpoint){.path = tb_path("%s", path), .mean_return = NAN};
    TB_TRY(tb_tensors_open(&checkpoint->file, path, error));
    TbStatus status = read_metadata(checkpoint, path, error);
    if (status != TB_OK) tb_checkpoint_close(checkpoint);
    return status;
}

void tb_checkpoint_close(TbCheckpoint *checkpoint) {
    tb_tensors_close(&checkpoint->file);
    json_decref(checkpoint->settings);
    json_decref(checkpoint->bulk);
    checkpoint->settings = checkpoint->bulk = NULL;
}

int64_t tb_checkpoint_iteration(const TbCheckpoint *checkpoint, const TbProgram *program) {
    const char *name = program ? tb_buffer_with_role(program, TB_ROLE_ITERATION)->name : "run.iteration";
    const TbTensor *counter = tb_tensors_find(&checkpoint->file, name);
    int64_t iteration = -1;
    if (counter && counter->bytes == sizeof iteration) memcpy(&iteration, counter->data, sizeof iteration);
    return iteration;
}

bool tb_checkpoints_match(const TbCheckpoint *a, const TbCheckpoint *b) {
    return memcmp(a->file.bytes + DIGITS_AT, b->file.bytes + DIGITS_AT, DIGITS) == 0;
}

void tb_checkpoint_inputs(const TbCheckpoint *checkpoint, const TbProgram *program, TbInputs *inputs) {
    inputs->seed = checkpoint->seed;
    inputs->iterations = checkpoint->iterations;
    for (int i = 0; i < program->setting_count; i++) {
        double saved = tb_json_number_at(checkpoint->settings, program->settings[i].name);
        if (!isnan(saved)) inputs->settings[i] = saved;
    }
}

bool tb_checkpoint_predates(const TbCheckpoint *checkpoint, const char *name, TbRole role) {
    return checkpoint->version == 1 && role != TB_ROLE_PARAMETER && !tb_tensors_find(&checkpoint->file, name);
}

TbPath tb_checkpoint_of(const char *run) {
    return tb_is_folder(run) ? tb_path("%s/latest.safetensors", run) : tb_path("%s", run);
}
