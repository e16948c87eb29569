/* GPUSIM_TRACE: the path of each warp and the cost of each memory instruction, for the timing model in tests/bench.
 * GPUSIM_SAMPLE and GPUSIM_SKIP: which blocks and launches stand for the others. */
#ifndef GPUSIM_TRACE_H
#define GPUSIM_TRACE_H

#include "races.h"

/* In a warp's path, which otherwise holds the first PTX line of each stretch that it ran. */
enum { TRACE_BARRIER = 0 };

/* Whether a run of instructions starts a stretch. Only a branch, a call or a barrier ends one. */
ALWAYS_INLINE bool sim_starts_stretch(const Instr *code, const Instr *instr) {
    if (!instr->weight) return false;
    return instr == code || (instr[-1].control != CONTROL_COLLECTIVE && instr[-1].control != CONTROL_ALIGNED);
}

/* Null without GPUSIM_TRACE. */
Trace *sim_trace_open(const Launch *launch);
void sim_trace_begin_block(Trace *trace);
void sim_trace_step(Trace *trace, const Warp *warp, uint32_t line);
void sim_trace_access(const Warp *warp, const Instr *instr, const Access *access, AccessKind kind, uint32_t wavefronts);
void sim_trace_end_block(Trace *trace, const Block *block, uint64_t number, uint64_t instructions, uint64_t mma);
/* Writes the launch over the kernel's last one. */
void sim_trace_close(Trace *trace);
/* A copy of a module's PTX, to be freed; or null without GPUSIM_TRACE. */
char *sim_trace_keep(const char *text);

/* Whether GPUSIM_SKIP leaves out this kernel's next launch. */
bool sim_skips(const Function *kernel);

/* Runs the block of that number, and returns its warp instructions. */
typedef uint64_t RunBlock(Block *block, uint64_t number);

/* Not if it has a strong load of global memory, by which a block may wait for others. */
bool sim_may_sample(const Function *kernel);

/* Runs all the blocks if they come to less than `budget` instructions, and otherwise a few of each kind. */
void sim_sample_grid(Block *block, uint64_t blocks, uint64_t budget, RunBlock *run);

#endif
