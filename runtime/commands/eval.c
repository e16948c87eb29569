/* The `eval` command: loads a checkpoint, plays it, and may record or draw it. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <tabula/backend.h>
#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/run_files.h>

#include "commands.h"
#include "session/transitions.h"

static TbStatus check_gif_options(const TbProgram *program, const TbOptions *options, TbError *error) {
    if (!options->gif && (options->gif_episodes || options->gif_frames || options->gif_fps))
        return TB_ERROR(error, TB_BAD_INPUT, "--gif-episodes, --gif-frames and --gif-fps need --gif, to name the file");
    if (!options->gif || (program->backend && program->backend->draws)) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT,
                    "--gif needs a picture, and this environment has none. A header gets one from PICTURE and env_draw "
                    "(see docs/environments.md), which can be added to a run folder's env.h without training again");
}

/* It comes after the evaluation, and speaks on stderr, so that it can change no result. */
static TbStatus make_gif(TbSession *session, TbEvaluationOptions wanted, const TbOptions *options, TbError *error) {
    enum { USUAL_EPISODES = 3, USUAL_FRAMES = 10000 };
    TbRecording recording = {.most_episodes = options->gif_episodes ? options->gif_episodes : USUAL_EPISODES,
                             .most_frames = options->gif_frames ? options->gif_frames : USUAL_FRAMES,
                             .rate = (int)options->gif_fps};
    TbStatus status = tb_session_record(session, wanted, &recording, error);
    if (status == TB_OK) status = tb_recording_save(&recording, options->gif, error);
    if (status == TB_OK) {
        char whole[48];
        snprintf(whole, sizeof whole, "%" PRId64 " episode%s", recording.episodes, recording.episodes == 1 ? "" : "s");
        fprintf(stderr, "tabula: wrote %s: %s in %" PRId64 " frame%s, %s%s\n", options->gif,
                recording.episodes ? whole : "the start of an episode", recording.frames,
                recording.frames == 1 ? "" : "s", tb_show_bytes((double)recording.bytes).text,
                recording.episodes < recording.most_episodes ? "; raise --gif-frames for more" : "");
    }
    tb_recording_free(&recording);
    return status;
}

static TbStatus check_record_option(const TbProgram *program, const TbOptions *options, TbError *error) {
    if (!options->record) return TB_OK;
    if (tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD) && !tb_buffer_with_role(program, TB_ROLE_EVAL_RECORD))
        return TB_ERROR(error, TB_BAD_INPUT,
                        "this binary is for training; `tabula eval --record` builds one that records");
    if (tb_is_folder(options->record))
        return TB_ERROR(error, TB_BAD_INPUT, "%s is a folder, and --record needs a file", options->record);
    if (options->gif && strcmp(options->gif, options->record) == 0)
        return TB_ERROR(error, TB_BAD_INPUT, "--gif and --record need a file each");
    return tb_output_check(options->record, error);
}

/* The file is written only once every episode has ended. */
static TbStatus evaluate_and_record(TbSession *session, TbEvaluationOptions wanted, const char *path,
                                    TbEvaluation *result, TbError *error) {
    int64_t rows = 0;
    size_t bytes = 0;
    TbStatus status = tb_transitions_open(&wanted.transitions, session->program, error);
    if (status == TB_OK) status = tb_session_evaluate(session, wanted, result, error);
    if (status == TB_OK && result->only_logged)
        status = TB_ERROR(error, TB_BAD_INPUT,
                          "--record writes whole episodes, and this environment sets no flag where one ends");
    if (status == TB_OK) status = tb_transitions_write(wanted.transitions, path, &rows, &bytes, error);
    if (status == TB_OK)
        fprintf(stderr, "tabula: wrote %s: %" PRId64 " steps, %s\n", path, rows, tb_show_bytes((double)bytes).text);
    tb_transitions_free(wanted.transitions);
    return status;
}

/* Weights mean what their own spec makes of them. An edit can change that, and leave every buffer as it was. */
static TbStatus refuse_other_source(const TbProgram *program, const char *path, TbError *error) {
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, path, error));
    const char *other = NULL;
    int64_t iteration = tb_checkpoint_iteration(&checkpoint, program);
    for (TbSource source = 0; !other && source < TB_SOURCE_COUNT; source++)
        if (!(source == TB_SOURCE_ENV && program->has_changed_env) &&
            !tb_source_is_own(program, tb_run_folder_of(path).text, source, checkpoint.makers, iteration))
            other = tb_source_name(source);
    tb_checkpoint_close(&checkpoint);
    if (!other) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT,
                    "%s was made by another %s than this binary's; `tabula eval` plays it with its own", path, other);
}

static TbStatus load_and_evaluate(TbSession *session, const TbOptions *options, double *env_metrics,
                                  TbEvaluation *result, TbError *error) {
    if (options->greedy && session->program->lacks_mode)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "--greedy takes the likeliest action, but the policy's distribution has no `mode` method");
    TB_TRY(tb_session_load(session, tb_checkpoint_of(options->operand).text, error));
    TB_TRY(refuse_other_source(session->program, tb_checkpoint_of(options->operand).text, error));
    if (options->seed != TB_UNSET) session->inputs.seed = options->seed;
    TB_TRY(tb_settings_override(session->program, options->overrides, options->override_count, session->inputs.settings,
                                error));
    TB_TRY(tb_session_write_inputs(session, error));
    TbEvaluationOptions wanted = {.episodes = options->episodes,
                                  .greedy = options->greedy,
                                  .max_length = options->max_length,
                                  .env_metrics = env_metrics};
    if (options->versus) wanted.versus = strcmp(options->versus, "random") == 0 ? TB_VERSUS_RANDOM : TB_VERSUS_RIVAL;
    if (wanted.versus == TB_VERSUS_RIVAL)
        TB_TRY(tb_session_load_rival(session, tb_checkpoint_of(options->versus).text, error));
    TB_TRY(options->record ? evaluate_and_record(session, wanted, options->record, result, error)
                           : tb_session_evaluate(session, wanted, result, error));
    return options->gif ? make_gif(session, wanted, options, error) : TB_OK;
}

static void print_evaluation(const TbProgram *program, const TbOptions *options, TbEvaluation result,
                             const double *env_metrics, const TbPlan *plan) {
    const char *device = tb_processor_name(plan->processor);
    printf("%" PRId64 " episodes on %s: ", result.episodes, device);
    if (result.only_logged)
        puts("the environment logged them and set no terminal flag, so there are no returns");
    else
        printf("mean return %.6g, deviation %.4g, mean length %.6g\n", result.mean_return, result.std_return,
               result.mean_length);
    double loss_rate = 1 - result.win_rate - result.draw_rate;
    if (options->versus)
        printf("against %s: won %.1f%%, drew %.1f%%, lost %.1f%%\n", options->versus, 100 * result.win_rate,
               100 * result.draw_rate, 100 * loss_rate);
    json_t *summary = json_pack("{sI so so so ss}", "episodes", (json_int_t)result.episodes, "mean_return",
                                tb_json_number(result.mean_return), "std_return", tb_json_number(result.std_return),
                                "mean_length", tb_json_number(result.mean_length), "device", device);
    tb_json_set(summary, "precision", json_string(tb_precision_name(plan->precision)));
    if (options->versus) {
        tb_json_set(summary, "win_rate", tb_json_number(result.win_rate));
        tb_json_set(summary, "draw_rate", tb_json_number(result.draw_rate));
    }
    for (int i = 0; i < program->env_metric_count; i++) {
        tb_json_set(summary, tb_path("env/%s", program->env_metrics[i]).text, tb_json_number(env_metrics[i]));
        if (!isnan(env_metrics[i])) printf("env/%s %.6g\n", program->env_metrics[i], env_metrics[i]);
    }
    if (options->json) tb_json_print(json_incref(summary));
    json_decref(summary);
}

TbStatus tb_command_eval(const TbProgram *program, const TbOptions *options, TbError *error) {
    TB_TRY(check_gif_options(program, options, error));
    TB_TRY(check_record_option(program, options, error));
    if (options->gif) TB_TRY(tb_output_check(options->gif, error));
    TbSessionOptions wanted = tb_session_options(options);
    wanted.steps = 1; /* the checkpoint has the run's real length */
    wanted.only_evaluates = true;
    if (options->warmup == TB_UNSET) wanted.warmup = 0;
    TbSession session;
    TbEvaluation result = {0};
    double env_metrics[program->env_metric_count + 1];
    memset(env_metrics, 0, sizeof env_metrics);
    TB_TRY(tb_command_open(&session, program, &wanted, error));
    const TbPlan *plan = session.plan; /* the program's, so it outlasts the session */
    TB_TRY(tb_session_close(&session, load_and_evaluate(&session, options, env_metrics, &result, error), error));
    print_evaluation(program, options, result, env_metrics, plan);
    return TB_OK;
}
