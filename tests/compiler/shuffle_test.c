/* What a shuffled minibatch knows of its own repeats, against a search of its rows. */
#include <tabula/draws.h>

#include "support/harness.h"

enum { SHARDS = 2, MOST_POPULATION = 12, MOST_TAKEN = 30, MINIBATCHES = 8 };

/* Gives the number of repeats. */
static int check_minibatch(TbSampler sampler) {
    bool seen[SHARDS * MOST_POPULATION] = {0};
    int repeats = 0;
    for (int row = 0; row < SHARDS * sampler.taken; row++) {
        int index = (int)tb_sample(sampler, row, TB_SAMPLE_INDEX);
        assert_int_equal((int)tb_sample(sampler, row, TB_SAMPLE_IS_FIRST), !seen[index]);
        repeats += seen[index];
        seen[index] = true;
    }
    return repeats;
}

static void only_a_rows_first_draw_is_first(void **state) {
    (void)state;
    int repeats_across_two_orders = 0;
    for (int population = 1; population <= MOST_POPULATION; population++)
        for (int taken = 1; taken <= MOST_TAKEN; taken++)
            for (int minibatch = 0; minibatch < MINIBATCHES; minibatch++) {
                int repeats = check_minibatch((TbSampler){NULL, 7, 3, (uint64_t)taken, minibatch, taken, population, 1,
                                                          1, tb_seating(1, 1, 0, 1, 1)});
                if (taken <= population) repeats_across_two_orders += repeats;
            }
    assert_true(repeats_across_two_orders > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_rows_first_draw_is_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
