/* Prints the IR and the state table, and names nodes for generated code. */
#include <ctype.h>
#include <string.h>

#include "ir.h"

static const char *plain_label(const TbNode *node) {
    if (node->op == TB_OP_LOAD || node->op == TB_OP_TAKE) return node->var->name;
    const TbNode *weight = node->op == TB_OP_MATMUL && !node->adjoint ? tb_arg(node, 1) : NULL;
    const char *owner_end = weight && weight->op == TB_OP_LOAD ? strrchr(weight->var->name, '.') : NULL;
    if (owner_end) return tb_format("%.*s", (int)(owner_end - weight->var->name), weight->var->name);
    if (node->adjoint) return tb_format("d.%s", plain_label(node->adjoint));
    if (node->op == TB_OP_BATCH_REDUCE && tb_arg(node, 0)->name) return tb_format("all.%s", tb_arg(node, 0)->name);
    if (node->name) return node->name;
    if (node->op == TB_OP_LAST) return tb_format("last.%s", plain_label(tb_arg(node, 0)));
    if (node->op == TB_OP_GATHER) return plain_label(tb_arg(node, 0));
    if (node->op == TB_OP_REDUCE || node->op == TB_OP_WINDOW_REDUCE || node->op == TB_OP_BATCH_REDUCE)
        return node->map == TB_MAP_ADD ? "sum" : "largest";
    return node->op == TB_OP_MAP ? tb_maps[node->map].name : tb_ops[node->op].name;
}

/* Lower case keeps it clear of macros. */
const char *tb_identifier(const char *name) {
    char *label = tb_format("%.48s", name);
    for (char *letter = label; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? (char)tolower(*letter) : '_';
    return isalpha((unsigned char)label[0]) ? label : tb_format("v%s", label);
}

const char *tb_node_label(const TbNode *node) { return tb_identifier(plain_label(node)); }

static void print_use(TbText *out, const TbNode *node) {
    if (node->op == TB_OP_CONST)
        tb_print(out, " %.9g", node->number);
    else
        tb_print(out, " %%%d", node->id);
}

static void print_details(TbText *out, const TbNode *node) {
    if (node->var) tb_print(out, " %s", node->var->name);
    if (node->op == TB_OP_INDEX) tb_print(out, " depth %d", node->loop->depth);
    if (node->op == TB_OP_SHIFT) tb_print(out, " from %s", node->direction > 0 ? "earlier" : "later");
    if (node->k) tb_print(out, " m=%d k=%d n=%d", node->m, node->k, node->n);
    for (int i = 0; i < 2; i++)
        if (node->transposed[i]) tb_print(out, " transposing %c", 'a' + i);
    if (node->windows)
        tb_print(out, " over %swindows of %d x %d", node->windows->transposed ? "transposed " : "",
                 node->windows->down.taps, node->windows->across.taps);
    for (int i = 0; node->views && i < node->args.count; i++) {
        tb_print(out, " at %d", node->views[i].offset);
        for (int axis = 0; axis < node->views[i].shape.rank; axis++)
            tb_print(out, "+%d%c", node->views[i].stride[axis], 'i' + axis);
    }
    if (node->guard) tb_print(out, " if %%%d", node->guard->id);
}

static void print_node(TbText *out, const TbNode *node, int indent) {
    tb_print(out, "%*s%%%d = %s", indent, "", node->id,
             node->op == TB_OP_MAP ? tb_maps[node->map].name : tb_ops[node->op].name);
    if (node->op == TB_OP_REDUCE || node->op == TB_OP_WINDOW_REDUCE || node->op == TB_OP_BATCH_REDUCE ||
        node->op == TB_OP_AGENT_REDUCE)
        tb_print(out, ".%s", tb_maps[node->map].name);
    TB_EACH(arg, node->args) print_use(out, arg);
    print_details(out, node);
    tb_print(out, " : %s%s",
             node->dtype == TB_I64   ? "i64"
             : node->dtype == TB_I32 ? "i32"
                                     : "",
             tb_shape_text(node->shape));
    if (node->domain) tb_print(out, " %s%d%s", node->domain->name, node->domain->id, node->timed ? " time" : "");
    tb_print(out, "  -- %s, %s\n", tb_node_label(node), tb_line_text(node->location));
}

static void print_block(TbText *out, const TbBlock *block, TbPrinted printed) {
    tb_print(out, "%s, block %d", tb_entry_name(block->entry), block->id);
    for (const TbLoop *loop = block->loop; loop; loop = loop->parent)
        tb_print(out, ", %s by %s",
                 loop->condition
                     ? "if so"
                     : tb_format(loop->every ? "every %d" : "%d times", tb_larger(loop->every, loop->count)),
                 tb_line_text(loop->location));
    tb_print(out, "\n");
    TB_EACH(node, block->nodes)
        if (!block->groups.count && (printed == TB_PRINT_ALL || !node->adjoint)) print_node(out, node, 2);
    TB_EACH(group, block->groups) {
        bool cycle = group->nodes.count > 1;
        if (cycle) tb_print(out, "  time loop, %s:\n", group->direction > 0 ? "forwards" : "backwards");
        TB_EACH(node, group->nodes) print_node(out, node, cycle ? 4 : 2);
    }
    TB_EACH(store, block->stores) {
        tb_print(out, "  store %s =", store.var->name);
        print_use(out, store.value);
        tb_print(out, "\n");
    }
}

void tb_print_graph(TbText *out, const TbGraph *graph, TbPrinted printed) {
    TB_EACH(block, graph->blocks) print_block(out, block, printed);
}

void tb_describe_buffers(TbText *out, const TbBufferDesc *buffers, int count) {
    for (const TbBufferDesc *desc = buffers; desc < buffers + count; desc++) {
        TbText shape = {0};
        for (int axis = 0; axis < desc->rank; axis++)
            tb_print(&shape, "%s%lld", axis ? ", " : "", (long long)desc->shape[axis]);
        tb_print(out, "  %10zu  %-7s  %-44s %s[%s]\n", desc->offset, tb_kind_name(desc->kind), desc->name,
                 tb_dtype_name(desc->dtype), tb_string(&shape));
    }
}
