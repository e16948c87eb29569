/* What the files of `tabula sweep` and `tabula train --seeds` share. Both run *trials*: trainings of one spec, each in
 * its own run folder. Like the rest of the command, these functions exit where they cannot go on. */
#ifndef TABULA_SWEEP_SWEEP_H
#define TABULA_SWEEP_SWEEP_H

#include "curve.h"
#include "front/search_space.h"
#include "link/link.h"

#define TB_ROUNDS_FILE "rounds.jsonl"
#define TB_SCHEDULE_FILE "schedule.sh"

typedef enum { TB_TRIAL_WAITING /* or running */, TB_TRIAL_OK, TB_TRIAL_PRUNED, TB_TRIAL_FAILED } TbTrialStatus;

typedef struct {
    int64_t number; /* from 1; with --seeds, the seed */
    int64_t seed;
    const double *point;
    TbTrialStatus status;

    /* Once it has ended. */
    TbReading result;       /* at the end, or at the rung that stopped it. The value is the score */
    double rungs[TB_RUNGS]; /* the metric at each that it reached */
    int rung_count;
    double wall_seconds;
    const char *reason;              /* NULL if it is ok */
    const char *state_hash, *device; /* NULL unless it is ok */
} TbTrial;

typedef TB_LIST(const TbTrial *) TbTrials;

typedef struct {
    const TbOptions *options;
    const char *folder; /* its name, which follows `held` */
    TbHeldFolder *held; /* NULL if the study is only being looked at */
    const char *noun;   /* "trial", "member" or "seed" */
    const char *metric;
    bool is_played;                /* the metric is one that `eval` gives, so trials are evaluated for it */
    bool is_evaluated;             /* it is one that the spec's Evaluate logs */
    bool is_on_host, is_in_python; /* the spec's environment, with its default settings */
    TbSearchSpace space;           /* empty with --seeds */
    int wanted;                    /* how many trials there should be in the end */
    const char *spec;              /* the folder's own copy */
    TbGrowingFile *records;        /* trials.jsonl, locked; NULL if the study is only being looked at */
    bool has_new_records;          /* since it was synced */
    TB_LIST(TbTrial *) trials;

    /* If not 0, the waiting trials only train up to this iteration, and are saved and scored there. None is proposed,
     * pruned, recorded or reported. */
    int64_t pause_at;

    /* Of this process. The seconds are from the first trial's start, after its build, to the last one's end. */
    TB_LIST(struct TbBuild *) builds;
    int64_t trained_steps;
    double training_seconds;
} TbStudy;

static inline bool tb_trial_ended(const TbTrial *trial) { return trial->status >= TB_TRIAL_OK; }

/* A score, turned so that more is better. */
static inline double tb_merit(const TbStudy *study, double score) { return study->options->minimize ? -score : score; }

/* records.c: the study's folder. Opening takes the lock and, with --resume, reads what is there. */
void tb_study_open(TbStudy *study, const char *spec_text);
void tb_study_follow(TbStudy *study); /* to wherever its folder has been moved */
const char *tb_study_sources(const TbStudy *study);
void tb_study_read_trial(TbStudy *study, int64_t number); /* adds it if it was begun and is not known yet */
const char *tb_trial_folder(const TbStudy *study, const TbTrial *trial);
const char *tb_trial_place(const TbStudy *study, const TbTrial *trial); /* the same as a TbHeldFolder's place */
void tb_trial_begin(const TbStudy *study, const TbTrial *trial);        /* so that it runs again if it is interrupted */
void tb_trial_record(TbStudy *study, const TbTrial *trial);
void tb_study_sync(TbStudy *study);            /* puts the records so far on the disk */
void tb_study_drop_bulk(const TbStudy *study); /* of the trials that nobody is likely to resume */
json_t *tb_trial_json(const TbStudy *study, const TbTrial *trial);
TbTrial *tb_trial_from(const TbStudy *study, json_t *record); /* the reverse, or NULL. It releases `record` */
const char *tb_trial_status_name(TbTrialStatus status);
TbTrial *tb_trial_numbered(const TbStudy *study, int64_t number); /* or NULL */

/* A study as its folder stands, with the trials that have begun, taking no lock and changing nothing. It points into
 * `terms`, the folder's sweep.json. Of its options, only `minimize` is set. */
TbStudy tb_study_look(const char *folder, json_t *terms);

/* The trial's settings as "key=value", and those together with the user's own. */
TbWords tb_trial_settings(const TbStudy *study, const TbTrial *trial);
TbWords tb_trial_overrides(const TbStudy *study, const TbTrial *trial);

/* scheduler.c: runs trials until as many as are wanted have ended. Gives the signal that stopped it sooner, or 0. */
int tb_study_run(TbStudy *study);

/* report.c */
void tb_report_trial(const TbStudy *study, const TbTrial *trial);
void tb_report_sweep(const TbStudy *study);
void tb_report_seeds(const TbStudy *study);
void tb_report_stop(const TbStudy *study);
json_t *tb_study_summary(const TbStudy *study); /* the keys that --json has for every kind of study */
int tb_count_trials(const TbStudy *study, TbTrialStatus status);

/* What follows the program's name, to train as the trial did but with these settings. It names the user's own spec,
 * unless that or a file that it reads has changed. */
const char *tb_command_for(const TbStudy *study, const TbTrial *trial, TbWords overrides);

/* The trials that score better than every faster one, fastest first. So the last is the best. */
TbTrials tb_front_of(const TbStudy *study);

/* sweep.c: `sweep` and `train --seeds`. Each gives the exit status. */
int tb_search_settings(const TbOptions *options);
int tb_train_seeds(const TbOptions *options);

#endif
