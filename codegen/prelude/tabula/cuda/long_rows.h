/* Copies between a tile and long rows of an array, such as images. The tile is then in global memory too, so a thread
 * takes four words of four lanes, and loads them all before it stores any. */
#ifndef TABULA_CUDA_LONG_ROWS_H
#define TABULA_CUDA_LONG_ROWS_H

struct alignas(16) TbFourWords {
    uint32_t words[4];
};

/* `in_word` features make a word. */
TB_INLINE bool tb_has_long_rows(const float *array, int features, int in_word, int pitch) {
    return features >= 1024 && features % (4 * in_word) == 0 && pitch % 4 == 0 && (size_t)array % 16 == 0;
}

/* `decode(word, low, i)` gives feature i of a word. `low` is the word half a pitch on, if the array is `split`. */
template <int IN_WORD, typename Decode>
TB_INLINE void tb_read_long_rows(TbTile tile, float *out, const float *array, const float *sample_indices, int features,
                                 int pitch, int t, int steps, bool split, Decode decode) {
    const unsigned quads = tile.lanes / 4, thread = tb_thread(tile.threads), r = thread % quads * 4;
    const float *rows[4];
    TB_EACH(i, 4)
        rows[i] = array + tb_array_offset(tile, sample_indices, tb_least(r + i, tile.valid - 1), pitch, t, steps);
    TB_ROLLED
    for (unsigned word = thread / quads * 4; word < features / IN_WORD; word += tile.threads / quads * 4) {
        TbFourWords high[4] = {}, low[4] = {};
        TB_EACH(i, 4) {
            if (r + i < tile.valid) high[i] = *(const TbFourWords *)(rows[i] + word);
            if (r + i < tile.valid && split) low[i] = *(const TbFourWords *)(rows[i] + pitch / 2 + word);
        }
        TB_EACH(f, 4 * IN_WORD) {
            TbQuad quad;
            TB_EACH(i, 4) quad[i] = decode(high[i].words[f / IN_WORD], low[i].words[f / IN_WORD], f % IN_WORD);
            *(TbQuad *)&out[tb_cell(tile.lanes, word * IN_WORD + f, r)] = quad;
        }
    }
}

/* `encode(features)` gives their word, and the one for half a pitch on. */
template <int IN_WORD, typename Encode>
TB_INLINE void tb_write_long_rows(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps,
                                  bool split, Encode encode) {
    const unsigned quads = tile.lanes / 4, thread = tb_thread(tile.threads), r = thread % quads * 4;
    TB_ROLLED
    for (unsigned word = thread / quads * 4; word < features / IN_WORD; word += tile.threads / quads * 4) {
        float lanes[4][4 * IN_WORD];
        TB_EACH(f, 4 * IN_WORD) {
            const TbQuad quad = *(const TbQuad *)&in[tb_cell(tile.lanes, word * IN_WORD + f, r)];
            TB_EACH(i, 4) lanes[i][f] = quad[i];
        }
        TB_EACH(i, 4) {
            TbFourWords high, low;
            TB_EACH(j, 4) {
                const uint2 both = encode(lanes[i] + j * IN_WORD);
                high.words[j] = both.x;
                low.words[j] = both.y;
            }
            float *to = array + tb_array_offset(tile, TB_NONE, r + i, pitch, t, steps) + word;
            if (r + i < tile.valid) *(TbFourWords *)to = high;
            if (r + i < tile.valid && split) *(TbFourWords *)(to + pitch / 2) = low;
        }
    }
}

#endif
