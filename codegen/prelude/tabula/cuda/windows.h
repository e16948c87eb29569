/* Products and reductions on a GPU whose first operand is the windows of a tile, which they read in place. Images are
 * mostly too large for shared memory, so a thread loads a quad at a time: four neighbouring lanes of one feature. */
#ifndef TABULA_CUDA_WINDOWS_H
#define TABULA_CUDA_WINDOWS_H

#include <tabula/cuda/matmul.h>
#include <tabula/cuda/weight_gradient.h>
#include <tabula/windows.h>

/* Zeros if `wanted` is false. */
TB_INLINE TbQuad tb_quad_at(const float *cell, bool wanted) {
    TbQuad quad = {};
    if (wanted) quad = *(const TbQuad *)cell;
    return quad;
}

#if TB_BF16

/* Whether each 16 terms are neighbouring features under one tap, and begin where tb_cell's permutation does. */
TB_INLINE bool tb_has_whole_steps(TbWindows windows) {
    return windows.channels % 16 == 0 && windows.channel_pitch == 1 &&
           (windows.offset | windows.image_pitch | windows.down.pitch | windows.across.pitch) % 8 == 0;
}

/* Where steps are whole, a warp keeps to one phase, and leaves out the taps of the others. */
TB_INLINE int tb_phases(TbWindows windows, TbSlide slide) {
    return tb_has_whole_steps(windows) ? tb_tap_period(slide, windows.transposed) : 1;
}

/* A quad of one window's lanes. */
typedef struct {
    TbWindow window;
    int r;
    bool exists;
} TbWindowQuad;

TB_INLINE TbWindowQuad tb_quad_of_phase(TbTile tile, TbWindows windows, unsigned phase, unsigned index) {
    const int down = tb_phases(windows, windows.down), across = tb_phases(windows, windows.across);
    TbWindows alike = windows;
    alike.down.windows = tb_parts(windows.down.windows, down);
    alike.across.windows = tb_parts(windows.across.windows, across);
    const unsigned nth = index / (tile.lanes / 4);
    TbWindowQuad quad = {tb_window(alike, nth), (int)(index % (tile.lanes / 4)) * 4};
    quad.window.y = quad.window.y * down + phase / across;
    quad.window.x = quad.window.x * across + phase % across;
    quad.exists = nth < windows.images * alike.down.windows * alike.across.windows &&
                  quad.window.y < windows.down.windows && quad.window.x < windows.across.windows;
    return quad;
}

/* Calls `multiply(step, terms)` for each 16 terms, with the four that this lane holds of a tensor core's operand. */
template <typename Multiply>
TB_INLINE void tb_each_step(TbTile tile, const float *in, TbWindows windows, TbWindowQuad quad, unsigned phase, int k,
                            int q, Multiply multiply) {
    TbQuad terms[4];
    if (!tb_has_whole_steps(windows)) {
#pragma unroll 2
        for (int step = 0; step < tb_parts(k, 16); step++) {
            TB_EACH(i, 4) {
                const int term = 16 * step + 2 * q + i % 2 + i / 2 * 8, f = tb_term_place(windows, quad.window, term);
                terms[i] =
                    tb_quad_at(in + tb_cell(tile.lanes, f, quad.r), quad.exists && f >= 0 && (k % 16 == 0 || term < k));
            }
            multiply(step, terms);
        }
        return;
    }
    const int down = tb_phases(windows, windows.down), across = tb_phases(windows, windows.across);
    const int steps = windows.channels / 16;
    TB_ROLLED
    for (int y = tb_first_tap(windows.down, down, phase / across); y < windows.down.taps; y += down) {
        TB_UNROLLED_BY_4
        for (int i = 0; i < tb_parts(windows.across.taps, across) * steps; i++) {
            const int x = tb_first_tap(windows.across, across, phase % across) + i / steps * across;
            if (windows.across.taps % across && x >= windows.across.taps) break;
            const int place = tb_tap_place(windows, quad.window, y, x);
            const float *first = in + (place + i % steps * 16) * tile.lanes;
            TB_EACH(j, 4)
                terms[j] = tb_quad_at(first + tb_cell(tile.lanes, 2 * q + j % 2, quad.r) + j / 2 * 8 * tile.lanes,
                                      quad.exists && place >= 0);
            multiply((y * windows.across.taps + x) * steps + i % steps, terms);
        }
    }
}

/* A warp takes `tall` panels of 16 outputs by 8 quads. Those are the columns of four products, one for each lane of a
 * quad. */
TB_INLINE void tb_matmul_windows(TbTile tile, float *out, const float *in, TbWindows windows, const float *packed,
                                 int m, int k, int n, TbWeights where) {
    const int down = tb_phases(windows, windows.down), across = tb_phases(windows, windows.across);
    const int alike = windows.images * tb_parts(windows.down.windows, down) * tb_parts(windows.across.windows, across);
    const int phases = down * across, groups = tb_parts(alike * tile.lanes, 32), warps = tile.threads / 32;
    const int panels = tb_parts(n, 16), tall = tb_least(tb_least(4, panels), tb_parts(phases * groups * panels, warps));
    const unsigned thread = tb_thread(tile.threads), g = thread % 32 / 4, q = thread % 4;
    TB_ROLLED
    for (unsigned job = thread / 32; job < groups * phases * tb_parts(panels, tall); job += warps) {
        const unsigned top = job % tb_parts(panels, tall) * tall, phase = job / tb_parts(panels, tall) % phases,
                       first = job / tb_parts(panels, tall) / phases * 8;
        float sums[4][4][4] = {};
        const TbWindowQuad read = tb_quad_of_phase(tile, windows, phase, first + g);
        tb_each_step(tile, in, windows, read, phase, k, q, [&](int step, const TbQuad *terms) {
            TB_EACH(i, tall) {
                const uint4 a = tb_weights(packed, panels % tall ? tb_least(top + i, panels - 1) : top + i, step,
                                           panels, tb_parts(k, 16), thread % 32, where);
                TB_EACH(j, 4)
                    tb_mma(sums[i][j], a,
                           make_uint2(tb_pair(terms[0][j], terms[1][j]), tb_pair(terms[2][j], terms[3][j])));
            }
        });
        const TbWindowQuad written = tb_quad_of_phase(tile, windows, phase, first + 2 * q);
        const TbWindow window = written.window;
        const int row = (window.image * windows.down.windows + window.y) * windows.across.windows + window.x;
        TB_EACH(cell, 4 * tall) {
            const int i = cell / 4, output = (top + i) * 16 + g + cell % 4 / 2 * 8;
            if (written.exists && (n % (16 * tall) == 0 || output < n))
                *(float4 *)&out[tb_cell(tile.lanes, row * n + output, written.r + cell % 2 * 4)] =
                    make_float4(sums[i][0][cell % 4], sums[i][1][cell % 4], sums[i][2][cell % 4], sums[i][3][cell % 4]);
        }
    }
}

#else

/* A thread takes four outputs of a quad. */
TB_INLINE void tb_matmul_windows(TbTile tile, float *out, const float *in, TbWindows windows, const float *packed,
                                 int m, int k, int n, TbWeights) {
    const unsigned groups = tb_parts(n, 4), quads = tile.lanes / 4;
    TB_ELEMENTS(job, 0, m * groups * quads) {
        const int r = job % quads * 4, group = job / quads % groups, row = job / quads / groups;
        const TbWindow window = tb_window(windows, row);
        TbQuad sums[4] = {};
        TB_ROLLED
        for (unsigned tap = 0; tap < windows.down.taps * windows.across.taps; tap++) {
            const int place = tb_tap_place(windows, window, tap / windows.across.taps, tap % windows.across.taps);
            if (place < 0) continue;
            TB_UNROLLED_BY_4
            for (int channel = 0; channel < windows.channels; channel++) {
                const float4 four = __ldg((const float4 *)packed + group * k + tap * windows.channels + channel);
                const float weights[] = {four.x, four.y, four.z, four.w};
                const TbQuad x = *(const TbQuad *)&in[tb_cell(tile.lanes, place + channel * windows.channel_pitch, r)];
                TB_EACH(i, 16) sums[i / 4][i % 4] = fmaf(weights[i / 4], x[i % 4], sums[i / 4][i % 4]);
            }
        }
        TB_EACH(i, 4)
            if (4 * group + i < n) *(TbQuad *)&out[tb_cell(tile.lanes, row * n + 4 * group + i, r)] = sums[i];
    }
}

#endif

/* A thread takes a quad of one channel of a window, and has the loads of up to nine taps under way. */
TB_INLINE void tb_reduce_windows(TbTile tile, float *out, const float *in, TbWindows windows, const float *choices,
                                 TbWindowResult result) {
    const int down = tb_tap_period(windows.down, windows.transposed),
              across = tb_tap_period(windows.across, windows.transposed);
    const unsigned quads = tile.lanes / 4, wide = tb_parts(windows.across.taps, across),
                   taps = tb_parts(windows.down.taps, down) * wide, at_once = tb_least(taps, 9);
    TB_ELEMENTS(job, 0, windows.images * windows.down.windows * windows.across.windows * windows.channels * quads) {
        const int f = job / quads, r = job % quads * 4, channel = f % (unsigned)windows.channels;
        const TbWindow window = tb_window(windows, f / (unsigned)windows.channels);
        TbWindowTotal totals[4];
        TB_EACH(i, 4) totals[i] = tb_no_taps(result);
        TB_ROLLED
        for (unsigned first = 0; first < taps; first += at_once) {
            TbQuad pixels[9], chosen[9];
            int tap[9];
            TB_EACH(j, at_once) {
                const int y = tb_first_tap(windows.down, down, window.y) + (first + j) / wide * down,
                          x = tb_first_tap(windows.across, across, window.x) + (first + j) % wide * across;
                const int place =
                    y < windows.down.taps && x < windows.across.taps ? tb_tap_place(windows, window, y, x) : -1;
                const int cell = tb_cell(tile.lanes, place + channel * windows.channel_pitch, r);
                tap[j] = place < 0 ? -1 : y * windows.across.taps + x;
                pixels[j] = tb_quad_at(in + cell, place >= 0);
                chosen[j] = tb_quad_at(choices + (windows.transposed ? cell : tb_cell(tile.lanes, f, r)),
                                       result == TB_WINDOW_CHOSEN && place >= 0);
            }
            TB_EACH(j, at_once)
                TB_EACH(i, 4)
                    if (tap[j] >= 0) totals[i] = tb_take_tap(totals[i], pixels[j][i], tap[j], chosen[j][i], result);
        }
        TbQuad results;
        TB_EACH(i, 4) results[i] = result == TB_WINDOW_ARGMAX ? totals[i].tap : totals[i].total;
        *(TbQuad *)&out[tb_cell(tile.lanes, f, r)] = results;
    }
}

/* As a TbOperand, for `steps` of a tile's windows. */
struct TbWindowOperand {
    const float *cells;
    int features, k, steps;
    TbWindows windows;

    __device__ __forceinline__ int size() const { return windows.features; }
    __device__ __forceinline__ int place(int slab, int feature) const {
        return tb_term_place(windows, tb_window(windows, slab), feature);
    }
    static constexpr bool has_padding = true;
};

/* Warps take patches of up to 48 x 32. Where there are few, several share the terms of each, and add to it in turn. */
TB_INLINE void tb_weight_grad_windows(TbTile tile, float *part, const float *a, TbWindows windows, const float *b,
                                      int m, int k, int n, int steps) {
    const int blocks = tb_parts(m, 16), tall = TB_BF16 && blocks % 3 == 0 ? 3 : tb_least(blocks, 2);
    const int wide = tb_least(4, tb_parts(n, 8)), across = tb_parts(n, 8 * wide);
    const int patches = tb_parts(blocks, tall) * across, warps = tile.threads / 32;
    const int sharing = patches < warps ? warps / patches : 1, thread = tb_thread(tile.threads);
    const TbWindowOperand left = {a, m, k, steps, windows};
    const TbOperand right = {b, n, k, steps};
    TB_ROLLED
    for (int job = thread / 32; job < (sharing > 1 ? warps : patches); job += warps) {
        const int turn = sharing > 1 ? job / patches : 0;
        const TbPatch patch = {
            tall, wide, job % patches / across * 16 * tall, job % across * 8 * wide, m, n, thread % 32 / 4, thread % 4};
        float sums[48];
        TB_EACH(i, 4 * tall * wide) sums[i] = 0;
#pragma unroll 2
        for (int round = turn < sharing ? turn : tb_rounds(tile, right); round < tb_rounds(tile, right);
             round += sharing)
            tb_add_round(tile, sums, patch, left, right, round * TB_ROUND_TERMS);
        if (turn == 0) tb_store_patch(tile, part, sums, patch);
        TbTile later = tile;
        later.opens_task = false;
        TB_ROLLED
        for (int next = 1; next < sharing; next++) {
            tb_barrier();
            if (turn == next) tb_store_patch(later, part, sums, patch);
        }
    }
}

template <typename Sums>
TB_INLINE void tb_accumulate_windows(TbTile tile, Sums &sums, const float *a, TbWindows windows, const float *b, int m,
                                     int k, int n) {
    tb_add_products(tile, sums.cells, sums.patch(), TbWindowOperand{a, m, k, 1, windows}, {b, n, k, 1});
}

#endif
