/* Groups a stage's parameter steps into jobs. One task runs a job from start to end, so a chain of small steps, such as
 * an optimizer's for one parameter, needs no launch of its own. A large step is a job alone, in many pieces. A step
 * begins a new kernel only when it waits for a large step, or for jobs that are worth keeping side by side. */
#include <math.h>

#include "parameters.h"

/* Each of the steps that wait for one, as updates do for a norm, may be too small to be worth a launch. So many are
 * worth one together. */
enum { MOST_WAITERS = 48 };

typedef struct Job {
    struct Job *merged_into;
    int wave; /* its kernel, within the stage */
    TbLoad load;
    TbIntervals followers; /* of any of its steps */
    bool closed;           /* no more steps may join it */
    int awaited_by;        /* 1 + the last step to wait for it */
    TbSteps steps;         /* so far, if its load is alone */
    TbSection *section;
    int level, level_start; /* of the last step in its section, and the first step of that level */
} Job;

typedef TB_LIST(Job *) Jobs;

/* All but `launch_work` go by the index of a step. */
typedef struct {
    TbSteps steps;
    const TbOrder *order;
    const TbLoad *loads;
    const double *work_before;
    Job **jobs;
    double launch_work;
} Grouping;

static Job *job_of(Grouping grouping, int index) {
    Job *job = grouping.jobs[index];
    for (; job->merged_into; job = job->merged_into)
        if (job->merged_into->merged_into) job->merged_into = job->merged_into->merged_into;
    return grouping.jobs[index] = job;
}

/* The jobs that step `index` must wait for, in the latest kernel that has any. */
static Jobs awaited(Grouping grouping, int index) {
    Jobs jobs = {0};
    TB_EACH(earlier, grouping.order[index].awaits) {
        Job *job = job_of(grouping, earlier);
        if (job->awaited_by == index + 1 || (jobs.count && job->wave < jobs.items[0]->wave)) continue;
        if (jobs.count && job->wave > jobs.items[0]->wave) jobs.count = 0;
        job->awaited_by = index + 1;
        TB_PUSH(jobs, job);
    }
    return jobs;
}

static TbIntervals followers_of(Jobs jobs) {
    if (jobs.count == 1) return jobs.items[0]->followers;
    TbIntervals followers = {0};
    TB_EACH(job, jobs) tb_add_followers(&followers, job->followers);
    return followers;
}

/* Of those among `steps` that come after step `index`. */
static double work_after(Grouping grouping, int index, TbIntervals steps) {
    double work = 0;
    TB_EACH(interval, steps)
        if ((int)interval.end > index + 1)
            work +=
                grouping.work_before[interval.end] - grouping.work_before[tb_larger((int)interval.start, index + 1)];
    return work;
}

/* The work that would stop running side by side if step `index` joined `jobs` into one: all those jobs but the largest,
 * and the lesser of what follows the step and what else follows the jobs. */
static double serialised(Grouping grouping, int index, Jobs jobs, TbIntervals followers) {
    double total = 0, largest = 0, own = work_after(grouping, index, grouping.order[index].followers);
    TB_EACH(job, jobs) {
        total += job->load.work;
        largest = fmax(largest, job->load.work);
    }
    double others = fmax(work_after(grouping, index, followers) - own, 0);
    return total - largest + fmin(grouping.loads[index].work + own, others);
}

static Job *choose_job(Grouping grouping, int index, Jobs jobs) {
    Job *job = TB_MAKE(Job, .load = grouping.loads[index], .followers = grouping.order[index].followers);
    if (!jobs.count) return job;
    job->wave = jobs.items[0]->wave + 1;
    if (job->load.alone || TB_ANY(other, jobs, other->load.alone || other->closed)) return job;
    TbIntervals followers = followers_of(jobs);
    if (serialised(grouping, index, jobs, followers) >= grouping.launch_work) return job;
    job->wave--;
    job->followers = followers;
    TB_EACH(other, jobs) {
        other->merged_into = job;
        job->load.work += other->load.work;
    }
    return job;
}

/* A step that waits for one job of many pieces, and only element for element, joins it in the same pieces. */
static Job *join_pieces(TbStep *step, Jobs jobs) {
    if (jobs.count != 1 || !jobs.items[0]->load.alone) return NULL;
    TbSteps others = jobs.items[0]->steps;
    if (TB_ANY(other, others, other->kind == TB_STEP_MATMUL || !tb_is_aligned(other, step))) return NULL;
    step->piece = others.items[0]->piece;
    return jobs.items[0];
}

/* Within a job, a step moves to a new level only if it must wait for one of the level before. */
static void add_to_section(Grouping grouping, int index) {
    Job *job = job_of(grouping, index);
    if (TB_ANY(earlier, grouping.order[index].awaits, earlier >= job->level_start && grouping.jobs[earlier] == job)) {
        job->level++;
        job->level_start = index;
    }
    grouping.steps.items[index]->level = job->level;
    TB_PUSH(job->section->steps, grouping.steps.items[index]);
}

TbKernelPlans tb_form_jobs(const TbTarget *target, TbSteps steps, const TbOrder *order, const TbLoad *loads,
                           double launch_work) {
    double *work_before = TB_NEW(double, steps.count + 1);
    for (int i = 0; i < steps.count; i++) work_before[i + 1] = work_before[i] + loads[i].work;
    Grouping grouping = {steps, order, loads, work_before, TB_NEW(Job *, steps.count), launch_work};
    Jobs made = {0};
    int waves = 0;
    TB_EACH(step, steps) {
        Jobs jobs = awaited(grouping, step_at);
        Job *job = target->scratchpad ? join_pieces(step, jobs) : NULL;
        if (!job) TB_PUSH(made, job = choose_job(grouping, step_at, jobs));
        if (job->load.alone) TB_PUSH(job->steps, step);
        job->closed |= order[step_at].waiters > MOST_WAITERS;
        grouping.jobs[step_at] = job;
        waves = tb_larger(waves, job->wave + 1);
    }
    TbKernelPlans kernels = {TB_NEW(TbKernelPlan *, waves), waves};
    for (int wave = 0; wave < waves; wave++)
        kernels.items[wave] = TB_MAKE(TbKernelPlan, .threads = target->scratchpad ? TB_JOB_THREADS : 1);
    TB_EACH(job, made) {
        if (job->merged_into) continue;
        TB_PUSH(kernels.items[job->wave]->sections, job->section = TB_MAKE(TbSection, .tasks = job->load.tasks));
        kernels.items[job->wave]->tasks += job->load.tasks;
    }
    for (int i = 0; i < steps.count; i++) add_to_section(grouping, i);
    return kernels;
}
