/* Copies between tiles and arrays of bf16, which have two features to a word. A split array follows each sample's bf16
 * features, half a pitch on, with the 16 bits that make each an exact float again. */
#ifndef TABULA_CUDA_BF16_H
#define TABULA_CUDA_BF16_H

#include <tabula/cuda/mma.h>

template <int WORDS> struct alignas(4 * WORDS) TbWords { uint32_t pairs[WORDS]; };

/* Calls `copy(word, r, odd)` for every WORDS words. With four, two neighbouring threads take a sector, and the second
 * is told to start each pair from its odd feature, which is in another bank. */
template <int WORDS, typename Copy> TB_INLINE void tb_each_word(TbTile tile, int features, Copy copy) {
    if (WORDS == 1) return tb_each_sector(tile, tb_parts(features, 2), [=](int word, int r) { copy(word, r, false); });
    const int pieces = features / 8 * tile.lanes;
    unsigned thread = tb_thread(tile.threads);
#pragma unroll 2
    for (int round = 0; round < tb_parts(pieces, tile.threads); round++) {
        unsigned i = round * tile.threads + thread;
        if (pieces % tile.threads == 0 || i < pieces)
            copy(i / 2 / tile.lanes * 8 + i % 2 * 4, i / 2 % tile.lanes, i % 2);
    }
}

TB_INLINE float tb_joined(uint32_t high, uint32_t low, int half) {
    return __uint_as_float((high >> 16 * half << 16) + (int16_t)(low >> 16 * half));
}

template <int WORDS>
TB_INLINE void tb_read_words(TbTile tile, float *out, const float *array, const float *sample_indices, int features,
                             int pitch, int t, int steps, bool split) {
    tb_each_word<WORDS>(tile, features, [=](int word, int r, bool odd) {
        TbWords<WORDS> high = {}, low = {};
        if (r < tile.valid) {
            const float *from = array + tb_array_offset(tile, sample_indices, r, pitch, t, steps) + word;
            high = *(const TbWords<WORDS> *)from;
            if (split) low = *(const TbWords<WORDS> *)(from + pitch / 2);
        }
        TB_EACH(i, 2 * WORDS) {
            int half = i % 2 ^ odd, f = 2 * word + i / 2 * 2 + half;
            const float x = tb_joined(high.pairs[i / 2], low.pairs[i / 2], half);
            if (features % 2 == 0 || f < features) out[tb_cell(tile.lanes, f, r)] = x;
        }
    });
}

/* The low bits are read back as a signed number, so a tie must round away from zero. */
TB_INLINE float tb_untied(float x) {
    return __uint_as_float(__float_as_uint(x) | ((__float_as_uint(x) & 0xffff) == 0x8000));
}

/* Two features in bf16, and their low bits. */
TB_INLINE uint2 tb_parted(float x, float y, bool split) {
    return make_uint2(split ? tb_pair(tb_untied(x), tb_untied(y)) : tb_pair(x, y),
                      (__float_as_uint(x) & 0xffff) | __float_as_uint(y) << 16);
}

template <int WORDS>
TB_INLINE void tb_write_words(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps,
                              bool split) {
    tb_each_word<WORDS>(tile, features, [=](int word, int r, bool odd) {
        TbWords<WORDS> high, low;
        TB_EACH(i, WORDS) {
            int f = 2 * (word + i);
            float first = in[tb_cell(tile.lanes, f + odd, r)];
            float second = features % 2 == 0 || f + 1 < features ? in[tb_cell(tile.lanes, f + !odd, r)] : 0.0f;
            const uint2 both = tb_parted(odd ? second : first, odd ? first : second, split);
            high.pairs[i] = both.x;
            low.pairs[i] = both.y;
        }
        if (r >= tile.valid) return;
        float *to = array + tb_array_offset(tile, TB_NONE, r, pitch, t, steps) + word;
        *(TbWords<WORDS> *)to = high;
        if (split) *(TbWords<WORDS> *)(to + pitch / 2) = low;
    });
}

TB_INLINE void tb_read_bf16(TbTile tile, float *out, const float *array, const float *sample_indices, int features,
                            int pitch, int t, int steps, bool split = false) {
    if (tb_has_long_rows(array, features, 2, pitch))
        tb_read_long_rows<2>(tile, out, array, sample_indices, features, pitch, t, steps, split,
                             [](uint32_t high, uint32_t low, int half) { return tb_joined(high, low, half); });
    else if (features % 16)
        tb_read_words<1>(tile, out, array, sample_indices, features, pitch, t, steps, split);
    else
        tb_read_words<4>(tile, out, array, sample_indices, features, pitch, t, steps, split);
}

TB_INLINE void tb_write_bf16(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps,
                             bool split = false) {
    if (tb_has_long_rows(array, features, 2, pitch))
        tb_write_long_rows<2>(tile, array, in, features, pitch, t, steps, split,
                              [=](const float *two) { return tb_parted(two[0], two[1], split); });
    else if (features % 16)
        tb_write_words<1>(tile, array, in, features, pitch, t, steps, split);
    else
        tb_write_words<4>(tile, array, in, features, pitch, t, steps, split);
}

#define tb_read_split(...) tb_read_bf16(__VA_ARGS__, true)
#define tb_write_split(...) tb_write_bf16(__VA_ARGS__, true)

#endif
