/* Copies between a tile and rows of bytes on a CPU. They transpose words, which have four features each. */
#ifndef TABULA_CPU_BYTES_H
#define TABULA_CPU_BYTES_H

enum { TB_QUAD_BYTES = 4 * sizeof(float) };

/* Byte i of each lane's word. */
TB_INLINE TbVec tb_byte_of(TbVec words, int i) {
    return __builtin_convertvector((TbMask)((TbBitsVec)words >> 8 * i & 0xff), TbVec);
}

/* A vector of the tile's lanes, from `cells` on, takes a row in each lane, or zeros for NULL. */
TB_OUTLINED void tb_widen_rows(float *cells, ptrdiff_t pitch, const uint8_t *const *rows, int features) {
    static const float zeros[4];
    const int whole = features / TB_QUAD_BYTES * TB_QUAD_BYTES;
    for (int f = 0; f < whole; f += TB_QUAD_BYTES) {
        const float *quads[TB_LANES];
        TbVec words[4];
        TB_EACH(lane, TB_LANES) quads[lane] = rows[lane] ? (const float *)(rows[lane] + f) : zeros;
        tb_load_transposed(words, quads);
        TB_EACH(i, TB_QUAD_BYTES) *(TbVec *)(cells + (f + i) * pitch) = tb_byte_of(words[i / 4], i % 4);
    }
    for (int f = whole; f < features; f++)
        for (int lane = 0; lane < TB_LANES; lane++) cells[f * pitch + lane] = rows[lane] ? rows[lane][f] : 0;
}

/* The reverse, for the rows that are not NULL. */
TB_OUTLINED void tb_narrow_rows(uint8_t *const *rows, const float *cells, ptrdiff_t pitch, int features) {
    float unused[4];
    const int whole = features / TB_QUAD_BYTES * TB_QUAD_BYTES;
    for (int f = 0; f < whole; f += TB_QUAD_BYTES) {
        float *quads[TB_LANES];
        TbVec words[4] = {0};
        TB_EACH(lane, TB_LANES) quads[lane] = rows[lane] ? (float *)(rows[lane] + f) : unused;
        TB_EACH(i, TB_QUAD_BYTES) {
            const TbBitsVec byte =
                (TbBitsVec) __builtin_convertvector(*(const TbVec *)(cells + (f + i) * pitch), TbMask);
            words[i / 4] = (TbVec)((TbBitsVec)words[i / 4] | (byte & 0xff) << i % 4 * 8);
        }
        tb_store_transposed(quads, words);
    }
    for (int f = whole; f < features; f++)
        for (int lane = 0; lane < TB_LANES; lane++)
            if (rows[lane]) rows[lane][f] = (uint8_t)cells[f * pitch + lane];
}

TB_OUTLINED void tb_read_bytes(TbTile tile, float *out, const float *array, const float *sample_indices, int features,
                               int pitch, int t, int steps) {
    TB_RUNS(r, 0, tile.lanes) {
        const uint8_t *rows[TB_LANES] = {0};
        for (int lane = 0; lane < TB_LANES && r + lane < tile.valid; lane++)
            rows[lane] = (const uint8_t *)(array + tb_array_offset(tile, sample_indices, r + lane, pitch, t, steps));
        tb_widen_rows(out + r, tb_pitch(tile.lanes), rows, features);
    }
}

TB_OUTLINED void tb_write_bytes(TbTile tile, float *array, const float *in, int features, int pitch, int t, int steps) {
    TB_RUNS(r, 0, tile.valid) {
        uint8_t *rows[TB_LANES] = {0};
        for (int lane = 0; lane < TB_LANES && r + lane < tile.valid; lane++)
            rows[lane] = (uint8_t *)(array + tb_array_offset(tile, TB_NONE, r + lane, pitch, t, steps));
        tb_narrow_rows(rows, in + r, tb_pitch(tile.lanes), features);
    }
}

#endif
