/* Code that layers share. A routine is a function that a kernel calls for the same step of many layers, with the
 * offsets of its buffers. */
#ifndef TABULA_ROUTINES_H
#define TABULA_ROUTINES_H

#define TB_ROUTINE(name, ...) TB_OUTLINED void name(__VA_ARGS__)

#ifdef __CUDACC_RTC__
#define TB_ROUTINE_BEGIN(lanes, threads)           \
    enum { LANES = (lanes), THREADS = (threads) }; \
    __builtin_assume(threadIdx.x < THREADS && blockDim.x == THREADS)

/* A kernel that is launched for many layers, each time with that layer's offsets. */
template <int count> struct TbLaunchNumbers { uint64_t at[count]; };
#define TB_KERNEL_OF_TWINS(name, threads, count)             \
    extern "C" __global__ void __launch_bounds__(threads, 1) \
        name(char *arena, TbLoops loops, TbLaunchNumbers<count> numbers)
#else
#define TB_ROUTINE_BEGIN(lanes, threads) enum { LANES = (lanes), THREADS = (threads) }
#endif

/* Compilers carry a number that all callers agree on into a function, which they do not for the field of a struct. */
#define TB_TILE_PARAMETERS int tile_first, int tile_valid, bool tile_opens_task
#define TB_TILE_ARGUMENTS(tile) (tile).first, (tile).valid, (tile).opens_task
#define TB_TILE_OF_PARAMETERS(along) \
    { LANES, THREADS, along, tile_first, tile_valid, tile_opens_task }

#endif
