/* Values in registers. A value is an array of slots in each thread, and a layout says which lane and feature each is.
 *
 * A tile's lanes fall into groups of CHUNK: the steps of one segment, or neighbouring rows at one step. A thread has a
 * run of a group's lanes, for each of its columns. Every primitive takes `at`, the thread's place in its layout. */
#ifndef TABULA_CUDA_FRAGMENT_H
#define TABULA_CUDA_FRAGMENT_H

#include <tabula/cuda/activations.h>
#include <tabula/cuda/bf16.h>

/* Read anew, like tb_thread, so that it takes no register through the kernel. */
TB_INLINE int tb_block_index(void) {
    int block;
    asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(block));
    return block;
}

/* RAGGED says that some tile has fewer rows than it has room for. None has a sample beyond the first FILLED lanes. */
template <int WARPS_, int GROUPS_, int CHUNK_, int STEPS_, TbLanes ALONG, bool RAGGED, int FILLED = GROUPS_ *CHUNK_>
struct TbBlock {
    static constexpr int WARPS = WARPS_, THREADS = 32 * WARPS, GROUPS = GROUPS_, CHUNK = CHUNK_, STEPS = STEPS_;
    static constexpr int LANES = GROUPS * CHUNK, ROWS = ALONG == TB_ALONG_TIME ? GROUPS : LANES;
    static constexpr bool ALONG_TIME = ALONG == TB_ALONG_TIME, HALF_EMPTY = FILLED <= 8;

    int first, rows, t;
    unsigned thread;

    __device__ __forceinline__ TbBlock(TbTile tile, int t)
        : first(tile.first), rows(tile.valid), t(t), thread(tb_thread(THREADS)) {}

    /* Of a lane: its row within the tile, its step, and whether there is such a sample. */
    __device__ __forceinline__ int row(unsigned lane) const { return ROWS == 1 ? 0 : ALONG_TIME ? lane / CHUNK : lane; }
    __device__ __forceinline__ int step(unsigned lane) const { return ALONG_TIME ? t + lane % CHUNK : t; }
    __device__ __forceinline__ bool has_step(unsigned lane) const {
        return !ALONG_TIME || STEPS % CHUNK == 0 || step(lane) < STEPS;
    }
    __device__ __forceinline__ bool valid(unsigned lane) const {
        return (FILLED == LANES || lane < FILLED) && has_step(lane) && (!RAGGED || row(lane) < rows);
    }

    /* A tensor core gives a thread every eighth line of an operand. Along time those must be neighbouring steps, so
     * lines are lanes in another order. */
    static __device__ __forceinline__ unsigned lane_of_line(unsigned line) {
        return ALONG_TIME ? line / CHUNK * CHUNK + line % 8 * (CHUNK / 8) + line % CHUNK / 8 : line;
    }
    static __device__ __forceinline__ unsigned line_of_lane(unsigned lane) {
        return ALONG_TIME ? lane / CHUNK * CHUNK + lane % (CHUNK / 8) * 8 + lane % CHUNK / (CHUNK / 8) : lane;
    }
};

/* A narrow value is an array for each feature, in the first threads of the block. One warp has a whole segment. */
template <typename Block> struct TbByLane : Block {
    static constexpr int RUN = Block::ALONG_TIME && Block::CHUNK > 32 ? Block::CHUNK / 32 : 1;
    static constexpr int COLUMNS = 1, SLOTS = RUN, SLICE_WIDTH = 1, OWN = 1, OWNERS = Block::LANES / RUN;
    static constexpr int SPREAD = 1;
    static constexpr int RUN_DISTANCE = 1; /* between threads whose runs are neighbours */
    static constexpr bool DENSE = true;    /* a run's lanes are neighbours */
    static constexpr unsigned MEMBERS = OWNERS < 32 ? (1u << OWNERS % 32) - 1 : ~0u;
    static constexpr int round = 0;

    using Block::Block;
    /* A shuffle tells the compiler that whole warps take the branch, so that a scan's own need no care. */
    __device__ __forceinline__ bool active() const {
        if (OWNERS == Block::THREADS) return true;
        return Block::ALONG_TIME && OWNERS >= 32 ? __shfl_sync(~0u, this->thread, 0) < OWNERS : this->thread < OWNERS;
    }
    __device__ __forceinline__ unsigned lane(int r) const { return this->thread * RUN + r; }
    static __device__ __forceinline__ unsigned first_feature() { return 0; }
    __device__ __forceinline__ unsigned feature(int) const { return 0; }
    __device__ __forceinline__ bool has_feature(int) const { return true; }
    static __device__ constexpr int slot(int, int r) { return r; }
};

/* The warps that have the same lanes take `blocks` pieces of work in rounds, from warp `rotation` on. */
template <int blocks, int warps, int rotation> struct TbRounds {
    static constexpr int ROUNDS = tb_parts(blocks, warps);
    unsigned block;
    int round = 0;

    __device__ __forceinline__ TbRounds(unsigned warp) : block((warp + warps - rotation) % warps) {}
    __device__ __forceinline__ bool active() const { return round < ROUNDS && (blocks % warps == 0 || block < blocks); }
    __device__ __forceinline__ void next() { round++, block += warps; }
};

/* A wide value is an array for each slice of SLICE_WIDTH features, as mma leaves its result: a warp has its group's
 * lanes as rows, by WIDTH tiles of 8 features. A slice is padded to TILES of those. If ACROSS is not 0, so many
 * neighbouring tasks share the slice, and each has one column tile. Its values only come from arrays and go to them, so
 * the features of SPREAD tiles are permuted to give each thread neighbours, and a quad whole sectors. */
template <typename Block, int SLICE_WIDTH_, int TILES_, int WIDTH_, int ROTATION, int ACROSS = 0,
          int DOWN_ = Block::WARPS / Block::GROUPS, int BLOCKS = ACROSS ? DOWN_ : tb_parts(TILES_, WIDTH_)>
struct TbFragment : Block, TbRounds<BLOCKS, DOWN_, ROTATION> {
    static constexpr int SLICE_WIDTH = SLICE_WIDTH_, TILES = TILES_, WIDTH = WIDTH_, DOWN = DOWN_;
    static constexpr int RUN = Block::CHUNK / 8, COLUMNS = 2 * WIDTH, SLOTS = RUN * COLUMNS, OWNERS = Block::THREADS;
    static constexpr int OWN = BLOCKS * WIDTH * 8,
                         PADDED = ACROSS ? ACROSS * OWN : OWN; /* the task's features, and all */
    static constexpr int RUN_DISTANCE = 4, SPREAD = !ACROSS || WIDTH % 2 ? 1 : WIDTH % 4 ? 2 : 4;
    static constexpr bool DENSE = Block::ALONG_TIME;
    static constexpr unsigned MEMBERS = ~0u;

    __device__ __forceinline__ TbFragment(TbTile tile, int t)
        : Block(tile, t), TbRounds<BLOCKS, DOWN, ROTATION>(Block::thread / 32 % DOWN) {}
    static __device__ __forceinline__ unsigned first_feature() {
        return ACROSS ? blockIdx.x % (ACROSS + !ACROSS) * OWN : 0;
    }
    __device__ __forceinline__ unsigned top() const { return this->thread / 32 / DOWN * Block::CHUNK; }
    __device__ __forceinline__ unsigned lane(int r) const {
        return top() + (DENSE ? this->thread % 32 / 4 * RUN + r : this->thread % 32 / 4 + 8 * r);
    }
    __device__ __forceinline__ unsigned tile(int i) const { return first_feature() / 8 + this->block * WIDTH + i; }
    __device__ __forceinline__ bool has_tile(int i) const { return PADDED == 8 * TILES || tile(i) < TILES; }
    /* Of columns 2 * pair and the next, in tile i of mma's result. */
    __device__ __forceinline__ unsigned first_of(int i, unsigned pair) const {
        return tile(i - i % SPREAD) * 8 + pair * 2 * SPREAD + i % SPREAD * 2;
    }
    __device__ __forceinline__ unsigned feature(int c) const { return first_of(c / 2, this->thread % 4) + c % 2; }
    __device__ __forceinline__ bool has_feature(int c) const {
        return SLICE_WIDTH == PADDED || feature(c) < SLICE_WIDTH;
    }
    static __device__ constexpr int slot(int c, int r) { return (c / 2 * RUN + r) * 2 + c % 2; }
};

static __device__ constexpr int tb_vector_floats(int count) { return count % 4 == 0 ? 4 : count % 2 == 0 ? 2 : 1; }

/* ---- Values that need no memory ---- */

template <typename At> TB_INLINE void tb_rows(const At &at, float *v) {
    TB_EACH(c, At::COLUMNS)
        TB_EACH(r, At::RUN) v[At::slot(c, r)] = (float)(at.first + at.row(at.lane(r)));
}

template <typename At> TB_INLINE void tb_steps(const At &at, float *v) {
    TB_EACH(c, At::COLUMNS)
        TB_EACH(r, At::RUN) v[At::slot(c, r)] = (float)at.step(at.lane(r));
}

/* `element` gives the value of a feature of the slice. */
template <typename At, typename Element> TB_INLINE void tb_by_feature(const At &at, float *v, Element element) {
    TB_EACH(c, At::COLUMNS) {
        const float x = at.has_feature(c) ? element(at.feature(c)) : 0.0f;
        TB_EACH(r, At::RUN) v[At::slot(c, r)] = x;
    }
}

/* ---- A thread's own memory, as [step][round][vector][thread] ---- */

template <int SLOTS, typename At>
TB_INLINE auto *tb_own_vectors(const At &at, float *memory, int step_floats, int step) {
    return (TbRun<tb_vector_floats(SLOTS)> *)(memory + step * step_floats + at.round * SLOTS * At::OWNERS) + at.thread;
}

template <typename At, int SLOTS>
TB_INLINE void tb_save(const At &at, float *memory, const float (&v)[SLOTS], int step_floats = 0, int step = 0) {
    constexpr int each = tb_vector_floats(SLOTS);
    TB_EACH(i, SLOTS / each) {
        TbRun<each> vector;
        TB_EACH(j, each) vector.cells[j] = v[i * each + j];
        tb_own_vectors<SLOTS>(at, memory, step_floats, step)[i * At::OWNERS] = vector;
    }
}

template <typename At, int SLOTS>
TB_INLINE void tb_restore(const At &at, float (&v)[SLOTS], float *memory, int step_floats = 0, int step = 0) {
    constexpr int each = tb_vector_floats(SLOTS);
    TB_EACH(i, SLOTS / each) {
        const TbRun<each> vector = tb_own_vectors<SLOTS>(at, memory, step_floats, step)[i * At::OWNERS];
        TB_EACH(j, each) v[i * each + j] = vector.cells[j];
    }
}

template <typename At, int SLOTS> TB_INLINE void tb_save_bf16(const At &at, float *memory, const float (&v)[SLOTS]) {
    float pairs[SLOTS / 2];
    TB_EACH(i, SLOTS / 2) pairs[i] = __uint_as_float(tb_pair(v[2 * i], v[2 * i + 1]));
    tb_save(at, memory, pairs);
}

template <typename At, int SLOTS> TB_INLINE void tb_restore_bf16(const At &at, float (&v)[SLOTS], float *memory) {
    float pairs[SLOTS / 2];
    tb_restore(at, pairs, memory);
    TB_EACH(i, SLOTS / 2) {
        v[2 * i] = __uint_as_float(__float_as_uint(pairs[i]) << 16);
        v[2 * i + 1] = __uint_as_float(__float_as_uint(pairs[i]) & ~0xffffu);
    }
}

/* ---- Tiles of floats in shared memory, through which a value changes its layout ---- */

template <typename At> TB_INLINE void tb_load_run(const At &at, float *run, const float *tile, int f) {
    constexpr int each = At::DENSE ? tb_vector_floats(At::RUN) : 1;
    TB_EACH(i, At::RUN / each) {
        const auto vector = *(const TbRun<each> *)&tile[tb_cell(At::LANES, f, at.lane(i * each))];
        TB_EACH(j, each) run[i * each + j] = vector.cells[j];
    }
}

/* `index` gives the tile's feature for each feature of the slice. */
template <typename At, typename Index> TB_INLINE void tb_load(const At &at, float *v, const float *tile, Index index) {
    TB_EACH(c, At::COLUMNS) {
        float run[At::RUN];
        tb_load_run(at, run, tile, index(at.has_feature(c) ? at.feature(c) : 0));
        TB_EACH(r, At::RUN) v[At::slot(c, r)] = run[r];
    }
}

/* Reduces `terms` features of the tile, `stride` apart, from the one that `index` gives. */
template <typename At, typename Index>
TB_INLINE void tb_load_reduced(const At &at, float *v, const float *tile, int terms, int stride, TbReduction how,
                               Index index) {
    tb_load(at, v, tile, index);
#pragma unroll 8
    for (int k = 1; k < terms; k++) {
        float term[At::SLOTS];
        tb_load(at, term, tile, [=](int f) { return index(f) + k * stride; });
        TB_EACH(i, At::SLOTS) v[i] = tb_reduce_pair(v[i], term[i], how);
    }
}

template <typename At, typename Index> TB_INLINE void tb_store(const At &at, float *tile, const float *v, Index index) {
    constexpr int each = At::DENSE ? tb_vector_floats(At::RUN) : 1;
    TB_EACH(c, At::COLUMNS)
        TB_EACH(i, At::RUN / each) {
            TbRun<each> vector;
            TB_EACH(j, each) vector.cells[j] = v[At::slot(c, i * each + j)];
            if (at.has_feature(c))
                *(TbRun<each> *)&tile[tb_cell(At::LANES, index(at.feature(c)), at.lane(i * each))] = vector;
        }
}

/* Every thread of the block takes part. */
template <typename At> TB_INLINE void tb_fill(const At &at, float *memory, int floats, float value) {
    TB_ROLLED
    for (int i = at.thread; i < floats; i += At::THREADS) memory[i] = value;
}

/* ---- Reductions ---- */

/* Reduces a warp's features, and leaves the result as the tile's feature for its block. */
template <typename At> TB_INLINE void tb_store_reduced(const At &at, float *tile, const float *v, TbReduction how) {
    TB_EACH(r, At::RUN) {
        float x = at.has_feature(0) ? v[At::slot(0, r)] : tb_no_terms(how);
        TB_EACH(c, At::COLUMNS)
            if (c && at.has_feature(c)) x = tb_reduce_pair(x, v[At::slot(c, r)], how);
        x = tb_reduce_pair(x, __shfl_xor_sync(~0u, x, 1), how);
        x = tb_reduce_pair(x, __shfl_xor_sync(~0u, x, 2), how);
        if (at.thread % 4 == 0) tile[tb_cell(At::LANES, at.block, at.lane(r))] = x;
    }
}

/* Sums have copies of each feature. A thread that has few samples at a time has its own; otherwise a warp has one. */
template <typename At> static __device__ constexpr int tb_copies() {
    return At::COLUMNS == 1 ? At::OWNERS : At::ALONG_TIME ? At::GROUPS : 8 * At::GROUPS;
}
template <typename At>
TB_INLINE void tb_add_samples(const At &at, float *sums, int slice, const float *v, TbReduction how) {
    constexpr bool narrow = At::COLUMNS == 1, own = narrow || !At::ALONG_TIME;
    constexpr int copies = tb_copies<At>();
    const unsigned group = at.lane(0) / At::CHUNK, copy = narrow ? at.thread
                                                          : own  ? 8 * group + at.thread % 32 / 4
                                                                 : group;
    TB_EACH(c, At::COLUMNS) {
        float x = at.valid(at.lane(0)) ? v[At::slot(c, 0)] : tb_no_terms(how);
        TB_EACH(r, At::RUN)
            if (r && at.valid(at.lane(r))) x = tb_reduce_pair(x, v[At::slot(c, r)], how);
        TB_EACH(i, own ? 0 : 3) x = tb_reduce_pair(x, __shfl_xor_sync(~0u, x, 4 << i), how);
        float *sum = &sums[(slice * At::OWN + at.feature(c) - At::first_feature()) * copies + copy];
        const bool adds = At::HALF_EMPTY ? at.valid(at.lane(0)) : own || at.thread % 32 < 4;
        if (adds && at.has_feature(c)) *sum = tb_reduce_pair(*sum, x, how);
    }
}

/* The sums are of SLICES of a value in layout Of. It begins at `first_warp`, so that small ones end side by side. */
template <typename Of, int SLICES, typename At>
TB_INLINE void tb_flush_samples(const At &at, int first_warp, float *part, const float *sums, TbReduction how,
                                bool opens) {
    constexpr int copies = tb_copies<Of>();
    TB_ROLLED
    for (unsigned i = (at.thread - 32 * first_warp) % At::THREADS; i < SLICES * Of::OWN; i += At::THREADS) {
        const unsigned column = Of::first_feature() + i % Of::OWN, f = i / Of::OWN * Of::SLICE_WIDTH + column;
        if (column >= Of::SLICE_WIDTH) continue;
        float total = opens ? tb_no_terms(how) : part[f];
#pragma unroll 32
        for (int copy = 0; copy < copies; copy++) total = tb_reduce_pair(total, sums[i * copies + copy], how);
        part[f] = total;
    }
}

#include <tabula/cuda/band.h>
#include <tabula/cuda/fragment_arrays.h>
#include <tabula/cuda/fragment_mma.h>
#include <tabula/cuda/fragment_scan.h>
#include <tabula/cuda/fragment_stream.h>
#ifdef TABULA_TILE_ENV_H
#include <tabula/cuda/fragment_env.h>
#endif

#endif
