/* The arena's buffers, made when a kernel first asks for them. */
#include "lower.h"

static bool reads_in_full(const TbNode *user, int index, const bool *needs_fp32) {
    if (user->op == TB_OP_GATHER && index == 0) return needs_fp32[user->id];
    if (tb_calls_environment(user)) return index == 2; /* the others only say what comes first */
    return user->op != TB_OP_WEIGHT_GRAD && !(user->op == TB_OP_MATMUL && user->domain && index == 0);
}

const bool *tb_find_fp32_uses(const TbGraph *graph, TbPrecision precision) {
    bool *needs_fp32 = TB_NEW(bool, graph->nodes.count);
    TB_EACH(block, graph->blocks)
        TB_EACH(store, block->stores) needs_fp32[store.value->id] = true;
    /* A gather passes on its users' needs, so gathers go last. */
    for (int gathers = 0; gathers < 2; gathers++)
        TB_EACH(block, graph->blocks)
            TB_EACH(node, block->nodes)
                for (int i = 0; i < node->args.count && (node->op == TB_OP_GATHER) == gathers; i++)
                    needs_fp32[tb_arg(node, i)->id] |=
                        precision != TB_PRECISION_BF16 || reads_in_full(node, i, needs_fp32);
    return needs_fp32;
}

void tb_begin_trial(TbPlanner *planner) {
    TbMark mark = tb_mark();
    planner->trial = TB_MAKE(TbTrial, .mark = mark, .packs = planner->packs);
}

void tb_undo_trial(TbPlanner *planner) {
    const TbTrial *trial = planner->trial;
    for (int i = trial->undos.count - 1; i >= 0; i--) {
        const TbUndo *undo = &trial->undos.items[i];
        *undo->slot = undo->buffer;
        if (undo->buffer) *undo->buffer = undo->was;
    }
    for (int i = planner->packs.count - 1; i >= trial->packs.count; i--)
        planner->last_pack[tb_arg(planner->packs.items[i].matmul, 1)->id] = planner->packs.items[i].previous;
    planner->packs = trial->packs;
    planner->trial = NULL;
    tb_release(trial->mark);
}

/* Gives the slot, which a trial will leave as it is now. */
static TbBuffer **borrow(const TbPlanner *planner, TbBuffer **slot) {
    if (planner->trial) TB_PUSH(planner->trial->undos, (TbUndo){slot, *slot, *slot ? **slot : (TbBuffer){0}});
    return slot;
}

TbBuffer *tb_array_of(TbPlanner *planner, const TbNode *node) {
    TbBuffer **array = borrow(planner, &planner->arrays[node->id]);
    if (*array) return *array;
    int64_t shape[TB_BUFFER_RANK];
    int rank = 0;
    if (node->domain) shape[rank++] = node->domain->rows;
    if (node->domain && node->timed) shape[rank++] = node->domain->steps;
    const TbTarget *target = &planner->plan->target;
    bool bf16 = planner->fuse && !planner->needs_fp32[node->id] && tb_fills_sectors(target, tb_size(node));
    TbLayout layout = {.pitch = tb_size(node)};
    if (node->domain) layout = tb_array_layout(target, tb_size(node), bf16 ? TB_LAYOUT_BF16 : TB_LAYOUT_PLAIN);
    TbShape features = layout.pitch == tb_size(node) ? node->shape : (TbShape){1, {layout.pitch}};
    for (int axis = 0; axis < features.rank; axis++) shape[rank++] = features.size[axis];
    *array = tb_arena_buffer(tb_node_label(node), node->dtype, rank, shape);
    (*array)->node = node;
    (*array)->features = tb_size(node);
    (*array)->layout = layout;
    (*array)->domain = node->domain;
    return *array;
}

/* Whether a variable stays as `load` finds it for the rest of the entry, so that no reader needs a copy. */
static bool stays_in_place(const TbGraph *graph, const TbNode *load) {
    TB_EACH(block, graph->blocks)
        if (block->entry == load->block->entry && block->id >= load->block->id && tb_store_of(block, load->var))
            return false;
    return true;
}

TbBuffer *tb_exact_array_of(TbPlanner *planner, const TbNode *node) {
    if (node->op == TB_OP_LOAD && stays_in_place(planner->graph, node)) return tb_variable_buffer(planner, node->var);
    tb_array_of(planner, node)->read_exactly = true;
    return planner->arrays[node->id];
}

TbBuffer *tb_rounded_array_of(TbPlanner *planner, const TbNode *node) {
    tb_array_of(planner, node)->read_rounded = true;
    return planner->arrays[node->id];
}

static bool holds_bytes(const TbGraph *graph, const TbNode *node) {
    while (node->op == TB_OP_GATHER) node = tb_arg(node, 0);
    return node->op == TB_OP_OBSERVE && !tb_sees_rules(node) && graph->environment->byte_observations;
}

bool tb_stays_plain(const TbPlanner *planner, const TbBuffer *array) {
    if (array->node && holds_bytes(planner->graph, array->node)) return false;
    return array->layout.kind == TB_LAYOUT_PLAIN && !tb_is_table(array);
}

/* By node id: whether its array meets anything but the copies to and from tiles, which alone know bytes. */
static const bool *find_needing_floats(const TbPlanner *planner) {
    bool *needs_floats = TB_NEW(bool, planner->graph->nodes.count);
    TB_EACH(kernel, planner->plan->kernels)
        TB_EACH_STEP(step, kernel) {
            if (!kernel->fragments && (step->kind == TB_STEP_READ || step->kind == TB_STEP_WRITE)) continue;
            TbBuffers buffers = tb_step_buffers(step);
            TB_EACH(buffer, buffers)
                if (buffer->node) needs_floats[buffer->node->id] = true;
        }
    return needs_floats;
}

static void lay_out_again(const TbPlanner *planner, TbBuffer *array, TbLayoutKind kind) {
    array->layout = tb_array_layout(&planner->plan->target, array->features, kind);
    array->rank = 2 + array->node->timed;
    array->shape[array->rank - 1] = array->layout.pitch;
}

/* Once all its readers are known, an array of observations that were bytes is stored so if it can be. One that some
 * want in bf16 is stored so, or split if others want it whole. */
void tb_choose_array_formats(TbPlanner *planner) {
    const bool *needs_floats = find_needing_floats(planner);
    TB_EACH(node, planner->graph->nodes) {
        TbBuffer *array = planner->arrays[node->id];
        if (array && !needs_floats[node->id] && holds_bytes(planner->graph, node))
            lay_out_again(planner, array, TB_LAYOUT_BYTES);
        else if (array && array->read_rounded && array->layout.kind != TB_LAYOUT_BF16)
            lay_out_again(planner, array, array->read_exactly ? TB_LAYOUT_SPLIT : TB_LAYOUT_BF16);
    }
}

/* The first size, the number of tasks, is filled in when the kernel that writes them has its tiles. */
TbBuffer *tb_partials_of(TbPlanner *planner, const TbNode *node) {
    TbBuffer **partials = borrow(planner, &planner->partials[node->id]);
    if (!*partials) {
        int64_t shape[] = {0, tb_round_up(tb_size(node), TB_ALIGN / sizeof(float))};
        *partials = tb_arena_buffer(tb_format("%s_parts", tb_node_label(node)), TB_F32, 2, shape);
        (*partials)->features = (int)shape[1];
    }
    return *partials;
}

TbBuffer *tb_variable_buffer(TbPlanner *planner, const TbVar *var) {
    TbBuffer **buffer = borrow(planner, &planner->variables[var->id]);
    if (!*buffer) {
        const TbBufferDesc *desc = &planner->graph->table.items[var->buffer];
        *buffer = tb_arena_buffer(tb_identifier(var->name), var->dtype, desc->rank, desc->shape);
        (*buffer)->var = var;
        (*buffer)->features = (*buffer)->layout.pitch = (int)tb_shape_size(var->shape);
        (*buffer)->offset = desc->offset;
        (*buffer)->bytes = desc->bytes;
    }
    return *buffer;
}

/* A block's stores come last, so it reads variables in place. A later block gets a copy of what it read. */
TbBuffer *tb_parameter_source(TbPlanner *planner, const TbNode *node, const TbBlock *reader) {
    bool in_place = node->op == TB_OP_LOAD && (node->block == reader || node->var->kind == TB_DERIVED);
    return in_place ? tb_variable_buffer(planner, node->var) : tb_array_of(planner, node);
}
