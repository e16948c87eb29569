/* Waves of tasks in one launch. A block takes its task by a ticket, so every earlier task is running or has ended, in
 * whatever order the card starts blocks. Waiting for those cannot deadlock. The launch before zeroes both counters. */
#ifndef TABULA_CUDA_WAVES_H
#define TABULA_CUDA_WAVES_H

enum { TB_TASKS_BEGUN, TB_TASKS_ENDED };

TB_INLINE int tb_take_task(float *counters) {
    __shared__ int task;
    if (threadIdx.x == 0) task = atomicAdd((int *)counters + TB_TASKS_BEGUN, 1);
    __syncthreads();
    return __shfl_sync(~0u, task, 0); /* which tells ptxas that the lanes agree */
}

/* No task of a wave ends before all those of the earlier waves, so one count serves them all. A barrier must follow. */
TB_INLINE void tb_await_tasks(const float *counters, int count) {
    if (threadIdx.x > 0 || count == 0) return;
    const size_t address = tb_global_address(counters + TB_TASKS_ENDED);
    TB_ROLLED
    for (int ended;; __nanosleep(32)) {
        asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(ended) : "l"(address) : "memory");
        if (ended >= count) return;
    }
}

TB_INLINE void tb_end_task(float *counters) {
    const size_t address = tb_global_address(counters + TB_TASKS_ENDED);
    __syncthreads();
    if (threadIdx.x == 0) asm volatile("red.release.gpu.global.add.s32 [%0], 1;" : : "l"(address) : "memory");
}

#endif
