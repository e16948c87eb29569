/* Chooses a lowered row kernel's threads, and how many of its tiles each task takes. */
#include "schedule.h"

enum {
    FEWEST_TASKS = 8,      /* that a limit on memory leaves */
    MOST_TASKS = 256,      /* on one rank, if each has memory of its own in the arena */
    PADDING_RATIO = 16,    /* to let more ranks divide a kernel, its tiles may grow by one in so many */
    SPARE_REGISTERS = 104, /* that a thread needs beside the sums that it keeps */
};

/* One plan serves every CPU, and each thread of a population runs it alone. So a part of its cost is its time on one
 * core, over the number that the target has, and a part is its time on the most cores that it could use. */
static const double ONE_CORE_WEIGHT = 0.8, LARGEST_CPU_WEIGHT = 0.05;

/* A CPU's next kernel spreads the combining of more than this, and reads so much on one core. */
static const double MOST_GATHERED_BYTES = 512 * 1024;

/* A task with sums of this size may cost more than it saves, even where cores are idle. */
static const double LARGE_PARTIAL_BYTES = 16 * 1024;

/* More tasks suit more ranks, so they are taken where they cost no more than this. */
static const double ROOM_FOR_TASKS = 1.0045;

static int64_t count_tiles(const TbKernelPlan *kernel, int ranges) {
    return ranges * tb_ceil_div(kernel->domain->rows / ranges, kernel->rows) * (kernel->domain->steps / kernel->span);
}

/* As many as cost one rank next to nothing, and at any cost the ranks that the plan is for. */
static int choose_ranges(const TbKernelPlan *kernel, int most, int fewest) {
    int64_t tiles = count_tiles(kernel, 1);
    while (most > tb_larger(fewest, 1) && count_tiles(kernel, most) > tiles + tiles / PADDING_RATIO) most /= 2;
    return most;
}

static TbBuffers partials_of(const TbKernelPlan *kernel) {
    TbBuffers partials = {0};
    TbDict known = {0};
    TB_EACH_STEP(step, kernel)
        if (tb_crosses_rows(step->node) && step->kind == tb_step_kind(step->node) && tb_set_add(&known, step->out))
            TB_PUSH(partials, step->out);
    return partials;
}

typedef struct {
    TbKernelPlan *kernel;
    const TbTarget *target;
    int most_ranges;
    TbBuffers partials;
    double partial_bytes; /* of one task */
    double other_bytes;   /* the kernel's traffic without those */
} Assigner;

/* Each task has its own partial sums, and on a GPU its own workspace. */
static int most_tasks(const Assigner *assigner) {
    const TbKernelPlan *kernel = assigner->kernel;
    const TbTarget *target = assigner->target;
    double samples = (double)kernel->domain->rows * kernel->domain->steps;
    double bytes = assigner->partial_bytes + (target->scratchpad ? (double)kernel->workspace_bytes : 0);
    int most = MOST_TASKS;
    while (most > FEWEST_TASKS && most * bytes > target->task_bytes + samples * target->sample_bytes) most /= 2;
    return bytes > 0 ? most * target->ranks : INT32_MAX;
}

/* Assigns the tiles to at most so many tasks, and gives how many of those have partial sums. */
static int assign(const Assigner *assigner, int most) {
    TbKernelPlan *kernel = assigner->kernel;
    int ranges = tb_halvings(most < INT32_MAX ? most : assigner->most_ranges, assigner->most_ranges);
    ranges = kernel->ranges = choose_ranges(kernel, ranges, assigner->target->ranks);
    kernel->tiles = (int)count_tiles(kernel, ranges);
    kernel->tiles_per_task = (int)tb_ceil_div(kernel->tiles / ranges, most / ranges);
    int summing = kernel->tasks = ranges * (int)tb_ceil_div(kernel->tiles / ranges, kernel->tiles_per_task);
    if (kernel->slice_width) kernel->tasks *= kernel->across;
    return summing;
}

/* What it takes one core to gather the partial sums of the others. */
static double gathering_seconds(const TbKernelPlan *kernel, double partial_bytes, const TbTarget *target) {
    double foreign = partial_bytes * (1 - 1.0 / tb_smaller(kernel->tasks, target->multiprocessors));
    return fmin(foreign, MOST_GATHERED_BYTES) * target->multiprocessors / target->memory_bandwidth;
}

double tb_weigh_one_core(double seconds, double on_one_core, const TbTarget *target) {
    return seconds + ONE_CORE_WEIGHT * (on_one_core / target->multiprocessors - seconds);
}

/* Partial sums lie too far apart for the prefetcher of the kernel that reads them. */
static double cpu_seconds(const Assigner *assigner, TbTaskWork work, double partial_bytes) {
    const TbKernelPlan *kernel = assigner->kernel;
    const TbTarget *target = assigner->target, one = tb_with_cores(*target, 1),
                   largest = tb_with_cores(*target, MOST_TASKS);
    double bytes = assigner->other_bytes + partial_bytes, gathering = gathering_seconds(kernel, partial_bytes, target);
    double seconds = tb_weigh_one_core(tb_launch_seconds(kernel, work, bytes, target) + gathering,
                                       tb_launch_seconds(kernel, work, bytes, &one), target);
    seconds += LARGEST_CPU_WEIGHT * (tb_launch_seconds(kernel, work, 0, &largest) + gathering - seconds);
    return seconds + partial_bytes / target->memory_bandwidth;
}

/* With the time that a later kernel takes to read the partial sums. */
static double seconds_with(const Assigner *assigner, TbTaskWork work, int most) {
    const TbTarget *target = assigner->target;
    double partial_bytes = assign(assigner, most) * assigner->partial_bytes;
    double runs = tb_block_runs(assigner->kernel->block);
    if (target->processor == TB_CPU) return runs * cpu_seconds(assigner, work, partial_bytes);
    return runs * (tb_launch_seconds(assigner->kernel, work, assigner->other_bytes + partial_bytes, target) +
                   tb_traffic_seconds(partial_bytes / target->ranks, target));
}

typedef TB_LIST(int) Counts;

/* From the most to the fewest. Where tasks are found by their rows, they are as small as they can be. */
static Counts task_counts(const Assigner *assigner) {
    const TbKernelPlan *kernel = assigner->kernel;
    Counts counts = {0};
    int most = most_tasks(assigner), ranks = assigner->target->ranks;
    TB_PUSH(counts, most);
    if (kernel->pause || kernel->block->entry != TB_ENTRY_TRAIN) return counts;
    int fewest = tb_larger(FEWEST_TASKS / assigner->target->members, 1);
    if (assigner->target->processor == TB_CPU && assigner->partial_bytes >= LARGE_PARTIAL_BYTES) fewest = 1;
    for (int count = 4 * MOST_TASKS * ranks; count >= fewest * ranks; count /= 2)
        if (count < most && count < count_tiles(kernel, 1)) TB_PUSH(counts, count);
    return counts;
}

static Counts thread_counts(const TbKernelPlan *kernel, const TbTarget *target) {
    Counts counts = {0};
    int fewest = tb_smaller(tb_larger(TB_WARP, kernel->lanes), target->block_threads);
    for (int threads = fewest; !kernel->fragments && threads <= target->block_threads; threads *= 2)
        TB_PUSH(counts, threads);
    if (kernel->fragments) TB_PUSH(counts, kernel->threads);
    return counts;
}

static Assigner assigner_for(const TbPlanner *planner, TbKernelPlan *kernel) {
    Assigner assigner = {kernel, &planner->plan->target, tb_most_ranges(planner, kernel->block),
                         .partials = partials_of(kernel)};
    TB_EACH_STEP(step, kernel)
        if (tb_is_table(step->out)) assigner.most_ranges = 1;
    const TbDomain *domain = kernel->domain;
    if (count_tiles(kernel, assigner.most_ranges) > INT32_MAX)
        tb_fail(kernel->sections.items[0]->steps.items[0]->node->location,
                "%d rows of %d steps are too many for one %s", domain->rows, domain->steps, domain->name);
    TB_EACH(buffer, assigner.partials) {
        assigner.partial_bytes += sizeof(float) * (double)buffer->features;
        buffer->shape[0] = 0;
    }
    tb_count_cost(kernel, assigner.target);
    assigner.other_bytes = kernel->bytes;
    return assigner;
}

TbCandidates tb_assign_tiles(const TbPlanner *planner, TbKernelPlan *kernel, const char *wanted) {
    Assigner assigner = assigner_for(planner, kernel);
    const TbTarget *target = assigner.target;
    Counts all_threads = thread_counts(kernel, target), all_tasks = task_counts(&assigner);
    TbCandidates candidates = {0};
    int best_threads = 0, best_tasks = 0;
    TB_EACH(threads, all_threads) {
        kernel->threads = threads;
        bool keeps_sums = target->scratchpad && !kernel->fragments;
        if (keeps_sums && tb_summing_registers(kernel) + SPARE_REGISTERS > target->thread_registers) continue;
        TbTaskWork work = tb_task_work(kernel, target);
        TB_EACH(most, all_tasks) {
            double seconds = seconds_with(&assigner, work, most);
            const char *words = tb_format("threads=%d tasks=%d", threads, kernel->tasks);
            if (!tb_words_agree(words, wanted)) continue;
            TB_PUSH(candidates, (TbCandidate){words, seconds});
            if (best_threads && seconds * ROOM_FOR_TASKS >= candidates.items[0].seconds) continue;
            candidates.items[candidates.count - 1] = candidates.items[0];
            candidates.items[0] = (TbCandidate){words, seconds};
            best_threads = threads;
            best_tasks = most;
        }
    }
    if (!candidates.count) return candidates;
    kernel->threads = best_threads;
    int summing = assign(&assigner, best_tasks);
    TB_EACH(buffer, assigner.partials) buffer->shape[0] = summing;
    return candidates;
}
