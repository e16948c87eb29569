/* The `train` command: start or resume, then iterate, log and save until the run is done or must stop. Every rank runs
 * it, and the lead alone has a folder and prints. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <tabula/backend.h>
#include <tabula/host.h>
#include <tabula/json.h>
#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>
#include <tabula/run_files.h>

#include "base/signals.h"
#include "commands.h"
#include "program/values.h"
#include "progress.h"
#include "run/judge.h"
#include "run/line_stats.h"
#include "run/run_folder.h"
#include "session/session.h"

/* By the clock, a save is due after a minute, or later if saving would otherwise take over 1% of the time. */
static const double LEAST_SECONDS_BETWEEN_SAVES = 60, MOST_SHARE_SAVING = 0.01;

/* Likewise for inspecting the whole state, which is also done before each save. */
static const double LEAST_SECONDS_BETWEEN_INSPECTIONS = 2, MOST_SHARE_INSPECTING = 0.002;

/* Ranks compare their clocks and signals about so often. Iterations may suddenly grow longer, so it is never after very
 * many. */
static const double SECONDS_BETWEEN_LOOKS = 0.002;
enum { MOST_BETWEEN_LOOKS = 32 };

/* A launch cannot be interrupted, so iterations share one only as far as they fit into this. */
static const double MOST_SECONDS_IN_LAUNCH = 3;

/* How quickly iterations have lately gone, as all ranks agree. */
typedef struct {
    int64_t iteration; /* this and `seconds` are as they were at the latest look */
    double seconds;
    int64_t next_look; /* the iterations that are launched before it */
    int64_t most_in_launch;
} Pace;

typedef struct {
    const TbInvocation *invocation;
    TbCompany company;
    TbSession session;
    TbRunFolder folder;
    TbProgress progress;
    TbLineStats stats; /* the lead's */
    TbJudge judge;
    Pace pace;
    int64_t first_iteration, last_iteration, saved_iteration;
    double began, seconds; /* when this process's first iteration began, and the time to the end of its latest */
    double seconds_aside;  /* in scoring since then, which is no part of that time */
    double save_due, seconds_saving;
    double inspection_due;
    int64_t evaluation_due; /* an iteration */
    double seconds_logging; /* in the logs and in showing progress */
    int stop_signal;        /* this and the rest are the same on all ranks */
    bool log_failed;
    bool save_is_due, is_paused;
    bool lacks_score;  /* that --score asks for, since a signal came first */
    bool found_spoilt; /* by an inspection, and no non-finite flag */
} Training;

/* Up to `iteration`, the latest to have been timed. */
static double step_rate(const Training *training, int64_t iteration) {
    int64_t steps = (iteration - training->first_iteration) * training->session.program->steps_per_iteration;
    return steps ? (double)steps / training->seconds : 0;
}

static double run_seconds(const Training *training) { return training->folder.resumed_at.seconds + training->seconds; }

static void end_line(Training *training) {
    int64_t iterations = training->stats.iterations;
    if (iterations == 0) return;
    double began = tb_now();
    TbSample *line = tb_line_stats_end(&training->stats);
    line->rate = step_rate(training, line->iteration);
    tb_log_append(&training->folder.log, line);
    tb_progress_update(&training->progress, line, iterations);
    training->seconds_logging += tb_now() - began;
}

static void flush_log(Training *training) {
    double began = tb_now();
    tb_log_flush(&training->folder.log);
    training->seconds_logging += tb_now() - began;
}

static TbStatus save(Training *training, TbError *error) {
    double began = tb_now();
    bool is_new = training->session.iteration > training->saved_iteration;
    TB_TRY(TB_ON_LEAD(tb_judge_crown(&training->judge, error), error));
    TB_TRY(tb_run_folder_save(&training->folder, &training->session, is_new, error));
    double ended = tb_now();
    training->saved_iteration = training->session.iteration;
    training->seconds_saving += ended - began;
    training->save_due = ended + fmax(LEAST_SECONDS_BETWEEN_SAVES, (ended - began) / MOST_SHARE_SAVING);
    return TB_OK;
}

/* The first iteration from `from` on at which a trial is compared with the others, or else the last. */
static int64_t next_rung(const Training *training, int64_t from) {
    for (int rung = 0; rung < TB_RUNGS && training->invocation->options.scoring == TB_SCORE_RUNGS; rung++) {
        int64_t iteration = tb_rung_iteration(rung, training->session.inputs.iterations);
        if (iteration >= from && iteration < training->last_iteration) return iteration;
    }
    return training->last_iteration;
}

/* The next iteration after which there is a save, whatever the clock says. */
static int64_t next_save(const Training *training) {
    int64_t iteration = training->session.iteration, every = training->folder.every;
    int64_t ahead = next_rung(training, iteration + 1) - iteration;
    return iteration + (every && every - iteration % every < ahead ? every - iteration % every : ahead);
}

static TbStatus write_ahead(Training *training, TbError *error) {
    const TbSession *session = &training->session;
    TbRunFolder *folder = &training->folder;
    double seconds_each = training->seconds / (double)(session->iteration - training->first_iteration);
    double left = seconds_each * (double)(next_save(training) - session->iteration);
    if (!folder->every) left = fmin(left, training->save_due - tb_now());
    return tb_write_ahead(&folder->ahead, session, folder->held.place.text, left, &training->seconds_saving, error);
}

/* A sweep reads a metric's last value at each rung and at the end. So that no clock decides which iterations that is
 * the mean of, those before have a line each, as far back as a line could reach. */
static bool needs_own_line(const Training *training) {
    const TbSession *session = &training->session;
    if (training->invocation->options.scoring != TB_SCORE_LOG) return false;
    int64_t mark = training->last_iteration;
    for (int rung = TB_RUNGS - 1; rung >= 0; rung--) {
        int64_t iteration = tb_rung_iteration(rung, session->inputs.iterations);
        if (iteration >= session->iteration && iteration < mark) mark = iteration;
    }
    return mark - session->iteration <= TB_MOST_IN_LINE;
}

static bool shares_globals(const TbProgram *program) { return program->host_env && program->backend->not_thread_safe; }

/* Environments that share globals would feel those of an evaluation, so their checkpoints wait for the end. */
static TbStatus judge_on_lead(Training *training, TbUrgency urgency, bool is_end, TbError *error) {
    bool waits = shares_globals(training->session.program);
    if (waits && !is_end) return TB_OK;
    TB_TRY(tb_judge_checkpoint(&training->judge, training->session.iteration, urgency, run_seconds(training), error));
    return waits ? tb_judge_earlier(&training->judge, run_seconds(training), error) : TB_OK;
}

/* Of the checkpoint of the session's iteration. One at which a process starts or stops is never passed over. */
static TbStatus judge(Training *training, TbError *error) {
    int64_t iteration = training->session.iteration;
    bool is_last = iteration >= training->last_iteration, is_end = is_last || training->stop_signal;
    TbUrgency urgency = is_end || iteration == training->first_iteration ? TB_IF_CHOICE : TB_IF_TIME;
    if (training->judge.is_exact && iteration >= next_rung(training, iteration))
        urgency = is_last ? TB_ALWAYS : TB_AT_RUNG;
    double began = tb_now();
    TbStatus status = TB_ON_LEAD(judge_on_lead(training, urgency, is_end, error), error);
    if (training->began) training->seconds_aside += tb_now() - began;
    uint64_t signal = training->judge.was_interrupted ? (uint64_t)tb_stop_signal() : 0;
    tb_ranks_largest(&signal, 1);
    if (signal) training->stop_signal = (int)signal;
    training->lacks_score = signal && urgency == TB_ALWAYS;
    return status;
}

/* The first iteration after `done` that the spec's Evaluate follows. */
static int64_t next_evaluation(const TbSession *session, int64_t done) {
    int64_t every = session->program->evaluating.every, left = session->inputs.iterations - done;
    if (!every) return INT64_MAX;
    return done + (every - done % every < left ? every - done % every : left);
}

/* Its figures complete the iteration's line. */
static TbStatus evaluate(Training *training, TbError *error) {
    const TbProgram *program = training->session.program;
    int first = program->evaluating.first_metric;
    double figures[program->metric_count - first], began = tb_now();
    flush_log(training);
    TB_TRY(tb_judge_evaluate(&training->judge, figures, error));
    training->seconds_aside += tb_now() - began;
    for (int i = first; tb_is_lead() && i < program->metric_count; i++)
        tb_line_stats_set(&training->stats, i, figures[i - first]);
    end_line(training);
    training->evaluation_due = next_evaluation(&training->session, training->session.iteration);
    return TB_OK;
}

static TbStatus inspect(Training *training, TbError *error) {
    double began = tb_now();
    TB_TRY(tb_session_inspect(&training->session, error));
    double ended = tb_now();
    training->found_spoilt = training->session.diverged;
    training->inspection_due = ended + fmax(LEAST_SECONDS_BETWEEN_INSPECTIONS, (ended - began) / MOST_SHARE_INSPECTING);
    return TB_OK;
}

/* The mean since the latest look, or 0 if no iteration has ended since. */
static uint64_t nanoseconds_each(const Training *training) {
    int64_t iterations = training->session.iteration - training->pace.iteration;
    return iterations ? 1 + (uint64_t)(1e9 * (training->seconds - training->pace.seconds) / (double)iterations) : 0;
}

static void set_pace(Training *training, double seconds_each) {
    const TbSession *session = &training->session;
    int64_t between = tb_rank().count > 1 ? (int64_t)fmin(SECONDS_BETWEEN_LOOKS / seconds_each, MOST_BETWEEN_LOOKS) : 0;
    training->pace = (Pace){.iteration = session->iteration,
                            .seconds = training->seconds,
                            .next_look = session->iteration + session->pending + between,
                            .most_in_launch = (int64_t)(MOST_SECONDS_IN_LAUNCH / seconds_each)};
}

/* Whether to save or inspect before the next launch. Ranks have their own clocks and signals, so they decide together.
 * The time is that at which the latest iteration ended. */
static bool must_pause(Training *training) {
    enum { SIGNAL, LOG_FAILED, SAVE_DUE, INSPECTION_DUE, NANOSECONDS_EACH, REASONS };
    const TbSession *session = &training->session;
    int64_t launched = session->iteration + session->pending;
    training->save_is_due = training->is_paused = false;
    if (launched < training->pace.next_look) return false;
    bool unsaved = launched > training->saved_iteration;
    double now = training->began + training->seconds_aside + training->seconds;
    uint64_t reasons[REASONS] = {[SIGNAL] = (uint64_t)tb_stop_signal(),
                                 [LOG_FAILED] = training->folder.log.status != TB_OK,
                                 [SAVE_DUE] = !training->folder.every && unsaved && now >= training->save_due,
                                 [INSPECTION_DUE] = unsaved && now >= training->inspection_due,
                                 [NANOSECONDS_EACH] = nanoseconds_each(training)};
    tb_ranks_largest(reasons, REASONS);
    if (reasons[NANOSECONDS_EACH]) set_pace(training, 1e-9 * (double)reasons[NANOSECONDS_EACH]);
    training->stop_signal = (int)reasons[SIGNAL];
    training->log_failed = reasons[LOG_FAILED];
    training->save_is_due = reasons[SIGNAL] || reasons[LOG_FAILED] || reasons[SAVE_DUE];
    return training->is_paused = training->save_is_due || reasons[INSPECTION_DUE];
}

/* Runs up to iteration `target`, or as far as was under way when it had to pause, or until an iteration diverges. */
static TbStatus run_until(Training *training, int64_t target, TbError *error) {
    TbSession *session = &training->session;
    const char *debug_values = training->invocation->options.debug_values;
    for (;;) {
        while (session->iteration + session->pending < target &&
               (debug_values ? session->pending == 0 : tb_session_has_room(session))) {
            bool pauses = must_pause(training);
            int64_t left = target - session->iteration - session->pending, most = training->pace.most_in_launch;
            if (pauses)
                target -= left;
            else if (debug_values)
                TB_TRY(tb_session_launch_dumping(session, debug_values, error));
            else
                TB_TRY(tb_session_launch(session, left < most ? left : most, error));
        }
        if (session->pending == 0) return TB_OK;
        TB_TRY(tb_session_collect(session, error));
        if (session->diverged) return TB_OK;
        training->seconds = tb_now() - training->began - training->seconds_aside;
        if (!tb_is_lead()) continue;
        tb_line_stats_add(&training->stats, session, run_seconds(training));
        if (session->iteration == training->evaluation_due) continue;
        if (tb_line_stats_is_due(&training->stats) || needs_own_line(training)) end_line(training);
        if (session->program->bulk_bytes && session->iteration < target) TB_TRY(write_ahead(training, error));
    }
}

static void take_turn(const Training *training, bool begins) {
    if (training->company.take_turn) training->company.take_turn(training->company.context, begins);
}

/* When the log fails the state is still sound, and a checkpoint may still fit. */
static TbStatus run_and_save(Training *training, TbError *error) {
    TbSession *session = &training->session;
    const TbLog *log = &training->folder.log;
    while (!training->stop_signal && !training->log_failed && session->iteration < training->last_iteration) {
        int64_t target = next_save(training);
        TB_TRY(run_until(training, target < training->evaluation_due ? target : training->evaluation_due, error));
        if (!session->diverged && session->iteration == training->evaluation_due) TB_TRY(evaluate(training, error));
        bool saves = training->save_is_due || session->iteration == target;
        if (saves) end_line(training);
        flush_log(training);
        if (!session->diverged && (saves || training->is_paused)) TB_TRY(inspect(training, error));
        if (session->diverged) return TB_OK;
        if (!saves || session->iteration == training->saved_iteration) continue;
        if (session->iteration == training->last_iteration) take_turn(training, false);
        TB_TRY(save(training, error));
        if (!training->log_failed) TB_TRY(judge(training, error));
    }
    if (log->status != TB_OK) *error = log->failure;
    return tb_ranks_agree(log->status, error);
}

static json_t *summarise(const Training *training, uint64_t hash, const json_t *evaluated) {
    const TbSession *session = &training->session;
    json_t *summary = json_object();
    tb_json_set(summary, "steps", json_integer(session->iteration * session->program->steps_per_iteration));
    tb_json_set(summary, "iterations", json_integer(session->iteration));
    tb_json_set(summary, "sps", tb_json_number(step_rate(training, session->iteration)));
    tb_json_set(summary, "seconds", tb_json_number(run_seconds(training)));
    tb_json_set(summary, "startup_s", tb_json_number(training->began - training->invocation->started));
    tb_json_set(summary, "save_s", tb_json_number(training->seconds_saving));
    tb_json_set(summary, "score_s", tb_json_number(training->judge.seconds));
    tb_json_set(summary, "log_s", tb_json_number(training->seconds_logging));
    tb_json_set(summary, "mean_return", tb_json_number(tb_mean_return(session)));
    const TbProgram *program = session->program;
    for (int i = program->evaluating.first_metric; program->evaluating.every && i < program->metric_count; i++)
        tb_json_set(summary, program->metrics[i].name,
                    tb_json_number(tb_json_number_at(evaluated, program->metrics[i].name)));
    tb_json_set(summary, "device", json_string(tb_processor_name(session->plan->processor)));
    tb_json_set(summary, "device_name", tb_json_text(session->device_name));
    tb_json_set(summary, "arch", json_string(session->arch));
    tb_json_set(summary, "precision", json_string(tb_precision_name(session->plan->precision)));
    tb_json_set(summary, "state_hash", tb_json_hash(hash));
    tb_json_set(summary, "peak_rss_mb", tb_json_number(tb_host_peak_memory() / (1 << 20)));
    tb_json_set(summary, "run", tb_json_text(training->folder.held.name.text));
    if (session->times) tb_json_set(summary, "profile", tb_profile_json(session));
    return summary;
}

static TbStatus report(Training *training, TbError *error) {
    TbSession *session = &training->session;
    uint64_t hash = 0;
    TB_TRY(tb_session_hash(session, &hash, error));
    if (!tb_is_lead()) return TB_OK;
    if (session->times) tb_profile_print(session, session->iteration - training->first_iteration);
    printf("%s after %" PRId64 " steps in %s", session->iteration < session->inputs.iterations ? "stopped" : "done",
           session->iteration * session->program->steps_per_iteration, tb_show_seconds(run_seconds(training)).text);
    double rate = step_rate(training, session->iteration);
    if (rate > 0) printf(" (%s a second)", tb_show_count(rate).text);
    if (!isnan(tb_mean_return(session))) printf(": mean return %.6g", tb_mean_return(session));
    TbEvaluating evaluating = session->program->evaluating;
    json_t *evaluated = evaluating.every ? tb_log_find(&training->folder.log, evaluating.first_metric) : NULL;
    double score = tb_json_number_at(evaluated, TB_EVAL_PREFIX TB_MEAN_RETURN);
    if (!isnan(score)) printf("; the last evaluation gave %.6g", score);
    putchar('\n');
    tb_print_next_steps(training->invocation, session, tb_folder_follow(&training->folder.held));
    if (training->invocation->options.json) tb_json_print(summarise(training, hash, evaluated));
    json_decref(evaluated);
    return TB_OK;
}

static TbStatus prepare_dumps(const TbProgram *program, const char *folder, TbError *error) {
    if (!tb_buffer_with_role(program, TB_ROLE_DUMP))
        fprintf(stderr, "tabula: --debug-values will write nothing: `train` calls no dump, or the binary is from "
                        "`tabula build`, which leaves them out\n");
    return tb_folder_make(folder, error);
}

static TbStatus refuse_shared_globals(const TbProgram *program, TbError *error) {
    if (!shares_globals(program)) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT,
                    "%s:%d: Evaluate would disturb training, since NOT_THREAD_SAFE environments share their globals",
                    tb_file_of_line(program, program->evaluating.module).text, program->evaluating.line);
}

static bool scores_exactly(const TbOptions *options) {
    return options->scoring == TB_SCORE_END || options->scoring == TB_SCORE_RUNGS;
}

/* `changes` is NULL for a run that starts. Nothing is written until the state is known to be usable. */
static TbStatus prepare(Training *training, json_t *changes, TbError *error) {
    const TbInvocation *invocation = training->invocation;
    const TbOptions *options = &invocation->options;
    TbSession *session = &training->session;
    TbRunFolder *folder = &training->folder;
    const char *tuned_for = invocation->program->tuned_for;
    if (tuned_for && strcmp(tuned_for, session->arch) != 0)
        return TB_ERROR(error, TB_BAD_INPUT, "the plan was tuned for %s, and this device is %s; tune again here",
                        tuned_for, session->arch);
    if (session->program->evaluating.every) TB_TRY(refuse_shared_globals(session->program, error));
    if (options->debug_values)
        TB_TRY(TB_ON_LEAD(prepare_dumps(invocation->program, options->debug_values, error), error));
    if (changes)
        TB_TRY(tb_resume(session, folder->found.path.text, options, changes, error));
    else if (options->init)
        TB_TRY(tb_session_load_parameters(session, tb_checkpoint_of(options->init).text, options->init_parts, error));
    if (changes && options->init && tb_is_lead())
        fprintf(stderr, "tabula: the run has begun, so --init has no effect\n");
    training->first_iteration = training->saved_iteration = session->iteration;
    training->last_iteration = session->inputs.iterations;
    if (options->stop_after != TB_UNSET && options->stop_after < training->last_iteration)
        training->last_iteration = options->stop_after;

    TB_TRY(TB_ON_LEAD(tb_run_folder_open(folder, invocation, session, error), error));
    training->judge =
        (TbJudge){session, &folder->held, .is_exact = scores_exactly(options), .seed = options->score_seed};
    TB_TRY(judge(training, error));
    /* The latest checkpoint always has the inputs that the run goes on with, so that it replays what follows. */
    bool unsaved = !changes || json_object_size(changes) > 0;
    if (unsaved || session->iteration < training->last_iteration)
        TB_TRY(TB_ON_LEAD(tb_run_folder_describe(folder, invocation, session, changes, error), error));
    return unsaved ? save(training, error) : TB_OK;
}

static TbStatus train(Training *training, bool resumes, TbError *error) {
    TbSession *session = &training->session;
    TbRunFolder *folder = &training->folder;
    tb_ranks_broadcast(&folder->every, sizeof folder->every);
    json_t *changes = resumes ? json_object() : NULL;
    if (resumes && !changes) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    TbStatus status = prepare(training, changes, error);
    json_decref(changes);
    TB_TRY(status);

    TB_TRY(tb_ranks_agree(tb_line_stats_open(&training->stats, session->program, run_seconds(training), error), error));
    training->evaluation_due = next_evaluation(session, session->iteration);
    training->pace.iteration = session->iteration;
    if (tb_is_lead())
        tb_progress_start(&training->progress, session, training->last_iteration, folder->held.name.text,
                          run_seconds(training));
    take_turn(training, true);
    training->began = tb_now();
    training->save_due = fmax(training->save_due, training->began + LEAST_SECONDS_BETWEEN_SAVES);
    training->inspection_due = training->began + LEAST_SECONDS_BETWEEN_INSPECTIONS;
    status = run_and_save(training, error);
    end_line(training);
    flush_log(training);
    tb_progress_end(&training->progress);
    TbError unkept; /* only a run that has failed has a champion left */
    if (tb_judge_crown(&training->judge, &unkept) != TB_OK) fprintf(stderr, "tabula: %s\n", unkept.message);
    TB_TRY(status);
    if (!session->diverged) return report(training, error);
    TbPath latest = tb_checkpoint_of(tb_folder_follow(&folder->held));
    tb_ranks_broadcast(&latest, sizeof latest); /* ranks that give one message have it printed once */
    return tb_explain_divergence(session, !training->found_spoilt, latest.text, training->saved_iteration, error);
}

TbDeviceChoice tb_training_device(const TbProgram *program, const TbOptions *options) {
    if (!program->tuned_for || options->device != TB_DEVICE_AUTO) return (TbDeviceChoice)options->device;
    return strcmp(program->tuned_for, "cpu") == 0 ? TB_DEVICE_CPU : TB_DEVICE_CUDA;
}

bool tb_needs_scores(const TbProgram *program, const TbOptions *options) {
    return tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD) && (program->evaluating.every || scores_exactly(options));
}

TbStatus tb_command_train(const TbInvocation *invocation, TbCompany company, TbTrained *trained, TbError *error) {
    tb_signals_catch();
    Training training = {.invocation = invocation, .company = company};
    TbSessionOptions wanted = tb_session_options(&invocation->options);
    wanted.device = tb_training_device(invocation->program, &invocation->options);
    wanted.will_evaluate = tb_needs_scores(invocation->program, &invocation->options);
    wanted.grid = company.grid;
    TbStatus status = TB_ON_LEAD(tb_run_folder_claim(&training.folder, invocation, error), error);
    wanted.will_load = *training.folder.found.path.text;
    if (status == TB_OK) tb_ranks_broadcast(&wanted.will_load, sizeof wanted.will_load);
    if (status == TB_OK) status = tb_command_open(&training.session, invocation->program, &wanted, error);
    if (status == TB_OK) {
        status = train(&training, wanted.will_load, error);
        if (training.session.iteration < training.last_iteration || training.lacks_score)
            trained->stopped_by = training.stop_signal;
        int64_t iterations = training.began ? training.session.iteration - training.first_iteration : 0;
        trained->steps = iterations * invocation->program->steps_per_iteration;
        if (!company.take_turn) tb_end_output(&invocation->options);
        status = tb_session_close(&training.session, status, error);
    }
    tb_line_stats_free(&training.stats);
    tb_run_folder_close(&training.folder);
    return status;
}
