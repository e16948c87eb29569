/* Plain C that the device and the host both run, as an environment would be. Each thread takes its own path through
 * loops, switches, calls, tables and local arrays. */
#ifndef GPUSIM_PROGRAMS_H
#define GPUSIM_PROGRAMS_H

#ifdef __CUDACC__
#define SEPARATE static __device__ __noinline__
#define IN_CONSTANT_MEMORY __constant__
#else
#define SEPARATE static
#define IN_CONSTANT_MEMORY
#endif

typedef struct {
    float position;
    short score;
    char bricks[5];
    double clock;
} World;

static const unsigned short primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 0, 0, 0};
static const char *const words[] = {"left", "right", "stay"};
static IN_CONSTANT_MEMORY const float weights[2][3] = {{0.5F, -1.25F, 3}, {7, 0.125F, -2}};

SEPARATE unsigned scramble(unsigned value) { return (value ^ value >> 15) * 2246822519U + 1; }

SEPARATE unsigned branching(unsigned seed, int depth) {
    unsigned children[3];
    if (depth == 0 || seed % 5 == 0) return seed;
    for (unsigned child = 0; child < 3; child++)
        children[child] = child <= seed % 3 ? branching(scramble(seed + child), depth - 1) : child;
    return children[seed % 3] * 3 + children[(seed >> 4) % 3];
}

SEPARATE unsigned hailstone(unsigned seed) {
    unsigned steps = 0;
    for (unsigned long long value = seed % 1000 + 1; value != 1; steps++) {
        if (value % 2 == 0) {
            value /= 2;
            continue;
        }
        for (unsigned index = 0; index < value % 7; index++)
            if (value % primes[index] == 0 && ++steps > 90) return steps + index;
        value = 3 * value + 1;
    }
    return steps;
}

SEPARATE unsigned sorted_bytes(unsigned seed) {
    signed char bytes[13];
    unsigned count = 2 + seed % 12;
    for (unsigned filled = 0; filled < count; filled++) {
        signed char fresh = (signed char)(seed = scramble(seed));
        unsigned place = filled;
        for (; place > 0 && bytes[place - 1] > fresh; place--) bytes[place] = bytes[place - 1];
        bytes[place] = fresh;
    }
    for (unsigned index = 0; index < count; index++) seed = seed * 31 + (unsigned)(bytes[index] + 1);
    return seed;
}

SEPARATE World stepped(World world, unsigned action, unsigned *tally) {
    world.position += weights[action % 2][action % 3];
    world.bricks[action % 5] = words[action % 3][action % 4];
    world.score = (short)(world.score - 300);
    world.clock = world.clock * 1.1 + world.position;
    *tally += action;
    return world;
}

SEPARATE unsigned played(unsigned seed) {
    World world = {1, 2, {3, 4, 5, 6, 7}, 8};
    unsigned tally = 0;
    for (unsigned step = seed % 9; step > 0; step--) world = stepped(world, (seed = scramble(seed)) >> 8, &tally);
    return tally + (unsigned)(int)(world.clock * 64) + (unsigned)(world.score * world.bricks[seed % 5]);
}

SEPARATE unsigned switched(unsigned seed) {
    for (int round = 0; round < 6; round++) {
        switch ((seed >> 7) % 13) {
        case 0: seed = scramble(seed); break;
        case 1: seed += primes[seed % 12]; break;
        case 2: seed = hailstone(seed) << 6; break;
        case 3: seed ^= seed << 9; break;
        case 4: return seed;
        case 5: seed = seed / 3 + 77777; break;
        case 6: seed = ~seed; continue;
        case 7: seed = sorted_bytes(seed); break;
        case 8: seed *= seed; break;
        case 9: seed = (unsigned)((float)seed * 0.37F); break;
        case 10: seed -= 99999; break;
        default: seed = seed >> 3 | seed << 29;
        }
        seed += 1000;
    }
    return seed;
}

typedef unsigned (*Program)(unsigned seed);
static const Program programs[] = {scramble, hailstone, sorted_bytes, played, switched};

SEPARATE unsigned run_programs(unsigned seed) {
    unsigned result = branching(seed, 4) + played(seed) + switched(seed);
    for (unsigned round = seed % 4; round > 0; round--) result += programs[(result >> 3) % 5](result);
    return result;
}

#endif
