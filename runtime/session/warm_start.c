/* Starts a run from the policy in a file: all of it, or the parts that are asked for by name. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"
#include <tabula/plan.h>
#include <tabula/ranks.h>

#include "formats/weights.h"
#include "program/values.h"

enum { LONGEST_LIST = 1200 };

/* The buffers under one name, such as "body" or "body.1", and the file's name for them. An empty name is all. */
typedef struct {
    const char *own, *theirs;
    bool is_renamed;
} Part;

typedef struct {
    const TbProgram *program;
    const TbTensorFile *file;
    bool is_checkpoint, is_raw;
    json_t *policy; /* the names that a checkpoint lists as its policy's, if it does */
    Part *parts;
    int part_count;
    bool has_zero; /* in a name, so the file counts its layers from 0, as PyTorch does */

    /* What one way of counting gives. */
    const TbTensor **sources; /* for each buffer; NULL if it is not taken */
    bool *used;               /* for each tensor */
    TbError misses;           /* a line for each thing that did not match */
    int miss_count;
} WarmStart;

/* What follows `part` and its dot in a name; or NULL if the name is not under it. */
static const char *under(const char *name, const char *part) {
    size_t length = strlen(part);
    if (strncmp(name, part, length) != 0 || (length && name[length] && name[length] != '.')) return NULL;
    return name + length + (length && name[length]);
}

/* With each word that is a number one less. */
static TbPath counted_from_zero(const char *name) {
    TbPath result = {""};
    for (const char *word = name; *word; word += *word == '.') {
        int length = (int)strcspn(word, ".");
        const char *dot = word == name ? "" : ".";
        if (length > 0 && length < 10 && (int)strspn(word, "0123456789") == length)
            result = tb_path("%s%s%ld", result.text, dot, strtol(word, NULL, 10) - 1);
        else
            result = tb_path("%s%s%.*s", result.text, dot, length, word);
        word += length;
    }
    return result;
}

/* Only a file that is known to count from 0 changes what a number on the command line means. */
static TbPath their_part(const WarmStart *start, Part part, bool from_zero) {
    return from_zero && start->has_zero && !part.is_renamed ? counted_from_zero(part.theirs)
                                                            : tb_path("%s", part.theirs);
}

/* The file's name for a buffer, by the longest part that holds it; an empty one if none does. */
static TbPath their_name(const WarmStart *start, const TbBufferDesc *buffer, bool from_zero) {
    const Part *holder = NULL;
    for (const Part *part = start->parts; part < start->parts + start->part_count; part++)
        if (under(buffer->name, part->own) && (!holder || strlen(part->own) > strlen(holder->own))) holder = part;
    if (!holder) return (TbPath){""};
    const char *rest = under(buffer->name, holder->own);
    TbPath head = their_part(start, *holder, from_zero),
           tail = from_zero ? counted_from_zero(rest) : tb_path("%s", rest);
    return tb_path("%s%s%s", head.text, *head.text && *tail.text ? "." : "", tail.text);
}

#define MISS(start, format, ...) \
    ((start)->miss_count++, tb_error_set(&(start)->misses, "%s\n  " format, (start)->misses.message, __VA_ARGS__))

/* Whether it has a tensor beside `name`, under the same layer. */
static bool has_layer_of(const TbTensorFile *file, const char *name) {
    const char *dot = strrchr(name, '.');
    for (int i = 0; dot && i < file->tensor_count; i++)
        if (strncmp(file->tensors[i].name, name, (size_t)(dot + 1 - name)) == 0) return true;
    return false;
}

static bool is_copy_of_policy(const TbProgram *program, const TbBufferDesc *buffer) {
    const TbBufferDesc *original = tb_state_buffer(program, buffer->copy_of);
    return original && (tb_policy_needs(original) || is_copy_of_policy(program, original));
}

/* A copy starts from its original. The spec itself says what a raw file holds. And a layer may have gained a buffer
 * since a checkpoint of format 1. */
static bool may_be_missing(const WarmStart *start, const TbBufferDesc *buffer, const char *name) {
    const char *version = tb_tensors_metadata(start->file, "format_version");
    if (!tb_policy_needs(buffer) || start->is_raw || is_copy_of_policy(start->program, buffer)) return true;
    return buffer->role != TB_ROLE_PARAMETER && version && strcmp(version, "1") == 0 && has_layer_of(start->file, name);
}

static const TbTensor *find_partner(WarmStart *start, const char *name) {
    const TbTensor *tensor = tb_tensors_find(start->file, name);
    if (tensor) start->used[tensor - start->file->tensors] = true;
    return tensor;
}

static void match_buffer(WarmStart *start, const TbBufferDesc *buffer, const char *name) {
    const TbTensor *tensor = find_partner(start, name);
    if (!tensor) {
        if (!may_be_missing(start, buffer, name)) MISS(start, "%s is missing from the file", buffer->name);
        return;
    }
    TbShapeText shape = tb_show_shape(buffer->shape, buffer->rank), given = tb_show_shape(tensor->shape, tensor->rank);
    bool suits = strchr(tensor->dtype, 'F') || !tb_policy_needs(buffer); /* a count may be an integer */
    if (suits && strcmp(shape.text, given.text) == 0 && tb_weights_read(tensor, NULL, buffer->bytes / sizeof(float)))
        start->sources[buffer - start->program->buffers] = tensor;
    else if (tb_policy_needs(buffer))
        MISS(start, "%s is %s %s of %zu bytes in the file, and F32 %s here", buffer->name, tensor->dtype, given.text,
             tensor->bytes, shape.text);
}

/* A checkpoint also has what starts afresh. One of format 1 does not say which that is, so its policy is taken to be
 * what belongs to the same globals as this one. */
static bool is_of_policy(const WarmStart *start, const char *name) {
    if (!start->is_checkpoint) return true;
    for (size_t i = 0; i < json_array_size(start->policy); i++) {
        const char *listed = json_string_value(json_array_get(start->policy, i));
        if (listed && strcmp(listed, name) == 0) return true;
    }
    const TbBufferDesc *own = tb_state_buffer(start->program, name);
    if (start->policy || own) return !start->policy && tb_policy_needs(own);
    TB_EACH_BUFFER(buffer, start->program)
        if (tb_policy_needs(buffer) && strncmp(buffer->name, name, strcspn(name, ".") + 1) == 0) return true;
    return false;
}

/* Gives whether all that is to be taken matches. */
static bool match(WarmStart *start, bool from_zero) {
    const TbProgram *program = start->program;
    const TbTensorFile *file = start->file;
    memset(start->sources, 0, sizeof(TbTensor *) * (size_t)program->buffer_count);
    memset(start->used, 0, (size_t)file->tensor_count);
    *start->misses.message = '\0';
    start->miss_count = 0;
    TB_EACH_BUFFER(buffer, program) {
        TbPath name = their_name(start, buffer, from_zero);
        if (!*name.text || buffer->kind != TB_STATE) continue;
        if (tb_policy_needs(buffer) || buffer->travel)
            match_buffer(start, buffer, name.text);
        else if (!start->is_checkpoint)
            find_partner(start, name.text); /* it starts afresh, and the file does not say that its policy needs it */
    }
    for (int i = 0; i < file->tensor_count; i++) {
        const char *name = file->tensors[i].name;
        bool is_wanted = false;
        for (const Part *part = start->parts; part < start->parts + start->part_count; part++)
            is_wanted |= under(name, their_part(start, *part, from_zero).text) != NULL;
        if (is_wanted && !start->used[i] && is_of_policy(start, name)) MISS(start, "%s is only in the file", name);
    }
    return start->miss_count == 0;
}

static void list_name(TbError *list, const char *name, const int64_t *shape, int rank) {
    size_t length = strlen(list->message);
    if (length < LONGEST_LIST)
        tb_error_set(list, "%s%s%s %s", list->message, length ? ", " : "", name, tb_show_shape(shape, rank).text);
    else if (list->message[length - 1] != '.')
        tb_error_set(list, "%s...", list->message);
}

static TbStatus refuse(const WarmStart *start, const char *path, TbError *error) {
    TbError theirs = {""}, own = {""};
    for (const TbTensor *tensor = start->file->tensors; tensor < start->file->tensors + start->file->tensor_count;
         tensor++)
        if (is_of_policy(start, tensor->name)) list_name(&theirs, tensor->name, tensor->shape, tensor->rank);
    TB_EACH_BUFFER(buffer, start->program)
        if (tb_policy_needs(buffer)) list_name(&own, buffer->name, buffer->shape, buffer->rank);
    return TB_ERROR(error, TB_BAD_INPUT,
                    "%s does not fit this spec's policy:%.*s%s\n  the file has: %s\n  the spec has: %s\n"
                    "  to take a part, name it, as in --init-parts body, or body=features if the file calls it that",
                    path, LONGEST_LIST, start->misses.message,
                    strlen(start->misses.message) > LONGEST_LIST ? "..." : "", theirs.message, own.message);
}

/* Lua counts layers from 1 and PyTorch from 0. Either way is taken only if every name then has its partner. */
static TbStatus choose_counting(WarmStart *start, const char *path, TbError *error) {
    for (const Part *part = start->parts; part < start->parts + start->part_count && *part->own; part++) {
        bool holds_any = false;
        TB_EACH_BUFFER(buffer, start->program) holds_any |= tb_policy_needs(buffer) && under(buffer->name, part->own);
        if (!holds_any) MISS(start, "the spec has no part named %s", part->own);
    }
    if (start->miss_count) return refuse(start, path, error);
    for (int i = 0; i < start->file->tensor_count && !start->is_checkpoint; i++)
        start->has_zero |= strstr(tb_path(".%s.", start->file->tensors[i].name).text, ".0.") != NULL;
    bool could_be_either = !start->is_checkpoint && !(start->has_zero && *start->parts[0].own);
    if (match(start, start->has_zero) || (could_be_either && match(start, !start->has_zero))) return TB_OK;
    match(start, start->has_zero);
    return refuse(start, path, error);
}

/* So a pool's first opponents, and a target network, are the policy that the run really starts with. */
static void refresh_copy(const WarmStart *start, const TbBufferDesc *copy, char *state) {
    const TbProgram *program = start->program;
    const TbBufferDesc *source = copy;
    for (int links = 0; source && !start->sources[source - program->buffers] && links < program->buffer_count; links++)
        source = tb_state_buffer(program, source->copy_of);
    if (source && source != copy && start->sources[source - program->buffers] && source->bytes == copy->bytes)
        memcpy(state + copy->offset, state + source->offset, copy->bytes);
}

static TbStatus take(const WarmStart *start, const char *path, char *state, TbError *error) {
    const TbProgram *program = start->program;
    int parameters = 0, taken = 0, others = 0;
    TB_EACH_BUFFER(buffer, program) {
        const TbTensor *tensor = start->sources[buffer - program->buffers];
        parameters += buffer->role == TB_ROLE_PARAMETER;
        if (!tensor) continue;
        ++*(buffer->role == TB_ROLE_PARAMETER ? &taken : &others);
        float *values = (float *)(state + buffer->offset);
        tb_weights_read(tensor, values, buffer->bytes / sizeof(float));
        const char *bad = tb_unmeant(buffer, values);
        if (bad) return TB_ERROR(error, TB_BAD_INPUT, "'%s' holds %s in %s", buffer->name, bad, path);
    }
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_STATE && buffer->copy_of) refresh_copy(start, buffer, state);
    fprintf(stderr, "tabula: took %d of %d parameters from %s", taken, parameters, path);
    if (others) fprintf(stderr, ", and %d other variable%s of the policy", others, others == 1 ? "" : "s");
    fputc('\n', stderr);
    return TB_OK;
}

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);) *--end = '\0';
    return text;
}

/* The parts point into `list`, which it cuts up. There is room for one for each of its bytes, and one more. */
static TbStatus split_parts(WarmStart *start, char *list, TbError *error) {
    if (!list) start->parts[start->part_count++] = (Part){"", "", false};
    for (char *item = NULL; (item = strsep(&list, ","));) {
        const char *own = trimmed(strsep(&item, "="));
        if (!*own)
            return TB_ERROR(error, TB_BAD_INPUT, "--init-parts takes names with commas between, as in body,actor");
        start->parts[start->part_count++] = (Part){own, item ? trimmed(item) : own, item != NULL};
    }
    return TB_OK;
}

static TbStatus read_policy(const TbProgram *program, const char *path, const char *parts, char *state,
                            TbError *error) {
    TbTensorFile file;
    TB_TRY(tb_weights_open(&file, path, program, error));
    const char *listed = tb_tensors_metadata(&file, "policy");
    char *list = parts ? strdup(parts) : NULL;
    WarmStart start = {.program = program,
                       .file = &file,
                       .is_checkpoint = tb_tensors_metadata(&file, "total_iterations") != NULL,
                       .is_raw = !file.header,
                       .policy = listed ? json_loads(listed, 0, NULL) : NULL,
                       .parts = calloc(parts ? strlen(parts) + 1 : 1, sizeof(Part)),
                       .sources = calloc((size_t)program->buffer_count, sizeof(TbTensor *)),
                       .used = calloc((size_t)file.tensor_count + 1, sizeof(bool))};
    TbStatus status = start.parts && start.sources && start.used && (list || !parts)
                          ? split_parts(&start, list, error)
                          : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    if (status == TB_OK) status = choose_counting(&start, path, error);
    if (status == TB_OK) status = take(&start, path, state, error);
    json_decref(start.policy);
    free(start.parts);
    free(start.sources);
    free(start.used);
    free(list);
    tb_tensors_close(&file);
    return status;
}

TbStatus tb_session_load_parameters(TbSession *session, const char *path, const char *parts, TbError *error) {
    char *state = NULL;
    TB_TRY(tb_session_snapshot(session, &state, error));
    TbStatus status = TB_ON_LEAD(read_policy(session->program, path, parts, state, error), error);
    if (status == TB_OK) {
        tb_ranks_broadcast(state, session->program->state_bytes);
        status = tb_session_rewind(session, state, error);
    }
    free(state);
    return status;
}
