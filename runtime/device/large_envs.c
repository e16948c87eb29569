/* Finds where a task's seats and an environment's begin together. */
#include "large_envs.h"

static int least(int a, int b) { return a < b ? a : b; }

static int common_divisor(int a, int b) { return b ? common_divisor(b, a % b) : a; }

TbEnvTasks tb_own_env_tasks(const TbKernel *kernel, TbLoops loops, int64_t seats) {
    TbEnvTasks own = {loops.first_task, tb_tasks_for(kernel, seats), 0, kernel->large.envs};
    if (tb_is_divided(kernel)) {
        own.envs /= loops.ranks;
        own.first_env = own.envs * loops.rank;
    } else if (seats != TB_ALL_ENVS) {
        own.envs = (int)(seats / kernel->large.agents);
    }
    return own;
}

/* Tasks begin anew with each of the kernel's ranges, so the last group of a range may be short. */
typedef struct {
    int range_tasks, range_envs, group_tasks, group_envs, range_groups;
} Sizes;

static Sizes sizes_of(const TbKernel *kernel, TbEnvTasks own) {
    int common = common_divisor(kernel->rows_per_task, kernel->large.agents);
    Sizes sizes = {.range_tasks = least(kernel->tasks / kernel->ranges, own.tasks),
                   .range_envs = least(kernel->large.envs / kernel->ranges, own.envs),
                   .group_tasks = kernel->large.agents / common,
                   .group_envs = kernel->rows_per_task / common};
    sizes.range_groups = (sizes.range_envs + sizes.group_envs - 1) / sizes.group_envs;
    return sizes;
}

int tb_env_group_count(const TbKernel *kernel, TbEnvTasks own) {
    Sizes sizes = sizes_of(kernel, own);
    return own.envs / sizes.range_envs * sizes.range_groups;
}

TbEnvTasks tb_env_group(const TbKernel *kernel, TbEnvTasks own, int index) {
    Sizes sizes = sizes_of(kernel, own);
    int range = index / sizes.range_groups, within = index % sizes.range_groups;
    int task = within * sizes.group_tasks, env = within * sizes.group_envs;
    return (TbEnvTasks){.first_task = own.first_task + range * sizes.range_tasks + task,
                        .tasks = least(sizes.group_tasks, sizes.range_tasks - task),
                        .first_env = own.first_env + range * sizes.range_envs + env,
                        .envs = least(sizes.group_envs, sizes.range_envs - env)};
}
