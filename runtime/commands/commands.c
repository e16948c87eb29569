/* Chooses a training binary's command, and holds the two short ones. */
#include "commands.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/checkpoint.h>
#include <tabula/host.h>
#include <tabula/main.h>
#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>
#include <tabula/run_files.h>
#include <tabula/settings.h>

#include "base/watch.h"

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

/* Weights mean what their own spec makes of them. An edit can change that, and leave every buffer as it was. */
static TbStatus refuse_other_source(const TbProgram *program, const char *path, TbError *error) {
    TbCheckpoint checkpoint;
    TB_TRY(tb_checkpoint_open(&checkpoint, path, error));
    const char *other = NULL;
    int64_t iteration = tb_checkpoint_iteration(&checkpoint, program);
    for (TbSource source = 0; !other && source < TB_SOURCE_COUNT; source++)
        if (!tb_source_is_own(program, tb_run_folder_of(path).text, source, checkpoint.makers, iteration))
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
    TB_TRY(tb_session_evaluate(session, wanted, result, error));
    return options->gif ? make_gif(session, wanted, options, error) : TB_OK;
}

static void print_evaluation(const TbProgram *program, const TbOptions *options, TbEvaluation result,
                             const double *env_metrics, const char *device) {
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

static TbStatus command_eval(const TbProgram *program, const TbOptions *options, TbError *error) {
    TB_TRY(check_gif_options(program, options, error));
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
    const char *device = tb_processor_name(session.plan->processor);
    TB_TRY(tb_session_close(&session, load_and_evaluate(&session, options, env_metrics, &result, error), error));
    print_evaluation(program, options, result, env_metrics, device);
    return TB_OK;
}

/* It opens no device: `--device cuda` shows the best CUDA plan, and anything else the CPU's. */
static TbStatus command_state(const TbProgram *program, const TbOptions *options, TbError *error) {
    TbCapability ideal = {options->device == TB_DEVICE_CUDA ? TB_CUDA : TB_CPU, INT32_MAX, SIZE_MAX};
    const TbPlan *plan = NULL;
    TB_TRY(tb_plan_choose(program, ideal, (TbPrecision)options->precision, &plan, error));
    tb_print_buffers(stdout, program, plan);
    if (options->json) tb_json_print(json_pack("{so}", "buffers", tb_json_buffers(program, plan)));
    return TB_OK;
}

/* `--ranks 1` keeps the tasks of one launcher apart. */
static TbStatus train_as_rank(const TbInvocation *invocation, int *stopped_by, TbError *error) {
    int64_t wanted = invocation->options.ranks;
    if (wanted != 1) TB_TRY(tb_ranks_join(invocation->program->most_ranks, error));
    if (wanted && wanted != tb_rank().count)
        return TB_ERROR(error, TB_BAD_INPUT, "--ranks is %" PRId64 ", but the launcher started %d", wanted,
                        tb_rank().count);
    return tb_command_train(invocation, stopped_by, error);
}

static const TbCommand TRAIN = {"train", "[key=value...]", TB_TRAIN_SUMMARY, .options = {TB_TRAIN_OPTIONS}};
static const TbCommand EVAL = {"eval", "RUN [key=value...]", TB_EVAL_SUMMARY, .options = {TB_EVAL_OPTIONS}};
static const TbCommand CHECK = {"check", "[key=value...]", TB_CHECK_SUMMARY, .options = {TB_RUN_OPTIONS, "--steps"}};
static const TbCommand STATE = {"state", "", "print the state table", .options = {"--device", "--precision", "--json"}};
static const TbCommand *const COMMANDS[] = {&TRAIN, &EVAL, &CHECK, &STATE, NULL};

static bool launches_ranks(const TbOptions *options) { return options->ranks > 1 && tb_ranks_launched() <= 1; }

static TbStatus run_command(const TbInvocation *invocation, int *stopped_by, TbError *error) {
    const TbCommand *command = invocation->options.command;
    if (command == &TRAIN) return train_as_rank(invocation, stopped_by, error);
    if (command == &EVAL) return command_eval(invocation->program, &invocation->options, error);
    if (command == &CHECK) return tb_command_check(invocation, error);
    return command == &STATE ? command_state(invocation->program, &invocation->options, error) : TB_OK;
}

static TbStatus run_watched(const TbInvocation *invocation, int *stopped_by, TbError *error) {
    TbWatched watched;
    tb_watch_crashes();
    tb_watch_join(&watched);
    tb_watchdog_start();
    TbStatus status = run_command(invocation, stopped_by, error);
    tb_watchdog_end();
    tb_watch_leave(&watched);
    return status;
}

int tb_main(const TbProgram *program, int count, char **arguments) {
    TbInvocation invocation = {.program = program, .command_line = getenv(TB_COMMAND_VARIABLE), .started = tb_now()};
    const char *started = getenv(TB_STARTED_VARIABLE);
    if (started) tb_parse_number(started, &invocation.started);
    char *own_line = tb_command_line(count, arguments);
    if (!invocation.command_line) invocation.command_line = own_line ? own_line : "";

    TbError error;
    int stopped_by = 0, ranks_status = 0;
    TbStatus status = tb_options_parse(&invocation.options, TB_FOR_BINARY, COMMANDS, count, arguments, &error);
    if (status == TB_OK && launches_ranks(&invocation.options)) {
        int ranks = (int)invocation.options.ranks;
        status = tb_check_ranks(ranks, program->most_ranks, &error);
        if (status == TB_OK) status = tb_launch_ranks(ranks, count, arguments, &ranks_status, &error);
    } else if (status == TB_OK) {
        status = run_watched(&invocation, &stopped_by, &error);
    }
    fflush(stdout);
    status = tb_ranks_leave(status, &error);
    tb_options_free(&invocation.options);
    free(own_line);
    return status != TB_OK ? (int)status : stopped_by ? 128 + stopped_by : ranks_status;
}

int tb_main_linked(const TbProgram *tables, const TbProgram *linked, int count, char **arguments) {
    TbProgram program = *tables;
    program.sources = linked->sources;
    program.source_count = linked->source_count;
    program.cuda_files = linked->cuda_files;
    program.cuda_file_count = linked->cuda_file_count;
    program.cpu_features = linked->cpu_features;
    program.backend = linked->backend;
    return tb_main(&program, count, arguments);
}
