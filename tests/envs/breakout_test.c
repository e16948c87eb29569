/* Breakout's rules, one by one and in whole games. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "../../specs/envs/breakout.h"
#include "picture.h"

#define assert_near(value, expected) assert_true(fabs((double)(value) - (expected)) < 1e-3)

static Env new_game(void) {
    Env env = {0};
    env_reset(&env, NULL);
    return env;
}

/* A game with the ball at this pixel, moving straight up (-1) or down (1). */
static Env with_ball(int x, int y, int direction) {
    Env env = new_game();
    env.ball_x = x * PIXEL;
    env.ball_y = y * PIXEL;
    env.move_y = direction * env.speed * STRIDE;
    return env;
}

static Outcome frame(Env *env, int choice) {
    Rng rng = tb_rng(1, 0, (uint64_t)env->frame, 0);
    return play_frame(env, choice, &rng);
}

static double speed_of(const Env *env) { return hypot(env->move_x, env->move_y) / STRIDE; }

static void break_rows_below(Env *env, int row) {
    for (int below = row + 1; below < ROWS; below++)
        for (int column = 0; column < COLUMNS; column++) break_brick(env, below, column);
    env->speed = 256;
    env->move_y = -256 * STRIDE;
}

static void the_first_observation_is_as_documented(void **state) {
    (void)state;
    Env env = new_game();
    float obs[OBS_SIZE];
    const double expected[10] = {257.0 / 576, 312.0 / 330, 272.0 / 576, 135.0 / 330, 0, 0, 0, 0, 1, 1};
    env_observe(&env, 0, obs);
    for (int i = 0; i < OBS_SIZE; i++) assert_near(obs[i], i < 10 ? expected[i] : 0);
}

static void the_ball_launches_downward_to_either_side(void **state) {
    (void)state;
    int rightward = 0;
    for (uint32_t index = 0; index < 400; index++) {
        Env env = new_game();
        Rng rng = tb_rng(1, 0, 0, index);
        Action action = {.discrete = {STAY}};
        float reward = 0, obs[OBS_SIZE];
        env_step(&env, &action, &reward, &rng);
        env_observe(&env, 0, obs);
        assert_near(fabsf(obs[4]), 0.5 * sin(M_PI / 3.25));
        assert_near(obs[5], 0.5 * cos(M_PI / 3.25));
        assert_near(obs[3], (135 + 256 * cos(M_PI / 3.25) * 4 / 60) / 330);
        assert_near(obs[6], 0.2);
        rightward += obs[4] > 0;
    }
    assert_in_range(rightward, 160, 240);
}

static void the_paddle_moves_620_a_second_within_the_field(void **state) {
    (void)state;
    Env env = new_game();
    for (int i = 0; i < 6; i++) frame(&env, RIGHT);
    assert_int_equal(env.paddle_x, (257 + 62) * PIXEL);
    for (int i = 0; i < 24; i++) frame(&env, RIGHT);
    assert_int_equal(env.paddle_x, (576 - 62) * PIXEL);
    env = new_game();
    for (int i = 0; i < 30; i++) frame(&env, LEFT);
    assert_int_equal(env.paddle_x, 0);
}

static void each_row_pays_and_the_top_three_speed_the_ball(void **state) {
    (void)state;
    const int pay[ROWS] = {7, 7, 4, 4, 1, 1};
    for (int row = 0; row < ROWS; row++) {
        Env env = with_ball(90, 50 + 12 * (row + 1) + 1, -1);
        break_rows_below(&env, row);
        int before = env.score;
        float obs[OBS_SIZE];
        frame(&env, STAY);
        env_observe(&env, 0, obs);
        assert_int_equal(env.score - before, pay[row]);
        assert_int_equal(env.ball_y, (50 + 12 * (row + 1)) * PIXEL);
        assert_int_equal(env.move_y, (row < 3 ? 448 : 256) * STRIDE);
        for (int column = 0; column < COLUMNS; column++) assert_true(obs[10 + row * COLUMNS + column] == (column == 3));
    }
}

static void the_paddle_aims_by_where_it_is_hit(void **state) {
    (void)state;
    const int offsets[] = {-46, -31, -15, 0, 15, 31, 46};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        Env env = with_ball(272 + offsets[i], 279, 1);
        frame(&env, STAY);
        assert_near(atan2(env.move_x, -env.move_y), M_PI_4 * fmax(-1, fmin(offsets[i] / 31.0, 1)));
    }
    Env missed = with_ball(272 + 47, 279, 1);
    frame(&missed, STAY);
    assert_true(missed.move_y > 0);
}

static void every_fourth_hit_adds_speed(void **state) {
    (void)state;
    Env env = with_ball(272, 279, 1);
    for (int hit = 1; hit <= 20; hit++) {
        env.ball_y = 279 * PIXEL;
        env.move_y = abs(env.move_y);
        frame(&env, STAY);
        int gains = hit / 4;
        assert_near(speed_of(&env), fmin(256 + 64 * gains, 448));
    }
}

static void the_ceiling_halves_the_paddle_for_one_life(void **state) {
    (void)state;
    Env env = with_ball(0, 1, -1);
    frame(&env, STAY);
    assert_int_equal(env.paddle_width, 31 * PIXEL);
    assert_true(env.move_y > 0);
    env.ball_y = 319 * PIXEL;
    frame(&env, STAY);
    assert_int_equal(env.spare_lives, 4);
    assert_int_equal(env.paddle_width, 62 * PIXEL);
}

static void the_sixth_miss_ends_the_game(void **state) {
    (void)state;
    Env env = new_game();
    for (int miss = 1; miss <= 6; miss++) {
        frame(&env, STAY);
        env.ball_y = 319 * PIXEL;
        assert_int_equal(frame(&env, STAY), miss < 6 ? RUNNING : TERMINATED);
    }
}

static void a_ball_that_circles_for_ever_is_truncated(void **state) {
    (void)state;
    Env env = with_ball(272, 200, 1);
    Outcome outcome = RUNNING;
    while (outcome == RUNNING) {
        env.paddle_x = env.ball_x + (BALL_SIZE - env.paddle_width) / 2;
        outcome = frame(&env, STAY);
    }
    assert_int_equal(outcome, TRUNCATED);
    assert_int_equal(env.frame, 54000);
}

/* Goes to where the ball will come down, a little off centre to vary its angle. */
static int scripted_choice(const Env *env, int offset) {
    int span = FIELD_WIDTH - BALL_SIZE, frames = 0;
    if (env->move_y > 0) frames = (PADDLE_Y - BALL_SIZE - env->ball_y) / env->move_y;
    int landing = abs(env->ball_x + env->move_x * frames) % (2 * span);
    int gap = (landing > span ? 2 * span - landing : landing) + offset - env->paddle_x;
    gap += (BALL_SIZE - env->paddle_width) / 2;
    return 2 * abs(gap) <= ENV_FRAMESKIP * PADDLE_SPEED * STRIDE ? STAY : gap > 0 ? RIGHT : LEFT;
}

/* Looks at every brick, unlike the game. */
static void assert_ball_is_clear(const Env *env, const float *obs) {
    assert_in_range(env->ball_x, 0, FIELD_WIDTH - BALL_SIZE);
    assert_in_range(env->ball_y, 0, FIELD_HEIGHT);
    for (int brick = 0; brick < ROWS * COLUMNS; brick++) {
        int x = brick % COLUMNS * BRICK_WIDTH, y = WALL_TOP + brick / COLUMNS * BRICK_HEIGHT;
        bool overlaps = env->ball_x < x + BRICK_WIDTH && x < env->ball_x + BALL_SIZE &&
                        env->ball_y < y + BRICK_HEIGHT && y < env->ball_y + BALL_SIZE;
        if (overlaps) assert_true(obs[10 + brick] == 1);
    }
}

static void a_scripted_player_clears_both_walls(void **state) {
    (void)state;
    enum { GAMES = 40 };
    int perfect = 0, steps = 0;
    for (uint32_t game = 0; game < GAMES; game++) {
        Env env = new_game();
        float total = 0, score, obs[OBS_SIZE];
        int refills = 0;
        Outcome outcome = RUNNING;
        for (uint64_t step = 0; outcome == RUNNING; step++, steps++) {
            Rng rng = tb_rng(1, 0, step, game), player = tb_rng(1, 1, (uint64_t)env.hits, game);
            Action action = {.discrete = {scripted_choice(&env, (rng_int(&player, 17) - 8) * PIXEL)}};
            float reward = 0;
            bool had_gaps = env.broken_low != 0;
            outcome = env_step(&env, &action, &reward, &rng);
            refills += had_gaps && env.broken_low == 0;
            total += reward;
            env_observe(&env, 0, obs);
            assert_ball_is_clear(&env, obs);
        }
        env_metrics(&env, &score);
        assert_true(score == total);
        if (score == 864) assert_true(refills == 1 && outcome == TERMINATED);
        perfect += score == 864;
    }
    print_message("%d of %d games scored 864, in %d steps on average\n", perfect, GAMES, steps / GAMES);
    assert_true(perfect >= GAMES * 9 / 10);
}

static void the_picture_lacks_broken_bricks(void **state) {
    (void)state;
    Env env;
    env_reset(&env, NULL);
    break_brick(&env, 0, 1);
    assert_int_equal(colour_at(&env, 16, 56), RED);
    assert_int_equal(colour_at(&env, 48, 56), NIGHT);
    assert_int_equal(colour_at(&env, 48, 116), BLUE);
    assert_int_equal(colour_at(&env, 288, 151), WHITE);
    assert_int_equal(colour_at(&env, 288, 316), WHITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_observation_is_as_documented),
        cmocka_unit_test(the_ball_launches_downward_to_either_side),
        cmocka_unit_test(the_paddle_moves_620_a_second_within_the_field),
        cmocka_unit_test(each_row_pays_and_the_top_three_speed_the_ball),
        cmocka_unit_test(the_paddle_aims_by_where_it_is_hit),
        cmocka_unit_test(every_fourth_hit_adds_speed),
        cmocka_unit_test(the_ceiling_halves_the_paddle_for_one_life),
        cmocka_unit_test(the_sixth_miss_ends_the_game),
        cmocka_unit_test(a_ball_that_circles_for_ever_is_truncated),
        cmocka_unit_test(a_scripted_player_clears_both_walls),
        cmocka_unit_test(the_picture_lacks_broken_bricks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
