/* Products of a tile and its weights on a GPU. */
#ifndef TABULA_CUDA_MATMUL_H
#define TABULA_CUDA_MATMUL_H

#include <tabula/cuda/mma.h>

/* Element (i, j) of a [rows][columns] matrix, and zero beyond its edges. */
TB_INLINE float tb_entry(const float *matrix, int i, int j, int rows, int columns, bool transposed) {
    return i < rows && j < columns ? matrix[transposed ? j * rows + i : i * columns + j] : 0.0f;
}

#if TB_BF16

/* What lies at `place` when slices of `slice_width` are each padded to a multiple of 16. In the padding, `size`. */
TB_INLINE int tb_unpadded(unsigned place, int size, int slice_width) {
    const int padded = tb_parts(slice_width, 16) * 16;
    return slice_width == size            ? place
           : place % padded < slice_width ? place / padded * slice_width + place % padded
                                          : size;
}

/* The weights are A and the tile is B, so 8 lanes fill a tensor core. They are packed as [n / 16][k / 16] blocks, each
 * four 8 x 8 matrices in the order of A's registers. Each slice of terms or outputs begins a block, and `begin` and
 * `end` count the padding. */
TB_INLINE void tb_pack_slices(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed,
                              int k_slice, int n_slice) {
    int depth = k / k_slice * tb_parts(k_slice, 16);
#pragma unroll 4
    for (int word = begin / 16 * depth * 128 + threadIdx.x; word < tb_parts(end, 16) * depth * 128;
         word += blockDim.x) {
        int output = tb_unpadded(word / 128 / depth * 16 + word / 4 % 16, n, n_slice),
            term = word / 128 % depth * 16 + word / 64 % 2 * 8 + word % 4 * 2;
        ((uint32_t *)packed)[word] =
            tb_pair(tb_entry(matrix, tb_unpadded(term, k, k_slice), output, k, n, transposed),
                    tb_entry(matrix, tb_unpadded(term + 1, k, k_slice), output, k, n, transposed));
    }
}

TB_INLINE void tb_pack(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    tb_pack_slices(packed, matrix, begin, end, k, n, transposed, k, n);
}

template <int size, int slice_width> TB_INLINE unsigned tb_padded(unsigned index) {
    return slice_width == size ? index : index + index / slice_width * (tb_parts(slice_width, 16) * 16 - slice_width);
}

/* Packs one term of one output, or two from an even one on. */
template <int k, int n, int k_slice, int n_slice, int count>
TB_INLINE void tb_pack_terms(float *packed, unsigned term, unsigned output, const float *values) {
    constexpr int depth = k / k_slice * tb_parts(k_slice, 16);
    const unsigned t = tb_padded<k, k_slice>(term), o = tb_padded<n, n_slice>(output);
    unsigned short *half = (unsigned short *)packed + (o / 16 * depth * 256 + t / 8 * 128 + o % 16 * 8 + t % 8);
    if constexpr (count == 2)
        *(uint32_t *)half = tb_pair(values[0], values[1]);
    else
        *half = (unsigned short)tb_pair(values[0], 0);
}

TB_INLINE void tb_fetch(float *copy, const float *packed, int bytes) {
    TB_ELEMENTS(i, 0, bytes / 16)
    tb_start_copy(tb_shared_address(copy + 4 * i), tb_global_address(packed + 4 * i));
    tb_await_operands();
}

/* The A operand for 16 outputs and 16 terms. Transposed, the blocks were packed with outputs and terms exchanged. */
TB_INLINE uint4 tb_weights(const float *packed, int panel, int step, int panels, int depth, int lane, TbWeights where) {
    const uint32_t *block = (const uint32_t *)packed +
                            (where == TB_FETCHED_TRANSPOSED ? step * panels + panel : panel * depth + step) * 128;
    if (where == TB_IN_PLACE)
        return make_uint4(__ldg(block + lane), __ldg(block + 32 + lane), __ldg(block + 64 + lane),
                          __ldg(block + 96 + lane));
    if (where == TB_FETCHED) return tb_matrices(tb_shared_address(block + 4 * lane));
    uint4 a = tb_matrices<true>(tb_shared_address(block + 4 * lane));
    return make_uint4(a.x, a.z, a.y, a.w);
}

/* The B operand: 16 features from `first` on, of which `count` exist, for lane r. */
TB_INLINE uint2 tb_features(TbTile tile, const float *in, int first, int count, int r, int q, bool whole) {
    float terms[4];
    TB_EACH(i, 4) {
        int term = 2 * q + i % 2 + i / 2 * 8;
        terms[i] = whole || term < count ? in[tb_cell(tile.lanes, first + term, r)] : 0.0f;
    }
    return make_uint2(tb_pair(terms[0], terms[1]), tb_pair(terms[2], terms[3]));
}

/* A warp takes `tall` panels of 16 outputs by `wide` groups of 8 lanes: as many as leave work for every warp. */
TB_INLINE void tb_matmul(TbTile tile, float *out, const float *in, const float *packed, int m, int k, int n,
                         TbWeights where) {
    const int depth = tb_parts(k, 16), panels = tb_parts(n, 16), groups = tile.lanes / 8, warps = tile.threads / 32;
    const int each = tb_parts(m * panels * groups, warps), wide = each >= 4 && groups > 1 ? 2 : 1;
    const int tall = tb_least(tb_least(3, panels), each / wide), across = groups / wide, down = tb_parts(panels, tall);
    unsigned thread = tb_thread(tile.threads), g = thread % 32 / 4, q = thread % 4;
#pragma unroll 1
    for (unsigned job = thread / 32; job < m * down * across; job += warps) {
        int left = job % across * wide * 8, top = job / across % down * tall, slab = m > 1 ? job / across / down : 0;
        float sums[3][2][4] = {};
#pragma unroll 4
        for (int step = 0; step < depth; step++) {
            uint2 columns[2];
            TB_EACH(j, wide)
                columns[j] =
                    tb_features(tile, in, slab * k + 16 * step, k - 16 * step, left + 8 * j + g, q, k % 16 == 0);
            TB_EACH(i, tall) {
                uint4 a = tb_weights(packed, panels % tall ? tb_least(top + i, panels - 1) : top + i, step, panels,
                                     depth, thread % 32, where);
                TB_EACH(j, wide) tb_mma(sums[i][j], a, columns[j]);
            }
        }
        TB_EACH(pair, tall * wide * 2) {
            int i = pair / 2 / wide, j = pair / 2 % wide, output = (top + i) * 16 + g + pair % 2 * 8;
            float2 *target = (float2 *)&out[tb_cell(tile.lanes, slab * n + output, left + 8 * j + 2 * q)];
            if (n % (16 * tall) == 0 || output < n)
                *target = make_float2(sums[i][j][pair % 2 * 2], sums[i][j][pair % 2 * 2 + 1]);
        }
    }
}

#else

/* Packed as [n / 4][k] groups of four outputs. */
TB_INLINE void tb_pack(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    TB_ELEMENTS(index, begin * k, tb_parts(end, 4) * k * 4)
    packed[index] = tb_entry(matrix, index / 4 % k, index / 4 / k * 4 + index % 4, k, n, transposed);
}

template <int k, int n, int k_slice, int n_slice, int count>
TB_INLINE void tb_pack_terms(float *packed, unsigned term, unsigned output, const float *values) {
    packed[(output / 4 * k + term) * 4 + output % 4] = values[0];
}

/* A thread takes four outputs of one lane. */
TB_INLINE void tb_matmul(TbTile tile, float *out, const float *in, const float *packed, int m, int k, int n,
                         TbWeights) {
    int groups = tb_parts(n, 4);
    TB_ELEMENTS(job, 0, m * groups * tile.lanes) {
        int r = job % tile.lanes, group = job / tile.lanes % groups, slab = job / tile.lanes / groups;
        float sums[4] = {};
#pragma unroll 8
        for (int term = 0; term < k; term++) {
            float4 weights = __ldg((const float4 *)packed + group * k + term);
            float x = in[tb_cell(tile.lanes, slab * k + term, r)];
            sums[0] = fmaf(weights.x, x, sums[0]);
            sums[1] = fmaf(weights.y, x, sums[1]);
            sums[2] = fmaf(weights.z, x, sums[2]);
            sums[3] = fmaf(weights.w, x, sums[3]);
        }
        TB_EACH(i, 4)
            if (4 * group + i < n) out[tb_cell(tile.lanes, slab * n + 4 * group + i, r)] = sums[i];
    }
}

#endif

#endif
