/* Products of values in registers. The samples are mma's rows, so a result needs no shuffle to become a fragment. */
#ifndef TABULA_CUDA_FRAGMENT_MMA_H
#define TABULA_CUDA_FRAGMENT_MMA_H

/* A value in shared memory as bf16, a line for each lane. Slices are padded with zeros to whole steps of mma, and a
 * line has 16 bytes more, so that any eight neighbours lie in different banks. */
template <int SLICE_WIDTH_, int SLICES_> struct TbOperandTile {
    static constexpr int SLICE_WIDTH = SLICE_WIDTH_, SLICES = SLICES_, PADDED = tb_parts(SLICE_WIDTH, 16) * 16;
    static constexpr int DEPTH = SLICES * PADDED / 16, PITCH = 32 * DEPTH + 16;
    char *bytes;

    __device__ __forceinline__ char *at(unsigned line, unsigned column) const {
        return bytes + line * PITCH + column * 2;
    }
};

/* With CLEAN, a lane that has no sample is zero too, so that a sum over the lines may take it. */
template <bool CLEAN, typename At, typename Operand>
TB_INLINE void tb_pack_fragment(const At &at, Operand operand, int slice, const float *v) {
    static_assert(At::SPREAD == 1, "an operand has its features in order");
    TB_EACH(i, At::WIDTH) {
        uint32_t pairs[At::RUN];
        const uint32_t features = at.has_feature(2 * i + 1) ? ~0u : at.has_feature(2 * i) ? 0xffffu : 0;
        TB_EACH(r, At::RUN) {
            pairs[r] = tb_pair(v[At::slot(2 * i, r)], v[At::slot(2 * i + 1, r)]) & features;
            if (CLEAN && !at.valid(at.lane(r))) pairs[r] = 0;
        }
        if (!at.has_tile(i)) continue;
        const unsigned column = slice * Operand::PADDED + at.tile(i) * 8, lane = at.thread % 32;
#if __CUDA_ARCH__ >= 900
        if constexpr (At::RUN % 4 == 0) {
            TB_EACH(j, At::RUN / 4)
                asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                             :
                             : "r"(tb_shared_address(operand.at(at.top() + lane, column)) + 32 * j * Operand::PITCH),
                               "r"(pairs[4 * j]), "r"(pairs[4 * j + 1]), "r"(pairs[4 * j + 2]), "r"(pairs[4 * j + 3])
                             : "memory");
            continue;
        }
#endif
        char *corner = operand.at(at.top() + lane / 4, column + lane % 4 * 2);
        TB_EACH(r, At::RUN) *(uint32_t *)(corner + 8 * r * Operand::PITCH) = pairs[r];
    }
}

/* A lane's line, or some pieces of 8 features of it, from a thread that has those features. */
template <bool CLEAN, typename At, typename Operand>
TB_INLINE void tb_pack_line(const At &at, Operand operand, unsigned lane, const float *features, int first = 0,
                            int end = Operand::PADDED / 8) {
    TB_EACH(piece, Operand::PADDED / 8) {
        if (piece < first || piece >= end) continue;
        uint32_t pairs[4];
        TB_EACH(i, 4) {
            const int f = 8 * piece + 2 * i;
            const bool exists = f < Operand::SLICE_WIDTH && (!CLEAN || at.valid(lane));
            pairs[i] = exists ? tb_pair(features[f], f + 1 < Operand::SLICE_WIDTH ? features[f + 1] : 0.0f) : 0;
        }
        *(uint4 *)operand.at(At::line_of_lane(lane), 8 * piece) = make_uint4(pairs[0], pairs[1], pairs[2], pairs[3]);
    }
}

/* Two 8 x 8 matrices, whose rows the first 16 lanes give. */
template <bool TRANSPOSED> TB_INLINE uint2 tb_two_matrices(uint32_t row) {
    uint2 two;
    if (TRANSPOSED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                     : "=r"(two.x), "=r"(two.y)
                     : "r"(row));
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(two.x), "=r"(two.y) : "r"(row));
    return two;
}

/* The B operands of a warp's tiles of a matrix that tb_pack arranged, for two steps of 16 terms at a time. */
template <typename At, int SLICES, int DEPTH, TbWeights WHERE> struct TbWeightTiles {
    static constexpr bool TRANSPOSED = WHERE == TB_FETCHED_TRANSPOSED;
    static_assert(!TRANSPOSED || At::SPREAD == 1, "a transposed matrix gives its outputs in order");
    static constexpr int BLOCKS = tb_parts(At::TILES, 2); /* of 16 outputs in a slice */

    /* The bytes to the next block of outputs, the next step of terms, and the second half of either. */
    static constexpr int ACROSS = TRANSPOSED ? 512 : 512 * DEPTH, ALONG = TRANSPOSED ? 512 * SLICES * BLOCKS : 512;
    static constexpr int OUTPUT_HALF = TRANSPOSED ? 256 : 128, TERM_HALF = TRANSPOSED ? 128 : 256;

    const char *corners[At::WIDTH];

    __device__ __forceinline__ TbWeightTiles(const At &at, const float *packed) {
        const unsigned lane = at.thread % 32;
        const unsigned row = WHERE == TB_IN_PLACE ? lane / 4 : lane % 8;
        const unsigned own = WHERE == TB_IN_PLACE ? lane % 4 * 4 : lane / 16 * ALONG + lane / 8 % 2 * TERM_HALF;
        TB_EACH(i, At::WIDTH) {
            const unsigned output = at.first_of(i, row / 2) + row % 2, any = At::SPREAD > 1 ? output / 8 : at.tile(i);
            const unsigned tile = At::PADDED == 8 * At::TILES || any < At::TILES ? any : 0;
            corners[i] = (const char *)packed + tile / 2 * ACROSS + tile % 2 * OUTPUT_HALF +
                         (At::SPREAD > 1 ? output % 8 : row) * 16 + own;
        }
    }

    template <int STEPS> __device__ __forceinline__ void load(uint4 (&b)[SLICES][At::WIDTH], int step) const {
        TB_EACH(slice, SLICES)
            TB_EACH(i, At::WIDTH) {
                const int offset = slice * BLOCKS * ACROSS + step * ALONG;
                if constexpr (WHERE == TB_IN_PLACE) {
                    const uint32_t *words = (const uint32_t *)(corners[i] + offset);
                    b[slice][i] = make_uint4(__ldg(words), __ldg(words + 64), STEPS > 1 ? __ldg(words + 128) : 0,
                                             STEPS > 1 ? __ldg(words + 192) : 0);
                } else if constexpr (STEPS > 1) {
                    const uint32_t row = tb_shared_address(corners[i]) + offset;
                    b[slice][i] = tb_matrices<TRANSPOSED>(row);
                } else {
                    const uint2 two = tb_two_matrices<TRANSPOSED>(tb_shared_address(corners[i]) + offset);
                    b[slice][i] = make_uint4(two.x, two.y, 0, 0);
                }
            }
    }
};

template <int STEPS, int PITCH, typename At, int SLICES>
TB_INLINE void tb_multiply_steps(float (&out)[SLICES][At::SLOTS], uint32_t lines, const uint4 (&b)[SLICES][At::WIDTH]) {
    TB_EACH(step, STEPS)
        TB_EACH(m, At::RUN / 2) {
            const uint4 a = tb_matrices(lines + 16 * m * PITCH + 32 * step);
            TB_EACH(slice, SLICES)
                TB_EACH(i, At::WIDTH) {
                    const uint4 both = b[slice][i];
                    tb_mma(&out[slice][At::slot(2 * i, 2 * m)], a,
                           step ? make_uint2(both.z, both.w) : make_uint2(both.x, both.y));
                }
        }
}

/* Adds the operand times packed weights. Those that are far away are loaded a round before they are needed. Beside many
 * sums there are registers for no more, so then ptxas must not see further. */
template <TbWeights WHERE, typename At, int SLICES, typename Operand>
TB_INLINE void tb_multiply(const At &at, float (&out)[SLICES][At::SLOTS], Operand operand, const float *packed) {
    constexpr int DEPTH = Operand::DEPTH, ROUNDS = DEPTH / 2,
                  UNROLLED = WHERE == TB_IN_PLACE && (SLICES * At::SLOTS > 64 || At::ROUNDS > 1) ? 1
                             : ROUNDS <= 8                                                       ? 8
                                                                                                 : 4;
    const TbWeightTiles<At, SLICES, DEPTH, WHERE> weights(at, packed);
    const uint32_t lines = tb_shared_address(operand.at(at.top() + at.thread % 16, at.thread % 32 / 16 * 8));
    uint4 b[SLICES][At::WIDTH], ahead[SLICES][At::WIDTH];
    if (WHERE == TB_IN_PLACE && ROUNDS) weights.template load<2>(ahead, 0);
#pragma unroll UNROLLED
    for (int round = 0; round < ROUNDS; round++) {
        if (WHERE == TB_IN_PLACE) {
            TB_EACH(slice, SLICES)
                TB_EACH(i, At::WIDTH) b[slice][i] = ahead[slice][i];
            if (round + 1 < ROUNDS) weights.template load<2>(ahead, 2 * round + 2);
        } else {
            weights.template load<2>(b, 2 * round);
        }
        tb_multiply_steps<2, Operand::PITCH, At>(out, lines + 64 * round, b);
    }
    if (DEPTH % 2) {
        weights.template load<1>(b, DEPTH - 1);
        tb_multiply_steps<1, Operand::PITCH, At>(out, lines + 64 * ROUNDS, b);
    }
}

/* A warp's tiles of a matrix, which stay in its registers through the steps of a pass. */
template <typename At, int SLICES, int DEPTH> struct TbStationaryWeights {
    uint4 b[tb_parts(DEPTH, 2)][SLICES][At::WIDTH] = {};

    __device__ __forceinline__ TbStationaryWeights(const At &at, const float *packed) {
        const TbWeightTiles<At, SLICES, DEPTH, TB_IN_PLACE> weights(at, packed);
        if (!at.active()) return;
        TB_EACH(round, DEPTH / 2) weights.template load<2>(b[round], 2 * round);
        if (DEPTH % 2) weights.template load<1>(b[DEPTH / 2], DEPTH - 1);
    }
};

template <typename At, int SLICES, typename Operand>
TB_INLINE void tb_multiply_stationary(const At &at, float (&out)[SLICES][At::SLOTS], Operand operand,
                                      const TbStationaryWeights<At, SLICES, Operand::DEPTH> &weights) {
    constexpr int ROUNDS = Operand::DEPTH / 2;
    const uint32_t lines = tb_shared_address(operand.at(at.top() + at.thread % 16, at.thread % 32 / 16 * 8));
    TB_EACH(round, ROUNDS) tb_multiply_steps<2, Operand::PITCH, At>(out, lines + 64 * round, weights.b[round]);
    if constexpr (Operand::DEPTH % 2)
        tb_multiply_steps<1, Operand::PITCH, At>(out, lines + 64 * ROUNDS, weights.b[ROUNDS]);
}

/* A weight gradient of M blocks of 16 features by N tiles of 8. A warp has a patch of TALL by WIDE of them. */
template <typename Block, int M, int N, int TALL_, int WIDE_>
struct TbPatches : Block, TbRounds<tb_parts(M, TALL_) * tb_parts(N, WIDE_), Block::WARPS, 0> {
    static constexpr int TALL = TALL_, WIDE = WIDE_, DOWN = tb_parts(M, TALL);
    static constexpr int PADDED_ROWS = 16 * DOWN * TALL, PADDED_COLUMNS = 8 * tb_parts(N, WIDE) * WIDE;
    static constexpr int SLOTS = 4 * TALL * WIDE, OWNERS = Block::THREADS;

    __device__ __forceinline__ TbPatches(TbTile tile, int t)
        : Block(tile, t), TbRounds<DOWN * tb_parts(N, WIDE), Block::WARPS, 0>(Block::thread / 32) {}

    /* A patch may hang over the edge. It then repeats the last block or tile, and does not store the result. */
    __device__ __forceinline__ unsigned top(int i) const { return this->block % DOWN * TALL + i; }
    __device__ __forceinline__ unsigned left(int j) const { return this->block / DOWN * WIDE + j; }
    __device__ __forceinline__ unsigned within_rows(unsigned block) const {
        return M % TALL ? min(block, M - 1u) : block;
    }
    __device__ __forceinline__ unsigned within_columns(unsigned tile) const {
        return N % WIDE ? min(tile, N - 1u) : tile;
    }
};

/* sums += a's features times b's, over all the lines. */
template <typename At, typename A, typename B> TB_INLINE void tb_add_outer(const At &at, float *sums, A a, B b) {
    const unsigned lane = at.thread % 32;
    uint32_t rows[At::TALL], columns[tb_parts(At::WIDE, 2)];
    TB_EACH(i, At::TALL)
        rows[i] = tb_shared_address(a.at(lane / 16 * 8 + lane % 8, at.within_rows(at.top(i)) * 16 + lane / 8 % 2 * 8));
    TB_EACH(j, tb_parts(At::WIDE, 2))
        columns[j] = tb_shared_address(b.at(lane % 16, at.within_columns(at.left(2 * j + lane / 16)) * 8));
#pragma unroll 2 /* with more, ptxas loads so far ahead that it spills */
    for (int step = 0; step < At::LANES / 16; step++) {
        uint2 tiles[At::WIDE];
        TB_EACH(j, At::WIDE / 2) {
            const uint4 two = tb_matrices<true>(columns[j] + 16 * step * B::PITCH);
            tiles[2 * j] = make_uint2(two.x, two.y), tiles[2 * j + 1] = make_uint2(two.z, two.w);
        }
        if (At::WIDE % 2) tiles[At::WIDE - 1] = tb_two_matrices<true>(columns[At::WIDE / 2] + 16 * step * B::PITCH);
        TB_EACH(i, At::TALL) {
            const uint4 block = tb_matrices<true>(rows[i] + 16 * step * A::PITCH);
            TB_EACH(j, At::WIDE) tb_mma(sums + 4 * (i * At::WIDE + j), block, tiles[j]);
        }
    }
    /* The lower half of each tile is padding, and as a constant it takes no registers between tiles of samples. */
    if (A::SLICES == 1 && A::SLICE_WIDTH <= 8)
        TB_EACH(j, At::WIDE) sums[4 * j + 2] = sums[4 * j + 3] = 0.0f;
}

/* Whether one of COUNT columns of an operand, and beyond it, is a feature and not padding. */
template <typename Operand, int COUNT> TB_INLINE bool tb_has_column(unsigned column) {
    constexpr int all = Operand::SLICES * Operand::PADDED;
    return (COUNT <= all || column < all) &&
           (Operand::SLICE_WIDTH == Operand::PADDED || column % Operand::PADDED < Operand::SLICE_WIDTH);
}

template <typename Operand> TB_INLINE size_t tb_feature_in(unsigned column) {
    return Operand::SLICES == 1 ? column : column - column / Operand::PADDED * (Operand::PADDED - Operand::SLICE_WIDTH);
}

template <typename A, typename B, typename At>
TB_INLINE void tb_flush_patch(const At &at, float *part, const float *sums, bool opens) {
    constexpr int n = B::SLICES * B::SLICE_WIDTH, each = B::SLICE_WIDTH % 2 ? 1 : 2;
    TB_EACH(i, 2 * At::TALL)
        TB_EACH(j, 2 * At::WIDE / each) {
            const unsigned row = at.top(i / 2) * 16 + i % 2 * 8 + at.thread % 32 / 4;
            const unsigned column = at.left(j * each / 2) * 8 + at.thread % 4 * 2 + j * each % 2;
            if (!tb_has_column<A, At::PADDED_ROWS>(row) || !tb_has_column<B, At::PADDED_COLUMNS>(column)) continue;
            const float *own = sums + 4 * (i / 2 * At::WIDE + j * each / 2) + i % 2 * 2 + j * each % 2;
            TbRun<each> *target = (TbRun<each> *)(part + tb_feature_in<A>(row) * n + tb_feature_in<B>(column)),
                        total = {};
            if (!opens) total = *target;
            TB_EACH(k, each) total.cells[k] = opens ? own[k] : total.cells[k] + own[k];
            *target = total;
        }
}

#endif
