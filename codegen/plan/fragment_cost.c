/* Counts the work of a kernel in registers, and the cycles that one of its blocks takes.
 *
 * A barrier keeps a block's warps in step, so they are all at the same kind of work, and little overlaps: each
 * instruction takes the time of its busiest unit. A narrow value's warp is alone, and waits for each result.
 *
 * Until count_region, a TbWork is what one warp does, and its cycles are the waits that no other work hides. */
#include <math.h>

#include "cost.h"

/* Guesses at an environment's instructions, most of which depend on the one before. */
enum { STEP_INSTRUCTIONS = 400, RESET_INSTRUCTIONS = 20, OBSERVATION_INSTRUCTIONS = 4 };
enum {
    PHILOX_INSTRUCTIONS = 60,
    DRAW_INSTRUCTIONS = 900,
    REGION_INSTRUCTIONS = 12,
    LINE_BYTES = 128,
    SECTOR_BYTES = 32
};

typedef struct {
    const TbFragmentKernel *kernel;
    const TbTarget *target;
    double filled; /* the fraction of the lanes that have rows */
} Model;

static TbWork map_work(const TbOperation *operation) {
    TbMapCost cost = tb_map_cost(operation->map);
    double slots = operation->layout->slots, each = operation->layout->kind == TB_BY_LANE ? cost.exact : cost.quick;
    return (TbWork){.instructions = slots * each, .special = cost.slot_is_special ? slots : 0};
}

static TbWork scan_work(Model model, const TbOperation *operation) {
    const TbRegisterLayout *layout = operation->layout;
    double columns = layout->kind == TB_BY_LANE ? 1 : 2 * layout->width, run = layout->slots / columns;
    double threads = model.kernel->block.chunk / run, body = operation->node->group->nodes.count - 1;
    double rounds = operation->recurrence == TB_AFFINE    ? log2(threads) + 1
                    : operation->recurrence == TB_GENERAL ? threads
                                                          : 1;
    double runs = operation->recurrence == TB_GENERAL ? 4 * threads : 1.7;
    return (TbWork){.instructions = runs * body * layout->slots + 5 * rounds * columns,
                    .wavefronts = 2 * rounds * columns,
                    .cycles = rounds * model.target->latency.shared +
                              runs * run * body * model.target->latency.arithmetic / 2};
}

static TbWork product_work(Model model, const TbOperation *operation) {
    const TbCell *operand = operation->from[0];
    double steps = tb_operand_steps(operand->slice_width, operand->slices),
           tall = (double)model.kernel->block.chunk / TB_MMA_ROWS;
    double tiles = operation->results.count * operation->layout->width;
    bool resident = operation->from[1]->home != TB_IN_ARENA,
         stationary = operation->from[1]->kind == TB_CELL_STATIONARY;
    const TbLatencies *latency = &model.target->latency;
    double round = 2 * fmax(latency->product, tall * tiles * model.target->mma_cycles);
    return (TbWork){.instructions = steps * (tall * tiles + tall +
                                             tiles * (stationary ? 0
                                                      : resident ? 0.5
                                                                 : 2)),
                    .products = steps * tall * tiles,
                    .wavefronts = steps * (4 * tall + (stationary ? 0 : 2 * tiles)),
                    .cached_bytes = resident ? 0 : steps * tiles * 2 * LINE_BYTES,
                    .cycles = latency->shared + latency->product +
                              (resident ? 0 : latency->cache + steps / 2 * fmax(latency->cache / 2 - round, 0))};
}

static TbWork stream_work(Model model, const TbOperation *operation) {
    TbBlockShape block = model.kernel->block;
    const TbLatencies *latency = &model.target->latency;
    double chunks = (double)tb_ceil_div(operation->node->k, operation->terms),
           steps = chunks * operation->terms / TB_MMA_TERMS;
    double tall = (double)block.chunk / TB_MMA_ROWS, tiles = operation->results.count * operation->layout->width;
    double lines = chunks * tb_stage_bytes(block, operation) / LINE_BYTES / block.warps;
    return (TbWork){.instructions = steps * (tall * tiles + tall + tiles / 2) + lines + 12 * chunks,
                    .products = steps * tall * tiles,
                    .wavefronts = steps * (4 * tall + 2 * tiles) + lines,
                    .cached_bytes = lines * LINE_BYTES,
                    .cycles =
                        2 * latency->memory + chunks * (latency->barrier + 2 * latency->shared + latency->product)};
}

static TbWork outer_work(Model model, const TbOperation *operation) {
    const TbRegisterLayout *layout = operation->layout;
    double steps = (double)model.kernel->block.groups * model.kernel->block.chunk / TB_MMA_TERMS;
    return (TbWork){.instructions = steps * (layout->tall * layout->width + layout->tall + layout->width / 2.0),
                    .products = steps * layout->tall * layout->width,
                    .wavefronts = steps * (4 * layout->tall + 2 * layout->width),
                    .cycles = model.target->latency.shared};
}

static TbWork own_work(Model model, const TbCell *cell, bool reads) {
    double slots = cell->layout->slots / (cell->bf16 ? 2.0 : 1);
    if (cell->home == TB_IN_REGISTERS) return (TbWork){0};
    bool far = cell->home == TB_IN_WORKSPACE;
    return (TbWork){.instructions = ceil(slots / 4) + (cell->bf16 ? 1.5 * slots : 0),
                    .wavefronts = slots,
                    .cached_bytes = far ? slots * LINE_BYTES : 0,
                    .workspace_bytes = far ? slots * LINE_BYTES : 0,
                    .cycles = far && reads ? model.target->latency.cache : 0};
}

static TbWork call_work(Model model, const TbOperation *operation) {
    const TbNode *node = operation->node;
    double count = node->op == TB_OP_STEP ? STEP_INSTRUCTIONS : RESET_INSTRUCTIONS;
    if (node->op == TB_OP_OBSERVE) count += OBSERVATION_INSTRUCTIONS * tb_size(node) / fmax(operation->stages, 1);
    return (TbWork){.instructions = count,
                    .cycles = operation->from[1]->home == TB_IN_ARENA ? model.target->latency.cache : 0};
}

/* All the block's threads share a copy. */
static TbWork copy_work(Model model, const TbOperation *operation) {
    const TbCell *cell = operation->to ? operation->to : operation->from[0];
    double lines = (double)cell->bytes / LINE_BYTES / model.kernel->block.warps;
    return (TbWork){.instructions = 10 * ceil(lines / 4),
                    .wavefronts = lines * (operation->buffer ? 2 * model.filled : 1),
                    .cached_bytes = operation->buffer ? lines * model.filled * LINE_BYTES : 0,
                    .cycles = operation->kind == TB_DO_FETCH ? model.target->latency.memory : 0};
}

/* An access takes a pass through the first-level cache for each line that it touches, and moves whole sectors. */
static TbWork array_work(Model model, const TbOperation *operation) {
    const TbRegisterLayout *layout = operation->layout;
    bool along_time = model.kernel->block.along_time, narrow = layout->kind == TB_BY_LANE;
    double accesses = narrow ? layout->slots : layout->slots / 2.0, lines = !narrow ? 8
                                                                            : along_time
                                                                                ? layout->slots
                                                                                : tb_smaller(layout->owners, TB_WARP);
    if (operation->kind == TB_DO_READ && along_time && !operation->node->timed)
        accesses = fmax(layout->width, 1), lines = 1;
    if (operation->buffer->layout.kind == TB_LAYOUT_SPLIT ||
        (operation->buffer->read_rounded && operation->buffer->read_exactly && !operation->rounded))
        accesses *= 2;
    lines *= model.filled;
    return (TbWork){.instructions = 4 + 4 * accesses,
                    .wavefronts = accesses * lines,
                    .cached_bytes = accesses * lines * (narrow && along_time ? LINE_BYTES : SECTOR_BYTES)};
}

static TbWork work_of(Model model, const TbOperation *operation) {
    const TbRegisterLayout *layout = operation->layout;
    double slots = layout->slots;
    switch (operation->kind) {
    case TB_DO_MAP: return map_work(operation);
    case TB_DO_RANDOM: return (TbWork){.instructions = slots * PHILOX_INSTRUCTIONS};
    case TB_DO_SCAN: return scan_work(model, operation);
    case TB_DO_MULTIPLY: return product_work(model, operation);
    case TB_DO_STREAM: return stream_work(model, operation);
    case TB_DO_OUTER: return outer_work(model, operation);
    case TB_DO_CALL: return call_work(model, operation);
    case TB_DO_RESTORE: return own_work(model, operation->from[0], true);
    case TB_DO_SAVE: return own_work(model, operation->to, false);
    case TB_DO_FILL:
    case TB_DO_FETCH:
    case TB_DO_RETURN: return copy_work(model, operation);
    case TB_DO_READ:
    case TB_DO_WRITE:
    case TB_DO_FLUSH: return array_work(model, operation);
    case TB_DO_PACK:
        return (TbWork){.instructions = 4 + slots * operation->args.count * 0.75,
                        .wavefronts = slots * operation->args.count / 2};
    case TB_DO_LOAD:
    case TB_DO_STORE: {
        double count = slots / 2 * fmax(operation->terms, 1);
        return (TbWork){.instructions = 2 + count, .wavefronts = count};
    }
    case TB_DO_REDUCE:
    case TB_DO_SUM:
        return (TbWork){.instructions = 4 + slots + 10 * layout->width, .wavefronts = 2 + 8 * layout->width};
    case TB_DO_PARAMETER: return (TbWork){.instructions = fmax(layout->width, 1) * 2};
    default: return (TbWork){0};
    }
}

/* With what it takes to keep values that wait in memory. */
static TbWork instruction_work(Model model, const TbInstruction *instruction) {
    const TbOperation *operation = instruction->operation;
    TbWork work = work_of(model, operation);
    if (model.kernel->half_empty && operation->layout->kind == TB_BY_FRAGMENT && !work.products)
        work.instructions /= 2, work.special /= 2;
    if (instruction->cell) tb_add_work(&work, own_work(model, instruction->cell, false), 1);
    TB_EACH(arg, instruction->args) {
        bool first = arg && arg->region != instruction->region;
        for (int i = 0; first && arg->users.items[i] != instruction; i++)
            first = arg->users.items[i]->region != instruction->region;
        if (first) tb_add_work(&work, own_work(model, arg->cell, true), 1);
    }
    for (int reads = 0; reads < 2 && operation->kind == TB_DO_OUTER; reads++)
        tb_add_work(&work, own_work(model, operation->to, reads), 1);
    return work;
}

static double cycles_of(Model model, TbWork work, int warps) {
    const TbTarget *target = model.target;
    double sharing = (double)tb_ceil_div(warps, target->schedulers);
    double issue = work.instructions * (warps > target->schedulers ? 1.2 * sharing : 1.6);
    double units = sharing * fmax(work.products * target->mma_cycles, work.special * target->special_cycles);
    double on_chip = fmax(issue, fmax(units, warps * work.wavefronts));
    return tb_overlapped(on_chip, warps * work.cached_bytes / target->port_bytes) + work.cycles;
}

static bool arrives_meanwhile(const TbInstruction *read) {
    return read->operation->ahead && read->users.items[0]->operation->to->home == TB_IN_REGISTERS;
}

static void count_region(Model model, const TbRegion *region, double times, TbWork *total) {
    const TbRegisterLayout *layout = region->layout;
    int warps = tb_working_warps(model.kernel->block, layout);
    TbWork products = {0}, rest = {.instructions = REGION_INSTRUCTIONS, .cycles = model.target->latency.shared};
    bool reads = false;
    TB_EACH(instruction, region->instructions) {
        TbWork work = instruction_work(model, instruction);
        tb_add_work(work.products > 0 ? &products : &rest, work, 1);
        reads |= instruction->operation->kind == TB_DO_READ && !arrives_meanwhile(instruction);
    }
    if (reads)
        rest.cycles += model.kernel->block.along_time ? model.target->latency.cache : model.target->latency.memory;
    if (layout->kind == TB_BY_LANE)
        rest.cycles += rest.instructions * model.target->latency.arithmetic / 2 / layout->slots;
    total->cycles += times * layout->rounds * (cycles_of(model, products, warps) + cycles_of(model, rest, warps));

    tb_add_work(&rest, products, 1);
    rest.cycles = 0;
    double all = layout->kind == TB_BY_FRAGMENT ? layout->blocks * model.kernel->block.groups
                 : layout->kind == TB_BY_PATCH  ? layout->blocks
                                                : warps;
    tb_add_work(total, rest, times * all);
}

/* Guards are taken to hold as often as in seconds.c. */
static void count_pass(Model model, const TbPass *pass, TbWork *total) {
    bool stepped = false;
    TB_EACH(phase, pass->phases) {
        double times = !phase->guard ? pass->steps : stepped ? 1 : pass->steps / 2.0;
        TB_EACH(region, phase->regions)
            TB_EACH(instruction, region->instructions) stepped |= instruction->operation->node->op == TB_OP_STEP;
        double barriers = phase->same_warp ? 0 : phase_at == 0 && !pass->wraps ? 1 : times;
        TB_EACH(region, phase->regions) count_region(model, region, times, total);
        total->barriers += barriers;
        total->cycles += barriers * model.target->latency.barrier;
    }
}

void tb_count_fragment_work(TbKernelPlan *plan, const TbTarget *target) {
    TbFragmentKernel *kernel = plan->fragments;
    Model model = {kernel, target, plan->along_time ? 1 : (double)plan->rows / plan->lanes};
    TB_EACH(pass, kernel->passes)
        count_pass(model, pass, pass->scope == TB_FOR_EACH_TILE ? &kernel->each_tile : &kernel->once);
    TB_EACH(cell, kernel->cells) {
        if (cell->kind == TB_CELL_SAMPLES) {
            TbWork *work = kernel->sampled_tiles > 1 ? &kernel->once : &kernel->each_tile;
            work->instructions += DRAW_INSTRUCTIONS;
            work->cycles += DRAW_INSTRUCTIONS * target->latency.arithmetic;
        }
        if (cell->kind != TB_CELL_WEIGHTS || !cell->first || cell->home != TB_IN_SHARED) continue;
        kernel->once.cached_bytes += (double)cell->bytes;
        kernel->once.cycles += (double)cell->bytes / target->port_bytes + target->latency.cache;
    }
}
