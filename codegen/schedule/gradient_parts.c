/* Chooses how long a side the tiles of large weight gradients may have, and into how many parts the samples split. */
#include "schedule.h"

enum { MOST_PARTS = 512, MOST_WAVES = 4, MOST_TAIL = 16 };

/* With the time that a later kernel takes to read the parts. */
static double seconds_of(TbPlanner *planner, TbNodes nodes, TbGradientSplit split) {
    const TbTarget *target = &planner->plan->target;
    tb_begin_trial(planner);
    TbKernelPlan *kernel = tb_lower_gradients(planner, nodes, split);
    tb_count_cost(kernel, target);
    double bytes = 0;
    TB_EACH(job, kernel->sections) bytes += tb_arena_bytes(job->steps.items[0]->out) / target->ranks;
    double seconds =
        tb_block_runs(kernel->block) * (tb_kernel_seconds(kernel, target) + tb_traffic_seconds(bytes, target));
    tb_undo_trial(planner);
    return seconds;
}

typedef TB_LIST(TbGradientSplit) Splits;

static int tasks_of(TbPlanner *planner, TbNodes nodes, TbGradientSplit split) {
    tb_begin_trial(planner);
    int tasks = tb_lower_gradients(planner, nodes, split)->tasks;
    tb_undo_trial(planner);
    return tasks;
}

/* Parts are powers of two, which ranks can divide, or just fill some waves. */
static void add_splits(Splits *splits, TbPlanner *planner, TbNodes nodes, int side) {
    const TbTarget *target = &planner->plan->target;
    int tasks = tasks_of(planner, nodes, (TbGradientSplit){side, 1, 1});
    bool has_tail = tasks_of(planner, nodes, (TbGradientSplit){side, 1, 2}) > tasks;
    for (int tail = 1; tail <= (has_tail ? MOST_TAIL : 1); tail *= 4)
        for (int parts = 1; parts * tail <= MOST_PARTS; parts *= 2)
            TB_PUSH(*splits, (TbGradientSplit){side, parts, tail});
    for (int waves = 1, last = 0; waves <= MOST_WAVES; waves++) {
        int parts = waves * tb_usual_multiprocessors(target) / tb_larger(tasks / target->ranks, 1);
        if (parts & (parts - 1) && parts != last) TB_PUSH(*splits, (TbGradientSplit){side, last = parts, 1});
    }
}

TbKernelPlan *tb_choose_gradients(TbPlanner *planner, const TbBlock *block, int stage) {
    TbNodes nodes = tb_large_gradients(planner, block, stage);
    if (!nodes.count) return NULL;
    TbChoice choice = {.name = tb_format("%s.%d gradients", tb_block_name(planner->graph, block), stage)};
    const char *wanted = tb_wanted_words(planner->wanted, choice.name);
    const TbChoice *given = tb_find_choice(planner->wanted, choice.name);
    if (given) choice.others = given->others;
    Splits splits = {0};
    for (int side = TB_SLAB_FEATURES; side <= TB_LONGEST_SIDE; side += TB_SLAB_FEATURES)
        add_splits(&splits, planner, nodes, side);
    TbGradientSplit best = {0};
    for (; !best.parts; wanted = NULL)
        TB_EACH(split, splits) {
            const char *words = tb_format("side=%d parts=%d tail=%d", split.side, split.parts, split.tail);
            if (tb_words_agree(words, wanted) &&
                tb_offer(&choice, (TbCandidate){words, seconds_of(planner, nodes, split)}))
                best = split;
        }
    TB_PUSH(planner->plan->schedule.choices, choice);
    TbKernelPlan *kernel = tb_lower_gradients(planner, nodes, best);
    kernel->choice = choice.words;
    return kernel;
}
