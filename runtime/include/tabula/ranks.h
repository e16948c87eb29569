/* The processes that share a run. Until tb_ranks_join finds others, this process is the only rank, and every function
 * here does nothing.
 *
 * A *collective* must be called by every rank, in the same order and from the thread that joined. None can fail: when
 * a rank dies, the launcher ends the others. */
#ifndef TABULA_RANKS_H
#define TABULA_RANKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tabula/program.h>
#include <tabula/status.h>

typedef struct {
    int index, count;
    int local_index, local_count; /* among the ranks on this machine */
    int cpu_sharers;              /* those among them that may run on the same CPUs as this one */
} TbRank;

/* The tasks that mpirun or srun started along with this one, by its variables; 0 if neither did. */
int tb_ranks_launched(void);

/* Refuses a count of ranks that cannot divide a program, and names those that can. */
TbStatus tb_check_ranks(int count, int most, TbError *error);

/* Meets the others, if a launcher started several. There may be `most`. Call tb_ranks_leave whatever the status. */
TbStatus tb_ranks_join(int most, TbError *error);

/* Gives the status that all ranks exit with, and has its message printed once. A rank that failed alone, while the
 * others go on waiting for it, ends them all. */
TbStatus tb_ranks_leave(TbStatus status, TbError *error);

/* For a rank that has failed and is about to release its device, which may wait for ever on the others. Unless it gets
 * to tb_ranks_leave within some seconds, it prints the message and exits, and the launcher ends the rest. */
void tb_ranks_limit_leaving(TbStatus status, const TbError *error);

TbRank tb_rank(void);

/* Rank 0 alone reads and writes files, and prints. */
static inline bool tb_is_lead(void) { return tb_rank().index == 0; }

/* Collective: each value becomes the largest that any rank has. */
void tb_ranks_largest(uint64_t *values, int count);

/* Collective: every rank gets rank 0's bytes. */
void tb_ranks_broadcast(void *bytes, size_t size);

/* Collective: `bytes` has an equal part for each rank, in order, and each rank fills in the others' from their own. */
void tb_ranks_gather(void *bytes, size_t size);

/* Collective: all get the sums or maxima, by the binary tree in which a CPU kernel combines its tasks' parts. */
void tb_ranks_reduce(float *values, size_t count, TbExchangeKind how);

/* Collective: whether every rank has the same value. */
bool tb_ranks_match(uint64_t value);

/* Collective: TB_OK if every rank gives that. Otherwise all get the status and message of the first that failed. */
TbStatus tb_ranks_agree(TbStatus status, TbError *error);

/* Collective: the lead rank alone makes `call`, and all get its status. */
#define TB_ON_LEAD(call, error) tb_ranks_agree(tb_is_lead() ? (call) : TB_OK, (error))

#endif
