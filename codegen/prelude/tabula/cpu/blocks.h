/* The register blocks of a product whose result has its columns side by side in memory. A block is a few rows by a few
 * *strips* of TB_WIDTH columns. For each term, it reads `b` as vectors and broadcasts a word of `a` for each row. */
#ifndef TABULA_CPU_BLOCKS_H
#define TABULA_CPU_BLOCKS_H

#include <tabula/cpu/matmul.h>

enum {
    TB_TALL = TB_LANES == 16 ? 8 : TB_PANEL,                  /* the most rows of a block */
    TB_BROAD = 4,                                             /* and the most strips */
    TB_BLOCK_STRIPS = TB_LANES == 16 ? 3 * TB_TALL : TB_TALL, /* of sums that registers can hold */
};

/* It goes by its address. A copy would read with whole vectors what was just written a word at a time, and wait.
 *
 * out[i * out_row + s * TB_WIDTH + j] = the sum over slabs and their `depth` words of
 * a[i * a_row + slab * a_slab + word * a_word] times b[s * b_strip + slab * b_slab + word * b_word + j]. */
typedef struct {
    float *out;
    const float *a, *b;
    ptrdiff_t out_row, a_row, a_slab, a_word, b_strip, b_slab, b_word;
    int slabs, depth;
    bool adds; /* to what `out` holds */
    /* What to ask the cache for meanwhile: a line with each word, `soon_word` apart, and `soon_block` further on with
     * each block. NULL for the strips of `b` that come next. */
    const float *soon;
    ptrdiff_t soon_word, soon_block;
} TbProduct;

/* The next row of a result. GCC would otherwise keep every row's address on the stack, through the whole product. */
TB_INLINE float *tb_next_row(float *row, ptrdiff_t stride) {
    __asm__ volatile("" : "+r"(row));
    return row + stride;
}

/* `count` blocks, each below the one before, from that row and strip on. */
TB_INLINE void tb_blocks(const TbProduct *p, int first_row, int first_strip, int rows, int strips, int count) {
    const ptrdiff_t a_row = p->a_row, a_word = p->a_word, b_strip = p->b_strip, b_word = p->b_word,
                    soon_word = p->soon ? p->soon_word : b_word;
    const float *first_a = p->a + first_row * a_row, *first_b = p->b + first_strip * b_strip;
    const float *first_soon = p->soon ? p->soon : first_b + strips * b_strip;
    for (float *out = p->out + first_row * p->out_row + first_strip * TB_WIDTH; count > 0; count--) {
        const ptrdiff_t out_row = p->out_row;
        TbVec sums[TB_TALL][TB_BROAD * TB_VECTORS];
        TB_EACH(i, rows)
            TB_EACH(j, strips * TB_VECTORS) sums[i][j] = tb_splat(0);
        float *row = out;
        TB_EACH(i, rows) {
            TB_EACH(s, strips) __builtin_prefetch(row + s * TB_WIDTH, 1);
            row = tb_next_row(row, out_row);
        }
        const float *soon = first_soon;
        int slab = 0;
        do {
            const float *a = first_a + slab * p->a_slab, *b = first_b + slab * p->b_slab, *end = b + p->depth * b_word;
            do {
                TbVec columns[TB_BROAD * TB_VECTORS];
                if (rows == TB_TALL) __builtin_prefetch(soon += soon_word, 0, 2);
                TB_EACH(j, strips * TB_VECTORS)
                    columns[j] = ((const TbVec *)(b + j / TB_VECTORS * b_strip))[j % TB_VECTORS];
                const float *halves[] = {a, a + 4 * a_row};
                if (rows > 4) __asm__("" : "+r"(halves[1]));
                TB_EACH(i, rows) {
                    const TbVec factor = tb_splat_word(halves[i / 4] + i % 4 * a_row);
                    TB_EACH(j, strips * TB_VECTORS) sums[i][j] = tb_multiply_words(factor, columns[j], sums[i][j]);
                }
                a += a_word, b += b_word;
            } while (b != end);
        } while (++slab < p->slabs);
        row = out;
        if (p->adds)
            TB_EACH(i, rows) {
                TB_EACH(j, strips * TB_VECTORS) sums[i][j] += ((TbVec *)row)[j];
                row = tb_next_row(row, out_row);
            }
        row = out;
        TB_EACH(i, rows) {
            TB_EACH(j, strips * TB_VECTORS) ((TbVec *)row)[j] = sums[i][j];
            row = tb_next_row(row, out_row);
        }
        out = row;
        first_a += rows * a_row;
        first_soon += p->soon ? p->soon_block : b_strip;
    }
}

/* The same with constant sizes, so that the sums stay in registers. */
TB_OUTLINED void tb_sized_blocks(const TbProduct *product, int row, int strip, int rows, int strips, int count) {
#define TB_SIZE(tall, broad)                                                                             \
    if ((tall) <= TB_TALL && (tall) * (broad) <= TB_BLOCK_STRIPS && rows == (tall) && strips == (broad)) \
        return tb_blocks(product, row, strip, tall, broad, count);
#define TB_SIZES(tall) TB_SIZE(tall, 1) TB_SIZE(tall, 2) TB_SIZE(tall, 3) TB_SIZE(tall, 4)
    TB_SIZES(TB_TALL)
    if (TB_TALL > 4) {
        TB_SIZES(4)
    }
    TB_SIZES(2)
    TB_SIZES(1)
#undef TB_SIZES
#undef TB_SIZE
}

/* The size of the next blocks, when so many rows or strips are left. None has one strip if it can be helped. */
TB_INLINE int tb_block_rows(int left) { return left >= TB_TALL ? TB_TALL : left >= 4 ? 4 : tb_least(left, 2); }

TB_INLINE int tb_block_strips(int left, int rows) {
    const int most = tb_least(TB_BROAD, TB_BLOCK_STRIPS / rows);
    return most > 2 && left == most + 1 ? most - 1 : tb_least(most, left);
}

/* All the rows take a few strips of `b` before the next, so each is fetched once however large `b` is. */
TB_OUTLINED void tb_multiply_blocks(const TbProduct *whole, int rows, int strips) {
    for (int strip = 0, broad; strip < strips; strip += broad) {
        broad = tb_block_strips(strips - strip, tb_block_rows(rows));
        for (int row = 0, tall, count; row < rows; row += count * tall) {
            tall = tb_block_rows(rows - row);
            count = tall == TB_TALL ? (rows - row) / TB_TALL : 1;
            tb_sized_blocks(whole, row, strip, tall, broad, count);
        }
    }
}

#endif
