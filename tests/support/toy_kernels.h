/* The kernels of the toy program (see toy.h), as both C and CUDA, and the arena that they share with its tables. */
#ifndef TABULA_TEST_TOY_KERNELS_H
#define TABULA_TEST_TOY_KERNELS_H

enum { TOY_ENVS = 6, TOY_HORIZON = 4, TOY_TILE = 2, TOY_WEIGHTS = 3, TOY_FLAGS = 5 };

/* Values of the setting `fault`. */
enum { TOY_SOUND, TOY_STATE_IN_SCRATCH, TOY_STATE_IN_PADDING, TOY_ENDLESS_EPISODES, TOY_DIVERGE_AFTER_TWO };

#define TOY_ROW __attribute__((aligned(64)))
typedef struct {
    unsigned char flags[TOY_FLAGS] TOY_ROW;
    float weight[TOY_WEIGHTS] TOY_ROW;
    float weight_padding;
    long long iteration TOY_ROW;
    float tick[TOY_ENVS] TOY_ROW;

    long long iterations TOY_ROW;
    long long seed TOY_ROW;
    float greedy TOY_ROW;
    float rate TOY_ROW;
    float fault TOY_ROW;

    float mean_return TOY_ROW;
    float loss TOY_ROW;
    float reward[TOY_ENVS][TOY_HORIZON] TOY_ROW;
    float done[TOY_ENVS][TOY_HORIZON] TOY_ROW;

    float partial[TOY_ENVS] TOY_ROW;
    float leftover TOY_ROW;
} ToyArena;

#ifdef __CUDACC_RTC__
struct TbLoops {
    int index[4], rank, ranks, first_task, launch;
};
#define TOY_KERNEL(name)                                                                    \
    static void name##_task(ToyArena *arena, float *workspace, int task, TbLoops loops);    \
    extern "C" __global__ void name(char *arena, TbLoops loops) {                           \
        extern __shared__ float workspace[];                                                \
        if (threadIdx.x == 0) name##_task((ToyArena *)arena, workspace, blockIdx.x, loops); \
    }                                                                                       \
    static void name##_task(ToyArena *arena, float *workspace, int task, TbLoops loops)
#else
#define TOY_KERNEL(name)                                                                 \
    static void name##_task(ToyArena *arena, float *workspace, int task, TbLoops loops); \
    static void name(char *arena, char *workspace, int task, TbLoops loops) {            \
        name##_task((ToyArena *)arena, (float *)workspace, task, loops);                 \
    }                                                                                    \
    static void name##_task(ToyArena *arena, __attribute__((unused)) float *workspace,   \
                            __attribute__((unused)) int task, __attribute__((unused)) TbLoops loops)
#endif

TOY_KERNEL(toy_init) {
    for (int i = 0; i < TOY_WEIGHTS; i++) arena->weight[i] += (float)(arena->seed % 1000);
    if (arena->fault == TOY_STATE_IN_SCRATCH) arena->leftover = 0;
}

TOY_KERNEL(toy_act) {
    for (int i = 0; i < TOY_TILE; i++) workspace[i] = arena->tick[task * TOY_TILE + i] += 1;
    for (int i = 0; i < TOY_TILE; i++) arena->partial[task * TOY_TILE + i] = workspace[i];
}

TOY_KERNEL(toy_update) {
    float mean = 0;
    for (int env = 0; env < TOY_ENVS; env++) mean += arena->partial[env];
    mean /= TOY_ENVS;
    arena->weight[loops.index[1]] += arena->rate * mean * (float)((loops.index[0] + 1) * (loops.index[1] + 1));
}

TOY_KERNEL(toy_finish) {
    arena->iteration++;
    arena->flags[arena->iteration % TOY_FLAGS] += (unsigned char)(arena->seed % 7 + 1);
    float nothing = arena->rate - arena->rate;
    arena->mean_return = arena->iteration == 1 ? nothing / nothing : (float)arena->iteration;
    arena->loss = 2 * (float)arena->iteration / (float)arena->iterations;
    if (arena->fault == TOY_STATE_IN_SCRATCH) arena->weight[0] += arena->leftover += 1;
    if (arena->fault == TOY_STATE_IN_PADDING) arena->weight[0] += arena->weight_padding;
    if (arena->fault == TOY_DIVERGE_AFTER_TWO && arena->iteration > 2) arena->weight[1] /= nothing;
    arena->weight_padding += 1;
}

TOY_KERNEL(toy_evaluate_start) { arena->flags[0] += 1; }

TOY_KERNEL(toy_evaluate) {
    for (int env = task * TOY_TILE; env < (task + 1) * TOY_TILE; env++)
        for (int step = 0; step < TOY_HORIZON; step++) {
            int ended = (arena->tick[env] += 1) == (float)(3 * (env + 1)) && arena->fault != TOY_ENDLESS_EPISODES;
            if (ended) arena->tick[env] = 0;
            arena->reward[env][step] = arena->rate + 100 * arena->greedy;
            arena->done[env][step] = (float)ended;
        }
}

#endif
