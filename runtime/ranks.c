/* A process that is the only rank. */
#include <tabula/ranks.h>

TbRank tb_rank(void) { return (TbRank){0, 1, 0, 1}; }
void tb_ranks_largest(uint64_t *values, int count) { (void)values, (void)count; }
void tb_ranks_broadcast(void *bytes, size_t size) { (void)bytes, (void)size; }
void tb_ranks_gather(void *bytes, size_t size) { (void)bytes, (void)size; }
TbStatus tb_ranks_agree(TbStatus status, TbError *error) {
    (void)error;
    return status;
}
