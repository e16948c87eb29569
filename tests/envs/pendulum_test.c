/* Pendulum against steps recorded from Gymnasium. */
#define TB_ENV_INPUT_COUNT 2
#include "../../specs/envs/pendulum.h"

#include "picture.h"
#include "rules.h"

const float tb_env_inputs[] = INPUT_DEFAULTS;

static void steps_match_gymnasium(void **state) {
    (void)state;
    FILE *file = fopen("tests/envs/pendulum_steps.txt", "r");
    int steps = 0, limits = 0, wraps = 0;
    for (Recorded step; read_step(file, &step, 2, OBS_SIZE); steps++) {
        Env env = {step.before[0], step.before[1], 0};
        if (fabsf(env.angle) > HALF_TURN) env.angle = remainderf(env.angle, 2 * HALF_TURN); /* Gymnasium's winds on */
        float before = env.angle, reward = 0, obs[OBS_SIZE];
        Action action = {.continuous = {step.action}};
        assert_int_equal(env_step(&env, &action, &reward, NULL), RUNNING);
        assert_true(fabsf(env.angle) <= HALF_TURN);
        env_observe(&env, 0, obs);
        expect_near(obs, step.after, OBS_SIZE, 1e-6f);
        expect_near(&reward, &step.reward, 1, 1e-6f);
        limits += fabsf(obs[2]) == 8;
        wraps += fabsf(env.angle - before) > HALF_TURN;
    }
    fclose(file);
    assert_true(steps > 50 && limits > 0 && wraps > 0);
}

static void starts_are_at_any_angle(void **state) {
    (void)state;
    expect_starts_fill((float[]){(float)M_PI, 1}, 2);
}

static void an_episode_is_truncated_at_200(void **state) {
    (void)state;
    Env env = start(0);
    Action action = {.continuous = {1}};
    float reward;
    for (int step = 1; step <= 200; step++)
        assert_int_equal(env_step(&env, &action, &reward, NULL), step < 200 ? RUNNING : TRUNCATED);
}

static void the_picture_turns_anticlockwise(void **state) {
    (void)state;
    Env env = {.angle = HALF_TURN / 2};
    assert_int_equal(colour_at(&env, 40, 120), YELLOW);
    assert_int_equal(colour_at(&env, 200, 120), NIGHT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_gymnasium),
        cmocka_unit_test(starts_are_at_any_angle),
        cmocka_unit_test(an_episode_is_truncated_at_200),
        cmocka_unit_test(the_picture_turns_anticlockwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
