/* The primitives of generated kernels. <tabula/cpu/cpu.h> and <tabula/cuda/cuda.h> each supply all that is listed here,
 * and this file holds what they share. Every thread of a task calls a primitive, and a barrier follows before its
 * result is read.
 *
 * Kernels    TB_KERNEL(name, threads), TB_KERNEL_BEGIN(threads), TB_KERNEL_END(), tb_barrier()
 *            TB_TASK_MEMORY(shared_bytes, workspace_offset, workspace_bytes) declares `shared` and `workspace`
 * Values     TbVec, with + - * / and tb_NAME for each map of the IR; tb_splat(x); tb_first(v), its first lane;
 *            tb_count_from(i), which is i, i + 1... across its lanes; tb_random(seed, stream, start, t, row, element)
 * Loops      TB_CELLS(f, features) over a tile, in which TB_CELL(buffer, feature) is at lane r
 *            tb_cell(lanes, f, r), a float's index; tb_before(r, end, v, otherwise) is v in the lanes before `end`
 *            TB_RUNS(f, begin, end) over a tensor, with TB_RUN(buffer, f); it may run into the padding after `end`
 *            TB_ELEMENTS(f, begin, end), one element at a time; TB_LANE_FEATURES(f, count), all in one thread
 * Scans      TB_SCANS(f, features), in which TB_BY_FEATURE(number) and TB_SET_FEATURE(place, v) may depend on f
 *            TB_READ_QUAD(quad, buffer, feature, varies) declares a TbQuad, the four values from lane r on, and
 *            TB_WRITE_QUAD(buffer, quad) stores one at feature f
 * Tiles      tb_read(tile, out, array, sample_indices, features, pitch, t, steps)   its own rows for TB_NONE
 *            tb_write(tile, array, in, features, pitch, t, steps)           <tabula/cuda/bf16.h> has both for bf16
 *            tb_read_bytes and tb_write_bytes do the same for an array of bytes, whose pitch still counts words
 *            tb_matmul(tile, out, in, packed, m, k, n, where)   [m][n][lanes] = [m][k][lanes] times packed [k][n]
 *            tb_weight_grad(tile, part, a, b, m, k, n, steps)      [m][n] += [steps][k][m][lanes] times the like with n
 *            TB_SUMS(sums, part, m, n), tb_accumulate(tile, sums, a, b, m, k, n), tb_flush(tile, part, sums, m, n)
 *                                                               the same, a step at a time, in registers if it can
 *            tb_matmul_windows, tb_weight_grad_windows and tb_accumulate_windows take a TbWindows after the first
 *            operand, as does tb_reduce_windows(tile, out, in, windows, choices, result): see <tabula/windows.h>
 *            <tabula/picks.h> builds on these for indexed reads along an axis, with rows and without
 *            tb_lookup(tile, out, indices, table, m, k, n)      [m][n][lanes] = the rows of [k][n] at [m][lanes]
 *            tb_scatter_add(tile, part, begun, indices, in, m, k, n, steps)   rows [steps][k][lanes] of [m][n] += `in`
 *            tb_batch_reduce(tile, part, in, features, how)     over the valid lanes, into the task's part
 *            tb_read_past(tile, tape, array, sample_indices, steps, features, pitch, tape_pitch)   one row, transposed
 *            tb_prefix_sum(tile, out, in, m, k, n, reversed)    along the k of [m][k][n][lanes]
 *            <tabula/agents.h> has the reductions over an environment's agents
 *            A bf16 plan also has those of <tabula/cuda/gradient.h> and <tabula/cuda/fragment.h>
 * Tables     tb_take(tile, out, table, indices, features, entries, storage), and tb_put(tile, table, in, indices...)
 *            tb_to_i32(v), tb_from_i32(v), and tb_random_i32, which takes a count for an element. See <tabula/tables.h>
 * Parameters tb_pack(packed, matrix, begin, end, k, n, transposed)  columns begin to end of a [k][n] matrix
 *            tb_product(out, a, b, begin, end, m, k, n, a_transposed, b_transposed)   rows begin to end
 *            A GPU has those of <tabula/cuda/product.h> and <tabula/cuda/batches.h> in place of it and of runs
 *            tb_combine(out, parts, begin, end, count, stride, how) over `count` parts, in a fixed order
 *            <tabula/partial_sums.h> builds on it for sums that ranks share
 *            tb_below(f, size, v, otherwise) masks a run's lanes, and tb_total(out, v, how) reduces a task's runs
 *
 * A tile may have fewer rows or steps than lanes. The other lanes hold arbitrary numbers, which never
 * reach an array, a sum or an environment. */
#ifndef TABULA_TILE_H
#define TABULA_TILE_H

#include <tabula/draws.h>
#include <tabula/routines.h>

#define TB_NONE ((const float *)0)
#define TB_INFINITY tb_exact_from_bitsf(0x7f800000u)
#define TB_NAN tb_exact_from_bitsf(0x7fc00000u)

/* A loop with a small constant count, unrolled. */
#define TB_EACH(i, count) TB_UNROLLED for (int i = 0; i < (count); i++)

typedef enum { TB_SUM, TB_LARGEST } TbReduction;

typedef enum { TB_ALONG_ROWS, TB_ALONG_TIME } TbLanes;

/* Where a matmul's weights are. Only a GPU in bf16 fetches them, with tb_fetch(copy, packed, bytes), and only a CPU in
 * fp32 can read a matrix that is not packed. */
typedef enum { TB_IN_PLACE, TB_FETCHED, TB_FETCHED_TRANSPOSED, TB_UNPACKED, TB_UNPACKED_TRANSPOSED } TbWeights;

typedef struct {
    int lanes, threads;
    TbLanes along;
    int first;       /* row */
    int valid;       /* lanes */
    bool opens_task; /* its sums replace the task's part, and later tiles add to it */
} TbTile;

TB_INLINE int tb_least(int a, int b) { return a < b ? a : b; }

/* The row of a table that a number names, or -1. */
TB_INLINE int tb_table_row(float index, int rows) {
    return index >= 0 && index < (float)rows && (float)(int)index == index ? (int)index : -1;
}

TB_INLINE TbTile tb_row_tile(int lanes, int threads, int first, int domain_rows, bool opens_task) {
    int valid = domain_rows % lanes ? tb_least(lanes, domain_rows - first) : lanes;
    TbTile tile = {lanes, threads, TB_ALONG_ROWS, first, valid, opens_task};
    return tile;
}

/* Tiles of `rows` rows begin anew with each `range` of rows. Fewer rows than lanes make it hold whole environments. */
TB_INLINE TbTile tb_short_tile(int lanes, int threads, int index, int rows, int range, bool opens_task) {
    int tiles = (range + rows - 1) / rows, within = index % tiles * rows;
    TbTile tile = {lanes,     threads, TB_ALONG_ROWS, index / tiles * range + within, tb_least(rows, range - within),
                   opens_task};
    return tile;
}

/* Its task sums over all its segments before it writes its parts. */
TB_INLINE TbTile tb_segment_tile(int lanes, int threads, int row, bool opens_task) {
    TbTile tile = {lanes, threads, TB_ALONG_TIME, row, lanes, opens_task};
    return tile;
}

/* A chunk of a segment that has so many steps left. */
TB_INLINE TbTile tb_chunk(TbTile segment, int steps) {
    segment.valid = tb_least(segment.lanes, steps);
    return segment;
}

/* Goes through 0, stride... up to `count`, backwards if `direction` is negative. */
#define TB_IN_ORDER(i, count, stride, direction) \
    TB_UNROLLED_BY_4                             \
    for (int i = (direction) > 0 ? 0 : (count) - (stride); (unsigned)i < (count); i += (direction) * (stride))

/* Rounded down. A divisor of 0 gives 0. */
TB_INLINE int64_t tb_quotient(int64_t a, int64_t b) {
    if (b == 0 || b == -1) return (int64_t)((uint64_t)a * (uint64_t)b);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

TB_INLINE float tb_reduce_pair(float a, float b, TbReduction how) { return how == TB_SUM ? a + b : a > b ? a : b; }

TB_INLINE bool tb_any(TbTile tile, const float *flags) {
    bool any = false;
    for (int r = 0; r < tile.valid; r++) any |= flags[r] != 0;
    return any;
}

TB_INLINE int tb_row_of_lane(TbTile tile, int r) { return tile.first + (tile.along == TB_ALONG_ROWS ? r : 0); }

/* Where lane r of the tile is in an array, when the tile is at step t. */
TB_INLINE size_t tb_array_offset(TbTile tile, const float *sample_indices, int r, int pitch, int t, int steps) {
    int row = sample_indices ? (int)sample_indices[r] : tb_row_of_lane(tile, r);
    return ((size_t)row * steps + t + (tile.along == TB_ALONG_TIME && steps > 1 ? r : 0)) * pitch;
}

TB_INLINE void tb_first_lanes(TbTile tile, float *out, const float *in, int features) {
    TB_ELEMENTS(f, 0, features) out[f] = in[tb_cell(tile.lanes, f, 0)];
}

TB_INLINE void tb_read_past(TbTile tile, float *tape, const float *array, const float *sample_indices, int steps,
                            int features, int pitch, int tape_pitch) {
    const float *row = array + tb_array_offset(tile, sample_indices, 0, pitch, 0, 1);
    TB_ELEMENTS(f, 0, features) {
        TB_UNROLLED_BY_4
        for (int step = 0; step < steps; step++) tape[f * tape_pitch + step] = row[step * features + f];
    }
}

TB_INLINE void tb_scatter(TbTile tile, float *array, const float *in, const float *rows, int features, int pitch, int t,
                          int steps) {
    TB_ELEMENTS(i, 0, tile.valid * features) {
        int r = i / features, f = i % features;
        if (rows[r] >= 0) array[tb_array_offset(tile, rows, r, pitch, t, steps) + f] = in[tb_cell(tile.lanes, f, r)];
    }
}

/* It takes the fields of a TbSampler and of a TbPart. A CPU mostly has <tabula/cpu/shuffle.h> instead. */
TB_INLINE void tb_shuffle(TbTile tile, float *out, const float *priorities, uint64_t seed, uint32_t stream,
                          uint64_t count, int64_t minibatch, int taken, int population, int slots, int filled,
                          TbSeating seating, int run, int parts, int part, TbSampleFact fact) {
    const TbSampler sampler = {priorities, seed, stream, count, minibatch, taken, population, slots, filled, seating};
    const TbPart which = {run, parts, part};
    TB_ELEMENTS(r, 0, tile.lanes) {
        int row = tb_row_of_lane(tile, tb_least(r, tile.valid - 1));
        out[r] = tb_sample(sampler, tb_row_in_whole(which, row), fact);
    }
}

#include <tabula/agents.h>

#endif
