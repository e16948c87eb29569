/* Tile buffers that are *row-major*: [lane][feature], with a whole number of strips of features. A vector then holds
 * features of one lane, so only the valid lanes cost anything, and neither a scan nor a weight gradient transposes.
 * All other buffers are [feature][lane]. Products join the two kinds. */
#ifndef TABULA_CPU_ROW_MAJOR_H
#define TABULA_CPU_ROW_MAJOR_H

#include <tabula/cpu/blocks.h>

/* A loop over so many lanes, in which TB_RUN reads a row-major buffer, and TB_SPREAD a cell of either kind. */
#define TB_ROWS(count, direction) \
    for (int taken = (count), r = (direction) > 0 ? 0 : taken - 1; (unsigned)r < (unsigned)taken; r += (direction))
#define TB_SPREAD(buffer, index) ((TbVec)((TbBitsVec){0} + ((const TbPair *)(buffer))[index]))
#define TB_FETCH_AHEAD(buffer, index) __builtin_prefetch(&(buffer)[index], 0, 2)

enum {
    TB_FEW_OUTPUTS = 8,   /* a product with no more takes dot products along the rows */
    TB_ROOM_WORDS = 8192, /* of an operand that is copied into another form */
};

/* A buffer of either kind: feature f of lane r at step s is at[s * step + r * lane + f * feature]. */
typedef struct {
    const float *at;
    ptrdiff_t step, lane, feature;
} TbOperand;

TB_INLINE TbOperand tb_row_major(TbTile tile, const float *at, int features) {
    return (TbOperand){at, (ptrdiff_t)tile.lanes * tb_pitch(features), tb_pitch(features), 1};
}

TB_INLINE TbOperand tb_lane_major(TbTile tile, const float *at, int features) {
    return (TbOperand){at, (ptrdiff_t)features * tb_pitch(tile.lanes), 1, tb_pitch(tile.lanes)};
}

TB_OUTLINED void tb_copy_runs(float *to, const float *from, int count) {
    TB_RUNS(f, 0, count) TB_RUN(to, f) = TB_RUN(from, f);
}

/* As tb_read and tb_write, for the first `rows` lanes. */
TB_OUTLINED void tb_read_rows(TbTile tile, float *out, int rows, const float *array, const float *sample_indices,
                              int features, int pitch, int t, int steps) {
    TB_ROWS(rows, 1) {
        const float *row = array + tb_array_offset(tile, sample_indices, r, pitch, t, steps);
        TB_RUNS(f, 0, features) TB_RUN(out, r * tb_pitch(features) + f) = TB_RUN(row, f);
    }
}

TB_OUTLINED void tb_write_rows(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps) {
    TB_ROWS(tile.valid, 1) {
        float *row = array + tb_array_offset(tile, TB_NONE, r, pitch, t, steps);
        TB_RUNS(f, 0, features) TB_RUN(row, f) = TB_RUN(in, r * tb_pitch(features) + f);
    }
}

TB_OUTLINED void tb_batch_reduce_rows(TbTile tile, float *part, const float *in, int features, TbReduction how) {
    TB_RUNS(f, 0, features) {
        TbVec total = TB_RUN(in, f);
        for (int r = 1; r < tile.valid; r++)
            total = tb_reduce_lanes(total, TB_RUN(in, r * tb_pitch(features) + f), how);
        TB_RUN(part, f) = tile.opens_task ? total : tb_reduce_lanes(TB_RUN(part, f), total, how);
    }
}

/* to[word] = the next two of `count` neighbouring terms in bf16, with zeros to the end of a vector. */
TB_INLINE void tb_round_terms(float *to, const float *terms, int count) {
    TB_RUNS(i, 0, count) {
        TbVec v = TB_RUN(terms, i);
        *(TbBf16Vec *)(to + i / 2) = tb_round(i + TB_LANES > count ? tb_before(i, count, v, tb_splat(0)) : v);
    }
}

/* Packed as [strip][word][TB_WIDTH], for a product with a row-major result. */
TB_OUTLINED void tb_pack_strips(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    _Alignas(64) float room[TB_BF16 ? TB_WIDTH * TB_DEPTH : 1];
    for (int first = begin; first < end; first += TB_WIDTH) {
        float *strip = packed + (size_t)first * tb_words(k);
        const float *from = matrix + (size_t)first * (transposed ? k : 1);
        if (!TB_BF16 && transposed) tb_transpose_panel(strip, from, k, k, TB_WIDTH);
        if (TB_BF16 && !transposed) tb_pair_features(strip, from, n, k);
        for (int i = 0; i < k && !TB_BF16 && !transposed; i++)
            TB_RUNS(j, 0, TB_WIDTH) TB_RUN(strip, i * TB_WIDTH + j) = TB_RUN(from, (size_t)i * n + j);
        for (int start = 0; start < k && TB_BF16 && transposed; start += 2 * TB_DEPTH) {
            const int terms = tb_least(2 * TB_DEPTH, k - start), whole = terms / TB_LANES * TB_LANES;
            for (int j = 0; j < TB_WIDTH; j++) {
                const float *row = from + (size_t)j * k + start;
                if (terms == whole || row - matrix + whole + TB_LANES <= (ptrdiff_t)n * k) {
                    tb_round_terms(room + j * TB_DEPTH, row, terms);
                    continue;
                }
                TbVec rest = {0}; /* a vector would read past the matrix */
                __builtin_memcpy(&rest, row + whole, sizeof(float) * (terms - whole));
                tb_round_terms(room + j * TB_DEPTH, row, whole);
                tb_round_terms(room + j * TB_DEPTH + whole / 2, (const float *)&rest, terms - whole);
            }
            tb_transpose_panel(strip + start / 2 * TB_WIDTH, room, TB_DEPTH, tb_words(terms), TB_WIDTH);
        }
    }
}

/* Makes `a` so many lanes and terms of the operand. In bf16 they go to `room`. */
TB_INLINE void tb_take_terms_of(TbProduct *p, float *room, TbOperand in, int rows, int terms) {
    p->depth = tb_words(terms);
    p->a = TB_BF16 ? room : in.at;
    p->a_row = !TB_BF16 ? in.lane : in.feature == 1 ? tb_pitch((p->depth + TB_WIDTH - 1) / TB_WIDTH * TB_WIDTH) : 1;
    p->a_word = !TB_BF16 ? in.feature : in.feature == 1 ? 1 : (rows + TB_WIDTH - 1) / TB_WIDTH * TB_WIDTH;
    for (int r = 0; r < rows && TB_BF16 && in.feature == 1; r++)
        tb_round_terms(room + r * p->a_row, in.at + r * in.lane, terms);
    for (int f = 0; f < terms && TB_BF16 && in.feature != 1; f += 2) {
        const float *first = in.at + f * in.feature;
        TB_RUNS(r, 0, rows)
        TB_RUN(room, f / 2 * p->a_word + r) =
            (TbVec)tb_pairs(TB_RUN(first, r), f + 1 < terms ? TB_RUN(first, in.feature + r) : tb_splat(0));
    }
}

/* As tb_matmul, with a row-major result. The weights are in strips, or else they are a plain [k][n] matrix. */
TB_OUTLINED void tb_matmul_to_rows(int rows, float *out, TbOperand in, const float *weights, int m, int k, int n,
                                   TbWeights where) {
    enum { TERMS = 256, ROWS = 64 };
    _Alignas(64) float room[TB_BF16 ? (ROWS + TB_WIDTH) * (TERMS / 2 + TB_WIDTH) : 1];
    const bool plain = where == TB_UNPACKED;
    TbProduct p = {.out_row = tb_pitch(m * n), .slabs = 1};
    p.b_strip = plain ? TB_WIDTH : (ptrdiff_t)tb_words(k) * TB_WIDTH;
    p.b_word = plain ? n : TB_WIDTH;
    for (int i = 0; i < m; i++)
        for (int row = 0, some; row < rows; row += some) {
            some = TB_BF16 ? tb_least(ROWS, rows - row) : rows;
            for (int start = 0; start < k; start += TERMS) {
                TbOperand part = in;
                part.at += row * in.lane + (i * k + start) * in.feature;
                tb_take_terms_of(&p, room, part, some, tb_least(TERMS, k - start));
                p.out = out + row * p.out_row + i * n;
                p.b = weights + start / TB_TERMS * p.b_word;
                p.adds = start > 0;
                tb_multiply_blocks(&p, some, n / TB_WIDTH);
            }
        }
}

TB_INLINE TbVec tb_as_multiplied(TbVec v) { return TB_BF16 ? (TbVec)(tb_widen(tb_round(v)) << 16) : v; }

/* out[r] = the dot product of row r and the weights, for four rows. Each is first summed in TB_WIDTH columns. */
TB_INLINE void tb_dot_rows(float *out, const float *in, ptrdiff_t pitch, const float *weights, int k) {
    typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));
    TbVec sums[TB_VECTORS][4] = {0}, folded[TB_VECTORS];
    for (int f = 0; f < k; f += TB_WIDTH)
        TB_EACH(j, TB_VECTORS) {
            const TbVec factors = tb_as_multiplied(TB_RUN(weights, f + j * TB_LANES));
            TB_EACH(r, 4)
                sums[j][r] = tb_fma(tb_as_multiplied(TB_RUN(in, r * pitch + f + j * TB_LANES)), factors, sums[j][r]);
        }
    TB_EACH(j, TB_VECTORS) {
        tb_transpose_quads(sums[j]);
        folded[j] = (sums[j][0] + sums[j][1]) + (sums[j][2] + sums[j][3]);
    }
    const Quad *quads = (const Quad *)folded;
    *(Quad *)out = (quads[0] + quads[1]) + (quads[2] + quads[3]);
}

/* As tb_matmul, from a row-major buffer whose k is a whole number of strips. */
TB_OUTLINED void tb_matmul_from_rows(int lanes, int rows, float *out, const float *in, const float *weights, int m,
                                     int k, int n, TbWeights where) {
    _Alignas(64) float panel[TB_MOST_TERMS * TB_WIDTH];
    const ptrdiff_t pitch = tb_pitch(m * k), out_pitch = tb_pitch(lanes);
    const bool dots = where == TB_UNPACKED_TRANSPOSED && n <= TB_FEW_OUTPUTS;
    for (int i = 0; i < m; i++, in += k, out += n * out_pitch) {
        for (int r = 0; r < rows && dots; r += 4)
            for (int j = 0; j < n; j++) tb_dot_rows(out + j * out_pitch + r, in + r * pitch, pitch, weights + j * k, k);
        for (int r = 0; r < rows && !dots; r += TB_WIDTH)
            for (int start = 0; start < k; start += TB_MOST_TERMS) {
                const int terms = tb_least(TB_MOST_TERMS, k - start);
                tb_transpose_panel(panel, in + r * pitch + start, pitch, terms, TB_WIDTH);
                tb_matmul_terms(&(TbTerms){out + r, panel, weights, out_pitch, TB_WIDTH, start, terms, k, n}, where);
            }
    }
}

#endif
