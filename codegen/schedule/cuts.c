/* Chooses how each block is cut into kernels, by planning with each kind of cut and taking the cheapest. */
#include "schedule.h"

static const char *const CUT_WORDS[TB_CUTS_COUNT] = {"cuts=whole", "cuts=acting", "cuts=gradients", "cuts=layers",
                                                     "cuts=products"};

typedef TB_LIST(TbCuts) Kinds;

/* A block that has a choice. */
typedef struct {
    const TbBlock *block;
    TbChoice choice;
    Kinds kinds; /* to try */
    TbCuts best;
    TbSchedule kernels; /* the choices that go with the best */
} Open;
typedef TB_LIST(Open) Opens;

static Kinds possible_cuts(const TbBlock *block, const TbTarget *target) {
    Kinds kinds = {0};
    TB_PUSH(kinds, TB_CUTS_WHOLE);
    if (tb_has_spare_products(block)) TB_PUSH(kinds, TB_CUTS_ACTING);
    if (tb_has_tensor_cores(target) && tb_has_large_gradient(block))
        for (TbCuts cuts = TB_CUTS_GRADIENTS; cuts < TB_CUTS_COUNT; cuts++) TB_PUSH(kinds, cuts);
    return kinds;
}

static Opens find_open_blocks(const TbGraph *graph, const TbTarget *target, const TbSchedule *wanted) {
    Opens opens = {0};
    TB_EACH(block, graph->blocks) {
        Kinds possible = possible_cuts(block, target);
        if (possible.count == 1) continue;
        Open open = {.block = block, .choice = {.name = tb_block_name(graph, block)}};
        TB_EACH(cuts, possible)
            if (tb_words_agree(CUT_WORDS[cuts], tb_wanted_words(wanted, open.choice.name))) TB_PUSH(open.kinds, cuts);
        if (!open.kinds.count) open.kinds = possible;
        TB_PUSH(opens, open);
    }
    return opens;
}

static TbChoice copy_of(TbChoice choice) {
    TbChoice copy = {tb_format("%s", choice.name), tb_format("%s", choice.words), choice.seconds, {0}};
    TB_EACH(other, choice.others) TB_PUSH(copy.others, (TbCandidate){tb_format("%s", other.words), other.seconds});
    return copy;
}

/* Copies of the choices for a block's kernels, which outlast the plan. */
static TbSchedule choices_in(const TbMachinePlan *plan, const TbBlock *block) {
    TbSchedule choices = {0};
    TB_EACH(kernel, plan->kernels) {
        if (kernel->block != block || !kernel->choice) continue;
        TB_EACH(choice, plan->schedule.choices)
            if (choice.words == kernel->choice) TB_PUSH(choices.choices, copy_of(choice));
    }
    return choices;
}

/* They need not be made again. */
static void settle(TbSchedule *known, TbSchedule choices) {
    TB_EACH(choice, choices.choices)
        if (!tb_find_choice(known, choice.name)) TB_PUSH(known->choices, choice);
}

static double block_seconds(const TbMachinePlan *plan, const TbBlock *block) {
    double seconds = tb_plan_seconds(plan, block, &plan->target);
    if (plan->target.processor != TB_CPU) return seconds;
    TbTarget one = tb_with_cores(plan->target, 1);
    return tb_weigh_one_core(seconds, tb_plan_seconds(plan, block, &one), &plan->target);
}

static void weigh(Open *open, int attempt, const TbMachinePlan *plan, TbSchedule *known) {
    if (attempt >= open->kinds.count) return;
    TbCuts cuts = open->kinds.items[attempt];
    if (tb_offer(&open->choice, (TbCandidate){CUT_WORDS[cuts], block_seconds(plan, open->block)})) {
        open->best = cuts;
        open->kernels = choices_in(plan, open->block);
    }
    if (attempt == open->kinds.count - 1) settle(known, open->kernels);
}

/* One plan, in which each block tries its next kind of cut, or has its best if it has tried them all. */
typedef struct {
    TbMachinePlan *plan;
    TbCuts *cuts; /* by block id */
    TbMark from, to;
} Attempt;

static Attempt make_attempt(const TbGraph *graph, TbTarget target, Opens opens, int number, const TbSchedule *known) {
    Attempt attempt = {.from = tb_mark()};
    attempt.cuts = TB_NEW(TbCuts, graph->blocks.count);
    TB_EACH(open, opens)
        attempt.cuts[open.block->id] = number < open.kinds.count ? open.kinds.items[number] : open.best;
    attempt.plan = tb_plan_with_cuts(graph, target, true, attempt.cuts, known);
    attempt.to = tb_mark();
    return attempt;
}

/* Gives it if it has every block's best cuts so far, and otherwise releases it. */
static Attempt keep_if_best(Attempt attempt, Opens opens) {
    if (!attempt.plan || !TB_ANY(open, opens, attempt.cuts[open.block->id] != open.best)) return attempt;
    tb_release_between(attempt.from, attempt.to);
    return (Attempt){0};
}

TbMachinePlan *tb_plan_as(const TbGraph *graph, TbTarget target, bool fuse, const TbSchedule *wanted) {
    graph = tb_graph_for(graph, target.precision);
    Opens opens = fuse ? find_open_blocks(graph, &target, wanted) : (Opens){0};
    if (!opens.count) return tb_plan_with_cuts(graph, target, fuse, TB_NEW(TbCuts, graph->blocks.count), wanted);

    TbSchedule known = {.preferred = wanted->preferred};
    settle(&known, *wanted);
    Attempt best = {0};
    for (int number = 0; TB_ANY(open, opens, number < open.kinds.count); number++) {
        Attempt attempt = make_attempt(graph, target, opens, number, &known);
        for (int i = 0; i < opens.count; i++) weigh(&opens.items[i], number, attempt.plan, &known);
        TB_EACH(block, graph->blocks)
            if (!number && !TB_ANY(open, opens, open.block == block)) settle(&known, choices_in(attempt.plan, block));
        best = keep_if_best(best, opens);
        if (keep_if_best(attempt, opens).plan) best = attempt;
    }
    if (!best.plan) best = make_attempt(graph, target, opens, TB_CUTS_COUNT, &known);
    TB_EACH(open, opens) TB_PUSH(best.plan->schedule.choices, open.choice);
    return best.plan;
}

TbMachinePlan *tb_plan(const TbGraph *graph, TbTarget target, bool fuse) {
    return tb_plan_as(graph, target, fuse, &(TbSchedule){0});
}
