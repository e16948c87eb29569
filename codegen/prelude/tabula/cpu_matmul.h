/* Matrix products on a CPU. All are built on one register block: TB_PANEL outputs by TB_WIDTH columns, in which one
 * operand is read as vectors and the other is broadcast a number at a time. In a tile the columns are its rows. */
#ifndef TABULA_CPU_MATMUL_H
#define TABULA_CPU_MATMUL_H

#include <tabula/cpu_math.h>

enum { TB_WIDTH = 16, TB_VECTORS = TB_WIDTH / TB_LANES, TB_DEPTH = 128 };

typedef TbVec TbSums[TB_PANEL][TB_VECTORS];

TB_INLINE void tb_clear_sums(TbSums sums, int count) {
    TB_UNROLLED
    for (int i = 0; i < count * TB_VECTORS; i++) sums[i / TB_VECTORS][i % TB_VECTORS] = tb_splat(0);
}

/* sums[i][j] += a[i * a_output + k * a_depth] * b[k][j], over `depth` values of k. */
TB_INLINE void tb_multiply(TbSums sums, int count, const float *a, ptrdiff_t a_output, ptrdiff_t a_depth,
                           const float *b, int depth) {
    for (int k = 0; k < depth; k++, a += a_depth, b += TB_WIDTH) {
        TbVec columns[TB_VECTORS];
        TB_UNROLLED
        for (int j = 0; j < TB_VECTORS; j++) columns[j] = ((const TbVec *)b)[j];
        TB_UNROLLED
        for (int i = 0; i < count; i++) {
            TbVec factor = tb_splat(a[i * a_output]);
            TB_UNROLLED
            for (int j = 0; j < TB_VECTORS; j++) sums[i][j] = tb_fma(factor, columns[j], sums[i][j]);
        }
    }
}

TB_INLINE void tb_store_sums(TbSums sums, int count, float *out, ptrdiff_t stride, bool adds) {
    TB_UNROLLED
    for (int i = 0; i < count * TB_VECTORS; i++) {
        TbVec *target = (TbVec *)(out + i / TB_VECTORS * stride) + i % TB_VECTORS;
        if (adds)
            *target += sums[i / TB_VECTORS][i % TB_VECTORS];
        else
            *target = sums[i / TB_VECTORS][i % TB_VECTORS];
    }
}

/* Runs BLOCK(first, count) over `total` outputs, with a constant count so that the sums stay in registers. */
#define TB_PANELS(first, total, BLOCK)                                          \
    for (; (first) + TB_PANEL <= (total); (first) += TB_PANEL) BLOCK(TB_PANEL); \
    for (; TB_PANEL > 4 && (first) + 4 <= (total); (first) += 4) BLOCK(4);      \
    for (; (first) + 2 <= (total); (first) += 2) BLOCK(2);                      \
    for (; (first) < (total); (first)++) BLOCK(1)

/* Packed as [panel][k][TB_PANEL], so that a matmul reads its weights in order. */
TB_OUTLINED void tb_pack(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    for (int output = begin; output < end; output++) {
        float *column = packed + (size_t)(output / TB_PANEL) * k * TB_PANEL + output % TB_PANEL;
        for (int i = 0; i < k; i++) column[i * TB_PANEL] = matrix[transposed ? output * k + i : i * n + output];
    }
}

TB_INLINE void tb_matmul_block(int count, float *out, const float *in, const float *packed, int first, int k) {
    TbSums sums;
    tb_clear_sums(sums, count);
    tb_multiply(sums, count, packed + (size_t)(first / TB_PANEL) * k * TB_PANEL + first % TB_PANEL, 1, TB_PANEL, in, k);
    tb_store_sums(sums, count, out + (size_t)first * TB_WIDTH, TB_WIDTH, false);
}

TB_OUTLINED void tb_matmul(TbTile tile, float *out, const float *in, const float *packed, int m, int k, int n,
                           TbWeights where) {
    (void)where;
    for (int i = 0; i < m; i++, in += (size_t)k * tile.lanes, out += (size_t)n * tile.lanes) {
        int first = 0;
#define TB_BLOCK(count) tb_matmul_block(count, out, in, packed, first, k)
        TB_PANELS(first, n, TB_BLOCK);
#undef TB_BLOCK
    }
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
        tb_store_sums(sums, count, strip->out + first * strip->row_stride, strip->row_stride, strip->adds);
    } else {
        float block[TB_PANEL * TB_WIDTH];
        tb_store_sums(sums, count, block, TB_WIDTH, false);
        tb_store_ragged(strip, block, first, count);
    }
}

/* panel[i][j] = from[j * stride + i], for `depth` values of i. Columns from `columns` on become zero. */
TB_OUTLINED void tb_turn_panel(float *panel, const float *from, ptrdiff_t stride, int depth, int columns) {
    int j = 0;
    for (; j + 4 <= columns && depth % 4 == 0; j += 4)
        for (int i = 0; i < depth; i += 4) {
            float *to = panel + (ptrdiff_t)i * TB_WIDTH + j;
            const float *quad = from + j * stride + i;
            tb_transpose_quads((float *[]){to, to + TB_WIDTH, to + 2 * TB_WIDTH, to + 3 * TB_WIDTH},
                               (const float *[]){quad, quad + stride, quad + 2 * stride, quad + 3 * stride});
        }
    for (; j < TB_WIDTH; j++)
        for (int i = 0; i < depth; i++) panel[i * TB_WIDTH + j] = j < columns ? from[j * stride + i] : 0;
}

TB_INLINE void tb_contract_block(int count, const TbStrip *strip, const float *a, const float *panel, int first, int m,
                                 int slabs, int valid) {
    TbSums sums;
    tb_clear_sums(sums, count);
    for (int slab = 0; slab < slabs; slab++)
        tb_multiply(sums, count, a + ((size_t)slab * m + first) * TB_WIDTH, TB_WIDTH, 1,
                    panel + (ptrdiff_t)slab * TB_WIDTH * TB_WIDTH, valid);
    tb_store_strip(strip, sums, first, count);
}

/* The sum runs along the tile's rows, so `b` is turned to put its features in the lanes, a cache-sized panel at a time.
 * If it has too few features to fill them, the operands change places. */
TB_OUTLINED void tb_contract(TbTile tile, float *part, const float *a, const float *b, int m, int k, int n, int steps) {
    enum { SLABS = TB_DEPTH / TB_WIDTH };
    k *= steps;
    _Alignas(64) float panel[TB_DEPTH * TB_WIDTH];
    bool swapped = n < TB_WIDTH && n < m;
    const float *broadcast = swapped ? b : a, *turned = swapped ? a : b;
    int outputs = swapped ? n : m, columns = swapped ? m : n;
    for (int slab = 0; slab < k; slab += SLABS)
        for (int column = 0; column < columns; column += TB_WIDTH) {
            TbStrip strip = {part + (ptrdiff_t)column * (swapped ? n : 1), swapped ? 1 : n, swapped ? n : 1,
                             tb_least(TB_WIDTH, columns - column), slab || !tile.opens_task};
            int slabs = tb_least(SLABS, k - slab), first = 0;
            for (int i = 0; i < slabs; i++)
                tb_turn_panel(panel + (ptrdiff_t)i * TB_WIDTH * TB_WIDTH,
                              turned + ((size_t)(slab + i) * columns + column) * TB_WIDTH, TB_WIDTH, TB_WIDTH,
                              strip.columns);
#define TB_BLOCK(count)                                                                                           \
    tb_contract_block(count, &strip, broadcast + (size_t)slab * outputs * TB_WIDTH, panel, first, outputs, slabs, \
                      tile.valid)
            TB_PANELS(first, outputs, TB_BLOCK);
#undef TB_BLOCK
        }
}

/* There are too few registers to keep sums in, so they gather in the part itself. */
#define TB_SUMS(sums, part, m, n) float *const sums = __builtin_memset(part, 0, sizeof(float) * (m) * (n))
#define tb_flush(tile, part, sums, m, n) (void)(sums)

TB_INLINE void tb_accumulate(TbTile tile, float *sums, const float *a, const float *b, int m, int k, int n) {
    tile.opens_task = false;
    tb_contract(tile, sums, a, b, m, k, n, 1);
}

TB_INLINE void tb_product_block(int count, const TbStrip *strip, const float *a, ptrdiff_t a_output, ptrdiff_t a_depth,
                                const float *panel, int first, int depth) {
    TbSums sums;
    tb_clear_sums(sums, count);
    tb_multiply(sums, count, a + first * a_output, a_output, a_depth, panel, depth);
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
            if (b_transposed) tb_turn_panel(panel, b + (ptrdiff_t)column * k + start, k, depth, strip.columns);
            for (int i = 0; i < depth && !b_transposed; i++)
                for (int j = 0; j < TB_WIDTH; j++)
                    panel[i * TB_WIDTH + j] = j < strip.columns ? b[(start + i) * n + column + j] : 0;
#define TB_BLOCK(count) tb_product_block(count, &strip, a + start * a_depth, a_output, a_depth, panel, first, depth)
            TB_PANELS(first, end, TB_BLOCK);
#undef TB_BLOCK
        }
}

#endif
