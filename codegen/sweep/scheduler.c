/* Keeps every slot busy: starts trials, watches them, stops the poor and the late, and records how each one ended. */
#include <math.h>
#include <signal.h>
#include <sys/wait.h>

#include <tabula/host.h>
#include <tabula/json.h>
#include <tabula/number.h>

#include "search.h"
#include "worker.h"

static const double SECONDS_BETWEEN_LOOKS = 0.05;
static const double SECONDS_TO_SAVE = 10;       /* from asking a trial to stop, to killing it */
static const double SECONDS_FOR_OWN_SIGNAL = 1; /* a cluster signals every process of a job, in no promised order */

typedef struct {
    TbTrial *trial; /* NULL while the slot is free */
    TbSlot slot;
    TbWorker worker;
    TbCurve curve;
    double began, asked_at; /* the second is 0 until it is asked to stop */
    int rungs_passed;
    bool poor; /* at the rung after those */
    bool late;
} Job;

typedef struct {
    TbStudy *study;
    Job *jobs;
    int job_count;
    int stopped_by;
    double stopped_at;
    bool insisted;
} Scheduler;

static void await_signal(Scheduler *scheduler, const sigset_t *signals, double seconds) {
    int number = sigtimedwait(signals, NULL, &(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)});
    if (number <= 0 || number == SIGCHLD) return;
    if (scheduler->stopped_by) {
        scheduler->insisted |= number != SIGHUP && tb_now() - scheduler->stopped_at >= TB_INSIST_AFTER_SECONDS;
        return;
    }
    scheduler->stopped_by = number;
    scheduler->stopped_at = tb_now();
}

/* A pruned trial ranks below any that got further. */
static TbObservation observe(const TbStudy *study, const TbTrial *trial) {
    int stage = trial->status == TB_TRIAL_OK ? TB_RUNGS + 1 : trial->status == TB_TRIAL_PRUNED ? trial->rung_count : 0;
    return (TbObservation){trial->point, stage, tb_merit(study, trial->result.value)};
}

/* Running a point again with the same seed would give the same bits. */
static TbTrial *propose(TbStudy *study) {
    int count = study->trials.count;
    TbObservation *history = TB_NEW(TbObservation, count + 1);
    for (int i = 0; i < count; i++) history[i] = observe(study, study->trials.items[i]);
    uint64_t seed = (uint64_t)tb_seed_of(study->options);
    TbTrial *trial = TB_NEW(TbTrial, 1);
    trial->point = tb_search_next(study->space, seed, history, count);
    trial->seed = (int64_t)((seed + (uint64_t)tb_times_tried(study->space, trial->point, history, count)) & INT64_MAX);
    for (trial->number = count + 1; tb_trial_numbered(study, trial->number);) trial->number--;
    TB_PUSH(study->trials, trial);
    return trial;
}

static TbTrial *next_trial(TbStudy *study) {
    TB_EACH(trial, study->trials)
        if (trial->status == TB_TRIAL_WAITING) return trial;
    return !study->pause_at && study->trials.count < study->wanted ? propose(study) : NULL;
}

static void start(TbStudy *study, Job *job, TbTrial *trial) {
    tb_trial_begin(study, trial);
    trial->status = TB_TRIAL_RUNNING;
    *job = (Job){.trial = trial,
                 .slot = job->slot,
                 .worker = tb_worker_start(study, trial, job->slot),
                 .curve =
                     tb_curve_start(tb_trial_place(study, trial), study->metric, study->is_played, study->is_evaluated),
                 .began = tb_now()};
}

static bool prunes(const TbStudy *study) { return study->space.count && !study->options->no_prune && !study->pause_at; }

/* A trial is judged by its score at each rung, however far it has run by then, so that timing decides nothing. */
static void judge(const TbStudy *study, Job *job) {
    while (prunes(study) && !job->poor && job->rungs_passed < job->curve.rung_count) {
        int rung = job->rungs_passed, count = 0;
        double *others = TB_NEW(double, study->trials.count);
        TB_EACH(other, study->trials)
            if (observe(study, other).stage > 0 && other->rung_count > rung)
                others[count++] = tb_merit(study, other->rungs[rung]);
        job->poor = tb_is_poor(tb_merit(study, job->curve.rungs[rung].value), others, count);
        job->rungs_passed += !job->poor;
    }
}

static void watch(const Scheduler *scheduler, Job *job) {
    if (prunes(scheduler->study) && !job->poor && job->rungs_passed < TB_RUNGS) {
        tb_curve_advance(&job->curve);
        judge(scheduler->study, job);
    }
    double now = tb_now(), limit = scheduler->study->options->trial_timeout;
    if (!job->asked_at && (job->poor || scheduler->stopped_by)) {
        job->asked_at = now;
        tb_worker_stop(&job->worker);
    }
    bool overdue = limit && now - job->began >= limit;
    job->late |= overdue && !job->asked_at;
    if (overdue || scheduler->insisted || (job->asked_at && now - job->asked_at >= SECONDS_TO_SAVE))
        tb_worker_kill(&job->worker);
}

/* The signal that ended the worker, whether or not it saved first; or 0. */
static int ending_signal(const TbWorker *worker) {
    if (WIFSIGNALED(worker->status)) return WTERMSIG(worker->status);
    return WEXITSTATUS(worker->status) > 128 ? WEXITSTATUS(worker->status) - 128 : 0;
}

static void fail(TbTrial *trial, const char *reason) {
    trial->status = TB_TRIAL_FAILED;
    trial->result.value = NAN;
    trial->reason = reason;
}

static void prune(const TbStudy *study, const Job *job) {
    TbTrial *trial = job->trial;
    trial->status = TB_TRIAL_PRUNED;
    trial->rung_count = job->rungs_passed + 1;
    trial->result = job->curve.rungs[job->rungs_passed];
    trial->reason = tb_format("its %s was worse than the median %.0f%% of the way through", study->metric,
                              100 * tb_rung_share(job->rungs_passed));
}

/* Seeds of a spec that logs no return are still worth running. */
static void succeed(const TbStudy *study, const Job *job) {
    TbTrial *trial = job->trial;
    json_t *summary = tb_worker_summary(&job->worker);
    const char *hash = tb_json_text_at(summary, "state_hash");
    const char *device = tb_json_text_at(summary, "device");
    trial->result.value = tb_curve_score(&job->curve);
    if (isnan(trial->result.value) && study->space.count) {
        fail(trial, tb_format("no score: %s was NaN, infinite or without a value at the end", study->metric));
    } else {
        trial->status = TB_TRIAL_OK;
        trial->state_hash = hash ? tb_format("%s", hash) : NULL;
        trial->device = device ? tb_format("%s", device) : NULL;
    }
    json_decref(summary);
}

static void conclude(Scheduler *scheduler, Job *job) {
    const TbStudy *study = scheduler->study;
    TbTrial *trial = job->trial;
    sigset_t requests = tb_stop_requests();
    int number = ending_signal(&job->worker);
    bool on_request = number && sigismember(&requests, number) == 1, finished = job->worker.status == 0;
    if (on_request && !job->asked_at && !scheduler->stopped_by)
        await_signal(scheduler, &requests, SECONDS_FOR_OWN_SIGNAL);
    bool stopped = (on_request || number == SIGKILL) && !job->late && (job->asked_at || scheduler->stopped_by);

    /* Afresh, since a resumed run rewrites lines. */
    job->curve = tb_curve_start(job->curve.folder, study->metric, study->is_played, study->is_evaluated);
    tb_curve_advance(&job->curve);
    job->poor &= job->rungs_passed < job->curve.rung_count; /* the verdict may be from a line that it then took back */
    judge(study, job);
    trial->result = job->curve.latest;
    trial->rung_count = job->curve.rung_count;
    for (int i = 0; i < trial->rung_count; i++) trial->rungs[i] = job->curve.rungs[i].value;
    trial->wall_seconds = round((tb_now() - job->began) * 1000) / 1000;

    if (job->poor && (finished || stopped))
        prune(study, job);
    else if (finished)
        succeed(study, job);
    else if (stopped)
        trial->status = TB_TRIAL_WAITING;
    else if (job->late)
        fail(trial, tb_format("timeout: still running after %s s", tb_show_exact(study->options->trial_timeout).text));
    else
        fail(trial, tb_worker_failure(&job->worker, study->spec));
    job->trial = NULL;
    if (!tb_trial_ended(trial) || study->pause_at) return;
    tb_trial_record(study, trial);
    tb_study_drop_bulk(study);
    tb_report_trial(study, trial);
}

/* Gives whether any trial is running. */
static bool tend(Scheduler *scheduler) {
    bool busy = false;
    tb_study_follow(scheduler->study);
    for (Job *job = scheduler->jobs; job < scheduler->jobs + scheduler->job_count; job++) {
        if (job->trial && tb_worker_ended(&job->worker)) conclude(scheduler, job);
        TbTrial *next = job->trial || scheduler->stopped_by ? NULL : next_trial(scheduler->study);
        if (next) start(scheduler->study, job, next);
        if (job->trial) watch(scheduler, job);
        busy |= job->trial != NULL;
    }
    return busy;
}

static int trials_left(const TbStudy *study) {
    int unproposed = study->pause_at ? 0 : tb_larger(0, study->wanted - study->trials.count);
    return tb_count_trials(study, TB_TRIAL_WAITING) + unproposed;
}

int tb_study_run(TbStudy *study) {
    sigset_t signals = tb_stop_requests();
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, there would be no statuses to collect */
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int left = trials_left(study), jobs = tb_smaller(left, tb_larger(1, (int)study->options->jobs));
    if (left == 0) return 0;
    if (!study->pause_at)
        printf("%s: %d %s%s to run, %d at a time, into %s\n", study->options->operand, left, study->noun,
               left == 1 ? "" : "s", jobs, study->folder);
    Scheduler scheduler = {.study = study, .jobs = TB_NEW(Job, jobs), .job_count = jobs};
    const TbSlot *slots = tb_share_machine(study->options, jobs);
    for (int i = 0; i < jobs; i++) scheduler.jobs[i].slot = slots[i];
    while (tend(&scheduler)) await_signal(&scheduler, &signals, SECONDS_BETWEEN_LOOKS);
    return trials_left(study) || study->pause_at ? scheduler.stopped_by : 0;
}
