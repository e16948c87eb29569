/* Sums that ranks share. Each combines the parts of its own tasks, and the runtime reduces those across the ranks. */
#ifndef TABULA_PARTIAL_SUMS_H
#define TABULA_PARTIAL_SUMS_H

TB_INLINE void tb_partial_sum(float *out, const float *parts, int begin, int end, int count, int stride,
                              TbReduction how, int rank, int ranks) {
    tb_combine(out, parts + (size_t)(count / ranks) * rank * stride, begin, end, count / ranks, stride, how);
}

/* With one rank, or more than `ranges`, each has all the parts. Otherwise the result is in `reduced`. */
TB_INLINE void tb_combine_ranks(float *out, const float *parts, int begin, int end, int count, int stride,
                                TbReduction how, const float *reduced, int ranks, int ranges) {
    if (ranks > 1 && ranks <= ranges)
        tb_combine(out, reduced, begin, end, 1, stride, how);
    else
        tb_combine(out, parts, begin, end, count, stride, how);
}

#endif
