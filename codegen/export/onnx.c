/* Lowers a policy to ONNX. A value that varies is [batch, its size], and any other is [its size] or a scalar. */
#include <string.h>

#include "export.h"
#include "onnx_file.h"

typedef struct {
    const TbPolicy *policy;
    TbOnnx onnx;
    const char **names; /* by node id */
    const char *batch;  /* the shape [batch, 1], once something has needed it */
} Lowering;

#define NODE(type, ...) tb_onnx_node(&lowering->onnx, (TbOnnxNode){type, .inputs = {__VA_ARGS__}})
#define WITH(type, input, ...) tb_onnx_node(&lowering->onnx, (TbOnnxNode){type, {input}, .attribute = __VA_ARGS__})
#define INTEGERS(...) tb_onnx_integers(&lowering->onnx, (int64_t[]){__VA_ARGS__}, TB_COUNT(((int64_t[]){__VA_ARGS__})))

static const char *number(Lowering *lowering, double value) {
    return tb_onnx_floats(&lowering->onnx, "number", TB_SCALAR, &value);
}

static const char *value_of(Lowering *lowering, const TbNode *node) {
    const double *numbers = lowering->policy->nodes[node->id].numbers;
    if (!lowering->names[node->id])
        lowering->names[node->id] =
            tb_is_uniform(lowering->policy, node)
                ? number(lowering, *numbers)
                : tb_onnx_floats(&lowering->onnx, tb_node_label(node), (TbShape){1, {tb_size(node)}}, numbers);
    return lowering->names[node->id];
}

static const char *argument(Lowering *lowering, const TbNode *node, int index) {
    return value_of(lowering, tb_source_arg(node, index));
}

static const char *for_each_row(Lowering *lowering, const char *constant, int size) {
    if (!lowering->batch) {
        const char *rows = WITH("Shape", lowering->policy->inputs.items[0].name, "end", {1});
        lowering->batch =
            tb_onnx_node(&lowering->onnx, (TbOnnxNode){"Concat", {rows, INTEGERS(1)}, .attribute = "axis"});
    }
    return NODE("Expand", NODE("Expand", constant, INTEGERS(1, size)), lowering->batch);
}

static const char *rows_of(Lowering *lowering, const TbNode *node) {
    const char *value = value_of(lowering, node);
    return lowering->policy->nodes[node->id].varies ? value : for_each_row(lowering, value, tb_size(node));
}

static const char *flat(Lowering *lowering, const char *value, int size) {
    return NODE("Reshape", value, INTEGERS(-1, size));
}

/* Elements `indices` of each row, which has `size`. */
static const char *pick(Lowering *lowering, const char *value, int size, const int64_t *indices, int count) {
    bool in_order = true;
    for (int i = 0; i < count; i++) in_order &= indices[i] == indices[0] + i;
    if (in_order && count == size) return value;
    if (in_order) return NODE("Slice", value, INTEGERS(indices[0]), INTEGERS(indices[0] + count), INTEGERS(1));
    if (size == 1) return NODE("Expand", value, INTEGERS(1, count));
    const char *list = tb_onnx_integers(&lowering->onnx, indices, count);
    return tb_onnx_node(&lowering->onnx, (TbOnnxNode){"Gather", {value, list}, .attribute = "axis", .numbers = {1}});
}

static const char *lower_input(Lowering *lowering, const TbNode *node) {
    const TbPolicyNode *facts = &lowering->policy->nodes[node->id];
    TbPort port = lowering->policy->inputs.items[facts->input];
    int size = (int)tb_shape_size(port.shape);
    int64_t *indices = TB_NEW(int64_t, tb_size(node));
    for (int i = 0; i < tb_size(node); i++) indices[i] = facts->noise_from + i;
    return pick(lowering, port.shape.rank == 1 ? port.name : flat(lowering, port.name, size), size, indices,
                tb_size(node));
}

static const char *lower_map(Lowering *lowering, const TbNode *node) {
    const TbMapFacts *map = &tb_maps[node->map];
    if (!map->in_onnx) tb_fail(node->location, "the policy cannot be exported as ONNX, which has no `%s`", map->name);
    TbOnnxNode made = {.type = map->in_onnx};
    if (node->map == TB_MAP_FMOD) made = (TbOnnxNode){.type = made.type, .attribute = "fmod", .numbers = {1}};
    for (int i = 0; i < node->args.count; i++) made.inputs[i] = argument(lowering, node, i);
    if (node->map == TB_MAP_WHERE) made.inputs[0] = WITH("Cast", made.inputs[0], "to", {TB_ONNX_BOOL});
    const char *result = tb_onnx_node(&lowering->onnx, made);
    return map->kind == TB_COMPARISON_MAP ? WITH("Cast", result, "to", {TB_ONNX_FLOAT}) : result;
}

static const char *lower_view(Lowering *lowering, const TbNode *node) {
    int64_t *indices = TB_NEW(int64_t, tb_size(node));
    for (int i = 0, size = tb_size(node); i < size; i++) indices[i] = tb_view_index(node->views, i);
    return pick(lowering, argument(lowering, node, 0), tb_size(tb_arg(node, 0)), indices, tb_size(node));
}

/* The parts go end to end, before a zero if they leave any gap, and then each element is picked from there. */
static const char *lower_join(Lowering *lowering, const TbNode *node) {
    const char **parts = TB_NEW(const char *, node->args.count + 2);
    int64_t *indices = TB_NEW(int64_t, tb_size(node));
    int covered = 0, size = tb_size(node), next = 0;
    TB_EACH(part, node->args) covered += tb_size(part);
    for (int i = 0; i < size; i++) indices[i] = covered;
    TB_EACH(part, node->args) {
        parts[part_at] = rows_of(lowering, tb_source_of(part));
        for (int i = 0; i < tb_size(part); i++) indices[tb_view_index(&node->views[part_at], i)] = next++;
    }
    if (covered < size) parts[node->args.count] = for_each_row(lowering, number(lowering, 0), 1);
    const char *all =
        tb_onnx_node(&lowering->onnx, (TbOnnxNode){"Concat", .more = parts, .attribute = "axis", .numbers = {1}});
    return pick(lowering, all, covered + (covered < size), indices, size);
}

static const char *lower_reduce(Lowering *lowering, const TbNode *node) {
    const char *terms = NODE("Reshape", argument(lowering, node, 0), INTEGERS(-1, node->k, node->n));
    return flat(lowering,
                node->map == TB_MAP_ADD ? NODE("ReduceSum", terms, INTEGERS(1))
                                        : WITH("ReduceMax", terms, "axes", {1}, 1),
                tb_size(node));
}

static const char *lower_prefix_sum(Lowering *lowering, const TbNode *node) {
    const char *terms = NODE("Reshape", argument(lowering, node, 0), INTEGERS(-1, node->k, node->n));
    return flat(lowering, NODE("CumSum", terms, NODE("Squeeze", INTEGERS(1))), tb_size(node));
}

/* Argument 1, as [k + spare_rows, n] with zeros in the spare ones. */
static const char *matrix_of(Lowering *lowering, const TbNode *node, int spare_rows) {
    const TbNode *matrix = tb_source_arg(node, 1);
    const double *stored = lowering->policy->nodes[matrix->id].numbers;
    double *numbers = TB_NEW(double, (node->k + spare_rows) * node->n);
    for (int k = 0; k < node->k; k++)
        for (int n = 0; n < node->n; n++)
            numbers[k * node->n + n] = stored[node->transposed[1] ? n * node->k + k : k * node->n + n];
    return tb_onnx_floats(&lowering->onnx, tb_node_label(matrix), (TbShape){2, {node->k + spare_rows, node->n}},
                          numbers);
}

static const char *lower_matmul(Lowering *lowering, const TbNode *node) {
    const char *rows = argument(lowering, node, 0);
    if (node->m == 1) return NODE("MatMul", rows, matrix_of(lowering, node, 0));
    if (node->transposed[0])
        rows = WITH("Transpose", NODE("Reshape", rows, INTEGERS(-1, node->k, node->m)), "perm", {0, 2, 1}, 3);
    return flat(lowering, NODE("MatMul", flat(lowering, rows, node->k), matrix_of(lowering, node, 0)), tb_size(node));
}

/* A number that names no row gets the spare one. */
static const char *lower_lookup(Lowering *lowering, const TbNode *node) {
    const char *index = argument(lowering, node, 0);
    const char *nearest = NODE("Clip", NODE("Floor", index), number(lowering, 0), number(lowering, node->k));
    const char *row = NODE("Where", NODE("Equal", index, nearest), index, number(lowering, node->k));
    row = WITH("Cast", row, "to", {TB_ONNX_INT64});
    return flat(lowering, NODE("Gather", matrix_of(lowering, node, 1), row), tb_size(node));
}

static const char *lower_pick(Lowering *lowering, const TbNode *node) {
    const char *index =
        NODE("Reshape", rows_of(lowering, tb_source_arg(node, 0)), INTEGERS(-1, tb_picks(node), node->n));
    const char *values = NODE("Reshape", rows_of(lowering, tb_source_arg(node, 1)), INTEGERS(-1, node->k, node->n));
    const char *nearest = NODE("Clip", NODE("Floor", index), number(lowering, 0), number(lowering, node->k - 1));
    const char *is_place = NODE("Equal", index, nearest), *zero = number(lowering, 0);
    const char *place = WITH("Cast", NODE("Where", is_place, index, zero), "to", {TB_ONNX_INT64});
    TbOnnxNode picked = {"GatherElements", {values, place}, .attribute = "axis", .numbers = {1}};
    return flat(lowering, NODE("Where", is_place, tb_onnx_node(&lowering->onnx, picked), zero), tb_size(node));
}

static void add_output(Lowering *lowering, TbPort port) {
    int64_t sizes[TB_RANK + 1] = {-1};
    for (int axis = 0; axis < port.shape.rank; axis++) sizes[axis + 1] = port.shape.size[axis];
    const char *rows = rows_of(lowering, port.node),
               *shape = tb_onnx_integers(&lowering->onnx, sizes, port.shape.rank + 1);
    tb_onnx_node(&lowering->onnx, (TbOnnxNode){"Reshape", {rows, shape}, .output = port.name});
    tb_onnx_output(&lowering->onnx, port.name, port.shape);
}

TbText tb_export_onnx(const TbPolicy *policy, const char *name) {
    static const char *(*const lower[TB_OP_COUNT])(Lowering *, const TbNode *) = {
        [TB_OP_LOAD] = lower_input,    [TB_OP_RANDOM] = lower_input,
        [TB_OP_MAP] = lower_map,       [TB_OP_VIEW] = lower_view,
        [TB_OP_JOIN] = lower_join,     [TB_OP_REDUCE] = lower_reduce,
        [TB_OP_MATMUL] = lower_matmul, [TB_OP_LOOKUP] = lower_lookup,
        [TB_OP_PICK] = lower_pick,     [TB_OP_PREFIX_SUM] = lower_prefix_sum};
    Lowering lowering = {.policy = policy, .names = TB_NEW(const char *, policy->graph->nodes.count)};
    TB_EACH(port, policy->inputs) tb_onnx_input(&lowering.onnx, port.name, port.shape);
    TB_EACH(node, policy->steps) lowering.names[node->id] = lower[node->op](&lowering, node);
    TB_EACH(port, policy->outputs) add_output(&lowering, port);
    return tb_onnx_model(&lowering.onnx, name);
}
