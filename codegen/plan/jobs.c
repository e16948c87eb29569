/* Deals a stage's tensor steps into jobs. One task runs a job from start to end, so a chain of small steps, such as an
 * optimizer's for one parameter, needs no launch of its own. A large step is a job alone, in many pieces. A step begins
 * a new kernel only when it waits for a large step, or for jobs that are worth keeping side by side. */
#include "planner.h"

enum {
    GPU_THREADS = 256,
    PIECE_ELEMENTS = 8192,
    PIECE_PARTS = 32768,
    PIECE_PRODUCTS = 1 << 21,
    PACK_PIECE_UNIT = 48, /* whole panels, on any target */
    SMALL_WORK = 60000,   /* operations that cost less than a launch */
};

typedef struct Job {
    struct Job *merged_into;
    int wave; /* its kernel, within the stage */
    double work;
    int tasks;
} Job;

/* A step is split only when it makes more than two pieces. */
static int choose_piece(const TbStep *step) {
    const TbNode *node = step->node;
    int64_t piece = step->size;
    if (step->kind == TB_STEP_LOOP) piece = PIECE_ELEMENTS;
    if (step->kind == TB_STEP_COMBINE)
        piece = tb_round_up(tb_ceil_div(PIECE_PARTS, step->in[0]->shape[0]), GPU_THREADS);
    if (step->kind == TB_STEP_PACK) piece = tb_round_up(tb_ceil_div(PIECE_ELEMENTS, node->k), PACK_PIECE_UNIT);
    if (step->kind == TB_STEP_MATMUL) piece = tb_round_up(tb_ceil_div(PIECE_PRODUCTS, (int64_t)node->k * node->n), 16);
    return step->size > 2 * piece ? (int)piece : step->size;
}

static Job *current(Job *job) {
    while (job->merged_into) job = job->merged_into;
    return job;
}

typedef TB_LIST(Job *) Jobs;

/* The jobs of the latest kernel that hold a step that step `index` must follow. */
static Jobs awaited(Job **job_of, const TbAccess *access, int index) {
    Jobs jobs = {0};
    for (int earlier = 0; earlier < index; earlier++) {
        if (!tb_conflict(access[earlier], access[index])) continue;
        Job *job = current(job_of[earlier]);
        if (jobs.count && job->wave < jobs.items[0]->wave) continue;
        if (jobs.count && job->wave > jobs.items[0]->wave) jobs = (Jobs){0};
        bool known = false;
        TB_EACH(other, jobs) known |= other == job;
        if (!known) TB_PUSH(jobs, job);
    }
    return jobs;
}

static Job *choose_job(Jobs jobs, const TbStep *step) {
    Job *job = TB_NEW(Job, 1);
    *job = (Job){.work = tb_step_flops(step), .tasks = (int)tb_ceil_div(step->size, step->piece)};
    if (!jobs.count) return job;
    bool joins = job->tasks == 1;
    double total = 0, largest = 0;
    TB_EACH(other, jobs) {
        joins &= other->tasks == 1;
        total += other->work;
        largest = other->work > largest ? other->work : largest;
    }
    /* Merging makes the lesser jobs wait their turn, and all that follows them: only small ones may. */
    joins &= jobs.count == 1 || (tb_size(step->node) > 1 ? total - largest : total * 16) < SMALL_WORK;
    job->wave = jobs.items[0]->wave + !joins;
    if (joins) job->work += total;
    if (joins)
        TB_EACH(other, jobs) other->merged_into = job;
    return job;
}

/* Within a job, a step moves to a new level only if it must wait for one of the level before. */
static TbSection *collect(TbSteps steps, Job **job_of, const TbAccess *access, const Job *job) {
    TbSection *section = TB_NEW(TbSection, 1);
    section->tasks = job->tasks;
    for (int i = 0, level = 0, level_start = 0; i < steps.count; i++) {
        if (current(job_of[i]) != job) continue;
        for (int j = level_start; j < i; j++)
            if (current(job_of[j]) == job && tb_conflict(access[j], access[i])) {
                level++;
                level_start = i;
                break;
            }
        steps.items[i]->level = level;
        TB_PUSH(section->steps, steps.items[i]);
    }
    return section;
}

void tb_split_into_jobs(TbPlanner *planner, const TbBlock *block, TbSteps steps) {
    Job **job_of = TB_NEW(Job *, steps.count);
    TbAccess *access = TB_NEW(TbAccess, steps.count);
    int waves = 0;
    for (int i = 0; i < steps.count; i++) {
        access[i] = tb_step_access(steps.items[i]);
        steps.items[i]->piece = choose_piece(steps.items[i]);
        job_of[i] = choose_job(awaited(job_of, access, i), steps.items[i]);
        waves = tb_larger(waves, job_of[i]->wave + 1);
    }
    for (int wave = 0; wave < waves; wave++) {
        TbKernelPlan *kernel = TB_NEW(TbKernelPlan, 1);
        *kernel = (TbKernelPlan){.block = block, .threads = planner->plan->target == TB_TARGET_CPU ? 1 : GPU_THREADS};
        for (int i = 0; i < steps.count; i++) {
            if (job_of[i]->merged_into || job_of[i]->wave != wave) continue;
            TB_PUSH(kernel->sections, collect(steps, job_of, access, job_of[i]));
            kernel->tasks += job_of[i]->tasks;
        }
        TB_PUSH(planner->plan->kernels, kernel);
    }
}
