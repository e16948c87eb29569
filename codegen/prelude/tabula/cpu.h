/* The primitives of <tabula/tile.h> on a CPU. One thread runs a task, and a tile's 16 rows are the lanes of its
 * vectors, so a value of one feature fills them as well as a value of a thousand. */
#ifndef TABULA_CPU_H
#define TABULA_CPU_H

#include <tabula/program.h>

#define TB_ELEMENTS(f, begin, end) for (int f = (begin); f < (end); f++)
#define TB_RUNS(f, begin, end) for (int f = (begin); f < (end); f += TB_LANES)
#define TB_RUN(buffer, f) (*(TbVec *)&(buffer)[f])
#define TB_CELLS(f, features) TB_ELEMENTS(f, 0, features) for (int r = 0; r < LANES; r += TB_LANES)
#define TB_CELL(buffer, f) (*(TbVec *)&(buffer)[(f)*LANES + r])
#define TB_QUAD(buffer, f) (*(TbQuad *)&(buffer)[(f)*LANES + r])
#define TB_LANE_FEATURES(f, count) TB_ELEMENTS(f, 0, count)

static inline int tb_cell(int lanes, int f, int r) { return f * lanes + r; }

#include <tabula/cpu_matmul.h>

#define TB_KERNEL(name, threads) void name(char *arena, char *workspace, int task, TbLoops loops)
#define TB_KERNEL_BEGIN(threads)  \
    enum { THREADS = (threads) }; \
    const TbFloatMode callers_mode = tb_flushing_mode()
#define TB_KERNEL_END() tb_restore_mode(callers_mode)
#define TB_TASK_MEMORY(fast_bytes, slow_offset, slow_bytes) \
    char *const fast = workspace, *const slow = fast + (fast_bytes)

TB_INLINE void tb_barrier(void) {}

/* Copies between a tile and the rows that begin at `offsets` in an array, turning blocks of four by four. */
TB_INLINE void tb_turn_rows(TbTile tile, float *cells, float *array, const size_t *offsets, int features, bool reads) {
    int whole = features / 4 * 4, r = 0;
    for (; r + 4 <= tile.valid; r += 4) {
        for (int f = 0; f < whole; f += 4) {
            float *in_tile[4], *in_array[4];
            TB_UNROLLED
            for (int i = 0; i < 4; i++) {
                in_tile[i] = cells + (ptrdiff_t)(f + i) * TB_WIDTH + r;
                in_array[i] = array + offsets[r + i] + f;
            }
            tb_transpose_quads(reads ? in_tile : in_array, (const float *const *)(reads ? in_array : in_tile));
        }
    }
    for (int row = whole == features ? r : 0; row < tile.valid; row++)
        for (int f = row < r ? whole : 0; f < features; f++) {
            if (reads)
                cells[f * TB_WIDTH + row] = array[offsets[row] + f];
            else
                array[offsets[row] + f] = cells[f * TB_WIDTH + row];
        }
}

TB_OUTLINED void tb_read(TbTile tile, float *out, float *array, const float *picks, int features, int pitch, int t,
                         int steps) {
    if (features == 1) {
        for (int r = 0; r < TB_WIDTH; r++)
            out[r] = r < tile.valid ? array[tb_array_offset(tile, picks, r, 1, t, steps)] : 0;
        return;
    }
    size_t offsets[TB_WIDTH] = {0};
    for (int r = 0; r < tile.valid; r++) offsets[r] = tb_array_offset(tile, picks, r, pitch, t, steps);
    tb_turn_rows(tile, out, array, offsets, features, true);
    for (int r = tile.valid; r < TB_WIDTH; r++)
        for (int f = 0; f < features; f++) out[f * TB_WIDTH + r] = 0;
}

TB_OUTLINED void tb_write(TbTile tile, float *array, float *in, int features, int pitch, int t, int steps) {
    size_t offsets[TB_WIDTH] = {0};
    for (int r = 0; r < tile.valid; r++) offsets[r] = tb_array_offset(tile, TB_NONE, r, pitch, t, steps);
    tb_turn_rows(tile, in, array, offsets, features, false);
}

TB_INLINE TbVec tb_reduce_lanes(TbVec a, TbVec b, TbReduction how) {
    if (how == TB_SUM) return a + b;
    return tb_max(a, b);
}

/* A binary tree over the parts: pending[i] holds a finished subtree of 2^i of them. A thread or a rank that owns a
 * subtree would therefore get the same bits. */
TB_OUTLINED void tb_combine(float *out, const float *parts, int begin, int end, int count, int stride,
                            TbReduction how) {
    TB_RUNS(f, begin, end) {
        TbVec pending[32], total = tb_splat(0);
        int level = 0;
        for (int part = 0; part < count; part++) {
            total = TB_RUN(parts, (size_t)part * stride + f);
            for (level = 0; part >> level & 1; level++) total = tb_reduce_lanes(pending[level], total, how);
            pending[level] = total;
        }
        while (count >> ++level)
            if (count >> level & 1) total = tb_reduce_lanes(pending[level], total, how);
        TB_RUN(out, f) = total;
    }
}

TB_INLINE TbVec tb_below(int f, int size, TbVec v, float otherwise) {
    if (size % TB_LANES == 0) return v;
    return tb_blend(tb_count_from(f) < (float)size, v, tb_splat(otherwise));
}

TB_INLINE void tb_total(float *out, TbVec v, TbReduction how) {
    float total = v[0];
    for (int i = 1; i < TB_LANES; i++) total = tb_reduce_pair(total, v[i], how);
    *out = total;
}

#endif
