/* 32-bit integers, and the tables that they index. A TbVec, a tile or an array holds an integer's bits in place of a
 * float's, so these must never pass through float arithmetic.
 *
 * Each device supplies TbInts, tb_bits_to_ints and tb_ints_to_bits, which change no bit, and the casts. */
#ifndef TABULA_TABLES_H
#define TABULA_TABLES_H

/* How a table holds its numbers. The last is for writing, and keeps the larger of two floats that are not negative. */
typedef enum { TB_WORDS, TB_BYTES, TB_LARGEST_WORDS } TbStorage;

TB_INLINE TbVec tb_i32(int number) {
    const TbInts zeros = {0};
    return tb_ints_to_bits(zeros + number);
}

/* Lanes that are no row hold anything, so these wrap around. */
TB_INLINE TbVec tb_add_i32(TbVec a, TbVec b) {
    return tb_ints_to_bits((TbInts)((TbUnsigned)tb_bits_to_ints(a) + (TbUnsigned)tb_bits_to_ints(b)));
}

TB_INLINE TbVec tb_sub_i32(TbVec a, TbVec b) {
    return tb_ints_to_bits((TbInts)((TbUnsigned)tb_bits_to_ints(a) - (TbUnsigned)tb_bits_to_ints(b)));
}

TB_INLINE TbVec tb_mul_i32(TbVec a, TbVec b) {
    return tb_ints_to_bits((TbInts)((TbUnsigned)tb_bits_to_ints(a) * (TbUnsigned)tb_bits_to_ints(b)));
}

/* Rounded down. A divisor that is not positive counts as 1. A comparison's lowest bit is the same on both devices. */
TB_INLINE TbVec tb_div_i32(TbVec a, TbVec b) {
    const TbInts dividend = tb_bits_to_ints(a), given = tb_bits_to_ints(b);
    const TbInts divisor = given * ((given > 0) & 1) + ((given <= 0) & 1);
    return tb_ints_to_bits(dividend / divisor - ((dividend % divisor < 0) & 1));
}

/* Lane r's entry, or -1. */
TB_INLINE int tb_entry_of(TbTile tile, const float *indices, int r, int entries) {
    const uint32_t entry = tb_exact_to_bitsf(indices[r]);
    return r < tile.valid && entry < (uint32_t)entries ? (int)entry : -1;
}

TB_INLINE float tb_table_number(const void *table, size_t at, TbStorage storage) {
    return storage == TB_BYTES ? (float)((const uint8_t *)table)[at] : ((const float *)table)[at];
}

#endif
