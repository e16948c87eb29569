/* Holds a CPU's matmuls and weight gradients to float64 sums, over shapes that leave every kind of block ragged, in the
 * precision and instruction set that this is compiled for. It prints its misses, and exits with 1 if there were any. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tabula/cpu/cpu.h>

#define EACH(name, ...)                                                                 \
    for (const int *name##_at = (const int[]){__VA_ARGS__, 0}; *name##_at; name##_at++) \
        for (int name = *name##_at, once = 1; once; once = 0)

/* Of the sum of the terms' sizes. Rounding an operand wrongly moves a term by about a thousand times as much. */
static const double ALLOWED = 4e-6;
static int misses;

/* A quarter of them lie halfway between two bf16. */
static float *numbers(int count) {
    static uint32_t drawn;
    float *values = malloc(sizeof(float) * count);
    for (int i = 0; i < count; i++) {
        int32_t bits = (int32_t)tb_mix(++drawn);
        values[i] = bits % 4 ? (float)bits * 0x1p-31f : (float)(bits >> 22 | 1) / 512;
    }
    return values;
}

static double operand(float x) {
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    return TB_BF16 ? ldexp(rint(fraction * 256) / 256, exponent) : x;
}

typedef struct {
    double sum, size;
} Total;

static void add(Total *total, double term) { *total = (Total){total->sum + term, total->size + fabs(term)}; }

static void expect(float got, Total total, const char *what, TbTile tile, int m, int k, int n) {
    if (fabs(got - total.sum) <= ALLOWED * total.size || ++misses > 20) return;
    printf("%s of %d, %d, %d in %d of %d lanes gives %.9g, not %.9g\n", what, m, k, n, tile.valid, tile.lanes, got,
           total.sum);
}

static void check_matmul(TbTile tile, int m, int k, int n, bool transposed) {
    int pitch = tb_pitch(tile.lanes), split = n < 48 ? n : 48;
    float *in = numbers(m * k * pitch), *matrix = numbers(k * n), *out = numbers(m * n * pitch);
    float *packed = numbers((n + 16) * tb_words(k));
    tb_pack(packed, matrix, split, n, k, n, transposed);
    tb_pack(packed, matrix, 0, split, k, n, transposed);
    tb_matmul(tile, out, in, packed, m, k, n, TB_IN_PLACE);
    for (int f = 0; f < m * n; f++)
        for (int r = 0; r < tile.lanes; r++) {
            Total total = {0};
            for (int i = 0; i < k; i++)
                add(&total, operand(in[(f / n * k + i) * pitch + r]) *
                                operand(matrix[transposed ? f % n * k + i : i * n + f % n]));
            expect(out[f * pitch + r], total, "a matmul", tile, m, k, n);
        }
    free(in), free(matrix), free(out), free(packed);
}

/* Lanes that are not valid hold NaN. */
static float *tile_of(TbTile tile, int features) {
    int pitch = tb_pitch(tile.lanes);
    float *cells = numbers(features * pitch);
    for (int i = 0; i < features * pitch; i++)
        if (i % pitch >= tile.valid) cells[i] = NAN;
    return cells;
}

static void check_weight_grad(TbTile tile, int m, int k, int n) {
    int pitch = tb_pitch(tile.lanes);
    float *a = tile_of(tile, k * m), *b = tile_of(tile, k * n), *part = numbers(m * n);
    for (int i = 0; i < m * n; i++) part[i] = 3;
    tb_weight_grad(tile, part, a, b, m, k, n, 1);
    for (int i = 0; i < m * n; i++) {
        Total total = {0};
        add(&total, tile.opens_task ? 0 : 3);
        for (int slab = 0; slab < k; slab++)
            for (int r = 0; r < tile.valid; r++)
                add(&total, operand(a[(slab * m + i / n) * pitch + r]) * operand(b[(slab * n + i % n) * pitch + r]));
        expect(part[i], total, "a weight gradient", tile, m, k, n);
    }
    free(a), free(b), free(part);
}

/* The last would become a zero if it were rounded as a number is. */
static void check_rounding_keeps_what_is_not_finite(void) {
    static const uint32_t cases[] = {0x7f800000, 0xff800000, 0x7f800001, 0x7fffffff};
    for (int i = 0; i < 4; i++) {
        TbVec v = (TbVec)((TbBitsVec){0} + cases[i]);
        uint32_t halves[] = {tb_round(v)[TB_LANES - 1], tb_round_one(v[0])};
        for (int j = 0; j < 2; j++)
            if (i < 2 ? halves[j] != cases[i] >> 16 : (halves[j] & 0x7fff) <= 0x7f80)
                misses += printf("%08x is rounded to %04x\n", cases[i], halves[j]) > 0;
    }
}

int main(void) {
    check_rounding_keeps_what_is_not_finite();
    EACH(lanes, 16, 32, 48, 128) {
        TbTile tile = tb_segment_tile(lanes, 1, 0, true);
        EACH(k, 1, 6, 33) EACH(n, 1, 23, 67) check_matmul(tile, 1 + n % 3, k, n, k % 3);
        check_matmul(tile, 1, 515, 7, true);
        EACH(m, 1, 19) EACH(n, 3, 16, 41) check_weight_grad(tile, m, 1 + n % 3, n);
        check_weight_grad(tile, 5, 1, 531);
    }
    EACH(valid, 1, 7, 16)
    EACH(k, 1, 21) EACH(n, 2, 70) check_weight_grad(tb_row_tile(16, 1, 16, 16 + valid, n > k), 23, k, n);
    printf("%d misses\n", misses);
    return misses > 0;
}
