/* The kernels' definitions of a uniform draw and of a permutation. Their header and the IR's cannot share a file. */
#ifndef TABULA_TEST_DRAWS_H
#define TABULA_TEST_DRAWS_H

#include <tabula/random.h>

double tb_oracle_uniform(uint64_t seed, uint32_t stream, uint64_t count, int row, int element);
int tb_oracle_permute(TbBits key, int position, int count);

int tb_oracle_below(uint64_t seed, uint32_t stream, uint64_t count, int row, int bound);

#endif
