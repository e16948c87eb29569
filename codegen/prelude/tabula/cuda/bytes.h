/* Copies between tiles and arrays of bytes on a GPU, which have four features to a word. */
#ifndef TABULA_CUDA_BYTES_H
#define TABULA_CUDA_BYTES_H

TB_INLINE float tb_byte_of(uint32_t word, int i) { return (float)(word >> 8 * i & 0xff); }

TB_INLINE uint32_t tb_word_of(const float *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

TB_INLINE void tb_read_bytes(TbTile tile, float *out, const float *array, const float *sample_indices, int features,
                             int pitch, int t, int steps) {
    if (tb_has_long_rows(array, features, 4, pitch))
        return tb_read_long_rows<4>(tile, out, array, sample_indices, features, pitch, t, steps, false,
                                    [](uint32_t word, uint32_t, int i) { return tb_byte_of(word, i); });
    tb_each_sector(tile, tb_parts(features, 4), [=](int at, int r) {
        uint32_t word = 0;
        if (r < tile.valid)
            word = ((const uint32_t *)array)[tb_array_offset(tile, sample_indices, r, pitch, t, steps) + at];
        TB_EACH(i, 4)
            if (features % 4 == 0 || 4 * at + i < features)
                out[tb_cell(tile.lanes, 4 * at + i, r)] = tb_byte_of(word, i);
    });
}

TB_INLINE void tb_write_bytes(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps) {
    if (tb_has_long_rows(array, features, 4, pitch))
        return tb_write_long_rows<4>(tile, array, in, features, pitch, t, steps, false,
                                     [](const float *bytes) { return make_uint2(tb_word_of(bytes), 0); });
    tb_each_sector(tile, tb_parts(features, 4), [=](int at, int r) {
        if (r >= tile.valid) return;
        float bytes[4];
        TB_EACH(i, 4)
            bytes[i] = features % 4 == 0 || 4 * at + i < features ? in[tb_cell(tile.lanes, 4 * at + i, r)] : 0;
        ((uint32_t *)array)[tb_array_offset(tile, TB_NONE, r, pitch, t, steps) + at] = tb_word_of(bytes);
    });
}

#endif
