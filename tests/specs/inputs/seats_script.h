/* What happens in seats.h, as functions of an environment's mark and of its steps so far, so that a test can foretell
 * it. */
#include <tabula/env.h>

static int roll(int mark, int clock, int agent, int topic, int sides) {
    uint32_t x = (uint32_t)(((mark * 64 + clock) * 16 + agent) * 8 + topic);
    for (int round = 0; round < 3; round++) x = (x ^ x >> 15) * 0x2c1b3c6dU;
    return (int)((x >> 16) % (uint32_t)sides);
}

static bool moves(int mark, int clock, int agent) { return roll(mark, clock, agent, 0, 2) == 0; }
static int forbidden(int mark, int clock, int agent) { return roll(mark, clock, agent, 1, 3); }
static int pay(int mark, int clock, int agent) { return roll(mark, clock, agent, 2, 8); }
static Outcome ending(int dice) { return dice == 0 ? TERMINATED : dice == 1 ? TRUNCATED : RUNNING; }
static Outcome whole_ending(int mark, int clock) { return ending(roll(mark, clock, 0, 3, 10)); }
static Outcome own_ending(int mark, int clock, int agent) { return ending(roll(mark, clock, agent, 4, 10)); }
