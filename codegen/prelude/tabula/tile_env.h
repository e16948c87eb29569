/* Calls the environment for each valid row of a tile. It comes after the generated "environment.h". */
#ifndef TABULA_TILE_ENV_H
#define TABULA_TILE_ENV_H

TB_INLINE char *tb_env_of(TbTile tile, char *envs, int r) { return envs + (size_t)(tile.first + r) * TB_ENV_BYTES; }

TB_INLINE void tb_clear_row(TbTile tile, float *out, int r, int features) {
    for (int f = 0; f < features; f++) out[f * tile.rows + r] = 0;
}

TB_INLINE void tb_observe(TbTile tile, float *out, char *envs, int features) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.rows) {
        if (r < tile.valid)
            tb_env_observe(tb_env_of(tile, envs, r), out + r, tile.rows);
        else
            tb_clear_row(tile, out, r, features);
    }
    tb_restore_mode(mode);
}

TB_INLINE void tb_step(TbTile tile, float *out, char *envs, const float *actions, int features, uint64_t seed,
                       uint32_t stream, uint64_t step) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.rows) {
        Rng rng = tb_rng(seed, stream, step, (uint32_t)(tile.first + r));
        if (r < tile.valid)
            tb_env_step(tb_env_of(tile, envs, r), actions + r, out + r, tile.rows, &rng);
        else
            tb_clear_row(tile, out, r, features);
    }
    tb_restore_mode(mode);
}

TB_INLINE void tb_reset(TbTile tile, float *out, char *envs, const float *ended, uint64_t seed, uint32_t stream,
                        uint64_t step) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.rows) {
        Rng rng = tb_rng(seed, stream, step, (uint32_t)(tile.first + r));
        if (r < tile.valid && ended[r] != 0) tb_env_reset(tb_env_of(tile, envs, r), &rng);
        out[r] = ended[r];
    }
    tb_restore_mode(mode);
}

#endif
