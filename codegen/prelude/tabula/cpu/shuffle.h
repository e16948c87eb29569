/* Draws a minibatch's rows a strip at a time, with the results of tb_shuffle. Each pass of a permutation waits for the
 * one before, so one row alone would take as long as a vector of them. It is plain C, which compilers vectorise.
 *
 * A thread remembers its latest strips, since the next segment needs the same one, and so does the minibatch's next
 * kernel. A strip is a pure function of its key, so that changes no result. */
#ifndef TABULA_CPU_SHUFFLE_H
#define TABULA_CPU_SHUFFLE_H

#include <tabula/draws.h>

enum { TB_DRAWN_ROWS = 16 }; /* in a strip */

typedef struct {
    uint32_t order[TB_DRAWN_ROWS], shard[TB_DRAWN_ROWS], position[TB_DRAWN_ROWS];
} TbDraws;

/* Moves each position as tb_shuffled_row does. */
TB_OUTLINED void tb_permute_draws(TbDraws *draws, uint64_t seed, uint32_t stream, uint64_t count, uint32_t population) {
    uint32_t keys[4][TB_DRAWN_ROWS], positions[TB_DRAWN_ROWS];
    for (int i = 0; i < TB_DRAWN_ROWS; i++) {
        const TbBits key = tb_order_key(seed, stream, count, draws->order[i], (int)draws->shard[i]);
        TB_UNROLLED
        for (int word = 0; word < 4; word++) keys[word][i] = key.word[word];
        positions[i] = draws->position[i];
    }
    TB_ROLLED
    for (uint32_t pass = 0; pass < TB_SHUFFLE_PASSES; pass++)
        for (int i = 0; i < TB_DRAWN_ROWS; i++) {
            const TbBits key = {{keys[0][i], keys[1][i], keys[2][i], keys[3][i]}};
            positions[i] = tb_swap_or_not(key, pass, positions[i], population);
        }
    for (int i = 0; i < TB_DRAWN_ROWS; i++) draws->position[i] = positions[i];
}

/* The TB_SAMPLE_INDEX of the rows from `first` on, for a sampler without priorities. */
TB_INLINE void tb_draw_strip(float *out, int first, TbSampler sampler, TbPart part) {
    const int population = tb_filled_population(sampler);
    const int64_t earlier = sampler.minibatch * sampler.taken; /* draws from each shard */
    const uint32_t order = (uint32_t)(earlier / population), position = (uint32_t)(earlier % population);
    TbDraws draws;
    TB_ROLLED
    for (int i = 0; i < TB_DRAWN_ROWS; i++) {
        const int row = tb_row_in_whole(part, first + i) / sampler.seating.count;
        const uint32_t draw = position + (uint32_t)(row % sampler.taken);
        draws.order[i] = order + draw / (uint32_t)population;
        draws.shard[i] = (uint32_t)(row / sampler.taken);
        draws.position[i] = draw % (uint32_t)population;
    }
    tb_permute_draws(&draws, sampler.seed, sampler.stream, sampler.count, (uint32_t)population);
    TB_ROLLED
    for (int i = 0; i < TB_DRAWN_ROWS; i++) {
        const int index = (int)draws.shard[i] * population + (int)draws.position[i];
        out[i] = (float)tb_drawn_row(sampler, index, tb_row_in_whole(part, first + i));
    }
}

enum { TB_REMEMBERED_STRIPS = 32, TB_STRIP_KEY_WORDS = 17 };

typedef struct {
    uint64_t key[TB_STRIP_KEY_WORDS]; /* all 0 at first, which no draw's is */
    float rows[TB_DRAWN_ROWS];
} TbDrawnStrip;

static _Thread_local TbDrawnStrip tb_drawn_strips[TB_REMEMBERED_STRIPS] __attribute__((unused));

TB_INLINE const float *tb_drawn_strip(int first, TbSampler sampler, TbPart part) {
    const TbSeating seats = sampler.seating;
    const uint64_t key[TB_STRIP_KEY_WORDS] = {
        sampler.seed,  sampler.stream, sampler.count, sampler.minibatch, sampler.taken, sampler.population,
        sampler.slots, sampler.filled, seats.agents,  seats.apart,       seats.first,   seats.count,
        seats.stride,  part.run,       part.count,    part.index,        first};
    TbDrawnStrip *strip = &tb_drawn_strips[first / TB_DRAWN_ROWS % TB_REMEMBERED_STRIPS];
    uint64_t differs = 0;
    TB_UNROLLED
    for (int i = 0; i < TB_STRIP_KEY_WORDS; i++) differs |= strip->key[i] ^ key[i];
    if (!differs) return strip->rows;
    TB_UNROLLED
    for (int i = 0; i < TB_STRIP_KEY_WORDS; i++) strip->key[i] = key[i];
    if (part.count == 1 && sampler.slots == 1 && sampler.filled == 1 && seats.agents == 1) {
        /* The usual case, whose constants spare most of the divisions. */
        sampler.slots = sampler.filled = 1;
        sampler.seating = tb_seating(1, 1, 0, 1, 1);
        tb_draw_strip(strip->rows, first, sampler, (TbPart){1, 1, 0});
    } else {
        tb_draw_strip(strip->rows, first, sampler, part);
    }
    return strip->rows;
}

#endif
