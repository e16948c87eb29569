/* SplitMix64, for choices and figures that must come out the same every time. */
#ifndef TABULA_SWEEP_RANDOM_H
#define TABULA_SWEEP_RANDOM_H

#include <math.h>
#include <stdint.h>

static inline uint64_t tb_random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* A state to start from. */
static inline uint64_t tb_random_stream(uint64_t seed, uint64_t purpose) {
    return tb_random_bits(&seed) ^ tb_random_bits(&purpose);
}

static inline double tb_random_uniform(uint64_t *state) { return (double)(tb_random_bits(state) >> 11) * 0x1p-53; }
static inline int tb_random_below(uint64_t *state, int count) { return (int)(tb_random_uniform(state) * count); }

static inline double tb_random_normal(uint64_t *state) {
    double radius = sqrt(-2 * log(1 - tb_random_uniform(state)));
    return radius * cos(2 * M_PI * tb_random_uniform(state));
}

#endif
