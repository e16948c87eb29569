/* What a shuffled minibatch knows of its own repeats, against a search of its rows; and a CPU's draws of a strip of
 * rows, against those of one row. */
#include <tabula/cpu/shuffle.h>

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

static void assert_drawn_alike(int first, TbSampler sampler, TbPart part) {
    const float *rows = tb_drawn_strip(first, sampler, part);
    for (int i = 0; i < TB_DRAWN_ROWS; i++)
        assert_int_equal((int)rows[i], (int)tb_sample(sampler, tb_row_in_whole(part, first + i), TB_SAMPLE_INDEX));
}

/* Each draw differs from the one before in one number, so a strip that is remembered wrongly shows. */
static void a_strip_has_the_rows_that_each_would_draw(void **state) {
    (void)state;
    assert_drawn_alike(0, (TbSampler){NULL, 7, 3, 5, 2, 6, 20, 1, 1, tb_seating(1, 1, 0, 1, 1)}, (TbPart){5, 1, 0});
    TbSampler sampler = {NULL, 7, 3, 5, 2, 6, 840, 4, 2, tb_seating(3, 2, 0, 1, 1)};
    TbPart part = {5, 2, 0};
    TbSeating *seats = &sampler.seating;
    int *numbers[] = {&sampler.taken, &sampler.population, &sampler.slots, &sampler.filled,
                      &seats->agents, &seats->apart,       &seats->first,  &seats->count,
                      &seats->stride, &part.run,           &part.count,    &part.index};
    for (int change = 0; change < 4 + TB_COUNT(numbers); change++) {
        sampler.seed += (uint64_t)(change == 0) << 32;
        sampler.stream += change == 1;
        sampler.count += (uint64_t)(change == 2) << 32;
        sampler.minibatch += change == 3;
        if (change >= 4) *numbers[change - 4] += numbers[change - 4] == &sampler.population ? 840 : 1;
        assert_drawn_alike(0, sampler, part);
        for (int first = 2 * TB_DRAWN_ROWS; first < 2 * TB_DRAWN_ROWS + 2; first++)
            assert_drawn_alike(first, sampler, part);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_rows_first_draw_is_first),
                                       cmocka_unit_test(a_strip_has_the_rows_that_each_would_draw)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
