/* Connect Four's bit boards against a plain grid. */
#include "../../specs/envs/connect_four.h"

#include "picture.h"
#include "rules.h"

enum { CELLS = ENV_ROWS * ENV_COLUMNS, DIRECTIONS = 4, DRAW = DIRECTIONS };

/* 0 for an empty cell, or else the seat plus 1. */
typedef int Grid[ENV_ROWS][ENV_COLUMNS];

static int pieces_beyond(Grid grid, int row, int column, int up, int right) {
    int r = row + up, c = column + right;
    if (r < 0 || r >= ENV_ROWS || c < 0 || c >= ENV_COLUMNS || grid[r][c] != grid[row][column]) return 0;
    return 1 + pieces_beyond(grid, r, c, up, right);
}

/* The direction of a line through this cell, or -1. */
static int line_through(Grid grid, int row, int column) {
    static const int steps[DIRECTIONS][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    for (int i = 0; i < DIRECTIONS; i++) {
        int ahead = pieces_beyond(grid, row, column, steps[i][0], steps[i][1]);
        if (1 + ahead + pieces_beyond(grid, row, column, -steps[i][0], -steps[i][1]) >= ENV_LINE) return i;
    }
    return -1;
}

static void expect_seen(const Env *env, Grid grid) {
    for (int seat = 0; seat < 2; seat++) {
        float obs[2][ENV_ROWS][ENV_COLUMNS] = {0};
        bool legal[ENV_COLUMNS];
        env_observe(env, seat, (float *)obs);
        env_mask(env, seat, legal);
        for (int column = 0; column < ENV_COLUMNS; column++) {
            assert_int_equal(legal[column], grid[ENV_ROWS - 1][column] == 0);
            for (int row = 0; row < ENV_ROWS; row++) {
                assert_true(obs[0][row][column] == (grid[row][column] == 1 + seat));
                assert_true(obs[1][row][column] == (grid[row][column] == 2 - seat));
            }
        }
    }
}

/* The seat that waits names another column, which must not count. */
static Outcome drop(Env *env, int seat, int column, float *reward) {
    assert_true(env_acts(env, seat) && !env_acts(env, 1 - seat));
    Action actions[2] = {0};
    actions[seat].discrete[0] = column;
    actions[1 - seat].discrete[0] = (column + 1) % ENV_COLUMNS;
    reward[0] = reward[1] = 0;
    return env_step(env, actions, reward, NULL);
}

/* Gives the direction of the winning line, or DRAW. */
static int play_at_random(Env env, Rng *rng) {
    Grid grid = {0};
    for (int move = 1, seat = env_acts(&env, 1);; move++, seat = 1 - seat) {
        int row = 0, column = rng_int(rng, ENV_COLUMNS);
        while (grid[ENV_ROWS - 1][column]) column = rng_int(rng, ENV_COLUMNS);
        while (grid[row][column]) row++;
        grid[row][column] = 1 + seat;
        int line = line_through(grid, row, column);
        float reward[2];
        Outcome outcome = drop(&env, seat, column, reward);
        assert_int_equal(outcome, line >= 0 || move == CELLS ? TERMINATED : RUNNING);
        assert_true(reward[seat] == (line >= 0) && reward[1 - seat] == -reward[seat]);
        expect_seen(&env, grid);
        if (outcome == TERMINATED) return line >= 0 ? line : DRAW;
    }
}

static void random_games_follow_the_rules(void **state) {
    (void)state;
    int endings[DIRECTIONS + 1] = {0}, opened_by_0 = 0;
    for (uint32_t index = 0; index < 4000; index++) {
        Env env = start(index);
        Rng rng = tb_rng(2, 0, 0, index);
        opened_by_0 += env_acts(&env, 0);
        endings[play_at_random(env, &rng)]++;
    }
    for (int i = 0; i <= DRAW; i++) assert_true(endings[i] > 0);
    assert_in_range(opened_by_0, 1900, 2100);
}

static void playing_in_a_full_column_loses(void **state) {
    (void)state;
    Env env = start(0);
    int seat = env_acts(&env, 1);
    float reward[2];
    for (int row = 0; row < ENV_ROWS; row++, seat = 1 - seat) assert_int_equal(drop(&env, seat, 0, reward), RUNNING);
    assert_int_equal(drop(&env, seat, 0, reward), TERMINATED);
    assert_true(reward[seat] == -1 && reward[1 - seat] == 1);
}

static void the_picture_has_row_0_at_the_bottom(void **state) {
    (void)state;
    Env env = {.pieces = {cell(0, 2), cell(1, 2)}};
    assert_int_equal(colour_at(&env, 104, 224), YELLOW);
    assert_int_equal(colour_at(&env, 104, 184), RED);
    assert_int_equal(colour_at(&env, 104, 144), NIGHT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_games_follow_the_rules),
        cmocka_unit_test(playing_in_a_full_column_loses),
        cmocka_unit_test(the_picture_has_row_0_at_the_bottom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
