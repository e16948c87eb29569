/* Finds what a policy's outputs need, and computes all of it that depends only on the checkpoint. */
#include <math.h>
#include <string.h>

#include "export.h"

TbNode *tb_source_of(TbNode *node) {
    while (node->op == TB_OP_VIEW ? tb_view_is_identity(node->views, tb_size(tb_arg(node, 0)))
                                  : node->op == TB_OP_MAP && (node->map == TB_MAP_COPY || node->map == TB_MAP_DETACH ||
                                                              node->map == TB_MAP_CAST))
        node = tb_arg(node, 0);
    return node;
}

bool tb_is_uniform(const TbPolicy *policy, const TbNode *node) {
    const double *numbers = policy->nodes[node->id].numbers;
    for (int i = 1, size = tb_size(node); numbers && i < size; i++)
        if (numbers[i] != numbers[0]) return false;
    return numbers != NULL;
}

static const TbTensor *initial_tensor(const TbPolicy *policy, const TbVar *var);

const TbTensor *tb_saved_tensor(const TbPolicy *policy, const TbVar *var) {
    if (tb_checkpoint_predates(policy->checkpoint, var->name, var->role)) return initial_tensor(policy, var);
    const TbTensor *tensor = tb_tensors_find(&policy->checkpoint->file, var->name);
    if (!tensor || strcmp(tensor->dtype, tb_dtype_name(var->dtype)) != 0 ||
        tensor->bytes != tb_dtype_bytes(var->dtype) * (size_t)tb_shape_size(var->shape))
        tb_fail((TbLocation){0}, "%s is from another spec, or other settings: it has no %s of shape %s", policy->path,
                var->name, tb_shape_text(var->shape));
    return tensor;
}

static void load(TbPolicy *policy, const TbVar *var, double *out) {
    TB_EACH(hyper, policy->graph->hypers)
        if (hyper->var == var) *out = (float)hyper->chosen;
    if (var->role == TB_ROLE_ITERATIONS) *out = (double)policy->checkpoint->iterations;
    if (var->role == TB_ROLE_SETTING || var->role == TB_ROLE_ITERATIONS) return;
    const TbTensor *tensor = tb_saved_tensor(policy, var);
    for (int64_t i = 0; i < tb_shape_size(var->shape); i++) {
        union {
            float real;
            int64_t whole;
        } element;
        memcpy(&element, tensor->data + (size_t)i * tb_dtype_bytes(var->dtype), tb_dtype_bytes(var->dtype));
        out[i] = var->dtype == TB_F32 ? (double)element.real : (double)element.whole;
    }
    TB_PUSH(policy->variables, var);
}

static const double *numbers_of(const TbPolicy *policy, const TbNode *node, int index) {
    return policy->nodes[tb_source_arg(node, index)->id].numbers;
}

int *tb_window_indices(const TbNode *node, int outside) {
    int channels = node->windows->channels, terms = tb_taps(node->windows) * channels;
    if ((int64_t)node->m * terms > INT32_MAX)
        tb_fail(node->location, "the policy cannot be exported: too many windows");
    int *indices = TB_NEW(int, node->m *terms);
    for (int i = 0; i < node->m * terms; i++) {
        int index = tb_window_index(node->windows, i / terms, i % terms / channels, i % channels);
        indices[i] = index < 0 ? outside : index;
    }
    return indices;
}

static const double *unfolded(const TbNode *node, const double *images) {
    const int *indices = tb_window_indices(node, -1);
    int count = node->m * tb_taps(node->windows) * node->windows->channels;
    double *out = TB_NEW(double, count);
    for (int i = 0; i < count; i++) out[i] = indices[i] < 0 ? tb_outside_windows(node) : images[indices[i]];
    return out;
}

static void multiply(const TbNode *node, const double *a, const double *b, double *out) {
    for (int m = 0; m < node->m; m++)
        for (int k = 0; k < node->k; k++)
            for (int n = 0; n < node->n; n++)
                out[m * node->n + n] += a[node->transposed[0] ? k * node->m + m : m * node->k + k] *
                                        b[node->transposed[1] ? n * node->k + k : k * node->n + n];
}

/* Of an operation whose elements can be had one at a time. */
static double fold_element(const TbNode *node, const double *const *in, int i) {
    double terms[3] = {0};
    switch (node->op) {
    case TB_OP_CONST: return node->number;
    case TB_OP_IOTA: return i;
    case TB_OP_VIEW: return in[0][tb_view_index(node->views, i)];
    case TB_OP_LOOKUP: {
        double row = in[0][i / node->n];
        return row >= 0 && row < node->k && row == floor(row) ? in[1][(int)row * node->n + i % node->n] : 0;
    }
    case TB_OP_PREFIX_SUM:
        for (int k = i / node->n % node->k; k >= 0; k--) terms[0] += in[0][i - k * node->n];
        return terms[0];
    case TB_OP_PICK: {
        double place = in[0][i];
        if (!(place >= 0 && place < node->k && place == floor(place))) return 0;
        return in[1][(i / node->n / tb_picks(node) * node->k + (int)place) * node->n + i % node->n];
    }
    case TB_OP_WINDOW_REDUCE:
    case TB_OP_REDUCE:
        terms[0] = node->map == TB_MAP_ADD ? 0 : -INFINITY;
        for (int k = 0; k < node->k; k++) {
            terms[1] = in[0][(i / node->n * node->k + k) * node->n + i % node->n];
            terms[0] = tb_map_fold(node->map, terms);
        }
        return terms[0];
    default:
        for (int arg = 0; arg < node->args.count; arg++) terms[arg] = in[arg][i];
        return tb_map_fold(node->map, terms);
    }
}

static double *fold(TbPolicy *policy, const TbNode *node) {
    double *out = TB_NEW(double, tb_size(node));
    const double **in = TB_NEW(const double *, node->args.count + 1);
    for (int i = 0; i < node->args.count; i++) in[i] = numbers_of(policy, node, i);
    if (node->windows) in[0] = unfolded(node, in[0]);
    if (node->op == TB_OP_LOAD)
        load(policy, node->var, out);
    else if (node->op == TB_OP_MATMUL)
        multiply(node, in[0], in[1], out);
    else if (node->op == TB_OP_JOIN)
        TB_EACH(part, node->args)
            for (int i = 0; i < tb_size(part); i++) out[tb_view_index(&node->views[part_at], i)] = in[part_at][i];
    else
        for (int i = 0, size = tb_size(node); i < size; i++) out[i] = fold_element(node, in, i);
    return out;
}

static void check_op(const TbNode *node) {
    static const bool exportable[TB_OP_COUNT] = {
        [TB_OP_CONST] = true,        [TB_OP_IOTA] = true,   [TB_OP_LOAD] = true, [TB_OP_MAP] = true,
        [TB_OP_RANDOM] = true,       [TB_OP_VIEW] = true,   [TB_OP_JOIN] = true, [TB_OP_REDUCE] = true,
        [TB_OP_MATMUL] = true,       [TB_OP_LOOKUP] = true, [TB_OP_PICK] = true, [TB_OP_PREFIX_SUM] = true,
        [TB_OP_WINDOW_REDUCE] = true};
    if (!exportable[node->op] || (node->windows && node->windows->transposed))
        tb_fail(node->location, "the policy cannot be exported: its `%s` here needs more than one step of one seat",
                tb_ops[node->op].name);
}

/* Folds a part of an initialiser, after its arguments. */
static void fold_initial(TbPolicy *policy, const TbVar *var, const TbNode *node) {
    if (policy->nodes[node->id].numbers) return;
    if (node->op == TB_OP_RANDOM || (node->op == TB_OP_LOAD && node->var->temporary))
        tb_fail(var->location, "%s has no %s, which starts at random; resume the run for an iteration first",
                policy->path, var->name);
    for (int i = 0; i < node->args.count; i++) fold_initial(policy, var, tb_source_arg(node, i));
    policy->nodes[node->id].numbers = fold(policy, node);
}

static const TbTensor *initial_tensor(const TbPolicy *policy, const TbVar *var) {
    TbPolicy scratch = {.graph = policy->graph, .checkpoint = policy->checkpoint, .path = policy->path};
    scratch.nodes = TB_NEW(TbPolicyNode, policy->graph->nodes.count);
    size_t count = (size_t)tb_shape_size(var->shape), width = tb_dtype_bytes(var->dtype);
    char *data = TB_NEW(char, count *width);
    TB_EACH(block, policy->graph->blocks)
        TB_EACH(store, block->stores) {
            if (block->entry != TB_ENTRY_INIT || store.var != var) continue;
            const TbNode *value = tb_source_of(store.value);
            fold_initial(&scratch, var, value);
            for (size_t i = 0; i < count; i++) {
                double number = scratch.nodes[value->id].numbers[i];
                memcpy(data + i * width,
                       var->dtype == TB_F32 ? (void *)&(float){(float)number} : (void *)&(int64_t){(int64_t)number},
                       width);
            }
        }
    TbTensor *tensor = TB_NEW(TbTensor, 1);
    *tensor = (TbTensor){var->name, tb_dtype_name(var->dtype), var->shape.rank, .data = data, .bytes = count * width};
    for (int axis = 0; axis < var->shape.rank; axis++) tensor->shape[axis] = var->shape.size[axis];
    return tensor;
}

/* A draw is an input, so its own arguments are not needed. */
static void count_uses(TbPolicy *policy) {
    TB_EACH(output, policy->outputs) policy->nodes[output.node->id].uses++;
    for (int id = policy->graph->nodes.count - 1; id >= 0; id--) {
        const TbNode *node = policy->graph->nodes.items[id];
        if (!policy->nodes[id].uses) continue;
        check_op(node);
        for (int i = 0; i < node->args.count && node->op != TB_OP_RANDOM; i++)
            policy->nodes[tb_source_arg(node, i)->id].uses++;
    }
}

static void add_noise(TbPolicy *policy) {
    int draws = 0;
    TB_EACH(node, policy->graph->nodes) {
        if (node->op != TB_OP_RANDOM || !policy->nodes[node->id].uses) continue;
        policy->nodes[node->id] = (TbPolicyNode){policy->nodes[node->id].uses, true, NULL, policy->inputs.count, draws};
        draws += tb_size(node);
    }
    if (draws) TB_PUSH(policy->inputs, (TbPort){.name = "noise", .shape = {1, {draws}}});
}

static void add_inputs(TbPolicy *policy, bool states) {
    TB_EACH(port, policy->graph->inputs) {
        if ((port.state != NULL) != states || (port.optional && !policy->nodes[port.node->id].uses)) continue;
        if (states) port.name = port.state->name;
        policy->nodes[port.node->id].varies = true;
        policy->nodes[port.node->id].input = policy->inputs.count;
        policy->states += states;
        TB_PUSH(policy->inputs, port);
    }
}

static void add_outputs(TbPolicy *policy) {
    TB_EACH(port, policy->graph->outputs)
        if (!port.state) TB_PUSH(policy->outputs, port);
    TB_EACH(input, policy->graph->inputs)
        TB_EACH(port, policy->graph->outputs) {
            if (!port.state || port.state != input.state) continue;
            port.name = tb_format("next.%s", port.state->name);
            TB_PUSH(policy->outputs, port);
        }
    for (int i = 0; i < policy->outputs.count; i++)
        policy->outputs.items[i].node = tb_source_of(policy->outputs.items[i].node);
}

TbPolicy tb_policy(const TbGraph *graph, const TbCheckpoint *checkpoint, const char *path) {
    TbPolicy policy = {.graph = graph, .checkpoint = checkpoint, .path = path};
    policy.nodes = TB_NEW(TbPolicyNode, graph->nodes.count);
    add_outputs(&policy);
    count_uses(&policy);
    add_inputs(&policy, false);
    add_noise(&policy);
    add_inputs(&policy, true);
    TB_EACH(node, graph->nodes) {
        TbPolicyNode *facts = &policy.nodes[node->id];
        if (!facts->uses) continue;
        for (int i = 0; i < node->args.count && !facts->varies; i++)
            facts->varies = policy.nodes[tb_source_arg(node, i)->id].varies;
        if (facts->varies)
            TB_PUSH(policy.steps, node);
        else
            facts->numbers = fold(&policy, node);
    }
    return policy;
}
