/* The `check` command of a program built with probes, which <tabula/probe.h> describes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/json.h>
#include <tabula/plan.h>
#include <tabula/probe.h>
#include <tabula/settings.h>

#include "commands.h"

/* A long step suffers from curvature and a short one from rounding, so one of them has to agree. */
static const double STEPS[] = {0.03, 0.003, 0.3, 0.0003};
static const double GRADIENT_TOLERANCE = 0.01;
static const double LOSS_ROUNDING = 1e-6; /* of the loss, or of 1 if it is smaller: its terms may have cancelled */

typedef struct {
    const TbProgram *program;
    TbSession session;
    json_t *results;
    bool lacks_fp32; /* so the gradients are left to another build */
} Probe;

typedef struct {
    double step, predicted, measured, miss, loss;
} Reading;

static const char *after(const char *prefix, const char *name) {
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

void tb_checks_add(json_t *results, const char *claim, bool passed, const char *detail) {
    printf("%-4s  %s%s%s\n", passed ? "ok" : "FAIL", claim, *detail ? ": " : "", detail);
    fflush(stdout);
    json_t *check =
        json_pack("{so sb so}", "claim", tb_json_text(claim), "passed", passed, "detail", tb_json_text(detail));
    json_array_append_new(json_object_get(results, "checks"), check);
    if (!passed) json_object_set_new(results, "passed", json_false());
}

TbStatus tb_checks_end(const TbInvocation *invocation, json_t *results, TbStatus status, TbError *error) {
    const json_t *checks = json_object_get(results, "checks");
    int failed = 0;
    for (size_t i = 0; i < json_array_size(checks); i++)
        failed += json_is_false(json_object_get(json_array_get(checks, i), "passed"));
    if (status == TB_OK && invocation->options.json) tb_json_print(json_incref(results));
    json_decref(results);
    if (status == TB_OK && !checks) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    return status == TB_OK && failed ? TB_ERROR(error, TB_CHECK_FAILED, "%d of the checks failed", failed) : status;
}

static double metric(const Probe *probe, const char *name) {
    int index = tb_metric_index(probe->program, name);
    return index < 0 ? NAN : probe->session.metrics[index];
}

static TbStatus read_at(Probe *probe, const char *state, int setting, double step, Reading *reading, TbError *error) {
    TbSession *session = &probe->session;
    session->inputs.settings[setting] = step;
    TB_TRY(tb_session_write_inputs(session, error));
    session->inputs.settings[setting] = 0;
    TB_TRY(tb_session_restore(session, state, error));
    TB_TRY(tb_session_iterate(session, 1, error));
    *reading = (Reading){step, metric(probe, TB_PROBE_PREDICTED), metric(probe, TB_PROBE_MEASURED),
                         metric(probe, TB_PROBE_MISS), metric(probe, TB_PROBE_LOSS)};
    return TB_OK;
}

static bool agrees(Reading reading) { return reading.miss < GRADIENT_TOLERANCE * fabs(reading.predicted); }

static TbStatus probe_parameter(Probe *probe, const char *state, int setting, const char *name, TbError *error) {
    Reading usual = {0};
    TB_TRY(read_at(probe, state, setting, STEPS[0], &usual, error));
    Reading shown = usual;
    for (size_t i = 1; i < sizeof STEPS / sizeof *STEPS && !agrees(shown); i++)
        TB_TRY(read_at(probe, state, setting, STEPS[i], &shown, error));
    if (!agrees(shown)) shown = usual;
    bool faint = !agrees(shown) && isfinite(shown.loss) && shown.miss <= LOSS_ROUNDING * fmax(1, shown.loss);

    char claim[1024], detail[256];
    snprintf(claim, sizeof claim, "the gradient of '%s' matches finite differences", name);
    snprintf(detail, sizeof detail, "%.5g against %.5g at a step of %g%s", shown.predicted / shown.step,
             shown.measured / shown.step, shown.step, faint ? ", which is as near as fp32 can tell" : "");
    tb_checks_add(probe->results, claim, agrees(shown) || faint, detail);
    return TB_OK;
}

/* From the second iteration, in which memories and optimizers are no longer zero. */
static TbStatus probe_gradients(Probe *probe, TbError *error) {
    char *state = NULL;
    TB_TRY(tb_session_iterate(&probe->session, 1, error));
    TB_TRY(tb_session_snapshot(&probe->session, &state, error));
    TbStatus status = TB_OK;
    for (int i = 0; status == TB_OK && i < probe->program->setting_count; i++) {
        const char *name = after(TB_PROBE_STEP, probe->program->settings[i].name);
        if (name) status = probe_parameter(probe, state, i, name, error);
    }
    free(state);
    return status;
}

static TbStatus probe_claims(Probe *probe, TbError *error) {
    TbSession *session = &probe->session;
    double tolerance = session->plan->precision == TB_PRECISION_BF16 ? 1e-2 : 1e-5;
    probe->lacks_fp32 = session->plan->processor == TB_CPU && session->plan->precision != TB_PRECISION_FP32;
    TB_TRY(tb_session_iterate(session, 2, error));
    for (int i = 0; i < probe->program->metric_count; i++) {
        const TbMetric *claim = &probe->program->metrics[i];
        const char *words = after(TB_PROBE_CLAIM, claim->name);
        double total = session->metrics[i] * (double)claim->count;
        char detail[128];
        snprintf(detail, sizeof detail, "the error is %.2g, and %g is allowed", total, tolerance);
        if (words) tb_checks_add(probe->results, words, total <= tolerance, detail);
    }
    return TB_OK;
}

static TbStatus in_session(Probe *probe, TbSessionOptions options, TbStatus (*work)(Probe *, TbError *),
                           TbError *error) {
    options.warmup = 0;
    options.all_phases = true;
    TB_TRY(tb_session_open(&probe->session, probe->program, &options, error));
    return tb_session_close(&probe->session, work(probe, error), error);
}

bool tb_has_probes(const TbProgram *program) { return tb_setting_for(program, TB_PROBE_MARK) != NULL; }

TbStatus tb_command_probe(const TbInvocation *invocation, TbError *error) {
    Probe probe = {.program = invocation->program, .results = json_pack("{sb s[]}", "passed", true, "checks")};
    TbSessionOptions options = tb_session_options(&invocation->options);
    TbStatus status = in_session(&probe, options, probe_claims, error);
    options.precision = TB_PRECISION_FP32;
    if (status == TB_OK && !probe.lacks_fp32) status = in_session(&probe, options, probe_gradients, error);
    return tb_checks_end(invocation, probe.results, status, error);
}
