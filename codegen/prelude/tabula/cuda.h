/* The primitives of <tabula/tile.h> on a GPU. A block runs a task, and each thread holds one float at a time. */
#ifndef TABULA_CUDA_H
#define TABULA_CUDA_H

#define TB_ELEMENTS(f, begin, end) _Pragma("unroll 1") for (int f = (begin) + threadIdx.x; f < (end); f += blockDim.x)
#define TB_RUNS(f, begin, end) TB_ELEMENTS(f, begin, end)
#define TB_RUN(buffer, f) (buffer)[f]
/* A block has a multiple of ROWS threads, so each keeps to one row. */
#define TB_CELLS(f, features) \
    for (int f = threadIdx.x / ROWS, r = threadIdx.x % ROWS; f < (features); f += THREADS / ROWS)
#define TB_CELL(buffer, f) (buffer)[(f)*ROWS + r]

#include <tabula/tile.h>

#include <tabula/cuda_matmul.h>

/* As in <tabula/program.h>, which NVRTC cannot read. */
typedef struct {
    int32_t index[4];
} TbLoops;

extern __shared__ __align__(16) char tb_shared_memory[];

#define TB_KERNEL(name, threads) extern "C" __global__ void __launch_bounds__(threads) name(char *arena, TbLoops loops)
#define TB_KERNEL_BEGIN(threads)  \
    enum { THREADS = (threads) }; \
    const int task = blockIdx.x;  \
    __builtin_assume(threadIdx.x < THREADS && blockDim.x == THREADS)
#define TB_KERNEL_END() return
#define TB_TASK_MEMORY(fast_bytes, slow_offset, slow_bytes) \
    char *const fast = tb_shared_memory, *const slow = arena + (slow_offset) + (size_t)task * (slow_bytes)

TB_INLINE void tb_barrier(void) { __syncthreads(); }

/* A GPU has subnormal numbers at full speed, so there is one mode. */
typedef int TbFloatMode;
TB_INLINE TbFloatMode tb_exact_mode(void) { return 0; }
TB_INLINE void tb_restore_mode(TbFloatMode) {}

typedef float TbVec;
TB_INLINE float tb_splat(float x) { return x; }
TB_INLINE float tb_first(float v) { return v; }
TB_INLINE float tb_count_from(int first) { return (float)first; }
TB_INLINE float tb_neg(float x) { return -x; }
TB_INLINE float tb_min(float a, float b) { return a < b ? a : b; }
TB_INLINE float tb_max(float a, float b) { return a > b ? a : b; }
TB_INLINE float tb_lt(float a, float b) { return a < b; }
TB_INLINE float tb_le(float a, float b) { return a <= b; }
TB_INLINE float tb_eq(float a, float b) { return a == b; }
TB_INLINE float tb_where(float condition, float a, float b) { return condition != 0 ? a : b; }
TB_INLINE float tb_abs(float x) { return fabsf(x); }
TB_INLINE float tb_floor(float x) { return floorf(x); }
TB_INLINE float tb_sqrt(float x) { return sqrtf(x); }
TB_INLINE float tb_exp(float x) { return expf(x); }
TB_INLINE float tb_log(float x) { return logf(x); }
TB_INLINE float tb_pow(float x, float y) { return powf(x, y); }
TB_INLINE float tb_tanh(float x) { return tanhf(x); }
TB_INLINE float tb_erf(float x) { return erff(x); }
TB_INLINE float tb_sigmoid(float x) { return __fdividef(1.0f, 1.0f + __expf(-x)); }
/* CUDA's own sinf and cosf would bring local memory and f64. */
TB_INLINE float tb_sin(float x) { return tb_exact_sinf(x); }
TB_INLINE float tb_cos(float x) { return tb_exact_cosf(x); }

TB_INLINE float tb_random(uint64_t seed, uint32_t stream, uint64_t step, float row, float element) {
    return tb_random_lane(seed, stream, step, row, element);
}

TB_INLINE void tb_read(TbTile tile, float *out, const float *array, const float *picks, int features, int t,
                       int steps) {
    int r = threadIdx.x % tile.rows;
    TB_ELEMENTS(cell, 0, features * tile.rows)
    out[cell] = r < tile.valid ? array[tb_array_offset(tile, picks, r, features, t, steps) + cell / tile.rows] : 0.0f;
}

TB_INLINE void tb_write(TbTile tile, float *array, const float *in, int features, int t, int steps) {
    int r = threadIdx.x % tile.rows;
    TB_ELEMENTS(cell, 0, r < tile.valid ? features * tile.rows : 0)
    array[tb_array_offset(tile, TB_NONE, r, features, t, steps) + cell / tile.rows] = in[cell];
}

TB_INLINE void tb_combine(float *out, const float *parts, int begin, int end, int count, int stride, TbReduction how) {
    TB_ELEMENTS(f, begin, end) {
        float total = parts[f];
#pragma unroll 16
        for (int part = 1; part < count; part++) total = tb_reduce_pair(total, parts[(size_t)part * stride + f], how);
        out[f] = total;
    }
}

TB_INLINE float tb_below(int, int, float v, float) { return v; }

static __device__ __noinline__ void tb_total(float *out, float v, TbReduction how) {
    __shared__ float by_warp[32];
    for (int distance = 16; distance; distance /= 2) v = tb_reduce_pair(v, __shfl_xor_sync(~0u, v, distance), how);
    if (threadIdx.x % 32 == 0) by_warp[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < blockDim.x / 32; warp++) v = tb_reduce_pair(v, by_warp[warp], how);
        *out = v;
    }
    __syncthreads();
}

#endif
