/* What the files of `tabula report` share. They only read folders, and make the JSON that the page's script draws.
 * Users' names are values in it, never keys, so that none can mean something to JavaScript. */
#ifndef TABULA_REPORT_REPORT_H
#define TABULA_REPORT_REPORT_H

#include <sys/types.h>

#include "sweep/sweep.h"

typedef struct {
    const char *folder;
    dev_t device; /* these two tell one folder under two names */
    ino_t inode;
    json_t *config;
    TbTrialStatus status; /* by its study's record; without one, TB_TRIAL_WAITING */
    bool alone;           /* a trial that was picked for its score, which is no fair sample of seeds */

    /* Once tb_groups_json has read it. */
    int group;
    const json_t *record; /* its entry there */
} TbReportRun;

typedef TB_LIST(TbReportRun *) TbReportRuns;

/* A way of training that was tried on several tasks: a folder with a folder of seeds for each, in order of name. */
typedef struct {
    const char *folder;
    TbWords tasks;
    TB_LIST(TbReportRuns) runs; /* of each task */
} TbMethod;

typedef TB_LIST(TbMethod) TbMethods;

/* What a run's final score is. */
typedef struct {
    const char *metric; /* NULL if nothing has been logged */
    bool minimize;
} TbGoal;

/* report.c */

/* All that the page shows of the folders that the options name, to be released.
 *
 *     {"version", "metric", "minimize", "groups", "studies", "estimates"} */
json_t *tb_report_data(const TbOptions *options);
TbText tb_report_page(const json_t *data);

/* runs.c */

/* Adds a run, unless it is there already, and gives it. NULL if the folder holds none. */
TbReportRun *tb_runs_add(TbReportRuns *runs, const char *folder, TbTrialStatus status, bool alone);

/* Reads the logs, and releases the runs' configs. Those that differ only in seed form a group.
 *
 *     [{"settings": [[name, text]...],
 *       "runs": [{"folder", "seed", "status", "command", "iterations", "resumes", and what tb_series_read gives}]}] */
json_t *tb_groups_json(TbReportRuns runs);

/* A setting as text, with every digit. */
json_t *tb_setting_text(const json_t *value);

/* A metric among those of a run's record, or NULL. */
const json_t *tb_metric_of(const json_t *record, const char *name);

/* studies.c */

/* Reads a folder of seeds or a sweep, and adds to `runs` all of its seeds, or its best few trials. `own` gets those
 * too.
 *
 *     {"folder", "command", "metric", "minimize", "space": [{"name", "distribution", "values": [text...]}],
 *      "front": [trial numbers], "best": {"folder", "settings": as words for a shell},
 *      "trials": [{"trial", "status", "score", "steps", "seconds", "reason", "values": [text...]}]}
 *
 * A population has no front. It has "rounds": [{"steps", "members": [as a trial, with "source"]}], and for each of
 * those the place of its best member's ancestor in "lineage". */
json_t *tb_study_json(const char *folder, TbReportRuns *runs, TbReportRuns *own);

/* estimates.c */

/* Tables of what can be compared: the methods over all their tasks, then on each, and then the other groups, by their
 * environment. docs/reports.md has the keys. `scales` is the file that --normalize names, or NULL. */
json_t *tb_estimates_json(TbReportRuns runs, TbMethods methods, TbGoal goal, const char *scales);

/* printing.c: the same on the terminal */
void tb_print_estimates(const json_t *data);

/* series.c */

/* Reads a metrics.jsonl, which may be missing or still growing, into at most `most_points` points; that is even.
 * Each point covers the lines of `stride` iterations, the last perhaps fewer.
 *
 *     {"iteration": of the last line, "stride": 4, "damaged": lines left out,
 *      "steps": [at each point's last line], "seconds": [likewise],
 *      "metrics": [{"name": "entropy", "last": its last value, "mean": [...], "low": [...], "high": [...]}]}
 *
 * A point with no value is null. `low` and `high` keep the spikes, and are left out when the stride is 1. A metric that
 * never has a value is left out. */
json_t *tb_series_read(const char *path, int most_points);

#endif
