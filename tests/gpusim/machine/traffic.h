/* What an access would cost on hardware: sectors of global memory, and wavefronts of shared memory. */
#ifndef GPUSIM_TRAFFIC_H
#define GPUSIM_TRAFFIC_H

#include "races.h"

void sim_count_traffic(const Block *block, const Access *access, AccessKind kind);

/* One lane for each distinct `offset >> shift` among those in the mask. */
uint32_t sim_distinct_lanes(const Access *access, uint32_t mask, int shift);

#endif
