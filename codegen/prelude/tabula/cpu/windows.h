/* Products and reductions on a CPU whose first operand is the windows of a tile, which they read in place.
 *
 * Products go through the windows a region at a time. All those of a region have a pixel under the same taps, so no
 * inner loop tests for an edge, and nothing is multiplied by padding. */
#ifndef TABULA_CPU_WINDOWS_H
#define TABULA_CPU_WINDOWS_H

#include <tabula/cpu/matmul.h>
#include <tabula/windows.h>

/* Along one axis: evenly spaced windows from `window` on, and the evenly spaced taps, from `tap` on, that they use. */
typedef struct {
    int window, windows, tap, taps;
    int next_window, next_tap;        /* in rows and in columns of the windows' matrix */
    ptrdiff_t next_start, next_place; /* the same two steps, in floats of the tile */
} TbBand;

typedef struct {
    int image;
    TbBand down, across;
    int window, term; /* its first row and column of the matrix */
    ptrdiff_t place;  /* and where that is in the tile */
    int channels;
    ptrdiff_t next_channel, pitch;
} TbRegion;

#define TB_REGIONS(region, tile, windows) \
    for (TbRegion region = {.across.window = -1, .pitch = tb_pitch((tile).lanes)}; tb_next_region(&region, &(windows));)

TB_INLINE TbBand tb_taps_of(TbSlide slide, bool transposed, int window) {
    TbBand band = {.window = window};
    for (int tap = slide.taps - 1; tap >= 0; tap--) {
        if (tb_pixel(slide, transposed, window, tap) < 0) continue;
        band.next_tap = band.tap - tap;
        band.tap = tap;
        band.taps++;
    }
    return band;
}

TB_INLINE bool tb_shares_taps(TbSlide slide, bool transposed, TbBand band, int window) {
    TbBand other = tb_taps_of(slide, transposed, window);
    return window >= 0 && window < slide.windows && other.tap == band.tap && other.taps == band.taps;
}

/* The first band that begins at `window` or later. It has no windows if there is none. */
TB_OUTLINED TbBand tb_band_from(TbSlide slide, bool transposed, int window, ptrdiff_t pitch) {
    const int period = transposed ? slide.stride : 1;
    for (; window < slide.windows; window++) {
        TbBand band = tb_taps_of(slide, transposed, window);
        if (tb_shares_taps(slide, transposed, band, window - period)) continue;
        for (band.windows = 1; tb_shares_taps(slide, transposed, band, window + band.windows * period);) band.windows++;
        band.next_window = period;
        band.next_start = slide.stride / period * slide.pitch * pitch;
        band.next_place = band.next_tap * slide.dilation / (transposed ? -period : 1) * slide.pitch * pitch;
        return band;
    }
    return (TbBand){0};
}

TB_OUTLINED bool tb_next_region(TbRegion *region, const TbWindows *windows) {
    const bool transposed = windows->transposed;
    TbBand *down = &region->down, *across = &region->across;
    int row = down->window;
    *across = tb_band_from(windows->across, transposed, across->window + 1, region->pitch);
    if (!across->windows) *across = tb_band_from(windows->across, transposed, 0, region->pitch), row++;
    *down = tb_band_from(windows->down, transposed, row, region->pitch);
    if (!down->windows && ++region->image == windows->images) return false;
    if (!down->windows) *down = tb_band_from(windows->down, transposed, 0, region->pitch);

    region->window = (region->image * windows->down.windows + down->window) * windows->across.windows + across->window;
    region->term = (down->tap * windows->across.taps + across->tap) * windows->channels;
    TbWindow first = {region->image, down->window, across->window};
    region->place =
        down->taps && across->taps ? tb_tap_place(*windows, first, down->tap, across->tap) * region->pitch : 0;
    region->channels = windows->channels;
    region->next_channel = windows->channel_pitch * region->pitch;
    down->next_window *= windows->across.windows;
    down->next_tap *= windows->across.taps * windows->channels;
    across->next_tap *= windows->channels;
    return true;
}

/* Counts through a region's windows, or through its terms. */
typedef struct {
    int y, x, channel;
} TbCursor;

/* Gives up to `most` more windows: their rows of the matrix, and where they start. The last one fills the rest. */
TB_INLINE int tb_take_windows(const TbRegion *region, TbCursor *at, int most, int *rows, ptrdiff_t *starts) {
    int count = 0;
    for (; count < most && at->y < region->down.windows; count++) {
        rows[count] = region->window + at->y * region->down.next_window + at->x * region->across.next_window;
        starts[count] = region->place + at->y * region->down.next_start + at->x * region->across.next_start;
        if (++at->x == region->across.windows) at->x = 0, at->y++;
    }
    for (int i = count; count && i < most; i++) rows[i] = rows[i - 1], starts[i] = starts[i - 1];
    return count;
}

/* Likewise for terms: their columns, and how far each is from a window's start. */
TB_INLINE int tb_take_terms(const TbRegion *region, TbCursor *at, int most, int *columns, ptrdiff_t *places) {
    int count = 0;
    for (; count < most && at->y < region->down.taps && region->across.taps; count++) {
        columns[count] = region->term + at->y * region->down.next_tap + at->x * region->across.next_tap + at->channel;
        places[count] =
            at->y * region->down.next_place + at->x * region->across.next_place + at->channel * region->next_channel;
        if (++at->channel < region->channels) continue;
        at->channel = 0;
        if (++at->x == region->across.taps) at->x = 0, at->y++;
    }
    for (int i = count; count && i < most; i++) places[i] = places[i - 1];
    return count;
}

/* The word of weights that has `term` is to be multiplied by this. A term that is `alone` has zero beside it. */
TB_INLINE TbVec tb_window_word(const float *in, ptrdiff_t next_channel, int term, bool alone) {
    const TbVec first = *(const TbVec *)in;
    if (!TB_BF16) return first;
    if (alone) return (TbVec)(tb_widen(tb_round(first)) << term % 2 * 16);
    return (TbVec)tb_pairs(first, *(const TbVec *)(in + next_channel));
}

/* How far on the windows to come have their pixels and their outputs. Those are fetched early, since an image of a
 * tile is too large for a core's caches. */
typedef struct {
    ptrdiff_t in, out;
} TbAhead;

TB_INLINE TbAhead tb_ahead(const TbRegion *region, int windows, int n) {
    const TbBand *band = region->across.windows > 1 ? &region->across : &region->down;
    return (TbAhead){windows * band->next_start, (ptrdiff_t)windows * band->next_window * n * region->pitch};
}

/* `count` outputs of TB_STRIPS windows, which share each weight that is loaded. */
TB_INLINE void tb_window_block(int count, const TbRegion *region, float *const *out, const float *const *in,
                               const float *weights, TbAhead ahead) {
    const bool alone = TB_BF16 && region->channels % 2;
    const int terms = alone ? 1 : TB_TERMS;
    TbSums sums;
    tb_clear_sums(sums, count, TB_STRIPS);
    TB_EACH(s, TB_STRIPS) tb_fetch_results(out[s] + ahead.out, region->pitch, count, 1);
    for (int y = 0; y < region->down.taps; y++)
        for (int x = 0; x < region->across.taps; x++) {
            ptrdiff_t place = y * region->down.next_place + x * region->across.next_place;
            const unsigned first = region->term + y * region->down.next_tap + x * region->across.next_tap;
            TB_ROLLED
            for (size_t term = first; term < first + region->channels; term += terms) {
                const float *word = weights + term / TB_TERMS * TB_PANEL;
                TbVec columns[TB_STRIPS][TB_VECTORS];
                __builtin_prefetch(word + TB_AHEAD / 4);
                TB_EACH(s, TB_STRIPS) {
                    if (count == TB_PANEL) __builtin_prefetch(in[s] + ahead.in + place);
                    TB_EACH(j, TB_VECTORS)
                        columns[s][j] =
                            tb_window_word(in[s] + place + j * TB_LANES, region->next_channel, (int)term, alone);
                }
                TB_EACH(i, count) {
                    const TbVec factor = tb_splat_word(word + i);
                    TB_EACH(j, TB_STRIPS * TB_VECTORS) {
                        TbVec *sum = &sums[j / TB_VECTORS][i][j % TB_VECTORS];
                        *sum = tb_multiply_words(factor, columns[j / TB_VECTORS][j % TB_VECTORS], *sum);
                    }
                }
                place += terms * region->next_channel;
            }
        }
    TB_EACH(s, TB_STRIPS) tb_store_sums(sums + s, count, 1, out[s], region->pitch, false);
}

TB_OUTLINED void tb_window_outputs(const TbRegion *region, float *out, const float *in, const int *rows,
                                   const ptrdiff_t *starts, const float *packed, int k, int n) {
    const TbAhead ahead = tb_ahead(region, 2 * TB_STRIPS, n);
    const float *from[TB_STRIPS];
    float *to[TB_STRIPS];
    int first = 0;
    TB_EACH(s, TB_STRIPS) from[s] = in + starts[s];
#define TB_BLOCK(count)                                                                                          \
    do {                                                                                                         \
        TB_EACH(s, TB_STRIPS) to[s] = out + ((ptrdiff_t)rows[s] * n + first) * region->pitch;                    \
        tb_window_block(count, region, to, from,                                                                 \
                        packed + (size_t)(first / TB_PANEL) * tb_words(k) * TB_PANEL + first % TB_PANEL, ahead); \
    } while (0)
    TB_PANELS(first, n, TB_BLOCK);
#undef TB_BLOCK
}

TB_OUTLINED void tb_matmul_windows(TbTile tile, float *out, const float *in, TbWindows windows, const float *packed,
                                   int m, int k, int n, TbWeights where) {
    int rows[TB_STRIPS];
    ptrdiff_t starts[TB_STRIPS];
    (void)m, (void)where;
    for (int r = 0; r < tile.lanes; r += TB_WIDTH) TB_REGIONS(region, tile, windows)
    for (TbCursor at = {0}; tb_take_windows(&region, &at, TB_STRIPS, rows, starts);)
        tb_window_outputs(&region, out + r, in + r, rows, starts, packed, k, n);
}

/* A weight gradient sums along the lanes. So the second operand is transposed, a run of windows at a time, and each
 * lane of a term is broadcast. A block of the result is TB_TALL terms by up to TB_STRIPS strips of TB_WIDTH columns. */
enum { TB_RUN_WINDOWS = 8, TB_FETCHED_COLUMNS = 4, TB_STRIP_WORDS = TB_WIDTH / TB_TERMS };

typedef struct {
    _Alignas(64) float panels[TB_STRIPS][TB_RUN_WINDOWS][TB_STRIP_WORDS * TB_WIDTH];
    ptrdiff_t starts[TB_RUN_WINDOWS];
    const float *columns[TB_RUN_WINDOWS]; /* in the second operand */
    TbAhead ahead;
    int rows[TB_RUN_WINDOWS], windows;
    int valid; /* lanes of its strip of the tile */
} TbWindowRun;

/* One feature of a strip of a tile in bf16, with zeros for lanes that are not valid. */
TB_INLINE void tb_round_strip(float *words, const float *cells, int valid) {
    TB_EACH(j, TB_VECTORS)
        ((TbBf16Vec *)words)[j] =
            tb_round(tb_blend(tb_count_from(j * TB_LANES) < (float)valid, ((const TbVec *)cells)[j], tb_splat(0)));
}

TB_INLINE void tb_transpose_run(TbWindowRun *run, const float *b, ptrdiff_t pitch, int n, int columns) {
    _Alignas(64) float room[TB_BF16 ? TB_WIDTH * TB_STRIP_WORDS : 1];
    for (int window = 0; window < run->windows; window++)
        for (int column = 0; column < columns; column += TB_WIDTH) {
            const float *from = b + ((ptrdiff_t)run->rows[window] * n + column) * pitch;
            const int count = tb_least(TB_WIDTH, columns - column);
            if (!column) run->columns[window] = from;
            for (int i = 0; i < count && TB_BF16; i++)
                tb_round_strip(room + i * TB_STRIP_WORDS, from + i * pitch, run->valid);
            tb_transpose_panel(run->panels[column / TB_WIDTH][window], TB_BF16 ? room : from,
                               TB_BF16 ? TB_STRIP_WORDS : pitch, TB_STRIP_WORDS, count);
        }
}

TB_INLINE void tb_sum_run(int strips, TbVec *out, const TbWindowRun *run, const float *a, const ptrdiff_t *places,
                          int fetched, ptrdiff_t pitch) {
    enum { WIDE = TB_STRIPS * TB_VECTORS };
    _Alignas(64) float room[TB_RUN_WINDOWS][TB_BF16 ? TB_TALL * TB_STRIP_WORDS : 1];
    for (int window = 0; window < run->windows && TB_BF16; window++)
        TB_EACH(i, TB_TALL)
            tb_round_strip(room[window] + i * TB_STRIP_WORDS, a + run->starts[window] + places[i], run->valid);
    TbVec sums[TB_TALL][WIDE];
    TB_EACH(i, TB_TALL * WIDE) sums[i / WIDE][i % WIDE] = tb_splat(0);
    for (int window = 0; window < run->windows; window++) {
        const float *word = TB_BF16 ? room[window] : a + run->starts[window], *end = word + tb_words(run->valid);
        TB_EACH(i, TB_TALL) __builtin_prefetch(a + run->starts[window] + run->ahead.in + places[i]);
        TB_EACH(i, TB_FETCHED_COLUMNS)
            __builtin_prefetch(run->columns[window] + run->ahead.out + (fetched + i) * pitch, 0, 2);
        TB_ROLLED
        for (const float *panel = run->panels[0][window]; word < end; word++, panel += TB_WIDTH) {
            TbVec columns[WIDE];
            TB_EACH(j, strips * TB_VECTORS)
                columns[j] =
                    ((const TbVec *)(panel + j / TB_VECTORS * sizeof *run->panels / sizeof(float)))[j % TB_VECTORS];
            TB_EACH(i, TB_TALL) {
                const TbVec factor = tb_splat_word(word + (TB_BF16 ? i * TB_STRIP_WORDS : places[i]));
                TB_EACH(j, strips * TB_VECTORS) sums[i][j] = tb_multiply_words(factor, columns[j], sums[i][j]);
            }
        }
    }
    TB_EACH(i, TB_TALL * WIDE) out[i] = sums[i / WIDE][i % WIDE];
}

/* Adds to `columns` of the part, whose rows have `n`. */
TB_OUTLINED void tb_add_run(float *part, const TbRegion *region, const TbWindowRun *run, const float *a, int n,
                            int columns) {
    TbVec sums[TB_TALL][TB_STRIPS * TB_VECTORS];
    ptrdiff_t places[TB_TALL];
    int terms[TB_TALL], count, fetched = 0;
    for (TbCursor at = {0}; (count = tb_take_terms(region, &at, TB_TALL, terms, places));) {
        if (TB_STRIPS > 1 && columns > TB_WIDTH)
            tb_sum_run(TB_STRIPS, sums[0], run, a, places, fetched, region->pitch);
        else
            tb_sum_run(1, sums[0], run, a, places, fetched, region->pitch);
        if (fetched + TB_FETCHED_COLUMNS < columns) fetched += TB_FETCHED_COLUMNS;
        for (int i = 0; i < count; i++) {
            float *row = part + (ptrdiff_t)terms[i] * n;
            for (int j = 0; j < columns / TB_LANES; j++) ((TbVec *)row)[j] += sums[i][j];
            for (int j = columns / TB_LANES * TB_LANES; j < columns; j++) row[j] += ((const float *)sums[i])[j];
        }
    }
}

TB_INLINE void tb_add_region(float *part, const TbRegion *region, const float *a, const float *b, int n, int valid) {
    TbWindowRun run;
    run.valid = valid;
    for (TbCursor at = {0}; (run.windows = tb_take_windows(region, &at, TB_RUN_WINDOWS, run.rows, run.starts));) {
        run.ahead.in =
            region->place + at.y * region->down.next_start + at.x * region->across.next_start - run.starts[0];
        run.ahead.out =
            (region->window + at.y * region->down.next_window + at.x * region->across.next_window - run.rows[0]) *
            region->pitch * n;
        for (int column = 0; column < n; column += TB_STRIPS * TB_WIDTH) {
            const int columns = tb_least(TB_STRIPS * TB_WIDTH, n - column);
            tb_transpose_run(&run, b + column * region->pitch, region->pitch, n, columns);
            tb_add_run(part + column, region, &run, a, n, columns);
        }
    }
}

TB_OUTLINED void tb_weight_grad_windows(TbTile tile, float *part, const float *a, TbWindows windows, const float *b,
                                        int m, int k, int n, int steps) {
    const ptrdiff_t pitch = tb_pitch(tile.lanes);
    if (tile.opens_task) __builtin_memset(part, 0, sizeof *part * m * n);
    for (int step = 0; step < steps; step++, a += windows.features * pitch, b += k * n * pitch)
        for (int r = 0; r < tile.valid; r += TB_WIDTH) TB_REGIONS(region, tile, windows)
    tb_add_region(part, &region, a + r, b + r, n, tb_least(TB_WIDTH, tile.valid - r));
}

enum { TB_REDUCED_CHANNELS = 4 };

/* Some channels of one window, from `first` on, for a vector of lanes. Those past the last repeat it. */
TB_INLINE void tb_reduce_window(float *out, const float *in, TbWindows windows, const float *choices, TbWindow window,
                                int first, ptrdiff_t pitch, TbWindowResult result) {
    const int down = tb_tap_period(windows.down, windows.transposed),
              across = tb_tap_period(windows.across, windows.transposed);
    TbWindowTotal totals[TB_REDUCED_CHANNELS];
    int channels[TB_REDUCED_CHANNELS];
    TB_EACH(i, TB_REDUCED_CHANNELS) {
        channels[i] = windows.channels % TB_REDUCED_CHANNELS ? tb_least(first + i, windows.channels - 1) : first + i;
        totals[i] = tb_no_taps(result);
    }
    TB_ROLLED
    for (int y = tb_first_tap(windows.down, down, window.y); y < windows.down.taps; y += down) {
        TB_ROLLED
        for (int x = tb_first_tap(windows.across, across, window.x); x < windows.across.taps; x += across) {
            const int place = tb_tap_place(windows, window, y, x);
            if (place < 0) continue;
            const TbVec tap = tb_splat((float)(y * windows.across.taps + x));
            TB_EACH(i, TB_REDUCED_CHANNELS) {
                const ptrdiff_t cell = (place + channels[i] * windows.channel_pitch) * pitch;
                const TbVec choice =
                    result == TB_WINDOW_CHOSEN ? TB_RUN(choices, windows.transposed ? cell : channels[i] * pitch) : tap;
                totals[i] = tb_take_tap(totals[i], TB_RUN(in, cell), tap, choice, result);
            }
        }
    }
    TB_EACH(i, TB_REDUCED_CHANNELS)
        TB_RUN(out, channels[i] * pitch) = result == TB_WINDOW_ARGMAX ? totals[i].tap : totals[i].total;
}

TB_INLINE void tb_reduce_windows(TbTile tile, float *out, const float *in, TbWindows windows, const float *choices,
                                 TbWindowResult result) {
    const ptrdiff_t pitch = tb_pitch(tile.lanes);
    TB_ELEMENTS(index, 0, windows.images * windows.down.windows * windows.across.windows) {
        const TbWindow window = tb_window(windows, index);
        const ptrdiff_t row = index * windows.channels * pitch;
        TB_ROLLED
        for (int first = 0; first < windows.channels; first += TB_REDUCED_CHANNELS) TB_RUNS(r, 0, tile.lanes)
        tb_reduce_window(out + row + r, in + r, windows,
                         result == TB_WINDOW_CHOSEN ? choices + (windows.transposed ? 0 : row) + r : TB_NONE, window,
                         first, pitch, result);
    }
}

TB_INLINE void tb_accumulate_windows(TbTile tile, TbPartSums *sums, const float *a, TbWindows windows, const float *b,
                                     int m, int k, int n) {
    tile.opens_task &= !sums->begun;
    sums->begun = true;
    tb_weight_grad_windows(tile, sums->part, a, windows, b, m, k, n, 1);
}

#endif
