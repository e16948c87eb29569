/* Saves a session, loads a checkpoint into one, and lists what keeps a checkpoint from fitting. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"
#include <tabula/checkpoint.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>

#include "bulk.h"
#include "formats/pieces.h"
#include "program/values.h"

enum { MOST_LISTED = 12 };

/* Counts a difference, and adds it to the message as a line unless there are many already. */
#define DIFFER(format, ...) \
    (++*count <= MOST_LISTED ? tb_error_set(error, "%s\n  " format, error->message, __VA_ARGS__) : (void)0)

static void compare_buffer(const TbBufferDesc *buffer, const char *name, const TbTensorFile *file, int *count,
                           TbError *error) {
    const TbTensor *tensor = tb_tensors_find(file, name);
    if (!tensor) {
        DIFFER("%s is missing from the file", name);
        return;
    }
    const char *dtype = tb_dtype_name(buffer->dtype);
    TbShapeText shape = tb_show_shape(buffer->shape, buffer->rank), saved = tb_show_shape(tensor->shape, tensor->rank);
    if (strcmp(dtype, tensor->dtype) != 0 || strcmp(shape.text, saved.text) != 0 || tensor->bytes != buffer->bytes)
        DIFFER("%s is %s %s in the file, and %s %s here", name, tensor->dtype, saved.text, dtype, shape.text);
}

static TbStatus refuse_differences(const TbError *differences, int count, TbError *error) {
    if (count > MOST_LISTED)
        return TB_ERROR(error, TB_BAD_INPUT, "%s\n  and %d more", differences->message, count - MOST_LISTED);
    return count > 0 ? TB_ERROR(error, TB_BAD_INPUT, "%s", differences->message) : TB_OK;
}

/* As state, that is a rival's memory, which starts afresh in each evaluation. */
static bool is_rivals(const TbBufferDesc *buffer) {
    return strncmp(buffer->name, TB_RIVAL_PREFIX, strlen(TB_RIVAL_PREFIX)) == 0;
}

static bool is_bulk(const TbProgram *program, const char *name) {
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_BULK && strcmp(buffer->name, name) == 0) return true;
    return false;
}

static void compare_listed(const TbBufferDesc *buffer, const json_t *listed, int *count, TbError *error) {
    const char *dtype = tb_dtype_name(buffer->dtype), *saved_dtype = tb_json_text_at(listed, "dtype");
    const char *saved = tb_json_text_at(listed, "shape");
    TbShapeText shape = tb_show_shape(buffer->shape, buffer->rank);
    if (!saved_dtype || !saved)
        DIFFER("the entry for %s is malformed", buffer->name);
    else if (strcmp(dtype, saved_dtype) != 0 || strcmp(shape.text, saved) != 0)
        DIFFER("%s is %s %s in the file, and %s %s here", buffer->name, saved_dtype, saved, dtype, shape.text);
    else if (buffer->kind != TB_BULK)
        DIFFER("%s is bulk state in the file, and not here", buffer->name);
}

/* What is bulk here may be a tensor of the file, if it was saved before it became so. */
static void compare_buffers(const TbProgram *program, const TbCheckpoint *checkpoint, int *count, TbError *error) {
    const TbTensorFile *file = &checkpoint->file;
    TB_EACH_BUFFER(buffer, program) {
        const json_t *listed = json_object_get(checkpoint->bulk, buffer->name);
        if ((buffer->kind != TB_STATE && buffer->kind != TB_BULK) || is_rivals(buffer)) continue;
        if (listed && !tb_tensors_find(file, buffer->name))
            compare_listed(buffer, listed, count, error);
        else if (!tb_checkpoint_predates(checkpoint, buffer->name, buffer->role))
            compare_buffer(buffer, buffer->name, file, count, error);
    }
    for (const TbTensor *tensor = file->tensors; tensor < file->tensors + file->tensor_count; tensor++)
        if (!tb_state_buffer(program, tensor->name) && !is_bulk(program, tensor->name))
            DIFFER("%s is only in the file", tensor->name);
    for (void *item = json_object_iter(checkpoint->bulk); item; item = json_object_iter_next(checkpoint->bulk, item)) {
        const char *name = json_object_iter_key(item);
        if (!tb_state_buffer(program, name) && !is_bulk(program, name)) DIFFER("%s is only in the file", name);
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
        if (setting->buffer >= 0 || !there || same) continue;
        char *old = json_dumps(there, JSON_ENCODE_ANY), *new = json_dumps(here, JSON_ENCODE_ANY);
        DIFFER("the setting %s is %s in the file, and %s here", setting->name, old ? old : "?", new ? new : "?");
        free(old);
        free(new);
    }
    json_decref(own);
}

/* In a changed environment, only the policy's tensors must fit, and the others are taken if they do. */
static const TbTensor *tensor_for(const TbProgram *program, const TbCheckpoint *checkpoint,
                                  const TbBufferDesc *buffer) {
    const TbTensor *tensor = buffer->kind == TB_STATE ? tb_tensors_find(&checkpoint->file, buffer->name) : NULL;
    if (!tensor || !program->has_changed_env) return tensor;
    int differences = 0;
    compare_buffer(buffer, buffer->name, &checkpoint->file, &differences, &(TbError){0});
    return differences ? NULL : tensor;
}

static void compare_policies(const TbProgram *program, const TbCheckpoint *checkpoint, int *count, TbError *error) {
    TB_EACH_BUFFER(buffer, program)
        if (tb_policy_needs(buffer) && !tb_checkpoint_predates(checkpoint, buffer->name, buffer->role))
            compare_buffer(buffer, buffer->name, &checkpoint->file, count, error);
}

TbStatus tb_session_fits(const TbSession *session, const TbCheckpoint *checkpoint, const char *path, TbError *error) {
    TbError differences;
    int count = 0;
    tb_error_set(&differences, "%s is from another spec, or other settings:", path);
    if (session->program->has_changed_env) {
        compare_policies(session->program, checkpoint, &count, &differences);
    } else {
        compare_buffers(session->program, checkpoint, &count, &differences);
        compare_settings(session, checkpoint->settings, &count, &differences);
    }
    return refuse_differences(&differences, count, error);
}

/* Opens a checkpoint that fits, and sets the session's inputs. Close it whatever the status. */
static TbStatus take_inputs(TbSession *session, TbCheckpoint *checkpoint, const char *path, TbError *error) {
    const TbProgram *program = session->program;
    TB_TRY(tb_checkpoint_open(checkpoint, path, error));
    TB_TRY(tb_session_fits(session, checkpoint, path, error));
    int64_t most = INT64_MAX / program->steps_per_iteration, done = tb_checkpoint_iteration(checkpoint, program);
    if (done < 0 || done > most || checkpoint->iterations < 1 || checkpoint->iterations > most)
        return TB_ERROR(error, TB_BAD_INPUT, "%s is corrupt: its counts of iterations are out of range", path);

    tb_set_mean_return(session, checkpoint->mean_return);
    session->makers = checkpoint->makers;
    tb_checkpoint_inputs(checkpoint, program, &session->inputs);
    return TB_OK;
}

static TbStatus share_inputs(TbSession *session, TbError *error) {
    TbInputs *inputs = &session->inputs;
    tb_ranks_broadcast(&inputs->seed, sizeof inputs->seed);
    tb_ranks_broadcast(&inputs->iterations, sizeof inputs->iterations);
    tb_ranks_broadcast(inputs->settings, sizeof(double) * (size_t)session->program->setting_count);
    return tb_session_write_inputs(session, error);
}

/* What the checkpoint's buffers go on top of. An initial value may depend on the seed and the settings. */
static TbStatus make_ground(TbSession *session, const TbCheckpoint *checkpoint, char **state, TbError *error) {
    const TbProgram *program = session->program;
    bool lacks_buffers = program->has_changed_env;
    TB_EACH_BUFFER(buffer, program)
        lacks_buffers |= buffer->kind == TB_STATE && tb_checkpoint_predates(checkpoint, buffer->name, buffer->role);
    tb_ranks_broadcast(&lacks_buffers, sizeof lacks_buffers);
    if (lacks_buffers) return tb_session_initial_state(session, state, error);
    *state = calloc(1, program->state_bytes);
    return tb_ranks_agree(*state ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory"), error);
}

TbStatus tb_session_load(TbSession *session, const char *path, TbError *error) {
    const TbProgram *program = session->program;
    TbCheckpoint checkpoint = {0};
    char *state = NULL;
    TbStatus status = TB_ON_LEAD(take_inputs(session, &checkpoint, path, error), error);
    if (status == TB_OK) status = share_inputs(session, error);
    if (status == TB_OK && !session->only_evaluates) status = tb_bulk_load(session, &checkpoint, error);
    if (status == TB_OK) status = make_ground(session, &checkpoint, &state, error);
    if (status == TB_OK) {
        TB_EACH_BUFFER(buffer, program) {
            const TbTensor *tensor = tensor_for(program, &checkpoint, buffer);
            if (tensor) memcpy(state + buffer->offset, tensor->data, buffer->bytes);
        }
        tb_ranks_broadcast(state, program->state_bytes);
        status = tb_session_restore(session, state, error);
    }
    tb_checkpoint_close(&checkpoint);
    free(state);
    return status;
}

/* Unless the rival's spec was compiled in, it plays by this program's, which must then be its own. */
static TbStatus check_rival(const TbSession *session, const TbCheckpoint *checkpoint, const char *path,
                            TbError *error) {
    const TbProgram *program = session->program;
    if (program->has_rival_spec) return TB_OK;
    TbError differences;
    int count = 0;
    tb_error_set(&differences,
                 "%s has another policy than this binary's; `tabula eval` plays each side by its own:", path);
    compare_settings(session, checkpoint->settings, &count, &differences);
    TB_TRY(refuse_differences(&differences, count, error));
    int64_t iteration = tb_checkpoint_iteration(checkpoint, program);
    if (tb_spec_is_own(program, tb_run_folder_of(path).text, checkpoint->makers, iteration)) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT, "%s\n  it was made by another spec.lua", differences.message);
}

/* `ground` has this program's initial values, for the buffers of the library that a checkpoint predates. */
static TbStatus take_rival_buffer(TbSession *session, const TbBufferDesc *buffer, const TbCheckpoint *checkpoint,
                                  const char *ground, int *count, TbError *error) {
    static const char setting[] = "setting.";
    const TbProgram *program = session->program;
    const char *name = buffer->name + strlen(TB_RIVAL_PREFIX);
    const TbTensor *tensor = tb_tensors_find(&checkpoint->file, name);
    const TbBufferDesc *own = tb_state_buffer(program, name);
    bool is_setting = strncmp(name, setting, strlen(setting)) == 0;
    float value = is_setting ? (float)tb_json_number_at(checkpoint->settings, name + strlen(setting)) : NAN;
    if (!tensor && !isnan(value)) return tb_session_write(session, buffer->name, &value, sizeof value, error);
    if (!tensor && strcmp(name, tb_buffer_with_role(program, TB_ROLE_ITERATIONS)->name) == 0)
        return tb_session_write(session, buffer->name, &checkpoint->iterations, sizeof checkpoint->iterations, error);
    if (own && own->bytes == buffer->bytes && tb_checkpoint_predates(checkpoint, name, own->role))
        return tb_session_write(session, buffer->name, ground + own->offset, buffer->bytes, error);
    int before = *count;
    compare_buffer(buffer, name, &checkpoint->file, count, error);
    return !tensor || *count > before ? TB_OK
                                      : tb_session_write(session, buffer->name, tensor->data, buffer->bytes, error);
}

static TbStatus take_rival(TbSession *session, const TbCheckpoint *checkpoint, const char *path, const char *ground,
                           TbError *error) {
    const TbProgram *program = session->program;
    TB_TRY(check_rival(session, checkpoint, path, error));
    TbError differences;
    int count = 0;
    tb_error_set(&differences, "%s does not have the policy of its spec:", path);
    TB_EACH_BUFFER(buffer, program) {
        TbStatus status = buffer->role == TB_ROLE_RIVAL
                              ? take_rival_buffer(session, buffer, checkpoint, ground, &count, &differences)
                              : TB_OK;
        if (status != TB_OK) return TB_ERROR(error, status, "%s", differences.message);
    }
    return refuse_differences(&differences, count, error);
}

TbStatus tb_session_load_rival(TbSession *session, const char *path, TbError *error) {
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, path, error));
    char *ground = NULL;
    TbStatus status = make_ground(session, &checkpoint, &ground, error);
    if (status == TB_OK) status = take_rival(session, &checkpoint, path, ground, error);
    free(ground);
    tb_checkpoint_close(&checkpoint);
    return status;
}

/* `error` has the symptom. */
static TbStatus refuse_diverged(const TbSession *session, TbError *error) {
    return TB_ERROR(error, TB_DIVERGED, "training diverged: %s after iteration %" PRId64 ", so it was not saved",
                    error->message, session->iteration);
}

TbStatus tb_state_save(const TbSession *session, const char *state, const char *path, const char *unlogged,
                       TbError *error) {
    if (tb_state_check(session->program, state, error)) return refuse_diverged(session, error);
    json_t *bulk = NULL;
    TbStatus status = tb_bulk_save(session, path, &bulk, error);
    TbCheckpointNotes notes = {session->inputs, session->makers, tb_mean_return(session), unlogged, bulk};
    if (status == TB_OK) status = tb_checkpoint_write(session->program, state, notes, path, error);
    json_decref(bulk);
    return status;
}

TbStatus tb_session_save(TbSession *session, const char *path, TbError *error) {
    TbStatus checked = tb_bulk_check(session, error);
    TB_TRY(checked == TB_DIVERGED ? refuse_diverged(session, error) : checked);
    const char *state = NULL;
    char *copy = NULL;
    TB_TRY(tb_session_view(session, &state, &copy, error));
    TbStatus status = TB_ON_LEAD(tb_state_save(session, state, path, NULL, error), error);
    if (tb_is_lead() && session->program->bulk_bytes) tb_pieces_prune(path);
    free(copy);
    return status;
}
