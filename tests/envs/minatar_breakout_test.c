/* MinAtar's Breakout against games recorded from it. */
#include "../../specs/envs/minatar_breakout.h"

#include "picture.h"
#include "rules.h"

static Outcome move(Env *env, int choice, float *score, Rng *rng) {
    Action action = {.discrete = {choice}};
    float reward = 0;
    Outcome outcome = env_step(env, &action, &reward, rng);
    *score += reward;
    return outcome;
}

/* Gives the score. A step whose action would stick is played again with other draws. */
static float replay(char *line) {
    long column = strtol(line, &line, 10), expected_score = strtol(line, &line, 10);
    uint32_t expected_checksum = (uint32_t)strtoul(line, &line, 10), checksum = 0, index = 0;
    while (start(index).x != column) assert_true(++index < 100);
    Env env = start(index);
    float score = 0;
    for (const char *action = line + 1; *action != '\n'; action++) {
        Rng rng, peek;
        do rng = peek = tb_rng(2, 0, 0, index++);
        while (rng_uniform(&peek) < 0.1f);
        assert_int_equal(move(&env, *action - '0', &score, &rng), action[1] == '\n' ? TERMINATED : RUNNING);
        uint8_t obs[400] = {0};
        env_observe(&env, 0, obs);
        for (uint32_t i = 0; i < 400; i++)
            if (obs[i]) checksum = 31 * checksum + i * obs[i];
    }
    assert_int_equal(checksum, expected_checksum);
    assert_int_equal((long)score, expected_score);
    return score;
}

static void games_match_minatar(void **state) {
    (void)state;
    FILE *file = fopen("tests/envs/minatar_breakout_steps.txt", "r");
    assert_non_null(file);
    float best = 0;
    for (char line[2048]; fgets(line, sizeof line, file);)
        if (line[0] != '#') best = fmaxf(best, replay(line));
    fclose(file);
    assert_true(best > 30); /* so the wall was refilled */
}

static void a_tenth_of_steps_repeat_the_last_action(void **state) {
    (void)state;
    int repeats = 0, from_right = 0;
    for (uint32_t index = 0; index < 10000; index++) {
        Env env = start(index);
        assert_int_equal(env.last_action, STAY);
        from_right += env.x == 9;
        env.last_action = LEFT;
        Rng rng = tb_rng(2, 0, 0, index);
        float score = 0;
        move(&env, RIGHT, &score, &rng);
        assert_int_equal(env.paddle, env.last_action == LEFT ? 3 : 5);
        repeats += env.paddle == 3;
    }
    assert_in_range(repeats, 900, 1100);
    assert_in_range(from_right, 4800, 5200);
}

static void a_long_game_is_truncated(void **state) {
    (void)state;
    Env env = start(0);
    env.tick += ENV_LIMIT - 2;
    Rng rng = tb_rng(2, 0, 0, 0);
    float score = 0;
    assert_int_equal(move(&env, STAY, &score, &rng), RUNNING);
    assert_int_equal(move(&env, STAY, &score, &rng), TRUNCATED);
}

static void the_picture_has_the_grid(void **state) {
    (void)state;
    Env env = {.bricks = 2, .paddle = 4, .x = 7, .y = 5};
    assert_int_equal(colour_at(&env, 36, 36), RED);
    assert_int_equal(colour_at(&env, 12, 36), NIGHT);
    assert_int_equal(colour_at(&env, 108, 228), BLUE);
    assert_int_equal(colour_at(&env, 180, 132), WHITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_match_minatar),
        cmocka_unit_test(a_tenth_of_steps_repeat_the_last_action),
        cmocka_unit_test(a_long_game_is_truncated),
        cmocka_unit_test(the_picture_has_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
