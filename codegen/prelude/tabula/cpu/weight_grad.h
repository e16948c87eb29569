/* Weight gradients on a CPU: products that sum over a tile's lanes. A word is one lane, or in bf16 two. */
#ifndef TABULA_CPU_WEIGHT_GRAD_H
#define TABULA_CPU_WEIGHT_GRAD_H

#include <tabula/cpu/row_major.h>

/* The rows of a result that are summed together. */
enum { TB_SUMMED_ROWS = 64 / TB_TALL * TB_TALL };

/* Some lanes of some steps, which are summed at once. */
typedef struct {
    int steps, lanes;
    int words; /* that each step takes in a copy: its lanes, to the end of a strip */
} TbSamples;

/* The same features, `count` of them, with words in place of lanes. In bf16 they go to `room`. */
TB_INLINE TbOperand tb_as_words(float *room, TbOperand in, TbSamples samples, int count) {
    if (!TB_BF16) return in;
    const int width = (count + TB_WIDTH - 1) / TB_WIDTH * TB_WIDTH;
    const TbOperand words = in.lane == 1 ? (TbOperand){room, count * samples.words, 1, samples.words}
                                         : (TbOperand){room, samples.words * width, width, 1};
    for (int step = 0; step < samples.steps; step++, in.at += in.step, room += words.step) {
        for (int f = 0; f < count && in.lane == 1; f++)
            tb_round_terms(room + f * words.feature, in.at + f * in.feature, samples.lanes);
        for (int r = 0; r < samples.lanes && in.lane != 1; r += 2) {
            const float *first = in.at + r * in.lane;
            TB_RUNS(f, 0, count)
            TB_RUN(room, r / 2 * width + f) =
                (TbVec)tb_pairs(TB_RUN(first, f), r + 1 < samples.lanes ? TB_RUN(first, in.lane + f) : tb_splat(0));
        }
    }
    return words;
}

/* Makes `b` so many features of the operand. Unless it is row-major already, they are transposed into `panels`. */
TB_INLINE void tb_take_columns(TbProduct *p, float *panels, TbOperand in, TbSamples samples, int columns) {
    _Alignas(64) float room[TB_BF16 ? TB_WIDTH * TB_DEPTH : 1];
    if (in.lane != 1) {
        in = tb_as_words(panels, in, samples, columns);
        p->b = in.at, p->b_strip = TB_WIDTH, p->b_slab = in.step, p->b_word = in.lane;
        return;
    }
    p->b = panels, p->b_word = TB_WIDTH, p->b_slab = samples.words * TB_WIDTH, p->b_strip = samples.steps * p->b_slab;
    for (int column = 0; column < columns; column += TB_WIDTH, in.at += TB_WIDTH * in.feature) {
        const int count = tb_least(TB_WIDTH, columns - column);
        const TbOperand words = tb_as_words(room, in, samples, count);
        for (int step = 0; step < samples.steps; step++, panels += p->b_slab)
            tb_transpose_panel(panels, words.at + step * words.step, words.feature, (p->depth + 3) / 4 * 4, count);
    }
}

/* A few rows of the result. Its strips that are not whole and side by side go through a copy. */
TB_INLINE void tb_sum_rows(TbProduct *p, TbStrip result, int rows) {
    const int direct = result.column_stride == 1 ? result.columns / TB_WIDTH : 0;
    p->out = result.out, p->out_row = result.row_stride, p->adds = result.adds;
    tb_multiply_blocks(p, rows, direct);
    _Alignas(64) float copy[TB_SUMMED_ROWS * TB_BROAD * TB_WIDTH];
    const float *b = p->b;
    p->out = copy, p->out_row = TB_BROAD * TB_WIDTH, p->adds = false;
    for (int column = direct * TB_WIDTH; column < result.columns; column += TB_BROAD * TB_WIDTH) {
        const int columns = tb_least(TB_BROAD * TB_WIDTH, result.columns - column);
        p->b = b + column / TB_WIDTH * p->b_strip;
        tb_multiply_blocks(p, rows, (columns + TB_WIDTH - 1) / TB_WIDTH);
        for (int j = 0; j < columns; j++) {
            float *target = result.out + (column + j) * result.column_stride;
            for (int i = 0; i < rows; i++, target += result.row_stride)
                *target = result.adds ? *target + copy[i * p->out_row + j] : copy[i * p->out_row + j];
        }
    }
    p->b = b;
}

/* The features of `b` go in the lanes, as many at a time as there is room for. */
TB_INLINE void tb_sum_products(TbStrip result, int rows, TbOperand a, TbOperand b, TbSamples samples) {
    enum { ROWS = TB_SUMMED_ROWS };
    _Alignas(64) float panels[TB_ROOM_WORDS], room[TB_BF16 ? (ROWS + TB_WIDTH) * TB_DEPTH : 1];
    const bool in_place = !TB_BF16 && b.lane != 1;
    const int most = in_place ? result.columns : TB_ROOM_WORDS / (samples.steps * samples.words) / TB_WIDTH * TB_WIDTH;
    if (in_place && a.step == samples.lanes * a.lane && b.step == samples.lanes * b.lane && a.lane != 1)
        samples = (TbSamples){1, samples.steps * samples.lanes, samples.steps * samples.words};
    TbProduct p = {.slabs = samples.steps, .depth = tb_words(samples.lanes)};
    p.soon_word = a.lane == 1 ? TB_TALL : a.lane, p.soon_block = TB_TALL * a.feature;
    for (int start = 0; start < result.columns; start += most, b.at += most * b.feature) {
        TbStrip some = result;
        some.columns = tb_least(most, result.columns - start);
        tb_take_columns(&p, panels, b, samples, some.columns);
        for (int row = 0; row < rows; row += ROWS) {
            TbOperand words = a;
            words.at += row * a.feature;
            words = tb_as_words(room, words, samples, tb_least(ROWS, rows - row));
            p.a = words.at, p.a_row = words.feature, p.a_slab = words.step, p.a_word = words.lane;
            some.out = result.out + row * result.row_stride + start * result.column_stride;
            p.soon = a.at + (row + ROWS) * a.feature;
            tb_sum_rows(&p, some, tb_least(ROWS, rows - row));
        }
    }
}

/* part[m][n] += the sum over steps, lanes and k of a[k][m] times b[k][n]. If `b` has too few features to fill the
 * lanes, the operands change places. */
TB_OUTLINED void tb_weight_grad_of(TbTile tile, float *part, TbOperand a, TbOperand b, int m, int k, int n, int steps) {
    const bool swapped = n < TB_WIDTH && n < m;
    TbStrip result = {part, swapped ? 1 : n, swapped ? n : 1, swapped ? m : n, !tile.opens_task};
    if (a.lane == 1 && b.lane == 1) { /* the groups follow one another as steps do */
        a.step = m * a.feature, b.step = n * b.feature;
        steps *= k, k = 1;
    }
    for (int group = 0; group < k; group++, a.at += m * a.feature, b.at += n * b.feature)
        for (int r = 0; r < tile.valid; r += TB_DEPTH) {
            TbSamples samples = {.lanes = tb_least(TB_DEPTH, tile.valid - r)};
            samples.words = tb_words((samples.lanes + TB_WIDTH - 1) / TB_WIDTH * TB_WIDTH);
            for (int step = 0; step < steps; step += samples.steps, result.adds = true) {
                samples.steps = tb_least(TB_DEPTH / samples.words, steps - step);
                TbOperand from_a = a, from_b = b;
                from_a.at += step * a.step + r * a.lane;
                from_b.at += step * b.step + r * b.lane;
                tb_sum_products(result, swapped ? n : m, swapped ? from_b : from_a, swapped ? from_a : from_b, samples);
            }
        }
}

TB_INLINE void tb_weight_grad(TbTile tile, float *part, const float *a, const float *b, int m, int k, int n,
                              int steps) {
    tb_weight_grad_of(tile, part, tb_lane_major(tile, a, k * m), tb_lane_major(tile, b, k * n), m, k, n, steps);
}

/* There are too few registers to keep sums in, so they gather in the part itself. */
typedef struct {
    float *part;
    bool begun;
} TbPartSums;

#define TB_SUMS(sums, part, m, n) TbPartSums sums[1] = {{part, false}}
#define tb_flush(tile, part, sums, m, n) (void)(sums)

TB_INLINE void tb_accumulate_of(TbTile tile, TbPartSums *sums, TbOperand a, TbOperand b, int m, int k, int n) {
    tile.opens_task &= !sums->begun;
    sums->begun = true;
    tb_weight_grad_of(tile, sums->part, a, b, m, k, n, 1);
}

TB_INLINE void tb_accumulate(TbTile tile, TbPartSums *sums, const float *a, const float *b, int m, int k, int n) {
    tb_accumulate_of(tile, sums, tb_lane_major(tile, a, k * m), tb_lane_major(tile, b, k * n), m, k, n);
}

#endif
