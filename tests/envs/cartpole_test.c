/* CartPole against steps recorded from Gymnasium. */
#include "../../specs/envs/cartpole.h"

#include "picture.h"
#include "rules.h"

static Outcome push(Env *env, int side) {
    Action action = {.discrete = {side}};
    float reward = 0;
    Outcome outcome = env_step(env, &action, &reward, NULL);
    assert_true(reward == 1);
    return outcome;
}

static void steps_match_gymnasium(void **state) {
    (void)state;
    FILE *file = fopen("tests/envs/cartpole_steps.txt", "r");
    int steps = 0, falls = 0, exits = 0;
    for (Recorded step; read_step(file, &step, 4, OBS_SIZE);) {
        Env env = {step.before[0], step.before[1], step.before[2], step.before[3], 0};
        Outcome outcome = push(&env, (int)step.action);
        assert_int_equal(outcome, step.terminated == 1 ? TERMINATED : RUNNING);
        assert_true(step.reward == 1);
        float obs[OBS_SIZE];
        env_observe(&env, 0, obs);
        for (int i = 0; i < OBS_SIZE; i++) assert_true(fabsf(obs[i] - step.after[i]) < 5e-7f);
        steps++;
        if (outcome == TERMINATED) *(fabsf(obs[0]) > 2.4f ? &exits : &falls) += 1;
    }
    fclose(file);
    assert_true(steps > 50 && falls > 0 && exits > 0);
}

static void starts_fill_the_small_box(void **state) {
    (void)state;
    expect_starts_fill((float[]){0.05f, 0.05f, 0.05f, 0.05f}, 4);
}

static void a_balanced_pole_is_truncated_at_500(void **state) {
    (void)state;
    Env env = start(0);
    for (int step = 1; step <= 500; step++) {
        int side = 0.05f * env.position + 0.1f * env.velocity + env.angle + 0.3f * env.spin > 0;
        assert_int_equal(push(&env, side), step < 500 ? RUNNING : TRUNCATED);
    }
}

static void a_fall_on_the_last_step_terminates(void **state) {
    (void)state;
    Env env = {.angle = 0.2f, .spin = 1, .tick = 499};
    assert_int_equal(push(&env, 0), TERMINATED);
}

static void the_picture_leans_as_the_pole_does(void **state) {
    (void)state;
    Env env = {.position = 1, .angle = 0.2f};
    assert_int_equal(colour_at(&env, 330, 148), BLUE);
    assert_int_equal(colour_at(&env, 346, 59), YELLOW);
    assert_int_equal(colour_at(&env, 330, 59), NIGHT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_gymnasium),
        cmocka_unit_test(starts_fill_the_small_box),
        cmocka_unit_test(a_balanced_pole_is_truncated_at_500),
        cmocka_unit_test(a_fall_on_the_last_step_terminates),
        cmocka_unit_test(the_picture_leans_as_the_pole_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
