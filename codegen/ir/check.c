/* Checks the invariants that the passes rely on. A failure here is the compiler's own. */
#include "ir.h"

static void require(bool holds, const TbNode *node, const char *claim) {
    if (!holds)
        tb_bug("node %%%d (%s, from line %d) breaks a rule: %s", node->id, tb_ops[node->op].name, node->location.line,
               claim);
}

static void check_use(const TbNode *arg, const TbBlock *block, const TbNode *user) {
    if (arg->op == TB_OP_CONST) return;
    require(arg->block && arg->block->entry == block->entry && arg->block->id <= block->id, user,
            "it uses only what its entry computed before");
    require(arg->block && tb_is_within(block->loop, arg->block->loop), user,
            "it uses nothing from a loop that has ended");
}

static int view_end(const TbView *view) { return tb_view_index(view, (int)tb_shape_size(view->shape) - 1); }

static bool sizes_agree(const TbNode *node, int index) {
    int size = tb_size(node), arg = tb_size(tb_arg(node, index));
    const TbWindows *windows = node->windows;
    if (windows && !index) {
        int terms = tb_taps(windows) * windows->channels;
        bool sums = node->op == TB_OP_WEIGHT_GRAD;
        return node->args.items[0]->domain && tb_windows_fit(windows, arg) && size == node->m * node->n &&
               tb_window_count(windows) == (sums ? node->k : node->m) &&
               terms == (sums                       ? node->m
                         : node->op == TB_OP_MATMUL ? node->k
                                                    : node->k * node->n);
    }
    if (windows && windows->transposed && node->op == TB_OP_WINDOW_REDUCE) return arg == tb_size(tb_arg(node, 0));
    switch (node->op) {
    case TB_OP_LOOKUP: return arg == (index ? node->k * node->n : node->m) && size == node->m * node->n;
    case TB_OP_SCATTER_ADD: return arg == node->k * (index ? node->n : 1) && size == node->m * node->n;
    case TB_OP_PICK: return arg == (index ? node->m * node->k * node->n : size) && size % (node->m * node->n) == 0;
    case TB_OP_UNPICK: return arg == tb_size(tb_arg(node, 0)) && size == node->m * node->k * node->n;
    case TB_OP_VIEW: return view_end(node->views) < arg && tb_shape_size(node->views->shape) == size;
    case TB_OP_JOIN: return view_end(&node->views[index]) < size && tb_shape_size(node->views[index].shape) == arg;
    case TB_OP_HISTORY: return arg == node->n * (index ? 1 : node->k - 1) && size == node->k * node->n;
    case TB_OP_FOLD:
    case TB_OP_REDUCE: return arg == node->m * node->k * node->n && size == node->m * node->n;
    case TB_OP_MATMUL:
    case TB_OP_WEIGHT_GRAD: return arg == node->k * (index ? node->n : node->m) && size == node->m * node->n;
    case TB_OP_RANDOM: return arg == (index < 2 ? 1 : size);
    case TB_OP_TAKE: return arg == 1;
    case TB_OP_SCATTER:
    case TB_OP_GATHER: return arg == (index ? 1 : size);
    default: return arg == size || tb_calls_environment(node);
    }
}

static bool axes_agree(const TbNode *node, int index) {
    const TbNode *arg = tb_arg(node, index);
    if (tb_crosses_rows(node)) return !node->domain && arg->domain && arg->domain == tb_arg(node, 0)->domain;
    if (node->op == TB_OP_LAST) return arg->timed && !node->timed && arg->domain == node->domain;
    if (node->op == TB_OP_GATHER && !index)
        return node->domain && arg->domain == node->domain->parent && arg->timed == node->timed;
    if (node->op == TB_OP_SHUFFLE && arg->domain) return node->domain && arg->domain == node->domain->parent;
    if ((node->op == TB_OP_SHIFT || node->op == TB_OP_HISTORY) && arg->timed != (index == 1)) return false;
    return (!arg->domain || arg->domain == node->domain) && arg->timed <= node->timed;
}

static void check_node(const TbNode *node) {
    require(node->domain || !node->timed, node, "steps come only with rows");
    require(node->dtype == TB_F32 || tb_size(node) == 1, node, "an integer is one scalar");
    require(node->dtype == TB_F32 || node->op == TB_OP_CONST || !node->domain == (node->dtype == TB_I64), node,
            "an I32 has rows, and an I64 has none");
    require(node->op != TB_OP_SHIFT || node->args.count == 2, node, "a shift is closed");
    require(node->op != TB_OP_MAP || node->args.count == tb_maps[node->map].arity, node, "a map has its arity");
    bool *taken = node->op == TB_OP_JOIN ? TB_NEW(bool, tb_size(node)) : NULL;
    for (int i = 0; i < node->args.count; i++) {
        const TbNode *arg = tb_arg(node, i);
        if (node->op == TB_OP_TOTAL)
            require(tb_crosses_rows(arg) && arg->block->loop == tb_arg(arg, 0)->domain->parts &&
                        arg->block->loop->parent == node->block->loop,
                    node, "a total follows the loop over the parts of a sum");
        else
            check_use(arg, node->block, node);
        require(arg->id < node->id || (node->op == TB_OP_SHIFT && i == 1), node, "only a shift closes a cycle");
        require(sizes_agree(node, i), node, "its arguments have the right sizes");
        require(axes_agree(node, i), node, "its arguments have the right rows and steps");
        require(!arg->guard || arg->guard == node->guard || tb_calls_environment(node) || arg->op == TB_OP_GUARD, node,
                "a guarded value leaves its guard only through a GUARD");
        if (taken) require(tb_view_claim(&node->views[i], taken), node, "the parts of a join are disjoint");
    }
}

void tb_check(const TbGraph *graph) {
    if (graph->for_bf16) tb_check(graph->for_bf16);
    TB_EACH(block, graph->blocks) {
        TB_EACH(node, block->nodes) check_node(node);
        TB_EACH(store, block->stores) {
            const TbNode *value = store.value;
            check_use(value, block, value);
            if (store.var->entries) continue;
            require(value->dtype == store.var->dtype && tb_size(value) == tb_shape_size(store.var->shape) &&
                        (value->op == TB_OP_SCATTER || store.var->rows == (value->domain ? value->domain->rows : 0)) &&
                        value->timed == (store.var->steps > 0),
                    value, "a stored value fits its variable");
        }
    }
}
