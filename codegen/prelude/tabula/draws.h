/* The random numbers and permutations of a spec, as pure functions of their keys. */
#ifndef TABULA_DRAWS_H
#define TABULA_DRAWS_H

#include <tabula/random.h>

/* An odd multiple of 2^-24, so neither 0 nor 1. An element's index is below 2^24. */
TB_INLINE float tb_random_lane(uint64_t seed, uint32_t stream, uint64_t step, float row, float element) {
    uint32_t high = (uint32_t)(int)element | (uint32_t)(step >> 32) << 24;
    uint32_t word = tb_philox(seed, stream, (uint32_t)(int)row, (uint32_t)step, high).word[0];
    return (float)(int)(word >> 8 | 1) * (1.0f / 16777216);
}

/* From 0 to count - 1. It is scaled from 64 bits, so each has the same chance to within 2^-33 of it. */
TB_INLINE int tb_random_below(uint64_t seed, uint32_t stream, uint64_t step, float row, int count) {
    const TbBits bits = tb_philox(seed, stream, (uint32_t)(int)row, (uint32_t)step, (uint32_t)(step >> 32) << 24);
    const uint64_t low = (uint64_t)bits.word[1] * (uint32_t)count >> 32;
    return (int)(((uint64_t)bits.word[0] * (uint32_t)count + low) >> 32);
}

TB_INLINE uint32_t tb_mix(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return bits ^ bits >> 16;
}

enum { TB_SHUFFLE_PASSES = 32 };

/* One pass of Hoang, Morris and Rogaway's swap-or-not shuffle. It is its own inverse. */
TB_INLINE uint32_t tb_swap_or_not(TbBits key, uint32_t pass, uint32_t position, uint32_t count) {
    uint32_t pivot = (uint32_t)((uint64_t)tb_mix(key.word[0] + pass * (key.word[1] | 1)) * count >> 32);
    uint32_t partner = pivot >= position ? pivot - position : pivot + count - position;
    uint32_t pair = partner > position ? partner : position;
    uint32_t swaps = tb_mix((key.word[2] + pair * TB_SHUFFLE_PASSES + pass) ^ key.word[3]) & 1;
    return position + (partner - position) * swaps; /* a branch on a coin toss would be slow */
}

/* Where a keyed permutation of 0 to count - 1 sends `position`. It needs no table, so a minibatch is a pure function of
 * its key. */
TB_INLINE uint32_t tb_permute(TbBits key, uint32_t position, uint32_t count) {
    TB_ROLLED
    for (uint32_t pass = 0; pass < TB_SHUFFLE_PASSES; pass++) position = tb_swap_or_not(key, pass, position, count);
    return position;
}

TB_INLINE uint32_t tb_unpermute(TbBits key, uint32_t position, uint32_t count) {
    TB_ROLLED
    for (uint32_t pass = TB_SHUFFLE_PASSES; pass-- > 0;) position = tb_swap_or_not(key, pass, position, count);
    return position;
}

TB_INLINE TbBits tb_order_key(uint64_t seed, uint32_t stream, uint64_t count, int64_t order, int shard) {
    return tb_philox(seed, stream, (uint32_t)order, (uint32_t)count, (uint32_t)shard | (uint32_t)(count >> 32) << 8);
}

/* Which row of the rollout is `row` of that `minibatch`. Each shard has `population` rows and gives `taken` to a
 * minibatch, in a new order each time it has given them all. */
TB_OUTLINED int tb_shuffled_row(uint64_t seed, uint32_t stream, uint64_t count, int64_t minibatch, int row, int taken,
                                int population) {
    int shard = row / taken;
    int64_t draw = minibatch * taken + row % taken;
    TbBits key = tb_order_key(seed, stream, count, draw / population, shard);
    return shard * population + (int)tb_permute(key, (uint32_t)(draw % population), (uint32_t)population);
}

/* A minibatch may draw an environment's seats together: `agents` rows that lie `apart`. It then has `count` of those,
 * from `first` on by `stride`, and a TbSampler counts such groups. Otherwise these are 1, but for `first`. */
typedef struct {
    int agents, apart, first, count, stride;
} TbSeating;

TB_INLINE TbSeating tb_seating(int agents, int apart, int first, int count, int stride) {
    TbSeating seating = {agents, apart, first, count, stride};
    return seating;
}

TB_INLINE int tb_seated(TbSeating seating, int drawn, int seat) {
    return (drawn / seating.apart * seating.agents + seat) * seating.apart + drawn % seating.apart;
}

/* One minibatch's draw. With `priorities` for the rollout's rows, each shard's are drawn with replacement. */
typedef struct {
    const float *priorities;
    uint64_t seed;
    uint32_t stream;
    uint64_t count;
    int64_t minibatch;
    int taken, population;
    int slots, filled; /* of each so many neighbouring rows, the first so many may be drawn */
    TbSeating seating;
} TbSampler;

/* One of the `count` parts of a minibatch, which have runs of `run` of its rows, one after another. */
typedef struct {
    int run, count, index;
} TbPart;

TB_INLINE int tb_row_in_whole(TbPart part, int row) {
    return (row / part.run * part.count + part.index) * part.run + row % part.run;
}

TB_INLINE float tb_priority(TbSampler sampler, int drawn) {
    float total = sampler.priorities[tb_seated(sampler.seating, drawn, 0)];
    TB_ROLLED
    for (int seat = 1; seat < sampler.seating.agents; seat++)
        total += sampler.priorities[tb_seated(sampler.seating, drawn, seat)];
    return total;
}

/* Of one row of a minibatch: the rollout's row; how many times likelier that was than under a fair draw; and whether no
 * earlier row of the minibatch has the same. */
typedef enum { TB_SAMPLE_INDEX, TB_SAMPLE_ODDS, TB_SAMPLE_IS_FIRST } TbSampleFact;

TB_INLINE int tb_sample_index(TbSampler sampler, int row, float total) {
    if (!sampler.priorities)
        return tb_shuffled_row(sampler.seed, sampler.stream, sampler.count, sampler.minibatch, row, sampler.taken,
                               sampler.population);
    float point =
        total * tb_random_lane(sampler.seed, sampler.stream, sampler.count, (float)row, (float)sampler.minibatch);
    int index = row / sampler.taken * sampler.population, last = index + sampler.population - 1;
    float passed = 0;
    TB_ROLLED
    for (; index < last; index++) {
        passed += tb_priority(sampler, index);
        if (!(passed <= point)) break;
    }
    return index;
}

/* One order repeats no row. So `index` is new if it is from the minibatch's first order, or is from its second and
 * came in the first before the minibatch began. */
TB_INLINE bool tb_is_first_shuffled(TbSampler sampler, int row, int index) {
    const int64_t start = sampler.minibatch * sampler.taken, first = start / sampler.population;
    const int64_t order = (start + row % sampler.taken) / sampler.population;
    if (order != first + 1) return order == first;
    TbBits key = tb_order_key(sampler.seed, sampler.stream, sampler.count, first, row / sampler.taken);
    return tb_unpermute(key, (uint32_t)(index % sampler.population), (uint32_t)sampler.population) <
           start % sampler.population;
}

/* A draw numbers only the filled rows. */
TB_INLINE int tb_filled_population(TbSampler sampler) { return sampler.population / sampler.slots * sampler.filled; }

/* The rollout's row for that row of the minibatch, whose seats together drew `index`. */
TB_INLINE int tb_drawn_row(TbSampler sampler, int index, int row) {
    const int seat = sampler.seating.first + row % sampler.seating.count * sampler.seating.stride;
    return tb_seated(sampler.seating, index / sampler.filled * sampler.slots + index % sampler.filled, seat);
}

TB_INLINE float tb_sample(TbSampler sampler, int own_row, TbSampleFact fact) {
    const int row = own_row / sampler.seating.count;
    sampler.population = tb_filled_population(sampler);
    const int shard = row / sampler.taken, weighed = sampler.priorities ? sampler.population : 0;
    float total = 0;
    TB_ROLLED
    for (int i = 0; i < weighed; i++) total += tb_priority(sampler, shard * sampler.population + i);
    const int index = tb_sample_index(sampler, row, total);
    if (fact == TB_SAMPLE_INDEX) return (float)tb_drawn_row(sampler, index, own_row);
    if (fact == TB_SAMPLE_ODDS)
        return sampler.priorities ? tb_priority(sampler, index) * (float)sampler.population / total : 1.0f;
    if (!sampler.priorities) return tb_is_first_shuffled(sampler, row, index);
    TB_ROLLED
    for (int earlier = shard * sampler.taken; earlier < row; earlier++)
        if (tb_sample_index(sampler, earlier, total) == index) return 0;
    return 1;
}

#endif
