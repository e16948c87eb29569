/* What ranks exchange. Each has an equal range of every domain's rows, and all the values that have none.
 *
 * So a sum over rows needs a kernel of partial sums, whose results the ranks reduce, and nothing else passes between
 * them unless a kernel has too few tasks to divide. Then every rank runs it whole, and the rows that it reads are
 * gathered first. Which of the two happens depends on the number of ranks, so the plan has both, and the runtime
 * chooses. */
#include "schedule.h"

enum { PIECE_PARTS = 32768, PIECE_UNIT = 256 };

static int ranges_of(const TbKernelPlan *kernel) { return tb_larger(kernel->ranges, 1); }

/* If kernel `index` combines a sum that no message has yet, all those of its block that are ready by then. `made` has
 * the ranges of the earlier kernel that made each buffer. */
static TbSteps find_waiting(const TbMachinePlan *plan, int index, TbDict made) {
    TbSteps waiting = {0};
    const TbBlock *block = plan->kernels.items[index]->block;
    for (int at = index; at < plan->kernels.count && plan->kernels.items[at]->block == block; at++) {
        TB_EACH_STEP(step, plan->kernels.items[at]) {
            if (!tb_combines_rows(step) || step->in[1]) continue;
            step->ranges = tb_set_has(&made, step->in[0]) ? *TB_GET(made, int, step->in[0]) : 0;
            if (step->ranges > 1) TB_PUSH(waiting, step);
        }
        if (!waiting.count) break;
    }
    return waiting;
}

/* A CPU writes whole vectors. A GPU would leave any padding unwritten, so it has none. */
static void add_partial_sum(TbKernelPlan *kernel, TbStep *combine, TbBuffer *message, const TbTarget *target) {
    combine->in[1] = message;
    combine->place = (int)message->shape[0];
    message->shape[0] += tb_round_up(combine->size, target->store_floats);
    TbStep *step = TB_MAKE(TbStep, .kind = TB_STEP_PARTIAL_SUM, .node = combine->node, .size = combine->size,
                           .piece = (int)tb_round_up(tb_ceil_div(PIECE_PARTS, combine->in[0]->shape[0]), PIECE_UNIT),
                           .in = {combine->in[0]}, .out = message, .ranges = combine->ranges, .place = combine->place);
    TbSection *job = tb_job_of(step, (int)tb_ceil_div(step->size, step->piece));
    TB_PUSH(kernel->sections, job);
    kernel->tasks += job->tasks;
}

/* One message holds the sums and then the maxima, so each kind takes one exchange. */
static TbKernelPlan *make_partial_sums(const TbKernelPlan *reader, TbSteps waiting, int ranges,
                                       const TbTarget *target) {
    TbKernelPlan *kernel = TB_MAKE(TbKernelPlan, .reason = "ranks exchange its results", .block = reader->block,
                                   .threads = reader->threads, .ranges = ranges, .partial_sums = true);
    TbBuffer *message = tb_arena_buffer("message", TB_F32, 1, (int64_t[]){0});
    for (TbExchangeKind kind = TB_EXCHANGE_SUM; kind <= TB_EXCHANGE_LARGEST; kind++) {
        size_t start = sizeof(float) * (size_t)message->shape[0];
        TB_EACH(step, waiting)
            if (step->ranges == ranges && (step->node->map == TB_MAP_MAX) == (kind == TB_EXCHANGE_LARGEST))
                add_partial_sum(kernel, step, message, target);
        size_t bytes = sizeof(float) * (size_t)message->shape[0] - start;
        if (bytes) TB_PUSH(kernel->exchanges, (TbPassed){kind, message, start, bytes, 2});
    }
    return kernel->tasks ? kernel : NULL;
}

static void add_partial_sums(TbMachinePlan *plan) {
    TbMachinePlan with = {0};
    TbDict made = {0};
    TB_EACH(kernel, plan->kernels) {
        TbSteps waiting = find_waiting(plan, kernel_at, made);
        TB_EACH_STEP(step, kernel)
            if (step->out && step->out->space == TB_IN_ARENA) *TB_AT(made, int, step->out) = ranges_of(kernel);
        for (int ranges = 2; waiting.count && ranges <= TB_MAX_SHARDS; ranges *= 2) {
            TbKernelPlan *partial_sums = make_partial_sums(kernel, waiting, ranges, &plan->target);
            if (partial_sums) TB_PUSH(with.kernels, partial_sums);
        }
        TB_PUSH(with.kernels, kernel);
    }
    plan->kernels = with.kernels;
}

/* How ranks use a buffer. */
typedef struct {
    int readers_ranges; /* the most ranks for which every kernel of `train` that reads it is divided, or 0 for none */
    bool whole;         /* some rank needs more than its own range of the rows, or of the parts of a sum */
} Usage;

static void note_usage(TbDict *usages, const TbKernelPlan *kernel, TbAccess access, int ranks) {
    bool whole = kernel->partial_sums || ranges_of(kernel) < ranks;
    TB_EACH(buffer, access.writes)
        if (buffer->space == TB_IN_ARENA) TB_AT(*usages, Usage, buffer)->whole |= whole;
    TB_EACH(buffer, access.reads) {
        if (buffer->space != TB_IN_ARENA) continue;
        Usage *usage = TB_AT(*usages, Usage, buffer);
        usage->whole |= whole && buffer->domain;
        if (kernel->block->entry == TB_ENTRY_TRAIN &&
            (!usage->readers_ranges || ranges_of(kernel) < usage->readers_ranges))
            usage->readers_ranges = ranges_of(kernel);
    }
}

void tb_add_exchanges(TbMachinePlan *plan) {
    add_partial_sums(plan);
    TB_LIST(TbAccess) accesses = {0};
    TbDict usages = {0};
    TB_EACH(kernel, plan->kernels) {
        TB_PUSH(accesses, tb_kernel_access(kernel));
        note_usage(&usages, kernel, accesses.items[kernel_at], plan->target.ranks);
    }
    TB_EACH(kernel, plan->kernels) {
        if (kernel->workspace) kernel->workspace->divided = kernel->ranges >= plan->target.ranks && !kernel->pause;
        TB_EACH(buffer, accesses.items[kernel_at].writes) {
            if (buffer->space != TB_IN_ARENA) continue;
            Usage usage = *TB_GET(usages, Usage, buffer);
            buffer->divided = !usage.whole && plan->target.ranks > 1 && !buffer->var;
            bool has_rows = buffer->domain || (buffer->var && buffer->var->rows);
            int ranges = has_rows && usage.readers_ranges ? usage.readers_ranges : TB_MAX_SHARDS;
            if (ranges < kernel->ranges && !buffer->divided)
                TB_PUSH(kernel->exchanges, (TbPassed){TB_EXCHANGE_GATHER, buffer, .fewest_ranks = 2 * ranges});
        }
    }
}
