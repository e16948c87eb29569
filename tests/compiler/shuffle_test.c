/* What a shuffled minibatch knows of its own repeats, against a search of its rows. */
#include <tabula/draws.h>

#include "support/harness.h"

enum { SHARDS = 2, MOST_HELD = 12, MOST_TAKEN = 30, TURNS = 8 };

/* Gives the number of repeats. */
static int check_minibatch(TbDeal deal) {
    bool seen[SHARDS * MOST_HELD] = {0};
    int repeats = 0;
    for (int row = 0; row < SHARDS * deal.taken; row++) {
        int picked = (int)tb_pick(deal, row, TB_PICKED_ROW);
        assert_int_equal((int)tb_pick(deal, row, TB_PICKED_FIRST), !seen[picked]);
        repeats += seen[picked];
        seen[picked] = true;
    }
    return repeats;
}

static void only_a_rows_first_draw_is_first(void **state) {
    (void)state;
    int repeats_across_two_orders = 0;
    for (int held = 1; held <= MOST_HELD; held++)
        for (int taken = 1; taken <= MOST_TAKEN; taken++)
            for (int turn = 0; turn < TURNS; turn++) {
                int repeats = check_minibatch((TbDeal){NULL, 7, 3, (uint64_t)taken, turn, taken, held, 1, 1});
                if (taken <= held) repeats_across_two_orders += repeats;
            }
    assert_true(repeats_across_two_orders > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_rows_first_draw_is_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
