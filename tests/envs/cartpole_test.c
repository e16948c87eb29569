/* CartPole against steps recorded from Gymnasium. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "../../specs/envs/cartpole.h"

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
    assert_non_null(file);
    int steps = 0, falls = 0, exits = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (line[0] == '#') continue;
        float numbers[10], obs[OBS_SIZE];
        char *next = line;
        for (int i = 0; i < 10; i++) numbers[i] = strtof(next, &next);
        Env env = {numbers[2], numbers[3], numbers[4], numbers[5], 0};
        Outcome outcome = push(&env, (int)numbers[0]);
        assert_int_equal(outcome, numbers[1] == 1 ? TERMINATED : RUNNING);
        env_observe(&env, 0, obs);
        for (int i = 0; i < OBS_SIZE; i++) assert_true(fabsf(obs[i] - numbers[6 + i]) < 5e-7f);
        steps++;
        if (outcome == TERMINATED) *(fabsf(obs[0]) > 2.4f ? &exits : &falls) += 1;
    }
    fclose(file);
    assert_true(steps > 50 && falls > 0 && exits > 0);
}

static void starts_fill_the_small_box(void **state) {
    (void)state;
    float least[OBS_SIZE] = {0}, most[OBS_SIZE] = {0}, obs[OBS_SIZE];
    for (uint32_t index = 0; index < 2000; index++) {
        Env env = {.tick = 7};
        Rng rng = tb_rng(1, 0, 0, index);
        env_reset(&env, &rng);
        assert_int_equal(env.tick, 0);
        env_observe(&env, 0, obs);
        for (int i = 0; i < OBS_SIZE; i++) {
            least[i] = fminf(least[i], obs[i]);
            most[i] = fmaxf(most[i], obs[i]);
        }
    }
    for (int i = 0; i < OBS_SIZE; i++) {
        assert_true(least[i] >= -0.05f && least[i] < -0.049f);
        assert_true(most[i] <= 0.05f && most[i] > 0.049f);
    }
}

static void a_balanced_pole_is_truncated_at_500(void **state) {
    (void)state;
    Env env;
    Rng rng = tb_rng(1, 0, 0, 0);
    env_reset(&env, &rng);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_gymnasium),
        cmocka_unit_test(starts_fill_the_small_box),
        cmocka_unit_test(a_balanced_pole_is_truncated_at_500),
        cmocka_unit_test(a_fall_on_the_last_step_terminates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
