/* Lowers a row kernel to values in registers: slices, operations, phases, and then homes. */
#include "fragments.h"

enum { WARPS = 8, MOST_WIDTH = 4, LONGEST_CHUNK = 64, WIDEST_TILE = 256 };

/* ---- Candidates ---- */

/* The features of the widest layer input, which says how many warps can share a group's lanes. */
static int widest_product(const TbLowering *survey) {
    int widest = 0;
    TB_EACH(node, survey->members)
        if (tb_is_own(survey, node, TB_OP_MATMUL)) widest = tb_larger(widest, tb_smaller(node->k, node->n));
    TB_EACH(node, survey->members)
        if (node->op == TB_OP_MAP && node->timed && !widest && tb_size(node) > TB_WARP) widest = tb_size(node);
    TB_EACH(node, survey->members)
        if (tb_is_own(survey, node, TB_OP_MATMUL) && tb_smaller(node->k, node->n) <= TB_MMA_TERMS)
            widest = tb_larger(widest, tb_larger(node->k, node->n) / 4);
    return widest;
}

static void add_variants(TbTilings *tilings, const TbLowering *survey, TbTiling tiling) {
    int chunk = tiling.lanes / tiling.fragments.groups;
    int tiles =
        (int)tb_ceil_div(widest_product(survey), TB_MMA_COLUMNS * tiling.fragments.warps / tiling.fragments.groups);
    bool recomputes =
        tiling.along_time && TB_ANY(node, survey->members, tb_is_own(survey, node, TB_OP_MATMUL) && node->adjoint);
    bool long_recurrence =
        TB_ANY(node, survey->members, tb_is_own(survey, node, TB_OP_SHIFT) && tb_recurs_through_matmul(node->group));
    int widest = tb_smaller(MOST_WIDTH, 128 / chunk);
    for (int width = widest; width >= tb_larger(widest / 2, 1); width /= 2) {
        if (width < widest && tiles <= width && chunk < 64) continue;
        tiling.fragments.width = width;
        for (int quarters = 0; quarters <= (recomputes ? 4 : 0); quarters += 2) {
            tiling.fragments.recomputed = quarters;
            for (int ahead = 0; ahead <= long_recurrence; ahead++) {
                tiling.fragments.ahead = ahead;
                TB_PUSH(*tilings, tiling);
            }
        }
    }
}

/* A few long recurrences leave most multiprocessors idle, and each busy one waits for its own traffic. Gives the rows
 * of a tile that would use them all, or 0 if a tile's lanes are no more than that. */
static int fewest_rows(const TbLowering *survey) {
    const TbTarget *target = &survey->planner->plan->target;
    int rows = 1;
    if (TB_ANY(node, survey->members, tb_calls_environment(node))) return 0;
    while (rows < TB_MMA_ROWS && survey->domain->rows / target->ranks > rows * tb_own_multiprocessors(target))
        rows *= 2;
    return rows % TB_MMA_ROWS;
}

/* A warp has one or two tiles of the widest layer, unless there are more than that for all the warps. A
 * population fills the card with blocks, so each may have fewer warps, which repeat less of each other's work. */
static void add_blocks(TbTilings *tilings, const TbLowering *survey, int chunk, bool along_time) {
    int tiles = (int)tb_ceil_div(widest_product(survey), TB_MMA_COLUMNS);
    bool is_population = survey->planner->plan->target.members > 1;
    int most_tiles = is_population ? MOST_WIDTH : 2, fewest_warps = tiles && !is_population ? WARPS / 2 : 1;
    for (int down = WARPS; down >= 1; down /= 2) {
        if (down > 1 && down >= 2 * tiles) continue;
        if (down < WARPS && most_tiles * down < tiles) continue;
        for (int warps = WARPS; warps >= tb_larger(down, fewest_warps); warps /= 2) {
            int groups = warps / down, lanes = groups * chunk;
            if (lanes > (along_time ? WIDEST_TILE : TB_WARP * warps)) continue;
            TbTiling tiling = {.lanes = lanes, .along_time = along_time, .resident = true};
            tiling.fragments = (TbFragmentTiling){.warps = warps, .groups = groups};
            add_variants(tilings, survey, tiling);
            tiling.fragments.rows = lanes == TB_MMA_ROWS && !along_time ? fewest_rows(survey) : 0;
            if (tiling.fragments.rows) add_variants(tilings, survey, tiling);
        }
    }
}

/* A task of a column kernel has as large a tile as its registers allow, and the smallest always fits. */
static TbTilings column_tilings(const TbLowering *survey) {
    TbTilings tilings = {0};
    bool along_time = tb_can_scan(survey);
    int longest = TB_MMA_ROWS;
    while (longest < LONGEST_CHUNK && (!along_time || longest < survey->domain->steps)) longest *= 2;
    for (int chunk = longest; chunk >= TB_MMA_ROWS; chunk /= 2)
        for (int groups = 2; groups <= 4; groups *= 2)
            for (int width = 2 * MOST_WIDTH; width >= 1; width /= 2) {
                bool last = chunk == TB_MMA_ROWS && groups == 2 && width == 1;
                if (!last && (width * chunk < LONGEST_CHUNK || 2 * chunk < longest)) continue;
                TbFragmentTiling fragments = {.warps = WARPS, .groups = groups, .width = width};
                TbTiling tiling = {.lanes = groups * chunk, .along_time = along_time, .fragments = fragments};
                TB_PUSH(tilings, tiling);
                tiling.resident = true;
                TB_PUSH(tilings, tiling);
            }
    return tilings;
}

TbTilings tb_fragment_tilings(const TbLowering *survey) {
    if (survey->slice_width) return column_tilings(survey);
    TbTilings tilings = {0};
    const TbPlanner *planner = survey->planner;
    int steps = survey->domain->steps;
    if (!tb_has_tensor_cores(&planner->plan->target) || !planner->fuse) return tilings;
    if (!tb_suits_fragments(survey)) return tilings;
    bool along_time = steps > 1 && tb_can_scan(survey);
    for (int chunk = LONGEST_CHUNK; chunk >= TB_MMA_ROWS && along_time; chunk /= 2)
        if (chunk < 2 * steps || chunk == TB_MMA_ROWS) add_blocks(&tilings, survey, chunk, true);
    for (int chunk = LONGEST_CHUNK; chunk >= TB_MMA_ROWS && (!along_time || steps < TB_MMA_ROWS); chunk /= 2)
        add_blocks(&tilings, survey, chunk, false);
    return tilings;
}

/* ---- Weights ---- */

static int output_width(const TbOperation *product) {
    return tb_smaller(product->layout->slice_width, product->node->n);
}

static bool same_weights(const TbOperation *a, const TbOperation *b, bool transposed) {
    const TbNode *x = a->node, *y = b->node;
    int outputs = transposed ? b->from[0]->slice_width : output_width(b),
        terms = transposed ? output_width(b) : b->from[0]->slice_width;
    return tb_arg(x, 1) == tb_arg(y, 1) && (x->transposed[1] != y->transposed[1]) == transposed &&
           x->k == (transposed ? y->n : y->k) && output_width(a) == outputs && a->from[0]->slice_width == terms;
}

static TbOperations products_of(const TbFragmentKernel *kernel) {
    TbOperations products = {0};
    TB_EACH(pass, kernel->passes)
        TB_EACH(operation, pass->operations)
            if (operation->kind == TB_DO_MULTIPLY && operation->latest) TB_PUSH(products, operation);
    return products;
}

/* One copy of a matrix in shared memory serves its product and the transposed one. */
static void add_weight_cells(TbFragments *fragments, TbOperations products) {
    TB_EACH(product, products) {
        for (int earlier = 0; earlier < product_at && !product->from[1]; earlier++) {
            const TbOperation *other = products.items[earlier];
            bool transposed = same_weights(other, product, true);
            if (!transposed && !same_weights(other, product, false)) continue;
            product->from[1] = other->from[1];
            product->transposed = transposed != other->transposed;
        }
        if (product->from[1]) continue;
        const TbNode *node = product->node;
        size_t outputs = (size_t)tb_padded_slices(node->n, output_width(product));
        size_t terms = (size_t)tb_padded_slices(node->k, product->from[0]->slice_width);
        product->from[1] = tb_add_cell(fragments, TB_CELL_WEIGHTS, tb_arg(node, 1), 2 * outputs * terms);
        TB_PUSH(product->from[1]->writers, product);
    }
}

/* A pass of many steps may hold a warp's part of a matrix in registers. That cell is from[2] until it has them. */
static void add_stationary_weights(TbFragments *fragments, TbOperations products) {
    TB_EACH(product, products) {
        if (fragments->kernel->block.along_time || fragments->kernel->passes.items[product->pass]->steps == 1 ||
            product->layout->rounds > 1)
            continue;
        for (int earlier = 0; earlier < product_at; earlier++)
            if (products.items[earlier]->pass == product->pass && same_weights(products.items[earlier], product, false))
                product->from[2] = products.items[earlier]->from[2];
        if (product->from[2] || product->guard) continue;
        TbCell *cell = product->from[2] = tb_add_cell(fragments, TB_CELL_STATIONARY, tb_arg(product->node, 1), 0);
        cell->home = TB_IN_ARENA;
        cell->layout = product->layout;
        cell->slots = 2 * product->results.count * product->layout->width *
                      tb_operand_steps(product->from[0]->slice_width, product->from[0]->slices);
        TB_PUSH(cell->writers, product);
    }
}

static void request_packs(TbLowering *lowering, TbOperations products) {
    TB_EACH(product, products) {
        TbCell *weights = product->from[1];
        const TbOperation *first = weights->home == TB_IN_ARENA ? product : weights->writers.items[0];
        product->buffer = tb_packed(lowering, first->node, output_width(first), first->from[0]->slice_width);
        if (weights->home != TB_IN_ARENA) weights->buffer = product->buffer;
    }
}

/* ---- What the rest of the planner sees ---- */

static TbStep *add_step(TbSection *section, TbStepKind kind, const TbNode *node) {
    TbStep *step = TB_MAKE(TbStep, .kind = kind, .node = node, .size = tb_size(node), .level = section->steps.count);
    TB_PUSH(section->steps, step);
    return step;
}

static void add_expr(TbStep *step, const TbNode *node, TbBuffer *buffer) {
    tb_add_expr(step, (TbExpr){.node = node, .buffer = buffer, .varies = true});
}

static void summarise_stream(TbSection *section, const TbOperation *operation) {
    TbStep *step = add_step(section, TB_STEP_MATMUL, operation->node);
    step->in[0] = operation->array;
    step->in[1] = operation->buffer;
    step->rounded = true;
}

/* Each access to the arena, and the arithmetic. Skipped work is left out, but for the buffers that it reads. */
static void summarise(const TbFragments *fragments, TbSection *section, TbStep **loop, const TbOperation *operation) {
    const TbNode *node = operation->node;
    bool environments = tb_calls_environment(node) && operation->buffer && operation->buffer->dtype == TB_U8;
    bool computes = operation->kind == TB_DO_MAP && node->op == TB_OP_MAP && !operation->guard;
    if (computes || (operation->kind == TB_DO_PARAMETER && operation->buffer)) {
        if (!*loop) *loop = add_step(section, TB_STEP_LOOP, node);
        (*loop)->size = operation->layout->slice_width;
        add_expr(*loop, node, operation->buffer);
    }
    switch (operation->kind) {
    case TB_DO_READ:
    case TB_DO_FETCH:
        add_step(section, environments ? TB_STEP_FETCH : TB_STEP_READ, node)->in[0] = operation->buffer;
        section->steps.items[section->steps.count - 1]->rounded = operation->rounded;
        return;
    case TB_DO_WRITE:
    case TB_DO_RETURN:
        add_step(section, environments ? TB_STEP_RETURN : TB_STEP_WRITE, node)->out = operation->buffer;
        return;
    case TB_DO_MULTIPLY:
        add_step(section, operation->guard ? TB_STEP_FETCH : TB_STEP_MATMUL, node)->in[1] = operation->buffer;
        return;
    case TB_DO_STREAM: summarise_stream(section, operation); return;
    case TB_DO_CALL:
        add_step(section, tb_step_kind(node), node)->in[0] =
            operation->from[1]->home == TB_IN_ARENA ? operation->from[1]->buffer : NULL;
        return;
    case TB_DO_OUTER:
    case TB_DO_SUM:
        if (!operation->slice)
            add_step(section, tb_step_kind(node), node)->out = tb_partials_of(fragments->lowering->planner, node);
        return;
    default: return;
    }
}

static void add_sections(TbFragments *fragments, TbKernelPlan *plan) {
    TbFragmentKernel *kernel = fragments->kernel;
    TB_EACH(pass, kernel->passes) {
        int length = tb_smaller(pass->steps * (kernel->block.along_time ? kernel->block.chunk : 1), plan->span);
        TbSection *section = TB_MAKE(TbSection, .scope = pass->scope, .direction = pass->direction, .length = length);
        TB_EACH(phase, pass->phases)
            TB_EACH(region, phase->regions) {
                TbStep *loop = NULL;
                TB_EACH(instruction, region->instructions) summarise(fragments, section, &loop, instruction->operation);
            }
        TB_EACH(integer, kernel->integers)
            if (pass_at == TB_OPENING_PASS && integer.buffer)
                add_expr(add_step(section, TB_STEP_LOOP, integer.node), integer.node, integer.buffer);
        TB_EACH(cell, kernel->cells)
            if (pass_at == TB_OPENING_PASS && cell->kind == TB_CELL_SAMPLES && cell->buffer)
                add_step(section, TB_STEP_SHUFFLE, cell->node)->in[0] = cell->buffer;
        if (section->steps.count) TB_PUSH(plan->sections, section);
    }
}

static TbFragmentKernel *new_kernel(const TbLowering *lowering) {
    TbTiling tiling = lowering->tiling;
    TbFragmentKernel *kernel = TB_NEW(TbFragmentKernel, 1);
    int groups = tiling.fragments.groups;
    kernel->block = (TbBlockShape){tiling.fragments.warps, groups, tiling.lanes / groups, tiling.along_time};
    kernel->half_empty = tiling.fragments.rows > 0;
    kernel->sampled_tiles = tiling.along_time ? TB_WARP / groups : 1;
    TB_EACH(node, lowering->members)
        if (node->dtype == TB_I64)
            TB_PUSH(kernel->integers, (TbExpr){.node = node, .buffer = tb_facts(lowering, node)->source});
    return kernel;
}

bool tb_lower_fragments(TbLowering *lowering, TbKernelPlan *plan, int last) {
    TbFragments fragments = {.lowering = lowering, .kernel = new_kernel(lowering)};
    TbFragmentKernel *kernel = plan->fragments = fragments.kernel;
    plan->threads = TB_WARP * kernel->block.warps;
    plan->span = lowering->domain->steps;
    if (plan->along_time) plan->rows = kernel->block.groups;
    if (lowering->tiling.fragments.rows) plan->rows = lowering->tiling.fragments.rows;
    fragments.whole = tb_add_layout(&fragments, tb_block_layout(kernel->block));
    fragments.lanes = tb_add_layout(&fragments, tb_lane_layout(kernel->block));
    tb_find_slices(&fragments);
    if (lowering->slice_width) {
        const TbRegisterLayout *columns = tb_slice_layout(&fragments, lowering->slice_width);
        plan->slice_width = lowering->slice_width;
        plan->columns = tb_own_features(columns);
        plan->across = columns->across;
        tb_find_rounded_reads(lowering);
    }
    tb_build_passes(&fragments, last);
    TB_EACH(pass, kernel->passes) tb_order_pass(&fragments, pass);
    if (fragments.refused) return false;
    tb_size_ring(&fragments);
    TbOperations products = products_of(kernel);
    add_weight_cells(&fragments, products);
    add_stationary_weights(&fragments, products);
    if (!tb_find_homes(&fragments, plan)) return false;
    request_packs(lowering, products);
    add_sections(&fragments, plan);
    tb_count_fragment_work(plan, &lowering->planner->plan->target);
    return true;
}
