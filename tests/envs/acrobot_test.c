/* Acrobot against steps recorded from Gymnasium. */
#include "../../specs/envs/acrobot.h"

#include "picture.h"
#include "rules.h"

static Outcome turn(Env *env, int choice, float *reward) {
    Action action = {.discrete = {choice}};
    *reward = 0;
    return env_step(env, &action, reward, NULL);
}

static void steps_match_gymnasium(void **state) {
    (void)state;
    FILE *file = fopen("tests/envs/acrobot_steps.txt", "r");
    int steps = 0, endings = 0, upper_limits = 0, lower_limits = 0;
    for (Recorded step; read_step(file, &step, 4, OBS_SIZE); steps++) {
        Env env = {{step.before[0], step.before[1], step.before[2], step.before[3]}, 0};
        float reward, obs[OBS_SIZE];
        assert_int_equal(turn(&env, (int)step.action, &reward), step.terminated == 1 ? TERMINATED : RUNNING);
        assert_true(reward == step.reward);
        assert_true(fabsf(env.pose.upper) <= HALF_TURN && fabsf(env.pose.lower) <= HALF_TURN);
        env_observe(&env, 0, obs);
        expect_near(obs, step.after, OBS_SIZE, 1e-5f);
        endings += step.terminated == 1;
        upper_limits += fabsf(obs[4]) > 12.566f;
        lower_limits += fabsf(obs[5]) > 28.274f;
    }
    fclose(file);
    assert_true(steps > 50 && endings > 0 && upper_limits > 0 && lower_limits > 0);
}

static void starts_fill_the_small_box(void **state) {
    (void)state;
    expect_starts_fill((float[]){0.1f, 0.1f, 0.1f, 0.1f}, 4);
}

static void hanging_still_is_truncated_at_500(void **state) {
    (void)state;
    Env env = start(0);
    float reward;
    for (int step = 1; step <= 500; step++) assert_int_equal(turn(&env, 1, &reward), step < 500 ? RUNNING : TRUNCATED);
}

static void the_picture_bends_at_the_joint(void **state) {
    (void)state;
    Env env = {.pose = {.upper = HALF_TURN / 2, .lower = HALF_TURN / 2}};
    assert_int_equal(colour_at(&env, 170, 140), BLUE);
    assert_int_equal(colour_at(&env, 202, 100), YELLOW);
    assert_int_equal(colour_at(&env, 202, 170), NIGHT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_gymnasium),
        cmocka_unit_test(starts_fill_the_small_box),
        cmocka_unit_test(hanging_still_is_truncated_at_500),
        cmocka_unit_test(the_picture_bends_at_the_joint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
