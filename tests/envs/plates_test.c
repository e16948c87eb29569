/* The rules of the plates, with three agents. */
#define ENV_AGENTS 3
#include "../../specs/envs/plates.h"

#include "picture.h"
#include "rules.h"

static Outcome move(Env *env, int first, int second, int third) {
    Action actions[3] = {{.discrete = {first}}, {.discrete = {second}}, {.discrete = {third}}};
    float reward[3] = {0};
    Outcome outcome = env_step(env, actions, reward, NULL);
    for (int i = 0; i < 3; i++) assert_true(reward[i] == (outcome == TERMINATED));
    return outcome;
}

static void all_win_once_every_plate_is_pressed(void **state) {
    (void)state;
    Env env = {.agents = {{1, 0}, {0, 1}, {4, 3}}, .plates = {{4, 4}, {0, 0}, {1, 0}}};
    assert_int_equal(move(&env, LEFT, UP, DOWN), RUNNING); /* all stand on a plate, but two on the same */
    assert_int_equal(move(&env, STAY, RIGHT, UP), RUNNING);
    assert_int_equal(move(&env, STAY, STAY, DOWN), TERMINATED);
}

static void edges_stop_moves_until_time_runs_out(void **state) {
    (void)state;
    Env env = start(0);
    memcpy(env.plates, (Cell[]){{1, 1}, {1, 2}, {1, 3}}, sizeof env.plates);
    for (int step = 1; step <= 10; step++) {
        Outcome outcome = step <= 5 ? move(&env, LEFT, RIGHT, UP) : move(&env, UP, DOWN, RIGHT);
        assert_int_equal(outcome, step < 10 ? RUNNING : TRUNCATED);
    }
    Cell corners[] = {{0, 0}, {4, 4}, {4, 0}};
    assert_memory_equal(env.agents, corners, sizeof corners);
}

static void an_agent_sees_the_plates_and_then_the_next_seats(void **state) {
    (void)state;
    Env env = {.agents = {{0, 0}, {1, 2}, {4, 3}}, .plates = {{4, 4}, {1, 2}, {2, 0}}};
    float obs[OBS_SIZE];
    env_observe(&env, 1, obs);
    expect_near(obs, (float[]){0.6f, 0.4f, 0, 0, 0.2f, -0.4f, 0.6f, 0.2f, -0.2f, -0.4f}, OBS_SIZE, 0);
}

static void starts_are_apart_and_anywhere(void **state) {
    (void)state;
    int counts[2][25] = {0};
    for (uint32_t index = 0; index < 2500; index++) {
        Env env = start(index);
        for (int kind = 0; kind < 2; kind++) {
            const Cell *cells = kind ? env.plates : env.agents;
            for (int i = 0; i < 3; i++) {
                assert_memory_not_equal(&cells[i], &cells[(i + 1) % 3], sizeof(Cell));
                counts[kind][5 * cells[i].y + cells[i].x]++;
            }
        }
    }
    for (int i = 0; i < 50; i++) assert_in_range(counts[i / 25][i % 25], 240, 360);
}

static void the_picture_lights_a_pressed_plate(void **state) {
    (void)state;
    Env env = {.agents = {{1, 0}, {2, 3}}, .plates = {{1, 0}, {4, 4}}};
    assert_int_equal(colour_at(&env, 72, 24), YELLOW);
    assert_int_equal(colour_at(&env, 52, 4), GREEN);
    assert_int_equal(colour_at(&env, 120, 168), BLUE);
    assert_int_not_equal(colour_at(&env, 216, 216), GREEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_win_once_every_plate_is_pressed),
        cmocka_unit_test(edges_stop_moves_until_time_runs_out),
        cmocka_unit_test(an_agent_sees_the_plates_and_then_the_next_seats),
        cmocka_unit_test(starts_are_apart_and_anywhere),
        cmocka_unit_test(the_picture_lights_a_pressed_plate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
