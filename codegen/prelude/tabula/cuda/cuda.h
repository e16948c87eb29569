/* The primitives of <tabula/tile.h> on a GPU. A block runs a task, and each thread holds one float at a time. */
#ifndef TABULA_CUDA_CUDA_H
#define TABULA_CUDA_CUDA_H

/* Generated code has unused variables, and warnings of them would crowd an error out of the message. */
#pragma nv_diag_suppress 177, 550

#define TB_ELEMENTS(f, begin, end) \
    _Pragma("unroll 1") for (int f = (begin) + tb_thread(1024); f < (end); f += blockDim.x)
#define TB_RUNS(f, begin, end) TB_ELEMENTS(f, begin, end)
#define TB_RUN(buffer, f) (buffer)[f]
/* A block has a multiple of LANES threads, so each keeps to one lane. */
#define TB_CELLS(f, features)                                                                       \
    for (unsigned thread = tb_thread(THREADS), once = 1; once; once = 0)                            \
    _Pragma("unroll 2") for (int round = 0; round < tb_parts(features, THREADS / LANES);            \
                             round++) if (const int f = round * (THREADS / LANES) + thread / LANES, \
                                          r = thread % LANES;                                       \
                                          (features) % (THREADS / LANES) == 0 || f < (features))
#define TB_CELL(buffer, f) (buffer)[tb_cell(LANES, f, r)]
/* A thread takes four lanes of `count` features at a time. It loads them all before it stores any. */
#define TB_QUAD_BATCHES(features, count)                                                                             \
    for (unsigned thread = tb_thread(THREADS), apart = THREADS / (LANES / 4), first_lane = thread % (LANES / 4) * 4, \
                  batch = thread / (LANES / 4);                                                                      \
         batch < (features); batch += (count)*apart)
#define TB_QUADS(nth, f, features, count) \
    TB_EACH(nth, count)                   \
        if (const int f = batch + nth * apart, r = first_lane; (features) % ((count)*apart) == 0 || f < (features))
#define TB_QUAD(buffer, f) (*(TbQuad *)&TB_CELL(buffer, f))
#define TB_SCANS(f, features) TB_ELEMENTS(f, 0, features)
#define TB_BY_FEATURE(number) ((float)(number))
#define TB_SET_FEATURE(place, v) (place) = (v)
#define TB_READ_QUAD(quad, buffer, feature, varies) const TbQuad quad = *(TbQuad *)&TB_CELL(buffer, feature)
#define TB_WRITE_QUAD(buffer, quad) *(TbQuad *)&TB_CELL(buffer, f) = (quad)
#define TB_UNROLLED_BY_16 _Pragma("unroll 16")
#define TB_LANE_FEATURES(f, count) _Pragma("unroll 128") for (int f = 0; f < (count); f++)

/* The thread's index, read anew. Otherwise the compiler works out every address of a kernel before its outermost loop,
 * and spills them. */
static __device__ __forceinline__ unsigned tb_thread(int threads) {
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    return thread & (threads - 1);
}

struct __align__(16) TbQuad {
    float lanes[4];
    __device__ float &operator[](int i) { return lanes[i]; }
    __device__ float operator[](int i) const { return lanes[i]; }
};

/* A tile is [feature][lane], permuted by the feature's low three bits so that none of these meets a bank twice: 8 lanes
 * of features f, f + 2, f + 4 and f + 6, or of f to f + 3, as a tensor core reads and writes them; 16 lanes of two
 * features, as a weight gradient reads them; 4 lanes of 8 features, as scans and copies take them. Groups of four lanes
 * stay together, and feature 0 stays in place. */
static __device__ __forceinline__ int tb_cell(int lanes, int f, int r) {
    int low = f & 1, middle = f >> 1 & 1, high = f >> 2 & 1;
    int twist = lanes == 8 ? high * 12 : (lanes == 16 ? high : high ^ low) * 16 + middle * 8 + high * 4;
    return (f & ~7) * lanes + (((f & 7) * lanes + r) ^ twist);
}

#include <tabula/tile.h>

#include <tabula/cuda/matmul.h>
#include <tabula/cuda/members.h>
#include <tabula/cuda/product.h>
#include <tabula/cuda/weight_gradient.h>

/* As in <tabula/program.h>, which NVRTC cannot read. */
typedef struct {
    int32_t index[4], rank, ranks, first_task, launch;
} TbLoops;

extern __shared__ __align__(16) char tb_shared_memory[];

/* Asking for only one block a multiprocessor stops ptxas from spilling to fit more. */
#define TB_KERNEL(name, threads) \
    extern "C" __global__ void __launch_bounds__(threads, 1) name(char *arena, TbLoops loops)
#define TB_KERNEL_BEGIN(threads)                    \
    enum { THREADS = (threads) };                   \
    TB_ENTER_MEMBER(arena);                         \
    const int task = loops.first_task + blockIdx.x; \
    __builtin_assume(threadIdx.x < THREADS && blockDim.x == THREADS)
#define TB_KERNEL_END() return
/* `workspace_bytes` has 64 bits only if the arena needs them. An offset of 32 saves a register, which a kernel that is
 * full of sums would spill. */
#define TB_TASK_MEMORY(shared_bytes, workspace_offset, workspace_bytes) \
    char *const shared = tb_shared_memory, *const workspace =           \
                                               arena + ((workspace_offset) + blockIdx.x * (workspace_bytes))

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
TB_INLINE float tb_fma(float a, float b, float c) { return fmaf(a, b, c); }
TB_INLINE float tb_fnma(float a, float b, float c) { return fmaf(-a, b, c); }
TB_INLINE float tb_min(float a, float b) { return a < b ? a : b; }
TB_INLINE float tb_max(float a, float b) { return a > b ? a : b; }
TB_INLINE float tb_lt(float a, float b) { return a < b; }
TB_INLINE float tb_le(float a, float b) { return a <= b; }
TB_INLINE float tb_eq(float a, float b) { return a == b; }
TB_INLINE float tb_where(float condition, float a, float b) { return condition != 0 ? a : b; }
TB_INLINE float tb_before(int r, int end, float v, float otherwise) { return r < end ? v : otherwise; }
TB_INLINE float tb_abs(float x) { return fabsf(x); }
TB_INLINE float tb_floor(float x) { return floorf(x); }
TB_INLINE float tb_sqrt(float x) { return sqrtf(x); }
TB_INLINE float tb_exp(float x) { return expf(x); }
TB_INLINE float tb_log(float x) { return logf(x); }
TB_OUTLINED float tb_fmod(float x, float y) { return tb_exact_fmodf(x, y); }
TB_OUTLINED float tb_pow(float x, float y) { return powf(x, y); }
TB_INLINE float tb_tanh(float x) { return tanhf(x); }
TB_INLINE float tb_erf(float x) { return erff(x); }

/* Each instruction is within 2 units in the last place, and the rounding of the exponent adds |x| more. */
TB_INLINE float tb_sigmoid(float x) {
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(x * -1.44269504f));
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(1.0f + x));
    return x;
}

/* CUDA's own sinf and cosf would bring local memory and f64. */
TB_OUTLINED float tb_sin(float x) { return tb_exact_sinf(x); }
TB_OUTLINED float tb_cos(float x) { return tb_exact_cosf(x); }

TB_OUTLINED float tb_random(uint64_t seed, uint32_t stream, uint64_t start, float t, float row, float element) {
    return tb_random_lane(seed, stream, start + (uint32_t)(int)t, row, element);
}

#include <tabula/cuda/long_rows.h>

/* Neighbouring threads take up to 8 features of one lane, which is a sector of the array. */
template <typename Copy> TB_INLINE void tb_each_sector(TbTile tile, int features, Copy copy) {
    const int width = features > 4 ? 8 : features > 2 ? 4 : features;
    const int cells = tb_parts(features, width) * width * tile.lanes;
    unsigned thread = tb_thread(tile.threads);
#pragma unroll 4
    for (int round = 0; round < tb_parts(cells, tile.threads); round++) {
        unsigned i = round * tile.threads + thread, f = i / (width * tile.lanes) * width + i % width;
        if (f < features) copy(f, i / width % tile.lanes);
    }
}

TB_INLINE void tb_read(TbTile tile, float *out, const float *array, const float *sample_indices, int features,
                       int pitch, int t, int steps) {
    if (tb_has_long_rows(array, features, 1, pitch))
        return tb_read_long_rows<1>(tile, out, array, sample_indices, features, pitch, t, steps, false,
                                    [](uint32_t word, uint32_t, int) { return __uint_as_float(word); });
    tb_each_sector(tile, features, [=](int f, int r) {
        out[tb_cell(tile.lanes, f, r)] =
            r < tile.valid ? array[tb_array_offset(tile, sample_indices, r, pitch, t, steps) + f] : 0.0f;
    });
}

TB_INLINE void tb_write(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps) {
    if (tb_has_long_rows(array, features, 1, pitch))
        return tb_write_long_rows<1>(tile, array, in, features, pitch, t, steps, false,
                                     [](const float *x) { return make_uint2(__float_as_uint(*x), 0); });
    tb_each_sector(tile, features, [=](int f, int r) {
        if (r < tile.valid)
            array[tb_array_offset(tile, TB_NONE, r, pitch, t, steps) + f] = in[tb_cell(tile.lanes, f, r)];
    });
}

TB_INLINE void tb_batch_reduce(TbTile tile, float *part, const float *in, int features, TbReduction how) {
    TB_ELEMENTS(f, 0, features) {
        float total = in[tb_cell(tile.lanes, f, 0)];
        TB_ROLLED
        for (int r = 1; r < tile.valid; r++) total = tb_reduce_pair(total, in[tb_cell(tile.lanes, f, r)], how);
        part[f] = tile.opens_task ? total : tb_reduce_pair(part[f], total, how);
    }
}

TB_INLINE void tb_lookup(TbTile tile, float *out, const float *indices, const float *table, int m, int k, int n) {
    tb_each_sector(tile, m * n, [=](int f, int r) {
        int row = r < tile.valid ? tb_table_row(indices[tb_cell(tile.lanes, f / n, r)], k) : -1;
        out[tb_cell(tile.lanes, f, r)] = row < 0 ? 0.0f : table[row * n + f % n];
    });
}

/* A thread owns one column of some rows, and adds to them in the order of the samples. */
TB_INLINE void tb_scatter_add(TbTile tile, float *part, bool *begun, const float *indices, const float *in, int m,
                              int k, int n, int steps) {
    const int groups = tile.threads > n ? tile.threads / n : 1;
    TB_ELEMENTS(job, 0, groups * n) {
        int group = job / n, column = job % n;
        TB_ROLLED
        for (int row = group; row < m && !*begun; row += groups) part[row * n + column] = 0;
        TB_ROLLED
        for (int sample = 0; sample < steps * k * tile.valid; sample++) {
            int r = sample % tile.valid, i = sample / tile.valid % k, step = sample / tile.valid / k;
            int row = tb_table_row(tb_kept_step(tile, indices, k, step)[tb_cell(tile.lanes, i, r)], m);
            if (row >= 0 && row % groups == group)
                part[row * n + column] += tb_kept_step(tile, in, k * n, step)[tb_cell(tile.lanes, i * n + column, r)];
        }
    }
    *begun = true;
}

#if TB_BF16
#include <tabula/cuda/bf16.h>
#include <tabula/cuda/gradient.h>
#endif

#include <tabula/cuda/bytes.h>
#include <tabula/cuda/sums.h>
#include <tabula/cuda/tables.h>
#include <tabula/cuda/waves.h>
#include <tabula/cuda/windows.h>
#include <tabula/picks.h>

#endif
