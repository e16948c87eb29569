/* Chooses a row kernel's tiling, by lowering it in each way and taking the cheapest. */
#include <stdio.h>

#include "schedule.h"

enum { MANY_MEMBERS = 4096 };

static const TbStep *find_step(const TbKernelPlan *kernel) {
    TB_EACH_STEP(step, kernel)
        if (step->kind == TB_STEP_STEP) return step;
    tb_bug("a rollout's kernel does not step");
}

/* A CPU's few large tiles share the rows evenly, in whole blocks of a product, so that no thread waits for another. */
static int tile_rows(const TbLowering *lowering) {
    enum { BLOCK_ROWS = 4 };
    const TbTarget *target = &lowering->planner->plan->target;
    int lanes = lowering->tiling.lanes, together = tb_rows_together(lowering), rows = lowering->domain->rows;
    if (lowering->tiling.along_time) return 1;
    if (target->scratchpad || together > 1 || lanes <= target->most_rows) return lanes / together * together;
    return (int)tb_round_up(tb_ceil_div(rows, tb_ceil_div(rows, lanes)), BLOCK_ROWS);
}

/* NULL if it does not fit the target. */
static TbKernelPlan *lower(TbLowering lowering) {
    TbTiling tiling = lowering.tiling;
    int last = tb_find_row_members(&lowering);
    TbKernelPlan *kernel = TB_MAKE(TbKernelPlan, .block = lowering.block, .domain = lowering.domain,
                                   .along_time = tiling.along_time, .rows = tile_rows(&lowering), .lanes = tiling.lanes,
                                   .span = tiling.span ? tiling.span : lowering.domain->steps);
    if (tb_is_in_registers(tiling)) {
        bool fits = tb_lower_fragments(&lowering, kernel, last);
        tb_end_lowering(&lowering);
        return fits ? kernel : NULL;
    }
    if (kernel->along_time)
        tb_lower_segments(&lowering, kernel, last);
    else
        tb_lower_time_passes(&lowering, kernel, last);
    if (lowering.planner->fuse && !lowering.planner->plan->target.scratchpad) tb_make_row_major(&lowering, kernel);
    if (kernel->along_time) tb_merge_scans(kernel);
    tb_connect_weights(&lowering, kernel);
    tb_inline_shallow_products(&lowering, kernel);
    tb_add_fetches(&lowering, kernel);
    if (tb_pauses(&lowering)) kernel->pause = find_step(kernel);
    if (kernel->pause && tb_env_is_large(lowering.planner->graph->environment))
        kernel->large_envs = kernel->pause->node->var->rows;
    tb_end_lowering(&lowering);
    /* Tile buffers that do not fit go to the workspace, but copies that exist only to be in shared memory cannot. */
    return tb_place_tile_buffers(kernel, &lowering.planner->plan->target) || !tiling.resident ? kernel : NULL;
}

/* What the packs of this trial take a CPU, and then to reach the cores that read them. A GPU has no way without. */
static double packing_seconds(const TbLowering *lowering) {
    static const double CYCLES_A_WEIGHT = 0.6;
    const TbPlanner *planner = lowering->planner;
    const TbTarget *target = &planner->plan->target;
    double weights = 0;
    for (int i = planner->trial->packs.count; i < planner->packs.count && target->processor == TB_CPU; i++)
        weights += tb_size(tb_arg(planner->packs.items[i].matmul, 1));
    double seconds = tb_block_runs(lowering->block) * weights * CYCLES_A_WEIGHT / target->clock;
    return tb_weigh_one_core(seconds, seconds, target);
}

/* The cheapest way to assign a tiling's tiles, with no words if there is none. It leaves the planner as it was. */
static TbCandidate try_tiling(TbLowering lowering, const char *wanted) {
    TbPlanner *planner = lowering.planner;
    const char *words = tb_tiling_words(lowering.tiling);
    if (!tb_words_agree(words, wanted)) return (TbCandidate){0};
    tb_begin_trial(planner);
    TbKernelPlan *kernel = lower(lowering);
    TbCandidates assignments = kernel ? tb_assign_tiles(planner, kernel, wanted) : (TbCandidates){0};
    TbCandidate best = assignments.count ? assignments.items[0] : (TbCandidate){0};
    best.seconds += packing_seconds(&lowering);
    char assignment[64]; /* to outlast the trial's memory */
    if (best.words) snprintf(assignment, sizeof assignment, "%s", best.words);
    tb_undo_trial(planner);
    if (best.words) best.words = tb_format("%s %s", words, assignment);
    return best;
}

/* Of the tilings that differ only in their lanes, which come from the fewest to the most. */
typedef struct {
    double seconds; /* of the last */
    bool rising;
} Trend;

static Trend *trend_of(TbDict *trends, TbTiling tiling) {
    tiling.lanes = 0;
    return TB_AT_TEXT(*trends, Trend, tb_tiling_words(tiling));
}

/* Gives its index, or -1 if no tiling has the wanted words. `in_haste`, it stops adding lanes once that costs time. */
static int cheapest_tiling(TbLowering lowering, TbTilings tilings, const char *wanted, bool in_haste,
                           TbChoice *choice) {
    int index = -1;
    TbDict trends = {0};
    TB_EACH(tiling, tilings) {
        Trend *trend = in_haste && !wanted ? trend_of(&trends, tiling) : &(Trend){0};
        if (trend->rising) continue;
        lowering.tiling = tiling;
        TbCandidate candidate = try_tiling(lowering, wanted);
        *trend =
            (Trend){candidate.seconds, !candidate.words || (trend->seconds > 0 && candidate.seconds > trend->seconds)};
        if (candidate.words && tb_offer(choice, candidate)) index = tiling_at;
    }
    return index;
}

static const char *kernel_name(const TbLowering *lowering) {
    return tb_format("%s.%d %s %d%s", tb_block_name(lowering->planner->graph, lowering->block), lowering->stage,
                     lowering->domain->name, lowering->domain->id,
                     lowering->slice_width ? tb_format(" columns %d", lowering->slice_width) : "");
}

static TbBuffer *workspace_for(const TbPlanner *planner, const TbKernelPlan *kernel) {
    int64_t shape[] = {kernel->pause ? kernel->tiles : kernel->tasks, (int64_t)kernel->workspace_bytes};
    if (kernel->large_envs) {
        int64_t records = kernel->large_envs * (int64_t)tb_env_record_bytes(planner->graph->environment);
        return tb_arena_buffer("workspace", TB_U8, 1, (int64_t[]){shape[0] * shape[1] + records});
    }
    bool in_arena = planner->plan->target.scratchpad || kernel->pause;
    return in_arena && kernel->workspace_bytes ? tb_arena_buffer("workspace", TB_U8, 2, shape) : NULL;
}

TbKernelPlan *tb_lower_rows(TbPlanner *planner, const TbBlock *block, int stage, const TbDomain *domain,
                            int slice_width) {
    TbLowering fresh = {
        .planner = planner, .block = block, .stage = stage, .domain = domain, .slice_width = slice_width};
    TbLowering survey = fresh;
    if (tb_find_row_members(&survey) < 0) return NULL;
    TbTilings tilings = tb_tilings(&survey);
    bool is_long = survey.members.count > MANY_MEMBERS;
    tb_end_lowering(&survey);

    TbChoice choice = {.name = kernel_name(&fresh)};
    const TbChoice *given = tb_find_choice(planner->wanted, choice.name);
    const char *wanted = tb_wanted_words(planner->wanted, choice.name);
    if (given) choice.others = given->others;
    int index = cheapest_tiling(fresh, tilings, wanted, is_long, &choice);
    if (index < 0) index = cheapest_tiling(fresh, tilings, wanted = NULL, is_long, &choice);
    if (index < 0) tb_bug("no tiling fits %s", choice.name);

    fresh.tiling = tilings.items[index];
    TbKernelPlan *kernel = lower(fresh);
    TbCandidates assignments = tb_assign_tiles(planner, kernel, wanted);
    const char *words = tb_tiling_words(fresh.tiling);
    TB_EACH(assignment, assignments)
        if (assignment_at)
            TB_PUSH(choice.others, (TbCandidate){tb_format("%s %s", words, assignment.words), assignment.seconds});
    kernel->choice = choice.words;
    TB_PUSH(planner->plan->schedule.choices, choice);
    kernel->workspace = workspace_for(planner, kernel);
    return kernel;
}
