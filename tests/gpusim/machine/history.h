/* Finds races between streams. Each line of global memory remembers the work that touched its bytes, for as long as no
 * later access stands for that one. */
#ifndef GPUSIM_HISTORY_H
#define GPUSIM_HISTORY_H

#include "races.h"

/* A track is a series of work that runs in order: a stream, or a branch of a graph. A frontier is a vector clock: for
 * each track, how many pieces of its work come before some point. Tracks beyond the list have none. */
typedef LIST(uint32_t) Frontier;

static inline uint32_t sim_passed(const Frontier *frontier, uint32_t track) {
    return track < frontier->count ? frontier->items[track] : 0;
}

/* The piece of work that is running. */
struct Actor {
    const char *name; /* must last until the host has waited for the work */
    uint32_t context, track;
    const Frontier *frontier; /* all that is ordered before it, and itself */
};

/* Records an access by the block's actor, or faults. */
void sim_watch_access(const Warp *warp, const Instr *instr, const Access *access, AccessKind kind);

/* Records an access to a range inside one region, or prints a race and returns false. A null actor passes. */
bool sim_watch_range(const Actor *actor, uint64_t address, size_t size, AccessKind kind);

#endif
