/* Matrix products on a CPU. All are built on one register block: TB_PANEL outputs by a *strip* of TB_WIDTH columns, in
 * which one operand is read as vectors and the other is broadcast a word at a time. In a tile the columns are its
 * lanes. Where there are registers for it, a block takes two strips, and so loads half as much for each product.
 *
 * A word is TB_TERMS neighbouring terms of a sum: one float, or a pair of bf16 when the kernels define TB_BF16 as 1. */
#ifndef TABULA_CPU_MATMUL_H
#define TABULA_CPU_MATMUL_H

#include <tabula/cpu/bf16.h>
#include <tabula/cpu/math.h>

enum {
    TB_TERMS = TB_BF16 ? 2 : 1,
    TB_VECTORS = TB_WIDTH / TB_LANES,
    TB_STRIPS = TB_LANES == 16 ? 2 : 1,
    TB_AHEAD = 1024, /* words of packed weights that are on their way, since the CPU's own prefetcher falls behind */
    TB_DEPTH = 128,  /* words that a block sums at once */
    TB_NEAR_WORDS = 4096, /* what stays in the first-level cache while the other operand streams by */
};

typedef TbVec TbSums[TB_STRIPS][TB_PANEL][TB_VECTORS];

TB_INLINE void tb_clear_sums(TbSums sums, int count, int strips) {
    TB_EACH(s, strips)
        TB_EACH(i, count * TB_VECTORS) sums[s][i / TB_VECTORS][i % TB_VECTORS] = tb_splat(0);
}

TB_INLINE TbVec tb_splat_word(const float *word) {
    return TB_BF16 ? (TbVec)((TbBitsVec){0} + *(const TbPair *)word) : tb_splat(*word);
}

TB_INLINE TbVec tb_multiply_words(TbVec a, TbVec b, TbVec sums) {
    return TB_BF16 ? tb_dot((TbBitsVec)a, (TbBitsVec)b, sums) : tb_fma(a, b, sums);
}

/* sums[s][i][j] += a[i * a_output + k * a_depth] * b[s * b_strip + k * b_depth + j], over `depth` values of k. */
TB_INLINE void tb_multiply(TbSums sums, int count, int strips, const float *a, ptrdiff_t a_output, ptrdiff_t a_depth,
                           const float *b, ptrdiff_t b_strip, ptrdiff_t b_depth, int depth, bool in_pairs) {
    for (int k = 0; k < depth; k++, a += a_depth, b += b_depth) {
        TbVec columns[TB_STRIPS * TB_VECTORS];
        if (__builtin_constant_p(a_depth) && a_depth == TB_PANEL) __builtin_prefetch(a + TB_AHEAD);
        TB_EACH(j, strips * TB_VECTORS) columns[j] = ((const TbVec *)(b + j / TB_VECTORS * b_strip))[j % TB_VECTORS];
        TB_EACH(i, count) {
            TbVec factor =
                in_pairs ? (TbVec)((TbBitsVec){0} + ((const TbPair *)a)[i * a_output]) : tb_splat(a[i * a_output]);
            TB_EACH(j, strips * TB_VECTORS) {
                TbVec *sum = &sums[j / TB_VECTORS][i][j % TB_VECTORS];
                *sum = in_pairs ? tb_dot((TbBitsVec)factor, (TbBitsVec)columns[j], *sum)
                                : tb_fma(factor, columns[j], *sum);
            }
        }
    }
}

/* A block's results are seldom in the nearest caches, and there is time to fetch them while it is summed. */
TB_INLINE void tb_fetch_results(const float *out, ptrdiff_t stride, int count, int strips) {
    TB_EACH(i, count * strips) __builtin_prefetch(out + i / strips * stride + i % strips * TB_WIDTH, 1);
}

TB_INLINE void tb_store_sums(TbSums sums, int count, int strips, float *out, ptrdiff_t stride, bool adds) {
    TB_EACH(i, count)
        TB_EACH(j, strips * TB_VECTORS) {
            TbVec *target = (TbVec *)(out + i * stride) + j, sum = sums[j / TB_VECTORS][i][j % TB_VECTORS];
            if (adds) sum += *target;
            *target = sum;
        }
}

/* Runs BLOCK(first, count) over `total` outputs, with a constant count so that the sums stay in registers. */
#define TB_PANELS(first, total, BLOCK)                                          \
    for (; (first) + TB_PANEL <= (total); (first) += TB_PANEL) BLOCK(TB_PANEL); \
    for (; TB_PANEL > 8 && (first) + 8 <= (total); (first) += 8) BLOCK(8);      \
    for (; TB_PANEL > 4 && (first) + 4 <= (total); (first) += 4) BLOCK(4);      \
    for (; (first) + 2 <= (total); (first) += 2) BLOCK(2);                      \
    for (; (first) < (total); (first)++) BLOCK(1)

TB_INLINE int tb_words(int terms) { return (terms + TB_TERMS - 1) / TB_TERMS; }

/* to[word][j] = rows[j * pitch + word], for a whole panel. Its last four outputs may overlap the four before. */
TB_INLINE void tb_interleave(float *to, const float *rows, ptrdiff_t pitch, int words) {
    int word = 0;
    for (; TB_PANEL >= 4 && word + TB_LANES <= words; word += TB_LANES)
        TB_EACH(quad, (TB_PANEL + 3) / 4) {
            const int first = tb_least(4 * quad, TB_PANEL - 4);
            TbVec v[4];
            float *places[TB_LANES];
            TB_EACH(i, 4) v[i] = *(const TbVec *)(rows + (first + i) * pitch + word);
            TB_EACH(lane, TB_LANES) places[lane] = to + (ptrdiff_t)(word + lane) * TB_PANEL + first;
            tb_store_transposed(places, v);
        }
    for (; word < words; word++)
        for (int j = 0; j < TB_PANEL; j++)
            ((TbPair *)to)[word * TB_PANEL + j] = ((const TbPair *)rows)[j * pitch + word];
}

/* The first terms of a whole panel of a matrix whose rows are outputs. Gives how many. */
TB_INLINE int tb_pack_rows(float *to, const float *rows, int k) {
    if (!TB_BF16) tb_interleave(to, rows, k, k);
    int done = TB_BF16 ? 0 : k;
    for (; done + 2 * TB_LANES <= k; done += 2 * TB_LANES) {
        TbBf16Vec rounded[TB_PANEL][2];
        TB_EACH(i, 2 * TB_PANEL)
            rounded[i / 2][i % 2] = tb_round(*(const TbVec *)(rows + (ptrdiff_t)(i / 2) * k + done + i % 2 * TB_LANES));
        tb_interleave(to + done / 2 * TB_PANEL, (const float *)rounded, TB_LANES, TB_LANES);
    }
    return done;
}

/* Likewise where its rows are terms. A vector may read past the panel, but not past the matrix. */
TB_INLINE int tb_pack_columns(float *to, const float *columns, int k, int n) {
    int done = 0;
    for (; done + TB_TERMS + (TB_LANES + n - 1) / n <= k; done += TB_TERMS, to += TB_PANEL) {
        TbVec words[2];
        TB_EACH(i, (TB_PANEL + TB_LANES - 1) / TB_LANES) {
            const float *term = columns + (ptrdiff_t)done * n + i * TB_LANES;
            words[i] = *(const TbVec *)term;
            if (TB_BF16) words[i] = (TbVec)tb_pairs(words[i], *(const TbVec *)(term + n));
        }
        __builtin_memcpy(to, words, sizeof(float) * TB_PANEL);
    }
    return done;
}

/* Packed as [panel][word][TB_PANEL], so that a matmul reads its weights in order. */
TB_OUTLINED void tb_pack(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    ptrdiff_t next_output = transposed ? k : 1, next_term = transposed ? 1 : n;
    for (int first = begin; first < end; first += TB_PANEL) {
        float *to = packed + (size_t)first * tb_words(k);
        int count = tb_least(TB_PANEL, end - first), done = 0;
        if (!transposed) done = tb_pack_columns(to, matrix + first, k, n);
        if (transposed && count == TB_PANEL) done = tb_pack_rows(to, matrix + first * next_output, k);
        to += done / TB_TERMS * TB_PANEL;
        for (int i = done; i < k; i += TB_TERMS, to += TB_PANEL)
            for (int j = 0; j < count; j++) {
                const float *term = matrix + (first + j) * next_output + i * next_term;
                if (TB_BF16)
                    ((TbPair *)to)[j] = tb_round_one(*term) | (i + 1 < k ? tb_round_one(term[next_term]) << 16 : 0);
                else
                    to[j] = *term;
            }
    }
}

/* panel[i] = features 2i and 2i + 1 of a strip of a tile, with zero for the second if there is none. */
TB_INLINE void tb_pair_features(float *panel, const float *in, ptrdiff_t pitch, int features) {
    for (int f = 0; f < features; f += 2, in += 2 * pitch, panel += TB_WIDTH) {
        TB_EACH(j, TB_VECTORS)
            ((TbBitsVec *)panel)[j] =
                tb_pairs(((const TbVec *)in)[j], f + 1 < features ? ((const TbVec *)(in + pitch))[j] : tb_splat(0));
    }
}

TB_INLINE void tb_matmul_blocks(int count, int strips, float *out, ptrdiff_t pitch, const float *weights,
                                const float *columns, ptrdiff_t next_strip, ptrdiff_t next_word, int depth, bool adds) {
    TbSums sums;
    tb_clear_sums(sums, count, strips);
    if (strips > 1) tb_fetch_results(out, pitch, count, strips);
    tb_multiply(sums, count, strips, weights, 1, TB_PANEL, columns, next_strip, next_word, depth, TB_BF16);
    tb_store_sums(sums, count, strips, out, pitch, adds);
}

/* Some terms of a matmul, from `start` on, whose features begin at `in`. The first of all replace `out`. */
typedef struct {
    float *out;
    const float *in, *weights;
    ptrdiff_t out_pitch, in_pitch;
    int start, terms, k, n;
} TbTerms;

enum { TB_MOST_TERMS = TB_NEAR_WORDS / TB_WIDTH * TB_TERMS };

TB_INLINE void tb_matmul_strips(int strips, TbTerms some) {
    _Alignas(64) float panels[TB_BF16 ? TB_STRIPS * TB_NEAR_WORDS : 1];
    const int words = tb_words(some.k), depth = tb_words(some.terms), start = some.start / TB_TERMS;
    for (int s = 0; s < strips && TB_BF16; s++)
        tb_pair_features(panels + s * depth * TB_WIDTH, some.in + s * TB_WIDTH, some.in_pitch, some.terms);
    int first = 0;
#define TB_BLOCK(count)                                                                                         \
    tb_matmul_blocks(count, strips, some.out + first * some.out_pitch, some.out_pitch,                          \
                     some.weights + ((size_t)(first / TB_PANEL) * words + start) * TB_PANEL + first % TB_PANEL, \
                     TB_BF16 ? panels : some.in, TB_BF16 ? depth * TB_WIDTH : TB_WIDTH,                         \
                     TB_BF16 ? TB_WIDTH : some.in_pitch, depth, start > 0)
    TB_PANELS(first, some.n, TB_BLOCK);
#undef TB_BLOCK
}

TB_OUTLINED void tb_matmul_strip(const TbTerms *some) { tb_matmul_strips(1, *some); }
TB_OUTLINED void tb_matmul_wide(const TbTerms *some) { tb_matmul_strips(TB_STRIPS, *some); }

TB_INLINE void tb_unpacked_block(int count, TbTerms some, int first, ptrdiff_t next_output, ptrdiff_t next_term) {
    TbSums sums;
    tb_clear_sums(sums, count, 1);
    tb_multiply(sums, count, 1, some.weights + first * next_output + some.start * next_term, next_output, next_term,
                some.in, 0, some.in_pitch, some.terms, false);
    tb_store_sums(sums, count, 1, some.out + first * some.out_pitch, some.out_pitch, some.start > 0);
}

/* The same sums, from the matrix itself. */
TB_INLINE void tb_unpacked_strip(TbTerms some, ptrdiff_t next_output, ptrdiff_t next_term) {
    int first = 0;
#define TB_BLOCK(count) tb_unpacked_block(count, some, first, next_output, next_term)
    TB_PANELS(first, some.n, TB_BLOCK);
#undef TB_BLOCK
}

TB_OUTLINED void tb_plain_strip(const TbTerms *some) { tb_unpacked_strip(*some, 1, some->n); }
TB_OUTLINED void tb_transposed_strip(const TbTerms *some) { tb_unpacked_strip(*some, some->k, 1); }

TB_INLINE void tb_matmul_terms(const TbTerms *some, TbWeights where) {
    if (!TB_BF16 && where == TB_UNPACKED)
        tb_plain_strip(some);
    else if (!TB_BF16 && where == TB_UNPACKED_TRANSPOSED)
        tb_transposed_strip(some);
    else
        tb_matmul_strip(some);
}

TB_OUTLINED void tb_matmul_lanes(int lanes, float *out, const float *in, const float *weights, int m, int k, int n,
                                 TbWeights where) {
    const ptrdiff_t pitch = tb_pitch(lanes);
    const bool widens = TB_STRIPS > 1 && where != TB_UNPACKED && where != TB_UNPACKED_TRANSPOSED;
    const int wide = widens ? lanes - lanes % (TB_STRIPS * TB_WIDTH) : 0;
    for (int i = 0; i < m; i++, in += k * pitch, out += n * pitch)
        for (int r = 0; r < lanes; r += r < wide ? TB_STRIPS * TB_WIDTH : TB_WIDTH)
            for (int start = 0; start < k; start += TB_MOST_TERMS) {
                const TbTerms some = {out + r,
                                      in + r + start * pitch,
                                      weights,
                                      pitch,
                                      pitch,
                                      start,
                                      tb_least(TB_MOST_TERMS, k - start),
                                      k,
                                      n};
                if (r < wide)
                    tb_matmul_wide(&some);
                else
                    tb_matmul_terms(&some, where);
            }
}

TB_INLINE void tb_matmul(TbTile tile, float *out, const float *in, const float *packed, int m, int k, int n,
                         TbWeights where) {
    tb_matmul_lanes(tile.lanes, out, in, packed, m, k, n, where);
}

/* Where a strip of TB_WIDTH columns of a result goes. At a matrix's edge it has fewer. */
typedef struct {
    float *out;
    ptrdiff_t row_stride, column_stride;
    int columns;
    bool adds;
} TbStrip;

TB_OUTLINED void tb_store_ragged(const TbStrip *strip, const float *block, int first, int count) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j < strip->columns; j++) {
            float *target = strip->out + (first + i) * strip->row_stride + j * strip->column_stride;
            *target = strip->adds ? *target + block[i * TB_WIDTH + j] : block[i * TB_WIDTH + j];
        }
}

TB_INLINE void tb_store_strip(const TbStrip *strip, TbSums sums, int first, int count) {
    if (strip->columns == TB_WIDTH && strip->column_stride == 1) {
        tb_store_sums(sums, count, 1, strip->out + first * strip->row_stride, strip->row_stride, strip->adds);
    } else {
        float block[TB_PANEL * TB_WIDTH];
        tb_store_sums(sums, count, 1, block, TB_WIDTH, false);
        tb_store_ragged(strip, block, first, count);
    }
}

/* panel[i][j] = from[j * stride + i], for `depth` values of i. Columns from `columns` on become zero. */
TB_OUTLINED void tb_transpose_panel(float *panel, const float *from, ptrdiff_t stride, int depth, int columns) {
    int j = 0;
    for (; j + TB_LANES <= columns && depth % 4 == 0; j += TB_LANES)
        for (int i = 0; i < depth; i += 4) {
            const float *quads[TB_LANES];
            TbVec transposed[4];
            TB_EACH(lane, TB_LANES) quads[lane] = from + (j + lane) * stride + i;
            tb_load_transposed(transposed, quads);
            TB_EACH(row, 4) *(TbVec *)(panel + (ptrdiff_t)(i + row) * TB_WIDTH + j) = transposed[row];
        }
    for (int rest = j; rest < TB_WIDTH; rest += TB_LANES)
        for (int i = 0; i < depth; i++) *(TbVec *)(panel + (ptrdiff_t)i * TB_WIDTH + rest) = tb_splat(0);
    for (; j < columns; j++)
        for (int i = 0; i < depth; i++) panel[i * TB_WIDTH + j] = from[j * stride + i];
}

TB_INLINE void tb_product_block(int count, const TbStrip *strip, const float *a, ptrdiff_t a_output, ptrdiff_t a_depth,
                                const float *panel, int first, int depth) {
    TbSums sums;
    tb_clear_sums(sums, count, 1);
    tb_multiply(sums, count, 1, a + first * a_output, a_output, a_depth, panel, 0, TB_WIDTH, depth, false);
    tb_store_strip(strip, sums, first, count);
}

TB_OUTLINED void tb_product(float *out, const float *a, const float *b, int begin, int end, int m, int k, int n,
                            bool a_transposed, bool b_transposed) {
    _Alignas(64) float panel[TB_DEPTH * TB_WIDTH];
    ptrdiff_t a_output = a_transposed ? 1 : k, a_depth = a_transposed ? m : 1;
    for (int start = 0; start < k; start += TB_DEPTH)
        for (int column = 0; column < n; column += TB_WIDTH) {
            TbStrip strip = {out + column, n, 1, tb_least(TB_WIDTH, n - column), start > 0};
            int depth = tb_least(TB_DEPTH, k - start), first = begin;
            if (b_transposed) tb_transpose_panel(panel, b + (ptrdiff_t)column * k + start, k, depth, strip.columns);
            for (int i = 0; i < depth && !b_transposed; i++)
                for (int j = 0; j < TB_WIDTH; j++)
                    panel[i * TB_WIDTH + j] = j < strip.columns ? b[(start + i) * n + column + j] : 0;
#define TB_BLOCK(count) tb_product_block(count, &strip, a + start * a_depth, a_output, a_depth, panel, first, depth)
            TB_PANELS(first, end, TB_BLOCK);
#undef TB_BLOCK
        }
}

#endif
