/* What a GPU's matrix products share. With TB_BF16, those of a tile round their operands to bf16 and run on tensor
 * cores. Sums are always fp32. */
#ifndef TABULA_CUDA_MMA_H
#define TABULA_CUDA_MMA_H

#include <tabula/cuda/copies.h>

static __device__ constexpr int tb_parts(int size, int part) { return (size + part - 1) / part; }

/* mma.m16n8k8 in tf32, which is the top 19 bits of a float. */
TB_INLINE void tb_mma_tf32(float &upper0, float &upper1, float &under0, float &under1, uint4 a, uint2 b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(upper0), "+f"(upper1), "+f"(under0), "+f"(under1)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

#if TB_BF16

/* mma.m16n8k16 multiplies a 16 x 16 matrix A by a 16 x 8 matrix B. With g = lane / 4 and q = lane % 4, a lane holds
 * rows g and g + 8 of A, column g of B, terms 2q, 2q + 1, 2q + 8 and 2q + 9 of their sums, and columns 2q and 2q + 1 of
 * rows g and g + 8 of the result. */
TB_INLINE void tb_mma(float sums[4], uint4 a, uint2 b) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, "
        "%2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

/* Four 8 x 8 matrices of bf16 from shared memory. Lane 8j + r gives the address of row r of matrix j. */
template <bool TRANSPOSED = false> TB_INLINE uint4 tb_matrices(uint32_t row) {
    uint4 four;
    if (TRANSPOSED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
                     : "r"(row));
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
                     : "r"(row));
    return four;
}

TB_INLINE uint32_t tb_pair(float low, float high) {
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

#endif
#endif
