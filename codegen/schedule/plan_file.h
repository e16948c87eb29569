/* The file that `tabula tune` writes and --plan reads: a schedule, and what it is for. See docs/schedules.md. */
#ifndef TABULA_SCHEDULE_PLAN_FILE_H
#define TABULA_SCHEDULE_PLAN_FILE_H

#include <tabula/json.h>

#include "plan/plan.h"

typedef struct TbPlanFile {
    const char *path, *text;
    TbSchedule schedule;
    int members; /* of the population that GPUs are planned for, or 1 */

    /* A file that has only those, or only prefers some words, is for any spec and device, and has none of these. */
    const char *device; /* "cpu", or an architecture such as "sm_90" */
    TbPrecision precision;
    int ranks;
    const char *spec, *graph; /* its name, and a hash of what it trains; NULL while `tune` is trying the schedule */
    json_t *settings;         /* those that the build fixes */
} TbPlanFile;

/* Exits through tb_fail if it is not such a file. */
const TbPlanFile *tb_read_plan_file(const char *path);

/* The plan for so many trials that share a GPU, or NULL if they are so few that each is best planned alone. It sets the
 * order of sums, so a study keeps its `text` from the start, however the trials are then split or resumed. */
const TbPlanFile *tb_population_plan(int64_t trials);

/* With the choices that an iteration of `plan` has. */
const char *tb_plan_file_text(const TbGraph *graph, const char *spec, const char *device, const TbMachinePlan *plan);

bool tb_is_training_choice(TbChoice choice);

/* What a file with a device is planned for. */
TbTarget tb_plan_file_target(const TbPlanFile *file);

/* How the file's spec and settings differ from the graph's, and how `plan` differs from its schedule; or NULL. */
const char *tb_spec_difference(const TbPlanFile *file, const TbGraph *graph);
const char *tb_schedule_difference(const TbPlanFile *file, const TbMachinePlan *plan);

#endif
