/* The `train` command: iterate, log and save until the run is done or a signal asks it to stop. */
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include <tabula/host.h>
#include <tabula/json.h>
#include <tabula/number.h>
#include <tabula/plan.h>

#include "commands.h"
#include "profile.h"
#include "progress.h"
#include "run_folder.h"

/* `timeout` and terminals can deliver one request twice, so only a later repeat means "do not wait". */
enum { INSIST_AFTER_SECONDS = 2 };

static atomic_int stop_signal;
static atomic_long stop_second;

typedef struct {
    const TbInvocation *invocation;
    TbSession session;
    TbRunFolder folder;
    TbProgress progress;
    int64_t first_iteration, last_iteration;
    double began, seconds; /* when the first iteration began, and the time from then to the end of the latest */
} Training;

static void note_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!stop_signal) {
        stop_second = now.tv_sec;
        stop_signal = number;
    } else if (now.tv_sec - stop_second >= INSIST_AFTER_SECONDS) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(number);
    }
}

/* A reader that leaves, or a file size limit, becomes a failed write instead of a lost run. */
static void catch_signals(void) {
    struct sigaction stop = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, ignore = {.sa_handler = SIG_IGN};
    sigfillset(&stop.sa_mask);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

static double step_rate(const Training *training) {
    const TbSession *session = &training->session;
    int64_t steps = (session->iteration - training->first_iteration) * session->program->steps_per_iteration;
    return steps ? (double)steps / training->seconds : 0;
}

/* The log has failed but the state is sound, and a checkpoint may still fit. */
static TbStatus rescue(Training *training, TbStatus cause) {
    TbError ignored;
    if (tb_session_iterate(&training->session, 0, &ignored) == TB_OK)
        tb_run_folder_save(&training->folder, &training->session, false, &ignored);
    return cause;
}

/* Runs up to iteration `target`, or as far as was under way when a signal came. */
static TbStatus run_until(Training *training, int64_t target, TbError *error) {
    TbSession *session = &training->session;
    for (;;) {
        while (!stop_signal && session->iteration + session->pending < target && tb_session_has_room(session))
            TB_TRY(tb_session_launch(session, error));
        if (session->pending == 0) return TB_OK;
        TB_TRY(tb_session_collect(session, error));
        training->seconds = tb_now() - training->began;
        TbStatus logged = tb_run_folder_log(&training->folder, session, training->seconds, step_rate(training), error);
        if (logged != TB_OK) return rescue(training, logged);
        tb_progress_update(&training->progress, session, training->seconds, step_rate(training));
    }
}

static TbStatus run_and_save(Training *training, TbError *error) {
    TbSession *session = &training->session;
    int64_t every = training->invocation->options.checkpoint_every;
    do {
        int64_t ahead = training->last_iteration - session->iteration;
        if (every && every - session->iteration % every < ahead) ahead = every - session->iteration % every;
        TB_TRY(run_until(training, session->iteration + ahead, error));
        bool keep = every && session->iteration > 0 && session->iteration % every == 0;
        TB_TRY(tb_run_folder_save(&training->folder, session, keep, error));
    } while (!stop_signal && session->iteration < training->last_iteration);
    return TB_OK;
}

static json_t *summarise(const Training *training, uint64_t hash) {
    const TbSession *session = &training->session;
    json_t *summary = json_object();
    tb_json_set(summary, "steps", json_integer(session->iteration * session->program->steps_per_iteration));
    tb_json_set(summary, "iterations", json_integer(session->iteration));
    tb_json_set(summary, "sps", tb_json_number(step_rate(training)));
    tb_json_set(summary, "seconds", tb_json_number(training->seconds));
    tb_json_set(summary, "startup_s", tb_json_number(training->began - training->invocation->started));
    tb_json_set(summary, "mean_return", tb_json_number(tb_mean_return(session)));
    tb_json_set(summary, "device", json_string(tb_target_name(session->plan->target)));
    tb_json_set(summary, "device_name", tb_json_text(session->device_name));
    tb_json_set(summary, "precision", json_string(tb_precision_name(session->plan->precision)));
    tb_json_set(summary, "state_hash", tb_json_hash(hash));
    tb_json_set(summary, "peak_rss_mb", tb_json_number(tb_host_peak_memory() / (1 << 20)));
    tb_json_set(summary, "run", tb_json_text(training->folder.path.text));
    if (session->kernel_seconds)
        tb_json_set(summary, "profile", tb_profile_json(session, session->iteration - training->first_iteration));
    return summary;
}

static TbStatus report(Training *training, TbError *error) {
    TbSession *session = &training->session;
    uint64_t hash = 0;
    TB_TRY(tb_session_hash(session, &hash, error));
    if (session->kernel_seconds) tb_profile_print(session, session->iteration - training->first_iteration);
    printf("%s after %" PRId64 " steps in %s (%s a second)",
           session->iteration < session->inputs.iterations ? "stopped" : "done",
           session->iteration * session->program->steps_per_iteration, tb_show_seconds(training->seconds).text,
           tb_show_count(step_rate(training)).text);
    if (!isnan(tb_mean_return(session))) printf(": mean return %.6g", tb_mean_return(session));
    printf("\nsaved %s/latest.safetensors\n", training->folder.path.text);
    if (training->invocation->options.json) tb_json_print(summarise(training, hash));
    return TB_OK;
}

static TbStatus train(Training *training, TbError *error) {
    const TbOptions *options = &training->invocation->options;
    TbSession *session = &training->session;
    catch_signals();
    TB_TRY(tb_run_folder_open(&training->folder, options->out, session, training->invocation->command_line, error));
    training->first_iteration = session->iteration;
    training->last_iteration = session->inputs.iterations;
    if (options->stop_after != TB_UNSET && options->stop_after < training->last_iteration)
        training->last_iteration = options->stop_after;
    training->progress = tb_progress_start(session, training->last_iteration, training->folder.path.text);
    training->began = tb_now();
    TbStatus status = run_and_save(training, error);
    tb_progress_end(&training->progress);
    return status == TB_OK ? report(training, error) : status;
}

TbStatus tb_command_train(const TbInvocation *invocation, int *stopped_by, TbError *error) {
    if (invocation->options.out) TB_TRY(tb_run_folder_check(invocation->options.out, invocation->program, error));
    Training training = {.invocation = invocation};
    TbSessionOptions wanted = tb_session_options(&invocation->options);
    TB_TRY(tb_command_open(&training.session, invocation->program, &wanted, error));
    TbStatus status = train(&training, error);
    if (training.session.iteration < training.last_iteration) *stopped_by = stop_signal;
    tb_run_folder_close(&training.folder);
    return tb_session_close(&training.session, status, error);
}
