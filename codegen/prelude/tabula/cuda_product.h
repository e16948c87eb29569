/* Products of two tensors on a GPU. */
#ifndef TABULA_CUDA_PRODUCT_H
#define TABULA_CUDA_PRODUCT_H

#include <tabula/cuda_mma.h>

/* A thread takes four neighbouring rows of four columns, which are spread so that a warp's reads are adjacent. Indices
 * beyond an edge repeat the last one, and are not written. It is called, not inlined: an optimizer may have dozens. It
 * is fp32 in either precision. */
TB_OUTLINED void tb_product(float *out, const float *a, const float *b, int begin, int end, int m, int k, int n,
                            bool a_transposed, bool b_transposed) {
    int across = tb_parts(n, 4), a_step = a_transposed ? m : 1, b_step = b_transposed ? 1 : n;
    TB_ELEMENTS(job, 0, tb_parts(end - begin, 4) * across) {
        int top = begin + job / across * 4, left = job % across, rows[4], columns[4];
        TB_UNROLLED
        for (int i = 0; i < 4; i++) {
            rows[i] = tb_least(top + i, m - 1) * (a_transposed ? 1 : k);
            columns[i] = tb_least(left + i * across, n - 1) * (b_transposed ? k : 1);
        }
        /* Rows of an even length begin in few banks, so threads that read along them begin at different terms. */
        int start = b_transposed && k % 2 == 0 ? left % k : 0;
        float sums[16] = {};
#pragma unroll 2
        for (int turn = 0, term = start; turn < k; turn++, term = term + 1 == k ? 0 : term + 1) {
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
