/* The `check` command: runs the program many ways that must agree to the bit, and names what differs.
 *
 * Every trial is 2 * HALF iterations with one thing changed, and is compared with a plain run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include <tabula/files.h>
#include <tabula/plan.h>
#include <tabula/probe.h>

#include "commands.h"
#include "session/bulk.h"

enum { HALF = 2, EVALUATED_STEPS = 256 };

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
    {"graphs on and off give the same state", .cuda_only = true, .trials = {{"the other way", .flip_graphs = true}}},
    {"1, 2 and 5 threads give the same state", .cpu_only = true,
     .trials = {{"1 thread", .threads = 1}, {"2 threads", .threads = 2}, {"5 threads", .threads = 5}}},
    {"NaN in all scratch between iterations changes nothing", .trials = {{"NaN in scratch", .between = POISON}}},
    {"evaluating between iterations changes nothing", .trials = {{"evaluation", .between = EVALUATE}}},
    {"saving between iterations changes nothing", .trials = {{"saving", .between = SAVE}}},
    {"N iterations, a restart from the checkpoint and N more equal 2N", .trials = {{"a restart", .between = RESTART}}},
};

typedef struct {
    uint64_t *buffer_hashes;       /* at the end, of those that are state */
    double *metrics;               /* [iterations, metrics] */
    uint64_t hashes[2 * HALF + 1]; /* of the state, by iterations done */
    uint64_t warmed_hash;
} Outcome;

typedef struct {
    const TbProgram *program;
    TbSessionOptions options;
    TbPath checkpoint;
    Outcome plain;
} Check;

static void free_outcome(Outcome *outcome) {
    free(outcome->buffer_hashes);
    free(outcome->metrics);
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
    case RESTART: return session->iteration == HALF ? restart(check, session, options, error) : TB_OK;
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
    outcome->metrics = calloc(2 * HALF * metric_count + 1, sizeof(double));
    outcome->buffer_hashes = calloc((size_t)check->program->buffer_count, sizeof(uint64_t));
    if (!outcome->metrics || !outcome->buffer_hashes) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    outcome->warmed_hash = session->warmed_hash;
    TB_TRY(tb_session_hash(session, &outcome->hashes[0], error));
    for (int i = 0; i < 2 * HALF; i++) {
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
    for (int i = 0; i <= 2 * HALF; i++)
        if (outcome->hashes[i] != plain->hashes[i])
            return TB_ERROR(error, TB_CHECK_FAILED, "the state after %d iterations differs with %s", i, trial->label);
    for (int i = 0; i < 2 * HALF * program->metric_count; i++) {
        double got = outcome->metrics[i], expected = plain->metrics[i];
        if (got != expected && !(isnan(got) && isnan(expected)))
            return TB_ERROR(error, TB_CHECK_FAILED, "the metric '%s' is %.9g, not %.9g, with %s",
                            program->metrics[i % program->metric_count].name, got, expected, trial->label);
    }
    /* A warmup that did nothing would pass everything above. On the host, it plays without the environments. */
    bool real = trial->warmup > 2 * HALF || program->host_env || outcome->warmed_hash == plain->hashes[trial->warmup];
    if (trial->warmup > 0 && (!real || outcome->warmed_hash == plain->hashes[0]))
        return TB_ERROR(error, TB_CHECK_FAILED, "%s did not change the state as training does", trial->label);
    return TB_OK;
}

static TbStatus run_trial(const Check *check, const Trial *trial, TbError *error) {
    TbSessionOptions options = check->options;
    options.warmup = trial->warmup;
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

static TbStatus run_plain(Check *check, TbError *error) {
    TbSession session;
    check->options.warmup = 0;
    check->options.all_phases = true;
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
    TbStatus status = run_plain(&check, error);
    const char *device = check.options.device == TB_DEVICE_CPU ? "cpu" : "cuda";
    json_t *results = json_pack("{sb ss s[]}", "passed", true, "device", device, "checks");
    for (size_t i = 0; status == TB_OK && i < sizeof PROPERTIES / sizeof *PROPERTIES; i++)
        if (applies(&check, &PROPERTIES[i])) status = run_property(&check, &PROPERTIES[i], results, error);
    free_outcome(&check.plain);
    tb_folder_remove(folder.text);
    return tb_checks_end(invocation, results, status, error);
}
