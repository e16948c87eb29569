/* Philox against its published answers, and the draws that are made from it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <tabula/env.h>

enum { DRAWS = 400000 };

/* The known-answer vectors of the Random123 library. */
static void philox_gives_the_published_answers(void **state) {
    (void)state;
    const uint32_t zeros[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    const uint32_t ones[] = {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd};
    const uint32_t digits_of_pi[] = {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
    TbBits bits = tb_philox(0, 0, 0, 0, 0);
    assert_memory_equal(bits.word, zeros, sizeof bits);
    bits = tb_philox(UINT64_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX);
    assert_memory_equal(bits.word, ones, sizeof bits);
    bits = tb_philox(0x299f31d0a4093822, 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344);
    assert_memory_equal(bits.word, digits_of_pi, sizeof bits);
}

static int compare_words(const void *left, const void *right) { return memcmp(left, right, sizeof(uint64_t)); }

static void no_two_coordinates_share_draws(void **state) {
    (void)state;
    const uint64_t wide[] = {0, 1, 2, 1 << 12, (uint64_t)1 << 32, ((uint64_t)1 << 32) + 1, (uint64_t)1 << 43};
    static uint64_t pairs[7 * 7 * 4 * 4 * 6];
    size_t count = 0;
    for (int seed = 0; seed < 7; seed++)
        for (int step = 0; step < 7; step++)
            for (int other = 0; other < 4 * 4; other++) {
                Rng rng = tb_rng(wide[seed], (uint32_t)wide[other / 4], wide[step], (uint32_t)wide[other % 4]);
                for (int draw = 0; draw < 6; draw++) {
                    uint64_t high = tb_rng_word(&rng);
                    pairs[count++] = high << 32 | tb_rng_word(&rng);
                }
            }
    qsort(pairs, count, sizeof *pairs, compare_words);
    for (size_t i = 1; i < count; i++) assert_true(pairs[i] != pairs[i - 1]);
}

static Rng about_to_give(uint32_t word) {
    Rng rng = tb_rng(1, 0, 0, 0);
    rng.unread = (TbBits){{word, word, word, word}};
    rng.unread_count = 2;
    return rng;
}

static void the_extreme_words_stay_in_range(void **state) {
    (void)state;
    Rng low = about_to_give(0), high = about_to_give(UINT32_MAX);
    assert_true(rng_uniform(&low) == 0 && rng_uniform(&high) < 1);
    assert_int_equal(rng_int(&high, 7), 6);
    assert_int_equal(rng_int(&high, 0), 0);
    assert_int_equal(rng_int(&high, -5), 0);
    low = about_to_give(0);
    high = about_to_give(UINT32_MAX);
    assert_true(fabsf(rng_normal(&low)) < 5.8f && fabsf(rng_normal(&high)) < 5.8f);
}

static void the_draws_have_their_distributions(void **state) {
    (void)state;
    Rng rng = tb_rng(5, 0, 0, 0);
    double uniform = 0, normal = 0, squares = 0, beyond_two = 0, thirds[3] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double draw = rng_normal(&rng);
        normal += draw / DRAWS;
        squares += draw * draw / DRAWS;
        beyond_two += fabs(draw) > 2 ? 1.0 / DRAWS : 0;
        uniform += rng_uniform(&rng) / (double)DRAWS;
        /* Without rejection, this count would make one remainder a third less likely than the others. */
        thirds[rng_int(&rng, 3 << 29) % 3] += 1.0 / DRAWS;
    }
    assert_true(fabs(uniform - 0.5) < 0.002 && fabs(normal) < 0.006 && fabs(squares - 1) < 0.01);
    assert_true(fabs(beyond_two - 0.0455) < 0.0015);
    for (int i = 0; i < 3; i++) assert_true(fabs(thirds[i] - 1.0 / 3) < 0.003);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_published_answers),
        cmocka_unit_test(no_two_coordinates_share_draws),
        cmocka_unit_test(the_extreme_words_stay_in_range),
        cmocka_unit_test(the_draws_have_their_distributions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
