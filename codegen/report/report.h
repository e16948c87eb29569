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
} TbReportRun;

typedef TB_LIST(TbReportRun) TbReportRuns;

/* report.c: the page for the folders that the options name */
TbText tb_report_page(const TbOptions *options);

/* runs.c */

/* Adds a run, unless it is there already. False if the folder holds none. */
bool tb_runs_add(TbReportRuns *runs, const char *folder, TbTrialStatus status, bool alone);

/* Reads the logs, and releases the runs. Those that differ only in seed form a group.
 *
 *     [{"settings": [[name, text]...],
 *       "runs": [{"folder", "seed", "status", "command", "iterations", "resumes", and what tb_series_read gives}]}] */
json_t *tb_groups_json(TbReportRuns runs);

/* A setting as text, with every digit. */
json_t *tb_setting_text(const json_t *value);

/* studies.c */

/* Reads a folder of seeds or a sweep, and adds to `runs` all of its seeds, or its best few trials.
 *
 *     {"folder", "command", "metric", "minimize", "space": [{"name", "distribution", "values": [text...]}],
 *      "front": [trial numbers], "best": {"folder", "settings": as words for a shell},
 *      "trials": [{"trial", "status", "score", "steps", "seconds", "reason", "values": [text...]}]} */
json_t *tb_study_json(const char *folder, TbReportRuns *runs);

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
