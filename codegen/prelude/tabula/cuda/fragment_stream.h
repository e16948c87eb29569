/* The products of a column kernel, whose operands are too large for shared memory. A tile's lines pass through a ring
 * of STAGES, TERMS terms at a time. So do the task's columns of the weights, unless they are RESIDENT. The whole block
 * takes part. */
#ifndef TABULA_CUDA_FRAGMENT_STREAM_H
#define TABULA_CUDA_FRAGMENT_STREAM_H

/* Copies chunks of a tile's lines, which are padded as an operand's are. In a round each thread takes 16 bytes. */
template <int TERMS, typename At, typename Array> struct TbLineChunks {
    static constexpr int PITCH = 2 * TERMS + 16, BYTES = At::LANES * PITCH;
    static constexpr int AT_ONCE = At::THREADS / (TERMS / 8), ROUNDS = tb_parts(At::LANES, AT_ONCE);

    const At at;
    const Array array;
    const unsigned line, piece;
    const char *next;

    __device__ __forceinline__ TbLineChunks(const At &at, Array array)
        : at(at), array(array), line(at.thread / (TERMS / 8)), piece(at.thread % (TERMS / 8)),
          next((const char *)array.sample(at, At::lane_of_line(line)) + 16 * piece) {}

    /* Lines and lanes differ only in the order of their bits, so a thread's are a constant apart. What does not exist
     * is zero, and is read from the array's start. */
    __device__ __forceinline__ void copy(uint32_t to, int chunk, int round, bool wanted) const {
        wanted &= At::LANES % AT_ONCE == 0 || round * AT_ONCE + line < At::LANES;
        const unsigned further = At::lane_of_line(round * AT_ONCE);
        const int rest = Array::FEATURES % TERMS ? Array::FEATURES - chunk * TERMS - 8 * (int)piece : 8;
        const int bytes = at.valid(further + At::lane_of_line(line)) ? max(0, min(16, 2 * rest)) : 0;
        const char *from = next + sizeof(float) * (array.sample(at, further) - array.sample(at, 0));
        tb_start_copy_if(to + (round * AT_ONCE + line) * PITCH + 16 * piece, bytes ? from : (const char *)array.words,
                         bytes, wanted);
    }
    __device__ __forceinline__ void advance() { next += 2 * TERMS; }
};

/* Copies chunks of the task's columns, as [slice][tile][step][half] matrices. A tile of mma takes its outputs from
 * SPREAD of those tiles, so each has its rows in another order, against bank conflicts. */
template <int TERMS, int SLICES, typename At, int DEPTH> struct TbWeightChunks {
    static constexpr int TILES = At::DOWN * At::WIDTH, TILE_BYTES = 16 * TERMS, BYTES = SLICES * TILES * TILE_BYTES;
    static constexpr int AT_ONCE = At::THREADS / TERMS, IN_SLICE = tb_parts(TILES, AT_ONCE);
    static constexpr int ROUNDS = SLICES * IN_SLICE, BLOCK_BYTES = 512 * DEPTH; /* of 16 outputs, as packed */
    static_assert(AT_ONCE % At::SPREAD == 0 && AT_ONCE % 2 == 0, "a thread's tiles are all alike");

    const unsigned thread, tile;
    const char *const packed, *next;

    __device__ __forceinline__ TbWeightChunks(const At &at, const float *weights)
        : thread(at.thread), tile(At::first_feature() / 8 + thread / TERMS), packed((const char *)weights),
          next(packed + tile / 2 * BLOCK_BYTES + tile % 2 * 128 + thread % TERMS / 8 * 256 + thread % 8 * 16) {}

    __device__ __forceinline__ void copy(uint32_t to, int chunk, int round, bool wanted) const {
        const int slice = round / IN_SLICE, further = round % IN_SLICE * AT_ONCE;
        wanted &= TILES % AT_ONCE == 0 || further + thread / TERMS < TILES;
        const bool exists = (16 * DEPTH % TERMS == 0 || chunk * (TERMS / 16) + thread % TERMS / 16 < DEPTH) &&
                            (At::PADDED == 8 * At::TILES || tile + further < At::TILES);
        const char *from = next + (size_t)(slice * tb_parts(At::TILES, 2) + further / 2) * BLOCK_BYTES;
        const unsigned place = thread ^ thread / TERMS % At::SPREAD * 2;
        tb_start_copy_if(to + (slice * TILES + further) * TILE_BYTES + 16 * place, exists ? from : packed,
                         exists ? 16 : 0, wanted);
    }
    __device__ __forceinline__ void advance() { next += 32 * TERMS; }

    /* Of the row that this thread gives ldmatrix, for a step of its warp's tiles i and i + 1 in the first slice. */
    static __device__ __forceinline__ unsigned row_offset(const At &at, int i) {
        const unsigned lane = at.thread % 32;
        const unsigned own =
            at.first_of(i, lane % 8 / 2) + (At::SPREAD > 1 ? lane / 16 * 2 : 0) + lane % 2 - At::first_feature();
        return own / 8 * TILE_BYTES + lane / 8 % 2 * 128 + (own % 8 ^ own / 8 % At::SPREAD * 2) * 16;
    }
};

template <int TERMS, int STAGES, bool RESIDENT, int SLICES, typename At, typename Array> struct TbStream {
    using Lines = TbLineChunks<TERMS, At, Array>;
    using Weights = TbWeightChunks<TERMS, SLICES, At, tb_parts(Array::FEATURES, 16)>;
    static constexpr int CHUNKS = tb_parts(Array::FEATURES, TERMS), STEPS = TERMS / 16;
    static constexpr int STAGE_BYTES = Lines::BYTES + (RESIDENT ? 0 : Weights::BYTES);
    static constexpr int COPIES = Lines::ROUNDS + (RESIDENT ? 0 : Weights::ROUNDS);
    static constexpr int TALL = At::RUN / 2, TOGETHER = At::SPREAD > 1 ? 2 : 1; /* tiles that one ldmatrix gives */
    static constexpr int B_LOADS = SLICES * At::WIDTH / TOGETHER;

    Lines lines;
    Weights weights;
    const uint32_t ring, resident;

    __device__ __forceinline__ TbStream(const At &at, Array array, const float *packed, char *ring,
                                        const float *resident)
        : lines(at, array), weights(at, packed), ring(tb_shared_address(ring)),
          resident(RESIDENT ? tb_shared_address(resident) : 0) {}

    /* It is done after tb_await_operands and a barrier. */
    __device__ __forceinline__ void fetch_weights() {
        TB_ROLLED
        for (int chunk = 0; chunk < CHUNKS; chunk++, weights.advance())
            TB_EACH(round, Weights::ROUNDS) weights.copy(resident + chunk * Weights::BYTES, chunk, round, true);
    }

    /* Starts a chunk's copy number `nth`. They are a group, even if there is no such chunk. */
    __device__ __forceinline__ void fill(uint32_t stage, int chunk, int nth) {
        if (nth < Lines::ROUNDS)
            lines.copy(ring + stage, chunk, nth, chunk < CHUNKS);
        else
            weights.copy(ring + stage + Lines::BYTES, chunk, nth - Lines::ROUNDS, chunk < CHUNKS);
        if (nth < COPIES - 1) return;
        tb_commit_copies();
        lines.advance(), weights.advance();
    }

    /* Other work may come between this and the product, if it leaves the ring alone. */
    __device__ __forceinline__ void start() {
        __syncthreads();
        TB_EACH(chunk, STAGES - 1)
            TB_EACH(nth, COPIES) fill(chunk * STAGE_BYTES, chunk, nth);
    }

    /* A warp's operands for one step of 16 terms. */
    struct Operands {
        uint4 a[TALL];
        uint2 b[SLICES][At::WIDTH];
    };

    __device__ __forceinline__ void load(Operands &to, int nth, uint32_t stage, int chunk, int step) const {
        const At &at = lines.at;
        if (const int m = nth > B_LOADS ? nth - B_LOADS : 0; m || !nth) {
            const uint32_t line = at.top() + at.thread % 16 + 16 * m;
            to.a[m] = tb_matrices(ring + stage + line * Lines::PITCH + at.thread % 32 / 16 * 16 + 32 * step);
            return;
        }
        const int slice = (nth - 1) * TOGETHER / At::WIDTH, i = (nth - 1) * TOGETHER % At::WIDTH;
        const uint32_t row = (RESIDENT ? resident + chunk * Weights::BYTES : ring + stage + Lines::BYTES) +
                             Weights::row_offset(at, i % At::SPREAD) + 256 * step +
                             (slice * Weights::TILES + i - i % At::SPREAD) * Weights::TILE_BYTES;
        if constexpr (TOGETHER == 1) {
            to.b[slice][i] = tb_two_matrices<false>(row);
        } else {
            const uint4 two = tb_matrices(row);
            to.b[slice][i] = make_uint2(two.x, two.y), to.b[slice][i + 1] = make_uint2(two.z, two.w);
        }
    }

    /* Adds the array's samples times the weights. A step's operands are loaded during the step before, even across a
     * barrier. Loads and copies are spread between the products, since a burst would leave the tensor cores idle. */
    __device__ __forceinline__ void multiply(float (&out)[SLICES][At::SLOTS]) {
        constexpr int LOADS = TALL + B_LOADS, COLUMNS = SLICES * At::WIDTH, PRODUCTS = TALL * COLUMNS;
        constexpr int PAIRS = tb_parts(COPIES, 2);
        Operands operands[2];
        TB_EACH(chunk, STAGES - 1) lines.advance(), weights.advance();
        tb_await_stage<STAGES - 2>();
        TB_EACH(nth, LOADS) load(operands[0], nth, 0, 0, 0);
        TB_ROLLED
        for (uint32_t chunk = 0, now = 0, spare = (STAGES - 1) * STAGE_BYTES; chunk < CHUNKS; chunk++) {
            uint32_t ahead = chunk;
            TB_EACH(step, STEPS) {
                if (step == STEPS - 1) {
                    tb_await_stage<STAGES - 2>();
                    spare = now;
                    if (chunk + 1 < CHUNKS) ahead++, now = now == (STAGES - 1) * STAGE_BYTES ? 0 : now + STAGE_BYTES;
                }
                TB_EACH(product, PRODUCTS) {
                    const int m = product / COLUMNS, slice = product % COLUMNS / At::WIDTH, i = product % At::WIDTH;
                    tb_mma(&out[slice][At::slot(2 * i, 2 * m)], operands[step % 2].a[m],
                           operands[step % 2].b[slice][i]);
                    TB_EACH(nth, LOADS)
                        if (nth * PRODUCTS / LOADS == product)
                            load(operands[(step + 1) % 2], nth, now, ahead, (step + 1) % STEPS);
                    TB_EACH(nth, COPIES)
                        if (nth / 2 * (STEPS - 1) * PRODUCTS / PAIRS == step * PRODUCTS + product)
                            fill(spare, chunk + STAGES - 1, nth);
                }
            }
        }
    }
};

#endif
