/* The `check` command: runs the program many ways that must agree to the bit, and names what differs.
 *
 * Every trial is a run with one thing changed, and is compared with a plain one. The iterations that are *watched*, and
 * disturbed, are the first 2 * HALF and those around each in which a condition first holds. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/files.h>
#include <tabula/plan.h>
#include <tabula/probe.h>

#include "commands.h"
#include "conditions.h"
#include "program/values.h"
#include "session/bulk.h"

enum { HALF = 2, EVALUATED_STEPS = 256 };

/* For a trial's `warmup`: as many iterations as the trial has. */
enum { WHOLE_TRIAL = -1 };

typedef enum { NOTHING, POISON, EVALUATE, SAVE, RESTART } Disturbance;

typedef struct {
    const char *label;
    int warmup, threads;
    bool flip_graphs;
    Disturbance between; /* iterations */
} Trial;

typedef struct {
    const char *claim;
    bool cpu_only, cuda_only;
    Trial trials[3]; /* ends at one with no label */
} Property;

static const Property PROPERTIES[] = {
    {"warmups of 0, 1 and 10 give the same state, though warmup changes it",
     .trials = {{"a warmup of 1", .warmup = 1}, {"a warmup of 10", .warmup = 10}}},
    {"a warmup that is long enough to run the conditional work leaves nothing behind",
     .trials = {{"that warmup", .warmup = WHOLE_TRIAL}}},
    {"graphs on and off give the same state", .cuda_only = true, .trials = {{"the other way", .flip_graphs = true}}},
    {"1, 2 and 5 threads give the same state", .cpu_only = true,
     .trials = {{"1 thread", .threads = 1}, {"2 threads", .threads = 2}, {"5 threads", .threads = 5}}},
    {"NaN in all scratch between iterations changes nothing", .trials = {{"NaN in scratch", .between = POISON}}},
    {"evaluating between iterations changes nothing", .trials = {{"evaluation", .between = EVALUATE}}},
    {"saving between iterations changes nothing", .trials = {{"saving", .between = SAVE}}},
    {"N iterations, a restart from the checkpoint and N more equal 2N", .trials = {{"a restart", .between = RESTART}}},
};

typedef struct {
    uint64_t *buffer_hashes; /* at the end, of those that are state */
    double *metrics;         /* [watched iterations, metrics] */
    uint64_t *hashes;        /* of the state at the start, and after each of those */
    uint64_t warmed_hash;
} Outcome;

typedef struct {
    const TbProgram *program;
    TbSessionOptions options;
    TbPath checkpoint;
    TbReach reach;
    int64_t *watched;
    int watched_count;
    Outcome plain;
} Check;

static void free_outcome(Outcome *outcome) {
    free(outcome->buffer_hashes);
    free(outcome->metrics);
    free(outcome->hashes);
}

/* Whether a condition first holds from `before` iterations before this one to `after` after it. */
static bool is_near_first_hold(const Check *check, int64_t iteration, int before, int after) {
    for (int i = 0; i < check->program->condition_count; i++) {
        int64_t first = check->reach.holds[i].first;
        if (first && first >= iteration - before && first <= iteration + after) return true;
    }
    return false;
}

static TbStatus choose_watched(Check *check, TbError *error) {
    size_t most = 2 * HALF + (size_t)check->program->condition_count * (TB_AFTER_FIRST_HOLD + 2);
    check->watched = calloc(most, sizeof *check->watched);
    if (!check->watched) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (int64_t iteration = 1; iteration <= 2 * HALF || iteration <= check->reach.searched; iteration++)
        if (iteration <= 2 * HALF || is_near_first_hold(check, iteration, TB_AFTER_FIRST_HOLD, 1))
            check->watched[check->watched_count++] = iteration;
    return TB_OK;
}

static int64_t last_watched(const Check *check) { return check->watched[check->watched_count - 1]; }

/* Conditional work runs once on what a checkpoint carried, and then its own results are carried. */
static bool restarts_after(const Check *check, int64_t iteration) {
    return iteration == HALF || (iteration > 0 && is_near_first_hold(check, iteration, 0, 1));
}

/* Episodes may be long or endless, and a few of their steps disturb the state as much as all of them would. */
static TbStatus evaluate_briefly(TbSession *session, TbError *error) {
    TbEvaluation ignored;
    TbEvaluationOptions options = {.episodes = 4, .greedy = true, .max_length = EVALUATED_STEPS};
    TbStatus status = tb_session_evaluate(session, options, &ignored, error);
    return status == TB_BAD_INPUT ? TB_OK : status;
}

static TbStatus restart(const Check *check, TbSession *session, TbSessionOptions options, TbError *error) {
    TB_TRY(tb_session_close(session, tb_session_save(session, check->checkpoint.text, error), error));
    options.seed ^= 1; /* so that whatever the checkpoint fails to carry is different */
    TB_TRY(tb_session_open(session, check->program, &options, error));
    return tb_session_load(session, check->checkpoint.text, error);
}

static TbStatus disturb(const Check *check, Disturbance how, TbSession *session, TbSessionOptions options,
                        TbError *error) {
    switch (how) {
    case POISON: return tb_session_poison(session, error);
    case EVALUATE: return evaluate_briefly(session, error);
    case SAVE: return tb_session_save(session, check->checkpoint.text, error);
    case RESTART: return restarts_after(check, session->iteration) ? restart(check, session, options, error) : TB_OK;
    default: return TB_OK;
    }
}

/* A snapshot has the environments on the host, and no bulk state. */
static TbStatus hash_buffers(TbSession *session, uint64_t *hashes, TbError *error) {
    const TbProgram *program = session->program;
    char *state = NULL;
    TbStatus status = tb_session_snapshot(session, &state, error);
    for (int i = 0; status == TB_OK && i < program->buffer_count; i++) {
        const TbBufferDesc *buffer = &program->buffers[i];
        if (buffer->kind == TB_STATE) hashes[i] = XXH3_64bits(state + buffer->offset, buffer->bytes);
        if (buffer->kind == TB_BULK) status = tb_buffer_hash(session, buffer, &hashes[i], error);
    }
    free(state);
    return status;
}

static TbStatus play(const Check *check, Disturbance between, TbSession *session, TbSessionOptions options,
                     Outcome *outcome, TbError *error) {
    size_t metric_count = (size_t)check->program->metric_count;
    outcome->metrics = calloc((size_t)check->watched_count * metric_count + 1, sizeof(double));
    outcome->hashes = calloc((size_t)check->watched_count + 1, sizeof(uint64_t));
    outcome->buffer_hashes = calloc((size_t)check->program->buffer_count, sizeof(uint64_t));
    if (!outcome->metrics || !outcome->hashes || !outcome->buffer_hashes)
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    outcome->warmed_hash = session->warmed_hash;
    TB_TRY(tb_session_hash(session, &outcome->hashes[0], error));
    for (int i = 0; i < check->watched_count; i++) {
        TB_TRY(tb_session_iterate(session, check->watched[i] - 1 - session->iteration, error));
        TB_TRY(disturb(check, between, session, options, error));
        TB_TRY(tb_session_iterate(session, 1, error));
        TB_TRY(tb_session_hash(session, &outcome->hashes[i + 1], error));
        memcpy(outcome->metrics + i * metric_count, session->metrics, metric_count * sizeof(double));
    }
    return hash_buffers(session, outcome->buffer_hashes, error);
}

static TbStatus compare(const Check *check, const Trial *trial, const Outcome *outcome, TbError *error) {
    const TbProgram *program = check->program;
    const Outcome *plain = &check->plain;
    for (int i = 0; i < program->buffer_count; i++)
        if (outcome->buffer_hashes[i] != plain->buffer_hashes[i])
            return TB_ERROR(error, TB_CHECK_FAILED, "'%s' differs with %s", program->buffers[i].name, trial->label);
    for (int i = 0; i <= check->watched_count; i++)
        if (outcome->hashes[i] != plain->hashes[i])
            return TB_ERROR(error, TB_CHECK_FAILED, "the state after %" PRId64 " iterations differs with %s",
                            i ? check->watched[i - 1] : 0, trial->label);
    for (int i = 0; i < check->watched_count * program->metric_count; i++) {
        double got = outcome->metrics[i], expected = plain->metrics[i];
        if (got != expected && !(isnan(got) && isnan(expected)))
            return TB_ERROR(error, TB_CHECK_FAILED, "the metric '%s' is %.9g, not %.9g, with %s",
                            program->metrics[i % program->metric_count].name, got, expected, trial->label);
    }
    /* A warmup that did nothing would pass everything above. On the host, it plays without the environments. */
    int like = trial->warmup == WHOLE_TRIAL ? check->watched_count : trial->warmup;
    bool real = trial->warmup > 2 * HALF || program->host_env || outcome->warmed_hash == plain->hashes[like];
    if (trial->warmup && (!real || outcome->warmed_hash == plain->hashes[0]))
        return TB_ERROR(error, TB_CHECK_FAILED, "%s did not change the state as training does", trial->label);
    return TB_OK;
}

static TbStatus run_trial(const Check *check, const Trial *trial, TbError *error) {
    TbSessionOptions options = check->options;
    options.warmup = trial->warmup == WHOLE_TRIAL ? (int)last_watched(check) : trial->warmup;
    options.no_graphs ^= trial->flip_graphs;
    if (trial->threads) options.threads = trial->threads;
    TbSession session;
    Outcome outcome = {0};
    TB_TRY(tb_session_open(&session, check->program, &options, error));
    TbStatus status = play(check, trial->between, &session, options, &outcome, error);
    if (status == TB_OK) status = compare(check, trial, &outcome, error);
    free_outcome(&outcome);
    return tb_session_close(&session, status, error);
}

static bool applies(const Check *check, const Property *property) {
    if (check->options.device == TB_DEVICE_CPU ? property->cuda_only : property->cpu_only) return false;
    if (property->trials[0].warmup == WHOLE_TRIAL) return last_watched(check) > 2 * HALF;
    const TbEnvShape *on_host = check->program->host_env;
    if (property->trials[0].between == RESTART && on_host && !on_host->saved_bytes) return false;
    return property->trials[0].between != EVALUATE || tb_buffer_with_role(check->program, TB_ROLE_EVAL_REWARD);
}

/* A failed property is a result; any other failure ends the command. */
static TbStatus run_property(const Check *check, const Property *property, json_t *results, TbError *error) {
    TbStatus status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < sizeof property->trials / sizeof(Trial) && property->trials[i].label; i++)
        status = run_trial(check, &property->trials[i], error);
    if (status != TB_OK && status != TB_CHECK_FAILED && status != TB_DIVERGED) return status;
    tb_checks_add(results, property->claim, status == TB_OK, status == TB_OK ? "" : error->message);
    return TB_OK;
}

static void report_conditions(const Check *check, json_t *results) {
    for (int i = 0; i < check->program->condition_count; i++) {
        TbPath line = tb_line_of_condition(check->program, i);
        int64_t first = check->reach.holds[i].first;
        if (first)
            printf("the condition of %s first holds in iteration %" PRId64 ", so the checks go beyond that\n",
                   line.text, first);
        else
            tb_checks_skip(results, tb_path("all that runs under the condition of %s", line.text).text,
                           tb_path("it never held in %s", check->reach.extent).text);
    }
}

static TbStatus run_plain(Check *check, int64_t stop_after, TbError *error) {
    TbSession session;
    check->options.warmup = 0;
    check->options.all_phases = true;
    TB_TRY(tb_reach(&check->reach, check->program, check->options, stop_after, error));
    TB_TRY(choose_watched(check, error));
    TB_TRY(tb_command_open(&session, check->program, &check->options, error));
    check->options.device = session.plan->processor == TB_CPU ? TB_DEVICE_CPU : TB_DEVICE_CUDA;
    printf("checking %s on %s (%s, %s)\n", check->program->name, tb_processor_name(session.plan->processor),
           session.device_name, tb_precision_name(session.plan->precision));
    fflush(stdout);
    return tb_session_close(&session, play(check, NOTHING, &session, check->options, &check->plain, error), error);
}

TbStatus tb_command_check(const TbInvocation *invocation, TbError *error) {
    if (tb_has_probes(invocation->program)) return tb_command_probe(invocation, error);
    TbPath folder;
    TB_TRY(tb_folder_temporary(&folder, error));
    Check check = {.program = invocation->program,
                   .options = tb_session_options(&invocation->options),
                   .checkpoint = tb_path("%s/check.safetensors", folder.text)};
    TbStatus status = run_plain(&check, invocation->options.stop_after, error);
    const char *device = check.options.device == TB_DEVICE_CPU ? "cpu" : "cuda";
    json_t *results = json_pack("{sb ss s[] s[]}", "passed", true, "device", device, "checks", "unchecked");
    if (status == TB_OK) report_conditions(&check, results);
    for (size_t i = 0; status == TB_OK && i < sizeof PROPERTIES / sizeof *PROPERTIES; i++)
        if (applies(&check, &PROPERTIES[i])) status = run_property(&check, &PROPERTIES[i], results, error);
    free_outcome(&check.plain);
    free(check.reach.holds);
    free(check.watched);
    tb_folder_remove(folder.text);
    return tb_checks_end(invocation, results, status, error);
}
