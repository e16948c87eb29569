/* Reductions of tensors on a GPU. Their order depends only on their sizes. */
#ifndef TABULA_CUDA_SUMS_H
#define TABULA_CUDA_SUMS_H

#include <tabula/cuda/batches.h>

enum { TB_PARTS_IN_FLIGHT = 18 }; /* for each thread; the planner knows it too */

TB_INLINE float tb_no_terms(TbReduction how) { return how == TB_SUM ? 0.0f : -TB_INFINITY; }

TB_INLINE float tb_across_warp(float v, TbReduction how) {
    TB_UNROLLED
    for (int distance = 16; distance; distance /= 2) v = tb_reduce_pair(v, __shfl_xor_sync(~0u, v, distance), how);
    return v;
}

/* Reduces `run` neighbouring elements of parts `first`, `first + leap` and so on. */
template <int run>
TB_INLINE TbRun<run> tb_some_parts(const float *parts, int first, int leap, int count, int stride, TbReduction how) {
    TbRun<run> total;
    TB_EACH(j, run) total.cells[j] = tb_no_terms(how);
    const TbRun<run> nothing = total;
    TB_ROLLED
    for (int start = 0; start < count; start += leap * TB_PARTS_IN_FLIGHT) {
        TbRun<run> read[TB_PARTS_IN_FLIGHT];
        TB_EACH(i, TB_PARTS_IN_FLIGHT) {
            const int part = start + i * leap + first;
            read[i] = nothing;
            if (i * leap < count && (start + (i + 1) * leap <= count || part < count))
                read[i] = *(const TbRun<run> *)&parts[(size_t)part * stride];
        }
        TB_EACH(i, TB_PARTS_IN_FLIGHT * run)
            if (i / run * leap < count)
                total.cells[i % run] = tb_reduce_pair(total.cells[i % run], read[i / run].cells[i % run], how);
    }
    return total;
}

/* Each warp that calls it does it all, so that several can run side by side. */
TB_INLINE void tb_combine_number(float *out, const float *parts, int count, int stride, TbReduction how) {
    const float total = tb_across_warp(tb_some_parts<1>(parts, threadIdx.x % 32, 32, count, stride, how).cells[0], how);
    if (threadIdx.x % 32 == 0) *out = total;
}

/* The shuffle tells ptxas that the lanes agree, so that it needs no second, divergent copy of what follows. */
TB_INLINE bool tb_is_warp(int index) { return __shfl_sync(~0u, threadIdx.x / 32, 0) == index % (TB_JOB_THREADS / 32); }

/* Up to eight groups of warps each take some of the parts, a quad to a thread, and meet in shared memory. */
TB_INLINE void tb_combine_quads(float *out, const float *parts, int begin, int end, int count, int stride,
                                TbReduction how) {
    __shared__ TbRun<4> by_thread[TB_JOB_THREADS];
    const int most = TB_PARTS_IN_FLIGHT, groups = count > 4 * most ? 8 : count > 2 * most ? 4 : count > most ? 2 : 1;
    const unsigned threads = TB_JOB_THREADS / groups, group = threadIdx.x / threads;
    TB_ROLLED
    for (int start = begin; start < end; start += 4 * threads) {
        const int f = start + threadIdx.x % threads * 4;
        if (f + 4 <= end) by_thread[threadIdx.x] = tb_some_parts<4>(parts + f, group, groups, count, stride, how);
        /* The last elements, which make no quad, get a thread each. */
        const int last = (end & ~3) + threadIdx.x % threads;
        float *const sums = (float *)by_thread;
        if (end & 3 && last < end && end - start <= 4 * threads)
            sums[group * 4 * threads + last - start] =
                tb_some_parts<1>(parts + last, group, groups, count, stride, how).cells[0];
        __syncthreads();
        TB_UNROLLED_BY_4
        for (int round = 0; round < tb_parts(4, groups); round++) {
            const int at = round * TB_JOB_THREADS + threadIdx.x;
            if (at >= 4 * threads || start + at >= end) continue;
            float total = sums[at];
#pragma unroll 8
            for (int other = 1; other < groups; other++)
                total = tb_reduce_pair(total, sums[other * 4 * threads + at], how);
            out[start + at] = total;
        }
        __syncthreads();
    }
}

/* The parts begin on quads, and so does `begin`, unless there is only one part or one element. One element needs
 * only one warp. */
TB_INLINE void tb_combine(float *out, const float *parts, int begin, int end, int count, int stride, TbReduction how) {
    if (begin == 0 && end == 1)
        tb_combine_number(out, parts, count, stride, how);
    else if (count == 1)
        TB_ELEMENTS(f, begin, end) out[f] = parts[f];
    else
        tb_combine_quads(out, parts, begin, end, count, stride, how);
}

#include <tabula/partial_sums.h>

TB_OUTLINED void tb_total(float *out, float v, TbReduction how) {
    __shared__ float by_warp[TB_JOB_THREADS / 32];
    v = tb_across_warp(v, how);
    if (threadIdx.x % 32 == 0) by_warp[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x == 0) {
        TB_UNROLLED
        for (int warp = 1; warp < TB_JOB_THREADS / 32; warp++) v = tb_reduce_pair(v, by_warp[warp], how);
        *out = v;
    }
    __syncthreads();
}

#endif
