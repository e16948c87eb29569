/* Chooses a row kernel's tile, how tiles are dealt to tasks, and a block's threads. */
#include "planner.h"

enum {
    CPU_ROWS = 16,           /* whole vectors on every instruction set, so that all hosts share one plan */
    CPU_SUMMING_TASKS = 64,  /* each has its own partial sums, whatever the number of threads */
    GPU_BLOCKS_WANTED = 128, /* about one for each multiprocessor of a large card */
    GPU_SUMMING_TASKS = 256,
    FEWEST_TASKS = 8,
    LONGEST_SPAN = 16,
};
static const double MOST_TASK_MEMORY[] = {[TB_TARGET_CPU] = 64e6, [TB_TARGET_CUDA] = 1e9};

/* A tensor core's narrow side is 8, and it carries the rows. */
static int choose_rows(TbTarget target, int rows, int spans) {
    if (target == TB_TARGET_CPU) return CPU_ROWS;
    return tb_ceil_div(rows, 16) * spans >= GPU_BLOCKS_WANTED ? 16 : 8;
}

static int choose_threads(const TbKernelPlan *kernel) {
    int widest = 1;
    TB_EACH(section, kernel->sections)
        TB_EACH(step, section->steps)
            if (step->kind == TB_STEP_LOOP || step->kind == TB_STEP_MATMUL) widest = tb_larger(widest, step->size);
    int threads = 32;
    while (threads < 256 && threads * 4 < widest * kernel->rows) threads *= 2;
    return threads;
}

static void deal_tiles(TbKernelPlan *kernel, TbTarget target) {
    TbBuffers partials = {0};
    double task_bytes = target == TB_TARGET_CUDA ? (double)kernel->slow_bytes : 0;
    TB_EACH(section, kernel->sections)
        TB_EACH(step, section->steps) {
            if (step->kind != TB_STEP_CONTRACT && step->kind != TB_STEP_ACROSS) continue;
            TB_PUSH(partials, step->out);
            task_bytes += sizeof(float) * (double)step->out->features;
        }
    int most = kernel->tiles;
    if (task_bytes > 0) most = target == TB_TARGET_CPU ? CPU_SUMMING_TASKS : GPU_SUMMING_TASKS;
    while (most > FEWEST_TASKS && most * task_bytes > MOST_TASK_MEMORY[target]) most /= 2;
    kernel->tiles_per_task = (int)tb_ceil_div(kernel->tiles, most);
    kernel->tasks = (int)tb_ceil_div(kernel->tiles, kernel->tiles_per_task);
    TB_EACH(buffer, partials) buffer->shape[0] = kernel->tasks;
}

void tb_choose_tiles(TbPlanner *planner, TbKernelPlan *kernel, bool steps_are_independent) {
    TbTarget target = planner->plan->target;
    const TbDomain *domain = kernel->domain;
    kernel->span = domain->steps;
    /* Evaluation launches only its first tasks, so there a task must have whole segments. */
    if (steps_are_independent && kernel->block->entry == TB_ENTRY_TRAIN)
        for (int span = LONGEST_SPAN / 4; span <= LONGEST_SPAN; span++)
            if (domain->steps % span == 0) kernel->span = span;
    int spans = domain->steps / kernel->span;
    kernel->rows = choose_rows(target, domain->rows, spans);
    int64_t tiles = tb_ceil_div(domain->rows, kernel->rows) * spans;
    if (tiles > INT32_MAX)
        tb_fail(kernel->sections.items[0]->steps.items[0]->node->place, "%d rows of %d steps are too many for one %s",
                domain->rows, domain->steps, domain->name);
    kernel->tiles = (int)tiles;
    kernel->threads = target == TB_TARGET_CPU ? 1 : choose_threads(kernel);
    tb_place_tile_buffers(kernel, target);
    deal_tiles(kernel, target);
    if (target == TB_TARGET_CUDA && kernel->slow_bytes)
        kernel->workspace =
            tb_arena_buffer("workspace", TB_U8, 2, (int64_t[]){kernel->tasks, (int64_t)kernel->slow_bytes});
}
