/* Moves values between the arena's arrays and registers or operands. <tabula/cuda/bf16.h> describes the formats. */
#ifndef TABULA_CUDA_FRAGMENT_ARRAYS_H
#define TABULA_CUDA_FRAGMENT_ARRAYS_H

typedef enum { TB_AS_FP32, TB_AS_BF16, TB_AS_SPLIT } TbFormat;

/* `samples` has the array's row for each of the tile's, unless they are the same. */
template <TbFormat FORMAT_, int FEATURES_, int PITCH_, bool TIMED_> struct TbArray {
    static constexpr TbFormat FORMAT = FORMAT_;
    static constexpr int FEATURES = FEATURES_, PITCH = PITCH_;
    static constexpr bool TIMED = TIMED_;
    float *words;
    const int *samples;
    bool sampled;

    __device__ __forceinline__ TbArray(float *words) : words(words), samples(nullptr), sampled(false) {}
    __device__ __forceinline__ TbArray(float *words, const int *samples)
        : words(words), samples(samples), sampled(true) {}

    template <typename At> __device__ __forceinline__ float *sample(const At &at, unsigned lane) const {
        const unsigned row = sampled ? samples[at.row(lane)] : at.first + at.row(lane);
        return words + row * ((size_t)(TIMED ? At::STEPS : 1) * PITCH) +
               (size_t)(TIMED ? (unsigned)at.step(lane) : 0) * PITCH;
    }
};

/* Finds what `draw` says of each row of TILES tiles at once, from `index` on, since a draw is a long chain. */
template <typename Block, int TILES, typename Fact, typename TileAt, typename Draw>
TB_INLINE void tb_draw(Fact *samples, TileAt tile_at, int index, int end, Draw draw) {
    const unsigned thread = tb_thread(Block::THREADS);
    if (thread >= TILES * Block::ROWS) return;
    const TbTile tile = tile_at(tb_least(index + thread / Block::ROWS, end - 1));
    samples[thread] = (Fact)draw(tile.first + tb_least(thread % Block::ROWS, tile.valid - 1));
}

template <typename At, typename Draw> TB_INLINE void tb_sampled(const At &at, float *v, const Draw *samples) {
    TB_EACH(r, At::RUN) v[r] = (float)samples[at.row(at.lane(r))];
}

/* The same place at another step, or at the nearest that there is. */
template <typename At> TB_INLINE At tb_at_step(At at, int t) {
    at.t = max(0, min(t, At::STEPS - 1));
    return at;
}

/* How many of a thread's features lie together and aligned in the array. */
template <typename At, typename Array> static __device__ constexpr int tb_neighbours() {
    int count = At::COLUMNS > 1 ? 2 * At::SPREAD : 1;
    while (At::SLICE_WIDTH % count || Array::PITCH % count) count /= 2;
    return count;
}

/* COUNT features from `f` on. */
template <typename Array, int COUNT> TB_INLINE void tb_read_features(float *x, const float *sample, unsigned f) {
    if constexpr (Array::FORMAT == TB_AS_FP32) {
        const auto all = *(const TbRun<COUNT> *)&sample[f];
        TB_EACH(i, COUNT) x[i] = all.cells[i];
    } else if constexpr (COUNT == 1) {
        const int low = Array::FORMAT == TB_AS_SPLIT ? ((const int16_t *)sample)[Array::PITCH + f] : 0;
        x[0] = __uint_as_float((((const uint16_t *)sample)[f] << 16) + low);
    } else {
        TbWords<COUNT / 2> high = *(const TbWords<COUNT / 2> *)&sample[f / 2], low = {};
        if (Array::FORMAT == TB_AS_SPLIT) low = *(const TbWords<COUNT / 2> *)&sample[Array::PITCH / 2 + f / 2];
        TB_EACH(i, COUNT / 2) {
            x[2 * i] = __uint_as_float((high.pairs[i] << 16) + (int16_t)low.pairs[i]);
            x[2 * i + 1] = __uint_as_float((high.pairs[i] & ~0xffffu) + ((int)low.pairs[i] >> 16));
        }
    }
}

/* The slice begins at feature `first`. What does not exist is zero. */
template <typename At, typename Array> TB_INLINE void tb_read(const At &at, float *v, Array array, int first) {
    constexpr int each = tb_neighbours<At, Array>();
    TB_EACH(r, At::RUN) {
        const float *sample = array.sample(at, at.lane(r));
        TB_EACH(i, At::COLUMNS / each) {
            float x[each] = {};
            if (at.valid(at.lane(r)) && at.has_feature(i * each))
                tb_read_features<Array, each>(x, sample, first + at.feature(i * each));
            TB_EACH(j, each) v[At::slot(i * each + j, r)] = x[j];
        }
    }
}

/* Left to itself, the compiler often stores four words one by one. */
template <int WORDS> TB_INLINE void tb_write_pairs(float *to, TbWords<WORDS> all) {
    if constexpr (WORDS == 4)
        asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};"
                     :
                     : "l"(tb_global_address(to)), "r"(all.pairs[0]), "r"(all.pairs[1]), "r"(all.pairs[2]),
                       "r"(all.pairs[3]));
    else
        *(TbWords<WORDS> *)to = all;
}

template <typename Array, int COUNT> TB_INLINE void tb_write_features(float *sample, unsigned f, const float *x) {
    if constexpr (Array::FORMAT == TB_AS_FP32) {
        TbRun<COUNT> all;
        TB_EACH(i, COUNT) all.cells[i] = x[i];
        *(TbRun<COUNT> *)&sample[f] = all;
    } else if constexpr (COUNT > 1) {
        TbWords<COUNT / 2> high, low;
        TB_EACH(i, COUNT / 2) {
            const float a = x[2 * i], b = x[2 * i + 1];
            high.pairs[i] = Array::FORMAT == TB_AS_SPLIT ? tb_pair(tb_untied(a), tb_untied(b)) : tb_pair(a, b);
            low.pairs[i] = (__float_as_uint(a) & 0xffff) | __float_as_uint(b) << 16;
        }
        tb_write_pairs(&sample[f / 2], high);
        if (Array::FORMAT == TB_AS_SPLIT) tb_write_pairs(&sample[Array::PITCH / 2 + f / 2], low);
    } else if (Array::FEATURES % 2 && f == Array::FEATURES - 1) { /* readers take whole words */
        const float pair[] = {x[0], 0};
        tb_write_features<Array, 2>(sample, f, pair);
    } else {
        ((uint16_t *)sample)[f] = tb_pair(Array::FORMAT == TB_AS_SPLIT ? tb_untied(x[0]) : x[0], 0);
        if (Array::FORMAT == TB_AS_SPLIT) ((uint16_t *)sample)[Array::PITCH + f] = __float_as_uint(x[0]);
    }
}

template <typename At, typename Array> TB_INLINE void tb_write(const At &at, Array array, int first, const float *v) {
    constexpr int each = tb_neighbours<At, Array>();
    TB_EACH(r, At::RUN) {
        if (At::ALONG_TIME && !Array::TIMED && at.step(at.lane(r))) continue;
        float *sample = array.sample(at, at.lane(r));
        TB_EACH(i, At::COLUMNS / each) {
            float x[each];
            TB_EACH(j, each) x[j] = v[At::slot(i * each + j, r)];
            if (at.valid(at.lane(r)) && at.has_feature(i * each))
                tb_write_features<Array, each>(sample, first + at.feature(i * each), x);
        }
    }
}

/* Calls `copy(place, words, count)` for every 8 features of an operand, of which `count` exist. The whole
 * block takes part. */
template <typename At, typename Operand, typename Array, typename Copy>
TB_INLINE void tb_each_piece(const At &at, Operand operand, Array array, Copy copy) {
    constexpr int in_slice = Operand::PADDED / 8, in_line = Operand::SLICES * in_slice;
    constexpr int pieces = in_line * At::LANES, rounds = tb_parts(pieces, At::THREADS), batch = rounds < 4 ? rounds : 4;
    constexpr bool even = At::THREADS % in_line == 0;
    auto lane_in = [&](unsigned round) {
        return even ? round * (At::THREADS / in_line) + at.thread / in_line
                    : (round * At::THREADS + at.thread) / in_line;
    };
    auto exists = [&](unsigned round) { return pieces % (batch * At::THREADS) == 0 || lane_in(round) < At::LANES; };
#pragma unroll 2
    for (int first = 0; first < rounds; first += batch) {
        float *samples[batch];
        TB_EACH(i, batch)
            samples[i] = array.sample(at, exists(first + i) && at.valid(lane_in(first + i)) ? lane_in(first + i) : 0);
        TB_EACH(i, batch) {
            const unsigned lane = lane_in(first + i),
                           piece = (even ? at.thread : (first + i) * At::THREADS + at.thread) % in_line;
            const int column = piece % in_slice * 8;
            const int count =
                Operand::SLICE_WIDTH == Operand::PADDED ? 8 : max(0, min(8, Operand::SLICE_WIDTH - column));
            const unsigned feature = Operand::SLICES == 1 ? column
                                     : count              ? piece / in_slice * Operand::SLICE_WIDTH + column
                                                          : 0;
            if (exists(first + i))
                copy(operand.at(At::line_of_lane(lane), piece * 8), samples[i] + feature / 2,
                     at.valid(lane) ? count : 0);
        }
    }
}

/* It is done after tb_await_operands and a barrier. */
template <typename At, typename Operand, typename Array>
TB_INLINE void tb_fetch_operand(const At &at, Operand operand, Array array) {
    tb_each_piece(at, operand, array, [=](char *place, const float *words, int count) {
        tb_start_copy(tb_shared_address(place), tb_global_address(words), 2 * count);
    });
}

template <typename Block, int BYTES> TB_INLINE void tb_fetch_weights(float *copy, const float *packed) {
#pragma unroll 4
    for (int i = tb_thread(Block::THREADS); i < BYTES / 16; i += Block::THREADS)
        tb_start_copy(tb_shared_address(copy + 4 * i), tb_global_address(packed + 4 * i));
}

/* Has the second-level cache fetch the tile's segments of an array. The work begins at `first_warp`. */
template <typename At, typename Array> TB_INLINE void tb_prefetch(const At &at, int first_warp, Array array) {
    constexpr int lines = tb_parts(At::STEPS * Array::PITCH, 32);
    TB_EACH(round, tb_parts(At::ROWS * lines, At::THREADS))
        if (const unsigned i = round * At::THREADS + (at.thread - 32 * first_warp) % At::THREADS; i < at.rows * lines)
            asm volatile("prefetch.global.L2 [%0];"
                         :
                         : "l"(tb_global_address(array.sample(at, i / lines * At::CHUNK) + i % lines * 32)));
}

template <typename At, typename Operand, typename Array>
TB_INLINE void tb_write_operand(const At &at, Array array, Operand operand) {
    tb_each_piece(at, operand, array, [=](const char *place, float *words, int count) {
        if (count) *(uint4 *)words = *(const uint4 *)place;
    });
}

#endif
