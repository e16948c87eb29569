/* Products on a CPU whose operands are windows of a tile, as a convolution's are. */
#ifndef TABULA_CPU_WINDOWS_H
#define TABULA_CPU_WINDOWS_H

#include <tabula/cpu/matmul.h>

/* panel = one strip of a window's terms, as words. `places` has each term's distance from `in`. */
TB_INLINE void tb_gather_terms(float *panel, const float *in, const int *places, int terms) {
    TB_UNROLLED_BY_4
    for (int i = 0; i < terms; i += TB_TERMS, panel += TB_WIDTH) {
        TB_EACH(j, TB_VECTORS) {
            TbVec word = ((const TbVec *)(in + places[i]))[j];
            if (TB_BF16)
                word = (TbVec)tb_pairs(word, i + 1 < terms ? ((const TbVec *)(in + places[i + 1]))[j] : tb_splat(0));
            ((TbVec *)panel)[j] = word;
        }
    }
}

TB_OUTLINED void tb_matmul_windows(TbTile tile, float *out, const float *in, TbWindows windows, const float *packed,
                                   int m, int k, int n, TbWeights where) {
    enum { MOST = TB_NEAR_WORDS / TB_WIDTH };
    _Alignas(64) float panel[TB_NEAR_WORDS];
    int places[MOST * TB_TERMS];
    ptrdiff_t pitch = tb_pitch(tile.lanes);
    (void)where;
    for (int words = tb_words(k), start = 0; start < words; start += MOST) {
        int depth = tb_least(MOST, words - start), terms = tb_least(MOST * TB_TERMS, k - start * TB_TERMS);
        for (int i = 0; i < terms; i++) places[i] = tb_place(windows.terms, start * TB_TERMS + i) * (int)pitch;
        for (int window = 0; window < m; window++)
            for (int r = 0, first = 0; r < tile.lanes; r += TB_WIDTH, first = 0) {
                tb_gather_terms(panel, in + tb_window_start(windows, window) * pitch + r, places, terms);
#define TB_BLOCK(count)                                                                                         \
    tb_matmul_block(count, out + (window * n + first) * pitch + r, pitch,                                       \
                    packed + ((size_t)(first / TB_PANEL) * words + start) * TB_PANEL + first % TB_PANEL, panel, \
                    TB_WIDTH, depth, start > 0)
                TB_PANELS(first, n, TB_BLOCK);
#undef TB_BLOCK
            }
    }
}

/* A weight gradient over windows is small and its sums are long. So each sum is kept as a vector along the lanes, and
 * nothing is transposed. A block of them is TB_TALL by TB_WIDE. */
enum { TB_TALL = TB_LANES == 16 ? 4 : 2, TB_WIDE = 6, TB_WINDOWS_AT_ONCE = 64 };

/* Some windows of one step: where each starts, and how far from there each of a block's features is. */
typedef struct {
    const float *at;
    ptrdiff_t starts[TB_WINDOWS_AT_ONCE], places[TB_WIDE];
} TbWindowRun;

TB_INLINE TbVec tb_summed_lanes(const float *cell, int r, int valid, bool whole) {
    TbVec v = *(const TbVec *)cell;
    if (!whole) v = tb_blend(tb_count_from(r) < (float)valid, v, tb_splat(0));
    return TB_BF16 ? (TbVec)(tb_widen(tb_round(v)) << 16) : v;
}

TB_INLINE void tb_sum_windows(TbVec *out, const TbWindowRun *a, const TbWindowRun *b, int windows, int valid,
                              bool whole) {
    TbVec sums[TB_TALL * TB_WIDE];
    TB_EACH(i, TB_TALL * TB_WIDE) sums[i] = tb_splat(0);
    for (int strip = 0; strip < valid; strip += TB_WIDTH)
        for (int window = 0; window < windows; window++) {
            const float *left = a->at + a->starts[window] + strip, *right = b->at + b->starts[window] + strip;
            TB_UNROLLED
            for (int r = 0; r < TB_WIDTH; r += TB_LANES) {
                TbVec factors[TB_TALL];
                TB_EACH(i, TB_TALL) factors[i] = tb_summed_lanes(left + a->places[i] + r, strip + r, valid, whole);
                TB_EACH(j, TB_WIDE) {
                    TbVec term = tb_summed_lanes(right + b->places[j] + r, strip + r, valid, whole);
                    TB_EACH(i, TB_TALL) sums[i * TB_WIDE + j] = tb_fma(factors[i], term, sums[i * TB_WIDE + j]);
                }
            }
        }
    TB_EACH(i, TB_TALL * TB_WIDE) out[i] = sums[i];
}

TB_OUTLINED void tb_add_window_block(TbTile tile, float *part, ptrdiff_t down, ptrdiff_t across, const TbWindowRun *a,
                                     const TbWindowRun *b, int windows, int tall, int wide) {
    TbVec sums[TB_TALL * TB_WIDE];
    if (tile.valid % TB_WIDTH == 0)
        tb_sum_windows(sums, a, b, windows, tile.valid, true);
    else
        tb_sum_windows(sums, a, b, windows, tile.valid, false);
    for (int i = 0; i < tall; i++)
        for (int j = 0; j < wide; j++) part[i * down + j * across] += tb_sum_lanes(sums[i * TB_WIDE + j]);
}

TB_INLINE void tb_find_starts(TbWindowRun *run, TbWindows windows, int first, int count, ptrdiff_t pitch) {
    for (int i = 0; i < count; i++) run->starts[i] = tb_window_start(windows, first + i) * pitch;
}

/* Features past the last repeat it. */
TB_INLINE void tb_find_places(TbWindowRun *run, TbWindows windows, int first, int features, ptrdiff_t pitch) {
    for (int i = 0; i < TB_WIDE; i++)
        run->places[i] = tb_place(windows.terms, tb_least(first + i, features - 1)) * pitch;
}

/* Result (i, j) is part[i * down + j * across]. This is inlined, so that its divisions are by constants. */
TB_INLINE void tb_add_windows(TbTile tile, float *part, ptrdiff_t down, ptrdiff_t across, const float *a,
                              TbWindows of_a, const float *b, TbWindows of_b, int m, int k, int n, int steps) {
    ptrdiff_t pitch = tb_pitch(tile.lanes);
    TbWindowRun left, right;
    for (int first = 0; first < k; first += TB_WINDOWS_AT_ONCE) {
        int windows = tb_least(TB_WINDOWS_AT_ONCE, k - first);
        tb_find_starts(&left, of_a, first, windows, pitch);
        tb_find_starts(&right, of_b, first, windows, pitch);
        for (int step = 0; step < steps; step++) {
            left.at = a + step * pitch * of_a.features;
            right.at = b + step * pitch * of_b.features;
            for (int i = 0; i < m; i += TB_TALL) {
                tb_find_places(&left, of_a, i, m, pitch);
                TB_ROLLED
                for (int j = 0; j < n; j += TB_WIDE) {
                    tb_find_places(&right, of_b, j, n, pitch);
                    tb_add_window_block(tile, part + i * down + j * across, down, across, &left, &right, windows,
                                        tb_least(TB_TALL, m - i), tb_least(TB_WIDE, n - j));
                }
            }
        }
    }
}

TB_INLINE int tb_window_blocks(int m, int n) { return (m + TB_TALL - 1) / TB_TALL * ((n + TB_WIDE - 1) / TB_WIDE); }

/* The operands change places if that takes fewer blocks. */
TB_INLINE void tb_weight_grad_windows(TbTile tile, float *part, const float *a, TbWindows of_a, const float *b,
                                      TbWindows of_b, int m, int k, int n, int steps) {
    for (int i = 0; i < m * n && tile.opens_task; i++) part[i] = 0;
    if (tb_window_blocks(n, m) < tb_window_blocks(m, n))
        tb_add_windows(tile, part, 1, n, b, of_b, a, of_a, n, k, m, steps);
    else
        tb_add_windows(tile, part, n, 1, a, of_a, b, of_b, m, k, n, steps);
}

TB_INLINE void tb_accumulate_windows(TbTile tile, TbPartSums *sums, const float *a, TbWindows of_a, const float *b,
                                     TbWindows of_b, int m, int k, int n) {
    tile.opens_task &= !sums->begun;
    sums->begun = true;
    tb_weight_grad_windows(tile, sums->part, a, of_a, b, of_b, m, k, n, 1);
}

#endif
