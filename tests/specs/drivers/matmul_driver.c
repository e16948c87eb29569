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

/* Lanes that are not valid hold NaN. */
static TbOperand tile_of(TbTile tile, int steps, int features, bool row_major) {
    TbOperand operand = (row_major ? tb_row_major : tb_lane_major)(tile, NULL, features);
    float *cells = numbers(steps * operand.step);
    for (int i = 0; i < steps * operand.step; i++)
        if ((row_major ? i % operand.step / operand.lane : i % operand.feature) >= tile.valid) cells[i] = NAN;
    operand.at = cells;
    return operand;
}

static float cell(TbOperand tile, int step, int r, int f) {
    return tile.at[step * tile.step + r * tile.lane + f * tile.feature];
}

/* Which of a product's two buffers are row-major. */
enum { FIRST = 1, SECOND = 2 };

static void check_matmul(TbTile tile, int m, int k, int n, bool transposed, int row_major, bool unpacked) {
    int split = n < 48 ? n : 48;
    TbOperand in = tile_of(tile, 1, m * k, row_major & FIRST), out = tile_of(tile, 1, m * n, row_major & SECOND);
    float *matrix = numbers(k * n), *packed = numbers((n + 16) * tb_words(k)), *result = (float *)out.at;
    (row_major & SECOND ? tb_pack_strips : tb_pack)(packed, matrix, split, n, k, n, transposed);
    (row_major & SECOND ? tb_pack_strips : tb_pack)(packed, matrix, 0, split, k, n, transposed);
    const float *weights = unpacked ? matrix : packed;
    TbWeights where = !unpacked ? TB_IN_PLACE : transposed ? TB_UNPACKED_TRANSPOSED : TB_UNPACKED;
    if (row_major & SECOND)
        tb_matmul_to_rows(tile.valid, result, in, weights, m, k, n, where);
    else if (row_major)
        tb_matmul_from_rows(tile.lanes, tile.valid, result, in.at, weights, m, k, n, where);
    else
        tb_matmul(tile, result, in.at, weights, m, k, n, where);
    for (int f = 0; f < m * n; f++)
        for (int r = 0; r < tile.valid; r++) {
            Total total = {0};
            for (int i = 0; i < k; i++)
                add(&total, operand(cell(in, 0, r, f / n * k + i)) *
                                operand(matrix[transposed ? f % n * k + i : i * n + f % n]));
            expect(cell(out, 0, r, f), total, "a matmul", tile, m, k, n);
        }
    free((void *)in.at), free(matrix), free(result), free(packed);
}

static void check_weight_grad(TbTile tile, int m, int k, int n, int steps, int row_major) {
    TbOperand a = tile_of(tile, steps, k * m, row_major & FIRST), b = tile_of(tile, steps, k * n, row_major & SECOND);
    float *part = numbers(m * n);
    for (int i = 0; i < m * n; i++) part[i] = 3;
    tb_weight_grad_of(tile, part, a, b, m, k, n, steps);
    for (int i = 0; i < m * n; i++) {
        Total total = {0};
        add(&total, tile.opens_task ? 0 : 3);
        for (int slab = 0; slab < steps * k; slab++)
            for (int r = 0; r < tile.valid; r++)
                add(&total, operand(cell(a, slab / k, r, slab % k * m + i / n)) *
                                operand(cell(b, slab / k, r, slab % k * n + i % n)));
        expect(part[i], total, "a weight gradient", tile, m, k, n);
    }
    free((void *)a.at), free((void *)b.at), free(part);
}

static void check_row_major(TbTile tile) {
    EACH(n, 16, 32, 80, 112)
    EACH(k, 1, 7, 48) check_matmul(tile, 1 + n % 3, k, n, n % 5, k % 16 ? SECOND : FIRST | SECOND, false);
    check_matmul(tile, 1, 515, 64, true, SECOND, false);
    check_matmul(tile, 1, 528, 16, false, FIRST | SECOND, !TB_BF16);
    EACH(n, 1, 8, 23) check_matmul(tile, 1 + n % 2, 48, n, true, FIRST, n <= TB_FEW_OUTPUTS || !TB_BF16);
    check_matmul(tile, 1, 528, 13, false, FIRST, false);
    EACH(n, 3, 41) check_weight_grad(tile, 80, 1 + n % 3, n, 3, FIRST);
    EACH(m, 1, 23) check_weight_grad(tile, m, 1, 80, 11, SECOND);
    EACH(n, 16, 160) check_weight_grad(tile, 32, 2, n, 1, FIRST | SECOND);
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
        EACH(k, 1, 6, 33) EACH(n, 1, 23, 67) check_matmul(tile, 1 + n % 3, k, n, k % 3, 0, !TB_BF16 && n == 23);
        check_matmul(tile, 1, 515, 7, true, 0, false);
        EACH(m, 1, 19) EACH(n, 3, 16, 41) check_weight_grad(tile, m, 1 + n % 3, n, 1, 0);
        check_weight_grad(tile, 5, 1, 531, 1, 0);
    }
    EACH(valid, 1, 7, 16)
    EACH(k, 1, 21) EACH(n, 2, 70) check_weight_grad(tb_row_tile(16, 1, 16, 16 + valid, n > k), 23, k, n, 1, 0);
    EACH(valid, 1, 7, 16) check_row_major(tb_row_tile(16, 1, 16, 16 + valid, valid > 1));
    check_row_major(tb_chunk(tb_segment_tile(144, 1, 0, true), 139));
    printf("%d misses\n", misses);
    return misses > 0;
}
