/* Launches iterations, and checks what each gives back. One may last a microsecond, so nothing here searches the table
 * of buffers until something is wrong. */
#include "iterations.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/bursts.h"
#include "envs/fault.h"
#include "program/values.h"

/* A non-finite flag, or an index buffer. */
typedef struct {
    size_t offset;
    bool is_index;
} Flag;

/* Each launch has one of the device's slots, which are used in turn. */
struct TbQueue {
    TbSpan readback;
    const TbBufferDesc *fault, *given_inputs;
    int burst; /* the length of the longest, or 0 if the session launches none */

    int oldest, launches;
    int lengths[TB_MOST_DEPTH]; /* in iterations, by slot */
    double *seconds;            /* when profiling, [slots, kernels] */

    int collected;                     /* of the oldest launch's iterations. While that is not 0: */
    const char *copies;                /* what they all gave back */
    uint64_t faults[TB_LONGEST_BURST]; /* and their fault words, over all ranks */

    int flag_count;
    Flag flags[];
};

TbStatus tb_queue_open(TbSession *session, bool has_graphs, bool profiles, TbError *error) {
    const TbProgram *program = session->program;
    TbQueue *queue = session->queue = calloc(1, sizeof *queue + sizeof(Flag) * (size_t)program->buffer_count);
    session->held = calloc((size_t)program->condition_count + 1, sizeof(double));
    if (queue && profiles) {
        size_t kernels = (size_t)session->plan->kernel_count + 1;
        queue->seconds = calloc(TB_MOST_DEPTH * kernels, sizeof(double));
        session->times = calloc(kernels, sizeof(TbKernelTime));
    }
    if (!queue || !session->held || (profiles && !(queue->seconds && session->times)))
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    queue->readback = tb_readback_span(program);
    queue->fault = tb_buffer_with_role(program, TB_ROLE_FAULT);
    queue->given_inputs = tb_buffer_with_role(program, TB_ROLE_GIVEN_INPUTS);
    bool may_burst = has_graphs || !session->device->methods->capture;
    queue->burst = may_burst && !session->all_phases && !profiles ? session->device->burst : 0;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->role == TB_ROLE_NON_FINITE || buffer->role == TB_ROLE_INDEX)
            queue->flags[queue->flag_count++] = (Flag){buffer->offset, buffer->role == TB_ROLE_INDEX};
    return TB_OK;
}

void tb_queue_close(TbSession *session) {
    if (session->queue) free(session->queue->seconds);
    free(session->queue);
    free(session->held);
    free(session->times);
}

void tb_queue_drop(TbSession *session) { session->pending = session->queue->launches = session->queue->collected = 0; }

bool tb_session_has_room(const TbSession *session) { return session->queue->launches < session->device->depth; }

static double *seconds_in(const TbSession *session, int slot) {
    return session->times ? session->queue->seconds + (ptrdiff_t)slot * session->plan->kernel_count : NULL;
}

/* Of the burst that can follow `done` iterations, or 0. */
static int burst_length(const TbSession *session, int64_t done, int64_t most) {
    int longest = session->queue->burst;
    if (!longest) return 0;
    if (session->device->methods->capture)
        return most >= longest && tb_burst_fits(session->plan, longest, done) ? longest : 0;
    return most < 1 ? 1 : most < longest ? (int)most : longest;
}

TbStatus tb_session_launch(TbSession *session, int64_t most, TbError *error) {
    TbDevice *device = session->device;
    TbQueue *queue = session->queue;
    int slot = (queue->oldest + queue->launches) % device->depth;
    int64_t done = session->iteration + session->pending;
    int burst = burst_length(session, done, most);
    if (burst) {
        TB_TRY(device->methods->run_burst(device, done, burst, slot, error));
    } else {
        TbRun run = {TB_ENTRY_TRAIN, TB_ALL_ENVS, session->all_phases ? TB_ALL_PHASES : done + 1,
                     seconds_in(session, slot)};
        TB_TRY(device->methods->run(device, run, error));
        TB_TRY(device->methods->read_back(device, slot, error));
    }
    queue->launches++;
    session->pending += queue->lengths[slot] = burst ? burst : 1;
    return TB_OK;
}

/* Of what the oldest launch's iteration gave back, the bytes from that offset of the arena. */
static const char *copy_of(const TbQueue *queue, int iteration, size_t offset) {
    return queue->copies + (size_t)iteration * tb_copy_pitch(queue->readback) + (offset - queue->readback.offset);
}

static float float_at(const TbQueue *queue, size_t offset) {
    float value = 0;
    memcpy(&value, copy_of(queue, queue->collected, offset), sizeof value);
    return value;
}

static TbStatus await_oldest(TbSession *session, TbError *error) {
    TbQueue *queue = session->queue;
    TB_TRY(session->device->methods->collect(session->device, queue->oldest, &queue->copies, error));
    if (!queue->fault) return TB_OK;
    int length = queue->lengths[queue->oldest];
    for (int i = 0; i < length; i++)
        memcpy(&queue->faults[i], copy_of(queue, i, queue->fault->offset), sizeof *queue->faults);
    tb_ranks_largest(queue->faults, length);
    return TB_OK;
}

static bool has_raised_flag(const TbQueue *queue) {
    bool raised = false;
    for (const Flag *flag = queue->flags; flag < queue->flags + queue->flag_count; flag++) {
        float value = float_at(queue, flag->offset);
        raised |= flag->is_index ? value != -INFINITY : !isfinite(value);
    }
    return raised;
}

static TbStatus answer_flag(TbSession *session, TbError *error) {
    const TbProgram *program = session->program;
    const TbQueue *queue = session->queue;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->role == TB_ROLE_INDEX)
            TB_TRY(tb_index_check(program, buffer, &(float){float_at(queue, buffer->offset)}, 1, session->iteration + 1,
                                  error));
    size_t first = queue->readback.offset;
    session->diverged = tb_flag_check(program, copy_of(queue, queue->collected, first), first, &session->divergence);
    return TB_OK;
}

static TbStatus check_env_inputs(const TbSession *session, TbError *error) {
    const TbQueue *queue = session->queue;
    float given[TB_MOST_ENV_INPUTS];
    memcpy(given, copy_of(queue, queue->collected, queue->given_inputs->offset), queue->given_inputs->bytes);
    if (!tb_non_finite(given, (size_t)session->program->env_input_count)) return TB_OK;
    return tb_inputs_check(session->program, given, tb_path("iteration %" PRId64, session->iteration + 1).text, error);
}

static void take_metrics(TbSession *session) {
    const TbProgram *program = session->program;
    for (int i = 0; i < program->metric_count; i++) {
        const TbMetric *metric = &program->metrics[i];
        if (metric->buffer < 0) continue;
        double terms = (double)metric->count;
        if (metric->count_buffer) terms += float_at(session->queue, program->buffers[metric->count_buffer].offset);
        session->metrics[i] = float_at(session->queue, program->buffers[metric->buffer].offset) / terms;
        session->terms[i] = terms;
    }
    for (int i = 0; i < program->condition_count; i++) {
        const TbCondition *condition = &program->conditions[i];
        float runs = float_at(session->queue, program->buffers[condition->runs_buffer].offset);
        session->held[i] = runs / (double)condition->most_runs;
    }
}

/* On a GPU a kernel is launched, and takes time, even if its condition fails. */
static void take_times(TbSession *session) {
    double *seconds = seconds_in(session, session->queue->oldest);
    for (int i = 0; i < session->plan->kernel_count; i++) {
        const TbKernel *kernel = &session->plan->kernels[i];
        TbKernelTime *time = &session->times[i];
        int condition = tb_condition_index(session->program, kernel);
        double share = condition >= 0 ? session->held[condition] : tb_is_due(kernel->every, session->iteration);
        *(share > 0 ? &time->seconds : &time->skipped_seconds) += seconds[i];
        seconds[i] = 0;
        time->rounds += share;
        if (share > 0 && !time->since) time->since = session->iteration;
    }
}

TbStatus tb_session_collect(TbSession *session, TbError *error) {
    TbQueue *queue = session->queue;
    if (queue->collected == 0) TB_TRY(await_oldest(session, error));
    if (queue->given_inputs) TB_TRY(check_env_inputs(session, error));
    TB_TRY(tb_fault_check(session->program, queue->faults[queue->collected], "the run", error));
    session->diverged = false;
    if (has_raised_flag(queue)) TB_TRY(answer_flag(session, error));
    take_metrics(session);
    session->makers = session->own_makers;
    session->pending--;
    session->iteration++;
    if (session->times) take_times(session);
    if (++queue->collected < queue->lengths[queue->oldest]) return TB_OK;
    queue->collected = 0;
    queue->launches--;
    queue->oldest = (queue->oldest + 1) % session->device->depth;
    return TB_OK;
}

TbStatus tb_session_iterate(TbSession *session, int64_t count, TbError *error) {
    for (int64_t end = session->iteration + session->pending + count; session->iteration < end;) {
        int64_t left = end - session->iteration - session->pending;
        TB_TRY(left > 0 && tb_session_has_room(session) ? tb_session_launch(session, left, error)
                                                        : tb_session_collect(session, error));
    }
    return TB_OK;
}
