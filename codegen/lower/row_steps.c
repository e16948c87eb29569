/* The steps of row kernels, whichever way their tiles are laid out. */
#include <math.h>

#include "lower.h"

/* Environments that take more than this in a tile stay in global memory. */
enum { MOST_FETCHED_ENVIRONMENT_BYTES = 8 * 1024 };

static int level_of_operands(TbLowering *lowering, const TbNode *node) {
    int level = 0;
    for (int i = 0; i < node->args.count; i++)
        if (tb_reading(lowering->planner, node, i) == TB_AS_TILE)
            level = tb_larger(level, tb_level_after(lowering, tb_arg(node, i)));
    return level;
}

/* Schedules a materialised node. With rows in the lanes, a sum over rows waits for the last section. */
void tb_schedule_rows(TbLowering *lowering, const TbNode *node) {
    const TbFacts *facts = tb_facts(lowering, node);
    if (node->op == TB_OP_SCATTER || tb_schedule_features(lowering, node)) return;
    if (facts->outside) {
        tb_add_primitive(lowering, TB_STEP_READ, node, 0);
    } else if (node->op == TB_OP_LAST && tb_views_tape(lowering, tb_arg(node, 0))) {
        TbStep *step = tb_add_step(lowering, TB_STEP_LOOP, node, tb_level_after(lowering, tb_arg(node, 0)));
        step->at_end = true;
        TB_PUSH(lowering->items,
                (TbItem){step, tb_arg(node, 0), {NULL, tb_new_buffer(lowering, node), NULL, TB_MAP_COPY}});
    } else if (node->op == TB_OP_BATCH_REDUCE || node->op == TB_OP_LAST) {
        TbOutput output = {NULL, facts->buffer, NULL, node->map};
        if (node->op == TB_OP_LAST) output = (TbOutput){NULL, tb_new_buffer(lowering, node), NULL, TB_MAP_COPY};
        tb_add_item(lowering, tb_arg(node, 0), output, NULL, 0);
    } else if (!tb_crosses_rows(node)) {
        tb_add_primitive(lowering, tb_step_kind(node), node, level_of_operands(lowering, node));
    } else if (lowering->tiling.along_time) {
        TbStep *step = tb_add_step(lowering, tb_step_kind(node), node, level_of_operands(lowering, node));
        step->out = tb_partials_of(lowering->planner, node);
    }
}

TbStep *tb_schedule_write(TbLowering *lowering, TbExport export) {
    const TbNode *node = export.node;
    int level = node->op == TB_OP_SCATTER ? level_of_operands(lowering, node) : tb_level_after(lowering, node);
    TbStep *step = tb_add_step(lowering, TB_STEP_WRITE, node, level);
    step->out = export.array;
    return step;
}

static void connect_read(TbLowering *lowering, TbStep *step) {
    const TbNode *node = step->node;
    if (tb_facts(lowering, node)->outside) {
        step->in[0] = tb_exact_array_of(lowering->planner, node);
    } else if (node->op == TB_OP_LOAD) {
        step->in[0] = tb_variable_buffer(lowering->planner, node->var);
    } else if (node->op == TB_OP_TAKE) {
        step->in[0] = tb_variable_buffer(lowering->planner, node->var);
        step->in[1] = tb_result(lowering, tb_arg(node, 0));
    } else {
        step->in[0] = tb_exact_array_of(lowering->planner, tb_arg(node, 0));
        step->in[1] = tb_result(lowering, tb_arg(node, 1));
    }
}

static TbFetches *fetches_of(TbLowering *lowering, const TbNode *node) {
    return TB_AT(lowering->fetches_of, TbFetches, node->var ? (const void *)node->var : tb_arg(node, 1));
}

static TbBuffer *fetch(TbLowering *lowering, const TbNode *node, TbBuffer *original, size_t bytes) {
    TbFetches *fetches = fetches_of(lowering, node);
    TB_EACH(known, *fetches)
        if (known.original == original) return known.copy;
    TbFetch added = {node, original, tb_flat_buffer(tb_format("%s_near", original->label), original->dtype, bytes)};
    TB_PUSH(*fetches, added);
    TB_PUSH(lowering->fetches, added);
    return added.copy;
}

TbBuffer *tb_drawn_by(const TbLowering *lowering, const TbNode *shuffle) {
    const TbNode *last = tb_arg(shuffle, 3);
    return last->domain ? tb_exact_array_of(lowering->planner, last)
                        : tb_parameter_source(lowering->planner, last, lowering->block);
}

/* A matrix can be read as it lies if its rows are what a row-major operand's rows meet: a few outputs' dot products,
 * or in fp32 the terms of a narrow result. */
static bool suits_rows(const TbLowering *lowering, const TbStep *matmul) {
    enum { NARROW = 128 };
    const TbNode *node = matmul->node;
    if (!tb_is_row_major(matmul->out))
        return tb_is_row_major(matmul->in[0]) && node->transposed[1] && node->n <= TB_FEW_OUTPUTS;
    return !node->transposed[1] && node->n <= NARROW && lowering->planner->plan->target.precision == TB_PRECISION_FP32;
}

/* One resident copy of a matrix serves its product and the transposed one. */
static void connect_weights(TbLowering *lowering, TbStep *step) {
    const TbNode *node = step->node;
    if ((lowering->tiling.unpacked || suits_rows(lowering, step)) && tb_can_be_unpacked(node)) {
        step->in[1] = tb_parameter_source(lowering->planner, tb_arg(node, 1), lowering->block);
        step->unpacked = true;
        return;
    }
    TbFetches fetches = lowering->tiling.resident ? *fetches_of(lowering, node) : (TbFetches){0};
    TB_EACH(known, fetches) {
        step->transposed = known.node->k == node->n && known.node->transposed[1] != node->transposed[1];
        step->in[1] = known.copy;
        if (step->transposed) return;
    }
    TbBuffer *packed =
        tb_is_row_major(step->out) ? tb_packed_in_strips(lowering, node) : tb_packed(lowering, node, node->n, node->k);
    size_t bytes = sizeof(float) * (size_t)(packed->shape[0] * packed->shape[1]);
    step->in[1] = lowering->tiling.resident ? fetch(lowering, node, packed, bytes) : packed;
}

void tb_connect_weights(TbLowering *lowering, const TbKernelPlan *kernel) {
    TB_EACH_STEP(step, kernel)
        if (step->kind == TB_STEP_MATMUL) connect_weights(lowering, step);
}

static TbBuffer *environments(TbLowering *lowering, const TbNode *node) {
    if (tb_is_hosted(lowering->planner->graph)) return NULL;
    TbBuffer *all = tb_variable_buffer(lowering->planner, node->var);
    if (tb_env_is_large(lowering->planner->graph->environment)) return all;
    size_t bytes =
        (size_t)all->features * (size_t)(lowering->tiling.lanes / lowering->planner->graph->environment->agents);
    bool fetched = lowering->planner->plan->target.scratchpad && lowering->domain->steps > 1 &&
                   bytes <= MOST_FETCHED_ENVIRONMENT_BYTES;
    return fetched ? fetch(lowering, node, all, bytes) : all;
}

static TbBuffer *staged_rows(const TbLowering *lowering, const TbNode *observe) {
    int pitch = tb_env_staged_pitch(lowering->planner->graph->environment, tb_sees_rules(observe));
    if (!pitch || !lowering->planner->plan->target.scratchpad) return NULL;
    TbBuffer *rows = tb_flat_buffer("staging", TB_U8, (size_t)pitch * (size_t)lowering->tiling.lanes);
    rows->timed = observe->timed;
    return rows;
}

void tb_connect_rows(TbLowering *lowering, TbStep *step) {
    const TbNode *node = step->node;
    switch (step->kind) {
    case TB_STEP_PAST: tb_connect_past(lowering, step); return;
    case TB_STEP_READ: connect_read(lowering, step); return;
    case TB_STEP_WRITE:
    case TB_STEP_BATCH_REDUCE:
    case TB_STEP_WEIGHT_GRAD:
    case TB_STEP_SCATTER_ADD:
        if (node->op != TB_OP_SCATTER && step->kind != TB_STEP_WEIGHT_GRAD && step->kind != TB_STEP_SCATTER_ADD)
            step->in[0] = tb_result(lowering, node);
        else
            for (int i = 0; i < 2; i++) step->in[i] = tb_result(lowering, tb_arg(node, i));
        return;
    case TB_STEP_AGENT_REDUCE:
        step->in[0] = tb_spans_tiles(node) ? tb_exact_array_of(lowering->planner, tb_arg(node, 0))
                                           : tb_result(lowering, tb_arg(node, 0));
        return;
    case TB_STEP_WINDOW_REDUCE:
    case TB_STEP_PREFIX_SUM:
    case TB_STEP_PICK:
    case TB_STEP_UNPICK:
        for (int i = 0; i < node->args.count; i++) step->in[i] = tb_result(lowering, tb_arg(node, i));
        return;
    case TB_STEP_LOOKUP:
        step->in[0] = tb_result(lowering, tb_arg(node, 0));
        step->in[1] = tb_parameter_source(lowering->planner, tb_arg(node, 1), lowering->block);
        return;
    case TB_STEP_MATMUL: step->in[0] = tb_result(lowering, tb_arg(node, 0)); return;
    default:
        for (int i = 0; i < node->args.count && tb_arg(node, i)->dtype == TB_I64; i++)
            step->scalars[i] = tb_expr(lowering, step, tb_arg(node, i));
        if (node->op == TB_OP_SHUFFLE && node->args.count > 3) step->in[0] = tb_drawn_by(lowering, node);
        if (node->op == TB_OP_OBSERVE) step->staging = staged_rows(lowering, node);
        if (tb_calls_environment(node)) step->in[0] = environments(lowering, node);
        if (tb_calls_environment(node) && node->args.count > 2) step->in[1] = tb_result(lowering, tb_arg(node, 2));
    }
}

/* Sums start at position -1, before any section that adds to them. One thread has all of a CPU's lanes, so it needs
 * sums for only a strip of them. */
void tb_start_sums(TbLowering *lowering) {
    tb_begin_section(lowering, -1);
    const TbTarget *target = &lowering->planner->plan->target;
    TB_EACH(node, lowering->members) {
        if (!tb_is_own(lowering, node, TB_OP_BATCH_REDUCE)) continue;
        TbBuffer *sums = tb_new_buffer(lowering, node);
        bool strips = lowering->tiling.along_time && lowering->tiling.lanes > target->lane_unit;
        if (strips && !target->scratchpad) sums->lanes = target->lane_unit;
        tb_add_fill(lowering, node, sums, node->map == TB_MAP_ADD ? 0 : -INFINITY, NULL);
    }
}

/* A section with no steps is not added. */
TbSection *tb_end_section(const TbLowering *lowering, TbKernelPlan *kernel, TbScope scope) {
    TbSection *section = TB_MAKE(TbSection, .scope = scope, .steps = lowering->steps, .length = tb_padded_span(kernel));
    section->direction = tb_direction_at(lowering->position);
    if (lowering->steps.count) TB_PUSH(kernel->sections, section);
    return section;
}

static void add_copies(TbLowering *lowering, TbStepKind kind, bool of_environments) {
    tb_begin_section(lowering, 0);
    TB_EACH(fetch, lowering->fetches) {
        if (tb_calls_environment(fetch.node) != of_environments) continue;
        TbStep *step = tb_add_step(lowering, kind, fetch.node, 0);
        step->size = (int)fetch.copy->bytes;
        step->in[0] = kind == TB_STEP_FETCH ? fetch.original : fetch.copy;
        step->out = kind == TB_STEP_FETCH ? fetch.copy : fetch.original;
    }
}

/* Weights are fetched once for a task, and environments are fetched and returned for each tile. */
void tb_add_fetches(TbLowering *lowering, TbKernelPlan *kernel) {
    TbKernelPlan body = *kernel;
    kernel->sections.items = NULL;
    kernel->sections.count = 0;
    add_copies(lowering, TB_STEP_FETCH, false);
    tb_end_section(lowering, kernel, TB_BEFORE_TILES);
    add_copies(lowering, TB_STEP_FETCH, true);
    tb_end_section(lowering, kernel, TB_FOR_EACH_TILE);
    TB_EACH(section, body.sections) TB_PUSH(kernel->sections, section);
    add_copies(lowering, TB_STEP_RETURN, true);
    tb_end_section(lowering, kernel, TB_FOR_EACH_TILE);
}
