/* What an access would cost on hardware: sectors of global memory, and wavefronts of shared memory. */
#ifndef GPUSIM_TRAFFIC_H
#define GPUSIM_TRAFFIC_H

#include "races.h"

void sim_count_traffic(const Block *block, const Access *access, AccessKind kind);

#endif
