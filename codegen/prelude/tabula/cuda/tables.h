/* Integers, tables and prefix sums on a GPU. */
#ifndef TABULA_CUDA_TABLES_H
#define TABULA_CUDA_TABLES_H

typedef int TbInts;
typedef unsigned TbUnsigned;

TB_INLINE int tb_bits_to_ints(float v) { return __float_as_int(v); }
TB_INLINE float tb_ints_to_bits(int i) { return __int_as_float(i); }
TB_INLINE float tb_to_i32(float v) { return __int_as_float(__float2int_rz(v)); }
TB_INLINE float tb_from_i32(float v) { return (float)__float_as_int(v); }

#include <tabula/tables.h>

TB_OUTLINED float tb_random_i32(uint64_t seed, uint32_t stream, uint64_t start, float t, float row, float count) {
    return __int_as_float(tb_random_below(seed, stream, start + (uint32_t)(int)t, row, __float_as_int(count)));
}

TB_INLINE void tb_take(TbTile tile, float *out, const void *table, const float *indices, int features, int entries,
                       TbStorage storage) {
    tb_each_sector(tile, features, [=](int f, int r) {
        const int entry = tb_entry_of(tile, indices, r, entries);
        out[tb_cell(tile.lanes, f, r)] =
            entry < 0 ? 0.0f : tb_table_number(table, (size_t)entry * features + f, storage);
    });
}

/* Floats that are not negative have the order of their bits. A relaxed store may meet another of the same value. */
TB_INLINE void tb_put(TbTile tile, void *table, const float *in, const float *indices, int features, int entries,
                      TbStorage storage) {
    tb_each_sector(tile, features, [=](int f, int r) {
        const int entry = tb_entry_of(tile, indices, r, entries);
        if (entry < 0) return;
        const float number = in[tb_cell(tile.lanes, f, r)];
        const size_t at = (size_t)entry * features + f;
        if (storage == TB_BYTES)
            ((uint8_t *)table)[at] = (uint8_t)number;
        else if (storage == TB_LARGEST_WORDS)
            atomicMax((unsigned *)table + at, __float_as_uint(number));
        else
            asm volatile("st.relaxed.gpu.global.f32 [%0], %1;"
                         :
                         : "l"(tb_global_address((float *)table + at)), "f"(number));
    });
}

TB_INLINE void tb_prefix_sum(TbTile tile, float *out, const float *in, int m, int k, int n, bool reversed) {
    TB_ELEMENTS(job, 0, m * n * tile.lanes) {
        const int line = job / tile.lanes, r = job % tile.lanes;
        float total = 0;
        TB_IN_ORDER(i, (unsigned)k, 1, reversed ? -1 : 1) {
            const int cell = tb_cell(tile.lanes, (line / n * k + i) * n + line % n, r);
            out[cell] = total += in[cell];
        }
    }
}

#endif
