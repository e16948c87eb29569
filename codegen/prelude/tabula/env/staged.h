/* On a GPU, observations and masks that are too long for registers. A hook writes a row of `staging`, which the whole
 * block has zeroed, and the whole block then copies the rows into the tile. So no thread needs a stack for them.
 *
 * <tabula/tile_env.h> includes this. A row takes TB_ENV_OBS_PITCH or TB_ENV_RULE_PITCH bytes: see tb_env_staged_pitch.
 */
#ifndef TABULA_ENV_STAGED_H
#define TABULA_ENV_STAGED_H

/* Calls `each(i)` for i below `count`, across the block. */
template <typename Each> TB_INLINE void tb_spread(TbTile tile, int count, Each each) {
    const unsigned thread = tb_thread(tile.threads);
#pragma unroll 4
    for (int part = 0; part < tb_parts(count, tile.threads); part++)
        if (const unsigned i = part * tile.threads + thread; i < count) each(i);
}

/* `write(r, row)` fills the row of each valid lane, and `read(r, element)` gives what the tile gets. */
template <typename Element, typename Write, typename Read>
TB_INLINE void tb_stage(TbTile tile, float *out, char *staging, int pitch, int features, Write write, Read read) {
    tb_spread(tile, tile.lanes * pitch / sizeof(TbQuad), [=](unsigned i) { ((TbQuad *)staging)[i] = TbQuad{}; });
    __syncthreads();
    TB_ELEMENTS(r, 0, tile.valid) write(r, (Element *)(staging + r * pitch));
    __syncthreads();
    tb_spread(tile, features * tile.lanes / 4, [=](unsigned i) {
        const unsigned f = i / (tile.lanes / 4), r = i % (tile.lanes / 4) * 4;
        const char *first = staging + (r * pitch + f * (unsigned)sizeof(Element));
        TbQuad quad;
        TB_UNROLLED
        for (int k = 0; k < 4; k++) quad[k] = read(r + k, *(const Element *)(first + k * pitch));
        *(TbQuad *)&out[tb_cell(tile.lanes, f, r)] = quad;
    });
}

TB_INLINE void tb_observe(TbTile tile, float *out, TbEnvs envs, const float *last, int64_t *fault, uint64_t step,
                          char *staging) {
    const auto write = [=](int r, TB_ENV_OBS_TYPE *row) {
        tb_user_env_observe((const tb_user_Env *)tb_env_seen(tile, envs, r, last), tb_agent_of_lane(tile, r), row);
    };
    const auto read = [=](int r, TB_ENV_OBS_TYPE seen) {
        if (sizeof seen == sizeof(float) && !tb_is_finite(seen)) tb_blame_observation(tile, r, last, fault, step);
        return (float)seen;
    };
    tb_stage<TB_ENV_OBS_TYPE>(tile, out, staging, TB_ENV_OBS_PITCH, TB_ENV_OBS_SIZE, write, read);
}

#if TB_ENV_MASKS
/* A row has the opposite of each of tb_env_rules' numbers: that the agent waits, and then the legal choices. */
TB_INLINE void tb_rules(TbTile tile, float *out, TbEnvs envs, const float *last, int64_t *fault, uint64_t step,
                        char *staging) {
    const auto write = [=](int r, bool *row) {
        const char *env = tb_env_seen(tile, envs, r, last);
        row[0] = !tb_env_acts(env, tb_agent_of_lane(tile, r));
        if (!tb_env_legal(env, tb_agent_of_lane(tile, r), !row[0], row + 1) && !last)
            tb_record_fault(fault, step, tile.first + r, TB_FAULT_NO_ACTION);
    };
    const auto read = [=](int r, bool set) { return r < tile.valid && !set ? 1.0f : 0.0f; };
    tb_stage<bool>(tile, out, staging, TB_ENV_RULE_PITCH, TB_ENV_RULE_COUNT, write, read);
}
#endif

#endif
