/* Reconciles a command line with the run that it continues. */
#include "run_folder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/ranks.h>
#include <tabula/settings.h>

/* It releases both values. */
static void note_change(json_t *changes, const char *name, json_t *old, json_t *new) {
    tb_json_set(changes, name, json_pack("[oo]", old, new));
}

static TbStatus change_length(TbSession *session, int64_t steps, json_t *changes, TbError *error) {
    int64_t iterations = 0, each = session->program->steps_per_iteration, before = session->inputs.iterations;
    TB_TRY(tb_settings_iterations(session->program, session->inputs.settings, steps, &iterations, error));
    if (iterations == before) return TB_OK;
    if (iterations < session->iteration)
        return TB_ERROR(error, TB_BAD_INPUT, "this run has done %" PRId64 " steps, so it cannot end after %" PRId64,
                        session->iteration * each, iterations * each);
    session->inputs.iterations = iterations;
    note_change(changes, "--steps", json_integer(before * each), json_integer(iterations * each));
    if (tb_is_lead())
        fprintf(stderr, "tabula: the run now has %" PRId64 " steps, not %" PRId64 ", and its schedules span them\n",
                iterations * each, before * each);
    return TB_OK;
}

static TbStatus change_inputs(TbSession *session, const TbOptions *options, const double *saved, json_t *changes,
                              TbError *error) {
    const TbProgram *program = session->program;
    double *values = session->inputs.settings;
    TB_TRY(tb_settings_override(program, options->overrides, options->override_count, values, error));
    TB_TRY(tb_settings_check(program, values, error));
    int sets_steps = program->steps_setting;
    if (options->steps || (sets_steps >= 0 && values[sets_steps] != saved[sets_steps]))
        TB_TRY(change_length(session, options->steps, changes, error));
    for (int i = 0; i < program->setting_count; i++) {
        if (values[i] == saved[i] || program->settings[i].buffer < 0) continue;
        note_change(changes, program->settings[i].name, tb_json_number(saved[i]), tb_json_number(values[i]));
        if (tb_is_lead())
            fprintf(stderr, "tabula: %s is now %s, not %s\n", program->settings[i].name, tb_show_exact(values[i]).text,
                    tb_show_exact(saved[i]).text);
    }
    return tb_session_write_inputs(session, error);
}

TbStatus tb_resume(TbSession *session, const char *checkpoint, const TbOptions *options, json_t *changes,
                   TbError *error) {
    TB_TRY(tb_session_load(session, checkpoint, error));
    if (options->seed != TB_UNSET && options->seed != session->inputs.seed)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "this run has the seed %" PRId64 ", not %" PRId64 "; --init starts another from its parameters",
                        session->inputs.seed, options->seed);
    if (tb_loses_episodes(session->program, session->iteration) && tb_is_lead())
        fprintf(stderr, "tabula: the environment cannot save its state, so its episodes restart and their memory is "
                        "cleared; from here the run differs from an unbroken one\n");
    size_t bytes = sizeof(double) * (size_t)session->program->setting_count;
    double *saved = malloc(bytes + 1);
    if (!saved) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    memcpy(saved, session->inputs.settings, bytes);
    TbStatus status = change_inputs(session, options, saved, changes, error);
    free(saved);
    return status;
}
