/* The `check` command of a program built with probes, which <tabula/probe.h> describes. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/json.h>
#include <tabula/plan.h>
#include <tabula/probe.h>
#include <tabula/settings.h>

#include "commands.h"
#include "conditions.h"

/* A long step suffers from curvature and a short one from rounding, so one of them has to agree. */
static const double STEPS[] = {0.03, 0.003, 0.3, 0.0003};
static const double GRADIENT_TOLERANCE = 0.01;
static const double LOSS_ROUNDING = 1e-6; /* of the loss, or of 1 if it is smaller: its terms may have cancelled */

/* In which memories and optimizers are no longer zero. */
enum { USUAL_ITERATION = 2 };

typedef struct {
    const TbProgram *program;
    TbReach reach;
    TbSession session;
    json_t *results;
    bool lacks_fp32; /* so the gradients are left to another build */
} Probe;

typedef struct {
    double step, predicted, measured, miss, loss;
    bool was_moved;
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

void tb_checks_skip(json_t *results, const char *claim, const char *why) {
    printf("%-4s  NOT CHECKED: %s: %s\n", "--", claim, why);
    fflush(stdout);
    json_array_append_new(json_object_get(results, "unchecked"),
                          json_pack("{so so}", "claim", tb_json_text(claim), "detail", tb_json_text(why)));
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
    *reading = (Reading){step,
                         metric(probe, TB_PROBE_PREDICTED),
                         metric(probe, TB_PROBE_MEASURED),
                         metric(probe, TB_PROBE_MISS),
                         metric(probe, TB_PROBE_LOSS),
                         metric(probe, TB_PROBE_MOVED) > 0};
    return TB_OK;
}

static bool agrees(Reading reading) { return reading.miss < GRADIENT_TOLERANCE * fabs(reading.predicted); }

/* The iterations to probe are the usual one, and one for each condition that does not hold in it. Gives the first after
 * `done`, or 0. */
static int64_t next_probed(const Probe *probe, int64_t done) {
    int64_t next = done < USUAL_ITERATION ? USUAL_ITERATION : 0;
    for (int i = 0; i < probe->program->condition_count; i++) {
        TbHolds holds = probe->reach.holds[i];
        bool repeats_soon = holds.second && holds.second <= holds.first + TB_AFTER_FIRST_HOLD;
        int64_t own = repeats_soon && holds.first != USUAL_ITERATION ? holds.second : holds.first;
        if (own > done && (!next || own < next)) next = own;
    }
    return next;
}

static TbPath gradient_claim(const char *name) {
    return tb_path("the gradient of '%s' matches finite differences", name);
}

/* Sets `*is_probed` if the iteration after `state` takes the parameter's gradient. */
static TbStatus probe_parameter(Probe *probe, const char *state, int setting, const char *name, bool *is_probed,
                                TbError *error) {
    Reading usual = {0};
    TB_TRY(read_at(probe, state, setting, STEPS[0], &usual, error));
    if (!usual.was_moved) return TB_OK;
    *is_probed = true;
    Reading shown = usual;
    for (size_t i = 1; i < sizeof STEPS / sizeof *STEPS && !agrees(shown); i++)
        TB_TRY(read_at(probe, state, setting, STEPS[i], &shown, error));
    if (!agrees(shown)) shown = usual;
    bool faint = !agrees(shown) && isfinite(shown.loss) && shown.miss <= LOSS_ROUNDING * fmax(1, shown.loss);

    char detail[256], when[48] = "";
    if (probe->session.iteration != USUAL_ITERATION)
        snprintf(when, sizeof when, " in iteration %" PRId64, probe->session.iteration);
    snprintf(detail, sizeof detail, "%.5g against %.5g at a step of %g%s%s", shown.predicted / shown.step,
             shown.measured / shown.step, shown.step, when, faint ? ", which is as near as fp32 can tell" : "");
    tb_checks_add(probe->results, gradient_claim(name).text, agrees(shown) || faint, detail);
    return TB_OK;
}

/* `is_probed` is by setting. */
static TbStatus probe_iteration(Probe *probe, int64_t iteration, bool *is_probed, TbError *error) {
    char *state = NULL;
    TB_TRY(tb_session_iterate(&probe->session, iteration - 1 - probe->session.iteration, error));
    TB_TRY(tb_session_snapshot(&probe->session, &state, error));
    TbStatus status = TB_OK;
    for (int i = 0; status == TB_OK && i < probe->program->setting_count; i++) {
        const char *name = after(TB_PROBE_STEP, probe->program->settings[i].name);
        if (name) status = probe_parameter(probe, state, i, name, &is_probed[i], error);
    }
    free(state);
    return status;
}

static TbStatus probe_gradients(Probe *probe, TbError *error) {
    bool is_probed[probe->program->setting_count + 1];
    memset(is_probed, 0, sizeof is_probed);
    for (int64_t iteration = 0; (iteration = next_probed(probe, iteration));)
        TB_TRY(probe_iteration(probe, iteration, is_probed, error));
    for (int i = 0; i < probe->program->setting_count; i++) {
        const char *name = after(TB_PROBE_STEP, probe->program->settings[i].name);
        if (name && !is_probed[i])
            tb_checks_skip(probe->results, gradient_claim(name).text, "no loss that reaches it ran");
    }
    return TB_OK;
}

/* Each is judged in the first probed iteration that makes it. */
static TbStatus probe_claims(Probe *probe, TbError *error) {
    TbSession *session = &probe->session;
    const TbProgram *program = probe->program;
    double tolerance = session->plan->precision == TB_PRECISION_BF16 ? 1e-2 : 1e-5;
    probe->lacks_fp32 = session->plan->processor == TB_CPU && session->plan->precision != TB_PRECISION_FP32;
    const char *unmade[program->metric_count + 1]; /* the words of those that remain */
    int left = 0;
    for (int i = 0; i < program->metric_count; i++)
        left += (unmade[i] = after(TB_PROBE_CLAIM, program->metrics[i].name)) != NULL;
    for (int64_t iteration = 0; left && (iteration = next_probed(probe, iteration));) {
        TB_TRY(tb_session_iterate(session, iteration - session->iteration, error));
        for (int i = 0; i < program->metric_count; i++) {
            if (!unmade[i] || session->terms[i] == 0) continue;
            double total = session->metrics[i] * session->terms[i];
            char detail[128];
            snprintf(detail, sizeof detail, "the error is %.2g, and %g is allowed", total, tolerance);
            tb_checks_add(probe->results, unmade[i], total <= tolerance, detail);
            unmade[i] = NULL;
            left--;
        }
    }
    for (int i = 0; i < program->metric_count; i++)
        if (unmade[i]) tb_checks_skip(probe->results, unmade[i], "what it is about never ran");
    return TB_OK;
}

static TbStatus in_session(Probe *probe, TbSessionOptions options, TbStatus (*work)(Probe *, TbError *),
                           TbError *error) {
    TB_TRY(tb_session_open(&probe->session, probe->program, &options, error));
    return tb_session_close(&probe->session, work(probe, error), error);
}

bool tb_has_probes(const TbProgram *program) { return tb_setting_for(program, TB_PROBE_MARK) != NULL; }

TbStatus tb_command_probe(const TbInvocation *invocation, TbError *error) {
    Probe probe = {.program = invocation->program,
                   .results = json_pack("{sb s[] s[]}", "passed", true, "checks", "unchecked")};
    TbSessionOptions options = tb_session_options(&invocation->options);
    options.warmup = 0;
    options.all_phases = true;
    TbStatus status = tb_reach(&probe.reach, probe.program, options, invocation->options.stop_after, error);
    if (status == TB_OK) status = in_session(&probe, options, probe_claims, error);
    options.precision = TB_PRECISION_FP32;
    if (status == TB_OK && !probe.lacks_fp32) status = in_session(&probe, options, probe_gradients, error);
    free(probe.reach.holds);
    return tb_checks_end(invocation, probe.results, status, error);
}
