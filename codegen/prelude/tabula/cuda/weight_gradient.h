/* Weight gradients on a GPU: products that sum over a tile's lanes. A warp keeps a patch of the result in registers, as
 * a tensor core would leave it, in either precision. */
#ifndef TABULA_CUDA_WEIGHT_GRADIENT_H
#define TABULA_CUDA_WEIGHT_GRADIENT_H

#include <tabula/cuda/mma.h>

/* `tall` by `wide` blocks of 16 x 8, from row `top` and column `left` of an m x n result. */
typedef struct {
    int tall, wide, top, left, m, n;
    int g, q; /* this lane's place in a fragment */
} TbPatch;

/* Where this lane's sum number `cell` belongs. */
TB_INLINE int tb_patch_row(TbPatch patch, int cell) {
    return patch.top + cell / 4 / patch.wide * 16 + cell % 4 / 2 * 8 + patch.g;
}

TB_INLINE int tb_patch_column(TbPatch patch, int cell) {
    return patch.left + cell / 4 % patch.wide * 8 + patch.q * 2 + cell % 2;
}

/* One step of a kept tile, padded as the planner pads it. */
TB_INLINE const float *tb_kept_step(TbTile tile, const float *cells, int features, int step) {
    return cells + (size_t)step * (features > 4 ? features + features % 2 : features) * tile.lanes;
}

/* A kept tile: `steps` of [k][features][lanes]. */
struct TbOperand {
    const float *cells;
    int features, k, steps;

    __device__ __forceinline__ int size() const { return k * features; }
    __device__ __forceinline__ int place(int slab, int feature) const { return slab * features + feature; }
    static constexpr bool has_padding = false;
};

/* Four neighbouring terms of one feature, from `term` on, or zeros. Terms run over steps, then k, then lanes. */
template <typename Operand> TB_INLINE float4 tb_terms(TbTile tile, Operand x, int feature, unsigned term) {
    int slab = x.k * x.steps > 1 ? term / tile.lanes : 0, r = term % tile.lanes;
    const float *step = tb_kept_step(tile, x.cells, x.size(), x.steps > 1 ? slab / x.k : 0);
    int f = x.place(x.steps > 1 ? slab % x.k : slab, feature);
    float4 v = make_float4(0, 0, 0, 0);
    if (feature < x.features && (tile.lanes > 8 || term < x.k * x.steps * tile.lanes) && !(x.has_padding && f < 0))
        v = *(const float4 *)&step[tb_cell(tile.lanes, f, r)];
    if (tile.valid == tile.lanes) return v;
    return make_float4(r < tile.valid ? v.x : 0.0f, r + 1 < tile.valid ? v.y : 0.0f, r + 2 < tile.valid ? v.z : 0.0f,
                       r + 3 < tile.valid ? v.w : 0.0f);
}

template <typename Half> struct TbHalves { Half first, second; };

/* Calls `multiply` for each block of the patch, with what `row` and `column` load for it. Each is loaded once for every
 * four columns of blocks, which bounds the registers. */
template <typename Row, typename Column, typename Multiply>
TB_INLINE void tb_each_block(TbPatch patch, Row row, Column column, Multiply multiply) {
    TB_UNROLLED
    for (int start = 0; start < patch.wide; start += 4) {
        decltype(column(0)) columns[4];
        TB_EACH(j, tb_least(4, patch.wide - start)) columns[j] = column(patch.left + 8 * (start + j));
        TB_EACH(i, patch.tall) {
            auto rows = row(patch.top + 16 * i);
            TB_EACH(j, tb_least(4, patch.wide - start)) multiply(i * patch.wide + start + j, rows, columns[j]);
        }
    }
}

#if TB_BF16

enum { TB_ROUND_TERMS = 16 };

/* Which four of 16 terms a lane holds is free, so long as A and B agree. Here they are 4q to 4q + 3. */
template <typename A> TB_INLINE void tb_add_round(TbTile tile, float *sums, TbPatch patch, A a, TbOperand b, int term) {
    auto pairs = [=](auto x, int feature) {
        float4 v = tb_terms(tile, x, feature + patch.g, term + patch.q * 4);
        return make_uint2(tb_pair(v.x, v.y), tb_pair(v.z, v.w));
    };
    tb_each_block(
        patch,
        [=](int i) {
            return TbHalves<uint2>{pairs(a, i), pairs(a, i + 8)};
        },
        [=](int j) { return pairs(b, j); },
        [=](int block, TbHalves<uint2> rows, uint2 column) {
            tb_mma(sums + 4 * block, make_uint4(rows.first.x, rows.second.x, rows.first.y, rows.second.y), column);
        });
}

#else

enum { TB_ROUND_TERMS = 4 };

template <typename A> TB_INLINE void tb_add_round(TbTile tile, float *sums, TbPatch patch, A a, TbOperand b, int term) {
    tb_each_block(
        patch,
        [=](int i) {
            return TbHalves<float4>{tb_terms(tile, a, i + patch.g, term), tb_terms(tile, a, i + patch.g + 8, term)};
        },
        [=](int j) {
            return TbHalves<float4>{tb_terms(tile, b, j + 2 * patch.q, term),
                                    tb_terms(tile, b, j + 2 * patch.q + 1, term)};
        },
        [=](int block, TbHalves<float4> rows, TbHalves<float4> columns) {
            TB_EACH(i, 4) {
                float4 x = i < 2 ? rows.first : rows.second, y = i % 2 ? columns.second : columns.first;
                sums[4 * block + i] =
                    fmaf(x.w, y.w, fmaf(x.z, y.z, fmaf(x.y, y.y, fmaf(x.x, y.x, sums[4 * block + i]))));
            }
        });
}

#endif

TB_INLINE int tb_rounds(TbTile tile, TbOperand b) { return tb_parts(b.steps * b.k * tile.lanes, TB_ROUND_TERMS); }

template <typename A> TB_INLINE void tb_add_products(TbTile tile, float *sums, TbPatch patch, A a, TbOperand b) {
#pragma unroll 1
    for (int round = 0; round < tb_rounds(tile, b); round++)
        tb_add_round(tile, sums, patch, a, b, round * TB_ROUND_TERMS);
}

/* Pairs of columns go as one 8-byte access when they are aligned. */
TB_INLINE void tb_store_patch(TbTile tile, float *part, const float *sums, TbPatch patch) {
    TB_UNROLLED
    for (int cell = 0; cell < 4 * patch.tall * patch.wide; cell += 2) {
        int i = tb_patch_row(patch, cell), j = tb_patch_column(patch, cell);
        float *target = part + i * patch.n + j;
        if (i >= patch.m || j >= patch.n) continue;
        if (patch.n % 2 == 0 && tile.opens_task) {
            *(float2 *)target = make_float2(sums[cell], sums[cell + 1]);
        } else {
            target[0] = tile.opens_task ? sums[cell] : target[0] + sums[cell];
            if (j + 1 < patch.n) target[1] = tile.opens_task ? sums[cell + 1] : target[1] + sums[cell + 1];
        }
    }
}

/* Warps take patches of up to 32 x 32 in turn, each through all the tile's lanes and steps. */
TB_INLINE void tb_weight_grad(TbTile tile, float *part, const float *a, const float *b, int m, int k, int n,
                              int steps) {
    const int tall = m > 16 ? 2 : 1, wide = tb_least(4, tb_parts(n, 8)), across = tb_parts(n, 8 * wide);
    int thread = tb_thread(tile.threads);
    for (int job = thread / 32; job < tb_parts(m, 16 * tall) * across; job += tile.threads / 32) {
        TbPatch patch = {tall, wide, job / across * 16 * tall, job % across * 8 * wide,
                         m,    n,    thread % 32 / 4,          thread % 4};
        float sums[32] = {};
        tb_add_products(tile, sums, patch, TbOperand{a, m, k, steps}, {b, n, k, steps});
        tb_store_patch(tile, part, sums, patch);
    }
}

/* To keep a whole result, the warps form a grid over it: the one with the smallest patches, and then the squarest. Its
 * `top` is the number of warps down it. */
static __device__ constexpr TbPatch tb_grid(int m, int n, int threads) {
    TbPatch best = {};
    for (int down = 1, least = 0; down <= threads / 32; down *= 2) {
        int tall = tb_parts(tb_parts(m, 16), down), wide = tb_parts(tb_parts(n, 8), threads / 32 / down);
        int cost = 64 * tall * wide + 2 * tall + wide;
        if (least && cost >= least) continue;
        least = cost;
        best = {tall, wide, down, 0, m, n};
    }
    return best;
}

template <int M, int N, int THREADS> struct TbSums {
    static constexpr int tall = tb_grid(M, N, THREADS).tall, wide = tb_grid(M, N, THREADS).wide,
                         down = tb_grid(M, N, THREADS).top;
    float cells[4 * tall * wide];

    __device__ __forceinline__ TbPatch patch() const {
        int thread = tb_thread(THREADS), warp = thread / 32;
        return {tall, wide, warp % down * 16 * tall, warp / down * 8 * wide, M, N, thread % 32 / 4, thread % 4};
    }
};

#define TB_SUMS(sums, part, m, n) TbSums<m, n, THREADS> sums = {}

template <typename Sums>
TB_INLINE void tb_accumulate(TbTile tile, Sums &sums, const float *a, const float *b, int m, int k, int n) {
    tb_add_products(tile, sums.cells, sums.patch(), TbOperand{a, m, k, 1}, {b, n, k, 1});
}

template <typename Sums> TB_INLINE void tb_flush(TbTile tile, float *part, const Sums &sums, int, int) {
    tb_store_patch(tile, part, sums.cells, sums.patch());
}

#endif
