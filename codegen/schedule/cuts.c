/* Chooses how each block is cut into kernels, by planning with each kind of cut and taking the cheapest. */
#include "schedule.h"

static const char *const CUT_WORDS[TB_CUTS_COUNT] = {"cuts=whole", "cuts=gradients", "cuts=layers", "cuts=products"};

typedef struct {
    const TbBlock *block;
    TbChoice choice;
    const char *wanted;
    TbCuts best;
} Open;
typedef TB_LIST(Open) Opens;

static Opens find_open_blocks(const TbGraph *graph, const TbSchedule *wanted) {
    Opens opens = {0};
    TB_EACH(block, graph->blocks) {
        if (!tb_has_large_gradient(block)) continue;
        Open open = {.block = block, .choice = {.name = tb_block_name(graph, block)}};
        const char *words = tb_wanted_words(wanted, open.choice.name);
        for (TbCuts cuts = 0; cuts < TB_CUTS_COUNT; cuts++)
            if (tb_words_agree(CUT_WORDS[cuts], words)) open.wanted = words;
        TB_PUSH(opens, open);
    }
    return opens;
}

static void weigh(Open *open, TbCuts cuts, const TbMachinePlan *plan) {
    if (!tb_words_agree(CUT_WORDS[cuts], open->wanted)) return;
    double seconds = tb_plan_seconds(plan, open->block, &plan->target);
    if (tb_offer(&open->choice, (TbCandidate){CUT_WORDS[cuts], seconds})) open->best = cuts;
}

static TbChoice copy_of(TbChoice choice) {
    TbChoice copy = {tb_format("%s", choice.name), tb_format("%s", choice.words), choice.seconds, {0}};
    TB_EACH(other, choice.others) TB_PUSH(copy.others, (TbCandidate){tb_format("%s", other.words), other.seconds});
    return copy;
}

/* What no cut affects need not be chosen again. */
static void settle_other_blocks(TbSchedule *known, const TbMachinePlan *plan, Opens opens) {
    TB_EACH(kernel, plan->kernels) {
        if (!kernel->choice || TB_ANY(open, opens, open.block == kernel->block)) continue;
        TB_EACH(choice, plan->schedule.choices)
            if (choice.words == kernel->choice && !tb_find_choice(known, choice.name))
                TB_PUSH(known->choices, copy_of(choice));
    }
}

typedef struct {
    TbMachinePlan *plan; /* NULL unless it is the best for some block */
    TbMark from, to;
} Attempt;

static void release_losers(Attempt *attempts, Opens opens) {
    for (TbCuts cuts = 0; cuts < TB_CUTS_COUNT; cuts++) {
        if (!attempts[cuts].plan || TB_ANY(open, opens, open.best == cuts)) continue;
        attempts[cuts].plan = NULL;
        tb_release_between(attempts[cuts].from, attempts[cuts].to);
    }
}

TbMachinePlan *tb_plan_as(const TbGraph *graph, TbTarget target, bool fuse, const TbSchedule *wanted) {
    graph = tb_graph_for(graph, target.precision);
    TbCuts *all_cuts = TB_NEW(TbCuts, graph->blocks.count);
    Opens opens = fuse && tb_has_tensor_cores(&target) ? find_open_blocks(graph, wanted) : (Opens){0};
    if (!opens.count) return tb_plan_with_cuts(graph, target, fuse, all_cuts, wanted);

    TbSchedule known = {.preferred = wanted->preferred};
    TB_EACH(choice, wanted->choices) TB_PUSH(known.choices, choice);
    Attempt attempts[TB_CUTS_COUNT] = {0};
    for (TbCuts cuts = 0; cuts < TB_CUTS_COUNT; cuts++) {
        bool needed = false;
        TB_EACH(open, opens) {
            all_cuts[open.block->id] = cuts;
            needed |= tb_words_agree(CUT_WORDS[cuts], open.wanted);
        }
        if (!needed) continue;
        TbMark from = tb_mark();
        TbMachinePlan *plan = tb_plan_with_cuts(graph, target, fuse, all_cuts, &known);
        attempts[cuts] = (Attempt){plan, from, tb_mark()};
        for (int i = 0; i < opens.count; i++) weigh(&opens.items[i], cuts, plan);
        settle_other_blocks(&known, plan, opens);
        release_losers(attempts, opens);
    }

    TbMachinePlan *plan = attempts[opens.items[0].best].plan;
    TB_EACH(open, opens) {
        all_cuts[open.block->id] = open.best;
        if (open.best != opens.items[0].best) plan = NULL;
    }
    if (!plan) plan = tb_plan_with_cuts(graph, target, fuse, all_cuts, &known);
    TB_EACH(open, opens) TB_PUSH(plan->schedule.choices, open.choice);
    return plan;
}

TbMachinePlan *tb_plan(const TbGraph *graph, TbTarget target, bool fuse) {
    return tb_plan_as(graph, target, fuse, &(TbSchedule){0});
}
