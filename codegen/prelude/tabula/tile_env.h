/* Calls the environment for each valid row of a tile. It comes after the generated "environment.h". `envs` is the first
 * of the tile's environments, and `row` is room for one lane's features. */
#ifndef TABULA_TILE_ENV_H
#define TABULA_TILE_ENV_H

#define TB_OBSERVE(tile, out, envs, features)       \
    do {                                            \
        float row[features];                        \
        tb_observe(tile, out, envs, row, features); \
    } while (0)

#define TB_STEP(tile, out, envs, actions, heads, features, ...)               \
    do {                                                                      \
        float row[(heads) + (features)];                                      \
        tb_step(tile, out, envs, actions, row, heads, features, __VA_ARGS__); \
    } while (0)

TB_INLINE void tb_copy_environments(TbTile tile, char *to, const char *from) {
    if (TB_ENV_BYTES % 4)
        TB_ELEMENTS(i, 0, tile.valid * TB_ENV_BYTES) to[i] = from[i];
    else
        TB_ELEMENTS(i, 0, tile.valid * TB_ENV_BYTES / 4)((uint32_t *)to)[i] = ((const uint32_t *)from)[i];
}

TB_INLINE void tb_fill_lane(TbTile tile, float *out, int r, const float *row, int features) {
    if (r < tile.valid) {
        TB_LANE_FEATURES(f, features) out[tb_cell(tile.lanes, f, r)] = row[f];
    } else {
        TB_ROLLED
        for (int f = 0; f < features; f++) out[tb_cell(tile.lanes, f, r)] = 0;
    }
}

TB_INLINE void tb_observe(TbTile tile, float *out, char *envs, float *row, int features) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.lanes) {
        if (r < tile.valid) tb_env_observe(envs + (size_t)r * TB_ENV_BYTES, row, 1);
        tb_fill_lane(tile, out, r, row, features);
    }
    tb_restore_mode(mode);
}

TB_INLINE void tb_step(TbTile tile, float *out, char *envs, const float *actions, float *row, int heads, int features,
                       uint64_t seed, uint32_t stream, uint64_t step) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.lanes) {
        Rng rng = tb_rng(seed, stream, step, (uint32_t)(tile.first + r));
        TB_LANE_FEATURES(f, heads) row[features + f] = actions[tb_cell(tile.lanes, f, r)];
        if (r < tile.valid) tb_env_step(envs + (size_t)r * TB_ENV_BYTES, row + features, row, 1, &rng);
        tb_fill_lane(tile, out, r, row, features);
    }
    tb_restore_mode(mode);
}

TB_INLINE void tb_reset(TbTile tile, float *out, char *envs, const float *ended, uint64_t seed, uint32_t stream,
                        uint64_t step) {
    TbFloatMode mode = tb_exact_mode();
    TB_ELEMENTS(r, 0, tile.lanes) {
        Rng rng = tb_rng(seed, stream, step, (uint32_t)(tile.first + r));
        if (r < tile.valid && ended[r] != 0) tb_env_reset(envs + (size_t)r * TB_ENV_BYTES, &rng);
        out[r] = ended[r];
    }
    tb_restore_mode(mode);
}

#endif
