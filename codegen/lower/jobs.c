/* Groups a stage's parameter steps into jobs. One task runs a job from start to end, so a chain of small steps, such as
 * an optimizer's for one parameter, needs no launch of its own. A large step is a job alone, in many pieces. A step
 * begins a new kernel only when it waits for a large step, or for jobs that are worth keeping side by side. */
#include <math.h>

#include "parameters.h"

typedef struct Job {
    struct Job *merged_into;
    int wave; /* its kernel, within the stage */
    TbLoad load;
} Job;

typedef TB_LIST(Job *) Jobs;

/* All but `launch_work` go by the index of a step. */
typedef struct {
    TbSteps steps;
    const TbOrder *order;
    const TbLoad *loads;
    Job **jobs;
    double launch_work;
} Grouping;

static Job *current(Job *job) {
    while (job->merged_into) job = job->merged_into;
    return job;
}

const TbOrder *tb_order_steps(TbSteps steps) {
    TbOrder *order = TB_NEW(TbOrder, steps.count);
    TB_EACH(step, steps) {
        TbOrder own = order[step_at] = (TbOrder){tb_step_access(step), TB_NEW(bool, step_at)};
        for (int earlier = step_at - 1; earlier >= 0; earlier--) {
            if (own.follows[earlier] || !tb_conflict(order[earlier].access, own.access)) continue;
            own.follows[earlier] = true;
            for (int i = 0; i < earlier; i++) own.follows[i] |= order[earlier].follows[i];
        }
    }
    return order;
}

static bool has_job(Jobs jobs, const Job *job) { return TB_ANY(other, jobs, other == job); }

/* The jobs that step `index` must wait for, in the latest kernel that has any. */
static Jobs awaited(Grouping grouping, int index) {
    Jobs jobs = {0};
    for (int earlier = 0; earlier < index; earlier++) {
        if (!grouping.order[index].follows[earlier]) continue;
        Job *job = grouping.jobs[earlier] = current(grouping.jobs[earlier]);
        if (jobs.count && job->wave < jobs.items[0]->wave) continue;
        if (jobs.count && job->wave > jobs.items[0]->wave) jobs.count = 0;
        if (!has_job(jobs, job)) TB_PUSH(jobs, job);
    }
    return jobs;
}

/* The work that would stop running side by side if step `index` joined `jobs` into one: all those jobs but the largest,
 * and the lesser of what follows the step and what else follows the jobs. */
static double serialised(Grouping grouping, int index, Jobs jobs) {
    double total = 0, largest = 0, own = grouping.loads[index].work, others = 0;
    TB_EACH(job, jobs) {
        total += job->load.work;
        largest = fmax(largest, job->load.work);
    }
    int members[index + 1], count = 0;
    for (int i = 0; i < index; i++)
        if (has_job(jobs, current(grouping.jobs[i]))) members[count++] = i;
    for (int later = index + 1; later < grouping.steps.count; later++) {
        const bool *follows = grouping.order[later].follows;
        bool follows_jobs = false;
        for (int i = 0; i < count && !follows[index]; i++) follows_jobs |= follows[members[i]];
        if (follows[index]) own += grouping.loads[later].work;
        if (follows_jobs) others += grouping.loads[later].work;
    }
    return total - largest + fmin(own, others);
}

static Job *choose_job(Grouping grouping, int index, Jobs jobs) {
    Job *job = TB_MAKE(Job, .load = grouping.loads[index]);
    if (!jobs.count) return job;
    bool joins = !job->load.alone && !TB_ANY(other, jobs, other->load.alone) &&
                 serialised(grouping, index, jobs) < grouping.launch_work;
    job->wave = jobs.items[0]->wave + !joins;
    for (int i = 0; joins && i < jobs.count; i++) {
        jobs.items[i]->merged_into = job;
        job->load.work += jobs.items[i]->load.work;
    }
    return job;
}

/* A step that waits for one job of many pieces, and only element for element, joins it in the same pieces. */
static Job *join_pieces(Grouping grouping, int index, Jobs jobs) {
    if (jobs.count != 1 || !jobs.items[0]->load.alone) return NULL;
    int piece = 0;
    for (int earlier = 0; earlier < index; earlier++) {
        if (grouping.jobs[earlier] != jobs.items[0]) continue;
        const TbStep *other = grouping.steps.items[earlier];
        if (other->kind == TB_STEP_MATMUL || !tb_is_aligned(other, grouping.steps.items[index])) return NULL;
        piece = other->piece;
    }
    grouping.steps.items[index]->piece = piece;
    return jobs.items[0];
}

/* Within a job, a step moves to a new level only if it must wait for one of the level before. */
static TbSection *collect(Grouping grouping, const Job *job) {
    TbSection *section = TB_MAKE(TbSection, .tasks = job->load.tasks);
    for (int i = 0, level = 0, level_start = 0; i < grouping.steps.count; i++) {
        if (grouping.jobs[i] != job) continue;
        bool waits = false;
        for (int j = level_start; j < i; j++) waits |= grouping.order[i].follows[j] && grouping.jobs[j] == job;
        if (waits) level_start = i;
        grouping.steps.items[i]->level = level += waits;
        TB_PUSH(section->steps, grouping.steps.items[i]);
    }
    return section;
}

TbKernelPlans tb_form_jobs(const TbTarget *target, TbSteps steps, const TbOrder *order, const TbLoad *loads,
                           double launch_work) {
    Grouping grouping = {steps, order, loads, TB_NEW(Job *, steps.count), launch_work};
    Jobs made = {0};
    for (int i = 0; i < steps.count; i++) {
        Jobs jobs = awaited(grouping, i);
        grouping.jobs[i] = target->scratchpad ? join_pieces(grouping, i, jobs) : NULL;
        if (!grouping.jobs[i]) TB_PUSH(made, grouping.jobs[i] = choose_job(grouping, i, jobs));
    }
    int waves = 0;
    for (int i = 0; i < steps.count; i++)
        waves = tb_larger(waves, (grouping.jobs[i] = current(grouping.jobs[i]))->wave + 1);
    TbKernelPlans kernels = {0};
    for (int wave = 0; wave < waves; wave++) {
        TbKernelPlan *kernel = TB_MAKE(TbKernelPlan, .threads = target->scratchpad ? TB_JOB_THREADS : 1);
        TB_EACH(job, made) {
            if (job->merged_into || job->wave != wave) continue;
            TB_PUSH(kernel->sections, collect(grouping, job));
            kernel->tasks += job->load.tasks;
        }
        TB_PUSH(kernels, kernel);
    }
    return kernels;
}
