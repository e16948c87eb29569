/* Checks accesses to global and shared memory for uninitialised reads and races.
 *
 * Two accesses are ordered when one thread made both, or a barrier, a __syncwarp of both lanes or a launch lies
 * between them. Accesses of different blocks are ordered when the first block fenced and then did an atomic on an
 * address that the second has since read with an atomic or a strong load. Lockstep orders nothing. */
#ifndef GPUSIM_RACES_H
#define GPUSIM_RACES_H

#include "machine.h"

typedef enum { ACCESS_READ, ACCESS_STRONG_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

/* The lanes of one instruction that touch one stretch of one memory, already checked for bounds and alignment. */
typedef struct {
    Lanes offset; /* from `base`; lanes outside the mask repeat the first lane inside it */
    const Region *region;
    size_t base;
    Space space;
    uint32_t mask;
    uint32_t size;
    bool uniform;    /* one address */
    bool contiguous; /* all 32 lanes, one after another */
} Access;

/* Each faults, or records the access. A write's `words` are its new data, [word][lane]: lanes of one block may
 * write one value to one place together. */
void sim_check_read(Warp *warp, const Instr *instr, const Access *access);
void sim_check_write(Warp *warp, const Instr *instr, const Access *access, Lanes *words);
void sim_check_lane(Warp *warp, const Instr *instr, const Access *access, uint32_t lane, AccessKind kind);

void sim_note_launch(Block *block);
void sim_note_block(Block *block);
void sim_note_barrier(Block *block);
void sim_note_acquire(Block *block, uint64_t address);
void sim_note_release(Block *block, uint64_t address);

#endif
