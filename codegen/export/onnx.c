/* Lowers a policy to ONNX. */
#include <math.h>

#include "export.h"
#include "onnx_values.h"

/* A Conv that has no bias yet. */
typedef struct {
    TbOnnxNode node;
    const char *result;
    int channels, area; /* of that result */
} BareConv;

typedef struct {
    const TbPolicy *policy;
    TbOnnxValue *values; /* by id, of the nodes that vary */
    TB_LIST(BareConv) convs;
} Lowering;

static const double *numbers_of(const Lowering *lowering, const TbNode *node) {
    return lowering->policy->nodes[node->id].numbers;
}

static TbOnnxValue result_of(const TbNode *node, const char *name, TbShape shape) {
    return tb_onnx_tensor(name, shape, tb_size(node));
}

static const char *constant(TbOnnx *onnx, const TbNode *node, const double *numbers, const TbView *view) {
    double *viewed = TB_NEW(double, tb_shape_size(view->shape));
    for (int i = 0, size = (int)tb_shape_size(view->shape); i < size; i++) viewed[i] = numbers[tb_view_index(view, i)];
    return tb_onnx_floats(onnx, tb_node_label(node), view->shape, viewed);
}

static TbOnnxValue value_of(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    const double *numbers = numbers_of(lowering, node);
    if (!numbers) return lowering->values[node->id];
    TbShape flat = {1, {tb_size(node)}};
    TbView view = tb_without_repeats(numbers, sizeof *numbers, flat);
    return result_of(node, tb_onnx_for_each_row(onnx, constant(onnx, node, numbers, &view), tb_size(node)), flat);
}

/* As [batch, shape...], with more in the first axis if the shape is too small. */
static const char *argument(TbOnnx *onnx, Lowering *lowering, const TbNode *node, int index, TbShape shape) {
    return tb_onnx_laid_out(onnx, value_of(onnx, lowering, tb_source_arg(node, index)), shape).name;
}

static TbOnnxValue lower_view(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    return tb_onnx_viewed(value_of(onnx, lowering, tb_source_arg(node, 0)), node->views);
}

static TbOnnxValue lower_input(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    (void)onnx;
    const TbPolicyNode *facts = &lowering->policy->nodes[node->id];
    TbPort port = lowering->policy->inputs.items[facts->input];
    int size = (int)tb_shape_size(port.shape);
    TbView own = {{1, {tb_size(node)}}, facts->noise_from, {1}};
    return tb_onnx_viewed(tb_onnx_tensor(port.name, port.shape, size), &own);
}

/* The parts that vary go end to end, if there are several. Those that are all one number may count as gaps. */
static TbOnnxValue lower_join(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    int *order = TB_NEW(int, tb_size(node)), held = 0;
    for (int i = 0; i < tb_size(node); i++) order[i] = TB_GAP;
    TbOnnxValue joined = {0};
    TbWords parts = {0};
    TB_EACH(part, node->args) {
        TbShape flat = {1, {tb_size(part)}};
        joined = value_of(onnx, lowering, tb_source_of(part));
        if (node->args.count > 1 || joined.fill != 0) joined = tb_onnx_laid_out(onnx, joined, flat);
        for (int i = 0; i < tb_size(part); i++)
            order[tb_view_index(&node->views[part_at], i)] = held + tb_place_of(joined, i);
        held += tb_size(part);
        TB_PUSH(parts, joined.name);
    }
    if (parts.count > 1) {
        TbOnnxNode concat = {"Concat", .more = parts, .attributes = {{"axis", .numbers = {1}}}};
        joined = tb_onnx_tensor(tb_onnx_node(onnx, concat), (TbShape){1, {held}}, held);
    }
    joined.size = tb_size(node);
    joined.order = order;
    return joined;
}

/* Maps */

/* The order in which a map goes through its elements. */
typedef struct {
    TbShape shape;
    const int *order; /* as in TbOnnxValue */
    int *elements;    /* the inverse of that */
} Walk;

/* It follows an argument that is only its tensor in another order, if there is one. Then that need not move. */
static Walk choose_walk(const Lowering *lowering, const TbNode *node) {
    int size = tb_size(node);
    Walk walk = {node->shape, .elements = TB_NEW(int, size)};
    TB_EACH(arg, node->args) {
        TbOnnxValue value = lowering->values[tb_source_of(arg)->id];
        if (!value.name || !tb_is_permuted(value)) continue;
        walk.order = value.order;
        if (value.order) walk.shape = value.shape;
        break;
    }
    for (int i = 0; i < size; i++) walk.elements[walk.order ? walk.order[i] : i] = i;
    return walk;
}

/* Left to broadcast along the axes where it only repeats. `reached` grows to what it covers of the walk's shape. */
static const char *operand(TbOnnx *onnx, Lowering *lowering, const TbNode *arg, const Walk *walk, TbShape *reached) {
    const double *numbers = numbers_of(lowering, arg);
    TbOnnxValue value = lowering->values[arg->id];
    int size = tb_size(arg), *order = TB_NEW(int, numbers ? 1 : size);
    double *walked = TB_NEW(double, numbers ? size : 1);
    for (int i = 0; i < size; i++)
        if (numbers)
            walked[i] = numbers[walk->elements[i]];
        else
            order[i] = tb_place_of(value, walk->elements[i]);
    TbView view = numbers ? tb_without_repeats(walked, sizeof *walked, walk->shape)
                          : tb_without_repeats(order, sizeof *order, walk->shape);
    tb_shape_broadcast(*reached, view.shape, reached);
    if (numbers) return constant(onnx, arg, walked, &view);
    value.order = order;
    return tb_onnx_laid_out(onnx, tb_onnx_viewed(value, &view), view.shape).name;
}

static bool is_zero(const Lowering *lowering, const TbNode *node) {
    return tb_is_uniform(lowering->policy, node) && *numbers_of(lowering, node) == 0;
}

/* where(x <= 0, 0, x) */
static bool clips_at_zero(const Lowering *lowering, const TbNode *node) {
    const TbNode *test = tb_source_arg(node, 0);
    return node->map == TB_MAP_WHERE && tb_is_map(test, TB_MAP_LE) && is_zero(lowering, tb_source_arg(test, 1)) &&
           is_zero(lowering, tb_source_arg(node, 1)) && tb_source_arg(test, 0) == tb_source_arg(node, 2);
}

/* If the node adds one number to each channel of a Conv, this gives that Conv again with a bias. */
static bool add_as_bias(TbOnnx *onnx, Lowering *lowering, const TbNode *node, TbOnnxValue *sum) {
    if (node->map != TB_MAP_ADD) return false;
    const TbNode *addend = tb_source_arg(node, 1);
    const double *numbers = numbers_of(lowering, addend);
    *sum = lowering->values[tb_source_arg(node, 0)->id];
    TB_EACH(conv, lowering->convs) {
        if (!numbers || conv.result != sum->name) continue;
        double *bias = TB_NEW(double, conv.channels);
        for (int i = 0; i < sum->size; i++) {
            if (tb_place_of(*sum, i) == TB_GAP) return false;
            bias[tb_place_of(*sum, i) / conv.area % conv.channels] = numbers[i];
        }
        for (int i = 0; i < sum->size; i++)
            if (bias[tb_place_of(*sum, i) / conv.area % conv.channels] != numbers[i]) return false;
        conv.node.inputs[2] = tb_onnx_floats(onnx, tb_node_label(addend), (TbShape){1, {conv.channels}}, bias);
        sum->name = tb_onnx_node(onnx, conv.node);
        return true;
    }
    return false;
}

static TbOnnxValue lower_map(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    const TbMapFacts *map = &tb_maps[node->map];
    if (!map->in_onnx) tb_fail(node->location, "the policy cannot be exported as ONNX, which has no `%s`", map->name);
    TbOnnxValue biased;
    if (add_as_bias(onnx, lowering, node, &biased)) return biased;
    Walk walk = choose_walk(lowering, node);
    bool clips = clips_at_zero(lowering, node);
    TbOnnxNode made = {.type = clips ? "Clip" : map->in_onnx};
    TbShape reached = TB_SCALAR;
    if (node->map == TB_MAP_FMOD) made.attributes[0] = (TbOnnxAttribute){"fmod", .numbers = {1}};
    for (int i = 0; i < (clips ? 1 : node->args.count); i++)
        made.inputs[i] = operand(onnx, lowering, tb_source_arg(node, clips ? 2 : i), &walk, &reached);
    if (clips) made.inputs[1] = tb_onnx_floats(onnx, "zero", TB_SCALAR, (double[]){0});
    if (node->map == TB_MAP_WHERE && !clips)
        made.inputs[0] = TB_NODE_WITH("Cast", made.inputs[0], "to", {TB_ONNX_BOOL});
    const char *result = tb_onnx_node(onnx, made);
    if (map->kind == TB_COMPARISON_MAP) result = TB_NODE_WITH("Cast", result, "to", {TB_ONNX_FLOAT});
    TbView stretched = tb_view_broadcast(reached, walk.shape);
    TbOnnxValue value = tb_onnx_viewed(tb_onnx_tensor(result, reached, (int)tb_shape_size(reached)), &stretched);
    if (!walk.order) return value;
    int *order = TB_NEW(int, value.size);
    for (int i = 0; i < value.size; i++) order[i] = tb_place_of(value, walk.order[i]);
    value.order = order;
    return value;
}

/* Convolutions and pools */

/* The padding before the pixels, or as much after them as the last window reaches. */
static int padding_of(TbSlide slide, bool after) {
    int end = (slide.windows - 1) * slide.stride + (slide.taps - 1) * slide.dilation + 1;
    return after ? tb_larger(0, end - slide.padding - slide.pixels) : slide.padding;
}

/* A node that slides over the images, which it takes with their channels first. */
static TbOnnxNode sliding_node(TbOnnx *onnx, Lowering *lowering, const TbNode *node, const char *type) {
    const TbWindows *windows = node->windows;
    TbSlide down = windows->down, across = windows->across;
    TbShape shape = {3, {windows->channels, down.pixels, across.pixels}};
    TbView images = {{4, {windows->images, windows->channels, down.pixels, across.pixels}},
                     0,
                     {windows->image_pitch, windows->channel_pitch, down.pitch, across.pitch}};
    TbOnnxValue source = tb_onnx_viewed(value_of(onnx, lowering, tb_source_arg(node, 0)), &images);
    const char *input = tb_onnx_laid_out(onnx, source, shape).name;
    TbOnnxAttribute pads = {"pads", .count = 4};
    for (int side = 0; side < pads.count; side++) pads.numbers[side] = padding_of(side % 2 ? across : down, side >= 2);
    if (node->op != TB_OP_MATMUL && (pads.numbers[2] >= down.taps || pads.numbers[3] >= across.taps)) {
        /* A pool may not have so much. */
        const char *sides = TB_INTEGERS(0, 0, 0, 0, 0, 0, pads.numbers[2], pads.numbers[3]);
        input = TB_NODE("Pad", input, sides, tb_onnx_number(onnx, tb_outside_windows(node)));
        pads.numbers[2] = pads.numbers[3] = 0;
    }
    return (TbOnnxNode){type,
                        {input},
                        .attributes = {{"kernel_shape", {down.taps, across.taps}, 2},
                                       {"strides", {down.stride, across.stride}, 2},
                                       pads,
                                       {"dilations", {down.dilation, across.dilation}, 2}}};
}

/* The graph has a row for each window. */
static TbOnnxValue with_channels_last(const TbNode *node, const char *images) {
    int down = node->windows->down.windows, across = node->windows->across.windows, area = down * across;
    TbView rows = {{3, {node->windows->images, area, node->n}}, 0, {node->n * area, 1, area}};
    return tb_onnx_viewed(result_of(node, images, (TbShape){3, {node->n, down, across}}), &rows);
}

static TbOnnxValue lower_conv(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    const TbNode *matrix = tb_source_arg(node, 1);
    const TbWindows *windows = node->windows;
    BareConv conv = {sliding_node(onnx, lowering, node, "Conv"), .channels = node->n,
                     .area = node->m / windows->images};
    int tap = windows->channels * node->n;
    TbView weights = {{4, {node->n, windows->channels, windows->down.taps, windows->across.taps}},
                      0,
                      {1, node->n, windows->across.taps * tap, tap}};
    conv.node.inputs[1] = constant(onnx, matrix, numbers_of(lowering, matrix), &weights);
    conv.result = tb_onnx_node(onnx, conv.node);
    TB_PUSH(lowering->convs, conv);
    return with_channels_last(node, conv.result);
}

static TbOnnxValue lower_pool(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    bool adds = node->map == TB_MAP_ADD;
    TbOnnxNode pool = sliding_node(onnx, lowering, node, adds ? "AveragePool" : "MaxPool");
    if (adds) pool.attributes[3] = (TbOnnxAttribute){"count_include_pad", .numbers = {1}}; /* it has no dilations */
    const char *result = tb_onnx_node(onnx, pool);
    return with_channels_last(node, adds ? TB_NODE("Mul", result, tb_onnx_number(onnx, node->k)) : result);
}

/* A copy of each window, for weights that no Conv can take. */
static TbOnnxValue unfolded(TbOnnx *onnx, const TbNode *node, TbOnnxValue images) {
    images = tb_onnx_laid_out(onnx, images, (TbShape){1, {images.size}});
    images.order = tb_window_indices(node, TB_GAP);
    images.size = node->m * node->k;
    return images;
}

/* Other operations */

static TbOnnxValue lower_reduce(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    const char *terms = argument(onnx, lowering, node, 0, (TbShape){2, {node->k, node->n}});
    const char *result = node->map == TB_MAP_ADD ? TB_NODE("ReduceSum", terms, TB_INTEGERS(1))
                                                 : TB_NODE_WITH("ReduceMax", terms, "axes", {1}, 1);
    return result_of(node, result, (TbShape){2, {1, node->n}});
}

static TbOnnxValue lower_prefix_sum(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    TbShape shape = {2, {node->k, node->n}};
    const char *axis = TB_NODE("Squeeze", TB_INTEGERS(1));
    return result_of(node, TB_NODE("CumSum", argument(onnx, lowering, node, 0, shape), axis), shape);
}

/* Argument `index` of a product, as [batch, rows, columns]. */
static const char *matrices(TbOnnx *onnx, Lowering *lowering, const TbNode *node, int index, int rows, int columns) {
    TbView view = {
        {2, {rows, columns}}, 0, {node->transposed[index] ? 1 : columns, node->transposed[index] ? rows : 1}};
    TbOnnxValue value = value_of(onnx, lowering, tb_source_arg(node, index));
    if (node->windows && index == 0) value = unfolded(onnx, node, value);
    return tb_onnx_laid_out(onnx, tb_onnx_viewed(value, &view), view.shape).name;
}

/* A matrix varies if it has noise in it. */
static TbOnnxValue lower_matmul(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    const TbNode *matrix = tb_source_arg(node, 1);
    if (!numbers_of(lowering, matrix) || node->transposed[0]) {
        const char *left = matrices(onnx, lowering, node, 0, node->m, node->k),
                   *right = matrices(onnx, lowering, node, 1, node->k, node->n);
        return result_of(node, TB_NODE("MatMul", left, right), (TbShape){2, {node->m, node->n}});
    }
    if (node->windows) return lower_conv(onnx, lowering, node);
    TbView view = {{2, {node->k, node->n}}, 0, {node->transposed[1] ? 1 : node->n, node->transposed[1] ? node->k : 1}};
    const char *left = argument(onnx, lowering, node, 0, (TbShape){1, {node->k}});
    return result_of(node, TB_NODE("MatMul", left, constant(onnx, matrix, numbers_of(lowering, matrix), &view)),
                     (TbShape){1, {node->n}});
}

/* Whether each index is a whole number below `count`. `place` is that, as an integer, or else 0. */
static const char *check_indices(TbOnnx *onnx, const char *index, int count, const char **place) {
    const char *zero = tb_onnx_number(onnx, 0);
    const char *nearest = TB_NODE("Clip", TB_NODE("Floor", index), zero, tb_onnx_number(onnx, count - 1));
    const char *is_place = TB_NODE("Equal", index, nearest);
    *place = TB_NODE_WITH("Cast", TB_NODE("Where", is_place, index, zero), "to", {TB_ONNX_INT64});
    return is_place;
}

static TbOnnxValue lower_lookup(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    const TbNode *table = tb_source_arg(node, 1);
    if (!numbers_of(lowering, table))
        tb_fail(node->location, "the policy cannot be exported as ONNX, since this table has noise in it");
    const char *place = NULL;
    const char *is_row = check_indices(onnx, argument(onnx, lowering, node, 0, TB_SCALAR), node->k, &place);
    const char *rows =
        tb_onnx_floats(onnx, tb_node_label(table), (TbShape){2, {node->k, node->n}}, numbers_of(lowering, table));
    const char *found = TB_NODE("Where", TB_NODE("Unsqueeze", is_row, TB_INTEGERS(1)), TB_NODE("Gather", rows, place),
                                tb_onnx_number(onnx, 0));
    return result_of(node, found, (TbShape){1, {node->n}});
}

static TbOnnxValue lower_pick(TbOnnx *onnx, Lowering *lowering, const TbNode *node) {
    TbShape shape = {2, {tb_picks(node), node->n}};
    const char *place = NULL,
               *is_place = check_indices(onnx, argument(onnx, lowering, node, 0, shape), node->k, &place);
    const char *values = argument(onnx, lowering, node, 1, (TbShape){2, {node->k, node->n}});
    const char *picked =
        tb_onnx_node(onnx, (TbOnnxNode){"GatherElements", {values, place}, .attributes = {{"axis", .numbers = {1}}}});
    return result_of(node, TB_NODE("Where", is_place, picked, tb_onnx_number(onnx, 0)), shape);
}

TbText tb_export_onnx(const TbPolicy *policy, const char *name) {
    static TbOnnxValue (*const lower[TB_OP_COUNT])(TbOnnx *, Lowering *, const TbNode *) = {
        [TB_OP_LOAD] = lower_input,        [TB_OP_RANDOM] = lower_input,
        [TB_OP_MAP] = lower_map,           [TB_OP_VIEW] = lower_view,
        [TB_OP_JOIN] = lower_join,         [TB_OP_REDUCE] = lower_reduce,
        [TB_OP_MATMUL] = lower_matmul,     [TB_OP_LOOKUP] = lower_lookup,
        [TB_OP_PICK] = lower_pick,         [TB_OP_PREFIX_SUM] = lower_prefix_sum,
        [TB_OP_WINDOW_REDUCE] = lower_pool};
    TbOnnx onnx = {0};
    Lowering lowering = {policy, .values = TB_NEW(TbOnnxValue, policy->graph->nodes.count)};
    TB_EACH(port, policy->inputs) tb_onnx_input(&onnx, port.name, port.shape);
    TB_EACH(node, policy->steps) lowering.values[node->id] = lower[node->op](&onnx, &lowering, node);
    TB_EACH(port, policy->outputs) {
        TbOnnxValue value = tb_onnx_laid_out(&onnx, value_of(&onnx, &lowering, port.node), port.shape);
        tb_onnx_output(&onnx, port.name, port.shape, value.name);
    }
    return tb_onnx_model(&onnx, name);
}
