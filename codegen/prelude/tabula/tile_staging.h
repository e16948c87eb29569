/* What a tile does in place of calling environments that run on the host: it reads and writes the records of
 * <tabula/staging.h>. Those are arrays with a row for each seat, so tb_read and tb_write do the rest. */
#ifndef TABULA_TILE_STAGING_H
#define TABULA_TILE_STAGING_H

TB_INLINE int tb_launch_index(TbTile tile, const float *observations, int pitch) {
    return (int)observations[(size_t)tile.first * pitch];
}

TB_INLINE void tb_send(TbTile tile, float *sent, float *actions, int pitch, uint64_t count) {
    TB_ELEMENTS(i, 0, 2 * tile.valid) {
        ((uint32_t *)sent)[(size_t)(tile.first + i / 2) * pitch + i % 2] = (uint32_t)(count >> i % 2 * 32);
    }
    tb_write(tile, sent + 2, actions, pitch - 2, pitch, 0, 1);
}

/* The host resets an environment as soon as its episode ends, so this only passes on where it did. */
TB_INLINE void tb_note_reset(TbTile tile, float *out, const float *ended) {
    TB_ELEMENTS(r, 0, tile.lanes) out[r] = ended[r];
}

#endif
