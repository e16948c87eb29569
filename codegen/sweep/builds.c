/* Remembers a study's binaries, so that a trial which needs no new one is not even traced. */
#include "builds.h"

#include <string.h>
#include <unistd.h>

#include "schedule/plan_file.h"

static bool has_common_plan(const TbStudy *study) {
    return study->options->plan || tb_folder_holds(tb_study_sources(study), TB_PLAN_FILE);
}

void tb_study_choose_plan(const TbStudy *study, int members) {
    const TbPlanFile *plan = tb_population_plan(members);
    if (!plan || has_common_plan(study) || study->records->bytes > 0) return;
    if (TB_ANY(trial, study->trials, tb_folder_holds(tb_trial_place(study, trial), "config.json"))) return;
    TB_REQUIRE(tb_file_write, tb_format("%s/" TB_PLAN_FILE, tb_study_sources(study)), plan->text, strlen(plan->text),
               TB_WRITE_DURABLE);
}

bool tb_trial_has_own_plan(const TbStudy *study, const TbTrial *trial) {
    return tb_folder_holds(tb_trial_place(study, trial), TB_PLAN_FILE) && !has_common_plan(study);
}

bool tb_build_serves(const TbStudy *study, const TbBuild *build, const TbTrial *trial, bool has_plan) {
    for (int d = 0; d < study->space.count; d++)
        if (!build->is_float[d] && build->point[d] != trial->point[d]) return false;
    return build->has_plan == has_plan;
}

static bool looks_like_float(const TbDimension *dimension) {
    return !dimension->whole || json_is_real(json_array_get(dimension->choices, 0));
}

TbBuild tb_build_for(const TbStudy *study, const TbTrial *trial, bool has_plan) {
    /* The cache may have dropped it. */
    TB_EACH(known, study->builds)
        if (tb_build_serves(study, known, trial, has_plan) && access(known->binary, X_OK) == 0) return *known;
    int dimensions = study->space.count;
    TbBuild build = {.point = dimensions ? tb_copy(trial->point, sizeof(double) * (size_t)dimensions) : NULL,
                     .has_plan = has_plan,
                     .is_float = TB_NEW(bool, dimensions + 1)};
    const TbBuild *latest = study->builds.count ? study->builds.items[study->builds.count - 1] : NULL;
    for (int d = 0; d < dimensions; d++)
        build.is_float[d] = latest ? latest->is_float[d] : looks_like_float(&study->space.items[d]);
    return build;
}

void tb_build_learn(TbStudy *study, TbBuild *build, const json_t *readiness) {
    bool is_new = !build->places;
    const json_t *floats = json_object_get(readiness, "floats");
    TB_EACH(dimension, study->space) build->is_float[dimension_at] = json_object_get(floats, dimension.name) != NULL;
    build->places = (int)tb_json_integer_at(readiness, "places");
    build->threads = (int)tb_json_integer_at(readiness, "threads");
    build->bytes = (double)tb_json_integer_at(readiness, "bytes");
    build->on_gpu = json_is_true(json_object_get(readiness, "on_gpu"));
    build->serves_once = json_is_true(json_object_get(readiness, "once"));
    if (is_new && build->binary) TB_PUSH(study->builds, (TbBuild *)TB_COPY(*build));
}
