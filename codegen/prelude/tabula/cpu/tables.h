/* Integers, tables and prefix sums on a CPU. */
#ifndef TABULA_CPU_TABLES_H
#define TABULA_CPU_TABLES_H

typedef TbMask TbInts;
typedef uint32_t TbUnsigned __attribute__((vector_size(4 * TB_LANES)));

TB_INLINE TbInts tb_bits_to_ints(TbVec v) { return (TbInts)v; }
TB_INLINE TbVec tb_ints_to_bits(TbInts i) { return (TbVec)i; }
TB_INLINE TbVec tb_to_i32(TbVec v) { return (TbVec) __builtin_convertvector(v, TbInts); }
TB_INLINE TbVec tb_from_i32(TbVec v) { return __builtin_convertvector((TbInts)v, TbVec); }

#include <tabula/tables.h>

TB_OUTLINED TbVec tb_random_i32(uint64_t seed, uint32_t stream, uint64_t start, TbVec t, TbVec row, TbVec count) {
    TbInts lanes;
    for (int i = 0; i < TB_LANES; i++)
        lanes[i] = tb_random_below(seed, stream, start + (uint32_t)(int)t[i], row[i], ((TbInts)count)[i]);
    return (TbVec)lanes;
}

/* A large table's entries are all out of cache, so they are asked for together. */
TB_INLINE void tb_take(TbTile tile, float *out, const void *table, const float *indices, int features, int entries,
                       TbStorage storage) {
    const size_t bytes = (size_t)features * (storage == TB_BYTES ? 1 : sizeof(float));
    TB_ROLLED
    for (int r = 0; r < tile.valid; r++) {
        const int entry = tb_entry_of(tile, indices, r, entries);
        for (size_t at = 0; at < bytes && at < 512 && entry >= 0; at += 64)
            __builtin_prefetch((const char *)table + entry * bytes + at);
    }
    for (int r = 0; r < tile.lanes && storage == TB_BYTES; r += TB_LANES) {
        const uint8_t *rows[TB_LANES];
        for (int lane = 0; lane < TB_LANES; lane++) {
            const int entry = tb_entry_of(tile, indices, r + lane, entries);
            rows[lane] = entry < 0 ? NULL : (const uint8_t *)table + entry * bytes;
        }
        tb_widen_rows(out + r, tb_pitch(tile.lanes), rows, features);
    }
    TB_ROLLED
    for (int r = 0; r < tile.lanes && storage != TB_BYTES; r++) {
        const int entry = tb_entry_of(tile, indices, r, entries);
        TB_ELEMENTS(f, 0, features)
        out[tb_cell(tile.lanes, f, r)] = entry < 0 ? 0 : tb_table_number(table, (size_t)entry * features + f, storage);
    }
}

/* Floats that are not negative have the order of their bits. */
TB_INLINE void tb_put_word(uint32_t *word, uint32_t bits, TbStorage storage) {
    if (storage == TB_WORDS) __atomic_store_n(word, bits, __ATOMIC_RELAXED);
    uint32_t seen = storage == TB_WORDS ? bits : __atomic_load_n(word, __ATOMIC_RELAXED);
    while (seen < bits && !__atomic_compare_exchange_n(word, &seen, bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

TB_INLINE void tb_put(TbTile tile, void *table, const float *in, const float *indices, int features, int entries,
                      TbStorage storage) {
    TB_ROLLED
    for (int r = 0; r < tile.valid; r++) {
        const int entry = tb_entry_of(tile, indices, r, entries);
        TB_ELEMENTS(f, 0, entry < 0 ? 0 : features) {
            const float number = in[tb_cell(tile.lanes, f, r)];
            const size_t at = (size_t)entry * features + f;
            if (storage == TB_BYTES)
                ((uint8_t *)table)[at] = (uint8_t)number;
            else
                tb_put_word((uint32_t *)table + at, tb_exact_to_bitsf(number), storage);
        }
    }
}

TB_INLINE void tb_prefix_sum(TbTile tile, float *out, const float *in, int m, int k, int n, bool reversed) {
    TB_ELEMENTS(line, 0, m * n) TB_RUNS(r, 0, tile.lanes) {
        TbVec total = tb_splat(0);
        TB_IN_ORDER(i, (unsigned)k, 1, reversed ? -1 : 1) {
            const int cell = tb_cell(tile.lanes, (line / n * k + i) * n + line % n, r);
            TB_RUN(out, cell) = total += TB_RUN(in, cell);
        }
    }
}

#endif
