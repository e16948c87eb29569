/* Matrix products on a GPU. With TB_BF16, a tile's products round their operands to bf16 and run on tensor cores, and
 * sums stay fp32. Products of tensors, which optimizers use, are always fp32. */
#ifndef TABULA_CUDA_MATMUL_H
#define TABULA_CUDA_MATMUL_H

TB_INLINE int tb_parts(int size, int part) { return (size + part - 1) / part; }

/* Element (i, j) of a [rows][columns] matrix, and zero beyond its edges. */
TB_INLINE float tb_entry(const float *matrix, int i, int j, int rows, int columns, bool transposed) {
    return i < rows && j < columns ? matrix[transposed ? j * rows + i : i * columns + j] : 0.0f;
}

TB_INLINE void tb_add_to_part(TbTile tile, float *part, int i, int j, int m, int n, float sum) {
    if (i < m && j < n) part[i * n + j] = tile.opens_task ? sum : part[i * n + j] + sum;
}

#if TB_BF16

/* mma.m16n8k16 multiplies a 16 x 16 matrix A by a 16 x 8 matrix B. With g = lane / 4 and q = lane % 4, a lane holds
 * rows g and g + 8 of A, column g of B, four of the 16 terms of their sums, and columns 2q and 2q + 1 of the result.
 * Which terms it holds is free, so long as A and B agree. */
TB_INLINE void tb_mma(float sums[4], uint4 a, uint2 b) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, "
        "%2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

TB_INLINE uint32_t tb_pair(float low, float high) {
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

/* The weights are A and the tile is B, so 8 rows fill a tensor core. They are packed as [n / 16][k / 16][lane]
 * fragments of 16 bytes. A lane takes terms q, q + 4, q + 8 and q + 12, which spreads its reads of the tile over the
 * banks. */
TB_INLINE void tb_pack(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    int depth = tb_parts(k, 16);
    TB_ELEMENTS(index, begin / 16 * depth * 32, tb_parts(end, 16) * depth * 32) {
        int output = index / 32 / depth * 16 + index % 32 / 4, term = index / 32 % depth * 16 + index % 4;
        uint32_t words[4];
        TB_UNROLLED
        for (int i = 0; i < 4; i++)
            words[i] = tb_pair(tb_entry(matrix, term + i / 2 * 8, output + i % 2 * 8, k, n, transposed),
                               tb_entry(matrix, term + i / 2 * 8 + 4, output + i % 2 * 8, k, n, transposed));
        ((uint4 *)packed)[index] = make_uint4(words[0], words[1], words[2], words[3]);
    }
}

TB_INLINE void tb_matmul(TbTile tile, float *out, const float *in, const float *packed, int m, int k, int n) {
    int lane = threadIdx.x % 32, g = lane / 4, q = lane % 4, depth = tb_parts(k, 16), panels = tb_parts(n, 16);
    for (int job = threadIdx.x / 32; job < m * panels; job += blockDim.x / 32) {
        const float *x = in + job / panels * k * tile.rows + g;
        const uint4 *weights = (const uint4 *)packed + job % panels * depth * 32 + lane;
        float sums[2][4] = {};
#pragma unroll 4
        for (int step = 0; step < depth; step++) {
            uint4 a = __ldg(weights + step * 32);
            TB_UNROLLED
            for (int half = 0; half < tile.rows / 8; half++) {
                float terms[4];
                TB_UNROLLED
                for (int i = 0; i < 4; i++) {
                    int term = step * 16 + q + 4 * i;
                    terms[i] = k % 16 == 0 || term < k ? x[term * tile.rows + 8 * half] : 0.0f;
                }
                tb_mma(sums[half], a, make_uint2(tb_pair(terms[0], terms[1]), tb_pair(terms[2], terms[3])));
            }
        }
        TB_UNROLLED
        for (int i = 0; i < tile.rows / 4; i++) {
            int output = job % panels * 16 + g + i % 2 * 8;
            float2 *target = (float2 *)(out + (job / panels * n + output) * tile.rows + i / 2 * 8) + q;
            if (n % 16 == 0 || output < n) *target = make_float2(sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]);
        }
    }
}

/* Four neighbouring terms, from `term` on, of one feature of a [slabs][features][rows] operand, as two bf16 pairs. */
TB_INLINE uint2 tb_terms(TbTile tile, const float *x, int feature, int features, int term, int slabs) {
    int slab = term / tile.rows, r = term % tile.rows;
    float4 v = make_float4(0, 0, 0, 0);
    if (feature < features && slab < slabs)
        v = *(const float4 *)(x + ((size_t)slab * features + feature) * tile.rows + r);
    return make_uint2(tb_pair(r < tile.valid ? v.x : 0.0f, r + 1 < tile.valid ? v.y : 0.0f),
                      tb_pair(r + 2 < tile.valid ? v.z : 0.0f, r + 3 < tile.valid ? v.w : 0.0f));
}

/* A warp takes up to 32 x 32 of the result through all the tile's rows and steps. A lane takes terms 4q to 4q + 3. */
TB_INLINE void tb_contract(TbTile tile, float *part, const float *a, const float *b, int m, int k, int n) {
    const int tall = m > 16 ? 2 : 1, wide = tb_least(4, tb_parts(n, 8));
    int g = threadIdx.x % 32 / 4, q = threadIdx.x % 4, across = tb_parts(n, 8 * wide);
    for (int job = threadIdx.x / 32; job < tb_parts(m, 16 * tall) * across; job += blockDim.x / 32) {
        int top = job / across * 16 * tall, left = job % across * 8 * wide;
        float sums[2][4][4] = {};
#pragma unroll 2
        for (int step = 0; step < tb_parts(k * tile.rows, 16); step++) {
            uint2 columns[4];
            TB_UNROLLED
            for (int j = 0; j < wide; j++) columns[j] = tb_terms(tile, b, left + 8 * j + g, n, 16 * step + 4 * q, k);
            TB_UNROLLED
            for (int i = 0; i < tall; i++) {
                uint2 upper = tb_terms(tile, a, top + 16 * i + g, m, 16 * step + 4 * q, k);
                uint2 lower = tb_terms(tile, a, top + 16 * i + g + 8, m, 16 * step + 4 * q, k);
                TB_UNROLLED
                for (int j = 0; j < wide; j++)
                    tb_mma(sums[i][j], make_uint4(upper.x, lower.x, upper.y, lower.y), columns[j]);
            }
        }
        TB_UNROLLED
        for (int cell = 0; cell < tall * wide * 4; cell++) {
            int i = cell / 4 / wide, j = cell / 4 % wide, e = cell % 4;
            tb_add_to_part(tile, part, top + 16 * i + g + e / 2 * 8, left + 8 * j + 2 * q + e % 2, m, n, sums[i][j][e]);
        }
    }
}

#else

/* Packed as [n / 4][k] groups of four outputs. */
TB_INLINE void tb_pack(float *packed, const float *matrix, int begin, int end, int k, int n, bool transposed) {
    TB_ELEMENTS(index, begin * k, tb_parts(end, 4) * k * 4)
    packed[index] = tb_entry(matrix, index / 4 % k, index / 4 / k * 4 + index % 4, k, n, transposed);
}

/* A thread takes four outputs of one row. */
TB_INLINE void tb_matmul(TbTile tile, float *out, const float *in, const float *packed, int m, int k, int n) {
    int groups = tb_parts(n, 4);
    TB_ELEMENTS(job, 0, m * groups * tile.rows) {
        int r = job % tile.rows, group = job / tile.rows % groups, slab = job / tile.rows / groups;
        float sums[4] = {};
#pragma unroll 4
        for (int term = 0; term < k; term++) {
            float4 weights = __ldg((const float4 *)packed + group * k + term);
            float x = in[(slab * k + term) * tile.rows + r];
            sums[0] = fmaf(weights.x, x, sums[0]);
            sums[1] = fmaf(weights.y, x, sums[1]);
            sums[2] = fmaf(weights.z, x, sums[2]);
            sums[3] = fmaf(weights.w, x, sums[3]);
        }
        TB_UNROLLED
        for (int i = 0; i < 4; i++)
            if (4 * group + i < n) out[(slab * n + 4 * group + i) * tile.rows + r] = sums[i];
    }
}

/* A thread takes one element of the result, four rows at a time. */
TB_INLINE void tb_contract(TbTile tile, float *part, const float *a, const float *b, int m, int k, int n) {
    TB_ELEMENTS(job, 0, m * n) {
        float sum = 0;
#pragma unroll 2
        for (int slab = 0; slab < k; slab++) {
            TB_UNROLLED
            for (int r = 0; r < tile.rows; r += 4) {
                float4 x = *(const float4 *)(a + ((size_t)slab * m + job / n) * tile.rows + r);
                float4 y = *(const float4 *)(b + ((size_t)slab * n + job % n) * tile.rows + r);
                if (r < tile.valid) sum = fmaf(x.x, y.x, sum);
                if (r + 1 < tile.valid) sum = fmaf(x.y, y.y, sum);
                if (r + 2 < tile.valid) sum = fmaf(x.z, y.z, sum);
                if (r + 3 < tile.valid) sum = fmaf(x.w, y.w, sum);
            }
        }
        tb_add_to_part(tile, part, job / n, job % n, m, n, sum);
    }
}

#endif

/* A thread takes four neighbouring rows of four columns, which are spread so that a warp's reads are adjacent. Indices
 * beyond an edge repeat the last one, and are not written. It is called, not inlined: an optimizer may have dozens. */
static __device__ __noinline__ void tb_product(float *out, const float *a, const float *b, int begin, int end, int m,
                                               int k, int n, bool a_transposed, bool b_transposed) {
    int across = tb_parts(n, 4), a_step = a_transposed ? m : 1, b_step = b_transposed ? 1 : n;
    TB_ELEMENTS(job, 0, tb_parts(end - begin, 4) * across) {
        int top = begin + job / across * 4, left = job % across, rows[4], columns[4];
        TB_UNROLLED
        for (int i = 0; i < 4; i++) {
            rows[i] = tb_least(top + i, m - 1) * (a_transposed ? 1 : k);
            columns[i] = tb_least(left + i * across, n - 1) * (b_transposed ? k : 1);
        }
        float sums[16] = {};
#pragma unroll 2
        for (int term = 0; term < k; term++) {
            TB_UNROLLED
            for (int cell = 0; cell < 16; cell++)
                sums[cell] = fmaf(a[rows[cell / 4] + term * a_step], b[columns[cell % 4] + term * b_step], sums[cell]);
        }
        TB_UNROLLED
        for (int cell = 0; cell < 16; cell++) {
            int i = top + cell / 4, j = left + cell % 4 * across;
            if (i < end && j < n) out[i * n + j] = sums[cell];
        }
    }
}

#endif
