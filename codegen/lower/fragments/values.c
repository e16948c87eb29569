/* Turns nodes into operations on slices, as each is asked for. */
#include "fragments.h"

/* One slice of one node. */
typedef struct {
    TbFragments *fragments;
    const TbNode *node;
    int slice;
    const TbRegisterLayout *layout;
} Wanted;

static TbOperation *add(Wanted wanted, TbOperation operation, TbOperation *arg) {
    operation.node = wanted.node;
    operation.slice = wanted.slice;
    operation.layout = wanted.layout;
    return tb_add_operation(wanted.fragments, operation, arg);
}

static TbOperation *argument(Wanted wanted, int index) {
    return tb_value(wanted.fragments, tb_arg(wanted.node, index), wanted.slice, wanted.layout);
}

static bool is_outside(Wanted wanted, const TbNode *node) {
    return tb_facts(wanted.fragments->lowering, node)->outside;
}

/* ---- Values without rows ---- */

/* A task computes it once. */
static TbCell *scalar_of(TbFragments *fragments, const TbNode *node) {
    TbSlicing *slicing = tb_slicing(fragments, node);
    if (slicing->cell) return slicing->cell;
    int pass = fragments->pass;
    fragments->pass = TB_OPENING_PASS;
    TbOperation *value = tb_value(fragments, node, 0, fragments->lanes);
    slicing->cell = tb_add_cell(fragments, TB_CELL_SCALAR, node, sizeof(float));
    add((Wanted){fragments, node, 0, fragments->lanes}, (TbOperation){.kind = TB_DO_STORE, .to = slicing->cell}, value);
    fragments->pass = pass;
    return slicing->cell;
}

static TbOperation *mapped(Wanted wanted);

static TbOperation *without_rows(Wanted wanted) {
    TbOperation read = {.kind = TB_DO_PARAMETER};
    const TbNode *node = wanted.node;
    for (; node->op == TB_OP_VIEW && !is_outside(wanted, node); node = tb_arg(node, 0))
        TB_PUSH(read.views, node->views);
    if (node->op == TB_OP_CONST) return tb_constant(wanted.fragments, node, wanted.layout, node->number);
    if (node->op != TB_OP_IOTA && tb_size(node) == 1 && wanted.fragments->pass != TB_OPENING_PASS)
        read.from[0] = scalar_of(wanted.fragments, node);
    else if (is_outside(wanted, node))
        read.buffer = tb_facts(wanted.fragments->lowering, node)->source;
    else if (node->op != TB_OP_IOTA)
        return node == wanted.node ? mapped(wanted) : tb_value(wanted.fragments, node, 0, wanted.layout);
    return add(wanted, read, NULL);
}

/* ---- Values with rows ---- */

static TbOperation *combined(Wanted wanted, TbMap map, TbOperation *a, TbOperation *b) {
    if (!a) return b;
    TbOperation both = {.kind = TB_DO_MAP, .map = map};
    TB_PUSH(both.args, a);
    return add(wanted, both, b);
}

/* A narrow value takes few registers, so one that waits for memory or for a long chain of its own is made early. */
static TbOperation *early(Wanted wanted, TbOperation *value) {
    if (wanted.layout->kind != TB_BY_LANE) return value;
    value->noise = value->kind != TB_DO_READ;
    add(wanted, (TbOperation){.kind = TB_DO_DEMAND}, value);
    return value;
}

/* Whether it is x (1 - x), the slope of a sigmoid, which is one instruction as x - x x. */
static bool is_logistic_slope(Wanted wanted) {
    const TbNode *node = wanted.node, *rest = node->map == TB_MAP_MUL ? tb_arg(node, 1) : NULL;
    return rest && node->adjoint && rest->domain && !is_outside(wanted, rest) && tb_is_map(rest, TB_MAP_SUB) &&
           tb_is_const(tb_arg(rest, 0), 1) && tb_arg(rest, 1) == tb_arg(node, 0);
}

/* A gradient (a b) c of which only b comes from a scan is (a c) b, so that one value waits for the scan, not two. */
static void regroup(Wanted wanted, TbOperation *product) {
    TbOperation *inner = product->args.items[0], *c = product->args.items[1];
    if (inner->kind != TB_DO_MAP || inner->map != TB_MAP_MUL || inner->node != tb_arg(wanted.node, 0) ||
        tb_slicing(wanted.fragments, inner->node)->uses > 1)
        return;
    TbOperation *a = inner->args.items[0], *b = inner->args.items[1];
    if (a->scanned || !b->scanned || c->scanned) return;
    product->args.items[0] = combined(wanted, TB_MAP_MUL, a, c);
    product->args.items[1] = b;
}

static TbOperation *mapped(Wanted wanted) {
    if (wanted.node->map == TB_MAP_COPY) return argument(wanted, 0);
    TbOperation map = {.kind = TB_DO_MAP, .map = wanted.node->map};
    if (is_logistic_slope(wanted)) {
        map.map = TB_MAP_FNMA;
        for (int i = 0; i < 3; i++) TB_PUSH(map.args, argument(wanted, 0));
        return add(wanted, map, NULL);
    }
    TB_EACH(arg, wanted.node->args)
        if (arg->dtype == TB_F32) TB_PUSH(map.args, argument(wanted, arg_at));
    if (wanted.layout->across && wanted.node->adjoint && map.map == TB_MAP_MUL && map.args.count == 2)
        regroup(wanted, &map);
    bool is_noise = map.args.count > 0;
    TB_EACH(arg, map.args) is_noise &= arg->noise || arg->kind == TB_DO_CONST;
    return is_noise && map.args.items[0]->noise ? early(wanted, add(wanted, map, NULL)) : add(wanted, map, NULL);
}

static TbOperation *loaded(Wanted wanted, TbCell *tile, const TbView *view) {
    TbOperation load = {.kind = TB_DO_LOAD, .from = {tile}};
    if (view) TB_PUSH(load.views, view);
    return add(wanted, load, NULL);
}

static TbOperation *stored(Wanted wanted, TbCell *tile, TbOperation *value, const TbView *view) {
    TbOperation store = {.kind = TB_DO_STORE, .to = tile};
    if (view) TB_PUSH(store.views, view);
    return add(wanted, store, value);
}

static TbCell *samples_of(TbFragments *fragments, const TbNode *shuffle) {
    TbSlicing *slicing = tb_slicing(fragments, shuffle);
    if (slicing->cell) return slicing->cell;
    TbBlockShape block = fragments->kernel->block;
    size_t rows =
        (size_t)fragments->kernel->sampled_tiles * (size_t)(block.groups * (block.along_time ? 1 : block.chunk));
    slicing->cell = tb_add_cell(fragments, TB_CELL_SAMPLES, shuffle, sizeof(float) * rows);
    if (tb_facts(fragments->lowering, shuffle)->outside)
        slicing->cell->buffer = tb_exact_array_of(fragments->lowering->planner, shuffle);
    else if (shuffle->args.count > 3)
        slicing->cell->buffer = tb_drawn_by(fragments->lowering, shuffle);
    return slicing->cell;
}

static bool is_in_array(Wanted wanted) {
    return wanted.node->domain &&
           (is_outside(wanted, wanted.node) || wanted.node->op == TB_OP_LOAD || wanted.node->op == TB_OP_GATHER);
}

static TbOperation reading(Wanted wanted, TbOperationKind kind) {
    TbPlanner *planner = wanted.fragments->lowering->planner;
    const TbNode *node = wanted.node;
    if (is_outside(wanted, node) && tb_facts(wanted.fragments->lowering, node)->may_round)
        return (TbOperation){.kind = kind, .buffer = tb_rounded_array_of(planner, node), .rounded = true};
    if (is_outside(wanted, node)) return (TbOperation){.kind = kind, .buffer = tb_exact_array_of(planner, node)};
    if (node->op == TB_OP_LOAD) return (TbOperation){.kind = kind, .buffer = tb_variable_buffer(planner, node->var)};
    return (TbOperation){.kind = kind,
                         .buffer = tb_exact_array_of(planner, tb_arg(node, 0)),
                         .from = {samples_of(wanted.fragments, tb_arg(node, 1))}};
}

static TbOperation *from_array(Wanted wanted) {
    TbOperation read = reading(wanted, TB_DO_READ);
    read.node = wanted.node, read.slice = wanted.slice, read.layout = wanted.layout;
    TbOperation *ahead = tb_read_ahead(wanted.fragments, read);
    return ahead ? ahead : early(wanted, add(wanted, read, NULL));
}

/* The wanted node is the matmul, or else its sum with `addend`, which the accumulators then begin as. */
static TbOperation *multiplied(Wanted wanted, const TbNode *matmul, const TbNode *addend) {
    TbFragments *fragments = wanted.fragments;
    int slices = (int)tb_ceil_div(matmul->n, wanted.layout->slice_width);
    TbOperation multiply = {.kind = TB_DO_MULTIPLY, .node = matmul, .layout = wanted.layout};
    bool streams = tb_is_streamed(fragments->lowering->planner, matmul);
    if (!streams) multiply.from[0] = tb_operand_of(fragments, tb_arg(matmul, 0));
    for (int slice = 0; addend && slice < slices; slice++)
        TB_PUSH(multiply.args, tb_value(fragments, addend, slice, wanted.layout));
    TbOperation *product = tb_add_operation(fragments, multiply, NULL);
    for (wanted.slice = 0; wanted.slice < slices; wanted.slice++)
        TB_PUSH(product->results, add(wanted, (TbOperation){.kind = TB_DO_TAKE}, product));
    if (streams) tb_stream_product(fragments, product);
    return product;
}

static TbOperation *product_slice(Wanted wanted, const TbNode *matmul, const TbNode *addend) {
    if (wanted.layout->kind == TB_BY_LANE) return loaded(wanted, tb_tile_of(wanted.fragments, matmul), NULL);
    const TbOperation *product = multiplied(wanted, matmul, addend);
    TB_EACH(result, product->results) tb_built(wanted.fragments, wanted.node)->slices[result_at] = result;
    return product->results.items[wanted.slice];
}

static bool is_at_home(Wanted wanted, const TbNode *node) {
    const TbFacts *facts = tb_facts(wanted.fragments->lowering, node);
    return node->domain && !facts->outside &&
           (wanted.fragments->kernel->block.along_time || tb_pass_at(facts->position) == wanted.fragments->pass);
}

/* Whether the argument is a product that this sum alone needs. */
static bool absorbs(Wanted wanted, int index) {
    const TbNode *node = wanted.node, *arg = tb_arg(node, index);
    const TbSlicing *slicing = tb_slicing(wanted.fragments, arg);
    return arg->op == TB_OP_MATMUL && is_at_home(wanted, arg) && slicing->uses == 1 && slicing->slice_width &&
           arg->timed == node->timed && slicing->guard == tb_slicing(wanted.fragments, node)->guard;
}

static TbOperation *summed(Wanted wanted) {
    for (int index = 1; index >= 0; index--)
        if (absorbs(wanted, index))
            return product_slice(wanted, tb_arg(wanted.node, index), tb_arg(wanted.node, !index));
    return mapped(wanted);
}

static TbOperation *viewed(Wanted wanted) {
    const TbNode *arg = tb_arg(wanted.node, 0);
    if (!tb_slicing(wanted.fragments, wanted.node)->in_place)
        return loaded(wanted, tb_tile_of(wanted.fragments, arg), wanted.node->views);
    int slice_width = wanted.layout->slice_width;
    return tb_value(wanted.fragments, arg, tb_view_index(wanted.node->views, wanted.slice * slice_width) / slice_width,
                    wanted.layout);
}

static TbOperation *joined(Wanted wanted) {
    const TbNode *node = wanted.node;
    if (!tb_slicing(wanted.fragments, node)->in_place) return loaded(wanted, tb_tile_of(wanted.fragments, node), NULL);
    int slice_width = wanted.layout->slice_width;
    TB_EACH(part, node->args)
        for (int slice = 0; slice < tb_size(part) / slice_width; slice++)
            if (tb_view_index(&node->views[part_at], slice * slice_width) == wanted.slice * slice_width)
                return tb_value(wanted.fragments, part, slice, wanted.layout);
    return tb_constant(wanted.fragments, node, wanted.layout, 0);
}

/* Each warp reduces its own features, and a lane's thread the warps' results. */
static TbOperation *reduced_by_warps(Wanted wanted) {
    TbFragments *fragments = wanted.fragments;
    const TbNode *arg = tb_arg(wanted.node, 0);
    Wanted wide = {fragments, wanted.node, 0, tb_layout_of(fragments, arg)};
    TbOperation *all = NULL;
    for (int slice = 0; slice < tb_slice_count(fragments, arg); slice++)
        all = combined(wide, wanted.node->map, all, tb_value(fragments, arg, slice, wide.layout));
    TbCell *tile = tb_new_tile(fragments, wanted.node, wide.layout->blocks);
    add(wide, (TbOperation){.kind = TB_DO_REDUCE, .to = tile, .map = wanted.node->map}, all);
    TbOperation load = {
        .kind = TB_DO_LOAD, .from = {tile}, .map = wanted.node->map, .terms = wide.layout->blocks, .stride = 1};
    return add(wanted, load, NULL);
}

static TbOperation *reduced(Wanted wanted) {
    TbFragments *fragments = wanted.fragments;
    const TbNode *node = wanted.node, *arg = tb_arg(node, 0);
    TbView *starts = TB_MAKE(TbView, .shape = {2, {node->m, node->n}}, .stride = {node->k * node->n, 1});
    bool narrow = !tb_slicing(fragments, arg)->slice_width;
    if (narrow && wanted.layout->kind == TB_BY_LANE) {
        TbOperation *all = NULL;
        for (int term = 0; term < node->k; term++) {
            int feature = tb_view_index(starts, wanted.slice) + term * node->n;
            all = combined(wanted, node->map, all, tb_value(fragments, arg, feature, wanted.layout));
        }
        return all;
    }
    if (tb_size(node) == 1) return reduced_by_warps(wanted);
    TbOperation load = {.kind = TB_DO_LOAD,
                        .from = {tb_tile_of(fragments, arg)},
                        .map = node->map,
                        .terms = node->k,
                        .stride = node->n};
    TB_PUSH(load.views, starts);
    return add(wanted, load, NULL);
}

static TbOperation *random_value(Wanted wanted) {
    TbOperation random = {.kind = TB_DO_RANDOM};
    TB_PUSH(random.args, wanted.node->timed ? add(wanted, (TbOperation){.kind = TB_DO_POSITION}, NULL)
                                            : tb_constant(wanted.fragments, wanted.node, wanted.layout, 0));
    for (int index = 2; index < 4; index++) TB_PUSH(random.args, argument(wanted, index));
    return early(wanted, add(wanted, random, NULL));
}

/* If its work may be skipped, its result waits in a cell that begins as zero. */
static TbOperation *guarded(Wanted wanted) {
    static const TbView spread = {.shape = {1, {TB_MAX_SIZE}}};
    TbFragments *fragments = wanted.fragments;
    const TbNode *condition = tb_arg(wanted.node, 0), *guard = tb_slicing(fragments, wanted.node)->guard;
    TbOperation where = {.kind = TB_DO_MAP, .map = TB_MAP_WHERE};
    if (tb_size(condition) > 1)
        TB_PUSH(where.args, argument(wanted, 0));
    else if (wanted.layout->kind == TB_BY_LANE)
        TB_PUSH(where.args, tb_value(fragments, condition, 0, wanted.layout));
    else
        TB_PUSH(where.args, loaded(wanted, tb_tile_of(fragments, condition), &spread));
    TB_PUSH(where.args, argument(wanted, 1));
    TB_PUSH(where.args, tb_constant(fragments, wanted.node, wanted.layout, 0));
    TbOperation *result = add(wanted, where, NULL);
    if (!guard) return result;

    TbCell *cell = tb_own_cell(fragments, wanted.node, wanted.layout);
    TbOperation *zero = tb_save(fragments, cell, where.args.items[2]), *save = tb_save(fragments, cell, result);
    result->guard = save->guard = guard;
    TB_PUSH(save->after, zero);
    return tb_restore(fragments, cell);
}

static TbOperation *build(Wanted wanted) {
    TbFragments *fragments = wanted.fragments;
    const TbNode *node = wanted.node;
    if (!node->domain) return without_rows(wanted);
    TbOperation *earlier = tb_from_earlier_pass(fragments, node, wanted.slice);
    if (earlier) return earlier;
    if (is_in_array(wanted)) return from_array(wanted);
    switch (node->op) {
    case TB_OP_MAP: return node->map == TB_MAP_ADD ? summed(wanted) : mapped(wanted);
    case TB_OP_ROW:
    case TB_OP_TIME: return add(wanted, (TbOperation){.kind = TB_DO_POSITION}, NULL);
    case TB_OP_RANDOM: return random_value(wanted);
    case TB_OP_VIEW: return viewed(wanted);
    case TB_OP_JOIN: return joined(wanted);
    case TB_OP_REDUCE: return reduced(wanted);
    case TB_OP_MATMUL: return product_slice(wanted, node, NULL);
    case TB_OP_SHIFT: return tb_shifted(fragments, node, wanted.slice);
    case TB_OP_LAST: return tb_last_value(fragments, node, wanted.slice);
    case TB_OP_GUARD: return guarded(wanted);
    case TB_OP_SHUFFLE:
        return add(wanted, (TbOperation){.kind = TB_DO_SAMPLE, .from = {samples_of(fragments, node)}}, NULL);
    default: break;
    }
    TbCell *tile = tb_built(fragments, node)->tile;
    if (!tb_calls_environment(node) || !tile) tb_bug("%%%d has no value in registers", node->id);
    return loaded(wanted, tile, NULL);
}

/* A tensor without rows has no layout of its own, and takes its user's. */
TbOperation *tb_value(TbFragments *fragments, const TbNode *node, int slice, const TbRegisterLayout *layout) {
    Wanted wanted = {fragments, node, slice, layout};
    if (!node->domain && (tb_size(node) > 1 || layout != fragments->lanes)) return build(wanted);
    TbBuilt *built = tb_built(fragments, node);
    if (!built->slices) built->slices = TB_NEW(TbOperation *, tb_slice_count(fragments, node));
    if (!built->slices[slice]) {
        TbOperation *value = build(wanted);
        built->slices[slice] = value;
    }
    return built->slices[slice];
}

/* ---- Values in shared memory ---- */

/* The stores come after `first`, if there is one. */
static void store_slices(Wanted whole, const TbNode *part, TbCell *tile, const TbView *view, TbOperation *first) {
    whole.layout = tb_layout_of(whole.fragments, part);
    for (whole.slice = 0; whole.slice < tb_slice_count(whole.fragments, part); whole.slice++) {
        TbOperation *store = stored(whole, tile, tb_value(whole.fragments, part, whole.slice, whole.layout), view);
        if (first) TB_PUSH(store->after, first);
    }
}

static void store_parts(Wanted whole, TbCell *tile) {
    TbOperation *zeros =
        tb_has_gaps(whole.node) ? add(whole, (TbOperation){.kind = TB_DO_FILL, .to = tile}, NULL) : NULL;
    TB_EACH(part, whole.node->args) store_slices(whole, part, tile, &whole.node->views[part_at], zeros);
}

TbCell *tb_tile_of(TbFragments *fragments, const TbNode *node) {
    TbBuilt *built = tb_built(fragments, node);
    if (built->tile) return built->tile;
    Wanted whole = {fragments, node, 0, fragments->whole};
    const TbSlicing *slicing = tb_slicing(fragments, node);
    bool narrow_product = node->op == TB_OP_MATMUL && !slicing->slice_width && is_at_home(whole, node);
    TbCell *tile = tb_new_tile(fragments, node,
                               narrow_product ? tb_narrow_product_layout(fragments, node)->slice_width : tb_size(node));
    bool repeats = is_at_home(whole, node) || (node->timed && !is_outside(whole, node));
    if (node->op == TB_OP_JOIN && !slicing->in_place && repeats) {
        store_parts(whole, tile);
    } else if (narrow_product) {
        whole.layout = tb_narrow_product_layout(fragments, node);
        stored(whole, tile, multiplied(whole, node, NULL)->results.items[0], NULL);
    } else {
        store_slices(whole, node, tile, NULL, NULL);
    }
    return built->tile = tile;
}

static bool comes_in_bf16(Wanted wanted, const TbCell *operand) {
    if (!is_in_array(wanted) || (operand->slices > 1 && operand->slice_width % TB_MMA_COLUMNS)) return false;
    return reading(wanted, TB_DO_FETCH).buffer->layout.kind == TB_LAYOUT_BF16;
}

TbCell *tb_operand_of(TbFragments *fragments, const TbNode *node) {
    TbBuilt *built = tb_built(fragments, node);
    if (built->operand) return built->operand;
    TbCell *operand = tb_new_operand(fragments, node);
    Wanted wanted = {fragments, node, 0, fragments->whole};
    if (comes_in_bf16(wanted, operand)) {
        TbOperation fetch = reading(wanted, TB_DO_FETCH);
        fetch.to = operand;
        add(wanted, fetch, NULL);
        return built->operand = operand;
    }
    wanted.layout = tb_layout_of(fragments, node);
    TbOperation pack = {.kind = TB_DO_PACK, .to = operand};
    for (; wanted.slice < tb_slice_count(fragments, node); wanted.slice++) {
        TbOperation *value = tb_value(fragments, node, wanted.slice, wanted.layout);
        value->anchor |= value->kind == TB_DO_MAP || value->kind == TB_DO_TAKE;
        if (wanted.layout == fragments->lanes)
            TB_PUSH(pack.args, value);
        else
            add(wanted, pack, value);
    }
    if (pack.args.count) add(wanted, pack, NULL);
    return built->operand = operand;
}
