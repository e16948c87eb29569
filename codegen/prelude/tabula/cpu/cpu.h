/* The primitives of <tabula/tile.h> on a CPU. One thread runs a task, and a tile's lanes are those of its
 * vectors, so a value of one feature fills them as well as a value of a thousand. */
#ifndef TABULA_CPU_CPU_H
#define TABULA_CPU_CPU_H

#include <tabula/portable.h>
#include <tabula/program.h>

#define TB_ELEMENTS(f, begin, end) for (int f = (begin); f < (end); f++)
#define TB_RUNS(f, begin, end) for (int f = (begin); f < (end); f += TB_LANES)
#define TB_RUN(buffer, f) (*(TbVec *)&(buffer)[f])
#define TB_CELLS(f, features) TB_ELEMENTS(f, 0, features) for (int r = 0; r < LANES; r += TB_LANES)
#define TB_CELL(buffer, f) (*(TbVec *)&(buffer)[tb_cell(LANES, f, r)])
#define TB_FOLDED_CELL(buffer, f) (*(TbVec *)&(buffer)[tb_cell(TB_WIDTH, f, r % TB_WIDTH)])
#define TB_LANE_FEATURES(f, count) TB_ELEMENTS(f, 0, count)

/* A tile's lanes are a multiple of TB_WIDTH, which is a cache line. Its features are an odd number of lines apart, or
 * a strip of them would crowd into a few sets of the cache. */
enum { TB_WIDTH = 16 };
#define tb_pitch(lanes) ((lanes) | TB_WIDTH)
#define tb_cell(lanes, f, r) ((f)*tb_pitch(lanes) + (r))

#include <tabula/cpu/weight_grad.h>

#include <tabula/cpu/bytes.h>
#include <tabula/cpu/shuffle.h>
#include <tabula/cpu/tables.h>
#include <tabula/cpu/windows.h>

#define TB_KERNEL(name, threads) void name(char *arena, char *memory, int task, TbLoops loops)
#define TB_KERNEL_BEGIN(threads)  \
    enum { THREADS = (threads) }; \
    const TbFloatMode callers_mode = tb_flushing_mode()
#define TB_KERNEL_END() tb_restore_mode(callers_mode)
#define TB_TASK_MEMORY(shared_bytes, workspace_offset, workspace_bytes) \
    char *const shared = memory, *const workspace = shared + (shared_bytes)

#define tb_barrier() (void)0

/* In a scan a vector's lanes are features. Those past the last feature repeat it. */
#define TB_SCANS(f, features) \
    for (int first_feature = 0, feature_count = (features); first_feature < feature_count; first_feature += TB_LANES)
#define TB_FEATURE_LANES(statement)                                                                              \
    TB_UNROLLED                                                                                                  \
    for (int lane = 0; lane < TB_LANES; lane++) {                                                                \
        const int f __attribute__((unused)) =                                                                    \
            feature_count % TB_LANES ? tb_least(first_feature + lane, feature_count - 1) : first_feature + lane; \
        statement;                                                                                               \
    }
#define TB_BY_FEATURE(number)                    \
    ({                                           \
        TbVec lanes = {0};                       \
        TB_FEATURE_LANES(lanes[lane] = (number)) \
        lanes;                                   \
    })
#define TB_SET_FEATURE(place, v) TB_FEATURE_LANES((place) = (v)[lane])
typedef TbVec TbQuad[4];
#define TB_READ_QUAD(quad, buffer, feature, varies)                          \
    TbQuad quad;                                                             \
    {                                                                        \
        const float *from[TB_LANES];                                         \
        TB_FEATURE_LANES(from[lane] = (buffer) + tb_cell(LANES, feature, r)) \
        if (varies)                                                          \
            tb_load_transposed(quad, from);                                  \
        else                                                                 \
            TB_IN_ORDER(step, 4, 1, 1) quad[step] = tb_splat(from[0][step]); \
    }
#define TB_WRITE_QUAD(buffer, quad)                                  \
    {                                                                \
        float *to[TB_LANES];                                         \
        TB_FEATURE_LANES(to[lane] = (buffer) + tb_cell(LANES, f, r)) \
        tb_store_transposed(to, quad);                               \
    }

/* Copies between a tile's lanes from r on, as many as a vector has, and their rows of an array. */
TB_INLINE void tb_copy_lanes(TbTile tile, float *cells, float *array, const float *sample_indices, int r, int features,
                             int pitch, int t, int steps, bool reads) {
    int valid = tb_least(TB_LANES, tile.valid - r), whole = valid == TB_LANES ? features / 4 * 4 : 0;
    float *rows[TB_LANES] = {0};
    for (int lane = 0; lane < valid; lane++)
        rows[lane] = array + tb_array_offset(tile, sample_indices, r + lane, pitch, t, steps);
    for (int f = 0; f < whole; f += 4) {
        float *quads[TB_LANES];
        TbVec transposed[4];
        TB_EACH(lane, TB_LANES) quads[lane] = rows[lane] + f;
        if (reads) tb_load_transposed(transposed, (const float *const *)quads);
        TB_EACH(i, 4) {
            TbVec *cell = (TbVec *)(cells + tb_cell(tile.lanes, f + i, r));
            if (reads)
                *cell = transposed[i];
            else
                transposed[i] = *cell;
        }
        if (!reads) tb_store_transposed(quads, transposed);
    }
    for (int f = whole; f < features; f++) {
        float *cell = cells + tb_cell(tile.lanes, f, r);
        if (reads && valid < TB_LANES) *(TbVec *)cell = tb_splat(0);
        for (int lane = 0; lane < valid; lane++) {
            if (reads)
                cell[lane] = rows[lane][f];
            else
                rows[lane][f] = cell[lane];
        }
    }
}

/* Asks the cache for the rows of some lanes. A minibatch's are far apart, and seldom near the core. */
TB_OUTLINED void tb_fetch_lanes(TbTile tile, const float *array, const float *sample_indices, int first, int count,
                                int features, int pitch, int t, int steps) {
    const bool in_one_run = tile.along == TB_ALONG_TIME && features == pitch;
    count = tb_least(count, tile.valid - first);
    for (int r = first; r < first + count; r += in_one_run ? count : 1) {
        const float *row = array + tb_array_offset(tile, sample_indices, r, pitch, t, steps);
        for (int f = 0; f < (in_one_run ? count : 1) * features; f += TB_WIDTH) __builtin_prefetch(row + f);
    }
}

TB_OUTLINED void tb_read(TbTile tile, float *out, float *array, const float *sample_indices, int features, int pitch,
                         int t, int steps) {
    const float *row = array + tb_array_offset(tile, sample_indices, 0, pitch, t, steps);
    if (tile.along == TB_ALONG_TIME && steps == 1) {
        TB_ELEMENTS(f, 0, features)
        TB_RUNS(r, 0, tile.lanes) TB_RUN(out, tb_cell(tile.lanes, f, r)) = tb_i32((int)tb_exact_to_bitsf(row[f]));
    } else if (tile.along == TB_ALONG_TIME && pitch == 1) {
        int whole = tile.valid / TB_LANES * TB_LANES;
        TB_RUNS(r, 0, whole) TB_RUN(out, r) = TB_RUN(row, r);
        TB_ELEMENTS(r, whole, tile.lanes) out[r] = r < tile.valid ? row[r] : 0;
    } else if (tile.along == TB_ALONG_TIME && features < 4) {
        TB_ELEMENTS(f, 0, features)
        TB_ELEMENTS(r, 0, tile.lanes) out[tb_cell(tile.lanes, f, r)] = r < tile.valid ? row[r * pitch + f] : 0;
    } else {
        TB_RUNS(r, 0, tile.lanes) {
            if (features >= TB_WIDTH)
                tb_fetch_lanes(tile, array, sample_indices, r ? r + TB_LANES : 0, r ? TB_LANES : 2 * TB_LANES, features,
                               pitch, t, steps);
            tb_copy_lanes(tile, out, array, sample_indices, r, features, pitch, t, steps, true);
        }
    }
}

TB_OUTLINED void tb_write(TbTile tile, float *array, float *in, int features, int pitch, int t, int steps) {
    TB_RUNS(r, 0, tile.valid) tb_copy_lanes(tile, in, array, TB_NONE, r, features, pitch, t, steps, false);
}

TB_OUTLINED void tb_permute_rows(TbTile tile, float *out, TbSampler sampler, TbPart part) {
    if (tile.along == TB_ALONG_TIME) {
        const float row =
            tb_drawn_strip(tile.first / TB_DRAWN_ROWS * TB_DRAWN_ROWS, sampler, part)[tile.first % TB_DRAWN_ROWS];
        TB_ELEMENTS(r, 0, tile.lanes) out[r] = row;
        return;
    }
    TB_ROLLED
    for (int r = 0; r < tile.lanes; r += TB_DRAWN_ROWS)
        __builtin_memcpy(out + r, tb_drawn_strip(tile.first + r, sampler, part), sizeof(float) * TB_DRAWN_ROWS);
}

TB_OUTLINED void tb_lookup(TbTile tile, float *out, const float *indices, const float *table, int m, int k, int n) {
    for (int i = 0; i < m; i++)
        for (int r = 0; r < tile.lanes; r++) {
            ptrdiff_t row = tb_table_row(indices[tb_cell(tile.lanes, i, r)], k);
            for (int j = 0; j < n; j++) out[tb_cell(tile.lanes, i * n + j, r)] = row < 0 ? 0 : table[row * n + j];
        }
}

TB_OUTLINED void tb_scatter_add(TbTile tile, float *part, bool *begun, const float *indices, const float *in, int m,
                                int k, int n, int steps) {
    if (!*begun) __builtin_memset(part, 0, sizeof *part * m * n);
    *begun = true;
    ptrdiff_t pitch = tb_pitch(tile.lanes);
    for (int slab = 0; slab < steps * k; slab++, indices += pitch, in += n * pitch)
        for (int r = 0; r < tile.valid; r++) {
            ptrdiff_t row = tb_table_row(indices[r], m);
            for (int j = 0; j < n && row >= 0; j++) part[row * n + j] += in[j * pitch + r];
        }
}

/* For sums to which every strip of a tile has added, by TB_FOLDED_CELL. */
TB_INLINE TbTile tb_strip_of(TbTile tile) {
    tile.lanes = tile.valid = TB_WIDTH;
    return tile;
}

/* Of whole strips, as four sums side by side. */
TB_INLINE float tb_sum_strips(const float *cells, int count) {
    typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));
    Quad total = {0};
    for (const Quad *quads = (const Quad *)cells; quads < (const Quad *)(cells + count); quads += TB_WIDTH / 4)
        total += (quads[0] + quads[1]) + (quads[2] + quads[3]);
    return (total[0] + total[1]) + (total[2] + total[3]);
}

/* No order of its sums depends on the width of a vector. A tile that ends within a strip is taken a lane at a time. */
TB_OUTLINED void tb_batch_reduce(TbTile tile, float *part, const float *in, int features, TbReduction how) {
    if (how == TB_SUM && tile.valid % TB_WIDTH == 0) {
        TB_ELEMENTS(f, 0, features) {
            const float total = tb_sum_strips(in + tb_cell(tile.lanes, f, 0), tile.valid);
            part[f] = tile.opens_task ? total : part[f] + total;
        }
        return;
    }
    const int whole = features / TB_LANES * TB_LANES;
    TB_RUNS(f, 0, whole) {
        TbVec total = {0}, quad[4];
        for (int r = 0; r < tile.valid; r += 4) {
            const float *from[TB_LANES];
            TB_EACH(lane, TB_LANES) from[lane] = in + tb_cell(tile.lanes, f + lane, r);
            tb_load_transposed(quad, from);
            TB_EACH(i, 4)
                if (r + i < tile.valid) total = r + i ? tb_reduce_lanes(total, quad[i], how) : quad[i];
        }
        TB_RUN(part, f) = tile.opens_task ? total : tb_reduce_lanes(TB_RUN(part, f), total, how);
    }
    TB_ELEMENTS(f, whole, features) {
        float total = in[tb_cell(tile.lanes, f, 0)];
        for (int r = 1; r < tile.valid; r++) total = tb_reduce_pair(total, in[tb_cell(tile.lanes, f, r)], how);
        part[f] = tile.opens_task ? total : tb_reduce_pair(part[f], total, how);
    }
}

/* Parts are far apart, so each visit to one takes several cache lines. */
enum { TB_COMBINED = 8 };

/* The parts are halved for as long as their number is even, so a rank that has an equal range of them has a subtree.
 * A leaf is summed in order, and pending[i] holds a finished subtree of 2^i leaves. */
TB_INLINE void tb_combine_runs(int runs, TbVec *out, const float *parts, int count, int stride, TbReduction how) {
    TbVec pending[32][TB_COMBINED], total[TB_COMBINED] = {0};
    const int leaves = count & -count, each = count / leaves;
    for (int leaf = 0, level; leaf < leaves; leaf++) {
        TB_EACH(i, runs) total[i] = ((const TbVec *)parts)[i];
        parts += stride;
        for (int part = 1; part < each; part++, parts += stride)
            TB_EACH(i, runs) total[i] = tb_reduce_lanes(total[i], ((const TbVec *)parts)[i], how);
        for (level = 0; leaf >> level & 1; level++)
            TB_EACH(i, runs) total[i] = tb_reduce_lanes(pending[level][i], total[i], how);
        TB_EACH(i, runs) pending[level][i] = total[i];
    }
    TB_EACH(i, runs) out[i] = total[i];
}

TB_OUTLINED void tb_combine(float *out, const float *parts, int begin, int end, int count, int stride,
                            TbReduction how) {
    for (; begin + TB_COMBINED * TB_LANES <= end; begin += TB_COMBINED * TB_LANES)
        tb_combine_runs(TB_COMBINED, &TB_RUN(out, begin), parts + begin, count, stride, how);
    TB_RUNS(f, begin, end) tb_combine_runs(1, &TB_RUN(out, f), parts + f, count, stride, how);
}

#include <tabula/partial_sums.h>

TB_INLINE TbVec tb_below(int f, int size, TbVec v, float otherwise) {
    if (size % TB_LANES == 0) return v;
    return tb_blend(tb_count_from(f) < (float)size, v, tb_splat(otherwise));
}

TB_INLINE void tb_total(float *out, TbVec v, TbReduction how) {
    float total = v[0];
    for (int i = 1; i < TB_LANES; i++) total = tb_reduce_pair(total, v[i], how);
    *out = total;
}

#include <tabula/picks.h>

#endif
