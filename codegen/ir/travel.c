/* Finds the variables, other than parameters, without which a policy would be another. Evaluation runs the policy and
 * nothing else, so they are those that it reads. */
#include "travel.h"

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

const TbTravel *tb_find_travel(const TbGraph *graph) {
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
