/* Counter-based random numbers, the same on every host and GPU. Brings the fixed-width integers and TB_INLINE too. */
#ifndef TABULA_RANDOM_H
#define TABULA_RANDOM_H

#include <tabula/exact.h>
#include <tabula/portable.h>

typedef struct {
    uint32_t word[4];
} TbBits;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The low half of `seed` is the first word of the key. */
TB_INLINE TbBits tb_philox(uint64_t seed, uint32_t c0, uint32_t c1, uint32_t c2, uint32_t c3) {
    uint32_t key_low = (uint32_t)seed, key_high = (uint32_t)(seed >> 32);
    TB_UNROLLED
    for (int pass = 0; pass < 10; pass++) {
        uint32_t first_high = (uint32_t)((uint64_t)0xD2511F53u * c0 >> 32), first_low = 0xD2511F53u * c0;
        uint32_t second_high = (uint32_t)((uint64_t)0xCD9E8D57u * c2 >> 32), second_low = 0xCD9E8D57u * c2;
        c0 = second_high ^ c1 ^ key_low;
        c1 = second_low;
        c2 = first_high ^ c3 ^ key_high;
        c3 = first_low;
        key_low += 0x9E3779B9u;
        key_high += 0xBB67AE85u;
    }
    TbBits bits = {{c0, c1, c2, c3}};
    return bits;
}

/* The draws of one environment in one step: the words of tb_philox(seed, stream, env, step_low, step_high), where
 * step_high holds bits 32 to 43 of the step and, above them, a count of the blocks already drawn. So no two draws are
 * shared while there are fewer than 2^44 steps and 2^22 draws in each. Other users of tb_philox stay apart from these
 * by giving a stream of their own as c0. */
typedef struct {
    uint64_t seed;
    uint32_t stream, env, step_low, step_high;
    TbBits unread;
    int unread_count;
} Rng;

enum { TB_RNG_NEXT_BLOCK = 1 << 12 };

TB_INLINE Rng tb_rng(uint64_t seed, uint32_t stream, uint64_t step, uint32_t env) {
    Rng rng = {seed, stream, env, (uint32_t)step, (uint32_t)(step >> 32) % TB_RNG_NEXT_BLOCK, {{0, 0, 0, 0}}, 0};
    return rng;
}

TB_INLINE uint32_t tb_rng_word(Rng *rng) {
    if (rng->unread_count == 0) {
        rng->unread = tb_philox(rng->seed, rng->stream, rng->env, rng->step_low, rng->step_high);
        rng->unread_count = 4;
        rng->step_high += TB_RNG_NEXT_BLOCK;
    }
    /* The words move down, because indexing them by a variable would take them out of a GPU's registers. */
    uint32_t word = rng->unread.word[0];
    rng->unread.word[0] = rng->unread.word[1];
    rng->unread.word[1] = rng->unread.word[2];
    rng->unread.word[2] = rng->unread.word[3];
    rng->unread_count--;
    return word;
}

/* A multiple of 2^-24 in [0, 1). */
TB_INLINE float rng_uniform(Rng *rng) { return (float)(tb_rng_word(rng) >> 8) * (1.0f / 16777216); }

/* Each of 0 to count - 1 with the same chance, by Lemire's rejection; 0 when count is not positive. */
TB_INLINE int rng_int(Rng *rng, int count) {
    uint32_t range = count > 0 ? (uint32_t)count : 1;
    for (;;) {
        uint64_t scaled = (uint64_t)tb_rng_word(rng) * range;
        if ((uint32_t)scaled >= range || (uint32_t)scaled >= (0u - range) % range) return (int)(scaled >> 32);
    }
}

/* Mean 0 and deviation 1, by Box and Muller's transform. Never beyond 5.8. */
TB_INLINE float rng_normal(Rng *rng) {
    float radius = TB_LIBC(sqrtf)(-2 * tb_exact_logf(1 - rng_uniform(rng)));
    return radius * tb_exact_cosf(6.28318531f * rng_uniform(rng));
}

#endif
