/* Finds where a run went wrong: replays it to the iteration that diverged, and then takes that one a launch at a time,
 * searching the buffers that each kernel writes. Runs repeat exactly, so training itself need not look. Ranks search in
 * step, each in its own rows. */
#include "session.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include <tabula/ranks.h>

#include "base/signals.h"
#include "bulk.h"
#include "device/device.h"
#include "iterations.h"
#include "program/values.h"

/* It ends with TB_DIVERGED and its finding in `error`, or with TB_OK if it finds nothing. */
typedef struct {
    TbSession *session;
    int *launches; /* of each kernel, so far */
    TbError *error;
} Search;

static TbStatus find_first_bad(void *context, const char *bytes, size_t size, TbError *error) {
    (void)error;
    float *first = context;
    for (size_t i = 0; isfinite(*first) && i < size / sizeof(float); i++) *first = ((const float *)bytes)[i];
    return TB_OK;
}

/* Collective. Sets `*bad` as tb_non_finite gives it, for the first rank that has a bad value. */
static TbStatus examine(const Search *search, const TbBufferDesc *buffer, const char **bad) {
    float first = 0;
    TB_TRY(
        tb_ranks_agree(tb_each_piece(search->session, buffer, find_first_bad, &first, search->error), search->error));
    uint64_t finding = isfinite(first) ? 0 : (uint64_t)(tb_rank().count - tb_rank().index) << 1 | !!isnan(first);
    tb_ranks_largest(&finding, 1);
    *bad = finding ? tb_non_finite(&(float){finding & 1 ? NAN : INFINITY}, 1) : NULL;
    return TB_OK;
}

static TbStatus accuse(const Search *search, const TbBufferDesc *buffer, const char *bad, const char *when) {
    if (tb_is_loss_flag(buffer))
        return TB_ERROR(search->error, TB_DIVERGED, "the first bad buffer is the loss of %s, which holds %s %s",
                        tb_line_of(buffer).text, bad, when);
    return TB_ERROR(search->error, TB_DIVERGED, "the first bad buffer is '%s' of %s, which holds %s %s", buffer->name,
                    tb_line_of(buffer).text, bad, when);
}

static bool writes(const TbKernel *kernel, int source) {
    for (int i = 0; i < kernel->nan_source_count; i++)
        if (kernel->nan_sources[i] == source) return true;
    return false;
}

static int first_writer(const TbPlan *plan, int source) {
    for (int i = 0; i < plan->kernel_count; i++)
        if (writes(&plan->kernels[i], source)) return i;
    return -1;
}

/* An earlier iteration may have spoilt a variable that no non-finite flag watches, such as a normaliser's. */
static TbStatus search_state(const Search *search) {
    const TbProgram *program = search->session->program;
    for (int i = 0; i < program->buffer_count; i++) {
        const char *bad = NULL;
        TbKind kind = program->buffers[i].kind;
        if ((kind != TB_STATE && kind != TB_BULK) || first_writer(search->session->plan, i) < 0) continue;
        TB_TRY(examine(search, &program->buffers[i], &bad));
        if (bad) return accuse(search, &program->buffers[i], bad, "as the iteration begins");
    }
    return TB_OK;
}

/* A rank never writes the others' rows of a variable. */
static TbStatus clear_scratch_variables(const Search *search) {
    const TbProgram *program = search->session->program;
    TbDevice *device = search->session->device;
    for (int i = 0; i < program->buffer_count; i++)
        if (program->buffers[i].kind == TB_SCRATCH && first_writer(search->session->plan, i) >= 0)
            TB_TRY(device->methods->fill(device, tb_buffer_span(&program->buffers[i]), 0, search->error));
    return TB_OK;
}

static TbStatus search_launch(void *context, int index, TbLoops loops) {
    const Search *search = context;
    const TbSession *session = search->session;
    TbDevice *device = session->device;
    const TbKernel *kernel = &session->plan->kernels[index];
    const int *nan_sources = kernel->nan_sources, *end = nan_sources + kernel->nan_source_count;
    /* Padding, and whatever else a kernel leaves unwritten, holds the bytes of earlier scratch. */
    for (const int *source = nan_sources; source < end; source++)
        if (*source >= session->program->buffer_count && first_writer(session->plan, *source) == index)
            TB_TRY(device->methods->fill(device, tb_buffer_span(tb_buffer_at(session->program, session->plan, *source)),
                                         0, search->error));
    TB_TRY(device->methods->launch(device, index, loops, search->error));
    search->launches[index]++;
    for (const int *source = nan_sources; source < end; source++) {
        const TbBufferDesc *buffer = tb_buffer_at(session->program, session->plan, *source);
        const char *bad = NULL;
        TB_TRY(examine(search, buffer, &bad));
        if (!bad) continue;
        char when[128];
        snprintf(when, sizeof when, "after launch %d of %s", search->launches[index], kernel->name);
        return accuse(search, buffer, bad, when);
    }
    return TB_OK;
}

/* What a GPU had begun after the bad iteration is dropped, with any fault that it met. */
static TbStatus go_back(TbSession *session, const char *checkpoint, TbError *error) {
    TbDevice *device = session->device;
    const TbBufferDesc *fault = tb_buffer_with_role(session->program, TB_ROLE_FAULT);
    tb_queue_drop(session);
    if (fault) TB_TRY(device->methods->fill(device, tb_buffer_span(fault), 0, error));
    return tb_session_load(session, checkpoint, error);
}

static TbStatus iterate_again(TbSession *session, TbError *error) {
    uint64_t stop = (uint64_t)tb_stop_signal();
    tb_ranks_largest(&stop, 1);
    return stop ? TB_ERROR(error, TB_CHECK_FAILED, "a signal stopped it") : tb_session_iterate(session, 1, error);
}

static TbStatus replay(TbSession *session, const char *checkpoint, int64_t iteration, TbError *error) {
    TB_TRY(go_back(session, checkpoint, error));
    while (session->iteration + 1 < iteration) TB_TRY(iterate_again(session, error));
    const TbPlan *plan = session->plan;
    Search search = {session, calloc((size_t)plan->kernel_count + 1, sizeof(int)), error};
    TbStatus status = search.launches ? search_state(&search) : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    if (status == TB_OK) status = clear_scratch_variables(&search);
    if (status == TB_OK) status = tb_plan_walk(plan, TB_ENTRY_TRAIN, iteration, search_launch, &search);
    free(search.launches);
    return status == TB_OK ? TB_ERROR(error, TB_CHECK_FAILED, "this time every buffer was finite") : status;
}

/* Inspects the state after each iteration, up to the one after which it was found spoilt. */
static TbStatus replay_to_spoilt_state(TbSession *session, const char *checkpoint, int64_t iteration, TbError *error) {
    TB_TRY(go_back(session, checkpoint, error));
    while (session->iteration < iteration) {
        TB_TRY(iterate_again(session, error));
        TB_TRY(tb_session_inspect(session, error));
        if (session->diverged)
            return TB_ERROR(error, TB_DIVERGED, "it began in iteration %" PRId64 ", after which %s", session->iteration,
                            session->divergence.message);
    }
    return TB_ERROR(error, TB_CHECK_FAILED, "this time every buffer was finite");
}

TbStatus tb_explain_divergence(TbSession *session, bool by_flag, const char *checkpoint, int64_t saved,
                               TbError *error) {
    int64_t iteration = session->iteration;
    TbError symptom = session->divergence, cause;
    if (tb_is_lead())
        fprintf(stderr, "tabula: iteration %" PRId64 " diverged; replaying from iteration %" PRId64 " to find where\n",
                iteration, saved + 1);
    bool repeats = !tb_loses_episodes(session->program, saved);
    if ((by_flag ? replay : replay_to_spoilt_state)(session, checkpoint, iteration, &cause) != TB_DIVERGED)
        tb_error_set(&cause, "the replay found no first bad buffer: %s", cause.message);
    if (!repeats)
        tb_error_set(&cause, "%s\n  the environment cannot save its state, so that replay had other episodes",
                     cause.message);
    if (by_flag)
        tb_error_set(error, "training diverged in iteration %" PRId64 ": %s", iteration, symptom.message);
    else
        tb_error_set(error, "training diverged: %s after iteration %" PRId64, symptom.message, iteration);
    return TB_ERROR(error, TB_DIVERGED,
                    "%s\n  %s\n  %s has the state after iteration %" PRId64 ", from which --resume %s", error->message,
                    cause.message, checkpoint, saved,
                    repeats ? "replays this, or goes on with other settings"
                            : "goes on with new episodes, and may not meet this again");
}
