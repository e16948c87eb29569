/* Proposes trials, has them run, stops the poor, and records how each one ended.
 *
 * Unless --jobs is above 1, a sweep is *ordered*: nothing that it decides depends on when a trial ends. A trial is
 * proposed from the results of all but the last few before it, pruned by the scores of those before it, and recorded in
 * its turn. */
#include <math.h>

#include <tabula/host.h>

#include "builds.h"
#include "dispatch.h"
#include "search.h"

static const double SECONDS_BETWEEN_LOOKS = 0.05;

/* A trial that has not been recorded. */
typedef struct {
    TbJob job;
    int index; /* among the study's trials */
    TbCurve curve;
    bool is_read; /* the curve is of an attempt that has ended */
    int rungs_passed;
    bool poor; /* at the rung after those */
} Entry;

typedef struct {
    TbStudy *study;
    TbDispatcher *dispatcher;
    bool is_ordered;
    TB_LIST(Entry *) entries; /* in the study's order */
    TbJob **waiting;          /* room for all */
    double looked_at;         /* the logs of running trials */
} Scheduler;

static bool prunes(const TbStudy *study) { return study->space.count && !study->options->no_prune && !study->pause_at; }

static int unproposed(const TbStudy *study) {
    return study->pause_at ? 0 : tb_larger(0, study->wanted - study->trials.count);
}

/* Of the trial at `index` in an ordered sweep: it is proposed without the results of the last `width` - 1. */
static int width_at(const TbStudy *study, int index) {
    int asked = tb_trials_at_once(study);
    return asked ? asked : tb_search_width(index);
}

static TbCurve new_curve(const TbStudy *study, const TbTrial *trial) {
    return tb_curve_start(tb_trial_place(study, trial), study->metric, study->is_played, study->is_evaluated);
}

static void enter(Scheduler *scheduler, int index) {
    const TbStudy *study = scheduler->study;
    TbTrial *trial = study->trials.items[index];
    int most_at_once = 0;
    if (scheduler->is_ordered)
        most_at_once = tb_larger(width_at(study, index), index < TB_OPENING_TRIALS ? TB_OPENING_TRIALS : 0);
    trial->rung_count = 0;
    TbJob job = {.trial = trial, .most_at_once = most_at_once, .has_plan = tb_trial_has_own_plan(study, trial)};
    TB_PUSH(scheduler->entries, TB_MAKE(Entry, .job = job, .index = index, .curve = new_curve(study, trial)));
}

/* Proposing */

/* A pruned trial ranks below any that got further. */
static TbObservation observe(const TbStudy *study, const TbTrial *trial) {
    int stage = trial->status == TB_TRIAL_OK ? TB_RUNGS + 1 : trial->status == TB_TRIAL_PRUNED ? trial->rung_count : 0;
    return (TbObservation){trial->point, stage, tb_merit(study, trial->result.value)};
}

/* From the results of the first `known` trials. Running a point again with the same seed would give the same bits. */
static void propose(TbStudy *study, int known) {
    int count = study->trials.count;
    uint64_t seed = (uint64_t)tb_seed_of(study->options);
    TbTrial *trial = TB_NEW(TbTrial, 1);
    double *point = TB_NEW(double, study->space.count);
    TbMark mark = tb_mark();
    TbObservation *history = TB_NEW(TbObservation, count + 1);
    TB_EACH(other, study->trials)
        history[other_at] = other_at < known ? observe(study, other) : (TbObservation){.point = other->point};
    const double *chosen = tb_search_next(study->space, seed, history, count);
    for (int d = 0; d < study->space.count; d++) point[d] = chosen[d];
    trial->point = point;
    trial->seed = (int64_t)((seed + (uint64_t)tb_times_tried(study->space, point, history, count)) & INT64_MAX);
    tb_release(mark);
    for (trial->number = count + 1; tb_trial_numbered(study, trial->number);) trial->number--;
    TB_PUSH(study->trials, trial);
    tb_trial_begin(study, trial);
}

static void propose_some(Scheduler *scheduler) {
    TbStudy *study = scheduler->study;
    const TbSlots *slots = tb_dispatcher_slots(scheduler->dispatcher);
    int busy = 0;
    TB_EACH(entry, scheduler->entries) busy += entry->job.state <= TB_JOB_RUNNING;
    for (; unproposed(study) && busy < slots->trials + slots->spares; busy++) {
        int index = study->trials.count, known = scheduler->is_ordered ? index + 1 - width_at(study, index) : index;
        bool lacks_results = scheduler->entries.count && scheduler->entries.items[0]->index < known;
        if (scheduler->is_ordered && index >= TB_OPENING_TRIALS && lacks_results) return;
        propose(study, known);
        enter(scheduler, index);
    }
}

/* Pruning */

/* Where earlier trials may still be running, one that fails later must count, or the verdict would wait for its end. */
static bool is_compared(const Scheduler *scheduler, const Entry *entry, int index) {
    const TbTrial *other = scheduler->study->trials.items[index];
    if (!scheduler->is_ordered) return observe(scheduler->study, other).stage > 0;
    return index < entry->index && (other->status != TB_TRIAL_FAILED || width_at(scheduler->study, entry->index) > 1);
}

static bool is_poor_at(const Scheduler *scheduler, const Entry *entry, int rung) {
    const TbStudy *study = scheduler->study;
    TbMark mark = tb_mark();
    double *others = TB_NEW(double, study->trials.count);
    int count = 0;
    TB_EACH(other, study->trials)
        if (other->rung_count > rung && is_compared(scheduler, entry, other_at))
            others[count++] = tb_merit(study, other->rungs[rung]);
    bool is_poor = tb_is_poor(tb_merit(study, entry->curve.rungs[rung].value), others, count);
    tb_release(mark);
    return is_poor;
}

/* At each of the first `rungs` that it has reached, however far it has run by then, so that timing decides nothing.
 * The trial gets the scores by which later ones are judged. */
static void judge(const Scheduler *scheduler, Entry *entry, int rungs) {
    TbTrial *trial = entry->job.trial;
    int reached = entry->curve.rung_count;
    while (!entry->poor && entry->rungs_passed < tb_smaller(reached, rungs)) {
        entry->poor = prunes(scheduler->study) && is_poor_at(scheduler, entry, entry->rungs_passed);
        entry->rungs_passed += !entry->poor;
    }
    trial->rung_count = tb_smaller(reached, entry->rungs_passed + 1);
    for (int i = 0; i < trial->rung_count; i++) trial->rungs[i] = entry->curve.rungs[i].value;
}

static void read_curve(const TbStudy *study, Entry *entry, bool looks) {
    if (entry->job.state == TB_JOB_RUNNING) {
        entry->is_read = false;
        if (looks && !entry->poor && entry->curve.rung_count < TB_RUNGS) tb_curve_advance(&entry->curve);
    } else if (entry->job.state != TB_JOB_WAITING && !entry->is_read) {
        entry->curve = new_curve(study, entry->job.trial); /* afresh, since a resumed run rewrites lines */
        tb_curve_advance(&entry->curve);
        entry->poor &= entry->rungs_passed < entry->curve.rung_count; /* the verdict's line may have been taken back */
        entry->is_read = true;
    }
}

/* Concluding */

static void fail(TbTrial *trial, const char *reason) {
    trial->status = TB_TRIAL_FAILED;
    trial->result.value = NAN;
    trial->reason = reason;
}

static void prune(const TbStudy *study, const Entry *entry) {
    TbTrial *trial = entry->job.trial;
    trial->status = TB_TRIAL_PRUNED;
    trial->result = entry->curve.rungs[entry->rungs_passed];
    trial->reason = tb_format("its %s was worse than the median %.0f%% of the way through", study->metric,
                              100 * tb_rung_share(entry->rungs_passed));
}

/* Seeds of a spec that logs no return are still worth running. */
static void succeed(const TbStudy *study, const Entry *entry) {
    TbTrial *trial = entry->job.trial;
    trial->result.value = tb_curve_score(&entry->curve);
    if (isnan(trial->result.value) && study->space.count) {
        fail(trial, tb_format("no score: %s was NaN, infinite or without a value at the end", study->metric));
    } else {
        trial->status = TB_TRIAL_OK;
        trial->state_hash = entry->job.state_hash;
        trial->device = entry->job.device;
    }
}

/* Whatever a poor trial did after its rung does not count, since it might have been stopped sooner. */
static void conclude(TbStudy *study, const Entry *entry) {
    TbTrial *trial = entry->job.trial;
    trial->result = entry->curve.latest;
    trial->wall_seconds = entry->job.wall_seconds;
    if (entry->poor)
        prune(study, entry);
    else if (entry->job.state == TB_JOB_FINISHED)
        succeed(study, entry);
    else
        fail(trial, entry->job.reason);
    if (study->pause_at) return;
    tb_trial_record(study, trial);
    if (tb_folder_holds(entry->curve.folder, TB_BULK_FOLDER)) tb_study_drop_bulk(study);
    tb_report_trial(study, trial);
}

static bool has_outcome(const Entry *entry) {
    if (entry->job.state == TB_JOB_RUNNING) return false;
    return entry->poor || (entry->job.state >= TB_JOB_FINISHED && entry->rungs_passed >= entry->curve.rung_count);
}

/* Takes each trial as far as its files and the trials before it allow. */
static void review(Scheduler *scheduler) {
    TbStudy *study = scheduler->study;
    bool looks = prunes(study) && tb_now() - scheduler->looked_at >= SECONDS_BETWEEN_LOOKS;
    int kept = 0, rungs = TB_RUNGS; /* the second are those at which all the trials so far can be compared with */
    TB_EACH(entry, scheduler->entries) {
        TbJob *job = &entry->job;
        read_curve(study, entry, looks);
        judge(scheduler, entry, rungs);
        if (entry->poor && job->state == TB_JOB_RUNNING) tb_job_stop(job);
        if (!entry->poor && job->state == TB_JOB_STOPPED) job->state = TB_JOB_WAITING, entry->is_read = false;
        if (scheduler->is_ordered && !entry->poor && !has_outcome(entry))
            rungs = tb_smaller(rungs, job->trial->rung_count);
        if (has_outcome(entry) && (!scheduler->is_ordered || kept == 0))
            conclude(study, entry);
        else
            scheduler->entries.items[kept++] = entry;
    }
    scheduler->entries.count = kept;
    if (looks) scheduler->looked_at = tb_now();
}

/* Gives whether there is more to wait for. */
static bool start_some(Scheduler *scheduler) {
    bool is_stopping = tb_dispatcher_signal(scheduler->dispatcher);
    if (!is_stopping) propose_some(scheduler);
    int count = 0;
    TB_EACH(entry, scheduler->entries)
        if (entry->job.state == TB_JOB_WAITING && !entry->poor) scheduler->waiting[count++] = &entry->job;
    tb_dispatch(scheduler->dispatcher, scheduler->waiting, count, unproposed(scheduler->study));
    return (count > 0 && !is_stopping) || TB_ANY(entry, scheduler->entries, entry->job.state == TB_JOB_RUNNING);
}

int tb_study_run(TbStudy *study) {
    int left = tb_count_trials(study, TB_TRIAL_WAITING) + unproposed(study);
    if (left == 0) return 0;
    Scheduler scheduler = {.study = study,
                           .dispatcher = tb_dispatcher_open(study, left),
                           .is_ordered = study->space.count && !study->pause_at && study->options->jobs <= 1,
                           .waiting = TB_NEW(TbJob *, left)};
    const TbSlots *slots = tb_dispatcher_slots(scheduler.dispatcher);
    if (!study->pause_at)
        printf("%s: %d %s%s to run, up to %d at a time, into %s\n", study->options->operand, left, study->noun,
               left == 1 ? "" : "s", slots->trials, study->folder);
    int members = slots->gpus.count && !study->is_on_host && study->options->ranks <= 1 ? slots->members : 0;
    tb_study_choose_plan(study, scheduler.is_ordered ? tb_smaller(members, width_at(study, left / 2)) : members);
    TB_EACH(trial, study->trials)
        if (trial->status == TB_TRIAL_WAITING) enter(&scheduler, trial_at);
    while (start_some(&scheduler)) {
        tb_study_sync(study); /* only now, so that no core waits for the disk */
        tb_dispatcher_wait(scheduler.dispatcher, SECONDS_BETWEEN_LOOKS);
        tb_study_follow(study);
        review(&scheduler);
    }
    tb_study_sync(study);
    if (!study->pause_at) tb_study_drop_bulk(study);
    int stopped_by = tb_dispatcher_close(scheduler.dispatcher);
    return scheduler.entries.count || unproposed(study) || study->pause_at ? stopped_by : 0;
}
