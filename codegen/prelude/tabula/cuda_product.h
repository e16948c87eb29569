/* Products of two tensors on a GPU. */
#ifndef TABULA_CUDA_PRODUCT_H
#define TABULA_CUDA_PRODUCT_H

#include <tabula/cuda_mma.h>

/* ---- Small products, whose operands may be in shared memory ---- */

/* A thread takes four neighbouring rows of four columns, which are spread so that a warp's reads are adjacent. Indices
 * beyond an edge repeat the last one, and are not written. It is called, not inlined: an optimizer may have dozens. It
 * is fp32 in either precision. */
TB_OUTLINED void tb_product(float *out, const float *a, const float *b, int begin, int end, int m, int k, int n,
                            bool a_transposed, bool b_transposed) {
    int across = tb_parts(n, 4), a_step = a_transposed ? m : 1, b_step = b_transposed ? 1 : n;
    TB_ELEMENTS(job, 0, tb_parts(end - begin, 4) * across) {
        int top = begin + job / across * 4, left = job % across, rows[4], columns[4];
        TB_UNROLLED
        for (int i = 0; i < 4; i++) {
            rows[i] = tb_least(top + i, m - 1) * (a_transposed ? 1 : k);
            columns[i] = tb_least(left + i * across, n - 1) * (b_transposed ? k : 1);
        }
        /* Rows of an even length begin in few banks, so threads that read along them begin at different terms. */
        int start = b_transposed && k % 2 == 0 ? left % k : 0;
        float sums[16] = {};
#pragma unroll 2
        for (int turn = 0, term = start; turn < k; turn++, term = term + 1 == k ? 0 : term + 1) {
            TB_UNROLLED
            for (int cell = 0; cell < 16; cell++)
                sums[cell] = fmaf(a[rows[cell / 4] + term * a_step], b[columns[cell % 4] + term * b_step], sums[cell]);
        }
        TB_UNROLLED
        for (int cell = 0; cell < 16; cell++) {
            int i = top + cell / 4, j = left + cell % 4 * across;
            if (i < end && j < n) out[i * n + j] = sums[cell];
        }
    }
}

/* ---- Large products: a block of 256 threads for each tile of the result ----
 *
 * Operands pass through a ring of stages in shared memory, 32 terms at a time. The warps lie 4 by 2 over the tile, each
 * with 32 rows of 32 columns. A quad is four neighbouring rows, columns or terms. The planner knows these sizes too. */
enum {
    TB_PRODUCT_THREADS = 256,
    TB_PRODUCT_ROWS = 128,
    TB_PRODUCT_COLUMNS = 64,
    TB_PRODUCT_TERMS = 32,
    TB_PRODUCT_BATCH = 8,
    TB_PRODUCT_STAGES = TB_BF16 ? 3 : 2,
};

extern __shared__ __align__(16) char tb_shared_memory[];

/* Copies `count` floats, or writes zeros if they are not `present`. From sm_80 it does not wait for them. */
template <int count> TB_INLINE void tb_product_copy(float *to, const float *from, bool present) {
#if __CUDA_ARCH__ >= 800
    unsigned target = (unsigned)__cvta_generic_to_shared(to), bytes = present ? 4 * count : 0;
    size_t source = __cvta_generic_to_global(from);
    if constexpr (count == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source), "r"(bytes) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(target), "l"(source), "n"(4 * count),
                     "r"(bytes)
                     : "memory");
#else
    struct __align__(4 * count) Run {
        float floats[count];
    };
    Run run = {};
    if (present) run = *(const Run *)from;
    *(Run *)to = run;
#endif
}

TB_INLINE void tb_product_commit(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* After it the oldest stage has arrived, and no warp still reads the one before. */
TB_INLINE void tb_product_await(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(TB_PRODUCT_STAGES - 2) : "memory");
#endif
    __syncthreads();
}

/* One operand: `sides` rows or columns of the result, by `terms`. A tile has `span` of those sides. A stage keeps the
 * matrix's own order, whose lines run along the terms or across them, so a transpose costs nothing. */
template <int sides, int terms, int span, bool along> struct TbProductOperand {
    static constexpr int lines = along ? sides : terms, pitch = along ? terms : sides;
    static constexpr int width = along ? TB_PRODUCT_TERMS : span, floats = span * TB_PRODUCT_TERMS;

    /* A line's quads are permuted by the number of its own quad of lines, against bank conflicts. */
    static __device__ __forceinline__ unsigned place(unsigned line, unsigned at) {
        return line * width + (at ^ (line & 28));
    }

    /* In the widest copies that every line is aligned for. What lies beyond an edge is zero. */
    static __device__ __forceinline__ void fetch(float *stage, const float *matrix, int side, int term) {
        constexpr int run = pitch % 4 == 0 ? 4 : pitch % 2 == 0 ? 2 : 1, leap = TB_PRODUCT_THREADS * run / width;
        unsigned thread = threadIdx.x % TB_PRODUCT_THREADS, at = thread * run % width;
        unsigned top = along ? side : term, column = (along ? term : side) + at;
        TB_UNROLLED_BY_4
        for (int turn = 0; turn < floats / width / leap; turn++) {
            unsigned line = turn * leap + thread * run / width;
            bool present =
                (lines % (floats / width) == 0 || top + line < lines) && (pitch % width == 0 || column < pitch);
            tb_product_copy<run>(stage + place(line, at), matrix + (present ? (top + line) * pitch + column : 0),
                                 present);
        }
    }

    /* block[side][term], for one quad of each. */
    static __device__ __forceinline__ void read(float block[4][4], const float *stage, unsigned side, unsigned term) {
        TB_UNROLLED
        for (int i = 0; i < 4; i++) {
            TbQuad quad =
                *(const TbQuad *)&stage[place(4 * (along ? side : term), 4 * (along ? term : side)) + i * width];
            TB_UNROLLED
            for (int j = 0; j < 4; j++) (along ? block[i][j] : block[j][i]) = quad[j];
        }
    }
};

/* With g = lane / 4 and q = lane % 4, a lane sums this quad of its warp's rows, by quads q and q + 4 of its columns. */
TB_INLINE unsigned tb_product_quad(unsigned lane) { return lane / 8 + (lane & 4); }

#if TB_BF16

/* A tensor core drops the low 13 bits, so adding half of its last place rounds to nearest, with ties away from zero.
 * cvt.rna.tf32 compiles to twice the instructions, and an integer addition would turn a NaN into zero. */
TB_INLINE uint32_t tb_tf32(float x) {
    return __float_as_uint(fmaf(__uint_as_float(__float_as_uint(x) & 0xff800000u), 0x1p-11f, x));
}

/* In mma.m16n8k8 a lane gives rows g and g + 8, column g and terms q and q + 4, and gets columns 2q and 2q + 1. Which
 * of the matrix's those are is free, so they are chosen to make every read a whole quad. */
template <typename A, typename B>
TB_INLINE void tb_product_stage(float sums[4][2][4], const float *a, const float *b, unsigned top, unsigned left,
                                unsigned lane) {
    TB_UNROLLED
    for (int terms = 0; terms < TB_PRODUCT_TERMS / 4; terms += 4) {
        float rows[4][4], columns[4][4];
        A::read(rows, a, top + tb_product_quad(lane), terms + lane % 4);
        B::read(columns, b, left + tb_product_quad(lane), terms + lane % 4);
        TB_UNROLLED
        for (int turn = 0; turn < 16; turn++) {
            int t = turn / 8 * 2, i = turn / 4 % 2 * 2, j = turn % 4;
            asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                "{%0, %1, %2, %3};"
                : "+f"(sums[i][0][j]), "+f"(sums[i][1][j]), "+f"(sums[i + 1][0][j]), "+f"(sums[i + 1][1][j])
                : "r"(tb_tf32(rows[i][t])), "r"(tb_tf32(rows[i + 1][t])), "r"(tb_tf32(rows[i][t + 1])),
                  "r"(tb_tf32(rows[i + 1][t + 1])), "r"(tb_tf32(columns[j][t])), "r"(tb_tf32(columns[j][t + 1])));
        }
    }
}

#else

template <typename A, typename B>
TB_INLINE void tb_product_stage(float sums[4][2][4], const float *a, const float *b, unsigned top, unsigned left,
                                unsigned lane) {
    TB_ROLLED
    for (int terms = 0; terms < TB_PRODUCT_TERMS / 4; terms++) {
        float rows[4][4], columns[2][4][4];
        A::read(rows, a, top + tb_product_quad(lane), terms);
        B::read(columns[0], b, left + lane % 4, terms);
        B::read(columns[1], b, left + lane % 4 + 4, terms);
        TB_UNROLLED
        for (int turn = 0; turn < 128; turn++) {
            int t = turn / 32, i = turn / 8 % 4, half = turn / 4 % 2, j = turn % 4;
            sums[i][half][j] = fmaf(rows[i][t], columns[half][j][t], sums[i][half][j]);
        }
    }
}

#endif

template <int m, int n> TB_INLINE void tb_product_store(float *out, const float sums[4][2][4], int top, int left) {
    TB_UNROLLED
    for (int turn = 0; turn < 8; turn++) {
        int row = top + turn / 2, column = left + turn % 2 * 16;
        const float *sum = sums[turn / 2][turn % 2];
        if (m % TB_PRODUCT_ROWS && row >= m) continue;
        if constexpr (n % 4 == 0) {
            if (n % TB_PRODUCT_COLUMNS == 0 || column < n)
                *(TbQuad *)&out[row * n + column] = {sum[0], sum[1], sum[2], sum[3]};
        } else {
            TB_UNROLLED
            for (int j = 0; j < 4; j++)
                if (column + j < n) out[row * n + column + j] = sum[j];
        }
    }
}

/* Where an element of a tile is kept in shared memory. */
TB_INLINE unsigned tb_product_cell(unsigned row, unsigned column) {
    return row * TB_PRODUCT_COLUMNS + (column ^ (row & 16));
}

TB_INLINE void tb_product_keep(float *out, const float sums[4][2][4], int top, int left) {
    __builtin_assume(__isShared(out));
    __syncthreads();
    TB_UNROLLED
    for (int turn = 0; turn < 8; turn++) {
        const float *sum = sums[turn / 2][turn % 2];
        *(TbQuad *)&out[tb_product_cell(top + turn / 2, left + turn % 2 * 16)] = {sum[0], sum[1], sum[2], sum[3]};
    }
}

struct TbProductPlace {
    unsigned cell;
    int element;
    bool inside;
};

/* The element that a thread has at its `turn`, in a loop over a kept tile of an [m][n] product. */
template <int m, int n> TB_INLINE TbProductPlace tb_product_place(unsigned tile, int turn) {
    constexpr int across = tb_parts(n, TB_PRODUCT_COLUMNS), leap = TB_PRODUCT_THREADS / TB_PRODUCT_COLUMNS;
    unsigned row = turn * leap + threadIdx.x / TB_PRODUCT_COLUMNS, column = threadIdx.x % TB_PRODUCT_COLUMNS;
    int i = tile / across * TB_PRODUCT_ROWS + row, j = tile % across * TB_PRODUCT_COLUMNS + column;
    return {tb_product_cell(row, column), i * n + j,
            (m % TB_PRODUCT_ROWS == 0 || i < m) && (n % TB_PRODUCT_COLUMNS == 0 || j < n)};
}

/* Each batch has TB_PRODUCT_BATCH elements for a thread. The i-th is element f of the whole product. */
#define TB_PRODUCT_BATCHES                                                                           \
    TB_ROLLED for (int batch = 0; batch < TB_PRODUCT_ROWS * TB_PRODUCT_COLUMNS / TB_PRODUCT_THREADS; \
                   batch += TB_PRODUCT_BATCH)
#define TB_PRODUCT_CELLS(f, tile, m, n)        \
    TB_UNROLLED                                \
    for (int i = 0; i < TB_PRODUCT_BATCH; i++) \
        if (const auto [cell, f, inside] = tb_product_place<m, n>(tile, batch + i); inside)
#define TB_PRODUCT_CELL(buffer) (buffer)[cell]

/* One tile of out [m][n], counted row by row. The operands are in global memory, and the stages take the start of
 * shared memory. If it is `kept`, `out` is that tile alone, in shared memory, where it may lie over the stages. With
 * TB_BF16 the operands are rounded to tf32, and the sums are fp32. */
template <int m, int k, int n, bool a_transposed, bool b_transposed, bool kept>
TB_OUTLINED void tb_product_tile(float *out, const float *a, const float *b, int tile) {
    using A = TbProductOperand<m, k, TB_PRODUCT_ROWS, !a_transposed>;
    using B = TbProductOperand<n, k, TB_PRODUCT_COLUMNS, b_transposed>;
    constexpr int across = tb_parts(n, TB_PRODUCT_COLUMNS), turns = tb_parts(k, TB_PRODUCT_TERMS);
    const int top = tile / across * TB_PRODUCT_ROWS, left = tile % across * TB_PRODUCT_COLUMNS;
    const unsigned warp = threadIdx.x % TB_PRODUCT_THREADS / 32, lane = threadIdx.x % 32;
    auto stage = [](unsigned turn) {
        return (float *)tb_shared_memory + turn % TB_PRODUCT_STAGES * (A::floats + B::floats);
    };
    auto fetch = [=](int turn) {
        if (turn < turns) {
            A::fetch(stage(turn), a, top, turn * TB_PRODUCT_TERMS);
            B::fetch(stage(turn) + A::floats, b, left, turn * TB_PRODUCT_TERMS);
        }
        tb_product_commit();
    };
    float sums[4][2][4] = {};
    TB_ROLLED
    for (int turn = 0; turn < TB_PRODUCT_STAGES - 1; turn++) fetch(turn);
    TB_ROLLED
    for (int turn = 0; turn < turns; turn++) {
        tb_product_await();
        fetch(turn + TB_PRODUCT_STAGES - 1);
        tb_product_stage<A, B>(sums, stage(turn), stage(turn) + A::floats, warp / 2 * 8, warp % 2 * 8, lane);
    }
    const int row = warp / 2 * 32 + 4 * tb_product_quad(lane), column = warp % 2 * 32 + lane % 4 * 4;
    if constexpr (kept)
        tb_product_keep(out, sums, row, column);
    else
        tb_product_store<m, n>(out, sums, top + row, left + column);
}

#endif
