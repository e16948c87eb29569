/* The kernel for a block's large weight gradients. A task takes a tile of one of them over a range of the samples. */
#include <math.h>

#include "lower.h"

enum {
    MOST_SUMS = 192, /* of a thread, which leave it just enough registers for its operands */
    FEWEST_STAGES = 4,
    MOST_STAGES = 8,
    MOST_RING_BYTES = 144 * 1024 /* more hides no more of memory's latency */
};

typedef struct {
    const TbNode *node;
    int tall, wide, stages, count;
    double pace; /* the cycles for one stage of one */
} Tiles;

/* Those that cover the result soonest. */
static Tiles tiles_for(const TbNode *node, int side, const TbTarget *target) {
    size_t room = target->shared_bytes < MOST_RING_BYTES ? target->shared_bytes : MOST_RING_BYTES;
    Tiles best = {node, .count = 1, .pace = INFINITY};
    for (int tall = TB_SLAB_FEATURES; tall <= side; tall += TB_SLAB_FEATURES)
        for (int wide = TB_SLAB_FEATURES; wide <= side; wide += TB_SLAB_FEATURES) {
            Tiles tiles = {node, tall, wide, .pace = tb_gradient_stage_cycles(tall, wide, target)};
            tiles.stages = tb_smaller((int)(room / tb_gradient_stage_bytes(tall, wide)), MOST_STAGES);
            tiles.count = (int)(tb_ceil_div(node->m, tall) * tb_ceil_div(node->n, wide));
            bool fits = tall * wide <= MOST_SUMS * TB_GRADIENT_THREADS && tiles.stages >= FEWEST_STAGES;
            if (fits && tiles.count * tiles.pace < best.count * best.pace) best = tiles;
        }
    return best;
}

static TbSection *job_for(TbPlanner *planner, Tiles tiles, int parts_wanted) {
    const TbNode *node = tiles.node;
    const TbDomain *domain = tb_arg(node, 0)->domain;
    int64_t samples = (int64_t)domain->rows * domain->steps;
    int ranks = planner->plan->target.ranks;
    int64_t piece = tb_round_up(tb_ceil_div(samples / ranks, parts_wanted), TB_SLAB_SAMPLES);
    if (ranks > 1 && piece > samples / ranks) piece = samples / ranks;
    while (ranks > 1 && samples / ranks % piece) piece++;
    if (samples + piece > INT32_MAX)
        tb_fail(node->location, "%d rows of %d steps are too many for one %s", domain->rows, domain->steps,
                domain->name);
    TbStep *step = TB_MAKE(TbStep, .kind = TB_STEP_GRADIENT, .node = node, .size = (int)samples, .piece = (int)piece,
                           .rounded = true);
    for (int i = 0; i < 2; i++) step->in[i] = tb_rounded_array_of(planner, tb_arg(node, i));
    step->out = tb_partials_of(planner, node);
    step->out->shape[0] = tb_ceil_div(samples, piece);
    step->tall = tiles.tall;
    step->wide = tiles.wide;
    step->staging =
        tb_flat_buffer("staging", TB_U8, (size_t)tiles.stages * tb_gradient_stage_bytes(tiles.tall, tiles.wide));
    return tb_job_of(step, tiles.count * (int)step->out->shape[0]);
}

TbNodes tb_large_gradients(const TbPlanner *planner, const TbBlock *block, int stage) {
    TbNodes nodes = {0};
    TB_EACH(node, tb_contents(planner, block, stage)->nodes)
        if (planner->large_gradient[node->id] && planner->stage[node->id] == stage) TB_PUSH(nodes, node);
    return nodes;
}

static void add_job(TbKernelPlan *kernel, TbSection *job) {
    const TbStep *step = job->steps.items[0];
    TB_PUSH(kernel->sections, job);
    kernel->tasks += job->tasks;
    kernel->ranges = step->size % step->piece ? 1 : tb_halvings(step->size / step->piece, kernel->ranges);
    if (step->staging->bytes > kernel->shared_bytes) kernel->shared_bytes = step->staging->bytes;
}

/* Tasks start in order, so the heaviest tiles go first. */
TbKernelPlan *tb_lower_gradients(TbPlanner *planner, TbNodes nodes, TbGradientSplit split) {
    const TbBlock *block = nodes.items[0]->block;
    TbKernelPlan *kernel =
        TB_MAKE(TbKernelPlan, .block = block, .threads = TB_GRADIENT_THREADS, .ranges = tb_most_ranges(planner, block));
    TB_LIST(Tiles) all = {0};
    TB_EACH(node, nodes) TB_PUSH(all, tiles_for(node, split.side, &planner->plan->target));
    double heaviest = 0;
    TB_EACH(tiles, all) heaviest = fmax(heaviest, tiles.pace);
    TB_EACH(tiles, all)
        if (tiles.pace == heaviest) add_job(kernel, job_for(planner, tiles, split.parts));
    TB_EACH(tiles, all)
        if (tiles.pace < heaviest) add_job(kernel, job_for(planner, tiles, split.parts * split.tail));
    return kernel;
}
