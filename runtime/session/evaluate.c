/* Plays fresh episodes with the current weights, and counts or records them on the host. */
#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>

#include "base/signals.h"
#include "base/watch.h"
#include "device/device.h"
#include "envs/fault.h"
#include "episode_stats.h"
#include "program/values.h"
#include "resimulation.h"
#include "transitions.h"

static const double SECONDS_AFTER_SIGNAL = 1;

typedef struct {
    TbSession *session;
    TbEvaluationOptions options;
    TbRecording *recording;      /* if not NULL, it says when to stop, and nothing is counted */
    TbResimulation resimulation; /* for the recording of a fused environment */
    TbEpisodeStats stats;
    bool is_alone;             /* no other rank takes part */
    const TbCheckpoint *saved; /* if not NULL, what to play in place of the session's state */
    double began, signalled_at;
} Evaluation;

/* A unit of 0 is none. */
static int64_t rounded_up(int64_t count, int unit) { return unit ? (count + unit - 1) / unit * unit : count; }

/* Whole tasks of every kernel, and whole large environments, so that none reads rows that an earlier one skipped. */
static int64_t envs_to_launch(const Evaluation *evaluation) {
    const TbPlan *plan = evaluation->session->plan;
    const TbLaunchList *list = &plan->entries[TB_ENTRY_EVALUATE];
    const TbVectorEnv *vector_env = &evaluation->session->device->evaluating;
    int64_t envs = evaluation->stats.playing;
    int64_t all = tb_buffer_with_role(evaluation->session->program, TB_ROLE_EVAL_REWARD)->shape[0];
    for (int64_t before = 0; envs != before && envs < all;) {
        before = envs;
        if (vector_env->is_open) envs = tb_seats_of_groups_for(vector_env, envs);
        for (int i = 0; i < list->count; i++) {
            if (list->launches[i].kernel < 0) continue;
            const TbKernel *kernel = &plan->kernels[list->launches[i].kernel];
            envs = rounded_up(rounded_up(envs, kernel->rows_per_task), kernel->large.agents);
        }
    }
    return envs < all ? envs : TB_ALL_ENVS;
}

/* The part of a buffer that the playing seats have. */
static TbSpan played_span(const Evaluation *evaluation, const TbBufferDesc *buffer) {
    return (TbSpan){buffer->offset, buffer->bytes / (size_t)buffer->shape[0] * (size_t)evaluation->stats.playing};
}

/* Does nothing if there is no such buffer. */
static TbStatus read_played(const Evaluation *evaluation, TbRole role, float *into, TbError *error) {
    const TbBufferDesc *buffer = tb_buffer_with_role(evaluation->session->program, role);
    TbDevice *device = evaluation->session->device;
    return buffer ? device->methods->read(device, played_span(evaluation, buffer), into, error) : TB_OK;
}

static TbStatus check_indices(const Evaluation *evaluation, TbError *error) {
    const TbProgram *program = evaluation->session->program;
    TbDevice *device = evaluation->session->device;
    TB_EACH_BUFFER(buffer, program) {
        if (buffer->role != TB_ROLE_EVAL_INDEX) continue;
        TbSpan span = played_span(evaluation, buffer);
        float *values = malloc(span.bytes);
        TbStatus status = values ? device->methods->read(device, span, values, error)
                                 : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
        if (status == TB_OK) status = tb_index_check(program, buffer, values, span.bytes / sizeof *values, 0, error);
        free(values);
        TB_TRY(status);
    }
    return TB_OK;
}

static TbStatus follow_recording(Evaluation *evaluation, TbError *error) {
    if (evaluation->session->program->resimulated_env)
        TB_TRY(tb_resimulation_follow(&evaluation->resimulation, evaluation->stats.rewards, evaluation->stats.dones,
                                      error));
    if (tb_recording_is_over(evaluation->recording)) evaluation->stats.playing = 0;
    return TB_OK;
}

static TbStatus set_input(TbSession *session, TbRole role, float value, TbError *error) {
    const TbBufferDesc *buffer = tb_buffer_with_role(session->program, role);
    return buffer ? session->device->methods->write(session->device, tb_buffer_span(buffer), &value, error) : TB_OK;
}

/* A fault is cleared once it is told, like all else that evaluation leaves. */
static TbStatus check_fault(TbSession *session, TbError *error) {
    const TbBufferDesc *buffer = tb_buffer_with_role(session->program, TB_ROLE_FAULT);
    TbDevice *device = session->device;
    uint64_t fault = 0;
    if (buffer) TB_TRY(device->methods->read(device, tb_buffer_span(buffer), &fault, error));
    if (fault) TB_TRY(device->methods->fill(device, tb_buffer_span(buffer), 0, error));
    return tb_fault_check(session->program, fault, "the evaluation", error);
}

static TbStatus watch_clock(Evaluation *evaluation, TbError *error) {
    double now = tb_now(), allowed = evaluation->options.seconds;
    if (allowed && !evaluation->stats.hurried && now - evaluation->began >= allowed)
        tb_episode_stats_hurry(&evaluation->stats);
    if (!evaluation->options.yields || !tb_stop_signal()) return TB_OK;
    if (!evaluation->signalled_at) evaluation->signalled_at = now;
    return now - evaluation->signalled_at < SECONDS_AFTER_SIGNAL
               ? TB_OK
               : TB_ERROR(error, TB_CHECK_FAILED, "a signal stopped it");
}

static TbStatus play(Evaluation *evaluation, TbError *error) {
    const TbProgram *program = evaluation->session->program;
    TbDevice *device = evaluation->session->device;
    const TbDeviceMethods *methods = device->methods;
    TbEpisodeStats *stats = &evaluation->stats;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_STATE && buffer->per_env)
            TB_TRY(methods->fill(device, tb_padded_span(buffer), 0, error));
    TB_TRY(set_input(evaluation->session, TB_ROLE_GREEDY, evaluation->options.greedy, error));
    TB_TRY(set_input(evaluation->session, TB_ROLE_VERSUS, (float)evaluation->options.versus, error));
    TB_TRY(methods->run(device, TB_WHOLE(TB_ENTRY_EVALUATE_START), error));
    TB_TRY(tb_session_check_env_inputs(evaluation->session, "the evaluation", error));
    TB_TRY(tb_fetch_env_inputs(device, error));
    device->evaluating.setup.recording = evaluation->recording;
    if (program->resimulated_env && evaluation->recording)
        TB_TRY(tb_resimulation_open(&evaluation->resimulation, evaluation->session, evaluation->recording, error));
    if (program->host_env) TB_TRY(tb_vector_env_begin(&device->evaluating, TB_ENTRY_EVALUATE_START, 0, error));
    evaluation->began = tb_now();
    while (stats->playing > 0) {
        TB_TRY(watch_clock(evaluation, error));
        TB_TRY(
            methods->run(device, (TbRun){TB_ENTRY_EVALUATE, envs_to_launch(evaluation), TB_ALL_PHASES, NULL}, error));
        TB_TRY(read_played(evaluation, TB_ROLE_EVAL_REWARD, stats->rewards, error));
        TB_TRY(read_played(evaluation, TB_ROLE_EVAL_DONE, stats->dones, error));
        TB_TRY(read_played(evaluation, TB_ROLE_EVAL_LOG, stats->logs, error));
        if (evaluation->options.transitions)
            TB_TRY(tb_transitions_fetch(evaluation->options.transitions, evaluation->session, stats->playing, error));
        TB_TRY(check_fault(evaluation->session, error));
        TB_TRY(check_indices(evaluation, error));
        TB_TRY(evaluation->recording ? follow_recording(evaluation, error) : tb_episode_stats_add(stats, error));
    }
    return TB_OK;
}

static TbStatus play_and_close(Evaluation *evaluation, TbError *error) {
    const char *activity = tb_watch_activity("the evaluation");
    TbStatus status = play(evaluation, error);
    tb_watch_activity(activity);
    tb_resimulation_close(&evaluation->resimulation);
    tb_vector_env_close(&evaluation->session->device->evaluating);
    return status;
}

static TbStatus play_and_restore(Evaluation *evaluation, TbError *error) {
    char *state = NULL;
    TB_TRY(tb_session_snapshot(evaluation->session, &state, error));
    TbStatus status = play_and_close(evaluation, error);
    if (status != TB_NO_RESOURCE) {
        TbStatus restored = tb_session_rewind(evaluation->session, state, error);
        if (restored == TB_OK) restored = set_input(evaluation->session, TB_ROLE_GREEDY, 0, error);
        if (restored != TB_OK) status = restored;
    }
    free(state);
    return status;
}

static TbStatus put_in_saved(Evaluation *evaluation, TbError *error) {
    TbSession *session = evaluation->session;
    const TbProgram *program = session->program;
    tb_checkpoint_inputs(evaluation->saved, program, &session->inputs);
    TB_EACH_BUFFER(buffer, program) {
        const TbTensor *tensor = tb_tensors_find(&evaluation->saved->file, buffer->name);
        if (tensor && buffer->kind == TB_STATE)
            TB_TRY(session->device->methods->write(session->device, tb_buffer_span(buffer), tensor->data, error));
    }
    return tb_session_write_inputs(session, error);
}

/* It copies this rank's own bytes, so no other rank takes part. If they can be put back, the device is sound. */
static TbStatus play_alone(Evaluation *evaluation, TbError *error) {
    TbSession *session = evaluation->session;
    const TbProgram *program = session->program;
    TbInputs own = session->inputs;
    double settings[program->setting_count + 1];
    char *state = malloc(program->state_bytes);
    if (!state) return TB_ERROR(error, TB_CHECK_FAILED, "out of memory");
    TbStatus status = session->device->methods->read(session->device, (TbSpan){0, program->state_bytes}, state, error);
    if (status != TB_OK) return free(state), status;
    session->inputs.settings = memcpy(settings, own.settings, sizeof(double) * (size_t)program->setting_count);
    TbStatus played = evaluation->saved ? put_in_saved(evaluation, error) : TB_OK;
    if (played == TB_OK && evaluation->options.seed) {
        session->inputs.seed = *evaluation->options.seed;
        played = tb_session_write_inputs(session, error);
    }
    if (played == TB_OK) played = play_and_close(evaluation, error);
    session->inputs = own;
    status = tb_session_rewind(session, state, error);
    free(state);
    TB_TRY(status);
    TB_TRY(set_input(session, TB_ROLE_GREEDY, 0, error));
    TB_TRY(tb_session_write_inputs(session, error));
    return played == TB_OK ? TB_OK : TB_CHECK_FAILED;
}

/* The caller has set only `session`, `options`, and `recording`, or `is_alone` and any `saved`. A recording has no
 * `result`. */
static TbStatus evaluate(Evaluation *evaluation, TbEvaluation *result, TbError *error) {
    const TbProgram *program = evaluation->session->program;
    TbEvaluationOptions options = evaluation->options;
    if (!tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD) ||
        !evaluation->session->plan->entries[TB_ENTRY_EVALUATE].count)
        return TB_ERROR(error, TB_BAD_INPUT, "this spec has no rollout, so it has no episodes to evaluate");
    if (options.episodes < 1) return TB_ERROR(error, TB_BAD_INPUT, "evaluation needs at least one episode");
    if (options.versus != TB_VERSUS_ITSELF && program->agents < 2)
        return TB_ERROR(error, TB_BAD_INPUT, "--versus needs an environment with several agents, and this one has one");
    if (evaluation->recording) options.episodes = 1; /* so that only the first environment plays */
    TbStatus status = tb_episode_stats_open(&evaluation->stats, program, options, error);
    if (status == TB_OK)
        status = evaluation->is_alone ? play_alone(evaluation, error) : play_and_restore(evaluation, error);
    if (status == TB_OK && result) *result = tb_episode_stats_result(&evaluation->stats);
    tb_episode_stats_free(&evaluation->stats);
    return status;
}

TbStatus tb_session_record(TbSession *session, TbEvaluationOptions options, TbRecording *recording, TbError *error) {
    return evaluate(&(Evaluation){.session = session, .options = options, .recording = recording}, NULL, error);
}

TbStatus tb_session_evaluate(TbSession *session, TbEvaluationOptions options, TbEvaluation *result, TbError *error) {
    return evaluate(&(Evaluation){.session = session, .options = options}, result, error);
}

TbStatus tb_session_evaluate_alone(TbSession *session, const TbCheckpoint *checkpoint, TbEvaluationOptions options,
                                   TbEvaluation *result, TbError *error) {
    return evaluate(&(Evaluation){.session = session, .options = options, .is_alone = true, .saved = checkpoint},
                    result, error);
}
