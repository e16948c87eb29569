/* Decides which variables are state, and lays out the buffers that all plans share. It runs before any optimisation, so
 * a better compiler never changes a checkpoint. */
#include <stdlib.h>
#include <string.h>

#include "base/dict.h"
#include "ir.h"

typedef struct {
    bool stored, read_first, read_after_store;
    const TbLoop *stored_in; /* the latest phase or conditional that stored it, which may be skipped */
    bool read_elsewhere;     /* by another entry than `train`, before that entry stored it */
} Use;

/* Loops run at least once, so the order of blocks settles what comes first. A scatter leaves old rows to be read. */
static Use *find_uses(const TbGraph *graph) {
    Use *uses = TB_NEW(Use, graph->vars.count);
    TB_EACH(block, graph->blocks) {
        bool training = block->entry == TB_ENTRY_TRAIN;
        const TbLoop *skippable = tb_skippable(block->loop);
        TB_EACH(node, block->nodes) {
            if (!node->var) continue;
            Use *use = &uses[node->var->id];
            bool after_store =
                use->stored || (use->stored_in && tb_is_within(block->loop, use->stored_in)) || node->op == TB_OP_MAP;
            use->read_after_store |= training && after_store && !(node->op == TB_OP_LOAD && node->k == TB_PEEK);
            use->read_first |= training && !after_store;
            use->read_elsewhere |= !training && node->op != TB_OP_MAP;
        }
        TB_EACH(store, block->stores) {
            if (!training || store.value->op == TB_OP_SCATTER) continue;
            uses[store.var->id].stored |= !skippable;
            uses[store.var->id].stored_in = skippable;
        }
    }
    return uses;
}

/* A variable that is only ever written is there to be looked at, so it is kept. */
static TbKind kind_of(const TbGraph *graph, const TbVar *var, Use use) {
    switch (var->role) {
    case TB_ROLE_PARAMETER:
    case TB_ROLE_EPISODE:
    case TB_ROLE_TABLE:
    case TB_ROLE_SAVED_ENVS:
    case TB_ROLE_ENV_INPUTS:
    case TB_ROLE_ITERATION: return TB_STATE;
    case TB_ROLE_ITERATIONS:
    case TB_ROLE_SEED:
    case TB_ROLE_GREEDY:
    case TB_ROLE_VERSUS:
    case TB_ROLE_RIVAL:
    case TB_ROLE_LOADED:
    case TB_ROLE_DATASET:
    case TB_ROLE_NUMBER:
    case TB_ROLE_SETTING: return TB_DERIVED;
    case TB_ROLE_METRIC:
    case TB_ROLE_DUMP:
    case TB_ROLE_FAULT:
    case TB_ROLE_GIVEN_INPUTS:
    case TB_ROLE_NON_FINITE:
    case TB_ROLE_INDEX:
    case TB_ROLE_EVAL_INDEX:
    case TB_ROLE_STAGED_OBS:
    case TB_ROLE_STAGED_FINAL_OBS:
    case TB_ROLE_STAGED_ACTIONS:
    case TB_ROLE_EVAL_ACTION:
    case TB_ROLE_EVAL_LOG:
    case TB_ROLE_EVAL_RECORD:
    case TB_ROLE_EVAL_REWARD:
    case TB_ROLE_EVAL_DONE: return TB_SCRATCH;
    case TB_ROLE_NONE: break;
    }
    bool temporary = use.read_after_store && !use.read_first && !use.read_elsewhere;
    return temporary || var->temporary || var == graph->round ? TB_SCRATCH : TB_STATE;
}

static bool can_travel(const TbVar *var) { return var->role == TB_ROLE_NONE && var->dtype == TB_F32 && !var->rows; }

typedef struct {
    TbTravel *vars;
    bool *seen; /* by node */
    bool grew;
} Search;

/* What comes from a batch or from a parameter is new at each update, so the search ends there. */
static void add_sources(Search *search, TbNode *value) {
    TbNodes reached = {0};
    TB_PUSH(reached, value);
    TB_EACH(node, reached) {
        if (search->seen[node->id] || node->domain || (node->var && !can_travel(node->var))) continue;
        search->seen[node->id] = search->grew = true;
        if (node->var && !search->vars[node->var->id]) search->vars[node->var->id] = TB_POLICY_KEEPS;
        TB_EACH(arg, node->args) TB_PUSH(reached, arg);
    }
}

/* By id, the variables other than parameters without which a policy would be another. Evaluation runs the policy and
 * nothing else, so they are those that it reads. */
static const TbTravel *find_travel(const TbGraph *graph) {
    Search search = {TB_NEW(TbTravel, graph->vars.count), TB_NEW(bool, graph->nodes.count), true};
    TB_EACH(node, graph->nodes)
        if (node->op == TB_OP_LOAD && node->block && node->block->entry == TB_ENTRY_EVALUATE && can_travel(node->var))
            search.vars[node->var->id] = TB_POLICY_READS;
    while (search.grew) {
        search.grew = false;
        TB_EACH(block, graph->blocks)
            TB_EACH(store, block->stores)
                if (block->entry == TB_ENTRY_TRAIN && search.vars[store.var->id]) add_sources(&search, store.value);
    }
    return search.vars;
}

static int table_order(const void *left, const void *right) {
    const TbVar *a = *(TbVar *const *)left, *b = *(TbVar *const *)right;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    int read_back = tb_is_read_back(a->role) - tb_is_read_back(b->role);
    return read_back ? read_back : strcmp(a->name, b->name);
}

size_t tb_buffer_bytes(const TbBufferDesc *desc) {
    double bytes = (double)tb_dtype_bytes(desc->dtype);
    for (int axis = 0; axis < desc->rank; axis++) bytes *= (double)desc->shape[axis];
    if (bytes > 0x1p50) tb_fail((TbLocation){0}, "'%s' would need %.3g bytes, which no machine has", desc->name, bytes);
    return (size_t)bytes;
}

static TbBufferDesc describe(const TbVar *var) {
    TbBufferDesc desc = {
        .name = var->name, .kind = var->kind, .role = var->role, .dtype = var->dtype, .offset = var->offset};
    desc.per_env = var->rows > 0;
    desc.line = var->location.line;
    desc.module = tb_module_of(var->location);
    desc.copy_of = var->copy_of ? var->copy_of->name : NULL;
    desc.source = var->source;
    desc.number = var->number;
    desc.raw_place = var->raw_place;
    if (var->entries) desc.shape[desc.rank++] = var->entries;
    if (var->rows) desc.shape[desc.rank++] = var->rows;
    if (var->steps) desc.shape[desc.rank++] = var->steps;
    for (int axis = 0; axis < var->shape.rank; axis++) desc.shape[desc.rank++] = var->shape.size[axis];
    if (var->dump) {
        desc.rank = var->dump->rank, desc.repeats = var->dump->repeats;
        memcpy(desc.shape, var->dump->shape, sizeof desc.shape);
    }
    desc.bytes = tb_buffer_bytes(&desc);
    return desc;
}

/* Tables that are small together stay with the other state, so that each checkpoint of a small run is whole. */
static void choose_bulk(TbGraph *graph) {
    enum { MOST_COPIED_BYTES = 4 << 20 };
    size_t bytes = 0;
    TB_EACH(var, graph->vars) bytes += var->role == TB_ROLE_TABLE ? describe(var).bytes : 0;
    TB_EACH(var, graph->vars)
        if (var->role == TB_ROLE_TABLE && bytes > MOST_COPIED_BYTES) var->kind = TB_BULK;
}

void tb_state_table(TbGraph *graph) {
    const Use *uses = find_uses(graph);
    TB_LIST(TbVar *) vars = {0};
    TbDict by_name = {0};
    TB_EACH(var, graph->vars) {
        const TbVar **other = TB_AT_TEXT(by_name, const TbVar *, var->name);
        if (*other)
            tb_fail(var->location.file ? var->location : (*other)->location,
                    "two variables would both be named '%s'; rename a global or field on the way to one", var->name);
        *other = var;
        var->kind = kind_of(graph, var, uses[var->id]);
        TB_PUSH(vars, var);
    }
    choose_bulk(graph);
    if (vars.count) qsort(vars.items, (size_t)vars.count, sizeof(TbVar *), table_order);
    const TbTravel *travel = find_travel(graph);
    TbMeant meant = tb_find_meant(graph);
    TB_EACH(var, vars) {
        var->buffer = graph->table.count;
        var->offset = graph->shared_bytes;
        TbBufferDesc desc = describe(var);
        if (var->kind == TB_STATE) desc.travel = travel[var->id];
        bool is_state = var->kind == TB_STATE || var->kind == TB_BULK;
        if (is_state && var->role != TB_ROLE_PARAMETER) desc.meant = meant.vars[var->id];
        TB_PUSH(graph->table, desc);
        graph->shared_bytes += (size_t)tb_round_up((int64_t)desc.bytes, TB_ALIGN);
        if (var->kind == TB_STATE) graph->state_bytes = graph->shared_bytes;
        if (var->kind == TB_BULK) graph->bulk_bytes = graph->shared_bytes - graph->state_bytes;
    }
}

int tb_most_ranks(const TbGraph *graph) {
    int most = TB_MAX_SHARDS;
    bool has_rows = false;
    TB_EACH(var, graph->vars) most = tb_halvings(var->rows, most);
    TB_EACH(block, graph->blocks)
        TB_EACH(node, block->nodes) {
            if (block->entry != TB_ENTRY_TRAIN || !node->domain) continue;
            most = tb_smaller(most, node->domain->splits);
            has_rows = true;
        }
    return has_rows ? most : 1;
}
