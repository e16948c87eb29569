/* Lists the ways to lay out a row kernel. Only limits of the target leave any out: tiles.c chooses. */
#include <string.h>

#include "schedule.h"

enum { SHORT_SPAN = 4, LONG_SPAN = 16 };

static bool calls_environment(const TbLowering *lowering) {
    return TB_ANY(node, lowering->members, tb_calls_environment(node) && !tb_facts(lowering, node)->outside);
}

static bool steps_outside_tiles(const TbGraph *graph) {
    return tb_is_hosted(graph) || tb_env_is_large(graph->environment);
}

static bool reduces_agents(const TbLowering *lowering) {
    return TB_ANY(node, lowering->members, tb_is_own(lowering, node, TB_OP_AGENT_REDUCE));
}

static int stepped_together(const TbLowering *lowering) {
    const TbGraph *graph = lowering->planner->graph;
    return calls_environment(lowering) && !steps_outside_tiles(graph) ? graph->environment->agents : 1;
}

int tb_rows_together(const TbLowering *lowering) {
    int together = stepped_together(lowering);
    TB_EACH(node, lowering->members) {
        if (!tb_is_own(lowering, node, TB_OP_AGENT_REDUCE) || tb_spans_tiles(node)) continue;
        together *= node->k * node->m / tb_common_divisor(together, node->k * node->m);
    }
    return together;
}

bool tb_pauses(const TbLowering *lowering) {
    return steps_outside_tiles(lowering->planner->graph) &&
           TB_ANY(node, lowering->members, tb_is_own(lowering, node, TB_OP_STEP));
}

/* Evaluation launches only its first tasks, so there a task must have whole segments, and be found by its rows. */
static bool may_divide_time(const TbLowering *survey) {
    return !calls_environment(survey) && TB_ANY(node, survey->members, node->timed) &&
           survey->block->entry == TB_ENTRY_TRAIN && survey->domain->steps > 1;
}

/* A tiling that streams packed weights, and any that reads them unpacked or copies them to shared memory. */
static void add_tiling(TbTilings *tilings, const TbLowering *survey, TbTiling tiling) {
    const TbPlanner *planner = survey->planner;
    bool multiplies = TB_ANY(node, survey->members, tb_is_own(survey, node, TB_OP_MATMUL));
    const TbTarget *target = &planner->plan->target;
    TB_PUSH(*tilings, tiling);
    tiling.unpacked = multiplies && target->processor == TB_CPU && target->precision == TB_PRECISION_FP32;
    if (tiling.unpacked) TB_PUSH(*tilings, tiling);
    tiling.resident = true;
    if (multiplies && planner->fuse && tb_has_tensor_cores(target) && !tb_pauses(survey)) TB_PUSH(*tilings, tiling);
}

static int longest_divisor(int steps, int most) {
    while (steps % most) most--;
    return most;
}

/* That hold so many rows. A time pass keeps its steps with no padding between lanes, so they must need none. */
static int fewest_lanes(const TbTarget *target, int rows) {
    int lanes = target->lane_unit;
    while (lanes < rows) lanes += target->scratchpad ? lanes : 2 * target->lane_unit;
    return lanes;
}

static void add_rows(TbTilings *tilings, const TbLowering *survey) {
    const TbTarget *target = &survey->planner->plan->target;
    int steps = survey->domain->steps, spans[] = {steps, steps, steps};
    bool has_images = TB_ANY(node, survey->members, node->windows); /* of which one step may fill the caches */
    if (may_divide_time(survey) && tb_steps_are_independent(survey))
        for (int i = 0; i < 2; i++)
            spans[i] = has_images ? longest_divisor(steps, i ? SHORT_SPAN : 1)
                                  : longest_divisor(steps, i ? LONG_SPAN : SHORT_SPAN);
    int fewest = fewest_lanes(target, tb_rows_together(survey));
    for (int lanes = fewest; lanes <= tb_larger(fewest, target->most_rows); lanes *= 2)
        for (int i = 0; i < TB_COUNT(spans); i++)
            if (i == 0 || (spans[i] != spans[i - 1] && spans[i - 1] < LONG_SPAN))
                add_tiling(tilings, survey, (TbTiling){.lanes = lanes, .span = spans[i]});
}

/* Rows of one step keep nothing by step, so a CPU's tile may have as many of them as a chunk has steps. Each size
 * divides the rows as evenly as whole vectors can. */
static void add_many_rows(TbTilings *tilings, const TbLowering *survey) {
    const TbTarget *target = &survey->planner->plan->target;
    int rows = survey->domain->rows, last = target->most_rows;
    if (target->scratchpad || survey->domain->steps > 1 || survey->block->entry != TB_ENTRY_TRAIN ||
        calls_environment(survey) || tb_rows_together(survey) > 1 || tb_has_tapes(survey))
        return;
    for (int most = 2 * target->most_rows; most <= target->most_steps; most *= 2) {
        int lanes = (int)tb_round_up(tb_ceil_div(rows, tb_ceil_div(rows, most)), target->lane_unit);
        if (lanes > last) add_tiling(tilings, survey, (TbTiling){.lanes = last = lanes, .span = 1});
    }
}

/* A segment's last chunk is padded. A GPU's chunks are powers of two, and a CPU's divide the steps as evenly as whole
 * vectors can. */
static void add_segments(TbTilings *tilings, const TbLowering *survey) {
    const TbTarget *target = &survey->planner->plan->target;
    int steps = survey->domain->steps, unit = TB_FEWEST_STEPS;
    bool whole = tb_has_tapes(survey);
    int most = !whole ? target->most_steps : target->scratchpad ? target->block_threads : steps + unit - 1;
    for (int lanes = unit; lanes <= most; lanes += target->scratchpad ? lanes : unit) {
        bool even = lanes == tb_round_up(tb_ceil_div(steps, tb_ceil_div(steps, lanes)), unit);
        if (target->scratchpad ? lanes > unit && lanes / 2 >= steps : !even) continue;
        if (whole && lanes < steps) continue;
        for (int rematerialise = 0; rematerialise <= target->scratchpad; rematerialise++)
            add_tiling(tilings, survey, (TbTiling){.lanes = lanes, .along_time = true, .rematerialise = rematerialise});
    }
}

TbTilings tb_tilings(const TbLowering *survey) {
    TbTilings tilings = tb_fragment_tilings(survey);
    if (survey->slice_width) return tilings;
    add_rows(&tilings, survey);
    add_many_rows(&tilings, survey);
    if (survey->planner->fuse && may_divide_time(survey) && !reduces_agents(survey) &&
        tb_can_run_along_time(survey, false))
        add_segments(&tilings, survey);
    return tilings;
}

const char *tb_tiling_words(TbTiling tiling) {
    TbText text = {0};
    TbFragmentTiling fragments = tiling.fragments;
    tb_print(&text, "values=%s axis=%s lanes=%d weights=%s", tb_is_in_registers(tiling) ? "registers" : "tiles",
             tiling.along_time ? "time" : "rows", tiling.lanes,
             tiling.resident   ? "resident"
             : tiling.unpacked ? "unpacked"
                               : "streamed");
    if (tiling.span) tb_print(&text, " span=%d", tiling.span);
    if (tiling.along_time) tb_print(&text, " rematerialise=%d", tiling.rematerialise);
    if (tb_is_in_registers(tiling))
        tb_print(&text, " warps=%d groups=%d width=%d rows=%d recomputed=%d", fragments.warps, fragments.groups,
                 fragments.width, fragments.rows, fragments.recomputed);
    if (tb_is_in_registers(tiling) && !tiling.along_time) tb_print(&text, " ahead=%d", fragments.ahead);
    return text.data;
}

static const char *fault_in(const char *key, const char *value) {
    /* The first keys take these values, and the rest take numbers. */
    static const char *const choices[] = {"whole|acting|gradients|layers|products", "registers|tiles", "rows|time",
                                          "resident|streamed|unpacked"};
    static const char *const keys[] = {"cuts",  "values", "axis",          "weights", "lanes", "span",
                                       "side",  "tail",   "rematerialise", "threads", "tasks", "parts",
                                       "warps", "groups", "width",         "rows",    "ahead", "recomputed"};
    for (int i = 0; i < TB_COUNT(keys); i++) {
        if (strcmp(key, keys[i]) != 0) continue;
        const char *values = i < TB_COUNT(choices) ? choices[i] : NULL;
        bool known = values ? !strchr(value, '|') && strstr(tb_format("|%s|", values), tb_format("|%s|", value))
                            : *value && !value[strspn(value, "0123456789")];
        return known ? NULL : tb_format("%s=%s, and %s takes %s", key, value, key, values ? values : "a whole number");
    }
    return tb_format("the unknown word '%s'%s", key, tb_suggest(key, keys, TB_COUNT(keys)));
}

const char *tb_unknown_word(const char *words) {
    char *rest = NULL;
    for (char *key = strtok_r(tb_format("%s", words), " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        char *value = key + strcspn(key, "=");
        if (*value) *value++ = '\0';
        const char *fault = fault_in(key, value);
        if (fault) return fault;
    }
    return NULL;
}
