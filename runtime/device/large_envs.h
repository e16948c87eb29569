/* The launches of a rollout of large environments, for a kernel that has TbLargeEnvs. */
#ifndef TABULA_RUNTIME_DEVICE_LARGE_ENVS_H
#define TABULA_RUNTIME_DEVICE_LARGE_ENVS_H

#include "device.h"

/* Whole environments, and the tasks that have their seats and no others. */
typedef struct {
    int first_task, tasks, first_env, envs;
} TbEnvTasks;

/* All that this rank runs. `seats` is as in tb_tasks_for, and holds whole tasks and whole environments. */
TbEnvTasks tb_own_env_tasks(const TbKernel *kernel, TbLoops loops, int64_t seats);

/* The smallest groups that `own` falls into. No launch of one depends on any of another. */
int tb_env_group_count(const TbKernel *kernel, TbEnvTasks own);
TbEnvTasks tb_env_group(const TbKernel *kernel, TbEnvTasks own, int index);

static inline int tb_large_launches(const TbKernel *kernel) { return 2 * kernel->large.steps + 1; }

/* Sets the first task of the launch that `loops` is at, and gives how many it has. */
static inline int tb_aim_launch(TbLoops *loops, TbEnvTasks group) {
    loops->first_task = loops->launch % 2 ? group.first_env : group.first_task;
    return loops->launch % 2 ? group.envs : group.tasks;
}

#endif
