/* Starts a program on a device and runs its iterations. Whatever touches the state does so through the table. */
#include "session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/settings.h>

#include "bulk.h"
#include "device/device.h"
#include "device/grid.h"
#include "file_buffers.h"
#include "host_envs.h"
#include "iterations.h"
#include "program/values.h"
#include "sharing.h"

static TbStatus write_buffer(TbSession *session, const TbBufferDesc *buffer, const void *bytes, TbError *error) {
    return session->device->methods->write(session->device, tb_buffer_span(buffer), bytes, error);
}

static TbStatus fill(TbSession *session, TbSpan span, unsigned char byte, TbError *error) {
    return session->device->methods->fill(session->device, span, byte, error);
}

static TbStatus run(TbSession *session, TbEntry entry, TbError *error) {
    return session->device->methods->run(session->device, TB_WHOLE(entry), error);
}

static TbStatus read_iteration(TbSession *session, TbError *error) {
    const TbBufferDesc *buffer = tb_buffer_with_role(session->program, TB_ROLE_ITERATION);
    return session->device->methods->read(session->device, tb_buffer_span(buffer), &session->iteration, error);
}

TbStatus tb_session_write_inputs(TbSession *session, TbError *error) {
    const TbProgram *program = session->program;
    const TbInputs *inputs = &session->inputs;
    session->device->training.seed = session->device->evaluating.seed = (uint64_t)inputs->seed;
    TB_TRY(write_buffer(session, tb_buffer_with_role(program, TB_ROLE_SEED), &inputs->seed, error));
    TB_TRY(write_buffer(session, tb_buffer_with_role(program, TB_ROLE_ITERATIONS), &inputs->iterations, error));
    for (int i = 0; i < program->setting_count; i++) {
        float value = (float)inputs->settings[i];
        int buffer = program->settings[i].buffer;
        if (buffer >= 0) TB_TRY(write_buffer(session, &program->buffers[buffer], &value, error));
    }
    return TB_OK;
}

TbStatus tb_session_check_env_inputs(TbSession *session, const char *when, TbError *error) {
    const TbBufferDesc *buffer = tb_buffer_with_role(session->program, TB_ROLE_GIVEN_INPUTS);
    float given[TB_MOST_ENV_INPUTS];
    if (!buffer) return TB_OK;
    TB_TRY(session->device->methods->read(session->device, tb_buffer_span(buffer), given, error));
    TB_TRY(fill(session, tb_buffer_span(buffer), 0, error));
    return tb_inputs_check(session->program, given, when, error);
}

static TbStatus resolve_inputs(TbSession *session, const TbSessionOptions *options, TbError *error) {
    const TbProgram *program = session->program;
    double *settings = session->inputs.settings = calloc((size_t)program->setting_count + 1, sizeof(double));
    session->metrics = calloc((size_t)program->metric_count + 1, sizeof(double));
    session->terms = calloc((size_t)program->metric_count + 1, sizeof(double));
    if (!settings || !session->metrics || !session->terms) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (int i = 0; i < program->metric_count; i++) session->metrics[i] = NAN;
    for (int i = 0; i < program->setting_count; i++) settings[i] = program->settings[i].number;
    session->inputs.seed = options->seed;
    TB_TRY(tb_settings_override(program, options->overrides, options->override_count, settings, error));
    return tb_settings_iterations(program, settings, options->steps, &session->inputs.iterations, error);
}

static TbStatus find_gpu(TbSession *session, const TbSessionOptions *options, TbStatus refusal, TbError *error) {
    if (session->program->not_for_gpu) return TB_ERROR(error, refusal, "%s", session->program->not_for_gpu);
    return tb_cuda_find(session->program, options->precision, &session->device, error);
}

/* `auto` passes over a GPU that is absent or unsuitable. One that fails later is an error, not a reason to be slow. */
static TbStatus find_device(TbSession *session, const TbSessionOptions *options, TbError *error) {
    const TbProgram *program = session->program;
    if (options->grid && options->profile) return TB_ERROR(error, TB_BAD_INPUT, "a population cannot be profiled");
    if (options->grid) return tb_grid_join(options->grid, &session->device, error);
    if (options->device == TB_DEVICE_CUDA) return find_gpu(session, options, TB_BAD_INPUT, error);
    if (options->device == TB_DEVICE_CPU)
        return tb_cpu_find(program, options->precision, options->threads, &session->device, error);
    TbStatus status = find_gpu(session, options, TB_NO_RESOURCE, error);
    if (status != TB_NO_RESOURCE) return status;
    session->why_not_cuda = *error;
    status = tb_cpu_find(program, options->precision, options->threads, &session->device, error);
    if (status == TB_OK) return TB_OK;
    return TB_ERROR(error, status, "%s; CUDA is unusable because %s", error->message, session->why_not_cuda.message);
}

/* Scratch stays as it was allocated, so that a checking driver can see a read before a write. */
static TbStatus initialise(TbSession *session, TbError *error) {
    const TbProgram *program = session->program;
    TB_TRY(fill(session, (TbSpan){0, program->state_bytes}, 0, error));
    TB_TRY(tb_bulk_clear(session, error));
    TB_TRY(fill(session, tb_readback_span(program), 0, error));
    TB_EACH_BUFFER(buffer, program) {
        if (buffer->kind == TB_DERIVED && !buffer->source) TB_TRY(fill(session, tb_padded_span(buffer), 0, error));
        if (buffer->role == TB_ROLE_NUMBER)
            TB_TRY(write_buffer(session, buffer, &(float){(float)buffer->number}, error));
    }
    TB_TRY(tb_session_write_inputs(session, error));
    return run(session, TB_ENTRY_INIT, error);
}

static TbStatus hash_without_bulk(TbSession *session, uint64_t *hash, TbError *error) {
    const char *state = NULL;
    char *copy = NULL;
    TB_TRY(tb_session_view(session, &state, &copy, error));
    *hash = tb_state_hash(session->program, state);
    free(copy);
    return TB_OK;
}

/* Hashing the bulk state of a large GPU takes seconds, which a usual start should not. */
static TbStatus warm_up(TbSession *session, bool is_usual, TbError *error) {
    for (int i = 0; i < session->warmup; i++) TB_TRY(run(session, TB_ENTRY_TRAIN, error));
    TB_TRY(fill(session, tb_readback_span(session->program), 0, error)); /* the run itself may never meet a fault */
    TB_TRY((is_usual ? hash_without_bulk : tb_session_hash)(session, &session->warmed_hash, error));
    return tb_bulk_clear(session, error);
}

/* Init runs too seldom to need a graph. */
static TbStatus capture(TbSession *session, TbError *error) {
    for (TbEntry entry = TB_ENTRY_TRAIN; entry < TB_ENTRY_COUNT; entry++)
        if (session->plan->entries[entry].count > 0)
            TB_TRY(session->device->methods->capture(session->device, entry, error));
    return TB_OK;
}

static TbStatus start(TbSession *session, const TbSessionOptions *options, TbError *error) {
    TB_TRY(tb_ranks_agree(resolve_inputs(session, options, error), error));
    TB_TRY(tb_ranks_agree(find_device(session, options, error), error));
    TbDevice *device = session->device;
    bool graphs = device->methods->capture && !options->no_graphs;
    device->env_inputs = tb_buffer_with_role(session->program, TB_ROLE_ENV_INPUTS);
    session->plan = device->plan;
    session->device_name = device->name;
    session->arch = device->arch;
    session->threads = device->threads;
    session->warmup = options->warmup == TB_USUAL_WARMUP ? graphs : options->warmup;
    if (graphs && tb_rank().count > 1 && !session->warmup) session->warmup = 1; /* NCCL connects at its first use */
    device->first_entry = options->only_evaluates && !session->warmup ? TB_ENTRY_EVALUATE : TB_ENTRY_TRAIN;
    device->will_evaluate = options->will_evaluate;
    TB_EACH_BUFFER(buffer, session->program)
        device->ignores_bulk |= tb_only_trains(buffer) && options->only_evaluates && !session->warmup;
    TB_TRY(tb_queue_open(session, graphs, options->profile, error));
    if (!options->only_evaluates || session->warmup > 0) TB_TRY(tb_check_sharing(session, error));
    TB_TRY(tb_ranks_agree(tb_host_envs_plan(session, options, error), error));
    TB_TRY(tb_ranks_agree(device->methods->start(device, tb_readback_span(session->program), error), error));
    if (tb_rank().count > 1 && device->methods->connect) TB_TRY(device->methods->connect(device, error));
    TB_TRY(tb_ranks_agree(tb_fill_from_files(session, options, error), error));
    TB_TRY(initialise(session, error));
    bool begins = !options->only_evaluates && !options->will_load;
    if (begins) TB_TRY(tb_session_check_env_inputs(session, "the first iteration", error));

    char *state = NULL;
    if (session->warmup > 0) TB_TRY(tb_session_snapshot(session, &state, error));
    TbStatus status = state ? warm_up(session, options->warmup == TB_USUAL_WARMUP, error) : TB_OK;
    if (status == TB_OK && graphs) status = capture(session, error);
    if (status == TB_OK && state) status = tb_session_rewind(session, state, error);
    free(state);
    /* Only now, so that warmup cannot step them. */
    return status == TB_OK && begins ? tb_host_envs_begin(session, error) : status;
}

TbStatus tb_session_open(TbSession *session, const TbProgram *program, const TbSessionOptions *options,
                         TbError *error) {
    *session =
        (TbSession){.program = program, .all_phases = options->all_phases, .only_evaluates = options->only_evaluates};
    session->makers = session->own_makers = tb_program_makers(program);
    TbStatus status = start(session, options, error);
    if (status != TB_OK) tb_session_close(session, status, error);
    return status;
}

TbStatus tb_session_close(TbSession *session, TbStatus status, TbError *error) {
    TbError later;
    TbStatus closed = TB_OK;
    tb_ranks_limit_leaving(status, error);
    TbDevice *device = session->device;
    if (device) {
        device->failed = status != TB_OK;
        tb_vector_env_free(&device->training);
        tb_vector_env_free(&device->evaluating);
        closed = device->methods->close(device, status == TB_OK ? error : &later);
    }
    free(session->inputs.settings);
    free(session->metrics);
    free(session->terms);
    tb_queue_close(session);
    *session = (TbSession){0};
    return status == TB_OK ? closed : status;
}

double tb_mean_return(const TbSession *session) {
    int index = tb_metric_index(session->program, TB_MEAN_RETURN);
    return index < 0 ? NAN : session->metrics[index];
}

void tb_set_mean_return(TbSession *session, double value) {
    int index = tb_metric_index(session->program, TB_MEAN_RETURN);
    if (index >= 0) session->metrics[index] = value;
}

TbStatus tb_session_inspect(TbSession *session, TbError *error) {
    const char *state = NULL;
    char *copy = NULL;
    TB_TRY(tb_session_view(session, &state, &copy, error));
    session->diverged = tb_state_check(session->program, state, &session->divergence);
    free(copy);
    TbStatus status = session->diverged ? TB_OK : tb_bulk_check(session, error);
    if (status != TB_DIVERGED) return status;
    session->diverged = true;
    session->divergence = *error;
    return TB_OK;
}

TbStatus tb_session_poison(TbSession *session, TbError *error) {
    const TbProgram *program = session->program;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_SCRATCH && buffer->role != TB_ROLE_FAULT && buffer->role != TB_ROLE_GIVEN_INPUTS)
            TB_TRY(fill(session, tb_padded_span(buffer), 0xff, error));
    return fill(session, (TbSpan){program->shared_bytes, session->device->bytes - program->shared_bytes}, 0xff, error);
}

static TbStatus find_buffer(const TbSession *session, const char *name, size_t size, const TbBufferDesc **buffer,
                            TbError *error) {
    for (int i = 0; (*buffer = tb_buffer_at(session->program, session->plan, i)); i++) {
        if (strcmp((*buffer)->name, name) != 0) continue;
        if ((*buffer)->bytes == size) return TB_OK;
        return TB_ERROR(error, TB_BAD_INPUT, "the buffer '%s' has %zu bytes, not %zu", name, (*buffer)->bytes, size);
    }
    return TB_ERROR(error, TB_BAD_INPUT, "there is no buffer named '%s'", name);
}

TbStatus tb_session_read(TbSession *session, const char *name, void *bytes, size_t size, TbError *error) {
    const TbBufferDesc *buffer = NULL;
    TB_TRY(find_buffer(session, name, size, &buffer, error));
    return session->device->methods->read(session->device, tb_buffer_span(buffer), bytes, error);
}

TbStatus tb_session_write(TbSession *session, const char *name, const void *bytes, size_t size, TbError *error) {
    const TbBufferDesc *buffer = NULL;
    TB_TRY(find_buffer(session, name, size, &buffer, error));
    TB_TRY(write_buffer(session, buffer, bytes, error));
    return read_iteration(session, error);
}

TbStatus tb_session_snapshot(TbSession *session, char **state, TbError *error) {
    size_t bytes = session->program->state_bytes;
    char *copy = malloc(bytes);
    if (!copy)
        return TB_ERROR(error, TB_NO_RESOURCE, "not enough memory: a copy of the state needs %s",
                        tb_show_bytes((double)bytes).text);
    TbStatus status = session->device->methods->read(session->device, (TbSpan){0, bytes}, copy, error);
    if (status == TB_OK) status = tb_host_envs_save(session, copy, error);
    if (status == TB_OK) status = tb_gather_state(session->program, copy, error);
    if (status == TB_OK)
        *state = copy;
    else
        free(copy);
    return status;
}

TbStatus tb_session_initial_state(TbSession *session, char **state, TbError *error) {
    char *own = NULL;
    TB_TRY(tb_session_snapshot(session, &own, error));
    TbStatus status = fill(session, (TbSpan){0, session->program->state_bytes}, 0, error);
    if (status == TB_OK) status = run(session, TB_ENTRY_INIT, error);
    if (status == TB_OK) status = tb_session_snapshot(session, state, error);
    if (status == TB_OK) status = tb_session_rewind(session, own, error);
    free(own);
    return status;
}

TbStatus tb_session_view(TbSession *session, const char **state, char **copy, TbError *error) {
    *copy = NULL;
    if (!session->device->memory || tb_rank().count > 1 || session->program->host_env)
        TB_TRY(tb_session_snapshot(session, copy, error));
    *state = *copy ? *copy : session->device->memory;
    return TB_OK;
}

TbStatus tb_session_rewind(TbSession *session, const char *state, TbError *error) {
    TB_TRY(session->device->methods->write(session->device, (TbSpan){0, session->program->state_bytes}, state, error));
    return read_iteration(session, error);
}

TbStatus tb_session_restore(TbSession *session, const char *state, TbError *error) {
    TB_TRY(tb_session_rewind(session, state, error));
    return tb_host_envs_restore(session, state, error);
}

TbStatus tb_session_hash(TbSession *session, uint64_t *hash, TbError *error) {
    TB_TRY(hash_without_bulk(session, hash, error));
    return tb_bulk_hash(session, hash, error);
}
