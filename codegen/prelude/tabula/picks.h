/* Indexed reads along a feature axis, and their gradients, on any device. Values are [m][k][n], and their indices are
 * [m][picks][n]. A number that names no place along k reads 0, and adds nothing. */
#ifndef TABULA_PICKS_H
#define TABULA_PICKS_H

/* The element of the values that `index` names, when it is element f of the indices; or -1. */
TB_INLINE int tb_picked(float index, int f, int k, int n, int picks) {
    const int place = tb_table_row(index, k);
    return place < 0 ? -1 : (f / n / picks * k + place) * n + f % n;
}

TB_INLINE void tb_pick(TbTile tile, float *out, const float *indices, const float *in, int m, int k, int n, int picks) {
    TB_ELEMENTS(job, 0, m * picks * n * tile.lanes) {
        const int f = job / tile.lanes, r = job % tile.lanes;
        const int from = r < tile.valid ? tb_picked(indices[tb_cell(tile.lanes, f, r)], f, k, n, picks) : -1;
        out[tb_cell(tile.lanes, f, r)] = from < 0 ? 0.0f : in[tb_cell(tile.lanes, from, r)];
    }
}

/* One thread adds all the picks of a line along k, in their order. */
TB_INLINE void tb_unpick(TbTile tile, float *out, const float *indices, const float *in, int m, int k, int n,
                         int picks) {
    TB_ELEMENTS(job, 0, m * k * n * tile.lanes) out[tb_cell(tile.lanes, job / tile.lanes, job % tile.lanes)] = 0;
    tb_barrier();
    TB_ELEMENTS(job, 0, m * n * tile.lanes) {
        const int line = job / tile.lanes, r = job % tile.lanes;
        TB_ROLLED
        for (int pick = 0; pick < picks && r < tile.valid; pick++) {
            const int f = (line / n * picks + pick) * n + line % n;
            const int to = tb_picked(indices[tb_cell(tile.lanes, f, r)], f, k, n, picks);
            if (to >= 0) out[tb_cell(tile.lanes, to, r)] += in[tb_cell(tile.lanes, f, r)];
        }
    }
}

/* Without rows: elements `begin` to `end` of the result. */
TB_INLINE void tb_pick_tensor(float *out, const float *indices, const float *in, int begin, int end, int k, int n,
                              int picks) {
    TB_ELEMENTS(f, begin, end) {
        const int from = tb_picked(indices[f], f, k, n, picks);
        out[f] = from < 0 ? 0.0f : in[from];
    }
}

/* One task does all of it. */
TB_INLINE void tb_unpick_tensor(float *out, const float *indices, const float *in, int m, int k, int n, int picks) {
    TB_ELEMENTS(f, 0, m * k * n) out[f] = 0;
    tb_barrier();
    TB_ELEMENTS(line, 0, m * n) {
        TB_ROLLED
        for (int pick = 0; pick < picks; pick++) {
            const int f = (line / n * picks + pick) * n + line % n, to = tb_picked(indices[f], f, k, n, picks);
            if (to >= 0) out[to] += in[f];
        }
    }
}

#endif
