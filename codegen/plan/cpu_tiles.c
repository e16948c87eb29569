/* The tiles and tasks that suit a CPU. */
#include "planner.h"

enum {
    CPU_LANES = 16,     /* whole vectors on every instruction set, so that all hosts share one plan */
    SUMMING_TASKS = 64, /* each has its own partial sums, whatever the number of threads */
    FEWEST_TASKS = 8,
};
static const double MOST_TASK_MEMORY = 64e6;

/* Along time a CPU computes most of the forward pass twice, which pays only when rows would leave half its lanes empty.
 */
TbTilings tb_cpu_tilings(const TbLowering *lowering, bool along_time) {
    TbTilings tilings = {0};
    along_time &= lowering->domain->rows <= CPU_LANES / 2 && lowering->domain->steps % CPU_LANES == 0;
    TB_PUSH(tilings, (TbTiling){.lanes = CPU_LANES, .along_time = along_time});
    return tilings;
}

int tb_cpu_most_tasks(const TbKernelPlan *kernel, double task_bytes) {
    if (task_bytes == 0) return kernel->tiles;
    int most = SUMMING_TASKS;
    while (most > FEWEST_TASKS && most * task_bytes > MOST_TASK_MEMORY) most /= 2;
    return most;
}
