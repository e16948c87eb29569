/* Large weight gradients: products of two bf16 arrays, summed over their samples. A block of eight warps keeps a tile
 * of the result in registers, while the operands stream through a ring of stages in shared memory. */
#ifndef TABULA_CUDA_GRADIENT_H
#define TABULA_CUDA_GRADIENT_H

#include <tabula/cuda/mma.h>

/* A stage is made of slabs, each with 64 features of 32 samples, of which every thread copies one piece of 16 bytes.
 * A sample's eight pieces are permuted against bank conflicts. The planner has these sizes too. */
struct TbSlab {
    static constexpr int FEATURES = 64, SAMPLES = 32, LINE = 2 * FEATURES, BYTES = SAMPLES * LINE, THREADS = BYTES / 16;

    static __device__ __forceinline__ unsigned at(unsigned sample, unsigned feature) {
        return sample * LINE + (feature / 8 ^ sample % 8) * 16;
    }
};

/* One thread's view of an operand's SIDE features, which WARPS warps share. Each takes the same blocks of 16 features
 * in every slab, so that its addresses differ by constants. */
template <int SIDE, int WARPS> struct TbGradientOperand {
    static constexpr int SLABS = SIDE / TbSlab::FEATURES, EACH = TbSlab::FEATURES / 16 / WARPS, BLOCKS = SLABS * EACH;
    const char *source;
    int features, stride, bytes_left;
    uint32_t target, lines[EACH];

    /* From feature `corner` on. `pitch` is in words. */
    __device__ __forceinline__ TbGradientOperand(const float *array, int pitch, int corner, int all, uint32_t slabs) {
        const unsigned sample = threadIdx.x / 8, feature = threadIdx.x % 8 * 8;
        source = (const char *)tb_global_address(array + sample * pitch) + 2 * (corner + feature);
        features = all;
        stride = 4 * TbSlab::SAMPLES * pitch;
        bytes_left = 2 * (all - corner - (int)feature);
        target = slabs + TbSlab::at(sample, feature);
    }

    /* Where a warp's block begins in the tile. */
    static __device__ __forceinline__ int feature(int warp, int block) {
        return block / EACH * TbSlab::FEATURES + 16 * (EACH * warp + block % EACH);
    }

    /* This lane gives ldmatrix the line of this sample, so far into each of the warp's blocks. */
    __device__ __forceinline__ void aim(int warp, unsigned sample, unsigned within, uint32_t slabs) {
        TB_EACH(i, EACH) lines[i] = slabs + TbSlab::at(sample, feature(warp, i) + within);
    }

    /* Starts to copy a slab of the next samples. What does not exist is not read, and becomes zeros. */
    __device__ __forceinline__ void copy(uint32_t stage, int slab, bool exists) {
        const int left = (exists ? bytes_left : 0) - slab * TbSlab::LINE;
        const bool any = features % SIDE ? left > 0 : exists;
        tb_start_copy(target + stage + slab * TbSlab::BYTES, source + slab * TbSlab::LINE,
                      !any           ? 0
                      : features % 8 ? tb_least(left, 16)
                                     : 16);
        if (slab == SLABS - 1) source += stride;
    }

    /* A block, for one half of a stage's samples. */
    __device__ __forceinline__ uint4 read(uint32_t stage, int half, int block) const {
        return tb_matrices<true>(lines[block % EACH] + stage + (2 * (block / EACH) + half) * (TbSlab::BYTES / 2));
    }
};

/* A round multiplies one of a's blocks by all of b's. Meanwhile it reads a's next, and does its part of reading b's for
 * the next half and of refilling the stage before, since a burst of either would leave the tensor cores idle. Copies go
 * in pairs, because ptxas puts three idle loads before any that follows an ldmatrix. */
template <int STAGES, typename A, typename B>
TB_INLINE void tb_sum_stages(float (&sums)[A::BLOCKS][B::BLOCKS][8], A &a, B &b, int samples) {
    constexpr int SLABS = A::SLABS + B::SLABS, BYTES = SLABS * TbSlab::BYTES, ROUNDS = 2 * A::BLOCKS;
    int uncopied = samples - (int)threadIdx.x / 8;
    auto copy = [&](uint32_t stage, int slab) {
        slab < A::SLABS ? a.copy(stage, slab, uncopied > 0) : b.copy(stage, slab - A::SLABS, uncopied > 0);
        if (slab < SLABS - 1) return;
        tb_commit_copies();
        uncopied -= TbSlab::SAMPLES;
    };
    TB_ROLLED
    for (int stage = 0; stage < STAGES - 1; stage++) {
        TB_EACH(slab, SLABS) copy(stage * BYTES, slab);
    }
    tb_await_stage<STAGES - 2>();
    uint4 rows[2] = {a.read(0, 0, 0)}, columns[2][B::BLOCKS];
    TB_EACH(j, B::BLOCKS) columns[0][j] = b.read(0, 0, j);

    uint32_t before = (STAGES - 1) * BYTES, stage = 0;
    TB_ROLLED
    for (int left = samples; left > 0; left -= TbSlab::SAMPLES) {
        const uint32_t next = stage == (STAGES - 1) * BYTES ? 0 : stage + BYTES;
        tb_await_stage<STAGES - 3>();
        TB_EACH(round, ROUNDS) {
            const int half = round / A::BLOCKS, i = round % A::BLOCKS, ahead = (round + 1) % ROUNDS;
            rows[ahead % 2] = a.read(ahead ? stage : next, ahead / A::BLOCKS, ahead % A::BLOCKS);
            TB_EACH(j, B::BLOCKS) {
                const uint4 pair = columns[half][j];
                tb_mma(sums[i][j], rows[round % 2], make_uint2(pair.x, pair.y));
                tb_mma(sums[i][j] + 4, rows[round % 2], make_uint2(pair.z, pair.w));
                if (j * A::BLOCKS / B::BLOCKS == i) columns[!half][j] = b.read(half ? next : stage, !half, j);
            }
            TB_EACH(slab, SLABS)
                if (ROUNDS - 1 - (SLABS - 1 - slab) / 2 * ROUNDS / 6 == round) copy(before, slab);
        }
        before = stage;
        stage = next;
    }
    asm volatile("cp.async.wait_group 0;" : : : "memory");
}

/* Two neighbours of a row of n, from `column` on. They join an earlier launch's sums, unless this one `opens`. */
TB_INLINE void tb_store_sums(float *target, const float *sums, int n, int column, bool opens) {
    if (n % 2 == 0) {
        const float2 old = opens ? make_float2(-0.0f, -0.0f) : *(float2 *)target;
        asm volatile("st.global.v2.f32 [%0], {%1, %2};"
                     :
                     : "l"(tb_global_address(target)), "f"(old.x + sums[0]), "f"(old.y + sums[1]));
        return;
    }
    TB_EACH(i, 2)
        if (column + i < n) target[i] = opens ? sums[i] : target[i] + sums[i];
}

/* A kernel has `all` tasks, and a job has `count` of them after `before`. A launch runs one rank's part of each job, or
 * all of it. Gives the block's task within the job, or -1 if it belongs to a later one. */
TB_INLINE int tb_task_of_job(int task, int all, int before, int count) {
    const int ranks = all / gridDim.x, rank = task / gridDim.x, own = blockIdx.x - before / ranks;
    return own < count / ranks ? rank * (count / ranks) + own : -1;
}

/* One task: a TALL x WIDE tile of the [m][n] sum of a's features times b's, over `piece` samples. The tasks of one
 * piece are neighbours, so they share its operands in the cache. Warps are two along m and four along n. */
template <int TALL, int WIDE, int STAGES>
TB_INLINE void tb_gradient(float *parts, int stride, char *staging, const float *a, int a_pitch, const float *b,
                           int b_pitch, int m, int n, int samples, int piece, int task, bool opens_task) {
    using A = TbGradientOperand<TALL, 2>;
    using B = TbGradientOperand<WIDE, 4>;
    const int across = tb_parts(n, WIDE), tiles = tb_parts(m, TALL) * across, part = task / tiles;
    const int top = task % tiles / across * TALL, left = task % across * WIDE;
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const uint32_t a_slabs = tb_shared_address(staging), b_slabs = a_slabs + A::SLABS * TbSlab::BYTES;

    A rows(a + (size_t)part * piece * a_pitch, a_pitch, top, m, a_slabs);
    B columns(b + (size_t)part * piece * b_pitch, b_pitch, left, n, b_slabs);
    rows.aim(warp % 2, lane / 16 * 8 + lane % 8, lane / 8 % 2 * 8, a_slabs);
    columns.aim(warp / 2, lane % 16, lane / 16 * 8, b_slabs);
    float sums[A::BLOCKS][B::BLOCKS][8] = {};
    tb_sum_stages<STAGES>(sums, rows, columns, tb_least(piece, samples - part * piece));

    const int thread = tb_thread(TbSlab::THREADS);
    const int row = top + A::feature(thread / 32 % 2, 0) + thread % 32 / 4;
    const int column = left + B::feature(thread / 64, 0) + thread % 4 * 2;
    float *corner = parts + (size_t)part * stride + row * n + column;
    TB_EACH(pair, 4 * A::BLOCKS * B::BLOCKS) {
        const int i = pair / 4 / B::BLOCKS, j = pair / 4 % B::BLOCKS;
        const int down = A::feature(0, i) + pair % 2 * 8, along = B::feature(0, j) + pair / 2 % 2 * 8;
        if ((m % TALL == 0 || row + down < m) && (n % WIDE == 0 || column + along < n))
            tb_store_sums(corner + down * n + along, sums[i][j] + pair % 4 * 2, n, column + along, opens_task);
    }
}

#endif
