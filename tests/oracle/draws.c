/* The only part of the kernels' prelude that the oracle uses. */
#include "draws.h"

#include <tabula/draws.h>

double tb_oracle_uniform(uint64_t seed, uint32_t stream, uint64_t count, int row, int element) {
    return tb_random_lane(seed, stream, count, (float)row, (float)element);
}

int tb_oracle_permute(TbBits key, int position, int count) { return (int)tb_permute(key, position, count); }

int tb_oracle_below(uint64_t seed, uint32_t stream, uint64_t count, int row, int bound) {
    return tb_random_below(seed, stream, count, (float)row, bound);
}
