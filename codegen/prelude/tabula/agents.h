/* Reductions over the agents of an environment, on any device. An environment has `agents` rows, which lie `apart`, and
 * each of them gets the result. One thread takes their values in the order of their seats. */
#ifndef TABULA_AGENTS_H
#define TABULA_AGENTS_H

/* The tile holds whole environments from its first lane on. Any lanes that are left over get zeros. */
TB_INLINE void tb_agent_reduce(TbTile tile, float *out, const float *in, int features, int agents, int apart,
                               TbReduction how) {
    const int span = agents * apart, whole = tile.lanes / span * span, lines = whole / agents;
    TB_ELEMENTS(job, 0, features * lines) {
        const int f = job / lines, first = job % lines / apart * span + job % lines % apart;
        float total = in[tb_cell(tile.lanes, f, first)];
        for (int seat = 1; seat < agents; seat++)
            total = tb_reduce_pair(total, in[tb_cell(tile.lanes, f, first + seat * apart)], how);
        for (int seat = 0; seat < agents; seat++) out[tb_cell(tile.lanes, f, first + seat * apart)] = total;
    }
    TB_ELEMENTS(job, 0, features * (tile.lanes - whole))
    out[tb_cell(tile.lanes, job % features, whole + job / features)] = 0;
}

/* For environments that span tiles, from an array that an earlier kernel wrote. It reads one seat in `every`. An
 * environment's first lane in the tile works for its others. */
TB_INLINE void tb_agent_reduce_array(TbTile tile, float *out, const float *array, int features, int pitch, int t,
                                     int steps, int agents, int apart, int every, TbReduction how) {
    const int span = agents * apart;
    TB_ELEMENTS(job, 0, tile.lanes * features) {
        const int r = job / features, f = job % features, within = (tile.first + r) % span;
        if (r >= tile.valid) out[tb_cell(tile.lanes, f, r)] = 0;
        if (r >= tile.valid || (r >= apart && within >= apart)) continue;
        const size_t row = (size_t)steps * pitch;
        const float *first = array + (tile.first + r - within + within % apart) * row + (size_t)t * pitch + f;
        float total = *first;
        TB_UNROLLED_BY_4
        for (int seat = every; seat < agents; seat += every)
            total = tb_reduce_pair(total, first[row * seat * apart], how);
        TB_ROLLED
        for (int lane = r; lane < tb_least(tile.valid, r + span - within); lane += apart)
            out[tb_cell(tile.lanes, f, lane)] = total;
    }
}

#endif
