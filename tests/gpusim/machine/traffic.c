/* Counts sectors and bank conflicts. */
#include "traffic.h"

enum { SHARED_BANKS = 32 };

uint32_t sim_distinct_lanes(const Access *access, uint32_t mask, int shift) {
    uint32_t chosen = 0;
    while (mask) {
        int first = __builtin_ctz(mask);
        uint32_t key = access->offset[first] >> shift;
        uint32_t same = 0;
        EACH_LANE(lane) same |= (uint32_t)(access->offset[lane] >> shift == key) << lane;
        chosen |= 1U << first;
        mask &= ~same;
    }
    return chosen;
}

/* The most distinct words that any one bank must serve. Wide accesses are aligned, so their first words tell. */
static uint32_t wavefronts(const Access *access, uint32_t mask) {
    uint32_t banks = 0;
    EACH_LANE(lane) banks |= (mask >> lane & 1U) << (access->offset[lane] / 4 % SHARED_BANKS);
    if (__builtin_popcount(banks) == __builtin_popcount(mask)) return 1;
    uint8_t load[SHARED_BANKS] = {0};
    uint32_t most = 0;
    EACH_LANE_IN(lane, sim_distinct_lanes(access, mask, 2)) {
        uint32_t depth = ++load[access->offset[lane] / 4 % SHARED_BANKS];
        if (depth > most) most = depth;
    }
    return most;
}

/* An ideal cache moves a sector once a launch in each direction. */
static void count_first_use(const Block *block, uint32_t *last_launch) {
    if (*last_launch != block->launch_number) block->counters->distinct_global_bytes += SECTOR_BYTES;
    *last_launch = block->launch_number;
}

void sim_count_traffic(const Block *block, const Access *access, AccessKind kind) {
    Counters *counters = block->counters;
    if (access->space == SPACE_GLOBAL) {
        EACH_LANE_IN(lane, sim_distinct_lanes(access, access->mask, 5)) {
            SectorUse *use = &access->region->sectors[(access->base + access->offset[lane]) / SECTOR_BYTES];
            counters->global_bytes += SECTOR_BYTES;
            if (kind != ACCESS_WRITE) count_first_use(block, &use->read);
            if (kind == ACCESS_WRITE || kind == ACCESS_ATOMIC) count_first_use(block, &use->written);
        }
    } else if (access->space == SPACE_SHARED) {
        /* A wavefront moves 128 bytes, so wide accesses go a half or a quarter of the warp at a time. */
        uint32_t phase_lanes = access->size <= 4 || access->uniform ? LANES : 128 / access->size;
        for (uint32_t first = 0; first < LANES; first += phase_lanes) {
            uint32_t phase = access->mask & (ALL_LANES >> (LANES - phase_lanes) << first);
            if (!phase) continue;
            counters->shared_wavefronts += wavefronts(access, phase);
            counters->shared_wavefronts_ideal++;
        }
    }
}
