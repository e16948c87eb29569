/* Products over a sliding window on tensor cores, in a tile whose lanes are steps. Step r's window has steps r + j of a
 * tape, so sixteen steps share all but fifteen of theirs, and their products are a band of one matrix product.
 *
 * Each operand is split into two of tf32, which makes the sums as exact as those that acting takes in fp32. */
#ifndef TABULA_CUDA_BAND_H
#define TABULA_CUDA_BAND_H

/* j is a place in the window, and d a feature. */
typedef enum {
    TB_BAND_SCORES, /* out(r, j) = the sum over d of a(r, d) b(r + j, d) */
    TB_BAND_MIX,    /* out(r, d) = the sum over j of a(r, j) b(r + j, d) */
    TB_BAND_FOLD,   /* out(r, d) = the sum over j of a(s, j) b(s, d), where s = r + window - 1 - j */
} TbBand;

struct TbTwoParts {
    uint32_t high, low;
};

TB_INLINE TbTwoParts tb_two_parts(float x) {
    const uint32_t high = __float_as_uint(x) & 0xffffe000u;
    return {high, __float_as_uint(x - __uint_as_float(high))};
}

/* With g = lane / 4 and q = lane % 4, a lane holds rows g and g + 8 of A, column g of B, and terms q and q + 4. */
TB_INLINE void tb_mma_parts(float sums[4], const TbTwoParts (&a)[4], const TbTwoParts (&b)[2]) {
    TB_EACH(part, 3) {
        auto of_a = [=](TbTwoParts x) { return part == 0 ? x.low : x.high; };
        auto of_b = [=](TbTwoParts x) { return part == 1 ? x.low : x.high; };
        tb_mma_tf32(sums[0], sums[1], sums[2], sums[3], make_uint4(of_a(a[0]), of_a(a[1]), of_a(a[2]), of_a(a[3])),
                    make_uint2(of_b(b[0]), of_b(b[1])));
    }
}

/* `a`, `b` and `out` take a batch, a lane, j and d, and give that cell. A warp takes 16 steps by up to 48 columns. */
template <TbBand KIND, int BATCHES, int WINDOW, int FEATURES, typename A, typename B, typename Out>
TB_INLINE void tb_band_matmul(TbTile tile, A a, B b, Out out) {
    constexpr int REACH = WINDOW + 15, COLUMNS = KIND == TB_BAND_SCORES ? REACH : FEATURES;
    constexpr int TERMS = KIND == TB_BAND_SCORES ? FEATURES : REACH;
    constexpr int ACROSS = tb_parts(COLUMNS, 48), WIDE = tb_parts(tb_parts(COLUMNS, ACROSS), 8);
    const int end = tile.valid + (KIND == TB_BAND_FOLD ? 0 : WINDOW - 1), down = tile.lanes / 16;
    const unsigned thread = tb_thread(tile.threads);
    const int g = thread % 32 / 4, q = thread % 4;
    TB_ROLLED
    for (unsigned job = thread / 32; job < BATCHES * down * ACROSS; job += tile.threads / 32) {
        const int left = job % ACROSS * WIDE * 8, top = job / ACROSS % down * 16, batch = job / ACROSS / down;
        auto of_a = [=](int row, int term) {
            if (KIND == TB_BAND_SCORES) return term < FEATURES ? a(batch, top + row, 0, term) : 0.0f;
            const bool in_band = (unsigned)(term - row) < WINDOW;
            if (KIND == TB_BAND_MIX) return in_band ? a(batch, top + row, term - row, 0) : 0.0f;
            return in_band && top + term < end ? a(batch, top + term, WINDOW - 1 - term + row, 0) : 0.0f;
        };
        auto of_b = [=](int term, int column) {
            const int step = top + (KIND == TB_BAND_SCORES ? column : term), d = KIND == TB_BAND_SCORES ? term : column;
            return step < end && d < FEATURES ? b(batch, step, 0, d) : 0.0f;
        };
        float sums[WIDE][4] = {};
        TB_ROLLED
        for (int first = 0; first < TERMS; first += 8) {
            TbTwoParts rows[4], columns[2];
            TB_EACH(i, 4) rows[i] = tb_two_parts(of_a(g + i % 2 * 8, first + q + i / 2 * 4));
            TB_EACH(block, WIDE) {
                TB_EACH(i, 2) columns[i] = tb_two_parts(of_b(first + q + 4 * i, left + 8 * block + g));
                tb_mma_parts(sums[block], rows, columns);
            }
        }
        TB_EACH(i, 4 * WIDE) {
            const int row = g + i / 2 % 2 * 8, column = left + i / 4 * 8 + 2 * q + i % 2;
            if (KIND == TB_BAND_SCORES && (unsigned)(column - row) < WINDOW)
                out(batch, top + row, column - row, 0) = sums[i / 4][i % 4];
            if (KIND != TB_BAND_SCORES && column < FEATURES) out(batch, top + row, 0, column) = sums[i / 4][i % 4];
        }
    }
}

#endif
