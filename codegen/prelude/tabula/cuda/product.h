/* Products of two tensors on a GPU. A block takes a tile of the result at a time, and leaves it in its warps' registers
 * for a loop to finish. An operand is read where it lies in shared memory, or else passes through a ring of stages
 * there.
 *
 * Every read of shared memory is free of bank conflicts if rows lie an odd number of quads apart, unless both operands
 * are transposed and the left is resident. The order of a sum depends on nothing but the transposes, so every tiling
 * gives the same bits. */
#ifndef TABULA_CUDA_PRODUCT_H
#define TABULA_CUDA_PRODUCT_H

#include <tabula/cuda/batches.h>

/* Copies `present` floats, and zeros for the rest of `count`. From sm_80 it does not wait for them. */
template <int count> TB_INLINE void tb_product_copy(float *to, const float *from, int present) {
#if __CUDA_ARCH__ >= 800
    const unsigned target = tb_shared_address(to), bytes = 4 * present;
    tb_start_copy<4 * count>(target, tb_global_address(from), bytes);
#else
    TbRun<count> run = {};
    if (present == count) run = *(const TbRun<count> *)from;
    TB_EACH(i, count - 1)
        if (i < present && present < count) run.cells[i] = from[i];
    *(TbRun<count> *)to = run;
#endif
}

/* A tensor core drops the low 13 bits, so adding half of its last place rounds to nearest, with ties away from zero.
 * cvt.rna.tf32 compiles to twice the instructions, and an integer addition would turn a NaN into zero. */
TB_INLINE uint32_t tb_tf32(float x) {
    return __float_as_uint(fmaf(__uint_as_float(__float_as_uint(x) & 0xff800000u), 0x1p-11f, x));
}

/* An operand's lines run along the terms or across them. A stage keeps that order, so a transpose costs nothing. */
typedef enum { TB_ACROSS_TERMS, TB_ALONG_TERMS } TbLines;
typedef enum { TB_RESIDENT, TB_STAGED } TbSupply;
template <typename Layout_, TbLines lines, TbSupply supply> struct TbFactor {
    using Layout = Layout_;
    static constexpr bool along = lines == TB_ALONG_TERMS, staged = supply == TB_STAGED;
};

/* An operand as one tile meets it: `span` of its `sides`, which are the result's rows or columns, and `chunk` of its
 * `terms` at a time. In a stage, `gap` floats follow each line. */
template <typename Operand, int sides, int terms, int span, int chunk, int gap> struct TbPanel : Operand {
    using Operand::along, Operand::staged;
    static constexpr int lines = along ? span : chunk, width = along ? chunk : span;
    static constexpr int pitch = staged ? width + gap : Operand::Layout::pitch, floats = staged ? lines * pitch : 0;

    /* In the widest copies that every line is aligned for. What lies beyond an edge is zero. The threads lie in a grid
     * over the stage, so each one's copies are a constant apart. */
    static __device__ __forceinline__ void fetch(float *stage, const float *matrix, int side, int term) {
        constexpr int apart = Operand::Layout::pitch, run = apart % 4 == 0 ? 4 : apart % 2 == 0 ? 2 : 1;
        constexpr int height = along ? sides : terms, length = along ? terms : sides;
        constexpr int runs = width / run, abreast = runs & -runs & 63 ? runs & -runs : 64,
                      leap = TB_JOB_THREADS / abreast;
        /* Eight threads that span `few` short lines take them `skip` apart, to write different banks. */
        constexpr int few = run == 4 && abreast < 8 ? 8 / abreast : 1, skip = few > 1 ? abreast * 4 / gap : 1;
        const int index = threadIdx.x % TB_JOB_THREADS / abreast;
        const int line = index / (few * skip) * few * skip + index % few * skip + index / few % skip,
                  at = threadIdx.x % abreast * run;
        const int row = (along ? side : term) + line, column = (along ? term : side) + at;
        float *const to = stage + (line * pitch + at);
        const float *const from = matrix + (row * apart + column);
        TB_UNROLLED
        for (int round = 0; staged && round < tb_parts(lines, leap) * (runs / abreast); round++) {
            const int down = round / (runs / abreast) * leap, right = round % (runs / abreast) * abreast * run;
            const bool inside =
                (height % lines == 0 || row < height - down) && (length % width == 0 || column < length - right);
            const int present = !inside ? 0 : length % run ? tb_least(run, length - right - column) : run;
            if (down + leap <= lines || line < lines - down)
                tb_product_copy<run>(to + (down * pitch + right), from + (down * apart + right), present);
        }
    }

    static __device__ __forceinline__ int term(int index) { return along ? index : index * pitch; }

    /* The side that lies `further` from a lane's `own`, in a tile that begins at `first`. Beyond the edge it repeats
     * the last one, for results that are unused. Each addition stands alone, so that `further` becomes an immediate. */
    static __device__ __forceinline__ const float *side(const float *matrix, int first, int own, int further) {
        constexpr int apart = along ? pitch : 1;
        if (!staged && sides % span) return matrix + tb_least(first + own + further, sides - 1) * apart;
        return matrix + ((staged ? 0 : first) + own) * apart + further * apart;
    }

    /* Two floats that lie `apart`, of which `count` exist, as a tensor core takes them. */
    template <int apart, bool aligned> static __device__ __forceinline__ uint2 pair(const float *first, int count) {
        TbRun<2> two = {};
        if (apart == 1 && aligned && pitch % 2 == 0) {
            if (count > 0) two = *(const TbRun<2> *)first;
        } else {
            if (count > 0) two.cells[0] = first[0];
            if (count > 1) two.cells[1] = first[apart];
        }
        if (Operand::Layout::nudged) return make_uint2(__float_as_uint(two.cells[0]), __float_as_uint(two.cells[1]));
        return make_uint2(tb_tf32(two.cells[0]), tb_tf32(two.cells[1]));
    }

    /* A lane's terms `own` and `own + apart` of the eight from `step` on, in a chunk of `count`. */
    template <int apart, int count>
    static __device__ __forceinline__ uint2 two_terms(const float *side, int own, int step) {
        const int left = staged || step + 8 <= count ? 2 : (step + own < count) + (step + own + apart < count);
        return pair < along ? apart : apart * pitch, staged || count % 2 == 0 > (side + term(own) + term(step), left);
    }

    /* Whether two neighbouring sides can be read at once. */
    static constexpr bool pairs_sides = !along && (staged || sides % span == 0);

    template <int later, int count>
    static __device__ __forceinline__ uint2 two_sides(const float *side, int own, int step) {
        const bool exists = staged || step + 8 <= count || step + own + later < count;
        return pair<1, true>(side + term(own) + term(step + later), exists ? 2 : 0);
    }
};

/* The warps lie `down` by `across` over a tile, each with `tall` by `wide` blocks of 16 x 8. */
template <int down_, int across_, int tall_, int wide_, int chunk_, int stages_> struct TbWarps {
    static constexpr int down = down_, across = across_, tall = tall_, wide = wide_, chunk = chunk_, stages = stages_;
};

typedef enum { TB_IN_FP32, TB_IN_TF32 } TbArithmetic;

/* One tile of an [m][n] product, counted row by row. With g = lane / 4 and q = lane % 4, a lane has columns 2q and
 * 2q + 1 of every eight, in two rows of every sixteen. The sums are fp32. */
template <int m, int k, int n, TbArithmetic arithmetic, typename Left, typename Right, typename Warps>
struct TbProduct {
    static constexpr int tall = Warps::tall, wide = Warps::wide, chunk = Warps::chunk, stages = Warps::stages;
    static constexpr int rows = Warps::down * tall * 16, columns = Warps::across * wide * 8, size = tall * wide * 4;
    using A = TbPanel<Left, m, k, rows, chunk, !Left::along && Right::along ? 8 : 4>;
    using B = TbPanel<Right, n, k, columns, chunk, 4>;
    static constexpr bool staged = A::staged || B::staged;

    int top, left;         /* of the tile */
    int row, first_column; /* the lane's first row, and its warp's first column, within the tile */
    float sums[size] = {}; /* [2 tall][2 wide] */

    /* Half a warp takes every other row, so that its pairs of floats lie in different banks. A lane's two rows are
     * neighbours if it reads them as a pair. */
    static __device__ constexpr int lower(int i) { return A::along ? 8 * i : i / 2 * 16 + i % 2; }

    __device__ __forceinline__ TbProduct(unsigned tile) {
        const unsigned warp = threadIdx.x % TB_JOB_THREADS / 32, g = threadIdx.x % 32 / 4;
        top = m > rows ? tile / tb_parts(n, columns) * rows : 0;
        left = n > columns ? tile % tb_parts(n, columns) * columns : 0;
        row = warp / Warps::across * tall * 16 + (A::along ? g % 4 * 2 + g / 4 : 2 * g);
        first_column = warp % Warps::across * wide * 8;
    }

    static __device__ __forceinline__ bool has_work() {
        return Warps::down * Warps::across * 32 == TB_JOB_THREADS || threadIdx.x < Warps::down * Warps::across * 32;
    }

    /* In mma.m16n8k8 a lane gives two rows, column g, and two of the eight terms. Which two is free, so they are those
     * that suit the banks. */
    template <int count> __device__ __forceinline__ void add_on_tensor_cores(const float *a, const float *b) {
        constexpr int apart = B::along ? 4 : 1;
        const int g = threadIdx.x % 32 / 4, own = threadIdx.x % 4 * (B::along ? 1 : 2);
        TB_UNROLLED
        for (int step = 0; step < count; step += 8) {
            uint4 lefts[tall];
            uint2 rights[wide];
            TB_EACH(i, tall) {
                const float *first = A::side(a, top, row, lower(2 * i)),
                            *second = A::side(a, top, row, lower(2 * i + 1));
                if constexpr (A::pairs_sides) {
                    const uint2 early = A::template two_sides<0, count>(first, own, step);
                    const uint2 late = A::template two_sides<apart, count>(first, own, step);
                    lefts[i] = make_uint4(early.x, early.y, late.x, late.y);
                } else {
                    const uint2 upper = A::template two_terms<apart, count>(first, own, step);
                    const uint2 under = A::template two_terms<apart, count>(second, own, step);
                    lefts[i] = make_uint4(upper.x, under.x, upper.y, under.y);
                }
            }
            TB_EACH(j, wide)
                rights[j] = B::template two_terms<apart, count>(B::side(b, left, first_column + g, 8 * j), own, step);
            TB_EACH(block, tall * wide) {
                const int i = block / wide, j = block % wide, upper = (2 * i * wide + j) * 2, under = upper + 2 * wide;
                tb_mma_tf32(sums[upper], sums[upper + 1], sums[under], sums[under + 1], lefts[i], rights[j]);
            }
        }
    }

    template <int count> __device__ __forceinline__ void add_in_fp32(const float *a, const float *b) {
        const int column = first_column + threadIdx.x % 4 * 2;
#pragma unroll(size > 16 ? 4 : 16)
        for (int term = 0; term < count; term++) {
            float lefts[2 * tall], rights[2 * wide];
            TB_EACH(i, 2 * tall) lefts[i] = A::side(a, top, row, lower(i))[A::term(term)];
            TB_EACH(j, 2 * wide) rights[j] = B::side(b, left, column, j / 2 * 8 + j % 2)[B::term(term)];
            TB_EACH(i, size) sums[i] = fmaf(lefts[i / (2 * wide)], rights[i % (2 * wide)], sums[i]);
        }
    }

    static __device__ __forceinline__ float *stage(float *ring, unsigned round) {
        return ring + round % stages * (A::floats + B::floats);
    }

    __device__ __forceinline__ void fetch(const float *a, const float *b, float *ring, int round) const {
        if (round < tb_parts(k, chunk)) {
            A::fetch(stage(ring, round), a, top, round * chunk);
            B::fetch(stage(ring, round) + A::floats, b, left, round * chunk);
        }
        tb_commit_copies();
    }

    template <int count> __device__ __forceinline__ void add(const float *a, const float *b, float *ring, int round) {
        if constexpr (staged) {
            tb_await_stage<stages - 2>(); /* and then no warp still reads the stage before */
            if (count == chunk && tb_parts(k, chunk) >= stages) fetch(a, b, ring, round + stages - 1);
            if (tb_parts(k, chunk) < stages) tb_commit_copies();
        }
        a = A::staged ? stage(ring, round) : a + A::term(round * chunk);
        b = B::staged ? stage(ring, round) + A::floats : b + B::term(round * chunk);
        if (staged && !has_work()) return;
        if constexpr (arithmetic == TB_IN_TF32)
            add_on_tensor_cores<count>(a, b);
        else
            add_in_fp32<count>(a, b);
    }

    /* Other warps may still be reading the ring when it returns. */
    __device__ __forceinline__ void multiply(const float *a, const float *b, float *ring) {
        if (!staged && !has_work()) return;
        TB_ROLLED
        for (int round = 0; staged && round < stages - 1; round++) fetch(a, b, ring, round);
        TB_ROLLED
        for (int round = 0; round < k / chunk; round++) add<chunk>(a, b, ring, round);
        if constexpr (k % chunk > 0) add<k % chunk>(a, b, ring, k / chunk);
    }

    /* The places of the lane's sums, from sum `first` on. */
    template <int run> struct Spots {
        static constexpr int columns = n;
        int row, column, first;

        __device__ __forceinline__ TbSpot operator()(int r) const {
            const int sum = first + r * run, down = lower(sum / (2 * wide)), right = sum % (2 * wide) / 2 * 8 + sum % 2;
            const bool inside = sum < size && down < m && right < n && (m % rows == 0 || row + down < m) &&
                                (n % TbProduct::columns == 0 || column + right < n);
            return {row * n + column, down * n + right, row, column, down, right, inside};
        }
    };

    template <int run, int runs> __device__ __forceinline__ TbBatch<Spots<run>, run, runs> batch(int first) const {
        return {{top + row, left + first_column + (int)threadIdx.x % 4 * 2, first}};
    }
};

#define TB_PRODUCT_BATCHES(batch, product, run, runs)     \
    if (product.has_work())                               \
    TB_UNROLLED for (int first = 0; first < product.size; \
                     first += (run) * (runs)) if (auto batch = product.template batch<run, runs>(first); true)
#define TB_PRODUCT_CELL(product, i) product.sums[(first + (i)) % product.size]

/* What a function that several products share is told of each pointer. */
#define TB_IS_SHARED(pointer) __builtin_assume(__isShared(pointer))
#define TB_IS_GLOBAL(pointer) __builtin_assume(__isGlobal(pointer))
#define TB_SHARED_CODE __attribute__((noinline))

#endif
